import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alethic_helpers.arguments.shell_words import typed_text
from alethic_helpers.arguments.skill_flags import parse_arguments
from alethic_helpers.datasets.graded_proofs import read_graded_proofs
from alethic_helpers.datasets.problem_sets import read_problems
from alethic_helpers.errors import AlethicError

FIRST, SECOND = "Prove that $|a|, b > 0$; be brief", "证明三角形的中线共点"
BOTH = [(FIRST, "--yes"), (SECOND, "")]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        problems, read.notes = read_problems(tmp_path / name, **options)
        return [problem.error or (problem.text, problem.flags) for problem in problems]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_table_as_people_save_it(read, encoding, separator):
    rows = [
        ["Problems"],
        ["Week 3, autumn"],
        [],
        ["No.", " PROBLEM ", "Flags", ""],
        ["1", f'"{FIRST}"', "--yes"],
    ]
    rows += [["", "", ""], ["2", SECOND]]
    assert read("set.csv", "\r\n".join(map(separator.join, rows)).encode(encoding)) == BOTH


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f'sep=;\n参数;题目\n\'--yes;"{FIRST}"\n参数;题目\n;{SECOND}'),
        ("a.jsonl", json.dumps({"Problem": FIRST, "flags": ["--yes"]}) + f'\n\n"{SECOND}"\n'),
        ("a.jsonl", f'```json\n# a remark\n{{"problem": "{FIRST}", "flags": "--yes"}}\n"{SECOND}"\n```\n'),
        ("a.json", json.dumps([{"question": FIRST, "options": "--yes"}, {"question": SECOND}], indent=1)),
        (
            "a.jsonl",
            json.dumps({"problem": FIRST, "flags": "--yes"}, indent=1) + f'\n{{"problem": "{SECOND}"}}',
        ),
        ("a.md", f"# Set\n\n| # | Problem | Flags |\n|-|-|-|\n| 1 | {FIRST} | `--yes` |\n| 2 | {SECOND} | |"),
        ("a.md", f"# Set\nDue Friday.\n## Problem 1\n{FIRST}\n\n**Flags:** `--yes`\n## Problem 2: {SECOND}"),
        ("a.md", f"## 1. {FIRST}\nFlags: --yes\n## 2\n\n{SECOND}"),
        ("a.md", f"---\ntitle: x\n---\n## Week 1\n1. {FIRST}\n   Flags: --yes\n## Week 2\n1) {SECOND}"),
        ("a.md", f"- [ ] {FIRST}\n  flags: --yes\n- {SECOND}"),
        ("a.md", f"{FIRST}\nFlags: --yes\n---\n{SECOND}\n\n---\n"),
        ("a.md", f"**Exercise 1.** {FIRST}\n\nFlags: --yes\n\n第2题 {SECOND}"),
    ],
)
def test_each_layout_gives_the_same_problems(read, name, text):
    assert read(name, text) == BOTH


def test_a_markdown_problem_keeps_its_formulas_and_its_parts(read):
    body = "Show\n$$\na\n- b\n=\nc\n$$\n\n1. for real a\n2. for complex a\n\n### Hint\nSquare it."
    assert read("a.md", f"## Squares\n{body}\n## Cubes\nAgain.") == [
        (f"Squares\n{body}", ""),
        ("Cubes\nAgain.", ""),
    ]
    assert read("a.md", "Prove:\n\n1. that\n\n$$x$$\n\n2. this") == [("that\n\n$$x$$", ""), ("this", "")]
    assert "line 1" in read.notes[0]


def test_in_one_column_a_comma_is_text(read):
    assert read("a.csv", f'Problem\n{FIRST}\n"two\nlines, ""quoted"""') == [
        (FIRST, ""),
        ('two\nlines, "quoted"', ""),
    ]


