"""Reads a standard function, and decides how far an argument with no bracket around it reaches."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from alethic_helpers.checks import algebra
from alethic_helpers.checks.algebra import FUNCTIONS, INVERSES, commuting, multiply, scalar
from alethic_helpers.checks.claims import COMMA
from alethic_helpers.checks.dimensions import known_dimension
from alethic_helpers.checks.nodes import Applied, Expr, Unit, Unsure, exact, unknowns
from alethic_helpers.checks.read_calculus import ONE
from alethic_helpers.checks.scope import labels
from alethic_helpers.checks.units import is_si
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import commands

if TYPE_CHECKING:
    from alethic_helpers.checks.reader import Reader

LARGE = commands("int sum prod lim")
_CIRCULAR = commands("sin cos tan cot sec csc")
_LOGARITHMS = commands("ln log lg")
_SET_APART = commands("frac sqrt hat vec mathbf dot ddot dddot") | {"(", "[", "e"}
_RATES = ("\\omega", "\\Omega", "\\kappa", "k")


def function(reader: Reader) -> Expr:
    name = reader.take()
    apply, base = (sympy.log, _base(reader, name)) if name in _LOGARITHMS else (FUNCTIONS[name], sympy.E)
    exponent = reader.read(reader.argument()) if reader.accept("^") else sympy.S.One
    if exponent == -1:
        if name not in INVERSES:
            raise Unsure(f"{name}^{{-1}} has two meanings")
        apply, exponent = INVERSES[name], sympy.S.One
    if name in ("\\max", "\\min"):
        if reader.peek() not in ("(", "\\{"):
            raise Unsure(f"{name} can be checked only over a list in brackets")
        return apply(*(commuting(reader.read(part)) for part in split_at(reader.enclosed(), COMMA)[0]))
    argument = commuting(_argument(reader, name))
    if name in _LOGARITHMS and known_dimension(argument, reader.scope):
        units = [reader.scope.units.get(label, sympy.S.One) for label in labels(argument)]
        if not all(map(is_si, [*units, *argument.atoms(Unit)])):  # pH counts in mol/L
            reader.notes.doubt = "it takes the logarithm of a quantity whose unit is not SI"
    return algebra.power(apply(argument) / sympy.log(base), exponent)


def _base(reader: Reader, name: str) -> Expr:
    if name == "\\ln":
        return sympy.E
    if name == "\\log" and reader.accept("_"):
        return exact(commuting(reader.read(reader.argument())))
    what, is_entropy = (
        f"the base of {name}",
        reader.peek() in ("p", "P") and reader.peek() in reader.tokens[: reader.at],
    )
    is_ten = name == "\\lg" or reader.is_second_reading(what, "10", is_remote=is_entropy)
    if reader.is_second_reading(what, "2", is_remote=not is_entropy):
        return sympy.Integer(2)
    return sympy.Integer(10) if is_ten else sympy.E


def _goes_on(reader: Reader) -> bool:
    token = reader.peek()
    return reader.starts_factor() and token not in FUNCTIONS and token not in LARGE and token != ONE


def _is_multiplier(value: Expr) -> bool:
    """Whether it counts an angle and is not one, as in sin 2x, cos(n+1)x and sin ω(t - s)."""
    if value.has(Unit, Applied) or not getattr(value, "is_commutative", False):
        return False
    value = exact(value)
    if value.has(sympy.pi):
        return bool((value / sympy.pi).is_Integer)
    return all(symbol.is_integer or symbol.name.split("_")[0].strip() in _RATES for symbol in unknowns(value))


def _argument(reader: Reader, name: str) -> Expr:
    if reader.peek() in ("(", "[", "\\{") and not reader.declared():
        return _from_bracket(reader, name)
    is_closed = reader.peek() in ("\\frac", "|")
    value = reader.signed(reader.factor)
    what = f"how far the argument of {name} reaches"
    while _goes_on(reader):
        token = reader.peek()
        is_apart = token.spaced or is_closed or token in _SET_APART
        if name in _CIRCULAR and _is_multiplier(scalar(value)) and not token.spaced:
            if token in ("(", "[") and reader.is_second_reading(what, "bracket"):
                return value
            if token not in ("(", "[") and is_apart and not reader.is_second_reading(what, "apart"):
                return value
        elif is_apart != reader.is_second_reading(what, "apart" if is_apart else "joined"):
            return value
        value = multiply(value, reader.factor())
    is_usual = reader.peek(1).isdigit() and name not in ("\\ln", "\\log")
    if _has_slash(reader) and is_usual != reader.is_second_reading(f"a slash after {name}"):
        reader.take()
        return value / scalar(reader.factor())
    return value


def _has_slash(reader: Reader) -> bool:
    return reader.peek() == "/" and reader.peek(1) not in FUNCTIONS


def _from_bracket(reader: Reader, name: str) -> Expr:
    is_sized = bool(reader.peek().side)
    value = scalar(reader.bracket())
    if name in _LOGARITHMS and reader.peek() == "!":  # nobody takes the factorial of a logarithm
        reader.take()
        return (sympy.factorial2 if reader.accept("!") else sympy.factorial)(algebra.modest(value))
    if reader.peek() == "^":
        if (is_sized and name == "\\ln") == reader.is_second_reading(f"a power after {name}(...)"):
            return value
        reader.take()
        return reader.raised(value, reader.argument())
    if (name in _CIRCULAR or name in _LOGARITHMS) and _goes_on(reader) and not reader.peek().spaced:
        is_usual = name in _CIRCULAR and value.is_Add and _is_multiplier(value)
        is_usual = is_usual and (reader.peek() not in _SET_APART or reader.peek() == "\\frac")
        if is_usual != reader.is_second_reading(f"a factor after {name}(...)", is_remote=not is_usual):
            while _goes_on(reader) and not reader.peek().spaced:
                value = multiply(value, reader.factor())
            if is_usual and _has_slash(reader) and not reader.is_second_reading(f"a slash after {name}"):
                reader.take()
                return value / scalar(reader.factor())
    if (
        (name in _CIRCULAR or name in _LOGARITHMS)
        and _has_slash(reader)
        and reader.is_second_reading(f"a slash after {name}(...)", is_remote=True)
    ):
        reader.take()
        return value / scalar(reader.factor())
    return value
