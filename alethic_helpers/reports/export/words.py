"""The page's signs and colours, and its way into the catalogue."""

from __future__ import annotations

import re

from alethic_helpers.reports.export.page import Language, Page
from alethic_helpers.words import catalogue, phrase

HAN = re.compile("[\u3400-\u9fff]")

# A tone is a colour and a sign, so that no status is told by colour alone.
SIGNS = {"proved": "✓", "tested": "◆", "assumed": "△", "unchecked": "?", "refuted": "✗", "doubt": "!"}
COLOURS = {
    "proved": "17663A",
    "tested": "1A5A9C",
    "assumed": "7D5700",
    "unchecked": "5C6169",
    "refuted": "B3261E",
    "doubt": "9A4A00",
}
STATUS_TONES = {"solved": "proved", "unsolved": "doubt", "false_premise": "refuted", "stopped": "unchecked"}
CHAIN_TONES = {"proved": "proved", "tested": "tested", "broken": "doubt", "unstated": "unchecked"}
VERDICT_TONES = {
    "correct": "proved",
    "accepted": "proved",
    "minor_issues": "doubt",
    "format_only": "doubt",
    "major_flaw": "refuted",
    "unsolved": "refuted",
    "revise": "refuted",
    "constraint_broken": "refuted",
    "false_statement": "refuted",
    "false_premise": "refuted",
    "refuted": "refuted",
}


def word(key: str, language: Language, **values: object) -> str:
    return phrase(f"page.{key}", language, **values)


def status_key(page: Page) -> str:
    if page.read_in_part and page.status == "solved":
        return "own.in_part"
    return f"{'own' if page.own_work else 'status'}.{page.status}"


def verdict_word(verdict: str, language: Language) -> str:
    return catalogue(language).get(f"page.verdict.{verdict or 'none'}", verdict)
