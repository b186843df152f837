"""From a `plot` line to its points."""

import math
from itertools import pairwise

import pytest

from alethic_helpers.checker.document import check_document
from alethic_helpers.formulas import plots
from alethic_helpers.formulas.drawing import draw, legible
from alethic_helpers.formulas.labels import labels_of
from alethic_helpers.formulas.plot_lines import LeftOut
from alethic_helpers.notation import claim_lines, labels
from alethic_helpers.reports.plots import plots_in
from tests.formulas.support import FALL, FALL_CLAIMS, FALL_PLOT, displays, page_of, sheet_of
from tests.support.play import call

REAL = "symbol x, y, z, a, b : real\nsymbol n : integer\nconstant e\n"


def plot(line, *formulas, claims=REAL, checked=False):
    ((_, found),) = plots.plots_of(sheet_of(displays(*formulas), f"{claims}\n{line}", checked))
    return found


def gaps(curve):
    points = curve.trace.points
    edges = (x for (x, y), (_, after) in pairwise(points) if not math.isnan(y) and math.isnan(after))
    return sorted({round(x, 3) for x in edges})


def test_the_points_are_the_formulas_and_the_caption_gives_the_values():
    (figure,) = plots_in(page_of(FALL, FALL_CLAIMS + FALL_PLOT).source, "en").figures
    exact, rough = figure.drawing.plot.curves
    assert all(y == pytest.approx(21.8 * (1 - math.exp(-0.45 * t))) for t, y in exact.trace.points)
    assert rough.trace.points[-1] == pytest.approx((8, 78.48))
    assert 21.2 < figure.drawing.plot.window[1] < 35  # the approximation is cut off
    for part in (
        "equation (3)",
        "approximated in equation (4)",
        r"b = 0.9\ \mathrm{kg/s}",
        "g = 9.81",
        "m = 2",
    ):
        assert part in figure.caption
    assert (figure.drawing.labels.across, figure.drawing.labels.upright) == (
        r"$t$  ($\mathrm{s}$)",
        r"$v(t)$  ($\mathrm{m/s}$)",
    )


@pytest.mark.parametrize(
    ("formula", "breaks"),
    [
        (r"\frac{1}{x - 0.3}", [0.3]),
        (r"\frac{1}{(x^2 - 2)^2}", [-1.414, 1.414]),
        (r"\tan x", [-1.571, 1.571]),
        (r"\sqrt{x^2 - 1}", [-1]),
        (r"\lfloor x/1.5 \rfloor", [-1.5, 0, 1.5]),
        (r"\frac{1}{x^2 - 2x + 1.0001}", []),
        (r"|x| + \tanh(500x)", []),
    ],
)
def test_a_pole_or_a_jump_is_a_gap_and_a_steep_stretch_is_none(formula, breaks):
    assert gaps(plot("plot 1 : x from -2 to 2", f"y = {formula}").curves[0]) == breaks


def test_a_pole_does_not_set_the_scale_and_a_narrow_peak_does():
    assert plot("plot 1 : x from -2 to 2", r"y = \frac{1}{x - 0.3}").window[1] < 20
    assert plot("plot 1 : x from 0 to 3", r"y = \frac{1}{(x - 1)^2 + 0.0001}").window[1] == pytest.approx(
        10500, rel=0.02
    )


def test_a_family_in_declared_units_through_a_definition_and_an_integral():
    claims = "symbol T : positive [ms]\nsymbol l : positive [cm]\nsymbol g : 9.81 [m/s^2]\n"
    claims += "symbol k : real [1]\nsymbol \\theta : real [deg]\n1 : define"
    formulas = (
        r"k = \sin\frac{\theta}{2}",
        r"T = 4\sqrt{l/g}\int_0^{\pi/2}\frac{d\phi}{\sqrt{1 - k^2\sin^2\phi}}",
    )
    found = plot(r"plot 2 : \theta from 0 to 90; l = 1e2, 4\ \mathrm{m}", *formulas, claims=claims)
    assert [curve.trace.points[-1][1] for curve in found.curves] == pytest.approx([2367.8, 4735.7], rel=1e-4)
    assert [helper.left for helper in found.helpers] == ["k"]
    assert plot(r"plot 2 : \theta from 0 to 90; l = 1, k = 0.5", *formulas, claims=claims).code == "varies"


