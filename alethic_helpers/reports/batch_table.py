"""A batch's table, as CSV and as a page. Both are written a line at a time."""

from __future__ import annotations

import csv
import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from alethic_helpers.renaming import rename
from alethic_helpers.reports.words import figure
from alethic_helpers.sessions.files import naming

_MARKS = {"solved": "✓", "unsolved": "✗", "false_premise": "⚠", "error": "!"}
_SHOWN_CHARACTERS = 600
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100% }
th, td { padding: .55rem .6rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
.problem { white-space: pre-wrap; overflow-wrap: anywhere; width: 45% }
.file, td:has(small) { overflow-wrap: anywhere }
.figure { text-align: right; font-variant-numeric: tabular-nums }
.status { white-space: nowrap; font-weight: 600 }
.status small { white-space: normal; font-weight: 400; color: CanvasText; min-width: 9rem }
.status a { color: inherit }
.solved { color: light-dark(#176c34, #6fd08c) }
.unsolved, .error { color: light-dark(#b3261e, #ff9c94) }
.false_premise { color: light-dark(#8a5a00, #f0c060) }
small { display: block; opacity: .75 }
@media (max-width: 40rem) { .figure { display: none } }
</style>
"""


@dataclass
class Line:
    row: str
    id: str
    problem: str
    flags: str
    status: str
    confidence: float | None = None
    calls: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    result: str = ""
    session: str = ""
    note: str = ""
    # For work that was checked:
    file: str = ""
    verdict: str = ""
    first_wrong_step: str = ""
    # Last, so that the columns before them keep their places:
    chain: str = ""
    headline: str = ""


def write_csv(path: Path, shape: type[Any], lines: Iterable[Any]) -> None:
    """`shape` is the lines' dataclass. The byte order mark is what makes Excel read UTF-8."""
    with _replacing(path, "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(field.name for field in dataclasses.fields(shape))
        writer.writerows(map(_as_text, dataclasses.astuple(line)) for line in lines)


def write_page(
    path: Path,
    title: str,
    statuses: Mapping[str, int],
    cost: float,
    lines: Iterable[Line],
    *,
    of_works: bool = False,
) -> None:
    with _replacing(path, "utf-8") as file:
        file.write(f"{_HEAD}<title>{escape(title)}</title>\n<h1>{escape(title)}</h1>\n")
        file.write(f"<p>{escape(tally(statuses, cost))}</p>\n<table>\n")
        if of_works:
            file.write("<tr><th>File<th>Verdict<th>First wrong step<th class=figure>Cost\n")
            file.writelines(_work_row(line, path.parent) for line in lines)
        else:
            file.write("<tr><th>No.<th>Problem<th>Result<th class=figure>Confidence<th class=figure>Cost\n")
            file.writelines(_page_row(line, number, path.parent) for number, line in enumerate(lines, 1))
        file.write("</table>\n</html>\n")


def tally(statuses: Mapping[str, int], cost: float) -> str:
    counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in statuses.items())
    return f"Problems: {sum(statuses.values())} ({counts}). Cost: ${cost:.2f}."


def _as_text(value: object) -> object:
    """A spreadsheet would work out a cell that opens with one of these as a formula."""
    return (
        f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value
    )


def _status_cell(line: Line, folder: Path) -> str:
    status = escape(
        f"{_MARKS.get(line.status, '…')} {(line.verdict or line.status).replace('_', ' ').upper()}"
    )
    headline = f"<small>{escape(line.headline)}</small>" if line.headline else ""
    if line.result:
        status = f'<a href="{escape(_link(line.result, folder))}">{status}</a>'
    return f'<td class="status {line.status}">{status}{headline}</td>'


def _cost_cell(line: Line) -> str:
    return f"<td class=figure>{'' if line.cost_usd is None else f'${line.cost_usd:.2f}'}</td>"


def _work_row(line: Line, folder: Path) -> str:
    name = escape(line.file or line.row) + (f"<small>{escape(line.id)}</small>" if line.id else "")
    step = escape(line.first_wrong_step) + (f"<small>{escape(line.note)}</small>" if line.note else "")
    return (
        f"<tr><td class=file>{name}</td>{_status_cell(line, folder)}<td>{step}</td>{_cost_cell(line)}</tr>\n"
    )


def _page_row(line: Line, number: int, folder: Path) -> str:
    problem = line.problem[:_SHOWN_CHARACTERS] + "…" * (len(line.problem) > _SHOWN_CHARACTERS)
    asides = [line.flags, line.note and f"{line.row}: {line.note}"]
    small = "".join(f"<small>{escape(text)}</small>" for text in asides if text)
    confidence = "" if line.confidence is None else figure(line.confidence)
    return (
        f"<tr><td>{escape(line.id) or number}</td><td class=problem>{escape(problem)}{small}</td>"
        f"{_status_cell(line, folder)}<td class=figure>{confidence}</td>{_cost_cell(line)}</tr>\n"
    )


def _link(target: str, folder: Path) -> str:
    try:
        return quote(os.fsencode(Path(os.path.relpath(target, folder.resolve())).as_posix()))
    except ValueError:  # on another drive
        return Path(target).as_uri()


@contextmanager
def _replacing(path: Path, encoding: str) -> Iterator[TextIO]:
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with naming(path):
            with open(temporary, "w", encoding=encoding, errors="replace", newline="") as file:
                yield file
            rename(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
