"""An equation between power series, or between sums of orthogonal functions, as equations for the coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Factors, Polynomial, as_constant, as_term
from alethic_helpers.checker.kernel.terms import (
    INFINITY,
    ONE,
    PI,
    TWO,
    ZERO,
    Rejected,
    Term,
    bind,
    number,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.statements.ranges import for_all
from alethic_helpers.checker.theories.lowering import by_shape
from alethic_helpers.checker.theories.special.functions import polynomial_of
from alethic_helpers.checker.trees import find, joined, rational, replaced

INDEX = variable("m   ")  # the spaces keep it apart from an m of the text


@dataclass(frozen=True)
class _Run:
    """The terms `coefficient` times the basis function of INDEX + shift, from INDEX = first on. One term if no first."""

    coefficient: Term
    shift: int
    first: int | None

    def at(self, place: Term) -> Term:
        return substitute(self.coefficient, {INDEX.name: place - number(self.shift) if self.shift else place})


def _terms(context: Context, term: Term, x: Term) -> list[tuple[Factors, Polynomial, int | None]]:
    found: list[tuple[Factors, Polynomial, int | None]] = []
    for (factors, _), value in context.normal(term).items():
        sums = [atom for atom, power in factors if atom.op == "sum" and x.name in atom.free]
        rest, first = as_term({(factors, ()): value}), None
        if sums:
            low = rational(sums[0].args[1])
            if sums[1:] or dict(factors)[sums[0]] != 1 or low is None or sums[0].args[2] is not INFINITY:
                raise Rejected("it is not linear in whole series")
            rest, first = replaced(rest, {sums[0]: opened(sums[0], INDEX)}), int(low)
        found += [(shape, one, first) for shape, one in by_shape(context.normal(rest), x.free).items()]
    return found


def _powers(context: Context, term: Term, x: Term) -> list[_Run]:
    runs, offsets = [], set()
    for shape, coefficient, first in _terms(context, term, x):
        if any(atom is not x and atom.op != "exp" for atom, _ in shape):
            raise Rejected("it is not a power")
        logarithms = (number(power) * (Term("ln", x) if atom is x else atom.args[0]) for atom, power in shape)
        exponent = context.normal(
            joined("add", logarithms) / Term("ln", x) - (INDEX if first is not None else ZERO)
        )
        shift = exponent.get(((), ()), Fraction(0))
        offsets.add(as_term(context.ring.add([exponent, context.normal(-number(shift // 1))])))
        runs.append(_Run(as_term(coefficient), shift // 1, first))
    if len(offsets) > 1 or any(one.free & {x.name, INDEX.name} for one in offsets):
        raise Rejected("its powers do not go in steps of one")
    return runs


def _range(context: Context, member: Term, x: Term) -> tuple[Term, Term]:
    """On which the family is orthogonal and complete, unless that is the whole line."""
    argument = member.args[-1] if member.op == "call" else member.args[0] / INDEX
    is_angle = member.op != "call" or argument.op == "cos"
    rate = as_term(context.normal((argument.args[0] if argument.op == "cos" else argument) / x))
    if (
        x.name in rate.free
        or not context.holds(Term("lt", ZERO, rate))
        or ("hermite" in member.name and is_angle)
    ):
        raise Rejected("its members are not orthogonal")
    low, high = (ZERO, PI / rate) if is_angle else (-ONE / rate, ONE / rate)
    return as_term(context.normal(low)), as_term(context.normal(high))


def _covers(context: Context, member: Term, x: Term, guards: list[Term]) -> bool:
    low, high = _range(context, member, x)
    if "hermite" in member.name:
        return not guards
    return all(
        one.op in ("lt", "le")
        and x in one.args
        and context.holds(substitute(Term("le", *one.args), {x.name: end}))
        for one in guards
        for end in (low, high)
    )


def _orthogonal(context: Context, term: Term, x: Term, families: set[str], guards: list[Term]) -> list[_Run]:
    """Each term must be a coefficient times one member of one family."""
    sums = [opened(one, INDEX) for one in find("sum", term) if not one.loose]
    members = {one for one in find(("call", "sin", "cos"), *sums) if {x.name, INDEX.name} <= one.free}
    members = {one for one in members if one.op != "call" or (one.name in families and not any(one.orders))}
    if len(members) != 1:
        raise Rejected("it has no one family")
    (member,) = members
    if not _covers(context, member, x, guards):
        raise Rejected("its members are not orthogonal on that range")
    mark, runs = variable("#member"), []
    if member.op != "call" and INDEX.name in as_term(context.normal(member.args[0] / INDEX)).free:
        raise Rejected("its rates are not multiples of one")
    hidden = {
        one: one.with_args(
            replaced(
                one.args[0],
                {
                    part: mark * x
                    for part in find(member.op, one.args[0])
                    if opened(one.with_args(part, *one.args[1:]), INDEX) is member
                },
            ),
            *one.args[1:],
        )
        for one in find("sum", term)
        if not one.loose
    }
    plain = []
    for shape, coefficient, first in _terms(context, replaced(term, hidden), x):
        if first is None:
            plain.append(as_term(coefficient) * as_term({(shape, ()): Fraction(1)}))
        elif shape != ((x, 1),) or first < (member.op == "sin"):
            raise Rejected("a term is no member")
        else:
            runs.append(_Run(substitute(as_term(coefficient), {mark.name: ONE}), 0, first))
    try:
        return runs + _in_members(context, joined("add", plain), member, x)
    except Rejected:
        if len(runs) != 1 or runs[0].first != (member.op == "sin") or find("call", *plain):
            raise
    return runs + _projected(joined("add", plain), member, x, _range(context, member, x))


def _projected(term: Term, member: Term, x: Term, ends: tuple[Term, Term]) -> list[_Run]:
    """Its coefficient of each member, as an integral. Only for sines, cosines and Legendre's polynomials of x."""

    def integral(body: Term) -> Term:
        return bind("int", x.name, body, *ends, hint="x") / (ends[1] - ends[0])

    if member.op == "call" and ("legendre" not in member.name or member.args[-1] is not x):
        raise Rejected("it has another weight")
    weight = TWO * INDEX + ONE if member.op == "call" else TWO
    mean = [_Run(-integral(term), 0, None)] if member.op == "cos" else []  # the constant counts half
    return [_Run(weight * integral(term * member), 0, int(member.op == "sin")), *mean]


