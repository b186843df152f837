"""An equation with its denominators cleared, and the ways to solve it for one of its atoms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Exponent, Polynomial, Ring, as_term
from alethic_helpers.checker.kernel.terms import IMAGINARY, Term
from alethic_helpers.checker.trees import contains


@dataclass(frozen=True)
class Pivot:
    """The polynomial is coefficient * atom^exponent + rest, and the atom is nowhere else in it."""

    atom: Term
    exponent: Exponent
    coefficient: Polynomial
    rest: Polynomial

    @property
    def value(self) -> Term:
        top, bottom = (
            as_term({monomial: -value for monomial, value in self.rest.items()}),
            as_term(self.coefficient),
        )
        return top / bottom


def cleared(context: Context, polynomial: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A monomial that is not zero, and a rest with no denominators, whose product is the polynomial."""
    ring = context.ring
    common, coefficient, rest = ring.split(polynomial)
    if not coefficient:
        return {}, {}
    safe = [
        one for one in common if one[1] < 0 or one[0].op == "exp" or context.has_signs(one[0], sg.NONZERO)
    ]
    return ring.monomial(safe, coefficient), ring.multiply(
        rest, ring.monomial(one for one in common if one not in safe)
    )


def atoms_of(polynomial: Polynomial) -> list[Term]:
    return sorted({atom for factors, _ in polynomial for atom, _ in factors}, key=lambda atom: atom.key)


def by_powers(ring: Ring, polynomial: Polynomial, atom: Term) -> dict[Exponent, Polynomial]:
    ring.spend(len(polynomial))
    found: dict[Exponent, Polynomial] = {}
    for (factors, word), value in polynomial.items():
        others = tuple(factor for factor in factors if factor[0] is not atom)
        found.setdefault(dict(factors).get(atom, 0), {})[others, word] = value
    return found


def has_two_parts(context: Context, polynomial: Polynomial) -> bool:
    """Whether it is a + ib for real a and b, so that as an equation it is two."""
    (unit,) = atoms_of(context.normal(IMAGINARY))
    powers = by_powers(context.ring, polynomial, unit)
    return powers.keys() == {0, Fraction(1, 2)} and all(
        context.has_signs(as_term(part), sg.REAL) for part in powers.values()
    )


def is_exposed(atom: Term, atoms: list[Term]) -> bool:
    return not any(other is not atom and contains(other, atom) for other in atoms)


def pivots(ring: Ring, polynomial: Polynomial) -> Iterator[Pivot]:
    atoms = atoms_of(polynomial)
    for atom in atoms:
        if (atom.free or atom.op == "call" or (atom.op not in ("group", "exp", "pi", "ln"))) and is_exposed(
            atom, atoms
        ):
            powers = by_powers(ring, polynomial, atom)
            rest = powers.pop(0, {})
            if len(powers) == 1:
                ((exponent, coefficient),) = powers.items()
                yield Pivot(atom, exponent, coefficient, rest)
