"""A doubtful review is no plain pass, and an unbroken chain wins among the drafts that pass."""

import re

import pytest

from alethic_helpers.replies.doubts import doubted_verdict, is_cut_off
from alethic_helpers.replies.verdicts import parse_verdict
from tests.support.play import CLAIMS, FAIL, SLIP, SQUARE, Play, review, verdict, with_claims, with_text

pytestmark = pytest.mark.usefixtures("project", "no_page")
SURE = verdict(confidence=0.99)
CUT = SURE[: SURE.index("through it")]
GRAVE = verdict(confidence=0.99, issue="[CRITICAL] The sign of (1) is wrong.")


def test_a_review_that_was_cut_off_has_failed():
    play = Play('-i 1 "P"', verifier=CUT)
    assert play.status == "unsolved"
    assert play.said("FAILED: its report was cut off")
    assert with_text("parse-verdict", text=CUT)["verdict"] == "correct"


def test_a_second_opinion_that_was_cut_off_is_asked_again():
    play = Play('-i 1 -r 1 "P"', verifier=[SURE, CUT, verdict("major_flaw")], reviser=FAIL)
    assert (len(play.of("verifier")), play.status) == (3, "unsolved")


@pytest.mark.parametrize("report", [CUT, GRAVE])
def test_neither_passes_a_users_own_work(project, report):
    (project / "work.md").write_text(SQUARE)
    assert Play("work.md", "alethic-check", verifier=report).status == "unsolved"


@pytest.mark.parametrize(
    "report",
    ["VERDICT: correct | CONFIDENCE: 0.99", f"{CUT}\n\n## Issues\nNone", f"{CUT}\n\n**ISSUES FOUND:** none"],
)
def test_a_short_or_otherwise_dressed_review_is_whole(report):
    assert not is_cut_off(report)


@pytest.mark.parametrize("reviews", [[GRAVE], [SURE, GRAVE]], ids=["first", "second"])
def test_a_pass_with_a_grave_issue_goes_to_the_reviser(reviews):
    play = Play('-i 1 -r 1 "P"', verifier=reviews)
    assert play.status == "unsolved"
    assert "The sign of (1)" in play.of("reviser")[0].reads["verification.md"]


@pytest.mark.parametrize(
    ("issue", "is_grave"),
    [
        ("**Major:** step 2 does not follow.", True),
        ("CRITICAL - the sign", True),
        ("MAJOR step 2 is wrong", True),
        ("Step 2 is not justified (major).", True),
        ("Step 3, severity: critical", True),
        ("A typo.\n- Equation (4) has a serious algebraic error.", True),
        ("No typos.\n- Major flaw in step 2", True),
        ("Step 2 does not hold and this is a critical error.", True),
        ("【严重】第二步不成立。", True),
        ("第二步有重大错误。", True),
        ("No critical or major issues.", False),
        ("Critical: none", False),
        ("[Minor] The semi-major axis could be named.", False),
        ("Critical damping might be mentioned.", False),
        ("Minor: name the critical point.", False),
        ("A typo, which is not a major issue.", False),
        ("没有严重问题。", False),
    ],
)
def test_which_issues_are_grave(issue, is_grave):
    assert (doubted_verdict(parse_verdict(verdict(issue=issue))).verdict != "correct") == is_grave


@pytest.mark.parametrize(
    ("reason", "status"), [("N/A", "unsolved"), ("No such orbit exists.", "false_premise")]
)
@pytest.mark.parametrize("confirm", [0, 1])
def test_a_false_premise_needs_a_reason(reason, status, confirm):
    report = verdict("unsolved", 0.99, premise="false", reason=reason)
    assert Play(f'-i 2 --confirm {confirm} "P"', verifier=report).status == status


def test_nor_does_a_bare_word_second_a_false_premise():
    reports = [verdict(premise="false", reason="No such orbit exists."), verdict(premise="false"), SURE]
    assert Play('"P"', verifier=reports).status == "solved"


def test_a_false_statement_needs_its_counterexample():
    play = Play("--yes Prove P", "math-proof", reviewer=[review("false_statement")] * 2 + [review()])
    assert (play.status, len(play.of("prover"))) == ("solved", 3)


@pytest.mark.parametrize(
    ("text", "skill", "counterexample"),
    [
        ('-i 1 -r 1 -B 2 "P"', "alethic-derive", "the left side is"),
        ("--yes --max-rounds 1 证明此式", "math-proof", "左边为"),
    ],
)
def test_a_refuted_draft_shows_its_counterexample_and_no_confidence(text, skill, counterexample):
    play = Play(text, skill, **dict.fromkeys(["generator", "reviser", "prover"], with_claims(SLIP)))
    assert counterexample in play.result["text"]
    assert counterexample in play.output.partition("# Square")[0]
    assert not play.result["confidence"]
    assert not re.search(
        r"(?i)(confidence\W*|\| )1\.00", "\n".join([*play.say, play.result["text"], play.output])
    )


@pytest.mark.parametrize(
    ("reason", "second", "winner"),
    [
        ("skip hard", 0.91, "Second"),
        ("given", 0.91, "Second"),
        ("identity", 0.91, "First"),
        ("skip hard", 0.8, "First"),
    ],
)
def test_among_accepted_drafts_an_unbroken_chain_wins(reason, second, winner):
    drafts = [
        with_claims(f"First\n\n{SQUARE}", CLAIMS.replace("identity", reason)),
        with_claims(f"Second\n\n{SQUARE}"),
    ]
    play = Play('-B 2 "P"', generator=drafts, verifier=[SURE, verdict(confidence=second), SURE])
    assert (play.status, play.read("solution.md").split()[0]) == ("solved", winner)
