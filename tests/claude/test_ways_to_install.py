"""On an empty home folder, a session runs to its page after each way of installing."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.api import CLAUDE, ScriptedApi
from tests.support.cast import Cast
from tests.support.user import posix_only
from tests.support.wheels import build_index, copy_source

pytestmark = posix_only


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build_index(tmp_path_factory.mktemp("index"))


@pytest.fixture
def source(newcomer, index, tmp_path):
    """A clone of the checkout as it is now."""
    newcomer.variables |= index
    folder = copy_source(tmp_path / "clone")
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for command in (("init",), ("add", "--all"), ("commit", "--message", "Release")):
        newcomer.run(*git, *command)
    return folder


def claude(user, *arguments):
    with ScriptedApi(lambda request: "") as api:
        return user.run(CLAUDE, *arguments, **api.environment(user.home))


def install_with_pip(user, requirement):
    venv = user.home / "venv"
    user.run(sys.executable, "-m", "venv", "--without-pip", venv)
    user.run(sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install", requirement)
    user.run(venv / "bin" / "alethic-helpers", "install")


def derive(user):
    chat = user.chat("/alethic-derive -p quick Derive the period of a pendulum", Cast())
    assert chat.errors == []
    assert chat.status == "solved"
    assert "The restoring force" in Path(chat.step["result"]["page"]).read_text(encoding="utf-8")
    return chat


def test_install_script(newcomer, source):
    newcomer.add_program("claude", 'printf "%s" "$1" > typed')
    newcomer.run(sys.executable, source / "install.py", "--start", "-p quick x != $1/2$")
    assert (newcomer.project / "typed").read_text() == "/alethic-derive -p quick x != $1/2$"
    shutil.rmtree(source)
    chat = derive(newcomer)

    launcher = newcomer.pack / "bin" / "alethic-helpers"
    report = newcomer.run(launcher, "doctor").stdout
    assert "1 of 1 sessions" in report
    assert "lacks" not in report
    newcomer.run(launcher, "uninstall")
    assert not newcomer.pack.exists()
    assert not (newcomer.config / "alethic").exists()
    assert chat.view["status"] == "solved"


def test_wheel(newcomer, source):
    newcomer.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source)
    (wheel,) = newcomer.project.glob("*.whl")
    install_with_pip(newcomer, f"{wheel}[all]")
    shutil.rmtree(source)
    derive(newcomer)

    launcher = newcomer.pack / "bin" / "alethic-helpers"
    newcomer.run(launcher, "install", "--host", "codex")
    newcomer.run(launcher, "uninstall")
    assert (newcomer.home / "venv" / "bin" / "python").exists(), "this environment is the user's"


def test_git_url(newcomer, source):
    url = source.as_uri().replace("://", "://localhost")  # older pips refuse a URL with no host
    install_with_pip(newcomer, f"alethic-helpers[all] @ git+{url}")
    shutil.rmtree(source)
    derive(newcomer)


def test_marketplace(newcomer, source):
    newcomer.add_program("python3", f'exec {shlex.quote(sys.executable)} "$@"')
    for manifest in ("marketplace.json", "plugin.json"):
        claude(newcomer, "plugin", "validate", "--strict", source / ".claude-plugin" / manifest)
    claude(newcomer, "plugin", "marketplace", "add", source)
    claude(newcomer, "plugin", "install", "alethic@alethic")
    chat = derive(newcomer)  # a marketplace that is a folder is used where it is

    outputs = [call.output for call in chat.calls if call.name == "Bash"]
    assert ["Setting up Alethic's Python environment" in output for output in outputs[:2]] == [True, False]
    assert "from a marketplace" in newcomer.helper("doctor").stdout


def test_the_installed_pack_is_a_valid_plugin(user):
    assert "passed" in claude(user, "plugin", "validate", "--strict", user.pack).stdout
