import os
import re
from pathlib import Path

import click

from alethic_helpers.cli.check import claims_beside, names_a_file
from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.page import Page, Source
from alethic_helpers.textfiles import MAX_OUTPUT, decode, read_bytes, read_text, unix_lines


@click.command("export")
@click.argument("source", metavar="SESSION|FILE")
@click.option(
    "-o",
    "--output",
    "target",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="The file to write; its ending (.html, .pdf, .tex, .docx, .py or .ipynb) chooses the format.",
)
@click.option("--clean", is_flag=True, help="A handout: the text, its figures and one line of status.")
def export(source: str, target: Path, clean: bool) -> None:
    """Write a session or a Markdown file as a web page, a PDF, LaTeX or Word, or its conclusion as code."""
    from alethic_helpers.reports import export as exporting

    if names_a_file(source):
        _refuse_to_overwrite(source, target)
        exporting.check_ending(target)
        page = _page_of_file(source)
    else:
        from alethic_helpers.driver import audit, pages

        session = audit.named_session(source)
        for path in audit.source_files(session):
            _refuse_to_overwrite(str(path), target)
        page = pages.page_of(session)
    for warning in exporting.export(page, target, clean=clean):
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"Wrote {target}")


def _refuse_to_overwrite(source: str, target: Path) -> None:
    # By identity, not by name: links and case-blind disks give one file many names.
    if os.path.exists(source) and target.exists() and target.samefile(source):
        raise AlethicError("same_file", f"{target} is the file being exported. Give the output another name.")


def _page_of_file(source: str) -> Page:
    from alethic_helpers.arguments.skill_flags import language_of

    data = read_bytes(source, MAX_OUTPUT, "The document")
    not_markdown = AlethicError(
        "not_markdown", f"The document ({source}) is not Markdown. Name a Markdown file."
    )
    if data.startswith(b"%PDF-"):
        raise not_markdown
    body = unix_lines(decode(data, f"The document ({source})"))
    if not body.strip():
        raise AlethicError(
            "empty", f"The document ({source}) is empty. Name a Markdown file with text in it."
        )
    if re.match(r"(?:[ \t]*(?:%.*)?\n)*[ \t]*\\documentclass", body):
        raise not_markdown
    language = language_of(body)
    if not (claims := claims_beside(source)):
        return Page(body=body, language=language)

    from alethic_helpers.checker.document import check_document
    from alethic_helpers.driver.pages import marks, sentence_marks
    from alethic_helpers.reports import chain, trusted
    from alethic_helpers.reports.evidence import Locator
    from alethic_helpers.reports.file_check import check_source

    claims = read_text(claims, MAX_OUTPUT, "The claims file")
    report = check_source(body, claims, check_document)
    locator = Locator(report.links, None, language)
    return Page(
        body=body,
        language=language,
        chain=report.conclusion.chain,
        headline=chain.headline(report, locator),
        conclusion=report.rests_on.ends,
        trusted=trusted.items(report, locator),
        evidence=marks(report.links, language),
        in_sentences=sentence_marks(report, body, language),
        source=Source(body, claims, report),
    )
