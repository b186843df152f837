"""Certificates for congruences: by cofactors, or by the remainders of each variable."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from alethic_helpers.checker.kernel.proofs import Step
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term, gap, number, substitute, variable
from alethic_helpers.checker.numeric.values import fraction
from alethic_helpers.checker.search.quotients import Field
from alethic_helpers.checker.theories.integers.ideals import multipliers
from alethic_helpers.checker.theories.integers.residues import Leaf, truth
from alethic_helpers.checker.trees import joined, rational


def _division(congruence: Term) -> tuple[Term, Term]:
    """Its quotient, and the equation that the kernel's law gives for it."""
    a, b, m = congruence.args
    quotient = Term("floor", (a - b) / m)
    return quotient, Term("eq", a - b, m * quotient + ZERO)


def _concluded(congruence: Term, quotient: Term, rest: Term, cited: Sequence[Term]) -> list[Step]:
    a, b, m = congruence.args
    return [
        Step("combine", (Term("eq", a - b, m * quotient + rest), ONE, ZERO, *cited)),
        Step("cofactor", (congruence, quotient, rest)),
    ]


def by_cofactors(goal: Term, facts: Sequence[Term]) -> list[Step] | None:
    if goal.op != "mod":
        return None
    congruences = [one for one in facts if one.op == "mod"]
    quotients = {f"#quotient {at}": _division(one)[0] for at, one in enumerate(congruences)}
    field = Field([*sorted(goal.free.union(*(one.free for one in facts))), *quotients])
    rows = {
        _division(one)[1]: one.args[2] * variable(name) - (one.args[0] - one.args[1])
        for one, name in zip(congruences, quotients, strict=True)
    }
    rows |= {one: gap(one) for one in facts if one.op == "eq"}
    generators = {}
    for equation, term in rows.items():
        try:
            generators[equation] = field.polynomial(term)
        except Rejected:
            continue
    a, b, m = map(field.polynomial, goal.args)
    if (found := multipliers(a - b, [m, *generators.values()], field)) is None:
        return None
    quotient, *others = (substitute(field.term(one), quotients) for one in found)
    used = {equation: one for equation, one in zip(generators, others, strict=True) if one is not ZERO}
    steps = [Step("quotient", one.args) for one in congruences if _division(one)[1] in used]
    return steps + _concluded(
        goal, quotient, ZERO, [part for equation, one in used.items() for part in (equation, -one, ONE)]
    )


class ByResidues:
    def __init__(self, goal: Term, names: Sequence[str], modulus: int, leaves: Sequence[Leaf]) -> None:
        self.goal, self.names, self.modulus, self.field = goal, list(names), modulus, Field(names)
        self.leaves = {tuple(leaf.values.values()): leaf for leaf in leaves}

    def steps(self, values: tuple[int, ...] = ()) -> list[Step]:
        if leaf := self.leaves.get(values):
            return (
                self._denied(leaf.premise, leaf.values)
                if leaf.premise
                else self._shown(self.goal, leaf.values)
            )
        name, modulus = variable(self.names[len(values)]), number(self.modulus)
        cases = [Term("mod", name, number(at), modulus) for at in range(self.modulus)]
        proofs = tuple(
            (Step("quotient", one.args), *self.steps((*values, at))) for at, one in enumerate(cases)
        )
        return [Step("residues", (name, modulus)), Step("cases", (Term("or", *cases), self.goal), proofs)]

    def _shown(self, goal: Term, values: Mapping[str, int]) -> list[Step]:
        if goal.op in ("and", "or"):
            parts = [one for one in goal.args if truth(one, values, self.modulus)]
            return [
                step for one in parts[: 1 if goal.op == "or" else None] for step in self._shown(one, values)
            ]
        if goal.op != "ne":
            return self._divided(goal, values)
        equal, unequal = (Term(op, ZERO, gap(goal)) for op in ("eq", "ne"))
        cases = (tuple(self._denied(equal, values)), (Step("combine", (goal, ONE, gap(goal))),))
        return [Step("zero or not", (gap(goal),)), Step("cases", (Term("or", equal, unequal), goal), cases)]

    def _denied(self, premise: Term, values: Mapping[str, int]) -> list[Step]:
        if premise.op == "eq":
            congruence = Term("mod", *premise.args, number(self.modulus))
            return _concluded(congruence, ZERO, ZERO, (premise, ONE, ONE)) + self._denied(congruence, values)
        if premise.op not in ("mod", "nmod"):
            raise Rejected("there is no rule for it")
        opposite = Term("nmod" if premise.op == "mod" else "mod", *premise.args)
        return [*self._divided(opposite, values), Step("not both", premise.args)]

    def _divided(self, congruence: Term, values: Mapping[str, int]) -> list[Step]:
        """f(u) - f(r) is a multiple of u - r, one variable after another."""
        field, own = self.field, int(rational(congruence.args[2]) or 0)
        rest, quotients, cited = field.polynomial(congruence.args[0] - congruence.args[1]), [], []
        for at, (name, value) in enumerate(values.items()):
            lower = rest.subs({at: value})
            factor = field.term((rest - lower) / (field.context.gen(at) - value))
            whole, equation = _division(Term("mod", variable(name), number(value), number(self.modulus)))
            quotients += [Term("mul", number(self.modulus // own), whole, factor)] * (factor is not ZERO)
            cited += [equation, factor, ONE] * (factor is not ZERO)
            rest = lower
        constant, remainder = divmod(fraction(rest.leading_coefficient()) if rest else 0, own)
        return _concluded(congruence, joined("add", [*quotients, number(constant)]), number(remainder), cited)