def test_a_workbook_with_a_title_other_sheets_and_text_that_excel_took_for_a_formula(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, state in (("Set", "visible"), ("Old", "hidden")):
        sheet = book.create_sheet(name)
        sheet.sheet_state = state
        for row in (
            ["Homework"],
            [],
            [None, "Question", "Flags", "Points"],
            [None, "=mc^2 is E", "=-p quick", 5],
        ):
            sheet.append(row)
    book.save(tmp_path / "made.xlsx")
    assert read("a.xlsx", (tmp_path / "made.xlsx").read_bytes()) == [("=mc^2 is E", "-p quick")]
    assert "'Sheet'" in read.notes[0] and "'Points'" in read.notes[1]


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("a.csv", 'id,problem\n1,"never closed\n2,good\n', "quotes"),
        ("a.csv", "id,problem\n1,for a, b\n2,good\n", "more cells"),
        ("a.csv", "id,problem\n1,\n2,good\n", "empty"),
        ("a.csv", "id,problem\n1,#NAME?\n2,good\n", "#NAME?"),
        ("a.jsonl", '{"problem": "cut\n{"problem": "good"}', "not a JSON object"),
        ("a.jsonl", '{"problem": "\\frac12"}\n{"problem": "good"}', "backslash"),
        ("a.jsonl", '{"problem": ["a"]}\n{"problem": "good"}', "not text"),
        ("a.jsonl", '{"thing": "a"}\n{"problem": "good"}', "'thing'"),
        pytest.param("a.jsonl", "[" * 100_000 + '\n{"problem": "good"}', "too deep", id="deep"),
        ("a.md", "|id|problem|\n|-|-|\n|1|a|b|\n|2|good|", "more cells"),
    ],
)
def test_one_bad_row_spoils_no_other(read, name, text, named):
    bad, good = read(name, text)
    assert named in bad and good == ("good", "")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.csv", "id,Aufgabe\n1,x", "unclear_column"),
        ("a.csv", "problem,statement\n1,x", "unclear_column"),
        ("a.csv", "Prove this\nProve that", "unclear_column"),
        ("a.md", "|a|b|\n|-|-|\n|1|2|", "unclear_column"),
        ("a.md", "Prove this.\n\nProve that.", "unclear_problems"),
        ("a.csv", "", "no_problem"),
        ("a.csv", "problem\n\n", "no_problem"),
        ("a.md", "# Title", "no_problem"),
        ("a.jsonl", '{"Aufgabe": "x"}', "no_problem"),
        ("a.xlsx", b"PK\x03\x04 cut off", "bad_workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "bad_workbook"),
        ("a.csv", b"\x89PNG\x00\x01\x02\xff", "not_text"),
    ],
)
def test_a_file_that_is_unclear_is_refused(read, name, content, code):
    with pytest.raises(AlethicError) as refusal:
        read(name, content)
    assert refusal.value.code == code


def test_the_column_can_be_named(read):
    assert read("a.csv", "problem,Title\n1,x", column="title") == [("x", "")]


@pytest.mark.parametrize(("name", "head", "row"), [("a.csv", "problem\n", "x\n"), ("a.md", "", "- x\n")])
def test_ten_thousand_problems_are_the_most(read, name, head, row):
    assert len(read(name, head + row * 10_000)) == 10_000
    with pytest.raises(AlethicError, match="over 10,000"):
        read(name, head + row * 10_001)


def test_a_grade_is_true_or_false_and_never_guessed(tmp_path):
    grades = [True, "FALSE", 1, "no", 5, None]
    lines = [json.dumps({"problem": "p", "proof": "q", "correct": grade}) for grade in grades]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    proofs, errors = read_graded_proofs(tmp_path / "a.jsonl")
    assert [proof.correct for proof in proofs] == [True, False, True, False]
    assert [error.split(":")[0] for error in errors] == ["line 5", "line 6"]


@settings(derandomize=True, deadline=None)
@given(st.text("ab \"'“”$\\=-\n", max_size=12), st.text("ab \"'“”$\\=-", max_size=12))
def test_a_shells_words_keep_their_bounds(middle, other):
    problem, constraint = f"a {middle}b", f"a {other}b"
    request = parse_arguments("math-proof", typed_text([f"--constraint={constraint}", problem, "--yes"]))
    assert (request.problem, request.config.constraints, request.config.yes) == (problem, [constraint], True)
