"""How a run opens and closes, and what the orchestrator may do in it."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from alethic_helpers import pack
from alethic_helpers.hosts.hook import context
from alethic_helpers.hosts.installer.launchers import HOOK_ENTRY
from tests.support.hook import Host, lay_out, set_view

TEXT = "-p quick x != y\r\n$1/2$ 单摆 \\frac `id`"


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.fixture
def run(host):
    lay_out(host.session, "001-verifier", "verifier")
    lay_out(host.session, "002-verifier", "verifier")
    host.printed(host.type("alethic:alethic-derive", TEXT), host.session)
    return host


def test_every_skill_and_command_of_the_pack_is_known_to_the_hook():
    assert {path.parent.name for path in pack.bundled().glob("skills/*/SKILL.md")} <= set(context.SKILLS)
    assert {path.stem for path in pack.bundled().glob("commands/*.md")} <= set(context.COMMANDS)


@pytest.mark.parametrize("skill", context.SKILLS)
def test_the_exact_text_is_saved_and_its_start_approved(host, skill):
    for start in (
        host.type(f"alethic:{skill}", TEXT),
        host.invoke(skill, TEXT),
        host.invoke(f"alethic:{skill}", TEXT),
    ):
        *_, command, name, request = shlex.split(start)
        assert (command, name) == ("start", skill)
        assert Path(request).read_bytes() == TEXT.encode()
        assert host.answer("Bash", command=start) == "allow"
        assert (
            host.answer("Bash", command=start.replace(f"start {skill}", f"parse-args --skill {skill}"))
            == "allow"
        )
        assert host.answer("Bash", command=start.replace(f"start {skill}", "start other")) == "ask"
        assert host.answer("Bash", command=start, dangerouslyDisableSandbox=True) == "ask"


@pytest.mark.parametrize(
    ("skill", "text", "answer"),
    [
        ("math-proof", "--feedback full prove that a / b ~ c", "allow"),
        ("math-proof", "--ref notes/a.md prove it", "allow"),
        ("math-proof", "prove it --ref ../private", "ask"),
        ("math-proof", "—REF=“~/private” prove it", "ask"),
        ("alethic-derive", "-f /private.md", "ask"),
        ("alethic-derive", "--from pendulum-2026 now add drag", "allow"),
        ("alethic-derive", "--from ../other/.alethic/pendulum now add drag", "ask"),
        ("alethic-check", "paper.tex", "allow"),
        ("alethic-check", "'../other paper.tex'", "ask"),
    ],
)
def test_only_the_user_may_name_a_file_outside_the_project_unasked(host, skill, text, answer):
    assert host.answer("Bash", command=host.invoke(skill, text)) == answer
    assert host.answer("Bash", command=host.type(f"alethic:{skill}", text)) == "allow"


def test_outside_a_run_nothing_is_done(host):
    (host.config / "skills" / "math-proof").mkdir(parents=True)
    lay_out(host.session, "001-verifier", "verifier")
    assert host.type("math-proof", "the user's own skill") is None
    assert host.invoke("math-proof", "the user's own skill") is None
    assert host.invoke("other:alethic-derive", "x") is None
    assert host.call("Bash", command=f"{host.helper} list") == {}
    host.printed(f"{host.helper} resume", host.session)
    assert host.send("Stop") == {}
    assert not host.data.exists()


def test_a_run_belongs_to_one_conversation(run):
    run.conversation = "second"
    assert run.answer("Bash", command=f"{run.helper} list") == "ask"


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("next SESSION --done 001-verifier --failed 002-verifier", "allow"),
        ("next SESSION --answer feedback=hint --answer references=none --answer=references=notes", "allow"),
        ("next SESSION --answer references=../private", "ask"),
        ("next SESSION '--answer= references = ~/private'", "ask"),
        ("resume", "allow"),
        ("stop SESSION", "allow"),
        ("status --json", "allow"),
        ("list", "allow"),
        ("list | sh", "ask"),
        ("parse-verdict --kind review SESSION/review.md", "allow"),
        ("parse-verdict SESSION/../../private.md", "ask"),
        ("parse-verdict private.md", "ask"),
        ("parse-args private.md", "ask"),
        ("start alethic-derive private.md", "ask"),
        ("check SESSION --json", "allow"),
        ("check 单摆", "allow"),
        ("check private.md", "ask"),
        ("check SESSION --claims private.md", "ask"),
        ("export SESSION -o SESSION/page.html", "allow"),
        ("export 单摆 --output=.alethic/单摆-20260101-abcd/page.pdf", "allow"),
        ("export SESSION --clean -o SESSION/handout.pdf", "allow"),
        ("export SESSION -o SESSION/result.py", "allow"),
        ("export SESSION -o conftest.py", "ask"),
        ("export SESSION -o SESSION/old.html", "ask"),
        ("export SESSION -o SESSION/output.md", "ask"),
        ("export SESSION -o page.html", "ask"),
        ("export SESSION -o SESSION/page.html -o page.html", "ask"),
        ("export private.md -o SESSION/page.html", "ask"),
        ("python SESSION/worklog/tasks/001-verifier/scratch/a.py", "ask"),
        ("install --allow-python", "ask"),
        ("run alethic-derive x", "ask"),
        ("", "ask"),
    ],
)
def test_the_helpers_commands(run, words, answer):
    (run.project / "private.md").touch()
    (run.session / "old.html").touch()
    command = f"{run.helper} {words.replace('SESSION', shlex.quote(run.session.as_posix()))}"
    assert run.answer("Bash", command=command) == answer


def test_only_the_result_and_the_skills_are_read_unasked(run):
    assert run.answer("Read", file_path=run.session / "output.md") == "allow"
    assert run.answer("Read", file_path=run.pack / "skills" / "math-proof" / "SKILL.md") == "allow"
    assert run.answer("Read", file_path=run.session / "problem.md") == "ask"
    assert run.answer("Write", file_path=run.project / "output.md") == "ask"
    assert run.answer("WebSearch", query="x") == "ask"


def test_a_spawn_gets_its_tasks_own_prompt(run):
    card = json.loads((run.session / "worklog/tasks/002-verifier/task.json").read_bytes())
    call = {"subagent_type": "alethic:verifier", "description": "d", "model": "opus"}
    for prompt in (card["prompt"] + " It is surely right.", "Read /mistyped/002-verifier/task.md"):
        decision = run.call("Agent", prompt=prompt, effort="low", isolation="worktree", **call)
        assert decision["permissionDecision"] == "allow"
        assert decision["updatedInput"] == {**call, "prompt": card["prompt"]}


def test_a_spawn_that_is_not_due_is_denied_and_other_agents_are_left_alone(run):
    assert run.answer("Agent", subagent_type="alethic:verifier", prompt="Check the draft.") == "deny"
    assert run.answer("Agent", subagent_type="alethic:reviser", prompt="/001-verifier/task.md") == "deny"
    assert run.call("Agent", subagent_type="Explore", prompt="Look around.") == {}


def test_the_reminder_comes_once_for_each_step(run):
    assert run.send("Stop", background_tasks=[{"agent_type": "alethic:verifier"}]) == {}
    reminder = run.send("Stop", background_tasks=[{"type": "shell", "command": "npm run dev"}])
    assert reminder["decision"] == "block"
    assert "001-verifier, 002-verifier" in reminder["reason"]
    assert run.send("Stop") == {}
    set_view(run.session, ["002-verifier"])
    assert run.send("Stop")["decision"] == "block"


@pytest.mark.parametrize(("state", "running"), [("paused", ["001-verifier"]), ("ask", [])])
def test_a_run_that_waits_for_the_user_stays_open_without_a_reminder(run, state, running):
    set_view(run.session, running, state=state)
    assert run.send("Stop") == {}
    assert run.answer("Bash", command=f"{run.helper} resume") == "allow"


def test_a_finished_run_closes_and_leaves_nothing(run):
    set_view(run.session, [], status="solved", state="done")
    assert run.send("Stop") == {}
    assert run.answer("Bash", command=f"{run.helper} list") == "ask"
    assert not list(run.data.glob("runs/*"))


def test_a_start_that_failed_can_be_tried_in_a_later_turn(host):
    start = host.type("alethic:alethic-derive", TEXT)
    host.send("Stop")
    assert host.answer("Bash", command=start) == "allow"


def test_to_look_at_a_session_brings_no_reminder(host):
    lay_out(host.session, "001-verifier", "verifier")
    host.type("alethic:alethic-status")
    host.printed(f"{host.helper} status --json", host.session)
    assert host.send("Stop") == {}
    assert not list(host.data.glob("runs/*"))


def test_the_run_of_a_killed_conversation_is_swept_in_time(run):
    os.utime(run.data / "runs" / "first", (0, 0))
    for name in ("second", "third"):
        run.conversation = name
        run.type("alethic:alethic-status")
    assert {path.name for path in run.data.glob("runs/*")} == {"second", "third"}


@pytest.mark.parametrize("event", [b"", b"[]", b"\xff", b'{"hook_event_name": "Stop"}'])
def test_a_malformed_event_is_passed_over(event):
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", HOOK_ENTRY, pack.bundled()], input=event, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_hook_loads_no_slow_module():
    names = [path.stem for path in Path(context.__file__).parent.glob("[a-z]*.py")]
    program = (
        "import sys; sys.path.append(sys.argv[1]); import json, os, __future__; before = set(sys.modules)\n"
    )
    program += "".join(f"import alethic_helpers.hosts.hook.{name}\n" for name in names)
    program += "print({name.partition('.')[0] for name in set(sys.modules) - before})"
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", program, pack.bundled()], capture_output=True, text=True
    )
    assert done.stdout.strip() == "{'alethic_helpers'}", done.stderr
