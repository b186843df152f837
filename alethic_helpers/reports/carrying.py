"""Moves a check's findings from the text that was checked onto its formatted version."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.report import CheckReport, Link
from alethic_helpers.compare_math.compare import compare_math
from alethic_helpers.models.base import Language
from alethic_helpers.notation.links import read_displays
from alethic_helpers.textfiles import unix_lines
from alethic_helpers.words import phrase


def carried(report: CheckReport, original: str, formatted: str, language: Language) -> CheckReport:
    """A link gets its new place and keeps its label, so that premises and breaks still name it.

    One that is no longer displayed has the display 0.
    """
    known = {(link.display, link.link): link for link in report.links}
    displays = zip(
        read_displays(unix_lines(formatted)), compare_math(original, formatted).displays, strict=True
    )
    links = []
    for display, origins in displays:
        for raw, origin in zip(display.links, origins or [None] * len(display.links), strict=True):
            if origin and (old := known.get((origin.display or 0, origin.link or 0))):
                links.append(replace(old, display=raw.display, tag=raw.tag, link=raw.number, line=raw.line))
            else:
                why = phrase("not_displayed_then" if origin else "added_in_formatting", language)
                place = (raw.display, raw.tag, raw.number, raw.line)
                links.append(
                    Link(*place, "unchecked", why, raw.formula, raw.fingerprint, label=f"+{raw.label}")
                )
    shown = {link.label for link in links}
    links += [replace(link, display=0, tag=None) for link in report.links if link.label not in shown]
    return replace(report, links=tuple(links))
