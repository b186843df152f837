import re
from dataclasses import replace

import pytest

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.reports.export import typst_markup
from alethic_helpers.reports.export.page import Mark, Page
from tests.export.samples import CHINESE, CORPUS, DERIVATION, TEXTBOOK, UNSOLVED, corpus
from tests.export.support import (
    ENDINGS,
    MATH,
    WORD,
    exported,
    main_element,
    need_chinese_font,
    squeezed,
    text_of,
    word_part,
)

every_format = pytest.mark.parametrize("ending", ENDINGS)


@every_format
def test_the_corpus_is_typeset_with_every_formula_and_number(tmp_path, ending):
    if ending == ".pdf":
        need_chinese_font()
    names = sorted(CORPUS)
    assert len(names) == 15
    body = "\n\n".join(map(corpus, names))
    path, warnings = exported(Page(body=body), tmp_path, ending)
    assert warnings == []
    count, tags = len(find_formulas(body)), re.findall(r"\\tag\{(\d+)\}", body)
    if ending == ".html":
        assert len(main_element(path).findall(".//math[@alttext]")) == count
    elif ending == ".docx":
        assert len(word_part(path).findall(f".//{MATH}oMath")) == count
    elif ending == ".tex":
        assert len(find_formulas(text_of(path))) == count
    form, text = r"\tag{%s}" if ending == ".tex" else "(%s)", text_of(path)
    for tag in set(tags):
        assert text.count(form % tag) >= tags.count(tag)


@every_format
def test_the_parts_of_a_result_come_in_order(tmp_path, ending):
    path, warnings = exported(UNSOLVED, tmp_path, ending)
    parts = [
        "UNSOLVED",
        "0.90",
        "1 refuted",
        "falls from rest",
        "Take downward",
        "assumed",
        "second law with",
    ]
    parts += [
        "the left side is 1.3333",
        "out of time",
        "wrong sign",
        "Verifier",
        "refuted by machine",
        "delivered",
    ]
    assert re.search(".*".join(re.escape(squeezed(part)) for part in parts), text_of(path))
    assert warnings == []


@every_format
def test_chinese_has_chinese_labels(tmp_path, ending):
    if ending == ".pdf":
        need_chinese_font()
    path, warnings = exported(CHINESE, tmp_path, ending)
    assert re.search("已解决.*题目.*错位相减.*归纳假设.*审查意见.*最终文稿", text_of(path))
    assert warnings == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_status_is_worded_apart(tmp_path, language):
    pages = [
        Page(body="x", language=language, status=status, own_work=own_work)
        for status in ("solved", "unsolved", "false_premise", "stopped")
        for own_work in (False, True)
    ]
    assert len({text_of(exported(page, tmp_path, ".html")[0]) for page in pages}) == len(pages)


def test_a_confidence_is_not_rounded_up_to_the_threshold(tmp_path):
    assert "0.899" in text_of(
        exported(Page(body="x", status="unsolved", confidence=0.899), tmp_path, ".html")[0]
    )


def test_a_plain_file_gets_no_status_and_no_marks(tmp_path):
    assert text_of(exported(Page(body="So $$x$$"), tmp_path, ".html")[0]) == "Sox"


def test_marks_follow_the_checkers_count_of_displays(tmp_path):
    body = "`$$code$$`\n\n```\n$$code$$\n```\n\n> $$\n> a\n> $$\n\n    $$b$$\n\n**bold $$c$$**\n\n|h|\n|-|\n|$$|d|$$|\n\n$$e$$"
    evidence = {number: [Mark("assumed", f"of {name}")] for number, name in enumerate("abcd", 1)}
    path, warnings = exported(
        Page(body=body, problem="$$p$$", evidence={**evidence, 9: []}), tmp_path, ".html"
    )
    displays = [
        squeezed("".join(each.itertext())) for each in main_element(path).iterfind(".//*[@class='display']")
    ]
    assert displays == ["p", "a△assumedofa", "b△assumedofb", "c△assumedofc", "|d|△assumedofd", "e?unchecked"]
    assert len(warnings) == 1 and "display 9" in warnings[0]


