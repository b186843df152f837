"""The values of the special functions and of their derivatives, in ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from math import comb, factorial, prod

from flint import acb, arb, fmpq

from alethic_helpers.checker.numeric.elementary import power
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, ball, whole

_MAX_DEGREE = 400


def _degree(value: Value) -> int:
    count = whole(value)
    if count < 0:
        raise Undefined
    if count > _MAX_DEGREE:
        raise Undecided
    return count


def _horner(coefficients: list[Value], order: int, x: Value) -> Value:
    total: Value = fmpq(0)
    for at in range(len(coefficients) - 1, order - 1, -1):
        total = total * x + coefficients[at] * prod(range(at - order + 1, at + 1))
    return total


def polynomial(kind: str, degree: int, alpha: Value = 0) -> list[Value]:
    """Its coefficients, from the constant term up."""
    found: list[Value] = [fmpq(0)] * (degree + 1)
    for k in range(degree + 1 if kind == "laguerre" else degree // 2 + 1):
        if kind == "laguerre":
            upper = prod((alpha + at for at in range(k + 1, degree + 1)), start=fmpq(1))
            found[k] = upper * fmpq((-1) ** k, factorial(k) * factorial(degree - k))
        elif kind == "legendre":
            found[degree - 2 * k] = fmpq(
                (-1) ** k * comb(degree, k) * comb(2 * degree - 2 * k, degree), 2**degree
            )
        else:
            size = factorial(degree) // (factorial(k) * factorial(degree - 2 * k)) * 2 ** (degree - 2 * k)
            found[degree - 2 * k] = fmpq((-1) ** k * size)
    return found


def _harmonic(degree: int, m: int, order: int, theta: Value) -> Value:
    """Y without its factor in phi, with the phase of Condon and Shortley."""
    if abs(m) > degree:
        return fmpq(0)
    if order:
        up, down = (
            arb((degree - s * m) * (degree + s * m + 1)).sqrt() * _harmonic(degree, m + s, order - 1, theta)
            for s in (1, -1)
        )
        return acb(up - down) / 2
    size = abs(m)
    norm = (
        arb(fmpq((2 * degree + 1) * factorial(degree - size), 4 * factorial(degree + size))) / arb.pi()
    ).sqrt()
    value = _horner(polynomial("legendre", degree), size, ball(theta).cos())
    for _ in range(size):
        value = value * ball(theta).sin()
    return acb(norm) * value * (-1) ** max(m, 0)


def _bessel(letter: str) -> Callable[[Value, int, Value], Value]:
    def value(nu: Value, order: int, x: Value) -> Value:
        if order:
            before, after = (value(nu + step, order - 1, x) for step in (-1, 1))
            return {"i": before + after, "k": -before - after}.get(letter, before - after) / 2
        is_entire = letter in "ji" and isinstance(nu, fmpq) and nu.q == 1
        if not is_entire and not ball(x).real > 0:
            raise Undefined if ball(x).real <= 0 and ball(x).imag.is_zero() else Undecided
        return getattr(ball(x), f"bessel_{letter}")(ball(nu))

    return value


def _spherical(degree: int, order: int, x: Value) -> Value:
    if order:
        after = (degree + 1) * _spherical(degree + 1, order - 1, x)
        return ((degree * _spherical(degree - 1, order - 1, x) if degree else 0) - after) / (2 * degree + 1)
    series = (-ball(x) * x / 4).hypgeom_0f1(acb(fmpq(2 * degree + 3, 2)), regularized=True)
    return acb.pi().sqrt() / 2 * power(x / 2, fmpq(degree)) * series


def _elliptic(is_first: bool, order: int, m: Value) -> Value:
    """By the parameter m. A derivative of a hypergeometric function is another."""
    if not ball(m).real < 1 and (is_first or order or m != 1):
        raise Undefined if ball(m).real >= 1 else Undecided
    if not order:
        return ball(m).elliptic_k() if is_first else ball(m).elliptic_e()
    a, b = fmpq(1 if is_first else -1, 2), fmpq(1, 2)
    scale = prod(((a + at) * (b + at) / (1 + at) for at in range(order)), start=fmpq(1))
    return acb.pi() / 2 * scale * ball(m).hypgeom_2f1(acb(a + order), acb(b + order), 1 + order)


def special(kind: str, values: list[Value]) -> Value:
    """The values are its indices, the order of its derivative, and its argument."""
    *indices, order, x = values
    count = whole(order)
    if kind in ("legendre", "hermite", "laguerre"):
        return _horner(polynomial(kind, _degree(indices[0]), *indices[1:]), count, x)
    if kind == "legendre slope":
        return _horner(polynomial("legendre", _degree(indices[0])), count + _degree(indices[1]), x)
    if kind.startswith("spherical"):
        degree = whole(indices[0])
        return (
            _spherical(degree, count, x)
            if kind[-1] == "j"
            else _spherical(-degree - 1, count, x) * (-1) ** ((degree + 1) % 2)
        )
    if kind == "harmonic":
        if abs(whole(indices[1])) > _degree(indices[0]) + 2:
            raise Undefined
        return _harmonic(_degree(indices[0]), whole(indices[1]), count, x)
    if kind.startswith("elliptic"):
        return _elliptic(kind.endswith("k"), count, x)
    return _bessel(kind[-1])(indices[0], count, x)
