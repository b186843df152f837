"""`status` and `list`, for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from alethic_helpers.models.config import DeriveConfig, ProofConfig
from alethic_helpers.models.session import SessionView
from alethic_helpers.models.step import Step
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports.words import figure


def status_text(view: SessionView, step: Step) -> str:
    lines = [f"Session: {view.session_id}", f"Problem: {one_line(view.problem)}"]
    if step.result:
        return "\n".join([*lines, "", step.result.text, *step.say])
    config = view.config
    if isinstance(config, DeriveConfig):
        used = f"iteration {view.current_iteration} of {config.max_iterations}"
        used += f", {view.task_calls} of {config.max_budget} calls"
    elif isinstance(config, ProofConfig):
        used = f"round {view.current_iteration} of {config.max_rounds}, {view.task_calls} calls"
    else:
        used = f"{view.task_calls} calls"
    lines.append(f"Status: {'paused' if step.state == 'paused' else 'running'}, {used}")
    if view.verdict:
        lines.append(f"Latest verdict: {view.verdict}")
    if step.running:
        lines.append(f"Unfinished tasks: {', '.join(step.running)}")
    lines += [f"Waiting for an answer: {question.text}" for question in step.questions]
    return "\n".join([*lines, "If no chat is driving it, /alethic-resume goes on with it."])


def list_text(entries: Sequence[dict[str, Any]]) -> str:
    if not entries:
        return "No sessions were started from this folder."
    lines = [f"{'STATUS':<14}{'CONF':<6}{'STARTED':<12}SESSION"]
    for entry in entries:
        confidence = figure(entry["confidence"]) if entry.get("confidence") else "-"
        status = "paused" if entry.get("state") == "paused" else entry["status"]
        lines.append(
            f"{status:<14}{confidence:<6}{entry.get('created_at', '')[:10]:<12}{entry['session_id']}"
        )
        if "error" in entry:
            lines.append(f"  {entry['error']}")
    return "\n".join(lines)
