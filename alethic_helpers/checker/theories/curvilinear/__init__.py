"""Vector calculus in cylindrical and spherical coordinates, and integrals over regions."""

from __future__ import annotations

from alethic_helpers.checker.findings import Verdict, relying_on
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import start
from alethic_helpers.checker.kernel.terms import Term, bind, opened, unused
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.theories.calculus.primitives import give_values
from alethic_helpers.checker.theories.curvilinear import frames, regions
from alethic_helpers.checker.theories.lowering import by_shape, formal, unfolded, worked
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import find, is_endless, joined, replaced

_WORK = 400_000


def _declare(scope: Scope) -> None:
    frames.declare(scope)
    regions.declare(scope)


def _separated(total: Term, context: Context, is_outermost: bool = False) -> Term:
    """With the factors that do not depend on its variable before it. The outermost stays whole, as its parts may diverge."""
    place = unused(total.free)
    body = worked(opened(total, place))
    body = replaced(body, {one: _separated(one, context) for one in find("int", body) if not one.loose})
    if is_outermost:
        return bind("int", place.name, body, *total.args[1:], hint=total.name)
    shapes = by_shape(context.normal(body), place.free)
    return joined(
        "add",
        (
            as_term(coefficient)
            * (
                bind(
                    "int", place.name, as_term(context.ring.monomial(shape)), *total.args[1:], hint=total.name
                )
                if shape or is_endless(total)
                else total.args[2] - total.args[1]
            )
            for shape, coefficient in shapes.items()
        ),
    )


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
    if any(find("provided", one) for one in totals if one not in values):
        raise Unsure("cannot_lower", what="a formula that may hold only in part of the region")
    context = formal(question)
    values |= {
        one: _separated(one, context, True)
        for one in totals
        if one not in values and find("int", one.args[0])
    }
    return relying_on(bench.ask(plain.mapped(lambda term: replaced(term, values))), "iterated_integrals")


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
