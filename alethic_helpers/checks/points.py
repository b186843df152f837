"""Seeded random points that meet a branch's conditions, and the test of a relation at one of them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import sympy
from mpmath import mp

from alethic_helpers.checks.evaluate import Number, evaluate, is_costly, is_real
from alethic_helpers.checks.infinite import Diverges, Unconfirmed, Undefined, Values
from alethic_helpers.checks.nodes import Expr, Figure, Relation, ordered, together, unknowns

DIGITS = 40
Point = dict[Expr, "Fraction | tuple[Fraction, Fraction]"]  # a pair is a complex number


@dataclass
class Branch:
    """One family of solutions of the premises. Everything in it is written in the free symbols.

    Besides orders, a condition may have the sign `real` or `integer`, or be an equation to check.
    """

    solved: dict[Expr, Expr] = field(default_factory=dict)
    conditions: list[Relation] = field(default_factory=list)
    unsolved: list[tuple[Expr, Relation]] = field(default_factory=list)  # found by Newton's method
    aside: str = ""  # what would rule the branch out, if it is one that people leave out tacitly
    forced_to_zero: list[Expr] = field(default_factory=list)

    def symbols(self, *more: Expr) -> list[Expr]:
        relations = [*self.conditions, *(relation for _, relation in self.unsolved)]
        return ordered(unknowns(sympy.Tuple(together(relations), *more)))


def _number(value: Fraction | tuple[Fraction, Fraction]) -> Number:
    if isinstance(value, tuple):
        return mp.mpc(*map(_number, value))
    return mp.mpf(value.numerator) / value.denominator


def values_at(point: Point, branch: Branch) -> Values:
    """The point at the working precision. For an unsolved symbol, the point holds only a first guess."""
    values = Values({symbol: _number(value) for symbol, value in point.items()})
    values.is_guarded = not any(isinstance(symbol, Figure) for symbol in point)
    if not branch.unsolved:
        return values
    symbols = [symbol for symbol, _ in branch.unsolved]

    def sides() -> list[tuple[Number, Number]]:
        return [(evaluate(r.left, values), evaluate(r.right, values)) for _, r in branch.unsolved]

    scales = [abs(left) + abs(right) or 1 for left, right in sides()]

    def gaps(*guess: Number) -> list[Number]:
        values.update(zip(symbols, guess, strict=True))
        return [(left - right) / scale for (left, right), scale in zip(sides(), scales, strict=True)]

    try:
        gaps(
            *mp.findroot(
                gaps, [values[symbol] for symbol in symbols], solver="mdnewton", maxsteps=25, tol=mp.eps * 1e4
            )
        )
    except (ArithmeticError, ValueError, TypeError):
        raise Undefined from None
    values.left_reals = False
    for symbol in symbols:
        if abs(values[symbol]) < 1e-9 * abs(_number(point[symbol])) or abs(values[symbol]) > 1e6 * abs(
            _number(point[symbol])
        ):
            raise Undefined  # the trivial root, or one that ran away
    return values


def kind_conditions(symbol: Expr, value: Expr) -> list[Relation]:
    """What it takes for `value` to be of the kind that `symbol` is declared with."""
    zero, found = sympy.S.Zero, []
    if symbol.is_positive or symbol.is_negative:
        signed = value if symbol.is_positive else -value
        found += [] if signed.is_positive else [Relation(zero, "<", signed)]
    elif symbol.is_nonnegative:
        found += [] if value.is_nonnegative else [Relation(zero, "<=", value)]
    else:
        found += [Relation(value, "real", zero)] if symbol.is_real and not value.is_real else []
        found += [Relation(value, "!=", zero)] if symbol.is_zero is False else []
    return found + ([Relation(value, "integer", zero)] if symbol.is_integer and not value.is_integer else [])


def meets(condition: Relation, values: Values) -> bool:
    """A quick test, for conditions. A case too close to call counts as equality."""
    left, right = evaluate(condition.left, values), evaluate(condition.right, values)
    noise = max(mp.eps * 1e10, values.error * 100)
    if condition.sign == "real":
        return is_real(left) and bool(mp.isfinite(left))
    if condition.sign in ("integer", "mod"):
        modulus = evaluate(condition.modulus, values) if condition.sign == "mod" else 1
        quotient = (left - right) / modulus if modulus else mp.mpf(0.5)
        return bool(abs(quotient - mp.nint(quotient.real)) < noise)
    scale = max(abs(left), abs(right))
    if not right and condition.left.is_Add:
        scale = max(abs(evaluate(term, values)) for term in condition.left.args)
    is_equal = bool(left == right or abs(left - right) <= noise * scale < mp.inf)
    if condition.sign in ("=", "~", "!="):
        return is_equal != (condition.sign == "!=")
    if not (is_real(left) and is_real(right)):
        return False
    return condition.sign == "<=" if is_equal else bool(left.real < right.real)


def is_allowed(point: Point, branch: Branch) -> bool:
    try:
        with mp.workdps(DIGITS):
            values = values_at(point, branch)
            values.drops_noise = True  # or 1/0 in disguise would pass for a large number
            return all(_is_of_kind(symbol, values[symbol]) for symbol in point) and all(
                meets(condition, values) for condition in branch.conditions
            )
    except Undefined:
        return False


def _is_of_kind(symbol: Expr, value: Number) -> bool:
    if not symbol.is_real:
        return bool(value or symbol.is_zero is not False)
    if not is_real(value) or (symbol.is_integer and value != mp.nint(value)):
        return False
    value = value.real
    return bool(
        symbol.is_positive is not False
        if value > 0
        else symbol.is_negative is not False
        if value < 0
        else symbol.is_zero is not False
    )


class Sampler:
    """The first points are of order one. Later ones spread out, and visit the numbers that the formulas hold."""

    def __init__(self, branch: Branch, goal: Expr) -> None:
        self.branch = branch
        self.random = random.Random(1)
        self.sign = 0
        self.symbols = branch.symbols(goal)
        content = sympy.Tuple(goal, together(branch.conditions))
        self.figures: Point = {figure: Fraction(figure.name) for figure in ordered(content.atoms(Figure))}
        numbers = {abs(Fraction(number.p, number.q)) for number in content.atoms(sympy.Rational)}
        numbers |= {1 / number for number in numbers if number}
        self.landmarks = sorted((numbers | {Fraction(f.name) for f in self.figures} | {Fraction(1)}) - {0})
        self.bounds = {symbol: self._bounds(symbol) for symbol in self.symbols}
        # A symbol whose bounds hold others is drawn after them.
        self.symbols.sort(key=lambda symbol: sum(len(unknowns(bound)) for _, bound in self.bounds[symbol]))
        self.is_costly = is_costly(content)
        # Quadrature is unreliable far from order one, but sums and limits can be tried past the largest number.
        self.spreads_costly = not content.has(sympy.Integral) and self.landmarks[-1] >= 4

    def include(self, *expressions: Expr) -> None:
        for symbol in ordered(unknowns(sympy.Tuple(*expressions)) - set(self.symbols)):
            self.symbols.append(symbol)
            self.bounds[symbol] = []

    def _bounds(self, symbol: Expr) -> list[tuple[int, Expr]]:
        found = []
        for condition in self.branch.conditions:
            if condition.sign in ("<", "<=") and not is_costly(condition.both):
                for side, own, other in (
                    (-1, condition.right, condition.left),
                    (1, condition.left, condition.right),
                ):
                    if own == symbol and not other.has(symbol):
                        found.append((side, other))
                    elif own == abs(symbol) and side == 1 and not other.has(symbol):
                        found += [(1, other), (-1, -other)]
        return found

    def points(self, count: int) -> Iterator[Point]:
        """Up to `count` points; the first few are of order one if the conditions allow it."""
        found = misses = 0
        mild = 3 if self.is_costly and self.spreads_costly else 6
        patience = 12 if self.is_costly else 30 if self.branch.unsolved else 150
        while found < count and misses < patience:
            self.sign = (1, -1)[found] if found < 2 and not misses else 0  # even a few points try both signs
            point = self._draw(found, is_wide=found >= mild or misses > patience // 3)
            if not is_allowed(point, self.branch):
                misses += 1
                if not self.symbols:
                    return
                continue
            yield point
            found, misses = found + 1, 0
            if not self.symbols:
                return

    def _draw(self, number: int, is_wide: bool) -> Point:
        point = dict(self.figures)
        for symbol in self.symbols:
            low, high = self.interval(symbol, point)
            if symbol.is_integer:
                point[symbol] = self._integer(low, high, number, is_wide)
            elif not symbol.is_real:
                point[symbol] = (self._real(None, None, is_wide), self._real(None, None, False))
            else:
                point[symbol] = self._real(low, high, is_wide)
        return point

    def interval(self, symbol: Expr, point: Point) -> tuple[Fraction | None, Fraction | None]:
        lows = [Fraction(0)] if symbol.is_nonnegative else []
        highs = [Fraction(0)] if symbol.is_nonpositive else []
        for side, bound in self.bounds[symbol]:
            if unknowns(bound) <= point.keys():
                try:
                    value = float(evaluate(bound, values_at(point, Branch())))
                    (highs if side > 0 else lows).append(Fraction(f"{value:.12g}"))
                except (Undefined, TypeError, ValueError):
                    continue
        return max(lows, default=None), min(highs, default=None)

    def _integer(self, low: Fraction | None, high: Fraction | None, number: int, is_wide: bool) -> Fraction:
        step = self.random.randint(0, 30 if is_wide and number % 2 else 3 if number % 2 else 7)
        if is_wide and self.random.random() < 0.25:
            step = min(int(self.random.choice(self.landmarks[-2:])) + self.random.randint(0, 2), 200)
        if low is not None:
            return Fraction(min(-(-low // 1) + step, high // 1 if high is not None else 10**18))
        return Fraction(
            high // 1 - step if high is not None else step * (self.sign or self.random.choice((1, 1, -1)))
        )

    def _real(self, low: Fraction | None, high: Fraction | None, is_wide: bool) -> Fraction:
        if low is not None and high is not None:
            share = Fraction(self.random.randint(50, 950), 1000)
            if is_wide and self.random.random() < 0.5:
                share = self.random.choice((share**4, 1 - share**4))
            return low + (high - low) * share
        size = Fraction(f"{10 ** self.random.uniform(-0.5, 0.5):.3g}")
        if is_wide and self.is_costly:
            size = (1 + size) * min(self.landmarks[-1], Fraction(1000))
        elif is_wide:
            size *= self.random.choice(
                (1, Fraction(10) ** self.random.randint(-3, 3), self.random.choice(self.landmarks))
            )
        if low is not None:
            return low + size * (abs(low) or 1)
        return (
            high - size * (abs(high) or 1)
            if high is not None
            else size * (self.sign or self.random.choice((1, -1)))
        )


@dataclass(frozen=True)
class Sides:
    left: Number
    right: Number
    order: Literal["equal", "less", "greater", "different"]  # the last is for numbers that are not real
    left_reals: tuple[bool, bool]


def digits_for(content: Expr) -> int:
    """Enough digits that no number in the formula is lost beside the others."""
    numbers = [*content.atoms(sympy.Rational), *(figure.exact for figure in content.atoms(Figure))]
    bits = max((max(abs(number.p), number.q).bit_length() for number in numbers), default=0)
    return DIGITS + min(bits * 2 // 3, 3000)


def compare(relation: Relation, point: Point, branch: Branch, digits: int = DIGITS) -> Sides:
    """Rounding noise shrinks as the precision grows, and a true difference stays as it is."""
    try:
        return _compare(relation, point, branch, digits)
    except Diverges:
        raise
    except Undefined:
        with mp.workdps(digits):
            values = values_at(point, branch)
            evaluate(relation.left, values), evaluate(relation.right, values)
        # The sides have values and they differed, so the point may not be passed over in silence.
        raise Unconfirmed if values.error else Undefined from None


def _compare(relation: Relation, point: Point, branch: Branch, digits: int) -> Sides:
    previous = None
    for attempt, precision in enumerate((digits, 2 * digits, 2 * digits + 500)):
        with mp.workdps(precision):
            values = values_at(point, branch)
            values.is_second_opinion = attempt > 0
            left, left_is_outside = evaluate(relation.left, values), values.left_reals
            values.left_reals = False
            right = evaluate(relation.right, values)
            outside = (left_is_outside, values.left_reals)
            gap, scale = left - right, max(abs(left), abs(right))
            if left == right or abs(gap) <= scale * max(mp.eps * 1e8, min(values.error * 30, 1e-9)) < mp.inf:
                return Sides(left, right, "equal", outside)
            if (
                previous is not None
                and not values.error
                and abs(gap) < abs(previous) * mp.mpf(10) ** (-digits // 2)
            ):
                return Sides(left, right, "equal", outside)
            is_steady = previous is not None and (gap == previous or abs(gap - previous) < abs(gap) * 1e-6)
            if is_steady and (attempt == 2 or (values.error and not abs(gap) < scale * values.error * 1e4)):
                if not (is_real(left) and is_real(right)):
                    return Sides(left, right, "different", outside)
                return Sides(left, right, "less" if left.real < right.real else "greater", outside)
            if attempt and values.error:
                break
            previous = gap
    raise Undefined
