"""A task's `task.json`, cut down to what a role may be granted."""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook.paths import inside, real
from alethic_helpers.hosts.hook.state import read_view, running_tasks

BRIEF = "task.md"
CARD = "task.json"
RETURNED = "returned"  # an empty file that says: the sub-agent finished. `resume` looks for it


class Card:
    """Read from beside a brief, `<session>/worklog/tasks/<id>/task.md`. Raises OSError or ValueError.

    A session may come from someone else and a script may plant a link, so a listed path counts only
    where it stays in the session (to read) or in the task's own folder (to write).
    """

    def __init__(self, brief: str) -> None:
        self.brief = real(brief)
        self.folder, name = os.path.split(self.brief)
        tasks = os.path.dirname(self.folder)
        self.session = os.path.dirname(os.path.dirname(tasks))
        if name != BRIEF or tasks != os.path.join(self.session, "worklog", "tasks"):
            raise ValueError(f"{brief} is not a task's brief")
        own = [self.brief, os.path.join(self.folder, CARD)]
        with open(own[1], "rb") as file:
            fields = json.load(file)
        try:
            self.id = os.path.basename(self.folder)
            self.role = str(fields["role"])
            self.prompt = str(fields["prompt"])
            self.web = fields.get("web") is True
            self.in_host_sandbox = fields.get("in_host_sandbox") is True
            self.writes = [path for path in _within(fields["writes"], self.folder) if path not in own]
            self.reads = [*own, *_within(fields["reads"], self.session), *self.writes]
            self.checks = _within(fields.get("checks", []), self.folder)
            self.scratch = "".join(_within([fields.get("scratch")], self.folder))
        except (KeyError, TypeError):
            raise ValueError(f"{own[1]} is damaged") from None


def brief_of(session: str, task_id: str) -> str:
    return os.path.join(session, "worklog", "tasks", task_id, BRIEF)


def due_cards(sessions: list[str]) -> list[Card]:
    cards = []
    for session in sessions:
        for task in running_tasks(read_view(session)):
            try:
                cards.append(Card(brief_of(session, task)))
            except (OSError, ValueError):
                continue  # `resume` lays it out again
    return cards


def _within(paths: list[str], folder: str) -> list[str]:
    return [found for path in paths if inside(found := real(path), folder) and not os.path.islink(path)]
