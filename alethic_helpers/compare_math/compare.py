"""Whether a reformatted text still holds every formula of its original, and where each one went.

Formulas are compared link by link, so displays may be merged, split, boxed or renumbered. No SymPy here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from alethic_helpers.compare_math.conclusion import lost_in_conclusion
from alethic_helpers.compare_math.losses import lost_pieces
from alethic_helpers.compare_math.pieces import Piece, read_pieces
from alethic_helpers.notation.links import Display, RawLink, read_displays
from alethic_helpers.notation.markdown import find_displays
from alethic_helpers.textfiles import unix_lines


@dataclass(frozen=True)
class Lost:
    """A formula of the original that the output lacks, or has changed."""

    line: int
    latex: str


@dataclass(frozen=True)
class Origin:
    """Where a link stood in the original. For an inline formula, `display` and `link` are None."""

    line: int
    display: int | None = None
    link: int | None = None


@dataclass(frozen=True)
class Comparison:
    lost: tuple[Lost, ...]
    # For each display of the output: the origin of each of its links (None for a new link), or None if all are new.
    displays: tuple[tuple[Origin | None, ...] | None, ...]

    @property
    def ok(self) -> bool:
        return not self.lost


def compare_math(original: str, formatted: str) -> Comparison:
    original, formatted = unix_lines(original), unix_lines(formatted)
    old_displays, new_displays = read_displays(original), read_displays(formatted)  # refuses a huge text
    old, new = read_pieces(original), read_pieces(formatted)
    lost = [Lost(piece.line, piece.latex) for piece in lost_pieces(original, old, formatted, new)]
    lost += [Lost(line, text) for line, text in lost_in_conclusion(original, formatted)]
    return Comparison(
        tuple(sorted(dict.fromkeys(lost), key=lambda formula: formula.line)),
        _origins(_sources(original, old_displays, old), _keyed(formatted, new_displays, new)),
    )


def _keyed(text: str, displays: list[Display], pieces: list[Piece]) -> Iterator[list[tuple[object, RawLink]]]:
    """The checker's links of each display, each with the key of the piece that has the same relation sign."""
    keys = {(piece.formula.start, piece.offset): piece.key for piece in pieces}
    for formula, display in zip(find_displays(text), displays, strict=True):
        yield [
            (keys.get((formula.start, link.relation.start), link.fingerprint), link) for link in display.links
        ]


def _sources(original: str, displays: list[Display], pieces: list[Piece]) -> dict[object, list[Origin]]:
    sources: dict[object, list[Origin]] = {}
    for links in _keyed(original, displays, pieces):
        for key, link in links:
            sources.setdefault(key, []).append(Origin(link.line, link.display, link.number))
    for piece in pieces:
        sources.setdefault(piece.key, [Origin(piece.line)])
    return sources


def _origins(
    sources: dict[object, list[Origin]], displays: Iterator[list[tuple[object, RawLink]]]
) -> tuple[tuple[Origin | None, ...] | None, ...]:
    """The second copy of a link comes from the second copy in the original, if there is one."""
    used: Counter[object] = Counter()
    found: list[tuple[Origin | None, ...] | None] = []
    for links in displays:
        origins: list[Origin | None] = []
        for key, _ in links:
            copies = sources.get(key)
            origins.append(copies[min(used[key], len(copies) - 1)] if copies else None)
            used[key] += 1
        found.append(tuple(origins) if any(origins) else None)
    return tuple(found)
