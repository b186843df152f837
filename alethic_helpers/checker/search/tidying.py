"""Brings what stands under a root, a logarithm or a function into factors, so that equal things look alike."""

from __future__ import annotations

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import ZERO, Term
from alethic_helpers.checker.search.factoring import factorise, product_term
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.trees import contains, parts, rational

_SIGNED = ("sqrt", "root", "ln", "abs", "sign")
_PLAIN = ("call", "exp", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")


def learn_sign(prover: Prover, term: Term) -> int:
    """The signs that it can have, after an attempt to narrow them."""
    if not prover.is_defined(term):
        return sg.ANY
    if (
        prover.context.signs(term) not in (sg.POSITIVE, sg.NEGATIVE)
        and ("sign", term, len(prover.context.rewrites)) not in prover.marks
    ):
        prover.marks.add(("sign", term, len(prover.context.rewrites)))
        for sides in ((ZERO, term), (term, ZERO)):
            if prover.show(Term("le", *sides)):
                prover.show(Term("lt", *sides))
                break
    return prover.context.signs(term)


def reachable(prover: Prover, term: Term) -> list[Term]:
    """Its subterms outside any binder, and those of what they are rewritten to; inner ones first."""
    found: dict[Term, None] = {}

    def walk(root: Term) -> None:
        for part in parts(root):
            if part not in found and not part.loose:
                found[part] = None
                if part in prover.context.rewrites:
                    walk(prover.context.rewrites[part])
                    found[part] = found.pop(part)

    walk(term)
    return list(found)


def tidy_arguments(prover: Prover, term: Term) -> bool:
    """Whether anything new was learned."""
    before = len(prover.steps)
    for part in reachable(prover, term):
        is_root = part.op == "pow" and (
            (exponent := rational(part.args[1])) is None or exponent.denominator != 1
        )
        if is_root or part.op in _SIGNED:
            prover.attempt(lambda: _factor(prover, part.args[0], True))
        elif part.op in ("max", "min"):
            learn_sign(prover, part.args[0] - part.args[1])
        for argument in part.args if part.op in _PLAIN else ():
            prover.attempt(lambda: _factor(prover, argument, False))
    return len(prover.steps) > before


def _factor(prover: Prover, term: Term, needs_signs: bool) -> bool:
    polynomial = prover.normal(term)
    if ("factored", term, as_term(polynomial)) in prover.marks or not polynomial:
        return False
    prover.marks.add(("factored", term, as_term(polynomial)))
    ring = prover.context.ring
    coefficient, factors = factorise(ring, polynomial)
    if not needs_signs and not any(
        atom.op == "group" and power < 0 for (m, _) in polynomial for atom, power in m
    ):
        return True
    if needs_signs:
        learn_sign(prover, term)
        for at, (factor, times) in enumerate(factors):
            if len(factor) > 1 and learn_sign(prover, as_term(factor)) in (sg.NEGATIVE, sg.NONPOSITIVE):
                factors[at], coefficient = (
                    ({m: -value for m, value in factor.items()}, times),
                    coefficient * (-1) ** abs(times),
                )
    product = product_term((coefficient, factors))
    is_new = len(polynomial) > 1 or any(
        atom.op == "group" and power < 0 for (m, _) in polynomial for atom, power in m
    )
    if (
        is_new
        and (len(factors) > 1 or any(times != 1 for _, times in factors) or not factors)
        and not contains(product, term)
    ):
        equation = Term("eq", term, product)
        prover.marks.add(("spent", equation))
        prover.attempt(lambda: prover.combine(equation) and prover.use(equation))
    return True
