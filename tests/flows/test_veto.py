import json
import shutil
import subprocess

import pytest

from tests.support.play import CLAIMS, HELPER, SLIP, SQUARE, Play, call, helper, verdict, with_claims

pytestmark = pytest.mark.usefixtures("project", "no_page")
SURE = verdict(confidence=0.99)
LAW = "symbol a, b : real\n1 : given a private reason\n"


def test_no_confidence_outvotes_a_counterexample():
    play = Play('-i 1 -r 2 "P"', generator=with_claims(SLIP), reviser=with_claims(SLIP), verifier=SURE)
    assert (play.order, play.status) == ("generator reviser reviser beautifier", "unsolved")
    assert "the left side is" in play.of("reviser")[0].reads["verification.md"]
    assert play.of("reviser")[0].reads["derivation.claims"] == CLAIMS
    assert "1 refuted" in play.result["text"]
    assert helper("parse-verdict", play.result["review"])["verdict"] == "major_flaw"
    assert call("check", play.folder)[0] == 1


def test_a_mended_draft_is_solved_and_anyone_can_repeat_the_check():
    play = Play('-p quick "P"', generator=with_claims(SLIP), reviser=with_claims(SQUARE))
    assert (play.order, play.status) == ("generator reviser verifier beautifier", "solved")
    assert "1 proved, 0 tested, 0 assumed, 0 unchecked" in play.result["text"]
    shutil.rmtree(play.folder / "worklog")
    code, printed = call("check", play.folder.name[:3], "--json")
    assert (code, [link["status"] for link in json.loads(printed)["links"]]) == (0, ["proved"])


def test_check_refuses_a_session_whose_solution_was_changed():
    play = Play('-p quick "P"', generator=with_claims(SQUARE))
    (play.folder / "solution.md").write_text(SLIP)
    code, printed = call("check", play.folder)
    assert code == 2
    assert "no longer the text that was reviewed" in printed


def test_the_verifier_is_told_what_is_assumed_and_never_the_claims():
    text = SQUARE.replace("CONCLUSION", "$$ F = ma \\tag{2} $$\n$$ p = q \\tag{3} $$\nCONCLUSION")
    claims = "symbol a, b, F, m : real\n1 : identity\n2 : given a private reason\n3 : skip private too\nconclusion : 2"
    play = Play('"P"', generator=with_claims(text, claims))
    for job in play.of("verifier"):
        trusted, _, unchecked = job.brief.partition("It could not check these")
        assert "- Law or datum, equation (2), line 5: $F = ma$" in trusted
        assert "- equation (3)" in unchecked
        assert "private" not in job.everything
    assert "Law or datum, equation (2): $F = ma$ (a private reason)" in play.output


@pytest.mark.parametrize(
    "revision",
    [with_claims(SLIP, LAW), SLIP, SLIP.replace("$$", "$").replace("\\tag{1}", "")],
    ids=["given", "no claims", "inline"],
)
def test_a_refuted_formula_cannot_slip_away(revision):
    play = Play('"P"', generator=with_claims(SLIP), reviser=revision)
    for job in play.of("verifier"):
        assert "You must rule" in job.brief
        assert "the left side is" in job.brief
    assert "The machine refuted this formula in another draft" in play.result["text"]


def test_corrected_claims_are_checked_afresh():
    text = "$$ y^2 = 4x^2 \\tag{1} $$\n$$ y = 2x \\tag{2} $$\nCONCLUSION: it holds"
    claims = "symbol x, y : real\n1 : given\n2 : "
    play = Play(
        '-p quick "P"',
        generator=with_claims(text, claims + "from 1"),
        reviser=with_claims(text, claims + "solves 1"),
    )
    assert (play.order, play.status) == ("generator reviser verifier beautifier", "solved")
    assert "You must rule" not in play.of("verifier")[0].brief


@pytest.mark.parametrize(
    "dodge", ["1 : identity; where b = 0", "let A : a b = 0\n1 : from A\nconclusion : 1"]
)
def test_a_counterexample_cannot_be_dodged_by_a_hidden_condition(dodge):
    play = Play(
        '-p quick "P"', generator=with_claims(SLIP), reviser=with_claims(SLIP, f"symbol a, b : real\n{dodge}")
    )
    assert "You must rule" in play.of("verifier")[0].brief
    assert "refuted this formula" in play.output
    assert "b = 0$" in play.output


def test_a_sibling_candidates_counterexample_reaches_the_verifier():
    play = Play('-p quick -B 2 "P"', generator=[with_claims(SLIP, LAW), with_claims(SLIP)])
    assert "You must rule" in play.of("verifier")[0].brief


def test_a_display_that_formatting_added_is_named():
    play = Play('-p quick "P"', generator=SQUARE, beautifier=SQUARE + "\n$$ a^2 = -1 $$\n")
    assert "Formatting added 1 displayed step" in play.output


def test_no_claims_veto_nothing():
    play = Play('-p quick "P"', generator=SLIP)
    assert play.status == "solved"
    assert "0 proved, 0 tested, 0 assumed, 1 unchecked" in play.output


def test_a_result_with_nothing_confirmed_says_so():
    play = Play('-p quick "P"', generator=with_claims(SLIP, LAW))
    assert "The machine confirmed no step here" in play.result["text"]


def test_a_checker_that_fails_vetoes_nothing(monkeypatch):
    def crash(*_):
        raise RuntimeError("out of order")

    monkeypatch.setattr("alethic_helpers.driver.checking.check_document", crash)
    play = Play('-p quick "P"', generator=with_claims(SLIP))
    assert play.status == "solved"
    assert "The step checker did not run, so no step was checked: out of order" in play.result["text"]


def test_a_beautifiers_changed_sign_is_kept_out():
    play = Play('-p quick "P"', generator=SQUARE, beautifier=SLIP)
    assert "+ 2ab" in play.output
    assert "- 2ab" not in play.output
    assert play.said("lost or changed")


def test_a_refuted_proof_is_a_rejected_round_with_the_counterexample_as_its_hint():
    play = Play("--yes 证明完全平方公式", "math-proof", prover=[with_claims(SLIP), with_claims(SQUARE)])
    assert (play.order, play.status) == ("prover prover reviewer reviewer", "solved")
    assert "左边为" in play.of("prover")[1].brief
    assert play.said("[第 1/50 轮] ❌ 机器找到反例")


def test_a_step_that_checks_nothing_loads_no_mathematics():
    play = Play('"P"', generator=SQUARE, until=lambda play: True)
    report = play.perform(play.step["spawn"][0])
    command = [HELPER[0], "-X", "importtime", *HELPER[1:], "next", play.folder, report]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "alethic_helpers.flows.derive" in imported
    assert not any(name in imported for name in ("sympy", "pint", "checks.supervisor", "reports.export"))
