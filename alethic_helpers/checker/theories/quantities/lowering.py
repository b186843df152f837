"""Puts in the declared values where a link is about numbers, and brings all units to SI."""

from __future__ import annotations

from collections.abc import Iterator

from alethic_helpers.checker.findings import Refuted, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import ZERO, Term, number, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.dimensions import is_bare, known_dimension
from alethic_helpers.checker.syntax.units import in_si, is_si
from alethic_helpers.checker.theories.quantities.doubts import doubt_about_units, mixes_cycles_and_radians
from alethic_helpers.checker.theories.quantities.figures import has_decimals, of_input, result_of
from alethic_helpers.checker.theories.quantities.rounding import Rounding
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import find, names, relations, replaced


def examine(question: Question, bench: Bench) -> Verdict:
    if mixes_cycles_and_radians(question):
        raise Unsure("turns")
    verdicts = []
    for reading in _readings(_with_values(question)):
        verdicts.append(_compare(reading, bench))
        if holds(verdicts[-1]):
            return verdicts[-1]
    verdict = next((one for one in verdicts if not isinstance(one, Refuted)), verdicts[0])
    doubt = doubt_about_units(question) if isinstance(verdict, Refuted) else None
    return Unchecked(doubt, True) if doubt else verdict


def _with_values(question: Question) -> Question:
    goal, scope = question.statement.goal, question.scope
    sides = [side for relation in relations(goal) for side in relation.args]
    orders_values = not find("eq", goal) and all(map(scope.value, names(goal)))
    is_numeric = (
        find("unit", goal)
        or has_decimals(goal)
        or any(side is not ZERO and not names(side) for side in sides)
    )
    if question.approach or not (is_numeric or orders_values or question.uses_values):
        return question
    heads = {one.args[0] for one in question.statement.premises if one.op == "eq" and not names(one.args[1])}
    values = [
        Term("eq", variable(name), value)
        for name in question.statement.variables
        if variable(name) not in heads and (value := scope.value(name))
    ]
    return question.restated(premises=[*values, *question.statement.premises])


def _readings(question: Question) -> list[Question]:
    """In `1240/500 = 2.48 eV` the arithmetic is done in the result's unit, or else in SI."""
    goal = question.statement.goal
    if goal.op not in ("eq", "approx") or is_si(goal) or not is_bare(goal.args[0]):
        return [question]
    unit = next((one.args[1] for one in find("quantity", goal) if goal.args[1] in (one, -one)), None)
    if not unit or not known_dimension(unit, question.scope):
        return [question]
    restored = question.with_goal(goal.with_args(Term("quantity", goal.args[0], unit), goal.args[1]))
    return [restored] if result_of(goal.args[0], True) else [restored, question]


def _compare(question: Question, bench: Bench) -> Verdict:
    statement, plain = question.statement, question.mapped(in_si)
    goal, kinds = statement.goal, {relation.op for relation in relations(statement.goal)}
    is_measured = bool(find("unit", *question.terms)) or has_decimals(*statement.premises)
    has_result = any(
        result_of(side, True) and (not names(side) or side.op == "mul")
        for relation in find("approx", goal, *statement.premises)
        for side in relation.args
    )
    is_rounded = is_measured or has_decimals(goal) or has_result
    is_foreign = (
        find(("ll", "to", "order", "dots"), *question.terms) or "operator" in statement.variables.values()
    )
    if question.approach or not is_rounded or is_foreign:
        return _unless_rounded(bench.ask(plain), question)
    if not kinds <= {"eq", "approx"}:
        verdict = bench.ask(plain)
        if holds(verdict) and any(isinstance(bench.ask(one), Refuted) for one in _unrounded(question)):
            return Unchecked(reason("taken_as_exact"), True)
        is_close = isinstance(verdict, Refuted) and find("unit", *question.terms) and kinds <= {"lt", "le"}
        rough = Rounding(question, bench, is_measured).run() if is_close else None
        return rough if isinstance(rough, Unchecked) else verdict
    verdict = Rounding(question, bench, is_measured).run() or _exactly(
        plain, bench, bool(find("unit", goal)) or has_decimals(goal)
    )
    if (
        isinstance(verdict, Refuted)
        and goal.op == "approx"
        and any(one.args[0].name == "10" for one in find("pow", goal.args[1]))
        and not has_decimals(goal.args[1])
    ):
        return _unless_rounded(verdict, question, 9)  # an order of magnitude
    if isinstance(verdict, Refuted) and "approx" in kinds and not _is_number(goal):
        return _unless_rounded(bench.ask(plain), question)  # it may be an approximation of another kind
    return verdict


def _unrounded(question: Question) -> Iterator[Question]:
    """With each rounded result in turn anywhere in its last place: after x = 0.333, 3x < 1 does not follow."""
    premises = question.statement.premises
    for one in (one for one in premises if one in question.inexact and one.op == "eq"):
        figure = result_of(one.args[1])
        if figure and has_decimals(figure) and (half := of_input(figure).usual):
            true = variable(question.scope.adopt("\\xi     "))
            bounds = [Term("lt", figure - number(half), true), Term("lt", true, figure + number(half))]
            moved = one.with_args(one.args[0], replaced(one.args[1], {figure: true}))
            yield question.restated(
                None, [*(other for other in premises if other is not one), moved, *bounds]
            ).mapped(in_si)


def _is_number(goal: Term) -> bool:
    return all(any(not names(side) for side in relation.args) for relation in relations(goal))


def _exactly(plain: Question, bench: Bench, is_rounded_result: bool) -> Verdict:
    """A rounded result may follow from approximate premises, although it is written with `=`."""
    goal = plain.statement.goal
    if is_rounded_result and goal.op == "eq" and find("approx", *plain.statement.premises):
        return bench.ask(plain.with_goal(Term("approx", *goal.args)))
    return bench.ask(plain)


def _unless_rounded(verdict: Verdict, question: Question, share: float = 0.05) -> Verdict:
    if isinstance(verdict, Refuted) and (share > 1 or has_decimals(question.statement.goal)):
        try:
            left, right = float(verdict.witness.left), float(verdict.witness.right)
        except ValueError:
            left = right = 1
        if abs(left - right) < min(abs(left), abs(right)) * share:
            return Unchecked(reason("rounding_unclear"), True)
    return verdict
