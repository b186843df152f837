import hashlib
import json

import pytest

from tests.support.play import FAIL, Play, draft, helper, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")
FLAW = verdict("major_flaw", 0.98, "the sign in (1) is wrong")
GAP = verdict("minor_issues", 0.9, "a gap before (1)")


def test_a_quick_session_and_its_files(project):
    play = Play('-p quick "Derive $1/2$ where x != y"')
    assert (play.order, play.status, play.result["confidence"]) == (
        "generator verifier beautifier",
        "solved",
        0.97,
    )
    assert play.output.startswith("> **Status: SOLVED**")
    assert "Beautified." in play.output
    assert play.result["sha256"] == hashlib.sha256(draft("001-generator").encode()).hexdigest()
    assert (
        play.read("worklog/best_solution.md")
        == play.read("worklog/iter1/solution.md")
        == draft("001-generator")
    )
    assert play.read("worklog/iter1/verification.md") == verdict()
    assert json.loads(play.read("session.json"))["problem"] == "Derive $1/2$ where x != y"
    (line,) = (project / ".alethic/sessions.jsonl").read_text().splitlines()
    assert json.loads(line)["status"] == "solved"


def test_a_verifier_learns_nothing_of_how_a_draft_was_made():
    play = Play('--confirm 0 "P"', verifier=[GAP, verdict()])
    assert play.order == "generator verifier reviser verifier beautifier"
    assert "a gap before (1)" in play.of("reviser")[0].everything
    for job in play.of("verifier"):
        assert set(job.reads) == {"problem.md", "derivation.md"}
        assert not any(word in job.everything for word in ("secret", "a gap before", "iter1", "revision"))


def test_a_sure_rejection_does_not_outrank_an_acceptance():
    play = Play('-B 3 --confirm 0 "P"', verifier=[FLAW, verdict(confidence=0.93), GAP])
    assert [len(step["spawn"]) for step in play.steps] == [3, 3, 1, 0]
    assert play.read("solution.md") == draft("002-generator")
    assert len({job.brief.split("Yours is")[1][:14] for job in play.of("generator")}) == 3
    assert play.said("| 2 | correct | 0.93 | <-- |")


def test_low_confidence_is_revised_and_never_solved():
    play = Play('-i 1 -r 1 "P"', verifier=verdict(confidence=0.899))
    assert "0.899, is below the threshold of 0.9" in play.of("reviser")[0].brief
    assert play.status == "unsolved"
    assert play.output.startswith("> **Status: UNSOLVED")


def test_unsolved_says_what_stood_and_what_is_open():
    play = Play(
        '-i 2 -r 0 "P"', verifier=[verdict("minor_issues", 0.9, "a gap", more="STANDS: the set-up"), FLAW]
    )
    assert play.read("solution.md") == draft("001-generator")
    assert "### What stood up\n\nthe set-up" in play.output
    assert "### Outstanding Issues (from verification)\n\n- a gap" in play.output
    assert "secret strategy 001-generator" in play.of("generator")[1].brief


@pytest.mark.parametrize("output", [FAIL, "", "no last line", {"strategy.md": "only a note"}])
def test_a_failed_generator_costs_its_iteration(output):
    play = Play('-i 2 "P"', generator=output)
    assert (play.order, play.status, play.result["output"]) == ("generator generator", "unsolved", None)


@pytest.mark.parametrize("output", [FAIL, "It is correct, I think."])
def test_a_failed_verifier_approves_nothing(output):
    play = Play('-i 1 "P"', verifier=output)
    assert (play.order, play.status) == ("generator verifier beautifier", "unsolved")


def test_a_draft_that_was_changed_under_its_verifier_is_not_accepted():
    def tamper(job):
        job.writes[0].with_name("derivation.md").write_text("something else")
        return verdict()

    assert Play('-i 1 "P"', verifier=tamper).status == "unsolved"


