"""Finds the formulas of a Markdown document, with their positions. Code and comments hold none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
_OPENER = re.compile(
    r"(?P<fence>^[ \t>]*(?:`{3,}(?=[^`\n]*$)|~{3,}))|(?P<code>`+)|<!--|\$\$?|\\[\[(]"
    rf"|\\begin\{{(?P<environment>(?:{_ENVIRONMENTS})\*?)\}}|\\[\\$`]",
    re.MULTILINE,
)
_INLINE_END = re.compile(r"\\.|\$|\n[ \t]*\n", re.DOTALL)
_CODE_END = re.compile(r"`+|\n[ \t]*\n")
_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "<!--": "-->"}


@dataclass(frozen=True)
class Formula:
    """`text[start:end]` is the formula with its delimiters; `latex` begins on `line`, counted from 1.

    An environment keeps its `\\begin` and `\\end` in `latex`.
    """

    latex: str
    is_display: bool
    start: int
    end: int
    line: int


def find_displays(text: str) -> list[Formula]:
    return [formula for formula in iter_formulas(text) if formula.is_display]


def find_formulas(text: str) -> list[Formula]:
    return list(iter_formulas(text))


def iter_formulas(text: str) -> Iterator[Formula]:
    """Displays and inline formulas, in reading order. A delimiter that is never closed is plain text."""
    never_closed: set[str] = set()  # keeps the scan linear on a text full of stray openers
    position, line, counted = 0, 1, 0
    while match := _OPENER.search(text, position):
        opener, position = match[0], match.end()
        if match["fence"]:
            position = _after_fence(text, opener.lstrip(" \t>"), position)
            continue
        if match["code"]:
            position = _after_code(text, opener, position)
            continue
        if opener == "$":
            closer, close = "$", _inline_close(text, position)
        else:
            name = match["environment"]
            closer = f"\\end{{{name}}}" if name else _CLOSERS.get(opener, "")
            if not closer or closer in never_closed:
                continue
            close = text.find(closer, position)
            if close < 0:
                never_closed.add(closer)
        if close < 0:
            continue
        start, position = match.start(), close + len(closer)
        if opener == "<!--":
            continue
        latex = text[start:position] if match["environment"] else text[match.end() : close]
        line, counted = line + text.count("\n", counted, start), start
        if "\n" in latex and text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">"):
            latex = re.sub(r"\n[ \t]*>(?:[ \t]?>)*", "\n", latex)  # the marks of a block quote
        yield Formula(latex, opener not in ("$", "\\("), start, position, line)


def _after_fence(text: str, fence: str, position: int) -> int:
    close = re.compile(rf"\n[ \t>]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(text, position)
    return close.end() if close else len(text)


def _after_code(text: str, ticks: str, position: int) -> int:
    for match in _CODE_END.finditer(text, position, position + 2000):
        if match[0] == ticks:
            return match.end()
        if match[0][0] == "\n":
            break
    return position


def _inline_close(text: str, start: int) -> int:
    """Where the `$` before `start` closes, or -1: "$5 and $6" is money."""
    for match in _INLINE_END.finditer(text, start):
        if match[0][0] == "\n":
            break
        if match[0] == "$":
            close = match.start()
            is_money = text[start].isdigit() and (
                text[close - 1].isspace() or text[close + 1 : close + 2].isdigit()
            )
            opens_display = text.startswith("$$", close) and text[close - 1].isspace()
            return -1 if is_money or opens_display else close
    return -1
