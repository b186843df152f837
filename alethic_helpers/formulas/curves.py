"""The points of a curve: close where it bends, and with a gap at each pole, jump or stretch with no value."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from alethic_helpers.checker.kernel.terms import ONE, Term
from alethic_helpers.checker.trees import find, rebuilt
from alethic_helpers.formulas.closed import REPEATED
from alethic_helpers.formulas.values import is_unbroken, real_value_of

Point = tuple[float, float]  # its height is NaN in a gap
MOST_WHOLE = 200  # points, for a whole-numbered variable
# An odd count of steps keeps the grid out of step with a wave.
_STEPS, _COSTLY_STEPS = 101, 31
_HALVINGS = 16  # of a step, to close in on a break
_FINEST, _BEND = (
    5,
    0.002,
)  # a step is halved so often at most, while its middle is off by this share of the height
_ENCLOSURES = 6000


@dataclass(frozen=True)
class Trace:
    points: list[Point]
    usual: tuple[float, float]  # the heights that are worth showing: all, unless it runs off to infinity


def trace(term: Term, values: Mapping[str, float], axis: str, ends: Point, log: set[str]) -> Trace | None:
    """None if it has no real value in that range."""
    return _Tracer(term, values, axis, log).trace(*ends)


def trace_whole(
    term: Term, values: Mapping[str, float], axis: str, ends: Point, log: set[str]
) -> Trace | None:
    first, last = math.ceil(ends[0]), math.floor(ends[1])
    stride = max(math.ceil((last - first) / MOST_WHOLE), 1)
    points = list(map(_Tracer(term, values, axis, log).at, range(first, last + 1, stride)))
    heights = _heights(points)
    return Trace(points, (heights[0], heights[-1])) if heights else None


def _heights(points: Sequence[Point]) -> list[float]:
    return sorted(y for _, y in points if not math.isnan(y))


class _Tracer:
    def __init__(self, term: Term, values: Mapping[str, float], axis: str, log: set[str]) -> None:
        self.term, self.values, self.axis, self.log = term, values, axis, log
        # Enclosing an integral over a range is slow, so only the poles outside it are sought.
        self.outer = rebuilt(term, lambda part: ONE if part.op in REPEATED else part)
        self.enclosures = _ENCLOSURES

    def at(self, x: float) -> Point:
        y = real_value_of(self.term, {**self.values, self.axis: x})
        return x, math.nan if y is None or ("y" in self.log and y <= 0) else y

    def between(self, low: float, high: float, share: float = 0.5) -> float:
        if "x" in self.log:
            return math.exp(math.log(low) * (1 - share) + math.log(high) * share)
        return low * (1 - share) + high * share

    def level(self, y: float) -> float:
        return math.log(y) if "y" in self.log else y

    def trace(self, low: float, high: float) -> Trace | None:
        steps = _COSTLY_STEPS if find(REPEATED, self.term) else _STEPS
        inner = (self.between(low, high, step / steps) for step in range(1, steps))
        grid = list(map(self.at, (low, *inner, high)))
        if not (heights := _heights(grid)):
            return None
        is_smooth = self.is_unbroken(low, high)
        pieces = grid[:1]
        for first, last in pairwise(grid):
            pieces += [last] if is_smooth and not math.isnan(first[1] + last[1]) else self.broken(first, last)
        least, most = heights[len(heights) // 12], heights[-1 - len(heights) // 12]
        span = most - least
        edges = _heights(
            [one for pair in pairwise(pieces) if math.isnan(pair[0][1] + pair[1][1]) for one in pair]
        )
        falls = span > 0 and any(edge < least - 10 * span for edge in edges)
        rises = span > 0 and any(edge > most + 10 * span for edge in edges)
        height = (
            self.level(most) - self.level(least)
            if falls or rises
            else self.level(heights[-1]) - self.level(heights[0])
        )
        points = pieces[:1]
        for first, last in pairwise(pieces):
            points += self.bent(first, last, height * _BEND, _FINEST)
        heights = _heights(points)
        room = 0 if "y" in self.log else span / 2
        return Trace(
            points, (least - room if falls else heights[0], most + span / 2 if rises else heights[-1])
        )

    def is_unbroken(self, low: float, high: float) -> bool:
        self.enclosures -= 1
        return self.enclosures < 0 or is_unbroken(self.outer, self.values, self.axis, low, high)

    def broken(self, first: Point, last: Point, halvings: int = _HALVINGS) -> Iterator[Point]:
        """The points after `first`, up to `last`."""
        missing = math.isnan(first[1]) + math.isnan(last[1])
        if missing == 2 or (not missing and self.is_unbroken(first[0], last[0])):
            yield last
        elif halvings:
            middle = self.at(self.between(first[0], last[0]))
            yield from self.broken(first, middle, halvings - 1)
            yield from self.broken(middle, last, halvings - 1)
        else:
            yield from [(first[0], math.nan)] * (not missing) + [last]

    def bent(self, first: Point, last: Point, allowed: float, halvings: int) -> Iterator[Point]:
        if halvings and allowed and not math.isnan(first[1] + last[1]):
            middle = self.at(self.between(first[0], last[0]))
            if not abs(self.level(middle[1]) - (self.level(first[1]) + self.level(last[1])) / 2) <= allowed:
                yield from self.bent(first, middle, allowed, halvings - 1)
                yield from self.bent(middle, last, allowed, halvings - 1)
                return
            yield middle
        yield last
