"""Where a search that found nothing still earns no `tested`, because its points cannot stand for the rest."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, pairwise, product
from math import lcm

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, number, substitute
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.plans import Root
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.reach import search_out_of_reach
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.tameness import WAVES
from alethic_helpers.checker.numeric.thresholds import Survives, has_threshold, may_vanish
from alethic_helpers.checker.numeric.values import Undecided, Undefined, ball, fraction, size
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.trees import (
    EVALUATED,
    find,
    is_whole_power,
    parts,
    relations,
    replaced,
)

_POLYNOMIAL = ("num", "var", "add", "mul", "neg", "div")
_LONGEST_BEAT = 24  # in periods of one wave
_GRID = sorted(
    {Fraction(at, 8) for at in range(1, 80)}
    | {Fraction(3, 2) ** at for at in range(-60, 60)}
    | {Fraction(10) ** at for at in range(-300, 301, 5)}
)


def blind_spot(space: Space, seen: Sequence[Point], survives: Survives) -> Reason | None:
    model = space.model
    kinds = {relation.op for relation in relations(model.goal)}
    has_choice = any(point.chosen for point in seen)
    if kinds & {"ne", "nmod"} and has_choice:
        return reason("sampled_inequation")
    if kinds & {"lt", "le"} and (model.samples or find("call", model.goal)):
        return reason("order_of_functions")
    if model.is_sampled_far_out:
        return reason("function_far_out")
    if model.has_narrow_range or any("integer" in model.kinds[name] for name in model.samples):
        return reason("special_values")
    if why := search_out_of_reach(model, seen):
        return why
    if has_threshold(model, survives) or _has_singular_recurrence(model, survives):
        return reason("special_values")
    if _has_irrational_steps(space, seen[0]):
        return reason("beyond_precision")
    if kinds & {"lt", "le"} and not _bears_any_phase(space, seen):
        return reason("waves")
    return reason("search_incomplete") if misses_roots(space, seen) else None


def _has_singular_recurrence(model: Model, survives: Survives) -> bool:
    """Where its leading coefficient vanishes, a sequence may jump."""
    wholes = {name for name in model.generic if model.sorts[name] == "integer"}
    groups = (group for group in model.regular if any(one.free & wholes for one in group))
    return any(may_vanish(one, model, survives) for group in groups for one in group if not find("call", one))


def _is_bounded(space: Space, point: Point, term: Term) -> bool:
    """Within a range that the trials cover."""
    ranges = (space.range_of(point, name) for name in find("var", term))
    return all(low is not None and high is not None and high - low <= 400 for low, high in ranges)


def _has_irrational_steps(space: Space, point: Point) -> bool:
    """The first whole number at which two such floors differ can be astronomically large."""
    steps = [
        one
        for one in find(("floor", "ceil"), space.model.goal)
        if one.free
        and not (
            _is_bounded(space, point, one)
            and all(space.kind_of(name) == "integer" for name in find("var", one))
        )
    ]
    return any(
        part.op not in _POLYNOMIAL and not is_whole_power(part)
        for one in steps
        for part in parts(one.args[0])
    )


def _bears_any_phase(space: Space, seen: Sequence[Point]) -> bool:
    """Far out, a wave may be at any height. That is no loss where the whole has a period, which the points cover."""
    goal = space.model.goal
    waves = [
        one
        for one in find(WAVES, goal)
        if one.free and not one.loose and not _is_bounded(space, seen[0], one)
    ]
    moving = frozenset().union(*(wave.free for wave in waves))
    is_plain = all(part.op in _POLYNOMIAL for wave in waves for part in parts(wave.args[0])) and all(
        space.kind_of(name) != "integer" for name in find("var", *waves)
    )
    numbers = (Fraction(one.name) for wave in waves for one in find("num", wave))
    is_plain = is_plain and lcm(*(one.numerator * one.denominator for one in numbers if one)) <= _LONGEST_BEAT
    if not waves or (is_plain and replaced(goal, dict.fromkeys(waves, ZERO)).free.isdisjoint(moving)):
        return True
    if len(waves) > 4 or any(wave.op not in ("sin", "cos") for wave in waves):
        return False
    for point in seen:
        with suppress(Undefined, Undecided):
            far = [wave for wave in waves if size(point.value(wave.args[0])) > 20]
            for heights in product((ONE, -ONE, ZERO), repeat=len(far)):
                if point.evaluator.truth(replaced(goal, dict(zip(far, heights, strict=True)))) is False:
                    return False
    return True


def misses_roots(space: Space, seen: Sequence[Point]) -> bool:
    """Newton's method finds one root at a time, and no double root. So the changes of sign are counted."""
    for plan in space.plans:
        own = [point for point in seen if point.plan is plan]
        for root in {how for how in plan.solved.values() if isinstance(how, Root) and not how.coefficients}:
            unknown, gap = root.unknowns[0], root.gaps[0]
            if not own or unknown.op != "var" or "complex" in space.kind_of(unknown) or find(EVALUATED, gap):
                return True
            if not _is_bounded(space, own[0], unknown) and any(
                unknown.name in one.free for one in find((*WAVES, "i"), gap)
            ):
                return True
            for start in islice(own, 3):
                alike = [
                    one
                    for one in own
                    if all(
                        one.chosen.get(key) == value
                        for key, value in start.chosen.items()
                        if key is not unknown
                    )
                ]
                found = {float(fraction(one.value(unknown))) for one in alike}
                if _crossings(space, start, unknown, gap) > len(found):
                    return True
    return False


def _crossings(space: Space, point: Point, unknown: Term, gap: Term) -> int:
    """A dip that nearly reaches zero counts as one, too."""
    (low, high), values = space.range_of(point, unknown), []
    places = [*(-one for one in _GRID[::-1]), *_GRID]
    if low is not None and high is not None:
        places = [low + (high - low) * Fraction(at, 400) for at in range(1, 400)]
    for place in (one for one in places if (low is None or one > low) and (high is None or one < high)):
        with suppress(Undefined, Undecided):
            value = ball(point.value(substitute(gap, {unknown.name: number(place)})))
            value = value.real + value.imag  # a real equation may have been multiplied by i
            values += [value] if not value.contains(0) else []
    dips = sum(
        abs(b) < min(abs(a), abs(c)) / 3 and a * b > 0 and b * c > 0
        for a, b, c in zip(values, values[1:], values[2:], strict=False)
    )
    return int(dips + sum(a * b < 0 for a, b in pairwise(values)))
