"""Reads named columns from CSV, Excel or JSONL, wherever the header stands and however it is spelt."""

from __future__ import annotations

import io
import itertools
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alethic_helpers.arguments.shell_words import typed_text
from alethic_helpers.datasets.sheets import MAX_FILE, SEPARATORS, Row, csv_rows, excel_sheets
from alethic_helpers.errors import AlethicError
from alethic_helpers.textfiles import decode, read_bytes, unix_lines

MAX_RECORDS = 10_000
HEADER_WITHIN = 30  # rows that are not empty
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second is .xls, or .xlsx with a password


@dataclass(frozen=True)
class Column:
    name: str
    headers: str  # a pattern, for a header as `plain` spells it
    required: bool = False


@dataclass(frozen=True, slots=True)
class Record:
    where: str
    cells: dict[str, str]  # by column name
    error: str | None = None


def plain(header: str) -> str:
    """`Problem statement (LaTeX):` is `problemstatement`."""
    text = unicodedata.normalize("NFKC", header[:200]).casefold()
    return re.sub(r"(?<=.)[(\[].*?[)\]]|[^\w#]|_", "", text)


@dataclass
class RecordReader:
    columns: Sequence[Column]
    what: str  # names the file in errors
    advice: str = ""  # one more way to make the columns clear
    notes: list[str] = field(default_factory=list)  # what was left out

    def read(self, path: Path) -> list[Record]:
        data = read_bytes(path, MAX_FILE, "The file")
        if data.startswith(_WORKBOOK_MARKS):
            return self.bounded(self._from_workbook(data))
        text = unix_lines(decode(data, self.what))
        if fenced := re.fullmatch(r"(?s)\s*```\w*\n(.*\n)```\s*", text):  # as copied from a chat
            text = "\n" + fenced[1]
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'[\s\[]*\{\s*"', text)
        return self.bounded(self._from_json(text) if is_json else self._from_csv(text))

    def bounded(self, records: Iterable[Record]) -> list[Record]:
        kept = list(itertools.islice(records, MAX_RECORDS + 1))
        if len(kept) > MAX_RECORDS:
            raise AlethicError("too_many", f"{self.what} has over {MAX_RECORDS:,} problems. Split it.")
        if not kept:
            raise AlethicError("no_problem", f"{self.what} holds no problem. Add one, or name another file.")
        self.notes = list(dict.fromkeys(self.notes))
        return kept

    def from_rows(self, rows: Iterable[Row], overflow: str | None = None) -> Iterator[Record]:
        """`overflow` is the error for a row that is wider than the header, where that is one."""
        rows = _filled(rows)
        top = list(itertools.islice(rows, HEADER_WITHIN))
        if not top:
            return
        header = max(top, key=self.fit)
        if not self.fit(header):
            header = max(top, key=lambda row: (len(self._matches(row.cells)), _width(row)))
        places = self._places(header.cells)
        for row in itertools.chain(top[top.index(header) + 1 :], rows):
            if list(map(plain, row.cells[: _width(row)])) == list(map(plain, header.cells[: _width(header)])):
                continue  # the header again, where files were joined
            cells = {name: "".join(row.cells[place : place + 1]).strip() for name, place in places.items()}
            yield Record(row.where, cells, row.error or (overflow if _width(row) > _width(header) else None))

    def fit(self, row: Row) -> tuple[int, ...]:
        """How much a row looks like the header; a title such as `Problems` does so less than the true one."""
        found = self._matches(row.cells)
        is_whole = all(column.name in found for column in self.columns if column.required)
        return (len(found), sum(bool(cell.strip()) for cell in row.cells), len(row.cells)) if is_whole else ()

    def _from_workbook(self, data: bytes) -> Iterator[Record]:
        tops = {
            name: (list(itertools.islice(_filled(rows), HEADER_WITHIN)), rows)
            for name, rows in excel_sheets(data, self.what).items()
        }
        fitting = [name for name, (top, _) in tops.items() if any(map(self.fit, top))]
        for name, (top, rest) in tops.items():
            if name in fitting or not fitting:
                yield from self.from_rows(itertools.chain(top, rest))
            elif top:
                self.notes.append(f"The sheet {name!r} has no header that fits, and was left out.")

    def _from_csv(self, text: str) -> Iterator[Record]:
        lines = list(io.StringIO(text))

        def merit(separator: str) -> tuple[tuple[int, ...], int]:
            top = list(itertools.islice(_filled(csv_rows(lines, separator)), HEADER_WITHIN))
            best = max(map(self.fit, top), default=())
            return best, 0 if best else sum(map(_width, top))

        separator = max(SEPARATORS, key=merit)
        overflow = f"It has more cells than the header. Put quotes around a cell that holds {separator!r}."
        return self.from_rows(csv_rows(lines, separator), overflow)

    def _from_json(self, text: str) -> Iterator[Record]:
        for where, entry in _json_entries(text):
            if isinstance(entry, str):
                entry = {next(column.name for column in self.columns if column.required): entry}
            try:
                if not isinstance(entry, dict):
                    why = f" ({entry})" if isinstance(entry, ValueError) else ""
                    raise AlethicError("bad_row", f"It is not a JSON object{why}. Write one a line.")
                values = list(entry.values())
                places = self._places(list(entry), "It")
                yield Record(where, {name: _json_text(name, values[at]) for name, at in places.items()})
            except AlethicError as error:
                yield Record(where, {}, error.message)

    def _matches(self, headers: Sequence[str]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, header in enumerate(map(plain, headers)):
            fitting = [column for column in self.columns if header and re.fullmatch(column.headers, header)]
            if fitting:
                found.setdefault(max(fitting, key=lambda column: column.required).name, []).append(place)
        return found

    def _places(self, headers: Sequence[str], subject: str = "") -> dict[str, int]:
        def listed(places: Iterable[int]) -> str:
            return ", ".join([repr(headers[at].strip()[:40]) for at in places if headers[at].strip()][:12])

        found, everywhere = self._matches(headers), range(len(headers))
        for name in (column.name for column in self.columns if column.required):
            if len(found.get(name, [])) != 1:
                seen = f"could be any of {listed(found[name])}" if name in found else None
                raise AlethicError(
                    "unclear_column",
                    f"{subject or self.what} has no clear {name} column: it "
                    f"{seen or f'is not among {listed(everywhere)}'}. "
                    f"Give just one column the header {name!r}{self.advice}.",
                )
        places = {name: candidates[0] for name, candidates in found.items()}
        if unused := listed(place for place in everywhere if place not in places.values()):
            self.notes.append(f"These columns were not read: {unused}.")
        return places


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if _width(row))


