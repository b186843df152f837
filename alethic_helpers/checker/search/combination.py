"""Writes a polynomial as a combination of known equations, with monomials for multipliers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mat

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import (
    Factors,
    Polynomial,
    as_constant,
    as_term,
    has_operators,
)
from alethic_helpers.checker.kernel.terms import ONE, Term, gap, number
from alethic_helpers.checker.search.pivots import cleared
from alethic_helpers.checker.search.prover import Prover

_MAX_ROWS = 250


@dataclass(frozen=True)
class Equation:
    """A known equation. Its gap is unit * polynomial, and the unit is not zero."""

    fact: Term
    unit: Term
    polynomial: Polynomial

    def cited(self, multiplier: Term) -> tuple[Term, Term, Term]:
        """For the kernel's `combine`: multiplier * polynomial."""
        return self.fact, multiplier if self.unit is ONE else multiplier / self.unit, ONE


def equations(prover: Prover, with_operators: bool = False) -> list[Equation]:
    """Those that still say something."""
    found = []
    for fact in list(prover.context.facts):
        if fact.op == "eq" and ("spent", fact) not in prover.marks and prover.is_defined(gap(fact)):
            unit, polynomial = cleared(prover.context, prover.context.normal(gap(fact)))
            if not polynomial:
                prover.marks.add(("spent", fact))
            elif has_operators(polynomial) == with_operators:
                found.append(Equation(fact, as_term(unit), polynomial))
    return found


def quotients(prover: Prover, target: Sequence[Factors], divisor: Polynomial) -> Iterator[Polynomial]:
    """The monomials that turn some term of the divisor into a term of the target."""
    context = prover.context

    def may_divide(atom: Term) -> bool:
        if atom.op == "group":
            return as_constant(context.ring.inside[atom]) is not None
        return atom.op == "exp" or context.has_signs(atom, sg.NONZERO)

    for wanted in target:
        for factors, _ in divisor:
            powers = dict(wanted)
            for atom, exponent in factors:
                powers[atom] = powers.get(atom, 0) - exponent
            context.ring.spend(1)
            if all(exponent >= 0 or may_divide(atom) for atom, exponent in powers.items()):
                yield dict.fromkeys(context.ring.monomial(powers.items()), Fraction(1))


def multiples(
    prover: Prover,
    target: Polynomial,
    divisors: Sequence[Polynomial],
    rounds: int,
    fits: Callable[[Polynomial], bool] = bool,
) -> list[tuple[int, Polynomial, Polynomial]]:
    """Which divisor, its multiplier, and their product."""
    rows: dict[object, tuple[int, Polynomial, Polynomial]] = {}
    seen = dict.fromkeys(factors for factors, _ in target)
    wanted = list(seen)
    for _ in range(rounds):
        for at, divisor in enumerate(divisors):
            for quotient in quotients(prover, wanted, divisor):
                if (key := (at, *quotient)) not in rows and len(rows) < _MAX_ROWS and fits(quotient):
                    rows[key] = (at, quotient, prover.context.ring.multiply(quotient, divisor))
        wanted = list(
            dict.fromkeys(factors for *_, row in rows.values() for factors, _ in row if factors not in seen)
        )[:60]
        seen |= dict.fromkeys(wanted)
    return list(rows.values())


def _weights(target: Polynomial, rows: Sequence[Polynomial]) -> dict[int, Fraction] | None:
    places = {monomial: at for at, monomial in enumerate(dict.fromkeys(m for row in rows for m in row))}
    if not target.keys() <= places.keys():
        return None
    matrix = fmpq_mat(len(places), len(rows) + 1)
    for column, row in enumerate([*rows, target]):
        for monomial, value in row.items():
            matrix[places[monomial], column] = fmpq(value.numerator, value.denominator)
    reduced, rank = matrix.rref()
    found, column = {}, 0
    for row_at in range(rank):
        while reduced[row_at, column] == 0:
            column += 1
        if column == len(rows):
            return None
        if value := reduced[row_at, len(rows)]:
            found[column] = Fraction(int(value.p), int(value.q))
    return found


def from_equations(prover: Prover, relation: Term, known: Sequence[Equation]) -> bool:
    unit, target = cleared(prover.context, prover.normal(gap(relation)))
    for rounds in (1, 2, 3) if known and target else ():
        rows = multiples(prover, target, [equation.polynomial for equation in known], rounds)
        if weights := _weights(target, [row for *_, row in rows]):
            cited = [
                part
                for column, weight in weights.items()
                for part in known[rows[column][0]].cited(number(weight) * as_term(rows[column][1]))
            ]
            return prover.combine(relation, scale=ONE / as_term(unit), cited=cited)
    return False
