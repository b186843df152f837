"""Starting a role, and writing to one. Nothing that the orchestrator knows may reach a verifier."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook.card import BRIEF, Card, due_cards
from alethic_helpers.hosts.hook.context import PLUGIN, Context, for_shell
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, Decision
from alethic_helpers.hosts.hook.state import AGENT, LAUNCH, REFUSED

# Dropped are those that would move a role elsewhere, lower its effort, or give it a name to write to.
_KEPT_FIELDS = ("subagent_type", "description", "model", "run_in_background")
_LIMIT = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"  # the host names this setting when it refuses a launch


def judge(context: Context, tool_input: dict[str, object]) -> Decision:
    """A call of Agent or SendMessage."""
    if _names_a_role(context, str(tool_input.get("to") or tool_input.get("resume") or "")):
        return Decision(DENY, "Alethic: a role takes no messages. Its brief is all that it may know.")
    kind, prompt = str(tool_input.get("subagent_type")), str(tool_input.get("prompt")).replace("\\", "/")
    sessions = context.run.sessions()
    if not kind.startswith(PLUGIN):
        for card in due_cards(sessions):
            if for_shell(card.brief) in prompt:
                return Decision(DENY, f"Alethic: only the agent {PLUGIN}{card.role} may do that task.")
        return Decision(ASK)

    # The helper may have been run by a tool whose output the hook never sees.
    known = sorted({*sessions, *_sessions_in(context.cwd)})
    cards = [card for card in due_cards(known) if PLUGIN + card.role == kind]
    ours = [card for card in cards if card.session in sessions]
    named = [card for card in cards if for_shell(card.brief) in prompt]
    named = named or [card for card in ours if f"/{card.id}/" in prompt]
    named = named or (ours if BRIEF not in prompt else [])
    if len(named) != 1:
        due = "".join(f"\n{card.prompt}" for card in ours) or " none."
        return Decision(DENY, f"Alethic: that prompt names no one task that is due. Due for {kind}:{due}")
    card = named[0]
    context.run.open()
    context.run.note(LAUNCH, context.call, card.brief)
    for call, brief in context.run.facts(REFUSED).items():
        if brief == card.brief:
            context.run.forget(REFUSED, call)
    kept = {name: tool_input[name] for name in _KEPT_FIELDS if name in tool_input}
    return Decision(ALLOW if card in ours else ASK, tool_input={**kept, "prompt": card.prompt})


def on_outcome(context: Context, agent: str, error: str) -> str | None:
    """The call of Agent has ended, with a sub-agent or with an error. Returns a note for the model."""
    brief = context.run.fact(LAUNCH, context.call)
    if not brief:
        return None
    if agent:
        context.run.note(AGENT, agent, brief)
    context.run.forget(LAUNCH, context.call)
    if _LIMIT not in error:
        return None
    context.run.note(REFUSED, context.call, brief)
    return still_to_start(context, among=[Card(brief).id])


def still_to_start(context: Context, among: list[str] | None = None) -> str | None:
    """A note on the tasks, of all or of these, whose launch met the host's limit."""
    refused = context.run.facts(REFUSED).values()
    cards = due_cards(context.run.sessions()) if refused else []
    tasks = [card.id for card in cards if card.brief in refused and (among is None or card.id in among)]
    if not tasks:
        return None
    return (
        f"Alethic: the limit on sub-agents kept {', '.join(tasks)} from starting. That is neither done nor failed: "
        "start it again as soon as another has returned, or report it with --interrupted if none is running."
    )


def _names_a_role(context: Context, address: str) -> bool:
    """A role has no name, so only its id reaches it, or the start of that."""
    word = (address.lower().split() or [""])[0].strip("@'\"")
    runs = context.run.with_others() if word else []
    return word.startswith(PLUGIN) or any(
        agent.startswith(word) for run in runs for agent in run.facts(AGENT)
    )


def _sessions_in(folder: str) -> list[str]:
    store = os.path.realpath(os.path.join(folder, ".alethic"))
    return [os.path.join(store, name) for name in os.listdir(store)] if os.path.isdir(store) else []
