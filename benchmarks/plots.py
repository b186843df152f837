"""Times a session's page with two plots against the same page with none; and that against an earlier checkout.

Run it from the repository's root, with the extra `all` installed. It needs macOS or Linux.
"""

from __future__ import annotations

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "examples" / "barometric-textbook"
PLOTS = """
plot 10, 15 : z from 0 to 30000; p_0 = 101325
plot 11 : z from 0 to 30000; p_0 = 101325; T = 220, 288, 320
"""
# Plays a session whose author hands in the example, and prints its folder.
PLAY = """
import sys
from tests.support.play import Play, with_claims
print(Play('"The barometric formula"', generator=with_claims(sys.argv[1], sys.argv[2])).folder)
"""


def python(checkout: Path, folder: Path, *arguments: str) -> str:
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode or done.stderr:
        raise SystemExit(done.stderr)
    return done.stdout.strip()


def cpu_seconds() -> float:
    """Of all finished children, pandoc too. On a busy machine the wall clock hides a difference of a tenth."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", type=Path, help="a checkout of an earlier version")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    text = (EXAMPLE / "solution.md").read_text(encoding="utf-8")
    lines = (EXAMPLE / "solution.claims").read_text(encoding="utf-8").splitlines()
    claims = "\n".join(line for line in lines if not line.startswith("plot"))
    cases = {"none": (ROOT, claims), "two": (ROOT, claims + PLOTS)}
    if options.before:
        cases["before"] = (options.before.resolve(), claims)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sessions = {name: python(root, folder, "-c", PLAY, text, own) for name, (root, own) in cases.items()}

        def timed(name: str) -> float:
            start = cpu_seconds()
            python(
                cases[name][0],
                folder,
                "-m",
                "alethic_helpers",
                "export",
                sessions[name],
                "-o",
                f"{name}.html",
            )
            return cpu_seconds() - start

        # In turns, so that a busy spell slows them all alike. The first round warms the disk cache.
        runs = [{name: timed(name) for name in cases} for _ in range(options.rounds + 1)][1:]
        if (folder / "two.html").read_text(encoding="utf-8").count('<figure class="drawing">') != 2:
            raise SystemExit("The page lacks its plots.")

    def ratio(top: str, bottom: str) -> float:
        return statistics.median(run[top] / run[bottom] for run in runs)

    print(
        f"no plot: {statistics.median(run['none'] for run in runs):.2f} s of CPU time (median of {options.rounds})"
    )
    print(f"two plots: {ratio('two', 'none'):.2f}x no plot (aim 3)")
    if options.before:
        print(f"no plot: {ratio('none', 'before'):.2f}x the earlier version (aim 1, give or take 5%)")
    sys.exit(ratio("two", "none") > 3 or bool(options.before and ratio("none", "before") > 1.05))


if __name__ == "__main__":
    main()
