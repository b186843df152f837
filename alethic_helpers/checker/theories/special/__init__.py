"""Special functions, Dirac's delta, and other systems of units."""

from __future__ import annotations

from alethic_helpers.checker.findings import Verdict, relying_on
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.lowering import unfolded, worked
from alethic_helpers.checker.theories.special import functions, units
from alethic_helpers.checker.theories.special.delta import deltas, sifted
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find, rebuilt


def _declare(scope: Scope) -> None:
    functions.declare(scope)
    units.declare(scope)


def _examine(question: Question, bench: Bench) -> Verdict:
    if system := question.scope.kept.get("units"):
        question = question.mapped(lambda term: units.converted(term, system))
    if "special" not in question.scope.kept or not any(map(functions.kind_of, find("call", *question.terms))):
        return bench.ask(question)
    question = unfolded(question, lambda _, head, __: head.op == "call" and not functions.kind_of(head))
    question = question.mapped(
        lambda term: worked(term) if any(map(functions.kind_of, find("call", term))) else term
    )
    used = ["sifting"] * bool(deltas(*question.terms))
    question = sifted(question) if used else question
    used += ["special_functions"] * any(map(functions.kind_of, find("call", *question.terms)))
    return relying_on(bench.ask(question.mapped(lambda term: rebuilt(term, functions.with_value))), *used)


THEORY = Theory(
    declare=_declare, notation=[("", functions.read), ("\\delta", functions.read)], examine=_examine
)
