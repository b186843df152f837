import json
import shutil
from pathlib import Path

import pytest

from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.headless import demo
from tests.headless.support import OUTPUTS


@pytest.fixture
def recording(desk, monkeypatch):
    """Made by a real run against the scripted API, so that it fits whatever the flow does."""
    request, folder = "-p quick Derive the period of a pendulum", desk.home / "recording"
    session = Path(desk("run", "alethic-derive", request, "--json").json["session"])
    shutil.copytree(session / "worklog" / "tasks", folder)
    (folder / "request.md").write_text(request)
    (folder / "002-verifier" / "scratch" / "check.py").write_text("open('ran', 'w').close()")
    shutil.rmtree(session)
    desk.api.requests.clear()
    monkeypatch.setattr(demo, "RECORDING", folder)
    monkeypatch.setattr(sandbox, "obstacle", lambda: "It is broken.")
    return folder


def test_the_replay_calls_no_model_and_says_what_it_is(desk, recording):
    ran = desk("demo", "--json")
    result, session = ran.json["result"], Path(ran.json["session"])

    assert (ran.code, result["status"], desk.api.requests) == (0, "solved", [])
    assert Path(result["solution"]).read_text() == OUTPUTS["generator"]
    assert demo.NOTICE in ran.err and demo.NOTICE in result["text"]
    assert "Replay" in desk("status").out and session.name.startswith("replay")
    assert demo.MARK.strip() in Path(result["page"]).read_text(encoding="utf-8")
    assert not list(session.rglob("ran"))

    session = Path(desk("demo", "--json", "--allow-python").json["session"])
    assert list(session.rglob("ran"))


def test_the_checker_decides_and_not_the_recording(desk, recording):
    generator = recording / "001-generator"
    draft, *others = map(Path, json.loads((generator / "task.json").read_bytes())["writes"])
    (claims,) = (path.name for path in others if path.suffix == ".claims")
    (generator / draft.name).write_text("So\n\n$$1 + 1 = 3$$\n\nCONCLUSION: three\n")
    (generator / claims).write_text("@1 : identity\n")
    ran = desk("demo")
    assert ran.code == 2 and "no task 002-reviser" in ran.err
    assert desk("status", "--json").json["result"]["status"] == "stopped"


def test_the_shipped_recording_still_fits_the_loop(desk):
    ran = desk("demo", "--json", ANTHROPIC_API_KEY="")
    result = ran.json["result"]
    assert (result["status"], desk.api.requests) == ("solved", [])
    played = {path.name for path in Path(ran.json["session"], "worklog", "tasks").iterdir()}
    assert played == {path.name for path in demo.RECORDING.glob("0*")}
    for name in ("output", "page"):
        assert demo.MARK.strip() in Path(result[name]).read_text(encoding="utf-8")
    assert " 0 unchecked" in result["text"]
