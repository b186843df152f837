"""A set of signs is a bit mask. Each operation gives every sign that its result can have."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache

NEGATIVE, NIL, POSITIVE, UNREAL = 1, 2, 4, 8
NONNEGATIVE, NONPOSITIVE, REAL, ANY = NIL | POSITIVE, NIL | NEGATIVE, 7, 15
NONZERO = ANY & ~NIL

OF_RELATION = {"eq": NIL, "ne": NONZERO, "lt": POSITIVE, "le": NONNEGATIVE}  # of right minus left
OF_KIND = {
    "complex": ANY,
    "operator": ANY,
    "real": REAL,
    "integer": REAL,
    "nonzero": NONZERO,
    "positive": POSITIVE,
    "negative": NEGATIVE,
    "nonnegative": NONNEGATIVE,
}


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def of_number(value: Fraction | int) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL


def _each_pair(first: int, second: int, rule: Callable[[int, int], int]) -> int:
    result = 0
    for a in (NEGATIVE, NIL, POSITIVE, UNREAL):
        for b in (NEGATIVE, NIL, POSITIVE, UNREAL):
            result |= rule(a, b) if a & first and b & second else 0
    return result


@cache
def plus(first: int, second: int) -> int:
    def rule(a: int, b: int) -> int:
        if NIL in (a, b):
            return a if b == NIL else b
        if UNREAL in (a, b):
            return ANY if a == b else UNREAL
        return a if a == b else REAL

    return _each_pair(first, second, rule)


@cache
def times(first: int, second: int) -> int:
    def rule(a: int, b: int) -> int:
        if NIL in (a, b):
            return NIL
        if UNREAL in (a, b):
            return NONZERO if a == b else UNREAL
        return POSITIVE if a == b else NEGATIVE

    return _each_pair(first, second, rule)


def power(base: int, exponent: Fraction | int) -> int:
    """Of a power that is defined, so that a negative exponent rules out zero."""
    if exponent in (0, 1):
        return base if exponent else POSITIVE
    result = base & POSITIVE | (base & NIL if exponent > 0 else 0)
    if base & NEGATIVE:
        result |= UNREAL if exponent.denominator != 1 else NEGATIVE if exponent % 2 else POSITIVE
    return result | (NONZERO if base & UNREAL else 0)
