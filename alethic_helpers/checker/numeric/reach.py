"""The formulas that points and estimates can speak for.

A search looks at the scales that ordinary formulas have. A large constant, a logarithm of a logarithm or a kink that
moves can put a fault where it never looks, so such a formula is neither `tested` nor refuted by an estimate.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, number, opened, substitute
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.tameness import FLATTENING, WAVES, grows_plainly, is_squared, is_tame
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, may_be_zero, size
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.trees import (
    EVALUATED,
    KINKS,
    find,
    is_endless,
    is_whole_power,
    joined,
    parts,
    rational,
    relations,
)

_ARITHMETIC = frozenset(("num", "pi", "i", "var", "bound", "add", "mul", "neg", "div"))
_BRANCHING = KINKS | {"asin", "acos", "atan", "asinh", "acosh", "atanh"}
_ORDINARY = 12  # the largest constant that the trials cover on both sides
_IN_LIMITS = 10**6  # a limit is followed much further
_VISIBLE = 20  # past this, what an exponential has left can be below the working precision
_FAINT = 1e-7  # its square is still seen
_LARGEST = 1e25  # and so can a unit beside this


def estimate_out_of_reach(goal: Term, point: Point) -> Reason | None:
    """For the values that have no enclosure: limits, and sums and integrals without end."""
    for total in find(EVALUATED, goal):
        if total.op == "lim" or is_endless(total):
            is_nested = bool(find(EVALUATED, total.args[0]))  # each value is dear, so it is not followed far
            most = _IN_LIMITS if total.op == "lim" and not is_nested else _ORDINARY
            if any(_weight(one, point) > most for one in _arguments(total.args[0]) if one.loose or one.free):
                return reason("far_constant")
            if any(
                not 1e-40 < value < 1e40
                for name in find("var", total)
                for value in _sizes(name, [point])
                if value
            ):
                return reason("far_constant")
            bases = [one.args[0] for one in find("pow", total) if one.args[1].loose and one.args[0].free]
            bases += [one.args[0] for one in find(WAVES, total) if find("fact", one) and one.loose]
            if any(_weight(base, point) > _ORDINARY for base in bases):
                return reason("far_constant")
            if not grows_plainly(total.args[0]) or (
                is_nested and total.op == "lim" and any(one.loose for one in find("ln", total))
            ):
                return reason("slow_growth")
    return None


def search_out_of_reach(model: Model, seen: Sequence[Point]) -> Reason | None:
    goal, point, sorts = model.goal, seen[0], model.sorts
    is_order = bool(point.chosen) and any(one.op in ("lt", "le") for one in relations(goal))
    sensitive = [*_arguments(goal), *(side for one in relations(goal) for side in one.args)] * is_order
    if find("lim", goal):  # an expansion is stated as a limit of absolute values
        sensitive, branching = [], find(_BRANCHING - {"abs"}, goal)
    else:
        branching = [one for one in find(_BRANCHING, goal) if not is_squared(one, goal)]
    sensitive += [arg for one in branching for arg in (*one.args, *_arguments(one))]
    sensitive += [arg for one in find("int", goal) if one.free for arg in _arguments(one.args[0])]
    sensitive = [one for one in sensitive if one.free or one.loose]
    sensitive += [arg for one in find("binom", goal) if one.free or one.loose for arg in one.args]
    if any(_weight(one, point) > _ORDINARY for one in sensitive):
        return reason("far_constant")
    if any(_weight(arg, point) > _IN_LIMITS for call in find("call", goal) for arg in call.args):
        return reason("far_constant")
    stated = joined("and", [goal, *model.facts])
    if is_flattened(stated, seen) or _has_extreme_numbers(goal, point) or _has_hidden_remainder(goal, seen):
        return reason("beyond_precision")
    if _is_finer_than_quadrature(goal, point):
        return reason("beyond_precision")
    if point.chosen and not all(is_tame(one, sorts) for one in (goal, *model.facts)):
        return reason("unusual_shape")
    if _has_faint_term(goal, seen):
        return reason("beyond_precision")
    if is_order and not find("lim", goal) and _is_wide(goal, sorts):
        return reason("wide_inequality")
    if model.samples and _samples_mislead(goal):
        return reason("special_values")
    if any(all(_has_faint_part(total, one) for one in seen[:3]) for total in find(EVALUATED, goal)):
        return reason("beyond_precision")
    if _has_rare_cases(stated, sorts) or any(map(_has_moving_kink, find(EVALUATED, goal))):
        return reason("special_values")
    return estimate_out_of_reach(goal, point)


def _arguments(term: Term) -> Iterator[Term]:
    """The parts whose constants say where something happens, unlike a factor before the whole."""
    for part in parts(term):
        if part.op == "add":
            yield part
        elif part.op == "pow":
            yield from part.args if rational(part.args[1]) is None else ()
        elif part.op not in _ARITHMETIC and part.op not in (
            "eq",
            "lt",
            "le",
            "and",
            "or",
            "sqrt",
            *EVALUATED,
        ):
            yield from part.args


def _weight(term: Term, point: Point) -> float:
    """How far from one its constants can put a place of interest."""
    if (value := rational(term)) is not None:
        return float(min(max(abs(value.numerator), value.denominator), 10**30))
    inner = [_weight(arg, point) for arg in term.args]
    weight = math.prod(inner) if term.op in ("mul", "div") else max(inner, default=1.0)
    if term.op == "pow" and (power := rational(term.args[1])) is not None:
        weight = inner[0] if inner[1] <= _ORDINARY and power.denominator < 4 else weight
    if term.args and not term.free and not term.loose and not find("inf", term):
        with suppress(Undefined, Undecided):
            if term.op not in ("mul", "div", "neg") and not may_be_zero(found := point.value(term)):
                weight = max(weight, float(size(found)), float(1 / size(found)))
    return weight


def _sizes(term: Term, seen: Sequence[Point]) -> Iterator[Value]:
    for point in seen if term.free else seen[:1]:
        with suppress(Undefined, Undecided):
            yield size(point.value(term))


def is_flattened(stated: Term, seen: Sequence[Point]) -> bool:
    """As tanh(1000), which no working precision tells from 1, or the tail that a finite integral leaves out."""
    ends = [
        opened(total, end)
        for total in find(("int", "sum"), stated)
        for end in total.args[1:]
        if not (total.loose or find("inf", end))
    ]
    for end in (one for one in ends if not one.free):
        with suppress(Undefined, Undecided):
            if not may_be_zero(value := seen[0].value(end)) and size(value) < 1 / _LARGEST:
                return True
    for part in find((*FLATTENING, "pow", "fact"), stated, *ends):
        argument = part.args[-1]
        if part.op == "pow" and rational(argument) is not None and part not in find("pow", *ends):
            continue
        most = math.sqrt(_VISIBLE) if part.op in ("erf", "erfc") else _VISIBLE
        if not argument.loose and min(_sizes(argument, seen), default=0) > most:
            return True
        if any(one.free and _weight(one, seen[0]) > _VISIBLE for one in find("add", argument)):
            return True
    return False


def _has_extreme_numbers(goal: Term, point: Point) -> bool:
    """Beside one, the terms that matter may be lost. Alone as a factor, it only sets a unit."""
    inside = parts(*_arguments(goal), *(one for one in find("sqrt", goal) if not one.free))
    closed = (one for one in inside if not one.free and not one.loose and not find({"inf", *EVALUATED}, one))
    return any(
        value > _LARGEST or 1e-60 < value < 1 / _LARGEST or (one.op == "pow" and 0 < value < 1 / _LARGEST)
        for one in closed
        for value in _sizes(one, [point])
    )


def _is_finer_than_quadrature(goal: Term, point: Point) -> bool:
    """An integral over a kink is known to a few digits only, too few to tell a function's value from a near constant."""
    if not any(
        one.loose and not is_squared(one, total) for total in find("int", goal) for one in find(KINKS, total)
    ):
        return False
    return any(_weight(one.args[0], point) > _ORDINARY / 2 for one in find((*FLATTENING, *WAVES), goal))


