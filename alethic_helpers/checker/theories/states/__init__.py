"""States, and the operators that act on them."""

from __future__ import annotations

from contextlib import suppress

from alethic_helpers.checker.findings import Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import TWO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.states import notation
from alethic_helpers.checker.theories.states.differential import applied
from alethic_helpers.checker.theories.states.matrices import DAGGER
from alethic_helpers.checker.theories.states.words import by_words
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find, rebuilt


def _without_modulus(part: Term) -> Term:
    """A probability can be differentiated where its amplitude is zero."""
    is_square = part.op == "pow" and part.args[0].op == "abs" and part.args[1] is TWO and part.loose
    return part.args[0].args[0] * Term("conj", part.args[0].args[0]) if is_square else part


def _examine(question: Question, bench: Bench) -> Verdict:
    scope = question.scope
    if not scope.partials.keys().isdisjoint(question.statement.variables):
        return bench.ask(applied(question))
    daggers = [name for name in question.statement.variables if name.endswith(DAGGER)]
    if find(("ket", "bra", "trace"), *question.terms) or (daggers and "hermitian" in scope.kept):
        return by_words(question, bench)
    if "basis" in scope.kept:
        question = question.mapped(lambda term: rebuilt(term, _without_modulus))
    norms = [
        one for one in scope.kept.get("norms", ()) if not one.free.isdisjoint(question.statement.variables)
    ]
    verdict = bench.ask(question)
    with suppress(Unsure):
        if daggers and isinstance(verdict, Unchecked) and holds(other := by_words(question, bench)):
            return other  # with the adjoint of each premise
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
