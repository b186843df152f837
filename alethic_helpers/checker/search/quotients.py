"""Terms as quotients of FLINT's polynomials, for searches that are too large for the kernel's own arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from alethic_helpers.checker.kernel.terms import Rejected, Term, number, variable
from alethic_helpers.checker.numeric.values import fraction
from alethic_helpers.checker.trees import joined, rational

Poly = Any  # an fmpq_mpoly
Quotient = tuple[Poly, Poly]  # in lowest terms
_MAX_TERMS = 4000
_MAX_POWER = 64


class Field:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.context = fmpq_mpoly_ctx.get(("x", max(1, len(self.names))), "lex")
        self.one: Poly = self.context.constant(1)
        self.known: dict[Term, Quotient] = {
            variable(name): (own, self.one)
            for name, own in zip(self.names, self.context.gens(), strict=False)
        }

    def of(self, term: Term) -> Quotient:
        """Raises Rejected for what is no rational function of the names."""
        if term not in self.known:
            top, bottom = self._of(term)
            if bottom.is_zero() or len(top) + len(bottom) > _MAX_TERMS:
                raise Rejected("it divides by zero, or is too large")
            common = top.gcd(bottom) * bottom.leading_coefficient()
            self.known[term] = (top / common, bottom / common)
        return self.known[term]

    def polynomial(self, term: Term) -> Poly:
        top, bottom = self.of(term)
        if not bottom.is_one():
            raise Rejected("it is no polynomial")
        return top

    def _of(self, term: Term) -> Quotient:
        if term.op == "num":
            value = Fraction(term.name)
            return self.one * fmpq(value.numerator, value.denominator), self.one
        power = rational(term.args[1]) if term.op == "pow" else None
        if power is not None and power.denominator == 1 and abs(power) <= _MAX_POWER:
            top, bottom = self.of(term.args[0])[:: -1 if power < 0 else 1]
            if len(top) ** min(abs(int(power)), 3) > _MAX_TERMS**2:
                raise Rejected("it is too large")
            return top ** abs(int(power)), bottom ** abs(int(power))
        if term.op not in ("add", "mul", "neg", "div"):
            raise Rejected("it is no rational function")
        top, bottom = self.one * {"add": 0, "neg": -1}.get(term.op, 1), self.one
        for at, (above, below) in enumerate(map(self.of, term.args)):
            above, below = (below, above) if at and term.op == "div" else (above, below)
            if term.op == "add":
                shared = bottom.gcd(below)
                top, bottom = top * (below / shared) + above * (bottom / shared), bottom * (below / shared)
            else:
                top, bottom = top * above, bottom * below
        return top, bottom

    def term(self, polynomial: Poly) -> Term:
        def product(powers: Sequence[int], value: Any) -> Term:
            factors = [
                variable(name) if power == 1 else variable(name) ** number(int(power))
                for name, power in zip(self.names, powers, strict=False)
                if power
            ]
            return joined("mul", [number(fraction(value))] * (value != 1 or not factors) + factors)

        return joined("add", (product(*row) for row in polynomial.terms()))
