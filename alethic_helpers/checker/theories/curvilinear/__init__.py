"""Vector calculus in cylindrical and spherical coordinates, and integrals over regions."""

from __future__ import annotations

from alethic_helpers.checker.findings import Proved as Proved
from alethic_helpers.checker.findings import Refuted as Refuted
from alethic_helpers.checker.findings import Verdict, relying_on
from alethic_helpers.checker.findings import holds as holds
from alethic_helpers.checker.kernel.polynomials import Ring
from alethic_helpers.checker.kernel.proofs import start
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.theories.calculus.primitives import give_values
from alethic_helpers.checker.theories.curvilinear import frames, regions
from alethic_helpers.checker.theories.lowering import unfolded
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find, replaced

_WORK = 400_000


def _declare(scope: Scope) -> None:
    frames.declare(scope)
    regions.declare(scope)


def _examine(question: Question, bench: Bench) -> Verdict:
    """Computing an integral inside another is slow, so the kernel is asked for their values first."""
    if not question.scope.active(("region", "coordinates")) or not any(
        one.loose or find("int", one.args[0]) for one in find("int", *question.terms)
    ):
        return bench.ask(question)
    question = unfolded(question, lambda _, head, __: head.op == "call").mapped(in_si)
    totals = [one for one in find("int", *question.terms) if not one.loose]
    prover = Prover(
        start(
            question.restated(premises=())
            .restated(Term("and", *(Term("defined", one) for one in totals)))
            .statement,
            Ring(_WORK),
        ),
        bench.tactics,
    )
    give_values(prover, Term("and", *(Term("defined", one) for one in totals)))
    values = {one: prover.context.rewrites[one] for one in totals if one in prover.context.rewrites}
    plain = question.restated(
        premises=(
            one for one in question.statement.premises if one.op != "defined" or one.args[0] not in values
        )
    )
    verdict = bench.ask(plain.mapped(lambda term: replaced(term, values)))
    return relying_on(verdict, "iterated_integrals") if values else verdict


THEORY = Theory(
    declare=_declare,
    notation=[
        *((token, regions.element) for token in (regions.ELEMENT, "\\hat", "\\vec", "\\mathbf")),
        *((token, frames.curved_nabla) for token in ("\\nabla", "\\vec", "\\mathbf")),
        *((token, regions.integral) for token in regions.SIGNS),
        ("", frames.implied),
    ],
    examine=_examine,
)
