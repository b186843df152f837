import io
import os
import zipfile

import pypdf
import pytest

from tests.support.play import CLAIMS, FAIL, SLIP, SQUARE, Play, call, start, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")
PLACE = "FIRST ERROR: equation (1), line 3\nQUOTE: my own words\nEXPLANATION: It should be plus.\nNUDGE: Try ones.\n"
CONFIRMED = "READINGS:\n- 1: confirmed — (a+b)^2 = a^2 - 2ab + b^2"
WRONG = verdict("major_flaw", 0.99, "The cross term is +2ab.", more=PLACE + CONFIRMED)


def check(project, text, flags="", name="work.md", **roles):
    data = text.encode() if isinstance(text, str) else text
    (project / name).write_bytes(data)
    play = Play(f"{name} {flags}", "alethic-check", **roles)
    assert (project / name).read_bytes() == data
    return play


def pdf(password=None):
    writer, data = pypdf.PdfWriter(), io.BytesIO()
    writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password)
    writer.write(data)
    return data.getvalue()


def test_work_that_stands(project):
    play = check(project, SQUARE, '--constraint "no calculus" "Expand the square"')
    assert (play.order, play.status) == ("annotator verifier verifier", "solved")
    assert play.jobs[0].writes[0].suffix == ".claims"
    assert play.output.startswith("# Verdict: your work stands")
    assert all(
        "no calculus" in job.brief and "Expand the square" in job.everything for job in play.of("verifier")
    )


def test_the_report_opens_with_the_first_wrong_step(project):
    play = check(project, SLIP, verifier=WRONG)
    assert play.status == "unsolved"
    assert play.output.startswith(
        "# Verdict: your work has a wrong step\n\n**First wrong step:** equation (1), line 3\n\n> my own words"
    )
    assert "the left side is" in play.output
    assert "you wrote: (a+b)^2 = a^2 - 2ab + b^2" in play.output
    assert CLAIMS not in play.of("verifier")[0].everything


def test_a_confirmed_refutation_outweighs_a_pass(project):
    play = check(project, SLIP, verifier=verdict(more=CONFIRMED))
    assert play.status == "unsolved"
    assert "**First wrong step:** equation (1), line 3" in play.output


@pytest.mark.parametrize(
    ("report", "status"), [(verdict(more="READINGS:\n- 1: misread — ab = 0"), "solved"), (FAIL, "unsolved")]
)
def test_an_unconfirmed_refutation_is_not_reported(project, report, status):
    play = check(project, SLIP, verifier=report)
    assert play.status == status
    assert "the left side is" not in play.output + "".join(play.say)
    assert "refuted" not in play.output


def test_hints_give_the_place_and_a_nudge_but_not_the_fix(project):
    play = check(project, SLIP, "--hints", verifier=WRONG)
    shown = play.output + play.result["text"] + "".join(play.say)
    assert "equation (1), line 3" in shown
    assert "Try ones." in shown
    assert not any(fix in shown for fix in ("should be plus", "+2ab", "the left side is"))
    assert play.result["review"] is None


def test_a_dissent_blocks(project):
    play = check(project, SQUARE, verifier=[verdict(), verdict("major_flaw", 0.8, "circular", more=PLACE)])
    assert play.status == "unsolved"
    assert "circular" in play.output


def test_plain_text_is_transcribed_and_cited_by_its_own_lines(project):
    transcript = "\n\n\n\n<!-- line 2 -->\n$$ (a+b)^2 = a^2 - 2ab + b^2 $$\n"
    annotation = {".claims": CLAIMS.replace(" 1", " @1").replace("\n1", "\n@1"), "transcript.md": transcript}
    text = "So\r\n(a+b)² = a² − 2ab + b²\r\n".encode("utf-16")
    play = check(
        project,
        text,
        name="my notes.txt",
        annotator=annotation,
        verifier=verdict("major_flaw", more=CONFIRMED),
    )
    assert "**First wrong step:** line 2" in play.output
    assert play.of("verifier")[0].reads["work.md"] == "So\n(a+b)² = a² − 2ab + b²\n"


@pytest.mark.parametrize(
    ("name", "data", "copy"), [("page.jpg", b"\x89PNG\r\n", "work.png"), ("a.pdf", pdf(), "work.pdf")]
)
def test_the_reviewer_sees_a_picture_itself_even_with_no_transcript(project, name, data, copy):
    play = check(project, data, name=name, annotator=FAIL)
    assert set(play.of("verifier")[0].reads) == {copy}
    assert "the machine checked no step" in play.output


