"""Runs Alethic from Python. These names are stable; the rest of the package is not.

from alethic_helpers.api import run

result = run("alethic-derive", '-p quick "Derive the period of a simple pendulum"', max_cost=5).result
print(result.status, result.output)
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from alethic_helpers.arguments.skill_flags import parse_skill
from alethic_helpers.driver import record
from alethic_helpers.driver.start import start
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.headless.costs import read_costs
from alethic_helpers.hosts.headless.runner import Limits, Paused, require_extra
from alethic_helpers.hosts.headless.single import finish
from alethic_helpers.hosts.headless.tasks import request_of
from alethic_helpers.hosts.headless.watcher import Watcher
from alethic_helpers.models.step import Step
from alethic_helpers.sessions.store import find

__all__ = ["AlethicError", "Paused", "Step", "read_costs", "resume", "run"]


def run(
    skill: str,
    text: str,
    *,
    max_cost: float | None = None,
    allow_python: bool = False,
    on_progress: Callable[[str], object] | None = None,
) -> Step:
    """Runs a whole session in `.alethic/`, and returns its last step, which has a `result`.

    `text` is what would follow the slash command. `on_progress` gets each progress line, from another
    thread. An unsolved problem is a result. Bad input raises `AlethicError`; an outage, a bad key or
    `max_cost` (in US dollars) raises `Paused`; Ctrl-C pauses the session and raises `KeyboardInterrupt`.
    """
    require_extra()
    limits, name = Limits(max_cost, allow_python=allow_python), parse_skill(skill)
    return _finish(start(name, request_of(name, text)), limits, on_progress)


def resume(
    session: str | Path | None = None,
    *,
    max_cost: float | None = None,
    allow_python: bool = False,
    on_progress: Callable[[str], object] | None = None,
) -> Step:
    """As `run`, for a session's path, id or unique prefix; left out, the latest."""
    require_extra()
    limits = Limits(max_cost, allow_python=allow_python)
    return _finish(record.resume(find(str(session) if session else None)), limits, on_progress)


class _Lines(Watcher):
    def __init__(self, listener: Callable[[str], object]) -> None:
        self.listener = listener

    def say(self, line: str) -> None:
        self.listener(line)

    warn = say


def _finish(step: Step, limits: Limits, on_progress: Callable[[str], object] | None) -> Step:
    try:
        return finish(step, limits, _Lines(on_progress) if on_progress else Watcher())
    except Paused as pause:
        if pause.code == "interrupted":  # or a loop that catches Paused could not be stopped
            raise KeyboardInterrupt(pause.message) from None
        raise
