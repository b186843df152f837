"""Takes a relation that held at random points to the places that such points seldom reach."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations

import sympy

from alethic_helpers.checks import far, judge, orders, rounding
from alethic_helpers.checks.evaluate import CORNERS, JUMPS, evaluate, oscillates
from alethic_helpers.checks.infinite import Grows, Unconfirmed, Undefined
from alethic_helpers.checks.judge import Trial
from alethic_helpers.checks.nodes import Relation, ordered, unknowns
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.points import Point, compare, is_allowed, values_at

_GUESSES = [Fraction(text) for text in ("0.07", "5.3", "23", "-0.9", "-5.3")]


def revisit(trial: Trial, outcome: Outcome) -> Outcome:
    if outcome.status != "tested" or trial.goal.sign == "~" or not (trial.visited and trial.sampler.symbols):
        return outcome
    start, seen = trial.visited[0], list(trial.visited)
    places = (_resonances, _long_ranges, _edges) if trial.sampler.is_costly else (_other_roots, _past_kinks)
    for point in chain.from_iterable(find(trial, start) for find in (*places, _off_the_axis)):
        if point not in seen and (found := _failure(trial, point)):
            return found
        seen.append(point)
    may_turn = trial.goal.sign != "=" or trial.goal.both.has(*JUMPS, *CORNERS)
    if may_turn and not trial.sampler.is_costly and (found := far.failure(trial, start)):
        return unchecked("it fails far out, if its decimals are exact") if trial.is_rounded else found
    return outcome


def _failure(trial: Trial, point: Point) -> Outcome | None:
    goal, branch = trial.goal, trial.branch
    try:
        if not is_allowed(point, branch):
            return None
        sides = compare(goal, point, branch, trial.digits)
        if sides.order == ("equal" if goal.sign == "=" else "less") or not judge.failure_at(trial, point):
            return None
        verdict = rounding.agreement(goal, point, branch, trial.results) if trial.is_rounded else "differs"
    except Grows:
        return unchecked("a series in it diverges at some allowed values; add a condition")
    except Unconfirmed:
        return unchecked("the sides seem to differ at a point where they cannot be computed well")
    except Undefined:
        return None
    if verdict != "differs":
        return unchecked(rounding.UNCLEAR) if verdict == "unclear" else None
    return judge.mismatch(trial, [(point, sides)], agreed=1)


def _resonances(trial: Trial, start: Point) -> Iterator[Point]:
    """An integral of waves changes its value where two whole numbers meet."""
    counters = [symbol for symbol in trial.sampler.symbols if symbol.is_integer]
    if not counters or not oscillates(trial.goal.both):
        return
    written = [number for number in trial.sampler.landmarks if number.denominator == 1 and number <= 30]
    for number in sorted({Fraction(0), Fraction(1), Fraction(2), *written[-3:]}):
        yield start | dict.fromkeys(counters, number)
    for first, second in combinations(counters[:3], 2):
        for pair in ((1, 2), (2, 1), (1, -1)):
            yield start | {first: Fraction(pair[0]), second: Fraction(pair[1])}


def _long_ranges(trial: Trial, start: Point) -> Iterator[Point]:
    """A closed form often holds only up to the integrand's first kink, or for half a period."""
    content = trial.goal.both
    if not content.has(*JUMPS, *CORNERS, sympy.Piecewise) and not (
        judge.has_kinks(content) and oscillates(content)
    ):
        return
    if any(symbol.name.startswith("#") for symbol in trial.sampler.symbols):
        return  # sample functions are smooth, and slow to integrate
    ends = unknowns(sympy.Tuple(*(node.limits[0][1:] for node in content.atoms(sympy.Integral))))
    beyond = min(max(trial.sampler.landmarks[-1], Fraction(5)), Fraction(100)) * Fraction(137, 100)
    for symbol in [symbol for symbol in ordered(ends) if symbol.is_real and not symbol.is_integer][:2]:
        for value in (Fraction(43, 10), beyond, -beyond):
            yield start | {symbol: value}


def _edges(trial: Trial, start: Point) -> Iterator[Point]:
    """A series stops converging near the ends of its symbol's range."""
    in_series = [node for node in trial.goal.both.atoms(sympy.Sum) if node.has(sympy.oo)]
    for symbol in ordered(unknowns(sympy.Tuple(*in_series))):
        low, high = trial.sampler.interval(symbol, start)
        if low is not None and high is not None and not symbol.is_integer:
            yield from (start | {symbol: end - (2 * end - low - high) / 60} for end in (high, low) if end)


def _other_roots(trial: Trial, _: Point) -> Iterator[Point]:
    """Newton's method finds the root nearest to its first guess."""
    for symbol, _relation in trial.branch.unsolved[:2]:
        if symbol.is_real:
            has_others = len(trial.sampler.symbols) > 1
            for start in trial.visited[: 3 if has_others else 1]:
                yield from (start | {symbol: guess} for guess in _GUESSES)


def _past_kinks(trial: Trial, start: Point) -> Iterator[Point]:
    """Looks for the other sign of whatever stands under a modulus, and visits the jumps."""
    content, symbols = trial.goal.both, trial.sampler.symbols
    if trial.goal.sign != "=" or trial.branch.unsolved or not all(symbol.is_real for symbol in symbols):
        return
    for symbol in symbols if content.has(*JUMPS) else ():
        yield from (start | {symbol: Fraction(whole)} for whole in (0, 1))
    for node in ordered(content.atoms(sympy.sign, *CORNERS))[:4]:
        inside = node.args[0] - sum(node.args[1:2])
        if inside.has(sympy.I) or not unknowns(inside) or not unknowns(inside) <= start.keys():
            continue
        try:
            signs = {evaluate(inside, values_at(point, trial.branch)).real > 0 for point in trial.visited}
        except Undefined:
            continue
        if len(signs) == 1:
            same_sign = Trial(
                Relation(sympy.S.Zero, "<=", inside if True in signs else -inside), trial.branch
            )
            yield from (orders.descend(same_sign, point, 0, floor=-1e-3) for point in trial.visited[:2])


def _off_the_axis(trial: Trial, start: Point) -> Iterator[Point]:
    """Logarithms and roots change their branch beyond an imaginary part of pi."""
    if trial.sampler.is_costly or (trial.goal.sign == "=" and not judge.has_kinks(trial.goal.both)):
        return
    for symbol in trial.sampler.symbols:
        for size in (Fraction(41, 10), 7 * trial.sampler.landmarks[-1]) if not symbol.is_real else ():
            yield from (start | {symbol: (Fraction(7, 10), sign * size)} for sign in (1, -1))
