"""What a reader hands back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

NAMED = 10


@dataclass(frozen=True)
class Source:
    # Markdown. Each equation number is a `\tag`; `notation.source_lines.Places` says where a line came from.
    text: str
    unread: list[str] = field(default_factory=list)  # a sentence for each part that is not in `text`
    labels: dict[str, str] = field(default_factory=dict)  # each equation's `\label`, with its tag
    files: dict[str, str] = field(default_factory=dict)  # the LaTeX that was read, by name
    unresolved: str = ""  # for LaTeX: `text` line for line, with labels where that cites equations by number


def markdown_pictures(text: str) -> list[int]:
    """The line of each. `n![a](b)` is mathematics."""
    picture = re.compile(r"(?<![\w)}])!\[[^\[\]\n]{0,300}\]\(|<img\s")
    return [number for number, line in enumerate(text.split("\n"), 1) for _ in picture.finditer(line)]


def unread_pictures(places: Sequence[str]) -> list[str]:
    if not places:
        return []
    named = list(dict.fromkeys(places))
    more = f"; and {len(named) - NAMED} more places" if len(named) > NAMED else ""
    count = "1 picture or object was" if len(places) == 1 else f"{len(places)} pictures or objects were"
    return [f"{count} not read ({'; '.join(named[:NAMED])}{more}). Check a PDF to include them."]