def _in_members(context: Context, term: Term, member: Term, x: Term) -> list[_Run]:
    """What stands outside the sums, by taking off the highest member first."""
    runs = []
    for degree in range(6, -1, -1):
        own = substitute(member, {INDEX.name: number(degree)})
        shapes = by_shape(context.normal(polynomial_of(own) if own.op == "call" else own), x.free)
        lead = max(shapes, key=lambda shape: sum(power for _, power in shape), default=None)
        if lead is not None and (found := by_shape(context.normal(term), x.free).get(lead)):
            weight = as_term(found) / as_term(shapes[lead])
            term = term - weight * (polynomial_of(own) if own.op == "call" else own)
            runs.append(_Run(weight, degree, None))
    if as_constant(context.normal(term)) != 0:
        raise Rejected("it is no finite sum of members")
    return runs


def coefficients(context: Context, term: Term, x: Term, families: set[str], guards: list[Term]) -> list[Term]:
    """The equations that make the term zero for all x: one for each low order, and one for all the others."""
    try:  # a power of x with any exponent needs x > 0
        runs = _powers(context.knowing(Term("lt", ZERO, x)), term, x)
    except Rejected:
        runs = _orthogonal(context, term, x, families, guards)
    starts = [run.shift + (1 if run.first is None else run.first) for run in runs]
    general = joined("add", (run.at(INDEX) for run in runs if run.first is not None))
    found, first = [], max(starts, default=0)
    for order in range(first - 1, min((run.shift + (run.first or 0) for run in runs), default=0) - 1, -1):
        own = (
            run
            for run in runs
            if (order == run.shift if run.first is None else order >= run.shift + run.first)
        )
        value = as_term(context.normal(joined("add", (run.at(number(order)) for run in own))))
        if order == first - 1 >= 0 and not context.normal(
            value - substitute(general, {INDEX.name: number(order)})
        ):
            first = order
        elif value is not ZERO:
            found.append(Term("eq", value, ZERO))
    return (
        [*found, for_all([INDEX.name], [Term("le", number(first), INDEX)], Term("eq", general, ZERO))]
        if general is not ZERO
        else found
    )
