"""Removes the declared functions from a step, so that only algebra is left.

A premise that gives a function outright is put in everywhere. Any other premise that holds for all
values of a variable is differentiated, and restated at the arguments that occur. What then remains of
each function, such as v(0) or v'(t), is one more unknown number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import sympy

from alethic_helpers.checks.eliminate import Fact
from alethic_helpers.checks.isolate import isolate
from alethic_helpers.checks.nodes import (
    BINDERS,
    Applied,
    Bound,
    Expr,
    Relation,
    Unsure,
    assumptions,
    function_class,
    ordered,
    size,
    together,
    with_constants_in_front,
)
from alethic_helpers.checks.points import kind_conditions

_MAX_INSTANCES = 60
_MAX_ROUNDS = 14
Domain = Callable[[Expr], list[Relation]]


@dataclass
class Reduction:
    facts: list[Fact]
    goals: list[Relation]
    domain: Domain  # the declared conditions on a variable
    evolving: list[Fact] = field(default_factory=list)  # differential equations and recurrences
    doubt: str = ""
    is_sampled: bool = False  # an arbitrary function was replaced by a random one
    has_hidden: bool = False  # an integral or a sum of an unknown function became an unknown number
    names: dict[Expr, Expr] = field(default_factory=dict)
    bound_in_goal: set[str] = field(default_factory=set)

    @property
    def content(self) -> Expr:
        return together([*self.goals, *(fact.relation for fact in self.facts)])

    def reduce(self, moving: Expr | None, samples_functions: bool, extra_order: int) -> None:
        self._map(_written_out)
        if not self.content.has(Applied):
            return
        self.bound_in_goal = {call.label for call in together(self.goals).atoms(Applied) if call.has(Bound)}
        self._instantiate(lambda fact: fact.relation.sign not in ("=", "~"), rounds=1)
        while self._apply_a_rule():
            pass
        self._map(_written_out)
        self.evolving += [
            fact for fact in self.facts if _general_calls(fact) and fact.relation.sign in ("=", "~")
        ]
        if samples_functions:
            self._sample_functions(moving)
        self._note_doubts()
        self._differentiate(extra_order)
        self._instantiate(lambda fact: fact.relation.sign in ("=", "~"), rounds=_MAX_ROUNDS)
        self.facts = [
            replace(fact, general=frozenset()) if _general_calls(fact) else fact for fact in self.facts
        ]
        self._name_unknowns(moving)

    def _map(self, change: Callable[[Expr], Expr]) -> None:
        self.goals = [goal.map(change) for goal in self.goals]
        self.facts = [replace(fact, relation=fact.relation.map(change)) for fact in self.facts]

    def _apply_a_rule(self) -> bool:
        options = [
            (fact, call)
            for fact in self.facts
            if fact.relation.sign in ("=", "~")
            for call in _solvable(fact)
        ]
        options.sort(
            key=lambda option: (
                all(argument.is_Symbol for argument in option[1].args),
                option[0].relation.sign == "~",
                sum(option[1].orders),
                option[1] != option[0].relation.left,
                option[1] != option[0].relation.right,
                option[1].label != option[0].defines,
                size(option[0].relation.both),
            )
        )
        for fact, call in options:
            stand_in = sympy.Dummy(**assumptions(call.kind))
            roots = isolate(fact.relation.gap.xreplace({call: stand_in}), sympy.S.Zero, stand_in)
            if roots is None or len(roots) != 1 or _may_cancel(fact.relation, call, roots[0].value):
                continue
            self.facts.remove(fact)
            if any(call.orders):
                self.evolving.append(fact)
            self.facts += [Fact(condition) for condition in kind_conditions(stand_in, roots[0].value)]
            self._substitute(call, roots[0].value, fact.limits)
            return True
        return False

    def _substitute(self, call: Expr, body: Expr, limits: Sequence[Relation]) -> None:
        slots = [sympy.Dummy(**(a.assumptions0 if a.is_Symbol else {"real": True})) for a in call.args]
        template = body.xreplace(dict(zip(call.args, slots, strict=True)))
        ranges = _ranges(self.content)
        conditions: list[Relation] = []

        def matches(node: Expr) -> bool:
            return (
                isinstance(node, Applied)
                and node.label == call.label
                and all(a >= b for a, b in zip(node.orders, call.orders, strict=True))
            )

        def value(node: Expr) -> Expr:
            result = _with_fresh_dummies(template, sympy.Tuple(*node.args))
            for slot, order, known in zip(slots, node.orders, call.orders, strict=True):
                result = result.diff(slot, order - known) if order > known else result
            conditions.extend(self._allowed(dict(zip(call.args, node.args, strict=True)), limits, ranges))
            return result.xreplace(dict(zip(slots, node.args, strict=True)))

        self._map(lambda side: with_constants_in_front(side.replace(matches, value)))
        self.facts += [Fact(condition) for condition in dict.fromkeys(conditions)]

    def _allowed(
        self, change: dict[Expr, Expr], limits: Sequence[Relation], ranges: dict[Expr, list[Expr]]
    ) -> Iterator[Relation]:
        """A premise speaks only of the allowed values of its variable, and of their end points."""
        change = {
            variable: value for variable, value in change.items() if variable != value and variable.is_Symbol
        }
        declared = [c for variable in change for c in (*self.domain(variable), *_sign_condition(variable))]
        closed = [replace(c, sign="<=") if c.sign == "<" else c for c in declared if c.sign != "!="]
        for condition in (*closed, *(limit for limit in limits if limit.both.has(*change))) if change else ():
            instances = [condition.put(change)]
            for dummy in ordered(instances[0].both.atoms(Bound)):
                instances = [one.put({dummy: end}) for one in instances for end in ranges.get(dummy, ())]
            yield from (one for one in instances if not one.both.has(Bound, sympy.nan))

    def _sample_functions(self, moving: Expr | None) -> None:
        """An arbitrary function under an integral, in a sum or in a series is tried as a random smooth one."""
        constrained = {call.label for fact in self.evolving for call in fact.relation.both.atoms(Applied)}
        for call in ordered(self.content.atoms(Applied)):
            if call.label in constrained or not (
                call.has(Bound) or (moving is not None and call.has(moving))
            ):
                continue
            constrained.add(call.label)
            slots = [sympy.Dummy(real=True) for _ in call.args]
            c = [sympy.Symbol(f"#{call.label}{at}", real=True) for at in range(4)]
            mixed = sum(slot / (at + 2) for at, slot in enumerate(slots))
            body = c[0] + c[1] * sympy.sin(3 * mixed + c[2]) + c[3] * sympy.Mul(*slots) / (7 + mixed**2)
            if "complex" in call.kind:
                body += sympy.I * sympy.cos(mixed * c[3] + c[0])
            elif call.kind != "real":
                body = sympy.exp(body) * (-1 if "negative" in call.kind.split() else 1)
                self.doubt = (
                    f"{call.label} is an arbitrary function" if "integer" in call.kind else self.doubt
                )
            self._substitute(function_class(call.label, (0,) * len(slots), call.kind)(*slots), body, ())
            self.is_sampled = True

    def _differentiate(self, extra_order: int) -> None:
        done = {fact: 0 for fact in self.facts if fact.relation.sign == "=" and _general_calls(fact)}
        newest = {fact: [fact] for fact in done}
        for _ in range(3):
            highest: dict[str, int] = {}
            for call in self.content.atoms(Applied):
                highest[call.label] = max(highest.get(call.label, 0), sum(call.orders))
            for fact in done:
                own: dict[str, int] = {}
                for call in fact.relation.both.atoms(Applied):
                    own[call.label] = max(own.get(call.label, 0), sum(call.orders))
                wanted = max(extra_order, *(highest[label] - order for label, order in own.items()))
                if done[fact] >= min(wanted, 3) or size(fact.relation.both) > 400:
                    continue
                variables = [
                    v
                    for v in ordered(fact.general)
                    if v.is_Symbol and not v.is_integer and fact.relation.both.has(v)
                ]
                derived = [
                    replace(old, relation=old.relation.map(lambda side, v=v: side.diff(v)), defines="")
                    for old in newest[fact]
                    for v in variables
                ]
                newest[fact] = list(dict.fromkeys(derived))
                self.facts += newest[fact]
                done[fact] += 1

    def _instantiate(self, is_wanted: Callable[[Fact], bool], rounds: int) -> None:
        general = [fact for fact in self.facts if is_wanted(fact) and _general_calls(fact)]
        seen = {fact.relation for fact in self.facts}
        wanted = together([*self.goals, *(f.relation for f in self.facts if not _general_calls(f))]).atoms(
            Applied
        )
        numbers = [argument for call in wanted for argument in call.args if argument.is_Integer]
        for number in range(rounds):
            fresh: list[Relation] = []
            for target in ordered(wanted):
                # A recurrence can be unrolled for ever: go on only between the terms that are named.
                if (
                    target.has(Bound)
                    or (
                        number
                        and not all(
                            a.is_Integer and min(numbers) <= a <= max(numbers) for a in target.args if numbers
                        )
                    )
                    or (number and not numbers)
                ):
                    continue
                for fact, change in ((f, c) for f in general for c in _matches(f, target)):
                    instance = fact.relation.put(change)
                    conditions = list(self._allowed(change, fact.limits, {}))
                    if instance in seen or len(seen) > _MAX_INSTANCES or any(map(_is_false, conditions)):
                        continue
                    seen.add(instance)
                    fresh.append(instance)
                    self.facts += [Fact(instance, fact.general - change.keys()), *map(Fact, conditions)]
            wanted = together(fresh).atoms(Applied)

    def _note_doubts(self) -> None:
        """Values at separate points are treated as unrelated, which is more than the premises may allow."""
        in_goal = together(self.goals).atoms(Applied)
        bounds = [fact for fact in self.facts if fact.relation.sign in ("<", "<=")]
        if any(
            call.label == other.label and sum(other.orders) < sum(call.orders)
            for fact in bounds
            for call in _general_calls(fact)
            for other in in_goal
        ):
            self.doubt = "it may follow from the sign of a derivative, which cannot be used here"
        equations = [
            f.relation for f in self.facts if f.relation.sign in ("=", "~") and not _general_calls(f)
        ]
        particular = in_goal | together(equations).atoms(Applied)
        for label in sorted({call.label for call in particular}):
            calls = [call for call in particular if call.label == label]
            places = {_anchor(call) for call in calls}
            laws = [
                call for f in self.evolving for call in f.relation.both.atoms(Applied) if call.label == label
            ]
            order = max((sum(call.orders) for call in laws), default=0)
            is_recurrence = len({call.args for call in laws}) > 1
            used = [sum(call.orders) for call in in_goal if call.label == label]
            shifts = [call.args[0].as_coeff_Add()[0] for call in calls]
            reach = _MAX_ROUNDS if all(call.args[0].is_Integer for call in calls) else 2
            is_far = len(places) > 1 or max(shifts) - min(shifts) > reach
            if (order or is_recurrence) and (is_far or max(used, default=order) < order):
                self.doubt = f"it may follow by integration or induction for {label}; if so, mark it `solves`"
            elif len(places) > 1 and any(
                a.is_integer and a.free_symbols for call in calls for a in call.args
            ):
                self.doubt = f"a premise speaks of {label} at another index, and holds only for that one"

    def _could_matter(self, node: Expr) -> bool:
        """An integral that only a premise has, of functions that occur nowhere else, really can be anything."""
        equations = [*self.goals, *(fact.relation for fact in self.facts if fact.relation.sign in ("=", "~"))]
        elsewhere = {
            call.label for call in together(equations).xreplace({node: sympy.Dummy()}).atoms(Applied)
        }
        own = {call.label for call in node.atoms(Applied)}
        return bool(own & (elsewhere | self.bound_in_goal)) or any(goal.sign != "=" for goal in self.goals)

    def _name_unknowns(self, moving: Expr | None) -> None:
        self._map(_spread_out)
        for node in ordered(self.content.atoms(*BINDERS)):
            if any(call.has(Bound) for call in node.atoms(Applied)):
                self.names[node] = sympy.Symbol(
                    f"#{len(self.names)}", **({"complex": True} if _is_complex(node) else {"real": True})
                )
                self.has_hidden = True
                if self._could_matter(node):
                    self.doubt = (
                        "it has an integral, a sum or a limit of a function that no premise gives outright"
                    )
        for call in ordered(self.content.atoms(Applied)):
            name = f"{call.func.__name__.strip()}({', '.join(map(_printed, call.args))})"
            self.names[call] = sympy.Symbol(name, **assumptions(call.kind))
        for node in self.names if moving is not None else ():
            if node.has(moving) and together(self.goals).has(node):
                what = node.label if isinstance(node, Applied) else "an integral or a sum"
                raise Unsure(f"{what.strip()} varies with {_printed(moving)}, and no named premise says how")
        self._map(lambda side: side.xreplace(self.names))


def _printed(argument: Expr) -> str:
    return str(argument).replace("**", "^")


def _is_complex(node: Expr) -> bool:
    return bool(node.has(sympy.I) or any("complex" in call.kind for call in node.atoms(Applied)))


def _anchor(call: Expr) -> tuple[Expr, ...]:
    return tuple(argument.as_coeff_Add()[1] if argument.is_integer else argument for argument in call.args)


def _sign_condition(variable: Expr) -> list[Relation]:
    zero = sympy.S.Zero
    return (
        [Relation(zero, "<=", variable)]
        if variable.is_nonnegative
        else [Relation(variable, "<=", zero)]
        if variable.is_nonpositive
        else []
    )


def _is_false(condition: Relation) -> bool:
    gap = condition.gap
    return bool(
        gap.is_positive if condition.sign == "<=" else gap.is_nonnegative if condition.sign == "<" else False
    )


def _general_calls(fact: Fact) -> list[Expr]:
    return ordered(
        call for call in fact.relation.both.atoms(Applied) if fact.general and call.has(*fact.general)
    )


def _solvable(fact: Fact) -> Iterator[Expr]:
    calls = fact.relation.both.atoms(Applied)
    for call in _general_calls(fact):
        is_generic = len(set(call.args)) == len(call.args) and set(call.args) <= fact.general
        is_only = not any(other != call and (other.label == call.label or other.has(call)) for other in calls)
        if is_generic and is_only and not any(node.has(call) for node in fact.relation.both.atoms(*BINDERS)):
            yield call


def _may_cancel(relation: Relation, call: Expr, value: Expr) -> bool:
    """`a f = b f` gives f = 0 only if a and b differ, and other premises may say that they do not."""
    slope = relation.gap.diff(call).as_numer_denom()[0]
    if slope.is_zero is False and value != 0:
        return False
    if call in (relation.left, relation.right) and not (relation.left.has(call) and relation.right.has(call)):
        return False
    return bool(
        slope.is_zero is None and (value == 0 or (relation.left.has(call) and relation.right.has(call)))
    )


def _matches(fact: Fact, target: Expr) -> Iterator[dict[Expr, Expr]]:
    """The values of the fact's variables at which it speaks of `target`."""
    for call in _general_calls(fact):
        if call.label != target.label:
            continue
        change = {}
        for own, wanted in zip(call.args, target.args, strict=True):
            shift, variable = own.as_coeff_Add()
            if variable in fact.general and variable.is_Symbol:
                change[variable] = wanted - shift
        if (
            change
            and call.xreplace(change).args == target.args
            and any(a != b for a, b in change.items())
            and all(value.is_integer for variable, value in change.items() if variable.is_integer)
        ):
            yield change


