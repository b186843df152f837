"""What the main conversation may do unasked in a run. The rest is left to the user's own rules."""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.context import SKILLS, Context
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, Decision
from alethic_helpers.hosts.hook.paths import inside, real, same
from alethic_helpers.hosts.hook.requests import PLANNING, leaves_project
from alethic_helpers.hosts.hook.state import REFUSED, read_view

EXPORTS = (".html", ".pdf", ".tex", ".docx", ".py", ".ipynb")


def judge(context: Context, tool: str, tool_input: dict[str, object]) -> Decision:
    if tool == "Read":
        return Decision(ALLOW if _may_read(context, real(tool_input.get("file_path"))) else ASK)
    if tool in ("Write", "Edit", "NotebookEdit"):
        return _edit(context, str(tool_input.get("file_path") or tool_input.get("notebook_path")))
    words = shell.helper_arguments(tool_input.get("command"), context.launcher) if tool == "Bash" else None
    if not words:
        return Decision(ASK)
    if context.is_planning and words[0] in ("start", "resume"):
        return Decision(DENY, f"Alethic: {PLANNING}")
    if words[0] == "next" and context.run.facts(REFUSED):
        from alethic_helpers.hosts.hook import launches

        reported, _ = _take(words, "--done", "--failed")
        if reminder := launches.still_to_start(context, among=reported):
            return Decision(DENY, f"{reminder} Report only the others.")
    is_plain = not tool_input.get("dangerouslyDisableSandbox")
    return Decision(ALLOW if is_plain and _may_run(context, words[0], words[1:]) else ASK)


def learn_session(context: Context, command: str, output: str) -> bool:
    """From a step that the helper printed. Only its first field is read, since long output is cut."""
    _, found, rest = output.partition('"session":')
    if not found or "alethic-helpers" not in command.replace("_", "-"):
        return False
    if {"start", "next", "resume", "stop"}.isdisjoint(command.replace("'", " ").replace('"', " ").split()):
        return False  # to look at a session is not to take it on
    session = real(json.JSONDecoder().raw_decode(rest.lstrip())[0])
    if not session or not read_view(session):
        return False
    context.run.add_session(session)
    return True


def _edit(context: Context, path: str) -> Decision:
    """Roles read what is in a running session, and what they write there decides it."""
    path = os.path.realpath(os.path.join(context.cwd, os.path.expanduser(path.strip())))
    for session in context.run.sessions():
        if inside(path, session) and read_view(session).get("status") == "running":
            return Decision(DENY, "Alethic: only its roles write in a session that is running.")
    return Decision(ASK)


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
        targets, names = _take([word for word in words if word != "--clean"], "-o", "--output")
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
