"""`check` on the author's own files, with no model."""

import shutil
from pathlib import Path

import pytest

from alethic_helpers.notation.labels import by_labels
from tests.sources.support import paper, read, tarred
from tests.support.play import Play, call, helper, verdict

pytestmark = pytest.mark.usefixtures("project", "no_page")
BODY = (
    "\\begin{align}\ny &= 2x \\label{eq:y-1}\\\\\nz &= 3y = 6x \\label{1}\n\\end{align}\n"
    "\\[ 2z = 12x \\]\n\\begin{equation} z = 7x \\label{slip} \\end{equation}"
)
CLAIMS = (
    "symbol x, y, z : real\neq:y-1 : given a law\n\\ref{1}: given another\n\\ref{1}/2 : from eq:y-1\n"
    "\\ref{1}+1 : from \\eqref{1}\nslip : from eq:y-1-\\ref{1}\nconclusion : slip\n"
)
STATUSES = ["assumed", "assumed", "proved", "proved", "refuted"]


def links(body=BODY, claims=CLAIMS, kind="article"):
    Path("paper.tex").write_text(paper(body, kind=kind))
    Path("paper.claims").write_text(claims)
    return helper("check", "paper.tex", "--json")["links"]


def test_each_link_has_its_printed_number_its_file_and_its_line():
    found = [(link["tag"], link["file"], link["line"], link["status"]) for link in links()]
    places = zip(["1", "2", "2", None, "3"], [3, 4, 4, 6, 7], STATUSES, strict=True)
    assert found == [(tag, "paper.tex", line, status) for tag, line, status in places]
    code, printed = call("check", "paper.tex")
    assert code == 1 and "Refuted: equation (3), paper.tex, line 7" in printed


def test_labels_survive_a_new_equation():
    found = links("\\begin{equation} x = x \\end{equation}\n" + BODY)
    assert [link["status"] for link in found] == ["unchecked", *STATUSES]


def test_labels_name_rows_whose_numbers_are_not_certain():
    found = links(kind="unheardof")
    assert [(link["tag"], link["status"]) for link in found] == [(None, status) for status in STATUSES]
    assert found[2]["label"] == "1/2" and "row" not in call("check", "paper.tex")[1]


def test_a_label_that_is_gone_and_a_part_that_was_not_read_are_named():
    links(BODY.replace("{1}", "{2}") + "\\input{lost}")
    printed = call("check", "paper.tex")[1]
    assert "Claims, line 3: \\ref{1} names no equation" in printed and "lost" in printed
    assert "@0" not in printed


def test_an_archive_finds_its_claims_and_takes_main():
    Path("paper.tar.gz").write_bytes(tarred({"a/one.tex": paper(BODY), "a/two.tex": paper("$$1=1$$")}))
    Path("paper.claims").write_text(CLAIMS)
    assert helper("check", "paper.tar.gz", "--json")["error"]["code"] == "unclear_main"
    assert "a/one.tex, line 7" in call("check", "paper.tar.gz", "--main", "one.tex")[1]


def test_a_notebook_is_cited_by_cell():
    folder = Path(__file__).parent / "inputs/notebook"
    (link,) = helper("check", folder / "main.ipynb", "--claims", folder / "work.claims", "--json")["links"]
    assert (link["file"], link["line"], link["status"]) == ("cell 1", 1, "refuted")


def test_claims_are_kept_by_label():
    claims = "symbol x in @1-@2 : real\n@1 : given from 1\n@2, 3/1 : from 1-2; where x > 1\nconclusion : 3"
    assert by_labels(read(paper(BODY)).text, claims).split("\n") == [
        "symbol x in @\\ref{eq:y-1}-\\ref{1}+1 : real",
        "@\\ref{eq:y-1} : given from 1",
        "\\ref{1}+1, \\ref{slip}/1 : from \\ref{eq:y-1}-\\ref{1}; where x > 1",
        "conclusion : \\ref{slip}",
    ]


@pytest.mark.parametrize("target", ["3", "3/1", "@3"])
@pytest.mark.parametrize(("ruling", "status"), [("confirmed", "refuted"), ("misread", "unchecked")])
def test_kept_claims_fail_only_on_what_a_reviewer_confirmed(target, ruling, status):
    Path("paper.tex").write_text(paper(BODY))
    claims = f"symbol x, y, z : real\n1, 2/1 : given laws\n2/2 : from 1\n@2, {target} : from 1, 2"
    play = Play(
        "paper.tex", "alethic-check", annotator=claims, verifier=verdict(more=f"READINGS:\n- 1: {ruling}")
    )
    assert "Saved as `paper.claims`" in play.result["text"]
    shutil.copy(play.result["claims"], "paper.claims")
    report = helper("check", "paper.tex", "--json")
    assert ([link["status"] for link in report["links"]], report["problems"]) == (
        [*STATUSES[:-1], status],
        [],
    )


def test_the_claims_of_a_transcript_are_not_offered():
    Path("a.txt").write_text("x = y")
    annotation = {".claims": "@1 : given so", "transcript.md": "$$x = y$$"}
    assert Play("a.txt", "alethic-check", annotator=annotation).result["claims"] is None
