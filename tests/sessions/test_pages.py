"""From a session to its page and its exports."""

import contextlib
import shutil

import pytest

from tests.export.support import chromium
from tests.support.play import CLAIMS, SLIP, SQUARE, Play, call, helper, review, verdict, with_claims

pytestmark = pytest.mark.usefixtures("project")
LAW = "$$ F = \\frac{dp}{dt} \\tag{2} $$\n\nCONCLUSION"
ROWS = """[...document.querySelectorAll('.display')].map(display => {
  const box = name => display.querySelector(name).getBoundingClientRect();
  const [formula, marks] = [box('math'), box('.evidence')];
  return {latex: display.querySelector('math').getAttribute('alttext'), laid_out: formula.height > 0,
          said: display.querySelector('.evidence').innerText,
          beside: marks.left >= formula.right && marks.top < formula.bottom && marks.bottom > formula.top};
})"""


def test_evidence_follows_renumbered_equations_onto_the_page(tmp_path):
    text = SQUARE.replace("CONCLUSION", LAW)
    claims = CLAIMS + "symbol F, t : real\nfunction p(t) : real\n2 : given Newton's law\n"
    formatted = "$$ z = 1 \\tag{1} $$\n\n" + text.replace("tag{2}", "tag{3}").replace("tag{1}", "tag{2}")
    play = Play('-p quick "P"', generator=with_claims(text, claims), beautifier=formatted)
    page = play.folder / "output.html"
    assert play.result["page"] == str(page)
    assert "output.html" in play.result["text"]
    with chromium(tmp_path / "profile") as browser:
        browser.open(page, 1100)
        rows = browser.value(ROWS)
        assert browser.open(page, 400) == [page.as_uri()]
        assert browser.value("document.documentElement.scrollWidth") <= 400
    expected = [("z = 1", "unchecked"), ("(a+b)^2", "proved"), ("F =", "Newton")]
    for row, (latex, said) in zip(rows, expected, strict=True):
        assert (latex in row["latex"], said in row["said"], row["laid_out"], row["beside"]) == (True,) * 4


def test_an_unsolved_proof_exports_with_its_status_after_its_worklog_is_gone(project):
    play = Play(
        "--yes --max-rounds 2 Prove P",
        "math-proof",
        prover=[SQUARE, with_claims(SLIP)],
        reviewer=review("revise", "a gap"),
    )
    shutil.rmtree(play.folder / "worklog")
    for ending in ("html", "pdf", "docx", "tex"):
        assert call("export", play.folder.name, "-o", f"out.{ending}")[0] == 0
    text = (project / "out.tex").read_text(encoding="utf-8")
    assert "UNSOLVED" in text
    assert "the left side is" in text


def test_a_page_that_cannot_be_made_does_not_fail_the_session(monkeypatch):
    monkeypatch.setattr("alethic_helpers.reports.export.export", lambda *_: 1 / 0)
    play = Play('-p quick "P"')
    assert (play.status, play.result["page"]) == ("solved", None)


def test_hints_hold_on_the_page_and_the_users_file_is_never_the_target(project):
    (project / "work.tex").write_text(SLIP)
    more = "FIRST ERROR: line 3\nEXPLANATION: plus, not minus\nNUDGE: Try ones\nREADINGS:\n- 1: confirmed"
    play = Play(
        "work.tex --hints",
        "alethic-check",
        verifier=verdict("major_flaw", issue="plus, not minus", more=more),
    )
    page = play.read("output.html")
    assert "Try ones" in page
    assert not any(fix in page for fix in ("plus, not minus", "the left side is"))
    assert call("export", play.folder, "-o", "work.tex")[0] == 2
    assert (project / "work.tex").read_text() == SLIP


def test_a_file_is_exported_with_the_evidence_of_the_claims_beside_it(project):
    (project / "a.md").write_text(SLIP)
    (project / "a.claims").write_text(CLAIMS)
    assert call("export", "a.md", "-o", "a.html")[0] == 0
    assert "the left side is" in (project / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["next", "resume"])
def test_a_kill_between_the_last_event_and_the_page_costs_no_page(monkeypatch, command):
    def kill(session):
        raise SystemExit

    play = Play('-p quick "P"', generator=SQUARE, until=lambda play: len(play.jobs) == 2)
    with monkeypatch.context() as patch, contextlib.suppress(SystemExit):
        patch.setattr("alethic_helpers.driver.pages.write_page", kill)
        call("next", play.folder, play.perform(play.step["spawn"][0]))
    assert helper("status", "--json")["result"]["page"] is None

    assert helper(command)["result"]["page"] == str(play.folder / "output.html")
    assert "the square expands" in play.read("output.html")
