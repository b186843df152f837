"""A value is an exact fraction, or a ball that encloses it. Where no enclosure can be had, the ball is an estimate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from flint import acb, arb, ctx, fmpq

Value = Any  # fmpq or acb, which mix in arithmetic; their stubs do not say so


class Undefined(Exception):
    """It certainly has no value here."""


class Diverges(Undefined):
    """An integral, a sum or a limit is shown not to exist.

    `sign` is that of the infinity that it tends to; 0 if it tends to none; None if that is not known.
    """

    def __init__(self, sign: int | None = 0) -> None:
        super().__init__(sign)
        self.sign = sign


class Undecided(Exception):
    """The balls are too wide to say; more precision may help."""


class Unsettled(Undecided):
    """No two methods agree on an integral, a sum or a limit. `seen` is what one of them gave."""

    def __init__(self, seen: Value = None) -> None:
        super().__init__()
        self.seen = seen


@contextmanager
def precision(bits: int) -> Iterator[None]:
    outer, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = outer


def exact(value: Fraction | int) -> Value:
    return fmpq(value.numerator, value.denominator)


def is_exact(value: Value) -> bool:
    return type(value) is fmpq


def ball(value: Value) -> Any:
    return acb(value) if type(value) is fmpq else value


def size(value: Value) -> Any:
    """An upper bound of its modulus, as an exact arb."""
    return ball(value).abs_upper()


def widened(value: Value, error: Any) -> Value:
    spread = arb(0, error.abs_upper())
    return ball(value) + (acb(spread) if ball(value).imag.is_zero() else acb(spread, spread))


def may_be_zero(value: Value) -> bool:
    return bool(value == 0 if is_exact(value) else value.contains(0))


def is_zero(value: Value) -> bool:
    return bool(value == 0 if is_exact(value) else value.is_zero())


def real(value: Value) -> Any:
    """As an fmpq or an arb. An imaginary part that cannot be told from zero is dropped."""
    if is_exact(value):
        return value
    if not value.imag.contains(0):
        raise Undefined
    return value.real


def sign(value: Value) -> int | None:
    part = real(value)
    return 1 if part > 0 else -1 if part < 0 else 0 if part == 0 else None


def whole(value: Value) -> int:
    part = real(value)
    if is_exact(part):
        if part.q != 1:
            raise Undefined
        return int(part.p)
    if not part.contains_integer():
        raise Undefined
    if not part.rad() < 2.0**-40 or not abs(part) < 10**1000:
        raise Undecided
    return int(part.unique_fmpz())


def fraction(value: Value) -> Fraction:
    """The middle of its real part."""
    if is_exact(value):
        return Fraction(int(value.p), int(value.q))
    if not ball(value).is_finite():
        raise Undecided
    mantissa, exponent = map(int, acb(value).real.mid().man_exp())
    if abs(exponent) > 40_000:
        raise Undecided
    return mantissa * Fraction(2) ** exponent


def shown(value: Value, digits: int = 6) -> str:
    def part(number: Any) -> str:
        text = "0" if number.contains(0) else str(number.mid().str(digits, radius=False))
        mantissa, mark, exponent = text.partition("e")
        return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent

    if is_exact(value) and value.q == 1 and abs(value) < 10**15:
        return str(value)
    with precision(4 * digits + 40):
        re, im = part(ball(value).real), part(ball(value).imag)
    return (
        re
        if im == "0"
        else f"{im}i"
        if re == "0"
        else f"{re} {'-' if im[0] == '-' else '+'} {im.lstrip('-')}i"
    )


def shown_apart(left: Value, right: Value) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    texts = ((shown(left, digits), shown(right, digits)) for digits in (6, 12, 24, 48, 96))
    return next((pair for pair in texts if pair[0] != pair[1]), (shown(left), shown(right)))
