"""Numerical integrals, sums and limits. Each raises Undefined rather than return a value that it doubts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from mpmath import mp

Number = Any
Function = Callable[[Number], Number]

_MAX_TERMS = 20_000


class Undefined(Exception):
    """The expression has no value at this point, or none that can be trusted."""


class Diverges(Undefined):
    """An integral, a sum or a limit did not settle."""


class Unconfirmed(Diverges):
    """The sides differed, but a second computation did not bear the difference out."""


class Grows(Diverges):
    """The terms of a series grow without bound."""


class Values(dict[Any, Number]):
    """The value of each symbol, and what happened while they were used."""

    is_guarded = True  # refuse arguments at which digits are lost wholesale
    is_second_opinion = False  # integrate over other pieces, to confirm a mismatch
    drops_noise = False  # take a sum that cancels to the last digits as zero
    is_far = False  # refuse any sum that swallows a term or cancels
    watches_cancellation = False
    has_cancelled = False
    left_reals = False  # a root or a logarithm of a real number was not real
    error: Number = 0  # relative; not zero once an integral, an infinite sum or a limit has been computed


def integral(
    function: Function, low: Number, high: Number, values: Values, has_corners: bool = False
) -> Number:
    if low == high:
        return mp.zero
    if low.imag or high.imag:
        raise Undefined
    if low > high:
        return -integral(function, high, low, values, has_corners)
    before, worst = values.error, mp.zero

    def at(point: Number) -> Number:
        nonlocal worst
        values.error = 0
        value = function(point)
        worst = max(worst, min(values.error, 1e-12))
        return value

    if mp.isinf(low) and mp.isinf(high):
        pieces = [_half_line(lambda x: at(-x), mp.zero, values), _half_line(at, mp.zero, values)]
    elif mp.isinf(low):
        pieces = [_half_line(lambda x: at(-x), -high, values)]
    elif mp.isinf(high):
        pieces = [_half_line(at, low, values)]
    else:
        pieces = [
            _unit_interval(lambda u: at(low + (high - low) * u) * (high - low), values, True, has_corners)
        ]
    result, error = (mp.fsum(parts) for parts in zip(*pieces, strict=True))
    if abs(result) <= 10 * error:
        result = mp.zero
    values.error = max(before, worst, error / abs(result) if result else 1e-14)
    return result


def _half_line(function: Function, low: Number, values: Values) -> tuple[Number, Number]:
    """Quadrature misses a peak far from 1, so first find the scale on which the integrand lives."""

    def weight(power: int) -> Number:
        try:
            return abs(function(low + mp.mpf(10) ** power)) * mp.mpf(10) ** power
        except (Undefined, ArithmeticError, ValueError):
            return mp.zero

    with mp.workdps(60):
        coarse = max(range(-39, 40, 3), key=weight)
        power = max(range(coarse - 2, coarse + 3), key=weight)
        if abs(coarse) == 39 and weight(power):
            raise Diverges
    scale = mp.mpf(10) ** power
    return _unit_interval(
        lambda u: function(low + scale * u / (1 - u)) * scale / (1 - u) ** 2, values, is_finite=False
    )


def _unit_interval(
    function: Function, values: Values, is_finite: bool, has_corners: bool = False
) -> tuple[Number, Number]:
    """The integral from 0 to 1, and a bound on its error."""

    def safely(point: Number) -> Number:
        try:
            value = function(point)
            if mp.isfinite(value):
                return value
        except (Undefined, ArithmeticError, ValueError):
            pass
        if min(point, 1 - point) < 1e-12:
            return mp.zero
        raise Diverges

    def largest(places: Iterable[int], out_of: int) -> Number:
        return max(abs(safely(mp.mpf(place) / out_of)) for place in places)

    if values.is_second_opinion:
        with mp.workdps(16):
            if largest(range(9, 392), 401) > 1e6 * largest((1, 3, 19, 41, 67, 93, 99), 100):
                raise Diverges  # a peak so narrow that the nodes may all miss it
    # Gauss's nodes miss a corner near the end of a piece, and then report no error.
    adaptive = [("adaptive", 20, 3, 0)] * is_finite
    attempts = adaptive * has_corners + [("gauss-legendre", 16, 1, 4)] * is_finite
    attempts += [("tanh-sinh", 16, 1, 6), ("tanh-sinh", 34, 4, 5), ("gauss-legendre", 16, 24, 4)]
    attempts += adaptive * (not has_corners)
    for method, digits, pieces, degree in attempts:
        with mp.workdps(digits):
            scale = largest((3, 19, 41, 67, 93), 100) or mp.one
            cuts = mp.linspace(0, 1, pieces + 1 + 2 * values.is_second_opinion)
            if method == "adaptive":
                if (result := _adaptive(safely, scale, cuts)) is not None:
                    return result, 1e-12 * max(scale, abs(result))
                continue
            result, error = mp.quad(
                lambda u, by=scale: safely(u) / by, cuts, method=method, error=True, maxdegree=degree
            )
            if error < 1e-13 * max(1, abs(result)):
                return result * scale, 1e-13 * max(1, abs(result)) * scale
    raise Diverges


def _adaptive(function: Function, scale: Number, cuts: list[Number]) -> Number | None:
    """Closes in on kinks. Lobatto's rule has nodes at the ends, so that none can hide there."""
    outer, inner = mp.sqrt(mp.mpf(2) / 3), 1 / mp.sqrt(5)
    waiting, result = list(pairwise(cut**1.1 for cut in cuts)), mp.zero
    for _ in range(2000):
        low, high = waiting.pop()
        middle, half = (low + high) / 2, (high - low) / 2
        pairs = {x: (function(middle - half * x), function(middle + half * x)) for x in (1, outer, inner)}
        ends, wide, close = map(sum, pairs.values())
        # Steps on either side of the middle cancel in those sums, but show in the slopes.
        slopes = [(right - left) / x for x, (left, right) in pairs.items()]
        is_smooth = half * abs(7 * slopes[0] - 12 * slopes[1] + 5 * slopes[2]) < 1e-9 * scale
        fine = half * (77 * ends + 432 * wide + 625 * close + 672 * function(middle)) / 1470
        if is_smooth and abs(fine - half * (ends + 5 * close) / 6) < 1e-14 * scale:
            result += fine
            if not waiting:
                return result
        elif half < 1e-16:
            break
        else:
            waiting += [(low, middle), (middle, high)]
    return None


