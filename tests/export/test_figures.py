"""Figures in each format, and handouts."""

import base64
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import pypdf
import pytest

from alethic_helpers.reports.export import export
from alethic_helpers.reports.export.figures import Svg
from alethic_helpers.reports.export.page import Figure, Mark, Page
from tests.export.samples import DERIVATION, UNSOLVED
from tests.export.support import ENDINGS, squeezed, text_of
from tests.formulas.support import FALL, FALL_CLAIMS, FALL_PLOT, page_of
from tests.support.play import Play, call, with_claims

TRIANGLE = Svg(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60"><path d="M5 55H85L30 5Z" fill="none" stroke="black"/>'
    '<text x="2" y="50">A</text></svg>'
)


def pictures(path):
    if path.suffix == ".html":
        found = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)"', path.read_text(encoding="utf-8"))
        return sum(b"<path" in base64.b64decode(one) for one in found)
    if path.suffix == ".tex":
        names = re.findall(r"\\includegraphics\[.*?\]\{(.*?)\}", path.read_text(encoding="utf-8"))
        return sum(len(pypdf.PdfReader(path.with_name(name)).pages) for name in names)
    if path.suffix == ".pdf":  # each is tagged, for those who cannot see it
        reader = pypdf.PdfReader(path)
        objects = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
        return sum(isinstance(one, dict) and one.get("/S") == "/Figure" for one in objects)
    with zipfile.ZipFile(path) as archive:
        return sum(archive.read(name).startswith(b"\x89PNG") for name in archive.namelist())


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_plot_and_a_drawing_stand_after_their_displays(tmp_path, ending):
    page = page_of(FALL, FALL_CLAIMS + FALL_PLOT + "plot 3 : t from 0 to 1\n")
    figures = [
        Figure("A triangle <b> #1 \\input{x}.", TRIANGLE, after=2, width=5),
        Figure("None.", Svg("<svg")),
    ]
    path = tmp_path / f"out{ending}"
    warnings = export(replace(page, figures=figures if ending in (".tex", ".docx") else figures[:1]), path)
    assert "line 13 of the claims is left out: $b$ has no value" in warnings[0]
    assert len(warnings) == (2 if ending in (".tex", ".docx") else 1)
    assert pictures(path) == 2
    said = text_of(path)
    order = [
        "Figure1.",
        "Atriangle",
        "Thesolutionis",
        "whichisfreefall",
        "Figure2.",
        "Values",
        "Afterwards",
        "isleftout",
    ]
    assert sorted(order, key=said.index) == order


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_handout_has_the_text_its_figures_and_one_line(tmp_path, ending):
    page = replace(
        DERIVATION, chain="tested", notes=["A private note."], figures=[Figure("A triangle.", TRIANGLE)]
    )
    whole, clean = (tmp_path / f"{name}{ending}" for name in ("whole", "clean"))
    export(page, whole)
    export(page, clean, clean=True)
    assert pictures(clean) == 1 and "SOLVED:Independentreviewacceptedthistext." in text_of(clean)
    assert "someonlybytesting" in text_of(clean)
    for part in ("confidence", "Reviews", "Therun", "Aprivatenote", "assumed", "Whatthemarksmean"):
        assert part.lower() in text_of(whole).lower() and part.lower() not in text_of(clean).lower()


@pytest.mark.parametrize(
    ("page", "said"),
    [
        (UNSOLVED, "Do not rely on it"),
        (Page(body="Text."), "No machine has checked its steps. No reviewer"),
        (
            Page(body="Text.", status="solved", chain="broken", headline="It is broken at (3)."),
            "broken at (3)",
        ),
        (Page(body="$$x$$", chain="proved", evidence={1: [Mark("refuted")]}), "It refuted a step"),
    ],
)
def test_a_handouts_line_is_honest(tmp_path, page, said):
    export(page, tmp_path / "out.html", clean=True)
    assert squeezed(said) in text_of(tmp_path / "out.html")


def test_a_session_has_its_plot_under_the_numbers_of_the_formatted_text(project):
    renumbered = FALL.replace("{4}", "{14}").replace("{3}", "{13}")
    play = Play("A fall", generator=with_claims(FALL, FALL_CLAIMS + FALL_PLOT), beautifier=renumbered)
    page = play.folder / "output.html"
    assert pictures(page) == 1 and squeezed("from equation (13)") in text_of(page)
    assert call("export", play.folder, "--clean", "-o", "handout.html") == (0, "Wrote handout.html\n")
    assert pictures(project / "handout.html") == 1 and squeezed("A machine proved each step") in text_of(
        project / "handout.html"
    )
    assert call("export", play.folder, "-o", "fall.py")[0] == 0
    assert "equation (13), is proved" in (project / "fall.py").read_text(encoding="utf-8")


def test_a_file_with_its_claims_makes_a_handout(project):
    (project / "fall.md").write_text(FALL)
    (project / "fall.claims").write_text(FALL_CLAIMS + FALL_PLOT)
    assert call("export", "fall.md", "--clean", "-o", "fall.html")[0] == 0
    assert pictures(project / "fall.html") == 1 and squeezed("No reviewer has judged it") in text_of(
        project / "fall.html"
    )


def test_without_matplotlib_the_page_is_still_written(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "alethic_helpers.formulas.drawing", raising=False)
    (warning,) = export(page_of(FALL, FALL_CLAIMS + FALL_PLOT), tmp_path / "out.html")
    assert "add plot" in warning and squeezed("add plot") in text_of(tmp_path / "out.html")


def test_a_page_with_no_plot_loads_no_mathematics(tmp_path):
    script = f"""
import pathlib, sys
from alethic_helpers.checker.report import CheckReport
from alethic_helpers.reports.export import export
from alethic_helpers.reports.export.page import Page, Source
export(Page(body="Text.", source=Source({FALL!r}, {FALL_CLAIMS!r}, CheckReport(()))), pathlib.Path(sys.argv[1]))
print(*sys.modules)"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "out.html"], capture_output=True, text=True, check=True
    )
    assert not {"matplotlib", "numpy", "pint", "flint"} & set(done.stdout.split())
