"""Variations, derivatives by a field, integrals over unknown functions, and the fundamental lemma."""

from __future__ import annotations

from alethic_helpers.checker.findings import Refuted, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    unfolded,
    without_witness,
    worked,
)
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.theories.variations.by_parts import ByParts
from alethic_helpers.checker.theories.variations.examples import on_polynomials
from alethic_helpers.checker.theories.variations.integrands import (
    by_euler,
    lemma,
    pointwise,
)
from alethic_helpers.checker.theories.variations.notation import by_a_field, declare, functional_of, variation
from alethic_helpers.checker.theories.variations.varying import resolved
from alethic_helpers.checker.trees import conjuncts, find, names


def _has_unknown_integrand(*terms: Term) -> bool:
    return any(call.loose for total in find("int", *terms) for call in find("call", total))


def _only_names(premise: Term, question: Question) -> bool:
    """As the formula of an action that nothing else mentions any more."""
    head = premise.args[0]
    return (
        premise.op == "eq" and head.op == "var" and sum(head.name in one.free for one in question.terms) == 1
    )


def _by_parts(question: Question, bench: Bench) -> Verdict:
    parts = ByParts(question)
    question = question.restated(premises=(one for one in question.statement.premises if one.op != "defined"))
    question = unfolded(question, lambda _, head, body: head.op == "var")
    question = question.restated(
        premises=(one for one in question.statement.premises if not _only_names(one, question))
    )
    lowered = question.mapped(lambda term: parts.lowered(worked(term)) if find("int", term) else term)
    goal, pieces = lowered.statement.goal, {one.name for one in parts.pieces}
    if any(one.op == "all" and one.free & pieces for one in lowered.statement.premises):
        raise Unsure("cannot_lower", what="an integral that depends on a variable")
    used = ["by_parts"] if parts.has_moved else ["linearity"]
    if goal.free.isdisjoint(pieces) and (local := lemma(parts, lowered)):
        return relying_on(bench.ask(local), *used, "fundamental_lemma")
    verdict = bench.ask(lowered)
    if not holds(verdict) and (exact := by_euler(parts, lowered)):
        return relying_on(bench.ask(exact), "by_parts")
    inside = names(*(one.integrand for one in parts.pieces.values()))
    has_laws = any(one.op == "all" and names(one) & inside for one in lowered.statement.premises)
    has_integrals = any(one.free & pieces for one in lowered.statement.premises)
    is_equation = all(one.op == "eq" for one in conjuncts(goal))
    if not holds(verdict) and is_equation and (has_laws or not parts.is_canonical):
        other = bench.ask(pointwise(parts, lemma(parts, lowered) or lowered))
        is_linear = (
            all(one.test for one in parts.pieces.values())
            and len({one.ranges for one in parts.pieces.values()}) == 1
        )
        is_linear &= all(
            arg.op == "var" for one in parts.pieces.values() if one.test for arg in one.test.args
        )
        if holds(other) or (
            is_linear
            and not has_integrals
            and all(len(one.ranges) == len(one.test.args) for one in parts.pieces.values() if one.test)
        ):
            return relying_on(other, *used)
    is_free = (
        parts.is_canonical
        and is_equation
        and not has_laws
        and not _has_unknown_integrand(goal)
        and (not has_integrals or all(one.test for one in parts.pieces.values()))
    )
    if not holds(verdict) and (refuted := on_polynomials(question, parts.tests, bench)):
        return refuted
    if holds(verdict) or (is_free and isinstance(verdict, Refuted)):
        return relying_on(verdict, *used)
    if all(len(one.ranges) == 1 for one in parts.pieces.values()) and not find("inf", *question.terms):
        sampled = bench.ask(question)  # on sample functions, which need not vanish at the ends
        is_bound = any(parts.tests.get(name) for name in names(*question.terms)) or has_integrals
        if holds(sampled) or (isinstance(sampled, Refuted) and not is_bound):
            return sampled
    return without_witness(verdict)


def _examine(question: Question, bench: Bench) -> Verdict:
    scope = question.scope
    if find(("vary", "by", "functional"), *question.terms):
        question = resolved(question)
    if not scope.kept.keys() & {"tests", "decaying"} or not _has_unknown_integrand(*question.terms):
        return bench.ask(question)
    question = unfolded(question, lambda _, head, __: head.op == "call")
    if any(name in scope.kept.get("weights", ()) for name in names(*question.terms)):
        _require_smooth(question)
    return _by_parts(question, bench) if _has_unknown_integrand(*question.terms) else bench.ask(question)


def _require_smooth(question: Question) -> None:
    """The theorems of Gauss and Stokes fail at a point charge, and any region may hold one."""
    for total in find("int", *question.terms):
        below = [one.args[1] for one in find("div", total)] + [
            one.args[0] for one in find(("sqrt", "ln", "abs"), total)
        ]
        below += [one.args[0] for one in find("pow", total) if one.args[1].op != "num"]
        if any(one.loose for one in below):
            raise Unsure("cannot_lower", what="a field that may be singular in a region with no bounds")


THEORY = Theory(
    declare=declare,
    notation=[("\\delta", variation), ("\\frac", by_a_field)],
    suffixes=[functional_of],
    examine=_examine,
)
