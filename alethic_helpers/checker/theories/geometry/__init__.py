"""Geometry in coordinates. What is polynomial is certified; the rest is tried on many positions of the figure."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import PI, ZERO, Rejected, Term, variable
from alethic_helpers.checker.numeric.values import precision
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.geometry import notation
from alethic_helpers.checker.theories.geometry.configurations import BITS
from alethic_helpers.checker.theories.geometry.construction import Construction, construction_of
from alethic_helpers.checker.theories.geometry.declaring import declare
from alethic_helpers.checker.theories.geometry.proofs import certified
from alethic_helpers.checker.theories.geometry.trials import Trials
from alethic_helpers.checker.theories.lowering import without_witness
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import conjuncts, find, names

_ENOUGH = 20  # positions


def _by_algebra(question: Question, figure: Construction, bench: Bench) -> Verdict:
    """With each measure as an unknown. That needs no position of the figure, and so refutes nothing."""
    old = question.statement
    known = [part for one in old.premises for part in conjuncts(one)]
    if find("said", old.goal):
        is_given = question.may_be_empty and set(known).issuperset(conjuncts(old.goal))
        return Tested(reason("as_supposed")) if is_given else Unchecked(reason("no_point"))
    own = [(variable(name), figure.measures[name].kind) for name in old.variables if name in figure.measures]
    bounds = [
        *(Term("le", ZERO, one) for one, _ in own),
        *(Term("le", one, PI) for one, kind in own if kind == "angle"),
    ]
    premises = (one for one in known if not find("said", one))
    return without_witness(bench.ask(question.restated(None, premises, [*old.conditions, *bounds])))


def _examine(question: Question, bench: Bench) -> Verdict:
    figure = construction_of(question.scope)
    if not figure or names(*question.terms).isdisjoint(question.scope.kept["measures"]):
        return bench.ask(question)
    with precision(BITS):
        try:
            trials = Trials(question, figure)
        except (Unsure, Rejected) as error:
            verdict = _by_algebra(question, figure, bench)
            return verdict if holds(verdict) or isinstance(error, Rejected) else Unchecked(error.reason)
        is_possible = bool(next(trials.tried(), None))
        failure = trials.failure(islice(trials.tried(), 6))
        if isinstance(failure, Refuted):
            return failure
        proof = (is_possible or question.may_be_empty) and certified(
            question, figure, trials.goal, trials.facts, trials.provisos
        )
        if proof:
            return proof
        if not is_possible:
            why = Unchecked(reason("degenerate_figure" if trials.pool.first() else "no_point"))
            verdict = _by_algebra(question, figure, bench) if question.may_be_empty else why
            return verdict if holds(verdict) else why
        if failure := trials.failure(trials.tried()) or trials.failure(trials.aimed()):
            return failure
    if question.statement.premises and not find("said", question.statement.goal):
        with suppress(Unsure):
            if isinstance(verdict := _by_algebra(replace(question, is_hurried=True), figure, bench), Proved):
                return verdict
    count = sum(one.truth(trials.goal) is True for one in trials.tried())
    is_enough = count >= _ENOUGH
    return (
        Tested(reason("in_figures", count=count))
        if is_enough
        else Unchecked(reason("few_figures"), is_plausible=True)
    )


THEORY = Theory(
    declare=declare, expand=notation.expand, fact=notation.fact, notation=notation.NOTATION, examine=_examine
)
