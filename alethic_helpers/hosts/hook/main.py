"""Reads one hook event from Claude Code, and answers it. Outside a run it does and prints nothing."""

from __future__ import annotations

import json
import os
import sys

from alethic_helpers.hosts.hook.context import PLUGIN, Context
from alethic_helpers.hosts.hook.decision import DENY, Decision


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
    name, is_role = event.get("hook_event_name"), str(event.get("agent_type")).startswith(PLUGIN)
    try:
        context = Context(event, environment)
        return _for_role(context, event) if is_role else _for_conversation(context, event)
    except Exception as error:
        if name == "PreToolUse" and (is_role or _starts_role(event)):
            return Decision(DENY, f"Alethic could not check this call, so it is denied: {error}").output()
        return {}  # the skills work without the hook, at the cost of prompts


def _for_role(context: Context, event: dict[str, object]) -> dict[str, object]:
    from alethic_helpers.hosts.hook import agents

    name, agent = event["hook_event_name"], str(event["agent_id"])
    if name == "PreToolUse":
        tool, tool_input = str(event["tool_name"]), _fields(event, "tool_input")
        return agents.judge(context, agent, str(event["agent_type"]), tool, tool_input).output()
    if name == "SubagentStop":
        return agents.on_return(context, agent)
    if name == "StopFailure":
        agents.on_crash(context, agent)
    return {}


def _for_conversation(context: Context, event: dict[str, object]) -> dict[str, object]:
    name, tool, tool_input = event["hook_event_name"], event.get("tool_name"), _fields(event, "tool_input")
    if name == "UserPromptExpansion" or (name, tool) == ("PreToolUse", "Skill"):
        from alethic_helpers.hosts.hook import requests

        if tool:
            note = requests.on_skill(context, _text(tool_input, "skill"), _text(tool_input, "args"))
        else:
            note = requests.on_command(context, _text(event, "command_name"), _text(event, "command_args"))
        return _noted(name, note)
    if tool in ("Agent", "Task", "SendMessage"):  # a role may be reached from outside its run, too
        return _for_launch(context, event)
    if not context.run.is_open():
        return {}
    if name == "Stop":
        from alethic_helpers.hosts.hook import turns

        return turns.on_stop(context, event.get("background_tasks"))

    from alethic_helpers.hosts.hook import orchestrator

    if name == "PreToolUse":
        return orchestrator.judge(context, str(tool), tool_input).output()
    if name == "PostToolUse":
        from alethic_helpers.hosts.hook import launches

        output = _text(_fields(event, "tool_response"), "stdout")
        if orchestrator.learn_session(context, _text(tool_input, "command"), output):
            return _noted(name, launches.still_to_start(context))
    return {}


def _for_launch(context: Context, event: dict[str, object]) -> dict[str, object]:
    from alethic_helpers.hosts.hook import launches

    name, tool_input = event["hook_event_name"], _fields(event, "tool_input")
    if name == "PreToolUse":
        return launches.judge(context, tool_input).output()
    agent = _text(_fields(event, "tool_response"), "agentId")
    return _noted(name, launches.on_outcome(context, agent, _text(event, "error")))


def _starts_role(event: dict[str, object]) -> bool:
    return _text(_fields(event, "tool_input"), "subagent_type").startswith(PLUGIN)


def _noted(name: object, note: str | None) -> dict[str, object]:
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": note}} if note else {}


def _fields(fields: dict[str, object], name: str) -> dict[str, object]:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def _text(fields: dict[str, object], name: str) -> str:
    return str(fields.get(name) or "")
