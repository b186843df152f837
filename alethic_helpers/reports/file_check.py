"""Checks a file as its author has it: LaTeX or a notebook too, with claims that name `\\label`s."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alethic_helpers.checker.report import CheckReport, Link, Problem
from alethic_helpers.notation import labels
from alethic_helpers.notation.links import read_displays
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.sources.source import Source
from alethic_helpers.textfiles import MAX_OUTPUT, read_reply

_MARKDOWN = (".md", ".markdown", ".txt")


@dataclass(frozen=True)
class PlacedLink(Link):
    """Its `line` is one of `file`."""

    file: str = ""


def read_document(name: str, main: str | None = None) -> Source | str:
    """Markdown comes back as plain text."""
    if name != "-" and not name.lower().endswith(_MARKDOWN):  # or the LaTeX reader is loaded for nothing
        from alethic_helpers.sources import read

        start = b""
        if Path(name).is_file():  # a pipe can be read only once
            with open(name, "rb") as file:
                start = file.read(2)
        if read.is_source(Path(name), start):
            return read.read_source(Path(name), main)
    return read_reply(name, MAX_OUTPUT, "The document")


def check_source(
    document: Source | str, claims: str | None, check: Callable[[str, str | None], CheckReport]
) -> CheckReport:
    """`check` is the checker. Its report comes back in the terms of the author's own files."""
    source = Source(document) if isinstance(document, str) else document
    resolved = labels.resolve(source.text, claims or "")
    report = check(resolved.text, claims and resolved.claims)
    places = Places("" if isinstance(document, str) else source.text)
    displays = read_displays(source.text) if resolved.stand_ins else []
    tags = {(link.display, link.number): link.tag for display in displays for link in display.links}
    stand_in = re.compile("|".join(resolved.stand_ins) or "(?!)")

    def restored(value: Any) -> Any:
        if isinstance(value, str):
            return stand_in.sub(lambda match: resolved.stand_ins[match[0]], value)
        if isinstance(value, tuple):
            return tuple(map(restored, value))
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            return value
        fields = {field.name: restored(getattr(value, field.name)) for field in dataclasses.fields(value)}
        if isinstance(value, Link):
            fields["tag"] = tags.get((value.display, value.link), value.tag)
            file, fields["line"] = places.at(value.line)
            return PlacedLink(**fields, file=file) if file else Link(**fields)
        return dataclasses.replace(value, **fields)

    shown: CheckReport = restored(dataclasses.replace(report, certificates=()))
    records = map(json.loads, report.certificates if resolved.stand_ins else ())
    certificates = tuple(json.dumps(record | {"label": restored(record["label"])}) for record in records)
    problems = [problem for problem in shown.problems if problem.line not in resolved.missing]
    problems += [
        Problem(line, f"{reference} names no equation of this document")
        for line, reference in resolved.missing.items()
    ]
    problems.sort(key=lambda problem: problem.line or 0)
    problems += [Problem(None, sentence) for sentence in source.unread]
    return dataclasses.replace(
        shown, problems=tuple(problems), certificates=certificates or report.certificates
    )


def refuted_places(report: CheckReport) -> list[str]:
    """The table has only lines, and a thesis has many files."""
    places = [
        f"Refuted: {f'equation ({link.tag}), ' * bool(link.tag)}{link.file}, line {link.line}"
        for link in report.refuted
        if isinstance(link, PlacedLink)
    ]
    return list(dict.fromkeys(places))
