"""Solves a model's equations for some of its unknowns. Each factor and each vanishing coefficient gives a branch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, product

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Polynomial, Ring, as_constant, as_term
from alethic_helpers.checker.kernel.terms import (
    IMAGINARY,
    PI,
    TWO,
    ZERO,
    Rejected,
    Term,
    gap,
    number,
    variable,
)
from alethic_helpers.checker.numeric.formal import Formal
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.search.factoring import irreducibles
from alethic_helpers.checker.search.pivots import (
    Pivot,
    atoms_of,
    by_powers,
    cleared,
    has_two_parts,
    is_exposed,
    pivots,
)
from alethic_helpers.checker.trees import contains, find

_MAX_PLANS = 16
_MAX_AT_ONCE = 20
_STAGE = 3
_WORK = 150_000
TURN = "#turn"  # begins the name of a variable that counts whole periods


@dataclass(frozen=True)
class Root:
    """Unknowns that are found numerically, from as many equations."""

    unknowns: tuple[Term, ...]
    gaps: tuple[Term, ...]
    coefficients: tuple[Term, ...] = ()  # if it is one polynomial, from the constant term up


@dataclass(frozen=True)
class Plan:
    solved: dict[Term, Term | Root] = field(default_factory=dict)  # all other unknowns are free
    is_complete: bool = True  # free values can reach every solution of this branch


class _Planner:
    def __init__(self, model: Model, fixed: frozenset[str]) -> None:
        self.model, self.fixed = model, fixed
        self.ring = Ring(_WORK)
        is_large = sum(fact.op == "eq" for fact in model.facts) > _MAX_AT_ONCE
        self.uses = Counter(one for fact in model.facts * is_large for one in find(("var", "call"), fact))

    def is_unknown(self, atom: Term, source: Term) -> bool:
        if atom.op == "var":
            return (
                atom.name not in self.fixed
                and not atom.name.startswith(TURN)
                and not (source in self.model.instances and atom.name in self.model.generic)
            )
        return atom.op == "call"

    def unknowns(self, polynomial: Polynomial, source: Term) -> list[Term]:
        return [
            one
            for one in find(("var", "call"), *atoms_of(polynomial))
            if self.is_unknown(one, source) and not one.loose
        ]

    def is_whole(self, atom: Term) -> bool:
        return "integer" in (self.model.sorts if atom.op == "var" else self.model.kinds)[atom.name]

    def is_real(self, atom: Term) -> bool:
        return "complex" not in (self.model.sorts if atom.op == "var" else self.model.kinds).get(
            atom.name, ""
        )

    def solve(self, context: Context, equations: list[tuple[Term, Term]], plan: Plan) -> Iterator[Plan]:
        """Each equation comes with the fact that it stems from."""
        try:
            yield from self._solve(context, equations, plan)
        except (Rejected, RecursionError):
            if self.ring.work < 0:
                yield replace(plan, is_complete=False)

    def in_stages(self, context: Context, equations: list[Term], plan: Plan) -> Iterator[Plan]:
        """A large system is solved a few equations at a time, the shortest first."""
        count = len(equations) if len(equations) <= _MAX_AT_ONCE and not plan.solved else _STAGE
        equations = equations if count == len(equations) else sorted(equations, key=lambda one: one.size)
        for found in self.solve(context, [(one, one) for one in equations[:count]], plan):
            if not equations[count:] or self.ring.work < 0:
                yield found
                continue
            later = context
            try:
                for atom, value in found.solved.items():
                    later = (
                        later.using(Term("eq", atom, value))
                        if atom not in plan.solved and isinstance(value, Term)
                        else later
                    )
            except (Rejected, RecursionError):
                yield replace(found, is_complete=False)
                continue
            yield from self.in_stages(later, equations[count:], found)

    def _assign(
        self, context: Context, equations: list[tuple[Term, Term]], plan: Plan, atom: Term, value: Term
    ) -> Iterator[Plan]:
        rest = context.using(Term("eq", atom, value)) if equations else context
        return self.solve(rest, equations, replace(plan, solved={**plan.solved, atom: value}))

    def _solve(self, context: Context, equations: list[tuple[Term, Term]], plan: Plan) -> Iterator[Plan]:
        for at, (equation, source) in enumerate(equations):
            left, right = equation.args
            is_name = (
                left.op == "var"
                and self.is_unknown(left, source)
                and not self.is_whole(left)
                and left not in plan.solved
            )
            if is_name and source not in self.model.instances and not self._reaches(right, left, plan):
                yield from self._assign(context, equations[:at] + equations[at + 1 :], plan, left, right)
                return
        rows = [
            (cleared(context, context.normal(gap(equation)))[1], equation, source)
            for equation, source in equations
        ]
        for polynomial, _, source in rows:
            if as_constant(polynomial) and not self.fixed and source.op == "eq":
                return
        for at, (polynomial, _, source) in enumerate(rows):
            if has_two_parts(context, polynomial):
                both = [
                    (Term("eq", ZERO, as_term(context.normal(Term(op, as_term(polynomial))))), source)
                    for op in ("re", "im")
                ]
                yield from self.solve(context, [*equations[:at], *both, *equations[at + 1 :]], plan)
                return
        rows = [row for row in rows if self.unknowns(row[0], row[2])]
        if not rows:
            yield plan
            return
        equations = [(equation, source) for _, equation, source in rows]
        options = [
            (self._cost(pivot, source), at, pivot)
            for at, (polynomial, _, source) in enumerate(rows)
            for pivot in pivots(self.ring, polynomial)
            if self._can_solve(context, pivot, source)
        ]
        best = min(options, key=lambda option: option[:2], default=None)
        for at, (polynomial, _, source) in enumerate(
            rows if not best or as_constant(best[2].coefficient) is None or best[2].exponent != 1 else ()
        ):
            factors = irreducibles(self.ring, polynomial)[1]
            if len(factors) > 1 or factors[0][1] > 1:
                for factor in (as_term(factor) for factor, _ in factors if self.unknowns(factor, source)):
                    if not context.has_signs(factor, sg.NONZERO):
                        yield from self.solve(
                            context,
                            [*equations[:at], (Term("eq", ZERO, factor), source), *equations[at + 1 :]],
                            plan,
                        )
                return
        if best:
            yield from self._by_pivot(context, equations, plan, best[1], best[2])
        elif found := next(
            (
                (at, angles)
                for at, row in enumerate(rows)
                if (angles := self._angles(context, row[0], row[2], len(plan.solved)))
            ),
            None,
        ):
            for equation in found[1]:
                yield from self.solve(
                    context,
                    [(equation, rows[found[0]][2]), *equations[: found[0]], *equations[found[0] + 1 :]],
                    plan,
                )
        else:
            yield self._by_roots([(polynomial, source) for polynomial, _, source in rows], plan)

    def _angles(self, context: Context, polynomial: Polynomial, source: Term, count: int) -> list[Term]:
        """Equations for u, one for each root, if it is quadratic in a power of exp(iu), as a sin u + b cos u = c is."""
        atoms = atoms_of(polynomial)
        for atom in (atom for atom in atoms if atom.op == "exp"):
            angle, powers = (
                as_term(context.normal(atom.args[0] / IMAGINARY)),
                by_powers(self.ring, polynomial, atom),
            )
            own = [
                one
                for one in self.unknowns({(((atom, 1),), ()): Fraction(1)}, source)
                if not self.is_whole(one)
            ]
            is_private = any(
                not any(contains(other, one) for other in atoms if other is not atom) for one in own
            )
            step = Fraction(max(powers), 2)
            coefficients = [as_term(powers.get(step * at, {})) for at in range(3)]
            if (
                is_private
                and powers.keys() <= {0, step, 2 * step}
                and 0 in powers
                and context.has_signs(angle, sg.REAL)
            ):
                c, b, a = coefficients
                if not context.has_signs(a, sg.NONZERO):
                    continue
                turn = variable(f"{TURN} {count}")
                self.model.sorts[turn.name] = "integer"
                root = Term("sqrt", b * b - number(4) * a * c)
                roots = [(one - b) / (TWO * a) for one in (root, -root)]
                return [
                    Term("eq", angle, (Term("arg", one) + TWO * PI * turn) / number(step)) for one in roots
                ]
        return []

    def _reaches(self, term: Term, atom: Term, plan: Plan) -> bool:
        seen, waiting = set(), [term]
        for one in waiting:
            for name in find(("var", "call"), one):
                if name not in seen:
                    seen.add(name)
                    waiting += [value] if isinstance(value := plan.solved.get(name), Term) else []
        return atom in seen

    def _can_solve(self, context: Context, pivot: Pivot, source: Term) -> bool:
        atom = pivot.atom
        if atom.op in ("var", "call"):
            return self.is_unknown(atom, source) and (
                pivot.exponent in (1, 2) or pivot.exponent < 1 or context.has_signs(atom, sg.NONNEGATIVE)
            )
        is_invertible = (
            atom.op == "group"
            or (atom.op == "ln" and pivot.exponent == 1)
            or (atom.op == "exp" and context.has_signs(atom.args[0], sg.REAL))
        )
        # The exponential undoes all logarithms that are only added up.
        logs = [
            factors
            for factors, _ in pivot.rest
            if atom.op == "ln" and [(one.op, power) for one, power in factors] == [("ln", 1)]
        ]
        others = atoms_of({key: value for key, value in pivot.rest.items() if key[0] not in logs}) + atoms_of(
            pivot.coefficient
        )
        own = [
            one
            for one in find(("var", "call"), atom)
            if atom.op == "group" or not any(contains(other, one) for other in others)
        ]
        return is_invertible and any(self.is_unknown(one, source) for one in own)

    def _cost(self, pivot: Pivot, source: Term) -> tuple[int, ...]:
        atom = pivot.atom
        if atom.op not in ("var", "call"):
            return (1,)
        is_narrow = sum(
            atom.op == "var" and atom in fact.args for fact in self.model.facts if fact.op in ("lt", "le")
        )
        is_plain = as_constant(pivot.coefficient) is not None
        is_from_law = source in self.model.instances
        return (
            2 * self.is_whole(atom),
            self.is_real(atom) and not all(map(self.is_real, find(("var", "call"), pivot.value))),
            pivot.exponent != 1,
            is_from_law and atom.op == "var",
            is_from_law,
            -sum(atom.orders),
            len(pivot.coefficient) > 1,
            is_narrow,
            not is_plain,
            self.uses[atom],
        )

    def _by_pivot(
        self, context: Context, equations: list[tuple[Term, Term]], plan: Plan, at: int, pivot: Pivot
    ) -> Iterator[Plan]:
        others, source = equations[:at] + equations[at + 1 :], equations[at][1]
        atom, value, coefficient = pivot.atom, pivot.value, as_term(pivot.coefficient)
        root = value if pivot.exponent == 1 else value ** number(1 / Fraction(pivot.exponent))
        if atom.op in ("var", "call"):
            if self.is_whole(atom) and not (
                pivot.exponent == 1 and context.is_integer(as_term(context.normal(value)))
            ):
                plan = replace(plan, is_complete=plan.is_complete and not value.free)
            has_twin = pivot.exponent == 2 and not context.has_signs(atom, sg.NONNEGATIVE)
            for one in (root, -root)[: 1 + has_twin]:
                yield from self._assign(context, others, plan, atom, one)
        else:
            inner = {
                "group": root,
                "ln": Term("exp", value),
                "exp": Term("ln", value) / number(pivot.exponent),
            }[atom.op]
            yield from self.solve(context, [(Term("eq", ZERO, atom.args[0] - inner), source), *others], plan)
        if not context.has_signs(coefficient, sg.NONZERO) and self.unknowns(pivot.coefficient, source):
            both = [(Term("eq", ZERO, part), source) for part in (coefficient, as_term(pivot.rest))]
            yield from self.solve(context, both + others, plan)

    def _by_roots(self, rows: list[tuple[Polynomial, Term]], plan: Plan) -> Plan:
        """An equation that has an unknown to itself is solved last; one with the fewest unknowns, first."""
        solved, is_complete, taken = dict(plan.solved), plan.is_complete, set[Term]()
        while rows:
            own = [[one for one in self.unknowns(*row) if one not in taken] for row in rows]
            private = [
                (at, one)
                for at, listed in enumerate(own)
                for one in listed
                if sum(one in other for other in own) == 1
            ]
            single = [(at, listed[0]) for at, listed in enumerate(own) if len(listed) == 1]
            if not all(own):
                rows = [row for row, listed in zip(rows, own, strict=True) if listed]
            elif private or single:
                at, unknown = min(
                    private or single,
                    key=lambda pair: (
                        self.is_whole(pair[1]),
                        not self._coefficients(rows[pair[0]][0], pair[1]),
                        pair[1].op != "call",
                        -sum(pair[1].orders),
                    ),
                )
                polynomial = rows.pop(at)[0]
                solved[unknown] = Root(
                    (unknown,), (as_term(polynomial),), self._coefficients(polynomial, unknown)
                )
                is_complete &= not self.is_whole(unknown) or len(own[at]) == 1
                taken.add(unknown)
            else:
                unknowns = list(
                    dict.fromkeys(one for listed in own for one in listed if not self.is_whole(one))
                )[: len(rows)]
                root = Root(
                    tuple(unknowns), tuple(as_term(polynomial) for polynomial, _ in rows[: len(unknowns)])
                )
                return Plan(solved | dict.fromkeys(unknowns, root), False)
        return Plan(solved, is_complete)

    def _coefficients(self, polynomial: Polynomial, unknown: Term) -> tuple[Term, ...]:
        powers = by_powers(self.ring, polynomial, unknown)
        if not is_exposed(unknown, atoms_of(polynomial)) or any(
            p.denominator != 1 or not 0 <= p <= 24 for p in powers
        ):
            return ()
        return tuple(as_term(powers.get(power, {})) for power in range(int(max(powers)) + 1))


def _choices(fact: Term) -> list[list[Term]]:
    """The equations of each way in which it can hold."""
    if fact.op == "or":
        return [choice for part in fact.args for choice in _choices(part)]
    if fact.op == "and":
        return [
            [one for choice in choices for one in choice]
            for choices in islice(product(*map(_choices, fact.args)), 8)
        ]
    return [[fact] if fact.op == "eq" else []]


def plans(model: Model, extra: Sequence[Term] = (), fixed: frozenset[str] = frozenset()) -> list[Plan]:
    """`extra` are further equations, which aim at special points. `fixed` are variables whose values are given."""
    planner = _Planner(model, fixed)
    context: Context = Formal(model.sorts, model.kinds, planner.ring)
    ways = _choices(Term("and", *model.facts, *extra))
    try:
        context = (
            context.knowing(*(fact for fact in model.facts if fact.op in ("lt", "le", "ne")))
            if any(ways)
            else context
        )
    except (Rejected, RecursionError):
        return []
    found = [plan for way in ways for plan in islice(planner.in_stages(context, way, Plan()), _MAX_PLANS)]
    return (
        [replace(plan, is_complete=False) for plan in found[:_MAX_PLANS]]
        if len(found) > _MAX_PLANS - 1
        else found
    )
