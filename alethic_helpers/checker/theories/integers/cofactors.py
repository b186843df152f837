"""Divisibility from cofactors: each premise gives an equation in new whole numbers, and the goal is a combination."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, product
from math import lcm

from flint import fmpz

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term, number, variable
from alethic_helpers.checker.search.quotients import Field, Poly
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.integers.ideals import multipliers
from alethic_helpers.checker.theories.integers.points import ends_of
from alethic_helpers.checker.theories.lowering import formal, prover_of
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import find, joined, rational

_MAX_SPLITS = 3


class Cofactors:
    def __init__(self, question: Question, facts: Sequence[Term], bench: Bench) -> None:
        self.facts, self.context, self.counter = list(facts), formal(question), count()
        self.shows = prover_of(
            question.restated(conditions=[one for one in facts if not find(("gcd", "lcm"), one)]), bench
        ).show
        self.stand_ins: dict[object, Term] = {}
        self.equations: list[Term] = []  # each is zero
        for fact in facts:
            self._learn(fact)

    def _new(self) -> Term:
        return variable(f"#whole {next(self.counter)}")

    def _learn(self, fact: Term) -> None:
        if fact.op == "mod":
            a, b, m = map(self._plain, fact.args)
            self.equations.append(a - b - m * self._new())
        elif fact.op == "eq":
            for divisor, value in (fact.args, fact.args[::-1]):
                if divisor.op == "gcd" and divisor not in self.stand_ins and not find("gcd", value):
                    self._is_divisor(divisor, self._plain(value))
            self.equations.append(self._plain(fact.args[0] - fact.args[1]))

    def _is_divisor(self, divisor: Term, value: Term) -> Term:
        a, b = map(self._plain, divisor.args)
        self.stand_ins[divisor] = value
        self.equations += [a * self._new() + b * self._new() - value]
        self.equations += [one - value * self._new() for one in (a, b) if value is not ONE]
        return value

    def _plain(self, term: Term) -> Term:
        """With a whole number for each power, factorial and common divisor."""
        if term in self.stand_ins:
            return self.stand_ins[term]
        if term.op == "gcd":
            return self._is_divisor(term, self._new())
        if term.op == "pow" and term.args[1].free:
            return self._power(self._plain(term.args[0]), term.args[1]) or term
        return (
            term.with_args(*map(self._plain, term.args))
            if term.op in ("add", "mul", "neg", "pow", "div")
            else term
        )

    def _power(self, base: Term, exponent: Term) -> Term | None:
        """4^(k+1) is 4 X^2, where X is 2^k."""
        if not self.context.is_integer(base):
            return None
        value = rational(base)
        bases = (
            [(number(int(p)), int(e)) for p, e in fmpz(int(value)).factor()]
            if value and 1 < value < 10**9
            else [(base, 1)]
        )
        factors, least = [], 0
        for (atoms, _), size in self.context.normal(exponent).items():
            low = (
                1
                if not atoms
                else ends_of(atoms[0][0].name, self.facts)[0]
                if [power for _, power in atoms] == [1] and atoms[0][0].op == "var"
                else None
            )
            if low is None or size.denominator != 1 or (atoms and size < 0):
                return None
            least += low * int(size)
            factors += [
                self.stand_ins.setdefault((one, atoms), self._new()) ** number(times * size)
                for one, times in bases
                if atoms
            ]
        return joined("mul", [base ** number(least), *factors]) if 0 <= least < 200 else None

    def divides(self, divisors: Sequence[Term], value: Term, further: Sequence[Term]) -> bool:
        """Whether the value is a sum of multiples of the divisors."""
        value, divisors = self._plain(value), list(map(self._plain, divisors))
        terms = [*divisors, *self.equations, *further]
        field = Field(sorted(value.free.union(*(one.free for one in terms))))
        generators: list[Poly] = []
        for at, term in enumerate(terms):
            with suppress(Rejected):
                own = field.polynomial(term)
                generators.append(
                    own if at < len(divisors) else own * lcm(*(int(one.q) for one in own.coeffs()))
                )
        with suppress(Rejected):
            return multipliers(field.polynomial(value), generators, field) is not None
        return False

    def _ideal(self, term: Term) -> list[Term]:
        return [one for arg in term.args for one in self._ideal(arg)] if term.op == "gcd" else [term]

    def _divides(self, divisor: Term, value: Term, further: Sequence[Term]) -> bool:
        return all(self.divides(self._ideal(divisor), one, further) for one in self._ideal(value))

    def _holds(self, goal: Term, further: Sequence[Term]) -> bool:
        op, args = goal.op, goal.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(self._holds(part, further) for part in args)
        if op == "mod":
            return self._divides(args[2], args[0] if args[1] is ZERO else args[0] - args[1], further)
        if op == "eq" and "gcd" in (args[0].op, args[1].op):  # two numbers of one sign that divide each other
            is_signed = all(
                one.op == "gcd" or one.op == "abs" or self.shows(Term("le", ZERO, one)) for one in args
            )
            first, second = (one.args[0] if one.op == "abs" else one for one in args)
            return (
                is_signed and self._divides(first, second, further) and self._divides(second, first, further)
            )
        if op in ("lt", "le") and args[1].op in (
            "gcd",
            "var",
        ):  # a positive number is at least each of its divisors
            is_positive = any(
                self.shows(Term("ne" if args[1].op == "gcd" else "lt", ZERO, one))
                for one in self._ideal(args[1])
            )
            options = (one.args[2] for one in self.facts if one.op == "mod")
            return is_positive and any(
                self.shows(Term(op, args[0], one)) and self._divides(one, args[1], further)
                for one in dict.fromkeys(options)
            )
        if op == "ne" and ONE in args and (other := args[args[0] is ONE]).op == "gcd":
            options = (one.args[2] for one in self.facts if one.op == "mod")
            return any(
                self.shows(Term("lt", ONE, one)) and self._divides(one, other, further) for one in options
            )
        return False

    def _splits(self, goal: Term) -> Iterator[list[list[Term]]]:
        """A prime divides a number, or has no factor in common with it."""
        primes = [one.args[0] for one in self.facts if one.op == "said" and one.name == "prime"]
        primes += [
            m
            for one in find("mod", goal)
            if (m := one.args[2]).op == "num"
            and m.name.isdigit()
            and len(m.name) < 19
            and fmpz(m.name).is_prime()
        ]
        for prime in dict.fromkeys(primes):
            denied = [one.args[0] for one in self.facts if one.op == "nmod" and one.args[1:] == (ZERO, prime)]
            wanted = [one.args[0] for one in find("mod", goal) if one.args[1:] == (ZERO, prime)]
            for value in list(
                dict.fromkeys(
                    [*denied, *wanted, *(variable(name) for name in sorted(goal.free - prime.free))]
                )
            ):
                plain = self._plain(value)
                coprime = [plain * self._new() + prime * self._new() - ONE]
                yield [coprime] if value in denied else [coprime, [plain - prime * self._new()]]

    def settle(self, goal: Term) -> bool:
        if self._holds(goal, ()):
            return True
        splits = list(self._splits(goal))[:_MAX_SPLITS]
        return bool(splits) and all(
            self._holds(goal, [one for case in cases for one in case]) for cases in product(*splits)
        )
