"""The gradient, the divergence, the curl and the Laplacian, in any orthogonal coordinates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.slopes import lone_derivative, slope
from alethic_helpers.checker.trees import joined, names
from alethic_helpers.notation.tokens import Token


@dataclass(frozen=True)
class Frame:
    axes: Sequence[Term]
    scales: Sequence[Term]  # the length of a step along each
    units: Sequence[Term]  # vectors, by their Cartesian components


def cartesian(reader: Cursor) -> Frame:
    if not all(reader.lookup([axis]) for axis in "xyz"):
        raise Unsure("nabla_coordinates")
    units = [shapes.vector([ONE if row == at else ZERO for row in range(3)]) for at in range(3)]
    return Frame([reader.read([Token(axis)]) for axis in "xyz"], [ONE] * 3, units)


def _over(value: Term, scale: Term) -> Term:
    return value if scale is ONE else shapes.each(value, lambda part: part if part is ZERO else part / scale)


def nabla(reader: Cursor, frame_of: Callable[[Cursor], Frame] = cartesian) -> Term | None:
    if not (
        reader.accept("\\nabla") or reader.accept("\\vec", "\\nabla") or reader.accept("\\mathbf", "\\nabla")
    ):
        return None
    sign = (
        "^2" if reader.accept("^", "2") else reader.take() if reader.peek() in ("\\cdot", "\\times") else ""
    )
    body = shapes.each(reader.factor(), reader.commuting) if reader.starts_factor() else None
    frame = frame_of(reader)
    labels = {axis.name for axis in frame.axes}
    if any(axis.op != "var" for axis in frame.axes):
        raise Unsure("nabla_coordinates")
    if body and names(body) and labels.isdisjoint(body.free):
        reader.notes.flat = reason("flat", name=min(names(body)), by=", ".join(sorted(labels)))
    reader.notes.variables |= labels
    for part in () if not body else body.args if shapes.is_matrix(body) else [body]:
        reader.notes.differentiated.update(
            (part.name, by) for by in labels if part.op == "var" and part not in frame.axes
        )

    def along(value: Term | None, axis: Term) -> Term:
        if value is None or reader.scope.has_operators(value):
            return lone_derivative(reader, axis) if value is None else lone_derivative(reader, axis) * value
        return shapes.each(value, lambda part: part if part is ZERO else slope(part, axis))

    if sign == "^2":
        volume = joined("mul", (one for one in frame.scales if one is not ONE))
        flows = (
            along(
                along(body, axis)
                if volume is ONE
                else shapes.multiply(volume / (scale * scale), along(body, axis)),
                axis,
            )
            for axis, scale in zip(frame.axes, frame.scales, strict=True)
        )
        return _over(shapes.add(list(flows)), volume)
    if (sign and not body) or (body and bool(sign) != (body.name == "3x1" and shapes.is_matrix(body))):
        raise Unsure("shapes_differ")
    return shapes.add(
        [
            shapes.multiply(_over(unit, scale), along(body, axis), sign)
            for axis, scale, unit in zip(frame.axes, frame.scales, frame.units, strict=True)
        ]
    )
