"""Results that people can read: HTML, PDF, LaTeX and Word.

`reader` turns Markdown into a pandoc tree that holds nothing active, `layout` arranges a `Page` into one
such tree, and each `to_*` module writes that tree in its format. Pandoc reads every formula once, into
MathML, so the formats agree on what a formula says.
"""

from __future__ import annotations

import importlib
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.page import Page

WRITERS = {".html": "to_html", ".pdf": "to_pdf", ".tex": "to_latex", ".docx": "to_word"}
_PART_OF = {"pypandoc": "page", "ziamath": "page", "typst": "typeset"}


def check_ending(target: Path) -> None:
    if target.suffix.lower() not in WRITERS:
        raise AlethicError(
            "unknown_format",
            f"The ending of {target} names no format. End the name in .html, .pdf, .tex or .docx.",
        )


def export(page: Page, target: Path) -> list[str]:
    """Writes `page` in the format that `target` ends in, whole or not at all. Returns the warnings."""
    from alethic_helpers.parts import adding, catalogue
    from alethic_helpers.reports.export.layout import lay_out
    from alethic_helpers.sessions.files import replace

    check_ending(target)
    if target.suffix.lower() == ".pdf":
        adding.require("typeset")
    try:
        writer = importlib.import_module(f"{__name__}.{WRITERS[target.suffix.lower()]}")
        document = lay_out(page, fallback_name=target.stem, is_web=target.suffix.lower() == ".html")
        content = writer.write(document)
    except ModuleNotFoundError as error:
        if error.name not in _PART_OF:
            raise
        raise adding.lacking(catalogue.PARTS[_PART_OF[error.name]]) from None
    except RecursionError:
        raise AlethicError(
            "too_deep", "The document nests lists or quotations too deeply to export. Flatten them."
        ) from None
    replace(target, content)
    return document.all_warnings()
