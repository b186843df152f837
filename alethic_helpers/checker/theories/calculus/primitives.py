"""Finds antiderivatives and telescoping sums, and gives integrals and sums their values through the kernel."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from alethic_helpers.checker.kernel.laws import LAWS
from alethic_helpers.checker.kernel.polynomials import Factors, as_term
from alethic_helpers.checker.kernel.proofs import antiderivative_of
from alethic_helpers.checker.kernel.terms import (
    ONE,
    ZERO,
    Rejected,
    Term,
    bind,
    number,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.search.elimination import eliminate
from alethic_helpers.checker.search.factoring import factorise, product_term
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.search.strategy import prove, take_instances
from alethic_helpers.checker.trees import find, is_endless, joined, relations


def give_values(prover: Prover, goal: Term) -> bool:
    return _give_values(prover, goal, [fact for fact in prover.context.facts if fact.op == "eq"])


def _give_values(prover: Prover, goal: Term, facts: list[Term]) -> bool:
    for total in find(("int", "sum", "prod"), goal, *facts):
        if total.loose or total in prover.context.rewrites or is_endless(total):
            continue
        if (
            total.op != "prod" and not prover.attempt(lambda: _evaluate(prover, total, goal))
        ) or total.op == "prod":
            prover.attempt(lambda: _peel(prover, total, [goal, *facts]))
    return False


def _peel(prover: Prover, total: Term, terms: list[Term]) -> bool:
    """A sum to n + 1, beside the same sum to n."""
    others = [one for one in find(total.op, *terms) if not one.loose and one.args[:2] == total.args[:2]]
    if total.op == "int" or not any(
        prover.holds(Term("eq", one.args[2] + ONE, total.args[2])) for one in others
    ):
        return False
    return prover.do("last term", total) and prover.use(LAWS["last term"](total)[1])


def _evaluate(prover: Prover, total: Term, goal: Term) -> bool:
    low, high = total.args[1:]
    if not prover.show(Term("le", low, high + ONE if total.op == "sum" else high)) and total.op == "int":
        prover.show(Term("le", high, low))
    if not prover.supplying(lambda: prover.context.between(total)):
        return False
    for primitive in _candidates(prover, total, goal):
        context, wanted, fact = antiderivative_of(prover.context, total, primitive)
        inner = prover.branch(context)
        if inner.attempt(lambda: prove(inner, wanted, [give_values])):
            is_done = prover.do("antiderivative", total, primitive, cases=(tuple(inner.steps),))
            prover.marks.add(("spent", fact))
            return is_done and prover.use(fact)
    return False


def _candidates(prover: Prover, total: Term, goal: Term) -> Iterator[Term]:
    context, point = prover.context.between(total)
    if total.op == "int":
        inner = prover.branch(context)
        try:
            take_instances(inner, opened(total, point))
            _give_values(
                inner, opened(total, point), []
            )  # not to those of the facts, of which this may be one
            eliminate(inner)
            found = _primitive(inner, opened(total, point), point)
        except Rejected:
            found = None
        if found:
            yield bind("fun", point.name, found)
    end = total.args[2]
    for relation in relations(goal):
        for side, other in (relation.args, relation.args[::-1]) if relation.op == "eq" else ():
            if (
                side is total
                and len(end.free) == 1
                and total.args[0].free.isdisjoint(end.free)
                and not find(total.op, other)
            ):
                name = min(end.free)  # the other side, as a function of the upper end
                offset = substitute(end, {name: ZERO})
                yield bind(
                    "fun",
                    point.name,
                    substitute(other, {name: point if end is variable(name) else point - offset}),
                )


def _primitive(prover: Prover, body: Term, x: Term) -> Term | None:
    if whole := _by_substitution(prover, body, x):
        return whole
    parts = []
    for (factors, _), value in prover.normal(body).items():
        moving = tuple(factor for factor in factors if x.name in factor[0].free)
        steady = as_term({(tuple(factor for factor in factors if factor not in moving), ()): value})
        part = _of_monomial(prover, moving, x) or _by_substitution(
            prover, as_term({(moving, ()): Fraction(1)}), x
        )
        if not part:
            return None
        parts.append(steady * part)
    return joined("add", parts)


def _slope(prover: Prover, term: Term, x: Term) -> Term:
    return as_term(prover.normal(bind("diff", x.name, term, x)))


def _of_monomial(prover: Prover, factors: Factors, x: Term) -> Term | None:
    """x^k e^{ax}, by parts; a power of x; a derivative of a function."""
    power, waves = dict(factors).get(x, 0), [factor for factor in factors if factor[0] is not x]
    if not waves:
        return Term("ln", Term("abs", x)) if power == -1 else x ** number(power + 1) / number(power + 1)
    if (
        len(factors) == 1
        and (call := factors[0][0]).op == "call"
        and factors[0][1] == 1
        and call.args == (x,)
        and call.orders[0]
    ):
        return Term("call", x, name=call.name, orders=(call.orders[0] - 1,))
    if not all(atom.op == "exp" for atom, _ in waves) or power.denominator != 1 or not 0 <= power <= 8:
        return None
    rate = _slope(prover, joined("add", (number(exponent) * atom.args[0] for atom, exponent in waves)), x)
    if x.name in rate.free:
        return None
    terms, weight = [], 1
    for at in range(int(power) + 1):
        terms.append(number(weight) * x ** number(power - at) / rate ** number(at + 1))
        weight *= at - int(power)
    return joined("add", terms) * as_term({(tuple(waves), ()): Fraction(1)})


def _by_substitution(prover: Prover, body: Term, x: Term) -> Term | None:
    """u' u^q, u'/u and u' e^u."""
    polynomial = prover.normal(body)
    guesses: dict[Term, None] = {}
    for factors, _ in list(polynomial)[:2]:
        for atom, power in factors:
            if (
                x.name in atom.free
                and atom.op in ("group", "exp", "call")
                and (atom.op != "exp" or len(polynomial) == 1)
            ):
                raised = as_term(
                    prover.context.ring.monomial([(atom, power if atom.op == "exp" else power + 1)])
                )
                guesses[Term("ln", Term("abs", atom)) if power == -1 and atom.op != "exp" else raised] = None
    for guess in guesses:
        try:
            slope = prover.normal(bind("diff", x.name, guess, x))
            ring = prover.context.ring
            ratio = product_term(factorise(ring, ring.multiply(polynomial, ring.power(slope, -1))))
        except Rejected:
            continue
        if x.name not in ratio.free:
            return ratio * guess
    return None
