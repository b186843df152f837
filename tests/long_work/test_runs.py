import json
import shutil
from pathlib import Path

import pytest

from tests.long_work.support import annotator, check, edit, equation, parts_of, verifier, write_thesis
from tests.support.play import FAIL, call, helper, start, verdict

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def thesis(project, no_page, monkeypatch):
    """Three chapters, each as long as a part may be."""
    monkeypatch.setattr("alethic_helpers.long_work.outline.MAX_DISPLAYS", 4)
    write_thesis(3, 4)


def in_chapter(number, output, otherwise):
    return lambda job: output if f"Topic {number}" in job.reads.get("work.md", "") else otherwise(job)


def test_ten_chapters_run_side_by_side_and_an_edit_costs_one_part(no_page):
    write_thesis(10, 40)
    first = check()
    assert [len(step["spawn"]) for step in first.steps] == [1, 10, 10, 10, 0]
    assert first.said("Model calls: 31 ") and first.said("21 of 31 model calls done")
    assert first.output.startswith("# Verdict: your work stands")
    assert "399 proved, 0 tested, 1 assumed, 0 unchecked" in first.output

    edit("ch7.tex", "705 x + 705", "705 x + 750")
    second = check()
    assert (second.order, parts_of(second, "annotator")) == ("annotator verifier", [7])
    assert second.said("Model calls: 3 ")
    assert "**First wrong step:** equation (7.5), ch7.tex, line 25" in second.output
    assert "705 x + 750" in Path("ch7.tex").read_text().split("\n")[24]


def test_the_report_has_the_worst_part_first_and_names_what_failed(thesis):
    edit("ch3.tex", "303 x + 303", "303 x + 330")
    gap = verdict("minor_issues", issue="a reason is missing")
    play = check(verifier=in_chapter(1, FAIL, in_chapter(2, gap, verifier)))
    rows = [line.split(" | ") for line in play.output.split("\n") if line.startswith("| ")][2:]
    assert [(row[0], row[2]) for row in rows] == [("| 3", "wrong step"), ("| 2", "gaps"), ("| 1", "not read")]
    assert play.output.index("The secret fix") < play.output.index("a reason is missing")
    assert "Part 1, 1 Topic 1 (ch1.tex, line 1): it has no review" in play.result["text"]
    assert call("check", play.folder)[0] == 1


@pytest.mark.parametrize(
    ("role", "status", "title"),
    [("verifier", "unsolved", "undecided"), ("annotator", "solved", "what could be read stands")],
)
def test_a_part_that_failed_never_stands_and_is_tried_again(thesis, role, status, title):
    usual = {"annotator": annotator, "verifier": verifier}[role]
    play = check(**{role: in_chapter(2, FAIL, usual)})
    assert play.status == status and play.output.startswith(f"# Verdict: {title}")
    assert "**Not read:**\n\n- Part 2, 2 Topic 2" in play.output
    again = check()
    assert set(parts_of(again, role)) == {2}
    assert again.output.startswith("# Verdict: your work stands")


def test_a_second_opinion_that_objects_blocks_its_part(thesis):
    objection = in_chapter(2, verdict("major_flaw", issue="circular"), verifier)
    play = check(verifier=lambda job: objection(job) if "Your focus" in job.brief else verdict())
    assert play.status == "unsolved" and "| wrong step |" in play.output and "circular" in play.output


def test_a_pass_with_no_ruling_on_a_counterexample_decides_nothing(thesis):
    edit("ch2.tex", "202 x + 202", "202 x")
    play = check(verifier=verdict())
    assert play.output.startswith("# Verdict: undecided")
    assert parts_of(check(), "verifier") == [2]


def test_a_step_rests_on_an_earlier_part_and_is_looked_at_again_when_that_changes(thesis):
    check()
    edit("ch1.tex", "1 y = 3 x", "1 y = 4 x")
    play = check()
    assert parts_of(play, "annotator") == [1]
    assert set(parts_of(play, "verifier")) == {1, 2}
    assert "**First wrong step:** equation (2.1), ch2.tex, line 4" in play.output


def test_new_numbers_and_lines_cost_nothing_and_old_findings_move_with_them(thesis):
    edit(
        "thesis.tex",
        "{book}",
        "{book}\\counterwithout{equation}{chapter}\\def\\theequation{\\arabic{equation}}",
    )
    edit("ch3.tex", "303 x + 303", "303 x + 330")
    assert "**First wrong step:** equation (11), ch3.tex, line 15" in check().output
    edit("ch1.tex", "We take", equation("2x = x + x") + "We take")
    edit("ch3.tex", "\\chapter", "% two\n% more lines\n\\chapter")
    play = check()
    assert (parts_of(play, "annotator"), set(parts_of(play, "verifier"))) == ([1], {1})
    assert "**First wrong step:** equation (12), ch3.tex, line 17" in play.output
    assert "equation (11)" not in play.output + play.read("review.md")
    assert "11 proved, 0 tested, 1 assumed, 0 unchecked, 1 refuted" in play.output


