"""Chapters, archives, notebooks and PDFs."""

import gzip
import io
import json
import stat
import zipfile

import pypdf
import pytest

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.markdown import find_displays
from alethic_helpers.sources import archive
from alethic_helpers.sources.read import read_source
from tests.sources.support import numbered_pdf, paper, places, tarred, zipped
from tests.support.play import Play, start

SQUARE = r"\newcommand\sq[1]{(#1)^2}"
CHAPTER = "\\chapter{Two}By \\eqref{one},\n\\begin{equation}\\sq{a}=b\\end{equation}"
THESIS = paper(
    r"\chapter{One}\begin{equation}c=d\label{one}\end{equation}\subfile{parts/two}", SQUARE, "book"
)
SUBFILE = f"\\documentclass[../thesis]{{subfiles}}\\begin{{document}}{CHAPTER}\\end{{document}}"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def refusal(path, main=None):
    with pytest.raises(AlethicError) as caught:
        read_source(path, main)
    return caught.value


@pytest.mark.parametrize("chapter", [CHAPTER, SUBFILE, CHAPTER + "\n% !TeX root = ../thesis.tex"])
def test_a_chapter_has_the_macros_and_numbers_of_its_thesis(project, chapter):
    other = paper("$x$", r"\def\sq{wrong}")
    source = read_source(write(project, {"thesis.tex": THESIS, "talk.tex": other, "parts/two.tex": chapter}))
    assert r"(a)^2=b\tag{2.1}" in source.text and "By (1.1)," in source.text
    assert places(source) == ["parts/two.tex, line 2"]
    assert list(source.files) == ["parts/two.tex", "thesis.tex"]


def test_a_chapter_that_its_thesis_leaves_out_gets_the_macros_but_no_numbers_or_files(project):
    chapter = SUBFILE.replace("By", r"\input{../marks}\input{marks}")
    files = {"thesis.tex": paper("", SQUARE), "marks.tex": "private", "parts/two.tex": chapter}
    source = read_source(write(project, files))
    assert "(a)^2=b" in source.text
    assert "\\tag" not in source.text and "private" not in source.text


def test_a_chapter_of_two_documents_needs_a_choice(project):
    path = write(project, {"a.tex": THESIS, "b.tex": THESIS.replace("^2", "^3"), "parts/two.tex": CHAPTER})
    assert refusal(path).code == "unclear_main"
    assert "(a)^3" in read_source(path, "b.tex").text


def test_a_subfile_does_not_end_the_document(project):
    path = write(project, {"parts/two.tex": SUBFILE, "thesis.tex": paper("\\subfile{parts/two}\n\\[1=3\\]")})
    assert places(read_source(path)) == ["parts/two.tex, line 2", "thesis.tex, line 3"]


def test_inputs_may_be_named_from_the_folder_above(project):
    path = write(project, {"paper/one.tex": r"\[a\]", "paper/main.tex": paper(r"\input{paper/one}")})
    assert places(read_source(path)) == ["one.tex, line 1"]


def test_no_document_runs_a_command(project):
    body = (
        r'\immediate\write18{touch ran}\input{|"touch ran"}\openout1=ran \directlua{os.execute("touch ran")}'
    )
    source = read_source(write(project, {"a.tex": paper(body)}))
    assert [path.name for path in project.iterdir()] == ["a.tex"]
    assert "was not found" in source.unread[0] and "a.tex, line 2" in source.unread[0]


PROJECT = {
    "paper/src/thesis.tex": THESIS,
    "paper/src/parts/two.tex": SUBFILE,
    "paper/src/figure.tex": "\\documentclass[tikz]{standalone}\\begin{document}\\end{document}",
    "__MACOSX/paper/src/._thesis.tex": THESIS,
}


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.zip", zipped(PROJECT)), ("a.tar.gz", tarred(PROJECT)), ("2401.01234v2", tarred(PROJECT))],
    ids=["zip", "tar", "arXiv"],
)
def test_the_main_file_is_found_in_an_archive(project, name, data):
    source = read_source(write(project, {name: data}))
    assert places(source) == ["paper/src/thesis.tex, line 2", "paper/src/parts/two.tex, line 2"]
    assert [path.name for path in project.iterdir()] == [name]


def test_a_paper_of_one_file_as_arxiv_sends_it(project, no_page):
    write(project, {"2401.01234": gzip.compress(paper(r"\[a=b\]").encode())})
    assert "a=b" in Play("2401.01234", "alethic-check").jobs[0].reads["work.md"]


def test_two_possible_main_files(project, no_page):
    write(project, {"a.zip": zipped({"p/main.tex": paper("$a=1$"), "p/reply.tex": paper("$a=2$")})})
    error = start("a.zip", "alethic-check")["error"]
    assert error["code"] == "unclear_main" and "--main: p/main.tex, p/reply.tex" in error["message"]
    assert "a=2" in Play("a.zip --main reply.tex", "alethic-check").jobs[0].reads["work.md"]


