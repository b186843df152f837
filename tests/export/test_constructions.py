"""The figure of a construction, and the marks of formulas in sentences."""

from itertools import combinations
from pathlib import Path

import pytest

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.formulas.sheet import Sheet
from alethic_helpers.formulas.sketches import Sketcher, distance
from alethic_helpers.formulas.svg import label_places, scaled
from tests.export.support import text_of
from tests.export.test_figures import pictures
from tests.support.play import Play, call, review

PROOFS = Path(__file__).parent.parent / "checks/corpus/proofs"


def sketch_of(name):
    texts = (
        (PROOFS / name / file).read_text(encoding="utf-8") for file in ("solution.md", "solution.claims")
    )
    return Sketcher.of(Sheet(*texts, CheckReport(())).library).best()


@pytest.mark.parametrize("name", ["altitudes", "bisector", "medians", "pyramid", "two_circles"])
def test_labels_touch_neither_each_other_nor_a_line(name):
    sketch = scaled(sketch_of(name))[0]
    places = label_places(sketch).values()
    assert min(abs(a - b) for a, b in combinations(places, 2)) > 17
    assert min(distance(one, start, end) for one in places for start, end, _ in sketch.segments) > 5


def test_the_far_edges_of_a_solid_are_dashed():
    sketch = sketch_of("pyramid")
    names = {place: name for name, place in sketch.points.items()}
    hidden = {"".join(sorted(names[end] for end in one[:2])) for one in sketch.segments if one[2]}
    assert {"AC", "BD", "MO"} <= hidden
    assert not hidden >= {"AP", "BP", "CP", "DP"}


@pytest.mark.parametrize("ending", [".pdf", ".tex", ".docx"])
def test_a_file_with_its_claims_gets_its_figure(tmp_path, ending):
    call("export", str(PROOFS / "bisector/solution.md"), "-o", str(tmp_path / f"out{ending}"))
    assert pictures(tmp_path / f"out{ending}") == 1


def test_the_page_draws_a_counterexample_and_marks_only_the_wrong_formula_loudly(tmp_path):
    source = tmp_path / "foot.md"
    source.write_text("Let $H$ be the foot. Then $AH \\perp BC$,\nand $BH + HC = BC$.\n", encoding="utf-8")
    source.with_suffix(".claims").write_text(
        "points A, B, C : triangle\npoint H : foot of A on BC\nL1-L2 : follows\n"
    )
    call("export", str(source), "-o", str(target := tmp_path / "out.html"))
    page = target.read_text(encoding="utf-8")
    assert page.count('<svg class="sketch"') == 2
    assert (page.count('class="said proved"'), page.count('class="said refuted"')) == (1, 1)
    assert "Acounterexample" in text_of(target)


def offered(block):
    report = review(
        "false_statement",
        more=f"COUNTEREXAMPLE: See here.\n\n```counterexample\n{block}\n```\n\nREPAIRED: None.",
    )
    return Play("--yes --max-rounds 1 Prove P", "math-proof", reviewer=report)


@pytest.mark.usefixtures("project", "no_page")
@pytest.mark.parametrize(
    ("value", "status", "words"),
    [
        ("40", "false_premise", "confirmed the counterexample"),
        ("-41", "false_premise", "could not confirm"),
        ("3", "unsolved", ""),
    ],
)
def test_a_counterexample_must_meet_the_hypotheses_and_break_the_conclusion(value, status, words):
    play = offered(f"symbol n : integer\nif n \\ge 1\nthen n^2 + n + 41 is prime\nat n = {value}")
    assert play.status == status
    assert words in play.output
    assert status == "unsolved" or "```" not in play.output


@pytest.mark.usefixtures("project")
def test_a_geometric_counterexample_is_drawn():
    points = "point A : at (0, 3)\npoint B : at (0, 0)\npoint C : at (4, 0)\npoint M : midpoint of BC"
    play = offered(f"{points}\nif AB \\perp BC\nthen \\angle BAM = \\angle CAM")
    assert "confirmed the counterexample" in play.output
    assert '<svg class="sketch"' in (play.folder / "output.html").read_text(encoding="utf-8")
