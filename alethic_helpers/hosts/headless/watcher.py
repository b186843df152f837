"""Who is told what a run is doing."""

from __future__ import annotations


class Watcher:
    """This one shows nothing; a subclass shows what it likes."""

    def say(self, line: str) -> None:
        """A session's own progress line."""

    def warn(self, line: str) -> None:
        """Something to know even in a batch, where the sessions' own lines are not shown."""

    def task_began(self, key: str, description: str) -> None:
        pass

    def task_ended(self, key: str, tokens: int, cost_usd: float) -> None:
        """With the totals of the whole command."""

    def problem_ended(self, line: str | None) -> None:
        """None for one that an earlier command finished."""
