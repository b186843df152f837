"""Formatting goes beside the second opinions, and cannot change what was reviewed."""

from pathlib import Path

import pytest

from alethic_helpers import pack
from alethic_helpers.compare_math.prose import changed_in_book, changed_prose
from tests.support.play import FAIL, SQUARE, Play, helper, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")
TABLE = Path(__file__).with_name("prose.txt").read_text(encoding="utf-8").splitlines()
SURE = verdict(confidence=0.99)
DISSENT = verdict("minor_issues", issue="a gap")
SAID = "The period of the pendulum does not depend on its mass, and is 2.5 seconds. 周期与摆球的质量无关。"
DRAFT = SQUARE.replace("CONCLUSION", f"{SAID}\n\nCONCLUSION")
CHANGES = [("does not", "does"), ("2.5", "25"), ("seconds", "hours"), ("无关", "有关")]


def waves(play):
    return [" ".join(spawn["role"] for spawn in step["spawn"]) for step in play.steps if step["spawn"]]


@pytest.mark.parametrize("row", [row for row in TABLE if row and not row.startswith("#")])
def test_prose(row):
    expected, texts = row.replace("¶", "\n\n").split(maxsplit=1)
    original, formatted = texts.split(" ~> ")
    assert bool(changed_prose(original, formatted)) == (expected == "changed")


@pytest.mark.parametrize(
    ("name", "compare"), [("oscillator", changed_prose), ("barometric-textbook", changed_in_book)]
)
def test_what_a_real_model_formatted_is_kept(name, compare):
    original, output = (
        (pack.bundled() / "examples" / name / file).read_text(encoding="utf-8")
        for file in ("solution.md", "output.md")
    )
    assert compare(original, output[output.index("\n# ") :].rpartition("\n---\n")[0]) == []


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_beautifier_that_changes_the_meaning_is_not_delivered(old, new):
    play = Play('"P"', generator=DRAFT, verifier=SURE, beautifier=DRAFT.replace(old, new) + "\nBeautified.\n")
    assert (play.status, SAID in play.output, "Beautified" in play.output) == ("solved", True, False)
    assert play.said("changed in meaning")


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_such_a_book_falls_back_to_the_beautifier(old, new):
    play = Play('--textbook "P"', generator=DRAFT, verifier=SURE, writer=DRAFT.replace(old, new))
    assert (SAID in play.output, "Beautified" in play.output, play.of("fidelity")) == (True, True, [])


def test_headings_and_smoother_wording_are_delivered():
    smoother = DRAFT.replace("The period", "## 1. Timing\n\nIt follows that the period").replace(
        "is 2.5", "equals 2.5"
    )
    assert "equals 2.5 seconds" in Play('"P"', generator=DRAFT, beautifier=smoother).output


def test_a_right_first_draft_takes_three_waves():
    play = Play('"P"', verifier=SURE)
    assert waves(play) == ["generator", "verifier", "verifier beautifier"]
    assert (play.status, "Beautified" in play.output) == ("solved", True)
    assert "Beautified" in play.read("worklog/formatted.md")
    assert not any("I went through it" in job.everything for job in play.jobs)


def test_a_dissent_drops_the_beautifiers_work():
    play = Play('"P"', verifier=[SURE, DISSENT, SURE])
    assert waves(play)[2:] == ["verifier beautifier", "reviser", "verifier", "verifier beautifier"]
    assert ("004-reviser" in play.output, "005-reviser" in play.output) == (False, True)
    assert "001-generator" not in play.output


def test_it_is_dropped_even_where_that_draft_stays_the_best():
    beautifiers = [lambda job: job.reads["best_solution.md"] + "\nEarly.\n", FAIL]
    play = Play('-i 1 -r 1 "P"', verifier=[SURE, DISSENT], reviser=FAIL, beautifier=beautifiers)
    assert (play.status, "Early" in play.output) == ("unsolved", False)


def test_nothing_more_is_ordered_until_the_first_reviewer_accepts():
    assert waves(Play('"P"', verifier=[DISSENT, SURE]))[:4] == [
        "generator",
        "verifier",
        "reviser",
        "verifier",
    ]


def test_the_beautifier_never_takes_the_call_of_a_second_opinion():
    play = Play('-b 4 "P"', verifier=[SURE, FAIL, DISSENT])
    assert (play.order, play.status) == ("generator verifier verifier verifier", "unsolved")


@pytest.mark.parametrize(("second", "status"), [(SURE, "solved"), (DISSENT, "stopped"), (None, "stopped")])
def test_a_stop_while_the_beautifier_works(second, status):
    play = Play('"P"', verifier=[SURE, second], until=lambda play: len(play.step["spawn"]) == 2)
    if second:
        helper("next", play.folder, play.perform(play.step["spawn"][0]))
    assert helper("stop", play.folder)["result"]["status"] == status
