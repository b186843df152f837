"""One order of a small parameter at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, count

from alethic_helpers.checker.findings import Refuted, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    ZERO,
    Term,
    gap,
    number,
    substitute,
    variable,
)
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.search.pivots import cleared
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    formal,
    pruned,
    relation_of,
    slope_of,
    unfolded,
    with_relation,
    worked,
)
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import (
    DOTS,
    as_equations,
    find,
    joined,
    names,
    rebuilt,
    replaced,
)

_MAX_ORDER = 6


def _with_remainders(premise: Term, small: Term, question: Question, counter: Iterator[int]) -> Term:
    """Each O(), each row of dots and each `approx` becomes further powers, with unknown coefficients."""
    relation, context, scope = relation_of(premise), formal(question), question.scope
    places = [one for one in premise.args[0].args if one is not small] if premise.op == "all" else []
    kind = "real" if scope.is_real(relation) else "complex"

    def rest(size: Term) -> Term:
        terms = []
        for power in range(3):
            name = f"\\text{{rest {next(counter)}}}"
            label = scope.adopt(
                name,
                "operator" if scope.has_operators(relation) else "function" if places else "symbol",
                kind,
            )
            unknown = (
                Term("call", *places, name=label, orders=(0,) * len(places))
                if places and not scope.has_operators(relation)
                else variable(label)
            )
            terms.append(unknown * small ** number(power))
        return size * joined("add", terms)

    if relation.op == "approx" and not find("order", relation):
        known = pruned(replaced(relation.args[1], {DOTS: ZERO}))
        shapes = by_shape(context.normal(known), small.free)
        degree = max((dict(shape).get(small, 0) for shape in shapes), default=0)
        relation = Term("eq", relation.args[0], known + rest(small ** number(degree + 1)))
    relation = rebuilt(
        as_equations(relation), lambda part: rest(part.args[0]) if part.op == "order" else part
    )
    return _not_general_in(with_relation(premise, relation), small.name)


def _orders(premise: Term, name: str, question: Question) -> Iterator[Term]:
    """Its equations, from the lowest order up."""
    context, relation = formal(question), relation_of(premise)
    term = worked(gap(relation))
    shapes = by_shape(cleared(context, context.normal(term))[1], frozenset([name]))
    if all(atom is variable(name) and power.denominator == 1 for shape in shapes for atom, power in shape):
        values: Iterable[Term] = (
            as_term(shapes[shape]) for shape in sorted(shapes, key=lambda one: sum(power for _, power in one))
        )
    else:
        slopes = accumulate(range(_MAX_ORDER), lambda one, _: slope_of(one, name), initial=term)
        values = (as_term(context.normal(substitute(one, {name: ZERO}))) for one in slopes)
    return (with_relation(premise, Term("eq", value, ZERO)) for value in values if value is not ZERO)


def order_by_order(question: Question, bench: Bench) -> Verdict:
    """Whatever has no expansion among the premises does not depend on the small parameter."""
    name, old, counter = question.small[0], question.statement, count()
    if name in old.goal.free:
        raise Unsure("cannot_lower", what=f"a step of one order that still has {name}")
    plain = [
        _with_remainders(one, variable(name), question, counter) if name in one.free else one
        for one in old.premises
    ]
    question = unfolded(
        question.restated(premises=plain),
        lambda _, head, body: name in body.free and head.name not in names(old.goal),
    )
    conditions = [one for one in question.statement.conditions if name not in one.free]
    laws = [one for one in question.statement.premises if name in one.free and relation_of(one).op == "eq"]
    verdicts = []
    # The orders that have no remainder in them mostly settle it. But its first one may drop out, as in x^2 with x_0 = 0.
    for extra in (0, 1):
        premises = [one for one in question.statement.premises if name not in one.free]
        for law in laws:
            left = extra
            for equation in _orders(law, name, question):
                left -= any(one.startswith("\\text{rest") for one in names(equation))
                if left < 0:
                    break
                premises.append(equation)
        verdicts.append(bench.ask(replace(question.restated(None, premises, conditions), regimes={})))
        if holds(verdicts[-1]) or len(laws) > 4:
            break
    is_agreed = holds(verdicts[-1]) or not isinstance(verdicts[0], Refuted)
    return relying_on(
        verdicts[-1] if is_agreed or not isinstance(verdicts[-1], Refuted) else verdicts[0],
        "equal_coefficients",
    )


def _not_general_in(premise: Term, name: str) -> Term:
    if premise.op != "all" or name not in premise.args[0].free:
        return premise
    own = [one for one in premise.args[0].args if one.name != name]
    guards = (one for one in premise.args[1].args if name not in one.free)
    return Term("all", Term("list", *own), Term("and", *guards), premise.args[2]) if own else premise.args[2]
