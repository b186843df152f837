"""`install.py` with the real pip: what it brings, what comes later, and what a failure leaves."""

import importlib.metadata
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile

import pytest

from alethic_helpers.hosts import sandbox
from alethic_helpers.parts import adding, catalogue, packages
from tests.support.user import User, posix_only
from tests.support.wheels import ROOT, build_index, copy_source

pytestmark = posix_only
RELEASED = "b1bc0dd"
PROMPT = "skills/alethic-derive/prompts/verifier.md"
OFFLINE = {"PIP_FIND_LINKS": ""}


class Installer(User):
    def __init__(self, folder):
        super().__init__(folder)
        self.index, self.source = folder / "index", copy_source(folder / "clone")
        self.variables |= build_index(self.index)
        self.command = (sys.executable, self.source / "install.py")
        self.launcher = self.pack / "bin" / "alethic-helpers"
        self.venv = self.config / "alethic" / "venv"

    def packages(self):
        return {path.name.split("-")[0] for path in self.venv.glob("lib/*/site-packages/*.dist-info")}

    def version(self):
        return self.run(self.launcher, "--version").stdout.split()[-1]


@pytest.fixture
def user(tmp_path):
    return Installer(tmp_path)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Shared, since an install takes a quarter of a minute."""
    user = Installer(tmp_path_factory.mktemp("upgrading"))
    user.run(*user.command)
    return user


@pytest.fixture
def upgrading(installed):
    """Has one version installed, and a clone of the next."""
    (installed.source / "alethic_helpers/__init__.py").write_text(
        f'__version__ = "{installed.version()}.1"\n'
    )
    return installed


def test_each_package_of_an_extra_belongs_to_a_part():
    def of(*parts):
        return {line for part in parts for line in catalogue.requirements(part)}

    parts = catalogue.PARTS.values()
    assert all(map(catalogue.requirements, parts))
    assert of(catalogue.Part("all", "", "")) == of(*parts)
    assert of(catalogue.Part("default", "", "")) == of(*(part for part in parts if part.is_default))
    extras = importlib.metadata.metadata(catalogue.DISTRIBUTION).get_all("Provides-Extra")
    assert {"compute", "pdf", "check", "run", "export", "all"} <= set(extras), "these are released"


def test_the_heavy_parts_come_on_first_use(user):
    user.run(*user.command)
    page = json.loads(user.run(user.launcher, "demo", "--json").stdout)["result"]["page"]
    assert os.path.getsize(page)
    assert not {"typst", "claude_agent_sdk"} & user.packages()

    export = (user.launcher, "export", os.path.dirname(page), "-o", "result.pdf")
    assert "cannot be reached" in user.run(*export, code=2, **OFFLINE).stderr
    assert "add typeset" in user.run(*export, code=2, SANDBOX_RUNTIME="1").stderr
    assert ["Adding the part" in user.run(*export).stderr for _ in range(2)] == [True, False]
    assert (user.project / "result.pdf").read_bytes().startswith(b"%PDF")

    done = user.run(user.launcher, "batch", "math-proof", "absent.csv", "--json", code=2)
    assert json.loads(done.stdout)["error"]["code"] == "file_not_found"
    assert "claude_agent_sdk" in user.packages()


def test_a_package_that_cannot_be_had_costs_only_its_feature(user):
    for name in ("z3_solver", "uharfbuzz", "cryptography"):
        next(user.index.glob(f"{name}-*.whl")).unlink()
    assert "no ready-built z3-solver" in user.run(*user.command).stderr
    assert {"pint", "pypdf", "scipy"} <= user.packages()

    (user.project / "note.md").write_text("$$x^2$$")
    user.run(user.launcher, "export", "note.md", "-o", "note.html")
    user.run(user.launcher, "start", "alethic-derive", stdin="pendulum")
    assert "check lacks z3-solver" in user.run(user.launcher, "doctor").stdout
    assert "No ready-built z3-solver" in user.run(user.launcher, "add", "check", code=2).stderr


def test_doctor_tries_each_part(upgrading):
    (site,) = upgrading.venv.glob("lib/*/site-packages")
    (site / "z3.py").write_text("import pkg_resources_that_is_gone")
    try:
        report = upgrading.run(upgrading.launcher, "doctor", code=1).stdout
    finally:
        (site / "z3.py").unlink()
    assert re.search("check is installed but fails .*pkg_resources_that_is_gone", report)
    assert "compute works" in report


def test_an_upgrade_that_is_offline_says_so(upgrading):
    before = upgrading.version()
    said = upgrading.run(*upgrading.command, code=2, **OFFLINE).stderr
    assert "Check the network" in said
    assert "No matching distribution found for hatchling" in said, "pip's own cause is shown"
    assert upgrading.version() == before


@pytest.mark.skipif(not os.environ.get("CI") and not sandbox.works(), reason="needs bubblewrap")
def test_an_upgrade_on_a_full_disk_says_so(upgrading):
    before = upgrading.version()
    temporary = upgrading.variables["TMPDIR"]
    small_disk = ("bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", temporary)
    assert "MB free. Make room" in upgrading.run(*small_disk, *upgrading.command, code=2).stderr
    assert upgrading.version() == before


def test_an_interrupted_upgrade_changes_nothing_and_can_be_run_again(upgrading):
    user, variables = upgrading, {"HOME": str(upgrading.home), **upgrading.variables}
    before = user.version()
    for stop in (signal.SIGINT, signal.SIGKILL):
        with subprocess.Popen(
            user.command, env=variables, stderr=subprocess.PIPE, text=True, start_new_session=True
        ) as process:
            assert any(line.startswith("Part 1") for line in process.stderr)  # the new helper is unpacked
            os.killpg(process.pid, stop)
            said = process.stderr.read()
        assert ("Interrupted" in said) == (stop == signal.SIGINT)
        assert "Traceback" not in said
        assert user.version() == before

    user.run(*user.command)
    assert user.run(user.venv / "bin" / "alethic-helpers", "--version").stdout.split()[-1] == f"{before}.1"
    assert sorted(os.listdir(user.venv.parent)) == ["venv", "venv.lock"]


def test_an_upgrade_from_the_release_keeps_edits_parts_and_sessions(user, tmp_path):
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True)
    if archive.returncode and not os.environ.get("CI"):
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "released", filter="data")
    user.run(sys.executable, tmp_path / "released" / "install.py", "--allow-python")
    (user.pack / PROMPT).write_text("mine")
    user.run(user.launcher, "start", "alethic-derive", stdin="pendulum")
    shutil.rmtree(tmp_path / "released")

    assert f"Kept your {user.pack / PROMPT}" in user.run(*user.command).stdout
    assert (user.pack / PROMPT).read_text() == "mine"
    assert json.loads((user.pack / "install-manifest.json").read_bytes())["allow_python"] is True
    assert {"typst", "claude_agent_sdk"} <= user.packages()
    assert json.loads(user.run(user.launcher, "resume").stdout)["spawn"][0]["family"] == "opus"


def test_an_environment_of_the_users_is_not_changed_unasked(monkeypatch):
    monkeypatch.setattr(adding, "missing", lambda part: ["typst"])
    monkeypatch.setattr(packages, "install", lambda *_: pytest.fail("pip was run"))
    with pytest.raises(adding.AlethicError, match="add typeset") as refusal:
        adding.require("typeset")
    assert refusal.value.code == "missing_extra"


def test_a_long_download_shows_progress_and_takes_only_wheels(tmp_path, monkeypatch, capsys):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\necho "$*" > "{tmp_path}/asked"; sleep 0.3\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(packages, "HEARTBEAT", 0.01)
    assert adding.fetch(catalogue.PARTS["pdf"]) == []
    assert "still fetching" in capsys.readouterr().err
    assert "--only-binary=:all:" in (tmp_path / "asked").read_text()
