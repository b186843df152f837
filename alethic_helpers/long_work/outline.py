"""A work's headings, and where it is cut into parts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from alethic_helpers.notation.equations import LABEL, Equations
from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.notation.source_lines import Places, without_markers

# What one reviewer can redo step by step, and what Claude Code's Read gives in one call.
MAX_DISPLAYS = 40
MAX_CHARACTERS = 40_000
SMALL = 0.25  # of those limits. A smaller section is not worth calls of its own
MAX_TITLE = 60

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_NUMBER = re.compile(
    r"(?:(?i:chapter|section|appendix) )?((?:[0-9]+|[A-Z]|[IVX]+)(?:\.[0-9A-Z]+)*)[.:]?(?: |$)"
)
_FENCE = re.compile(r"[ \t>]*(`{3,}(?=[^`]*$)|~{3,})")


class Span(NamedTuple):
    """Lines of the whole text, from 1, with both ends."""

    first: int
    last: int


@dataclass(frozen=True)
class Heading:
    line: int
    level: int
    title: str  # with its number
    number: str
    labels: tuple[str, ...]


class Outline:
    def __init__(self, text: str, unresolved: str = "") -> None:
        """`unresolved` is as in `sources.source.Source`."""
        self.text, self.unresolved = text, unresolved
        self.lines = text.split("\n")
        self.whole = Span(1, len(self.lines))
        self.equations = Equations(text)
        self.places = Places(text)
        self.plain = [without_markers(line).strip() for line in self.lines]
        self._sizes = [0, *accumulate(map(len, self.plain))]
        # No part starts on these: they go on with a formula or with code.
        self.inner = {
            formula.line + offset
            for formula in find_formulas(text)
            for offset in range(1, formula.latex.count("\n") + 1)
        }
        self.headings: list[Heading] = []
        fence = ""
        for number, line in enumerate(self.plain, 1):
            if fence:
                self.inner.add(number)
                fence = "" if re.fullmatch(rf"[ \t>]*{fence}{fence[0]}*", line) else fence
            elif number in self.inner:
                continue
            elif match := _FENCE.match(line):
                fence = match[1]
            elif match := _HEADING.fullmatch(line):
                self.headings.append(self._heading(number, len(match[1]), match[2]))

    def _heading(self, line: int, level: int, text: str) -> Heading:
        title = LABEL.sub("", text).strip()
        below = next(filter(None, self.plain[line : line + 3]), "")
        labels = LABEL.findall(text) + (LABEL.findall(below)[:1] if LABEL.match(below) else [])
        number = _NUMBER.match(title)
        return Heading(line, level, title, number[1] if number else "", tuple(labels))

    def load(self, span: Span) -> float:
        """1 is as much as a part may hold."""
        characters = self._sizes[span.last] - self._sizes[span.first - 1]
        return max(len(self.equations.within(*span)) / MAX_DISPLAYS, characters / MAX_CHARACTERS)

    def span_of(self, heading: Heading) -> Span:
        later = (other for other in self.headings if other.line > heading.line)
        end = next((other.line for other in later if other.level <= heading.level), self.whole.last + 1)
        return Span(heading.line, end - 1)

    def trimmed(self, span: Span) -> Span | None:
        """Without the empty lines at its ends; None if it has no others."""
        filled = [line for line in range(span.first, span.last + 1) if self.plain[line - 1]]
        return Span(filled[0], filled[-1]) if filled else None

    def split(self, span: Span) -> list[Span]:
        """At the highest headings that make the pieces fit; failing those, between paragraphs or lines."""
        if self.load(span) <= 1:
            return [span]
        inside = [heading for heading in self.headings if span.first < heading.line <= span.last]
        top = min((heading.level for heading in inside), default=0)
        free = [line for line in range(span.first + 1, span.last + 1) if line not in self.inner]
        cuts = (
            [heading.line for heading in inside if heading.level == top]
            or [line for line in free if self.plain[line - 1] and not self.plain[line - 2]]
            or free
        )
        if not cuts:
            return [span]
        spans: list[Span] = []
        is_open = False  # the last of them is no tail of a section that had to be cut
        for first, end in pairwise([span.first, *cuts, span.last + 1]):
            piece, *more = self.split(Span(first, end - 1))
            # Only a small piece joins its neighbour, so that most parts are whole sections.
            is_small = is_open and (not inside or min(self.load(spans[-1]), self.load(piece)) < SMALL)
            if is_small and self.load(Span(spans[-1].first, piece.last)) <= 1:
                piece = Span(spans.pop().first, piece.last)
            spans += [piece, *more]
            is_open = not more
        return spans

    def title(self, span: Span) -> str:
        """The heading that it starts under, and the highest that it ends with. Empty where there is none."""
        so_far = [heading for heading in self.headings if heading.line <= span.last]
        inside = [heading for heading in so_far if heading.line >= span.first]
        first = [heading for heading in so_far if heading.line <= span.first][-1:] or inside[:1]
        following = self.headings[len(so_far) : len(so_far) + 1]
        closed = [heading for heading in inside if all(heading.level >= other.level for other in following)]
        last = sorted(closed, key=lambda heading: (heading.level, -heading.line))[:1] or inside[-1:]
        return " … ".join(_shortened(heading.title) for heading in dict.fromkeys(first + last))


def _shortened(title: str) -> str:
    """Never in the midst of a formula."""
    if len(title) <= MAX_TITLE:
        return title
    start = title[:MAX_TITLE]
    return (start.rpartition("$" if start.count("$") % 2 else " ")[0].rstrip() or start) + "..."