def _has_hidden_remainder(goal: Term, seen: Sequence[Point]) -> bool:
    """A sum of bells, or a bell with a quick wave on it, is a simple formula plus less than any tolerance."""
    for total in (one for one in find(("int", "sum"), goal) if is_endless(one) and not one.loose):
        bells = [
            part.args[-1]
            for part in find(("exp", "pow"), total)
            if any(power.args[0].loose for power in find("pow", part.args[-1]))
        ]
        bells += [part.args[0] for part in find(("cosh", "sech"), total) if part.loose]
        bells += [
            part
            for part in find("add", *(one.args[1] for one in find("div", total)))
            if total.op == "sum"
            and find("pow", part)
            and math.prod(_weight(one, seen[0]) for one in part.args) > _ORDINARY
        ]
        below = find("add", *(one.args[1] for one in find("div", total)))
        bells += [one for one in find(("exp", "pow"), *below) if total.op == "sum" and one.args[-1].loose]
        if bells and total.op == "sum":
            return True
        for bell, wave in product(bells, (one.args[0] for one in find(WAVES, total) if one.loose)):
            rate = opened(total.with_args(wave * wave / bell, *total.args[1:]), ONE)
            if not rate.loose and min(_sizes(rate, seen), default=0) > 2 * _VISIBLE:
                return True
    return False


