"""Real intervals by their two ends. A ball cannot hold e^x over a wide range of x without also holding zero."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import acb, arb

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.numeric.values import Undecided, Value, ball
from alethic_helpers.checker.trees import rational

Interval = tuple[Any, Any]  # two exact arbs


def _hull(*values: Any) -> Interval:
    if not all(value.is_finite() for value in values):
        raise Undecided
    return min(value.lower() for value in values), max(value.upper() for value in values)


def _interval(term: Term, value_of: Callable[[Term], Value]) -> Interval:
    op = term.op
    exponent = rational(term.args[1]) if op == "pow" else None
    if not term.loose or (op not in ("add", "mul", "neg", "exp", "sinh", "cosh", "sqrt") and not exponent):
        value = ball(value_of(term))
        if not value.imag.is_zero():
            raise Undecided
        return _hull(value.real)
    (low, high), *others = (_interval(arg, value_of) for arg in term.args)
    if op == "add":
        return reduce(lambda a, b: _hull(a[0] + b[0], a[1] + b[1]), others, (low, high))
    if op == "mul":
        return reduce(lambda a, b: _hull(*(x * y for x in a for y in b)), others, (low, high))
    if op == "neg":
        return -high, -low
    if op in ("cosh", "pow") and not (low > 0 or high < 0):  # elsewhere all of these are monotonic
        raise Undecided
    return _hull(
        *(
            end ** ball(value_of(term.args[1])).real if op == "pow" else getattr(end, op)()
            for end in (low, high)
        )
    )


def reciprocal(term: Term, value_of: Callable[[Term], Value]) -> Value:
    low, high = _interval(term, value_of)
    if not (low > 0 or high < 0):
        raise Undecided
    return acb(arb(1 / low).union(1 / high))
