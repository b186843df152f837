import pytest

from tests.support.play import FAIL, Play, helper, review, verdict, with_text

pytestmark = pytest.mark.usefixtures("project", "no_page")
FALSE = verdict(
    "unsolved", 0.95, premise="false", reason="It breaks energy conservation.", more="REPAIRED: Halve it."
)


@pytest.mark.parametrize(
    ("flags", "count"),
    [("", 1), ("-p quick", 0), ("-p default", 1), ("-p thorough", 2), ("-p extreme", 3), ("--confirm -1", 0)],
)
def test_defaults(flags, count):
    assert with_text("parse-args", text=f'{flags} "P"')["config"]["confirm"] == count


def test_confirmers_come_in_one_wave_blind_and_each_with_its_own_focus():
    play = Play('--confirm 6 "P"', verifier=[verdict(issue="a private remark"), verdict(confidence=0.6)])
    assert [len(step["spawn"]) for step in play.steps] == [1, 1, 7, 0]
    confirmers = play.of("verifier")[1:]
    assert len({job.brief.replace(job.id, "") for job in play.of("verifier")}) == 7
    assert not any("a private remark" in job.everything for job in confirmers)
    assert all(set(job.reads) == {"problem.md", "derivation.md"} for job in confirmers)
    assert play.status == "solved"  # less confidence is no dissent
    assert "7 of 7 (first review: correct 0.97; focus on what was asked: correct 0.60;" in play.result["text"]


@pytest.mark.parametrize("name", ["minor_issues", "major_flaw", "unsolved"])
def test_a_dissent_blocks_solved_and_goes_to_the_reviser(name):
    dissents = [verdict(name, 0.6, "step 2 is missing"), verdict(name, 0.6, "step 5 is wrong")]
    play = Play(
        '-i 1 -r 1 --confirm 3 "P"', verifier=[verdict(confidence=0.99), verdict(), *dissents], reviser=FAIL
    )
    assert play.status == "unsolved"
    assert all(
        issue in play.of("reviser")[0].reads["verification.md"] for issue in ("step 2 is", "step 5 is")
    )
    assert "step 5 is wrong" in play.output
    assert helper("parse-verdict", play.result["review"])["verdict"] == name


def test_a_failed_review_is_asked_once_more_and_then_reported_missing():
    play = Play('"P"', verifier=[verdict(), FAIL, "no verdict here"])
    assert play.order == "generator verifier verifier beautifier verifier"
    assert "1 of 2 (first review: correct 0.97; focus on what was asked: missing)" in play.output
    assert "A missing review is no agreement" in play.result["text"]


def test_the_budget_bounds_the_panel():
    play = Play('-b 3 --confirm 3 "P"')
    assert play.order == "generator verifier verifier"
    assert "this had 2 of 4 reviews" in play.result["text"]


def test_a_confirmed_false_premise():
    play = Play('"P"', verifier=FALSE)
    assert (play.order, play.status) == ("generator verifier verifier", "false_premise")
    assert "It breaks energy conservation." in play.output
    assert "## A repaired statement\n\nHalve it." in play.output


def test_one_word_ends_a_session_only_with_no_confirmation():
    assert Play('--confirm 0 "P"', verifier=FALSE).order == "generator verifier"
    play = Play('"P"', verifier=[FALSE, verdict()])
    assert (play.order, play.status) == (
        "generator verifier verifier reviser verifier verifier beautifier",
        "solved",
    )
    assert "did not agree" in play.result["text"]


@pytest.mark.parametrize(("flags", "second"), [("-b 4", FAIL), ("-r 0 --confirm 2", verdict())])
def test_an_unseconded_or_disputed_false_premise_is_not_the_result(flags, second):
    reports = [FALSE, FALSE, second] if "confirm" in flags else [FALSE, second]
    assert Play(f'-i 1 {flags} "P"', verifier=reports).status == "unsolved"


def test_a_confirmer_alone_cannot_declare_the_premise_false():
    assert Play('-i 1 -r 0 "P"', verifier=[verdict(), FALSE]).status == "unsolved"


@pytest.mark.parametrize(("product", "status"), [("41^2", "false_premise"), ("41 \\cdot 43", "unsolved")])
def test_a_counterexample_is_checked_by_machine(product, status):
    report = review("false_statement", more=f"COUNTEREXAMPLE: At 40,\n$$ 40^2 + 40 + 41 = {product} $$")
    play = Play("--yes --max-rounds 1 Prove that n^2+n+41 is prime", "math-proof", reviewer=report)
    assert play.status == status
    assert ("The machine confirmed 1 step" in play.output) == (status == "false_premise")


@pytest.mark.parametrize(
    ("second", "status"),
    [
        (review("revise", "a case is lost"), "unsolved"),
        (review("accepted", constraints="broken"), "unsolved"),
        (review("false_statement"), "unsolved"),
        (review("format_only"), "solved"),
    ],
)
def test_a_second_opinion_on_a_proof(second, status):
    play = Play("--yes --max-rounds 1 Prove P", "math-proof", reviewer=[review(), second])
    assert (play.order, play.status) == ("prover reviewer reviewer", status)


@pytest.mark.parametrize(
    "words", ["correct except step 2, which has the wrong sign", "rejected", "not correct"]
)
def test_a_verdict_that_is_no_pass_is_a_dissent_however_it_is_worded(words):
    assert Play('-i 1 -r 0 "P"', verifier=[verdict(), f"VERDICT: {words}", verdict()]).status == "unsolved"
    reports = [review(), f"VERDICT: {words}", review()]
    assert Play("--yes --max-rounds 1 Prove P", "math-proof", reviewer=reports).status == "unsolved"


def test_a_dissent_cannot_be_outvoted_on_the_same_text():
    reports = [verdict(), verdict("major_flaw"), verdict()]
    play = Play('-i 1 "P"', verifier=reports, reviser=lambda job: job.reads["derivation.md"])
    assert play.status == "unsolved"


@pytest.mark.parametrize(
    ("report", "status"),
    [
        (review().replace("0.9", "0.2"), "unsolved"),
        (review(more="COUNTEREXAMPLE: n = 2 fails"), "unsolved"),
        (review(more="COUNTEREXAMPLE: No counterexample was found."), "solved"),
    ],
)
def test_a_pass_that_doubts_itself_is_none(report, status):
    assert Play("--yes --max-rounds 1 Prove P", "math-proof", reviewer=report).status == status


def test_a_seconder_with_wrong_arithmetic_seconds_nothing():
    wrong = verdict("unsolved", premise="false", reason="$$ 2 + 2 = 5 $$")
    assert Play('-i 1 -r 0 "P"', verifier=[FALSE, wrong]).status == "unsolved"


def test_a_false_step_is_no_false_premise():
    report = "VERDICT: major_flaw\nCONFIDENCE: 0.9\nREASON: The claim in step 3 is false."
    assert with_text("parse-verdict", text=report)["false_premise"] is False
