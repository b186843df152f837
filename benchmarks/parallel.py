"""How much `run` and `batch` gain from parallel calls, and whether a batch's memory grows with its length.

    python benchmarks/parallel.py [--seconds 10] [--problems 200] [--only waves|jobs|memory]

The roles run in the real Claude Code binary, against the tests' scripted API. It takes about ten minutes,
and exits 1 if a ratio misses its aim.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.headless.support import CountingApi, play

BEST_OF_5 = ["run", "alethic-derive", "-p", "quick", "-B", "5", "Derive the period of a pendulum"]
BATCH = ["batch", "math-proof", "set.csv", "--confirm", "0"]


class Measure(NamedTuple):
    seconds: float
    megabytes: float  # the helper's own peak; the roles' processes are bounded by --jobs
    tasks: int


def measure(arguments: list[str], task_seconds: float, problems: int = 0) -> Measure:
    tasks = []

    def model(request):
        if not request.calls:
            tasks.append(None)
            time.sleep(task_seconds)
        api.requests.clear()
        return play(request)

    with tempfile.TemporaryDirectory() as name, CountingApi(model) as api:
        folder = Path(name).resolve()
        rows = (f"Prove claim {number}. {'It has a statement. ' * 20}" for number in range(problems))
        (folder / "set.csv").write_text("\n".join(["problem", *rows]))
        with open(folder / "log", "wb") as log:
            began, peak = time.monotonic(), 0
            command = [sys.executable, "-m", "alethic_helpers", *arguments]
            process = psutil.Popen(
                command, cwd=folder, env=api.environment(folder), stdout=log, stderr=subprocess.STDOUT
            )
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.05)
        if process.returncode:
            sys.exit((folder / "log").read_text(encoding="utf-8"))
        return Measure(time.monotonic() - began, peak / 2**20, len(tasks))


def report(what: str, first: float, second: float, unit: str, least: float = 0, most: float = 0) -> bool:
    ratio = first / second
    is_met = ratio >= least if least else ratio <= most
    aim = f"at least {least}" if least else f"at most {most}"
    figures = f"{first:.1f} {unit} / {second:.1f} {unit} = {ratio:.2f}"
    print(f"{what}: {figures} ({aim}: {'met' if is_met else 'MISSED'})", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=10, help="how long the API takes over a task")
    parser.add_argument("--problems", type=int, default=200, help="the length of the long batch")
    parser.add_argument("--only", choices=["waves", "jobs", "memory"])
    options = parser.parse_args()
    met = []
    if options.only in (None, "waves"):
        wave, queue = (measure([*BEST_OF_5, *jobs], options.seconds) for jobs in ([], ["--jobs", "1"]))
        assert wave.tasks == queue.tasks
        what = f"Best-of-5, in waves / one after another ({wave.tasks} tasks)"
        met.append(report(what, wave.seconds, queue.seconds, "s", most=0.45))
    if options.only in (None, "jobs"):
        one, four = (measure([*BATCH, "--jobs", jobs], options.seconds, 8) for jobs in "14")
        assert one.tasks == four.tasks
        met.append(
            report(f"--jobs 1 / --jobs 4 ({one.tasks} tasks)", one.seconds, four.seconds, "s", least=3)
        )
    if options.only in (None, "memory"):
        lengths = (options.problems, options.problems // 10)
        long, short = (measure(BATCH, 0, problems) for problems in lengths)
        what = "Peak memory, {} problems / {}".format(*lengths)
        met.append(report(what, long.megabytes, short.megabytes, "MB", most=1.1))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
