"""Lengths, angles, areas and vectors between the points of a construction, and the facts that are said of figures."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from alethic_helpers.checker.kernel.terms import Term, number, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.cursor import Cursor, Notation, Setting, Sides
from alethic_helpers.checker.theories.geometry.construction import (
    POINT,
    Circle,
    Construction,
    Line,
    Measure,
    construction_of,
    label_for,
)
from alethic_helpers.checker.theories.geometry.vectors import (
    cross,
    dot,
    is_not_nil,
    minus,
    normal,
    plus,
    square,
)
from alethic_helpers.notation.links import RATIO, RawLink
from alethic_helpers.notation.phrases import KINDS, OF_NUMBERS
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

_SIGNS = {"\\parallel": "parallel", "\\perp": "perpendicular", "\\cong": "congruent", "\\sim": "similar"}
_SIGNS |= dict.fromkeys(("\\in", "\\subset", "\\subseteq"), "in")
_WORDS = re.compile(
    r"\\text\{ *(?:Rt|[平底侧]?面|plane|直线|line|四边形|平行四边形|梯形|矩形|菱形|正方形|[三四]棱锥|-) *\}"
    r"|Rt(?=\\triangle)|[平底侧]?面|四边形|\\(?:triangle|Delta|square|Box)|[-{},]"
)
_AREA = re.compile(r"\\(?:text|operatorname)\{ *[Aa]rea *\}|\\[Aa]rea")


def _corners(tokens: Sequence[Token], figure: Construction) -> list[str]:
    """Empty unless the tokens are nothing but points, and words such as "triangle"."""
    text = _WORDS.sub("", "".join(tokens))
    found = re.findall(POINT, text)
    if "".join(found) != text:
        return []
    if missing := [name for name in found if name not in figure.points]:
        raise Unsure("needs_line", name=missing[0], line=f"point {missing[0]} : ...")
    return found


def _run(reader: Cursor, figure: Construction, most: int) -> list[str]:
    found: list[str] = []
    while len(found) < most and not (found and len(found) == 2 and most != 3 and reader.peek().spaced):
        match = (
            re.match(POINT, "".join(reader.tokens[reader.at : reader.at + 6]))
            if len(reader.peek()) == 1
            else None
        )
        if not match or match[0] not in figure.points:
            break
        found.append(match[0])
        reader.at += len(match[0])
    return found


def _measure(reader: Cursor, name: str, measure: Measure) -> Term:
    label = label_for(name, reader.scope)
    reader.scope.kept["construction"].measures[label] = measure
    return variable(label)


def _length(reader: Cursor, figure: Construction, names: Sequence[str]) -> Term:
    own = square(minus(*(figure.points[one] for one in names)))
    return _measure(reader, "".join(sorted(names)), Measure("length", tuple(names), Term("sqrt", own), own))


def _angle(reader: Cursor, figure: Construction, names: Sequence[str]) -> Term | None:
    if len(names) == 1:
        around = {
            frozenset((one[at - 1], one[(at + 1) % len(one)]))
            for one in figure.polygons
            for at, name in enumerate(one)
            if name == names[0]
        }
        if len(around) != 1:
            raise Unsure("which_angle", name=names[0])
        ends = around.pop()
        names = [min(ends), names[0], max(ends)]
    if len(names) != 3:
        return None
    names = min(list(names), list(names)[::-1])
    arms = [minus(figure.points[one], figure.points[names[1]]) for one in names[::2]]
    value = Term("atan2", Term("sqrt", square(cross(*arms))), dot(*arms))
    return _measure(
        reader,
        f"\\angle {''.join(names)}",
        Measure("angle", tuple(names), value, None, tuple(map(is_not_nil, arms))),
    )


def _area(reader: Cursor, figure: Construction, names: Sequence[str], is_volume: bool = False) -> Term | None:
    if len(names) < 3 + is_volume:
        return None
    apex, *_ = points = [figure.points[one] for one in names]
    base = points[is_volume:]
    axis = plus(*(normal(base[0], *pair) for pair in pairwise(base[1:])))
    if is_volume and len(names) not in (4, 5):
        return None
    own = square((dot(axis, minus(apex, base[0])),)) / number(36) if is_volume else square(axis) / number(4)
    written = "".join(sorted(names) if len(base) == 3 else names)
    kind, name = ("volume", f"V_{{{written}}}") if is_volume else ("area", f"S_{{{written}}}")
    return _measure(reader, name, Measure(kind, tuple(names), Term("sqrt", own), own))


def _read(reader: Cursor, figure: Construction) -> Term | None:
    token = reader.peek()
    if reader.accept("m", "\\angle") or reader.accept("\\angle"):
        names = _corners(reader.enclosed(), figure) if reader.peek() == "{" else _run(reader, figure, 3)
        return _angle(reader, figure, names)
    if (
        token in ("\\hat", "\\widehat", "\\overline", "\\bar", "\\vec", "\\overrightarrow")
        and reader.peek(1) == "{"
    ):
        reader.take()
        names = _corners(reader.enclosed(), figure)
        if len(names) != 2 or "hat" in token:
            return _angle(reader, figure, names) if len(names) == 3 and "hat" in token else None
        if token in ("\\overline", "\\bar"):
            return _length(reader, figure, names)
        figure.strokes.append(tuple(names))
        parts = minus(*(figure.points[one] for one in names[::-1]))[
            : 2 if figure.has_axes and not figure.is_solid else 3
        ]
        return Term("matrix", *parts, name=f"{len(parts)}x1")
    if token in ("S", "V", "A") and reader.peek(1) == "_" and reader.peek(2) == "{":
        reader.at += 2
        return _area(reader, figure, _corners(reader.enclosed(), figure), token == "V")
    if token == "[" or _AREA.fullmatch(token):
        reader.at += token != "["
        return (
            _area(reader, figure, _corners(reader.enclosed(), figure))
            if reader.peek() in ("(", "[")
            else None
        )
    names = _run(reader, figure, 4)
    if len(names) == 1 and reader.peek().isupper() and not reader.declared():
        raise Unsure("needs_line", name=reader.peek(), line=f"point {reader.peek()} : ...")
    if len(names) == 1 and any(len(one) == 3 and names[0] in one for one in figure.polygons):
        return _angle(reader, figure, names)
    return _length(reader, figure, names) if len(names) == 2 else None


def _measured(reader: Cursor) -> Term | None:
    figure = construction_of(reader.scope)
    return _read(reader, figure) if figure else None


NOTATION: list[tuple[str, Notation]] = [
    (token, _measured)
    for token in ("\\hat", "\\widehat", "\\overline", "\\bar", "\\vec", "\\overrightarrow", "")
]


def expand(sides: Sides, relation: str, setting: Setting) -> list[Sides]:
    """Ratios with colons; and two points that are said to be one."""
    if not (figure := construction_of(setting.scope)):
        return [sides]
    tokens = [*sides[0], *sides[1]]
    has_arrow = any(
        one in ("\\vec", "\\overrightarrow") and "".join(tokens[at + 1 : at + 3])[1:] in figure.points
        for at, one in enumerate(tokens)
    )
    if (
        has_arrow
        and not figure.has_axes
        and any(one in (",", "\\hat") or one.startswith("\\begin") for one in tokens)
    ):
        raise Unsure("needs_axes")
    names = {"".join(side) for side in sides}
    if (
        len(names) == 2
        and names <= figure.points.keys()
        and not any(len(one) == 3 and names <= set(one) for one in figure.polygons)
    ):
        return [([*sides[0], *(Token(str(one)) for one in sides[1])], tokenize("0"))]
    left, right = (split_at(side, frozenset([RATIO]))[0] for side in sides)
    if len(left) == len(right) == 1 or (len(left) != len(right) and len(left) + len(right) > 3):
        return [sides]

    def ratio(parts: list[list[Token]], at: int) -> list[Token]:
        return (
            tokenize(f"\\frac{{{to_latex(parts[at])}}}{{{to_latex(parts[at + 1])}}}")
            if parts[1:]
            else parts[0]
        )

    return [(ratio(left, at), ratio(right, at)) for at in range(max(len(left), len(right)) - 1)]


def _thing(tokens: Sequence[Token], reader: Cursor, figure: Construction) -> Term | None:
    """A `said` term that lists its points, or that bears the name of a line, a circle or a plane."""
    name = "".join(tokens)
    name = re.sub(r"^(?:\\odot|\\text\{ *(?:圆|circle|平面|plane|直线|line) *\})", "", name)
    if name in figure.loci and (name not in figure.points or name != "".join(tokens)):
        locus = figure.loci[name]
        kind = "line" if isinstance(locus, Line) else "circle" if isinstance(locus, Circle) else "plane"
        return Term("said", variable(label_for(name, reader.scope)), name=kind)
    is_vector = tokens[0] in ("\\vec", "\\overrightarrow")
    names = _corners(tokens[is_vector or tokens[0] in ("\\overline", "\\bar") :], figure)
    is_list = "," in tokens or len(names) == 1
    kind = "points" if is_list else "vector" if is_vector else "line" if len(names) == 2 else "polygon"
    if not is_list:
        figure.strokes += [(names[at - 1], one) for at, one in enumerate(names)]
    return (
        Term("said", *(variable(label_for(one, reader.scope)) for one in names), name=kind) if names else None
    )


def fact(link: RawLink, reader: Cursor) -> Term | None:
    figure, kind = construction_of(reader.scope), _SIGNS.get(link.relation) or KINDS.get(link.relation)
    if not figure or not kind or kind in OF_NUMBERS:
        return None
    if kind == "in" and link.right[0] in (
        "\\overline",
        "\\bar",
        "\\triangle",
        "\\Delta",
        "\\vec",
        "\\overrightarrow",
    ):
        return None  # only a part of a line or a plane is meant
    things = [_thing(side, reader, figure) for side in (link.left, link.right) if side]
    if all(things):
        return Term("said", *filter(None, things), name=kind)
    if kind == "congruent":  # of segments or angles
        return Term("eq", reader.number(link.left), reader.number(link.right))
    return None
