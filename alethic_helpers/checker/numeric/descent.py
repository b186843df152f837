"""Random points miss a narrow violation, so an inequality is also searched for its smallest margin."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.values import Undecided, Undefined, ball, size

_STEPS = 150


def _margin(point: Point, relation: Term, is_relative: bool) -> float:
    try:
        left, right = point.evaluator.sides(relation)
        margin = ball(right - left).real / (size(left) + size(right) + 1e-300 if is_relative else 1)
    except (Undefined, Undecided):
        return math.inf
    return abs(float(margin)) if relation.op == "ne" else float(margin)


def descents(space: Space, relation: Term, seen: Sequence[Point]) -> Iterator[Point]:
    for is_relative in (False, True):
        ranked = sorted(seen, key=lambda point: _margin(point, relation, is_relative))
        for start in dict.fromkeys([*ranked[:2], seen[0]]):
            yield from _descend(space, relation, start, is_relative)


def _descend(space: Space, relation: Term, point: Point, is_relative: bool) -> Iterator[Point]:
    free = {
        key: value
        for key, value in point.chosen.items()
        if isinstance(value, Fraction) and key not in space.given
    }
    steps = {key: abs(value) / 4 or Fraction(1, 4) for key, value in free.items()}
    lowest, keys = _margin(point, relation, is_relative), list(free)
    for turn in range(_STEPS if keys else 0):
        key = keys[turn % len(keys)]
        value = Fraction(float(free[key] + steps[key]))
        if isinstance(key, Term) and space.kind_of(key) == "integer":
            value = free[key] + (round(steps[key]) or (1 if steps[key] > 0 else -1))
        other = point.moved({key: value})
        margin = _margin(other, relation, is_relative) if abs(value) < 1e12 else math.inf
        if margin < lowest and not space.faults(other):
            point, lowest, free[key], steps[key] = other, margin, value, steps[key] * 2
            if lowest < 0:
                break
        else:
            steps[key] *= Fraction(-1, 2)
    yield point
    rounded = point.moved({key: value.limit_denominator(100) for key, value in free.items()})
    if not space.faults(rounded):
        yield rounded


def touches(space: Space, point: Point, relation: Term) -> bool:
    """Whether the margin has a dip to almost nothing there, and is not merely small all around."""
    lowest = _margin(point, relation, True)
    for key, value in point.chosen.items() if lowest < 1e-9 else ():
        if isinstance(value, Fraction) and not (isinstance(key, Term) and space.kind_of(key) == "integer"):
            beside = [point.moved({key: value * share}) for share in (Fraction(9, 10), Fraction(11, 10))]
            if all(
                not space.faults(one) and _margin(one, relation, True) > 1000 * lowest + 1e-12
                for one in beside
            ):
                return True
    return False
