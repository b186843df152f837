"""The declarations of what varies, and the ways to write a variation."""

from __future__ import annotations

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import is_name, names
from alethic_helpers.notation.tokens import to_latex


def declare(scope: Scope) -> None:
    for setup in scope.active(("vary", "arbitrary", "decaying")):
        with scope.reading(setup):
            if set(setup.words) - {"fixed ends"}:
                raise BadLine("after the colon may stand `fixed ends`")
            for name in setup.names:
                labels = scope.labelled(name, setup.displays.start if setup.displays else 0)
                if not labels:
                    raise BadLine(f"declare {to_latex(name)} too")
                if setup.keyword == "vary" and _is_composed(labels[0], setup, scope):
                    continue
                scope.kept.setdefault(setup.keyword, set()).update(labels)
                tests = {"vary": [f"\\delta {one}" for one in labels], "arbitrary": labels}.get(
                    setup.keyword, []
                )
                scope.kept.setdefault("tests", {}).update(dict.fromkeys(tests, bool(setup.words)))


def _is_composed(label: str, setup: Setup, scope: Scope) -> bool:
    """A Lagrangian L(q, t) varies through q, and has no variation of its own."""
    return any(list(argument) in setup.names for argument in scope.by_label[label].arguments)


def variation(reader: Cursor) -> Term | None:
    if "vary" not in reader.scope.kept:
        return None
    reader.take()
    value = shapes.each(
        reader.factor() if reader.peek() in ("(", "[", "{", "\\int") else reader.primary(), reader.commuting
    )
    if names(value) and names(value).isdisjoint(reader.scope.kept["vary"]):
        raise Unsure("needs_line", name=f"\\delta {min(names(value))}", line=f"vary {min(names(value))}")
    reader.notes.shows_arguments = True
    return shapes.each(value, lambda part: Term("vary", part))


def by_a_field(reader: Cursor) -> Term | None:
    """δS/δφ(x), and ∂L/∂(∂φ) where a scale or a sign stands before the derivative."""
    if not reader.scope.setups:
        return None
    reader.take()
    top, bottom = reader.argument(), reader.argument()
    if top[:1] == bottom[:1] == ["\\delta"] and "vary" in reader.scope.kept:
        reader.notes.shows_arguments = True
        return Term("functional", reader.number(top[1:]), reader.number(bottom[1:]))
    if (
        top[:1] != ["\\partial"]
        or bottom[:1] != ["\\partial"]
        or not top[1:]
        or bottom[1:2] not in (["("], ["{"])
        or reader.setting.held
    ):
        return None
    by = reader.number(bottom[1:])
    return None if is_name(by) else Term("by", reader.number(top[1:]), by)


def functional_of(reader: Cursor, value: Term) -> Term | None:
    """The [q] of S[q]."""
    if reader.peek() != "[" or value.op != "var" or value.name not in reader.scope.kept.get("vary", ()):
        return None
    inside = reader.ahead().enclosed()
    if not all(token == "," or reader.scope.labelled([token], reader.setting.display) for token in inside):
        return None
    reader.enclosed()
    return value
