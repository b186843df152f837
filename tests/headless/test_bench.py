import _thread
import json
import threading
from pathlib import Path

import pytest

from alethic_helpers.driver import record
from alethic_helpers.hosts.headless import graded
from alethic_helpers.hosts.headless.tasks import card_of, session_of
from alethic_helpers.reports.accuracy import wilson
from tests.headless.support import ACCEPTED, REJECTED, folder_of, play, roles_asked
from tests.support.api import Refusal

FORMAT_ONLY = REJECTED.replace("revise", "format_only")
REVIEWS = {"pass": ACCEPTED, "fail": REJECTED}


def write_proofs(desk, *rows):
    """A proof is the words `pass` or `fail`, one for each review that it will get."""
    lines = [
        json.dumps(
            {"id": f"secret-{number}", "problem": f"Prove claim {number}", "proof": proof, "correct": grade}
        )
        for number, (proof, grade) in enumerate(rows)
    ]
    return desk.write("graded.jsonl", "\n".join(lines))


def reviewer(request):
    folder = folder_of(request)
    words = (folder / "proof.md").read_text().split()
    return play(request, REVIEWS[words[min(int(folder.name[:3]) - 2, len(words) - 1)]])


def test_it_counts_both_kinds_of_error_with_and_without_confirmation(desk):
    desk.model = reviewer
    file = write_proofs(
        desk,
        ("pass pass", False),
        ("pass fail", False),
        ("fail", False),
        ("pass fail", True),
        ("pass", "so-so"),
    )
    ran = desk("bench", file, "--json")

    def counts(name):
        return [(rate["count"], rate["of"]) for rate in ran.json[name].values()]

    assert counts("first_review") == [(2, 3), (0, 1)]
    assert counts("confirmed") == [(1, 3), (1, 1)]
    assert (ran.code, ran.json["left_out"]) == (1, 1) and "line 5" in ran.err
    assert roles_asked(desk.api) == ["reviewer"] * 7 and ran.json["reviews"] == 7
    assert ran.json["cost_usd"] == pytest.approx(7 * ran.json["scores"][2]["cost_usd"]) != 0
    for path in (desk.folder / ".alethic").rglob("*"):
        content = path.read_bytes() if path.is_file() else b""
        assert b"secret-" not in content + bytes(path) and b'"correct":' not in content

    again = desk("bench", file)
    assert "2 of 3, 67% (21% to 94%)" in again.out and len(roles_asked(desk.api)) == 7


@pytest.mark.parametrize("trouble", [429, 529, 401, "cap"])
def test_trouble_is_not_counted_as_a_rejection(desk, trouble):
    file = write_proofs(desk, ("pass", True))
    desk.model = reviewer if trouble == "cap" else lambda request: Refusal(trouble)
    ran = desk("bench", file, "--confirm", "0", "--retries", "1", "--max-cost", "0.000001")
    assert (ran.code, ran.out) == (2, "") and "0 of 1 proofs" in ran.err

    desk.model = reviewer
    rejected = desk("bench", file, "--confirm", "0", "--json").json["confirmed"]["right_rejected"]
    assert (rejected["count"], rejected["of"], len(desk.sessions)) == (0, 1, 1)


def test_an_interrupt_is_not_counted_either(desk):
    release = threading.Event()

    def model(request):
        _thread.interrupt_main()
        release.wait(60)
        return "Too late."

    desk.model = model
    command = ("bench", write_proofs(desk, ("pass", True)), "--confirm", "0", "--json")
    ran = desk(*command)
    release.set()
    assert (ran.code, ran.json["error"]["code"]) == (130, "interrupted")

    desk.model = reviewer
    assert [score["solved"] for score in desk(*command).json["scores"]] == [True]


@pytest.mark.parametrize(("review", "verdict"), [(FORMAT_ONLY, "format_only"), ("Hmm.", "unreadable")])
def test_no_prover_is_ever_asked_to_mend_the_proof(desk, review, verdict):
    step = graded.begin("--yes is 2 even?", "It is 2 times 1.\n")
    (task,) = step.spawn
    assert Path(task.brief).with_name("proof.md").read_text() == "It is 2 times 1.\n"
    assert graded.score(Path(step.session), "x", True) is None

    Path(card_of(task).writes[0]).write_text(review)
    step = graded.supply_proof(record.next_step(session_of(step), done=[task.id]), "It is 2 times 1.\n")
    score = graded.score(Path(step.session), "x", True)
    assert (step.state, score.first_verdict, score.solved, score.reviews) == ("done", verdict, False, 1)


@pytest.mark.parametrize(("count", "of"), [(0, 20), (1, 20), (4, 20), (20, 20), (81, 263)])
def test_the_interval_agrees_with_scipy(count, of):
    from scipy.stats import binomtest

    expected = binomtest(count, of).proportion_ci(method="wilson")
    rate = wilson(count, of)
    assert (rate.low, rate.high) == pytest.approx(tuple(expected), abs=1e-4)
