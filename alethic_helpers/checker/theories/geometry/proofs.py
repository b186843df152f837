"""Certificates by Wu's method: the goal is divided by each equation of the construction, the last one first."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from alethic_helpers.checker.findings import Proved
from alethic_helpers.checker.kernel.polynomials import as_constant
from alethic_helpers.checker.kernel.proofs import Step
from alethic_helpers.checker.kernel.terms import ONE, PI, TWO, ZERO, Rejected, Term, gap, variable
from alethic_helpers.checker.search.quotients import Field, Poly
from alethic_helpers.checker.statements.question import Question, stated
from alethic_helpers.checker.theories.geometry.construction import Construction
from alethic_helpers.checker.theories.geometry.vectors import dot, minus
from alethic_helpers.checker.theories.lowering import formal, pruned
from alethic_helpers.checker.trees import conjuncts, joined, rebuilt
from alethic_helpers.errors import AlethicError

_MAX_TERMS = 700  # of all cofactors; the kernel multiplies them out


class _Polynomials:
    """Equations between measures as equations between polynomials. Sides that cannot be negative are squared."""

    def __init__(self, figure: Construction, question: Question) -> None:
        self.figure, self.question = figure, question
        self.divisors: list[Term] = []

    def of(self, equation: Term) -> Term:
        measures = self.figure.measures
        if equation.op != "eq":
            raise Rejected("it is no equation")
        for side, other in (equation.args, equation.args[::-1]):
            own = measures.get(side.name) if side.op == "var" else None
            if (
                own
                and own.kind == "angle"
                and not other.free
                and as_constant(formal(self.question).normal(other / PI)) == Fraction(1, 2)
            ):
                first, vertex, last = (self.figure.points[name] for name in own.points)
                return Term("eq", dot(minus(first, vertex), minus(last, vertex)), ZERO)
        even = rebuilt(equation, self._even_power)
        if even.free.isdisjoint(measures):
            return even
        (a, b), (c, d) = map(self._squared, equation.args)
        return Term("eq", pruned(a * d), pruned(c * b))

    def _even_power(self, part: Term) -> Term:
        own = (
            self.figure.measures.get(part.args[0].name)
            if part.op == "pow" and part.args[0].op == "var"
            else None
        )
        return own.square if own and own.square and part.args[1] is TWO else part

    def _squared(self, term: Term) -> tuple[Term, Term]:
        own = self.figure.measures.get(term.name) if term.op == "var" else None
        if own and own.square:
            return own.square, ONE
        if term.op == "num" or (term.op == "sqrt" and term.args[0].op == "num"):
            return (term * term if term.op == "num" else term.args[0]), ONE
        if term.op == "abs" or (term.op == "pow" and term.args[1] is TWO):
            return self._squared(term.args[0] if term.op == "abs" else term.args[0] * term.args[0])
        if term.op not in ("mul", "div"):
            raise Rejected("it is no product of measures")
        parts = [self._squared(arg) for arg in term.args]
        if term.op == "div":
            self.divisors.append(Term("ne", ZERO, parts[1][0]))
            parts[1] = parts[1][::-1]
        return joined("mul", (one[0] for one in parts)), joined("mul", (one[1] for one in parts))


@dataclass(frozen=True)
class _Row:
    """A polynomial that is zero, since it is this sum of multiples of equations. It removes one variable."""

    polynomial: Poly
    made: dict[Term, Poly]
    at: int
    lead: Term  # its leading coefficient in that variable, which is not zero


class _Division:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.rows: list[_Row] = []

    def leading(self, polynomial: Poly, at: int) -> Poly:
        degree = int(polynomial.degrees()[at])
        for _ in range(degree):
            polynomial = polynomial.derivative(at)
        return polynomial / factorial(degree)

    def rest(self, polynomial: Poly) -> tuple[Poly, list[Term], dict[Term, Poly]]:
        """The product of the scales, times the polynomial, is the rest plus the multiples."""
        scales, multiples = list[Term](), dict[Term, Poly]()
        for row in self.rows:
            lead = self.field.polynomial(row.lead)
            while (
                polynomial
                and (excess := int(polynomial.degrees()[row.at] - row.polynomial.degrees()[row.at])) >= 0
            ):
                own = self.leading(polynomial, row.at)
                share, left = divmod(own, lead)
                if left:
                    share, polynomial = own, polynomial * lead
                    multiples = {key: one * lead for key, one in multiples.items()}
                    scales.append(row.lead)
                share *= self.field.context.gen(row.at) ** excess
                polynomial -= share * row.polynomial
                multiples |= {key: share * one + multiples.get(key, 0) for key, one in row.made.items()}
                if len(polynomial) + sum(map(len, multiples.values())) > _MAX_TERMS:
                    raise Rejected("it is too large")
        return polynomial, scales, multiples

    def learn(self, equation: Term, nonzero: frozenset[str]) -> None:
        """A hypothesis is of use if some variable's leading coefficient in it cannot be zero."""
        rest, scales, multiples = self.rest(self.field.polynomial(gap(equation)))
        made = {key: -one for key, one in multiples.items()} | {
            equation: self.field.polynomial(joined("mul", scales))
        }
        taken = {row.at for row in self.rows}
        for degree, at in sorted(
            (degree, -at) for at, degree in enumerate(rest.degrees()) if degree > 0 and at not in taken
        ):
            lead = self.leading(rest, -at)
            if degree and len(lead) == 1 and self.field.term(lead).free <= nonzero:
                self.rows.append(_Row(rest, made, -at, self.field.term(lead)))
                return


