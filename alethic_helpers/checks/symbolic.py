"""The few things that are asked of SymPy's algebra, each bounded, since its general methods may not return."""

from __future__ import annotations

import sympy

from alethic_helpers.checks.clock import OutOfTime, time_limit
from alethic_helpers.checks.evaluate import is_costly
from alethic_helpers.checks.nodes import BINDERS, Bound, Expr, Limit, Relation, exact, size

_HYPERBOLIC = (sympy.sinh, sympy.cosh, sympy.tanh, sympy.coth, sympy.sech, sympy.csch)
_CIRCULAR = (sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc)
_MAX_TERMS = 400


def is_zero(gap: Expr) -> bool:
    """True only if expanding shows it. Work is bounded by size and not by time, so that results repeat."""
    gap = exact(gap)
    if gap == 0:
        return True
    if gap.has(*BINDERS, sympy.Piecewise) or size(gap) > 400:
        return False
    if _expands_to_zero(gap):
        return True
    if gap.has(*_HYPERBOLIC, *_CIRCULAR) and size(gap) < 60:
        return _expands_to_zero(gap.rewrite([*_HYPERBOLIC, *_CIRCULAR], sympy.exp))
    return False


def _expands_to_zero(gap: Expr) -> bool:
    for _ in range(2):  # squaring a root can bring out new fractions
        gap = gap.as_numer_denom()[0]
        if _terms(gap) > _MAX_TERMS:
            return False
        gap = gap.expand()
        if gap == 0:
            return True
    return False


def _terms(node: Expr) -> int:
    """About how many terms expanding would give."""
    counts = [_terms(part) for part in node.args]
    if node.is_Add:
        return sum(counts)
    if node.is_Mul:
        total = 1
        for count in counts:
            total *= count
        return total
    if node.is_Pow and node.exp.is_Rational and counts[0] > 1:
        whole = min(abs(node.exp.p) // node.exp.q, 500)
        return max(
            counts[0] if counts[0] > _MAX_TERMS else 1,
            int(sympy.binomial(min(counts[0], 500) + whole - 1, whole)),
        )
    return max((count for count in counts if count > _MAX_TERMS), default=1)


def unnested(relation: Relation) -> Relation:
    if not _is_nested(relation.both):
        return relation
    found = relation.map(lambda side: closed_form(side, inner_only=True))
    return relation if found.both.has(sympy.Piecewise, sympy.nan, sympy.zoo) else found


def _is_nested(content: Expr) -> bool:
    """Whether one integral, infinite sum or limit stands in another, which is slow to compute."""
    return any(
        is_costly(node.args[0]) or (len(node.args) > 2 and not isinstance(node, Limit) and is_costly(node))
        for node in content.atoms(*BINDERS)
    )


def closed_form(side: Expr, inner_only: bool = False) -> Expr:
    """The side with its integrals, sums and limits done, where SymPy can do them soon."""

    def done(node: Expr) -> Expr:
        if inner_only and not (
            any(isinstance(s, Bound) for s in node.free_symbols)
            or (len(node.args) > 2 and not isinstance(node, Limit))
        ):
            return node
        if not isinstance(node, Limit):
            return node.doit(deep=False)
        body, variable, point, side = node.args
        result = sympy.limit(body, variable, point, {1: "+", -1: "-", 0: "+-"}[int(side)])
        return node if result.has(sympy.Limit) else result

    try:
        with time_limit(4):
            return exact(side).replace(lambda node: isinstance(node, BINDERS), done)
    except OutOfTime as error:
        if error.is_outer():
            raise
    except (ArithmeticError, ValueError, TypeError, NotImplementedError, RecursionError, sympy.PoleError):
        pass
    return side
