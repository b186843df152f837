import csv
import html
import os
import re
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest

from alethic_helpers.hosts.headless.ledger import open_ledger
from tests.headless.support import card_of, folder_of, play, roles_asked
from tests.sources.support import paper
from tests.support.api import Refusal
from tests.support.play import verdict

BATCH = ("batch", "math-proof", "set.csv", "--confirm", "0")
THREE = "problem\nProve one\nProve two\nProve three\n"


def table(desk):
    with open(desk.folder / "set-results" / "results.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def statuses(desk):
    return [row["status"] for row in table(desk)]


def test_bad_rows_are_reported_the_rest_run_and_nothing_runs_twice(desk):
    rows = [
        "a;=1+1 is <b>even</b> --yes;",
        "b;Prove b;--max-round 3",
        "c;;",
        "d;Prove d;quick",
        "e;Prove e;--constraint",
        "f;证明 f;--model sonnet",
    ]
    desk.write("set.csv", "\n".join(["ID;Problem;Flags", *rows]))
    ran = desk(*BATCH)

    first, *_, last = lines = table(desk)
    assert ran.code == 1 and statuses(desk) == ["solved", *["error"] * 4, "solved"]
    assert "b (line 3): not run" in ran.err and "--max-rounds" in lines[1]["note"]
    assert first["problem"] == "'=1+1 is <b>even</b> --yes" and float(first["cost_usd"]) > 0
    assert "even</b> --yes" in Path(first["session"], "problem.md").read_text(encoding="utf-8")
    for request in desk.api.requests:
        assert ("sonnet" in request.body["model"]) == folder_of(request).is_relative_to(last["session"])
    page = (desk.folder / "set-results" / "index.html").read_text(encoding="utf-8")
    links = [
        (desk.folder / "set-results" / unquote(link)).resolve() for link in re.findall('href="(.*?)"', page)
    ]
    assert links == [Path(first["result"]), Path(last["result"])] and all(map(Path.is_file, links))
    assert "<b>" not in page

    desk.api.requests.clear()
    desk.write("set.csv", "\n".join(["ID;Problem;Flags", rows[5], "b;Prove b;--max-rounds 3", rows[0]]))
    ran = desk(*BATCH, "--json")
    assert (ran.code, ran.json["statuses"]) == (0, {"solved": 3})
    assert roles_asked(desk.api) == ["prover", "reviewer"]

    shutil.rmtree(first["session"])
    Path(last["session"], "events.jsonl").write_text("damaged\n")
    assert desk(*BATCH).code == 1 and statuses(desk) == ["error", "solved", "solved"]
    assert roles_asked(desk.api) == ["prover", "reviewer"] * 2


def test_jobs_bounds_the_calls_in_flight_across_waves_and_problems(desk):
    together, seen = threading.Barrier(2, timeout=60), []

    def model(request):
        seen.append(request)
        if request in seen[:2]:
            together.wait()
            time.sleep(1)  # for a third call to arrive, if it can
        return play(request, "No result.")

    desk.model = model
    desk.write("set.csv", "problem\nDerive one\nDerive two\n")
    assert desk("batch", "alethic-derive", "set.csv", "-B", "2", "-i", "1", "--jobs", "2").code == 0
    assert desk.api.most_in_flight == 2 and roles_asked(desk.api) == ["generator"] * 4
    assert statuses(desk) == ["unsolved"] * 2


@pytest.mark.parametrize(("status", "code"), [(429, "rate_limit"), (529, "outage"), (401, "authentication")])
def test_an_outage_stops_the_batch_and_the_same_command_goes_on(desk, status, code):
    desk.write("set.csv", "problem\nProve one\nProve two\n")
    desk.model = lambda request: Refusal(status)
    ran = desk(*BATCH, "--jobs", "1", "--retries", "1", "--json")
    assert (ran.code, ran.json["error"]["code"]) == (2, code)
    assert statuses(desk) == ["paused", "waiting"] and len(desk.sessions) == 1

    desk.model = play
    assert desk(*BATCH).code == 0
    assert [(row["status"], row["calls"]) for row in table(desk)] == [("solved", "2")] * 2
    assert len(desk.sessions) == 2


def test_one_rejected_problem_holds_up_no_other_but_three_in_a_row_do(desk):
    desk.write("set.csv", "problem\nProve one\nProve good\nProve two\nProve three\nProve four\nProve five\n")
    desk.model = lambda request: play(request) if "prove-good" in request.text else Refusal(400)
    assert desk(*BATCH, "--jobs", "1").code == 2
    assert statuses(desk) == ["paused", "solved", "paused", "paused", "paused", "waiting"]


def test_the_cost_cap_is_for_the_whole_batch(desk):
    desk.write("set.csv", "problem\nProve none\n")
    each = desk(*BATCH, "--json").json["cost_usd"]
    desk.write("set.csv", THREE)
    ran = desk(*BATCH, "--jobs", "1", "--max-cost", str(1.1 * each))
    assert ran.code == 2 and "cost cap" in ran.err
    assert statuses(desk) == ["solved", "paused", "waiting"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_on_a_terminal_there_is_a_bar_and_ctrl_c_still_leaves_the_table(desk):
    import pty

    release = threading.Event()

    def model(request):
        if "prove-two" in request.text and card_of(request)["role"] == "reviewer":
            release.wait(60)
        return play(request)

    desk.model = model
    desk.write("set.csv", THREE)
    screen, terminal = pty.openpty()
    with desk.launch(*BATCH, "--jobs", "1", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"(?s)1 of 3, 120 tokens.*Review proof", shown):
            shown += os.read(screen, 65536)
        os.killpg(process.pid, signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    release.set()

    assert process.returncode == 130 and b"Interrupted" in shown and b"Traceback" not in shown
    assert statuses(desk) == ["solved", "paused", "waiting"]
    assert desk(*BATCH).code == 0 and statuses(desk) == ["solved"] * 3


def test_work_is_checked_again_only_once_it_has_changed(desk):
    desk.write("my work.md", "We have\n\n$$1 + 1 = 2$$\n")
    desk.write("set.csv", "File,Problem\nmy work.md,Add one and one\nlost.md,\n")
    command = ("batch", "alethic-check", "set.csv", "--confirm", "0")
    assert desk(*command).code == 1 and statuses(desk) == ["solved", "error"]
    assert "Add one and one" in (desk.sessions[0] / "problem.md").read_text(encoding="utf-8")

    desk(*command)
    assert roles_asked(desk.api) == ["annotator", "verifier"]
    desk.write("my work.md", "We have\n\n$$1 + 1 = 1 \\cdot 2$$\n")
    desk(*command)
    assert roles_asked(desk.api) == ["annotator", "verifier"] * 2


def test_what_would_spoil_every_row_is_refused_before_any_call(desk):
    desk.write("set.csv", THREE)
    desk.write("results.csv", THREE)
    assert "--max-rounds" in desk(*BATCH, "--max-round", "2").err
    assert "other.csv" in desk(*BATCH, "other.csv").err
    assert "overwritten" in desk("batch", "math-proof", "results.csv", "--out", ".").err
    with open_ledger(desk.folder / "set-results"):
        assert desk(*BATCH, "--json").json["error"]["code"] == "busy"
    assert not desk.sessions


def test_a_folder_of_homework_gives_one_table(desk):
    def model(request):
        card = card_of(request)
        is_slip = card["role"] == "verifier" and "= 3" in Path(card["reads"][-1]).read_text(encoding="utf-8")
        return play(request, verdict("major_flaw", more="FIRST ERROR: <b>line</b> 1") if is_slip else None)

    desk.model = model
    (desk.folder / "class/Bo Li").mkdir(parents=True)
    works = {
        "hw10.md": "$$1 + 1 = 3$$",
        "-hw2.pages": "x = 1",
        "hw9.docx": "not Word",
        ".DS_Store": "",
        "Bo Li/hw.tex": paper(r"\input{part}\includegraphics{plot}"),
        "Bo Li/part.tex": r"\[1 + 1 = 2\]",
        **dict.fromkeys(("Bo Li/hw.aux", "Bo Li/hw.pdf", "Bo Li/plot.png"), ""),
    }
    for name, text in works.items():
        desk.write(f"class/{name}", text)
    command = ("batch", "alethic-check", "class", "--confirm", "0")
    ran = desk(*command)

    with open(desk.folder / "class-results/results.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [
        (Path(row["file"]).name, row["verdict"] or row["status"], row["first_wrong_step"]) for row in rows
    ] == [
        ("-hw2.pages", "error", ""),
        ("hw.tex", "read in part", ""),
        ("hw9.docx", "error", ""),
        ("hw10.md", "wrong step", "<b>line</b> 1"),
    ]
    assert ran.code == 1 and "hw.pdf belongs to" in ran.err and "no format" in rows[0]["note"]
    page = (desk.folder / "class-results/index.html").read_text(encoding="utf-8")
    links = re.findall(r'href="(.*?)"', page)
    assert len(links) == 2 and all((desk.folder / "class-results" / link).is_file() for link in links)
    assert "&lt;b&gt;line" in page
    assert rows[3]["chain"] in ("broken", "unstated") and rows[0]["chain"] == ""
    assert f"<small>{html.escape(rows[3]['headline'])}</small>" in page

    desk.write("class/Bo Li/part.tex", r"\[2 + 2 = 4\]")
    desk(*command)
    assert len(desk.sessions) == 3
