"""Series, limits as steps, `\\approx` and `\\ll`. What rests on an approximation is never more than tested."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.findings import Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import Term, number
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.theories.approximation.expansions import expansion
from alethic_helpers.checker.theories.approximation.rough import rough_step
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find, rebuilt


def _remainder(reader: Cursor) -> Term | None:
    if not (reader.accept("O") or reader.accept("\\mathcal", "O") or reader.accept("\\text{O}")):
        return None
    return Term("order", reader.number(reader.enclosed())) if reader.peek() in ("(", "[") else None


def _examine(question: Question, bench: Bench) -> Verdict:
    statement = question.statement
    if not question.approach and not find(("approx", "ll", "to", "order", "dots"), *question.terms):
        return bench.ask(question)
    is_vague = find("ll", *statement.premises) or find(("ll", "approx"), *statement.conditions)
    plain = question.restated(
        premises=map(_less, statement.premises),
        conditions=(_less(one) for one in statement.conditions if not find("approx", one)),
    )
    plain = replace(plain, regimes={_less(term): regime for term, regime in question.regimes.items()})
    if statement.goal.op == "ll":
        return _much_less(plain, bench, bool(is_vague))
    verdict = expansion(plain, question.approach, bench) if question.approach else rough_step(plain, bench)
    if isinstance(verdict, Refuted) and is_vague and not question.approach:
        return Unchecked(reason("vague_premise"), True)
    return verdict


def _less(term: Term) -> Term:
    return rebuilt(term, lambda part: Term("lt", *part.args) if part.op == "ll" else part)


def _much_less(question: Question, bench: Bench, is_vague: bool) -> Verdict:
    """A tenth is little enough, and more than the whole is too much."""
    small, large = question.statement.goal.args
    if holds(rough_step(question.with_goal(Term("le", number(10) * Term("abs", small), large)), bench)):
        return Tested(reason("by_a_tenth"))
    verdict = rough_step(question.with_goal(Term("lt", small, large)), bench)
    if (
        isinstance(verdict, Refuted)
        and not is_vague
        and holds(rough_step(question.with_goal(Term("le", large, small)), bench))
    ):
        return verdict
    raise Unsure("much_less")


THEORY = Theory(notation=[(token, _remainder) for token in ("O", "\\mathcal", "\\text{O}")], examine=_examine)
