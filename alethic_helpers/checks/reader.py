"""The grammar: tokens in, a SymPy expression out. It takes all of the tokens or raises Unsure.

expression = term {(+ | -) term}
term       = run {(* | / | \\cdot | \\times) run}
run        = factor {factor}          so p^2/2m divides by 2m
factor     = primary {^ ... | ! | a unit}
"""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from alethic_helpers.checks import algebra, read_calculus, read_functions, read_names, read_reach
from alethic_helpers.checks.algebra import FUNCTIONS, commuting, is_matrix, multiply, scalar
from alethic_helpers.checks.claims import COMMA
from alethic_helpers.checks.cursor import Cursor
from alethic_helpers.checks.nodes import DOTS, Applied, BigO, Expr, Unsure, exact, unknowns
from alethic_helpers.checks.read_numbers import read_number, read_quantity, starts_number, starts_unit
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, text_of

_TIMES = ("\\cdot", "\\times", "*")
_NOT_A_FACTOR = frozenset(("", "+", "-", "/", "\\div", "\\pm", "\\mp", *_TIMES))
_COMPARISONS = {
    "<": sympy.Lt,
    "\\le": sympy.Le,
    ">": sympy.Gt,
    "\\ge": sympy.Ge,
    "=": sympy.Eq,
    "\\ne": sympy.Ne,
}
_DOTS = {"\\dot": 1, "\\ddot": 2, "\\dddot": 3}
_SPECIAL = {"\\Gamma": sympy.gamma, "\\zeta": sympy.zeta}
_OF_MATRIX = {"\\det": sympy.det, "\\tr": sympy.trace, "\\Tr": sympy.trace}


