"""Reads one hook event from Claude Code, and answers it. Outside a run it does and prints nothing."""

from __future__ import annotations

import json
import os
import sys

from alethic_helpers.hosts.hook.context import PLUGIN, Context
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, Decision


def main() -> None:
    try:
        event = json.loads(sys.stdin.buffer.read().decode(errors="replace"))
    except ValueError:
        return
    answer = respond(event, dict(os.environ)) if isinstance(event, dict) else {}
    if answer:
        sys.stdout.write(json.dumps(answer))


def respond(event: dict[str, object], environment: dict[str, str]) -> dict[str, object]:
    """Never raises: Claude Code lets a call through when its hook crashes."""
    is_role = str(event.get("agent_type")).startswith(PLUGIN)
    if is_role and event.get("hook_event_name") != "PreToolUse":
        return {}
    try:
        context = Context(event, environment)
        return _for_role(context, event).output() if is_role else _for_conversation(context, event)
    except Exception as error:
        if is_role:
            return Decision(DENY, f"Alethic could not check this call, so it is denied: {error}").output()
        return {}  # the skills work without the hook, at the cost of prompts


def _for_role(context: Context, event: dict[str, object]) -> Decision:
    """A sub-agent is bound to the first brief of its own role that it reads."""
    from alethic_helpers.hosts.hook import roles
    from alethic_helpers.hosts.hook.card import BRIEF, Card

    agent, tool, tool_input = str(event["agent_id"]), str(event["tool_name"]), _fields(event, "tool_input")
    brief = context.run.brief_of(agent)
    if brief:
        card = Card(brief)
    else:
        path = str(tool_input.get("file_path"))
        if tool != "Read" or os.path.basename(path) != BRIEF:
            return Decision(DENY, f"Alethic: first Read the {BRIEF} that your prompt names.")
        card = Card(path)
        if PLUGIN + card.role != event["agent_type"]:
            return Decision(DENY, "Alethic: that brief is for another role.")
        context.run.bind(agent, card.brief)

    allow_python = tool == "Bash" and context.allows_python()
    decision = roles.judge(card, tool, tool_input, launcher=context.launcher, allow_python=allow_python)
    # The limits hold for any role, but only a session that this run drives is spared the prompts.
    if decision.answer == ALLOW and card.session not in context.run.sessions():
        return Decision(ASK)
    return decision


def _for_conversation(context: Context, event: dict[str, object]) -> dict[str, object]:
    name, tool, tool_input = event["hook_event_name"], event.get("tool_name"), _fields(event, "tool_input")
    if name == "UserPromptExpansion" or (name, tool) == ("PreToolUse", "Skill"):
        from alethic_helpers.hosts.hook import requests

        if tool:
            note = requests.on_skill(context, _text(tool_input, "skill"), _text(tool_input, "args"))
        else:
            note = requests.on_command(context, _text(event, "command_name"), _text(event, "command_args"))
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": note}} if note else {}
    if not context.run.is_open():
        return {}

    from alethic_helpers.hosts.hook import orchestrator

    if name == "PreToolUse":
        return orchestrator.judge(context, str(tool), tool_input).output()
    if name == "PostToolUse":
        output = _text(_fields(event, "tool_response"), "stdout")
        orchestrator.learn_session(context, _text(tool_input, "command"), output)
    elif name == "Stop" and (reminder := orchestrator.on_stop(context, event.get("background_tasks"))):
        return {"decision": "block", "reason": reminder}
    return {}


def _fields(fields: dict[str, object], name: str) -> dict[str, object]:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def _text(fields: dict[str, object], name: str) -> str:
    return str(fields.get(name) or "")
