"""Fractions, roots, moduli, cases and the standard functions."""

from __future__ import annotations

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.kernel.terms import INFINITY, ONE, PI, TRUE, TWO, E, Term, number
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import NOT_A_FACTOR, ONE_TOKEN, Cursor, Notation
from alethic_helpers.checker.syntax.dimensions import known_dimension
from alethic_helpers.checker.syntax.reach import LARGE
from alethic_helpers.checker.syntax.shapes import multiply
from alethic_helpers.checker.syntax.units import is_si
from alethic_helpers.checker.trees import DOTS, find, joined, names, rational
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import commands
from alethic_helpers.notation.tokens import Token, text_of

_INVERTIBLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "coth")
_OTHERS = ("cot", "sec", "csc", "sech", "csch", "exp", "erf", "erfc", "arg", "sign", "max", "min")
_FUNCTIONS = {f"\\{name}": name for name in (*_INVERTIBLE, *_OTHERS)}
_FUNCTIONS |= {f"\\{prefix}{name}": f"a{name}" for name in _INVERTIBLE for prefix in ("arc", "ar")}
_FUNCTIONS |= {"\\ln": "ln", "\\log": "ln", "\\lg": "ln", "\\sgn": "sign", "\\Re": "re", "\\Im": "im"}
_CIRCULAR = commands("sin cos tan cot sec csc")
_LOGARITHMS = commands("ln log lg")
_SET_APART = commands("frac sqrt hat vec mathbf dot ddot dddot") | {"(", "[", "e"}
_RATES = ("\\omega", "\\Omega", "\\kappa", "k")
_COMPARISONS = {"<": "lt", "\\le": "le", ">": "lt", "\\ge": "le", "=": "eq", "\\ne": "ne"}
_PLAIN = {"\\pi": PI, "\\infty": INFINITY, "\\dots": DOTS, ONE_TOKEN: ONE}


def _function(reader: Cursor) -> Term:
    name = reader.take()
    op, base = _FUNCTIONS[name], _base(reader, name) if name in _LOGARITHMS else E
    exponent = reader.read(reader.argument()) if reader.accept("^") else None
    if exponent is -ONE:
        if op not in _INVERTIBLE:
            raise Unsure("inverse_function", name=name)
        op, exponent = f"a{op}", None
    if op in ("max", "min"):
        if reader.peek() not in ("(", "\\{"):
            raise Unsure("needs_list", name=name)
        value, *others = (reader.number(part) for part in split_at(reader.enclosed(), COMMA)[0])
        for other in others:
            value = Term(op, value, other)
        return value
    argument = reader.commuting(_argument(reader, name))
    if op == "ln" and known_dimension(argument, reader.scope):
        units = [reader.scope.units.get(label, ONE) for label in names(argument)]
        if not is_si(argument, *units):  # pH counts in mol/L
            reader.doubt("logarithm_of_unit")
    is_angle = (name in _CIRCULAR and argument.op == "num") or (
        op in ("asin", "acos", "atan") and not argument.free
    )
    degree = (
        PI / number(180) if is_angle and reader.is_second_reading(reason("degrees"), is_remote=True) else None
    )
    value = Term(op, argument * degree if degree and name in _CIRCULAR and op[0] != "a" else argument)
    value = value / degree if degree and op[0] == "a" else value if base is E else value / Term("ln", base)
    return shapes.power(value, exponent) if exponent else value


def _base(reader: Cursor, name: str) -> Term:
    if name == "\\ln":
        return E
    if name == "\\log" and reader.accept("_"):
        return reader.number(reader.argument())
    what = reason("base_of", name=name)
    is_ten, is_two = (
        name == "\\lg" or reader.is_second_reading(what, "10"),
        reader.is_second_reading(what, "2"),
    )
    return TWO if is_two else number(10) if is_ten else E


def _goes_on(reader: Cursor) -> bool:
    token = reader.peek()
    return reader.starts_factor() and token not in _FUNCTIONS and token not in LARGE and token != ONE_TOKEN


def _is_multiplier(reader: Cursor, value: Term) -> bool:
    """Whether it counts an angle and is not one, as in sin 2x, cos(n+1)x and sin ω(t - s)."""
    if find(("unit", "call", "matrix"), value):
        return False
    if find("pi", value):
        return value is PI or (value.op == "mul" and not value.free)
    return all(
        reader.scope.sort(name) == "integer" or name.split("_")[0].strip() in _RATES for name in value.free
    )


def _argument(reader: Cursor, name: str) -> Term:
    if reader.peek() in ("(", "[", "\\{") and not reader.declared():
        return _from_bracket(reader, name)
    is_closed = reader.peek() in ("\\frac", "|")
    value, what = reader.signed(reader.factor), reason("reach_of", name=name)
    while _goes_on(reader):
        token = reader.peek()
        is_apart = token.spaced or is_closed or token in _SET_APART
        if name in _CIRCULAR and _is_multiplier(reader, value) and not token.spaced:
            if token in ("(", "[") and reader.is_second_reading(what, "bracket"):
                return value
            if token not in ("(", "[") and is_apart and not reader.is_second_reading(what, "apart"):
                return value
        elif is_apart != reader.is_second_reading(what, "apart" if is_apart else "joined"):
            return value
        value = multiply(value, reader.factor())
    is_usual = reader.peek(1).isdigit() and name not in ("\\ln", "\\log")
    return _with_slash(reader, value, name, is_usual)


