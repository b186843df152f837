"""Lays the output down line for line with its source, and says so wherever the count starts again."""

from __future__ import annotations

import re

from alethic_helpers.notation.source_lines import marker
from alethic_helpers.sources.tex.tokens import Place, gap

# To Markdown a backtick opens code, three tildes a fence, and `<!--` a comment that would hide what follows.
_MARKUP = {"``": "“", "`": "‘", "<!--": "<! --"}
_MARKUP_PATTERN = re.compile("|".join(_MARKUP))


class Code(str):
    """Text that is shown as it stands, and in which no formula is looked for."""


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.size = 0
        self._parts: list[str] = []
        self._place: Place | None = None  # what the line being written stands for
        self._marker = ""
        self._is_full = False

    def write(self, text: str, place: Place) -> None:
        if text.isspace():
            self._parts += [" "] * bool(self._parts and self._parts[-1] != " ")
            return
        self._move(place)
        if text == "'" and self._parts[-1:] == ["'"]:
            text = self._parts.pop() + text
        if not text.startswith(("$", "\\")) and not isinstance(text, Code):  # in a formula they are primes
            text = text.replace("''", "”")
        self._parts += [gap(self._parts[-1], text), text] if self._parts else [text]
        self.size += len(text)

    def own_line(self, text: str, place: Place, *, fills_it: bool) -> None:
        """For a heading or an item, which Markdown knows only at the start of a line."""
        self._is_full = bool(self._parts)
        self.write(text, place)
        self._is_full = fills_it

    def display(self, rows: list[str], place: Place) -> None:
        """No marker can stand inside a formula, so `rows` must have one entry for each line of the source."""
        self._is_full |= place != self._place and bool(self._parts)
        self._move(place)
        if place.line != len(self.lines) + 1:  # so that no reader has to count lines from far above
            self._marker = marker(*place)
        for offset, row in enumerate(rows):
            if offset:
                self._end_line()
            self._parts.append(row)
            self.size += len(row)
        self._place = Place(place.file, place.line + len(rows) - 1)

    def text(self) -> str:
        self._end_line()
        return "\n".join(self.lines) + "\n"

    def _move(self, place: Place) -> None:
        if self._place is None:
            self._place, self._marker = Place(place.file, 1), marker(place.file, 1)
        if place.file == self._place.file and place.line > self._place.line:
            for _ in range(place.line - self._place.line):
                self._end_line()
        elif place != self._place and not self._parts:
            self._marker = marker(*place)
        elif place.file != self._place.file or self._is_full:
            self._end_line()
            self._marker = marker(*place)
        else:  # a macro that gives its arguments in another order
            return
        self._place, self._is_full = place, False

    def _end_line(self) -> None:
        pieces: list[str] = []
        run: list[str] = []
        for part in [*self._parts, Code()]:
            if isinstance(part, Code):
                pieces.append(_MARKUP_PATTERN.sub(lambda match: _MARKUP[match[0]], "".join(run)))
                pieces += [_code(part)]
                run = []
            else:
                run.append(part)
        line = "".join(pieces).strip()
        self.lines.append(f"{line} {self._marker}".strip() if line[:1] in "#-" else self._marker + line)
        self._parts, self._marker = [], ""


def _code(text: str) -> str:
    text = text.replace("`", "‘").replace("<!--", "<! --").strip()
    # In pieces, since the formula finder does not look far for the closing tick.
    return " ".join(f"`{text[start : start + 1000]}` " for start in range(0, len(text), 1000))
