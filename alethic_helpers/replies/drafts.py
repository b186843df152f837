"""The little that the helper reads out of drafts, plans and notes."""

from __future__ import annotations

import re

MAX_SECTIONS = 8
DEFAULT_SECTIONS = 2

_CONCLUSION = re.compile(
    r"(?im)^[ \t>#*_-]{0,12}(?:\d+[.、] ?)?(?:conclusion|结论|結論)[*_ \t]{0,6}(?:[:：]|\r?$)[*_\s:：]*[^*_\s:：]"
)
_DISPLAY = re.compile(
    r"\$\$.+?\$\$|\\\[.+?\\\]|\\begin\{(equation|align|gather)(\*?)\}.+?\\end\{\1\2\}", re.DOTALL
)


def has_conclusion(draft: str) -> bool:
    return bool(_CONCLUSION.search(draft))


def one_line(text: str, limit: int = 200) -> str:
    words = " ".join(text[: limit * 20].split())
    return words if len(words) <= limit else words[:limit] + "..."


def summary_of(note: str) -> str:
    """A strategy note or a changelog, as a progress line."""
    return one_line(re.sub(r"(?i)^[\s#*]*(strategy|changes made)\b[\s*:：]*", "", note), 300)


def section_count(plan: str) -> int:
    """A writer needs a section's own heading in the plan, so the headings outrank the stated count."""
    headings = set(re.findall(r"(?im)^#{1,4} *\**(?:section *|第 *)(\d{1,3})", plan))
    stated = re.search(r"(?i)section count[*_ ]*[:：][*_ ]*(\d{1,3})", plan)
    count = len(headings) or (int(stated[1]) if stated else DEFAULT_SECTIONS)
    return min(max(count, 1), MAX_SECTIONS)


def closing_context(section: str, lines: int = 5) -> str:
    """The end of a section, from its last display at the latest, and never from inside a display."""
    starts = [match.start() for match in re.finditer(r"(?m)^[ \t]*\S", section)]
    cut = starts[-lines:][0] if starts else 0
    displays = list(_DISPLAY.finditer(section))
    if displays:
        cut = min(cut, displays[-1].start())
    for display in displays:
        if display.start() < cut < display.end():
            cut = display.start()
    return section[cut:].strip() + "\n"


def count_displays(document: str) -> int:
    return sum(1 for _ in _DISPLAY.finditer(document))
