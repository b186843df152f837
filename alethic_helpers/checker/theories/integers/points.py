"""Whole numbers that meet a statement's premises, smallest first, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice, product
from math import ceil, floor, prod
from random import Random

from flint import fmpz

from alethic_helpers.checker.kernel.polynomials import as_constant
from alethic_helpers.checker.kernel.terms import Rejected, Term, gap, variable
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.numeric import values as numbers
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.search.pivots import pivots
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import formal
from alethic_helpers.checker.trees import conjuncts, find, rational, relations

_WORK = 250_000
_MAX_BITS = 600
_PATIENCE = 3000  # tries for a first point


class Point:
    def __init__(self, chosen: Mapping[str, int], solved: Mapping[str, Term], budget: Budget) -> None:
        self.chosen, self.solved = chosen, solved
        self.evaluator = Evaluator(self._look_up, budget)

    def _look_up(self, name: Term, _: list[numbers.Value]) -> numbers.Value:
        if name.name in self.solved:
            return numbers.exact(numbers.whole(self.evaluator.value(self.solved[name.name])))
        return numbers.exact(self.chosen[name.name])

    def truth(self, relation: Term) -> bool | None:
        if relation.op in ("and", "or"):
            found = []
            for part in relation.args:
                found.append(self.truth(part))
                if found[-1] is (relation.op == "or"):
                    return found[-1]
            return None if None in found else relation.op == "and"
        with suppress(numbers.Undefined, numbers.Undecided):
            if relation.op == "not":
                inner = self.truth(relation.args[0])
                return None if inner is None else not inner
            return self._said(relation) if relation.op == "said" else self.evaluator.truth(relation)
        return None

    def _said(self, relation: Term) -> bool | None:
        (term,) = relation.args
        if relation.name == "prime":
            value = fmpz(numbers.whole(self.evaluator.value(term)))
            return bool(value > 1 and value.is_prime()) if value.bit_length() < _MAX_BITS else None
        index = Fraction(2) if term.op == "sqrt" else rational(term.args[1]) if term.op == "root" else None
        value = self.evaluator.value(term.args[0] if index else term)
        if not numbers.is_exact(value) or not index:
            return True if numbers.is_exact(value) else None
        is_plain = value >= 0 and index.denominator == 1 and index > 0
        return (
            all(part.root(int(index)) ** int(index) == part for part in (value.p, value.q))
            if is_plain
            else None
        )

    def witness(self, goal: Term, names: list[str]) -> Counterexample:
        failing = next((one for one in relations(goal) if self.truth(one) is False), relations(goal)[0])
        point = tuple((shown(name), str(self.evaluator.value(variable(name)))) for name in names)
        values = [numbers.shown(self.evaluator.value(side), 40) for side in failing.args]
        if failing.op in ("mod", "nmod"):
            *sides, modulus = (numbers.fraction(self.evaluator.value(side)) for side in failing.args)
            values = [f"{one % abs(modulus)} (mod {values[2]})" for one in sides]
        if failing.op == "said":
            return Counterexample("fact", point, latex(failing), "")
        return Counterexample("values", point, values[0], values[1])


class Lattice:
    def __init__(self, question: Question) -> None:
        old = question.statement
        self.facts = sorted(
            (
                part
                for one in (*old.conditions, *old.premises)
                for part in conjuncts(one)
                if part.op != "defined"
            ),
            key=lambda one: one.size,
        )
        self.solved = _solved(self.facts, question)
        self.names = list(old.variables)
        self.free = [name for name in self.names if name not in self.solved]
        self.ends = {name: ends_of(name, self.facts) for name in self.free}
        self.budget, self.is_sure = Budget(_WORK), True

    @property
    def is_finite(self) -> bool:
        sizes = [high - low + 1 for low, high in self.ends.values() if low is not None and high is not None]
        return len(sizes) == len(self.free) and prod(sizes) < 5000

    def _value(self, name: str, rank: int) -> int:
        low, high = self.ends[name]
        if low is not None or high is not None:
            return low + rank if low is not None else (high or 0) - rank
        return (rank + 1) // 2 * (1 if rank % 2 else -1)

    def _ranks(self) -> Iterator[tuple[int, ...]]:
        if self.is_finite:
            yield from product(*(range((high or 0) - (low or 0) + 1) for low, high in self.ends.values()))
            return
        size, chance = len(self.free), Random(1)
        for reach in count():
            for at in range(size):  # the first that has the greatest rank
                yield from product(*[range(reach)] * at, [reach], *[range(reach + 1)] * (size - at - 1))
            yield from (
                tuple(chance.randint(0, 40) for _ in self.free) for _ in range(30 * reach * (size > 2))
            )

    def points(self, most: int = 20_000) -> Iterator[Point]:
        is_barren = not self.is_finite
        for at, ranks in enumerate(islice(self._ranks(), most)):
            if self.budget.left < 0 or (is_barren and at > _PATIENCE):
                self.is_sure = False
                return
            chosen = {name: self._value(name, rank) for name, rank in zip(self.free, ranks, strict=True)}
            point = Point(chosen, self.solved, self.budget)
            try:
                for name in self.solved:
                    point.evaluator.value(variable(name))
            except (numbers.Undefined, numbers.Undecided):
                continue
            truth = point.truth(Term("and", *self.facts))
            self.is_sure &= truth is not None
            if truth:
                is_barren = False
                yield point


def ends_of(name: str, facts: list[Term]) -> tuple[int | None, int | None]:
    place, lows, highs = variable(name), [], []
    for fact in facts:
        if fact is Term("said", place, name="prime"):
            lows.append(2)
        elif fact.op in ("lt", "le") and place in fact.args:
            is_lower = fact.args[1] is place
            if (value := rational(fact.args[not is_lower])) is not None and is_lower:
                lows.append(floor(value) + 1 if fact.op == "lt" else ceil(value))
            elif value is not None:
                highs.append(ceil(value) - 1 if fact.op == "lt" else floor(value))
    return max(lows, default=None), min(highs, default=None)


def _solved(facts: list[Term], question: Question) -> dict[str, Term]:
    """Names that an equation gives, with a number for their coefficient."""
    context, solved = formal(question), dict[str, Term]()
    for equation in (one for one in facts if one.op == "eq" and not find(("gcd", "lcm"), one)):
        with suppress(Rejected):
            options = [
                (abs(size), pivot)
                for pivot in pivots(context.ring, context.normal(gap(equation)))
                if pivot.exponent == 1 and pivot.atom.op == "var" and pivot.atom.name not in solved
                if (size := as_constant(pivot.coefficient))
            ]
            if options:
                pivot = min(options, key=lambda option: option[0])[1]
                solved[pivot.atom.name] = pivot.value
                if _goes_round(solved, pivot.atom.name):
                    del solved[pivot.atom.name]
    return solved


def _goes_round(solved: Mapping[str, Term], name: str) -> bool:
    reached = list(solved[name].free)
    for one in reached:
        reached += [other for other in solved[one].free if other not in reached] if one in solved else []
    return name in reached
