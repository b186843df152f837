"""Brings the formulas of a document's sentences among its displays, as far as the claims point at them."""

from __future__ import annotations

import re
from dataclasses import replace

from alethic_helpers.checker.claims.lines import CLAIM, Claims, keyed_links, parse_claims
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.claim_lines import statements
from alethic_helpers.notation.inline import read_inline, read_statement
from alethic_helpers.notation.links import Display, read_displays

_POINTS_INSIDE = re.compile(r"\bL\d")
# Reviewers see these formulas, and must get no words from the claims file.
_WORDS = re.compile(
    r"\\(?:text|math|mbox|operatorname)(?!bb)|(?<![\\A-Za-z])[a-z]{4,}|[A-Z]{9,}|[^\x00-\u03ff\u2070-\u25ff]"
)
_KNOWN = re.compile(
    r"\b(?:implies|plane|(?:is|are) (?:on (?:the same side|opposite sides) of|(?:(?:an?|the|not|on the) )?[a-z]+(?: of| by)?))\b"
)


def read_claims(
    document: str, text: str, displays: list[Display] | None = None
) -> tuple[list[Display], Claims]:
    """Within the checker, a display's number counts these too. Without any, all is as if there were none."""
    displays = read_displays(document) if displays is None else displays
    if not _POINTS_INSIDE.search(text):
        return displays, parse_claims(text, displays)
    every = _in_order([*displays, *read_inline(document), *_claimed(document, text)])
    claims, links = parse_claims(text, every), keyed_links(every)
    keys = {
        *claims.steps,
        *claims.conclusion,
        *(key for step in claims.steps.values() for key in (*step.premises, *step.solves)),
    }
    used = {links[key].display for key in keys if key in links}
    kept = _in_order([one for one in every if not one.is_inline or one.number in used])
    return kept, replace(parse_claims(text, kept), problems=claims.problems, lost=claims.lost)


def _claimed(document: str, text: str) -> list[Display]:
    """What `claim NAME at L7 : formula` says that line 7 states in words."""
    ends, found = [match.start() for match in re.finditer(r"\n|\Z", document)], []
    for match in filter(None, map(CLAIM.fullmatch, statements(text))):
        name, line, formula = match[1], int(match[2]), match[3]
        if not 0 < line <= len(ends) or _WORDS.search(_KNOWN.sub("", formula)):
            continue
        try:
            display = read_statement(formula)
        except AlethicError:
            continue
        for number, link in enumerate(display.links, 1):
            link.label, link.line, link.is_inline = f"{name}/{number}", line, True
        found += [replace(display, start=ends[line - 1], line=line, is_inline=True)] * bool(display.links)
    return found


def _in_order(displays: list[Display]) -> list[Display]:
    ordered = sorted(displays, key=lambda display: display.start)
    for number, display in enumerate(ordered, 1):
        display.number = number
        for position, link in enumerate(display.links, 1):
            link.display, link.number = number, position
    return ordered
