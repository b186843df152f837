"""The places where a formula is most likely to fail: the ends of each range, round and far values, far periods,
and where a coefficient, a denominator or a kink vanishes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from alethic_helpers.checker.kernel.terms import TWO, ZERO, Term, gap, number, opened
from alethic_helpers.checker.numeric.plans import TURN, plans
from alethic_helpers.checker.numeric.points import Choice, Point
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.trees import EVALUATED, domain, find, is_endless, parts, relations

_KINKS = ("abs", "sign", "floor", "ceil", "sqrt", "ln", "arg")
_PAST = Fraction(137, 100)
Move = dict[Hashable, Choice]


def unusual(space: Space, seen: Sequence[Point]) -> Iterator[Point]:
    is_costly = space.is_costly
    for start in list({id(point.plan): point for point in seen}.values())[:4]:
        for move in _moves(space, start):
            point = start.moved(move)
            if not space.faults(point):
                yield point
            elif not is_costly and (mended := space.find(start.plan, 0, move, 3)):
                yield mended
    for plan in space.plans:
        spreads = (-1, -1, 1) if is_costly else (-1,) * 12 + (2, 2, 3, 3, 6, 6) * 2
        yield from filter(None, (space.find(plan, spread, tries=2 if is_costly else 4) for spread in spreads))
    for target in _targets(space)[: 4 if is_costly else 14]:
        for plan in plans(space.model, [target], space.fixed)[:3]:
            found = (space.find(plan, spread, tries=4) for spread in ([0] if is_costly else [0, 1, -1]))
            yield from filter(None, found)


def degenerate(space: Space) -> Iterator[Point]:
    """Where a coefficient inside an integral, a sum or a limit vanishes, or has turned its sign."""
    bodies = [one.args[0] for one in find(EVALUATED, space.model.goal) if one.op == "lim" or is_endless(one)]
    inside = dict.fromkeys(
        arg for part in parts(*bodies) if part.loose for arg in part.args if arg.free and not arg.loose
    )
    sums = [
        one
        for one in find(("add", "sin", "cos", "ln"), *inside)
        if one.free - space.fixed and not any(name[0] == "#" for name in one.free)
    ]
    ends = [
        opened(one, one.args[1])
        for one in find("lim", space.model.goal)
        if not one.loose and not find("inf", one.args[1])
    ]
    ends += [  # a pole may move into the range of an integral
        opened(one, (one.args[1] + one.args[2]) / TWO)
        for one in find("int", space.model.goal)
        if not one.loose and not find("inf", one)
    ]
    below = [
        part
        for one in find("div", *ends)
        for part in find("add", one.args[1])[::-1]
        if part.free and not part.loose and not find("call", part)
    ]
    for term in [*below[:2], *sums[:4]] if not space.model.samples else ():
        for value in (ZERO, number(Fraction(-1, 10))):
            for plan in plans(space.model, [Term("eq", value, term)], space.fixed)[:2]:
                yield from filter(None, [space.find(plan, 1, tries=6)])


def _moves(space: Space, start: Point) -> Iterator[Move]:
    """One free variable at a time, and then pairs of them."""
    chosen = [name for name in start.chosen if isinstance(name, Term) and name not in space.given]
    for name in (name for name in chosen if name.name.startswith(TURN)):
        for count in (0, 1, -1, 2, 3, -2, 50, -50, 10**6):
            yield {name: Fraction(count)}
    free = [name for name in chosen if name.name[0] != "#"][: 4 if space.is_costly else 8]
    for name in free:
        for value in _values(space, start, name):
            yield {name: value}
    if space.is_costly:  # each threshold that is a plain symbol, alone and with the others
        signless = [
            name
            for name in chosen
            if name.name[0] != "#" and not space.faults(start.moved({name: Fraction(0)}))
        ]
        for group in filter(
            None,
            dict.fromkeys(
                [
                    *combinations(signless[:4], 2),
                    *((one,) for one in signless if one not in free),
                    (*signless,) * (len(signless) > 2),
                ]
            ),
        ):
            yield dict.fromkeys(group, Fraction(0))
    wholes = [name for name in free if space.kind_of(name) == "integer"]
    for first, second in list(combinations(wholes if space.is_costly else free, 2))[:10]:
        yield {first: start.chosen[second]}
        for a, b in ((1, 1), (1, -1), (1, 2), (2, 1)) if first in wholes else ():
            yield {first: Fraction(a), second: Fraction(b)}


def _values(space: Space, start: Point, name: Term) -> list[Fraction]:
    (low, high), is_whole = space.range_of(start, name), space.kind_of(name) == "integer"
    values: list[Fraction | int] = [0, 1, *(end for end in (low, high) if end is not None)]
    if space.is_costly:
        values += [-1, Fraction(-13, 10), 5 * _PAST, 37, *(mark * _PAST for mark in space.landmarks[:1])]
        beats = [abs(a + sign * b) for a, b in combinations(space.landmarks[:3], 2) for sign in (1, -1)]
        values += [2, 3, 4, *space.landmarks[:3], *beats] if is_whole else []
        shares = [Fraction(1, 9), Fraction(1, 50)] if low is not None and high is not None else []
    else:
        marks = [Fraction(10) ** power for power in (0, 3, 8, -3, -8)] + space.landmarks
        marks += [Fraction(10**60), Fraction(10**5000)] if find("ln", space.model.goal) else []
        values += [sign * mark * past for mark in marks for past in (Fraction(1), _PAST) for sign in (1, -1)]
        values += (
            range(-3, 46 if find(EVALUATED, *space.terms) or space.model.goal.free != {name.name} else 400)
            if is_whole
            else ()
        )
        shares = [Fraction(1, 1000), Fraction(1, 10**9)]
    reach = high - low if low is not None and high is not None else 1
    values += [low + reach * share for share in shares] if low is not None else []
    values += [high - reach * share for share in shares] if high is not None else []
    # Small whole numbers come first, since a sum up to a large one uses up the budget.
    listed = sorted({Fraction(int(one)) for one in values}, key=abs) if is_whole else map(Fraction, values)
    allowed = (one for one in listed if (low is None or one >= low) and (high is None or one <= high))
    return [one for one in dict.fromkeys(allowed) if one != start.chosen[name]]


def _targets(space: Space) -> list[Term]:
    """Further equations to solve for."""
    goal = space.model.goal
    zeros = [gap(one) for one in relations(goal) if one.op in ("lt", "ne")]
    zeros += [gap(fact) for fact in space.model.facts if fact.op == "le"]
    kinks = [one.args[0] for one in find(_KINKS, goal)]
    kinks += [one.args[0] - one.args[1] for one in find(("max", "min"), goal)]
    kinks += [gap(test) for one in find("cases", goal) for part in one.args[1::2] for test in relations(part)]
    kinks += [gap(one) for one in domain(goal, False)]
    kinks += [one.args[0] for one in find("pow", goal) if zeros and one.args[0].op == "add"]
    waves = [Term(op, *one.args) for one in find(("sin", "cos"), goal) for op in ("sin", "cos")]
    found = [Term("eq", ZERO, term) for term in (*zeros, *kinks, *waves * space.is_costly)]
    beside = (Fraction(-1, 10**6), Fraction(-7, 10), Fraction(7, 10))
    found += [Term("eq", number(value), term) for term in kinks for value in beside]
    usable = (one for one in found if one.free - space.fixed and not one.loose and not find(EVALUATED, one))
    return list(dict.fromkeys(usable))
