"""Reads a printed number, and the unit after it."""

from __future__ import annotations

import re

import sympy

from alethic_helpers.checks.cursor import Cursor
from alethic_helpers.checks.dimensions import known_dimension
from alethic_helpers.checks.nodes import Expr, Figure, Unit, Unsure
from alethic_helpers.checks.units import parse_unit
from alethic_helpers.notation.tokens import text_of, tokenize

_SIGNS = {
    "\\Omega": "ohm",
    "\\AA": "angstrom",
    "Å": "angstrom",
    "\N{ANGSTROM SIGN}": "angstrom",
    "\\%": "%",
    "%": "%",
    "°": "degree",
}
_DIGITS = frozenset("0123456789")


def starts_number(cursor: Cursor) -> bool:
    return cursor.peek() in _DIGITS or (cursor.peek() == "." and cursor.peek(1) in _DIGITS)


def read_number(cursor: Cursor) -> Expr:
    text = ""
    while starts_number(cursor) and not (cursor.peek() == "." and "." in text):
        if text and cursor.peek().spaced:
            group = next(
                ahead
                for ahead in range(1, 5)
                if ahead == 4 or cursor.peek(ahead) not in _DIGITS or cursor.peek(ahead).spaced
            )
            if group != 3 and "." not in text:
                raise Unsure("two numbers stand side by side")
        text += cursor.take()
    if len(text) > 300:
        raise Unsure("a number in it is too long")
    if (
        cursor.peek() == "\\frac"
        and "." not in text
        and cursor.peek(1) in _DIGITS
        and cursor.peek(2) in _DIGITS
    ) and cursor.is_second_reading("a whole number before a fraction"):
        cursor.take()
        return int(text) + sympy.Rational(int(cursor.take()), int(cursor.take()))
    _skip_uncertainty(cursor, text)
    text += _power_of_ten(cursor)
    if not text.lower().partition("e")[0].strip("0."):
        return sympy.S.Zero
    if text.isdigit() and (
        (cursor.peek() == "^" and cursor.peek(1) != "\\circ") or (int(text) < 100 and not starts_unit(cursor))
    ):
        return sympy.Integer(int(text))
    return Figure(text, positive=True)


def _skip_uncertainty(cursor: Cursor, number: str) -> None:
    """The (15) of 6.674(15). After few decimals, as in 9.8(15), it is a factor."""
    match = re.match(r"\(\d{1,2}\)", "".join(cursor.tokens[cursor.at : cursor.at + 4]))
    decimals = len(number.partition(".")[2])
    if not match or decimals < 2 or cursor.peek().spaced:
        return
    start = cursor.at
    cursor.at += len(match[0])
    is_usual = decimals > 3 or (decimals == 3 and starts_unit(cursor)) or bool(_power_of_ten(cursor))
    is_skipped = is_usual != cursor.is_second_reading("digits in brackets after a number")
    cursor.at = start + len(match[0]) * is_skipped


def _power_of_ten(cursor: Cursor) -> str:
    start = cursor.at
    if cursor.accept("\\times", "1", "0", "^") or cursor.accept("\\cdot", "1", "0", "^"):
        exponent = "".join(cursor.argument())
        if re.fullmatch(r"[-+]?[0-9]{1,3}", exponent):
            return f"e{exponent}"
    cursor.at = start
    return ""


def starts_unit(cursor: Cursor, ahead: int = 0) -> bool:
    token = cursor.peek(ahead)
    if token == "^":
        return cursor.peek(ahead + 1) == "\\circ"
    if token == "d" and token.upright and not ahead:  # days
        return cursor.peek(-1) in _DIGITS and cursor.peek(1) in ("", ")", "}", "+", "-")
    if token == "\\mu" and not cursor.declared(ahead + 1):
        return text_of(cursor.peek(ahead + 1)) is not None or cursor.peek(ahead + 1) == "\\Omega"
    return (token in _SIGNS or text_of(token) is not None) and not cursor.declared(ahead)


def read_quantity(cursor: Cursor, value: Expr) -> Expr:
    """The value with the unit at the cursor, and with the rest of `2 h 30 min`."""
    unit = _read_unit(cursor)
    total = value * unit
    while isinstance(unit, Unit) and cursor.peek() in _DIGITS:
        start = cursor.at
        number = read_number(cursor)
        smaller = _read_unit(cursor) if starts_unit(cursor) else unit
        if smaller == unit or known_dimension(smaller, cursor.scope) != known_dimension(unit, cursor.scope):
            cursor.at = start
            break
        total, unit = total + number * smaller, smaller
    return total


def _read_unit(cursor: Cursor) -> Expr:
    text = ""
    while True:
        if cursor.peek() in ("/", "\\cdot") and text and starts_unit(cursor, 1):
            text += "/" if cursor.take() == "/" else " "
        elif not starts_unit(cursor):
            break
        token = cursor.take()
        if token == "^":
            token = cursor.take()
        is_joined = text.endswith(("μ", "degree", "/")) or (
            token == "\\Omega" and not token.spaced and text[-2:].strip() in ("k", "M", "m")
        )
        text += ("" if is_joined else " ") + _spelled(text_of(token) or token)
        if cursor.peek() == "^" and cursor.peek(1) != "\\circ":
            cursor.take()
            text += f"^({''.join(cursor.argument())})"
    # In print, ms^{-1} is nearly always metres per second.
    speed = re.compile(r"\b((?:kg)?[kcm]?m|rad)s(?=\^\(?-)")
    if speed.search(text) and not cursor.is_second_reading("two units that run together"):
        text = speed.sub(lambda match: match[1].replace("kg", "kg ") + " s", text)
    return parse_unit(re.sub(r"degree\s*([CF])\b", r"deg\1", text).strip())


def _spelled(latex: str) -> str:
    """A unit's LaTeX, as Pint would spell it."""
    latex = re.sub(r"(\\mu|μ|µ)\s*", "μ", latex)
    latex = re.sub(r"(?<=[A-Za-z}\d]) (?=[A-Za-z\\μ])", r"\\cdot ", latex)
    replacements = _SIGNS | {"\\mu": "μ", "\\cdot": " ", "{": "(", "}": ")", "\\circ": "degree"}
    text = "".join(replacements.get(token, text_of(token) or token) for token in tokenize(latex))
    return text.replace("^degree", "degree")
