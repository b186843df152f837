"""Puts a question to each theory in turn. What is left at the end goes to the kernel, or to the search for a witness."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import ONE, TRUE, ZERO, Rejected, Term
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.numeric import solver
from alethic_helpers.checker.numeric.model import Model, model_of
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.trial import BITS, COSTLY_BITS, Trial
from alethic_helpers.checker.numeric.values import Diverges, Undecided, Undefined, may_be_zero, precision
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.strategy import search
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.registry import OPENINGS, TACTICS, THEORIES
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import EVALUATED, KINKS, domain, find, names, relations
from alethic_helpers.errors import AlethicError

_SEARCH_WORK, _HURRIED_WORK = 150_000, 20_000


def decide(question: Question, theories: Sequence[Theory] = THEORIES) -> Verdict:
    try:
        for at, theory in enumerate(theories):
            if theory.examine:
                return theory.examine(question, Bench(partial(decide, theories=theories[at + 1 :]), TACTICS))
        verdict = _settle(question)
        return (_outside_the_reals(question) or verdict) if holds(verdict) else verdict
    except Unsure as error:
        return Unchecked(error.reason)
    except (Rejected, RecursionError):
        return Unchecked(reason("too_large"))


def _settle(question: Question) -> Verdict:
    statement = question.statement
    if question.may_be_empty and (shown := _without_a_point(question)):
        return shown
    if question.is_hurried and (failure := _at_a_glance(question)):
        return failure
    if find(EVALUATED, statement.goal, *statement.premises):  # computing them is slower than a search
        if proof := _proof(question):
            return (
                _unless_singular(question) or proof
                if is_possible(question)
                else Unchecked(reason("no_point"))
            )
        return Trial(model_of(statement, TACTICS)).run()
    model = model_of(statement, TACTICS)
    trial = Trial(model)
    with precision(BITS):
        point = trial.point()
        # One point tries only one of several cases, and the search for a proof of them all is slow.
        points = [point, *(trial.space.ordinary() if find("cases", model.goal) else ())] if point else []
        seems_false = any(_fails(one, model.goal) for one in points)
        if point and not seems_false and (name := _degenerate(trial.space, point)):
            return Unchecked(reason("degenerate", name=name), True)
        is_possible_at_rest = not point and trial.space.at_rest()
    if is_possible_at_rest and (proof := _proof(question)):
        return proof
    verdict = trial.run() if seems_false or not point else None
    if isinstance(verdict, Refuted) or (verdict and not point and not trial.seen):
        return verdict
    return _proof(question) or verdict or trial.run()


def _without_a_point(question: Question) -> Verdict | None:
    if proof := _proof(question):
        return proof
    model = model_of(question.statement, TACTICS)
    is_plain = not (model.samples or model.has_narrow_range or domain(model.goal, True))
    return Tested(reason("by_solver")) if is_plain and solver.ask(model, model.goal).is_impossible else None


def _at_a_glance(question: Question) -> Unchecked | None:
    model = model_of(question.statement, TACTICS)
    space = Space(model)
    space.budget.left //= 10
    with precision(COSTLY_BITS):
        point = space.first()
        if not point or _fails(point, model.goal):
            return Unchecked(
                model.loose_end
                if point and model.loose_end
                else reason("one_method" if point else "no_point")
            )
    # One point says little of an inequality, and the search for a proof of a false one is slow.
    is_order = find(("lt", "le", "abs", "max", "min"), model.goal)
    if (
        is_order
        and not space.is_costly
        and not find("call", model.goal)
        and solver.ask(model, model.goal).is_faithful
    ):
        return Unchecked(reason("one_method"))
    return None


def _unless_singular(question: Question) -> Verdict | None:
    """The kernel takes each function for smooth. One that a premise gives by a formula, such as 1/x, may not be."""
    statement = question.statement
    given = names(
        *(
            one
            for one in statement.premises
            if one.op == "all" and domain(one.args[2], True) + find({"root", "pow", *KINKS}, one)
        )
    )
    if any(call.loose and call.name in given for call in find("call", statement.goal)):
        verdict = Trial(model_of(statement, TACTICS)).run()
        return None if holds(verdict) else verdict
    return None


def _proof(question: Question) -> Proved | None:
    is_brief = question.is_hurried and find(("lt", "le", "abs"), question.statement.goal)
    steps = search(question.statement, TACTICS, OPENINGS, _HURRIED_WORK if is_brief else _SEARCH_WORK)
    with suppress(
        Rejected, AlethicError
    ):  # the second, if the certificate would be nested too deeply to read
        return None if steps is None else Proved(question.statement, tuple(steps))
    return None


def _fails(point: Point, goal: Term) -> bool:
    try:
        return point.evaluator.truth(goal) is False
    except Diverges:
        return True
    except (Undefined, Undecided):
        return False


def has_point(question: Question) -> bool:
    """Like `is_possible`, for a question of any theory: a plainly false goal is then seen to fail."""
    plain = replace(
        question,
        chosen=(),
        small=(),
        approach=None,
        is_hurried=False,
        may_be_empty=False,
        needed=(),
        real_only=(),
    )
    verdict = decide(plain.with_goal(Term("eq", ZERO, ONE)))
    return isinstance(verdict, Refuted) or (isinstance(verdict, Unchecked) and verdict.is_doubted)


def is_possible(question: Question) -> bool:
    """Whether some point meets its premises and conditions."""
    statement = replace(question.statement, goal=TRUE)
    if question.scope.active(("points", "point")) or find(("said", "gcd", "lcm"), *question.terms):
        return has_point(question)
    for may_hide_integrals in (False, True):
        with suppress(Unsure), precision(128):
            model = model_of(statement, TACTICS, may_hide_integrals)
            trial = Trial(model)
            space = trial.space
            if trial.point():
                return True
            is_open = (
                any(find(EVALUATED, fact) and fact.free for fact in model.facts) or space.has_unsettled_fact
            )
            if not is_open and not model.samples:
                return False
    return False


def _degenerate(space: Space, point: Point) -> str:
    """A symbol that the premises only happen to force to zero, so that the goal reads 0 = 0."""
    model: Model = space.model
    goal = model.goal
    if (
        goal.op != "eq"
        or ZERO in goal.args
        or any(fact.op == "eq" and ZERO in fact.args and fact.size == 3 for fact in model.facts)
    ):
        return ""
    with suppress(Undefined, Undecided):
        if all(may_be_zero(point.value(side)) for side in goal.args):
            points = list(space.ordinary())
            for name in find("var", goal):
                if name in point.plan.solved and all(may_be_zero(one.value(name)) for one in points):
                    return shown(name.name)
    return ""


def _outside_the_reals(question: Question) -> Unchecked | None:
    """`ln x^2 = 2 ln x` holds where both sides are real, but its left side is real in more places."""
    statement = question.statement
    kept = [one for one in statement.conditions if one not in question.real_only]
    for relation in relations(statement.goal) if question.real_only else ():
        for side in relation.args if relation.op == "eq" else ():
            own = [one for one in question.real_only if one in domain(side, True)]
            if len(own) < len(question.real_only):
                wider = question.restated(conditions=[*kept, *own])
                with suppress(Unsure):
                    if isinstance(Trial(model_of(wider.statement, TACTICS)).glance(), Refuted):
                        missing = next(one for one in question.real_only if one not in own)
                        return Unchecked(reason("real_only", condition=latex(missing)), True)
    return None
