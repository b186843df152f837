"""Whole results in both browsers. With `--basetemp DIR`, the screenshots and printouts stay in DIR/results0."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from alethic_helpers.reports.export import export
from alethic_helpers.reports.export.page import Mark, Page
from tests.export.firefox import firefox
from tests.export.results import ANSWERS, RESULTS
from tests.export.support import chromium, need, text_of
from tests.export.test_browser import luminance
from tests.support.play import call

SUM = "+".join(f"x_{{{index}}}" for index in range(24))
# Each formula ends in a number that nothing else has, so that its end can be looked for on paper.
WIDE = Page(
    body=f"$${SUM}+{SUM} = 9001 \\tag{{1}}$$\n\n$$\\boxed{{y = \\frac{{{SUM}+9002}}{{2}}}} \\tag{{2}}$$\n\n"
    f"$$\\begin{{aligned}} a &= b \\\\ &= \\left({SUM}+9003\\right) \\end{{aligned}}$$\n\n"
    f"- Inline, ${SUM}+{SUM}+9004$, and $\\sqrt{{{SUM}+9005}}$.",
    evidence={1: [Mark("proved", statement=[f"then  \\left({SUM}+9006\\right) = 1"])]},
)
CUT_OFF = """(document.querySelectorAll('details').forEach(one => one.open = true),
  [...document.querySelectorAll('math, svg')].filter(one => {
    const room = (one.closest('.formula') ?? document.documentElement).getBoundingClientRect();
    const boxes = [one, ...one.children].map(part => part.getBoundingClientRect()).filter(box => box.width);
    return boxes.some(box => box.left < room.left - 1 || box.right > room.right + 1);
  }).map(one => one.textContent))"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, plays = tmp_path_factory.mktemp("results").resolve(), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("ALETHIC_PACK", raising=False)
        for name, play in RESULTS.items():
            plays[name] = play()
            shutil.copy(plays[name].result["page"], f"{name}.html")
    export(WIDE, folder / "wide.html")
    return folder, plays


@pytest.fixture(scope="module", params=["chromium-light", "chromium-dark", "firefox-light", "firefox-dark"])
def opened(request, results, tmp_path_factory):
    """Opens a result by name; returns the browser, and the start of a name for what is kept."""
    program, scheme = request.param.split("-")
    profile, is_firefox = tmp_path_factory.mktemp("profile"), program == "firefox"
    with firefox(profile, scheme) if is_firefox else chromium(profile) as browser:

        def open_result(name, width):
            options = {} if is_firefox else {"scheme": scheme, "media": ""}
            browser.open(results[0] / f"{name}.html", width, **options)
            return browser, results[0] / f"{name}-{request.param}"

        yield open_result


@pytest.mark.parametrize("name", [*RESULTS, "wide"])
def test_nothing_is_cut_off_and_the_headline_is_on_the_first_screen(opened, name):
    for width in (400, 1280):
        browser, kept = opened(name, width)
        paper = luminance(browser.value("getComputedStyle(document.body).backgroundColor"))
        assert (paper < 0.1) == kept.name.endswith("dark")
        if name != "wide":
            assert browser.value("document.querySelector('.headline').getBoundingClientRect().bottom") < 400
        Path(f"{kept}-{width}.png").write_bytes(browser.screenshot())
        assert browser.value(CUT_OFF) == []
        assert browser.value("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("opened", ["chromium-dark", "firefox-dark"], indirect=True)
def test_a_printout_has_every_formula_to_its_end_and_each_statement(opened):
    program = need(shutil.which("pdftotext"), "poppler-utils")
    expected = {name: ["What is taken on trust", "then"] for name in ("proved", "broken", "refuted")}
    # Not all of the Chinese in Firefox's PDF can be read back as text.
    expected |= {"chinese": ["SOLVED"], "hints": ["very heavy"]}
    expected["wide"] = [str(number) for number in range(9001, 9007)]
    for name, parts in expected.items():
        browser, kept = opened(name, 1280)
        kept.with_suffix(".pdf").write_bytes(browser.printed())
        # Only what lies on the sheet, left of its right margin.
        command = [
            program,
            "-raw",
            "-x",
            "0",
            "-y",
            "0",
            "-W",
            "572",
            "-H",
            "842",
            kept.with_suffix(".pdf"),
            "-",
        ]
        text = "".join(subprocess.run(command, capture_output=True, check=True).stdout.decode().split())
        assert [part for part in parts if part.replace(" ", "") not in text] == []


def test_the_keyboard_leads_from_a_step_to_its_premise_and_its_statement(opened):
    browser, _ = opened("proved", 1280)

    def tab_to(selector):
        for _ in range(20):
            browser.press("Tab")
            if browser.value(f"document.activeElement.matches('{selector}')"):
                return browser.press("Enter")
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#step-2 summary")
    assert browser.value("document.querySelector('#step-2 .statement').checkVisibility()")
    assert not browser.value("document.querySelector('#step-5 .statement').checkVisibility()")
    tab_to("#step-5 .mark a")
    assert browser.value("document.querySelector(':target .number').innerText") in ("(2)", "(3)", "(4)")


@pytest.mark.parametrize(
    ("name", "chain"),
    [
        ("proved", "proved"),
        ("broken", "broken"),
        ("refuted", "broken"),
        ("chinese", "proved"),
        ("hints", "broken"),
    ],
)
def test_each_page_has_its_chain_no_script_and_no_dead_link(results, name, chain):
    play = results[1][name]
    page = play.read("output.html")
    assert play.result["chain"] == chain
    assert "<script" not in page
    targets = set(re.findall(r'href="#([^"]+)"', page))
    assert targets and targets <= set(re.findall(r' id="([^"]+)"', page))


def test_the_picture_runs_from_the_laws_down_to_the_conclusion(results):
    picture = re.search("<svg.*</svg>", results[1]["broken"].read("output.html"))[0]
    boxes = re.findall(r'href="#step-(\d)" class="([a-z ]+)".*? y="(\d+)"', picture)
    tones, down = ({int(box[0]): box[column] for box in boxes} for column in (1, 2))
    assert tones == {1: "assumed", 2: "unchecked", 3: "assumed", 4: "assumed", 5: "proved", 6: "proved end"}
    assert int(down[1]) < int(down[2]) < int(down[5]) < int(down[6])


def test_a_review_with_hints_gives_nothing_away_and_shows_nothing_internal(results):
    play = results[1]["hints"]
    assert all(answer in play.read("solution.claims") for answer in ("ANSWER", "4711"))
    page = play.read("output.html").partition("<main>")[2]
    assert "line 12" in play.result["headline"]
    for text in (page, play.output, play.result["text"], call("check", play.folder, "--json")[1]):
        assert [answer for answer in ANSWERS if answer in text] == []


@pytest.mark.parametrize("ending", [".pdf", ".tex", ".docx"])
def test_every_export_has_the_headline_and_the_list(results, tmp_path, ending):
    target = tmp_path / f"out{ending}"
    assert call("export", results[1]["broken"].folder, "-o", target) == (0, f"Wrote {target}\n")
    text = text_of(target)
    for part in ("equation(2)isunchecked", "Whatistakenontrust", "Conditionsdeclared", "from(1)"):
        assert part in text
