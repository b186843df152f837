"""Decides an inequality: random points, then the solver, then a search for its tightest spot."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from mpmath import mp

from alethic_helpers.checks import rounding, solver
from alethic_helpers.checks.evaluate import Number, evaluate, is_real
from alethic_helpers.checks.floats import rough
from alethic_helpers.checks.infinite import Diverges, Undefined
from alethic_helpers.checks.judge import Trial, failure_at
from alethic_helpers.checks.nodes import Expr, Relation, unknowns
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.points import DIGITS, Point, is_allowed, values_at

_STEPS = 250


def inequality(trial: Trial) -> Outcome:
    outcome, point = _decide(trial)
    if point is not None and trial.is_rounded and unknowns(trial.goal.both):
        point = descend(trial, point, 1, floor=-0.1)
        if rounding.agreement(trial.goal, point, trial.branch, frozenset()) != "differs":
            return unchecked("it fails by no more than the rounding of its numbers")
    return outcome


def _decide(trial: Trial) -> tuple[Outcome, Point | None]:
    goal, symbols = trial.goal, trial.sampler.symbols
    scored = []
    for point in trial.points(8 if trial.sampler.is_costly else 40):
        try:
            margin = _margin(trial, point)
        except Diverges:
            return unchecked(
                "an integral, a sum or a limit in it does not settle at every allowed point"
            ), None
        except Undefined:
            continue
        if margin[1] < 1e-20 and (found := failure_at(trial, point)):
            return found, point
        scored.append((margin, point))
    if not scored:
        return unchecked("no point was found at which both sides are real numbers"), None
    if not symbols:
        return Outcome("proved" if goal.gap.is_Rational else "tested", "holds numerically"), None
    if goal.sign == "!=":
        opposite = Relation(goal.left, "=", goal.right)
    else:
        opposite = Relation(goal.right, "<=" if goal.sign == "<" else "<", goal.left)
    premises = [*trial.branch.conditions, *(relation for _, relation in trial.branch.unsolved)]
    is_impossible, candidate = solver.decide([*premises, opposite], symbols)
    if is_impossible:
        return Outcome("proved"), None
    candidates = [] if candidate is None else [trial.sampler.figures | candidate]
    for point in (*candidates, *_landmarks(trial, scored[0][1])):
        if _height(trial, point, 1) < 1e-20 and (found := failure_at(trial, point)):
            return found, point
    if goal.sign == "!=":
        return unchecked("no zero was found, but a search cannot rule one out"), None
    return _search(trial, scored)


def _search(trial: Trial, scored: list[tuple[tuple[Number, Number], Point]]) -> tuple[Outcome, Point | None]:
    is_costly = trial.sampler.is_costly
    for measure in (1,) if is_costly else (0, 1):
        starts = sorted(scored, key=lambda item: item[0][measure])
        for _, start in starts[:1] if is_costly else (*starts[:2], scored[measure % len(scored)]):
            lowest = descend(trial, start, measure)
            for point in (_snapped(lowest), lowest):
                if found := failure_at(trial, point):
                    return found, point
            if trial.goal.sign == "<" and _touches(trial, lowest):
                return unchecked("the sides seem to meet at a point, so the strict sign is in doubt"), None
    return Outcome("tested", f"holds at {len(scored)} points, and at the minima found from them"), None


def _margin(trial: Trial, point: Point) -> tuple[Number, Number]:
    """By how much the inequality holds: outright, and relative to its sides."""
    with mp.workdps(DIGITS):
        values = values_at(point, trial.branch)
        left, right = evaluate(trial.goal.left, values), evaluate(trial.goal.right, values)
        if trial.goal.sign == "!=":
            left, right = mp.zero, abs(right - left)
        if not (is_real(left) and is_real(right)):
            raise Undefined
        gap = right.real - left.real
        return gap, mp.sign(gap) if mp.isinf(gap) else gap / (abs(left) + abs(right) or 1)


def _landmarks(trial: Trial, start: Point) -> Iterator[Point]:
    """Sides often meet at 0, at 1, at a number that the formula holds, or where all the symbols are equal."""
    numbers = [Fraction(0), *(sign * number for number in trial.sampler.landmarks[-8:] for sign in (1, -1))]
    for number in numbers:
        yield start | dict.fromkeys(trial.sampler.symbols, number)
        for symbol in trial.sampler.symbols[:6] if len(trial.sampler.symbols) > 1 else ():
            yield start | {symbol: number}
    for symbol in trial.sampler.symbols:
        for whole in (*range(-3, 41), 64, 100, 199) if symbol.is_integer else ():
            yield start | {symbol: Fraction(whole)}


def _height(trial: Trial, point: Point, measure: int) -> Number:
    try:
        return _margin(trial, point)[measure] if is_allowed(point, trial.branch) else mp.inf
    except Undefined:
        return mp.inf


def _landscape(trial: Trial, start: Point, measure: int) -> tuple[Callable[[dict[Expr, float]], Number], int]:
    """The margin as a function of floats, and how many steps a search can afford on it."""
    orders = [c for c in trial.branch.conditions if c.sign in ("<", "<=")]
    try:
        left, right = rough(trial.goal.left), rough(trial.goal.right)
        gaps = [rough(condition.gap) for condition in orders]
        is_simple = not trial.branch.unsolved and all(isinstance(value, Fraction) for value in start.values())
    except KeyError:
        is_simple = False
    if not is_simple:
        return lambda values: _height(
            trial, start | {s: Fraction(v) for s, v in values.items()}, measure
        ), _STEPS // 5 if trial.sampler.is_costly else _STEPS
    signs = [
        (symbol, 1 if symbol.is_nonnegative else -1)
        for symbol in start
        if symbol.is_nonnegative or symbol.is_nonpositive
    ]

    def height(values: dict[Expr, float]) -> float:
        try:
            if any(values[symbol] * sign <= 0 for symbol, sign in signs) or any(
                gap(values) > 0 for gap in gaps
            ):
                return math.inf
            low, high = left(values), right(values)
            return (high - low) / (abs(low) + abs(high) if measure else 1)
        except (ArithmeticError, ValueError):
            return math.inf

    return height, 8 * _STEPS


def descend(trial: Trial, start: Point, measure: int, floor: float = -1e-9) -> Point:
    """Compass search: a step that helps is doubled, and one that does not is turned round and shortened."""
    landscape, budget = _landscape(trial, start, measure)
    known: dict[tuple[float, ...], Number] = {}

    def height(values: dict[Expr, float]) -> Number:  # a search among whole numbers keeps coming back
        if (place := tuple(values.values())) not in known:
            known[place] = landscape(values)
        return known[place]

    values = {symbol: float(value) for symbol, value in start.items() if isinstance(value, Fraction)}
    steps = {symbol: (abs(values[symbol]) or 1) / 3 for symbol in trial.sampler.symbols if symbol in values}
    if not steps:
        return start
    best, symbols = height(values), list(steps)
    for attempt in range(min(budget, budget * len(symbols) // 3)):
        symbol = symbols[attempt % len(symbols)]
        step = round(steps[symbol]) or math.copysign(1, steps[symbol]) if symbol.is_integer else steps[symbol]
        moved = values | {symbol: values[symbol] + step}
        found = (
            height(moved) if 1e-12 < abs(moved[symbol]) < (300 if symbol.is_integer else 1e12) else math.inf
        )
        if found < best:
            values, best, steps[symbol] = moved, found, step * 2
            if best < floor:
                break
        else:
            steps[symbol] = -step * 0.45
    return start | {symbol: Fraction(values[symbol]) for symbol in symbols}


def _snapped(point: Point) -> Point:
    return {
        symbol: value.limit_denominator(100)
        if isinstance(value, Fraction) and symbol in unknowns(symbol)
        else value
        for symbol, value in point.items()
    }


def _touches(trial: Trial, point: Point) -> bool:
    """Whether the margin dips to almost nothing here, with allowed points on both sides."""
    lowest = _height(trial, point, 0)
    for symbol in trial.sampler.symbols:
        value = point[symbol]
        if isinstance(value, Fraction) and not symbol.is_integer:
            around = [
                _height(trial, point | {symbol: value + side * max(abs(value), Fraction(1)) / 50}, 0)
                for side in (1, -1)
            ]
            if all(abs(lowest) * 1e6 < height < mp.inf for height in around):
                return True
    return False
