"""Finds where words cite an equation by its number, in the work or in a review of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from alethic_helpers.notation.markdown import iter_formulas

_TAG = r"\w+(?:[.-]\w+)*'*"
_IN_WORDS = re.compile(
    rf"(?<![A-Za-z0-9]\()(?<=\(){_TAG}(?=\))|(?<=（){_TAG}(?=）)|(?P<word>\b(?i:eqs?\.|eqn\.|equations?) ?\(?){_TAG}"
)
_IN_FORMULAS = re.compile(rf"(?<=\\text\{{\(){_TAG}(?=\))|(?<=\\tag\{{){_TAG}(?=\}})")


def with_numbers(text: str, tags: Container[str], change: Callable[[str], str]) -> str:
    """Each of `tags` that the text cites or sets is changed. The `(2)` of a formula is only a number."""

    def changed(match: re.Match[str]) -> str:
        word = match.groupdict().get("word") or ""
        tag = match[0][len(word) :]
        return word + change(tag) if tag in tags else match[0]

    pieces, position = [], 0
    for formula in iter_formulas(text):
        pieces.append(_IN_WORDS.sub(changed, text[position : formula.start]))
        pieces.append(_IN_FORMULAS.sub(changed, text[formula.start : formula.end]))
        position = formula.end
    return "".join(pieces) + _IN_WORDS.sub(changed, text[position:])


def cited(text: str, tags: Container[str]) -> list[str]:
    found: list[str] = []

    def note(tag: str) -> str:
        found.append(tag)
        return tag

    with_numbers(text, tags, note)
    return found
