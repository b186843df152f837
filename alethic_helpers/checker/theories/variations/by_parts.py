"""Brings integrals over unknown functions to a normal form, by taking each derivative off the test function.

Each integral that is left becomes a number of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from alethic_helpers.checker.kernel.polynomials import Factors, as_term
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, bind, number, opened, substitute, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import by_shape, formal, slope_of
from alethic_helpers.checker.trees import find, joined, names, replaced

_MAX_STEPS = 400


@dataclass(frozen=True)
class Range:
    name: str  # as it is written
    low: Term
    high: Term

    @property
    def place(self) -> Term:
        return variable(f"{self.name}#0")


@dataclass(frozen=True)
class Piece:
    ranges: tuple[Range, ...]
    integrand: Term
    test: Term | None  # the test function, if it is linear in one and has no derivative of it


class ByParts:
    def __init__(self, question: Question) -> None:
        self.scope, self.context = question.scope, formal(question)
        self.tests: dict[str, bool] = self.scope.kept.get(
            "tests", {}
        )  # and whether each vanishes at the ends
        self.pieces: dict[Term, Piece] = {}
        self.is_canonical = True  # different pieces can have any values
        self.has_moved = False
        # Outside an integral, or around one, a conjugate must stay what it is.
        outer = (one for one in find(("conj", "re", "im", "abs"), question.statement.goal) if not one.loose)
        self.can_part_conjugates = names(*outer).isdisjoint(self.tests)
        self._starts: dict[bool, tuple[str, Term]] = {}

    def lowered(self, term: Term) -> Term:
        totals = [
            one
            for one in find("int", term)
            if not one.loose and any(call.loose for call in find("call", one))
        ]
        return replaced(term, {one: self._integral((), one) for one in totals})

    def _integral(self, ranges: tuple[Range, ...], total: Term) -> Term:
        _, low, high = total.args
        name = total.name.strip()
        if not ranges and not any(one.loose for one in find("int", total.args[0])):
            # From one common start, so that ranges add up and turn round.
            name, start = self._starts.setdefault(bool(find("inf", low, high)), (name, low))
            if start is not low and not find("inf", low, high):
                to_high, to_low = (
                    self._integral((), total.with_args(total.args[0], start, end)) for end in (high, low)
                )
                return to_high - to_low
            if low is high:
                return ZERO
        if any(one.name == name or one.place.name in low.free | high.free for one in ranges):
            raise Unsure("cannot_lower", what=latex(total))
        own = Range(name, low, high)
        return self._reduced(
            tuple(sorted((*ranges, own), key=lambda one: one.name)), opened(total, own.place)
        )

    def _reduced(self, ranges: tuple[Range, ...], integrand: Term) -> Term:
        if not ranges:
            return integrand
        context, moving = self.context, frozenset(one.place.name for one in ranges)
        if find("provided", integrand):
            raise Unsure("cannot_lower", what="a formula that holds only in part of the range")
        polynomial, terms = context.normal(integrand), list[Term]()
        if self.can_part_conjugates and find("conj", as_term(polynomial)):
            polynomial = context.normal(self._apart(as_term(polynomial)))
        for _ in range(_MAX_STEPS):
            shapes = by_shape(polynomial, moving)
            found = next(((shape, *move) for shape in shapes for move in self._moves(shape, ranges)), None)
            if not found:
                return joined(
                    "add",
                    [*terms, *(as_term(one) * self._piece(ranges, shape) for shape, one in shapes.items())],
                )
            shape, along, primitive = found
            primitive, self.has_moved = as_term(shapes[shape]) * primitive, True
            polynomial = context.ring.add(
                [polynomial, context.normal(-slope_of(primitive, along.place.name))]
            )
            rest = tuple(one for one in ranges if one is not along)
            terms += [
                sign * self._reduced(rest, self._at(primitive, along, end))
                for sign, end in ((ONE, along.high), (-ONE, along.low))
            ]
        raise Unsure("too_large")

    def _apart(self, term: Term) -> Term:
        """A complex test function and its conjugate vary independently."""
        twins = {}
        for one in find("conj", term):
            if (call := one.args[0]).op == "call" and call.name in self.tests:
                label = self.scope.adopt(f"{call.name}^*", "function", "complex", call)
                self.tests[label] = self.tests[call.name]
                twins[one] = Term("call", *call.args, name=label, orders=call.orders)
        return replaced(term, twins)

    def _at(self, primitive: Term, along: Range, end: Term) -> Term:
        factors = (
            one.args[0] if one.op == "pow" and one.args[1].op == "num" else one
            for one in primitive.args[1].args
        )
        calls = [
            call
            for one in factors
            if (call := one.args[0] if one.op == "conj" else one).op == "call" and along.place in call.args
        ]
        if not find("inf", end):
            is_fixed = any(
                self.tests.get(call.name)
                and not any(
                    order for order, arg in zip(call.orders, call.args, strict=True) if arg is along.place
                )
                for call in calls
            )
            return ZERO if is_fixed else substitute(primitive, {along.place.name: end})
        may_grow = any(
            along.place.name in one.free and not find(("i", "group"), one) for one in find("exp", primitive)
        )
        decaying = () if may_grow else self.scope.kept.get("decaying", ())
        if not any(call.name in self.tests or call.name in decaying for call in calls):
            raise Unsure(
                "needs_line", name="a boundary term", line=f"decaying {calls[0].name if calls else '...'}"
            )
        return ZERO

    def _moves(self, shape: Factors, ranges: tuple[Range, ...]) -> Iterator[tuple[Range, Term]]:
        """A range, and a term whose derivative along it has the shape as its leading part."""
        plain = {atom: atom.args[0] if atom.op == "conj" else atom for atom, _ in shape}
        calls = [atom for atom, power in shape if plain[atom].op == "call" and power == 1]
        tests = [one for one in find("call", *plain) if one.name in self.tests]
        is_linear = len(tests) == 1 and tests[0] in map(plain.get, calls)
        for atom in [one for one in calls if plain[one] in tests] if is_linear else calls:
            call = plain[atom]
            for along in ranges:
                slots = [at for at, arg in enumerate(call.args) if along.place.name in arg.free]
                if len(slots) != 1 or call.args[slots[0]] is not along.place or not call.orders[slots[0]]:
                    continue
                orders = tuple(order - (at == slots[0]) for at, order in enumerate(call.orders))
                lower = replaced(atom, {call: Term("call", *call.args, name=call.name, orders=orders)})
                others = {one: power for one, power in shape if one is not atom}
                power = others.pop(lower, 0)
                rivals = [plain[one] if plain[one].op != "call" else one for one in others]
                ranks = [
                    _rank(one)
                    for rival in rivals
                    for one in ([rival] if _rank(rival) else find("call", rival))
                ]
                if power != -1 and (is_linear or all(one < _rank(lower) for one in ranks)):
                    rest = as_term({(tuple(others.items()), ()): Fraction(1)})
                    yield (
                        along,
                        Term(
                            "mul",
                            lower if not power else lower ** number(power + 1),
                            *(rest.args if rest.op == "mul" else [rest]),
                            number(1 / Fraction(power + 1)),
                        ),
                    )

    def _piece(self, ranges: tuple[Range, ...], shape: Factors) -> Term:
        inner = [atom for atom, _ in shape if atom.op == "int"]
        integrand = as_term({(shape, ()): Fraction(1)})
        if len(inner) == 1 and dict(shape)[inner[0]] == 1:
            place, total = variable("#inner"), inner[0]
            rest = as_term({(tuple(one for one in shape if one[0] is not total), ()): Fraction(1)})
            return self._integral(
                ranges, bind("int", place.name, rest * opened(total, place), *total.args[1:], hint=total.name)
            )
        total = integrand
        for one in ranges:
            total = bind("int", one.place.name, total, one.low, one.high, hint=one.name)
        calls = find("call", integrand)
        if not calls:
            return total
        tests = [one for one in calls if one.name in self.tests]
        is_linear = len(tests) == 1 and dict(shape).get(tests[0]) == 1 and not any(tests[0].orders)
        has_groups = any(atom.op in ("group", "int") for atom, _ in shape)
        is_plain = all(
            atom.op in ("call", "var", "exp", "conj")
            and (atom.op in ("call", "conj") or not find("call", atom))
            for atom, _ in shape
        )
        is_nested = any(find("call", *call.args) for call in calls)
        self.is_canonical &= not has_groups and (
            is_linear or (is_plain and not is_nested and len(ranges) == 1)
        )
        sort = "real" if self.scope.is_real(integrand) else "complex"
        name = variable(self.scope.adopt(latex(total).replace("#", ""), kind=sort))
        places = {one.place for one in ranges}
        is_in_place = all(
            arg in places or arg.op == "call" or arg.free.isdisjoint(one.name for one in places)
            for call in calls
            for arg in call.args
        )
        is_whole = all(places <= set(call.args) for call in calls if call.name in self.tests)
        self.is_canonical &= (
            is_in_place and is_whole and all(one.ranges == ranges for one in self.pieces.values())
        )
        self.pieces[name] = Piece(ranges, integrand, tests[0] if is_linear else None)
        return name


def _rank(atom: Term) -> tuple[object, ...]:
    call = atom.args[0] if atom.op == "conj" else atom
    return (sum(call.orders), call.orders, call.name, atom.op) if call.op == "call" else ()
