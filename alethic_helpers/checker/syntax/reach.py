"""How far a bar, a sum, a limit or a row of dots reaches, when no bracket says so."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.checker.kernel.terms import ZERO, Term, bind, number, substitute, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Cursor, label_of
from alethic_helpers.checker.syntax.shapes import add, each, negate
from alethic_helpers.checker.trees import contains, find, is_name, replaced, same
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.spellings import commands
from alethic_helpers.notation.tokens import Token

LARGE = commands("sum prod lim int")
_BAR = reason("reach_of", name="a bar")
_USUAL_VARIABLES = frozenset("xyztuvrs") | commands("theta phi varphi tau")
_DERIVATIVE = re.compile(r"[(\[]?(?:\\frac\{?(?:d|\\partial)|(?:d|\\partial).+/|[^(\[]+')")


def is_bar_of_factor(reader: Cursor, start: int) -> bool:
    """Whether the bar at the cursor is for the factor from `start` alone, as in Taylor's `x df/dx|_{x=0}`."""
    if reader.peek(-1).ghost:
        return True
    if reader.in_operand or reader.ahead(1).scripts()[1] or not start:
        return False
    is_derivative = _DERIVATIVE.match("".join(reader.tokens[start : reader.at]))
    return bool(is_derivative) and not reader.is_second_reading(_BAR, "derivative")


def barred(reader: Cursor, terms: list[Term]) -> list[Term]:
    """The bar at the cursor takes the last term, and the earlier ones if its variable would stay free there."""
    lower, upper = reader.ahead(1).scripts()
    moving = _variable(reader, terms[-1] if terms[-1].free else add(terms), lower, upper)
    first = next((at for at, term in enumerate(terms[:-1]) if contains(term, moving)), None)
    if first and upper:
        raise Unsure("unclear_reach", name="a bar")
    is_whole = first is not None
    if terms[1:] and (is_whole or upper):
        is_whole ^= reader.is_second_reading(_BAR, is_remote=not is_whole)
    count = len(terms) if is_whole else 1
    reader.take()
    return [*terms[:-count], reader.term(evaluated(reader, add(terms[-count:]), moving))]


def _variable(reader: Cursor, value: Term, lower: list[Token], upper: list[Token]) -> Term:
    parts = split_at(lower, frozenset("="))[0]
    if len(parts) == 2 and is_name(moving := reader.read(parts[0])):
        return moving
    if len(parts) == 2 or not upper:
        raise Unsure("bar_variable")
    found = {
        name for name in value.free - reader.read(lower).free - reader.read(upper).free if "#" not in name
    }
    for candidates in (
        found,
        found & (reader.notes.dummies | reader.notes.parameters),
        found & reader.scope.differentials.get(reader.setting.display, set()),
        {name for name in found if name.strip() in _USUAL_VARIABLES},
    ):
        if len(candidates) == 1:
            if len(found) > 1 and {name for call in find("call", value) for name in call.free} != candidates:
                reader.doubt("bar_variable")
            return variable(min(candidates))
    raise Unsure("bar_variable")


def evaluated(reader: Cursor, value: Term, moving: Term | None = None) -> Term:
    """`[F]_a^b` or `F|_{x=a}`, with the cursor at the scripts."""
    lower, upper = reader.scripts()
    name = moving or _variable(reader, value, lower, upper)
    reader.notes.dummies.add(label_of(name))

    def at(tokens: list[Token]) -> Term:
        point = reader.number(split_at(tokens, frozenset("="))[0][-1])
        if not find("inf", point):
            return replaced(value, {name: point})
        if name.op != "var":
            raise Unsure("bar_variable")
        return each(value, lambda part: bind("lim", name.name, part, point, ZERO, hint=label_of(name)))

    if name.op == "call" and name.free & replaced(value, {name: ZERO}).free:
        raise Unsure("bar_variable")  # its other functions would stay at the old time
    return add([at(upper), negate(at(lower))]) if upper else at(lower)


def body(reader: Cursor, name: Sequence[Token], sign: str) -> Term:
    """What a sum or a limit acts on: one term, and any later ones in which its variable would stay free."""
    terms = [reader.signed(reader.term)]
    if reader.at_bar() and any(_mentions(reader, script, name) for script in reader.ahead(1).scripts()):
        terms = barred(reader, terms)
    if reader.peek() not in ("+", "-") or sign == "\\prod":
        return add(terms)
    start = end = wanted = reader.at
    for term in split_at(reader.tokens[start + 1 :], frozenset("+-"))[0]:
        if LARGE & set(term) or "\\dots" in term:
            break
        end += len(term) + 1
        wanted = end if _mentions(reader, term, name) else wanted
    if end == start:
        return add(terms)
    if reader.is_second_reading(reason("reach_of", name=sign), is_remote=wanted == start):
        wanted = end if wanted == start else start
    elif start < wanted < end:
        raise Unsure("unclear_reach", name=sign)
    if wanted > start:
        terms.append(reader.read(reader.tokens[start:wanted]))
        reader.at = wanted
    return add(terms)


def _mentions(reader: Cursor, tokens: Sequence[Token], name: Sequence[Token]) -> bool:
    at = 0
    while at < len(tokens):
        declaration = reader.scope.find(tokens, at, reader.setting.display)
        length = len(declaration.name) if declaration else 1
        if length <= len(name) and list(tokens[at : at + len(name)]) == list(name):
            return True
        at += length
    return False


def fill_in(reader: Cursor, before: list[Term], last: Term, op: str) -> tuple[Term, int] | None:
    """For `1 + 4 + ... + n^2`: the sum that it stands for, and how many of the first terms that takes up."""
    for name in sorted(name for name in last.free if reader.scope.sort(name) == "integer"):
        for count in range(min(len(before), 5), 1, -1):
            for first in (1, 0, 2, 3, -1):
                terms = [substitute(last, {name: number(first + at)}) for at in range(count)]
                if all(same(a, b) for a, b in zip(terms, before[-count:], strict=True)):
                    return bind(op, name, last, number(first), variable(name), hint="k"), count
    return None
