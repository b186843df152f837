import os
import subprocess
import sys

import pytest

from alethic_helpers.cli import run
from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export import pandoc, to_html
from tests.export.support import text_of


@pytest.fixture(autouse=True)
def note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "note.md"
    path.write_text("# Note\n\nSo $\\nosuch$.\n", encoding="utf-8")
    return path


def refused(capsys, *arguments):
    assert run(["export", *arguments]) == 2
    return capsys.readouterr().err


def test_it_names_the_file_and_prints_warnings(tmp_path, capsys):
    assert run(["export", "note.md", "-o", "new/笔记.HTML"]) == 0
    printed = capsys.readouterr()
    assert "笔记.HTML" in printed.out and "Warning:" in printed.err and r"\nosuch" in printed.err
    assert "<h1>Note</h1>" in (tmp_path / "new" / "笔记.HTML").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_chinese_file_from_windows(tmp_path, note, encoding):
    note.write_bytes("证明如下：\r\n$$\r\nx\r\n$$\r\n".encode(encoding))
    assert run(["export", "note.md", "-o", "out.html"]) == 0
    assert text_of(tmp_path / "out.html") == "证明如下：x"
    assert 'lang="zh-CN"' in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_an_unknown_ending_lists_the_four(capsys):
    assert ".html, .pdf, .tex or .docx" in refused(capsys, "note.md", "-o", "out.odt")


def test_the_source_is_never_overwritten(note, capsys):
    before = note.read_bytes()
    os.link(note, "same.tex")
    for source, target in (("note.md", "note.md"), ("same.tex", "./same.tex"), ("note.md", "same.tex")):
        assert "another name" in refused(capsys, source, "-o", target)
    assert note.read_bytes() == before


@pytest.mark.parametrize(("content", "cause"), [(b" \n", "empty"), (b"\x89PNG\x00\x01\x02\xff", "not text")])
def test_what_is_no_document_is_refused(note, capsys, content, cause):
    note.write_bytes(content)
    assert cause in refused(capsys, "note.md", "-o", "out.html")


@pytest.mark.parametrize("source", ["paper.tex", "paper.pdf"])
def test_another_format_is_not_misread_as_markdown(tmp_path, capsys, source):
    (tmp_path / source).write_text("\\documentclass{article}\n" if source == "paper.tex" else "%PDF-1.4\n")
    assert "not Markdown" in refused(capsys, source, "-o", "out.html")


def test_a_failure_leaves_the_old_file(tmp_path, capsys, monkeypatch):
    def fail(document):
        raise AlethicError("pandoc_failed", "It broke.")

    (tmp_path / "out.html").write_text("old")
    monkeypatch.setattr(to_html, "write", fail)
    assert "It broke." in refused(capsys, "note.md", "-o", "out.html")
    assert (tmp_path / "out.html").read_text() == "old"


def test_a_missing_package_names_the_extra(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    monkeypatch.delitem(sys.modules, "alethic_helpers.reports.export.to_pdf", raising=False)
    assert "[typeset]" in refused(capsys, "note.md", "-o", "out.pdf")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_pandoc_3_on_the_path_is_used_only_where_ours_is_missing(tmp_path, monkeypatch):
    program, find = tmp_path / "pandoc", pandoc.program.__wrapped__
    program.write_text("#!/bin/sh\necho pandoc 3.1.1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "pypandoc" in find()
    monkeypatch.setattr(pandoc, "package_folder", lambda name: tmp_path)
    assert find() == str(program)
    program.write_text("#!/bin/sh\necho pandoc 2.17.1\n")
    with pytest.raises(ModuleNotFoundError):
        find()


def test_the_page_is_cheap_to_import():
    script = "import sys, alethic_helpers.reports.export.page; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "click", "typst", "uharfbuzz", "subprocess"} & set(loaded.split())
