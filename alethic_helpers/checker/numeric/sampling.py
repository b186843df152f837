"""Points that meet a model's facts: ordinary ones first, then the places where a formula is most likely to fail."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, count

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, gap, number, substitute
from alethic_helpers.checker.numeric.evaluate import Budget
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.plans import TURN, Plan, Root, plans
from alethic_helpers.checker.numeric.points import Choice, Point
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Unsettled, fraction
from alethic_helpers.checker.trees import EVALUATED, domain, find, relations

_KINKS = ("abs", "sign", "floor", "ceil", "sqrt", "ln", "arg")
_WORK = 300_000


class Space:
    def __init__(self, model: Model, given: Mapping[Hashable, Choice] | None = None) -> None:
        self.model, self.given = model, dict(given or {})
        self.fixed = frozenset(name.name for name in self.given if isinstance(name, Term))
        self.terms = (model.goal, *model.facts)
        self.is_costly = any(one.op != "sum" or find("inf", one) for one in find(EVALUATED - {"prod"}, *self.terms))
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
            return Fraction(chance.choice((0, 0, 0, 0, 1, -1)) * (1 if spread < 2 else chance.randint(1, 10**spread)))
        low, high = self.range_of(point, name)
        offset = Fraction(chance.randint(30, 290), 100 if chance.random() < 0.5 else 97)
        if spread > 0:
            offset *= Fraction(10) ** chance.randint(-spread, spread)
            offset *= chance.choice(self.landmarks) if self.landmarks and chance.random() < 0.3 else 1
        elif spread < 0 and chance.random() < 0.8:
            offset = Fraction(chance.choice((0, 0, 0, 1, 1, 2)))
        if "integer" in kind:
            offset = Fraction(int(offset if spread < 0 else min(offset * 3, 40 if self.is_costly or find(("sum", "prod"), *self.terms) else 10**4)))
            low, high = low and Fraction(-(-low // 1)), high and Fraction(high // 1)
        if low is not None and high is not None:
            if "integer" in kind:
                return low + (offset % (high - low + 1) if high >= low and spread <= 0 else chance.randint(0, max(0, int(high - low))))
            share = Fraction(chance.randint(3, 97), 100) if spread == 0 or chance.random() < 0.5 else offset / (1 + offset)
            return _short(low + (high - low) * (share if chance.random() < 0.5 else 1 - share), high - low)
        if low is not None or high is not None:
            end = low if low is not None else high or Fraction(0)
            offset *= max(1, abs(end)) if "integer" not in kind else 1
            return _short(end + offset if low is not None else end - offset, offset)
        offset *= chance.choice((1, -1))
        if "complex" in kind and (spread >= 0 or chance.random() < 0.3):
            return offset, Fraction(chance.randint(-290, 290), 100) * (1 if spread == 0 else chance.choice((1, 3, 10)))
        return offset

    def point(self, plan: Plan, spread: int = 0, chosen: Mapping[Hashable, Choice] | None = None) -> Point:
        return Point(plan, self.kind_of, partial(self._draw, spread), self.budget, {**(chosen or {}), **self.given}, next(self._seeds))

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
                    name.name: name + ONE if self.kind_of(name) == "integer" else (name + number(Fraction(at + 1, 16))) * number(shift)
                    for at, name in enumerate(variables.args)
                }
                if point.evaluator.truth(substitute(guards, places)) and point.evaluator.truth(substitute(relation, places)) is False:
                    return False
        return True

    def find(self, plan: Plan, spread: int = 0, chosen: Mapping[Hashable, Choice] | None = None, tries: int = 40) -> Point | None:
        """Draws one free value again at a time, and keeps the point with the fewest faults."""
        best, fewest = None, len(self.model.facts) + 2
        for turn in range(tries):
            kept = dict(best.chosen) if best and turn % 8 else {}
            loose = [key for key in kept if key not in self.given and key not in (chosen or {})]
            if best and loose:
                del kept[best.random.choice(loose)]
            point = self.point(plan, spread if turn < 6 or spread else (turn // 6) % 4, {**kept, **(chosen or {})})
            faults = self.faults(point)
            if not faults:
                return point
            has_choice = any(key not in self.given and key not in (chosen or {}) for key in point.chosen)
            if self.budget.left < 0 or (not has_choice and turn >= 5 * any(isinstance(how, Root) for how in plan.solved.values())):
                break
            if faults <= fewest or not kept:
                best, fewest = point, faults
        return None

    def first(self) -> Point | None:
        found = (self.find(plan, spread, tries=tries) for spread, tries in ((0, 12), (0, 60), (-1, 20)) for plan in self.plans)
        return next(filter(None, found), None)

    def ordinary(self) -> Iterator[Point]:
        for plan in self.plans:
            misses = 0
            has_roots = any(isinstance(how, Root) for how in plan.solved.values())
            for spread in (0, 0, 0) if self.is_costly else (0, 0, 0, 0, 0, 0, 1, 1, 1, 1) * (1 + has_roots):
                point = self.find(plan, spread, tries=8 if self.is_costly else 40)
                misses += point is None
                if point:
                    yield point
                if (misses > 1 and not spread) or (point and len(point.chosen) == len(self.given) and point.seed > 8 * has_roots):
                    break

    def unusual(self, seen: Sequence[Point]) -> Iterator[Point]:
        """The ends of each range, round values, far values and periods, and where a coefficient or a kink vanishes."""
        starts = list({id(point.plan): point for point in seen}.values())
        for start in starts[:4]:
            for changes in self._moves(start):
                point = start.moved(changes)
                found = point if not self.faults(point) else None if self.is_costly else self.find(start.plan, 0, changes, 3)
                yield from filter(None, [found])
        for plan in self.plans:
            spreads = (-1, -1, 1) if self.is_costly else (-1,) * 12 + (2, 2, 3, 3, 6, 6) * 2
            yield from filter(None, (self.find(plan, spread, tries=2 if self.is_costly else 4) for spread in spreads))
        for target in self._targets()[: 4 if self.is_costly else 14]:
            for plan in plans(self.model, [target], self.fixed)[:3]:
                yield from filter(None, (self.find(plan, spread, tries=4) for spread in ((0,) if self.is_costly else (0, 1, -1))))

    def _moves(self, start: Point) -> Iterator[dict[Hashable, Choice]]:
        free = [name for name in start.chosen if isinstance(name, Term) and name not in self.given]
        yield from ({name: Fraction(count)} for name in free if name.name.startswith(TURN) for count in (0, 1, -1, 2, 3, -2, 50, -50, 10**6))
        free = [name for name in free if name.name[0] != "#"][: 4 if self.is_costly else 8]
        for name in free:
            (low, high), is_whole = self.range_of(start, name), self.kind_of(name) == "integer"
            if self.is_costly:
                values = [Fraction(0), Fraction(1), Fraction(-13, 10), *(mark * Fraction(137, 100) for mark in (5, *self.landmarks[:1])), Fraction(37)]
                values += map(Fraction, (2, 3, 4, *self.landmarks[:3]) if is_whole else ())
                values += [low + (high - low) * share for share in (Fraction(1, 9), Fraction(8, 9), Fraction(1, 50), Fraction(49, 50))] if low is not None and high is not None else []
            else:
                marks = [1, *self.landmarks, 1000, 10**8, Fraction(1, 1000), Fraction(1, 10**8), *[10**60] * bool(find("ln", self.model.goal))]
                values = [sign * mark * nudge for mark in marks for nudge in (Fraction(1), Fraction(137, 100)) for sign in (1, -1)]
                values += [Fraction(0), *map(Fraction, range(-3, 46) if is_whole else ())]
                reach = high - low if low is not None and high is not None else 1
                values += [end + sign * reach * step for end, sign in ((low, 1), (high, -1)) if end is not None for step in (Fraction(1, 1000), Fraction(1, 10**9))]
            values += [end for end in (low, high) if end is not None]
            for value in dict.fromkeys(sorted((Fraction(int(value)) for value in values), key=abs) if is_whole else values):
                if (low is None or value >= low) and (high is None or value <= high) and value != start.chosen[name]:
                    yield {name: value}
        wholes = [name for name in free if self.kind_of(name) == "integer"]
        for first, second in list(combinations(wholes if self.is_costly else free, 2))[:10]:
            yield {first: start.chosen[second]}
            yield from ({first: Fraction(a), second: Fraction(b)} for a, b in ((1, 1), (1, -1), (1, 2), (2, 1)) if first in wholes)

    def _targets(self) -> list[Term]:
        goal = self.model.goal
        zeros = [gap(one) for one in relations(goal) if one.op in ("lt", "ne")]
        zeros += [gap(fact) for fact in self.model.facts if fact.op == "le"]
        kinks = [one.args[0] for one in find(_KINKS, goal)] + [one.args[0] - one.args[1] for one in find(("max", "min"), goal)]
        kinks += [gap(test) for one in find("cases", goal) for part in one.args[1::2] for test in relations(part)]
        kinks += [gap(one) for one in domain(goal, False)]
        waves = [Term(op, *one.args) for one in find(("sin", "cos"), goal) for op in ("sin", "cos")] if self.is_costly else []
        found = [Term("eq", ZERO, term) for term in (*zeros, *kinks, *waves)]
        found += [Term("eq", number(value), term) for term in kinks for value in (Fraction(-1, 10**6), Fraction(-7, 10), Fraction(7, 10))]
        return [one for one in dict.fromkeys(found) if one.free - self.fixed and not one.loose and not find(EVALUATED, one)]


def _short(value: Fraction, scale: Fraction) -> Fraction:
    """With few digits, so that a witness is easy to check by hand."""
    return value if value.denominator < 10**6 or not scale else value.limit_denominator(max(10**4, int(10**6 / abs(scale))))
