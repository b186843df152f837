"""Factors a normal form, by way of FLINT. Each atom is taken for an independent variable."""

from __future__ import annotations

from fractions import Fraction
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from alethic_helpers.checker.kernel.polynomials import Exponent, Polynomial, Ring, as_constant, as_term
from alethic_helpers.checker.kernel.terms import Term, number
from alethic_helpers.checker.trees import joined

Factored = tuple[Fraction, list[tuple[Polynomial, int]]]
_MAX_TERMS = 400
_MAX_DEGREE = 200


def irreducibles(ring: Ring, polynomial: Polynomial) -> Factored:
    """Of a polynomial with no negative exponent."""
    steps: dict[Term, int] = {}
    for factors, _ in polynomial:
        for atom, exponent in factors:
            steps[atom] = lcm(steps.get(atom, 1), exponent.denominator)
    rows = {
        tuple(int(dict(factors).get(atom, 0) * step) for atom, step in steps.items()): value
        for (factors, _), value in polynomial.items()
    }
    if (
        not steps
        or len(rows) > _MAX_TERMS
        or max(map(max, rows)) > _MAX_DEGREE
        or any(word for _, word in polynomial)
    ):
        return Fraction(1), [(polynomial, 1)]
    ring.spend(len(rows) * len(steps))
    context = fmpq_mpoly_ctx.get(("x", len(steps)), "lex")
    lead, found = context.from_dict(
        {row: fmpq(v.numerator, v.denominator) for row, v in rows.items()}
    ).factor()

    def back(powers: tuple[int, ...], value: fmpq) -> Polynomial:
        factors = [
            (atom, Fraction(int(power), step))
            for (atom, step), power in zip(steps.items(), powers, strict=True)
        ]
        return ring.monomial(factors, Fraction(int(value.p), int(value.q)))

    listed = [
        (ring.add(back(*row) for row in factor.to_dict().items()), int(count)) for factor, count in found
    ]
    return Fraction(int(lead.p), int(lead.q)), listed


def factorise(ring: Ring, polynomial: Polynomial) -> Factored:
    """Denominators too, with negative exponents; what occurs above and below the bar is cancelled."""
    common, coefficient, rest = ring.split(polynomial)
    counts: dict[Term, int] = {}
    inside: dict[Term, Polynomial] = {}

    def count(part: Polynomial, exponent: int) -> None:
        nonlocal coefficient
        lead, found = irreducibles(ring, part) if len(part) > 1 else (Fraction(1), [(part, 1)])
        coefficient *= lead**exponent
        for factor, times in found:
            if (value := as_constant(factor)) is not None:
                coefficient *= value ** (times * exponent)
                continue
            if len(factor) > 1:  # one sign for each factor, so that a - b and b - a cancel
                shared, scale, factor = ring.split(factor)
                coefficient *= scale ** (times * exponent)
                if shared:
                    count(ring.monomial(shared), times * exponent)
            key = as_term(factor)
            inside[key], counts[key] = factor, counts.get(key, 0) + times * exponent

    if not coefficient:
        return coefficient, []
    count(rest, 1)
    merged: dict[Term, Exponent] = {}
    for atom, exponent in common:
        merged[atom] = merged.get(atom, 0) + exponent
    for atom, exponent in merged.items():
        if exponent.denominator == 1:
            count(ring.inside[atom] if atom.op == "group" else ring.monomial([(atom, 1)]), int(exponent))
        else:
            count(ring.monomial([(atom, exponent if exponent > 0 else -exponent)]), 1 if exponent > 0 else -1)
    return coefficient, [(inside[key], times) for key, times in counts.items() if times]


def product_term(factored: Factored) -> Term:
    coefficient, factors = factored
    powers = (
        as_term(factor) if times == 1 else as_term(factor) ** number(times) for factor, times in factors
    )
    return joined("mul", [*([number(coefficient)] if coefficient != 1 else []), *powers])
