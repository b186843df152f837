"""Authors run the checker on their own drafts."""

import json
import re
import shlex

import pytest

from tests.long_work import support as thesis
from tests.support.play import CLAIMS, FAIL, SLIP, SQUARE, Play, call, draft, review, verdict, with_claims

pytestmark = pytest.mark.usefixtures("project", "no_page")
LAW = "symbol a, b : real\n1 : given\nconclusion : 1\n"
SURE = verdict(confidence=0.99)


def tries(first, then, exit_code=1):
    """A role that runs the command of its brief on one output, and hands in another."""

    def role(job):
        job.write(first)
        words = shlex.split(re.search(r"`([^`\n]+ --claims [^`\n]+)`", job.brief)[1])
        code, printed = call(*words[-4:])
        assert code == exit_code, printed
        return then

    return role


@pytest.mark.parametrize(
    "dodge",
    [
        with_claims(SLIP, LAW),
        with_claims(SLIP, CLAIMS.replace("identity", "identity; where b = 0")),
        SLIP.replace("$$", "$").replace("\\tag{1}", ""),
    ],
    ids=["given", "condition", "inline"],
)
def test_what_a_generators_own_run_refuted_cannot_slip_away(dodge):
    play = Play('"P"', generator=tries(with_claims(SLIP), dodge), verifier=SURE)
    assert ["the left side is" in job.brief for job in play.of("verifier")] == [True, True]
    assert "refuted this formula" in play.result["text"]


def test_nor_what_a_revisers_run_refuted():
    play = Play(
        '-p quick "P"',
        verifier=[verdict("minor_issues", issue="a gap"), SURE],
        reviser=tries(with_claims(SLIP), with_claims(SLIP, LAW)),
    )
    assert ["You must rule" in job.brief for job in play.of("verifier")] == [False, True]


@pytest.mark.parametrize(("statement", "said"), [("Prove it", "the left side is"), ("证明此式", "左边为")])
def test_nor_what_a_prover_refuted_in_a_task_that_failed(statement, said):
    provers = [tries(with_claims(SLIP), FAIL), with_claims(SLIP, LAW)]
    play = Play(f"--yes {statement}", "math-proof", prover=provers, reviewer=review())
    assert said in play.of("reviewer")[0].brief


def test_nor_what_an_attempt_refuted_before_it_was_interrupted():
    play = Play('-p quick "P"', generator=tries(with_claims(SLIP), SLIP), until=lambda play: True)
    play.perform(play.step["spawn"][0])
    play.roles["generator"] = with_claims(SLIP, LAW)
    play.take(json.loads(call("resume", play.folder)[1]))
    assert "You must rule" in play.go_on().of("verifier")[0].brief


def test_a_mended_slip_leaves_no_trace():
    play = Play('-p quick "P"', generator=tries(with_claims(SLIP), with_claims(SQUARE)))
    assert play.status == "solved"
    assert "- 2ab" not in play.of("verifier")[0].everything + play.output


def test_the_helper_checks_the_frozen_draft_whatever_the_author_saw():
    generator = tries(with_claims(SQUARE), with_claims(SLIP), exit_code=0)
    play = Play('-i 1 -r 1 "P"', generator=generator, reviser=FAIL, verifier=SURE)
    assert (play.status, play.of("verifier")) == ("unsolved", [])


def test_a_step_that_an_annotator_hides_is_still_put_to_the_reviewer(project):
    (project / "work.md").write_text(SLIP)
    play = Play("work.md", "alethic-check", annotator=tries(CLAIMS, LAW), verifier=SURE)
    assert "the left side is" in play.of("verifier")[0].brief
    assert play.status == "unsolved"


def test_only_those_who_write_claims_are_given_the_checker():
    play = Play('"P"', generator=draft(1))
    assert {job.role for job in play.jobs if "--claims" in job.brief} == {"generator"}


def test_nor_can_it_mend_the_transcript_unseen(project):
    (project / "work.txt").write_text("(a+b)^2 = a^2 - 2ab + b^2")
    annotator = tries(
        {".claims": CLAIMS, "transcript.md": SLIP}, {".claims": CLAIMS, "transcript.md": SQUARE}
    )
    more = "FIRST ERROR: line 1\nREADINGS:\n- 1: confirmed"
    play = Play("work.txt", "alethic-check", annotator=annotator, verifier=verdict("major_flaw", more=more))
    assert "the left side is" in play.of("verifier")[0].brief
    assert "the left side is" in play.output


def test_a_parts_annotator_checks_it_within_the_whole_work():
    thesis.write_thesis(2, 2)
    thesis.edit("ch2.tex", "2 y = 6 x", "2 y = 7 x")

    def annotator(job):
        claims = thesis.annotator(job)
        if "Topic 2" not in job.reads.get("work.md", ""):
            return claims
        return tries(claims, re.sub("from .*", "given", claims))(job)

    play = thesis.check("--only 1,2", annotator=annotator)
    assert ["the left side is" in job.brief for job in play.of("verifier")[:2]] == [False, True]
    assert play.status == "unsolved"
