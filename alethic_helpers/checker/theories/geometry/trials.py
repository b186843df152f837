"""Tries a goal in many positions of a figure."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import degrees

from alethic_helpers.checker.findings import Refuted, Unchecked, Verdict
from alethic_helpers.checker.kernel.terms import ZERO, Term, number, variable
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.geometry.configurations import Configuration, Pool
from alethic_helpers.checker.theories.geometry.construction import Construction
from alethic_helpers.checker.theories.geometry.numbers import formula, known_of
from alethic_helpers.checker.theories.geometry.predicates import Translation
from alethic_helpers.checker.trees import find, names, negated, rebuilt, relations

_TRIED, _AIMED, _PRECISE = 200, 16, 12


class Trials:
    """A question in coordinates, and the positions of the figure that meet its premises."""

    def __init__(self, question: Question, figure: Construction) -> None:
        old, scope = question.statement, question.scope
        self.question, self.figure = question, figure
        own = {*figure.parameters, *figure.definitions, *figure.measures}
        self.symbols = [
            name for name in old.variables if name not in own and name not in scope.kept["measures"]
        ]
        if old.functions or any(scope.sort(name) != "real" for name in self.symbols):
            raise Unsure("cannot_lower", what="functions or whole numbers in a figure")
        self._require_axes()
        translation = Translation(figure, scope)
        known = (one for name in self.symbols for one in known_of(variable(name), scope))
        given = (one for one in (*old.conditions, *old.premises, *known) if one not in question.needed)
        self.facts = list(dict.fromkeys([*map(translation.of, given), *translation.provisos]))
        self.goal = translation.of(old.goal)
        self.provisos = list(dict.fromkeys([*map(translation.of, question.needed), *translation.provisos]))
        for relation in relations(Term("and", self.goal, *self.facts, *self.provisos)):
            formula(relation.args[1] - relation.args[0], False)
        pools = scope.kept["pools"]
        base = pools.setdefault((), Pool(figure))
        key = (frozenset(self.facts), *self.symbols)
        self.pool: Pool = pools.setdefault(key, Pool(figure, self.facts, self.symbols, base))

    def _require_axes(self) -> None:
        """Components mean nothing where the figure has been moved to axes of its own."""
        figure, terms = self.figure, self.question.terms
        if figure.has_axes or figure.coordinates.isdisjoint(names(*terms)):
            return
        for parts in (
            one.args
            for one in find("and", *terms)
            if len(one.args) == 3 and all(part.op == "eq" for part in one.args)
        ):
            for side in zip(*(one.args for one in parts), strict=True):
                is_listed = not any(
                    name in figure.coordinates or name[-3:-1] == ")_" for name in names(*side)
                )
                if is_listed and set(side) != {ZERO}:
                    raise Unsure("needs_axes")

    def tried(self) -> Iterator[Configuration]:
        proviso = Term("and", *self.provisos)
        return (one for one in islice(self.pool, _TRIED) if one.truth(proviso))

    def aimed(self) -> Iterator[Configuration]:
        """Chance does not hit the place where two sides are just equal, nor a small region beyond it."""
        orders = [one for one in relations(self.goal) if one.op != "eq"]
        tie = rebuilt(negated(self.goal), lambda part: Term("eq", *part.args) if part.op == "le" else part)
        # Equations that depend on each other can mislead Newton's method, so each is also aimed at alone.
        targets = list(dict.fromkeys([tie, *(one for one in relations(tie) if one.op == "eq")][:4])) * bool(
            orders
        )
        for left, right in (one.args for one in orders if one.op != "ne"):
            targets.append(Term("eq", left, right + (Term("abs", left) + Term("abs", right)) / number(50)))
        for target in targets:
            pool = Pool(self.figure, [target, *self.provisos], (), self.pool)
            yield from filter(None, map(pool.moved, islice(self.pool, _AIMED * (1 + (target.op == "or")))))

    def failure(self, configurations: Iterator[Configuration]) -> Verdict | None:
        """The first two, and each that floats leave in doubt, are worked out in many digits."""
        doubt, count = None, 0
        for at, one in enumerate(configurations):
            rough = one.truth(self.goal)
            if (at > 1 and rough) or (rough is None and count > _PRECISE):
                continue
            if count > 2 * _PRECISE:
                return Unchecked(reason("no_witness"), True)
            count += 1
            is_met = one.precise is not None and one.truth(self.pool.all_facts, one.precise)
            truth = one.truth(self.goal, one.precise) if is_met else one.truth(self.goal) or None
            if truth is False and not any(
                one.coincident - other.coincident
                for other in islice(self.pool, _TRIED * bool(one.coincident))
            ):
                return self._refuted(one)
            if truth is False or (truth is None and rough is False):
                doubt = Unchecked(reason("points_coincide" if truth is False else "no_witness"), True)
        return doubt

    def _refuted(self, found: Configuration) -> Verdict:
        figure, written = self.figure, self.question.statement.goal
        failing = next(
            (one for one in relations(self.goal) if found.truth(one, found.precise) is False), None
        )
        sides = [found.value(side) for side in failing.args] if failing else [0.0, 1.0]
        is_rounded = any("." in one.name for one in find("num", *self.question.terms)) and abs(
            sides[0] - sides[1]
        ) < 0.02 * abs(sides[0])
        if is_rounded or figure.has_gap:
            return Unchecked(reason("figure_incomplete" if figure.has_gap else "no_witness"), True)

        def rounded(value: float, scale: float) -> str:
            return f"{0 if abs(value) < 1e-9 * scale else value:.5g}"

        point = [
            (name, f"({', '.join(rounded(one, found.size) for one in place[: 2 + figure.is_solid])})")
            for name, place in found.places.items()
        ]
        point += [
            (shown(name), rounded(found.values[name], 1))
            for name in found.chosen
            if figure.parameters.get(name, "symbol") == "symbol"
        ]
        if find("said", written) or not failing:
            return Refuted(Counterexample("fact", tuple(point), "", ""))
        kinds = {figure.measures[name].kind for name in failing.free if name in figure.measures}
        is_angle = kinds == {"angle"} and not find(
            ("sin", "cos", "tan", "div"), *(one for one in failing.args if one.free)
        )
        left, right = (
            f"{rounded(degrees(one), 1)}°" if is_angle else rounded(one, max(map(abs, sides)))
            for one in sides
        )
        return Refuted(Counterexample("values", tuple(point), left, right))
