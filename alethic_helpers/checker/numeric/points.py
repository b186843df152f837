"""One point of a branch. Its free values are exact, so it can be worked out again at any precision."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import partial

from flint import acb, acb_mat, acb_poly, ctx, fmpq, fmpq_poly

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.numeric.plans import Plan, Root
from alethic_helpers.checker.numeric.values import (
    Undecided,
    Undefined,
    Value,
    ball,
    exact,
    fraction,
    is_exact,
    is_zero,
    may_be_zero,
    real,
    size,
    whole,
    widened,
)

Choice = Fraction | tuple[Fraction, Fraction]  # the second is complex
Draw = Callable[["Point", Term], Choice]


class Circular(Undecided):
    pass


class Point:
    def __init__(
        self,
        plan: Plan,
        kind_of: Callable[[Term], str],
        draw: Draw,
        budget: Budget,
        chosen: Mapping[Hashable, Choice],
        seed: int,
    ) -> None:
        self.plan, self.kind_of, self.draw, self.seed = plan, kind_of, draw, seed
        self.chosen = dict(chosen)  # by a variable, or by a function's name, orders and arguments
        self.random = random.Random(seed)
        self.evaluator = Evaluator(self._lookup, budget)
        self._values: dict[tuple[Hashable, int], Value] = {}
        self._open: set[Hashable] = set()
        self._trial: dict[Hashable, Value] = {}
        self._calls = [unknown for unknown in plan.solved if unknown.op == "call"]

    def moved(self, changes: Mapping[Hashable, Choice] | None = None) -> Point:
        return Point(
            self.plan,
            self.kind_of,
            self.draw,
            self.evaluator.budget,
            {**self.chosen, **(changes or {})},
            self.seed,
        )

    def value(self, term: Term) -> Value:
        return self.evaluator.value(term)

    def key(self, name: Term, arguments: list[Value] | None = None) -> Hashable:
        """Equal arguments give one key, so a function has one value there."""
        if name.op == "var":
            return name
        values = [self.value(arg) for arg in name.args] if arguments is None else arguments
        return (
            name.name,
            name.orders,
            tuple(
                acb(real(value)).real.mid().str(26, radius=False) if not may_be_zero(value) else "0"
                for value in values
            ),
        )

    def _lookup(self, name: Term, arguments: list[Value]) -> Value:
        key = self.key(name, arguments)
        if key in self._trial:
            return self._trial[key]
        if (key, ctx.prec) not in self._values:
            if key in self._open:
                raise Circular
            self._open.add(key)
            try:
                self._values[key, ctx.prec] = self._of_kind(name, self._find(name, key))
            finally:
                self._open.discard(key)
        return self._values[key, ctx.prec]

    def _find(self, name: Term, key: Hashable) -> Value:
        unknown = (
            name
            if name in self.plan.solved
            else next((one for one in self._calls if self._is_at(one, name, key)), None)
        )
        how = self.plan.solved.get(unknown) if unknown else None
        if isinstance(how, Term):
            return self.value(how)
        if how and unknown:
            found = self._polynomial_root(how) if how.coefficients else self._newton(how, unknown)
            if found is not None:
                return found
        return self._choose(name, key)

    def _is_at(self, call: Term, name: Term, key: Hashable) -> bool:
        try:
            return (call.name, call.orders) == (name.name, name.orders) and self.key(call) == key
        except Circular:
            return False

    def _choose(self, name: Term, key: Hashable) -> Value:
        if key not in self.chosen:
            self.chosen[key] = self.draw(self, name)
        choice = self.chosen[key]
        return acb(exact(choice[0]), exact(choice[1])) if isinstance(choice, tuple) else exact(choice)

    def _of_kind(self, name: Term, value: Value) -> Value:
        words = self.kind_of(name).split()
        if "integer" in words:
            value = fmpq(whole(value))
        elif "complex" not in words and not is_exact(value):
            value = acb(real(value))
        part = ball(value).real
        tests = {
            "positive": part > 0,
            "negative": part < 0,
            "nonnegative": not part < 0,
            "nonzero": not may_be_zero(value),
        }
        if not all(tests.get(word, True) for word in words):
            raise Undefined
        return value

    def _polynomial_root(self, root: Root) -> Value | None:
        """None if every value will do."""
        coefficients = [self.value(one) for one in root.coefficients]
        while coefficients and may_be_zero(coefficients[-1]):
            coefficients.pop()
        if not coefficients:
            return None
        if all(map(is_exact, coefficients)):
            factors = [factor for factor, _ in fmpq_poly(coefficients).factor()[1]]
            roots = [
                one
                for f in factors
                for one in ([-f[0] / f[1]] if f.degree() == 1 else [z for z, _ in f.complex_roots()])
            ]
        else:
            try:
                roots = acb_poly([ball(one) for one in coefficients]).roots(
                    tol=2.0 ** -min(ctx.prec // 2, 1000), maxprec=4 * ctx.prec
                )
            except ValueError:
                raise Undecided from None
        if "complex" not in self.kind_of(root.unknowns[0]):
            roots = [one for one in roots if ball(one).imag.contains(0)]
        if not roots:
            raise Undefined
        return sorted(roots, key=lambda one: (float(ball(one).real), float(ball(one).imag)))[
            self.seed % len(roots)
        ]

    def _newton(self, root: Root, wanted: Term) -> Value:
        keys = [self.key(unknown) for unknown in root.unknowns]
        place = [self._choose(unknown, key) for unknown, key in zip(root.unknowns, keys, strict=True)]
        gaps = partial(self._gaps, root, keys)
        if not all(map(is_zero, gaps(place))):
            place = _newton(gaps, [ball(one) for one in place])
            for at, (key, value) in enumerate(zip(keys, place, strict=True)):
                is_real = "complex" not in self.kind_of(root.unknowns[at])
                parts = fraction(acb(real(value)) if is_real else value), fraction(acb(value.imag))
                simple = parts[0].limit_denominator(1000)
                place[at] = exact(simple) if is_real and value.real.contains(exact(simple)) else value
                self.chosen[key] = (simple if is_exact(place[at]) else parts[0]) if is_real else parts
        for unknown, key, value in zip(root.unknowns, keys, place, strict=True):
            self._values[key, ctx.prec] = self._of_kind(unknown, value)
        return place[root.unknowns.index(wanted)]

    def _gaps(self, root: Root, keys: list[Hashable], place: list[Value]) -> list[Value]:
        outer, self.evaluator = self.evaluator, Evaluator(self._lookup, self.evaluator.budget)
        self._trial |= dict(zip(keys, place, strict=True))
        try:
            return [self.value(one) for one in root.gaps]
        finally:
            outer.is_estimated |= self.evaluator.is_estimated
            self.evaluator = outer
            for key in keys:
                del self._trial[key]


def _newton(gaps: Callable[[list[Value]], list[Value]], place: list[Value]) -> list[Value]:
    """A simple root, as a ball that is wider than the last step."""
    count, tiny = len(place), 2.0 ** -min(ctx.prec // 3, 1000)
    for _ in range(60):
        here = [ball(one) for one in gaps(place)]
        nudges = [
            (size(one) if size(one) > 0 else 1) * max(tiny, 1e-30 if ctx.prec > 200 else 1e-9)
            for one in place
        ]
        columns = [
            gaps([one + nudges[at] * (at == other) for other, one in enumerate(place)]) for at in range(count)
        ]
        slopes = acb_mat(
            [
                [((columns[at][row] - here[row]) / nudges[at]).mid() for at in range(count)]
                for row in range(count)
            ]
        )
        try:
            step = slopes.solve(acb_mat([[one] for one in here]))
        except ZeroDivisionError:
            break
        place = [(one - step[at, 0]).mid() for at, one in enumerate(place)]
        if not all(one.is_finite() and size(one) < 1e100 for one in place):
            break
        if all(
            step[at, 0].contains(0) or size(step[at, 0]) <= (size(one) + tiny) * tiny**2
            for at, one in enumerate(place)
        ):
            return [
                widened(one, 16 * size(step[at, 0]) + size(one) * tiny**2.5) for at, one in enumerate(place)
            ]
    raise Undefined
