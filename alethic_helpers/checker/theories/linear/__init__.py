"""Vectors and matrices. They are lowered to their entries as they are read, so they need no search of their own."""

from __future__ import annotations

import re

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.names import vector_named
from alethic_helpers.checker.theories.linear.nabla import nabla
from alethic_helpers.checker.theories.theory import Theory
from alethic_helpers.checker.trees import joined
from alethic_helpers.notation.segments import split_at

_AXIS = re.compile(r"(?:\\hat|\\mathbf|\\vec|[{}])+(?:([xyzijk])|\\([ij])math|e\}?_([xyz123]))\}?")


def _matrix(reader: Cursor) -> Term:
    is_determinant = reader.peek() == "\\begin{vmatrix}"
    rows = [
        split_at(row, frozenset("&"))[0] for row in split_at(reader.enclosed(), frozenset(["\\\\"]))[0] if row
    ]
    if len({len(row) for row in rows}) != 1 or (is_determinant and len(rows) != len(rows[0])):
        raise Unsure("shapes_differ")
    entries = [[shapes.each(reader.read(cell), reader.commuting) for cell in row] for row in rows]
    value = shapes.blocks(entries)
    return shapes.determinant(shapes.rows_of(value)) if is_determinant else value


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
        *((token, nabla) for token in ("\\nabla", "\\vec", "\\mathbf")),
        ("", _implied),
    ]
)
