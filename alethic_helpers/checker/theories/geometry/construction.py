"""A figure in coordinates: each is a free parameter, or a formula in earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, variable
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.geometry.vectors import Vector

POINT = r"[A-Z](?:_\w|')*"
_MAX_POINTS = 60


@dataclass(frozen=True)
class Line:
    start: Vector
    direction: Vector
    span: str = "line"  # or segment, ray or extension, which begin and end as the direction does
    names: tuple[str, ...] = ()  # of points that are known to lie on it


@dataclass(frozen=True)
class Circle:
    centre: Vector
    rim: Vector  # one of its points


@dataclass(frozen=True)
class Plane:
    corners: tuple[Vector, ...]


Locus = Line | Circle | Plane


@dataclass(frozen=True)
class Measure:
    kind: str  # length, angle, area or volume
    points: tuple[str, ...]
    value: Term
    square: Term | None = None  # of the value, if that is a polynomial
    provisos: tuple[Term, ...] = ()  # under which it has a value


@dataclass
class Construction:
    is_solid: bool
    has_axes: bool  # some point is given by its coordinates, so that the figure cannot be moved
    points: dict[str, Vector] = field(default_factory=dict)
    loci: dict[str, Locus] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)  # with the range that each is drawn from
    definitions: dict[str, Term] = field(default_factory=dict)  # each a quotient or a square root
    coordinates: set[str] = field(default_factory=set)
    conditions: list[Term] = field(default_factory=list)  # on the parameters
    checks: list[Term] = field(default_factory=list)  # equations that must come out, as that two lines meet
    polygons: list[tuple[str, ...]] = field(default_factory=list)
    strokes: list[tuple[str, ...]] = field(default_factory=list)  # points to join, in a drawing
    feet: list[tuple[str, ...]] = field(default_factory=list)  # a point, its foot, and two points of the line
    corners: list[str] = field(default_factory=list)  # of the solids
    measures: dict[str, Measure] = field(default_factory=dict)
    free_points: int = 0
    has_gap: bool = False  # a line of it was left out


def construction_of(scope: Scope) -> Construction | None:
    return scope.kept.get("construction")


def label_for(name: str, scope: Scope) -> str:
    """The space keeps a point's name from being read as a symbol."""
    label = scope.adopt(f"{name} ")
    scope.kept["measures"][label] = name
    return label


class Builder:
    def __init__(self, figure: Construction, scope: Scope) -> None:
        self.figure, self.scope = figure, scope

    def point(self, name: str) -> Vector:
        if name not in self.figure.points:
            raise BadLine(
                f"the point {name} is not built yet; add a line such as `point {name} : free` above"
            )
        return self.figure.points[name]

    def require(self, *conditions: Term) -> None:
        self.figure.conditions += conditions

    def _new(self, stem: str, name: str = "") -> Term:
        count = len(self.figure.parameters) + len(self.figure.definitions)
        label = label_for(f"{stem}_{{{name or count}}}", self.scope)
        self.figure.coordinates |= {label} if stem in "xyzs" else set()
        return variable(label)

    def parameter(self, kind: str) -> Term:
        own = self._new("t")
        self.figure.parameters[own.name] = kind
        return own

    def root(self, square: Term) -> Term:
        own = self._new("s")
        self.figure.definitions[own.name] = Term("sqrt", square)
        return own

    def free(self, name: str = "") -> Vector:
        """A rigid motion takes the first free point to the origin, the second onto an axis, the third into a plane."""
        figure = self.figure
        size = min(3 if figure.has_axes else figure.free_points, 2 + figure.is_solid)
        figure.free_points += 1
        found = [ZERO] * 3
        for at, axis in enumerate("xyz"[:size]):
            found[at] = self._new(axis, name)
            figure.parameters[found[at].name] = axis
        return self._named(name, tuple(found))

    def place(self, name: str, top: Vector, bottom: Term = ONE) -> Vector:
        """With no name, it is a point that only the construction uses."""
        found = list(top)
        for at, part in enumerate(top):
            if part is not ZERO and (bottom is not ONE or part.op not in ("var", "num")):
                found[at] = self._new("xyz"[at], name)
                self.figure.definitions[found[at].name] = part / bottom
        if bottom.free or bottom is ZERO:
            self.require(Term("ne", ZERO, bottom))
        return self._named(name, tuple(found))

    def _named(self, name: str, point: Vector) -> Vector:
        if name in self.figure.points:
            raise BadLine(f"the point {name} is already built; state more about it as a hypothesis")
        if len(self.figure.points) >= _MAX_POINTS:
            raise BadLine(f"a figure has at most {_MAX_POINTS} points")
        if name:
            self.figure.points[name] = point
        return point

    def join(self, *names: str) -> None:
        self.figure.strokes.append(tuple(filter(None, names)))

    def outline(self, names: Sequence[str]) -> None:
        for at, name in enumerate(names):
            self.join(names[at - 1], name)
