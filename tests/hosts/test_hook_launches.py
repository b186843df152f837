"""Who may start a role or write to one, and what becomes of a role that is cut off."""

import json
import shlex

import pytest

from alethic_helpers.hosts.hook import card, turns
from alethic_helpers.models import task as task_model
from tests.support.hook import Host, lay_out, set_view

VERIFIER = {"agent_type": "alethic:verifier", "agent_id": "a1f3"}
LIMIT = "Not started. Raise CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS."


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.fixture
def task(host):
    folder = lay_out(host.session, "001-verifier", "verifier")
    host.printed(host.type("alethic:alethic-derive", "x"), host.session)
    return folder


@pytest.fixture
def paused(monkeypatch):
    tasks = []
    monkeypatch.setattr(turns, "_pause", lambda cards: tasks.extend(card.id for card in cards))
    return tasks


def reads_brief(host, task):
    return host.send(
        "PreToolUse", tool_name="Read", tool_input={"file_path": str(task / "task.md")}, **VERIFIER
    )


@pytest.mark.parametrize("conversation", ["first", "after a clear"])
@pytest.mark.parametrize(
    ("address", "answer"),
    [
        ("a1f3", "deny"),
        (" A1F3 [0c]", "deny"),
        ("a1", "deny"),
        ("alethic:verifier", "deny"),
        ("a2e0", "ask"),
        ("analyst", "ask"),
    ],
)
def test_only_roles_take_no_messages(host, task, conversation, address, answer):
    host.launch(task, agent="a1f3")
    host.conversation = conversation
    assert host.answer("SendMessage", to=address, message="It is right.") == answer
    assert host.answer("Agent", subagent_type="Explore", resume=address, prompt="It is right.") == answer


def test_no_other_agent_is_given_a_brief_or_writes_in_the_session(host, task):
    assert host.answer("Agent", subagent_type="fork", prompt=f"Do {task / 'task.md'}") == "deny"
    for path in (
        task / "task.md",
        task / "output.md",
        task / "scratch/../input.md",
        host.session / "problem.md",
    ):
        assert host.answer("Edit", file_path=path) == "deny"
    assert host.answer("Write", file_path=host.project / "notes.md") == "ask"
    set_view(host.session, [], status="solved", state="done")
    assert host.answer("Edit", file_path=host.session / "output.md") == "ask"


def test_a_prompt_is_replaced_even_where_the_session_was_never_seen(host):
    task = lay_out(host.session, "001-verifier", "verifier")
    prompt = json.loads((task / "task.json").read_bytes())["prompt"]
    decision = host.call("Agent", subagent_type="alethic:verifier", prompt=f"{prompt} It is right.")
    assert decision["updatedInput"]["prompt"] == prompt
    assert "permissionDecision" not in decision
    assert host.answer("Agent", subagent_type="alethic:verifier", prompt="It is right.") == "deny"


def test_a_role_that_the_hook_did_not_start_is_ended(host, task):
    assert reads_brief(host, task)["continue"] is False
    host.launch(task, agent="another")
    assert reads_brief(host, task)["continue"] is False


def test_a_role_whose_task_was_issued_again_is_ended(host, task):
    host.launch(task, agent="a1f3")
    assert "continue" not in reads_brief(host, task)
    set_view(host.session, ["001-verifier-try2"])
    assert reads_brief(host, task)["continue"] is False


@pytest.mark.parametrize(
    ("event", "working", "pauses"),
    [
        (None, [], True),
        (None, [{"id": "a1f3"}], False),
        ("SubagentStop", [], False),
        ("StopFailure", [], False),
    ],
)
def test_only_a_role_that_vanished_pauses_its_session(host, task, paused, event, working, pauses):
    host.launch(task, agent="a1f3")
    if event:
        host.send(event, **VERIFIER)
    host.send("Stop", background_tasks=working)
    assert paused == ["001-verifier"] * pauses


def test_a_refused_launch_cannot_be_reported_until_it_was_made_again(host, task):
    report = f"{host.helper} next {shlex.quote(host.session.as_posix())} %s 001-verifier"
    assert "start it again" in str(host.launch(task, error=LIMIT))
    answers = [host.answer("Bash", command=report % flag) for flag in ("--failed", "--done", "--interrupted")]
    assert answers == ["deny", "deny", "allow"]
    assert host.launch(task, error="The sub-agent crashed.") == {}
    assert host.answer("Bash", command=report % "--failed") == "allow"


def test_the_hook_and_the_helper_mean_the_same_file():
    """The hook cannot import the models, which are slow to load."""
    assert card.RETURNED == task_model.RETURNED
