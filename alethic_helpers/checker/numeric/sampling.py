"""Points that meet a model's facts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import count
from math import ceil, floor
from random import Random

from alethic_helpers.checker.kernel.terms import ONE, Term, number, substitute
from alethic_helpers.checker.numeric.evaluate import Budget
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.plans import TURN, Plan, Root, plans
from alethic_helpers.checker.numeric.points import Choice, Point
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Unsettled, fraction
from alethic_helpers.checker.trees import EVALUATED, find

_WORK = 300_000


class Space:
    def __init__(self, model: Model, given: Mapping[Hashable, Choice] | None = None) -> None:
        self.model, self.given = model, dict(given or {})
        self.fixed = frozenset(name.name for name in self.given if isinstance(name, Term))
        self.terms = (model.goal, *model.facts)
        self.is_costly = any(
            one.op != "sum" or find("inf", one) for one in find(EVALUATED - {"prod"}, *self.terms)
        )
        self.budget = Budget(_WORK * (4 if find(EVALUATED, *self.terms) else 1))
        self.has_unsettled_fact = False
        self._seeds = count()
        self._bounds: dict[Term, list[tuple[Term, bool]]] = {}
        for fact in model.facts:
            for at in (0, 1) if fact.op in ("lt", "le") else ():
                name, other = fact.args[at], fact.args[1 - at]
                if name.op == "abs" and not at and name.args[0].op == "var":
                    self._bounds.setdefault(name.args[0], []).extend([(other, True), (-other, False)])
                elif name.op == "var" and name.name not in other.free:
                    self._bounds.setdefault(name, []).append((other, not at))

    @cached_property
    def plans(self) -> list[Plan]:
        return plans(self.model, (), self.fixed)

    @cached_property
    def landmarks(self) -> list[Fraction]:
        numbers = {Fraction(one.name) for one in find("num", *self.terms)}
        return sorted((one for one in numbers if one > 2 or 0 < one < Fraction(1, 2)), reverse=True)[:6]

    def kind_of(self, name: Term) -> str:
        if name.op == "var":
            return self.model.sorts.get(name.name, "real")
        kind = self.model.kinds[name.name]
        return kind if not any(name.orders) else "complex" if "complex" in kind else "real"

    def range_of(self, point: Point, name: Term) -> tuple[Fraction | None, Fraction | None]:
        ends: tuple[list[Fraction], list[Fraction]] = ([], [])
        for other, is_upper in self._bounds.get(name, ()):
            with suppress(Undefined, Undecided):
                ends[is_upper].append(fraction(point.value(other)))
        words = set(self.kind_of(name).split())
        ends[0].extend([Fraction(0)] * bool(words & {"positive", "nonnegative"}))
        ends[1].extend([Fraction(0)] * ("negative" in words))
        return max(ends[0], default=None), min(ends[1], default=None)

    def _draw(self, spread: int, point: Point, name: Term) -> Choice:
        """A spread of 0 keeps near 1; a larger one covers that many powers of ten; a negative one likes round values."""
        chance, kind = point.random, self.kind_of(name)
        if name.name.startswith(TURN):
            return Fraction(
                chance.choice((0, 0, 0, 0, 1, -1)) * (1 if spread < 2 else chance.randint(1, 10**spread))
            )
        (low, high), offset = self.range_of(point, name), self._size(spread, chance)
        if "integer" in kind:
            most = 40 if self.is_costly or find(("sum", "prod"), *self.terms) else 10**4
            return Fraction(
                _whole(int(offset) if spread < 0 else min(int(offset * 3), most), low, high, spread, chance)
            )
        if low is not None and high is not None:
            is_even = spread == 0 or chance.random() < 0.5
            share = Fraction(chance.randint(3, 97), 100) if is_even else offset / (1 + offset)
            return _short(low + (high - low) * (share if chance.random() < 0.5 else 1 - share), high - low)
        for end, sign in ((low, 1), (high, -1)):
            if end is not None:
                offset *= max(Fraction(1), abs(end))
                return _short(end + sign * offset, offset)
        offset *= chance.choice((1, -1))
        if "complex" in kind and (spread >= 0 or chance.random() < 0.3):
            return offset, Fraction(chance.randint(-290, 290), 100) * (
                1 if spread == 0 else chance.choice((1, 3, 10))
            )
        return offset

    def _size(self, spread: int, chance: Random) -> Fraction:
        if spread < 0 and chance.random() < 0.8:
            return Fraction(chance.choice((0, 0, 0, 1, 1, 2)))
        size = Fraction(chance.randint(30, 290), 100 if chance.random() < 0.5 else 97)
        if spread > 0:
            size *= Fraction(10) ** chance.randint(-spread, spread)
            size *= chance.choice(self.landmarks) if self.landmarks and chance.random() < 0.3 else 1
        return size

    def point(self, plan: Plan, spread: int = 0, chosen: Mapping[Hashable, Choice] | None = None) -> Point:
        return Point(
            plan,
            self.kind_of,
            partial(self._draw, spread),
            self.budget,
            {**(chosen or {}), **self.given},
            next(self._seeds),
        )

    def meets(self, point: Point, fact: Term) -> bool:
        return point.evaluator.truth(fact) is True

    def faults(self, point: Point) -> int:
        """How many facts fail there."""
        found = 0
        for fact in self.model.facts:
            try:
                if not (found and self.is_costly and find(EVALUATED, fact)):
                    found += not self.meets(point, fact)
            except Unsettled:
                self.has_unsettled_fact = True
                found += 1
            except (Undefined, Undecided):
                found += 1
        return found or int(not all(self._holds_throughout(point, one) for one in self.model.identities))

    def _holds_throughout(self, point: Point, general: Term) -> bool:
        variables, guards, relation = general.args
        for shift in (Fraction(7, 8), Fraction(9, 8), Fraction(3), Fraction(-5, 4), Fraction(37)):
            with suppress(Undefined, Undecided):
                places = {
                    name.name: name + ONE
                    if self.kind_of(name) == "integer"
                    else (name + number(Fraction(at + 1, 16))) * number(shift)
                    for at, name in enumerate(variables.args)
                }
                if (
                    point.evaluator.truth(substitute(guards, places))
                    and point.evaluator.truth(substitute(relation, places)) is False
                ):
                    return False
        return True

    def find(
        self, plan: Plan, spread: int = 0, chosen: Mapping[Hashable, Choice] | None = None, tries: int = 40
    ) -> Point | None:
        """Draws one free value again at a time, and keeps the point with the fewest faults."""
        best: Point | None = None
        fewest = len(self.model.facts) + 2
        for turn in range(tries):
            kept: dict[Hashable, Choice] = dict(best.chosen) if best and turn % 8 else {}
            loose = [key for key in kept if key not in self.given and key not in (chosen or {})]
            if best and loose:
                del kept[best.random.choice(loose)]
            point = self.point(
                plan, spread if turn < 6 or spread else (turn // 6) % 4, {**kept, **(chosen or {})}
            )
            faults = self.faults(point)
            if not faults:
                return point
            has_choice = any(key not in self.given and key not in (chosen or {}) for key in point.chosen)
            if self.budget.left < 0 or (
                not has_choice and turn >= 5 * any(isinstance(how, Root) for how in plan.solved.values())
            ):
                break
            if faults <= fewest or not kept:
                best, fewest = point, faults
        return None

    def first(self) -> Point | None:
        found = (
            self.find(plan, spread, tries=tries)
            for spread, tries in ((0, 12), (0, 60), (-1, 20))
            for plan in self.plans
        )
        return next(filter(None, found), None)

    def at_rest(self) -> bool:
        """Whether the facts hold where all that may be zero is. A large system may have no other point that is easy to find."""

        def draw(point: Point, name: Term) -> Choice:
            is_zero = self.kind_of(name) in ("real", "complex") and name not in self._bounds
            return Fraction(0) if is_zero else self._draw(0, point, name)

        return not self.faults(Point(Plan(), self.kind_of, draw, Budget(_WORK), dict(self.given), 0))

    def ordinary(self) -> Iterator[Point]:
        for plan in self.plans:
            misses = 0
            has_roots = any(isinstance(how, Root) for how in plan.solved.values())
            for spread in (0, 0, 0) if self.is_costly else (0, 0, 0, 0, 0, 0, 1, 1, 1, 1) * (1 + has_roots):
                point = self.find(plan, spread, tries=8 if self.is_costly else 40)
                misses += point is None
                if point:
                    yield point
                if (misses > 1 and not spread) or (
                    point and len(point.chosen) == len(self.given) and point.seed > 8 * has_roots
                ):
                    break


def _whole(offset: int, low: Fraction | None, high: Fraction | None, spread: int, chance: Random) -> int:
    if low is None:
        return offset * chance.choice((1, -1)) if high is None else floor(high) - offset
    if high is None:
        return ceil(low) + offset
    count = max(1, floor(high) - ceil(low) + 1)
    return ceil(low) + (offset % count if spread <= 0 else chance.randrange(count))


def _short(value: Fraction, scale: Fraction) -> Fraction:
    """With few digits, so that a witness is easy to check by hand."""
    return (
        value
        if value.denominator < 10**6 or not scale
        else value.limit_denominator(max(10**4, int(10**6 / abs(scale))))
    )
