from __future__ import annotations

import dataclasses
import functools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from alethic_helpers.cli.output import print_json, print_text
from alethic_helpers.errors import AlethicError
from alethic_helpers.textfiles import MAX_OUTPUT, claims_name, read_reply, read_text

if TYPE_CHECKING:
    from alethic_helpers.checker.report import CheckReport

_SECONDS = click.FloatRange(min=0.01, max=86_400)


@click.command("check")
@click.argument("source", metavar="FILE|SESSION")
@click.option(
    "--claims",
    "claims_path",
    metavar="FILE",
    help="The claims file.  [default: FILE with the ending .claims]",
)
@click.option("--main", metavar="FILE", help="The main LaTeX file of an archive, or of a chapter's thesis.")
@click.option("--link-seconds", type=_SECONDS, default=10, show_default=True, help="CPU time for one link.")
@click.option("--document-seconds", type=_SECONDS, default=90, show_default=True, help="CPU time in all.")
@click.option(
    "--certificates", "out", metavar="OUT", help="Write each statement, with its proof, for `replay`."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(
    source: str,
    claims_path: str | None,
    main: str | None,
    link_seconds: float,
    document_seconds: float,
    out: str | None,
    as_json: bool,
) -> int:
    """Check each step of Markdown, LaTeX, a notebook or a session, with no model. Exits 1 if one is refuted."""
    from alethic_helpers.checker.document import check_document
    from alethic_helpers.reports.check_table import ProgressBar
    from alethic_helpers.reports.file_check import check_source, read_document

    session = task = None
    if names_a_file(source):
        document, claims = read_document(source, main), None
        claims_path = claims_path or claims_beside(source)
        if os.path.isfile(os.path.join(os.path.dirname(source), "task.json")):
            from alethic_helpers.driver import own_checks

            task = own_checks.task_folder_of(source)
    else:
        from alethic_helpers.driver.audit import named_session, reviewed_texts

        session = named_session(source)
        document, claims = reviewed_texts(session)
    if (
        out
        and os.path.exists(out)
        and any(
            path and os.path.exists(path) and os.path.samefile(path, out) for path in (source, claims_path)
        )
    ):
        raise AlethicError(
            "would_overwrite", f"{out} is what is being checked. Name another file for the certificates."
        )
    if claims_path:
        claims = read_reply(claims_path, MAX_OUTPUT, "The claims file")
    with ProgressBar(sys.stderr) as bar:
        checker = functools.partial(
            check_document, link_seconds=link_seconds, document_seconds=document_seconds, progress=bar.show
        )
        if task and isinstance(document, str):
            report = own_checks.check_own(task, document, claims or "", checker)
        else:
            report = check_source(document, claims, checker)
    if claims and "plot" in claims.lower():
        from alethic_helpers.reports.plots import with_plot_problems

        report = with_plot_problems(report, document if isinstance(document, str) else document.text, claims)
    if out:
        Path(out).write_text(report.certificate_file, encoding="utf-8", newline="\n")
    if session:
        from alethic_helpers.reports.inherited import with_chain
        from alethic_helpers.reports.results import reportable

        report = with_chain(report, session.journal.started.earlier)
        report = reportable(session.journal.started, session.journal.standing, report)
    return print_report(report, as_json)


def names_a_file(source: str) -> bool:
    """Anything else is taken for a session."""
    return source == "-" or (os.path.exists(source) and not os.path.isdir(source))


def claims_beside(source: str) -> str | None:
    path = claims_name(source)
    return path if source != "-" and os.path.isfile(path) else None


def print_report(report: CheckReport, as_json: bool) -> int:
    """Returns the exit code."""
    from alethic_helpers.reports.check_table import check_json, check_text
    from alethic_helpers.reports.file_check import refuted_places

    if as_json:
        print_json(check_json(report))
    else:
        print_text("\n".join([check_text(report), *refuted_places(report)]))
    return int(bool(report.refuted))


@click.command("compare-math")
@click.argument("original")
@click.argument("formatted")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def compare_math(original: str, formatted: str, as_json: bool) -> int:
    """Exit 1 if a formula of ORIGINAL is missing from FORMATTED, or is changed there."""
    from alethic_helpers.compare_math import compare
    from alethic_helpers.reports.check_table import comparison_text

    comparison = compare.compare_math(
        read_text(original, MAX_OUTPUT, "The original"),
        read_text(formatted, MAX_OUTPUT, "The formatted text"),
    )
    if as_json:
        print_json({"ok": comparison.ok, **dataclasses.asdict(comparison)})
    else:
        print_text(comparison_text(comparison))
    return int(not comparison.ok)
