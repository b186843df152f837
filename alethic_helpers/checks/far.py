"""Tries an inequality, or an equation with kinks, at very large and very small values.

Digits are easily lost out there, so a point counts only if no term was swallowed and nothing cancelled.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import sympy
from mpmath import mp

from alethic_helpers.checks.evaluate import Number, evaluate, is_real
from alethic_helpers.checks.infinite import Undefined
from alethic_helpers.checks.judge import Trial
from alethic_helpers.checks.nodes import together
from alethic_helpers.checks.outcome import Outcome
from alethic_helpers.checks.points import Branch, Point, is_allowed, meets, values_at

_WHOLE = [Fraction(n) for n in (301, 1000, 3001, 10**5, 10**9 + 1, 10**50)]
_REAL = [Fraction(10) ** power for power in (3, -3, 6, -6, 15, -15, 50, -50)]
_TERMS = (30, 300, 3000, 19_000)
_DIGITS = (130, 200)


def failure(trial: Trial, start: Point) -> Outcome | None:
    if trial.branch.unsolved or any(c.sign not in ("<", "<=", "!=", "real") for c in trial.branch.conditions):
        return None
    for point in _points(trial, start):
        first = _sides(trial, point, _DIGITS[0])
        if not first or (trial.goal.sign != "=" and first[0] < first[1]):
            continue
        second = _sides(trial, point, _DIGITS[1])
        if second and all(abs(a - b) <= abs(a) * 1e-30 for a, b in zip(first, second, strict=True)):
            return trial.refutation(point, *second)
    return None


def _points(trial: Trial, start: Point) -> Iterator[Point]:
    symbols = [symbol for symbol in trial.sampler.symbols if symbol.is_real]
    sums = together([trial.goal, *trial.branch.conditions]).atoms(sympy.Sum, sympy.Product)
    if sums:
        if not any(len(node.limits) > 1 or node.function.has(sympy.Sum, sympy.Product) for node in sums):
            yield from _longer_sums(trial, start)
        return
    for group in [[symbol] for symbol in symbols[:5]] + [symbols] * (len(symbols) > 1):
        for size in _WHOLE if any(symbol.is_integer for symbol in group) else _REAL:
            yield start | dict.fromkeys(group, size)
            yield start | dict.fromkeys(group, -size)


def _longer_sums(trial: Trial, start: Point) -> Iterator[Point]:
    """Long sums are slow, so go on only while the margin falls fast enough to run out."""
    counters = [symbol for symbol in trial.sampler.symbols if symbol.is_integer]
    before = mp.inf
    for count in _TERMS if counters and trial.goal.sign != "=" else ():
        point = start | dict.fromkeys(counters, Fraction(count))
        if not (sides := _sides(trial, point, _DIGITS[0])):
            return
        margin = sides[1] - sides[0]
        if margin < 0:
            yield point
        if margin < 0 or 3 * (before - margin) < margin:
            return
        before = margin


def _sides(trial: Trial, point: Point, digits: int) -> tuple[Number, Number] | None:
    """The sides, if the point is allowed and they are real and plainly differ."""
    if not is_allowed(point, Branch()):
        return None
    with mp.workdps(digits):
        values = values_at(point, trial.branch)
        values.is_guarded, values.is_far = False, True
        try:
            if not all(meets(condition, values) for condition in trial.branch.conditions):
                return None
            left, right = evaluate(trial.goal.left, values), evaluate(trial.goal.right, values)
        except Undefined:
            return None
        if values.left_reals or values.has_cancelled or not (is_real(left) and is_real(right)):
            return None
        return (left.real, right.real) if abs(left - right) > max(abs(left), abs(right)) * 1e-20 else None
