"""The value of a term as it is written, and whether a relation holds, at one point."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial

from flint import acb, arb, ctx, fmpq

from alethic_helpers.checker.kernel.terms import INFINITY, TWO, Term, gap, number
from alethic_helpers.checker.numeric import elementary, integrals, intervals, limits, sums
from alethic_helpers.checker.numeric.closed_forms import closed_form
from alethic_helpers.checker.numeric.methods import agreed, neville, tolerance
from alethic_helpers.checker.numeric.special import special
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Undefined,
    Unsettled,
    Value,
    ball,
    exact,
    is_exact,
    is_zero,
    may_be_zero,
    real,
    sign,
    size,
    whole,
    widened,
)
from alethic_helpers.checker.trees import EVALUATED, KINKS, find, rational, relations

Stack = tuple[Value, ...]  # the values of the bound variables, innermost first
_WIDEST = 1e-3  # of a ball around zero, however large the terms that cancelled
_MAX_TERMS = 20_000
_MINUS_INFINITY = -INFINITY


@dataclass
class Budget:
    """Counts operations, so that a verdict does not depend on the machine's speed."""

    left: int


@cache
def _numeral(text: str) -> Value:
    return exact(Fraction(text))


@lru_cache(1000)
def _is_steep(term: Term) -> bool:
    return any(part.loose for part in find(("exp", "sinh", "cosh"), term))


def _nests(body: Term) -> bool:
    return any(part.loose for part in find(EVALUATED | {"diff"}, body))


