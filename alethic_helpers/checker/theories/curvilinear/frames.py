"""The unit vectors of cylindrical and spherical coordinates, by their Cartesian components."""

from __future__ import annotations

import re
from dataclasses import dataclass

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.names import vector_named
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.linear.nabla import Frame, cartesian, nabla
from alethic_helpers.notation.tokens import Token

_CURVED = ("spherical", "cylindrical")
_UNIT = re.compile(r"(?:\\hat|\\mathbf|\\vec|\{)+(?:[eu]\}*_)?(\\?[A-Za-z]+)\}*")


@dataclass(frozen=True)
class System:
    kind: str
    names: tuple[Token, ...]


def declare(scope: Scope) -> None:
    for setup in scope.active(["coordinates"]):
        with scope.reading(setup):
            names = setup.names
            if setup.body and (
                setup.body not in _CURVED or len(names) != 3 or any(len(one) != 1 for one in names)
            ):
                raise BadLine(
                    "write `coordinates r, \\theta, \\phi : spherical`, or `s, \\phi, z : cylindrical`"
                )


def system_of(reader: Cursor) -> System | None:
    setups = reader.scope.active(["coordinates"], reader.setting.display) if reader.scope.setups else []
    found = (
        System(one.body, tuple(name[0] for name in one.names))
        for one in setups
        if one.body in _CURVED and len(one.names) == 3
    )
    return next(found, None)


def frame_of(reader: Cursor) -> Frame:
    system = system_of(reader)
    if not system:
        return cartesian(reader)
    axes = first, second, third = [reader.number([name]) for name in system.names]
    angle = third if system.kind == "spherical" else second
    cos, sin = Term("cos", angle), Term("sin", angle)
    around = shapes.vector([-sin, cos, ZERO])
    if system.kind == "cylindrical":
        return Frame(
            axes,
            [ONE, first, ONE],
            [shapes.vector([cos, sin, ZERO]), around, shapes.vector([ZERO, ZERO, ONE])],
        )
    up, out = Term("cos", second), Term("sin", second)
    units = [shapes.vector([out * cos, out * sin, up]), shapes.vector([up * cos, up * sin, -out]), around]
    return Frame(axes, [ONE, first, first * out], units)


def position(reader: Cursor, system: System) -> Term:
    frame = frame_of(reader)
    radial = shapes.multiply(frame.axes[0], frame.units[0])
    return (
        radial
        if system.kind == "spherical"
        else shapes.add([radial, shapes.multiply(frame.axes[2], frame.units[2])])
    )


def curved_nabla(reader: Cursor) -> Term | None:
    return nabla(reader, frame_of) if system_of(reader) else None


def implied(reader: Cursor) -> Term | None:
    """The unit vectors, a vector's components along them, the position, and x, y and z."""
    system = system_of(reader)
    if not system:
        return None
    for length in range(8, 1, -1):
        tokens = reader.tokens[reader.at : reader.at + length]
        match = _UNIT.fullmatch(written := "".join(tokens))
        is_unit = match and written.count("{") == written.count("}") and ("hat" in written or "_" in written)
        if match and is_unit and match[1] in system.names and tokens[-1] in (match[1], "}"):
            reader.at += len(tokens)
            return frame_of(reader).units[system.names.index(Token(match[1]))]
    if reader.accept("\\vec", "r") or reader.accept("\\mathbf", "r"):
        return position(reader, system)
    if (
        reader.peek(1) == "_"
        and reader.peek(2) in system.names
        and (vector := vector_named(reader, [reader.peek()]))
    ):
        at = system.names.index(reader.peek(2))
        reader.at += 3
        return shapes.multiply(reader.read_name(vector.name), frame_of(reader).units[at], "\\cdot")
    if reader.peek() in ("x", "y", "z") and reader.peek(1) not in ("_", "'"):
        return position(reader, system).args["xyz".index(reader.take())]
    return None
