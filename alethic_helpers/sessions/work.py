"""Reads the file that a user wants checked. It is never written to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.source_lines import without_markers
from alethic_helpers.sources import archive, read
from alethic_helpers.sources.pdf import read_pdf
from alethic_helpers.sources.source import Source, markdown_pictures, unread_pictures
from alethic_helpers.sources.word import read_word
from alethic_helpers.textfiles import MAX_OUTPUT, MB, decode, read_bytes, too_large, unix_lines

MAX_BYTES = 20 * MB

_TEXT = (".md", ".markdown", ".txt", ".text", "")
_PACKED = (*archive.ENDINGS, ".ipynb")  # mostly pictures, which are not kept
_PICTURES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF8": ".gif", b"RIFF": ".webp"}
_FORMATS = (
    "Markdown, LaTeX (also in a .zip or .tar.gz), a Jupyter notebook, plain text, Word (.docx), PDF, or a "
    "picture (PNG, JPEG, GIF, WebP)"
)
_DISPLAY = re.compile(r"\$\$|\\\[|\\begin\{(equation|align|gather|multline|eqnarray)")
# A proof may be all words, so the words that open one count too.
_MATHEMATICS = re.compile(
    r"[\w)\]}|'′][ \t]*[=<>＝][ \t]*[-\w(\[{|\\]|[≈≡≠≤≥⩽⩾∝∑∫√∂∇∈⊂⊆∠△⊥∥]|\$[^\s$\d][^$\n]*\$|\$\$|\\[\[(]"
    r"|\\begin\{(equation|align|gather)|\b(theorem|lemma|q\.?e\.?d|proof[.:]|prove that|suppose|contradiction|induction)"
    r"|定理|引理|求证|证明[：:]|证毕|矛盾|等于|平行于|垂直于",
    re.IGNORECASE,
)


@dataclass
class Work:
    text: str | None  # None where the roles must look at the file itself
    transcribe: bool
    files: dict[str, bytes] = field(default_factory=dict)  # a picture, a PDF's parts, or the LaTeX source
    sample: str = ""  # some of its words, to tell the language by
    unread: list[str] = field(default_factory=list)
    unresolved: str = ""  # as in `Source`


def read_work(path: Path, main: str | None = None) -> Work:
    """The content decides the format where it can: a scanner's `.jpg` is often a PNG."""
    data = read_bytes(path, read.MAX_BYTES if path.suffix.lower() in _PACKED else MAX_BYTES, "The file")
    if not data.strip():
        raise AlethicError("no_mathematics", f"{path} is empty. Save your work in it first.")
    for start, suffix in _PICTURES.items():
        if data.startswith(start) and (suffix != ".webp" or data[8:12] == b"WEBP"):
            return Work(None, transcribe=True, files={f"work{suffix}": data})
    if data.lstrip().startswith(b"%PDF-"):
        pdf = read_pdf(data, str(path))
        # A scan has no text, or only a scanner's stamp, and is no less a page of mathematics.
        if pdf.text and len(pdf.text.split()) > 12:
            _need_mathematics(path, pdf.text)
        return Work(None, transcribe=True, files=pdf.parts, sample=pdf.text or "")

    if path.suffix.lower() == ".docx":
        source = read_word(data, str(path))
        work = Work(source.text, transcribe=True, unread=source.unread)
    elif read.is_source(path, data):
        source = read.read_source(path, main)
        work = Work(source.text, transcribe=False, files=_latex(source), unread=source.unread)
        work.unresolved = source.unresolved
    elif path.suffix.lower() in _TEXT:
        work = _text(path, unix_lines(decode(data, str(path))))
    else:
        raise AlethicError("unknown_format", f"{path} is in no format that can be checked. Use {_FORMATS}.")
    work.sample = without_markers(work.text or "")
    if len(work.sample.encode()) > MAX_OUTPUT:
        raise too_large(f"The text of {path}", MAX_OUTPUT)
    _need_mathematics(path, work.sample, work.unread)
    return work


def _need_mathematics(path: Path, text: str, unread: Sequence[str] = ()) -> None:
    if not _MATHEMATICS.search(text):
        advice = " ".join(unread[:5]) or "Is it the right file?"
        raise AlethicError("no_mathematics", f"{path} holds no mathematics to check. {advice}")


def _latex(source: Source) -> dict[str, bytes]:
    """The reviewers get the source too: it has the macros that were not expanded."""
    parts = [
        f"%%%%%%%% {name}\n{text}" if number else text  # the first keeps its line numbers
        for number, (name, text) in enumerate(source.files.items())
    ]
    return {"work.tex": "\n".join(parts).encode()} if parts else {}


def _text(path: Path, text: str) -> Work:
    # Markdown whose formulas are not in LaTeX is plain text to the checker.
    is_latex = _DISPLAY.search(text) or (path.suffix.lower() in (".md", ".markdown") and "$" in text)
    unread = unread_pictures([f"line {line}" for line in markdown_pictures(text)])
    return Work(text, transcribe=not is_latex, unread=unread)