def test_a_curve_keeps_to_its_conditions():
    claims = REAL + "symbol a : positive\n1, 2 : given a law"
    formulas = (r"y = x, \quad x < a", r"y = \frac{a}{x}, \quad x > a")
    inner, outer = plot("plot 1, 2 : x from 0 to 3a; a = 1", *formulas, claims=claims, checked=True).curves
    assert gaps(inner) == [1] and min(x for x, y in outer.trace.points if not math.isnan(y)) == pytest.approx(
        1, abs=1e-3
    )
    assert plot("plot 2 : x from 0 to 3; a = -1", *formulas, claims=claims, checked=True).code == "misfit"


def test_a_whole_number_gets_points():
    assert plot("plot 1 : n from 1 to 3", "y = n!").curves[0].trace.points == [(1, 1), (2, 2), (3, 6)]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("a = 1", "no_range"),
        ("x from 0 to 1", "no_value"),
        ("x from 0 to 1; a = b, b = a", "no_value"),
        ("x from 0 to 1; a = x", "no_value"),
        ("x from 1 to 0; a = 1", "bad_range"),
        ("x from 0 to 1; a = 1; log x", "bad_range"),
        ("x from 0 to 1; a = 1; in red", "bad_clause"),
        ("x from 0 to 1; a = 1; a = 2", "twice"),
        ("x from 0 to 1; a = 1, 2; b = 1, 2", "families"),
        ("x from 0 to 1; a = 1/0", "not_a_number"),
        ("x from 0 to 9^{9^{9^9}}; a = 1", "not_a_number"),
        ("x from -2 to -1; a = 1", "no_points"),
        ("z from 0 to 1; a = 1, x = 1", "constant"),
        ("w from 0 to 1; a = 1", "unreadable"),
        ("x from 0 to 1; a = {", "unreadable"),
    ],
)
def test_what_cannot_be_drawn_has_its_reason(body, code):
    found = plot(f"plot 1 : {body}", r"y = a\sqrt{x}")
    assert isinstance(found, LeftOut) and found.code == code
    assert found.words("en") != found.words("zh")


def test_formulas_that_cannot_share_a_plot():
    claims = "symbol x : real [m]\nsymbol t : real [s]\nsymbol v : 2 [m/s]\nsymbol u : real [m/s]"
    assert plot("plot 1, 2 : t from 0 to 1", "x = vt", "u = v", claims=claims).code == "dimensions"
    assert plot("plot 1 : x from 0 to 1", "y < x").code == "not_closed"
    assert (
        plot(
            "plot 2 : x from 0 to 1", "y = x", "y = 2x", claims=REAL + "1 : given\n2 : from 1", checked=True
        ).code
        == "refuted"
    )


def test_a_plot_that_takes_too_long_is_left_out(monkeypatch):
    monkeypatch.setattr(plots, "SECONDS", 0.05)
    assert plot("plot 1 : x from 0 to 1", r"y = \sum_{k=1}^{19000} \sin(kx)").code == "too_slow"


def test_a_plot_line_changes_no_verdict_and_check_says_what_is_left_out(project):
    lines = FALL_PLOT + "plot 3 : t from 0 to 8\nplot 9 : t from 0 to 8\n"
    plain, plotted = (check_document(FALL, FALL_CLAIMS + more) for more in ("", lines))
    assert (plain.links, plain.conclusion) == (plotted.links, plotted.conclusion)
    (project / "fall.md").write_text(FALL)
    (project / "fall.claims").write_text(FALL_CLAIMS + lines)
    code, printed = call("check", "fall.md")
    assert code == 0 and "line 13: the plot is left out: $b$ has no value" in printed
    assert printed.count("line 14:") == 1 and "line 12:" not in printed


def test_a_plot_line_follows_labels():
    text = "\\begin{equation} y = x \\label{eq:a} \\end{equation}\n\\begin{equation} z = 2x \\label{eq:b} \\end{equation}"
    kept = labels.by_labels(text, "plot @2 : x from 1 to 2")
    assert kept == r"plot \ref{eq:b} : x from 1 to 2" and not claim_lines.targets("plot 2 : x from 1 to 2")
    ((_, found),) = plots.plots_of(sheet_of(text, REAL + kept))
    assert found.curves[0].trace.points[-1] == (2, 4)


def test_a_label_that_matplotlib_cannot_set_is_plain_text():
    found = plot(
        r"plot 1 : x from 0 to 2\pi", r"\underline{y} = \sin x", claims=REAL + r"symbol \underline{y} : real"
    )
    names = labels_of(found, {}).changed(lambda _: r"$\nosuch{y}$")
    assert draw(found, names, "svg") == draw(found, names.changed(legible), "svg")
    assert legible("$v_{\\mathrm{末}}$") == "v_末" and legible(r"$\omega_0$") == r"$\omega_0$"
    assert legible("$v_{\\mathrm{末}} = e^{-t}$  (2)") == "v_末  (2)"
