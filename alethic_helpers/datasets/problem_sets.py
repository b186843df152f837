"""Reads a problem set from CSV, Excel, JSONL or Markdown. A bad row is a problem with an `error`."""

from __future__ import annotations

import dataclasses
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.arguments.shell_words import quoted
from alethic_helpers.datasets.records import Column, Record, RecordReader, plain
from alethic_helpers.datasets.sheets import MAX_FILE
from alethic_helpers.errors import AlethicError
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.textfiles import read_text

PROBLEM = Column(
    "problem",
    "(problem|question|exercise|theorem|task|statement)(s|text|statement|description)?|prompt|text"
    "|[问問][题題]|[题題][目干幹](内容)?|命[题題]|[习習][题題]",
    required=True,
)
FILE = Column("file", "files?|filename|path|work|文件名?", required=True)
FLAGS = Column("flags", "flags?|options?|args|arguments|[参參][数數]|[选選][项項]")
ID = Column("id", "(problem|question|exercise)?(id|no|nr|number|#)|name|label|title|[编編题題序][号號]")


@dataclass(frozen=True, slots=True)
class Problem:
    where: str
    id: str
    text: str
    flags: str
    error: str | None

    @property
    def label(self) -> str:
        return f"{one_line(self.id, 40)} ({self.where})" if self.id else self.where


def read_problems(path: Path, column: str | None = None) -> tuple[list[Problem], list[str]]:
    """The problems, and notes on what was left out. `column` is the problems' header, if it is unusual."""
    return _read(path, column, PROBLEM)


def read_works(path: Path, column: str | None = None) -> tuple[list[Problem], list[str]]:
    """Files to check. A row's text is what would follow /alethic-check: a file's name, then any problem."""
    try:
        return _read(path, column, FILE, dataclasses.replace(PROBLEM, required=False))
    except AlethicError as error:
        with suppress(AlethicError):
            return read_problems(path, column)  # a plain list, or names under the header `problem`
        raise error


def _read(path: Path, column: str | None, wanted: Column, *more: Column) -> tuple[list[Problem], list[str]]:
    if column:
        wanted = dataclasses.replace(wanted, headers=re.escape(plain(column)))
    advice = f" (--column {column!r} fits none, or several)" if column else ", or name it with --column"
    reader = RecordReader((wanted, *more, FLAGS, ID), f"The problem set ({path})", advice)
    if path.suffix.lower() in (".md", ".markdown"):
        from alethic_helpers.datasets.problem_lists import markdown_records

        records = reader.bounded(markdown_records(read_text(path, MAX_FILE, "The problem set"), reader))
    else:
        records = reader.read(path)
    problems = [_problem(record) for record in records]
    if all(problem.error for problem in problems):
        first = problems[0]
        raise AlethicError("no_problem", f"No row of {path} can be run. At {first.where}: {first.error}")
    return problems, reader.notes


def _problem(record: Record) -> Problem:
    text, error = record.cells.get("problem", ""), record.error
    if (file := record.cells.get("file")) is not None:
        text = file and quoted(file) + (f" -- {text}" if text else "")
    if not error and not text:
        error = f"Its {'problem' if file is None else 'file'} is empty. Fill it in, or remove the row."
    elif not error and re.fullmatch(r"#(NAME\?|(REF|VALUE|NUM|DIV/0|ERROR)!|N/A)|[\d.]+", text):
        error = f"Its problem is just {text[:40]!r}. Check that this is the column with the problems' text."
    # A spreadsheet makes `=-p quick` of `-p quick`, unless it was typed as `'-p quick`.
    flags = re.sub(r"^['=](?=-)", "", record.cells.get("flags", "").strip("`"))
    return Problem(record.where, record.cells.get("id", ""), text, flags, error)