def _with_slash(reader: Cursor, value: Term, name: str, is_usual: bool, is_remote: bool = False) -> Term:
    has_slash = reader.peek() == "/" and reader.peek(1) not in _FUNCTIONS
    if has_slash and is_usual != reader.is_second_reading(
        reason("slash_after", name=name), is_remote=is_remote
    ):
        reader.take()
        return shapes.divide(value, reader.factor())
    return value


def _from_bracket(reader: Cursor, name: str) -> Term:
    is_sized = bool(reader.peek().side)
    value = shapes.scalar(reader.primary())
    if name in _LOGARITHMS and reader.peek() == "!":  # nobody takes the factorial of a logarithm
        return factorial(reader, value) or value
    if reader.peek() == "^":
        if (is_sized and name == "\\ln") == reader.is_second_reading(reason("power_after", name=name)):
            return value
        reader.take()
        return reader.raised(value, reader.argument())
    if name not in _CIRCULAR | _LOGARITHMS:
        return value
    if _goes_on(reader) and not reader.peek().spaced:
        is_usual = name in _CIRCULAR and value.op == "add" and _is_multiplier(reader, value)
        is_usual = is_usual and (reader.peek() not in _SET_APART or reader.peek() == "\\frac")
        if is_usual != reader.is_second_reading(reason("factor_after", name=name), is_remote=not is_usual):
            while _goes_on(reader) and not reader.peek().spaced:
                value = multiply(value, reader.factor())
            if is_usual:
                return _with_slash(reader, value, name, True)
    return _with_slash(reader, value, name, False, is_remote=True)


def factorial(reader: Cursor, value: Term) -> Term | None:
    if not reader.accept("!"):
        return None
    return Term("fact2" if reader.accept("!") else "fact", reader.commuting(value))


def _fraction(reader: Cursor) -> Term:
    reader.take()
    top, bottom = reader.argument(), reader.argument()
    return shapes.divide(reader.read(top), reader.number(bottom))


def _root(reader: Cursor) -> Term:
    reader.take()
    index = reader.number(reader.enclosed()) if reader.peek() == "[" else TWO
    value = reader.number(reader.argument())
    return Term("sqrt", value) if rational(index) == 2 else Term("root", value, index)


def _binomial(reader: Cursor) -> Term:
    reader.take()
    return Term("binom", reader.number(reader.argument()), reader.number(reader.argument()))


def _rounded(reader: Cursor) -> Term:
    return Term("floor" if reader.peek() == "\\lfloor" else "ceil", reader.number(reader.enclosed()))


def _special(reader: Cursor) -> Term | None:
    op = reader.take()[1:].lower()
    return Term(op, reader.number(reader.enclosed())) if reader.peek() == "(" else None


def _conjugate(reader: Cursor) -> Term | None:
    reader.take()
    value = reader.number(reader.argument())
    return None if reader.scope.is_real(value) else Term("conj", value)  # over a real, a bar is a mean


def _euler(reader: Cursor) -> Term | None:
    reader.take()
    return E if reader.peek() == "^" and not reader.peek(1).isdigit() else None


def _bars(reader: Cursor) -> Term:
    bar, start, depth = reader.take(), reader.at, 1
    while depth:
        before, token = reader.peek(-1), reader.take()
        if token == bar:
            is_after_sign = before in NOT_A_FACTOR or before in ("(", "{") or reader.at == start + 1
            depth += 1 if token.side == "open" or (not token.side and is_after_sign) else -1
    value = reader.read(reader.tokens[start : reader.at - 1])
    return shapes.magnitude(shapes.each(value, reader.commuting), reader.scope.is_real(value))


def _cases(reader: Cursor) -> Term:
    pieces: list[Term] = []
    for row in filter(None, split_at(reader.enclosed(), frozenset(["\\\\"]))[0]):
        cells = [[t for t in cell if t != "\\quad"] for cell in split_at(row, frozenset("&"))[0]]
        cells = [cell[:-1] if cell[-1:] in ([","], ["."], [";"]) else cell for cell in cells]
        if len(cells) != 2 or not cells[1]:
            raise Unsure("unreadable_case")
        word = (text_of(cells[1][0]) or "").strip("., ")
        rest = cells[1][1:] if word in ("if", "for", "when", "当", "若") else cells[1]
        pieces += [
            reader.number(cells[0]),
            TRUE if word in ("otherwise", "else", "其他") else _test(reader, rest),
        ]
    return Term("cases", *pieces)


def _test(reader: Cursor, tokens: list[Token]) -> Term:
    parts, signs = split_at(tokens, frozenset(_COMPARISONS))
    sides = [reader.number(part) for part in parts]
    if not signs:
        raise Unsure("unreadable_case")
    pairs = zip(sides, signs, sides[1:], strict=False)
    return joined(
        "and",
        (Term(_COMPARISONS[sign], *((b, a) if sign in (">", "\\ge") else (a, b))) for a, sign, b in pairs),
    )


NOTATION: dict[str, Notation] = {
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys(_PLAIN, lambda reader: _PLAIN[reader.take()]),
    **dict.fromkeys(("|", "\\|"), _bars),
    **dict.fromkeys(("\\lfloor", "\\lceil"), _rounded),
    **dict.fromkeys(("\\Gamma", "\\zeta"), _special),
    **dict.fromkeys(("\\begin{cases}", "\\begin{dcases}"), _cases),
    "\\frac": _fraction,
    "\\sqrt": _root,
    "\\binom": _binomial,
    "\\bar": _conjugate,
    "e": _euler,
}
