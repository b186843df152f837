"""Evaluates an expression with mpmath, at the working precision, and notes what makes a value doubtful."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import mpmath
import sympy
from mpmath import mp

from alethic_helpers.checks import infinite
from alethic_helpers.checks.infinite import Undefined, Values
from alethic_helpers.checks.nodes import Expr, Figure, Limit, Unsure

Number = Any
Compiled = Callable[[Values], Number]

JUMPS = (sympy.sign, sympy.floor, sympy.ceiling)
CORNERS = (sympy.Abs, sympy.Max, sympy.Min)

_NAMES = (
    "sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan acot asinh acosh atanh acoth exp log "
    "erf erfc sign arg re im floor gamma zeta factorial binomial atan2 polylog ei ci si"
)
_FUNCTIONS = {name: getattr(mpmath, name) for name in _NAMES.split()} | {
    "Abs": abs,
    "conjugate": mpmath.conj,
    "ceiling": mpmath.ceil,
    "factorial2": mpmath.fac2,
    "Max": max,
    "Min": min,
}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# Beyond these arguments the function is so flat or so steep that even hundreds of digits cancel.
_SATURATES = dict.fromkeys(("exp", "sinh", "cosh", "tanh", "coth", "sech", "csch"), 200) | {
    "erf": 14,
    "erfc": 14,
}


def evaluate(expression: Expr, values: Values) -> Number:
    try:
        result = compiled(expression)(values)
    except (ArithmeticError, ValueError, TypeError, mp.NoConvergence):
        raise Undefined from None
    if mpmath.isnan(result):
        raise Undefined
    return result


def is_real(value: Number) -> bool:
    return bool(not value.imag or abs(value.imag) < abs(value.real) * mp.eps * 1e6)


def is_costly(expression: Expr) -> bool:
    sums = expression.atoms(sympy.Sum, sympy.Product)
    return bool(expression.has(sympy.Integral, Limit) or any(node.has(sympy.oo, -sympy.oo) for node in sums))


def oscillates(expression: Expr) -> bool:
    waves = (sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc, sympy.floor, sympy.ceiling)
    return bool(expression.has(*waves, sympy.I)) or any(
        not power.exp.is_number and not power.base.is_positive for power in expression.atoms(sympy.Pow)
    )


@lru_cache(maxsize=20_000)
def compiled(node: Expr) -> Compiled:
    if isinstance(node, Figure):
        printed = compiled(node.exact)
        return lambda values: values[node] if node in values else printed(values)
    if node.is_Symbol:
        return lambda values: values[node]
    if node.is_Rational:
        top, bottom = node.p, node.q
        return (lambda _: mp.mpf(top)) if bottom == 1 else (lambda _: mp.mpf(top) / bottom)
    if node.is_Atom:
        return _constant(node)
    if isinstance(node, sympy.Integral | sympy.Sum | sympy.Product):
        *inner, (variable, *ends) = node.limits
        if not ends:
            raise Unsure("an integral with no limits has no value")
        body = compiled(node.func(node.function, *inner) if inner else node.function)
        has_corners = node.function.has(*JUMPS, *CORNERS, sympy.Piecewise)
        methods: dict[Any, Callable[..., Number]] = {
            sympy.Integral: partial(infinite.integral, has_corners=has_corners),
            sympy.Sum: infinite.total,
            sympy.Product: infinite.product,
        }
        method = methods[node.func]
        low, high = map(compiled, ends)
        return lambda values: method(_bound(body, variable, values), low(values), high(values), values)
    if isinstance(node, Limit) and any(inner.has(node.args[1]) for inner in node.atoms(sympy.Integral)):
        return _unsettled  # so close to the point, quadrature misses the integrand's peak
    if isinstance(node, Limit):
        body, variable, point, side = (
            compiled(node.args[0]),
            node.args[1],
            compiled(node.args[2]),
            int(node.args[3]),
        )
        ways = infinite.tracks(bool(variable.is_integer), oscillates(node.args[0]))
        return lambda values: infinite.limit(
            _bound(body, variable, values), lambda: point(values), side, ways, values
        )
    if isinstance(node, sympy.Piecewise):
        return lambda values: next(
            (compiled(value)(values) for value, case in node.args if _is_met(case, values)), mp.nan
        )
    if not (node.is_Add or node.is_Mul or node.is_Pow or node.func.__name__ in _FUNCTIONS):
        raise Unsure(f"{node.func.__name__.strip()} cannot be evaluated here")
    parts = [compiled(part) for part in node.args]
    if node.is_Add:
        return lambda values: _sum([part(values) for part in parts], values)
    if node.is_Mul:
        return lambda values: mp.fprod([part(values) for part in parts])
    if node.is_Pow:
        return _power(node, *parts)
    return _function(node.func.__name__, parts)


def _unsettled(_: Values) -> Number:
    raise infinite.Diverges


def _is_met(case: Expr, values: Values) -> bool:
    if isinstance(case, sympy.And | sympy.Or):
        return (all if isinstance(case, sympy.And) else any)(_is_met(part, values) for part in case.args)
    if not case.is_Relational:
        return case is sympy.true
    return bool(_COMPARISONS[case.rel_op](compiled(case.lhs)(values), compiled(case.rhs)(values)))


def _constant(node: Expr) -> Compiled:
    constants = {
        sympy.pi: mp.pi,
        sympy.E: mp.e,
        sympy.I: mp.j,
        sympy.oo: mp.inf,
        -sympy.oo: -mp.inf,
        sympy.EulerGamma: mp.euler,
    }
    value = constants.get(node, mp.nan)
    return lambda _: +value


def _bound(body: Compiled, variable: Expr, values: Values) -> Callable[[Number], Number]:
    def at(value: Number) -> Number:
        outer, guarded = values.get(variable), values.is_guarded
        values[variable], values.is_guarded = value, False
        try:
            return body(values)
        finally:
            values[variable], values.is_guarded = outer, guarded

    return at


def _sum(terms: list[Number], values: Values) -> Number:
    result = mp.fsum(terms)
    if values.is_far:
        sizes = [abs(term) for term in terms if term]
        if sizes and min(abs(result), *sizes) < max(sizes) * mp.sqrt(mp.eps):
            raise Undefined
    if values.error or values.watches_cancellation or values.drops_noise:
        largest = max(map(abs, terms))
        if mpmath.isinf(largest) or not largest:
            return result
        if abs(result) <= largest * max(values.error * 10, mp.eps * 1e5 * values.drops_noise):
            return mp.zero
        if abs(result) < largest * mp.eps**0.9:
            values.has_cancelled = True
        elif abs(result) < largest / 10:
            values.error *= largest / abs(result)
    return result


def _power(node: Expr, base: Compiled, exponent: Compiled) -> Compiled:
    if node.exp.is_Integer and abs(node.exp) < 10**6:
        whole = int(node.exp)
        return lambda values: base(values) ** whole

    def power(values: Values) -> Number:
        low, high = base(values), exponent(values)
        if abs(high) > 200 and low and (values.is_guarded or abs(high) > 1e70):
            raise Undefined
        result = low**high
        values.left_reals |= bool(result.imag and not low.imag and not high.imag)
        return result

    return power


def _is_too_far(name: str, size: Number) -> bool:
    if name in ("log", "Abs", "Max", "Min"):
        return False
    is_flat_or_slow = name in ("tanh", "coth", "erf", "erfc", "zeta", "polylog", "ei", "ci", "si")
    return bool(0 < size < mp.eps**0.25 or size > (10 if is_flat_or_slow else 1e70))


def _function(name: str, parts: list[Compiled]) -> Compiled:
    function, saturation = _FUNCTIONS[name], _SATURATES.get(name)

    def call(values: Values) -> Number:
        arguments = [part(values) for part in parts]
        first = arguments[0]
        if saturation and values.is_guarded and abs(first.real) > saturation:
            raise Undefined
        if values.is_far and _is_too_far(name, abs(first)):
            raise Undefined
        if name not in ("log", "Abs", "atan", "Max", "Min") and 1e70 < abs(first) < mp.inf:
            if name == "exp" and first.real < -1e70:
                return mp.zero
            raise Undefined
        if name in ("floor", "ceiling") and abs(first - mp.nint(first.real)) < abs(first) * mp.eps * 1e4:
            return mp.nint(first.real)
        result = function(*arguments)
        if name == "log":
            values.has_cancelled |= abs(result) < mp.eps**0.9
        values.left_reals |= bool(result.imag and not first.imag)
        return result

    return call
