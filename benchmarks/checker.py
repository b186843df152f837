"""Times `alethic-helpers check` and `replay` against `python -c "import sympy"`, as ratios within one run.

    python benchmarks/checker.py tests/checks/corpus/generated tests/checks/corpus/manuscripts

Each command runs as a new process, in turn with the yardstick, and its best time counts. The median check should
take at most 4x for these documents, 8x for `proofs` and 15x for `graduate`; use --brief for those two.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import psutil

from alethic_helpers.notation.links import read_displays

YARDSTICK = [sys.executable, "-c", "import sympy"]
HELPER = [sys.executable, "-m", "alethic_helpers"]
SCRATCH = tempfile.TemporaryDirectory()
CERTIFICATES = Path(SCRATCH.name, "certificates.jsonl")
CHAIN = Path(__file__).parent.parent / "tests/checks/corpus/definition-chain/main.md"


def check_command(document: Path) -> list[str]:
    return [*HELPER, "check", str(document), "--json", "--certificates", str(CERTIFICATES)]


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode > 1:  # 1 is for a refuted link
        raise click.ClickException(f"{command} failed")
    return time.perf_counter() - start


def ratio(command: list[str], yardstick: list[str], rounds: int) -> float:
    times = [(seconds(command), seconds(yardstick)) for _ in range(rounds)]
    return min(own for own, _ in times) / min(other for _, other in times)


def peak_megabytes(command: list[str]) -> float:
    """Of the command and its worker together."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
            )
        time.sleep(0.02)
    return peak / 2**20


def statuses(document: Path) -> list[str]:
    report = json.loads(subprocess.run(check_command(document), capture_output=True, check=True).stdout)
    return [link["status"] for link in report["links"]]


def statuses_under_load(documents: list[Path]) -> list[list[str]]:
    """With two busy processes for each core."""
    busy = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2 * (os.cpu_count() or 1))
    ]
    try:
        return [statuses(document) for document in documents]
    finally:
        for process in busy:
            process.kill()


def start_of_chain(links: int, target: Path) -> None:
    target.write_text("\n\n".join(CHAIN.read_text(encoding="utf-8").split("\n\n")[:links]), encoding="utf-8")
    lines = CHAIN.with_suffix(".claims").read_text(encoding="utf-8").splitlines()
    kept = [line for line in lines if not line[0].isdigit() or int(line.split()[0]) <= links]
    target.with_suffix(".claims").write_text("\n".join(kept), encoding="utf-8")


def repeated(source: Path, copies: int, target: Path) -> None:
    """The document several times over. Each copy has its own tags and its own symbols, so no work is shared."""
    document, claims = (
        source.read_text(encoding="utf-8"),
        source.with_suffix(".claims").read_text(encoding="utf-8"),
    )
    displays = read_displays(document)
    tags = {tag for display in displays for tag in display.tags}
    lets = set(re.findall(r"^let (\S+)", claims, re.MULTILINE))
    texts, lines = [], []
    for copy in range(copies):
        offset = copy * len(displays)

        def moved(match: re.Match[str], copy: int = copy, offset: int = offset) -> str:
            name = match[0]
            return (
                f"@{int(name[1:]) + offset}"
                if name[0] == "@"
                else f"{name}.{copy}"
                if name in tags | lets
                else name
            )

        texts.append(re.sub(r"\\tag\{([^}]*)\}", rf"\\tag{{\1.{copy}}}", document))
        own = f" in @{offset + 1}-@{offset + len(displays)}"
        for line in claims.splitlines():
            head, colon, body = line.partition(":")
            if re.match(r"(symbol|function|sequence|operator|vector|matrix|constant) ", line):
                lines.append(
                    (re.sub(r"@\d+", moved, head) if " in @" in head else head.rstrip() + own + " ")
                    + colon
                    + body
                )
            elif line.startswith("let "):
                lines.append(f"{head.strip()}.{copy}{own} :{body}")
            elif not line.startswith("#"):
                parts = [
                    part
                    if re.match(r"\s*(where|series|limit)", part)
                    else re.sub(r"(?<![/\w])@?\w+", moved, part)
                    for part in line.split(";")
                ]
                lines.append(";".join(parts))
    target.write_text("\n\n".join(texts), encoding="utf-8")
    target.with_suffix(".claims").write_text("\n".join(lines), encoding="utf-8")


@click.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--rounds", default=2, show_default=True)
@click.option("--brief", is_flag=True, help="Leave out long documents and the busy machine.")
def main(folders: tuple[Path, ...], rounds: int, brief: bool) -> None:
    documents = sorted(
        path.with_suffix(".md") for folder in folders for path in folder.rglob("solution.claims")
    )
    checks, replays = {}, {}
    for document in documents:
        checks[document] = ratio(check_command(document), YARDSTICK, rounds)
        replays[document] = ratio([*HELPER, "replay", str(CERTIFICATES)], YARDSTICK, rounds)
        click.echo(
            f"check {checks[document]:5.1f}x  replay {replays[document]:4.1f}x  {document.parent.name}"
        )
    middle = statistics.median_high(checks.values())
    median = next(document for document, value in checks.items() if value == middle)
    click.echo(f"Median check ({median.parent.name}): {middle:.1f}x the import of SymPy.")
    click.echo(f"Median replay: {statistics.median_high(replays.values()):.2f}x; the aim is 1x.")
    click.echo(
        f"Most memory: {max(peak_megabytes(check_command(one)) for one in documents):.0f} MB; the aim is 500."
    )
    if brief:
        return
    long, short = Path(SCRATCH.name, "long.md"), Path(SCRATCH.name, "short.md")
    repeated(median, 10, long)
    growth, memory = (
        ratio(check_command(long), check_command(median), rounds),
        peak_megabytes(check_command(long)),
    )
    click.echo(f"Ten times as long: {growth:.1f}x its time, in {memory:.0f} MB; the aims are 12x and 500 MB.")
    start_of_chain(21, short)
    growth = ratio(check_command(CHAIN), check_command(short), rounds)
    click.echo(
        f"201 links of a chain of definitions: {growth:.1f}x the time of the first 21; the aim is 12x."
    )
    pairs = zip(map(statuses, documents), statuses_under_load(documents), strict=True)
    same = [a == b for idle, loaded in pairs for a, b in zip(idle, loaded, strict=True)]
    click.echo(f"On a busy machine, {sum(same)} of {len(same)} links have the same status.")


if __name__ == "__main__":
    main()
