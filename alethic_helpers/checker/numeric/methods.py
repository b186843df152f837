"""What the methods for integrals, sums and limits share. One estimate is never enough: two must agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx

from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Undefined,
    Unsettled,
    Value,
    ball,
    precision,
    size,
    widened,
)

Function = Callable[[Value], Value]
Method = Callable[[], Value | None]  # an estimate with its error, or None; it may raise Diverges


def tolerance() -> float:
    """The relative error that is aimed at. It follows the working precision."""
    return float(2.0 ** -min(ctx.prec * 0.4, 900))


def agreed(methods: Iterable[Method]) -> Value:
    """The first two results decide. If they differ, there is no value, unless a third method sides with one."""
    results: list[Value | Diverges] = []
    for method in methods:
        try:
            result = method()
        except Diverges as error:
            result = error
        except (Undefined, Undecided):
            continue
        if result is None or not (isinstance(result, Diverges) or ball(result).is_finite()):
            continue
        for earlier in results:
            if isinstance(result, Diverges) and isinstance(earlier, Diverges):
                raise Diverges(result.sign if result.sign == earlier.sign else None)
            if (
                not isinstance(result, Diverges)
                and not isinstance(earlier, Diverges)
                and earlier.overlaps(result)
            ):
                return min(earlier, result, key=lambda value: value.rad())
        results.append(result if isinstance(result, Diverges) else ball(result))
    raise Unsettled(next((result for result in results if not isinstance(result, Diverges)), None))


def sharp(
    function: Function, place: Callable[[], Value], bits: int = 0, most: int = 20_000, wanted: int = 150
) -> Value:
    """Its value at an exact place, with as much precision as it takes."""
    wanted, bits = min(ctx.prec // 2, wanted), ctx.prec + bits
    while True:
        try:
            with precision(bits):
                value = ball(function(place()))
            if value.is_finite() and (
                value.rel_accuracy_bits() > wanted or (bits * 2 > most and size(value) < 2.0**-wanted)
            ):
                return value
        except Unsettled:
            raise
        except Undecided:
            pass
        bits *= 2
        if bits > most:
            raise Undecided


def dies_away(function: Function, place: Callable[[int], Value], power_of_place: int) -> bool:
    """Whether it is seen to vanish after all, beyond the reach of the usual probes. It is weighted by a power of n."""
    for digits in (700, 10**5):
        with suppress(Undefined, Undecided), precision(4000):
            if size(function(place(digits))) * arb(10) ** (digits * power_of_place) < 1e-9:
                return True
    return False


def settled(values: Sequence[Value], share: float = 1e-9) -> Value | None:
    """The last of a run of estimates, if the steps between them have shrunk to nothing."""
    steps = [size(ball(b) - ball(a)) for a, b in pairwise(values)]
    scale = max(size(values[-1]), steps[0])
    if not steps[-1] <= scale * share or not (
        steps[-1] <= steps[-2] or steps[-1] <= scale * 1e-30 or ball(values[-1]).overlaps(ball(values[-2]))
    ):
        return None
    return widened(values[-1], 4 * steps[-1])


def neville(places: Sequence[Value], values: Sequence[Value]) -> Value:
    """The value at 0 of the polynomial through the points."""
    row = [ball(value) for value in values]
    for gap in range(1, len(places)):
        row = [
            (row[at + 1] * places[at] - row[at] * places[at + gap]) / (places[at] - places[at + gap])
            for at in range(len(row) - 1)
        ]
    return row[0]


def extrapolated(places: Sequence[Value], values: Sequence[Value], first: Value = None) -> Value | None:
    return settled(
        [
            values[0] if first is None else first,
            *(neville(places[skip:], values[skip:]) for skip in (4, 2, 0)),
        ]
    )
