"""How many terms belong to an evaluation bar, a sum or a limit, when no bracket says so."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy

from alethic_helpers.checks.algebra import add, scalar
from alethic_helpers.checks.nodes import Applied, Bound, Expr, Limit, Unsure, unknowns
from alethic_helpers.checks.scope import label_of
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import commands
from alethic_helpers.notation.tokens import Token

if TYPE_CHECKING:
    from alethic_helpers.checks.reader import Reader

_BAR = "how far a bar reaches"
_USUAL_VARIABLES = frozenset("xyztuvrs") | commands("theta phi varphi tau")
_BINDERS = commands("sum prod lim int")
_DERIVATIVE = re.compile(r"[(\[]?(?:\\frac\{?(?:d|\\partial)|(?:d|\\partial).+/|[^(\[]+')")


def _scripts_of_bar(reader: Reader) -> tuple[list[Token], list[Token]]:
    return reader.inner(reader.tokens[reader.at + 1 :]).scripts()


def is_bar_of_factor(reader: Reader, start: int) -> bool:
    """Whether the bar at the cursor is for the factor from `start` alone, as in Taylor's `x df/dx|_{x=0}`."""
    if reader.peek(-1).ghost:
        return True
    if reader.in_operand or _scripts_of_bar(reader)[1] or not start:
        return False
    is_derivative = _DERIVATIVE.match("".join(reader.tokens[start : reader.at]))
    return bool(is_derivative) and not reader.is_second_reading(_BAR, "derivative")


def barred(reader: Reader, terms: list[Expr]) -> list[Expr]:
    """The bar at the cursor takes the last term, and the earlier ones if its variable would stay free there."""
    lower, upper = _scripts_of_bar(reader)
    variable = _variable(reader, terms[-1] if unknowns(terms[-1]) else add(terms), lower, upper)
    first = next((at for at, term in enumerate(terms[:-1]) if term.has(variable)), None)
    if first and upper:
        raise Unsure("it is not clear which terms a bar is for; put them in brackets")
    is_whole = first is not None
    if terms[1:] and (is_whole or upper):
        is_whole ^= reader.is_second_reading(_BAR, is_remote=not is_whole)
    count = len(terms) if is_whole else 1
    reader.take()
    value = evaluated(reader, add(terms[-count:]), variable)
    return [*terms[:-count], reader.term(value)]


def _variable(reader: Reader, value: Expr, lower: list[Token], upper: list[Token]) -> Expr:
    parts = split_at(lower, frozenset("="))[0]
    if len(parts) == 2:
        variable = reader.read(parts[0])
        if getattr(variable, "is_Symbol", False) or isinstance(variable, Applied):
            return variable
    if len(parts) == 2 or not upper:
        raise Unsure("it is not clear what is put in at the bar")
    found = unknowns(value) - reader.read(lower).free_symbols - reader.read(upper).free_symbols
    found = {symbol for symbol in found if not isinstance(symbol, Bound)}
    in_display = reader.scope.usage.differentials.get(reader.setting.display, ())
    for candidates in (
        found,
        found & (reader.notes.dummies | reader.notes.parameters),
        {symbol for symbol in found if symbol.name in in_display},
        {symbol for symbol in found if symbol.name.strip() in _USUAL_VARIABLES},
    ):
        if len(candidates) == 1:
            return candidates.pop()
    raise Unsure("it is not clear which variable takes the limits; write them as _{x=a}^{b}")


def evaluated(reader: Reader, value: Expr, variable: Expr | None = None) -> Expr:
    """`[F]_a^b` or `F|_{x=a}`, with the cursor at the scripts."""
    lower, upper = reader.scripts()
    variable = _variable(reader, value, lower, upper) if variable is None else variable
    reader.notes.variables.add(variable)
    reader.notes.general.discard(variable)

    def at(tokens: list[Token]) -> Expr:
        point = reader.read(split_at(tokens, frozenset("="))[0][-1])
        result = value.xreplace({variable: point}) if point.is_finite is not False else sympy.nan
        if not result.has(sympy.nan, sympy.zoo):
            return result
        dummy = Bound(f"{label_of(variable)}#0", real=True)
        return Limit(scalar(value).xreplace({variable: dummy}), dummy, point, int(point == 0))

    return at(upper) - at(lower) if upper else at(lower)


def body(reader: Reader, name: Sequence[Token], sign: str) -> Expr:
    """What a sum or a limit acts on: one term, and any later ones in which its variable would stay free."""
    terms = [reader.signed(reader.term)]
    if reader.at_bar() and any(_mentions(reader, script, name) for script in _scripts_of_bar(reader)):
        terms = barred(reader, terms)
    if reader.peek() not in ("+", "-") or sign == "\\prod":
        return add(terms)
    start = end = reader.at
    wanted = start
    for term in split_at(reader.tokens[start + 1 :], frozenset("+-"))[0]:
        if _BINDERS & set(term) or "\\dots" in term:
            break
        end += len(term) + 1
        wanted = end if _mentions(reader, term, name) else wanted
    if end == start:
        return add(terms)
    if reader.is_second_reading(f"how far {sign} reaches", is_remote=wanted == start):
        wanted = end if wanted == start else start
    elif start < wanted < end:
        raise Unsure(f"it is not clear how far {sign} reaches; put its terms in brackets")
    if wanted > start:
        terms.append(reader.read(reader.tokens[start:wanted]))
        reader.at = wanted
    return add(terms)


def _mentions(reader: Reader, tokens: Sequence[Token], name: Sequence[Token]) -> bool:
    at = 0
    while at < len(tokens):
        declaration = reader.scope.find(tokens, at, reader.setting.display)
        length = len(declaration.name) if declaration else 1
        if length <= len(name) and list(tokens[at : at + len(name)]) == list(name):
            return True
        at += length
    return False