def _width(row: Row) -> int:
    return max((place for place, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def _json_entries(text: str) -> Iterator[tuple[str, object]]:
    """One value a line, or spread over several, or all in one array. An error stands for a bad line."""
    if isinstance(whole := _json_or_error(text), list):
        yield from ((f"entry {number}", entry) for number, entry in enumerate(whole, 1))
        return
    lines = enumerate(io.StringIO(text), 1)
    for number, line in lines:
        if line.rstrip() == "{":  # indented, as jq prints it
            inside = itertools.takewhile(lambda pair: pair[1].rstrip() != "}", lines)
            line += "".join(part for _, part in inside) + "}"
        if (line := line.strip().removeprefix("\ufeff")) and not line.startswith(("#", "//")):
            yield f"line {number}", _json_or_error(line)


def _json_or_error(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return ValueError(getattr(error, "msg", "it is too deep or too long"))


def _json_text(name: str, value: object) -> str:
    if name == "flags" and isinstance(value, list):
        value = typed_text([str(word) for word in value])
    if isinstance(value, dict | list):
        raise AlethicError("bad_row", f"Its {name} is not text. Write it as one JSON string.")
    text = "" if value is None else unix_lines(str(value))
    # Valid JSON, but not what was meant: `\frac` is a form feed and `rac`, `\theta` a tab and `heta`.
    if re.search(r"[\x00-\x08\ud800-\udfff]|\x0c[a-z]|\t(heta|imes|ext|frac|ilde)\b", text):
        raise AlethicError("bad_row", f"Its {name} holds a control character. Double each backslash in JSON.")
    return text.strip()
