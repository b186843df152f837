"""Progress on standard error: live rows on a terminal, plain lines anywhere else."""

from __future__ import annotations

import sys
import unicodedata

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from alethic_helpers.hosts.headless.watcher import Watcher


class Display(Watcher):
    def __init__(self, problems: int | None = None) -> None:
        """With a number of problems, there is a bar and a line for each, in place of the sessions' lines."""
        self._problems = problems
        self._ended = 0
        self._spent = ""
        self._rows: dict[str, TaskID] = {}
        self._console = Console(stderr=True, force_terminal=sys.stderr.isatty())
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            refresh_per_second=4,
        )
        self._total = self._progress.add_task("Starting", total=problems)

    def __enter__(self) -> Display:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._progress.disable:  # or it would print an empty line
            self._progress.stop()

    def say(self, line: str) -> None:
        if self._problems is None:
            self.warn(line)

    def warn(self, line: str) -> None:
        # Models and other people's files wrote some of this, and a terminal obeys control characters.
        safe = "".join(char for char in line if char == "\n" or unicodedata.category(char) != "Cc")
        self._console.out(safe, highlight=False)

    def task_began(self, key: str, description: str) -> None:
        self._rows[key] = self._progress.add_task(f"  {description}", total=None)
        self._refresh()

    def task_ended(self, key: str, tokens: int, cost_usd: float) -> None:
        self._progress.remove_task(self._rows.pop(key))
        self._spent = f", {tokens:,} tokens, ${cost_usd:.2f}"
        self._refresh()

    def problem_ended(self, line: str | None) -> None:
        self._ended += 1
        self._refresh()
        if line:
            self.warn(f"[{self._ended}/{self._problems}] {line}")

    def _refresh(self) -> None:
        count = "Session" if self._problems is None else f"{self._ended} of {self._problems}"
        self._progress.update(self._total, completed=self._ended, description=count + self._spent)
