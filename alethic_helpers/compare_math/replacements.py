"""Finds a formula that another has replaced in the same sentence, though it may survive elsewhere."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from alethic_helpers.compare_math.pieces import Piece

_WORD = re.compile(r"[a-z]+|[^\W\d_]")  # or one Chinese character
_REACH = 4  # words on either side that make a place the same place


def replaced(original: str, old: Sequence[Piece], formatted: str, new: Sequence[Piece]) -> Iterator[Piece]:
    old_places, new_places = _places(original, old), _places(formatted, new)
    dropped = Counter(piece.key for piece in old) - Counter(piece.key for piece in new)
    for place, pieces in old_places.items():
        others = new_places.get(place, [])
        came = Counter(piece.key for piece in others)
        came.subtract(piece.key for piece in pieces)
        if not any(count > 0 for count in came.values()):
            continue
        sides = {side for piece in others for side in piece.key[::2]}
        has_words = any(word.isalpha() for word in place)
        for piece in reversed(pieces):
            is_part = not piece.key[1] and piece.key[0] in sides
            may_have_moved = (piece.formula.is_display or not has_words) and piece.key not in dropped
            if came[piece.key] < 0 and not may_have_moved and not (is_part and piece.is_symbol):
                came[piece.key] += 1
                yield piece


def _places(text: str, pieces: Sequence[Piece]) -> dict[tuple[str, ...], list[Piece]]:
    stream, done = [""] * _REACH, 0
    found = []
    for formula, group in groupby(pieces, lambda piece: piece.formula):
        stream += _WORD.findall(text[done : formula.start].lower())
        found.append((len(stream), list(group)))
        stream.append("$")
        done = formula.end
    stream += [*_WORD.findall(text[done:].lower()), *[""] * _REACH]
    places: dict[tuple[str, ...], list[Piece]] = defaultdict(list)
    for at, held in found:
        places[tuple(stream[at - _REACH : at + _REACH + 1])] += held
    return places
