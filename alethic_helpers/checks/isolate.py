"""Solves one equation for one symbol, by undoing what was done to it.

SymPy's `solve` is slow, and drops or invents roots without saying so. Here the answer is every
candidate or None, and the caller checks each candidate against the equation.
"""

from __future__ import annotations

from dataclasses import dataclass

import sympy

from alethic_helpers.checks.nodes import Expr, size

_ONE_TO_ONE = {
    sympy.log: sympy.exp,
    sympy.sinh: sympy.asinh,
    sympy.tanh: sympy.atanh,
    sympy.asinh: sympy.sinh,
    sympy.atanh: sympy.tanh,
    sympy.acosh: sympy.cosh,
    sympy.asin: sympy.sin,
    sympy.acos: sympy.cos,
    sympy.atan: sympy.tan,
    sympy.conjugate: sympy.conjugate,
}


@dataclass(frozen=True)
class Root:
    value: Expr
    is_principal: bool = True  # False for the other angles with the same sine


def isolate(left: Expr, right: Expr, symbol: Expr, depth: int = 0) -> list[Root] | None:
    """The candidates for `symbol`, which occurs in `left` only."""
    if left == symbol:
        return [Root(right)]
    if left.is_Add or left.is_Mul:
        other, rest = left.as_independent(symbol, as_Add=left.is_Add)
        if rest != left:
            return isolate(rest, right - other if left.is_Add else right / other, symbol, depth)
    undone = _undo(left, right, symbol) or (_collect(left, right, symbol) if depth < 3 else None)
    if not undone:
        return None
    inner, candidates = undone
    roots = []
    for candidate in candidates:
        found = isolate(inner, candidate.value, symbol, depth + (left.is_Add or left.is_Mul))
        if found is None:
            return None
        roots += [Root(root.value, root.is_principal and candidate.is_principal) for root in found]
    return roots


def _undo(left: Expr, right: Expr, symbol: Expr) -> tuple[Expr, list[Root]] | None:
    if left.is_Pow and not left.exp.has(symbol):
        base, exponent = left.args
        if exponent == -1 or (exponent.is_Rational and abs(exponent.p) == 1) or base.is_nonnegative:
            return base, [Root(right ** (1 / exponent))]
        if abs(exponent) == 2 or (exponent.is_even and base.is_real):
            return base, [Root(right ** (1 / exponent)), Root(-(right ** (1 / exponent)))]
        if exponent.is_odd and base.is_real:
            return base, [Root(abs(right) ** (1 / exponent)), Root(-(abs(right) ** (1 / exponent)))]
        return (base, [Root(right ** (1 / exponent))]) if exponent.is_Rational and exponent.q > 1 else None
    if (
        left.is_Pow
        and not left.base.has(symbol)
        and left.base.is_positive
        and symbol.is_real
        and not left.has(sympy.I)
    ):
        return left.exp, [Root(sympy.log(right) / sympy.log(left.base))]
    if not left.is_Function or len(left.args) != 1:
        return None
    inner, turn = left.args[0], 2 * sympy.pi
    if left.func in _ONE_TO_ONE:
        return inner, [Root(_ONE_TO_ONE[left.func](right))]
    if left.func is sympy.Abs and not symbol.is_real:
        return inner, [Root(right * sympy.exp(sympy.I * sympy.Symbol(f"#phase of {symbol.name}", real=True)))]
    if not symbol.is_real or inner.has(sympy.I):
        return None
    if left.func is sympy.exp:
        return inner, [Root(sympy.log(right))]
    if left.func in (sympy.Abs, sympy.cosh):
        value = right if left.func is sympy.Abs else sympy.acosh(right)
        return inner, [Root(value), Root(-value)]
    if left.func is sympy.sin:
        angle = sympy.asin(right)
        return inner, [Root(angle), Root(sympy.pi - angle, False), Root(angle + turn, False)]
    if left.func is sympy.cos:
        angle = sympy.acos(right)
        return inner, [Root(angle), Root(-angle, False), Root(angle + turn, False)]
    if left.func is sympy.tan:
        return inner, [Root(sympy.atan(right)), Root(sympy.atan(right) + sympy.pi, False)]
    return None


def _collect(left: Expr, right: Expr, symbol: Expr) -> tuple[Expr, list[Root]] | None:
    """Where the symbol occurs several times: a linear or quadratic equation in it, or in one function of it."""
    if not (left.is_Add or left.is_Mul) or size(left) > 150:
        return None
    if left.is_Add and all(term.has(sympy.log) for term in left.args):
        pairs = [term.as_independent(symbol, as_Add=False) for term in left.args]
        if all(isinstance(log, sympy.log) and (factor / pairs[0][0]).is_Integer for factor, log in pairs):
            merged = sympy.Mul(*(log.args[0] ** (factor / pairs[0][0]) for factor, log in pairs))
            return merged, [Root(sympy.exp(right / pairs[0][0]))]
    kernels = [node for node in sympy.preorder_traversal(left) if node.is_Function or node.is_Pow]
    stand_in, value = sympy.Dummy(), sympy.Dummy()
    for kernel in dict.fromkeys([*(node for node in kernels if node.has(symbol)), symbol]):
        replaced = left.xreplace({kernel: stand_in})
        if replaced.has(symbol) or not replaced.is_rational_function(stand_in):
            continue
        polynomial = (replaced - value).as_numer_denom()[0].as_poly(stand_in)
        if polynomial is None:
            continue
        coefficients = [c.xreplace({value: right}) for c in polynomial.all_coeffs()]
        while coefficients and coefficients[0] == 0:
            del coefficients[0]
        roots = []
        while len(coefficients) > 2 and coefficients[-1] == 0:
            coefficients, roots = coefficients[:-1], [Root(sympy.S.Zero)]
        if len(coefficients) == 2:
            return kernel, [Root(-coefficients[1] / coefficients[0]), *roots]
        if len(coefficients) == 3:
            a, b, c = coefficients
            radical = sympy.sqrt(b**2 - 4 * a * c)
            return kernel, [Root((radical - b) / (2 * a)), Root((-radical - b) / (2 * a)), *roots]
        if len(coefficients) > 3 and not any(c != 0 for c in coefficients[1:-1]):
            return kernel ** (len(coefficients) - 1), [Root(-coefficients[-1] / coefficients[0]), *roots]
    return None