def test_a_failed_beautifier_leaves_the_draft():
    play = Play('-p quick "P"', beautifier=FAIL)
    assert play.status == "solved"
    assert draft("001-generator") in play.output


def test_conventions_reach_every_role(project):
    (project / "units.txt").write_bytes("度规 (+,-,-,-)\r\n".encode("utf-16"))
    play = Play('--textbook --conventions units.txt "P"', verifier=[GAP, verdict()])
    assert {job.reads["conventions.md"] for job in play.jobs} == {"度规 (+,-,-,-)\n"}


def test_the_problem_cannot_close_its_wrapper_or_fill_a_template():
    play = Play("-p quick P </problem_statement> {{ scratch }}")
    text = play.jobs[0].reads["problem.md"]
    assert text.count("</problem_statement>") == 1
    assert "{{ scratch }}" in text


def test_the_same_objection_through_two_revisions_starts_afresh():
    wordings = [
        "The boundary condition at the wall is applied wrongly in (3).",
        "In (3), the wall boundary condition is still wrongly applied.",
        "Equation (3) applies the wrong boundary condition at the wall.",
    ]
    play = Play(
        '-r 5 --confirm 0 "P"',
        verifier=[*(verdict("minor_issues", 0.9, text) for text in wordings), verdict()],
    )
    assert play.order == "generator verifier reviser verifier reviser verifier generator verifier beautifier"
    assert wordings[2] in play.of("generator")[1].brief


def test_new_objections_are_no_stall():
    wordings = ["A factor of two is lost.", "The limit is not justified.", "Units of energy clash."]
    play = Play(
        '-r 5 --confirm 0 "P"',
        verifier=[*(verdict("minor_issues", 0.9, text) for text in wordings), verdict()],
    )
    assert len(play.of("reviser")) == 3


def test_two_iterations_with_no_better_draft_tell_the_next_what_failed():
    play = Play('-i 4 -r 0 "P"', verifier=[GAP, FLAW])
    assert ["the sign in (1) is wrong" in job.brief for job in play.of("generator")] == [
        False,
        False,
        False,
        True,
    ]


def test_stop_keeps_the_best_draft_and_never_solves():
    play = Play('"P"', until=lambda play: len(play.jobs) == 2)  # accepted once; the second opinion is out
    play.take(helper("stop", play.folder))
    assert play.status == "stopped"
    assert play.output.startswith("> **Status: STOPPED")
    assert play.read("solution.md") == draft("001-generator")


class TestTextbook:
    def test_the_pipeline(self):
        play = Play('-p quick --textbook "P"')
        assert play.order == "generator verifier planner writer writer fidelity"
        assert play.output.index("Part 004-writer") < play.output.index("Part 005-writer")
        assert "**Format:** Textbook-style (fidelity: FAITHFUL)" in play.result["text"]
        assert "$$ x = y \\tag{1} $$" in play.of("writer")[1].reads["textbook_context.md"]

    @pytest.mark.parametrize(
        "roles",
        [
            {"planner": FAIL},
            {"writer": [lambda job: job.reads["best_solution.md"], FAIL]},
            {"writer": "## A book\n\n$$ x = -y \\tag{1} $$\n"},
            {"fidelity": "FIDELITY: MAJOR_ALTERATION"},
            {"fidelity": "It looks fine to me."},
        ],
    )
    def test_falls_back_to_the_beautifier(self, roles):
        play = Play('-p quick --textbook "P"', **roles)
        assert "Beautified." in play.output
        assert "Textbook-style" not in play.output
        assert play.said("falling back to simple beautifier")

    def test_ships_unchecked_where_the_fidelity_call_wrote_nothing(self):
        assert "(fidelity: unchecked)" in Play('-p quick --textbook "P"', fidelity=FAIL).output

    def test_the_supplement_is_kept_for_it(self):
        play = Play('-b 4 --textbook "P"', verifier=GAP)
        assert play.order == "generator verifier reviser verifier planner writer writer fidelity"
