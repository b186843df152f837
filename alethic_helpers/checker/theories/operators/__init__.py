"""Equations between things that do not commute.

Once the rules are complete, the operators act on the words that no rule changes. That is a concrete model of the
premises, and an equation fails in it unless each coefficient of its rest is zero.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import start
from alethic_helpers.checker.kernel.terms import ONE, TRUE, ZERO, Rejected, Term, gap
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.elimination import eliminate
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.search.strategy import take_instances
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.operators.rewriting import Rules, Word
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import conjuncts, joined, rebuilt

_WORK = 400_000
_CONSISTENCY_WORK = 40_000


def _examine(question: Question, bench: Bench) -> Verdict:
    statement, has_operators = question.statement, question.scope.has_operators
    if not any(map(has_operators, question.terms)):
        return bench.ask(question)
    if question.acted_on:
        raise Unsure("acted_on", name=question.acted_on)
    if any(one.op != "eq" for one in conjuncts(statement.goal) if has_operators(one)):
        raise Unsure("operator_order")
    try:
        verdict = _by_rewriting(question, bench)
        if isinstance(verdict, Refuted):
            adjoints = [
                _adjoint(one, question) for one in statement.premises if one.op == "eq" and has_operators(one)
            ]
            if adjoints and holds(
                _by_rewriting(question.restated(premises=[*statement.premises, *adjoints]), bench)
            ):
                return Unchecked(reason("needs_adjoint"))
    except (Rejected, RecursionError):
        raise Unsure("operators_undecided") from None
    return verdict


def _by_rewriting(question: Question, bench: Bench) -> Verdict:
    statement, has_operators = question.statement, question.scope.has_operators
    prover = Prover(start(statement, Ring(_WORK)), bench.tactics)
    take_instances(prover, statement.goal)
    eliminate(prover)
    rules, goals = Rules(prover), conjuncts(statement.goal)
    facts = [fact for fact in prover.context.facts if has_operators(fact) and fact.op != "and"]
    for fact in sorted((fact for fact in facts if fact.op == "eq"), key=lambda fact: fact.size):
        rules.add(gap(fact), [fact, ONE, ONE])
    completing = rules.completing()
    while not (is_shown := all(_show(rules, goal) for goal in goals)) and next(completing, True) is None:
        pass
    steps = tuple(prover.steps)
    if is_shown:  # premises that contradict each other prove nothing
        prover.context.ring.work = _CONSISTENCY_WORK
        with suppress(Rejected):
            list(completing)
    rests = (
        []
        if is_shown
        else [one for goal in goals for one in rules.words(rules.reduced(gap(goal))[0]).values()]
    )
    numbers = question.restated(
        joined("and", [Term("eq", ZERO, as_term(one)) for one in rests]) if rests else TRUE,
        [*(one for one in statement.premises if not has_operators(one)), *rules.scalars],
        (one for one in statement.conditions if not has_operators(one)),
    )
    verdict = bench.ask(numbers)
    if holds(verdict):
        return Proved(statement, steps) if is_shown else Tested(reason("same_operator"))
    if not isinstance(verdict, Refuted):
        return verdict
    if (
        not rules.is_complete
        or any(fact.op != "eq" for fact in facts)
        or any(goal.op != "eq" for goal in goals)
    ):
        return Unchecked(reason("operators_undecided"))
    if any(_is_a_square(rules.words(gap(equation))) for equation, _ in rules.rules.values()):
        return Unchecked(reason("operators_undecided"))
    failing = next(goal for goal in goals if rules.words(rules.reduced(gap(goal))[0]))
    left, right = (latex(rules.reduced(side)[0]) for side in failing.args)
    return Refuted(replace(verdict.witness, left=left, right=right))


def _is_a_square(words: Iterable[Word]) -> bool:
    """In a Hilbert space, A†A = 0 or A^2 + B^2 = 0 says more than it does in algebra."""
    return all(
        len(word) == 2 and len({one.name.removesuffix("^\\dagger") for one in word}) == 1 for word in words
    )


def _show(rules: Rules, goal: Term) -> bool:
    prover = rules.prover
    if goal.op != "eq" or prover.holds(goal):
        return prover.show(goal)
    rest, cited = rules.reduced(gap(goal))
    return not rules.words(rest) and prover.combine(goal, cited=cited)


def _adjoint(equation: Term, question: Question) -> Term:
    """An operator that has no partner with a dagger, or with the other sign, is taken as Hermitian."""
    known = question.scope.by_label

    def change(part: Term) -> Term:
        if part.op == "var" and question.scope.has_operators(part):
            plain = part.name.removesuffix("^\\dagger")
            partners = (
                plain if plain != part.name else plain + "^\\dagger",
                plain.translate(str.maketrans("+-", "-+")),
            )
            return Term("var", name=next((name for name in partners if name in known), part.name))
        if part.op == "i" or (part.op in ("var", "call") and not question.scope.is_real(part)):
            return Term("conj", part)
        return part.with_args(*part.args[::-1]) if part.op == "mul" else part

    return rebuilt(equation, change)


THEORY = Theory(examine=_examine)
