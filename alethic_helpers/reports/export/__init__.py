"""Results that people can read and use: HTML, PDF, LaTeX, Word, Python and a notebook.

`reader` turns Markdown into a pandoc tree that holds nothing active, `layout` arranges a `Page` into one
such tree, and each `to_*` module writes that tree in its format. Pandoc reads every formula once, into
MathML, so the formats agree on what a formula says.
"""

from __future__ import annotations

import importlib
import re
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.page import ImageKind, Page

WRITERS = {".html": "to_html", ".pdf": "to_pdf", ".tex": "to_latex", ".docx": "to_word"}
CODE = (".py", ".ipynb")
_IMAGES: dict[str, ImageKind] = {
    ".html": "svg",
    ".pdf": "svg",
    ".tex": "pdf",
    ".docx": "png",
    ".ipynb": "png",
}
_PART_OF = {"pypandoc": "page", "ziamath": "page", "typst": "typeset"}


def check_ending(target: Path) -> None:
    if target.suffix.lower() not in (*WRITERS, *CODE):
        raise AlethicError(
            "unknown_format",
            f"The ending of {target} names no format. End the name in .html, .pdf, .tex or .docx; "
            "or in .py or .ipynb for code.",
        )


def export(page: Page, target: Path, *, clean: bool = False) -> list[str]:
    """Writes `page` in the format that `target` ends in, whole or not at all. Returns the warnings."""
    from alethic_helpers.parts import adding, catalogue
    from alethic_helpers.sessions.files import replace

    check_ending(target)
    ending = target.suffix.lower()
    if ending == ".pdf":
        adding.require("typeset")
    if ending in CODE:
        adding.require("check")
    try:
        files, warnings = _module(page, target) if ending == ".py" else _document(page, target, clean)
    except ModuleNotFoundError as error:
        if error.name not in _PART_OF:
            raise
        raise adding.lacking(catalogue.PARTS[_PART_OF[error.name]]) from None
    except RecursionError:
        raise AlethicError(
            "too_deep", "The document nests lists or quotations too deeply to export. Flatten them."
        ) from None
    for path, content in files.items():
        replace(path, content)
    return warnings


def _module(page: Page, target: Path) -> tuple[dict[Path, str | bytes], list[str]]:
    from alethic_helpers.reports.code import Code

    code = Code(page)
    return {target: code.module()}, code.warnings()


def _document(page: Page, target: Path, clean: bool) -> tuple[dict[Path, str | bytes], list[str]]:
    """The files to write, `target` last."""
    import dataclasses

    from alethic_helpers.reports.export.layout import lay_out
    from alethic_helpers.reports.export.words import word

    ending, warnings = target.suffix.lower(), []
    if page.source and "plot" in page.source.claims.lower():
        from alethic_helpers.reports.plots import plots_in

        plots = plots_in(page.source, page.language)
        warnings = [
            word("left_out", page.language, line=line, why=why) for line, why in plots.left_out.items()
        ]
        page = dataclasses.replace(page, figures=[*page.figures, *plots.figures], left_out=list(warnings))
    if page.source and re.search(r"(?m)^\W*points?\s", page.source.claims):
        from alethic_helpers.reports.constructions import figures_in

        page = dataclasses.replace(page, figures=[*figures_in(page.source, page.language), *page.figures])
    if ending == ".ipynb":
        from alethic_helpers.reports.code import Code

        code = Code(page)
        page, clean = code.in_notebook(), True
        warnings += code.warnings()
    if page.builds_on:
        page = dataclasses.replace(page, builds_on=page.builds_on.seen_from(target))
    if clean:
        from alethic_helpers.reports.export.handout import as_handout

        page = as_handout(page)
    writer = importlib.import_module(f"{__name__}.{WRITERS.get(ending, 'to_notebook')}")
    document = lay_out(page, target.stem, is_web=ending == ".html", images=_IMAGES[ending])
    content = writer.write(document)
    beside: dict[Path, str | bytes] = {target.with_name(name): data for name, data in document.beside.items()}
    return beside | {target: content}, warnings + document.all_warnings()
