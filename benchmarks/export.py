"""Measures the export: `speed`, or `coverage FILE...` for Markdown files and .jsonl files of proofs.

Run it from the repository's root, with the extra `all` installed. It needs macOS or Linux.
"""

from __future__ import annotations

import argparse
import json
import os
import pickle
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from alethic_helpers.notation.markdown import find_displays, find_formulas
from alethic_helpers.reports.export import WRITERS, export
from alethic_helpers.reports.export.page import Page

# A fresh process that loads what the command loads.
EXPORT = """
import pathlib, pickle, sys
import alethic_helpers.cli.export
from alethic_helpers.reports.export import export
export(pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()), pathlib.Path(sys.argv[2]))
"""


def timed(*arguments: str) -> tuple[float, float]:
    """Seconds, and the peak MB of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit("A timed command failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def repeated(page: Page, times: int) -> Page:
    """Each copy gets other numbers, so that no cache inside Typst makes the long text cheap."""
    count = len(find_displays(page.body))
    copies = [
        re.sub(r"(?<=[ ^])2", str(copy + 2), page.body).replace("v_T", f"v_{copy}") for copy in range(times)
    ]
    evidence = {
        copy * count + number: marks for copy in range(times) for number, marks in page.evidence.items()
    }
    return replace(page, body="\n\n".join(copies), evidence=evidence, reviews=[*page.reviews] * times)


def speed(folder: Path, rounds: int) -> bool:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.export.samples import DERIVATION

    commands: dict[str, tuple[str, ...]] = {"sympy": ("import sympy",)}
    for size, page in (("usual", DERIVATION), ("long", repeated(DERIVATION, 10))):
        (folder / size).write_bytes(pickle.dumps(page))
        for ending in (".html", ".pdf"):
            commands[size + ending] = (EXPORT, str(folder / size), str(folder / f"out{ending}"))
    # In turns, so that a busy spell of the machine slows them all alike. The first round warms the disk cache.
    runs = [{name: timed(*command) for name, command in commands.items()} for _ in range(rounds + 1)][1:]
    seconds = {name: statistics.median(run[name][0] for run in runs) for name in commands}
    print(f"import sympy: {seconds['sympy']:.2f} s (median of {rounds})")
    met = True
    for ending in (".html", ".pdf"):
        usual, long = seconds["usual" + ending], seconds["long" + ending]
        memory = max(run["long" + ending][1] for run in runs)
        print(
            f"{ending}: usual {usual / seconds['sympy']:.2f}x import sympy (aim 3); "
            f"ten times as long {long / usual:.2f}x usual (aim 12), {memory:.0f} MB (aim 500)"
        )
        met &= usual <= 3 * seconds["sympy"] and long <= 12 * usual and memory < 500
    return met


def documents(paths: list[Path]) -> Iterator[tuple[str, Page]]:
    for path in paths:
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".jsonl":
            for record in map(json.loads, filter(None, text.split("\n"))):
                yield record["id"], Page(body=record["proof"], problem=record["problem"])
        else:
            yield f"{path.parent.name}-{path.stem}", Page(body=text)


def coverage(folder: Path, paths: list[Path]) -> bool:
    pages = dict(documents(paths))
    total = sum(len(find_formulas(page.body) + find_formulas(page.problem)) for page in pages.values())
    met = True
    for ending in WRITERS:
        as_source = 0
        for name, page in pages.items():
            for warning in export(page, folder / f"{name}{ending}"):
                print(f"  {name}{ending}: {warning}")
                as_source += "shown as its source" in warning
        print(
            f"{ending}: {len(pages)} documents, {total - as_source} of {total} formulas typeset (aim 99.5%)"
        )
        met &= as_source <= 0.005 * total
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "coverage"])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder to leave the exported files in")
    options = parser.parse_args()
    if options.measure == "coverage" and not options.files:
        parser.error("coverage needs at least one file")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        met = speed(folder, options.rounds) if options.measure == "speed" else coverage(folder, options.files)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
