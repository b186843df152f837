"""The grammar: tokens in, a term out. It takes all of the tokens or raises Unsure, and evaluates nothing.

expression = term {(+ | -) term}
term       = run {(* | / | \\cdot | \\times) run}
run        = factor {factor}          so p^2/2m divides by 2m
factor     = primary {^ ... | a theory's suffix}
primary    = a declared name | a theory's notation | a bracket
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import reach, shapes
from alethic_helpers.checker.syntax.cursor import TIMES, Cursor
from alethic_helpers.checker.syntax.names import read_name
from alethic_helpers.checker.syntax.shapes import is_matrix, multiply
from alethic_helpers.checker.trees import DOTS, joined, rational
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import FUNCTION_NAMES
from alethic_helpers.notation.tokens import Token

_TRANSPOSES = (["T"], ["\\top"], ["\\text{T}"], ["\\mathsf", "T"], ["\\dagger"])


def _is_progression(terms: list[Term]) -> bool:
    """Then a pattern that explains only the last of them is a coincidence."""
    values = [value for term in terms if (value := rational(term)) is not None]
    return len(values) == len(terms) > 2 and len({b - a for a, b in pairwise(values)}) == 1


class Reader(Cursor):
    def whole(self) -> Term:
        terms = [self.signed(self.term)]
        while self.peek() in ("+", "-") or self.at_bar():
            terms = reach.barred(self, terms) if self.at_bar() else [*terms, self.signed(self.term)]
        if self.peek():
            raise self.stuck()
        at = next((at for at, term in enumerate(terms[:-1]) if term in (DOTS, -DOTS)), None)
        if at is not None:
            filled = reach.fill_in(self, terms[:at], shapes.scalar(terms[at + 1]), "sum")
            if not filled or (filled[1] < at and _is_progression(terms[:at])):
                raise Unsure("uncertain_dots")
            terms[at - filled[1] : at + 2] = [filled[0]]
        return shapes.add(terms)

    def signed(self, read: Callable[[], Term]) -> Term:
        is_negative = False
        while self.peek() in ("+", "-"):
            is_negative ^= self.take() == "-"
        return shapes.negate(read()) if is_negative else read()

    def term(self, first: Term | None = None) -> Term:
        """`first` is a factor that has been read already."""
        if first is None and "\\dots" in self.tokens and self.peek() != "\\dots":
            own = split_at(self.tokens[self.at :], frozenset("+-"))[0][0]
            if split_at(own, frozenset(["\\dots"]))[1]:
                return self._product_with_dots()
        value = self.run(first)
        while self.peek() in (*TIMES, "/", "\\div"):
            sign = self.take()
            if sign == "\\cdot" and shapes.is_vector(value) and "\\times" in self.tokens[self.at :]:
                return multiply(value, self.signed(self.term), sign)  # a . b x c
            if sign in TIMES:
                value = multiply(value, self.signed(self.run), sign)
                continue
            value = shapes.divide(value, self.commuting(self._divisor()))
            if self.starts_factor():
                value = multiply(value, self.run())
        return value

    def _divisor(self) -> Term:
        start, divisor = self.at, self.signed(self.factor)
        if self.starts_factor() or self.peek() in TIMES:
            is_apart = self.peek().spaced or self.peek() in FUNCTION_NAMES | reach.LARGE | set(TIMES)
            is_second = self.is_second_reading(reason("slash"), self.peek(), is_remote=self.peek() in TIMES)
            if is_apart == is_second:
                self.at = start
                divisor = self.signed(self.run)
                while is_second and self.peek() in TIMES:
                    sign = self.take()
                    divisor = multiply(divisor, self.run(), sign)
        return divisor

    def _product_with_dots(self) -> Term:
        factors = []
        while self.peek() not in ("", "+", "-"):
            if not any(map(self.accept, TIMES)):
                factors.append(self.commuting(self.factor()))
        for order in (factors, factors[::-1]) if factors.count(DOTS) == 1 else ():
            at = order.index(DOTS)
            if len(order) == at + 2 and (filled := reach.fill_in(self, order[:at], order[-1], "prod")):
                return joined("mul", [*order[: at - filled[1]], filled[0]])
        raise Unsure("uncertain_dots")

    def run(self, first: Term | None = None) -> Term:
        value = first or self.factor()
        while self.starts_factor():
            value = multiply(value, self.factor())
        return value

    def factor(self) -> Term:
        start, value = self.at, self.primary()
        while True:
            found = next(
                filter(None, (suffix(self, value) for suffix in self.setting.grammar.suffixes)), None
            )
            if found:
                value = found
            elif self.accept("^"):
                value = self.raised(value, self.argument())
            elif self.at_bar() and reach.is_bar_of_factor(self, start):
                self.take()
                value = reach.evaluated(self, value)
            else:
                return value

    def raised(self, base: Term, exponent: list[Token]) -> Term:
        if is_matrix(base) and exponent in _TRANSPOSES:
            base = shapes.transpose(base)
            if exponent != ["\\dagger"] or self.scope.is_real(base):
                return base
            exponent = [Token("*")]
        if exponent == ["*"]:
            if base.op in ("var", "call") and self.scope.is_real(base) and self.peek(-3) != "}":
                raise Unsure("undeclared", name=f"{base.name.strip()}^*")
            return shapes.each(base, lambda part: Term("conj", self.commuting(part)))
        if self.peek() == "^":
            raise Unsure("unreadable_token", token="^")
        power = self.number(exponent)
        if power.op != "num" or not power.name.isdigit() or len(power.name) > 2:
            shapes.each(base, self.commuting)
        if exponent[0] == "(" and exponent[-1] == ")" and base.op in ("var", "call"):
            self.doubt("label_or_power", name=base.name)
        return shapes.power(base, power)

    def primary(self) -> Term:
        token, start, primaries = self.peek(), self.at, self.setting.grammar.primaries
        is_derivative = token in ("d", "\\partial")  # dv/dt is one, even where d is a declared name
        notations = [*primaries.get(token, ()), *primaries.get("", ())]
        notations.insert(int(is_derivative), read_name)
        for notation in notations if token else ():
            if found := notation(self):
                return found
            self.at = start
        if token in ("(", "[", "\\{", "{"):
            return self._bracket()
        raise self.stuck()

    def _bracket(self) -> Term:
        opener = self.peek()
        parts = [self.read(part) for part in split_at(self.enclosed(), COMMA)[0]]
        if len(parts) == 1:
            return reach.evaluated(self, parts[0]) if self.peek() == "_" else parts[0]
        if opener == "(" and len(parts) <= 3:
            return shapes.vector([self.commuting(part) for part in parts])
        if len(parts) == 2 and any(is_matrix(part) or self.scope.has_operators(part) for part in parts):
            forward, backward = multiply(parts[0], parts[1]), multiply(parts[1], parts[0])
            return shapes.add([forward, shapes.negate(backward) if opener == "[" else backward])
        raise Unsure("list_in_bracket")
