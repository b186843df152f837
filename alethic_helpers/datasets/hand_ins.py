"""The files of a folder, such as a class's homework, as rows to check."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from alethic_helpers.arguments.shell_words import quoted
from alethic_helpers.datasets.problem_sets import Problem
from alethic_helpers.datasets.records import MAX_RECORDS
from alethic_helpers.errors import AlethicError
from alethic_helpers.sources.tex import main_file
from alethic_helpers.sources.trees import MAX_FILE
from alethic_helpers.textfiles import read_text

_CLUTTER = re.compile(r"(?i)\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini")
_BY_PRODUCT = re.compile(
    r"(?i).*\.(aux|log|out|toc|lof|lot|nav|snm|bbl|blg|bcf|fls|dvi|xdv|fdb_latexmk|synctex(\.gz)?|run\.xml"
    r"|sty|cls|bib|bst|claims)"
)
_PICTURE = re.compile(r"\\includegraphics\*?\s*(?:\[[^\]]*\]\s*)?\{(?:\./)?([^{}]+)\}")


def read_folder(folder: Path, results: Path) -> tuple[list[Problem], list[str]]:
    """The rows, and notes on what was left out. A file in an unknown format is a row, so that it is seen."""
    paths = []
    for path in _walk(folder, results.resolve()):
        paths.append(path)
        if len(paths) > MAX_RECORDS:
            raise AlethicError(
                "too_many", f"{folder} has over {MAX_RECORDS:,} files. Name one of its folders."
            )
    owners = {part: path for path in paths if not path.is_symlink() for part in _parts_of(path, paths)}
    problems, notes = [], []
    for path in paths:
        name = _shown(path, folder)
        if path in owners and owners[path] not in owners:
            notes.append(f"{name} belongs to {_shown(owners[path], folder)}, and has no row of its own.")
            continue
        is_plain = path.is_file() and not path.is_symlink()
        error = None if is_plain else "It is a link, or no plain file. Put the file itself in the folder."
        # With its folder in front, no name can be taken for a flag.
        problems.append(Problem(name, "", quoted(os.path.join(os.curdir, path)), "", error))
    if not problems:
        raise AlethicError(
            "no_problem", f"{folder} holds no file to check. Name the folder that has the work."
        )
    return problems, notes


def _walk(folder: Path, results: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_natural):
        if _CLUTTER.fullmatch(path.name) or _BY_PRODUCT.fullmatch(path.name):
            continue
        if path.is_symlink() or not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
            yield path
        elif path.resolve() != results and not (path / "ledger.jsonl").exists():
            yield from _walk(path, results)


def _natural(path: Path) -> list[str]:
    """So that `hw2` comes before `hw10`."""
    return [
        part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", path.name.casefold())
    ]


def _shown(path: Path, folder: Path) -> str:
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")


def _parts_of(path: Path, paths: list[Path]) -> set[Path]:
    """What a document inputs or shows, and the PDF that was made of it."""
    parts: set[Path] = set()
    with suppress(AlethicError):  # its own row will say what is wrong
        if path.suffix.lower() in main_file.ENDINGS and main_file.is_whole(read_text(path, MAX_FILE, "It")):
            files = main_file.read_file(path).files
            pictures = tuple(f"/{name.strip()}" for text in files.values() for name in _PICTURE.findall(text))
            parts = {path.with_suffix(".pdf"), *(path.parent / name for name in files)}
            parts |= {
                other
                for other in (paths if pictures else ())
                if path.parent in other.parents
                and other.suffix.lower() in (".pdf", ".png", ".jpg", ".jpeg", ".eps")
                and any(f"/{way.as_posix()}".endswith(pictures) for way in (other, other.with_suffix("")))
            }
    return parts - {path}
