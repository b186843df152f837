"""One session's folder: its event log, and the frozen texts that the log names by their hashes."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.models.base import SCHEMA_VERSION, Model
from alethic_helpers.models.event import EVENTS, Event, Started
from alethic_helpers.models.journal import Journal, TaskRecord
from alethic_helpers.sessions import files

LOG = "events.jsonl"
OUTPUT = "output.md"
SOLUTION = "solution.md"
REVIEW = "review.md"
CLAIMS = "solution.claims"
CERTIFICATES = "certificates.jsonl"
KEPT_CLAIMS = "keep.claims"
PAGE = "output.html"


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="microseconds")


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.worklog = folder / "worklog"

    @functools.cached_property
    def journal(self) -> Journal:
        """Needs no lock: the log only grows, and a torn last line is not yet part of it."""
        try:
            lines = (self.folder / LOG).read_bytes().split(b"\n")[:-1]
        except OSError as error:
            raise self.damaged(f"{LOG} cannot be read ({error.strerror})") from None
        if not lines:
            raise self.damaged(f"{LOG} is empty")
        self._refuse_newer(lines[0])
        numbered = list(enumerate(lines, 1))
        if lines[-1].startswith(b'{"type":"ended"'):  # a finished session is read from its last event
            numbered = [numbered[0], numbered[-1]]
        journal = None
        for number, line in numbered:
            try:
                event = _event(line)
                if journal:
                    journal.apply(event)
                elif isinstance(event, Started):
                    journal = Journal(event)
                else:
                    raise ValueError("the log does not open with a start")
            except (ValueError, LookupError, TypeError):
                raise self.damaged(f"line {number} of {LOG} is not a valid event") from None
        assert journal
        return journal

    @contextmanager
    def locked(self) -> Iterator[None]:
        with files.locked(self.folder / ".lock"):
            self.__dict__.pop("journal", None)  # whatever was read before the lock may be stale
            yield

    def append(self, event: Event) -> None:
        self.journal.apply(event)
        files.append_line(self.folder / LOG, serialised(event))

    def freeze(self, text: str) -> str:
        data = text.encode()
        digest = hashlib.sha256(data).hexdigest()
        if not files.holds(self.folder / "frozen" / digest, data):
            files.replace(self.folder / "frozen" / digest, data, durable=True)
        return digest

    def frozen(self, digest: str) -> str:
        try:
            data = (self.folder / "frozen" / digest).read_bytes()
        except FileNotFoundError:
            raise self.damaged(f"frozen/{digest} is missing") from None
        if hashlib.sha256(data).hexdigest() != digest:
            raise self.damaged(f"frozen/{digest} was changed")
        return data.decode()

    def publish(self, name: str, digest: str) -> None:
        files.refresh(self.worklog / name, self.frozen(digest))

    def task_folder(self, task: TaskRecord) -> Path:
        return self.worklog / "tasks" / task.id

    def damaged(self, what: str) -> AlethicError:
        return AlethicError(
            "damaged_session",
            f"The session {self.folder} is damaged: {what}. Restore that file from a backup, or start anew; "
            "the drafts and reviews written so far are in its worklog/ and frozen/ folders.",
        )

    def _refuse_newer(self, first_line: bytes) -> None:
        try:
            newer = json.loads(first_line)["schema_version"] > SCHEMA_VERSION
        except (ValueError, KeyError, TypeError):
            return  # reported as damage when the line is read as an event
        if newer:
            raise AlethicError(
                "newer_session", f"{self.folder} was made by a newer Alethic. Upgrade to open it."
            )


def serialised(event: Model) -> str:
    """With `type` first, for people who read the log and for the test of its last line."""
    fields = event.model_dump(mode="json")
    return json.dumps({"type": fields["type"], **fields}, ensure_ascii=False, separators=(",", ":"))


def _event(line: bytes) -> Event:
    """By its own model: to build a validator for every kind of event would be a sixth of the time of `next`."""
    kind = line.split(b'"', 4)[3].decode() if line.startswith(b'{"type":"') else json.loads(line)["type"]
    return EVENTS[kind].model_validate_json(line)
