"""Vectors and matrices. They are lowered to their entries as they are read, so they need no search of their own."""

from __future__ import annotations

import re

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.names import vector_named
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.theories.theory import Theory
from alethic_helpers.checker.trees import joined, names
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token

_AXIS = re.compile(r"(?:\\hat|\\mathbf|\\vec|[{}])+(?:([xyzijk])|\\([ij])math|e\}?_([xyz123]))\}?")


def _matrix(reader: Cursor) -> Term:
    is_determinant = reader.peek() == "\\begin{vmatrix}"
    rows = [
        split_at(row, frozenset("&"))[0] for row in split_at(reader.enclosed(), frozenset(["\\\\"]))[0] if row
    ]
    if len({len(row) for row in rows}) != 1 or (is_determinant and len(rows) != len(rows[0])):
        raise Unsure("shapes_differ")
    entries = [[reader.number(cell) for cell in row] for row in rows]
    return shapes.determinant(entries) if is_determinant else shapes.matrix(entries)


def _of_matrix(reader: Cursor) -> Term | None:
    name, value = reader.take(), reader.factor() if reader.peek() not in ("(", "[") else reader.primary()
    if not shapes.is_square(value):
        return None
    rows = shapes.rows_of(value)
    if reader.starts_factor() and reader.peek() not in ("\\det", "\\tr", "\\Tr"):
        reader.doubt("unclear_reach", name=name)
    return (
        shapes.determinant(rows)
        if name == "\\det"
        else joined("add", (row[at] for at, row in enumerate(rows)))
    )


def _nabla(reader: Cursor) -> Term | None:
    """In Cartesian coordinates only."""
    if not (
        reader.accept("\\nabla") or reader.accept("\\vec", "\\nabla") or reader.accept("\\mathbf", "\\nabla")
    ):
        return None
    sign = (
        "^2" if reader.accept("^", "2") else reader.take() if reader.peek() in ("\\cdot", "\\times") else ""
    )
    body = shapes.each(reader.factor(), reader.commuting)
    if not all(reader.lookup([axis]) for axis in "xyz"):
        raise Unsure("nabla_coordinates")
    axes = [reader.read([Token(axis)]) for axis in "xyz"]
    labels = {axis.name for axis in axes}
    if any(axis.op != "var" for axis in axes):
        raise Unsure("nabla_coordinates")
    if names(body) and labels.isdisjoint(body.free):
        reader.notes.flat = reason("flat", name=min(names(body)), by="x, y, z")
    reader.notes.variables |= labels
    for part in body.args if shapes.is_matrix(body) else [body]:
        reader.notes.differentiated.update(
            (part.name, by) for by in labels if part.op == "var" and part not in axes
        )
    if sign == "^2":
        return shapes.each(
            body, lambda part: joined("add", (slope(slope(part, axis), axis) for axis in axes))
        )
    if not sign:
        return shapes.vector([slope(shapes.scalar(body), axis) for axis in axes])
    if not shapes.is_matrix(body) or body.name != "3x1":
        raise Unsure("shapes_differ")
    field = body.args
    if sign == "\\cdot":
        return joined("add", map(slope, field, axes))
    return shapes.vector(
        [slope(field[at - 1], axes[at - 2]) - slope(field[at - 2], axes[at - 1]) for at in range(3)]
    )


def _implied(reader: Cursor) -> Term | None:
    """What needs no declaration: p and p_x beside a vector p, the zero vector, and a unit vector along an axis."""
    if reader.accept("\\vec", "0") or reader.accept("\\mathbf", "0"):
        return ZERO
    length = reader.name_length()
    name = reader.tokens[reader.at : reader.at + length]
    axis = name[-1] if name[-2:-1] == ["_"] and name[-1] in ("x", "y", "z") else ""
    if length and (vector := vector_named(reader, name[:-2] if axis else name)):
        reader.at += length
        value = reader.read_name(vector.name)
        return value.args["xyz".index(axis)] if axis else shapes.magnitude(value, reader.scope.is_real(value))
    for length in range(7, 1, -1):
        written = "".join(reader.tokens[reader.at : reader.at + length])
        match = _AXIS.fullmatch(written)
        if match and written.count("{") == written.count("}") and ("hat" in written or match[3]):
            reader.at = min(reader.at + length, len(reader.tokens))
            along = "xyzijk123".index(match[match.lastindex or 0]) % 3
            return shapes.vector([ONE if at == along else ZERO for at in range(3)])
    return None


THEORY = Theory(
    notation=[
        *((f"\\begin{{{kind}matrix}}", _matrix) for kind in "pbv"),
        *((name, _of_matrix) for name in ("\\det", "\\tr", "\\Tr")),
        *((token, _nabla) for token in ("\\nabla", "\\vec", "\\mathbf")),
        ("", _implied),
    ]
)
