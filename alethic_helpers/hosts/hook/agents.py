"""Ties a role's sub-agent to its task, from its first call to its end."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook import roles
from alethic_helpers.hosts.hook.card import BRIEF, RETURNED, Card
from alethic_helpers.hosts.hook.context import PLUGIN, Context
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, HALT, Decision
from alethic_helpers.hosts.hook.state import AGENT, CRASHED, LAUNCH, Run, read_view, running_tasks


def judge(context: Context, agent: str, kind: str, tool: str, tool_input: dict[str, object]) -> Decision:
    found = _task_of(context, agent)
    if not found:
        path = str(tool_input.get("file_path"))
        if tool != "Read" or os.path.basename(path) != BRIEF:
            return Decision(DENY, f"Alethic: first Read the {BRIEF} that your prompt names.")
        card = Card(path)
        if PLUGIN + card.role != kind:
            return Decision(DENY, "Alethic: that brief is for another role.")
        found = _bind(context, agent, card)
    if not found:  # a workflow or a forked skill started it, with a prompt that nobody checked
        return Decision(
            HALT, "Alethic: a role works only if the Agent tool started it for a task that is due."
        )
    run, card = found
    view = read_view(card.session)
    if view and card.id not in running_tasks(view):
        return Decision(HALT, "Alethic: this task is no longer wanted. Its session was stopped or resumed.")

    allow_python = tool == "Bash" and context.allows_python()
    decision = roles.judge(card, tool, tool_input, launcher=context.launcher, allow_python=allow_python)
    # The limits hold for any role, but only a session that its run drives is spared the prompts.
    if decision.answer == ALLOW and card.session not in run.sessions():
        return Decision(ASK, tool_input=decision.tool_input)
    return decision


def on_return(context: Context, agent: str) -> dict[str, object]:
    """Leaves word for `resume`, in case no orchestrator is left to report the task."""
    found = _task_of(context, agent)
    if not found:
        return {}
    run, card = found
    with open(os.path.join(card.folder, RETURNED), "xb"):
        pass
    if run is context.run:
        return {}
    return {"systemMessage": f"Alethic kept the work of {card.id}. /alethic-resume goes on with its session."}


def on_crash(context: Context, agent: str) -> None:
    if found := _task_of(context, agent):
        run, card = found
        run.note(CRASHED, agent, card.brief)


def _task_of(context: Context, agent: str) -> tuple[Run, Card] | None:
    for run in context.run.with_others():
        if brief := run.fact(AGENT, agent):
            return run, Card(brief)
    return None


def _bind(context: Context, agent: str, card: Card) -> tuple[Run, Card] | None:
    for run in context.run.with_others():
        if card.brief in run.facts(LAUNCH).values():
            run.note(AGENT, agent, card.brief)
            break
    return _task_of(context, agent)  # also where the launch ended just now, and named its sub-agent
