"""Each folder of `inputs/` is a file as someone had it. Its `expected.txt` says in words what is asserted here."""

from pathlib import Path

import pytest

from alethic_helpers.checker.document import check_document
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.sources.read import read_source
from tests.support.play import Play, verdict

INPUTS = Path(__file__).parent / "inputs"
HOLDS, FAILS = "holds", "refuted"
EXPECTED = {
    "brace-system": [(tag, status) for tag in "123" for status in (HOLDS, FAILS)],
    "chapter-numbers": [("1.1", HOLDS), ("2.1", FAILS)],
    "font-macro": [("1", HOLDS)],
    "intertext": [("1", HOLDS), ("2", HOLDS), ("3", HOLDS)],
    "mathpalette": [("1", HOLDS), ("2", "assumed")],
    "notebook": [(None, FAILS)],
    "physics": [*((tag, HOLDS) for tag in "12345"), ("6", FAILS)],
    "siunitx": [("1", HOLDS), ("2", HOLDS), ("3", FAILS)],
    "sty": [("1", HOLDS), ("2", FAILS)],
    "subequations": [("1", FAILS), ("2a", HOLDS), ("2b", HOLDS)],
    "subfile-chapter": [("1", FAILS)],
    "zip": [("1", FAILS)],
}


def main_of(name):
    return next((INPUTS / name).glob("main.*"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_link(name):
    source = read_source(main_of(name))
    links = check_document(source.text, (INPUTS / name / "work.claims").read_text(encoding="utf-8")).links
    statuses = [(link.tag, HOLDS if link.status in ("proved", "tested") else link.status) for link in links]
    assert (statuses, source.unread) == (EXPECTED[name], [])
    if main_of(name).suffix == ".tex":
        lines = main_of(name).read_text(encoding="utf-8").split("\n")
        for link in links:
            file, _, line = Places(source.text).of(link.line).partition(", line ")
            assert file == "main.tex" and "=" in lines[int(line) - 1]


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("chapter-numbers", "equation (2.1), main.tex, line 12"),
        ("notebook", "cell 1, line 1"),
        ("zip", "equation (1), main.tex, line"),
    ],
)
def test_the_slip_is_cited_as_its_author_would_find_it(project, no_page, name, place):
    play = Play(
        f'"{main_of(name)}"',
        "alethic-check",
        annotator=(INPUTS / name / "work.claims").read_text(encoding="utf-8"),
        verifier=verdict("major_flaw", more="READINGS:\n- 1: confirmed"),
    )
    assert f"**First wrong step:** {place}" in play.output


def test_a_reference_reads_as_it_is_printed():
    assert "From (1.1)," in read_source(main_of("chapter-numbers")).text


def test_a_footnote_of_word_reaches_the_roles(project, no_page):
    play = Play(f'"{main_of("word-footnote")}"', "alethic-check")
    assert all("[footnote: Hence <oMath>v=7777E/m</oMath>]" in job.reads["work.md"] for job in play.jobs)
