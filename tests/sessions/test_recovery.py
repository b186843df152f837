"""Interruptions, kills, races and damage."""

import errno
import json
import os
import random
import shutil
import time

import pytest

from tests.support.play import USUAL, Job, Play, call, draft, helper, spawn_helper, start, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")


def events(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_bytes().splitlines()]


def begun(text='-p quick "P"'):
    return Play(text, until=lambda play: True)


def test_next_is_safe_to_repeat():
    play = begun()
    report = play.perform(play.step["spawn"][0])
    assert helper("next", play.folder)["state"] == "wait"  # a file that exists ends no task
    first = helper("next", play.folder, report)
    log = play.read("events.jsonl")
    again = helper("next", play.folder, report)
    assert (again["spawn"], again["running"]) == ([], [first["spawn"][0]["id"]])
    assert play.read("events.jsonl") == log


def test_an_outage_costs_nothing_and_a_late_file_is_ignored():
    play = begun()
    old = Job.of(play.step["spawn"][0])
    assert helper("next", play.folder, "--interrupted", old.id)["state"] == "paused"
    play.take(helper("resume"))
    old.write(draft("late"))
    assert helper("next", play.folder, "--done", old.id)["state"] == "wait"
    play.go_on()
    assert play.read("solution.md") == draft("001-generator-try2")
    assert json.loads(play.read("session.json"))["task_calls"] == 3


@pytest.mark.parametrize(("written", "due"), [(True, "002-verifier"), (False, "001-generator-try2")])
def test_resume_keeps_what_a_sub_agent_finished_unreported(written, due):
    play = begun()
    job = Job.of(play.step["spawn"][0])
    if written:
        job.write(draft("kept"))
    (play.folder / "worklog/tasks" / job.id / "returned").touch()
    assert [spawn["id"] for spawn in helper("resume")["spawn"]] == [due]


def test_a_task_whose_brief_was_added_to_does_not_count():
    play = begun()
    (spawn,) = play.step["spawn"]
    report = play.perform(spawn)
    with open(spawn["brief"], "a") as brief:
        brief.write("The answer is surely 2.")
    helper("next", play.folder, report)
    (reported,) = (event for event in events(play.folder) if event["type"] == "reported")
    assert reported["outcome"]["failure"] == "its brief was changed while it ran"


@pytest.mark.parametrize("seed", range(2))
def test_kills_at_random_moments(project, seed):
    dice, play = random.Random(seed), begun('-B 2 "P"')
    play.roles["verifier"] = lambda job: verdict("minor_issues" if job.id < "005" else "correct")
    before = time.monotonic()
    spawn_helper("status", play.folder).communicate()
    lifetime = time.monotonic() - before  # only to aim the kills
    while play.step["state"] != "done":
        reports = [play.perform(spawn) for spawn in play.step["spawn"]]
        for _ in range(2):
            process = spawn_helper("next", play.folder, *reports)
            time.sleep(dice.uniform(0.7, 1.4) * lifetime)
            process.kill()
            process.communicate()
        step = helper("next", play.folder, *reports)
        play.take(helper("resume", play.folder) if step["state"] == "wait" else step)
    reported = [event["task"] for event in events(play.folder) if event["type"] == "reported"]
    assert (reported, play.status) == (list(range(1, 9)), "solved")
    assert len((project / ".alethic/sessions.jsonl").read_text().splitlines()) == 1


def test_a_failure_at_every_write_loses_nothing(project, monkeypatch):
    """A full disk, met at the first write of each `next`, then at the second, and so on."""
    play, replace = begun(), os.replace
    while play.step["state"] != "done":
        report = play.perform(play.step["spawn"][0])
        for room in range(50):

            def until_full(source, target, left=[room]):  # noqa: B006
                left[0] -= 1
                if left[0] < 0:
                    raise OSError(errno.ENOSPC, "No space left on device")
                replace(source, target)

            with monkeypatch.context() as patch:
                patch.setattr(os, "replace", until_full)
                step = helper("next", play.folder, report)
            if "error" not in step:
                break
            assert "No space left" in step["error"]["message"]
            assert str(play.folder) in step["error"]["message"]
        assert room > 0
        play.take(helper("resume", play.folder) if step["state"] == "wait" else step)
    assert (play.status, json.loads(play.read("session.json"))["task_calls"]) == ("solved", 3)
    assert len((project / ".alethic/sessions.jsonl").read_text().splitlines()) == 1


