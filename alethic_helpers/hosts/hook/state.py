"""What the hook remembers of one Claude Code conversation, while an Alethic run is open in it.

Hooks run in parallel, so each fact is a small file of its own, and none is read, changed and written back.
`/clear` begins a new conversation and leaves the roles working, so a role is looked for in every run.
"""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook.paths import real, same
from alethic_helpers.renaming import rename

STALE_SECONDS = 30 * 24 * 3600
# The kinds of fact about roles. Each one's value is the path of a brief.
LAUNCH = "launch"  # by tool call: a launch that was given its task's own prompt, and is under way
REFUSED = "refused"  # by tool call: a launch that met the host's limit on sub-agents
AGENT = "agent"  # by sub-agent: its task
CRASHED = "crashed"  # by sub-agent: it ended in an error of the API


class Run:
    def __init__(self, data: str, conversation: str) -> None:
        self.data = data
        self.folder = os.path.join(data, "runs", _file_name(conversation))

    def with_others(self) -> list[Run]:
        """This run, and then those of other conversations."""
        runs = (Run(self.data, name) for name in _names_in(os.path.dirname(self.folder)))
        return [self, *(run for run in runs if run.folder != self.folder)]

    def is_open(self) -> bool:
        return os.path.exists(self._path("open"))

    def open(self) -> None:
        self._write("open", "")
        self._sweep()

    def close(self) -> None:
        """With it go the runs that its sessions had before a `/clear`."""
        sessions = set(self.sessions())
        for run in self.with_others():
            if run is self or (sessions and set(run.sessions()) == sessions):
                _remove(run.folder)

    def save_request(self, skill: str, text: str, *, approved: bool) -> str:
        """`approved` says whether a session may be started from it unasked."""
        name = f"{skill}.{os.urandom(4).hex()}.md"
        self._write(name, text)
        if approved:
            self._write(f"{name}.approved", skill)
        return self._path(name)

    def has_request(self) -> bool:
        return any(name.endswith(".md") for name in os.listdir(self.folder))

    def skill_of_request(self, path: str) -> str | None:
        folder, name = os.path.split(real(path))
        return self._read(f"{name}.approved") if same(folder, os.path.realpath(self.folder)) else None

    def add_session(self, folder: str) -> None:
        if folder not in self.sessions():
            self.note("session", os.urandom(4).hex(), folder)

    def sessions(self) -> list[str]:
        return sorted(set(self.facts("session").values()))

    def note(self, kind: str, key: str, value: str) -> None:
        self._write(f"{kind}.{_file_name(key)}", value)

    def fact(self, kind: str, key: str) -> str | None:
        return self._read(f"{kind}.{_file_name(key)}")

    def facts(self, kind: str) -> dict[str, str]:
        keys = [name.partition(".")[2] for name in _names_in(self.folder) if name.startswith(f"{kind}.")]
        return {key: value for key in keys if (value := self.fact(kind, key))}

    def forget(self, kind: str, key: str) -> None:
        try:
            os.unlink(self._path(f"{kind}.{_file_name(key)}"))
        except FileNotFoundError:
            return

    def is_new_reminder(self, step: str) -> bool:
        if self._read("reminded") == step:
            return False
        self._write("reminded", step)
        return True

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def _read(self, name: str) -> str | None:
        try:
            with open(self._path(name), "rb") as file:
                return file.read().decode()
        except FileNotFoundError:
            return None

    def _write(self, name: str, text: str) -> None:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        temporary = self._path(f".{os.urandom(4).hex()}.tmp")
        with open(temporary, "wb") as file:
            file.write(text.encode(errors="replace"))
        rename(temporary, self._path(name))

    def _sweep(self) -> None:
        """A conversation that was killed never closes its run."""
        now = os.stat(self.folder).st_mtime
        with os.scandir(os.path.dirname(self.folder)) as runs:
            for run in runs:
                try:
                    if now - run.stat().st_mtime > STALE_SECONDS:
                        _remove(run.path)
                except OSError:
                    continue  # another conversation is sweeping too


def read_view(session: str) -> dict[str, object]:
    """A session's `session.json`; empty where it is gone or damaged."""
    try:
        with open(os.path.join(session, "session.json"), "rb") as file:
            view = json.load(file)
    except (OSError, ValueError):
        return {}
    return view if isinstance(view, dict) else {}


def running_tasks(view: dict[str, object]) -> list[str]:
    running = view.get("running")
    return [str(task) for task in running] if isinstance(running, list) else []


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def _file_name(name: str) -> str:
    return "".join(char if char.isalnum() or char == "-" else "_" for char in name)[:100] or "_"


def _remove(folder: str) -> None:
    for name in os.listdir(folder):
        os.unlink(os.path.join(folder, name))
    os.rmdir(folder)
