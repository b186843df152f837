"""The formulas that points and estimates can speak for.

A search looks at the scales that ordinary formulas have. A large constant, a logarithm of a logarithm or a kink that
moves can put a fault where it never looks, so such a formula is neither `tested` nor refuted by an estimate.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from alethic_helpers.checker.kernel.terms import Term, opened
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.values import Undecided, Undefined, may_be_zero, size
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.trees import EVALUATED, KINKS, find, parts, rational, relations

WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
_ARITHMETIC = frozenset(("num", "pi", "i", "var", "bound", "add", "mul", "neg", "div"))
_BRANCHING = KINKS | {"asin", "acos", "atan"}
_FLATTENING = ("exp", "sinh", "cosh", "tanh", "coth", "sech", "csch", "erf", "erfc", "zeta")
_ORDINARY = 12  # the largest constant that the trials cover on both sides
_IN_LIMITS = 10**6  # a limit is followed much further
_VISIBLE = 30  # past this, what an exponential or an erf has left can be below the working precision


def estimate_out_of_reach(goal: Term, point: Point) -> Reason | None:
    """For the values that have no enclosure: limits, and sums and integrals without end."""
    for total in find(EVALUATED, goal):
        if total.op == "lim" or _is_endless(total):
            most = _IN_LIMITS if total.op == "lim" else _ORDINARY
            if any(_weight(one, point) > most for one in _arguments(total.args[0]) if one.loose or one.free):
                return reason("far_constant")
            bases = (one.args[0] for one in find("pow", total) if one.args[1].loose and one.args[0].free)
            if any(_weight(base, point) > _ORDINARY for base in bases):
                return reason("far_constant")
            if _has_nested_logarithms(total):
                return reason("slow_growth")
    return None


def search_out_of_reach(goal: Term, point: Point, sorts: Mapping[str, str]) -> Reason | None:
    is_order = bool(point.chosen) and any(one.op in ("lt", "le") for one in relations(goal))
    sensitive = [*_arguments(goal), *(side for one in relations(goal) for side in one.args)] * is_order
    if find("lim", goal):  # an expansion is stated as a limit of absolute values
        sensitive, branching = [], find(_BRANCHING - {"abs"}, goal)
    else:
        branching = [one for one in find(_BRANCHING, goal) if not _is_squared(one, goal)]
    sensitive += [arg for one in branching for arg in (*one.args, *_arguments(one))]
    if any(_weight(one, point) > _ORDINARY for one in sensitive if one.free or one.loose):
        return reason("far_constant")
    if any(_weight(arg, point) > _IN_LIMITS for call in find("call", goal) for arg in call.args):
        return reason("far_constant")
    if _is_flattened(goal, point):
        return reason("beyond_precision")
    if is_order and not find("lim", goal) and _is_wide(goal, sorts):
        return reason("wide_inequality")
    if any(_has_special_values(total, point, sorts) for total in find(EVALUATED - {"lim"}, goal)):
        return reason("special_values")
    return estimate_out_of_reach(goal, point)


def _is_endless(total: Term) -> bool:
    return bool(find("inf", *total.args[1:]))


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


def _has_nested_logarithms(term: Term) -> bool:
    return any(inner.free or inner.loose for outer in find("ln", term) for inner in find("ln", *outer.args))


def _is_squared(kink: Term, term: Term) -> bool:
    """|z|^2 has no kink."""
    users = [part for part in parts(term) if kink in part.args]
    return (
        kink.op == "abs"
        and bool(users)
        and all(one.op == "pow" and (rational(one.args[1]) or Fraction(1)) % 2 == 0 for one in users)
    )


def _is_flattened(goal: Term, point: Point) -> bool:
    """As tanh(1000), which no working precision tells from 1, or the tail that a finite integral leaves out."""
    ends = [
        opened(total, end)
        for total in find(("int", "sum"), goal)
        for end in total.args[1:]
        if not (total.loose or end.free or find("inf", end))
    ]
    for part in find((*_FLATTENING, "pow"), goal, *ends):
        argument = part.args[-1]
        if part.op == "pow" and (rational(argument) is not None and not part.args[0].free):
            continue  # a power of ten sets a unit
        if not argument.loose and not argument.free:
            with suppress(Undefined, Undecided):
                if size(point.value(argument)) > _VISIBLE:
                    return True
        elif argument.op == "add" and _weight(argument, point) > _VISIBLE:
            return True
    # A sum of Gaussians is a simple formula plus a remainder that is smaller than any tolerance.
    sums = [total for total in find("sum", goal) if _is_endless(total)]
    return any(
        power.args[0].loose for part in find(("exp", "pow"), *sums) for power in find("pow", part.args[-1])
    )


def _is_wide(goal: Term, sorts: Mapping[str, str]) -> bool:
    """An inequality that may fail at one tuple of whole numbers, in a corner of many dimensions, or very far out."""
    wholes = {name for name in goal.free if sorts.get(name) == "integer"}
    return (
        len(wholes) > 1
        or len(goal.free) > 3
        or _has_nested_logarithms(goal)
        or any(
            not one.free.isdisjoint(wholes) for one in find((*WAVES, "floor", "ceil", "sum", "prod"), goal)
        )
    )


def _has_special_values(total: Term, point: Point, sorts: Mapping[str, str]) -> bool:
    """Whether the formula for an integral or a sum can change at values of a parameter that no trial is aimed at."""
    body = total.args[0]
    kinks = [one for one in find(KINKS, body) if not _is_squared(one, body)]
    kinks += [one for one in find("sqrt", body) if one.args[0].op == "pow"]
    if any(one.loose and (one.free or find("call", one)) for one in kinks):
        return True
    phases = [one.args[0] for one in find(WAVES, body) if one.loose]
    phases += [one.args[0] for one in find("exp", body) if one.loose and find("i", one)]
    has_harmonics = any(sorts.get(name) == "integer" for phase in phases for name in phase.free)
    if has_harmonics and any(_weight(phase, point) > 2 or find("pow", phase) for phase in phases):
        return True
    rates = (one for one in find("add", body) if one.free and not one.loose and _is_endless(total))
    return any(part.op not in (*_ARITHMETIC, "pow", "sqrt") for rate in rates for part in parts(rate))