def test_a_mixed_display_says_which_link_has_which_mark(tmp_path):
    marks = [Mark("proved"), Mark("proved"), Mark("refuted", "at x = 1"), Mark("proved")]
    text = text_of(exported(Page(body="$$a=b=c=d=e$$", evidence={1: marks}), tmp_path, ".html")[0])
    assert squeezed("proved links 1–2, 4") in text
    assert squeezed("refuted link 3: at x = 1") in text


def test_latex_is_a_whole_document_with_the_authors_formulas(tmp_path):
    latex = exported(TEXTBOOK, tmp_path, ".tex")[0].read_text(encoding="utf-8")
    assert latex.startswith(r"\documentclass") and latex.endswith("\\end{document}\n")
    assert r"\title{The simple pendulum}" in latex
    assert r"\ddot\theta &= -\frac{g}{\ell}\,\theta , \tag{3} \\" in latex
    for name in (
        "setup",
        "assumption",
        "approximation",
        "result",
        "interpretation",
        "limitingcase",
        "remark",
    ):
        assert rf"\newenvironment{{{name}}}" in latex and rf"\begin{{{name}}}" in latex
    assert "where a dot" in latex.partition(r"\begin{assumption}")[2].partition(r"\end{assumption}")[0]
    assert "ctex" not in latex


def test_latex_is_taught_the_characters_that_it_lacks(tmp_path):
    path, warnings = exported(Page(body="β⁴ ≤ 1 𓀀，$x 当 \\text{a_b}$"), tmp_path, ".tex")
    latex = path.read_text(encoding="utf-8")
    for line in (
        r"{β}{\ensuremath{\beta}}",
        r"{⁴}{\ensuremath{{}^{4}}}",
        "{ctex}",
        r"$x \text{当} \text{a\_b}$",
    ):
        assert line in latex
    assert len(warnings) == 1 and "U+13000" in warnings[0]


def test_word_defines_every_style_that_it_uses(tmp_path):
    path, _ = exported(
        replace(DERIVATION, body=TEXTBOOK.body + "\n> `a` [b](https://example.org)\n\n    c"),
        tmp_path,
        ".docx",
    )
    used = {each.get(f"{WORD}val") for each in word_part(path).iter() if each.tag.endswith("Style")}
    assert {"Evidence", "Result", "StatusProved", "Heading1"} <= used
    assert used <= {style.get(f"{WORD}styleId") for style in word_part(path, "word/styles.xml")}
    assert "SOLVED" in "".join(word_part(path, "word/footer1.xml").itertext())


def test_word_equations_are_whole_for_libreoffice_too(tmp_path):
    body = r"$$\begin{aligned} a &= \sum_k (k-1) + 2 \\ &= b \end{aligned}$$"
    document = word_part(exported(Page(body=body), tmp_path, ".docx")[0])
    assert "".join(document.find(f".//{MATH}nary/{MATH}e").itertext()) == "(k−1)"
    assert ["".join(cell.itertext()) for cell in document.findall(f".//{MATH}mr")[1]] == [
        "\u200b",
        "\u200b=b",
    ]


@pytest.fixture
def no_system_fonts(monkeypatch):
    import typst

    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: fonts)


@pytest.mark.parametrize("page", [CHINESE, Page(body="$x_中$")])
def test_a_missing_chinese_font_is_an_error(tmp_path, no_system_fonts, page):
    with pytest.raises(AlethicError, match="fonts-noto-cjk"):
        exported(page, tmp_path, ".pdf")
    assert list(tmp_path.iterdir()) == []


def test_another_missing_glyph_is_named_not_boxed(tmp_path, no_system_fonts):
    path, warnings = exported(replace(UNSOLVED, problem="Done 🎉"), tmp_path, ".pdf")
    assert len(warnings) == 1 and "U+1F389" in warnings[0]
    assert "U+1F389" in text_of(path)


def test_a_formula_that_typst_refuses_is_shown_as_source(tmp_path, monkeypatch):
    convert = typst_markup.to_typst
    monkeypatch.setattr(
        typst_markup, "to_typst", lambda math: "nosuch" if "q" in math.itertext() else convert(math)
    )
    path, warnings = exported(Page(body="$a$ $b$ $q^2$ $$c$$"), tmp_path, ".pdf")
    assert len(warnings) == 1 and "$q^2$" in warnings[0]
    assert "$q^2$" in text_of(path) and "$a$" not in text_of(path)
