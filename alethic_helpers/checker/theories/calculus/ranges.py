"""The ways to write an integral, a sum, a product and a limit."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.checker.kernel.terms import INFINITY, Term, bind, number
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import reach
from alethic_helpers.checker.syntax.approach import WHOLE, read_approach
from alethic_helpers.checker.syntax.cursor import ONE_TOKEN, Cursor, Notation, label_of
from alethic_helpers.checker.syntax.shapes import each
from alethic_helpers.checker.trees import names
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, depth_change, to_latex

_AFTER_DIFFERENTIAL = ("", "d", "}", "+", "-", "\\int", ")", "]")


def _bound(reader: Cursor, op: str, dummy: Term, body: Term, *rest: Term) -> Term:
    return each(body, lambda part: bind(op, dummy.name, reader.commuting(part), *rest, hint=label_of(dummy)))


def _find_differential(reader: Cursor) -> tuple[int, int, int]:
    """Where this integral's `dx` starts, counted from the cursor; its length; and its depth in brackets."""
    inner_integrals = depth = ahead = 0
    while token := reader.peek(ahead):
        if token == "\\frac" and (length := _derivative_length(reader, ahead)):
            ahead += length
            continue
        depth += depth_change(token)
        inner_integrals += token == "\\int"
        length = (
            reader.name_length(ahead + 1) if token == "d" and reader.peek(ahead - 1) not in ("_", "^") else 0
        )
        if length and (
            not reader.lookup(["d"]) or reader.peek(ahead + 1 + length) in _AFTER_DIFFERENTIAL or not ahead
        ):
            if not inner_integrals:
                return ahead, length + 1, depth
            inner_integrals -= 1
        ahead += 1
    raise Unsure("no_differential")


def _derivative_length(reader: Cursor, ahead: int) -> int:
    probe = reader.ahead(ahead + 1)
    top, bottom = probe.argument(), probe.argument()
    return probe.at + 1 if top[:1] == bottom[:1] == ["d"] and bottom[1:] else 0


def _integral(reader: Cursor) -> Term:
    reader.take()
    lower, upper = reader.scripts()
    if bool(lower) != bool(upper):
        raise Unsure("region")
    ahead, length, depth = _find_differential(reader)
    start = reader.at + ahead
    name = reader.tokens[start + 1 : start + length]

    def body() -> Term:
        if ahead and not depth:
            tokens, reader.at = reader.tokens[reader.at : start], start + length
            return reader.read(tokens[:-1] if tokens[-1] == "\\cdot" else tokens)
        original = reader.tokens
        reader.tokens = [*original[:start], *[ONE_TOKEN] * length, *original[start + length :]]
        value = reader.term()
        reader.tokens = original
        if reader.at <= start:
            raise Unsure("unclear_reach", name="\\int")
        return value

    if not lower:
        by = reader.read(name)
        if by.op != "var" or "#" in by.name:
            raise Unsure("indefinite_integrals")
        reader.notes.indefinite.add(by.name)
        reader.notes.variables.add(by.name)
        return each(body(), lambda part: Term("primitive", reader.commuting(part), by))
    ends = [reader.number(split_at(end, frozenset("="))[0][-1]) for end in (lower, upper)]
    declaration = reader.lookup(name)
    with reader.binding(name, is_whole=False) as dummy:
        value = body()
    if declaration and declaration.arguments:
        reader.doubt("integral_over_function", name=to_latex(name))
        if any(
            reader.scope.by_label[label].arguments == declaration.arguments
            for label in names(value) & reader.scope.by_label.keys()
        ):
            raise Unsure("integral_over_function", name=to_latex(name))  # the others move along with it
    return _bound(reader, "int", dummy, value, *ends)


def _repeated(reader: Cursor) -> Term:
    sign = reader.take()
    lower, upper = reader.scripts()
    parts = split_at(lower, frozenset("="))[0]
    if len(parts) != 2 or not upper or not reader.is_one_name(parts[0]):
        raise Unsure("needs_limits", name=sign)
    ends = [reader.number(end) for end in (parts[1], upper)]
    with reader.binding(parts[0], is_whole=True) as index:
        return _bound(reader, sign[1:], index, reach.body(reader, parts[0], sign), *ends)


def _limit(reader: Cursor) -> Term:
    reader.take()
    parts: Sequence[list[Token]] = split_at(reader.scripts()[0], frozenset(["\\to"]))[0]
    if len(parts) != 2 or not reader.is_one_name(parts[0]):
        raise Unsure("limit_variable")
    point, side = read_approach(reader, parts[0], parts[1])
    what = reason("whole_variable", name=to_latex(parts[0]))
    if point is INFINITY and not reader.lookup(parts[0]) and reader.is_second_reading(what, is_remote=True):
        side = WHOLE
    with reader.binding(parts[0], is_whole=side == WHOLE) as dummy:
        body = reach.body(reader, parts[0], "\\lim")
    if dummy.name not in body.free and names(body):
        reader.notes.flat = reason("flat", name=min(names(body)), by=label_of(dummy))
    return _bound(reader, "lim", dummy, body, point, number(side))


NOTATION: list[tuple[str, Notation]] = [
    ("\\int", _integral),
    ("\\sum", _repeated),
    ("\\prod", _repeated),
    ("\\lim", _limit),
]
