"""Reads the lines of a construction: `points`, `point`, `line`, `circle` and `plane`."""

from __future__ import annotations

import re
import unicodedata
from copy import copy
from dataclasses import fields, replace

from alethic_helpers.checker.claims.declarations import COMMA, BadLine
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, Rejected, Term, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.report import Problem
from alethic_helpers.checker.syntax.conditions import as_relations
from alethic_helpers.checker.syntax.cursor import Grammar, Setting
from alethic_helpers.checker.syntax.reader import Reader
from alethic_helpers.checker.syntax.readings import read_link
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories import algebra, functions, quantities
from alethic_helpers.checker.theories.geometry import loci, shapes
from alethic_helpers.checker.theories.geometry.configurations import Pool
from alethic_helpers.checker.theories.geometry.construction import (
    POINT,
    Builder,
    Circle,
    Construction,
    Line,
    Locus,
    Plane,
)
from alethic_helpers.checker.theories.geometry.numbers import known_of, plain
from alethic_helpers.checker.theories.geometry.vectors import (
    Vector,
    dot,
    is_not_nil,
    minus,
    normal,
    plus,
    times,
    turned,
)
from alethic_helpers.checker.trees import conjuncts
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import split_display
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import tokenize

KEYWORDS = ("points", "point", "line", "circle", "plane")
_PATTERNS = {
    "P": POINT,
    "PP": f"(?:{POINT} ?){{2}}",
    "PPP": f"(?:{POINT} ?){{3}}",
    "Ps": f"(?:{POINT} ?){{3,}}",
    "any": ".+?",
}
_IN_SPACE = re.compile(rf"\b(?:{'|'.join(shapes.SOLIDS)}|plane|space)\b|^at \((?:[^,]*,){{2}}")
_POINT_FORMS = (
    "free, on segment AB, midpoint of AB, foot of P on AB, intersection of AB and CD, reflection of P in AB, "
    "along AB by 2/3, inside ABC, centroid of ABC, off plane ABC or at (1, 2)"
)
_NUMBERS = (quantities.THEORY, algebra.THEORY, functions.THEORY)
_GRAMMAR = Grammar(
    {token: (notation,) for theory in _NUMBERS[::-1] for token, notation in theory.notation},
    tuple(suffix for theory in _NUMBERS for suffix in theory.suffixes),
)


def plain_name(text: str) -> str:
    """However its subscripts, primes and commas were typed."""
    text = unicodedata.normalize("NFKC", text).replace("′", "'").replace("、", ",")
    return re.sub(r"(?<=[A-Z])(?=\d)", "_", re.sub(r"_\{(\w)\}", r"_\1", text))


def _match(form: str, text: str) -> tuple[str, ...]:
    """In a form, <P> is a point, <PP> two, <Ps> three or more, and <any> any words."""
    match = re.fullmatch(re.sub(r"<(\w+)>", lambda found: f"({_PATTERNS[found[1]]})", form), text)
    return match.groups("") if match else ()


