"""Polygons and solids. A corner that is already built stays where it is."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.kernel.terms import PI, ZERO, Term, number
from alethic_helpers.checker.theories.geometry import loci
from alethic_helpers.checker.theories.geometry.construction import Builder, Circle, Line, Plane
from alethic_helpers.checker.theories.geometry.vectors import (
    Vector,
    dot,
    is_not_nil,
    minus,
    normal,
    plus,
    square,
    times,
    turned,
)

TRIANGLES = ("triangle", "acute", "obtuse", "equilateral")
PARALLELOGRAMS = ("parallelogram", "rhombus", "rectangle", "square")
POLYGONS = (*TRIANGLES, *PARALLELOGRAMS, "trapezoid", "convex", "cyclic", "regular")
PRISMS = {
    "prism": "convex",
    "right prism": "convex",
    "parallelepiped": "parallelogram",
    "box": "rectangle",
    "cube": "square",
}
SOLIDS = ("tetrahedron", "pyramid", *PRISMS)


def is_convex(corners: Sequence[Vector]) -> list[Term]:
    """Each side has the other corners on one hand."""
    axis = normal(*corners[:3])
    triples = {
        tuple(sorted(((at - 1) % len(corners), at, other)))
        for at in range(len(corners))
        for other in range(len(corners))
    }
    proper = sorted(one for one in triples if len(set(one)) == 3)
    return [Term("lt", ZERO, dot(normal(*(corners[at] for at in one)), axis)) for one in proper[1:]]


def is_special(kind: str, corners: Sequence[Vector]) -> list[Term]:
    """What makes a triangle or a parallelogram one of this kind."""
    a, b, c = corners[:3]
    angles = [dot(minus(p, q), minus(r, q)) for p, q, r in ((a, b, c), (b, c, a), (c, a, b))]
    even, right = Term("eq", square(minus(a, b)), square(minus(c, b))), Term("eq", angles[0], ZERO)
    return {
        "acute": [Term("lt", ZERO, one) for one in angles],
        "obtuse": [Term("or", *(Term("lt", one, ZERO) for one in angles))],
        "equilateral": [even, Term("eq", square(minus(a, b)), square(minus(a, c)))],
        "rhombus": [even],
        "rectangle": [right],
        "square": [right, even],
    }.get(kind, [])


def polygon(build: Builder, names: Sequence[str], kind: str) -> None:
    size = (
        3
        if kind in TRIANGLES
        else 4
        if kind in (*PARALLELOGRAMS, "trapezoid")
        else min(max(3, len(names)), 12)
    )
    if len(names) != size:
        raise BadLine(f"`{kind}` takes {size} points here")
    figure = build.figure
    if kind == "regular" and size <= 4:
        kind = "equilateral" if size == 3 else "square"
    corners = [figure.points.get(name) or build.free(name) for name in names[: 2 if kind == "regular" else 3]]
    for name in names[len(corners) :]:
        corners.append(
            _regular(build, name, corners, size) if kind == "regular" else _next(build, name, kind, corners)
        )
    build.require(is_not_nil(normal(*corners[:3])), *is_special(kind, corners))
    build.require(*is_convex(corners) if kind in ("convex", "cyclic") else ())
    figure.polygons.append(tuple(names))
    build.outline(names)


def _next(build: Builder, name: str, kind: str, corners: Sequence[Vector]) -> Vector:
    a, b, c = corners[:3]
    if kind in PARALLELOGRAMS:
        return build.place(name, plus(a, minus(c, b)))
    if kind == "trapezoid":
        return loci.point_on(build, name, Line(c, minus(a, b), "ray"))
    if kind == "cyclic":
        if build.figure.is_solid:
            raise BadLine("circles are built only in the plane")
        circle = build.figure.loci.setdefault(
            repr(corners[:3]), Circle(loci.centre(build, "", "circumcentre", corners[:3]), a)
        )
        return loci.point_on(build, name, circle)
    if build.figure.is_solid:
        return loci.point_on(build, name, Plane((a, b, c)))
    return build.figure.points.get(name) or build.free(name)


def _regular(build: Builder, name: str, corners: Sequence[Vector], size: int) -> Vector:
    side, turn = minus(corners[-1], corners[-2]), number(Fraction(2, size)) * PI
    if corners[2:]:
        return build.place(
            name,
            plus(
                corners[-1],
                minus(times(number(2) * Term("cos", turn), side), minus(corners[-2], corners[-3])),
            ),
        )
    if build.figure.is_solid and (build.figure.free_points > 2 or build.figure.has_axes):
        raise BadLine("in space, a regular polygon must be built first")
    build.figure.free_points += 1
    hand = build.parameter("line")
    across = times(Term("sin", turn) * hand / Term("abs", hand), turned(side))
    return build.place(name, plus(corners[-1], times(Term("cos", turn), side), across))


def solid(build: Builder, names: Sequence[str], kind: str) -> None:
    """A pyramid's apex comes first; a prism's base comes before its top."""
    figure, count = build.figure, len(names) // 2
    base, top = (names[:count], names[count:]) if kind in PRISMS else (names[1:], names[:1])
    if len(base) < 3 or (kind in PRISMS and len(top) != count) or (kind == "tetrahedron" and len(base) != 3):
        raise BadLine(f"a {kind} does not have {len(names)} corners")
    if not figure.points.keys() >= set(base) or PRISMS.get(kind, "convex") != "convex":
        polygon(build, base, PRISMS.get(kind, "convex"))
    floor = Plane(tuple(map(build.point, base)))
    figure.checks += [loci.lies_on(one, floor) for one in floor.corners[3:]]
    if kind in ("right prism", "box", "cube"):
        loci.point_on(build, top[0], Line(floor.corners[0], loci.axis_of(floor)))
    rise = minus(figure.points.get(top[0]) or build.free(top[0]), floor.corners[0])
    build.require(Term("ne", ZERO, dot(rise, loci.axis_of(floor))))
    build.require(*[Term("eq", square(rise), square(minus(*floor.corners[:2])))] * (kind == "cube"))
    for name, below in zip(top[1:], floor.corners[1:], strict=False):
        build.place(name, plus(below, rise))
    for at, name in enumerate(base):
        build.join(name, top[at % len(top)])
    build.outline(base)
    build.outline(top)
    figure.corners += names
