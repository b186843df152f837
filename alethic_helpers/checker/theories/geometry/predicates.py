"""What each fact about figures says in coordinates, and the provisos under which it says anything."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.geometry import shapes
from alethic_helpers.checker.theories.geometry.construction import Construction, Line, Locus, Plane
from alethic_helpers.checker.theories.geometry.loci import axis_of, lies_on, within_span
from alethic_helpers.checker.theories.geometry.numbers import plain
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
)
from alethic_helpers.checker.trees import negated

_UNKNOWN = "cannot_lower"


class Translation:
    def __init__(self, figure: Construction, scope: Scope) -> None:
        self.figure, self.names = figure, scope.kept["measures"]
        self.provisos: list[Term] = []

    def of(self, term: Term) -> Term:
        if term.op in ("and", "or"):
            return term.with_args(*map(self.of, term.args))
        if term.op == "not":
            return negated(self.of(term.args[0]))
        if term.op == "said":
            return Term("and", *self._said(term.name, *term.args))
        if term.op not in ("eq", "ne", "lt", "le"):
            raise Unsure(_UNKNOWN, what=f"`{term.op}` in a figure")
        for side, other in (term.args, term.args[::-1]):
            length = self.figure.measures.get(side.name) if side.op == "var" and other is ZERO else None
            if (
                length
                and length.kind == "length"
                and (term.op in ("eq", "ne") or (term.op == "lt") == (side is term.args[1]))
            ):
                same = is_nil(minus(*(self.figure.points[name] for name in length.points)))
                return same if term.op in ("eq", "le") else negated(same)
        own = (self.figure.measures[name] for name in sorted(term.free) if name in self.figure.measures)
        self.provisos += [one for measure in own for one in measure.provisos]
        return plain(term)

    def _points(self, thing: Term, least: int = 1, most: int = 60) -> list[Vector]:
        names = [self.names.get(one.name) for one in thing.args]
        if (
            not least <= len(names) <= most
            or not self.figure.points.keys() >= set(names)
            or thing.name == "circle"
        ):
            raise Unsure(_UNKNOWN, what="this fact about such figures")
        return [self.figure.points[name] for name in names]

    def _locus(self, thing: Term) -> Locus:
        if len(thing.args) == 1 and thing.name != "points":
            return self.figure.loci[self.names[thing.args[0].name]]
        points = self._points(thing, 2, 60 if self.figure.is_solid else 2)
        found = Plane(tuple(points)) if points[2:] else Line(points[0], minus(points[1], points[0]))
        self.provisos += [is_not_nil(axis_of(found)), *(lies_on(one, found) for one in points[3:])]
        return found

    def _flat(self, thing: Term) -> Line | Plane:
        if isinstance(found := self._locus(thing), Line | Plane):
            return found
        raise Unsure(_UNKNOWN, what="this fact about a circle")

    def _said(self, kind: str, *things: Term) -> Sequence[Term]:
        first, last = things[0], things[-1]
        if kind in ("parallel", "perpendicular"):
            return self._directions(
                kind, self._flat(first), self._flat(last), "vector" in (first.name, last.name)
            )
        if kind in ("congruent", "similar"):
            return self._alike(
                kind, self._points(first, 2), self._points(last, len(first.args), len(first.args))
            )
        if kind == "in":
            inner = None if first.name == "points" else self._flat(first)
            points = (
                inner.corners
                if isinstance(inner, Plane)
                else (inner.start, plus(inner.start, inner.direction))
                if inner
                else self._points(first)
            )
            return [lies_on(one, self._locus(last)) for one in points]
        if things[1:]:
            return self._position(kind, first, last)
        return self._shape(kind.removeprefix("a "), self._points(first, 3))

    def _directions(
        self, kind: str, first: Line | Plane, second: Line | Plane, are_vectors: bool
    ) -> list[Term]:
        first, second = (first, second) if isinstance(first, Line) else (second, first)
        axes, is_mixed = (axis_of(first), axis_of(second)), type(first) is not type(second)
        found = [is_nil(cross(*axes)) if (kind == "parallel") != is_mixed else Term("eq", dot(*axes), ZERO)]
        if kind == "parallel" and not are_vectors:
            start = first.start if isinstance(first, Line) else first.corners[0]
            if isinstance(second, Plane):
                return [*found, negated(lies_on(start, second))]
            # Books differ on whether a line is parallel to itself.
            self.provisos.append(
                is_not_nil((*cross(minus(start, second.start), second.direction), *cross(*axes)))
            )
        return found

    def _alike(self, kind: str, first: list[Vector], second: list[Vector]) -> list[Term]:
        """Corners correspond in the order in which they are named."""
        self.provisos += [is_not_nil(normal(*one[:3])) for one in (first, second) if one[2:]]
        sides = list(
            zip(
                *([square(minus(*pair)) for pair in combinations(one, 2)] for one in (first, second)),
                strict=True,
            )
        )
        if kind == "congruent":
            return [Term("eq", a, b) for a, b in sides]
        return [Term("eq", a * sides[0][1], b * sides[0][0]) for a, b in sides[1:]]

    def _position(self, kind: str, subject: Term, place: Term) -> list[Term]:
        if "side" in kind:
            flat, (first, *others) = self._flat(place), self._points(subject, 2, 60 if "same" in kind else 2)

            def height(point: Vector) -> Vector:
                if isinstance(flat, Plane):
                    return (dot(minus(point, flat.corners[0]), axis_of(flat)),)
                return cross(minus(point, flat.start), flat.direction)

            products = [dot(height(first), height(one)) for one in others]
            return [Term("lt", ZERO, one if "same" in kind else -one) for one in products]
        start, end = self._points(place, 2, 2)
        (point,), line = self._points(subject, 1, 1), Line(start, minus(end, start), "segment")
        if kind == "the midpoint of":
            return [is_nil(minus(times(TWO, point), plus(start, end)))]
        self.provisos += [is_not_nil(minus(point, one)) for one in (start, end)]
        return [lies_on(point, line), *within_span(point, line)]

    def _shape(self, kind: str, points: list[Vector]) -> list[Term]:
        a, b, c, *others = points
        if kind == "collinear":
            return [is_nil(normal(*three)) for three in combinations(points, 3)]
        proper, axis = is_not_nil(normal(a, b, c)), normal(a, b, c)
        flat = [lies_on(one, Plane((a, b, c))) for one in others if self.figure.is_solid]
        if kind == "convex":
            return [proper, *flat, *shapes.is_convex(points)]
        if kind == "coplanar":
            return [lies_on(four[3], Plane(four[:3])) for four in combinations(points, 4)]
        if kind == "concyclic":
            u, v = minus(b, a), minus(c, a)
            upwards = axis if self.figure.is_solid else (ZERO, ZERO, ONE)
            step = cross(minus(times(square(u), v), times(square(v), u)), upwards)
            found = [
                *flat,
                *(
                    Term("eq", dot(axis, upwards) * square(minus(one, a)), dot(step, minus(one, a)))
                    for one in others
                ),
            ]
        elif len(points) == 4 - (kind == "equilateral"):
            found = [
                *(is_nil(minus(plus(a, c), plus(b, one))) for one in others),
                *shapes.is_special(kind, points),
            ]
        else:
            raise Unsure(_UNKNOWN, what="this fact about such figures")
        self.provisos.append(proper)
        return found
