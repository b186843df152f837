"""What is known at one place in a proof, and the normal form and the signs that a term has there.

`normal` returns only for a term that is defined wherever the known facts hold, and keeps its value. It never
assumes a side condition: it raises `Needs`, and the proof must supply that condition first.
A term that can have no sign at all shows that the known facts contradict each other, and then anything holds.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import reduce

from . import signs as sg
from .definitions import DEFINITIONS, TURNS, differentiated
from .polynomials import (
    Exponent,
    Factors,
    Polynomial,
    Ring,
    as_atom,
    as_constant,
    as_term,
    constant,
    has_operators,
)
from .terms import (
    FALSE,
    HALF,
    IMAGINARY,
    ONE,
    PI,
    TWO,
    ZERO,
    Rejected,
    Term,
    bind,
    gap,
    number,
    opened,
    unused,
    without_hints,
)

_TOTAL = ("floor", "ceil", "erf", "erfc")  # defined for every real number, and not taken apart
_KEEP_SIGN = ("sinh", "tanh", "coth", "csch", "asin", "atan", "asinh", "atanh", "sign", "erf", "conj", "re")
_OF_A_REAL = dict.fromkeys(("sin", "cos", "tan", "cot", "sec", "csc", *_TOTAL), sg.REAL)
_OF_A_REAL |= dict.fromkeys(("exp", "cosh", "sech", "fact"), sg.POSITIVE) | {
    "acos": sg.NONNEGATIVE,
    "im": sg.NIL,
}
_HALF: Exponent = Fraction(1, 2)
_TWELFTH = (TWO**HALF / number(4)) * ((number(3) ** HALF + ONE) + IMAGINARY * (number(3) ** HALF - ONE))


class Needs(Rejected):
    def __init__(self, relation: Term) -> None:
        super().__init__("a side condition is not shown")
        self.relation = relation


class Context:
    """`knowing`, `using` and `between` give new ones. Only while they build one does `_learn` change it."""

    def __init__(self, variables: Mapping[str, str], functions: Mapping[str, str], ring: Ring) -> None:
        self.variables, self.functions, self.ring = variables, functions, ring
        self.facts: dict[Term, None] = {}
        self.known: dict[Term, int] = {}  # signs, of terms as written and of atoms
        self.rewrites: dict[Term, Term] = {}
        self._normal: dict[Term, Polynomial] = {}
        self._signs: dict[Term, int] = {}

    def _copy(self) -> Context:
        self.ring.spend(len(self.facts) // 8)
        new = copy(self)
        new.facts, new.known, new._normal, new._signs = dict(self.facts), dict(self.known), {}, {}
        return new

    # What is known.

    def knowing(self, *relations: Term) -> Context:
        new = self._copy()
        for relation in relations:
            new._learn(relation)
        return new

    def _learn(self, relation: Term) -> None:
        self.ring.spend(relation.size // 8)
        self.facts[without_hints(relation) if relation.op == "defined" else relation] = None
        for part in relation.args if relation.op == "and" else ():
            self._learn(part)
        if relation.op not in sg.OF_RELATION or self.has_operator(relation):
            return
        term, signs = gap(relation), sg.OF_RELATION[relation.op]
        product = term.args[0] if term.op == "neg" else term
        factors = product.args if product.op == "mul" and not signs & sg.NIL else ()
        found = [(term, signs), *((factor, sg.NONZERO) for factor in factors)]
        with suppress(Needs):  # a fact that has no normal form yet is still known as it is written
            common, coefficient, rest = self.ring.split(self.normal(term))
            atoms = [*common, (self.ring.wrap("group", rest), 1)]
            each = [self._factor_signs(atom, exponent) for atom, exponent in atoms]
            for at, (atom, exponent) in enumerate(atoms if coefficient else ()):
                others = reduce(sg.times, each[:at] + each[at + 1 :], sg.of_number(coefficient))
                options = (sg.NEGATIVE, sg.NIL, sg.POSITIVE, sg.UNREAL)
                possible = sum(one for one in options if sg.times(sg.power(one, exponent), others) & signs)
                found += [(atom, possible)] if atom.op != "exp" or exponent == 1 else []
            if not self._polynomial_signs(self.normal(term)) & signs or not self.signs(term) & signs:
                self.facts[FALSE] = None
        for term, signs in found:
            self.known[term] = self.known.get(term, sg.ANY) & signs
        self._normal, self._signs = {}, {}

    def using(self, equation: Term) -> Context:
        """From here on, the left side of a known equation is replaced by its right side."""
        left, right = equation.args
        if not has_operators(self.normal(left)):
            self.scalar(right)
        new = self._copy()
        new.rewrites = {**self.rewrites, left: right, as_atom(self.normal(left)) or left: right}
        touched = frozenset().union(*(term.free for term in new.rewrites))
        for fact in self.facts:  # their normal forms have changed
            if fact.op in ("ne", "lt", "le") and not fact.free.isdisjoint(touched):
                new._learn(fact)
        return new

    def between(self, binder: Term) -> tuple[Context, Term]:
        """With a new variable that lies anywhere in the finite range of an integral, a sum or a product."""
        _, low, high = binder.args
        for end in (low, high):
            self.require(Term("eq", ZERO, Term("im", end)))
            if binder.op != "int" and not self.is_integer(end):
                raise Rejected("a sum or a product needs whole ends")
        new, point = self._copy(), unused(self.variables)
        new.variables = {**self.variables, point.name: "real" if binder.op == "int" else "integer"}
        up, down = (
            Term("and", Term("le", a, point), Term("le", point, b)) for a, b in ((low, high), (high, low))
        )
        if binder.op != "int":
            self.require(Term("le", low, high + ONE))
        if binder.op != "int" or self.holds(Term("le", low, high)):
            return new.knowing(up), point
        return new.knowing(down if self.holds(Term("le", high, low)) else Term("or", up, down)), point

    def holds(self, relation: Term) -> bool:
        if relation in self.facts or FALSE in self.facts:
            return True
        if relation.op in ("and", "or"):
            return (all if relation.op == "and" else any)(self.holds(part) for part in relation.args)
        if relation.op in ("defined", "integer"):
            self.normal(relation.args[0])
            return relation.op == "defined" or self.is_integer(relation.args[0])
        if relation.op not in sg.OF_RELATION:
            return False
        term, wanted = gap(relation), sg.OF_RELATION[relation.op]
        polynomial = self.normal(term)
        if has_operators(polynomial):
            return relation.op == "eq" and self.ring.is_zero(polynomial)
        return sg.within(self.signs(term), wanted) or sg.within(self._polynomial_signs(polynomial), wanted)

    def require(self, relation: Term) -> None:
        if not self.holds(relation):
            raise Needs(relation)

    def is_integer(self, term: Term) -> bool:
        if term.op == "num":
            return Fraction(term.name).denominator == 1
        if term.op in ("add", "mul", "neg"):
            return all(map(self.is_integer, term.args))
        if term.op == "pow":
            return all(map(self.is_integer, term.args)) and self.has_signs(term.args[1], sg.NONNEGATIVE)
        if term.op == "call":
            return "integer" in self.functions[term.name].split() and not any(term.orders)
        return term.op in ("floor", "ceil") or (term.op == "var" and self.variables[term.name] == "integer")

    # Signs, of terms that are defined.

    def has_signs(self, term: Term, allowed: int) -> bool:
        return sg.within(self.signs(term), allowed)

    def signs(self, term: Term) -> int:
        if term not in self._signs:
            self.ring.spend(1)
            found = self._signs[term] = self.known.get(term, sg.ANY) & self._structural_signs(term)
            if found.bit_count() > 1 and term.op not in ("mul", "div", "neg", "group"):
                found &= self.signs(self.rewrites[term]) if term in self.rewrites else sg.ANY
                with suppress(Needs):
                    found &= self._polynomial_signs(self.normal(term))
            self._signs[term] = found
        return self._signs[term]

    def _structural_signs(self, term: Term) -> int:
        op, args = term.op, term.args
        if op in ("num", "pi", "e", "i"):
            return (
                sg.of_number(Fraction(term.name)) if op == "num" else sg.UNREAL if op == "i" else sg.POSITIVE
            )
        if op in ("var", "call"):
            words = (self.variables if op == "var" else self.functions)[term.name].split()
            signs = sg.ANY if {"complex", "operator"} & set(words) else sg.REAL
            return reduce(
                lambda found, word: found & sg.OF_KIND[word], () if any(term.orders) else words, signs
            )
        if op == "diff":
            return self.signs(differentiated(term))
        if op in ("int", "sum", "prod", "lim", "cases") or not args:
            return sg.ANY
        first = self.signs(args[0])
        if op in ("add", "mul"):
            return reduce(sg.plus if op == "add" else sg.times, map(self.signs, args))
        if op in ("group", "provided", "neg"):
            return sg.times(first, sg.NEGATIVE) if op == "neg" else first
        if op == "div":
            return sg.times(first, self.signs(args[1]) & sg.NONZERO)
        if op == "pow" and (exponent := as_constant(self.normal(args[1]))) is not None:
            return sg.power(first, exponent)
        if op == "pow":
            if self.has_signs(args[1], sg.REAL) and sg.within(first, sg.NONNEGATIVE):
                return sg.POSITIVE | (first & sg.NIL)
            others = (first | sg.REAL) if self.is_integer(args[1]) else sg.ANY
            return (others & sg.NONZERO) | (first & sg.NIL)
        if op == "sqrt":
            return sg.power(first, _HALF)
        if op == "abs":
            return (first & sg.NIL) | (sg.POSITIVE if first & sg.NONZERO else 0)
        if not sg.within(first, sg.REAL):
            return {"re": sg.REAL, "im": sg.REAL, "exp": sg.NONZERO}.get(op, sg.ANY)
        if op == "ln":
            return self.signs(args[0] - ONE) if sg.within(first, sg.NONNEGATIVE) else sg.ANY
        return first if op in _KEEP_SIGN else _OF_A_REAL.get(op, sg.ANY)

    def _factor_signs(self, atom: Term, exponent: Exponent) -> int:
        if atom.op == "exp" and exponent.denominator != 1:
            return sg.POSITIVE if self.has_signs(atom.args[0], sg.REAL) else sg.NONZERO
        return sg.power(self.signs(atom), exponent)

    def _polynomial_signs(self, polynomial: Polynomial) -> int:
        def product(factors: Factors, coefficient: Fraction) -> int:
            return reduce(
                sg.times, (self._factor_signs(*factor) for factor in factors), sg.of_number(coefficient)
            )

        def total(polynomial: Polynomial) -> int:
            return reduce(
                sg.plus, (product(factors, value) for (factors, _), value in polynomial.items()), sg.NIL
            )

        if has_operators(polynomial):
            return sg.ANY
        found = total(polynomial)
        if len(polynomial) > 1 and found.bit_count() > 1:
            factors, coefficient, rest = self.ring.split(polynomial)
            of_rest = total(rest) & self.known.get(self.ring.wrap("group", rest), sg.ANY)
            found &= sg.times(product(factors, coefficient), of_rest)
        return found

    # Normal forms.

    def normal(self, term: Term) -> Polynomial:
        if term not in self._normal:
            self.ring.spend(1)
            self._normal[term] = (
                self.normal(self.rewrites[term]) if term in self.rewrites else self._form(term)
            )
        return self._normal[term]

    def has_operator(self, term: Term) -> bool:
        return any(self.variables[name] == "operator" for name in term.free)

    def scalar(self, term: Term) -> Polynomial:
        if self.has_operator(term):
            raise Rejected("an operator stands where a number is needed")
        return self.normal(term)

    def _atom(self, atom: Term) -> Polynomial:
        return self.normal(self.rewrites[atom]) if atom in self.rewrites else self.ring.monomial([(atom, 1)])

    def _opaque(self, term: Term) -> Polynomial:
        return self._atom(term.with_args(*(as_term(self.scalar(arg)) for arg in term.args)))

    def _form(self, term: Term) -> Polynomial:
        op, args, ring = term.op, term.args, self.ring
        if op == "num":
            return ring.add([constant(Fraction(term.name))])
        if op == "var" and self.variables[term.name] == "operator":
            return ring.monomial((), 1, (term,))
        if op in ("var", "pi"):
            return self._atom(term)
        if op == "add":
            return ring.add([self.normal(arg) for arg in args])
        if op in ("mul", "neg"):
            return reduce(ring.multiply, map(self.normal, args), constant(-1 if op == "neg" else 1))
        if op == "div":
            return ring.multiply(self.normal(args[0]), self._power(args[1], Fraction(-1)))
        if op == "pow":
            exponent = as_constant(self.scalar(args[1]))
            if exponent is None:
                return self.normal(Term("exp", args[1] * Term("ln", args[0])))
            return self._power(args[0], exponent)
        if op in ("int", "sum", "prod", "lim"):
            return self._binder(term)
        if op == "diff":
            ring.spend(term.size)
            self.require(Term("eq", ZERO, Term("im", args[1])))
            self.scalar(opened(term, args[1]))
            return self.normal(differentiated(term))
        if op == "provided":
            self.require(args[1])
            return self.normal(args[0])
        if op == "cases":
            return self._case(args)
        for arg in args:
            self.scalar(arg)
        return self.normal(DEFINITIONS[op](*args)) if op in DEFINITIONS else self._function(term)

    def _function(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if op == "call" or (op in _TOTAL and len(args) == 1):
            for arg in args:
                self.require(Term("eq", ZERO, Term("im", arg)))
            return self._opaque(term)
        if op == "exp":
            parts = [
                self._exponential(factors, value) for (factors, _), value in self.normal(args[0]).items()
            ]
            return reduce(self.ring.multiply, parts, constant(1))
        if op == "ln":
            self.require(Term("ne", ZERO, args[0]))
            return self.ring.add([self._logarithm(*part) for part in self._parts(args[0])])
        if op in TURNS:
            self.normal(TURNS[op](args[0]))  # only to see that it is real
            return self._opaque(term)
        if op == "conj":
            return self._conjugate(args[0])
        if op == "abs":
            return self._modulus(args[0])
        if op == "root":
            self.require(Term("le", ZERO, args[0]))
            return self.normal(args[0] ** (ONE / args[1]))
        if op == "fact":
            return self._factorial(args[0])
        raise Rejected(f"there is no rule for {op}")

    def _case(self, args: tuple[Term, ...]) -> Polynomial:
        opposite = {"eq": "ne", "ne": "eq", "lt": "le", "le": "lt"}
        for value, condition in zip(args[::2], args[1::2], strict=True):
            if self.holds(condition):
                return self.normal(value)
            parts = condition.args if condition.op == "and" else (condition,)
            self.require(Term("or", *(Term(opposite[part.op], *part.args[::-1]) for part in parts)))
        raise Rejected("no case applies")

    def _factorial(self, term: Term) -> Polynomial:
        self.require(Term("lt", -ONE, term))
        polynomial = self.normal(term)
        shift = polynomial.get(((), ()), 0)
        if shift >= 1 and self.holds(Term("lt", ZERO, term)):
            return self.ring.multiply(polynomial, self._factorial(as_term(self.normal(term - ONE))))
        if shift < 0:
            return self.normal(Term("fact", as_term(self.normal(term + ONE))) / (term + ONE))
        return self._opaque(Term("fact", term)) if polynomial else constant(1)

    def _conjugate(self, term: Term) -> Polynomial:
        if self.has_signs(term, sg.REAL):
            return self.normal(term)
        if term in self.rewrites:
            return self.normal(Term("conj", self.rewrites[term]))
        if term.op in ("add", "mul", "neg", "div", "exp", "group", "sin", "cos", "sinh", "cosh"):
            if term.op == "div":  # the conjugate of a denominator is one too
                top, bottom = (self.normal(Term("conj", arg)) for arg in term.args)
                return self.ring.multiply(top, self.ring.power(bottom, -1))
            return self.normal(term.with_args(*(Term("conj", arg) for arg in term.args)))
        if term.op == "pow" and (self.is_integer(term.args[1]) or self.has_signs(term.args[0], sg.POSITIVE)):
            return self.normal(Term("conj", term.args[0]) ** Term("conj", term.args[1]))
        if term.op in ("conj", "diff"):
            return self.normal(term.args[0] if term.op == "conj" else Term("conj", differentiated(term)))
        if self.normal(term) == self.normal(IMAGINARY):
            return self.normal(-IMAGINARY)
        return self._opaque(Term("conj", term))

    def _modulus(self, term: Term) -> Polynomial:
        for allowed, value in ((sg.NONNEGATIVE, term), (sg.NONPOSITIVE, -term)):
            if self.has_signs(term, allowed):
                return self.normal(value)
        result = constant(1)
        for factor, exponent in self._factors(term, 1):
            square = self.ring.multiply(self.normal(factor), self._conjugate(factor))
            parts = self._parts(factor) if self.has_signs(factor, sg.NONNEGATIVE) else None
            halves = [(atom, power * _HALF) for atom, power in self._polynomial_parts(square)]
            result = self.ring.multiply(result, self._raise(parts or halves, exponent, is_zero=not square))
        return result

    def _factors(self, term: Term, exponent: Exponent) -> Iterator[tuple[Term, Exponent]]:
        """As a product of powers. An exponent is a fraction only where its base is not negative."""
        op, args = term.op, term.args
        if term in self.rewrites or op == "group":
            yield from self._factors(self.rewrites.get(term) or args[0], exponent)
        elif op in ("mul", "div") and exponent.denominator == 1:
            for at, arg in enumerate(args):
                yield from self._factors(arg, -exponent if at and op == "div" else exponent)
        elif op == "neg" and exponent.denominator == 1 and args[0] is not ONE:
            yield from ((-ONE, exponent), *self._factors(args[0], exponent))
        elif op in ("pow", "sqrt") and exponent.denominator == 1:
            power = as_constant(self.normal(args[1] if op == "pow" else HALF))
            if power and (power.denominator == 1 or self.has_signs(args[0], sg.NONNEGATIVE)):
                yield from self._factors(args[0], power * exponent)
            else:
                yield term, exponent
        else:
            yield term, exponent

    def _power(self, base: Term, exponent: Fraction) -> Polynomial:
        ring = self.ring
        if exponent.denominator == 1 and exponent >= 0:
            return ring.power(self.normal(base), int(exponent))
        is_zero = ring.is_zero(self.scalar(base))
        if exponent < 0:
            self.require(Term("ne", ZERO, base))
        if exponent.denominator != 1 or is_zero:
            return self._raise([] if is_zero else self._parts(base), exponent, is_zero)
        parts = [  # denominators stay in factors
            ring.power(self.normal(factor), int(power))
            if power.denominator == 1
            else self._raise(self._parts(factor), power)
            for factor, power in self._factors(base, exponent)
        ]
        return reduce(ring.multiply, parts, constant(1))

    def _raise(
        self, parts: list[tuple[Term, Exponent]], exponent: Exponent, is_zero: bool = False
    ) -> Polynomial:
        return {} if is_zero else self.ring.monomial((atom, power * exponent) for atom, power in parts)

    def _parts(self, term: Term) -> list[tuple[Term, Exponent]]:
        """Atoms and exponents such that term^q is the product of atom^(exponent q), and ln splits likewise.

        That holds because all but one of the factors are real and not negative.
        """
        parts: list[tuple[Term, Exponent]] = []
        rest = constant(1)
        for factor, exponent in self._factors(term, 1):
            if exponent.denominator != 1 or self.has_signs(factor, sg.NONNEGATIVE):
                size, power = self.normal(factor), exponent
            elif self.has_signs(factor, sg.NONPOSITIVE):
                size, power = self.normal(-factor), exponent
                rest = self.ring.multiply(rest, constant(-1 if exponent % 2 else 1))
            elif self.has_signs(factor, sg.REAL) and exponent % 2 == 0:
                size, power = self.normal(factor * factor), Fraction(exponent, 2)
            else:
                rest = self.ring.multiply(rest, self.ring.power(self.normal(factor), int(exponent)))
                continue
            parts += [(atom, inner * power) for atom, inner in self._polynomial_parts(size)]
        return parts + self._polynomial_parts(rest)

    def _polynomial_parts(self, polynomial: Polynomial) -> list[tuple[Term, Exponent]]:
        ring = self.ring
        factors, coefficient, rest = ring.split(polynomial)
        parts, kept, sign = ring.primes(abs(coefficient)), [], 1 if coefficient > 0 else -1
        for atom, exponent in factors:
            is_exp = atom.op == "exp"
            if self.has_signs(atom.args[0], sg.REAL) if is_exp else self.has_signs(atom, sg.NONNEGATIVE):
                parts.append((atom, exponent))
            elif not is_exp and exponent.denominator == 1 and self.has_signs(atom, sg.NONPOSITIVE):
                parts.append((ring.wrap("group", ring.monomial([(atom, 1)], -1)), exponent))
                sign = -sign if exponent % 2 else sign
            elif not is_exp and exponent % 2 == 0 and self.has_signs(atom, sg.REAL):
                parts.append((ring.wrap("group", ring.monomial([(atom, 2)])), Fraction(exponent, 2)))
            else:
                kept.append((atom, exponent))
        rest = ring.multiply(rest, ring.monomial(kept, sign))
        last = as_atom(rest)
        return (
            parts
            if rest == constant(1)
            else [*parts, (last if last and last.op != "exp" else ring.wrap("group", rest), 1)]
        )

    def _logarithm(self, atom: Term, exponent: Exponent) -> Polynomial:
        if atom.op == "exp":
            value = self.ring.inside[atom]
        elif self.ring.inside.get(atom) == constant(-1):
            value = self.normal(IMAGINARY * PI)
        else:
            value = self.ring.monomial([(Term("ln", atom), 1)])
        return self.ring.multiply(constant(exponent), value)

    def _exponential(self, factors: Factors, coefficient: Fraction) -> Polynomial:
        """exp of one monomial."""
        ring, powers = self.ring, dict(factors)
        if len(factors) == 1 and factors[0][0].op == "ln" and factors[0][1] == 1:
            return ring.monomial([(factors[0][0].args[0], coefficient)])
        minus_one = ring.wrap("group", constant(-1))
        is_imaginary = powers.pop(minus_one, 0) == Fraction(1, 2)
        if is_imaginary and powers == {PI: 1}:
            if 12 % coefficient.denominator:
                return ring.monomial([(minus_one, coefficient)])
            return ring.power(self.normal(_TWELFTH), int(coefficient * 12) % 24)
        angle = as_atom({(tuple(powers.items()), ()): Fraction(1)})
        if is_imaginary and angle and angle.op in TURNS and coefficient.denominator == 1:
            turn = TURNS[angle.op](angle.args[0])
            return ring.power(
                self.normal(turn if coefficient > 0 else Term("conj", turn.args[0])), abs(int(coefficient))
            )
        atom = ring.wrap("exp", {(factors, ()): Fraction(1)})
        if is_imaginary and powers.pop(PI, 0) == 1 and self._is_always_whole(powers):
            ring.periodic.add(atom)
        return ring.monomial([(atom, coefficient)])

    def _is_always_whole(self, powers: Mapping[Term, Exponent]) -> bool:
        """Not for a variable of `between`, whose name another range may use for a real one."""
        return all(
            atom.op == "var"
            and atom.name[:1] != "#"
            and self.is_integer(atom)
            and power > 0
            and power.denominator == 1
            for atom, power in powers.items()
        )

    def _binder(self, term: Term) -> Polynomial:
        """Existence is never assumed: it is a known fact, or the range is finite and the body is regular on it."""
        try:
            if term.op == "lim":  # of a smooth body, so its side does not matter
                self.normal(Term("diff", *term.args[:2]))
                return self.normal(opened(term, term.args[1]))
            return self._finite(term)
        except Rejected:
            if Term("defined", without_hints(term)) not in self.facts or self.has_operator(term):
                raise
        return self._atom(without_hints(term))

    def _finite(self, term: Term) -> Polynomial:
        ring, (_, low, high) = self.ring, term.args
        inner, point = self.between(term)
        count = as_constant(self.normal(high - low + ONE))
        if term.op != "int" and count is not None and count <= 200:
            terms = (opened(term, low + number(at)) for at in range(int(count)))
            return self.scalar(Term("add" if term.op == "sum" else "mul", *terms))
        if term.op == "int":
            inner.normal(Term("diff", term.args[0], point))
        body, ends = inner.scalar(opened(term, point)), [as_term(self.normal(end)) for end in (low, high)]
        if term.op == "prod":
            return self._atom(bind("prod", point.name, as_term(body), *ends))
        parts = []
        for (factors, _), value in body.items():
            moving = tuple(factor for factor in factors if point.name in factor[0].free)
            piece = bind(term.op, point.name, as_term({(moving, ()): Fraction(1)}), *ends)
            if term.op == "int":
                inner.normal(Term("diff", piece.args[0], point))
            length = high - low if term.op == "int" else high - low + ONE
            # The range may be empty, so what is taken out must be defined out here as well.
            steady = as_term({(tuple(factor for factor in factors if factor not in moving), ()): value})
            parts.append(
                ring.multiply(self.normal(steady), self._atom(piece) if moving else self.normal(length))
            )
        return ring.add(parts)
