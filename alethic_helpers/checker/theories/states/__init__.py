"""States, and the operators that act on them."""

from __future__ import annotations

from alethic_helpers.checker.findings import Verdict, holds
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.states import notation
from alethic_helpers.checker.theories.states.differential import applied
from alethic_helpers.checker.theories.states.matrices import DAGGER
from alethic_helpers.checker.theories.states.words import by_words
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find


def _examine(question: Question, bench: Bench) -> Verdict:
    scope = question.scope
    if not scope.partials.keys().isdisjoint(question.statement.variables):
        return bench.ask(applied(question))
    has_adjoints = "hermitian" in scope.kept and any(
        name.endswith(DAGGER) for name in question.statement.variables
    )
    if find(("ket", "bra", "trace"), *question.terms) or has_adjoints:
        return by_words(question, bench)
    norms = [
        one for one in scope.kept.get("norms", ()) if not one.free.isdisjoint(question.statement.variables)
    ]
    verdict = bench.ask(question)
    if norms and not holds(verdict):
        return bench.ask(question.restated(premises=[*question.statement.premises, *norms]))
    return verdict


THEORY = Theory(
    declare=notation.declare,
    expand=notation.expand,
    notation=notation.NOTATION,
    suffixes=[notation.dagger],
    examine=_examine,
)
