"""Equal coefficients, and constants that a step chooses or a limit fixes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.findings import Refuted, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    ZERO,
    Rejected,
    Term,
    bind,
    gap,
    variable,
)
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.search.pivots import cleared, pivots
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    equations,
    formal,
    relation_of,
    without_witness,
    worked,
)
from alethic_helpers.checker.theories.matching.limits import of_limits
from alethic_helpers.checker.theories.matching.orders import order_by_order
from alethic_helpers.checker.theories.matching.recurrences import at_first_terms, of_series
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import (
    find,
    is_endless,
    names,
)


def _has_operators(term: Term, question: Question) -> bool:
    return question.scope.has_operators(term)


def _for_some(question: Question, bench: Bench) -> Verdict:
    """The goal is solved for its new constant, and that must not vary."""
    goal, context = question.statement.goal, formal(question)
    own = [name for name in question.chosen if name in goal.free]
    places = sorted({name for call in find("call", goal) for name in call.free})
    if len(own) != 1 or goal.op != "eq" or not places or own[0] in names(*question.statement.premises):
        raise Unsure("cannot_lower", what="a step with several new constants; use `solves`")
    found = [
        one
        for one in pivots(context.ring, cleared(context, context.normal(worked(gap(goal))))[1])
        if one.atom is variable(own[0])
    ]
    is_free = question.scope.kind(own[0]) in ("real", "complex") and not any(
        own[0] in one.free for one in question.declared
    )
    own_ranges = (
        one for one in question.statement.conditions if one.free & set(places) and not find("call", one)
    )
    has_gap = any(
        one.op not in ("lt", "le") or not any(side.op == "var" and side.name in places for side in one.args)
        for one in own_ranges
    )
    if not found or found[0].exponent != 1 or not is_free or has_gap:
        raise Unsure("not_any_constant", name=own[0])
    value = as_term(context.normal(found[0].value))
    conditions = [one for one in question.statement.conditions if own[0] not in one.free]
    is_real = question.scope.kind(own[0]) == "complex" or question.scope.is_real(goal)
    if not is_real or not context.holds(Term("ne", as_term(found[0].coefficient), ZERO)):
        raise Unsure("not_any_constant", name=own[0])
    asked = question.restated(
        equations(bind("diff", name, value, variable(name), hint=name) for name in places),
        conditions=conditions,
    )
    return relying_on(bench.ask(asked), "constant_of_integration")


def _independent_powers(question: Question) -> Question | None:
    """Of equations between operators, in variables that they hold for."""
    general = [
        one
        for one in question.statement.premises
        if one.op == "all" and _has_operators(one, question) and not find(("call", "ket", "bra"), one)
    ]
    if not general:
        return None
    moving = frozenset().union(*(one.args[0].free for one in general))
    others = [one for one in question.statement.premises if one not in general]
    relations = list(map(relation_of, general))
    if moving & question.statement.goal.free.union(*(one.free for one in others)) or any(
        one.args[1].args or one.args[2].op != "eq" for one in general
    ):
        return question.restated(premises=[*others, *relations])
    # A name that a formula in them gives varies with them, so only what follows without it may be matched.
    tied = [
        one
        for one in relations
        if one.args[0].free.isdisjoint(moving) and one.args[0].free - one.args[1].free
    ]
    terms = [gap(one) for one in relations if one not in tied]
    terms += [b.args[1] - a.args[1] for at, a in enumerate(tied) for b in tied[:at] if a.args[0] is b.args[0]]
    context = formal(question)
    shapes = [one for term in terms for one in by_shape(context.normal(term), moving).items()]
    if not terms or any(atom.op != "var" for shape, _ in shapes for atom, _ in shape):
        return question.restated(premises=[*others, *relations])
    matched = question.restated(premises=[*others, *(Term("eq", ZERO, as_term(one)) for _, one in shapes)])
    return replace(matched, theorems=question.theorems | {"equal_coefficients"})


def _examine(question: Question, bench: Bench) -> Verdict:
    statement = question.statement
    if question.small:
        return order_by_order(question, bench)
    if set(question.chosen) & statement.goal.free:
        return _for_some(question, bench)
    if matched := _independent_powers(question):
        return relying_on(bench.ask(matched), *matched.theorems - question.theorems)
    if question.approach or find(("approx", "order", "dots"), *question.terms):
        return bench.ask(question)
    has_series = any(
        is_endless(one) and any(call.loose for call in find("call", one))
        for one in find("sum", *question.terms)
    )
    has_limits = any(find("call", one) for one in find("lim", *statement.premises)) and not find(
        "lim", statement.goal
    )
    with suppress(Rejected, Unsure):
        lowered = of_series(question) if has_series else of_limits(question) if has_limits else None
        if lowered and not holds(verdict := bench.ask(lowered)) and has_series:
            verdict = at_first_terms(lowered, bench) or without_witness(verdict)
        if lowered and (holds(verdict) or isinstance(verdict, Refuted)):
            return relying_on(without_witness(verdict) if lowered.doubt else verdict, "equal_coefficients")
    return bench.ask(question)


THEORY = Theory(examine=_examine)