def _ranges(content: Expr) -> dict[Expr, list[Expr]]:
    found: dict[Expr, list[Expr]] = {}
    for node in ordered(content.atoms(sympy.Integral, sympy.Sum, sympy.Product)):
        for variable, *ends in node.limits:
            found.setdefault(variable, []).extend(ends)
    return found


def _with_fresh_dummies(template: Expr, arguments: Expr) -> Expr:
    """Keeps an integral in a function's formula from capturing the variable of one around it."""
    clashing = template.atoms(Bound) & arguments.atoms(Bound)
    return template.xreplace({d: Bound(d.name + "0", **d.assumptions0) for d in clashing})


def _written_out(side: Expr) -> Expr:
    """A short sum of a sequence's terms, term by term."""

    def is_short(node: Expr) -> bool:
        if not (isinstance(node, sympy.Sum | sympy.Product) and node.has(Applied) and len(node.limits) == 1):
            return False
        count = node.limits[0][2] - node.limits[0][1]
        return bool(count.is_Integer and 0 <= count <= 30)

    def terms(node: Expr) -> Expr:
        index, first, last = node.limits[0]
        parts = [node.function.xreplace({index: first + step}) for step in range(int(last - first) + 1)]
        return sympy.Add(*parts) if isinstance(node, sympy.Sum) else sympy.Mul(*parts)

    return side.replace(is_short, terms) if side.has(sympy.Sum, sympy.Product) else side


def _spread_out(side: Expr) -> Expr:
    """Sums and integrals of unknown functions, split by linearity, so that equal ones look alike."""

    def is_wanted(node: Expr) -> bool:
        return (
            isinstance(node, sympy.Sum | sympy.Integral)
            and len(node.limits) == 1
            and node.has(Applied)
            and not node.has(sympy.oo)
        )

    def spread(node: Expr) -> Expr:
        variable, low, high = node.limits[0]
        extra, base = high.as_coeff_Add()
        peeled: Iterable[Expr] = ()
        if isinstance(node, sympy.Sum) and extra.is_Integer and 0 < extra < 4 and base != 0:
            high, peeled = (
                base,
                [node.function.xreplace({variable: base + step + 1}) for step in range(extra)],
            )
        pairs = [
            term.as_independent(variable, as_Add=False)
            for term in sympy.Add.make_args(sympy.expand_mul(sympy.expand_multinomial(node.function)))
        ]
        return sympy.Add(
            *peeled, *(constant * node.func(rest, (variable, low, high)) for constant, rest in pairs)
        )

    return side.replace(is_wanted, spread)
