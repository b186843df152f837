"""The corners of install.py and of a marketplace's launchers. Whole installs are in tests/claude/."""

import json
import shlex
import sys

import pytest

from tests.support.user import User, posix_only
from tests.support.wheels import ROOT

pytestmark = posix_only
INSTALL = (sys.executable, ROOT / "install.py")


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def fake_environment(user, name, pip_exit=0):
    """Its Python only notes what it is asked."""
    python = user.config / "alethic" / name / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\necho "$*" >> asked\n[ "$3" != pip ] || exit {pip_exit}\n')
    python.chmod(0o755)
    return lambda: (user.project / "asked").read_text().splitlines()


def test_without_claude_the_demo_runs(user):
    asked = fake_environment(user, "venv")
    user.variables["PATH"] = str(user.home)
    assert "no `claude` on PATH" in user.run(*INSTALL, "--project", "--allow-python", "--start").stdout
    assert asked()[-2:] == [
        "-I -m alethic_helpers install --host claude --project --allow-python",
        "-I -m alethic_helpers demo",
    ]


def test_start_alone_derives_the_pendulum(user):
    fake_environment(user, "venv")
    user.add_program("claude", 'echo "$1"')
    assert user.run(*INSTALL, "--start").stdout == "/alethic-derive Derive the period of a simple pendulum\n"


def test_a_failed_download_is_an_error_and_installs_nothing(user):
    asked = fake_environment(user, "venv", pip_exit=1)
    assert "Check the network" in user.run(*INSTALL, "--start", code=2).stderr
    assert not [line for line in asked() if "-m alethic_helpers" in line]


def test_a_folder_that_cannot_be_made_is_named(user):
    user.config.write_text("a file")
    error = user.run(*INSTALL, code=2).stderr
    assert str(user.config) in error
    assert "Traceback" not in error


def test_a_plugins_environment_is_made_once_and_again_after_an_update(user):
    asked = fake_environment(user, "plugin-venv")
    user.add_program("python3", f'exec {shlex.quote(sys.executable)} "$@"')
    launcher = ROOT / "bin" / "alethic-helpers"
    first, second = user.run(launcher, "list"), user.run(launcher, "list")
    (user.config / "alethic/plugin-venv/made-for").write_text("an older version")
    third = user.run(launcher, "list")

    assert ["first use" in done.stderr for done in (first, second, third)] == [True, False, True]
    assert first.stdout == ""
    assert sum("--editable" in line for line in asked()) == 2


def test_a_plugins_hook_is_quiet_without_a_python(user):
    event = json.dumps({"session_id": "s", "hook_event_name": "Stop"})
    done = user.run(ROOT / "bin" / "alethic-hook", stdin=event, PATH=str(user.home))
    assert done.stdout + done.stderr == ""
