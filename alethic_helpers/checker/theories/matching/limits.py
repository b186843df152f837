"""A limit at zero or infinity, as equations for the constants of a formula."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    INFINITY,
    ZERO,
    Term,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    formal,
    relation_of,
    unfolded,
    with_relation,
    worked,
)
from alethic_helpers.checker.trees import (
    find,
    joined,
    rational,
)


def _limit_as_equations(relation: Term, question: Question) -> list[Term] | None:
    """For a sum of powers or of exponentials: what grows must vanish, and what stays is the limit."""
    limit, value = relation.args if relation.op == "eq" else (ZERO, ZERO)
    if limit.op != "lim" or limit.args[1] not in (INFINITY, ZERO) or find(("inf", "lim"), value):
        return None
    x = variable(question.scope.adopt("\\xi  ", kind="positive"))
    context, found, steady = formal(question).knowing(Term("lt", ZERO, x)), [], ZERO
    shapes = by_shape(context.normal(worked(opened(limit, x))), x.free)
    rates = set()  # of what grows, which two different formulas may share
    for shape, coefficient in shapes.items():
        rate = joined(
            "add",
            (
                as_term({((), ()): Fraction(power)}) * atom.args[0] / x
                for atom, power in shape
                if atom.op == "exp"
            ),
        )
        power = dict(shape).get(x, 0)
        if (
            any(atom is not x and atom.op != "exp" for atom, _ in shape)
            or x.name in as_term(context.normal(rate)).free
        ):
            return None
        signs = context.signs(as_term(context.normal(rate)))
        if signs not in (sg.POSITIVE, sg.NEGATIVE, sg.NIL) or (
            limit.args[1] is ZERO and (signs != sg.NIL or rational(limit.args[2]) != 1)
        ):
            return None
        if signs == sg.POSITIVE or (signs == sg.NIL and (power > 0) == (limit.args[1] is INFINITY) and power):
            found.append(Term("eq", as_term(coefficient), ZERO))
            rates.add(as_term(context.normal(rate)))
        elif not shape:
            steady = as_term(coefficient)
    return (
        [*found, Term("eq", steady, value)]
        if all(context.holds(Term("ne", a, b)) for a, b in combinations(rates, 2))
        else None
    )


def _limit_in_cases(relation: Term, question: Question) -> list[Term] | None:
    """By the sign of a rate, where that is not known."""
    found = _limit_as_equations(relation, question)
    rates = {
        name for one in find(("exp", "pow"), relation) if one.args[-1].loose for name in one.args[-1].free
    }
    if found is not None or len(rates) != 1:
        return found
    rate, context, cases = variable(min(rates)), formal(question), []
    for case in (Term("lt", ZERO, rate), Term("lt", rate, ZERO), Term("eq", rate, ZERO)):
        if case.op == "eq" and context.holds(Term("ne", rate, ZERO)):
            continue
        own = substitute(relation, {rate.name: ZERO}) if case.op == "eq" else relation
        found = _limit_as_equations(own, question.restated(conditions=[*question.statement.conditions, case]))
        if found is None:
            return None
        cases.append(Term("and", case, *found))
    return [Term("or", *cases)]


def of_limits(question: Question) -> Question | None:
    question = unfolded(question, lambda _, head, __: head.op == "call")
    premises = []
    for premise in (
        one for one in question.statement.premises if one.op != "defined" or one.args[0].op != "lim"
    ):
        found = (
            _limit_in_cases(relation_of(premise), question)
            if find("lim", premise)
            else [relation_of(premise)]
        )
        if found is None:
            return None
        premises += [with_relation(premise, one) for one in found]
    return question.restated(premises=premises)