def _defined(figure: Construction, field: Field) -> list[_Row]:
    rows = []
    for name, value in reversed(figure.definitions.items()):
        own = variable(name)
        lead = ONE if value.op == "sqrt" else value.args[1]
        equation = Term("eq", value.args[0], pruned((own if value.op == "sqrt" else lead) * own))
        with suppress(Rejected):
            if field.polynomial(lead):
                rows.append(
                    _Row(
                        field.polynomial(gap(equation)), {equation: field.one}, field.names.index(name), lead
                    )
                )
    return rows


def certified(
    question: Question, figure: Construction, goal: Term, facts: Sequence[Term], provisos: Sequence[Term]
) -> Proved | None:
    with suppress(Rejected, AlethicError):
        return _certified(question, figure, goal, facts, provisos)
    return None


def _certified(
    question: Question, figure: Construction, goal: Term, facts: Sequence[Term], provisos: Sequence[Term]
) -> Proved | None:
    polynomials = _Polynomials(figure, question)
    goals = [polynomials.of(one) for one in conjuncts(goal)] or [Term("eq", ZERO, ZERO)]
    symbols = goal.free.union(*(one.free for one in facts)) - figure.measures.keys()
    field = Field(list(dict.fromkeys([*figure.parameters, *figure.definitions, *sorted(symbols)])))
    division = _Division(field)
    division.rows = _defined(figure, field)
    plain = []  # the conditions that say of single variables that they are not zero
    for one in (
        one for one in figure.conditions if one.op == "ne" or (one.op == "lt" and one.args[0] is ZERO)
    ):
        with suppress(Rejected):
            plain += [one] * (one.free <= figure.parameters.keys() and len(field.polynomial(gap(one))) == 1)
    nonzero = frozenset().union(*(field.term(field.polynomial(gap(one))).free for one in plain))
    if any(division.rest(field.polynomial(gap(one)))[0] for one in goals):
        for fact in (
            part for one in (*figure.conditions, *facts) for part in conjuncts(one) if part.op == "eq"
        ):
            with suppress(Rejected):
                division.learn(polynomials.of(fact), nonzero)
    steps, used, leads = [], list[Term](), list[Term]()
    for one in goals:
        rest, scales, multiples = division.rest(field.polynomial(gap(one)))
        if rest:
            return None
        cited = [
            part for key, factor in multiples.items() if factor for part in (key, field.term(factor), ONE)
        ]
        steps.append(Step("combine", (one, joined("mul", scales), ZERO, *cited)))
        used, leads = [*used, *cited[::3]], [*leads, *scales]
    divisors = [Term("ne", ZERO, one) for one in leads if one.free]
    shown = [one for one in (*provisos, *polynomials.divisors) if one.op == "ne" and one.free]
    return Proved(stated(question.scope, [*divisors, *shown], used[::-1], joined("and", goals)), tuple(steps))
