"""A formula that is said to follow from a differential equation or a recurrence, with start values.

It does if it satisfies them all and they have only one solution. For a recurrence, that is induction.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.functions.integrability import in_two_variables, with_hidden_laws
from alethic_helpers.checker.theories.functions.uniqueness import has_one_solution, is_law
from alethic_helpers.checker.theories.lowering import glance, without_witness
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import names


def _as_system(question: Question, bench: Bench) -> Verdict:
    verdict = bench.ask(question)
    try:
        wider = None if holds(verdict) else with_hidden_laws(question)
    except Rejected:
        return without_witness(verdict)
    return relying_on(bench.ask(wider), "mixed_derivatives") if wider else verdict


def _examine(question: Question, bench: Bench) -> Verdict:
    with suppress(Rejected, Unsure):
        flat = None if question.is_hurried else in_two_variables(question)
        if flat and glance(flat, bench) and isinstance(verdict := _as_system(flat, bench), Refuted):
            return verdict
    verdict, goal = _as_system(question, bench), question.statement.goal
    head = goal.args[0] if goal.op == "eq" else goal
    if (
        isinstance(verdict, Proved)
        or head.op != "call"
        or any(head.orders)
        or [arg.op for arg in head.args] != ["var"]
    ):
        return verdict
    own = [one for one in question.statement.premises if head.name in names(one) and one.op != "defined"]
    laws = [one for one in own if is_law(one, head)]
    if holds(verdict) or not laws or head.name in names(goal.args[1]):
        return verdict
    return _as_solution(question, bench, own, laws) or verdict


def _as_solution(question: Question, bench: Bench, own: list[Term], laws: list[Term]) -> Verdict | None:
    statement = question.statement
    head, (place,) = statement.goal.args[0], statement.goal.args[0].args
    formula = Term("all", Term("list", place), Term("and"), statement.goal)
    others = [one for one in statement.premises if head.name not in names(one)]
    starts = [one for one in own if one.op != "all" and place.name not in one.free]
    new = names(statement.goal) - names(*statement.premises) - {place.name}
    conditions = [one for one in statement.conditions if head.name not in names(one)]
    for target in (*laws, *starts):
        guards, relation = (target.args[1].args, target.args[2]) if target.op == "all" else ((), target)
        fixing = starts if new and target in laws else []  # start values may be what fixes its constants
        asked = question.restated(relation, [formula, *others, *fixing], [*conditions, *guards])
        verdict = bench.ask(replace(asked, real_only=()))
        if isinstance(verdict, Refuted) and not new and len(own) == len(laws) + len(starts):
            return _where_it_fails(question, verdict, target in laws)
        if not holds(verdict):
            return None
    try:
        is_unique = any(has_one_solution(question, law, starts, bench.tactics) for law in laws)
    except Rejected:
        is_unique = False
    if is_unique:
        return Tested(
            reason("by_induction" if statement.variables[place.name] == "integer" else "by_uniqueness")
        )
    return Unchecked(reason("one_of_many"))


def _where_it_fails(question: Question, verdict: Refuted, is_law: bool) -> Verdict:
    """A formula for one value of its variable need not obey the law at others."""
    place = question.statement.goal.args[0].args[0]
    if any(
        one.op == "eq" and place.name in one.free
        for one in (*question.statement.conditions, *question.statement.premises)
    ):
        return Unchecked(reason("premise_at_one_point", name=place.name))
    limits = (
        one for one in question.statement.conditions if one not in (*question.declared, *question.needed)
    )
    if not is_law and any(place.name in one.free and one.op != "all" for one in limits):
        return Unchecked(reason("one_of_many"), True)  # the start may lie outside the range of the formula
    return Refuted(
        replace(verdict.witness, of="the equation that it should obey" if is_law else "its start value")
    )


THEORY = Theory(examine=_examine)
