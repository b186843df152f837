"""Writes out definitions before a search, where a theory's components make too many of them to search through."""

from __future__ import annotations

from alethic_helpers.checker.findings import Verdict
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import unfolded
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find


def _examine(question: Question, bench: Bench) -> Verdict:
    if not question.scope.setups or question.approach or find("approx", *question.terms):
        return bench.ask(question)
    return bench.ask(unfolded(question, lambda _, head, __: head.op == "call"))


THEORY = Theory(examine=_examine)