class Reader(Cursor):
    def inner(self, tokens: Sequence[Token]) -> Reader:
        return Reader(tokens, self.setting)

    def read(self, tokens: Sequence[Token]) -> Expr:
        return self.inner(tokens).whole()

    def whole(self) -> Expr:
        value = self.expression()
        if self.peek():
            raise self.stuck()
        return value

    def expression(self) -> Expr:
        terms = [self.signed(self.term)]
        while self.peek() in ("+", "-") or self.at_bar():
            if self.at_bar():
                terms = read_reach.barred(self, terms)
            else:
                terms.append(self.signed(self.term))
        if len(terms) == 1:
            return terms[0]
        at = next((at for at, term in enumerate(terms[:-1]) if term in (DOTS, -DOTS)), None)
        if at is not None:
            filled = read_calculus.fill_in(terms[:at], scalar(terms[at + 1]), sympy.Sum)
            if not filled:
                raise Unsure("the terms that the dots stand for are not certain")
            terms[at - filled[1] : at + 2] = [filled[0]]
        return algebra.add(terms)

    def signed(self, read: Expr) -> Expr:
        is_negative = False
        while self.peek() in ("+", "-"):
            is_negative ^= self.take() == "-"
        return -read() if is_negative else read()

    def term(self, first: Expr | None = None) -> Expr:
        """`first` is a factor that has been read already."""
        if first is None and "\\dots" in self.tokens and self.peek() != "\\dots":
            own = split_at(self.tokens[self.at :], frozenset("+-"))[0][0]
            if split_at(own, frozenset(["\\dots"]))[1]:
                return self.product_with_dots()
        value = self.run(first)
        while self.peek() in (*_TIMES, "/", "\\div"):
            sign = self.take()
            if sign in _TIMES:
                if sign == "\\cdot" and algebra.is_vector(value) and "\\times" in self.tokens[self.at :]:
                    return multiply(value, self.signed(self.term), sign)  # a . b x c
                value = self.times(value, self.signed(self.run), sign)
                continue
            start = self.at
            divisor = self.signed(self.factor)
            if self.starts_factor():
                is_clear_of_it = (
                    self.peek().spaced or self.peek() in FUNCTIONS or self.peek() in read_functions.LARGE
                )
                if is_clear_of_it == self.is_second_reading("how much a slash divides by"):
                    self.at = start
                    divisor = self.signed(self.run)
            value = multiply(value, algebra.power(scalar(divisor), -sympy.S.One))
            if self.starts_factor():
                value = self.times(value, self.run())
        return value

    def product_with_dots(self) -> Expr:
        factors = []
        while self.peek() not in ("", "+", "-"):
            if not any(map(self.accept, _TIMES)):
                factors.append(commuting(self.factor()))
        for order in (factors, factors[::-1]):
            at = order.index(DOTS)
            if (
                order[at + 1 :]
                and (filled := read_calculus.fill_in(order[:at], order[-1], sympy.Product))
                and len(order) == at + 2
                and not filled[0].has(DOTS)
            ):
                return sympy.Mul(*order[: at - filled[1]], filled[0])
        raise Unsure("the factors that the dots stand for are not certain")

    def starts_factor(self) -> bool:
        return self.peek() not in _NOT_A_FACTOR and not self.at_bar()

    def times(self, left: Expr, right: Expr, sign: str = "") -> Expr:
        """A function or a coordinate commutes with everything here, but not with an operator that acts on it."""
        if not is_matrix(left) and not left.is_commutative:
            coordinates = self.scope.usage.coordinates
            declared = [self.scope.by_label[call.label] for call in right.atoms(Applied)]
            # A real function of time alone is a coefficient, such as a driving force.
            if any("complex" in d.kind or d.arguments != (("t",),) for d in declared) or any(
                symbol.name in coordinates for symbol in unknowns(right) if symbol.is_commutative
            ):
                raise Unsure(
                    "an operator acts on a function or a coordinate; declare that as an operator too"
                )
        return multiply(left, right, sign)

    def run(self, first: Expr | None = None) -> Expr:
        value = self.factor() if first is None else first
        while self.starts_factor():
            value = self.times(value, self.factor())
        return value

    def factor(self) -> Expr:
        start = self.at
        value = self.primary()
        while True:
            if starts_unit(self) and (not unknowns(value) or self.peek().spaced):
                value = read_quantity(self, value)
            elif self.accept("^"):
                value = self.raised(value, self.argument())
            elif self.accept("!", "!"):
                value = sympy.factorial2(algebra.modest(value))
            elif self.accept("!"):
                value = sympy.factorial(algebra.modest(value))
            elif self.at_bar() and read_reach.is_bar_of_factor(self, start):
                self.take()
                value = read_reach.evaluated(self, value)
            else:
                return value

    def raised(self, base: Expr, exponent: list[Token]) -> Expr:
        if is_matrix(base) and exponent in (["T"], ["\\top"], ["\\text{T}"], ["\\mathsf", "T"], ["\\dagger"]):
            return base.H if exponent == ["\\dagger"] else base.T
        if exponent == ["*"]:
            if not is_matrix(base) and commuting(base).is_Symbol and base.is_real:
                raise Unsure(f"{base.name}^* is not declared")
            return base.conjugate()
        if self.peek() == "^":
            raise Unsure("a double superscript")
        return algebra.power(base, self.read(exponent))

    def primary(self) -> Expr:
        token = self.peek()
        if token in read_calculus.MARKS and (found := read_calculus.slash_derivative(self)) is not None:
            return found
        if (found := read_names.read_name(self)) is not None:
            return found
        if starts_number(self):
            return read_number(self)
        if token in ("(", "[", "\\{", "{"):
            return self.bracket()
        if token in ("\\lfloor", "\\lceil"):
            return (sympy.floor if token == "\\lfloor" else sympy.ceiling)(
                commuting(self.read(self.enclosed()))
            )
        if token.startswith("\\begin{"):
            return self.matrix()
        if token in ("|", "\\|"):
            return self.bars()
        if token in FUNCTIONS:
            return read_functions.function(self)
        if token in _DOTS:
            return self.dotted()
        if (found := read_names.read_implied(self)) is not None:
            return found
        start = self.at
        if token and (found := self.command(self.take())) is not None:
            return found
        self.at = start
        raise self.stuck()

    def command(self, token: str) -> Expr | None:
        if token == "\\frac":
            top, bottom = self.argument(), self.argument()
            found = read_calculus.derivative(self, top, bottom)
            if found is not None:
                return found
            return multiply(self.read(top), algebra.power(scalar(self.read(bottom)), -sympy.S.One))
        if token == "\\sqrt":
            index = self.read(self.enclosed()) if self.peek() == "[" else sympy.Integer(2)
            return algebra.root(self.read(self.argument()), commuting(index))
        if token == "\\binom":
            return sympy.binomial(*(algebra.modest(self.read(self.argument())) for _ in range(2)))
        if token == "\\int":
            return read_calculus.integral(self)
        if token in ("\\sum", "\\prod"):
            return read_calculus.repeated(self, token)
        if token == "\\lim":
            return read_calculus.limit(self)
        if token == "\\nabla" or (token == "\\vec" and self.accept("\\nabla")):
            return read_calculus.nabla(self)
        if token == "\\partial" and self.accept("_"):
            variables = [self.read(self.argument())] * (2 if self.accept("^", "2") else 1)
            body = read_calculus.operand(self)
            for variable in variables:
                body = read_calculus.partial(self, body, variable)
            return body
        if token == "d" and (self.declared() or self.peek() == "("):
            return read_calculus.differential(self)
        if (token == "O" or (token == "\\mathcal" and self.accept("O"))) and self.peek() in ("(", "["):
            return BigO(commuting(self.read(self.enclosed())))
        if token in _SPECIAL and self.peek() == "(":
            return _SPECIAL[token](algebra.modest(self.read(self.enclosed())))
        if token in _OF_MATRIX:
            matrix = self.primary()
            return _OF_MATRIX[token](matrix) if is_matrix(matrix) and matrix.is_square else None
        if token == "\\bar":
            value = commuting(self.read(self.argument()))
            return None if value.is_real else value.conjugate()  # over a real, a bar is a mean
        if token in ("\\vec", "\\mathbf") and self.accept("0"):
            return sympy.S.Zero
        return {"\\pi": sympy.pi, "\\infty": sympy.oo, "\\dots": DOTS, read_calculus.ONE: sympy.S.One}.get(
            token
        )

    def bracket(self) -> Expr:
        opener = self.peek()
        inside = self.enclosed()
        if read_calculus.has_lone_derivative(inside) and self.starts_factor():
            return self.applied(inside)
        parts = [self.read(part) for part in split_at(inside, COMMA)[0]]
        if len(parts) == 1:
            if self.peek() != "_":
                return parts[0]
            if "\\partial" in inside and "=" not in self.inner(self.tokens[self.at + 1 :]).argument():
                self.take()
                return read_calculus.held_fixed(self, inside, parts[0])
            return read_reach.evaluated(self, parts[0])
        if opener == "(" and len(parts) <= 3:
            return sympy.ImmutableMatrix([commuting(part) for part in parts])
        if len(parts) == 2 and any(is_matrix(part) or not part.is_commutative for part in parts):
            forward, backward = self.times(*parts), self.times(*parts[::-1])
            return forward - backward if opener == "[" else forward + backward
        raise Unsure("a bracket holds a list, and its entries are not operators")

    def applied(self, operator: list[Token]) -> Expr:
        """`(x + d/dx) f` is `x f + d/dx f`."""
        start = self.at
        self.run()
        operand = [Token("{"), *self.tokens[start : self.at], Token("}")]
        terms, signs = split_at(operator, frozenset("+-"))
        tokens = [
            token
            for sign, term in zip([Token("+"), *signs], terms, strict=True)
            if term
            for token in (sign, *term, *operand)
        ]
        return self.read(tokens)

    def bars(self) -> Expr:
        bar, start, depth = self.take(), self.at, 1
        while depth:
            before, token = self.peek(-1), self.take()
            if token == bar:
                opens = token.side == "open" or (
                    not token.side
                    and (before in _NOT_A_FACTOR or before in ("(", "{") or self.at == start + 1)
                )
                depth += 1 if opens else -1
        return algebra.magnitude(self.read(self.tokens[start : self.at - 1]))

    def matrix(self) -> Expr:
        name = self.peek()[7:-1]
        if name in ("cases", "dcases"):
            return self.cases()
        if name not in ("pmatrix", "bmatrix", "vmatrix"):
            raise Unsure(f"a `{name}` environment cannot be checked")
        rows = [
            split_at(row, frozenset("&"))[0]
            for row in split_at(self.enclosed(), frozenset(["\\\\"]))[0]
            if row
        ]
        if len({len(row) for row in rows}) != 1 or (name == "vmatrix" and len(rows) != len(rows[0])):
            raise Unsure("the rows of a matrix do not fit together")
        matrix = sympy.ImmutableMatrix([[commuting(self.read(cell)) for cell in row] for row in rows])
        return matrix.det(method="berkowitz") if name == "vmatrix" else matrix

    def cases(self) -> Expr:
        pieces = []
        for row in filter(None, split_at(self.enclosed(), frozenset(["\\\\"]))[0]):
            cells = [[t for t in cell if t != "\\quad"] for cell in split_at(row, frozenset("&"))[0]]
            cells = [cell[:-1] if cell[-1:] in ([","], ["."], [";"]) else cell for cell in cells]
            if len(cells) != 2 or not cells[1]:
                raise Unsure("each case needs a value and a condition")
            word = (text_of(cells[1][0]) or "").strip("., ")
            rest = cells[1][1:] if word in ("if", "for", "when", "当", "若") else cells[1]
            condition = sympy.true if word in ("otherwise", "else", "其他") else self.condition(rest)
            pieces.append((commuting(self.read(cells[0])), condition))
        return sympy.Piecewise(*pieces)

    def condition(self, tokens: list[Token]) -> Expr:
        parts, signs = split_at(tokens, frozenset(_COMPARISONS))
        sides = [exact(commuting(self.read(part))) for part in parts]
        if not signs:
            raise Unsure("a case has no condition that can be read")
        return sympy.And(
            *(_COMPARISONS[sign](a, b) for a, sign, b in zip(sides, signs, sides[1:], strict=False))
        )

    def dotted(self) -> Expr:
        dots = _DOTS[self.take()]
        if self.peek() == "{":
            start = self.at
            inside = self.enclosed()
            if self.inner(inside).name_length() != len(inside) and not self.is_second_reading(
                "how far a dot reaches"
            ):
                value = self.read(inside)
                for _ in range(dots):
                    value = read_calculus.differentiate(self, value, self.read([Token("t")]))
                return value
            self.tokens[start : self.at], self.at = inside, start
        found = read_names.read_name(self, dots)
        if found is None:
            raise self.stuck()
        return found
