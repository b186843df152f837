"""Steps with `\\approx` that name no small quantity. They can only be followed as algebra."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import islice

from alethic_helpers.checker.findings import Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, number, variable
from alethic_helpers.checker.numeric.model import model_of
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.tameness import WAVES
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, precision, size
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.quantities.figures import of_result, result_of
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import (
    DOTS,
    as_equations,
    find,
    is_name,
    joined,
    names,
    parts,
    rebuilt,
    relations,
    replaced,
    summands,
)


def without_remainder(term: Term) -> Term:
    def change(part: Term) -> Term:
        if part.op != "add":
            return part
        return joined(
            "add", (one for one in summands(part) if not find("order", one) and one not in (DOTS, -DOTS))
        )

    return rebuilt(term, change) if find(("order", "dots"), term) else term


def is_rule(premise: Term) -> bool:
    """As `\\sin x \\approx x`: it says what to write for a formula, and is no equation for x."""
    relation = premise.args[2] if premise.op == "all" else premise
    return (
        relation.op == "approx"
        and not is_name(relation.args[0])
        and names(relation.args[1]) <= names(relation.args[0])
        and bool(names(relation.args[0]))
        and not _gives_value(relation)
    )


def _gives_value(relation: Term) -> bool:
    """As `2x \\approx 3.14`, and unlike `\\cos x \\approx 1`."""
    return not names(relation.args[1]) and relation.args[1] is not ONE


def rough_step(question: Question, bench: Bench) -> Verdict:
    goal, stated = question.statement.goal, [without_remainder(one) for one in question.statement.premises]
    if find(("to", "order", "dots"), goal):
        raise Unsure("needs_regime")
    question = question.restated(
        premises=[one for one in stated if not find(("order", "dots"), one) and not _is_endless(one)]
    )
    exact = [one for one in question.statement.premises if not find("approx", one)]
    verdict = bench.ask(question.restated(as_equations(goal), exact))
    if holds(verdict):
        return verdict
    if len(exact) < len(stated):
        verdict = bench.ask(_as_exact(question))
        if holds(verdict):
            return _bears_errors(question, bench)
    if isinstance(verdict, Refuted) and (
        len(question.statement.premises) < len(stated)
        or (find("approx", goal) and not _is_off_by_a_factor(_as_exact(question), bench))
    ):
        return Unchecked(reason("needs_regime"))
    return verdict


def _is_endless(premise: Term) -> bool:
    return any(
        one.op == "approx" and any(side in (Term("inf"), -Term("inf")) for side in one.args)
        for one in relations(premise)
    )


def _as_exact(question: Question, error: Term = ZERO) -> Question:
    """Each approximate premise is off by a share of `error`, and no two by the same."""

    def loosened(term: Term, at: int) -> Term:
        def change(part: Term) -> Term:
            if part.op != "approx" or error is ZERO:
                return part
            return Term("approx", part.args[0], part.args[1] * (ONE + error / number(at + 1)))

        return rebuilt(term, change)

    premises = [loosened(one, at) for at, one in enumerate(question.statement.premises)]
    rules = {
        relation.args[0]: relation.args[1] for one in premises if is_rule(one) for relation in relations(one)
    }
    others = [one for one in premises if not is_rule(one)]
    used = {
        left
        for left in rules
        if any(left in find(left.op, one) for one in (question.statement.goal, *others))
    }
    others += [
        one
        for one in premises
        if is_rule(one)
        and relations(one)[0].args[0] not in used
        and names(relations(one)[0].args[1]) != names(relations(one)[0].args[0])
    ]
    goal, *others = (
        as_equations(replaced(one, {left: rules[left] for left in used}))
        for one in (question.statement.goal, *others)
    )
    return question.restated(goal, others)


def _sides(question: Question, bench: Bench, count: int) -> list[tuple[Value, Value]]:
    model, found = model_of(question.statement, bench.tactics), []
    with precision(128):
        for point in islice(Space(model).ordinary(), count):
            with suppress(Undefined, Undecided):
                found += [point.evaluator.sides(relation) for relation in relations(model.goal)]
    return found


def _bears_errors(question: Question, bench: Bench) -> Verdict:
    """It follows if the premises are exact. Does it still, if they are a little off?"""
    goal = question.statement.goal
    if find("eq", goal) or goal.op == "ne":
        return Unchecked(reason("approximate_premise"))
    if find("approx", goal):
        sides = _sides(_as_exact(question, number(Fraction(1, 1000))), bench, 3)
        is_stable = all(size(left - right) <= size(right) / 10 for left, right in sides)
        is_stable &= not _magnifies(question)
        is_stable &= sides != [] or all(ZERO not in one.args for one in relations(goal))
    else:
        is_stable = holds(bench.ask(_within_ranges(question)))
    return Tested(reason("from_approximations")) if is_stable else Unchecked(reason("error_matters"))


def _magnifies(question: Question) -> bool:
    """N + 1 is nearly N, yet 2^(N+1) is twice 2^N.

    In an exponent, a phase, a difference or a slope, a small share of error is not small.
    """
    outer = [
        one.args[-1]
        for one in find(("exp", "pow", "gamma", "fact", "sinh", "cosh", *WAVES), question.statement.goal)
    ]
    goal = question.statement.goal
    outer += [one.args[0] for one in find("pow", goal) if one.args[1].free]
    rough = [relations(one)[0] for one in question.statement.premises if find("approx", one)]
    lefts = [one.args[0] for one in rough if names(one.args[1])]
    differences = [one for one in find("add", goal) if any(part.op == "neg" for part in summands(one))]
    slopes = {one.name for one in find("call", goal) if any(one.orders)}
    return (
        any(part in lefts for part in parts(*outer))
        or any(part in lefts and is_name(part) for part in parts(*differences))
        or any(one.op == "call" and not any(one.orders) and one.name in slopes for one in lefts)
    )


def _within_ranges(question: Question) -> Question:
    """Each value lies anywhere within its rounding, or within 1% if it is no printed number."""
    premises = []
    for at, premise in enumerate(question.statement.premises):
        if premise.op == "approx":
            left, right = premise.args
            figure, share = result_of(right, True), variable(f"error {at}")
            reach = (
                of_result(figure, True).usual / Fraction(figure.name)
                if figure and not names(right)
                else Fraction(1, 100)
            )
            premises += [Term("eq", left, right + (ONE if right is ZERO else right) * number(reach) * share)]
            premises += [Term("le", -ONE, share), Term("le", share, ONE)]
        elif not find("approx", premise):
            premises.append(premise)
    return question.restated(premises=premises)


def _is_off_by_a_factor(question: Question, bench: Bench) -> bool:
    """No small quantity makes a wrong sign or a factor of two right."""
    sides = _sides(question, bench, 5) if question.statement.goal.op == "eq" else []
    if not sides or any(size(side) == 0 for pair in sides for side in pair):
        return False
    first, *others = (left / right for left, right in sides)
    is_far = size(first - 1) > 0.3 or (not names(question.statement.goal) and size(first - 1) > 0.05)
    return bool(is_far and all(size(other - first) < size(first) * 1e-9 for other in others))