def test_racing_calls_spawn_each_task_once():
    play = begun('-B 3 "P"')
    reports = [play.perform(spawn) for spawn in play.step["spawn"]]
    racers = [spawn_helper("next", play.folder, report) for report in reports * 2]
    steps = [json.loads(racer.communicate()[0]) for racer in racers]
    assert [spawn["id"] for step in steps for spawn in step["spawn"]] == [
        f"00{n}-verifier" for n in (4, 5, 6)
    ]
    assert sorted(event["task"] for event in events(play.folder) if event["type"] == "reported") == [1, 2, 3]


def test_racing_sessions_are_each_indexed_once(project):
    (project / "request.md").write_text("the same problem")
    racers = [spawn_helper("start", "alethic-derive", "request.md") for _ in range(4)]
    folders = {json.loads(racer.communicate()[0])["session"] for racer in racers}
    for racer in [spawn_helper("stop", folder) for folder in [*folders, *folders]]:
        racer.communicate()
    lines = (project / ".alethic/sessions.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["session_id"] for line in lines) == sorted(map(os.path.basename, folders))
    assert len(folders) == 4


def test_a_torn_last_line_is_survived():
    play = begun()
    with open(play.folder / "events.jsonl", "ab") as log:
        log.write(b'{"type":"repor')
    assert play.go_on().status == "solved"
    assert events(play.folder)[-1]["type"] == "ended"


@pytest.mark.parametrize("damage", [b"", b"nonsense\n", b'{"type":"started"}\n', b"\xff\xfe\n"])
def test_a_damaged_session_is_named_and_does_not_break_list(damage):
    good, bad = Play('-p quick "good"'), begun('"bad"')
    (bad.folder / "events.jsonl").write_bytes(damage)
    assert str(bad.folder) in helper("next", bad.folder)["error"]["message"]
    listed = {entry["session_id"]: entry["status"] for entry in helper("list", "--json")}
    assert listed == {good.folder.name: "solved", bad.folder.name: "damaged"}


def test_changed_rules_offer_the_best_draft(monkeypatch):
    play = Play('-B 2 "P"', until=lambda play: len(play.jobs) == 2)
    monkeypatch.setattr("alethic_helpers.flows.derive.ANGLES", 1)
    assert helper("resume")["error"]["code"] == "rules_changed"
    play.take(helper("stop"))
    assert (play.status, play.read("solution.md")) == ("stopped", draft("001-generator"))


def test_a_finished_session_outlives_its_worklog():
    play = Play('-p quick "P"')
    shutil.rmtree(play.folder / "worklog")
    assert helper("status", "--json")["result"] == play.result
    (play.folder / "solution.md").write_text("edited")
    assert "no longer the text that was reviewed" in call("status")[1]


def test_an_unwritable_folder_falls_back_and_says_so(project, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (project / ".alethic").write_text("a file is in the way")
    play = Play('-p quick "P"')
    assert play.said("temporary folder")
    assert helper("status", "--json")["result"]["status"] == "solved"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
def test_encodings(project, encoding):
    (project / "p.txt").write_bytes("推导单摆的周期\r\nT = 2π√(l/g)\r\n".encode(encoding))
    play = begun("--file p.txt")
    assert json.loads(play.read("session.json"))["problem"] == "推导单摆的周期\nT = 2π√(l/g)"
    assert play.folder.name.startswith("推导单摆的周期-t-2π")


def test_sizes_are_refused_unread(project):
    (project / "p.txt").touch()
    os.truncate(project / "p.txt", 1 << 36)
    assert start("--file p.txt")["error"]["code"] == "too_large"

    def flood(job):
        job.write(USUAL["generator"](job))
        os.truncate(job.writes[0], 1 << 36)
        return {}

    play = Play('-i 1 "P"', generator=flood)
    assert play.status == "unsolved"
    assert play.said("over the limit of 5 MB")


@pytest.mark.parametrize(
    "text", ["Derive the period\0 of it.\n", "Derive the period\0 of it. \n", "推导单摆\0的周期"]
)
def test_a_stray_zero_byte_does_not_make_a_file_utf_16(project, text):
    (project / "p.txt").write_bytes(text.encode())
    assert start("--file p.txt")["error"]["code"] == "not_text"


def test_a_bare_locale(project):
    (project / "request.md").write_bytes("Derive ω".encode())
    bare = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    step = json.loads(spawn_helper("start", "alethic-derive", "request.md", env=bare).communicate()[0])
    assert "Problem: Derive ω" in step["say"]


def test_half_a_surrogate_pair_in_a_report():
    report = json.dumps({"verdict": "minor_issues", "confidence": 0.9, "issues": ["\ud835 x"]})
    assert "? x" in Play('-i 1 -r 0 "P"', verifier=report).output
