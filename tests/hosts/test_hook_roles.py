"""What a role may do."""

import json
import shlex

import pytest

from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.hook.context import MANIFEST
from tests.support.hook import Host, lay_out
from tests.support.user import posix_only


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


def begin(host, **fields):
    """A verifier that has read its brief, beside a generator's task."""
    lay_out(host.session, "001-generator", "generator")
    task = lay_out(host.session, "002-verifier", "verifier", **fields)
    host.printed(host.type("alethic:alethic-derive", "x"), host.session)
    host.launch(task)
    assert host.answer("Read", "verifier", file_path=task / "task.md") == "allow"
    return task


def script_command(host, path):
    return f"{host.helper} python {shlex.quote(path.as_posix())}"


@pytest.mark.parametrize(
    ("name", "read", "write"),
    [
        ("input.md", "allow", "deny"),
        ("output.md", "allow", "allow"),
        ("scratch/check.py", "allow", "allow"),
        ("scratch/deep/er.py", "allow", "allow"),
        ("task.md", "allow", "deny"),
        ("task.json", "allow", "deny"),
        ("scripts.log", "deny", "deny"),
        ("scratch", "deny", "deny"),
        ("scratch-2/x.py", "deny", "deny"),
        ("scratch/../task.json", "deny", "deny"),
        ("scratch/.claude/settings.json", "deny", "deny"),
    ],
)
def test_files_of_its_own_task(host, name, read, write):
    path = begin(host) / name
    answers = [host.answer(tool, "verifier", file_path=path) for tool in ("Read", "Write", "Edit")]
    assert answers == [read, write, write]


def test_other_files_are_denied(host):
    other = begin(host).with_name("001-generator")
    assert host.answer("Read", "verifier", file_path=host.session / "problem.md") == "allow"
    for path in (
        other / "output.md",
        other / "task.md",
        host.session / "events.jsonl",
        "input.md",
        "~/x",
        None,
    ):
        assert host.answer("Read", "verifier", file_path=path) == "deny"


def test_a_card_cannot_grant_what_is_outside_its_session(host):
    outside = str(host.project / "private.md")
    begin(host, reads=[outside], writes=[outside, str(host.session / "events.jsonl")])
    assert host.answer("Read", "verifier", file_path=outside) == "deny"
    assert host.answer("Write", "verifier", file_path=host.session / "events.jsonl") == "deny"


@posix_only
@pytest.mark.parametrize("name", ["input.md", "output.md", "scratch/link"])
def test_a_link_leads_nowhere_new(host, name):
    task = begin(host)
    (task / name).symlink_to(task.with_name("001-generator") / "output.md")
    assert {host.answer(tool, "verifier", file_path=task / name) for tool in ("Read", "Write")} == {"deny"}


@pytest.mark.parametrize(("web", "answer"), [(True, "allow"), (False, "deny")])
def test_web_search_follows_the_card_and_no_other_tool_is_allowed(host, web, answer):
    begin(host, web=web)
    assert host.answer("WebSearch", "verifier", query="x") == answer
    assert {host.answer(tool, "verifier") for tool in ("WebFetch", "Grep", "Glob", "Agent", "Skill")} == {
        "deny"
    }


def test_a_role_must_begin_with_a_brief_of_its_own_and_keeps_it(host):
    task = begin(host)
    second = lay_out(host.session, "003-verifier", "verifier")
    host.launch(second)
    assert host.answer("Read", "verifier", "a2", file_path=task / "input.md") == "deny"
    assert (
        host.answer("Read", "verifier", "a2", file_path=task.with_name("001-generator") / "task.md") == "deny"
    )
    assert host.answer("Read", "verifier", "a2", file_path=second / "task.md") == "allow"
    assert host.answer("Read", "verifier", "a2", file_path=task / "task.md") == "deny"
    assert host.answer("Read", "verifier", "a1", file_path=second / "output.md") == "deny"


@pytest.mark.parametrize("damage", ["", "[]", "{}", '{"role": "verifier", "prompt": "", "writes": 1}'])
def test_a_damaged_card_denies_everything(host, damage):
    task = begin(host)
    (task / "task.json").write_text(damage)
    assert host.answer("Read", "verifier", file_path=task / "input.md") == "deny"


def test_a_hook_that_cannot_keep_state_denies_roles_and_is_silent_otherwise(host):
    task = lay_out(host.session, "001-verifier", "verifier")
    host.data.write_text("a file, where the folder should be")
    assert host.answer("Read", "verifier", file_path=task / "task.md") == "deny"
    assert host.type("alethic:alethic-derive", "x") is None


