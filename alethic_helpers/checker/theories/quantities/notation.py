"""A printed number, and the unit after it."""

from __future__ import annotations

import re

from alethic_helpers.checker.kernel.terms import Term, number
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.dimensions import known_dimension
from alethic_helpers.checker.syntax.shapes import each
from alethic_helpers.checker.syntax.units import is_well_known, parse_unit
from alethic_helpers.checker.trees import find, names, replaced
from alethic_helpers.notation.tokens import text_of, tokenize

DIGITS = frozenset("0123456789")
_SIGNS = {
    "\\Omega": "ohm",
    "\\AA": "angstrom",
    "Å": "angstrom",
    "\N{ANGSTROM SIGN}": "angstrom",
    "\\%": "%",
    "%": "%",
    "°": "degree",
}
# What people may also mean by a unit's sign.
_OTHER_MEANINGS = {
    **{"A": "angstrom", "m": "minute", "g": "standard_gravity", "C": "delta_degC", "F": "delta_degF"},
    **{
        "mb": "millibar",
        "hp": "metric_horsepower",
        "ton": "tonne",
        "tons": "tonne",
        "gr": "gram",
        "cal": "kcal",
    },
    **{
        "gal": "imperial_gallon",
        "lb": "lbf",
        "rad": "cGy",
        "S": "second",
        "KB": "kibibyte",
        "kB": "kibibyte",
        "MB": "mebibyte",
    },
}
_SPEED = re.compile(
    r"\b((?:kg)?[kcm]?m|rad)s(?=\^\(?-)"
)  # in print, ms^{-1} is nearly always metres per second


def _starts_number(cursor: Cursor) -> bool:
    return cursor.peek() in DIGITS or (cursor.peek() == "." and cursor.peek(1) in DIGITS)


def read_number(cursor: Cursor) -> Term | None:
    text, is_divisor = "", cursor.peek(-1) in ("/", "\\div")
    while _starts_number(cursor) and not (cursor.peek() == "." and "." in text):
        if text and cursor.peek().spaced and "." not in text:
            group = [cursor.peek(at) in DIGITS and (not at or not cursor.peek(at).spaced) for at in range(4)]
            if group != [True, True, True, False]:
                raise Unsure("two_numbers")
        text += cursor.take()
    if not text:
        return None
    if len(text) > 300:
        raise Unsure("too_large")
    if _starts_number(cursor) or (
        "." in text and cursor.peek() in ("\\bar", "\\dot") and cursor.peek(1) in {*DIGITS, "{"}
    ):
        raise Unsure("unreadable_token", token=text + cursor.peek())
    if "." not in text and (mixed := _mixed(cursor, text)):
        return mixed
    _skip_uncertainty(cursor, text)
    start, exponent = cursor.at, _power_of_ten(cursor)
    if exponent and is_divisor and cursor.is_second_reading(reason("slash"), "power of ten"):
        cursor.at, exponent = start, ""
    return Term("num", name="0" * (text[0] == ".") + text + exponent)


def _mixed(cursor: Cursor, text: str) -> Term | None:
    """2½ may be a product, or two and a half."""
    probe = cursor.inner(cursor.tokens[cursor.at : cursor.at + 12])
    if not re.match(r"\\frac(\d|\{\d+\}){2}", "".join(probe.tokens)) or not probe.accept("\\frac"):
        return None
    top, bottom = (number(int("".join(probe.argument()))) for _ in range(2))
    if not cursor.is_second_reading(reason("mixed_number")):
        return None
    cursor.at += probe.at
    return number(int(text)) + top / bottom


