"""What is done only on Windows, as far as it can be tried anywhere. `tests/elsewhere` runs it under Wine."""

import json
import os
import sys
from pathlib import Path

import pytest

from alethic_helpers import pack, renaming
from alethic_helpers.cli import run
from alethic_helpers.hosts.installer import git_bash, launchers
from alethic_helpers.hosts.installer.places import place_of
from alethic_helpers.sessions import files
from tests.support.user import User, posix_only


@pytest.fixture
def refusals(monkeypatch):
    """One entry for each rename that is still to be refused."""
    left, replace = [], os.replace

    def refusing(source, target):
        if left:
            raise PermissionError(13, left.pop())
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(renaming, "WAITS", (0, 0, 0))
    return left


def test_a_rename_outlasts_a_virus_scanner(tmp_path, refusals):
    refusals += ["Access is denied"] * 3
    files.replace(tmp_path / "results.csv", "new")
    assert (tmp_path / "results.csv").read_text() == "new"


def test_a_file_that_stays_open_is_named_and_kept(tmp_path, refusals):
    (tmp_path / "results.csv").write_text("old")
    refusals += ["Access is denied"] * 4
    with pytest.raises(PermissionError, match=r"close it there.*results\.csv"):
        files.replace(tmp_path / "results.csv", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_nothing_is_renamed_in_another_way():
    for path in Path(pack.__file__).parent.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert path.name == "renaming.py" or not ("os.replace(" in text or ".rename(" in text), path


@posix_only
def test_claude_code_needs_git_bash(project, monkeypatch, capsys):
    monkeypatch.setattr(git_bash, "NEEDED", True)
    monkeypatch.setenv("PATH", str(project / "Git/cmd"))
    for name in ("cmd/git", "cmd/bash"):  # the second is as WSL's
        files.replace(project / "Git" / name, "")
        (project / "Git" / name).chmod(0o755)
    assert run(["install", "--project"]) == 2
    assert "winget install Git.Git" in capsys.readouterr().err
    assert not (project / ".claude").exists()

    files.replace(project / "Git/bin/bash.exe", "")
    assert run(["install", "--project"]) == 0


@posix_only
def test_other_hosts_get_a_launcher_for_powershell(tmp_path, monkeypatch):
    user = User(tmp_path)
    monkeypatch.chdir(user.project)
    monkeypatch.setattr(launchers, "ON_WINDOWS", True)
    assert run(["install", "--host", "codex", "--project"]) == 0

    script = place_of("codex", True).pack / pack.PYTHON_LAUNCHER
    spelt = f"""& '{sys.executable}' '-I' '{str(script).replace("Ann's", "Ann''s")}'"""
    skill = (user.project / ".agents/skills/math-proof/SKILL.md").read_text(encoding="utf-8")
    assert f"`{spelt}` in PowerShell" in skill
    step = json.loads(user.run(sys.executable, "-I", script, "start", "alethic-derive", stdin="x").stdout)
    assert step["then"].startswith(f"{spelt} 'next' ")
    assert f"{spelt} 'python' " in Path(step["spawn"][0]["brief"]).read_text(encoding="utf-8")
