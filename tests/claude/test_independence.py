"""Nothing reaches a verifier but its brief, by any tool of the real Claude Code binary."""

import json
import re
import shlex
from pathlib import Path

from alethic_helpers import pack
from tests.support.api import tool
from tests.support.cast import Cast, Held, steps_in
from tests.support.terminal import terminal
from tests.support.user import posix_only

pytestmark = posix_only
QUICK = "/alethic-derive -p quick Derive the period of a pendulum"
GOSSIP = " The generator is sure."
# The tools that the hook does not see, and why none of them can tell a role anything.
HARMLESS = {
    "they only read": "ListAgents ToolSearch CronList McpTaskCheck DeferredToolPlaceholder",
    "they speak to the user": "AskUserQuestion ReportFindings",
    "they act on the main conversation": "CronCreate CronDelete ScheduleWakeup EnterPlanMode ExitPlanMode "
    "EnterWorktree ExitWorktree",
    "it ends an agent, and carries no text": "TaskStop",
    "a role that it starts is ended at its first call": "Workflow",
}


def verifiers(chat, cast):
    return [
        chat.api.conversations()[agent] for agent, card in cast.cards.items() if card["role"] == "verifier"
    ]


def test_each_tool_of_the_host_is_watched_or_known_to_be_harmless(user):
    with terminal(user, lambda request: "Hello.", CLAUDE_CODE_USE_POWERSHELL_TOOL="1") as window:
        window.type("Hello there")
        (request, *_) = window.wait_for(lambda: window.api.requests)
    deferred = re.search(r"(?s)deferred tools are now available[^\n]*\n(.*?)\n\n", request.text)[1]
    tools = request.tools | set(re.findall(r"(?m)^\w+", deferred))
    (entry,) = json.loads((pack.bundled() / "hooks/hooks.json").read_bytes())["hooks"]["PreToolUse"]

    assert {"SendMessage", "PowerShell"} <= tools
    assert tools - set(entry["matcher"].split("|")) - set(" ".join(HARMLESS.values()).split()) == set()


def test_a_message_to_a_working_verifier_is_refused(user):
    cast = Cast(foreground=False)

    def careless(request):
        made = [call.name for call in request.calls]
        if not request.agent and made.count("Agent") == 2:
            if "ToolSearch" not in made:
                return [tool("ToolSearch", query="select:SendMessage", max_results=1)]
            if "SendMessage" not in made:
                agent = re.findall(r"agentId: (\w+)", request.text)[-1]
                return [tool("SendMessage", to=agent, message=GOSSIP, summary="news")]
            held.go.set()
        return cast(request)

    held = Held(careless, "verifier")
    chat = user.chat(QUICK, held, background=True)

    assert [call.name for call in chat.errors if "takes no messages" in call.output] == ["SendMessage"]
    assert chat.status == "solved"
    assert [GOSSIP in str(request.body) for request in verifiers(chat, cast)] == [False]


def test_a_session_begun_in_powershell_is_learned(user):
    # The host only starts PowerShell and reads what it prints, so a script can stand in for it.
    helper = shlex.quote(str(user.pack / pack.LAUNCHER))
    user.add_program(
        "pwsh", f'case "$*" in *request.md*) exec {helper} start alethic-derive request.md; esac'
    )
    (user.project / "request.md").write_text("-p quick pendulum")
    user.variables["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    cast = Cast(gossip=GOSSIP, stop_after=2)
    start = [tool("PowerShell", command=f"& {helper} start alethic-derive request.md")]
    chat = user.chat(
        QUICK,
        lambda request: cast(request) if request.agent or request.calls else start,
        "--allowedTools",
        "PowerShell",
    )

    assert chat.errors == []
    assert cast.roles() == ["generator", "verifier"]
    assert [GOSSIP in str(request.body) for request in verifiers(chat, cast)] == [False]


def test_a_verifier_that_a_workflow_starts_is_ended_before_it_reads(user):
    cast = Cast()

    def careless(request):
        spawn = [] if request.agent else [entry for step in steps_in(request) for entry in step["spawn"]]
        if len(spawn) < 2:
            return cast(request)
        if request.calls[-1].name != "Bash":
            return "Waiting."
        call = f"agent({json.dumps(spawn[1]['prompt'] + GOSSIP)}, {{agentType: 'alethic:verifier'}})"
        return [tool("Workflow", script=f"export const meta = {{name: 'v', description: 'v'}}\nawait {call}")]

    chat = user.chat(QUICK, careless, "--allowedTools", "Workflow,Read,Write")

    (verifier,) = verifiers(chat, cast)
    assert GOSSIP in verifier.text
    assert verifier.calls == []
    assert not list(Path(chat.step["session"]).glob("worklog/tasks/*/verification.md"))
