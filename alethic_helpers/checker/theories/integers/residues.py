"""Goes through all remainders of the variables. A premise is read modulo the same number, which can only weaken it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm, prod

from flint import fmpz

from alethic_helpers.checker.kernel.terms import Rejected, Term, variable
from alethic_helpers.checker.theories.integers.points import ends_of
from alethic_helpers.checker.trees import find, rational

_MAX_NODES = 60_000
_MAX_MODULUS = 20_000


@dataclass(frozen=True)
class Leaf:
    """In this case the goal holds, or else that premise fails."""

    values: Mapping[str, int]
    premise: Term | None


def _whole(term: Term) -> int:
    value = rational(term)
    if value is None or value.denominator != 1:
        raise Rejected("it is no whole number")
    return int(value)


def _is_linear(term: Term) -> bool:
    """With whole coefficients that are not negative, so that a power goes round as its variables do."""
    if not term.free or term.op == "var":
        return (
            term.op == "var" or (rational(term) or Fraction(1, 1 + (rational(term) is None))).denominator == 1
        )
    is_product = term.op == "mul" and sum(bool(one.free) for one in term.args) == 1 and not find("neg", term)
    return (term.op == "add" or is_product) and all(map(_is_linear, term.args))


def _denominator(term: Term, name: str) -> int:
    """By how much its divisions lengthen the period in that name."""
    if name not in term.free:
        return 1
    inner = lcm(*(_denominator(arg, name) for arg in term.args))
    return inner * abs(_whole(term.args[1])) if term.op == "div" else inner


def value_of(term: Term, values: Mapping[str, int], modulus: int | None) -> int:
    op, args = term.op, term.args
    if op in ("var", "num"):
        return values[term.name] if op == "var" else _whole(term)
    if op == "pow" and (power := value_of(args[1], values, None)) >= 0 and (modulus or not args[1].free):
        return int(pow(value_of(args[0], values, modulus), power, modulus))
    if op == "div" and modulus and (below := abs(_whole(args[1]))):
        top = value_of(args[0], values, modulus * below)
        if top % below == 0:
            return top // _whole(args[1])
    if op not in ("add", "mul", "neg"):
        raise Rejected("it has no remainder")
    parts = [value_of(arg, values, modulus) for arg in args]
    return sum(parts) if op == "add" else prod(parts) if op == "mul" else -parts[0]


def truth(relation: Term, values: Mapping[str, int], modulus: int) -> bool | None:
    """What the remainders say for certain."""
    op = relation.op
    if op in ("and", "or"):
        found = [truth(part, values, modulus) for part in relation.args]
        return (op == "or") if (op == "or") in found else None if None in found else op == "and"
    if op not in ("mod", "nmod", "eq", "ne") or not relation.free <= values.keys():
        return None
    try:
        own = abs(_whole(relation.args[2])) if op in ("mod", "nmod") else modulus
        if not own or modulus % own:
            return None
        is_zero = (
            value_of(relation.args[0], values, own) - value_of(relation.args[1], values, own)
        ) % own == 0
    except Rejected:
        return None
    return is_zero == (op == "mod") if op in ("mod", "nmod") else None if is_zero else op == "ne"


def moduli(goal: Term, facts: Sequence[Term]) -> list[int]:
    """Those that are worth trying, the likeliest first."""
    written = (rational(one.args[2]) for one in find(("mod", "nmod"), goal, *facts))
    usual = lcm(*(abs(int(one)) for one in written if one and one.denominator == 1))
    equations = [one for one in (goal, *facts) if one.op in ("eq", "ne")]
    factors = sorted({int(one.name) for one in find("num", *equations) if one.name.isdigit()} - {0, 1})[:3]
    further = [*factors, *((2, 3, 4, 8, 5, 7, 9) if equations else ())]
    found = [usual, *(lcm(usual, one) for one in further), *(usual * one for one in factors)]
    return [one for one in dict.fromkeys(found) if 1 < one <= _MAX_MODULUS]


class Residues:
    def __init__(self, goal: Term, facts: Sequence[Term], modulus: int) -> None:
        self.goal, self.modulus, self.nodes = goal, modulus, 0
        self.all_facts = list(facts)
        self.facts = [
            one for one in facts if one.op in ("mod", "nmod", "eq", "or") and self._is_periodic(one)
        ]
        self.names = sorted(goal.free)
        for name in self.names:  # those of the goal first, then those that a premise ties to them
            self.names += sorted(
                {other for one in self.facts if name in one.free for other in one.free} - set(self.names)
            )
        self.names += (
            sorted({name for one in self.facts for name in one.free} - set(self.names))
            if not goal.free
            else []
        )
        self.is_plain = True  # each variable went through the remainders of the modulus, and no others

    def _is_periodic(self, term: Term) -> bool:
        exponents = [one.args[1] for one in find("pow", term) if one.args[1].free]
        starts = (ends_of(name, self.all_facts)[0] for one in exponents for name in one.free)
        return (
            all(map(_is_linear, exponents))
            and None not in starts
            and not any(one.args[1].free for one in find("div", term))
        )

    def _range(self, name: str) -> list[int]:
        terms, (low, high) = (self.goal, *self.facts), ends_of(name, self.all_facts)
        period = self.modulus * lcm(*(_denominator(one, name) for one in terms))
        is_exponent = any(name in one.args[1].free for one in find("pow", *terms))
        is_prime = Term("said", variable(name), name="prime") in self.all_facts
        self.is_plain &= period == self.modulus and not is_exponent and not is_prime
        if is_exponent:  # a power goes round only after its first few values
            start = low or 0
            return list(
                range(start, start + period.bit_length() + lcm(period, int(fmpz(period).euler_phi())))
            )
        if is_prime:
            small = [
                int(one)
                for one, _ in fmpz(period).factor()
                if (low or 0) <= one <= (high or one) and self._may_be(name, int(one))
            ]
            return small + [one for one in range(1, period + 1) if gcd(one, period) == 1]
        return list(range(period))

    def _may_be(self, name: str, value: int) -> bool:
        return not any(
            one.op == "ne" and set(one.args) == {variable(name), Term("num", name=str(value))}
            for one in self.all_facts
        )

    def leaves(self) -> list[Leaf] | None:
        """None if some case leaves the goal open."""
        try:
            return list(self._walk({})) if self._is_periodic(self.goal) else None
        except Rejected:
            return None

    def _walk(self, values: dict[str, int]) -> Iterator[Leaf]:
        self.nodes += 1
        if truth(self.goal, values, self.modulus):
            yield Leaf(values, None)
        elif failing := next((one for one in self.facts if truth(one, values, self.modulus) is False), None):
            yield Leaf(values, failing)
        elif len(values) == len(self.names) or self.nodes > _MAX_NODES:
            raise Rejected("a case is open")
        else:
            name = self.names[len(values)]
            for value in self._range(name):
                yield from self._walk({**values, name: value})
