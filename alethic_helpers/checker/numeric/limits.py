"""The value of a limit. A walk to extremely near the point must agree with an extrapolation from afar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from alethic_helpers.checker.numeric.elementary import divide
from alethic_helpers.checker.numeric.methods import Function, Method, agreed, extrapolated, settled, sharp
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Undefined,
    Unsettled,
    Value,
    precision,
    size,
)

_WOBBLES = (fmpq(1), fmpq(1372, 997), fmpq(2713, 991))  # so that no period fits the walk


class _Wild(Exception):
    """No sequence of places can stand for all."""


def one_sided(near: Function, is_whole: bool, is_costly: bool, is_wild: bool, closed_form: Method) -> Value:
    """`near` gives the function at a distance 1/n from the point, or at n if the point is infinite."""
    most = 1200 if is_costly else 20_000

    def at(place: Value) -> Value:
        return sharp(
            near, lambda: place, 0 if is_costly else 2 * place.height_bits(), most, 36 if is_costly else 150
        )

    def walk() -> Value | None:
        wobbles = list(enumerate(_WOBBLES[: 2 if is_costly else 3]))

        def along(counts: Sequence[int]) -> list[list[Value]]:
            return [
                [at(fmpq(count + shift) if is_whole else wobble * count) for count in counts[::-1]][::-1]
                for shift, wobble in wobbles
            ]

        try:
            runs = along([10**power for power in ((4, 8, 16) if is_costly else (10, 20, 40, 80, 160))])
        except Undecided:  # as with e^-n, which no precision can follow so far
            runs = along((50, 100, 200, 400, 800))
        ends: list[Value] = [_end_of(run, 1e-4 if is_costly else 1e-9) for run in runs]
        if all(isinstance(end, int) for end in ends):
            if any(size(value) < size(runs[0][-1]) for value in far_out()):
                return None
            raise Diverges(ends[0] if len(set(ends)) == 1 else 0)
        if any(end is None or isinstance(end, int) for end in ends):
            spread = [max(size(run[at] - runs[0][at]) for run in runs) for at in (0, -1)]
            if spread[1] > spread[0] * 1e-3 and spread[1] > size(runs[0][-1]) * 1e-3:
                raise Diverges
            return None
        if not all(end.overlaps(ends[0]) for end in ends):
            raise Diverges
        far = list(far_out())
        # So far out, a ball covers every phase of a wave, and not only those that the walk happened to meet.
        if is_wild and not (far and far[0].rad() < 1e-9):
            raise _Wild
        return ends[0] if all(value.overlaps(ends[0]) for value in far) else None

    def far_out() -> Iterator[Value]:
        """A logarithm may hold a power back for a very long way."""
        for power in () if is_costly else (10**4, 10**7, 10**14):
            with suppress(Undecided, Undefined):
                if (value := acb(near(acb(10) ** power))).is_finite():
                    yield value

    def extrapolation() -> Value | None:
        first = None  # the function's size, against which the steps must shrink
        for counts in (
            [12 + 2 * k for k in range(14)],
            [2 ** (6 + k) for k in range(12)],
            [2 ** (30 + k) for k in range(10)],
        )[not (is_whole and is_costly) : 3 - is_costly]:
            with precision(max(ctx.prec, 400) if not is_costly else 128):
                values, places = (
                    [at(fmpq(count * count)) for count in counts],
                    [fmpq(1, count) for count in counts],
                )
                first = values[0] if first is None else first
                for found in (settled([first, *values[-3:]], 1e-40), extrapolated(places, values, first)):
                    if found is not None:
                        return found
                inverse = (
                    None
                    if any(value.contains(0) for value in values)
                    else extrapolated(places, [divide(1, v) for v in values])
                )
            if inverse is not None and inverse.contains(0):
                raise Diverges(_sign(values[-1]))
        return None

    with precision(128 if is_costly else ctx.prec):
        try:
            return agreed([walk, extrapolation, closed_form])
        except _Wild:
            raise Unsettled from None


def _sign(value: Value) -> int:
    return 0 if not value.imag.contains(0) else 1 if value.real > 0 else -1 if value.real < 0 else 0


def _end_of(run: list[Value], share: float) -> Value | int | None:
    """Its limit, or the sign of the infinity that it grows to."""
    if all(size(b) > size(a) * 1.5 and not b.contains(0) for a, b in pairwise(run)):
        return _sign(run[-1])
    return settled(run, share)


def two_sided(sides: list[Callable[[], Value]]) -> Value:
    results: list[Value | Diverges] = []
    for side in sides:
        try:
            results.append(side())
        except Diverges as error:
            results.append(error)
    first, last = results[0], results[-1]
    if isinstance(first, Diverges) or isinstance(last, Diverges):
        raise Diverges(
            first.sign
            if isinstance(first, Diverges) and isinstance(last, Diverges) and first.sign == last.sign
            else None
        )
    if not first.overlaps(last):
        raise Diverges
    if not first.rad() < arb("inf"):
        raise Unsettled
    return first
