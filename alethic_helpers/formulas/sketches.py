"""Chooses a position of a construction that is easy to read, and lays it flat. A point of the drawing is a complex number."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from math import dist
from random import Random

from alethic_helpers.checker.kernel.terms import TRUE, Rejected, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.question import Question, stated
from alethic_helpers.checker.theories.geometry.configurations import Configuration, Pool
from alethic_helpers.checker.theories.geometry.construction import Circle, Construction, Line, construction_of
from alethic_helpers.checker.theories.geometry.numbers import NO_VALUE
from alethic_helpers.checker.theories.geometry.trials import Trials
from alethic_helpers.checker.trees import find, names

Places = Mapping[str, Sequence[float]]
_DEPTH = 0.38 + 0.32j  # where a step away from the viewer goes, as on a blackboard
_STARTS, _NUDGES = 60, 160


@dataclass(frozen=True)
class Sketch:
    points: dict[str, complex]
    segments: list[tuple[complex, complex, bool]]  # and whether it is hidden
    circles: list[tuple[complex, float]] = field(default_factory=list)
    right_angles: list[tuple[complex, complex, complex]] = field(
        default_factory=list
    )  # the vertex is in the middle

    @property
    def box(self) -> tuple[complex, complex]:
        rims = (centre + radius * turn for centre, radius in self.circles for turn in (1 + 1j, -1 - 1j))
        every = [*self.points.values(), *rims, *(end for one in self.segments for end in one[:2])]
        across, up = [one.real for one in every], [one.imag for one in every]
        return complex(min(across), min(up)), complex(max(across), max(up))


def distance(point: complex, start: complex, end: complex) -> float:
    share = ((point - start) / (end - start)).real if end != start else 0
    return abs(point - start - min(1, max(0, share)) * (end - start))


def _hidden(pair: Sequence[str], places: Places, corners: Sequence[str]) -> bool:
    """Whether the way from its middle to the viewer leads through the convex solid of the corners."""
    import numpy

    solid, eye = numpy.array([places[one] for one in corners]), numpy.array([_DEPTH.real, -1, _DEPTH.imag])
    middle, tiny = numpy.mean([places[one] for one in pair], axis=0), 1e-4 * numpy.ptp(solid)
    near, far = 0.0, numpy.inf
    for a, b, c in combinations(solid, 3):
        axis = numpy.cross(b - a, c - a)
        if (length := numpy.linalg.norm(axis)) < tiny * tiny * 1e3:
            continue
        for outwards in (axis / length, -axis / length):
            if max((solid - a) @ outwards) < tiny and (speed := eye @ outwards):
                reach = (a - middle) @ outwards / speed
                near, far = (near, min(far, reach)) if speed > 0 else (max(near, reach), far)
    return bool(near + 30 * tiny < far < numpy.inf)


class Sketcher:
    def __init__(self, figure: Construction, pool: Pool, model: Configuration) -> None:
        self.figure, self.pool, self.model = figure, pool, model
        strokes = list(figure.strokes)
        for measure in figure.measures.values():
            own = measure.points
            strokes += (
                [own[:2], own[1:]]
                if measure.kind == "angle"
                else [(own[at - 1], one) for at, one in enumerate(own)]
            )
        self.strokes = list(dict.fromkeys(tuple(sorted(set(one))) for one in strokes if len(set(one)) > 1))
        self.circles = list(dict.fromkeys(one for one in figure.loci.values() if isinstance(one, Circle)))

    @classmethod
    def of(cls, library: Library) -> Sketcher | None:
        """It shows the hypotheses, and each segment that the text speaks of."""
        scope, steps = library.scope, library.claims.steps
        if not (figure := construction_of(scope)) or len(figure.points) < 2:
            return None
        facts: list[Term] = []
        pool = Trials(Question(stated(scope, [], [], TRUE), scope), figure).pool
        for key in (*library.claims.lets, *library.links):
            for reading in filter(None, map(library.readable, library.stated(key))):
                is_plain = not find(("implies", "iff"), reading.claim) and names(reading.claim)
                if is_plain and (key not in library.links or (key in steps and steps[key].rule == "given")):
                    with suppress(Unsure, Rejected):
                        pool = Trials(
                            Question(stated(scope, [], [*facts, reading.claim], TRUE), scope), figure
                        ).pool
                        facts.append(reading.claim)
        return cls(figure, pool, model) if (model := pool.first()) else None

    def best(self) -> Sketch:
        def rated(one: Configuration) -> tuple[float, Configuration, int]:
            views = [self._legibility(self._flat(one, view)) for view in range(self._views)]
            return max(views), one, views.index(max(views))

        chance, score = Random(0), lambda row: row[0]
        best = max(map(rated, islice(self.pool, _STARTS)), key=score)
        for at in range(_NUDGES):
            old, reach = best[1], 0.25 * (1 - at / _NUDGES) + 0.02
            nudged = {
                name: value
                + chance.gauss(0, reach)
                * (old.size / 2 if name in self.figure.coordinates else abs(value) + 0.1)
                * (chance.random() < 0.5)
                for name, value in old.chosen.items()
            }
            with suppress(*NO_VALUE):
                if new := self.pool.moved(
                    Configuration(self.figure, nudged, list(dict.fromkeys(old.equations)))
                ):
                    best = max(best, rated(new), key=score)
        return self._flat(best[1], best[2], True)

    def at(self, witness: Sequence[tuple[str, str]]) -> Sketch | None:
        places = {
            name: [*map(float, value.strip("()").split(",")), 0.0][:3]
            for name, value in witness
            if value.startswith("(")
        }
        if places.keys() != self.figure.points.keys():
            return None
        sketches = [
            self._laid(places, list(self._circles_through(places)), [], view, True)
            for view in range(self._views)
        ]
        return max(sketches, key=self._legibility)

    def _circles_through(self, places: Places) -> Iterator[tuple[complex, complex]]:
        """A witness has only the named points, so a circle is found again from those that lie on it."""
        model = self.model
        for circle in self.circles:
            centre, rim = (tuple(map(model.value, one)) for one in (circle.centre, circle.rim))
            own = [
                complex(*places[name][:2])
                for name, one in model.places.items()
                if abs(dist(one, centre) / dist(rim, centre) - 1) < 1e-6
            ]
            named = [
                complex(*places[name][:2]) for name, one in model.places.items() if dist(one, centre) < 1e-6
            ]
            if named and own:
                yield named[0], own[0]
            elif own[2:]:
                turn = (own[2] - own[0]) / (own[1] - own[0])
                yield own[0] + (own[1] - own[0]) * (turn - abs(turn) ** 2) / (2j * turn.imag), own[0]

    @property
    def _views(self) -> int:
        figure = self.figure
        return 2 * len(figure.polygons[0]) if figure.is_solid and figure.polygons else 1

    def _flat(self, found: Configuration, view: int, is_final: bool = False) -> Sketch:
        def point(vector: Sequence[Term]) -> complex:
            return complex(found.value(vector[0]), found.value(vector[1]))

        lines = [
            (point(one.start), point(one.direction))
            for one in self.figure.loci.values()
            if isinstance(one, Line) and not self.figure.is_solid
        ]
        return self._laid(
            found.places, [(point(one.centre), point(one.rim)) for one in self.circles], lines, view, is_final
        )

    def _laid(
        self,
        places: Places,
        circles: list[tuple[complex, complex]],
        lines: list[tuple[complex, complex]],
        view: int,
        is_final: bool,
    ) -> Sketch:
        figure, ground = self.figure, {name: complex(*one[:2]) for name, one in places.items()}
        turn, is_mirrored = 1 + 0j, False
        corners = [ground[name] for name in figure.polygons[0]] if figure.polygons else []
        if len(circles) == 2 and abs(circles[0][0] - circles[1][0]) > 1e-6:
            corners = [next(iter(ground.values())), circles[0][0], circles[1][0]]
        if corners and (
            figure.is_solid or not figure.has_axes
        ):  # one side lies level, with the rest above it
            apex, start, end = (corners[(view // 2 + at) % len(corners)] for at in range(3))
            turn = abs(end - start) / (end - start) * (-1) ** view if end != start else 1
            is_mirrored = ((apex - start) * turn).imag < 0

        def moved(point: complex) -> complex:
            return (point * turn).conjugate() if is_mirrored else point * turn

        up = -1 if sum(one[2] for one in places.values()) < 0 and not figure.has_axes else 1
        space = {
            name: (moved(ground[name]).real, moved(ground[name]).imag, up * one[2])
            for name, one in places.items()
        }
        points = {
            name: x + (y * _DEPTH + z * 1j if figure.is_solid else y * 1j)
            for name, (x, y, z) in space.items()
        }
        pairs = dict.fromkeys(
            max(combinations(one, 2), key=lambda pair: dist(space[pair[0]], space[pair[1]]))
            for one in self.strokes
        )
        solid = figure.corners or list(places)
        segments = [
            (points[a], points[b], is_final and figure.is_solid and _hidden((a, b), space, solid[:14]))
            for a, b in pairs
        ]
        sketch = Sketch(points, segments, [(moved(centre), abs(rim - centre)) for centre, rim in circles])
        for start, direction in lines:
            shares = [((one - start) / direction).real for one in ground.values()]
            more = 0.15 * (max(shares) - min(shares))
            segments.append(
                (
                    moved(start + (min(shares) - more) * direction),
                    moved(start + (max(shares) + more) * direction),
                    False,
                )
            )
        feet = (one for one in figure.feet if one[2:] and not figure.is_solid)
        return replace(
            sketch,
            right_angles=[
                (
                    points[top],
                    points[foot],
                    max(map(points.__getitem__, ends), key=lambda one: abs(one - points[foot])),
                )
                for top, foot, *ends in feet
            ],
        )

    def _legibility(self, sketch: Sketch) -> float:
        """The least gap between things that are apart. Nothing should look equal, upright or parallel by chance."""
        low, high = sketch.box
        size, points = max((high - low).real / 1.25, (high - low).imag), list(sketch.points.values())
        gaps = [abs(a - b) for a, b in combinations(points, 2)]
        gaps += [1.6 * distance(one, start, end) for one in points for start, end, _ in sketch.segments]
        gaps += [2 * abs(abs(one - centre) - radius) for one in points for centre, radius in sketch.circles]
        for corners in self.figure.polygons[: not self.figure.is_solid]:
            a, b, c = (sketch.points[name] for name in corners[:3])
            sides = sorted((abs(a - b), abs(b - c), abs(c - a)))
            gaps += [
                2.5 * (sides[1] - sides[0]),
                2.5 * (sides[2] - sides[1]),
                2 * abs(sides[2] - abs(complex(*sides[:2]))),
            ]
        gaps += [2 * abs(a[1] - b[1]) for a, b in combinations(sketch.circles, 2)]
        ways = [end - start for start, end, _ in sketch.segments if end != start and not self.figure.polygons]
        gaps += [size * abs((a / b).real * (a / b).imag) / abs(a / b) ** 2 for a, b in combinations(ways, 2)]
        shares = [one / size for one in gaps if one > 1e-4 * size]
        return -sum(one**-3 for one in shares) if size else 0
