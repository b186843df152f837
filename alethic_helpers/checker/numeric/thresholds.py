"""Whether an integral, a sum or a limit behaves alike for all values of its parameters.

Its value is analytic in them, so that a few points stand for all, until a pole enters the range, a leading
coefficient vanishes, or one rate overtakes another. Each such quantity is a *threshold*. One that keeps its sign is
harmless, and so is a plain symbol, since the trials put that to zero. Where a threshold cannot be named, there may be one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.definitions import derivative
from alethic_helpers.checker.kernel.polynomials import Factors, Polynomial, Ring, as_term
from alethic_helpers.checker.kernel.terms import (
    IMAGINARY,
    INFINITY,
    ONE,
    ZERO,
    Rejected,
    Term,
    gap,
    number,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.numeric import solver
from alethic_helpers.checker.numeric.formal import Formal
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.trees import (
    EVALUATED,
    domain,
    find,
    is_endless,
    joined,
    parts,
    rational,
    relations,
    replaced,
    summands,
)

Survives = Callable[[Model], bool]  # whether a search finds no point against the model's goal

_WORK = 60_000
_MAX_RATES = 64
_MAX_ORDER = 5
_MAX_ZEROS = 2  # the trials put pairs of symbols to zero
_ENTIRE = frozenset(("exp", "sin", "cos", "sinh", "cosh", "tanh", "sech", "atan", "asinh", "erf", "erfc"))
_PRODUCTS = frozenset(("mul", "neg", "abs", "conj", "group"))
_KEEP_ZEROS = frozenset(
    ("sqrt", "root", "exp", "sinh", "cosh", "tanh", "atan", "asinh", "erf", "erfc", "ln", "fact")
)


def has_threshold(model: Model, survives: Survives) -> bool:
    plain = replace(model, facts=[one for one in model.facts if not find(EVALUATED, one)])
    try:
        return not all(_is_uniform(total, plain, survives) for total in _outermost(model.goal))
    except (Rejected, RecursionError):
        return True


def may_vanish(term: Term, model: Model, survives: Survives) -> bool:
    try:
        return not _Signs(model, survives).is_fixed(term)
    except (Rejected, RecursionError):
        return True


def _outermost(term: Term) -> list[Term]:
    return [one for one in find(EVALUATED, term) if not one.loose]


def _is_uniform(total: Term, model: Model, survives: Survives, room: int = _MAX_ZEROS) -> bool:
    place = variable(f"#run {len(model.sorts)}")
    body, ends = opened(total, place), total.args[1:]
    sort = "real" if total.op in ("int", "lim") else "integer"
    model = replace(model, sorts={**model.sorts, place.name: sort})
    outside = _Signs(model, survives)
    if total.op == "lim":
        side = -1 if ends[0] is -INFINITY or rational(ends[1]) == -1 else 1
        body = substitute(
            body, {place.name: (ZERO if find("inf", ends[0]) else ends[0]) + number(side) * place}
        )
        ranges = [[Term("lt", ZERO, place)]]
    else:
        order = "lt" if total.op == "int" else "le"
        is_turnable = total.op == "int" and not is_endless(total) and not outside.shows(Term("le", *ends))
        ranges = [
            [Term(order, *pair) for pair in ((low, place), (place, high)) if not find("inf", *pair)]
            for low, high in (ends, ends[::-1])[: 1 + is_turnable]
        ]
    for facts in ranges:
        inner = replace(model, facts=[*model.facts, *facts])
        if total.free and not _Total(total, body, place, outside, _Signs(inner, survives)).is_uniform():
            return False
        if not all(_is_uniform(one, inner, survives) for one in _outermost(body)):
            return False
    # Where a plain threshold is zero, the next coefficient leads.
    zeros = [one for one in outside.zeros if not one.name.startswith("#run")]
    return len(zeros) <= room and all(
        _is_uniform(replaced(total, {one: ZERO}), model, survives, room - 1)
        for one in zeros
        if one.op == "var"
    )


class _Signs:
    def __init__(self, model: Model, survives: Survives) -> None:
        self.model, self.survives = model, survives
        self.zeros: set[Term] = set()  # the plain symbols that were thresholds
        orders = (one for one in model.facts if one.op in ("lt", "le", "ne"))
        self.context: Context = Formal(model.sorts, model.kinds, Ring(_WORK)).knowing(*orders)

    def shows(self, relation: Term) -> bool:
        return self.context.holds(relation)

    def is_fixed(self, term: Term) -> bool:
        """Whether it keeps one sign. A wave's rate need only keep from zero."""
        if not term.free:
            return True
        if find(EVALUATED, term):
            return False
        size = Term("re", term) if find("i", term) else term
        claims = (Term("lt", ZERO, size), Term("lt", size, ZERO))
        if size is not term and self.context.ring.is_zero(self.context.normal(size)):
            rate = as_term(self.context.normal(term / IMAGINARY))
            return self.shows(Term("ne", ZERO, rate)) or (not find("i", rate) and self.is_fixed(rate))
        if any(map(self.shows, claims)) or any(solver.ask(self.model, one).is_impossible for one in claims):
            return True
        # Trials miss a single point at which it touches zero, and that takes a variable that occurs twice.
        return all(_count(term, variable(name)) == 1 for name in term.free) and any(
            self.survives(replace(self.model, goal=claim, regular=[])) for claim in claims
        )

    def is_harmless(self, term: Term) -> bool:
        polynomial = self.context.normal(term)
        atoms = [atom for factors, _ in polynomial for atom, _ in factors if atom.free]
        is_plain = len(polynomial) <= 1 and all(
            atom.op in ("var", "call") or self.shows(Term("ne", ZERO, atom)) for atom in atoms
        )
        if not is_plain or any(name[0] == "#" and not name.startswith("#run") for name in term.free):
            return self.is_fixed(term)
        self.zeros |= {atom for atom in atoms if not self.shows(Term("ne", ZERO, atom))}
        return True


