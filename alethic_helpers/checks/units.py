"""Units, by way of Pint: what each is in SI, and its dimensions."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from alethic_helpers.checks.nodes import Expr, Unit, Unsure

Dimension = tuple[tuple[str, Fraction], ...]  # sorted, with no zero power

_BASE_UNITS = {
    "[mass]": "kg",
    "[length]": "m",
    "[time]": "s",
    "[current]": "A",
    "[temperature]": "K",
    "[substance]": "mol",
    "[luminosity]": "cd",
}
# Where Pint's reading of a name is not the one that a physicist means.
_MEANT = {
    "AU": "au",
    "Gs": "hectomicrotesla",
    "gauss": "hectomicrotesla",
    "G": "hectomicrotesla",
}
# Two units run together. Pint would see a prefix or a plural, and a power would fall on both.
_JOINED = re.compile(r"\b([kMm]?[NJVW]|[ACTFH]|Pa|kg(?=m))(m|s)\b")
_PART = re.compile(r"\s*(?:([^\W\d]+|%)|(\d{1,6}(?:\.\d{1,6})?)|(\*\*|[-+*/^()·]))")


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@cache
def _lookup(name: str) -> tuple[Expr, Dimension]:
    import pint

    if name == "hectomicrotesla":
        return sympy.Rational(1, 10000), _lookup("T")[1]
    try:
        full = _registry().get_name(name)
        factor, root = _registry().get_root_units(full)
        has_offset = bool(full) and _registry().Quantity(0, full).to_root_units().magnitude != 0
        powers = dict(root.dimensionality)
    except (pint.PintError, ValueError, AttributeError):
        raise Unsure(f"{name} is neither a declared name nor a known unit") from None
    dimension = tuple(sorted((base, Fraction(power).limit_denominator(12)) for base, power in powers.items()))
    if has_offset:
        return None, dimension
    factor /= 1000 ** powers.get("[mass]", 0)  # Pint's root unit of mass is the gram
    if not dimension and full in ("degree", "arcminute", "arcsecond"):
        return sympy.pi / round(float(sympy.pi) / factor), dimension
    return sympy.Rational(*Fraction(f"{factor:.14e}").as_integer_ratio()), dimension


def unit(name: str) -> Expr:
    if name in _MEANT:
        return parse_unit(_MEANT[name])
    _lookup(name)
    return Unit(name, positive=True)


def dimension_of_unit(symbol: Expr) -> Dimension:
    return _lookup(symbol.name)[1]


def in_si(expression: Expr) -> Expr:
    scales = {symbol: _lookup(symbol.name)[0] for symbol in expression.atoms(Unit)}
    for symbol, scale in scales.items():
        if scale is None:
            raise Unsure(
                f"{symbol.name} is not a multiple of an SI unit; a value and a difference convert differently"
            )
    return expression.xreplace(scales)


def is_si(units: Expr) -> bool:
    return all(_lookup(symbol.name)[0] == 1 for symbol in units.atoms(Unit))


def describe(dimension: Dimension) -> str:
    powers = dict(dimension)
    names = [
        *(base for base in _BASE_UNITS if base in powers),
        *(base for base in powers if base not in _BASE_UNITS),
    ]
    parts = [
        _BASE_UNITS.get(base, base) + ("" if powers[base] == 1 else f"^{powers[base]}") for base in names
    ]
    return " ".join(parts) or "a pure number"


@cache
def parse_unit(text: str) -> Expr:
    """A product of units. Pint gets single names only, since it would compute `9**9**9` if asked.

    Factors joined by a space or a dot bind tighter than a slash, as in `J/mol K`; a star does not.
    """
    text = _JOINED.sub(r"\1 \2", text)
    parts = [match[match.lastindex or 0] for match in _PART.finditer(text)]
    if "".join(parts) != "".join(text.split()) or len(parts) > 60:
        raise Unsure(f"the unit {text} cannot be read")
    queue = ["", *("^" if part == "**" else part for part in reversed(parts))]
    try:
        result = _product(queue)
        if queue == [""]:
            return result
    except (IndexError, ValueError, ZeroDivisionError):
        pass
    raise Unsure(f"the unit {text} cannot be read")


def _product(queue: list[str]) -> Expr:
    result, direction = sympy.S.One, 1
    while True:
        part = queue.pop()
        if part == "(":
            factor = _product(queue)
            queue.pop()
        elif part in ("1", "dimensionless"):
            factor = sympy.S.One
        elif part[0].isalpha() or part == "%":
            factor = unit("percent" if part == "%" else part)
        else:
            raise ValueError(part)
        if queue[-1] == "^":
            queue.pop()
            written = queue.pop()
            while written in ("-", "+") or written.count("(") > written.count(")"):
                written += queue.pop()
            factor **= sympy.Rational(*Fraction(written.strip("()")).as_integer_ratio())
        result *= factor**direction
        if queue[-1] in ("", ")"):
            return result
        if queue[-1] in ("*", "/", "·"):
            direction = {"*": 1, "/": -1}.get(queue.pop(), direction)


def counts_turns(expression: Expr) -> bool:
    """Pint takes a revolution for 2 pi, and so 60 rpm for more than 1 Hz."""
    return any(
        re.fullmatch(r"rp[ms]|rev\w*|cycles?|turns?|r", symbol.name) for symbol in expression.atoms(Unit)
    )
