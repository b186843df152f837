import io
import json

import pytest

from alethic_helpers.cli import run
from alethic_helpers.reports.check_table import ProgressBar


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.md").write_text("Text\n\n$$x + x = 2x \\tag{1}$$\n\n$$2 + 2 = 5$$\n", encoding="utf-8")
    (tmp_path / "a.claims").write_text("symbol x : real\n1 : identity\n@2 : identity\n", encoding="utf-8")
    (tmp_path / "mild.claims").write_text(
        "symbol x : real\n1 : identity\n@2 : given\nconclusion : @2", encoding="utf-8"
    )
    return tmp_path


def test_check_finds_the_claims_beside_the_document(folder, capsys):
    assert run(["check", "a.md", "--json"]) == 1
    links = json.loads(capsys.readouterr().out)["links"]
    assert [
        [link[key] for key in ("display", "tag", "link", "line", "status", "detail")] for link in links
    ] == [
        [1, "1", 1, 3, "proved", ""],
        [2, None, 1, 5, "refuted", "the left side is 4, the right side is 5"],
    ]


def test_check_prints_a_table_and_what_the_conclusion_rests_on(folder, capsys):
    assert run(["check", "a.md", "--claims", "mild.claims"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        " LINE  LINK  STATUS     FORMULA",
        "    3  1/1   proved     x+x = 2x",
        "    5  @2/1  assumed    2+2 = 5",
        "",
        "2 links: 1 proved, 0 tested, 1 assumed, 0 unchecked, 0 refuted.",
        "The conclusion's chain is broken at @2/1.",
        "The conclusion rests on:",
        "  @2/1 (line 5), assumed: given",
    ]


@pytest.mark.parametrize("arguments", [["missing.md"], ["a.md", "--claims", "missing.claims"]])
def test_a_missing_file_is_an_error(folder, capsys, arguments):
    assert run(["check", *arguments, "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "file_not_found"


def test_compare_math_names_what_changed(folder, capsys):
    (folder / "b.md").write_text("$$x - x = 2x$$ $$2+2=5$$", encoding="utf-8")
    assert run(["compare-math", "a.md", "a.md"]) == 0
    capsys.readouterr()
    assert run(["compare-math", "a.md", "b.md", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["lost"] == [{"line": 3, "latex": "x+x = 2x"}]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_progress_bar_is_for_terminals(is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    with ProgressBar(stream, delay=0) as bar:
        bar.show(1, 2)
    assert ("1/2" in stream.getvalue()) == is_terminal
