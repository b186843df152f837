"""Reads the file that a user wants checked. It is never written to."""

from __future__ import annotations

import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation import tex, word
from alethic_helpers.textfiles import MAX_OUTPUT, MB, decode, read_bytes, too_large, unix_lines

MAX_BYTES = 20 * MB
MAX_INPUTS = 200

_TEXT = (".md", ".markdown", ".txt", ".text", ".tex", ".latex", ".ltx", "")
_PICTURES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF8": ".gif", b"RIFF": ".webp"}
_FORMATS = "Markdown, LaTeX, plain text, Word (.docx), PDF, or a picture (PNG, JPEG, GIF, WebP)"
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
    data: bytes = b""  # a PDF, a picture or a LaTeX source, with
    suffix: str = ""  # the ending that its content calls for
    sample: str = ""  # some of its words, to tell the language by
    warnings: list[str] = field(default_factory=list)


def read_work(path: Path) -> Work:
    """The content decides the format where it can: a scanner's `.jpg` is often a PNG."""
    data = read_bytes(path, MAX_BYTES, "The file")
    if not data.strip():
        raise AlethicError("no_mathematics", f"{path} is empty. Save your work in it first.")
    for start, suffix in _PICTURES.items():
        if data.startswith(start) and (suffix != ".webp" or data[8:12] == b"WEBP"):
            return Work(None, transcribe=True, data=data, suffix=suffix)
    if data.lstrip().startswith(b"%PDF-"):
        sample = _pdf_text(path, data)
        # A scan has no text, or only a scanner's stamp, and is no less a page of mathematics.
        if sample and len(sample.split()) > 12:
            _need_mathematics(path, sample)
        return Work(None, transcribe=True, data=data, suffix=".pdf", sample=sample or "")

    if path.suffix.lower() == ".docx":
        work = Work(_word_text(path, data), transcribe=True)
        if count := (work.text or "").count(word.UNREAD):
            work.warnings.append(
                f"{count} picture(s) or embedded object(s) were not read. Check a PDF to include them."
            )
    elif path.suffix.lower() in _TEXT:
        work = _text(path, unix_lines(decode(data, str(path))))
    else:
        raise AlethicError("unknown_format", f"{path} is in no format that can be checked. Use {_FORMATS}.")
    work.sample = work.text or ""
    if len(work.sample.encode()) > MAX_OUTPUT:
        raise too_large(f"The text of {path}", MAX_OUTPUT)
    _need_mathematics(path, work.sample)
    return work


def _need_mathematics(path: Path, text: str) -> None:
    if not _MATHEMATICS.search(text):
        raise AlethicError("no_mathematics", f"{path} holds no mathematics to check. Is it the right file?")


def _text(path: Path, text: str) -> Work:
    warnings: list[str] = []
    if path.suffix.lower() in (".tex", ".latex", ".ltx"):
        converted = tex.to_markdown(text, path.name, _Inputs(path.resolve().parent, warnings).read)
        # The reviewers get the source too: it has the macros that were not expanded.
        return Work(converted, transcribe=False, data=text.encode(), suffix=".tex", warnings=warnings)
    # Markdown whose formulas are not in LaTeX is plain text to the checker.
    is_latex = _DISPLAY.search(text) or (path.suffix.lower() in (".md", ".markdown") and "$" in text)
    return Work(text, transcribe=not is_latex)


class _Inputs:
    def __init__(self, folder: Path, warnings: list[str]) -> None:
        self.folder = folder
        self.warnings = warnings
        self.count = self.size = 0

    def read(self, name: str) -> str | None:
        paths = [(self.folder / f"{name}{ending}").resolve() for ending in (".tex", "")]
        if not all(path.is_relative_to(self.folder) for path in paths):
            self.warnings.append(f"\\input{{{name}}} leads out of the document's folder, and was not read.")
            return None
        path = next((path for path in paths if path.is_file()), None)
        if path is None:
            self.warnings.append(f"\\input{{{name}}} was not found, so that part is not checked.")
            return None
        data = read_bytes(path, MAX_BYTES, "The input file")
        self.count, self.size = self.count + 1, self.size + len(data)
        if self.count > MAX_INPUTS or self.size > MAX_BYTES:
            raise AlethicError(
                "too_large",
                f"The inputs are over {MAX_INPUTS} files or {MAX_BYTES // MB} MB. Check one part.",
            )
        return unix_lines(decode(data, str(path)))


def _word_text(path: Path, data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("word/document.xml") as part:
            xml = part.read(5 * MAX_BYTES)
        return word.to_text(xml)
    except Exception:  # a broken archive raises half a dozen kinds
        raise AlethicError(
            "bad_document", f"{path} is damaged, locked, or no Word file. Save it again as .docx, or as PDF."
        ) from None


def _pdf_text(path: Path, data: bytes) -> str | None:
    """None where there is more to it than the text that was read: pictures, or further pages."""
    import logging

    try:
        import pypdf
    except ImportError:
        raise AlethicError(
            "missing_extra", "Reading a PDF needs `pip install 'alethic-helpers[pdf]'`."
        ) from None
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise AlethicError("locked_document", f"{path} is locked. Save a copy with no password.")
        if len(reader.pages) > 20 or any(len(page.images) for page in reader.pages):
            return None
        return "\n".join(page.extract_text() for page in reader.pages)
    except AlethicError:
        raise
    except Exception:  # as above
        raise AlethicError("bad_document", f"{path} is a damaged PDF. Save or scan it again.") from None