def test_word(project):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="w" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><w:p>'
            "<w:r><w:t>So </w:t></w:r><w:del><w:r><w:t>not </w:t></w:r></w:del><m:oMath><m:r><m:t>x=</m:t></m:r><m:f>"
            "<m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f></m:oMath></w:p></w:document>",
        )
    play = check(project, data.getvalue(), name="work.docx")
    assert play.jobs[0].reads["work.md"] == "So <oMath>x=<f><num>a</num><den>b</den></f></oMath>\n"


def test_inputs_are_followed_only_inside_the_folder(project):
    (project / "paper").mkdir()
    (project / "private.tex").write_text("a private text")
    (project / "paper/link.tex").symlink_to(project / "private.tex")
    (project / "paper/part.tex").write_text(
        "Then\n\\begin{equation}\\sq{a+b} = a^2 - 2ab + b^2\\end{equation}"
    )
    source = "\\newcommand{\\sq}[1]{(#1)^2}\n\\begin{document}\n\\input{../private}\\input{link}\n\\input{part}\n\\end{document}"
    claims = "symbol a, b : real\n@1 : identity"
    play = check(
        project,
        source,
        name="paper/main.tex",
        annotator=claims,
        verifier=verdict("major_flaw", more=CONFIRMED),
    )
    assert not any("a private text" in job.everything for job in play.jobs)
    assert play.said("\\input{../private} leads out")
    assert "**First wrong step:** part.tex, line 2" in play.output


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.md", b" \n", "no_mathematics"),
        ("a.txt", b"Eggs, milk and bread: $5 or $6.", "no_mathematics"),
        ("a.pdf", pdf("secret"), "locked_document"),
        ("a.pdf", b"%PDF-1.7 and no more", "bad_document"),
        ("a.docx", b"not a zip", "bad_document"),
        ("a.xyz", b"x = y", "unknown_format"),
        ("a.tex", b"\\def\\a{\\a\\a} $\\a$", "bad_document"),
        ("a.tex", b"\\input{a} $x=y$", "bad_document"),
        ("big.md", b"x = y", "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_start_nothing(project, name, data, code):
    (project / name).write_bytes(data)
    if name == "big.md":
        os.truncate(project / name, 21 << 20)
    assert start(name, "alethic-check")["error"]["code"] == code
    assert not (project / ".alethic").exists()


def test_a_pass_with_no_ruling_on_a_counterexample_decides_nothing(project):
    play = check(project, SLIP)
    assert (play.order, play.status) == ("annotator verifier verifier", "unsolved")
    assert play.output.startswith("# Verdict: undecided")
    assert call("check", play.folder)[0] == 0  # nor is it reported as refuted


@pytest.mark.parametrize(
    "line", ["Question 1: confirmed", "- 1 (eq. 1): **confirmed**", "1 — confirmed", "1: 确认"]
)
def test_a_confirmation_is_read_as_reviewers_write_it(project, line):
    play = check(project, SLIP, verifier=verdict(more=f"READINGS:\n{line}"))
    assert play.output.startswith("# Verdict: your work has a wrong step")


@pytest.mark.parametrize(
    "report",
    [
        verdict("unsolved", premise="false", reason="the fix"),
        verdict("major_flaw", more="READINGS:\n- 1: confirmed — the fix"),
        verdict("major_flaw", more="FIRST ERROR: (1)\nQUOTE: mine\n**Explanation:** the fix"),
    ],
)
def test_hints_hold_whatever_the_review_leaves_out(project, report):
    play = check(project, SLIP, "--hints", verifier=report)
    shown = play.output + call("status")[1] + call("check", play.folder)[1]
    assert "the fix" not in shown
    assert "the left side is" not in shown


def test_a_part_that_was_not_read_is_in_the_verdict(project):
    play = check(project, SQUARE + "\\import{parts/}{two}", name="a.tex")
    assert play.output.startswith("# Verdict: what could be read stands, but a part was not read")
    assert "parts/two" in play.output
    assert "work.tex" in play.of("verifier")[0].reads


@pytest.mark.parametrize(
    "data",
    [b"Suppose there were a largest prime.", "因为AB平行于CD".encode(), "设 x = 1，则 y = 2".encode("gbk")],
)
def test_short_or_wordy_work_is_taken(project, data):
    assert check(project, data, name="a.txt").of("verifier")
