"""Where a line of a prepared text or a transcript stands in the user's own file.

A transcript says so in comments such as `<!-- line 17 -->` and `<!-- page 2 -->`. A LaTeX source or a notebook
has `<!-- from part.tex:1 -->` or `<!-- from cell 2:0 -->` on each line where the count starts again.
"""

from __future__ import annotations

import bisect
import re

_MARKER = re.compile(
    r"<!-- *(?:from (?P<file>[^\n]{1,200}?):(?P<first>\d{1,9})|(?P<place>(?:line|page)s? [\d –-]{1,20}?)) *-->"
)


def marker(file: str, line: int) -> str:
    return f"<!-- from {file}:{line} -->"


def without_markers(text: str) -> str:
    return _MARKER.sub("", text)


class Places:
    def __init__(self, text: str, *, is_transcript: bool = False) -> None:
        self.is_transcript = is_transcript
        self.markers = [
            (number, match)
            for number, line in enumerate(text.split("\n"), 1)
            if "<!--" in line and (match := _MARKER.search(line)) and bool(match["place"]) == is_transcript
        ]

    def of(self, line: int) -> str:
        """Empty where a transcript does not say: its own line numbers mean nothing to the user."""
        index = bisect.bisect_right(self.markers, line, key=lambda marker: marker[0])
        if not index:
            return "" if self.is_transcript else f"line {line}"
        return self.markers[index - 1][1]["place"] or "{}, line {}".format(*self.at(line))

    def at(self, line: int) -> tuple[str, int]:
        """The file and its line. The file is empty where the text is the user's file itself."""
        index = bisect.bisect_right(self.markers, line, key=lambda marker: marker[0])
        if not index or self.is_transcript:
            return "", line
        number, match = self.markers[index - 1]
        return match["file"], int(match["first"]) + line - number
