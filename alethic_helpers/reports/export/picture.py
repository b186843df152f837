"""Draws the conclusion's chain as SVG, in rows: each step lies below all that it rests on."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from html import escape

from alethic_helpers.reports.export.page import Language
from alethic_helpers.reports.export.words import SIGNS, word

MOST = 60  # boxes; a larger picture shows nothing that the links beside each step do not
_ROW, _HEIGHT, _GAP = 42, 22, 9


@dataclass(frozen=True)
class Place:
    anchor: str
    name: str


def draw(
    grounds: Mapping[Place, Sequence[Place]],
    tones: Mapping[Place, str],
    ends: AbstractSet[Place],
    language: Language,
) -> str:
    """`grounds` has what each box rests on, the conclusion first. Empty where a picture would not help."""
    if not 1 < len(grounds) <= MOST:
        return ""
    heights, edges = _heights(grounds)
    top = max(heights.values())
    # A line that passes a row has a lane there, so that it never runs behind a box.
    lowest = {
        place: min((heights[to] for start, to in edges if start == place), default=heights[place])
        for place in grounds
    }
    across: dict[tuple[Place, int], float] = {}
    span = 0.0
    for height in range(top + 1):
        row = [
            place for place in grounds if height == heights[place] or lowest[place] < height < heights[place]
        ]
        row.sort(key=lambda place: _pull(place, height, edges, across, heights))
        widths = [_width(place) if heights[place] == height else 0 for place in row]
        total = sum(widths) + _GAP * (len(row) - 1)
        left, span = -total / 2, max(span, total)
        for place, width in zip(row, widths, strict=True):
            across[place, height] = left + width / 2
            left += width + _GAP

    def y(height: int) -> int:
        return (top - height) * _ROW

    lines = []
    for start, to in edges:
        path = f"M{across[start, heights[start]]:g} {y(heights[start]) + _HEIGHT}"
        for height in range(heights[start] - 1, heights[to] - 1, -1):
            before, after = across[start, height + 1], across[to if height == heights[to] else start, height]
            middle = y(height) - (_ROW - _HEIGHT) // 2
            path += f"C{before:g} {middle} {after:g} {middle} {after:g} {y(height)}v{_HEIGHT * (height > heights[to])}"
        lines.append(f'<path d="{path}"/>')
    boxes = []
    for place in sorted(grounds, key=lambda place: (-heights[place], across[place, heights[place]])):
        x, tone, at = across[place, heights[place]], tones[place], y(heights[place])
        said = [place.name, word(tone, language), *[word("conclusion", language)] * (place in ends)]
        boxes.append(
            f'<a href="#{place.anchor}" class="{tone}{" end" * (place in ends)}">'
            f"<title>{escape(word('comma', language).join(said))}</title>"
            f'<rect x="{x - _width(place) / 2:g}" y="{at}" width="{_width(place)}" height="{_HEIGHT}" rx="5"/>'
            f'<text x="{x:g}" y="{at + 15}">{SIGNS[tone]} {escape(_short(place))}</text></a>'
        )
    wide, tall = span + 8, y(0) + _HEIGHT + 8
    frame = f'width="{wide:g}" height="{tall}" viewBox="{-wide / 2:g} -4 {wide:g} {tall}"'
    return f"<svg {frame}>{''.join(lines + boxes)}</svg>"


def _heights(grounds: Mapping[Place, Sequence[Place]]) -> tuple[dict[Place, int], list[tuple[Place, Place]]]:
    """How many rows above the conclusion each box lies, and the lines. One that would close a circle is left out."""
    finished: list[Place] = []
    edges: list[tuple[Place, Place]] = []

    def visit(place: Place, path: tuple[Place, ...]) -> None:
        if place not in finished:
            for premise in dict.fromkeys(grounds[place]):
                if premise not in path:
                    edges.append((premise, place))
                    visit(premise, (*path, premise))
            finished.append(place)

    for place in grounds:
        visit(place, (place,))
    heights: dict[Place, int] = {}
    for place in reversed(finished):
        heights[place] = max((heights[to] + 1 for start, to in edges if start == place), default=0)
    return heights, edges


def _pull(
    place: Place,
    height: int,
    edges: Sequence[tuple[Place, Place]],
    across: Mapping[tuple[Place, int], float],
    heights: Mapping[Place, int],
) -> float:
    """The middle of what it leads to in the row below; sorting by it keeps lines from crossing."""
    below = [to for start, to in edges if start == place and heights[to] == height - 1] + [place]
    places = [across[one, height - 1] for one in below if (one, height - 1) in across]
    return sum(places) / max(len(places), 1)


def _short(place: Place) -> str:
    return place.name if len(place.name) <= 12 else place.name[:11] + "…"


def _width(place: Place) -> int:
    return 26 + sum(13 if unicodedata.east_asian_width(sign) == "W" else 7 for sign in _short(place))