def _samples_mislead(goal: Term) -> bool:
    """A sample function keeps clear of kinks and zeros that another function would meet."""

    def is_expansion(limit: Term) -> bool:
        return limit.args[0].op == "mul" and limit.args[0].args[0].op == "abs"

    for total in (one for one in find(EVALUATED, goal) if not (one.op == "lim" and is_expansion(one))):
        places = [one for one in find({"sqrt", *KINKS}, total) if not is_squared(one, total)]
        places += [one.args[1] for one in find("div", total) if total.op == "lim"]
        if any(name.startswith("#") for one in places for name in one.free):
            return True
    return False


def _has_rare_cases(stated: Term, sorts: Mapping[str, str]) -> bool:
    """As the pseudoprimes among the whole numbers, or a branch cut that lies off the axes."""
    cuts = [one for one in find(("sqrt", "ln", "root", "pow"), stated) if not is_whole_power(one)]
    return any(one.args[2].free for one in find(("mod", "nmod"), stated)) or any(
        sorts.get(name) == "complex"
        for one in cuts
        for part in find(("add", *FLATTENING, *WAVES), one.args[0])
        for name in part.free
    )


def _moving(term: Term) -> Term:
    return substitute(term, dict.fromkeys(term.free, Term("bound", name="0")))


def _is_wide(goal: Term, sorts: Mapping[str, str]) -> bool:
    """An inequality that may fail at one tuple of whole numbers, in a corner of many dimensions, or very far out."""
    is_strict = bool(find("lt", goal))  # then one point, where its sides touch, is enough
    wholes = {name for name in goal.free if sorts.get(name) == "integer"}
    return (
        len(wholes) > 1
        or len(goal.free) > 3
        or (
            is_strict
            and (len(goal.free) > 1 or len({one.args[0] for one in find(WAVES, goal) if one.free}) > 1)
        )
        or not grows_plainly(_moving(goal))
        or any(one.free - wholes or (one.free and find("neg", one)) for one in find(EVALUATED, goal))
        or any(sorts.get(name) == "complex" for one in find(("exp", *WAVES), goal) for name in one.free)
        or any(
            not one.free.isdisjoint(wholes) for one in find((*WAVES, "floor", "ceil", "sum", "prod"), goal)
        )
    )


def _has_moving_kink(total: Term) -> bool:
    """The formula for an integral or a sum changes where a kink enters its range."""
    body = total.args[0]
    kinks = [one for one in find(KINKS, body) if not is_squared(one, body)]
    kinks += [one for one in find("sqrt", body) if one.args[0].op == "pow"]
    return total.op != "lim" and any(one.loose and (one.free or find("call", one)) for one in kinks)


def _has_faint_term(goal: Term, seen: Sequence[Point]) -> bool:
    """Beside an estimate, a term that is small at every point may be wrong."""
    totals = find(EVALUATED, goal)
    if not any(one.op in ("int", "lim") or is_endless(one) for one in totals):
        return False
    for total in (one for one in find("add", goal) if not one.loose):
        peaks = [max(_sizes(arg, seen), default=0) for arg in total.args if not find(EVALUATED, arg)]
        scale = max([*peaks, *_sizes(total, seen)], default=0)
        if any(0 < peak < _FAINT * scale for peak in peaks):
            return True
    return False


def _has_faint_part(total: Term, point: Point) -> bool:
    """A term of an integrand, or an argument in it, that is everywhere too small to show in the value."""
    if total.op not in ("int", "sum") or total.loose:
        return False
    low, high = total.args[1:]
    if is_endless(total) or total.op == "sum":
        start, step = (ZERO if find("inf", low) else low), 1 if total.op == "sum" else Fraction(7, 10)
        places = [start + number(step * at) for at in (0, 1, 2, 3, 5)]
    else:
        places = [low + (high - low) * number(Fraction(at, 23)) for at in (3, 8, 12, 15, 20)]

    def peak(part: Term) -> float:
        values = (opened(total.with_args(part, low, high), place) for place in places)
        return float(max((one for value in values for one in _sizes(value, [point])), default=1))

    for part in (
        one for one in parts(total.args[0]) if one.loose == 1 and not find(EVALUATED, total.args[0])
    ):
        if part.op == "add" or part.op in (*WAVES, *FLATTENING):
            peaks = [one for one in map(peak, part.args) if one] + [1] * (part.op != "add")
            if peaks and min(peaks) < max(peaks) * _FAINT:
                return True
    return False