class _Reader(Builder):
    def points_in(self, text: str) -> list[Vector]:
        return [self.point(name) for name in re.findall(POINT, text)]

    def number(self, latex: str) -> Term:
        """Its symbols become parameters of the figure, with what is declared of them."""
        setting = Setting(self.scope, _GRAMMAR, 0)
        found = plain(Reader(tokenize(latex), setting).whole())
        waiting = sorted(found.free)
        for name in (one for one in waiting if one not in self.figure.parameters):
            self.figure.parameters[name], self.scope.kept["measures"][name] = "symbol", name
            formulas = (
                one
                for text in self.scope.by_label[name].conditions
                for one in as_relations(text, self.scope, 0)
            )
            links = (link for one in formulas for link in split_display(tokenize(one)).links)
            own = [plain(part) for link in links for part in conjuncts(read_link(link, setting).claim)]
            self.require(*known_of(variable(name), self.scope), *own)
            waiting += sorted(frozenset().union(*(one.free for one in own)))
        return found

    def locus(self, text: str) -> Locus:
        text = text.strip()
        if (name := re.sub(r"^(?:line|circle|plane) ", "", text)) in self.figure.loci:
            return self.figure.loci[name]
        if found := _match("plane <Ps>", text):
            return self.plane(found[0])
        return self.circle(text[7:]) if text.startswith("circle ") else self.line(text)

    def plane(self, text: str) -> Plane:
        if len(corners := self.points_in(text)) < 3:
            raise BadLine("a plane is given by three of its points")
        plane = Plane(tuple(corners))
        self.require(is_not_nil(loci.axis_of(plane)))
        self.figure.checks += [loci.lies_on(one, plane) for one in corners[3:]]
        return plane

    def line(self, text: str) -> Line:
        line = self._line(text.removeprefix("line "))
        self.require(is_not_nil(line.direction))
        return line

    def _line(self, text: str) -> Line:
        if found := _match("(?:(segment|ray|extension) (?:of )?)?<PP>", text):
            start, end = self.points_in(found[1])
            return Line(start, minus(end, start), found[0] or "line", tuple(re.findall(POINT, found[1])))
        if found := _match("through <P> (parallel|perpendicular) to <any>", text):
            start, other = self.point(found[0]), self.locus(found[2])
            if found[1] == "perpendicular":
                return Line(start, loci.perpendicular(self, start, other), names=found[:1])
            if isinstance(other, Line):
                return Line(start, other.direction, names=found[:1])
        if (found := _match("perpendicular bisector of <PP>", text)) and not self.figure.is_solid:
            start, end = self.points_in(found[0])
            return Line(self.place("", plus(start, end), TWO), turned(minus(end, start)))
        if found := _match("(external )?bisector of <PPP>", text):
            corners, vertex = self.points_in(found[1]), re.findall(POINT, found[1])[1]
            return Line(corners[1], loci.bisector(self, corners, bool(found[0])), names=(vertex,))
        if (found := _match("tangent to <any> at <P>", text)) and isinstance(
            circle := self.locus(found[0]), Circle
        ):
            self.figure.checks.append(loci.lies_on(start := self.point(found[1]), circle))
            return Line(start, turned(minus(start, circle.centre)), names=found[1:])
        raise BadLine(
            f"`{text}` is no line, circle or plane; write AB, through A parallel to BC, through A perpendicular to BC, "
            "perpendicular bisector of AB, bisector of BAC, tangent to c at A, plane ABC, or a declared name"
        )

    def circle(self, text: str) -> Circle:
        if self.figure.is_solid:
            raise BadLine("circles are built only in the plane")
        if found := _match("centre <P> through <P>", text):
            centre, rim = map(self.point, found)
        elif found := _match("centre <P> radius <any>", text):
            centre, radius = self.point(found[0]), self.number(found[1])
            rim = self.place("", plus(centre, (radius, ZERO, ZERO)))
            self.require(Term("lt", ZERO, radius))
        elif found := _match("diameter <PP>", text):
            rim, other = self.points_in(found[0])
            centre = self.place("", plus(rim, other), TWO)
        elif found := _match("(through |incircle of )?<PPP>", text):
            corners = self.points_in(found[1])
            is_inside = found[0].startswith("incircle")
            centre = loci.centre(self, "", "incentre" if is_inside else "circumcentre", corners)
            rim = (
                loci.foot(self, "", centre, Line(corners[0], minus(*corners[:2])))
                if is_inside
                else corners[0]
            )
        else:
            raise BadLine(
                "write centre O through A, centre O radius r, diameter AB, through ABC or incircle of ABC"
            )
        self.require(is_not_nil(minus(rim, centre)))
        self.figure.loci[text] = circle = Circle(centre, rim)
        return circle

    def new_point(self, name: str, text: str) -> None:
        if text in ("free", "in space"):
            self.free(name)
        elif _match("on <PP>", text):
            raise BadLine(
                f"say whether it is `on segment {text[3:]}`, `on ray`, `on line` or `on extension of`"
            )
        elif found := _match("on <any>", text):
            loci.point_on(self, name, self.locus(found[0]))
        elif found := _match("midpoint of (?:segment )?<PP>", text):
            self.place(name, plus(*self.points_in(found[0])), TWO)
            self.join(name, *re.findall(POINT, found[0]))
        elif found := _match("along <PP> by <any>", text):
            start, end = self.points_in(found[0])
            self.place(name, plus(start, times(self.number(found[1]), minus(end, start))))
            self.join(name, *re.findall(POINT, found[0]))
        elif found := _match("reflection of <P> in <P>", text):
            self.place(name, minus(times(TWO, self.point(found[1])), self.point(found[0])))
            self.join(name, *found)
        elif found := _match("(foot|reflection) of <P> (?:on|in) <any>", text):
            locus, is_foot = self.locus(found[2]), found[0] == "foot"
            loci.foot(self, name, self.point(found[1]), locus, ONE if is_foot else TWO)
            self.join(name, found[1])
            if is_foot and isinstance(locus, Line):
                self.join(name, *locus.names)
                self.figure.feet.append((found[1], name, *locus.names))
        elif found := _match("intersection of <any> and <any>(?: other than <P>)?", text):
            loci.meeting(self, name, self.locus(found[0]), self.locus(found[1]), found[2])
        elif found := _match("(centroid|circumcentre|incentre|orthocentre) of <Ps>", text):
            loci.centre(self, name, found[0], self.points_in(found[1]))
        elif (found := _match("centre of <any>", text)) and isinstance(
            circle := self.locus(found[0]), Circle
        ):
            self.place(name, circle.centre)
        else:
            self._placed_otherwise(name, text)

    def _placed_otherwise(self, name: str, text: str) -> None:
        if found := _match("inside <Ps>", text):
            corners = self.points_in(found[0])
            weights = [self.parameter("segment") for _ in corners]
            self.require(*(Term("lt", ZERO, one) for one in weights))
            self.place(name, plus(*map(times, weights, corners)), Term("add", *weights))
        elif found := _match("off plane <Ps>", text):
            corners = list(self.plane(found[0]).corners)
            self.require(Term("ne", ZERO, dot(minus(self.free(name), corners[0]), normal(*corners[:3]))))
        elif found := _match(r"at \(<any>\)", text):
            parts = [self.number(" ".join(one)) for one in split_at(tokenize(found[0]), COMMA)[0]]
            if len(parts) not in (2, 3):
                raise BadLine("a point has two or three coordinates")
            self.place(name, (*parts, ZERO)[:3])
        else:
            raise BadLine(f"write {_POINT_FORMS}")

    def read(self, setup: Setup) -> None:
        names, text = [one.strip(" $") for one in plain_name(setup.head).split(",")], _words(setup)
        if setup.keyword in ("line", "circle", "plane"):
            name = plain_name("".join(tokenize(names[0].removeprefix("\\odot"))))
            if names[1:] or name in self.figure.loci:
                raise BadLine(f"give one {setup.keyword} a name that is not yet taken")
            self.figure.loci[name] = getattr(self, setup.keyword)(text)
            return
        names = re.findall(POINT, joined := "".join(names).replace(" ", "").replace("-", ""))
        if "".join(names) != joined or len(set(names)) < len(names):
            raise BadLine("name each point once, by a capital letter, as A, B_1 or C'")
        if text in shapes.POLYGONS:
            shapes.polygon(self, names, text)
        elif text in shapes.SOLIDS:
            shapes.solid(self, names, text)
        elif setup.keyword == "points" and not re.match("free|in space|on |inside |intersection ", text):
            raise BadLine(f"write free, or one of {', '.join((*shapes.POLYGONS, *shapes.SOLIDS))}")
        else:
            for at, name in enumerate(names):
                self.new_point(name, text)
                self.require(*(is_not_nil(minus(self.point(name), self.point(one))) for one in names[:at]))


