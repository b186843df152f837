"""Lines, circles and planes, the points on them, and where they meet."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, Term, number
from alethic_helpers.checker.theories.geometry.construction import Builder, Circle, Line, Locus, Plane
from alethic_helpers.checker.theories.geometry.vectors import (
    Vector,
    cross,
    dot,
    is_nil,
    is_not_nil,
    minus,
    normal,
    plus,
    square,
    times,
    turned,
)


def lies_on(point: Vector, locus: Locus) -> Term:
    """On the whole line, whatever its span."""
    if isinstance(locus, Line):
        return is_nil(cross(minus(point, locus.start), locus.direction))
    if isinstance(locus, Circle):
        return Term("eq", square(minus(point, locus.centre)), square(minus(locus.rim, locus.centre)))
    return Term("eq", dot(minus(point, locus.corners[0]), axis_of(locus)), ZERO)


def within_span(point: Vector, line: Line) -> list[Term]:
    reach, length = dot(minus(point, line.start), line.direction), square(line.direction)
    ahead, short, beyond = Term("lt", ZERO, reach), Term("lt", reach, length), Term("lt", length, reach)
    return {"line": [], "ray": [ahead], "segment": [ahead, short], "extension": [beyond]}[line.span]


def axis_of(locus: Line | Plane) -> Vector:
    return locus.direction if isinstance(locus, Line) else normal(*locus.corners[:3])


def _keep(build: Builder, name: str, *loci: Locus) -> None:
    for line in (one for one in loci if isinstance(one, Line)):
        build.require(*within_span(build.point(name), line))
        build.join(name, *line.names)


def point_on(build: Builder, name: str, locus: Locus) -> Vector:
    if isinstance(locus, Circle):  # where a chord in any direction ends
        chord = minus(build.free(), locus.rim)
        point = _other_end(build, name, locus.rim, chord, locus)
        build.require(*[is_not_nil(minus(point, locus.rim))] * (locus.rim in build.figure.points.values()))
        return point
    if isinstance(locus, Plane):
        first, *others = locus.corners[:3]
        steps = (times(build.parameter("line"), minus(one, first)) for one in others)
        return build.place(name, plus(first, *steps))
    point = build.place(name, plus(locus.start, times(build.parameter(locus.span), locus.direction)))
    _keep(build, name, locus)
    return point


def _along(build: Builder, name: str, start: Vector, direction: Vector, top: Term, bottom: Term) -> Vector:
    return build.place(name, plus(times(bottom, start), times(top, direction)), bottom)


def _other_end(build: Builder, name: str, end: Vector, direction: Vector, circle: Circle) -> Vector:
    return _along(
        build, name, end, direction, TWO * dot(minus(circle.centre, end), direction), square(direction)
    )


def foot(build: Builder, name: str, point: Vector, locus: Locus, depth: Term = ONE) -> Vector:
    """At twice the depth it is the mirror image."""
    if isinstance(locus, Circle):
        raise BadLine("a foot or a mirror image needs a line or a plane")
    axis = axis_of(locus)
    if isinstance(locus, Plane):
        return _along(
            build, name, point, axis, depth * dot(minus(locus.corners[0], point), axis), square(axis)
        )
    return _along(build, name, point, _towards(point, locus), depth, square(axis))


def _towards(point: Vector, line: Line) -> Vector:
    """From the point to its foot, times the square of the line's direction."""
    away = minus(line.start, point)
    return minus(times(square(line.direction), away), times(dot(away, line.direction), line.direction))


def meeting(build: Builder, name: str, first: Locus, second: Locus, other: str) -> None:
    first, second = (first, second) if isinstance(first, Line) else (second, first)
    if isinstance(second, Circle) and not isinstance(first, Plane):
        _on_circle(build, name, first, second, other)
    elif not isinstance(first, Line) or isinstance(second, Circle):
        raise BadLine("two planes do not meet in a point")
    elif isinstance(second, Plane):
        axis = axis_of(second)
        top = dot(minus(second.corners[0], first.start), axis)
        _along(build, name, first.start, first.direction, top, dot(first.direction, axis))
    else:
        apart, axis = minus(second.start, first.start), cross(first.direction, second.direction)
        upwards = (ZERO, ZERO, ONE) if axis[:2] == (ZERO, ZERO) else axis
        top = dot(cross(apart, second.direction), upwards)
        _along(build, name, first.start, first.direction, top, dot(axis, upwards))
        build.figure.checks += [Term("eq", dot(apart, axis), ZERO)] * build.figure.is_solid
    _keep(build, name, first, second)


def _on_circle(build: Builder, name: str, first: Line | Circle, circle: Circle, other: str) -> None:
    if not other:  # it may be either of the two
        build.require(lies_on(point_on(build, name, first), circle))
        return
    known = build.point(other)
    chord = first.direction if isinstance(first, Line) else turned(minus(first.centre, circle.centre))
    build.figure.checks += [lies_on(known, first), lies_on(known, circle)]
    build.require(is_not_nil(minus(_other_end(build, name, known, chord, circle), known)))
    build.join(name, other)


def perpendicular(build: Builder, point: Vector, locus: Locus) -> Vector:
    if isinstance(locus, Circle):
        raise BadLine("a perpendicular needs a line or a plane")
    if isinstance(locus, Plane):
        return axis_of(locus)
    return _towards(point, locus) if build.figure.is_solid else turned(locus.direction)


def bisector(build: Builder, corners: Sequence[Vector], is_external: bool) -> Vector:
    first, second = (minus(one, corners[1]) for one in corners[::2])
    parts = times(build.root(square(second)), first), times(build.root(square(first)), second)
    return minus(*parts) if is_external else plus(*parts)


def centre(build: Builder, name: str, kind: str, corners: Sequence[Vector]) -> Vector:
    """Of a triangle, from its barycentric weights."""
    if kind == "centroid":
        return build.place(name, plus(*corners), number(len(corners)))
    if len(corners) != 3:
        raise BadLine(f"the {kind} is that of a triangle")
    a, b, c = corners
    build.require(is_not_nil(axis := normal(a, b, c)))
    if kind == "incentre":
        sides = [build.root(square(minus(*pair))) for pair in ((b, c), (c, a), (a, b))]
        return build.place(name, plus(*map(times, sides, corners)), Term("add", *sides))
    u, v = minus(b, a), minus(c, a)
    upwards = (ZERO, ZERO, ONE) if axis[:2] == (ZERO, ZERO) else axis
    if kind == "orthocentre":
        return _along(build, name, a, cross(upwards, minus(u, v)), dot(u, v), dot(axis, upwards))
    step = cross(minus(times(square(u), v), times(square(v), u)), upwards)
    return _along(build, name, a, step, ONE, TWO * dot(axis, upwards))
