"""The standard functions on values. With `analytic`, as an integrator asks, a ball that touches a cut gives no value."""

from __future__ import annotations

from math import gcd, lcm

from flint import acb, arb, fmpq, fmpz

from alethic_helpers.checker.numeric.values import (
    Undecided,
    Undefined,
    Value,
    ball,
    is_exact,
    is_zero,
    may_be_zero,
    real,
    sign,
    whole,
)

_ENTIRE = frozenset("exp sin cos tan cot sec csc sinh cosh tanh coth sech csch erf erfc zeta".split())  # noqa: SIM905
_CLEAR_OF_CUTS = {
    "asin": lambda z: abs(z.real) < 1,
    "acos": lambda z: abs(z.real) < 1,
    "atanh": lambda z: abs(z.real) < 1,
    "atan": lambda z: abs(z.imag) < 1,
    "asinh": lambda z: abs(z.imag) < 1,
    "acosh": lambda z: z.real > 1,
}
_EXACT_BITS = 40_000


def divide(top: Value, bottom: Value) -> Value:
    if may_be_zero(bottom):
        raise Undefined if is_zero(bottom) else Undecided
    return top / bottom


def _on_axis(value: Value) -> Value:
    """A negative number that was computed through complex ones must not straddle the cut."""
    return (
        acb(value.real) if value.imag.contains(0) and value.imag.rad() < abs(value.real) * 2.0**-40 else value
    )


def power(base: Value, exponent: Value, analytic: bool = False) -> Value:
    if is_exact(exponent) and exponent.q == 1:
        count = int(exponent.p)
        if count < 0:
            return power(divide(fmpq(1), base), -exponent)
        if is_exact(base) and base.q == 1 and abs(base) <= 1:
            return base ** (count and 2 - count % 2)
        if is_exact(base) and count * base.height_bits() < _EXACT_BITS:
            return base**count
        return base * base if count == 2 else ball(base) ** acb(exponent)
    if is_zero(base):
        if not ball(exponent).real > 0:
            raise Undefined
        return fmpq(0)
    if is_exact(base) and is_exact(exponent) and base > 0 and exponent.q < 50:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    if is_exact(base) and base == -1 and ball(exponent).imag.is_zero():
        sine, cosine = ball(exponent).real.sin_cos_pi()
        return acb(cosine, sine)
    base = ball(base) if analytic else _on_axis(ball(base))
    if base.contains(0) and not analytic and ball(exponent).real > 0:
        spread = arb(0, (base.abs_upper() ** ball(exponent).real).abs_upper())
        return acb(spread, spread)
    return base.pow(ball(exponent), analytic=analytic)


def root(value: Value, index: Value, analytic: bool) -> Value:
    is_odd = is_exact(index) and index.q == 1 and index.p % 2 == 1
    if is_odd and ball(value).real < 0 and (analytic or ball(value).imag.contains(0)):
        return -power(-value, divide(fmpq(1), index), analytic)
    return power(value, divide(fmpq(1), index), analytic)


def _gamma(value: Value) -> Value:
    if is_exact(value) and value.q == 1:
        if value <= 0:
            raise Undefined
        if value < 2000:
            return fmpq(fmpz.fac_ui(int(value.p) - 1))
    return ball(value).gamma()


def _binomial(top: Value, bottom: Value) -> Value:
    if is_exact(bottom) and bottom.q == 1 and bottom < 2000:
        result = fmpq(int(bottom >= 0))
        for at in range(int(bottom.p)):
            result = result * (top - at) / (at + 1)
        return result
    return _gamma(top + 1) * ball(bottom + 1).rgamma() * ball(top - bottom + 1).rgamma()


def _double_factorial(value: Value) -> Value:
    count = whole(value)
    if count < -1:
        raise Undefined
    half = fmpq(count, 2)
    return (
        power(fmpq(2), half) * _gamma(half + 1)
        if count % 2 == 0
        else _gamma(fmpq(count + 2)) / _double_factorial(fmpq(count + 1))
    )


def _stepped(op: str, value: Value, analytic: bool, is_range: bool) -> Value:
    if is_range and not is_exact(value):
        return getattr(value, "real_sgn" if op == "sign" else f"real_{op}")(analytic=analytic)
    if op == "sign":
        found = sign(value)
        if found is None:
            raise Undecided
        return fmpq(found)
    result = getattr(real(value), op)()
    return fmpq(result if is_exact(value) else whole(acb(result)))


def apply(op: str, values: list[Value], analytic: bool, is_range: bool) -> Value:
    """`is_range` says that the argument stands for a whole range, so that a jump inside it is no fault."""
    value = values[0]
    if op in ("gcd", "lcm"):
        return fmpq((gcd if op == "gcd" else lcm)(*map(whole, values)))
    if op in _ENTIRE:
        if op in ("cot", "csc", "coth", "csch") and is_zero(value):
            raise Undefined
        return getattr(ball(value), op)()
    if op == "ln":
        if is_zero(value):
            raise Undefined
        return ball(value).log(analytic=True) if analytic else _on_axis(ball(value)).log()
    if op in _CLEAR_OF_CUTS:
        if analytic and not _CLEAR_OF_CUTS[op](ball(value)):
            raise Undecided
        return getattr(ball(value), op)()
    if op in ("floor", "ceil", "sign"):
        return _stepped(op, value, analytic, is_range)
    if op in ("max", "min"):
        if all(map(is_exact, values)):
            return max(values) if op == "max" else min(values)
        first, second = (ball(one) if is_range else acb(real(one)) for one in values)
        return getattr(first, f"real_{op}")(second, analytic=analytic)
    if op == "acoth":
        return apply("atanh", [divide(fmpq(1), value)], analytic, is_range)
    if op == "arg" and not analytic:
        if is_zero(value):
            raise Undefined
        return acb(_on_axis(ball(value)).arg())
    if op in ("gamma", "fact"):
        return _gamma(value + (op == "fact"))
    if op in ("binom", "fact2"):
        return _binomial(*values) if op == "binom" else _double_factorial(value)
    raise Undecided
