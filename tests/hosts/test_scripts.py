import json
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.installer.doctor import about_scripts
from alethic_helpers.hosts.scripts import Limits, run_script
from alethic_helpers.textfiles import MB


def task_folder(session, name):
    folder = session / "worklog" / "tasks" / name
    (folder / "scratch").mkdir(parents=True)
    (folder / "derivation.md").write_text(f"the text of {name}")
    card = {"id": name, "role": "verifier", "reads": [str(folder / "derivation.md")], "writes": []}
    card |= {"scratch": str(folder / "scratch"), "web": False, "prompt": ""}
    (folder / "task.json").write_text(json.dumps(card))
    return folder


@pytest.fixture
def task(tmp_path):
    return task_folder(tmp_path.resolve(), "002-verifier")


@pytest.fixture(params=["confined", "unconfined"])
def either_way(request, monkeypatch):
    if request.param == "confined":
        request.getfixturevalue("confined")
    else:
        monkeypatch.setattr(sandbox, "obstacle", lambda: "It is broken.")


@pytest.fixture
def confined():
    if not sandbox.works():
        assert not os.environ.get("CI"), "CI must have a working bubblewrap"
        pytest.skip("bubblewrap does not work here")


def run(task, code, **limits):
    script = task / "scratch" / "check.py"
    script.write_text(code, encoding="utf-8")
    return run_script(script, limits=Limits(**limits))


def test_a_script_has_the_libraries_and_is_logged(task, either_way):
    ran = run(task, "import sympy, numpy, scipy.integrate, mpmath\nprint(sympy.sqrt(8), '动量')")
    assert (ran.output, ran.failure) == ("2*sqrt(2) 动量\n", None)
    assert run(task, "1/0").failure == "it ended with exit code 1"
    assert (task / "scripts.log").read_text() == "ok 'check.py'\nfailed 'check.py'\n"


def test_limits(task, either_way):
    assert "more than 0.5 seconds" in run(task, "import time; time.sleep(600)", seconds=0.5).failure
    assert run(task, "x = bytearray(600 << 20)", memory=300 * MB).failure
    flood = run(task, "while True: print('é' * 99)", characters=1000)
    assert len(flood.output) == 1000
    assert "more than 1,000 characters" in flood.failure


def test_the_users_environment_stays_behind(task, either_way, monkeypatch):
    monkeypatch.setenv("SOME_SECRET", "hunter2")
    ran = run(task, "import os; print(dict(os.environ))")
    assert "HOME" in ran.output
    assert "hunter2" not in ran.output


def test_a_confined_script_sees_its_own_task_alone(task, confined, tmp_path):
    other = task_folder(tmp_path.resolve(), "001-generator")
    assert (
        run(task, f"print(open({str(task / 'derivation.md')!r}).read())").output
        == "the text of 002-verifier\n"
    )
    assert "FileNotFoundError" in run(task, f"open({str(other / 'derivation.md')!r})").output


def test_a_confined_script_writes_in_its_scratch_folder_alone(task, confined, tmp_path):
    assert run(task, "open('kept', 'w').write('x')").failure is None
    assert (task / "scratch" / "kept").read_text() == "x"
    targets = [tmp_path / "outside", task / "verification.md", task / "derivation.md"]
    for target in targets:
        run(task, f"open({str(target)!r}, 'w').write('x')")
    assert [target.exists() for target in targets] == [False, False, True]
    assert (task / "derivation.md").read_text() == "the text of 002-verifier"


def test_a_confined_script_cannot_reach_loopback(task, confined, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()!r}, 2)"
        assert "Error" in run(task, code).output
        monkeypatch.setattr(sandbox, "obstacle", lambda: "It is broken.")
        assert run(task, code).failure is None  # so it was the confinement that stopped it


def test_refusals(task, tmp_path, monkeypatch):
    stray = Path(tmp_path, "stray.py")
    stray.write_text("print(1)")
    with pytest.raises(AlethicError, match="not in a task's scratch folder"):
        run_script(stray)
    monkeypatch.setattr(sandbox, "obstacle", lambda: "It is broken.")
    (task / "scratch" / "a.py").write_text("open('ran', 'w')")
    with pytest.raises(AlethicError, match="not run"):
        run_script(task / "scratch" / "a.py", must_confine=True)
    assert not (task / "scratch" / "ran").exists()


def stand_in_for_bubblewrap(folder, monkeypatch, script):
    (folder / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:/usr/bin:/bin")


def test_a_bubblewrap_before_0_7_confines_too(task, confined, tmp_path, monkeypatch):
    old = 'case "$*" in --help) exit;; *--size*) echo "bwrap: Unknown option --size" >&2; exit 1;; esac'
    stand_in_for_bubblewrap(tmp_path, monkeypatch, f'{old}\nexec {shutil.which("bwrap")} "$@"')
    code = f"import os, tempfile\nprint(os.path.exists({str(tmp_path / 'bwrap')!r}), tempfile.gettempdir())"
    assert run(task, code).output == f"False {task / 'scratch'}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
@pytest.mark.parametrize(
    ("said", "apparmor", "cause"),
    [
        ("setting up uid map: Permission denied", "1", "AppArmor forbids"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "1", "bwrap-userns-restrict"),
        ("Creating new namespace failed: Operation not permitted", "0", "A container"),
    ],
)
def test_the_cause_is_named_where_bubblewrap_fails(tmp_path, monkeypatch, said, apparmor, cause):
    stand_in_for_bubblewrap(tmp_path, monkeypatch, f'echo "bwrap: {said}" >&2; exit 1')
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text(f"{apparmor}\n")
    monkeypatch.setattr(sandbox, "KERNEL", str(tmp_path))
    assert said in about_scripts(None)
    assert cause in about_scripts(None)
