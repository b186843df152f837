"""With Claude Code's own sandbox on, where bubblewrap cannot start and the config folder is read-only."""

import json
import os
import shlex
import shutil
import sys
import tempfile

import pytest

from alethic_helpers.hosts import sandbox
from tests.support.cast import Cast
from tests.support.wheels import build_index, copy_source

QUICK = "/alethic-derive -p quick Derive the period of a pendulum"
pytestmark = pytest.mark.skipif(
    not os.environ.get("CI") and not (sandbox.works() and shutil.which("socat")),
    reason="needs bubblewrap and socat",
)


@pytest.fixture(autouse=True)
def short_temporary_folder(newcomer):
    """The sandbox makes sockets there, and a socket's path may have only 107 bytes."""
    with tempfile.TemporaryDirectory() as folder:
        newcomer.variables["TMPDIR"] = folder
        yield


def turn_on(user, *, auto_allow):
    user.config.mkdir(exist_ok=True)
    settings = {"enabled": True, "failIfUnavailable": True, "autoAllowBashIfSandboxed": auto_allow}
    (user.config / "settings.json").write_text(json.dumps({"sandbox": settings}))


@pytest.mark.parametrize("auto_allow", [True, False])
def test_the_users_rules_for_the_sandbox_decide_on_a_reviewers_script(newcomer, auto_allow):
    newcomer.helper("install")
    turn_on(newcomer, auto_allow=auto_allow)
    chat = newcomer.chat(QUICK, Cast(computing=("verifier",)))

    assert chat.outputs("python") == ["sum 45" if auto_allow else "This command requires approval"]
    assert ("No reviewer could compute" in chat.step["result"]["text"]) != auto_allow
    assert "type /sandbox and choose auto-allow" in chat.outputs("start")[0]


def test_a_plugins_first_use_gives_the_one_command_that_sets_it_up(newcomer, tmp_path):
    newcomer.variables |= build_index(tmp_path / "index")
    newcomer.add_program("python3", f'exec {shlex.quote(sys.executable)} "$@"')
    plugin = ("--plugin-dir", copy_source(tmp_path / "clone"))
    turn_on(newcomer, auto_allow=False)

    (refusal,) = newcomer.chat(QUICK, Cast(), *plugin).errors
    assert "in a terminal of your own" in refusal.output
    newcomer.run("sh", "-c", refusal.output.splitlines()[-1])
    assert newcomer.chat(QUICK, Cast(), *plugin).status == "solved"
