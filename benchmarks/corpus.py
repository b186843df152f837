"""Scores the checker on folders of documents: the share of links checked, and of planted slips refuted.

    python benchmarks/corpus.py tests/checks/corpus/generated tests/checks/corpus/manuscripts

Each document is a folder with solution.md, solution.claims and faults.json, at any depth below the
folder that is named. A fault replaces the text `old` by `new`. A fallacy has no faults.json, and is left out.
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import click

from alethic_helpers.checker.document import check_document


def score(folder: Path, is_verbose: bool) -> Counter[str]:
    document = (folder / "solution.md").read_text(encoding="utf-8")
    claims = (folder / "solution.claims").read_text(encoding="utf-8")
    report = check_document(document, claims)
    totals: Counter[str] = Counter(link.status for link in report.steps)
    for link in report.steps:
        is_skipped = link.status == "unchecked" and link.detail.startswith("skip")
        totals["skipped"] += is_skipped
        if link.status == "refuted" or (is_verbose and link.status == "unchecked" and not is_skipped):
            click.echo(f"  {folder.name} {link.label} {link.status}: {link.formula}\n      {link.detail}")
    for problem in report.problems if is_verbose else ():
        click.echo(f"  {folder.name} claims line {problem.line}: {problem.message}")
    already = {link.label for link in report.refuted}
    for fault in json.loads((folder / "faults.json").read_text(encoding="utf-8")):
        if fault["old"] not in document:
            raise click.ClickException(
                f"{folder}: the text of a fault is not in the document: {fault['old']}"
            )
        slipped = check_document(document.replace(fault["old"], fault["new"], 1), claims)
        is_caught = any(link.label not in already for link in slipped.refuted)
        totals.update(slips=1, caught=int(is_caught))
        if is_verbose and not is_caught:
            click.echo(f"  {folder.name} missed: {fault['old']}  ->  {fault['new']}")
            before = {link.fingerprint for link in report.steps}
            for link in (link for link in slipped.steps if link.fingerprint not in before):
                click.echo(f"      {link.label} {link.status}: {link.detail}")
    return totals


@click.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("-v", "--verbose", is_flag=True, help="Name each unchecked link and each missed slip.")
def main(folders: tuple[Path, ...], verbose: bool) -> None:
    for folder in folders:
        documents = sorted(path.parent for path in folder.rglob("faults.json"))
        totals = sum((score(document, verbose) for document in documents), Counter[str]())
        checked = totals["proved"] + totals["tested"]
        links = checked + totals["unchecked"] + totals["refuted"]
        click.echo(
            f"{folder}: {len(documents)} documents; {checked}/{links} links checked ({checked / (links or 1):.1%}; "
            f"{totals['proved']} proved, {totals['skipped']} skipped by the claims); {totals['refuted']} refuted; "
            f"{totals['caught']}/{totals['slips']} slips refuted ({totals['caught'] / (totals['slips'] or 1):.1%})"
        )


if __name__ == "__main__":
    main()
