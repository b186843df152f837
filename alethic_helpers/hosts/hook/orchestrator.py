"""What the main conversation may do unasked in a run. The rest is left to the user's own rules."""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.card import BRIEF, Card, brief_of
from alethic_helpers.hosts.hook.context import PLUGIN, SKILLS, Context, for_shell
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, Decision
from alethic_helpers.hosts.hook.paths import inside, real, same
from alethic_helpers.hosts.hook.requests import leaves_project
from alethic_helpers.hosts.hook.state import read_view, running_tasks

EXPORTS = (".html", ".pdf", ".tex", ".docx")
# Dropped are those that would move a role elsewhere, or lower its effort.
_SPAWN_FIELDS = ("subagent_type", "description", "model", "run_in_background")


def judge(context: Context, tool: str, tool_input: dict[str, object]) -> Decision:
    if tool in ("Agent", "Task"):
        return _spawn(context, tool_input)
    if tool == "Read":
        return Decision(ALLOW if _may_read(context, real(tool_input.get("file_path"))) else ASK)
    if tool == "Bash" and not tool_input.get("dangerouslyDisableSandbox"):
        words = shell.helper_arguments(tool_input.get("command"), context.launcher)
        return Decision(ALLOW if words and _may_run(context, words[0], words[1:]) else ASK)
    return Decision(ASK)


def learn_session(context: Context, command: str, output: str) -> None:
    """From a step that the helper printed. Only its first field is read, since long output is cut."""
    _, found, rest = output.partition('"session":')
    if not found or "alethic-helpers" not in command:
        return
    if {"start", "next", "resume", "stop"}.isdisjoint(command.replace("'", " ").split()):
        return  # to look at a session is not to take it on
    session = real(json.JSONDecoder().raw_decode(rest.lstrip())[0])
    if session and read_view(session):
        context.run.add_session(session)


def on_stop(context: Context, background: object) -> str | None:
    """Returns a reminder, once for each step. Closes the run when nothing is left of it."""
    if isinstance(background, list) and any(map(_is_our_task, background)):
        return None
    views = {session: read_view(session) for session in context.run.sessions()}
    if all(view.get("status") != "running" for view in views.values()):
        context.run.close()
        return None
    lines = [
        f"- {session}: {', '.join(running_tasks(view))}"
        for session, view in views.items()
        if running_tasks(view) and view.get("state") != "paused"
    ]
    if not lines or not context.run.is_new_reminder("\n".join(lines)):
        return None
    helper = shell.join(context.launcher)
    return "\n".join(
        [
            "Alethic has tasks that are due, and no sub-agent is working on them:",
            *lines,
            f"Report each that has returned with `{helper} next SESSION --done ID`, and start each that you "
            "have not started. If a completion notice is still to come, or the user asked you to pause, "
            "end your turn.",
        ]
    )


def _is_our_task(task: object) -> bool:
    """The user's own server or watcher may run in the background for hours."""
    fields = task if isinstance(task, dict) else {}
    return str(fields.get("agent_type")).startswith(PLUGIN) or "alethic-helpers" in str(fields.get("command"))


def _spawn(context: Context, tool_input: dict[str, object]) -> Decision:
    """The prompt becomes the task's own, so that nothing the orchestrator knows can reach a verifier."""
    agent, sessions = str(tool_input.get("subagent_type")), context.run.sessions()
    if not agent.startswith(PLUGIN) or not sessions:
        return Decision(ASK)
    prompt = str(tool_input.get("prompt")).replace("\\", "/")
    cards = [card for card in _due_cards(sessions) if PLUGIN + card.role == agent]
    named = [card for card in cards if for_shell(card.brief) in prompt]
    named = named or [card for card in cards if f"/{card.id}/" in prompt]
    named = named or (cards if BRIEF not in prompt else [])
    if len(named) != 1:
        due = "".join(f"\n{card.prompt}" for card in cards) or " none."
        return Decision(DENY, f"Alethic: that prompt names no one task that is due. Due for {agent}:{due}")
    kept = {name: tool_input[name] for name in _SPAWN_FIELDS if name in tool_input}
    return Decision(ALLOW, tool_input={**kept, "prompt": named[0].prompt})


def _due_cards(sessions: list[str]) -> list[Card]:
    cards = []
    for session in sessions:
        for task in running_tasks(read_view(session)):
            try:
                cards.append(Card(brief_of(session, task)))
            except (OSError, ValueError):
                continue  # `resume` lays it out again
    return cards


def _may_read(context: Context, path: str) -> bool:
    files = [os.path.join(session, "output.md") for session in context.run.sessions()]
    files += [os.path.realpath(os.path.join(context.pack, "skills", name, "SKILL.md")) for name in SKILLS]
    return any(same(path, file) for file in files)


def _may_run(context: Context, command: str, words: list[str]) -> bool:
    if command in ("resume", "stop", "status", "list"):
        return True
    if command == "next":
        return not any(leaves_project(context, path) for path in _references(words))
    if command == "start":
        return len(words) == 2 and context.run.skill_of_request(words[1]) == words[0]
    if command == "parse-args":
        _, files = _take(words, "--skill")
        return len(files) == 1 and context.run.skill_of_request(files[0]) is not None
    if command == "parse-verdict":
        _, files = _take(words, "--kind")
        sessions = context.run.sessions()
        return len(files) == 1 and any(inside(_located(context, files[0]), folder) for folder in sessions)
    if command == "check":
        names = [word for word in words if word != "--json"]
        return len(names) == 1 and bool(_session_named(context, names[0]))
    if command == "export":
        targets, names = _take(words, "-o", "--output")
        if len(targets) != 1 or len(names) != 1 or not targets[0].endswith(EXPORTS):
            return False
        target = _located(context, targets[0])
        is_new = not os.path.lexists(os.path.join(context.cwd, targets[0]))
        return is_new and same(os.path.dirname(target), _session_named(context, names[0]))
    return False


def _references(words: list[str]) -> list[str]:
    """The paths among a `next` command's answers."""
    answers, _ = _take(words, "--answer")
    pairs = [answer.partition("=") for answer in answers]
    return [value.strip().strip("\"'") for name, _, value in pairs if "references" in name.lower()]


def _take(words: list[str], *option: str) -> tuple[list[str], list[str]]:
    """An option's values, and the other words."""
    values, others = [], []
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if word in option:
            values.append(next(remaining, ""))
        elif equals and name.startswith("--") and name in option:
            values.append(value)
        else:
            others.append(word)
    return values, others


def _located(context: Context, path: str) -> str:
    return "" if path.startswith(("-", "~")) else real(os.path.join(context.cwd, path))


def _session_named(context: Context, name: str) -> str:
    """By path, id or prefix: a session of this run, or one of the current folder. Else empty."""
    path, store = _located(context, name), os.path.realpath(os.path.join(context.cwd, ".alethic"))
    sessions = context.run.sessions()
    if os.path.isdir(store):
        sessions += [os.path.join(store, entry) for entry in os.listdir(store)]
    if not path or os.path.lexists(path):
        found = {session for session in sessions if same(path, session)}
    else:
        found = {session for session in sessions if os.path.basename(session).startswith(name)}
    found = {session for session in found if read_view(session)}
    return found.pop() if len(found) == 1 else ""
