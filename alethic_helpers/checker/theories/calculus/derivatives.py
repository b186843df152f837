"""The ways to write a derivative, and a differential on its own."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.kernel.terms import ZERO, Term, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Cursor, Notation
from alethic_helpers.checker.syntax.names import read_name
from alethic_helpers.checker.syntax.shapes import is_matrix
from alethic_helpers.checker.syntax.slopes import differentiate, lone_derivative, partial, slope
from alethic_helpers.checker.trees import contains, find, is_name, joined, replaced
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token

_MARKS = ("d", "\\partial")
_DOTS = {"\\dot": 1, "\\ddot": 2, "\\dddot": 3}
_LONE = re.compile(
    r".*(?:\\frac(d|\\partial|\{(?:d|\\partial)\^\d\})\{(?:d|\\partial)[^{}]+\}|\\nabla\^2|\\partial_\w(?:\^2)?)"
)


def _variables(reader: Cursor, tokens: Sequence[Token]) -> list[Term] | None:
    """x, x, y for `\\partial x^2 \\partial y`; None if the tokens are not of that form."""
    inner, found = reader.inner(tokens), []
    while inner.peek():
        if inner.take() not in _MARKS or not inner.peek():
            return None
        try:
            by = inner.primary()
        except Unsure:
            if "d" in tokens and reader.lookup(["d"]):
                return None
            raise
        if not is_name(by) and not reader.setting.held:
            return None
        order = "".join(inner.argument()) if inner.accept("^") else "1"
        if order not in list("123456"):
            raise Unsure("derivative_order")
        found += [by] * int(order)
    return found


def _quotient(reader: Cursor, top: Sequence[Token], bottom: Sequence[Token]) -> Term | None:
    """The fraction as a derivative, or None if it is not one."""
    if not (top and bottom[1:] and top[0] in _MARKS and bottom[0] == top[0]):
        return None
    if any((found := reader.inner(part).declared()) and len(found.name) > 1 for part in (top, bottom)):
        return None  # a declared name, such as d_1 or dQ
    variables = _variables(reader, bottom)
    if not variables:
        return None
    inner = reader.inner(top[1:])
    if ("".join(inner.argument()) if inner.accept("^") else "1") != str(len(variables)):
        raise Unsure("derivative_order")
    if not inner.peek() and not reader.starts_factor():
        return joined("mul", (lone_derivative(reader, by) for by in variables))
    is_named = reader.is_one_name(inner.tokens[inner.at :])
    body = function = inner.whole() if inner.peek() else operand(reader)
    if body.op == "call" and not body.free:
        raise Unsure("derivative_at_point")
    if body.op == "var" and not reader.setting.held and not reader.scope.has_operators(body):
        reader.notes.differentiated.update(
            (body.name, by.name) for by in variables if by.op == "var" and by is not body
        )
    for at, by in enumerate(variables):
        body = (differentiate if top[0] == "d" else partial)(
            reader, body, by, bool(at) and contains(function, by)
        )
    return _at_point(reader, body, function) if is_named else body


def _fraction(reader: Cursor) -> Term | None:
    reader.take()
    return _quotient(reader, reader.argument(), reader.argument())


def _at_point(reader: Cursor, value: Term, function: Term) -> Term:
    """In df/dx(2) the bracket holds a point, and in df/dx(x - a) a factor."""
    if reader.peek() != "(" or reader.peek().spaced or reader.peek().ghost:
        return value
    probe = reader.ahead()
    parts = [split_at(part, frozenset("="))[0][-1] for part in split_at(probe.enclosed(), COMMA)[0]]
    is_plain = any(reader.is_one_name(part) or re.fullmatch(r"-?[\d.]+", "".join(part)) for part in parts)
    if not is_plain and {"d", "\\partial", "\\nabla"} & set(parts[0]):
        return value
    point = [reader.read(part) for part in parts]
    is_usual = is_plain or len(parts) > 1 or not point[0].free
    if probe.peek() in ("^", "_") or find(("matrix", "unit"), *point):
        is_usual = False  # as in (dv/dt)(2 s), where the numbers are being put in
    call = function if function.op == "call" else next(iter(find("call", function)), None)
    if not call or len(call.args) != len(point) or any(map(is_matrix, point)):
        if is_usual:
            raise Unsure("derivative_at_point")
        return value
    is_certain = point == [ZERO] or len(point) > 1
    what = reason("bracket_after", name="a derivative")
    if not is_certain and is_usual == reader.is_second_reading(what, is_remote=not is_usual):
        return value
    reader.at += probe.at
    return replaced(value, dict(zip(call.args, point, strict=True)))


def operand(reader: Cursor) -> Term:
    """What a derivative acts on: the bracket after it, or else the rest of the product."""
    what, is_bracket = reason("reach_of", name="a derivative"), reader.peek() in ("(", "[", "\\{")
    reader.in_operand += 1
    value = reader.factor()
    if reader.starts_factor() and is_bracket == reader.is_second_reading(what):
        value = reader.run(value)
    if reader.peek() in ("/", "\\cdot") and not is_matrix(value):
        is_usual = reader.peek() == "/" and not is_bracket
        if is_usual != reader.is_second_reading(what, reader.peek(), is_remote=not is_usual):
            value = reader.term(value)
    reader.in_operand -= 1
    return value


def _on_one_line(reader: Cursor) -> Term | None:
    """dv/dt."""
    start = reader.at
    slash = next((ahead for ahead in range(1, 14) if reader.peek(ahead) == "/"), 0)
    skip = 3 if reader.peek(1) == "^" else 1
    if not slash or reader.peek(slash + 1) != reader.peek() or slash != skip + reader.name_length(skip):
        return None
    end = slash + 2 + reader.name_length(slash + 2)
    end += 2 if reader.peek(end) == "^" else 0
    reader.at += end
    return _quotient(
        reader, reader.tokens[start : start + slash], reader.tokens[start + slash + 1 : start + end]
    )


def _with_subscript(reader: Cursor) -> Term | None:
    """∂_x f."""
    if not reader.accept("\\partial", "_"):
        return None
    variables = [reader.read(reader.argument())] * (2 if reader.accept("^", "2") else 1)
    if not is_name(variables[0]):
        raise Unsure("index_notation", name="\\partial")
    if not reader.starts_factor():
        return joined("mul", (lone_derivative(reader, by) for by in variables))
    body = operand(reader)
    for by in variables:
        body = partial(reader, body, by)
    return body


def _differential(reader: Cursor) -> Term | None:
    """A `dx` outside any integral is a number of its own; a function's follows from its arguments'."""
    reader.take()
    if not (reader.declared() or reader.peek() == "("):
        return None
    value = reader.commuting(reader.primary())
    reader.doubt("differentials")
    reader.notes.dummies |= value.free
    if value.op == "var":
        return variable(f"d {value.name}")
    return joined(
        "add", (slope(value, variable(name)) * variable(f"d {name}") for name in sorted(value.free))
    )


def _dotted(reader: Cursor) -> Term | None:
    dots = _DOTS[reader.take()]
    if reader.peek() == "{":
        start, inside = reader.at, reader.enclosed()
        if not reader.is_one_name(inside) and not reader.is_second_reading(reason("reach_of", name="a dot")):
            value = reader.read(inside)
            for _ in range(dots):
                value = differentiate(reader, value, reader.read([Token("t")]))
            return value
        reader.tokens[start : reader.at], reader.at = inside, start
    found = read_name(reader, dots)
    if not found:
        raise reader.stuck()
    return found


def _bracket(reader: Cursor) -> Term | None:
    """`(x + d/dx) f`, and `(∂U/∂V)_N`."""
    inside = reader.enclosed()
    if not {"d", "\\partial", "\\nabla"} & set(inside):
        return None
    terms, signs = split_at(inside, frozenset("+-"))
    if reader.starts_factor() and any(_LONE.fullmatch("".join(term)) for term in terms):
        start = reader.at
        reader.run()
        acted_on = [Token("{"), *reader.tokens[start : reader.at], Token("}")]
        pairs = zip([Token("+"), *signs], terms, strict=True)
        return reader.read([token for sign, term in pairs if term for token in (sign, *term, *acted_on)])
    is_evaluated = reader.ahead().scripts()[1] not in ([], ["2"])
    if (
        "\\partial" in inside
        and not is_evaluated
        and reader.accept("_")
        and "=" not in reader.ahead().argument()
    ):
        return _held_fixed(reader, inside)
    return None


def _held_fixed(reader: Cursor, inside: list[Token]) -> Term:
    """It is the plain partial derivative only if U is a function of just N and V."""
    value = reader.read(inside)
    held = [reader.read(name) for name in split_at(reader.argument(), COMMA)[0]]
    by = reader.inner(inside[len(inside) - inside[::-1].index(Token("\\partial")) :]).primary()
    if not all(name.op == "var" for name in held):
        raise Unsure("what_is_held", name=by.name)
    reader.notes.variables.update(name.name for name in held)
    for label, other in sorted(reader.notes.differentiated):
        if other == by.name:
            reader.notes.differentiated.update((label, name.name) for name in held)
    for call in find("call", value):
        if any(call.orders) and not {by} <= set(call.args) <= {by, *held}:
            raise Unsure("what_is_held", name=call.name)
    return value


NOTATION: list[tuple[str, Notation]] = [
    *((mark, _on_one_line) for mark in _MARKS),
    *((dots, _dotted) for dots in _DOTS),
    *((opener, _bracket) for opener in ("(", "[", "\\{")),
    ("\\frac", _fraction),
    ("\\partial", _with_subscript),
    ("d", _differential),
]
