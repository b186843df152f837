"""Sessions as each format version stored them, with scripted roles. Never edit these; add a folder."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from alethic_helpers import pack
from alethic_helpers.models.base import SCHEMA_VERSION
from tests.support.play import Job, call, helper, verdict

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=range(1, SCHEMA_VERSION + 1))
def store(request, project):
    return Path(shutil.copytree(STORED / f"v{request.param}", project / ".alethic"))


@pytest.mark.parametrize(
    ("name", "status", "exit_code"),
    [("derive", "solved", 0), ("proof", "unsolved", 0), ("check", "unsolved", 1)],
)
def test_a_finished_session_opens_checks_and_exports(store, name, status, exit_code):
    step = helper("status", name, "--json")
    assert (step["result"]["status"], step["say"]) == (status, [])
    assert call("check", name)[0] == exit_code
    assert call("export", name, "-o", "out.tex")[0] == 0
    assert "(a+b)^2" in Path("out.tex").read_text(encoding="utf-8")


def test_every_event_fits_the_schema(store):
    validator = jsonschema.Draft202012Validator(
        json.loads((pack.bundled() / "schemas/event.schema.json").read_bytes())
    )
    lines = [line for log in store.glob("*/events.jsonl") for line in log.read_bytes().splitlines()]
    assert len(lines) > 20
    assert all(validator.is_valid(json.loads(line)) for line in lines)


def test_an_unfinished_session_goes_on(store):
    (spawn,) = helper("resume", "unfinished")["spawn"]
    Job.of(spawn).write(verdict())
    helper("next", "unfinished", "--done", spawn["id"])
    assert helper("stop", "unfinished")["result"]["status"] == "solved"


@pytest.mark.parametrize("name", ["derive", "proof", "check"])
def test_a_session_from_before_the_chain_claims_none(project, name):
    shutil.copytree(STORED / "v1", project / ".alethic")
    result = helper("status", name, "--json")["result"]
    assert result["chain"] is None
    assert call("export", name, "-o", "out.html")[0] == 0
    for text in (result["text"], Path("out.html").read_text(encoding="utf-8")):
        assert "an earlier version" in text or "较早的版本" in text
        assert not any(claim in text for claim in ("follows by machine", "Chain ", "机器确认，", "推理链已"))
