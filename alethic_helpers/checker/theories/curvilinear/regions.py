"""Integrals over curves, surfaces, volumes and all of space.

A region with bounds is a box in the coordinates. One without is a weight that is 1 on it: its boundary's normal is
minus the weight's gradient, so that the theorems of Gauss and Stokes are integrations by parts.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from alethic_helpers.checker.claims.declarations import COMMA, BadLine
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.kernel.terms import INFINITY, ONE, PI, TWO, ZERO, Term, bind, substitute
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor, label_of
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.theories.curvilinear.frames import frame_of, system_of
from alethic_helpers.checker.theories.indices.space import space_of
from alethic_helpers.checker.trees import joined, same
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, depth_change, to_latex, tokenize

ELEMENT = Token("\\element")
SIGNS = ("\\int", "\\oint", "\\iint", "\\iiint", "\\oiint")
_KINDS = {"curve": 1, "surface": 2, "volume": 3}
_VECTOR = r"(?:\\vec|\\mathbf)"
_MEASURES = (
    (rf"d\^([234]){_VECTOR}?[xr]", 0, False),
    (r"d(?:V|\\tau|v)", 3, False),
    (rf"d{_VECTOR}(?:[ASa]|\\sigma)", 2, True),
    (r"d[ASa]", 2, False),
    (rf"d{_VECTOR}(?:[lrs]|\\ell)", 1, True),
    (r"d(?:[ls]|\\ell)", 1, False),
    (r"d\\Omega", -2, False),
)
_ORDERS = frozenset(("<", "\\le", "="))


@dataclass(frozen=True)
class Cell:
    bounds: tuple[tuple[Term, ...], ...]  # for each coordinate, its one value or its two ends
    sign: int = 1

    @property
    def free(self) -> list[int]:
        return [at for at, ends in enumerate(self.bounds) if len(ends) == 2]

    def faces(self, angle: int | None) -> Iterator[Cell]:
        """Each with the orientation that Gauss and Stokes need. The two ends of a whole turn cancel."""
        free = self.free
        for at in free:
            low, high = self.bounds[at]
            is_first = len(free) == 3 or (free[0] if free != [0, 2] else 2) == at
            for end, sign in () if at == angle and same(high - low, TWO * PI) else ((high, 1), (low, -1)):
                bounds = tuple((end,) if other == at else one for other, one in enumerate(self.bounds))
                yield Cell(bounds, self.sign * sign * (1 if is_first else -1))


def declare(scope: Scope) -> None:
    for setup in scope.active(["region"]):
        with scope.reading(setup):
            if setup.body.removeprefix("any ") in _KINDS:
                scope.kept.setdefault("tests", {})
            elif len(split_at(tokenize(setup.body), COMMA)[0]) != 3 and not setup.body.startswith(
                "\\partial"
            ):
                raise BadLine(
                    "give each of the three coordinates a value or a range; or write volume, surface, curve or \\partial V"
                )


def _measure(reader: Cursor) -> tuple[int, int, int, bool] | None:
    """Where it starts and ends, its dimension, and whether it is a vector."""
    for start in range(reader.at, len(reader.tokens)):
        if reader.tokens[start] in SIGNS:
            return None
        for end in range(start + 5, start + 1, -1) if reader.tokens[start] == "d" else ():
            for pattern, size, is_vector in _MEASURES:
                if end <= len(reader.tokens) and (
                    match := re.fullmatch(pattern, "".join(reader.tokens[start:end]))
                ):
                    is_slope = (
                        reader.tokens[start - 2 : start] in (["}", "{"], ["d", "{"])
                        and "\\frac" in reader.tokens[reader.at : start]
                    )
                    if not is_slope and not (
                        reader.tokens[start - 1] == "{" and reader.tokens[end : end + 3] == ["}", "{", "d"]
                    ):
                        return start, end, size or -int(match[1]) - 10, is_vector
    return None


def integral(reader: Cursor) -> Term | None:
    sign = reader.take()
    lower, upper = reader.scripts()
    found = _measure(reader) if reader.scope.setups and not upper else None
    if not found:
        return None
    start, end, size, is_vector = found
    regions = reader.scope.active(["region"], reader.setting.display)
    is_all_space = size < -10 or size == 3
    if sign == "\\int" and not lower and not is_all_space and size != -2 and not is_vector:
        return None  # an integral with no limits
    rest = reader.tokens[reader.at :]
    is_last = start > reader.at and not sum(map(depth_change, reader.tokens[reader.at : start]))
    tokens = [*reader.tokens[reader.at : start], ELEMENT, *([] if is_last else reader.tokens[end:])]
    lengths = []

    def body() -> Term:
        inner = reader.inner(tokens)
        value = inner.whole() if is_last else inner.term()
        lengths.append(end - reader.at if is_last else len(rest) - (len(inner.tokens) - inner.at))
        return shapes.each(value, reader.commuting)

    is_everywhere = not lower or re.fullmatch(r"all ?(space)?|\\mathbbR\^\d|4\\pi|S\^2", "".join(lower))
    if size == -2:
        cell = (
            Cell(((ONE,), (ZERO, PI), (ZERO, TWO * PI)))
            if is_everywhere
            else _cell(reader, _find(regions, lower))
        )
        if cell.free != [1, 2]:
            raise Unsure("shapes_differ")
        value = _over(reader, cell, body, False, is_solid_angle=True)
    elif is_all_space and is_everywhere and not (size == 3 and regions and not lower):
        value = _everywhere(reader, 3 if size == 3 else -size - 10, body)
    else:
        if sign in ("\\oint", "\\oiint") and any(
            one.body.removeprefix("any ") in _KINDS and (lower in one.names or not lower) for one in regions
        ):
            raise Unsure("needs_line", name="what the closed region bounds", line="region B : \\partial V")
        value = _named(reader, regions, lower, 3 if is_all_space else size, body, is_vector)
    reader.at += lengths[0]
    return value


def element(reader: Cursor) -> Term | None:
    if reader.accept(ELEMENT):
        return reader.setting.local["element"]
    if "normal" in reader.setting.local and any(
        reader.accept(*one)
        for one in (("\\hat", "n"), ("\\hat", "{", "\\mathbf", "n", "}"), ("\\mathbf", "n"), ("\\vec", "n"))
    ):
        return reader.setting.local["normal"]
    return None


def _names(reader: Cursor) -> Sequence[Token]:
    system = system_of(reader)
    return system.names if system else [*map(Token, "xyz")]


def _bound(
    reader: Cursor,
    names: Sequence[Sequence[Token]],
    bounds: Sequence[tuple[Term, ...]],
    read: Callable[[], Term],
) -> Term:
    outer = dict(reader.setting.local)
    with ExitStack() as stack:
        dummies = [stack.enter_context(reader.binding(name, is_whole=False)) for name in names]
        try:
            value = read()
        finally:
            reader.setting.local = outer
    fixed = {dummy.name: ends[0] for dummy, ends in zip(dummies, bounds, strict=True) if len(ends) == 1}
    value = substitute(value, fixed)
    for dummy, ends in list(zip(dummies, bounds, strict=True))[::-1]:
        if len(ends) == 2:
            value = shapes.each(
                value, lambda part: bind("int", dummy.name, part, *ends, hint=label_of(dummy))
            )
    return value


def _over(
    reader: Cursor, cell: Cell, body: Callable[[], Term], is_vector: bool, is_solid_angle: bool = False
) -> Term:
    system, free = system_of(reader), cell.free
    if is_solid_angle and not (system and system.kind == "spherical"):
        raise Unsure("needs_line", name="d\\Omega", line="coordinates r, \\theta, \\phi : spherical")

    def read() -> Term:
        frame = frame_of(reader)
        size = (
            Term("sin", frame.axes[1]) if is_solid_angle else joined("mul", (frame.scales[at] for at in free))
        )
        along = frame.units[free[0] if len(free) == 1 else 3 - sum(free)]
        along = along if cell.sign > 0 else shapes.negate(along)
        reader.setting.local |= {
            "element": shapes.multiply(size, along) if is_vector else size,
            "normal": along,
        }
        return body()

    start = int(is_solid_angle)
    return _bound(reader, [[name] for name in _names(reader)][start:], cell.bounds[start:], read)


def _everywhere(reader: Cursor, size: int, body: Callable[[], Term]) -> Term:
    system, line = system_of(reader), (-INFINITY, INFINITY)
    if system and size == 3:
        rest = ((ZERO, PI), (ZERO, TWO * PI)) if system.kind == "spherical" else ((ZERO, TWO * PI), line)
        return _over(reader, Cell(((ZERO, INFINITY), *rest)), body, False)
    entries = space_of(reader.scope, reader.setting.display).coordinates or [
        [name] for name in _names(reader)
    ]
    if size not in (len(entries), len(entries) - 1):
        raise Unsure("needs_line", name=f"d^{size}x", line="coordinates ct, x, y, z")
    entries = entries[-size:]
    scale = joined("mul", (reader.number(one[:-1]) for one in entries if one[1:]))

    def read() -> Term:
        reader.setting.local["element"] = scale
        return body()

    return _bound(reader, [one[-1:] for one in entries], [line] * size, read)


def _size(setup: Setup, regions: Sequence[Setup]) -> int:
    if setup.body.startswith("\\partial"):
        return (
            _size(_find(regions, tokenize(setup.body)[1:]), [one for one in regions if one is not setup]) - 1
        )
    return _KINDS.get(setup.body.removeprefix("any ")) or 3 - tokenize(setup.body).count(Token("="))


def _find(regions: Sequence[Setup], name: Sequence[Token]) -> Setup:
    for one in regions:
        if list(name) in one.names:
            return one
    raise Unsure(
        "needs_line", name=to_latex(name) or "the region", line=f"region {to_latex(name) or 'S'} : ..."
    )


def _named(
    reader: Cursor,
    regions: list[Setup],
    name: list[Token],
    size: int,
    body: Callable[[], Term],
    is_vector: bool,
) -> Term:
    fitting = [one for one in regions if _size(one, regions) == size]
    name = fitting[0].names[0] if not name and len(fitting) == 1 else name
    is_boundary = name[:1] == ["\\partial"]
    setup = _find(regions, name[is_boundary:])
    if setup.body.startswith("\\partial") and not is_boundary:
        name, is_boundary = tokenize(setup.body), True
        setup = _find(regions, name[1:])
    if _size(setup, regions) - is_boundary != size or setup.body.startswith("\\partial"):
        raise Unsure("shapes_differ")
    if setup.body.removeprefix("any ") in _KINDS:
        return _weighted(reader, to_latex(name[is_boundary:]), setup, is_boundary, body, is_vector)
    cell = _cell(reader, setup)
    angle = (2 if system.kind == "spherical" else 1) if (system := system_of(reader)) else None
    cells = [one for one in cell.faces(angle) if not _is_nothing(reader, one)] if is_boundary else [cell]
    return shapes.add(
        [_over(reader, one, body, is_vector) for one in cells or [replace(cell, bounds=((ZERO, ZERO),) * 3)]]
    )


def _is_nothing(reader: Cursor, cell: Cell) -> bool:
    """As the face r = 0 of a ball."""
    frame = frame_of(reader)
    values = {
        axis.name: ends[0] for axis, ends in zip(frame.axes, cell.bounds, strict=True) if len(ends) == 1
    }
    return same(substitute(joined("mul", (frame.scales[at] for at in cell.free)), values), ZERO)


def _cell(reader: Cursor, setup: Setup) -> Cell:
    bounds = {}
    for piece in split_at(tokenize(setup.body), COMMA)[0]:
        sides, signs = split_at(piece, _ORDERS)
        with suppress(IndexError):
            is_value = signs == ["="]
            if is_value or (len(signs) == 2 and "=" not in signs):
                bounds[tuple(sides[not is_value])] = tuple(
                    map(reader.number, sides[1:] if is_value else sides[::2])
                )
    names = [(name,) for name in _names(reader)]
    if bounds.keys() != set(names):
        raise Unsure("broken_declaration", name=setup.head, line=setup.line)
    if any(
        other != name and other[0] in end.free
        for name, ends in bounds.items()
        for end in ends
        for other in names
    ):
        raise Unsure("cannot_lower", what="a range that depends on another coordinate")
    return Cell(tuple(bounds[name] for name in names))


def _weighted(
    reader: Cursor, name: str, setup: Setup, is_boundary: bool, body: Callable[[], Term], is_vector: bool
) -> Term:
    scope, size = reader.scope, _KINDS[setup.body.removeprefix("any ")]
    if system_of(reader) or (is_boundary and size == 1):
        raise Unsure("cannot_lower", what="a region with no bounds, except in x, y and z")

    def read() -> Term:
        axes = frame_of(reader).axes
        labels = [
            scope.adopt(f"[{name}]{axis}", "function") for axis in ([""] if size == 3 else ["_x", "_y", "_z"])
        ]
        scope.kept["tests"].update(dict.fromkeys(labels, True))
        scope.kept.setdefault("weights", set()).update(labels)
        if not setup.body.startswith("any "):
            scope.kept.setdefault("particular", set()).update(labels)
        w = [Term("call", *axes, name=label, orders=(0, 0, 0)) for label in labels]
        value = w[0] if size == 3 else shapes.vector(w)
        if is_boundary:
            reader.notes.theorems.add("gauss" if size == 3 else "stokes")
            value = shapes.vector(
                [
                    -slope(w[0], axes[at])
                    if size == 3
                    else slope(w[at - 1], axes[at - 2]) - slope(w[at - 2], axes[at - 1])
                    for at in range(3)
                ]
            )
        is_plain = is_vector or not shapes.is_matrix(value)
        reader.setting.local |= {"element": value} if is_plain else {"element": ONE, "normal": value}
        found = body()
        if not all(
            one is ZERO or _is_linear(one, labels)
            for one in (found.args if shapes.is_matrix(found) else [found])
        ):
            raise Unsure("cannot_lower", what="the size of a region with no bounds")
        return found

    return _bound(reader, [[one] for one in _names(reader)], [(-INFINITY, INFINITY)] * 3, read)


def _is_linear(term: Term, labels: list[str]) -> bool:
    if term.op in ("add", "neg"):
        return all(_is_linear(one, labels) for one in term.args)
    if term.op in ("mul", "div"):
        return sum(_is_linear(one, labels) for one in term.args[: 1 if term.op == "div" else None]) == 1
    return term.op == "call" and term.name in labels
