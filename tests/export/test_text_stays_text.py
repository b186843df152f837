import re
import zipfile

import pytest

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.page import Mark, Page, Review
from tests.export.support import ENDINGS, exported, main_element, text_of


def everywhere(text):
    return Page(
        title=text,
        status="solved",
        problem=text,
        body=f"{text}\n\n$$x$$",
        evidence={1: [Mark("refuted", text)]},
        notes=[text],
        issues=[text],
        reviews=[Review(text, text, None, text)],
    )


@pytest.fixture
def active(tmp_path):
    """Each format's ways to run or include something, all pointed at one file of the test's own."""
    file = tmp_path / "private.txt"
    file.write_text("CONTENTS")
    name = file.as_posix()
    return rf"""a<b and c>d

<script>document.title = 1</script>

<img src="{name}" onerror="x()"> [click](javascript:x()) <javascript:x()> ![picture]({name}) [local](file://{name})

\input{{{name}}} \write18{{x}} #read("{name}") "; #panic() ]

$\input{{{name}}}$ $\text{{\input{{{name}}}}}$ $\inp\color{{a}}ut x$ $\text{{^^5cinput x}}$ $\text{{") #panic() ("}}$
$\begin{{array}}{{@{{\input x}}c}} a \end{{array}}$ $\text{{</math><script>}}$ $$y \tag{{\input{{{name}}}}}$$

```{{=latex}}
\end{{verbatim}}\input{{{name}}}
```
"""


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_is_run_or_included(tmp_path, active, ending):
    path, warnings = exported(everywhere(active), tmp_path, ending)
    text = text_of(path)
    for kept in ("a<bandc>d", "<script>document.title=1</script>", "javascript:x()", r"\write18", "#panic()"):
        assert kept in text
    assert "CONTENTS" not in text
    assert any("not included" in warning for warning in warnings)
    if ending == ".html":
        assert not {"script", "img", "a"} & {element.tag for element in main_element(path).iter()}
        assert "<script" not in path.read_text(encoding="utf-8")
    elif ending == ".tex":
        live = re.sub(r"(?s)\\begin\{verbatim\}.*?\\end\{verbatim\}", "", path.read_text(encoding="utf-8"))
        assert not re.search(r"\\(input|write|include|href)|\^\^", live)
    elif ending == ".docx":
        with zipfile.ZipFile(path) as archive:
            assert not any(b'TargetMode="External"' in archive.read(name) for name in archive.namelist())
            assert not any("media" in name for name in archive.namelist())
    else:
        assert b"/URI" not in path.read_bytes()


@pytest.mark.parametrize("ending", ENDINGS)
def test_control_characters_do_not_spoil_the_file(tmp_path, ending):
    assert "end" in text_of(exported(everywhere("a\x00\x1b\f\ud800&#1; $x\x07$ end"), tmp_path, ending)[0])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("m*g*h and [A, B](t)", "m*g*hand[A,B](t)"),
        ("##\xa0Heading\n\n-\xa0item", "Headingitem"),
        ("It costs $5 and $6.", "Itcosts$5and$6."),
        ("---\ntitle: kept\n---\n\ntext", "title:kepttext"),
        ("**证明。**显然", "证明。显然"),
        ("**$x$** `a<b` \\<i>", "xa<b<i>"),
    ],
)
def test_prose_survives(tmp_path, body, expected):
    assert text_of(exported(Page(body=body), tmp_path, ".html")[0]) == expected


def test_a_web_link_stays_a_link(tmp_path):
    page = main_element(exported(Page(body="[a](https://example.org/a?b=1)"), tmp_path, ".html")[0])
    assert page.find(".//a").get("href") == "https://example.org/a?b=1"


def test_dashes_under_a_formula_are_a_rule(tmp_path):
    page = main_element(exported(Page(body="So\n$$x$$\n---\nNext"), tmp_path, ".html")[0])
    assert [child.tag for child in page] == ["p", "div", "hr", "p"]


def test_an_open_fence_in_the_problem_does_not_swallow_the_rest(tmp_path):
    page = main_element(
        exported(Page(problem="```\ncode", body="*body*", issues=["*issue*"]), tmp_path, ".html")[0]
    )
    assert [each.text for each in page.iter("em")] == ["body", "issue"]


def test_endless_nesting_is_a_clear_error(tmp_path):
    with pytest.raises(AlethicError, match="too deeply"):
        exported(Page(body=">" * 3000 + " a"), tmp_path, ".html")
