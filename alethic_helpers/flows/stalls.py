"""Tells when revising has stopped helping."""

from __future__ import annotations

import re

RECALLED = 10
_FILLER = frozenset(
    {"the", "and", "that", "this", "for", "with", "not", "from", "are", "was", "step", "equation"}
)


class Objections:
    """The objections to a draft and to each of its revisions."""

    def __init__(self) -> None:
        self.rounds: list[list[str]] = []

    def add(self, objections: list[str]) -> None:
        self.rounds = [*self.rounds[-2:], objections]

    @property
    def persistent(self) -> list[str]:
        """Those of the latest review that stood through the two revisions before it."""
        if len(self.rounds) < 3:
            return []
        *earlier, latest = self.rounds
        return [
            objection
            for objection in latest
            if all(any(_is_same(objection, old) for old in objections) for objections in earlier)
        ]


def remember(failures: list[str], objections: list[str]) -> list[str]:
    return list(dict.fromkeys([*failures, *objections]))[-RECALLED:]


def _is_same(one: str, other: str) -> bool:
    """Fresh reviewers never use the same sentence, so shared words decide."""
    first, second = _words(one), _words(other)
    return one == other or 2 * len(first & second) > 0.5 * (len(first) + len(second))


def _words(text: str) -> set[str]:
    """Chinese has no spaces, so its pairs of characters stand for words."""
    return set(re.findall(r"[a-z]{3,}|\d+", text.lower())) - _FILLER | set(
        re.findall("(?=([\u3400-\u9fff]{2}))", text)
    )