def _words(setup: Setup) -> str:
    text = re.sub(r"center\b", "centre", plain_name(setup.body)) or "free"
    head, formula = re.match(r"(.*?(?:^at |\bby |\bradius |$))(.*)", text).groups()  # type: ignore[union-attr]
    head = re.sub(
        r"\$|,|\bthe\b|\\(?:angle|triangle|odot)\b|\b(?:angle|triangle)(?= \$?[A-Z])|(?<=\w) (?:triangle|quadrilateral|polygon)$",
        " ",
        head,
    )
    return " ".join(f"{head} {formula.replace('$', '')}".split())


def _tried(figure: Construction, setup: Setup, scope: Scope) -> Construction:
    """A line that fails leaves the figure as it was."""
    grown = replace(figure, **{one.name: copy(getattr(figure, one.name)) for one in fields(figure)})
    try:
        _Reader(grown, scope).read(setup)
        if (grown.conditions, grown.checks) != (figure.conditions, figure.checks) and not Pool(grown).first():
            raise BadLine("it cannot be built: in no figure that the lines above allow is there such a thing")
        return grown
    except (BadLine, AlethicError, Unsure, Rejected) as error:
        scope.problems.append(Problem(setup.line, str(error.reason if isinstance(error, Unsure) else error)))
        return replace(figure, has_gap=True)


def declare(scope: Scope) -> None:
    if not (setups := scope.active(KEYWORDS)):
        return
    is_solid = any(one.keyword == "plane" or _IN_SPACE.search(_words(one)) for one in setups)
    figure, scope.kept["measures"] = (
        Construction(is_solid, any(_words(one).startswith("at ") for one in setups)),
        {},
    )
    for setup in setups:
        figure = _tried(figure, setup, scope)
    scope.kept["construction"], scope.kept["pools"] = figure, {}