def test_a_role_of_a_session_that_no_run_drives_is_limited_and_gains_nothing(host):
    task = lay_out(host.session, "001-verifier", "verifier")
    (host.pack / MANIFEST).write_text('{"allow_python": true}')
    host.launch(task)
    assert host.answer("Read", "verifier", file_path=task / "task.md") == "ask"
    assert host.answer("Bash", "verifier", command=script_command(host, task / "scratch" / "a.py")) == "ask"
    assert host.answer("Read", "verifier", file_path=host.project / "private.md") == "deny"


@pytest.mark.parametrize(
    ("allowed", "confinable", "answer", "flags"),
    [(True, False, "allow", None), (False, True, "allow", ["--confined"]), (False, False, None, None)],
)
def test_a_script_runs_unasked_if_allowed_or_confined(host, monkeypatch, allowed, confinable, answer, flags):
    script = begin(host) / "scratch" / "check.py"
    (host.pack / MANIFEST).write_text(json.dumps({"allow_python": allowed}))
    monkeypatch.setattr(sandbox, "works", lambda: confinable)
    decision = host.call("Bash", "verifier", command=script_command(host, script), timeout=5)

    assert decision.get("permissionDecision") == answer
    if flags:
        assert shlex.split(decision["updatedInput"]["command"])[1:] == ["python", *flags, script.as_posix()]
        assert decision["updatedInput"]["timeout"] == 5
    else:
        assert "updatedInput" not in decision


def test_no_other_command_is_allowed(host):
    task = begin(host)
    (host.pack / MANIFEST).write_text('{"allow_python": true}')
    good = script_command(host, task / "scratch" / "check.py")
    others = script_command(host, task.with_name("001-generator") / "scratch" / "check.py")
    assert host.answer("Bash", "verifier", command=good) == "allow"
    for command in (
        f"{good}; ls",
        f"{good} more",
        f"cd . && {good}",
        others,
        f"{host.helper} stop",
        host.helper,
        "",
    ):
        assert host.answer("Bash", "verifier", command=command) == "deny"
    assert host.answer("Bash", "verifier", command=good, dangerouslyDisableSandbox=True) == "deny"
    assert host.answer("Bash", "verifier", command=good, run_in_background=True) == "deny"


def test_a_role_with_no_scratch_folder_runs_nothing(host):
    task = begin(host, scratch=False)
    assert host.answer("Bash", "verifier", command=script_command(host, task / "scratch" / "a.py")) == "deny"
    assert host.answer("Write", "verifier", file_path=task / "scratch" / "a.py") == "deny"


@pytest.mark.parametrize(
    ("arguments", "more", "answer"),
    [
        ("{own}/input.md --claims {own}/output.md", {}, "allow"),
        ("{own}/input.md --claims {own}/output.md", {"run_in_background": True}, "deny"),
        ("{own}/input.md --claims {own}/output.md", {"dangerouslyDisableSandbox": True}, "deny"),
        ("{own}/input.md --claims {own}/output.md --certificates {own}/task.md", {}, "deny"),
        ("{own}/input.md --certificates {own}/output.md", {}, "deny"),
        ("{own}/input.md --claims {own}/output.md; ls", {}, "deny"),
        ("{other}/input.md --claims {own}/output.md", {}, "deny"),
        ("{own}/input.md --claims {other}/output.md", {}, "deny"),
        ("{own}/scratch/copy.md --claims {own}/output.md", {}, "deny"),
        ("", {}, "deny"),
    ],
)
def test_the_checker_runs_on_the_tasks_own_draft_and_nothing_else(host, monkeypatch, arguments, more, answer):
    monkeypatch.setattr(sandbox, "works", lambda: False)
    own, other = (host.session / "worklog/tasks" / name for name in ("002-verifier", "001-generator"))
    begin(host, checks=[str(own / "input.md"), str(own / "output.md")])
    words = arguments.format(own=shlex.quote(own.as_posix()), other=shlex.quote(other.as_posix()))
    assert host.answer("Bash", "verifier", command=f"{host.helper} check {words}", **more) == answer


def test_a_role_with_no_draft_may_not_run_the_checker(host):
    own = shlex.quote(begin(host).as_posix())
    command = f"{host.helper} check {own}/input.md --claims {own}/output.md"
    assert host.answer("Bash", "verifier", command=command) == "deny"
