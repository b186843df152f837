"""The small tools that every report uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from alethic_helpers.models.base import Language
from alethic_helpers.models.plan import Part
from alethic_helpers.words import catalogue, phrase


def figure(number: float) -> str:
    """Two decimals, and more where rounding would show a miss as meeting the threshold."""
    return f"{number:.2f}" if round(number, 2) == number else f"{number:g}"


def verdict_name(verdict: str, language: Language) -> str:
    return catalogue(language).get(f"verdict_{verdict}", verdict)


def shown(folder: Path) -> str:
    """A session's folder as the user would type it."""
    inside = folder.is_relative_to(Path.cwd())
    return (folder.relative_to(Path.cwd()) if inside else folder).as_posix() + "/"


def part_name(part: Part) -> str:
    return f"{part.title} ({part.place})" if part.title else part.place


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def quoted(lines: Sequence[str]) -> str:
    """One block quote, a paragraph to each line."""
    return "\n>\n".join(f"> {line}" for line in lines)


def counts_text(counts: Mapping[str, int], language: Language) -> str:
    parts = [
        phrase("count", language, count=counts.get(status, 0), status=phrase(f"status_{status}", language))
        for status in ("proved", "tested", "assumed", "unchecked", "refuted")
        if status != "refuted" or counts.get(status)
    ]
    return phrase("comma", language).join(parts)
