"""What is due when the orchestrator ends its turn: a pause, a reminder, or the end of the run."""

from __future__ import annotations

import os
import sys

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.card import RETURNED, Card, due_cards
from alethic_helpers.hosts.hook.context import PLUGIN, Context
from alethic_helpers.hosts.hook.state import AGENT, CRASHED, read_view, running_tasks

PAUSED = "Alethic's session is paused, at no cost to its budget. /alethic-resume goes on with it."


def on_stop(context: Context, background: object) -> dict[str, object]:
    tasks = [task for task in background if isinstance(task, dict)] if isinstance(background, list) else []
    killed = _killed(context, {task.get("id") for task in tasks}) if isinstance(background, list) else []
    if killed:
        _pause(killed)
        return {"systemMessage": PAUSED}
    if any(map(_is_ours, tasks)):
        return {}
    views = {session: read_view(session) for session in context.run.sessions()}
    if not views and context.run.has_request():
        return {}  # the start failed or was put off, and the user may say "try again"
    if all(view.get("status") != "running" for view in views.values()):
        context.run.close()
        return {}
    lines = [
        f"- {session}: {', '.join(running_tasks(view))}"
        for session, view in views.items()
        if running_tasks(view) and view.get("state") != "paused"
    ]
    if not lines or not context.run.is_new_reminder("\n".join(lines)):
        return {}
    reminder = [
        "Alethic has tasks that are due, and no sub-agent is working on them:",
        *lines,
        f"Report each that has returned with `{shell.join(context.launcher)} next SESSION --done ID`, and start "
        "each that you have not started. If a completion notice is still to come, or the user asked you to "
        "pause, end your turn.",
    ]
    return {"decision": "block", "reason": "\n".join(reminder)}


def _is_ours(task: dict[str, object]) -> bool:
    """The user's own server or watcher may run in the background for hours."""
    return str(task.get("agent_type")).startswith(PLUGIN) or "alethic-helpers" in str(task.get("command"))


def _killed(context: Context, working: set[object]) -> list[Card]:
    """No event tells of a kill. It shows as a sub-agent that is gone, and neither returned nor crashed."""
    agents = context.run.facts(AGENT)
    accounted = {brief for agent, brief in agents.items() if agent in working}
    gone = set(agents.values()) - accounted - set(context.run.facts(CRASHED).values())
    sessions = [session for session in context.run.sessions() if read_view(session).get("state") != "paused"]
    return [
        card
        for card in due_cards(sessions)
        if card.brief in gone and not os.path.exists(os.path.join(card.folder, RETURNED))
    ]


def _pause(cards: list[Card]) -> None:
    import subprocess  # slow to load, and needed only here

    for session in {card.session for card in cards}:
        tasks = [f"--interrupted={card.id}" for card in cards if card.session == session]
        command = [sys.executable, "-I", "-m", "alethic_helpers", "next", session, *tasks]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
