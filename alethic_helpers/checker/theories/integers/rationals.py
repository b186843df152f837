"""Rational and irrational numbers: the rational ones are a field, and a few surds refute most that is false."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

from alethic_helpers.checker.findings import Refuted, Tested, Verdict, holds
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Ring, as_constant
from alethic_helpers.checker.kernel.terms import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Rejected,
    Term,
    gap,
    number,
    substitute,
    variable,
)
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.numeric.evaluate import Budget
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.search.quotients import Field
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.integers.points import Point
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import conjuncts, find, negated, rational, replaced

_ROOT = Term("sqrt", TWO)
_WHOLE = (ONE, TWO, ZERO, -ONE, number(3), number(4))
_REAL = (
    *_WHOLE[:4],
    _ROOT,
    -_ROOT,
    HALF,
    ONE + _ROOT,
    ONE - _ROOT,
    TWO - _ROOT,
    Term("sqrt", number(3)),
    Term("sqrt", _ROOT),
)


def _truth(fact: Term) -> bool | None:
    """Of a fact without variables. Distinct products of roots of primes are independent over the rationals."""
    if fact.op in ("and", "or"):
        found = set(map(_truth, fact.args))
        return (
            (fact.op == "or") if (fact.op == "or") in found else None if None in found else fact.op == "and"
        )
    if fact.op == "not":
        return None if (inner := _truth(fact.args[0])) is None else not inner
    if fact.op != "said" or fact.name != "rational":
        return Point({}, {}, Budget(2000)).truth(fact)
    with suppress(Rejected):
        form = Context({}, {}, Ring(5000)).normal(fact.args[0])
        atoms = [
            (rational(atom.args[0] if atom.op == "group" else atom), power)
            for factors, _ in form
            for atom, power in factors
        ]
        if all(base and base > 1 and 0 < power < 1 for base, power in atoms):
            return as_constant(form) is not None
    return None


def _witness(question: Question, facts: Sequence[Term]) -> Refuted | None:
    old = question.statement
    choices = [_WHOLE if sort == "integer" else _REAL for sort in old.variables.values()]
    for chosen in islice(product(*choices), 2000):
        values = dict(zip(old.variables, chosen, strict=True))
        if _truth(substitute(old.goal, values)) is False and all(
            _truth(substitute(one, values)) for one in facts
        ):
            return Refuted(
                Counterexample(
                    "fact", tuple((shown(name), f"${latex(one)}$") for name, one in values.items()), "", ""
                )
            )
    return None


def _is_rational(wanted: Term, facts: Sequence[Term], question: Question, bench: Bench) -> bool:
    """Each fact that is linear in a number not yet known to be rational removes that number."""
    known = [one.args[0] for one in facts if one.op == "said" and one.name == "rational"]
    equations = [gap(one) for one in facts if one.op == "eq"]
    opaque = {
        one: variable(f"#{at}")
        for at, one in enumerate(find(("sqrt", "root", "ln", "pi", "e", "call"), wanted, *known, *equations))
    }
    own = {f"#rational {at}": one for at, one in enumerate(known)}
    rows = [replaced(one, opaque) for one in equations] + [
        replaced(one, opaque) - variable(name) for name, one in own.items()
    ]
    wanted, back = replaced(wanted, opaque), own | {name.name: one for one, name in opaque.items()}
    field = Field(sorted(wanted.free.union(*(one.free for one in rows))))
    others = {
        at
        for at, name in enumerate(field.names)
        if name not in own and question.scope.sort(name) != "integer"
    }
    values: list[dict[str, Term]] = []

    def put(term: Term) -> Term:
        for one in values:
            term = substitute(term, one)
        return term

    for row in sorted(rows, key=lambda one: len(one.free)) * 2:
        top = field.of(put(row))[0]
        for at in (at for at in sorted(others) if top.degrees()[at] == 1):
            factor = field.term(top.derivative(at))
            if not factor.free or holds(
                bench.ask(question.with_goal(Term("ne", substitute(factor, back), ZERO)))
            ):
                values.append({field.names[at]: -field.term(top.subs({at: 0})) / factor})
                break
    return all(one.degrees()[at] <= 0 for one in field.of(put(wanted)) for at in others)


def examine(question: Question, bench: Bench) -> Verdict | None:
    old = question.statement
    facts = [part for one in (*old.conditions, *old.premises) for part in conjuncts(one)]
    if old.functions or not set(old.variables.values()) <= {"real", "integer"}:
        return None
    if witness := _witness(question, facts):
        return witness
    plain = question.restated(ZERO, [one for one in facts if not find(("said", "gcd", "lcm"), one)], ())
    irrational = [one.args[0].args[0] for one in facts if one.op == "not" and one.args[0].name == "rational"]
    irrational += [
        one
        for one in find(("sqrt", "root"), *question.terms)
        if not one.free and _truth(Term("said", one, name="rational")) is False
    ]

    def follows(goal: Term) -> bool:
        if goal.op == "said" and goal.name == "rational":
            return _is_rational(goal.args[0], facts, plain, bench)
        is_denial = goal.op == "not" and goal.args[0].name == "rational"
        return is_denial and any(
            _is_rational(one, [*facts, negated(goal)], plain, bench) for one in irrational
        )

    is_possible = question.may_be_empty or _witness(question.with_goal(Term("or")), facts)
    with suppress(Rejected):
        return Tested(reason("by_field")) if is_possible and all(map(follows, conjuncts(old.goal))) else None
    return None