def test_an_unchanged_work_costs_nothing_unless_the_terms_change(thesis):
    check()
    assert (check().order, check("--hints").status) == ("", "solved")
    for flags in ("--fresh", "--constraint 'no calculus'"):
        assert parts_of(check(flags), "annotator") == [1, 2, 3]


def test_a_damaged_earlier_run_is_passed_over(thesis):
    shutil.rmtree(check().folder / "frozen")
    assert parts_of(check(), "annotator") == [1, 2, 3]


def test_only_a_chapter_and_then_the_rest(thesis):
    play = check("--only 2")
    assert play.order == "annotator verifier verifier"
    assert play.output.startswith("# Verdict: what you chose stands; the rest was not read")
    assert "4 proved, 0 tested, 0 assumed, 0 unchecked" in play.output
    assert "1 y = 3 x" in play.jobs[0].reads["context.md"]
    assert parts_of(check(), "annotator") == [1, 3]


def test_only_an_equation(thesis):
    edit("ch3.tex", "303 x + 303", "303 x + 330")
    play = check("--only (3.3)")
    assert play.jobs[0].reads["work.md"].count("\\tag") == 1
    assert "**First wrong step:** equation (3.3), ch3.tex, line 15" in play.output


@pytest.mark.parametrize(
    ("text", "code"), [("thesis.tex --only 9", "bad_value"), ("a.txt --only 1", "bad_flags")]
)
def test_a_choice_that_cannot_be_met_starts_nothing(thesis, text, code):
    Path("a.txt").write_text("x = y")
    assert start(text, "alethic-check")["error"]["code"] == code
    assert helper("list", "--json") == []


def test_hints_hold_back_every_part(thesis):
    edit("ch3.tex", "303 x + 303", "303 x + 330")
    play = check("--hints")
    shown = play.output + play.result["text"] + "".join(play.say)
    assert "equation (3.3)" in shown and "secret fix" not in shown and "the left side is" not in shown


def test_a_stopped_run_keeps_its_findings_and_its_work(thesis):
    edit("ch1.tex", "103 x + 103", "103 x")
    play = check(until=lambda play: play.step["spawn"][0]["role"] == "verifier")
    helper("next", play.folder, play.perform(play.step["spawn"][0]))
    result = helper("stop", play.folder)["result"]
    assert result["status"] == "stopped"
    assert (
        "equation (1.3)" in result["text"]
        and "Part 3, 3 Topic 3 (ch3.tex, line 1): it has no" in result["text"]
    )
    again = check()
    assert (parts_of(again, "annotator"), set(parts_of(again, "verifier"))) == ([], {2, 3})


def test_the_order_in_which_tasks_end_changes_nothing(thesis, monkeypatch):
    monkeypatch.setattr("alethic_helpers.flows.parts.WIDEST_WAVE", 2)
    edit("ch2.tex", "203 x + 203", "203 x")
    plays = [check("--fresh"), check("--fresh", shuffle=list.reverse)]
    assert plays[0].output == plays[1].output
    assert max(len(step["spawn"]) for step in plays[0].steps) == 2


def test_the_page_has_every_part(monkeypatch):
    monkeypatch.setattr("alethic_helpers.long_work.outline.MAX_DISPLAYS", 4)
    write_thesis(2, 4)
    edit("ch2.tex", "203 x + 203", "203 x")
    page = check().read("output.html")
    assert all(text in page for text in ("The parts, worst first", "#1: first review", "The secret fix"))


def test_the_kept_claims_check_the_thesis_after_a_new_equation(thesis):
    shutil.copy(check().result["claims"], "thesis.claims")
    edit("ch2.tex", "By \\eqref", equation("1 = 1") + "By \\eqref")
    edit("ch2.tex", "203 x + 203", "203 x")
    code, printed = call("check", "thesis.tex", "--json")
    links = {link["tag"]: link for link in json.loads(printed)["links"] if link["status"] != "proved"}
    assert {tag: link["status"] for tag, link in links.items()} == {
        "1.1": "assumed",
        "2.1": "unchecked",
        "2.4": "refuted",
    }
    assert (code, links["2.4"]["file"], links["2.4"]["line"]) == (1, "ch2.tex", 18)


def test_a_reference_is_compared_by_its_label(thesis):
    edit("ch2.tex", "\\section", "See \\ref{law1}, and equation (1.1) of another book.\n\\section")
    check()
    edit("ch1.tex", "We take", equation("2x = x + x", "new") + "We take")
    assert set(parts_of(check(), "verifier")) == {1}
    edit("ch2.tex", "\\eqref{law1}", "\\eqref{new}")
    assert parts_of(check(), "annotator") == [2]


def test_another_work_with_one_part_in_common_shares_nothing(thesis):
    check()
    for number in (2, 3):
        Path(f"ch{number}.tex").write_text(Path(f"ch{number}.tex").read_text().replace(" x", "  x \\cdot 1"))
    assert "overview.md" in check().jobs[0].reads
