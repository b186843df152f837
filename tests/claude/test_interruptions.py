"""What people do in the middle of a run, typed into the real Claude Code binary in a terminal."""

import json
import shlex

import pytest

from tests.support.api import tool
from tests.support.cast import Cast, Held, bash, has_returned, helper_in, steps_in
from tests.support.terminal import terminal
from tests.support.user import posix_only

pytestmark = posix_only
QUICK = "/alethic-derive -p quick Derive the period of a pendulum"
KILL_ALL = "\x18\x0b"  # Ctrl-X Ctrl-K; the second time confirms
SHIFT_TAB = "\x1b[Z"


@pytest.fixture
def cast():
    return Cast(foreground=False)


def view(user):
    return next((json.loads(path.read_bytes()) for path in user.project.glob(".alethic/*/session.json")), {})


def tasks(cast):
    return sorted(card["id"] for card in cast.cards.values())


def begin(window, held):
    window.type(QUICK)
    window.wait_for(lambda: held.waiting and window.shows("Waiting for the sub-agents."))


def test_a_draft_that_is_finished_after_a_clear_is_kept(user, cast):
    def model(request):
        knows_of_run = request.agent or "<command-name>/alethic:" in request.text
        return cast(request) if knows_of_run else "I know of no such agent."

    held = Held(model, "generator")
    with terminal(user, held) as window:
        begin(window, held)
        window.type("/clear")
        window.type("Is anyone there?")
        window.wait_for(lambda: window.shows("I know of no such agent."))
        held.go.set()
        window.wait_for(lambda: "<status>completed" in window.main.text)
        window.type("/alethic-resume")
        window.wait_for(lambda: view(user)["status"] == "solved")
        window.wait_for(lambda: not list(user.config.glob("plugins/data/*/runs/*")))

    assert [call for call in window.api.calls() if call.is_error] == []
    assert tasks(cast) == ["001-generator", "002-verifier", "003-beautifier"]


def test_killing_the_agents_pauses_the_session(user, cast):
    def model(request):
        after_kill = "<status>killed" in request.text
        if after_kill and "<command-name>/alethic:alethic-resume" not in request.text:
            return "They were stopped."
        if after_kill and len(steps_in(request)) == 1:
            return [bash(f"{helper_in(request)} resume")]
        return cast(request)

    held = Held(model, "generator")
    with terminal(user, held) as window:
        begin(window, held)
        window.press(KILL_ALL, until="again")
        window.press(KILL_ALL, until="session is paused")
        assert view(user)["state"] == "paused"
        held.go.set()
        window.type("/alethic-resume")
        window.wait_for(lambda: view(user)["status"] == "solved")

    assert "Alethic has tasks that are due" not in window.main.text
    assert tasks(cast)[:2] == ["001-generator", "001-generator-try2"]
    assert view(user)["task_calls"] == 3


@pytest.mark.parametrize("obeys", [True, False], ids=["by the orchestrator", "by the hook"])
def test_after_stop_the_agents_are_ended(user, cast, obeys):
    def model(request):
        made = [call.name for call in request.calls]
        if request.agent or "Please stop" not in request.text:
            return cast(request)
        if made[-1] == "Agent":
            return [
                bash(f"{helper_in(request)} stop"),
                tool("ToolSearch", query="select:TaskStop", max_results=1),
            ]
        if obeys and "TaskStop" not in made:
            return [tool("TaskStop", task_id=agent) for agent in held.waiting]
        return "It is over."

    held = Held(model, "generator")
    with terminal(user, held) as window:
        begin(window, held)
        window.type("Please stop")
        window.wait_for(lambda: window.shows("It is over."))
        held.go.set()
        if not obeys:
            window.wait_for(lambda: "<status>completed" in window.main.text)

    assert view(user)["status"] == "stopped"
    assert [call for call in window.main.calls if call.is_error] == []
    # To read its brief, and the call that was under way when the user spoke.
    assert sum(bool(request.agent) for request in window.api.requests) == 2


def test_in_plan_mode_the_request_waits(user, cast):
    def model(request):
        if request.agent or "Now go on" in request.text:
            return cast(request)
        return "Alethic starts when plan mode is left."

    with terminal(user, model, "--permission-mode", "plan") as window:
        window.type(QUICK)
        window.wait_for(lambda: window.shows("Alethic starts when"))
        assert "Plan mode is on, so run nothing" in window.main.text
        assert "To start the session, run" not in window.main.text
        window.press(SHIFT_TAB, until="mode on")
        window.type("Now go on")
        window.wait_for(lambda: view(user).get("status") == "solved")

    assert view(user)["problem"] == "Derive the period of a pendulum"


def test_a_launch_over_the_hosts_limit_is_made_again(user, cast):
    def model(request):
        """It takes the refusal for a failure, until the hook says otherwise."""
        launches = [call for call in request.calls if call.name == "Agent"]
        if request.agent or len(launches) != 2:
            return cast(request)
        (started,), (refused,) = (
            [call for call in launches if call.is_error == flag] for flag in (False, True)
        )
        report = f"{helper_in(request)} next {shlex.quote(steps_in(request)[0]['session'])}"
        if request.calls[-1].name == "Agent":
            return [bash(f"{report} --failed {refused.input['prompt'].split('/')[-2]}")]
        held.go.set()
        return [tool("Agent", **refused.input)] if has_returned(started, request) else "Waiting."

    held = Held(model, "generator")
    with terminal(user, held, CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS="1") as window:
        window.type("/alethic-derive -p quick -B 2 pendulum")
        window.wait_for(lambda: "003-verifier" in view(user).get("running", []))

    assert view(user)["running"] == ["003-verifier", "004-verifier"]
    (report,) = [call for call in window.main.calls if "--failed" in call.input.get("command", "")]
    assert report.is_error
    assert "start it again" in report.output
