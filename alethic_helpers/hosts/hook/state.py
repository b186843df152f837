"""What the hook remembers of one Claude Code conversation, while an Alethic run is open in it.

Hooks run in parallel, so each fact is a small file of its own, and none is read, changed and written back.
"""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook.paths import real, same

STALE_SECONDS = 30 * 24 * 3600


class Run:
    def __init__(self, data: str, conversation: str) -> None:
        self.folder = os.path.join(data, "runs", _file_name(conversation))

    def is_open(self) -> bool:
        return os.path.exists(self._path("open"))

    def open(self) -> None:
        self._write("open", "")
        self._sweep()

    def close(self) -> None:
        _remove(self.folder)

    def save_request(self, skill: str, text: str, *, approved: bool) -> str:
        """`approved` says whether a session may be started from it unasked."""
        name = f"{skill}.{os.urandom(4).hex()}.md"
        self._write(name, text)
        if approved:
            self._write(f"{name}.approved", skill)
        return self._path(name)

    def skill_of_request(self, path: str) -> str | None:
        folder, name = os.path.split(real(path))
        return self._read(f"{name}.approved") if same(folder, os.path.realpath(self.folder)) else None

    def add_session(self, folder: str) -> None:
        if folder not in self.sessions():
            self._write(f"session.{os.urandom(4).hex()}", folder)

    def sessions(self) -> list[str]:
        names = os.listdir(self.folder) if self.is_open() else []
        return sorted({path for name in names if name.startswith("session.") and (path := self._read(name))})

    def bind(self, agent: str, brief: str) -> None:
        self._write(f"agent.{_file_name(agent)}", brief)

    def brief_of(self, agent: str) -> str | None:
        return self._read(f"agent.{_file_name(agent)}")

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
        os.replace(temporary, self._path(name))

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


def _file_name(name: str) -> str:
    return "".join(char if char.isalnum() or char == "-" else "_" for char in name)[:100] or "_"


def _remove(folder: str) -> None:
    for name in os.listdir(folder):
        os.unlink(os.path.join(folder, name))
    os.rmdir(folder)
