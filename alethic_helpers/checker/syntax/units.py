"""Units, by way of Pint: what each is in SI, and its dimensions."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from functools import cache
from typing import Any

from alethic_helpers.checker.kernel.terms import ONE, PI, Term, number
from alethic_helpers.checker.libraries import load
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.trees import find, joined, rebuilt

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
_PREFIXES = "femto pico nano micro milli centi deci hecto kilo mega giga tera"
_WELL_KNOWN = """meter gram second ampere kelvin mole candela newton joule watt pascal hertz coulomb volt ohm farad henry
tesla weber siemens electron_volt liter minute hour day year degree radian steradian angstrom standard_atmosphere bar
calorie percent unified_atomic_mass_unit astronomical_unit light_year parsec inch foot mile watt_hour ampere_hour
becquerel gray torr millimeter_Hg molar speed_of_light erg dyne metric_ton arcminute arcsecond"""
_GAUSS = re.compile(r"(k|m|μ|u|M|kilo|milli|micro)?(?:Gs?|gauss)")  # Pint's is not a multiple of the tesla
# Two units run together. Pint would see a prefix or a plural, and a power would fall on both.
_JOINED = re.compile(r"\b([kMmG]?(?:[NJVW]|eV|Wb|Pa)|[ACTFHKS]|kg(?=m))(m|s)\b")
_PART = re.compile(r"\s*(?:([^\W\d]+|%)|([0-9]{1,6}(?:\.[0-9]{1,6})?)|(\*\*|[-+*/^()·]))")
_TURNS = re.compile(r"rp[ms]|rev\w*|cycles?|turns?|r")


@cache
def _registry() -> Any:
    return load("pint").UnitRegistry()


@cache
def _lookup(name: str) -> tuple[Term | None, Dimension]:
    """Its size in SI, which a scale with an offset does not have, and its dimension."""
    pint = load("pint")
    if match := _GAUSS.fullmatch(name):
        size, dimension = _lookup(f"{match[1] or ''}{'tesla' if len(match[1] or '') > 1 else 'T'}")
        return size and size / number(10000), dimension
    try:
        full = _registry().get_name({"AU": "au"}.get(name, name))
        factor, root = _registry().get_root_units(full)
        has_offset = bool(full) and _registry().Quantity(0, full).to_root_units().magnitude != 0
        powers = dict(root.dimensionality)
    except (pint.PintError, ValueError, AttributeError):
        raise Unsure("unknown_unit", name=name) from None
    dimension = tuple(sorted((base, Fraction(power).limit_denominator(12)) for base, power in powers.items()))
    if has_offset:
        return None, dimension
    factor /= 1000 ** powers.get("[mass]", 0)  # Pint's root unit of mass is the gram
    if full in ("degree", "arcminute", "arcsecond") or _TURNS.fullmatch(name):
        return PI * number(Fraction(factor / math.pi).limit_denominator(10**6)), dimension
    return number(Fraction(f"{factor:.14e}")), dimension


def dimension_of_unit(unit: Term) -> Dimension:
    return _lookup(unit.name)[1]


def in_si(term: Term) -> Term:
    def convert(part: Term) -> Term:
        if part.op == "quantity":
            return part.args[0] * part.args[1]
        if part.op != "unit":
            return part
        size = _lookup(part.name)[0]
        if not size:
            raise Unsure("offset_unit", name=part.name)
        return size

    return rebuilt(term, convert)


def is_si(*terms: Term) -> bool:
    return all(_lookup(unit.name)[0] is ONE for unit in find("unit", *terms))


def is_well_known(unit: Term) -> bool:
    """Pint knows many rare units, and takes `R` for the gas constant and `kt` for a knot."""
    if _GAUSS.fullmatch(unit.name):
        return True
    found = _registry().parse_unit_name({"AU": "au"}.get(unit.name, unit.name))
    return bool(found) and found[0][1] in _WELL_KNOWN.split() and found[0][0] in ("", *_PREFIXES.split())


def counts_turns(*terms: Term) -> bool:
    """Pint takes a revolution for 2 pi, and so 60 rpm for more than 1 Hz."""
    return any(_TURNS.fullmatch(unit.name) for unit in find("unit", *terms))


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
def parse_unit(text: str) -> Term:
    """A product of units. Pint gets single names only, since it would compute `9**9**9` if asked.

    Factors joined by a space or a dot bind tighter than a slash, as in `J/mol K`; a star does not.
    """
    text = _JOINED.sub(r"\1 \2", text)
    parts = [match[match.lastindex or 0] for match in _PART.finditer(text)]
    if "".join(parts) == "".join(text.split()) and len(parts) <= 60:
        queue = ["", *("^" if part == "**" else part for part in reversed(parts))]
        try:
            result = _product(queue)
            if queue == [""]:
                return result
        except (IndexError, ValueError, ZeroDivisionError):
            pass
    raise Unsure("unreadable_unit", name=text)


def _product(queue: list[str]) -> Term:
    factors, direction = [], 1
    while True:
        part = queue.pop()
        if part == "(":
            factor = _product(queue)
            queue.pop()
        elif part in ("1", "dimensionless"):
            factor = ONE
        elif part[0].isalpha() or part == "%":
            factor = Term("unit", name="percent" if part == "%" else part)
            _lookup(factor.name)
        else:
            raise ValueError(part)
        exponent = Fraction(direction)
        if queue[-1] == "^":
            queue.pop()
            written = queue.pop()
            while written in ("-", "+") or written.count("(") > written.count(")"):
                written += queue.pop()
            exponent *= Fraction(written.strip("()"))
        factors.append(factor if exponent == 1 else factor ** number(exponent))
        if queue[-1] in ("", ")"):
            return joined("mul", factors)
        if queue[-1] in ("*", "/", "·"):
            direction = {"*": 1, "/": -1}.get(queue.pop(), direction)
