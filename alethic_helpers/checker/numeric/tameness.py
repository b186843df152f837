"""The shapes of formula that trials may speak for. Any other is `unchecked`, however many trials it passes.

Two analytic sides that agree at a few ordinary points agree everywhere. That argument needs a formula with no far
kink or cut, no rare whole number and no term too small to see; and an estimate needs one whose growth shows early.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm, log2

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.trees import KINKS, find, is_whole_power, parts, rational, relations

WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
FLATTENING = ("exp", "sinh", "cosh", "tanh", "coth", "sech", "csch", "erf", "erfc", "zeta")
_SLOW = ("ln", "asinh", "acosh", "atanh", "acoth")
_INVERSES = ("asin", "acos", "atan", "asinh", "acosh", "atanh", "acoth")
_MAX_DEGREE = 24
_MAX_NESTING = 3
_MAX_PERIOD = 36  # the trials go through more whole numbers than this, one by one


def _varies(term: Term) -> bool:
    return bool(term.loose) or any(not name.startswith("#figure") for name in term.free)


def is_tame(goal: Term, sorts: Mapping[str, str]) -> bool:
    return (
        _degree(goal) <= _MAX_DEGREE
        and _nesting(goal) <= _MAX_NESTING
        and all(map(_has_plain_zeros, _turning(goal)))
        and all(_keeps_off_the_cut(one, sorts) for one in _cuts(goal))
        and _has_short_period(goal, sorts)
    )


def grows_plainly(body: Term) -> bool:
    """As powers, exponentials and one logarithm do, whose order among each other is settled early."""
    steep = [one.args[-1] for one in find(("pow", *FLATTENING, *WAVES, *KINKS - {"abs"}), body)]
    steep += [one.args[0] for one in find(("max", "min"), body)]
    sums = [one for one in find("add", *steep) if one.loose]
    return (
        _degree(body) <= _MAX_DEGREE
        and _slowness(body) <= 3
        and all(_slowness(one) <= 2 for one in steep)
        and not any(one.loose for one in find(_SLOW, *sums))
    )


def _degree(term: Term) -> Fraction:
    """The highest power that anything variable is raised to."""
    if not _varies(term):
        return Fraction(0)
    inner = max((_degree(arg) for arg in term.args), default=Fraction(1))
    power = rational(term.args[1]) if term.op == "pow" else None
    return max(inner * abs(power) if power else inner, inner, Fraction(1))


def _nesting(term: Term) -> int:
    """Of functions inside functions. A square root or a modulus is checked by the kinks and the cuts."""
    if not _varies(term):
        return 0
    is_function = term.op in (*WAVES, *FLATTENING, *_SLOW, *_INVERSES, "floor", "ceil", "fact", "gamma")
    return is_function + max(map(_nesting, term.args), default=0)


def _slowness(term: Term) -> float:
    """A square root counts one, and a logarithm two; a root of a logarithm is far slower than the reverse."""
    if not term.loose:
        return 0
    inner = max(map(_slowness, term.args), default=0)
    power = (
        rational(term.args[1])
        if term.op in ("pow", "root")
        else Fraction(1, 2)
        if term.op == "sqrt"
        else None
    )
    power = 1 / power if power and term.op == "root" else power
    if power and abs(power) < 1:
        return inner - log2(abs(power)) + 2 * any(one.loose for one in find(_SLOW, term))
    return inner + 2 * (term.op in _SLOW)


def is_squared(kink: Term, term: Term) -> bool:
    """|z|^2 has no kink."""
    users = [part for part in parts(term) if kink in part.args]
    return kink.op == "abs" and bool(users) and all(map(_is_even_power, users))


def _is_even_power(term: Term) -> bool:
    return term.op == "pow" and (rational(term.args[1]) or Fraction(1)) % 2 == 0


def _turning(goal: Term) -> Iterator[Term]:
    """The parts whose value decides which of several formulas holds, and those that can hide a dip in an inequality."""
    is_limit = bool(find("lim", goal))  # an expansion is stated as a limit of absolute values
    for one in find({*KINKS, *_INVERSES}, goal):
        if one.op == "cases":
            yield from (side for test in one.args[1::2] for part in relations(test) for side in part.args)
        elif one.op != "abs" or not (is_limit or is_squared(one, goal)):
            yield from one.args
    for argument in () if is_limit else _cuts(goal):
        yield from (one.args[0] for one in find("pow", argument) if _is_even_power(one))
    if not is_limit and any(one.op in ("lt", "le") for one in relations(goal)):
        yield from (one.args[-1] for one in find(("div", *WAVES, *FLATTENING, *_SLOW), goal))


def _has_plain_zeros(term: Term) -> bool:
    """The trials can solve for them, and they are not close together."""
    functions = [one for one in find((*WAVES, *FLATTENING, *_SLOW), term) if _varies(one)]
    return (
        _degree(term) <= 2
        and _nesting(term) <= 1
        and all(_degree(one) <= 1 or not find("add", one) for one in functions)
    )


def _cuts(goal: Term) -> Iterator[Term]:
    for one in find(("sqrt", "ln", "root", "pow", "arg", *_INVERSES), goal):
        if not is_whole_power(one) and _varies(one.args[0]):
            yield one.args[0]


def _keeps_off_the_cut(argument: Term, sorts: Mapping[str, str]) -> bool:
    """A complex argument must turn at a steady rate, so that ordinary points lie on both sides of the cut."""
    if not find("i", argument) and all(sorts.get(name) != "complex" for name in argument.free):
        return True
    phases = [one.args[0] for one in find((*FLATTENING, *WAVES), argument) if _varies(one)]
    return all(
        part.op in ("num", "pi", "i", "var", "bound", "mul", "neg", "add")
        or (part.op == "div" and not _varies(part.args[1]))
        for part in parts(*phases)
    ) and all(_degree(one) <= 2 for one in find("add", argument))


def _has_short_period(goal: Term, sorts: Mapping[str, str]) -> bool:
    wholes = {name for name in goal.free if sorts.get(name) == "integer"}
    periodic = [
        one
        for one in find(("floor", "ceil", "mod", "nmod", "exp", "pow", *WAVES), goal)
        if one.free & wholes and _is_periodic(one)
    ]
    numbers = [Fraction(one.name) for one in find("num", *periodic)]
    period = lcm(*(one.numerator * one.denominator for one in numbers if one))
    is_stepped = any(one.op in ("floor", "ceil", "mod", "nmod") for one in periodic)
    names = wholes & frozenset().union(*(one.free for one in periodic))
    return period <= _MAX_PERIOD and not (is_stepped and len(names) > 1 and period > 4)


def _is_periodic(term: Term) -> bool:
    if term.op == "pow":
        return _varies(term.args[1]) and bool(find(("neg", "i"), term.args[0])) and not term.args[0].free
    return term.op in ("floor", "ceil", "mod", "nmod") or bool(
        find("pi", term) and (term.op != "exp" or find("i", term))
    )