class _Total:
    """A limit's variable is shifted, so that it tends to infinity or to zero from above."""

    def __init__(self, total: Term, body: Term, place: Term, outside: _Signs, inside: _Signs) -> None:
        self.total, self.body, self.place = total, body, place
        self.outside, self.inside, self.context = outside, inside, inside.context
        self.is_at_zero = total.op == "lim" and not is_endless(total)

    def moves(self, term: Term) -> bool:
        return self.place.name in term.free

    def has_parameters(self, term: Term) -> bool:
        return bool(term.free - self.place.free)

    def is_uniform(self) -> bool:
        total = self.total
        if total.op != "lim" and not self._keeps_clear_of_poles():
            return False
        if not all(map(self._is_plain_exponent, self._powers())):
            return False
        if total.op != "lim" and not is_endless(total):
            return total.op != "int" or self._has_plain_harmonics()
        is_infinite = any({INFINITY, -INFINITY} & set(one.args) for one in relations(self.outside.model.goal))
        body = self.body
        if self.outside.model.samples and body.op == "mul" and body.args[0].op == "abs":
            body = body.args[0]  # an expansion: the terms that it is measured by are not part of the claim
        thresholds = dict.fromkeys(self._leading(body, is_infinite))
        return all(map(self.outside.is_harmless, thresholds)) and self._has_steady_growth()

    # Poles.

    def _keeps_clear_of_poles(self) -> bool:
        for condition in domain(self.body, self.context.has_signs(self.body, sg.REAL)):
            edge = gap(condition)
            if not self.moves(edge) or self.inside.shows(condition):
                continue
            if not self.inside.is_fixed(edge) and (
                self.has_parameters(edge) or not self._has_few_zeros(edge)
            ):
                return False
        ends = [end for end in self.total.args[1:] if not find("inf", end)]
        edges = [gap(one) for one in domain(self.body, False) if self.moves(one) and self.has_parameters(one)]
        at_ends = (substitute(edge, {self.place.name: end}) for edge in edges for end in ends)
        return all(
            self.outside.shows(Term("ne", ZERO, one)) or self.outside.is_harmless(one) for one in at_ends
        )

    def _has_few_zeros(self, edge: Term) -> bool:
        """Then the trials at the far ends of each range pass over them."""
        return not any(end.free for end in self.total.args[1:]) or edge is self.place

    # Leading coefficients.

    def _leading(self, term: Term, counts: bool) -> Iterator[Term]:
        """`counts` says that the whole changes if this part is smaller than usual, as a denominator does."""
        op, args = term.op, term.args
        if not self.has_parameters(term) or op in EVALUATED:
            return
        if not self.moves(term):
            yield from [term] * counts
        elif (first := self._taylor(term, counts)) is not None:
            yield from first
        elif op in _PRODUCTS or op == "provided" or (op == "add" and not counts):
            for arg in args[: 1 if op == "provided" else None]:
                yield from self._leading(arg, counts)
        elif op == "div":
            yield from (*self._leading(args[0], counts), *self._leading(args[1], True))
        elif op == "add":
            yield from self._of_sum(term)
        elif op == "pow":
            power = rational(args[1])
            is_natural = power is not None and power.denominator == 1 and power > 0
            yield from self._leading(args[0], counts or not is_natural)
            if self.moves(args[1]) and self.moves(args[0]):
                yield from (*self._leading(args[0] - ONE, True), *self._leading(args[1], True))
        elif counts and op not in _KEEP_ZEROS:
            raise Rejected("its zeros are not known")
        elif op not in ("exp", "sin", "cos"):  # those are a matter of rates
            for arg in args:
                yield from self._leading(arg, True)
        else:
            yield from self._leading(args[0], False)

    def _taylor(self, term: Term, counts: bool) -> list[Term] | None:
        """For what is analytic at the point of a limit. None if it is not."""
        if not self.is_at_zero:
            return None
        at_zero = {self.place.name: ZERO}
        with suppress(Rejected):
            edges = [substitute(gap(one), at_zero) for one in domain(term, True) if self.moves(one)]
            edges += [
                substitute(one.args[0], at_zero)
                for one in find(("abs", "pow"), term)
                if self._has_branch(one)
            ]
            if any(self.context.ring.is_zero(self.context.normal(one)) for one in edges):
                return None
            for _ in range(_MAX_ORDER if counts else 0):
                if not self.context.ring.is_zero(self.context.normal(value := substitute(term, at_zero))):
                    return [*edges, value]
                term = derivative(term, self.place.name)
            return None if counts else edges
        return None

    def _has_branch(self, term: Term) -> bool:
        return self.moves(term.args[0]) and (term.op == "abs" or rational(term.args[1]) is None)

    def _of_sum(self, term: Term) -> Iterator[Term]:
        """Terms of one sign cannot cancel, and nor can different powers and exponentials."""
        terms = summands(term)
        if {self.context.signs(one) for one in terms} in ({sg.POSITIVE}, {sg.NEGATIVE}):
            for one in terms:
                yield from self._leading(one, True)
            return
        shapes = self._by_shape(self.context.normal(term))
        allowed = ("var",) if self.is_at_zero else ("var", "exp")
        if len(shapes) > 1 and any(atom.op not in allowed for shape in shapes for atom, _ in shape):
            raise Rejected("its terms may cancel")
        yield from map(as_term, shapes.values())
        for atom in (atom for shape in shapes for atom, _ in shape if atom.op not in ("var", "exp")):
            yield from self._leading(atom, True)

    def _by_shape(self, polynomial: Polynomial) -> dict[Factors, Polynomial]:
        found: dict[Factors, Polynomial] = {}
        for (factors, word), value in polynomial.items():
            shape = tuple(one for one in factors if self.moves(one[0]))
            found.setdefault(shape, {})[tuple(one for one in factors if one not in shape), word] = value
        return found

    # Rates.

    def _powers(self) -> list[Term]:
        """Those whose exponent is a parameter, and whose base may vanish or grow."""
        powers = (one for one in find("pow", self.body) if self.moves(one.args[0]) and one.args[1].free)
        is_finite_sum = self.total.op in ("sum", "prod") and not is_endless(self.total)
        return [
            one
            for one in powers
            if not is_finite_sum and not self.moves(one.args[1]) and self._taylor(one, False) is None
        ]

    def _is_plain_exponent(self, power: Term) -> bool:
        """The trials reach the ends of one parameter's range, but not the corners of several."""
        exponent = power.args[1]
        edge = exponent if self.total.op == "lim" else exponent + ONE
        return self._is_linear(exponent) and (len(exponent.free) == 1 or self.outside.is_fixed(edge))

    def _has_steady_growth(self) -> bool:
        if self.total.op == "lim" and sum(_count(self.body, one) for one in self._powers()) > 1:
            return False
        growing = [
            one
            for one in find(("pow", *_ENTIRE), self.body)
            if self.moves(one.args[-1]) and self._taylor(one.args[-1], False) is None
        ]
        return not any(map(self.has_parameters, growing)) or all(map(self._is_steady_rate, self._rates()))

    def _is_linear(self, term: Term) -> bool:
        rows = [[one for one in factors if one[0].free] for factors, _ in self.context.normal(term)]
        return all(not row or (len(row) == 1 and row[0][0].op == "var" and row[0][1] == 1) for row in rows)

    def _is_steady_rate(self, rate: Term) -> bool:
        if find("ln", rate):  # a ratio, whose modulus counts; the trials put a plain symbol to 1 and -1
            if rate.op == "ln" and rate.args[0].op == "var":
                return True
            size = Term("abs", as_term(self.context.normal(Term("exp", rate))))
            return self.outside.is_fixed(size - ONE)
        return self.outside.is_harmless(rate)

    def _has_plain_harmonics(self) -> bool:
        """Over whole periods a wave adds up to nothing, unless its rate is zero. The trials put n equal to m and -m."""
        wholes = {name for name in self.total.free if self.outside.model.sorts[name] == "integer"}
        waves = [one for one in find(("exp", "sin", "cos", "tan"), self.body) if self.moves(one)]
        if not any(one.free & wholes for one in waves):
            return True

        def is_pair(rate: Term) -> bool:
            rows = self.context.normal(rate)
            owners = [as_term({row: Fraction(1)}).free & wholes for row in rows]
            return [len(one) for one in owners] == [1, 1] and len({abs(one) for one in rows.values()}) == 1

        return all(
            is_pair(one) or self.outside.is_harmless(one) for one in self._rates() if one.free & wholes
        )

    def _rates(self) -> list[Term]:
        """The coefficients in the exponent of each term of the body, and between the terms of each sum in it."""
        between: list[Term] = []

        def logarithms(polynomial: Polynomial) -> list[Term]:
            found: dict[Term, None] = {}
            for shape in self._by_shape(polynomial):
                choices = [[number(power) * one for one in of_atom(atom)] for atom, power in shape]
                found |= dict.fromkeys(
                    as_term(self.context.normal(joined("add", one))) for one in product(*choices)
                )
                if len(found) > _MAX_RATES:
                    raise Rejected("it has too many rates")
            return list(found)

        def of_atom(atom: Term) -> Sequence[Term]:
            if atom.op == "exp":
                return atom.args
            inner = [
                logarithms(self.context.normal(arg)) for arg in atom.args if self.moves(arg) and not arg.loose
            ]
            between.extend(a - b for own in inner for a, b in combinations(own, 2))
            return inner[0] if atom.op == "group" else [ZERO]

        exponents = [*logarithms(self.context.normal(self.body)), *between]
        return list(
            dict.fromkeys(
                as_term(coefficient)
                for exponent in exponents
                for shape, coefficient in self._by_shape(self.context.normal(exponent)).items()
                if shape and not all(atom.op == "ln" for atom, _ in shape)
            )
        )


def _count(term: Term, part: Term) -> int:
    return 1 if term is part else sum(_count(arg, part) for arg in term.args if part in parts(arg))
