"""Which session belongs to which row, so that a batch or a bench that is run again pays for nothing twice."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from alethic_helpers.driver import record
from alethic_helpers.driver.steps import step_of
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.step import Step
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import Session

LEDGER = "ledger.jsonl"


def keys_of(rows: Iterable[Sequence[str]]) -> list[str]:
    """By content, so that rows may be added, moved and renamed. A repeated row is a second attempt."""
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        digest = hashlib.sha256(json.dumps(row).encode()).hexdigest()[:24]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sessions: dict[str, str] = {}
        with suppress(FileNotFoundError), open(folder / LEDGER, "rb") as lines:
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):  # torn by a kill
                    entry = json.loads(line)
                    self._sessions[entry["key"]] = str(entry["session"])

    def session(self, key: str) -> Session | None:
        """None also for one that was deleted, which is how a user asks for a row to be run again."""
        folder = (self._folder / self._sessions[key]).resolve() if key in self._sessions else None
        return Session(folder) if folder and folder.is_dir() else None

    def step(self, key: str, begin: Callable[[], Step]) -> Step:
        if session := self.session(key):
            return step_of(session) if session.journal.ended else record.resume(session)
        step = begin()
        self._sessions[key] = step.session
        with suppress(ValueError):  # on another drive
            self._sessions[key] = os.path.relpath(step.session, self._folder)  # the two may move together
        with files.locked(self._folder / ".append.lock"):
            files.append_line(self._folder / LEDGER, json.dumps({"key": key, "session": self._sessions[key]}))
        return step


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise AlethicError(
            "busy", f"Another command is working in {folder}. Wait for it, or name another folder with --out."
        ) from None
    with lock:
        yield Ledger(folder.resolve())
