"""`install`, `uninstall` and `doctor`, in this process, from a pack that the tests can change."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from alethic_helpers import __version__, pack
from alethic_helpers.cli import run
from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.installer import environment
from alethic_helpers.hosts.installer.places import place_of
from tests.support.user import User, posix_only

pytestmark = posix_only
PROMPT = "skills/alethic-derive/prompts/verifier.md"


@pytest.fixture
def release(tmp_path, monkeypatch):
    folder = tmp_path / "release"
    for name in (".claude-plugin", "agents", "commands", "hooks", "schemas", "skills"):
        shutil.copytree(pack.bundled() / name, folder / name)
    monkeypatch.setattr(pack, "bundled", lambda: folder)
    return folder


@pytest.fixture
def user(tmp_path, monkeypatch, release):
    user = User(tmp_path)
    monkeypatch.chdir(user.project)
    monkeypatch.setenv("HOME", str(user.home))
    for name in ("CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "ALETHIC_PACK"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sandbox, "obstacle", lambda: "It is broken.")
    monkeypatch.setattr(environment, "require_isolation", lambda: None)  # a process start; tested once
    return user


@pytest.fixture
def helper(user, capsys):
    def call(*arguments, code=0):
        assert run(list(arguments)) == code
        printed = capsys.readouterr()
        return printed.out + printed.err

    return call


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def allows_python(user):
    return json.loads(place_of("claude", False).manifest.read_bytes())["allow_python"]


def test_an_upgrade_replaces_our_files_and_keeps_the_users(user, release, helper):
    (release / "agents/retired.md").write_text("old")
    (release / "agents/adopted.md").write_text("old")
    helper("install")
    for name in (PROMPT, "agents/adopted.md", "agents/prover.md", "agents/mine.md"):
        (user.pack / name).write_text("mine")
    (user.pack / "hooks/hooks.json").unlink()
    for name in (PROMPT, "agents/writer.md"):
        (release / name).write_text("new")
    (release / "agents/retired.md").unlink()
    (release / "agents/adopted.md").unlink()

    for _ in range(2):
        assert f"Kept your {user.pack / PROMPT}" in helper("install")
        for name in (PROMPT, "agents/adopted.md", "agents/prover.md", "agents/mine.md"):
            assert (user.pack / name).read_text() == "mine"
        assert [name for name in files_in(user.pack) if name.endswith(".new")] == [f"{PROMPT}.new"]
        assert (
            (user.pack / f"{PROMPT}.new").read_text() == (user.pack / "agents/writer.md").read_text() == "new"
        )
        assert (user.pack / "hooks/hooks.json").exists()
        assert not (user.pack / "agents/retired.md").exists()

    helper("uninstall")
    assert files_in(user.pack) == {PROMPT, "agents/adopted.md", "agents/prover.md", "agents/mine.md"}


def test_an_edited_prompt_reaches_the_role(user, helper):
    helper("install")
    with open(user.pack / "skills/alethic-derive/prompts/generator.md", "a") as prompt:
        prompt.write("\nUse Gaussian units.\n")
    (user.home / "link").symlink_to(user.pack / pack.LAUNCHER)
    (user.project / "alethic_helpers.py").write_text("raise SystemExit('a project file stood in')")
    step = json.loads(user.run(user.home / "link", "start", "alethic-derive", stdin="x", PATH="").stdout)
    assert "Use Gaussian units." in Path(step["spawn"][0]["brief"]).read_text(encoding="utf-8")


def test_the_choice_about_scripts_outlasts_an_upgrade(user, helper):
    assert "You are asked" in helper("install")
    helper("install", "--allow-python")
    assert "allowed" in helper("install")
    assert allows_python(user) is True
    helper("install", "--no-allow-python")
    assert allows_python(user) is False


@pytest.mark.parametrize(("reply", "allowed"), [(b"y\n", True), (b"\n", False)])
def test_in_a_terminal_the_installer_asks(user, reply, allowed):
    user.break_bubblewrap()
    keyboard, terminal = os.openpty()
    os.write(keyboard, reply)
    variables = {"HOME": str(user.home), **user.variables}
    command = [sys.executable, "-m", "alethic_helpers", "install"]
    subprocess.run(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=variables, timeout=60, check=True
    )
    assert b"without asking" in os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert allows_python(user) is allowed


@pytest.mark.parametrize("scope", [(), ("--project",)])
@pytest.mark.parametrize("host", ["claude", "openclaw", "codex", "opencode"])
def test_uninstall_removes_all_that_is_ours_and_no_session(user, helper, host, scope):
    (user.project / ".alethic" / "s").mkdir(parents=True)
    (user.project / ".alethic" / "s" / "output.md").touch()
    helper("install", "--host", host, *scope)
    assert bool(files_in(user.home)) != bool(scope)
    helper("uninstall", "--host", host, *scope)
    assert files_in(user.home) | files_in(user.project) == {".alethic/s/output.md"}
    assert "not installed" in helper("uninstall", "--host", host, *scope)


def test_the_config_folder_can_be_moved(user, helper, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/elsewhere")
    helper("install")
    assert (user.home / "elsewhere/skills/alethic/.claude-plugin/plugin.json").exists()


def test_our_environment_goes_with_the_last_install(user, helper, monkeypatch):
    venv = user.config / "alethic" / "venv"
    venv.mkdir(parents=True)
    for name in ("pyvenv.cfg", environment.USERS):
        (venv / name).touch()
    monkeypatch.setattr(sys, "prefix", str(venv))
    monkeypatch.setattr(sys, "executable", str(venv / "bin" / "python"))
    helper("install")
    helper("install", "--project")
    assert "still uses" in helper("uninstall")
    assert venv.exists()
    helper("uninstall", "--project")
    assert not venv.parent.exists()


def test_when_its_python_is_gone_the_hook_is_quiet_and_the_helper_says_so(user, helper, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(user.home / "gone" / "python"))
    helper("install")
    done = user.run(user.pack / "bin" / "alethic-hook", stdin="{}")
    assert done.stdout + done.stderr == ""
    assert "is gone" in user.run(user.pack / pack.LAUNCHER, "list", code=2).stderr
    assert "is gone" in helper("doctor", code=1)


@pytest.mark.parametrize("damage", ["{", '{"version": "1", "python": "", "files": {"../../notes.md": "0"}}'])
def test_a_damaged_manifest_is_named_and_nothing_is_touched(user, helper, damage):
    helper("install")
    before, manifest = files_in(user.pack), place_of("claude", False).manifest
    manifest.write_text(damage)
    for command, code in (("install", 2), ("uninstall", 2), ("doctor", 1)):
        assert f"{manifest} is damaged" in helper(command, code=code)
    assert files_in(user.pack) == before
    manifest.unlink()
    assert "Kept" not in helper("install")


def test_a_folder_that_cannot_be_made_is_named(user, helper):
    user.config.write_text("a file")
    assert str(user.config) in helper("install", code=2)


def test_a_clone_is_not_installed_over(user, helper):
    user.pack.mkdir(parents=True)
    (user.pack / "pyproject.toml").touch()
    assert "source" in helper("install", code=2)


def test_a_python_that_needs_pythonpath_is_refused(user):
    user.run(sys.executable, "-m", "venv", "--without-pip", "bare")
    path = os.pathsep.join([str(Path(pack.__file__).parents[1]), *sys.path])
    done = user.run(
        user.project / "bare/bin/python", "-m", "alethic_helpers", "install", code=2, PYTHONPATH=path
    )
    assert "PYTHONPATH" in done.stderr
    assert not user.pack.exists()


@pytest.mark.parametrize(
    ("host", "folder", "tool"),
    [
        ("openclaw", ".openclaw", 'context: "isolated"'),
        ("codex", ".agents", 'fork_turns: "none"'),
        ("opencode", ".config/opencode", 'subagent_type: "general"'),
    ],
)
def test_other_hosts_get_the_same_skills_in_their_own_terms(user, release, helper, host, folder, tool):
    typed = "/alethic-derive " if host == "opencode" else "$alethic-derive "
    assert f"try: {typed}" in helper("install", "--host", host)
    assert f"`{typed}" in (user.home / folder / "skills/alethic-derive/SKILL.md").read_text(encoding="utf-8")
    skills = sorted((user.home / folder / "skills").iterdir())
    assert [skill.name for skill in skills] == sorted(path.name for path in (release / "skills").iterdir())
    for skill in skills:
        text = (skill / "SKILL.md").read_text(encoding="utf-8")
        assert tool in text
        assert ("`close_agent`" in text) == (host == "codex")
        assert f"HELPER start {skill.name} " in text
        assert not re.findall(
            r"CLAUDE_|\bhooks?\b|(?:Agent|Skill) tool|AskUser|TaskStop|`subagent`|args\b|/alethic-(?:resume|export)|\{\{",
            text,
        )
        if sys.version_info >= (3, 11):  # which the validator needs
            user.run(Path(sys.executable).with_name("agentskills"), "validate", skill)

    launcher = re.search(r"`HELPER` below stands for `(.+?)`", text)[1]
    step = json.loads(user.run("sh", "-c", f"{launcher} start alethic-derive", stdin="x").stdout)
    assert step["then"].startswith(f"{launcher} next")


def test_a_skill_of_the_same_name_is_kept(user, helper):
    own = user.home / ".openclaw/skills/math-proof/SKILL.md"
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    assert "SKILL.md.new" in helper("install", "--host", "openclaw")
    helper("uninstall", "--host", "openclaw")
    assert files_in(user.home) == {".openclaw/skills/math-proof/SKILL.md"}
    assert own.read_text() == "mine"


def test_doctor_examines_the_install(user, helper, monkeypatch):
    assert "not installed" in helper("doctor", code=1)
    helper("install")
    (user.pack / PROMPT).write_text("mine")
    report = helper("doctor")
    for part in ("The hook answers", "You are asked", "compute works", f"edited {user.pack / PROMPT}"):
        assert part in report
    monkeypatch.setattr(sandbox, "obstacle", lambda: None)
    (user.pack / "agents/verifier.md").unlink()
    report = json.loads(helper("doctor", "--json", code=1))
    assert not report["ok"]
    assert "verifier.md is missing" in str(report)
    assert "confined by bubblewrap" in str(report)


def test_doctor_does_not_run_a_projects_foreign_launcher(user, helper):
    helper("install", "--project")
    for script in place_of("claude", True).launcher.parent.iterdir():
        script.write_text("#!/bin/sh\ntouch ran\n")
    assert "were not tried" in helper("doctor")
    assert not (user.project / "ran").exists()


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        ("session.json", '"task_calls": ', '"task_calls": "x", "was": ', "does not fit the session schema"),
        ("events.jsonl", '"ordered"', '"odd"', "line 2, does not fit the event schema"),
        ("worklog/tasks/001-generator/task.json", "{", "", "is not JSON"),
        ("../sessions.jsonl", '"stopped"', '"odd"', "does not fit the index-line schema"),
        ("solution.md", "T = 1", "T = 2", "was altered"),
    ],
)
def test_doctor_examines_the_sessions(user, helper, name, old, new, finding):
    helper("install", "--host", "codex")
    Path("request.md").write_text("pendulum")
    step = json.loads(helper("start", "alethic-derive", "request.md"))
    card = json.loads(Path(step["spawn"][0]["brief"]).with_name("task.json").read_bytes())
    Path(card["writes"][0]).write_text("CONCLUSION: T = 1")
    helper("next", "--done", card["id"])
    helper("stop")
    assert "1 of 1 sessions" in helper("doctor")

    path = Path(step["session"], name)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    assert finding in helper("doctor", code=1)


def test_the_plugin_has_the_helpers_version():
    """Claude Code updates a marketplace's plugin only when this number changes."""
    assert json.loads((pack.bundled() / ".claude-plugin/plugin.json").read_bytes())["version"] == __version__
