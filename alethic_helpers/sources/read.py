"""The one way from a LaTeX file, an archive of one, or a notebook to the Markdown that the checker takes."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.sources import archive, notebook
from alethic_helpers.sources.source import Source
from alethic_helpers.sources.tex import main_file
from alethic_helpers.textfiles import MAX_OUTPUT, MB, decode, read_bytes, too_large

MAX_BYTES = 50 * MB


def is_source(path: Path, start: bytes = b"") -> bool:
    """Whether `read_source` is the way to read it. `start` is its first bytes, where they are at hand."""
    return path.suffix.lower() in (*main_file.ENDINGS, ".ipynb") or archive.is_archive(path.name, start)


def read_source(path: Path, main: str | None = None) -> Source:
    """`main` names the file that LaTeX is run on: one in the archive, or the one that inputs this chapter."""
    if path.suffix.lower() in main_file.ENDINGS:
        source = main_file.read_file(path, main)
    elif path.suffix.lower() == ".ipynb":
        source = notebook.to_markdown(decode(read_bytes(path, MAX_BYTES, "The file"), str(path)), str(path))
    else:
        tree = archive.unpack(read_bytes(path, MAX_BYTES, "The file"), str(path))
        source = main_file.read_archive(tree, str(path), main)
    if len(source.text.encode()) > MAX_OUTPUT:
        raise too_large(f"The text of {path}", MAX_OUTPUT)
    return source
