"""Puts the equations for the coefficients of a series in place of the series."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from alethic_helpers.checker.findings import Refuted
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.terms import (
    ZERO,
    Rejected,
    Term,
    gap,
    number,
    substitute,
    variable,
)
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.search.instances import tidy
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    equations,
    formal,
    glance,
    relation_of,
    unfolded,
    worked,
)
from alethic_helpers.checker.theories.matching.series import INDEX, coefficients
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import (
    find,
    is_endless,
    joined,
    rebuilt,
    replaced,
)

_FIRST_TERMS = 7


_SPAN = 5  # further equations, of which one may lack its last coefficient and so limit the earlier ones


def _base(term: Term) -> Term | None:
    """The variable of the series in it: what is raised to the index, or else the last that a term of it has."""
    for total in (one for one in find("sum", term) if is_endless(one) and not one.loose):
        bases = [
            one.args[0]
            for one in find("pow", total)
            if one.args[1].loose and one.args[0].op in ("var", "call")
        ]
        if bases:
            return bases[0]
    return None


def _matched(
    term: Term, candidates: list[Term], question: Question, context: Context, guards: Sequence[Term] = ()
) -> list[Term] | None:
    families = question.scope.kept.get("orthogonal", set())
    for base in candidates:
        x = variable(question.scope.adopt("\\xi   "))
        own = replaced(term, {base: x})
        with suppress(Rejected):
            if (base.op == "var" or not base.free & own.free) and question.scope.sort(base.name) != "integer":
                limits = [replaced(one, {base: x}) for one in guards if not one.free.isdisjoint(base.free)]
                return coefficients(context, own, x, families, limits)
    return None


def of_series(question: Question) -> Question | None:
    question.scope.whole.add(INDEX.name)
    question = unfolded(
        question, lambda _, head, body: head.op == "call" and any(map(is_endless, find("sum", body)))
    )
    context, premises, is_new = formal(question), [], False
    for premise in question.statement.premises:
        relation = relation_of(premise)
        if not any(map(is_endless, find("sum", premise))):
            premises.append(premise)
            continue
        if premise.op != "all" or relation.op != "eq":
            question = replace(question, doubt=reason("no_witness")) if premise.op != "defined" else question
            continue
        term = worked(gap(relation))
        base = _base(term)
        own = [*([base] if base and base.free <= premise.args[0].free else []), *premise.args[0].args]
        found = _matched(term, own, question, context, premise.args[1].args)
        if found is None:
            return None
        free = premise.args[0].free
        premises += [one for one in found if one.free.isdisjoint(free)]
        if any(one.free & free for one in found):
            return None
        is_new = True
    goal = question.statement.goal
    if any(map(is_endless, find("sum", goal))):
        term = worked(gap(goal)) if goal.op == "eq" else ZERO
        base = _base(term)
        found = _matched(term, [base], question, context) if base and find("call", term) else None
        if found is None:
            return None
        index = variable(question.scope.adopt("m  ", kind="integer"))
        goal = joined(
            "and", [substitute(relation_of(one), {INDEX.name: index}) for one in found] or [equations([])]
        )
        guards = [
            substitute(guard, {INDEX.name: index})
            for one in found
            if one.op == "all"
            for guard in one.args[1].args
        ]
        return question.restated(goal, premises, [*question.statement.conditions, *guards])
    return question.restated(premises=premises) if is_new else None


def at_first_terms(question: Question, bench: Bench) -> Refuted | None:
    """A witness among the first coefficients, which the first equations for them fix."""
    old, context = question.statement, formal(question)
    rules = [one for one in old.premises if one.op == "all"]
    own = sorted(name for call in find("call", old.goal) for name in call.free)
    if any(one.args[0].args != (INDEX,) for one in rules) or len(set(own)) > 1:
        return None
    for value in range(_FIRST_TERMS) if own else [_FIRST_TERMS]:
        places = [{INDEX.name: number(at)} for at in range(value + _SPAN)]
        instances = [
            substitute(rule.args[2], place)
            for rule in rules
            for place in places
            if context.holds(substitute(rule.args[1], place))
        ]
        fixed = {name: number(value) for name in own}
        asked = question.restated(premises=[*(one for one in old.premises if one not in rules), *instances])
        asked = asked.mapped(partial(_with_places, values=fixed))
        reached = set(find("call", *asked.statement.premises))
        if reached.issuperset(find("call", asked.statement.goal)) and isinstance(
            found := glance(asked, bench), Refuted
        ):
            point = (*found.witness.point, *((name, str(value)) for name in fixed))
            return Refuted(replace(found.witness, point=point))
    return None


def _with_places(term: Term, values: dict[str, Term]) -> Term:
    return rebuilt(
        substitute(term, values),
        lambda part: part.with_args(*map(tidy, part.args)) if part.op == "call" else part,
    )