def test_an_archive_reaches_nothing_outside_itself(project):
    secret = write(project, {"secret.tex": "private"})
    main = paper(f"\\input{{link}}\\input{{../up}}\\input{{{secret.as_posix()}}}$a$")
    link = zipfile.ZipInfo("link.tex")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {"main.tex": main, "../up.tex": "private"}
    for name, data in {
        "a.zip": zipped({**files, link: "private"}),
        "a.tgz": tarred(files, {"link.tex": str(secret)}),
    }.items():
        source = read_source(write(project, {name: data}))
        assert "private" not in source.text and len(source.unread) == 3
    assert not (project.parent / "up.tex").exists()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_that_is_too_large_or_damaged(project, monkeypatch, pack):
    data = pack({"main.tex": paper("$a$"), "data.txt": "0" * 3_000_000})
    assert refusal(write(project, {"cut.zip": data[:-40]})).code == "bad_document"
    assert "no LaTeX" in refusal(write(project, {"b.zip": pack({"a.txt": "x=1"})})).message
    monkeypatch.setattr(archive, "MAX_UNPACKED", 2 << 20)
    assert "over 2 MB" in refusal(write(project, {"a.zip": data})).message


def notebook(project, *cells):
    cells = [{"cell_type": "markdown", "source": cell} if isinstance(cell, str) else cell for cell in cells]
    return read_source(write(project, {"a.ipynb": json.dumps({"nbformat": 4, "cells": cells})}))


def test_a_notebook_is_cited_by_cell_and_its_code_is_only_shown(project):
    outputs = [{"data": {"text/plain": ["$$7$$"]}}, {"data": {"image/png": "AAAA"}}]
    code = {"cell_type": "code", "source": ["s = '''\n```\n", "$$x$$'''"], "outputs": outputs}
    source = notebook(
        project, "# A\n\n$$a=b$$ costs $$", code, "```\nopen", "![plot](attachment:a.png)\n$$c=d$$"
    )
    assert places(source) == ["cell 1, line 3", "cell 4, line 2"]
    assert "$$x$$" in source.text and "$$7$$" in source.text
    assert "(the output of cell 2; cell 4)" in source.unread[0]


def test_a_notebooks_macros_hold_in_later_cells(project):
    source = notebook(
        project, f"${SQUARE}\n$", "$$\\begin{align}\n\\sq a &= b\\end{align}$$\n\n$$\\sq c = d \\tag{7}$$"
    )
    first, second = (display.latex for display in find_displays(source.text))
    assert "(a)^2 &= b" in first and "\\tag" not in first and "(c)^2 = d \\tag{7}" in second
    assert places(source) == ["cell 2, line 1", "cell 2, line 4"]


@pytest.mark.parametrize(
    "text",
    [
        '{"cells": [',
        "[]",
        '{"cells": [{"cell_type": "Markdown", "source": "$$1=2$$"}]}',
        '{"cells": [{"cell_type": "markdown", "source": 1}]}',
    ],
)
def test_a_damaged_notebook(project, text):
    assert refusal(write(project, {"a.ipynb": text})).code == "bad_document"


def test_a_long_pdf_reaches_each_role_in_pieces_of_ten_pages(project, no_page):
    write(project, {"a.pdf": numbered_pdf(21), "b.pdf": numbered_pdf(101)})
    play = Play("a.pdf", "alethic-check")
    names = ["pages-1-to-10.pdf", "pages-11-to-20.pdf", "pages-21-to-21.pdf"]
    assert all(list(job.reads) == names for job in play.jobs)
    parts = [
        pypdf.PdfReader(io.BytesIO((play.folder / "references/1" / name).read_bytes())) for name in names
    ]
    assert [page.extract_text() for part in parts for page in part.pages] == [
        f"x = {n}" for n in range(1, 22)
    ]
    assert "101 pages" in start("b.pdf", "alethic-check")["error"]["message"]


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.tex", paper("\\[a=a\\]\n\\includegraphics{f}"), "a.tex, line 3"),
        ("a.md", "$$a=a$$\n\n![](f.png)", "line 3"),
    ],
    ids=["LaTeX", "Markdown"],
)
def test_work_with_a_picture_is_never_said_to_stand(project, name, text, place):
    write(project, {name: text})
    play = Play(name, "alethic-check")
    page = play.read("output.html")
    assert all(
        f"1 picture or object was not read ({place})" in shown
        for shown in (play.output, play.result["text"], page)
    )
    assert "work stands" not in (play.output + play.result["text"] + page).lower()
    assert "from a.tex" not in page