def _skip_uncertainty(cursor: Cursor, digits: str) -> None:
    """The (15) of 6.674(15). After few decimals, as in 9.8(15), it is a factor."""
    match = re.match(r"\(\d{1,2}\)", "".join(cursor.tokens[cursor.at : cursor.at + 4]))
    decimals = len(digits.partition(".")[2])
    if not match or decimals < 2 or cursor.peek().spaced:
        return
    start = cursor.at
    cursor.at += len(match[0])
    is_usual = decimals > 3 or (decimals == 3 and _starts_unit(cursor)) or bool(_power_of_ten(cursor))
    is_skipped = is_usual != cursor.is_second_reading(reason("uncertainty"))
    cursor.at = start + len(match[0]) * is_skipped


def _power_of_ten(cursor: Cursor) -> str:
    start = cursor.at
    if cursor.accept("\\times", "1", "0", "^") or cursor.accept("\\cdot", "1", "0", "^"):
        exponent = "".join(cursor.argument())
        if re.fullmatch(r"[-+]?[0-9]{1,3}", exponent) and cursor.peek() != "^":
            return f"e{exponent}"
    cursor.at = start
    return ""


def _starts_unit(cursor: Cursor, ahead: int = 0) -> bool:
    token = cursor.peek(ahead)
    if token == "^":
        return cursor.peek(ahead + 1) == "\\circ"
    if token == "d" and token.upright and not ahead:  # days
        return cursor.peek(-1) in DIGITS and cursor.peek(1) in ("", ")", "}", "+", "-")
    if token == "\\mu" and not cursor.declared(ahead + 1):
        return text_of(cursor.peek(ahead + 1)) is not None or cursor.peek(ahead + 1) == "\\Omega"
    return (token in _SIGNS or text_of(token) is not None) and not cursor.declared(ahead)


def read_quantity(cursor: Cursor, value: Term) -> Term | None:
    """The value with the unit at the cursor, and with the rest of `2 h 30 min`."""
    if not _starts_unit(cursor) or (names(value) and not cursor.peek().spaced):
        return None
    unit = _read_unit(cursor)
    total = each(value, lambda part: Term("quantity", part, unit))
    while unit.op == "unit" and total.op != "matrix" and cursor.peek() in DIGITS:
        start, size = cursor.at, read_number(cursor)
        smaller = _read_unit(cursor) if _starts_unit(cursor) else unit
        if (
            not size
            or smaller is unit
            or known_dimension(smaller, cursor.scope) != known_dimension(unit, cursor.scope)
        ):
            cursor.at = start
            break
        total, unit = total + Term("quantity", size, smaller), smaller
    return total


def _read_unit(cursor: Cursor) -> Term:
    text = ""
    while True:
        if cursor.peek() in ("/", "\\cdot") and text and _starts_unit(cursor, 1):
            text += "/" if cursor.take() == "/" else " "
        elif not _starts_unit(cursor):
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
    if _SPEED.search(text) and not cursor.is_second_reading(reason("joined_units")):
        text = _SPEED.sub(lambda match: match[1].replace("kg", "kg ") + " s", text)
    unit = parse_unit(re.sub(r"degree\s*([CF])\b", r"deg\1", text).strip())
    for one in (one for one in find("unit", unit) if not is_well_known(one)):
        cursor.doubt("rare_unit", name=one.name)
    others = {
        one: parse_unit(_OTHER_MEANINGS[one.name])
        for one in find("unit", unit)
        if one.name in _OTHER_MEANINGS
        and cursor.is_second_reading(reason("unit_meaning", name=one.name), is_remote=True)
    }
    return replaced(unit, others)


def _spelled(latex: str) -> str:
    """A unit's LaTeX, as Pint would spell it."""
    latex = re.sub(r"(\\mu|μ|µ)\s*", "μ", latex)
    latex = re.sub(r"(?<=[A-Za-z}\d]) (?=[A-Za-z\\μ])", r"\\cdot ", latex)
    replacements = _SIGNS | {"\\mu": "μ", "\\cdot": " ", "{": "(", "}": ")", "\\circ": "degree"}
    text = "".join(replacements.get(token, text_of(token) or token) for token in tokenize(latex))
    return text.replace("^degree", "degree")