class Evaluator:
    def __init__(self, lookup: Callable[[Term, list[Value]], Value], budget: Budget) -> None:
        self.lookup = lookup  # of a variable, or of a function at its arguments
        self.budget = budget
        self.is_estimated = False  # some ball is an estimate, and not an enclosure
        self._known: dict[tuple[Term, int], Value] = {}
        self._analytic = False
        self._is_range = False

    def value(self, term: Term, stack: Stack = ()) -> Value:
        self.budget.left -= 1
        if term.loose:
            if self.budget.left < 0:
                raise Unsettled
            return stack[int(term.name)] if term.op == "bound" else self._compute(term, stack)
        bits = ctx.prec if not term.args or term.op not in EVALUATED else 0
        if (term, bits) not in self._known:
            outer, self._analytic, self._is_range = (self._analytic, self._is_range), False, False
            try:
                self._known[term, bits] = self._compute(term, ())
            finally:
                self._analytic, self._is_range = outer
        return self._known[term, bits]

    def _compute(self, term: Term, stack: Stack) -> Value:
        op, args = term.op, term.args
        if op in ("add", "mul"):
            total = self.value(args[0], stack) if args else fmpq(op == "mul")
            for arg in args[1:]:
                total = total + self.value(arg, stack) if op == "add" else total * self.value(arg, stack)
            return total
        if op == "num":
            return _numeral(term.name)
        if op in _SPECIAL:
            return _SPECIAL[op](self, term, stack)
        if op == "pow" and args[0].op == "abs" and args[1] is TWO:  # it has no kink
            return self.value(args[0].args[0] * Term("conj", *args[0].args), stack)
        if op == "div" and self._is_range and not self._analytic and _is_steep(args[1]):
            with suppress(Undecided):
                return self.value(args[0], stack) * intervals.reciprocal(
                    args[1], lambda part: self.value(part, stack)
                )
        values = [self.value(arg, stack) for arg in args]
        if op in ("var", "call"):
            return self.lookup(term, values)
        if op in ("neg", "group"):
            return -values[0] if op == "neg" else values[0]
        if op == "div":
            result = elementary.divide(*values)
        elif op in ("pow", "sqrt"):
            result = elementary.power(values[0], values[1] if op == "pow" else fmpq(1, 2), self._analytic)
        elif op == "root":
            result = elementary.root(values[0], values[1], self._analytic)
        elif op == "special":
            result = special(term.name, values)
        elif not args:
            return _constant(op)
        else:
            result = elementary.apply(op, values, self._analytic, self._is_range)
        if not is_exact(result) and not result.is_finite():
            raise Undecided
        return result

    def _with_conjugate(self, term: Term, stack: Stack) -> Value:
        """Off the real axis, where an integrator looks, conj(f(x)) goes on analytically as conj(f(conj x))."""
        value = self.value(term.args[0], stack)
        if is_exact(value):
            return abs(value) if term.op == "abs" else value * (term.op != "im")
        if not self._analytic and term.op != "conj":
            return acb(abs(value) if term.op == "abs" else value.real if term.op == "re" else value.imag)
        mirrored = tuple(ball(place).conjugate() for place in stack)
        other = ball(self.value(term.args[0], mirrored) if self._analytic else value).conjugate()
        if term.op == "abs":
            return (value * other).sqrt(analytic=True)
        return (
            other
            if term.op == "conj"
            else (value + other) / 2
            if term.op == "re"
            else (value - other) / acb(0, 2)
        )

    def _provided(self, term: Term, stack: Stack) -> Value:
        if not self._analytic and self.truth(term.args[1], stack) is False and not self._is_range:
            raise Undecided if term.args[1].op == "and" else Undefined  # a definition's guards are an `and`
        return self.value(term.args[0], stack)

    def _cases(self, term: Term, stack: Stack) -> Value:
        found = None
        places = tuple(acb(ball(place).real) for place in stack) if self._is_range else stack
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
            holds = self.truth(condition, places, is_wide=self._is_range)
            if holds is None and (self._analytic or not self._is_range):
                raise Undecided
            if holds is not False:
                own = self.value(value, stack)
                found = own if found is None else ball(found).union(ball(own))
                if holds:
                    break
        if found is None:
            raise Undefined
        return found

    def _body(
        self, term: Term, stack: Stack, place: Value, analytic: bool = False, is_range: bool = False
    ) -> Value:
        outer = self._analytic, self._is_range
        self._analytic, self._is_range = analytic or outer[0], is_range or outer[1]
        try:
            return self.value(term.args[0], (place, *stack))
        finally:
            self._analytic, self._is_range = outer

    def _end(self, term: Term, stack: Stack) -> Value | int:
        """An infinite end is the int 1 or -1."""
        return 1 if term is INFINITY else -1 if term is _MINUS_INFINITY else self.value(term, stack)

    def _integral(self, term: Term, stack: Stack) -> Value:
        low, high = (self._end(end, stack) for end in term.args[1:])
        can_enclose = not _nests(term.args[0])

        def integrand(place: Value, analytic: bool) -> Value:
            return self._body(term, stack, place, analytic, is_range=can_enclose and not is_exact(place))

        def improper(part: Term, first: Value | None, last: Value | None) -> Value:
            self.is_estimated = True
            return integrals.improper(
                integrand, first, last, can_enclose, partial(closed_form, part, self.value)
            )

        if not isinstance(low, int) and not isinstance(high, int):
            if is_zero(real(high) - real(low)):
                return fmpq(0)
            has_kinks = bool(find(KINKS, term))
            self.is_estimated |= has_kinks  # it is enclosed, but less tightly
            found = integrals.proper(integrand, low, high, has_kinks) if can_enclose else None
            return improper(term, low, high) if found is None else found
        if (low == 1 and isinstance(low, int)) or (high == -1 and isinstance(high, int)):
            if term.args[1] is term.args[2]:
                raise Undefined
            return -self._integral(term.with_args(term.args[0], term.args[2], term.args[1]), stack)
        if isinstance(low, int) and isinstance(high, int):
            halves = (
                term.with_args(*term.args[:2], number(0)),
                term.with_args(term.args[0], number(0), INFINITY),
            )
            return self._both(halves, stack)
        return improper(term, None if isinstance(low, int) else low, None if isinstance(high, int) else high)

    def _both(self, halves: tuple[Term, Term], stack: Stack) -> Value:
        try:
            return self.value(halves[0], stack) + self.value(halves[1], stack)
        except Diverges:
            raise Diverges(None) from None

    def _repeated(self, term: Term, stack: Stack) -> Value:
        low, high = (self._end(end, stack) for end in term.args[1:])
        if not isinstance(low, int) and not isinstance(high, int):
            first, last = whole(low), whole(high)
            if last - first > _MAX_TERMS:
                raise Unsettled
            if last < first - 1:
                raise Undefined  # people do not agree on what it is
            total = fmpq(term.op == "prod")
            for index in range(first, last + 1):
                value = self._body(term, stack, fmpq(index))
                total = total * value if term.op == "prod" else total + value
                total = ball(total) if is_exact(total) and total.height_bits() > 20_000 else total
            return total
        if term.args[1] is INFINITY or term.args[2] is _MINUS_INFINITY:
            raise Undefined
        if isinstance(low, int) and isinstance(high, int) and term.op == "sum":
            return self._both(
                (
                    term.with_args(*term.args[:2], number(-1)),
                    term.with_args(term.args[0], number(0), INFINITY),
                ),
                stack,
            )
        self.is_estimated = True
        start, step = (whole(high), -1) if isinstance(low, int) else (whole(low), 1)

        def entry(offset: Value) -> Value:
            value = self._body(term, stack, start + step * offset, is_range=not is_exact(offset))
            if term.op == "prod" and may_be_zero(value):
                raise Unsettled
            return ball(value).log() if term.op == "prod" else value

        if any(one.loose for one in find(KINKS - {"abs"}, term.args[0])):
            raise Unsettled  # its terms may change their law at any distance
        if term.op == "sum":
            return sums.infinite_sum(
                entry, partial(closed_form, term, self.value), bool(find(("int", "lim", "inf"), term.args[0]))
            )
        try:
            return sums.infinite_sum(entry, lambda: None).exp()
        except Diverges:
            raise Unsettled from None

    def _limit(self, term: Term, stack: Stack) -> Value:
        point, side = self._end(term.args[1], stack), int(rational(term.args[2]) or 0)
        self.is_estimated, is_costly = True, _nests(term.args[0])

        def place(direction: int, count: Value) -> Value:
            if isinstance(point, int):
                return point * count
            here = self.value(term.args[1], stack)
            return here + direction * (1 if is_zero(here) else here * (sign(here) or 1)) / count

        def from_side(direction: int) -> Value:
            sided = term.with_args(*term.args[:2], number(side if isinstance(point, int) else direction))
            near = lambda count: self._body(term, stack, place(direction, count))  # noqa: E731
            is_wild = self._oscillates(term.args[0], (place(direction, fmpq(10**12)), *stack))
            return limits.one_sided(
                near, side == 2, is_costly, is_wild, partial(closed_form, sided, self.value)
            )

        def is_real_at(direction: int) -> bool:
            try:
                return bool(ball(self._body(term, stack, place(direction, fmpq(10**6)))).imag.contains(0))
            except Undefined:
                return False
            except Undecided:
                return True

        directions = (
            [side or 1]
            if side or isinstance(point, int)
            else [1, -1]
            if find("i", term.args[0])
            else [one for one in (1, -1) if is_real_at(one)] or [1, -1]
        )
        return limits.two_sided([partial(from_side, direction) for direction in directions])

    def _oscillates(self, body: Term, stack: Stack) -> bool:
        """Whether a wave, a step or a sign in it goes round faster and faster."""
        for part in find(("sin", "cos", "tan", "cot", "sec", "csc", "floor", "ceil", "exp", "pow"), body):
            with suppress(Undefined, Undecided):
                if part.args[-1].loose and part.loose <= len(stack) and not _nests(body):
                    phase = ball(self.value(part.args[-1], stack))
                    is_turning = part.op != "pow" or not ball(self.value(part.args[0], stack)).real > 0
                    if is_turning and abs(phase.imag if part.op == "exp" else phase.real) > 1000:
                        return True
        return False

    def _slope(self, term: Term, stack: Stack) -> Value:
        """Where no rule gives the derivative: difference quotients from the two sides must agree."""
        if find(KINKS, term.args[0]) and self._is_at_seam(term, stack):
            raise Unsettled
        point, self.is_estimated = self.value(term.args[1], stack), True
        here, scale = (
            self._body(term, stack, point),
            fmpq(1) if may_be_zero(point) else ball(point).abs_upper(),
        )
        step = tolerance() ** (1 / 7) / 4

        def from_side(direction: int) -> Value | None:
            steps = [acb(scale * direction * arb(step) / 2**at) for at in range(6)]
            slopes = [(self._body(term, stack, point + one) - here) / one for one in steps]
            rough, fine = (neville(steps[at:], slopes[at:]) for at in (1, 0))
            return widened(fine, 8 * size(fine - rough))

        return agreed([partial(from_side, 1), partial(from_side, -1)])

    def _is_at_seam(self, slope: Term, stack: Stack) -> bool:
        """Whether a case of its body begins or ends at the point."""
        tests = [
            test
            for one in find("cases", slope.args[0])
            for part in one.args[1::2]
            for test in relations(part)
        ]
        inner = (self.value(slope.args[1], stack), *stack)
        return any(may_be_zero(self.value(gap(test), inner)) for test in tests if test.loose <= len(inner))

    def sides(self, relation: Term, stack: Stack = ()) -> tuple[Value, Value]:
        return self.value(relation.args[0], stack), self.value(relation.args[1], stack)

    def truth(self, relation: Term, stack: Stack = (), is_wide: bool = False) -> bool | None:
        """None if the balls cannot tell. Sides that agree to half the working precision count as equal."""
        op = relation.op
        if op in ("and", "or"):
            found = [self.truth(part, stack, is_wide) for part in relation.args]
            return (op == "or") if (op == "or") in found else None if None in found else op == "and"
        if op == "defined":
            self.value(relation.args[0], stack)
            return True
        if op in ("mod", "nmod"):
            left, right, modulus = (self.value(arg, stack) for arg in relation.args)
            if (
                any(is_exact(side) and side.q != 1 for side in (left, right))
                and is_exact(modulus)
                and modulus.q == 1
                and modulus > 1
            ):
                raise Undecided  # a fraction may stand for an inverse
            try:
                whole(elementary.divide(left - right, modulus))
            except Undefined:
                return op == "nmod"
            return op == "mod"
        if {INFINITY, _MINUS_INFINITY} & set(relation.args):
            return self._against_infinity(relation, stack)
        try:
            left, right = self.sides(relation, stack)
        except Diverges:
            return self._against_infinity(relation, stack)
        difference = right - left
        if op in ("lt", "le") and not all(ball(side).imag.contains(0) for side in (left, right)):
            raise Undefined
        if not may_be_zero(difference):
            return op == "ne" or (op in ("lt", "le") and bool(ball(difference).real > 0))
        if is_zero(difference):
            return op in ("eq", "le")
        scale = min(ball(left).abs_lower(), ball(right).abs_lower())
        is_tight = not is_wide and (
            not scale > 0 or difference.rad() <= scale * (1e-8 if self.is_estimated else 1e-14)
        )
        if not scale > 0:
            is_tight = is_tight and difference.rad() <= min(self._magnitude(relation, stack) * 1e-8, _WIDEST)
        return True if is_tight and op in ("eq", "le") else None

    def _magnitude(self, relation: Term, stack: Stack) -> Value:
        """What a ball around zero is small against: the terms that cancelled, or else 1."""
        found = [arb(1)]
        for side in relation.args:
            found += [size(self.value(part, stack)) for part in side.args] if side.op == "add" else []
        return max(found)

    def _against_infinity(self, relation: Term, stack: Stack) -> bool | None:
        """A side is infinite, or has no value. That refutes an equation only where the other side has one."""

        def rank(side: Term) -> int | Diverges:
            try:
                end = self._end(side, stack)
            except Diverges as error:
                # Inside a larger formula an infinite part may be meant, as in 1/∞ = 0.
                if side.op not in EVALUATED and not _has_term(side):
                    raise Unsettled from None
                return (
                    error.sign
                    if error.sign and side.op in EVALUATED
                    else Diverges(error.sign if side.op in EVALUATED else None)
                )
            return end if isinstance(end, int) else 0

        left, right = map(rank, relation.args)
        if isinstance(left, int) and isinstance(right, int):
            if left == right != 0 and not {INFINITY, _MINUS_INFINITY} & set(relation.args):
                raise Unsettled
            return {"eq": left == right, "ne": left != right, "lt": left < right, "le": left <= right}.get(
                relation.op
            )
        lacking, other = (left, right) if isinstance(left, Diverges) else (right, left)
        if (
            isinstance(other, int)
            and isinstance(lacking, Diverges)
            and (lacking.sign == 0 or (relation.op == "eq" and not other))
        ):
            raise lacking
        raise Unsettled


def _has_term(side: Term) -> bool:
    """Whether all its integrals, sums and limits are only added up, or multiplied by something."""
    kept = side.args if side.op in ("add", "mul", "neg") else side.args[:1] if side.op == "div" else ()
    return side.op in EVALUATED or (
        all(map(_has_term, kept)) and not find(EVALUATED, *side.args[len(kept) :])
    )


def _constant(op: str) -> Value:
    if op not in ("pi", "e", "i"):
        raise Undecided
    return acb.pi() if op == "pi" else acb(1).exp() if op == "e" else acb(0, 1)


_SPECIAL: dict[str, Callable[[Evaluator, Term, Stack], Value]] = {
    **dict.fromkeys(("abs", "conj", "re", "im"), Evaluator._with_conjugate),
    **dict.fromkeys(("sum", "prod"), Evaluator._repeated),
    "provided": Evaluator._provided,
    "cases": Evaluator._cases,
    "int": Evaluator._integral,
    "lim": Evaluator._limit,
    "diff": Evaluator._slope,
}
