"""Seeded sessions, with roles that answer at random."""

import hashlib
import json
import random
import re

import pytest

from alethic_helpers.replies.verdicts import parse_verdict
from tests.support.play import FAIL, USUAL, Play, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")


def session(seed, shuffle=None):
    pick = random.Random(seed)
    flags = (
        f"-i {pick.randint(1, 4)} -r {pick.randint(0, 3)} -b {pick.randint(3, 30)} -B {pick.randint(1, 4)} "
        f"--confirm {pick.randint(0, 3)} {pick.choice(['', '--textbook'])}"
    )

    def act(job):
        dice = random.Random(f"{seed} {job.id}")
        if dice.random() < 0.12:
            return dice.choice([FAIL, "?"])
        if job.role == "verifier":
            name = dice.choice(["correct"] * 3 + ["minor_issues", "major_flaw", "unsolved"])
            premise = "false" if dice.random() < 0.08 else "sound"
            confidence, issue = dice.choice([0.5, 0.89, 0.9, 0.99]), dice.choice(["sign", "limit"])
            return verdict(
                name, confidence, issue, premise, "It breaks a law." if premise == "false" else "N/A"
            )
        return USUAL[job.role](job) if callable(USUAL[job.role]) else USUAL[job.role]

    return Play(f'{flags} "P"', shuffle=shuffle, **dict.fromkeys(USUAL, act)), act


@pytest.mark.parametrize("seed", range(40))
def test_the_budget_holds_solved_is_earned_and_order_changes_nothing(seed):
    play, act = session(seed)
    view = json.loads(play.read("session.json"))
    assert len(play.jobs) == view["task_calls"] <= view["config"]["max_budget"]

    if play.status == "solved":
        text = play.read("solution.md")
        assert hashlib.sha256(text.encode()).hexdigest() == play.result["sha256"]
        reports = [act(job) for job in play.of("verifier") if job.reads["derivation.md"] == text]
        readings = [parse_verdict("" if report is FAIL else report) for report in reports]
        assert readings[0].verdict == "correct"
        assert readings[0].confidence >= 0.9
        assert all(reading.verdict == "correct" for reading in readings if reading.parsed)
        assert set(re.findall(r"# Draft .*", play.output)) == {text.split("\n")[0]}

    other, _ = session(seed, shuffle=random.Random(-seed).shuffle)
    assert [(job.id, job.reads) for job in other.jobs] == [(job.id, job.reads) for job in play.jobs]
    assert (other.status, other.result["sha256"]) == (play.status, play.result["sha256"])
    assert not play.result["output"] or other.output == play.output


def test_those_seeds_reach_every_ending():
    missing = {"solved", "unsolved", "false_premise"}
    for seed in range(40):
        if missing:
            missing.discard(session(seed)[0].status)
    assert not missing
