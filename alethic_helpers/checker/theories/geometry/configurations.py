"""Positions of a figure in which given facts hold: drawn at random, and moved by Newton's method onto the equations.

What counts as zero is measured against how much a value changes when each coordinate is shaken a little.
That needs no scale, and it keeps out the figures that are nearly degenerate.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, count
from math import dist, exp
from random import Random

from flint import arb

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.theories.geometry.construction import Construction
from alethic_helpers.checker.theories.geometry.numbers import NO_VALUE, Number, formula

BITS = 400
_SHAKE = 1e-4
_MAX_STARTS = 6000
_MAX_WORK = 60_000  # evaluations of the equations, for one pool
_BARREN = 6  # a pool that has found nothing gives up this many times sooner


class _Values(dict[str, Number]):
    def __init__(self, known: Mapping[str, Number], find: Callable[[_Values, str], Number]) -> None:
        super().__init__(known)
        self.find = find

    def __missing__(self, name: str) -> Number:
        self[name] = found = self.find(self, name)
        return found


def _values(figure: Construction, chosen: Mapping[str, Number], is_precise: bool) -> _Values:
    def find(values: _Values, name: str) -> Number:
        return formula(figure.definitions.get(name) or figure.measures[name].value, is_precise)(values)

    return _Values(chosen, find)


class Configuration:
    def __init__(
        self, figure: Construction, chosen: Mapping[str, float], equations: Sequence[Term] = ()
    ) -> None:
        self.figure, self.chosen, self.equations = figure, chosen, equations
        self.values = _values(figure, chosen, False)
        self._truths: dict[Term, bool | None] = {}

    def value(self, term: Term) -> float:
        return float(formula(term, False)(self.values))

    @cached_property
    def places(self) -> dict[str, tuple[float, ...]]:
        return {name: tuple(map(self.value, point)) for name, point in self.figure.points.items()}

    @cached_property
    def size(self) -> float:
        return (
            max((max(axis) - min(axis) for axis in zip(*self.places.values(), strict=True)), default=0) or 1.0
        )

    @cached_property
    def coincident(self) -> set[tuple[str, str]]:
        return {
            (a, b)
            for a, b in combinations(self.places, 2)
            if dist(self.places[a], self.places[b]) < 2e-3 * self.size
        }

    @cached_property
    def _shaken(self) -> list[_Values]:
        def find(values: _Values, name: str) -> Number:
            if name in self.figure.measures:
                return formula(self.figure.measures[name].value, False)(values)
            reach = self.size if name in self.figure.coordinates else abs(self.values[name]) + 0.01
            return self.values[name] + _SHAKE * reach * chance.uniform(-1, 1)

        chance = Random(0)
        return [_Values({}, find) for _ in range(2)]

    def spread(self, relation: Term) -> float:
        sides = [formula(side, False) for side in relation.args]
        left, right = (side(self.values) for side in sides)
        changes = [0.0]
        for values in self._shaken:
            with suppress(*NO_VALUE):
                changes.append(abs(sides[1](values) - sides[0](values) - right + left))
        return max(changes) + 0.1 * _SHAKE * float(abs(left) + abs(right))

    def truth(self, relation: Term, precise: _Values | None = None) -> bool | None:
        """None if it has no value here, or is too close to call."""
        if relation.op in ("and", "or"):
            found = set()
            for part in relation.args:
                found.add(own := self.truth(part, precise))
                if own is (relation.op == "or"):
                    return own
            return None if None in found else relation.op == "and"
        if precise is not None:
            return self._compared(relation, precise, 1e-14, 1e-6)
        if relation not in self._truths:
            self._truths[relation] = self._compared(relation, None, 1e-5, 20)
        return self._truths[relation]

    def _compared(self, relation: Term, precise: _Values | None, nil: float, clear: float) -> bool | None:
        with suppress(*NO_VALUE):
            left, right = (
                formula(side, precise is not None)(self.values if precise is None else precise)
                for side in relation.args
            )
            gap, spread = float(right - left), self.spread(relation)
            if abs(gap) <= nil * spread:
                return relation.op in ("eq", "le")
            if abs(gap) > clear * spread:
                return relation.op == "ne" or (relation.op != "eq" and gap > 0)
        return None

    @cached_property
    def precise(self) -> _Values | None:
        """It needs the working precision to be BITS."""
        chosen = {name: arb(value) for name, value in self.chosen.items()}
        found = _Newton(self.figure, self.equations, True).solved(chosen)
        moved = (
            max((abs(float(found[name]) - value) for name, value in self.chosen.items()), default=0)
            if found
            else 0
        )
        return _values(self.figure, found, True) if found is not None and moved < 1e-3 * self.size else None


class _Newton:
    """Each step is the shortest that mends the equations to first order, so they may be few, or redundant."""

    def __init__(self, figure: Construction, equations: Sequence[Term], is_precise: bool) -> None:
        self.figure, self.is_precise, self.work = figure, is_precise, 0
        self.gaps = [formula(one.args[1] - one.args[0], is_precise) for one in equations]
        self.step, self.goal, self.rounds = (1e-60, 1e-30, 110) if is_precise else (1e-8, 1e-11, 30)

    def _gaps(self, chosen: Mapping[str, Number]) -> tuple[list[Number], _Values]:
        values = _values(self.figure, {}, self.is_precise)
        plain, self.work = values.find, self.work + 1
        values.find = lambda own, name: chosen[name] if name in chosen else plain(own, name)
        return [gap(values) for gap in self.gaps], values

    def solved(self, chosen: dict[str, Number]) -> dict[str, Number] | None:
        with suppress(*NO_VALUE):
            for _ in range(self.rounds):
                gaps, values = self._gaps(chosen)
                used = [name for name in chosen if name in values]
                reach = 1 + max((abs(float(chosen[name])) for name in used), default=0)
                columns = [self._gaps({**chosen, name: chosen[name] + self.step * reach})[0] for name in used]
                rows = [
                    [(column[at] - gap) / (self.step * reach) for column in columns]
                    for at, gap in enumerate(gaps)
                ]
                move = self._shortest(rows, gaps, len(used))
                length = max((abs(float(one)) for one in move), default=0)
                damping = min(1, reach / length) if length else 1
                chosen = chosen | {
                    name: self._middle(chosen[name] + damping * one)
                    for name, one in zip(used, move, strict=True)
                }
                if length < self.goal * reach:
                    return chosen
        return None

    def _middle(self, value: Number) -> Number:
        return value.mid() if self.is_precise else value

    def _shortest(self, rows: list[list[Number]], gaps: list[Number], size: int) -> list[Number]:
        """By Gram and Schmidt. A row that the earlier ones span is left out."""
        basis: list[tuple[list[Number], Number]] = []
        move: list[Number] = [0.0] * size
        floor = 1e-80 if self.is_precise else 1e-13
        for row, gap in zip(rows, gaps, strict=True):
            left, whole = gap + _dot(row, move), float(_dot(row, row))
            for other, length in basis:
                share = _dot(row, other) / length
                row = [a - share * b for a, b in zip(row, other, strict=True)]
            if float(length := _dot(row, row)) > max(1e-10 * whole, floor):
                basis.append((row, length))
                move = [self._middle(a - left / length * b) for a, b in zip(move, row, strict=True)]
        return move


def _dot(a: Sequence[Number], b: Sequence[Number]) -> Number:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _equations(fact: Term, chance: Random) -> list[Term]:
    """Of several alternatives, any one is aimed at."""
    if fact.op in ("and", "or"):
        parts = fact.args if fact.op == "and" else chance.sample(fact.args, bool(fact.args))
        return [one for part in parts for one in _equations(part, chance)]
    return [fact] * (fact.op == "eq")


def _drawn(kind: str, chance: Random, height: float) -> float:
    if kind == "segment":
        return chance.uniform(0.02, 0.98)
    size = exp(chance.gauss(0, 0.9))
    if kind in ("ray", "extension"):
        return size + (kind == "extension")
    if kind == "symbol":
        return size * chance.choice((1, 1, 0.4, -1))
    return chance.gauss(0.4, 1.2) if kind == "line" else chance.gauss(0, 2) * (height if kind == "y" else 1)


class Pool:
    """Found as they are asked for. With a parent, it starts from that one's configurations."""

    def __init__(
        self,
        figure: Construction,
        facts: Sequence[Term] = (),
        symbols: Sequence[str] = (),
        parent: Pool | None = None,
    ) -> None:
        self.figure, self.symbols, self.parent = figure, symbols, parent
        self.facts = Term("and", *(facts if parent else figure.conditions))
        self.all_facts: Term = Term(
            "and", self.facts, parent.all_facts if parent else Term("and", *figure.checks)
        )
        self.found: list[Configuration] = []
        self.work, self.chance = 0, Random(len(facts))
        self._search = self._searching()

    def __iter__(self) -> Iterator[Configuration]:
        for at in count():
            if at == len(self.found):
                if not (found := next(self._search, None)):
                    return
                self.found.append(found)
            yield self.found[at]

    def first(self) -> Configuration | None:
        return next(iter(self), None)

    def _starts(self) -> Iterator[Configuration]:
        while not self.parent:
            height = exp(self.chance.gauss(0, 0.5))
            yield Configuration(
                self.figure,
                {
                    name: round(_drawn(kind, self.chance, height), 2)
                    for name, kind in self.figure.parameters.items()
                },
            )
        yield from self.parent or ()

    def _searching(self) -> Iterator[Configuration]:
        for at, start in enumerate(self._starts()):
            if max(at / _MAX_STARTS, self.work / _MAX_WORK) * (1 if self.found else _BARREN) > 1:
                return
            with suppress(*NO_VALUE):
                if found := self.moved(start):
                    yield found

    def moved(self, start: Configuration) -> Configuration | None:
        own = _equations(self.facts, self.chance)
        equations = [*start.equations, *own]
        chosen = {
            **start.chosen,
            **{name: round(_drawn("symbol", self.chance, 1), 2) for name in self.symbols},
        }
        found = Configuration(self.figure, chosen, equations) if self.symbols else start
        if all(map(found.truth, equations)):
            return found if found.truth(self.all_facts) else None
        newton = _Newton(self.figure, equations, False)
        solution = newton.solved(chosen)
        self.work += newton.work
        found = Configuration(self.figure, solution or chosen, equations)
        return found if solution and found.truth(self.all_facts) else None
