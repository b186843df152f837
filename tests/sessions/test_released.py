"""Sessions that the release b1bc0dd stored, with scripted roles. Never edit them.

A log only grows, so up to one of its waves it is, byte for byte, what was stored at that wave. From there the roles
write what they wrote then, and the session must go as it went. Among those texts are some that today's rules would
treat otherwise: a review that is cut off, a pass with a major issue, a false statement with no counterexample, a
beautifier that drops a "not", and a surer draft whose chain is broken.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.play import Job, call, helper

STORED = Path(__file__).with_name("stored") / "b1bc0dd"
NAMES = sorted(path.name for path in STORED.iterdir())
END_FILES = ("output.md", "solution.*", "review.md", "session.json")


def events_of(folder, *kinds):
    events = map(json.loads, (folder / "events.jsonl").read_bytes().splitlines())
    return [event for event in events if not kinds or event["type"] in kinds]


def course_of(folder):
    standing = events_of(folder)[-1]["standing"]
    waves = [[order["description"] for order in wave["orders"]] for wave in events_of(folder, "ordered")]
    return waves, standing["ending"], standing["best"]["text"], standing["formatted"]


def report(spawn, stored):
    outcomes = {event["task"]: event["outcome"] for event in events_of(stored, "reported")}
    outcome = outcomes[int(spawn["id"][:3])]
    texts = {
        name: (stored / "frozen" / digest).read_bytes().decode() for name, digest in outcome["files"].items()
    }
    Job.of(spawn).write(texts)
    return f"--{'failed' if outcome['failure'] else 'done'}={spawn['id']}"


@pytest.mark.usefixtures("no_page")
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (name, number)
        for name in NAMES
        for number, event in enumerate(events_of(STORED / name), 1)
        if event["type"] in ("ordered", "asked")
    ],
)
def test_it_runs_on_from_each_wave_under_its_own_rules(project, name, lines):
    stored, folder = STORED / name, project / ".alethic" / name
    shutil.copytree(stored, folder, ignore=shutil.ignore_patterns(*END_FILES))
    log = folder / "events.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:lines]))

    step = helper("resume", folder)
    if step.get("state") == "ask":
        step = helper("next", folder, "--answer=feedback=full")
    while step.get("state") == "spawn":
        step = helper("next", folder, *(report(spawn, stored) for spawn in step["spawn"]))

    assert step.get("state") == "done", step
    assert course_of(folder) == course_of(stored)


@pytest.mark.parametrize("name", NAMES)
def test_a_finished_one_opens_whole_and_claims_no_chain(project, name):
    folder = Path(shutil.copytree(STORED / name, project / ".alethic" / name))
    step = helper("next", folder)
    assert (step["result"]["status"], step["say"]) == (course_of(folder)[1], [])
    assert step["result"].get("chain") is None
    assert call("export", folder, "-o", "out.tex")[0] == 0
    page = Path(step["result"]["page"]).read_text(encoding="utf-8")
    assert "follows by machine" not in step["result"]["text"] + page
    for kept in ("events.jsonl", "output.md"):
        assert (folder / kept).read_bytes() == (STORED / name / kept).read_bytes()
