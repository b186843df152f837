"""What `--only` picks: chapters, sections, files or equations."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from alethic_helpers.errors import AlethicError
from alethic_helpers.long_work.outline import Heading, Outline, Span
from alethic_helpers.notation.equations import Equation

_KIND = re.compile(
    r"(?i)(?:(?P<equation>equations?|eqs?|公?式)|chapters?|ch|sections?|sec|appendix|§|第|附录)\.?\s*"
    r"(?P<name>(?:[(0-9]|(?<=[\s.§录])).*?)\s*[章节]?"
)
_LISTED = 12


def choose(outline: Outline, choices: Sequence[str]) -> list[tuple[Span, bool]]:
    """In order, with no overlap. Each span comes with whether it was cut out around equations."""
    picked = []
    for choice in choices:
        choice = unicodedata.normalize("NFKC", choice).strip()
        # A title may have a comma in it.
        found = _pick(outline, choice, "") if re.search("[,、]", choice) else []
        kind = ""
        for item in re.split(r"\s*[,、]\s*", choice) if not found else ():
            if match := _KIND.fullmatch(item):  # in `eq 3, 5` it holds for both
                kind = "equation" if match["equation"] else "heading"
            spans = (match and _pick(outline, match["name"], kind)) or _pick(outline, item, kind)
            if not spans:
                raise _no_such(outline, item)
            found += spans
        picked += found
    joined: list[tuple[Span, bool]] = []
    for span, is_excerpt in sorted(picked):
        if joined and span.first <= joined[-1][0].last + (is_excerpt and joined[-1][1]):
            before, was_excerpt = joined.pop()
            span, is_excerpt = Span(before.first, max(before.last, span.last)), is_excerpt and was_excerpt
        joined.append((span, is_excerpt))
    return joined


def _pick(outline: Outline, name: str, kind: str) -> list[tuple[Span, bool]]:
    if found := _named(outline, name, kind):
        return found
    ends = [_named(outline, end.strip(), kind) for end in re.split("[-–]", name)]
    if len(ends) == 2 and all(len(end) == 1 for end in ends):
        (start, is_excerpt), (end, _) = ends[0][0], ends[1][0]
        return [(Span(start.first, end.last), is_excerpt)] if start.first <= end.first else []
    titled = [each for each in outline.headings if name.casefold() in each.title.casefold()]
    if kind == "equation" or len(name) < 3 or not re.search(r"[^\W\d]", name):
        return []
    titled = [each for each in titled if _words(each) == name.casefold()] or titled
    if len(titled) > 1:
        raise AlethicError(
            "bad_value", f"--only {name!r} fits several headings: {_listed(titled)}. Give one's number."
        )
    return [(outline.span_of(heading), False) for heading in titled]


def _named(outline: Outline, name: str, kind: str) -> list[tuple[Span, bool]]:
    """A bare number is a heading's if there is one, and otherwise an equation's."""
    headings = [each for each in outline.headings if name and name in (each.number, *each.labels)]
    # `A Short History` has no number, and so loses to an appendix A, which comes later.
    if headings and kind != "equation":
        return [(outline.span_of(each), False) for each in (headings[-1:] if name.isalpha() else headings)]
    equations = outline.equations
    tag = name[1:-1] if re.fullmatch(r"\([^()]*\)", name) else name
    found = [each for each in equations.all if each.tag == tag or name in each.labels]
    found = found or [
        each for each in equations.all if re.fullmatch(rf"{re.escape(tag)}[a-z]", each.tag or "")
    ]
    if found and kind != "heading":
        return [(_around(outline, equation), True) for equation in found]
    files = {match["file"] for _, match in outline.places.markers}
    files = {file for file in files if re.search(rf"(?:^|/){re.escape(name)}(?:\.tex)?$", file)}
    if kind or not files:
        return []
    lines = [line for line in range(1, outline.whole.last + 1) if outline.places.at(line)[0] in files]
    return [(Span(lines[0], lines[-1]), False)] if lines else []


def _around(outline: Outline, equation: Equation) -> Span:
    """Its display, with the words that lead to it and the rest of its paragraph."""
    displays = outline.equations.displays
    display = displays[equation.display - 1]
    stops = {heading.line for heading in outline.headings} | outline.inner
    stops |= {other.line for other in displays}
    first, last = display.line, display.line + display.latex.count("\n")
    while first > 1 and first - 1 not in stops:
        first -= 1
    while last < outline.whole.last and last + 1 not in stops and outline.plain[last]:
        last += 1
    return Span(first, last)


def _words(heading: Heading) -> str:
    return heading.title.removeprefix(heading.number).strip(" .:").casefold()


def _listed(headings: Sequence[Heading]) -> str:
    return "; ".join(heading.title[:60] for heading in headings[:_LISTED]) + "; …" * (len(headings) > _LISTED)


def _no_such(outline: Outline, name: str) -> AlethicError:
    top = min((heading.level for heading in outline.headings), default=0)
    highest = [heading for heading in outline.headings if heading.level == top]
    highest = highest if len(highest) > 1 else outline.headings
    return AlethicError(
        "bad_value",
        f"--only {name[:60]!r} names no chapter, section, file or equation of this work. Give a number such as "
        f"2.1 or (2.1), a \\label, or words of a title. Its headings: {_listed(highest) or 'none'}.",
    )
