"""The normal form: sums of rational multiples of monomials.

A monomial is a product of atoms to rational powers, times a word of operators. An atom is a term that is
not taken apart. A power is the principal one, except that `exp(m)` to the power c means exp(c m).
A `group` is an atom that stands for a polynomial: a sum under a root or in a denominator, a prime, or -1.

Equal normal forms have equal values; the converse is not needed. An atom that has a negative exponent is
not zero, because the context checks each denominator before it makes one.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import floor, isqrt

from .terms import Rejected, Term, number

Exponent = Fraction | int
Factors = tuple[tuple[Term, Exponent], ...]
Monomial = tuple[Factors, tuple[Term, ...]]
Polynomial = dict[Monomial, Fraction]  # never changed once it is made

UNIT: Monomial = ((), ())
_ONE = {UNIT: 1}
MAX_BITS = 8000
MAX_WORD = 200


def constant(value: Exponent) -> Polynomial:
    return {UNIT: Fraction(value)} if value else {}


def as_constant(polynomial: Polynomial) -> Fraction | None:
    return polynomial.get(UNIT, Fraction(0)) if polynomial.keys() <= {UNIT} else None


def as_atom(polynomial: Polynomial) -> Term | None:
    atom = next((factors[0][0] for factors, _ in polynomial if factors), None)
    return atom if atom and polynomial == {(((atom, 1),), ()): 1} else None


def has_operators(polynomial: Polynomial) -> bool:
    return any(word for _, word in polynomial)


def _order(monomial: Monomial) -> tuple[list[tuple[int, Exponent]], list[int]]:
    return [(atom.key, exponent) for atom, exponent in monomial[0]], [atom.key for atom in monomial[1]]


def _power_term(atom: Term, exponent: Exponent) -> Term:
    if exponent == 1:
        return atom
    return Term("exp", number(exponent) * atom.args[0]) if atom.op == "exp" else atom ** number(exponent)


def as_term(polynomial: Polynomial) -> Term:
    terms = []
    for factors, word in sorted(polynomial, key=_order):
        coefficient = polynomial[factors, word]
        parts = [*(_power_term(*factor) for factor in factors), *word]
        parts = parts if parts and coefficient == 1 else [number(coefficient), *parts]
        terms.append(Term("mul", *parts) if parts[1:] else parts[0])
    return Term("add", *terms) if terms[1:] else terms[0] if terms else number(0)


class Ring:
    """Arithmetic on normal forms. It counts its work, so that no certificate can keep it busy for long."""

    def __init__(self, work: int) -> None:
        self.work = work
        self.inside: dict[Term, Polynomial] = {}  # what each group stands for, and each exp's argument
        self.periodic: set[Term] = set()  # the atoms exp(i pi n) with a whole n

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Rejected("it takes too much work")

    def wrap(self, op: str, polynomial: Polynomial) -> Term:
        self.spend(len(polynomial))
        atom = Term(op, as_term(polynomial))
        self.inside[atom] = polynomial
        return atom

    def add(self, polynomials: Iterable[Polynomial]) -> Polynomial:
        total: Polynomial = {}
        for polynomial in polynomials:
            self.spend(len(polynomial))
            for monomial, coefficient in polynomial.items():
                total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        for value in total.values():
            self.check_size(value)
        return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}

    def check_size(self, value: Exponent) -> None:
        bits = value.numerator.bit_length() + value.denominator.bit_length()
        if bits > MAX_BITS:
            raise Rejected("a number is too large")
        if bits > 256:
            self.spend(bits // 64)

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if left == _ONE or right == _ONE:
            return right if left == _ONE else left
        return self.add(
            self.monomial((*first, *second), a * b, front + back)
            for (first, front), a in left.items()
            for (second, back), b in right.items()
        )

    def monomial(
        self, factors: Iterable[tuple[Term, Exponent]], coefficient: Exponent = 1, word: tuple[Term, ...] = ()
    ) -> Polynomial:
        """Whole powers of groups are multiplied out: positive ones always, negative ones for a number."""
        if len(word) > MAX_WORD:
            raise Rejected("a product of operators is too long")
        exponents: dict[Term, Exponent] = {}
        for atom, exponent in factors:
            exponents[atom] = exponents[atom] + exponent if atom in exponents else exponent
        self.spend(1 + len(exponents))
        kept, spilled = [], []
        for atom in sorted(exponents, key=lambda atom: atom.key):
            exponent = exponents[atom] % 2 if atom in self.periodic else exponents[atom]
            self.check_size(exponent)
            if atom.op == "group" and (whole := floor(exponent)):
                value = as_constant(self.inside[atom])
                if whole > 0 or value:
                    base = constant(1 / value) if value and whole < 0 else self.inside[atom]
                    spilled.append(self.power(base, abs(whole)))
                    exponent -= whole
            if exponent:
                kept.append((atom, exponent.numerator if exponent.denominator == 1 else exponent))
        result = {(tuple(kept), word): Fraction(coefficient)}
        for polynomial in spilled:
            result = self.multiply(result, polynomial)
        return result

    def power(self, base: Polynomial, exponent: int) -> Polynomial:
        if exponent < 0:
            factors, coefficient, rest = self.split(base)
            if not coefficient:
                raise Rejected("it divides by zero")
            inverse = [(atom, -power) for atom, power in factors]
            inverse += [(self.wrap("group", rest), -1)] if rest != constant(1) else []
            return self.power(self.monomial(inverse, 1 / coefficient), -exponent)
        if exponent < 2:
            return base if exponent else constant(1)
        half = self.power(base, exponent // 2)
        square = self.multiply(half, half)
        return self.multiply(square, base) if exponent % 2 else square

    def split(self, polynomial: Polynomial) -> tuple[Factors, Fraction, Polynomial]:
        """As common factors, a number, and a rest with no denominators. The number is 0 if the whole is."""
        taken: list[tuple[Term, Exponent]] = []
        while polynomial:
            rows = [dict(factors) for factors, _ in polynomial]
            atoms = dict.fromkeys(atom for row in rows for atom in row)
            self.spend(len(rows) * len(atoms))
            common = [(atom, low) for atom in atoms if (low := min(row.get(atom, 0) for row in rows))]
            if not common:
                lead = polynomial[min(polynomial, key=_order)]
                return tuple(taken), lead, {monomial: value / lead for monomial, value in polynomial.items()}
            taken += common
            removed = [(atom, -low) for atom, low in common]
            polynomial = self.add(
                self.monomial((*factors, *removed), value, word)
                for (factors, word), value in polynomial.items()
            )
        return (), Fraction(0), {}

    def is_zero(self, polynomial: Polynomial) -> bool:
        return not self.split(polynomial)[1]

    def primes(self, value: Fraction) -> list[tuple[Term, Exponent]]:
        """A positive number as powers of groups. What has no small factor is left whole."""
        found: list[tuple[int, int]] = []
        for whole, sign in ((value.numerator, 1), (value.denominator, -1)):
            for prime in range(2, min(whole, 1000) + 1):
                while whole % prime == 0:
                    whole //= prime
                    found.append((prime, sign))
            if whole > 1:
                found.append((isqrt(whole), 2 * sign) if isqrt(whole) ** 2 == whole else (whole, sign))
        self.spend(min(value.numerator + value.denominator, 1000) // 10)
        return [(self.wrap("group", constant(prime)), exponent) for prime, exponent in found]
