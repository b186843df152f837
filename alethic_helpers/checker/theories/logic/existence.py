"""Says "for some k" without k."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from alethic_helpers.checker.kernel.polynomials import Ring, as_constant, as_term
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term, gap, number, substitute, variable
from alethic_helpers.checker.numeric.formal import Formal
from alethic_helpers.checker.search.pivots import pivots
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import conjuncts, find, joined, of_kind


def for_some(claim: Term, names: Sequence[str], scope: Scope) -> Term | None:
    """What is true just if some values of the names make the claim true. None if there is no rule for that."""
    parts: list[Term] | None = _as_fraction(conjuncts(claim), names, scope)
    for name in sorted(names, key=lambda name: scope.sort(name) == "integer"):
        if parts is not None and any(name in one.free for one in parts):
            solved = _solved(parts, name, scope)
            parts = _bounded(parts, name, scope) if solved is None else solved
    return None if parts is None else joined("and", parts)


def _as_fraction(parts: list[Term], names: Sequence[str], scope: Scope) -> list[Term]:
    """A rational number is p/q in lowest terms, with q positive."""
    for equation in (one for one in parts if one.op == "eq"):
        for value, ratio in (equation.args, equation.args[::-1]):
            if ratio.op != "div" or len(ratio.free) != 2 or not value.free.isdisjoint(names):
                continue
            if not all(
                one.op == "var" and one.name in names and scope.sort(one.name) == "integer"
                for one in ratio.args
            ):
                continue
            p, q = ratio.args
            usual = {equation, Term("ne", q, ZERO), Term("lt", ZERO, q), Term("le", ONE, q)}
            usual |= {Term("eq", Term("gcd", *pair), ONE) for pair in ((p, q), (q, p))}
            signs = {Term("lt", ZERO, p), Term("le", ONE, p)}
            rest = [Term("lt", ZERO, value) if one in signs else one for one in parts if one not in usual]
            if not any(one.free & ratio.free for one in rest):
                return [Term("said", value, name="rational"), *rest]
    return parts


def _solved(parts: list[Term], name: str, scope: Scope) -> list[Term] | None:
    """By an equation that is linear in it."""
    for equation in (one for one in parts if one.op == "eq" and name in one.free):
        kinds = {call.name: scope.kind(call.name) for call in find("call", equation)}
        context = Formal({one: scope.sort(one) for one in equation.free}, kinds, Ring(20_000))
        with suppress(Rejected):
            for pivot in pivots(context.ring, context.normal(gap(equation))):
                if pivot.atom is not variable(name) or pivot.exponent != 1 or not scope.is_real(equation):
                    continue
                size, rest = as_constant(pivot.coefficient), as_term(pivot.rest)
                factor = as_term(pivot.coefficient) if size is None else number(abs(size))
                if size is None and not context.knowing(
                    *(one for name in factor.free for one in of_kind(variable(name), scope.kind(name)))
                ).holds(Term("ne", ZERO, factor)):
                    continue
                others = [substitute(one, {name: pivot.value}) for one in parts if one is not equation]
                is_whole = scope.sort(name) != "integer" or any(
                    one is variable(name) and other.op in ("floor", "ceil")
                    for one, other in (equation.args, equation.args[::-1])
                )
                return [Term("mod", rest, ZERO, factor)] * (not is_whole) + others
    return None


def _bounded(parts: list[Term], name: str, scope: Scope) -> list[Term] | None:
    """Some number exceeds all given ones, and some real number lies between two."""
    own, place = [one for one in parts if name in one.free], variable(name)
    if not all(
        one.op in ("lt", "le")
        and [name in side.free for side in one.args].count(True) == 1
        and place in one.args
        for one in own
    ):
        return None
    pairs = [(low, high) for low in own if low.args[1] is place for high in own if high.args[0] is place]
    if pairs and scope.sort(name) != "real":
        return None
    orders = (
        Term("lt" if "lt" in (low.op, high.op) else "le", low.args[0], high.args[1]) for low, high in pairs
    )
    return [*(one for one in parts if one not in own), *orders]
