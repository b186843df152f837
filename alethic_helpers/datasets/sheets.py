"""Cuts a CSV file or an Excel workbook into rows of cells. Knows nothing of what the cells mean."""

from __future__ import annotations

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from alethic_helpers.errors import AlethicError
from alethic_helpers.textfiles import MB, too_large

MAX_FILE = 50 * MB
# The first is no separator at all: in a file of one column, commas belong to the text.
SEPARATORS = ("\x1f", ",", ";", "\t", "|", "，", "；")


class Row(NamedTuple):
    where: str
    cells: list[str]
    error: str | None = None


def csv_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A stray quote spoils one line; the lines that it would have swallowed are read again."""
    csv.field_size_limit(MAX_FILE)
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            row, length = Row(f"line {start + 1}", next(reader)), reader.line_num
        except csv.Error:
            advice = 'Its quotes do not pair up. Put the whole cell in quotes, and write "" for one inside.'
            row, length = Row(f"line {start + 1}", [lines[start].strip()], advice), 1
        yield row
        start += length


def excel_sheets(data: bytes, what: str) -> dict[str, Iterator[Row]]:
    """The rows of each visible sheet, by its name."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 4 * MAX_FILE:
            raise too_large(f"{what}, once unpacked,", 4 * MAX_FILE)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            )
    except AlethicError:
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML readers through
        raise _not_a_workbook(what) from None
    sheets = [sheet for sheet in shown.worksheets if sheet.sheet_state == "visible"]
    return {
        sheet.title: _sheet_rows(sheet, typed[sheet.title], f"{sheet.title} " * (len(sheets) > 1), what)
        for sheet in sheets
    }


def _sheet_rows(shown: Any, typed: Any, prefix: str, what: str) -> Iterator[Row]:
    try:
        for sheet in (shown, typed):
            sheet.reset_dimensions()  # some programs state a size that cuts rows off
        for number, (values, formulas) in enumerate(zip(shown.values, typed.values, strict=True), 1):
            cells = itertools.starmap(_cell_text, zip(values, formulas, strict=True))
            yield Row(f"{prefix}row {number}", list(cells))
    except Exception:
        raise _not_a_workbook(what) from None


def _cell_text(value: object, formula: object) -> str:
    """Excel takes a problem that opens with `=` for a formula, and shows an error in its place."""
    if isinstance(formula, str) and (value is None or value == "#NAME?"):
        return formula
    return "" if value is None else str(value).replace("_x000D_", "")


def _not_a_workbook(what: str) -> AlethicError:
    return AlethicError(
        "bad_workbook",
        f"{what} cannot be read as a workbook. Save it as .xlsx with no password, or as CSV.",
    )