def _whole(value: Number) -> int:
    if value.imag or abs(value - mp.nint(value)) > 1e-12:
        raise Undefined
    return int(mp.nint(value))


def _indices(low: Number, high: Number) -> list[Number]:
    first, last = _whole(low), _whole(high)
    if not -1 <= last - first <= _MAX_TERMS:  # conventions differ on a sum that runs backwards
        raise Undefined
    return [mp.mpf(index) for index in range(first, last + 1)]


def total(term: Function, low: Number, high: Number, values: Values) -> Number:
    if low == -mp.inf:
        if high == mp.inf:
            return total(term, mp.zero, high, values) + total(term, low, -mp.one, values)
        return total(lambda index: term(-index), -high, mp.inf, values)
    if high != mp.inf:
        return mp.fsum(map(term, _indices(low, high)))
    first = _whole(low)
    with mp.workdps(30):
        result = _series(lambda index: term(mp.mpf(first + index)))
    values.error = max(values.error, 1e-14)
    return result


def _series(term: Function) -> Number:
    result, largest, quiet = mp.zero, mp.zero, 0
    for index in range(3000):
        value = term(index)
        result, largest = result + value, max(largest, abs(value))
        quiet = quiet + 1 if abs(value) < largest * 1e-28 else 0
        if quiet == 12:
            if abs(result) < largest * 1e-12:
                raise Undefined
            return result
        if index == 60 and not quiet:
            # Extrapolation gives a value to a divergent series too, so look at the far terms first.
            far, farther = (max(abs(term(start + at)) for at in range(4)) for start in (4000, 16000))
            if farther > far * 1e-6:
                alternates = (term(4000) * term(4001)).real < 0
                if farther > far * (0.9 if alternates else 0.22) or farther > largest:
                    raise Grows if farther > 1e6 * max(far, largest) else Diverges
                return _extrapolated(term, alternates)
    raise Undefined


def _extrapolated(term: Function, alternates: bool) -> Number:
    head = mp.fsum(term(index) for index in range(10))
    options = {"method": "alternating" if alternates else "richardson", "maxterms": 120}
    with mp.workdps(18):
        first, second = mp.nsum(term, [0, mp.inf], **options), head + mp.nsum(term, [10, mp.inf], **options)
    if abs(first - second) > abs(first) * 1e-14:
        raise Diverges
    return first


def product(factor: Function, low: Number, high: Number, values: Values) -> Number:
    if high == mp.inf:
        return mp.exp(total(lambda index: mp.log(factor(index)), low, high, values))
    return mp.fprod(map(factor, _indices(low, high)))


def tracks(is_whole: bool, oscillates: bool) -> list[tuple[Fraction, int]]:
    """Ways to go far out, each a factor and a shift. Round numbers alone would hide (-1)^n or cos(2 pi x)."""
    if not oscillates:
        return [(Fraction(1), 0)]
    if is_whole:
        return [(Fraction(1), shift) for shift in range(4)]
    return [(Fraction(1), 0), (Fraction(1009, 997), 0), (Fraction(1013, 983), 0)]


def near(point: Number, side: int, power: int, track: tuple[Fraction, int]) -> Number:
    far = mp.mpf(10) ** power * track[0].numerator / track[0].denominator + track[1]
    return mp.sign(point) * far if mp.isinf(point) else point + side * (abs(point) or 1) / far


def limit(
    function: Function,
    point: Callable[[], Number],
    side: int,
    ways: list[tuple[Fraction, int]],
    values: Values,
) -> Number:
    found = []
    left_reals = values.left_reals
    reach = 150 if values.is_second_opinion else 20
    with mp.workdps(20 * reach):
        target = point()
        for direction in (side or 1,) if side or mp.isinf(target) else (1, -1):
            values.left_reals = False
            trends = [
                _trend([function(near(target, direction, step * reach, track)) for step in (1, 2, 3)])
                for track in ways
            ]
            found += [(values.left_reals, trend) for trend in trends]
    # A side on which the function is not real lies outside its domain.
    results = [trend for is_outside, trend in found if not is_outside] or [t for _, t in found[: len(ways)]]
    values.left_reals = left_reals or all(is_outside for is_outside, _ in found)
    if any(one != results[0] and not abs(results[0] - one) < abs(results[0]) * 1e-18 for one in results):
        raise Diverges
    values.error = max(values.error, 1e-18)
    return +results[0]


def _trend(steps: list[Number]) -> Number:
    sizes = [abs(step) for step in steps]
    if abs(steps[2] - steps[1]) <= sizes[2] * 1e-18 and abs(steps[1] - steps[0]) <= sizes[2] * 1e-9:
        return steps[2]
    if all(later <= earlier * 1e-4 for earlier, later in pairwise(sizes)):
        return mp.zero
    if (
        all(later > earlier * 1.4 for earlier, later in pairwise(sizes))
        and not any(step.imag for step in steps)
        and len({mp.sign(step) for step in steps}) == 1
    ):
        return mp.sign(steps[2]) * mp.inf
    raise Diverges
