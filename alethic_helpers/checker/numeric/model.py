"""Turns a statement about functions into one about numbers.

A function that a premise gives is written out. One that stands under an integral, a sum or a limit becomes a sample
with unknown coefficients. Of any other, each value and derivative that occurs is an unknown of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.definitions import differentiated
from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import Statement
from alethic_helpers.checker.kernel.terms import (
    BINDERS,
    IMAGINARY,
    ONE,
    TRUE,
    Rejected,
    Term,
    bind,
    gap,
    number,
    opened,
    substitute,
    unused,
    variable,
)
from alethic_helpers.checker.numeric.extension import far_consequence, has_narrow_range, loose_end, regularity
from alethic_helpers.checker.numeric.formal import Formal, transformed
from alethic_helpers.checker.numeric.tameness import WAVES
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.search.instances import Instance, calls_in, instantiate
from alethic_helpers.checker.search.pivots import cleared, pivots
from alethic_helpers.checker.search.prover import Prover, Tactic
from alethic_helpers.checker.trees import (
    EVALUATED,
    conjuncts,
    find,
    is_endless,
    joined,
    names,
    of_kind,
    replaced,
)


@dataclass
class Model:
    goal: Term
    facts: list[Term]  # the premises and conditions, with nothing general left
    sorts: dict[str, str]
    kinds: dict[str, str]  # of the functions
    identities: list[Term] = field(default_factory=list)  # general premises with no unknown function left
    instances: set[Term] = field(default_factory=set)  # the facts that come from general premises
    generic: frozenset[str] = frozenset()  # the variables of those, which they cannot fix
    samples: dict[str, Term] = field(default_factory=dict)
    is_sampled_far_out: bool = False  # no sample can stand for what a function does at infinity
    has_narrow_range: bool = False  # a derivative may have been taken on a range that is one point
    regular: list[tuple[Term, ...]] = field(
        default_factory=list
    )  # at a witness, one of each group is not zero
    loose_end: Reason | None = None  # why a point that meets the facts may still not meet the premises


def _may_run_off(place: Term) -> bool:
    """Whether it can be infinite where the variable of a limit is not."""
    if place.op == "pow":
        return bool(place.loose) and place.args[1].op != "num"
    return bool(place.args[-1].loose)


class _Builder:
    def __init__(self, statement: Statement, tactics: Sequence[Tactic]) -> None:
        stated = [part for term in (*statement.conditions, *statement.premises) for part in conjuncts(term)]
        self.model = Model(statement.goal, [], dict(statement.variables), dict(statement.functions))
        self.model.facts = [fact for fact in stated if fact.op not in ("all", "defined")]
        self.generals = [fact for fact in stated if fact.op == "all"]
        self.tactics = tactics

    def formal(self) -> Formal:
        context = Formal(self.model.sorts, self.model.kinds, Ring(60_000))
        return context.knowing(*(fact for fact in self.model.facts if fact.op in ("lt", "le", "ne")))  # type: ignore[return-value]

    def under_binders(self) -> set[str]:
        terms = (self.model.goal, *self.model.facts, *(general.args[2] for general in self.generals))
        return {call.name for call in find("call", *map(_worked_out, terms)) if call.loose}

    def _sources(self) -> set[str]:
        """Fields of any value whose derivatives no law has, as a current. To solve for them shortens a large system."""
        calls = (
            find("call", *(_worked_out(one.args[2]) for one in self.generals)) if self.generals[2:] else []
        )
        free = {one.name for one in calls if one.args[1:] and self.model.kinds[one.name] == "real"}
        return free - {one.name for one in calls if any(one.orders)}

    def write_out(self) -> None:
        while True:
            hidden = self.under_binders() | self._sources()
            found = next(
                ((one, given) for one in self.generals if (given := _definition(one))), None
            ) or next(
                ((one, given) for one in self.generals if (given := self._solved_for(one, hidden))), None
            )
            if not found:
                return
            self.generals.remove(found[0])
            self._put(*found[1], found[0].args[1])

    def _solved_for(self, general: Term, hidden: set[str]) -> tuple[Term, Term] | None:
        relation = general.args[2]
        with suppress(Rejected):
            context = self.formal().knowing(*(one for one in general.args[1].args if one.op != "eq"))
            for pivot in (
                pivots(context.ring, cleared(context, context.normal(gap(relation)))[1])
                if relation.op == "eq"
                else ()
            ):
                is_single = pivot.exponent == 1 or context.has_signs(pivot.atom, sg.NONNEGATIVE)
                if (
                    pivot.atom.name in hidden
                    and is_single
                    and context.has_signs(as_term(pivot.coefficient), sg.NONZERO)
                ):
                    value = (
                        pivot.value
                        if pivot.exponent == 1
                        else pivot.value ** number(1 / Fraction(pivot.exponent))
                    )
                    if given := _definition(
                        general.with_args(*general.args[:2], Term("eq", pivot.atom, value))
                    ):
                        return given
        return None

    def _put(self, head: Term, body: Term, guards: Term = TRUE) -> None:
        model, extra = self.model, list[Term]()

        def change(part: Term) -> Term:
            if part.op != "call" or part.name != head.name:
                return part
            value = body
            for name, order in zip(head.args, part.orders, strict=True):
                for _ in range(order):
                    value = bind("diff", name.name, value, name)
            places = {name.name: arg for name, arg in zip(head.args, part.args, strict=True)}
            value = substitute(Term("provided", value, guards) if guards.args else value, places)
            if not any(part.orders) and value.free <= free:
                extra.extend(of_kind(value, model.kinds[head.name]))
            return value

        free = model.goal.free.union(*(fact.free for fact in model.facts), body.free - head.free)
        model.goal, model.facts = (
            transformed(model.goal, change),
            [transformed(fact, change) for fact in model.facts],
        )
        self.generals = [transformed(general, change) for general in self.generals]
        model.facts += [
            one for one in dict.fromkeys(extra) if head.name not in model.samples and not find(EVALUATED, one)
        ]

    def hide_integrals(self) -> None:
        model = self.model
        totals = [one for one in find(EVALUATED, *map(_worked_out, model.facts)) if not one.loose]
        hidden = {one: variable(f"#total {at}") for at, one in enumerate(totals)}
        model.sorts |= {name.name: "complex" if find("i", one) else "real" for one, name in hidden.items()}
        model.goal, *model.facts = (
            replaced(_worked_out(term), hidden) for term in (model.goal, *model.facts)
        )
        for at, general in enumerate(self.generals):
            own, places = [one for one in find(EVALUATED, general) if not one.loose], general.args[0].args
            calls = {
                one: Term("call", *places, name=f"#total {at} {one.key}", orders=(0,) * len(places))
                for one in own
            }
            model.kinds |= {call.name: "complex" if find("i", one) else "real" for one, call in calls.items()}
            self.generals[at], hidden = replaced(general, calls), hidden | calls
        model.loose_end = reason("integral_in_premise") if hidden else None

    def use_samples(self) -> None:
        model = self.model
        for name in sorted(self.under_binders()):
            if any(name in names(one.args[2]) and one.args[2].op == "eq" for one in self.generals):
                raise Unsure("function_under_integral", name=name)
            terms = (model.goal, *model.facts)
            count = len(next(call for call in find("call", *terms, *self.generals) if call.name == name).args)
            places = [variable(f"#place {at}") for at in range(count)]
            far = [one for one in find(EVALUATED, *terms) if is_endless(one) and name in names(one)]
            must_decay = any(one.op in ("int", "sum") for one in far)
            calls = (call for call in find("call", *find("lim", *terms)) if call.name == name)
            far += [
                one
                for call in calls
                for one in find(("ln", "div", "tan", "cot", "pow"), call)
                if _may_run_off(one)
            ]
            model.is_sampled_far_out |= bool(far)
            model.samples[name] = self._sample(name, places, must_decay)
            self._put(Term("call", *places, name=name, orders=(0,) * count), model.samples[name])

    def _sample(self, name: str, places: list[Term], must_decay: bool) -> Term:
        kind = self.model.kinds[name].split()
        shapes = [ONE, *places, places[0] * places[-1], places[0] * places[0] * places[-1]]
        for scale in (
            () if "integer" in kind else (1, 2)
        ):  # at unrelated rates, so that no derivative copies another
            phase = joined(
                "add",
                (
                    number(Fraction(7 + 3 * at * at * scale, 5 + 4 * scale + at)) * place
                    for at, place in enumerate(places)
                ),
            )
            shapes.append(Term("sin", phase + number(scale)))
        weights = [variable(f"#{name} {at}") for at in range(len(shapes) * (2 if "complex" in kind else 1))]
        self.model.sorts |= dict.fromkeys(
            (weight.name for weight in weights), "integer" if "integer" in kind else "real"
        )
        value = joined("add", map(Term.__mul__, weights, [*shapes, *(IMAGINARY * shape for shape in shapes)]))
        if {"positive", "negative", "nonnegative", "nonzero"} & set(kind):
            value = -(value * value + ONE) if "negative" in kind else value * value + ONE
            value = value * weights[0] if kind[0] == "nonzero" and "positive" not in kind else value
        return (
            value * Term("exp", -joined("add", (place * place for place in places))) if must_decay else value
        )

    def _is_linear_recurrence(self, law: Term) -> bool:
        """It can be run backwards from any value, so the earlier terms limit nothing."""
        with suppress(Rejected):
            rows = self.formal().normal(gap(law.args[2]))
            is_linear = all(
                [(atom.op, power) for atom, power in factors if find("call", atom)] in ([], [("call", 1)])
                for factors, _ in rows
            )
            return (
                is_linear
                and len(calls_in(law.args[2])) > 1
                and all(self.model.sorts[name] == "integer" for name in law.args[0].free)
            )
        return False

    def ground(self) -> None:
        model = self.model
        model.goal, *model.facts = map(_worked_out, (model.goal, *model.facts))
        self.generals = [one.with_args(one.args[0], *map(_worked_out, one.args[1:])) for one in self.generals]
        if not self.generals:
            return
        laws = [one for one in self.generals if one.args[2].op == "eq" and find("call", one.args[2])]
        terms = [model.goal, *model.facts]
        free = frozenset().union(*(term.free for term in terms))
        for general in self.generals:  # a variable that only they have must lie in their range
            own = general.args[0].free - free
            model.facts += [guard for guard in general.args[1].args if guard.free & own and guard.op != "eq"]
            free |= own
        prover = Prover(self.formal(), self.tactics)

        def accept(instance: Instance) -> bool:
            places = {
                name.name: value
                for name, value in zip(instance.general.args[0].args, instance.values, strict=True)
            }
            guards, fact = substitute(instance.general.args[1], places), _worked_out(instance.stated()[1])
            if any(
                model.sorts[name] == "integer" and not prover.context.is_integer(value)
                for name, value in places.items()
            ):
                return False
            whole = {one.name for one in instance.by if model.sorts[one.name] == "integer"}
            if any(one.free & whole for one in find(WAVES, instance.general)):
                model.loose_end = reason("range_of_premise")  # on whole numbers, two waves can be one
                return False
            if not all(guard in model.facts or prover.show(guard) for guard in guards.args) or (
                instance.by and find("eq", guards)
            ):
                if (
                    guards.free
                    and instance.general in laws
                    and not self._is_linear_recurrence(instance.general)
                ):
                    model.loose_end = reason("range_of_premise")
                return False
            model.facts.append(fact)
            model.instances.add(fact)
            prover.context = prover.context.knowing(fact) if fact.op in ("lt", "le", "ne") else prover.context
            return True

        if len(laws) > len({call.name for call in find("call", *laws)}):  # their derivatives may say more
            terms += [
                _worked_out(Instance(law, law.args[0].args, (name,)).stated()[1])
                for law in laws
                for name in law.args[0].args
                if model.sorts[name.name] == "real"
            ]
        instantiate(self.generals, terms, accept)
        model.identities = [one for one in self.generals if not find("call", one.args[2])]
        model.generic = frozenset().union(*(one.args[0].free for one in self.generals))


def _definition(general: Term) -> tuple[Term, Term] | None:
    variables, _, relation = general.args
    for head, body in (relation.args, relation.args[::-1]) if relation.op == "eq" else ():
        is_head = head.op == "call" and not any(head.orders) and len(head.args) == len(variables.args)
        if (
            is_head
            and set(head.args) == set(variables.args)
            and head.name not in names(body, general.args[1])
        ):
            return head, body
    return None


def _worked_out(term: Term) -> Term:
    """Derivatives by their rules, where there are any; and constant factors before an integral or a sum."""

    def change(part: Term) -> Term:
        if part.op == "diff":
            with suppress(Rejected):
                return differentiated(part)
        if (
            part.op in ("int", "sum")
            and part.args[0].op == "mul"
            and find(EVALUATED, part.args[0]) == []
            and any(name[:1] == "#" and name[1:].isdigit() for name in part.free)
        ):
            place = unused(part.free)
            factors = opened(part, place).args
            moving = bind(
                part.op,
                place.name,
                joined("mul", (one for one in factors if place.name in one.free)),
                *part.args[1:],
                hint=part.name,
            )
            return joined("mul", [*(one for one in factors if place.name not in one.free), moving])
        return part

    return transformed(term, change) if find(BINDERS, term) else term


def model_of(statement: Statement, tactics: Sequence[Tactic], may_hide_integrals: bool = False) -> Model:
    builder = _Builder(statement, tactics)
    try:
        builder.write_out()
        if may_hide_integrals:
            builder.hide_integrals()
        builder.use_samples()
        builder.ground()
        model = builder.model
        model.loose_end = model.loose_end or loose_end(
            model.goal, model.facts, builder.generals, model.sorts, model.kinds
        )
        model.loose_end = model.loose_end or far_consequence(statement)
        model.has_narrow_range = has_narrow_range(statement)
        model.regular = regularity(
            [one for one in model.facts if one in model.instances], model.facts, model.goal, model.kinds
        )
    except Rejected:
        raise Unsure("too_large") from None
    return builder.model
