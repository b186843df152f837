"""A PDF, in pieces that a role can read whole."""

from __future__ import annotations

import io
import logging
from dataclasses import dataclass

from alethic_helpers import pack
from alethic_helpers.errors import AlethicError

PAGES_AT_ONCE = 10  # of a longer file, Claude Code's Read gives only the first ten, or nothing
MAX_PAGES = 100  # more do not fit into one request to the model
MAX_SAMPLED = 20


@dataclass(frozen=True)
class Pdf:
    parts: dict[str, bytes]  # by file name, in order
    text: str | None  # None where there is more to it than the text that was read: pictures, or further pages


def read_pdf(data: bytes, what: str) -> Pdf:
    try:
        import pypdf
    except ImportError:
        raise AlethicError(
            "missing_extra", f"Reading a PDF needs the part `pdf`. Run `{pack.command('add', 'pdf')}`."
        ) from None
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise AlethicError("locked_document", f"{what} is locked. Save a copy with no password.")
        count = len(reader.pages)
        if count > MAX_PAGES:
            raise AlethicError(
                "too_large",
                f"{what} has {count} pages, and the limit is {MAX_PAGES}. Check its source, or one chapter of it.",
            )
        parts = {"work.pdf": data} if count <= PAGES_AT_ONCE else {}
        for start in range(0, count, PAGES_AT_ONCE) if not parts else ():
            end, writer, part = min(count, start + PAGES_AT_ONCE), pypdf.PdfWriter(), io.BytesIO()
            for page in reader.pages[start:end]:
                writer.add_page(page)
            writer.write(part)
            parts[f"pages-{start + 1}-to-{end}.pdf"] = part.getvalue()
        if count > MAX_SAMPLED or any(len(page.images) for page in reader.pages):
            return Pdf(parts, None)
        return Pdf(parts, "\n".join(page.extract_text() for page in reader.pages))
    except AlethicError:
        raise
    except Exception:  # a broken file raises half a dozen kinds
        raise AlethicError("bad_document", f"{what} is a damaged PDF. Save or scan it again.") from None
