from dataclasses import replace

import pytest

from alethic_helpers.notation.markdown import find_displays
from alethic_helpers.reports.export.page import Mark, Page
from tests.export.samples import CHINESE, DERIVATION, TEXTBOOK, UNSOLVED
from tests.export.support import chromium, exported

DISPLAYS = """[...document.querySelectorAll('.display')].map(display => {
  const box = name => display.querySelector(name).getBoundingClientRect().toJSON();
  return {formula: box('math'), row: box('.equation'), marks: box('.evidence'),
          latex: display.querySelector('math').getAttribute('alttext'),
          said: display.querySelector('.evidence').innerText};
})"""
SUM = "+".join(f"x_{{{index}}}" for index in range(60))
WIDE = Page(
    status="false_premise",
    title="W" * 90,
    problem=f"Inline ${SUM}$, and https://example.org/{'long' * 40}",
    body=f"$${SUM} \\tag{{1}}$$\n\n- - $\\frac{{{SUM}}}{{2}}$.\n\n$$\\nosuch {SUM}$$\n\n"
    f"|{'column|' * 20}\n|{'-|' * 20}\n\n```\n{'code ' * 60}\n```",
    evidence={1: [Mark("refuted", "9" * 200), Mark("assumed", "y" * 60)]},
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.mark.parametrize(("width", "media"), [(1100, "screen"), (700, "print"), (400, "screen")])
def test_each_mark_stands_by_its_own_equation(browser, tmp_path, width, media):
    formulas = find_displays(DERIVATION.body)
    evidence = {number: [Mark("assumed", f"reason {number}.")] for number in range(1, len(formulas) + 1)}
    path, _ = exported(replace(DERIVATION, evidence=evidence), tmp_path, ".html")
    browser.open(path, width, media)
    displays = browser.value(DISPLAYS)
    for number, (display, formula) in enumerate(zip(displays, formulas, strict=True), 1):
        row, marks = display["row"], display["marks"]
        assert display["latex"] in formula.latex
        assert f"reason {number}." in display["said"]
        assert marks["right"] <= width
        if width > 400:
            assert marks["left"] >= row["right"]
            assert row["top"] < (marks["top"] + marks["bottom"]) / 2 < row["bottom"]
        else:
            assert -1 < marks["top"] - row["bottom"] < 8


def test_formulas_are_laid_out_in_the_embedded_font(browser, tmp_path):
    browser.open(exported(DERIVATION, tmp_path, ".html")[0], 1100)
    assert browser.value("[...document.fonts].map(font => font.status)") == ["loaded"]
    fractions = browser.value(
        "[...document.querySelectorAll('mfrac')].map(f => [...f.children].map(c => c.getBoundingClientRect().toJSON()))"
    )
    assert len(fractions) == DERIVATION.body.count(r"\frac")
    assert all(top["width"] > 0 and top["bottom"] <= bottom["top"] for top, bottom in fractions)
    heights = "[...document.querySelectorAll('mo')].filter(m => m.textContent == '(').map(m => m.getBoundingClientRect().height)"
    assert max(browser.value(heights)) > 2 * min(browser.value(heights))  # `\left(` has grown


@pytest.mark.parametrize("page", [DERIVATION, UNSOLVED, CHINESE, TEXTBOOK, WIDE])
def test_a_phone_needs_no_sideways_scroll_and_no_network(browser, tmp_path, page):
    path, _ = exported(page, tmp_path, ".html")
    assert browser.open(path, 400) == [path.as_uri()]
    assert browser.value("document.documentElement.scrollWidth") <= 400


def test_the_start_of_a_wide_formula_is_in_view(browser, tmp_path):
    browser.open(exported(WIDE, tmp_path, ".html")[0], 400)
    assert browser.value("document.querySelector('.display mi').getBoundingClientRect().left") >= 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_status_is_legible_and_has_a_sign_of_its_own(browser, tmp_path, scheme):
    browser.open(exported(UNSOLVED, tmp_path, ".html")[0], 1100, scheme=scheme)
    paper = luminance(browser.value("getComputedStyle(document.body).backgroundColor"))
    assert (paper < 0.1) == (scheme == "dark")
    badges = browser.value(
        "[...document.querySelectorAll('.status .badge')].map(b => [b.firstChild.innerText, getComputedStyle(b).color])"
    )
    assert len({sign for sign, _ in badges}) == 6
    for _, colour in badges:
        darker, lighter = sorted([paper, luminance(colour)])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5  # WCAG AA


def luminance(colour):
    channels = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in colour[4:-1].split(","))
    return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
