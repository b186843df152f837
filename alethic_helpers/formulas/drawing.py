"""Draws a plot with Matplotlib: dark on nothing, and the same bytes each time."""

from __future__ import annotations

import io
import math
import re
import warnings
from fractions import Fraction
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from alethic_helpers.formulas.labels import Labels
from alethic_helpers.formulas.plots import Plot

_STYLE = {
    "font.size": 11,
    "font.family": ["STIXGeneral"],
    "mathtext.fontset": "stix",
    "axes.labelsize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 5),
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "grid.color": "#000000",
    "grid.alpha": 0.1,
    "lines.linewidth": 1.9,
    "legend.edgecolor": "#cccccc",
    "legend.framealpha": 0.9,
    "legend.handlelength": 2.4,
    "pdf.fonttype": 42,
    "svg.hashsalt": "plot",
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
_WIDE = re.compile("[\u2e80-\U0010ffff]+")
_CHINESE = re.compile("CJK SC|Han S[a-z]+ SC|Songti|SimSun|PingFang|YaHei|WenQuanYi|Noto S[a-z]+ CJK")


class _Ticks(ScalarFormatter):
    """Only the common factor is set as mathematics: for every tick, that would be slow."""

    def get_offset(self) -> str:
        return f"$\\times10^{{{self.orderOfMagnitude}}}$" if super().get_offset() else ""


def draw(plot: Plot, labels: Labels, kind: str) -> bytes:
    """`kind` is svg, png or pdf."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        matplotlib.rcdefaults()  # a user's own style could ask for TeX
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        try:
            return _drawn(plot, labels.changed(_with_chinese), kind)
        except ValueError:  # to try each label beforehand would double the time
            return _drawn(plot, labels.changed(legible), kind)


def legible(label: str) -> str:
    """As plain text, if Matplotlib cannot set it as mathematics."""
    try:
        if _is_latin(label) and MathTextParser("path").parse(label):
            return label
    except ValueError:
        pass
    name = re.sub(
        r"(?: = | \\approx ).*?[a-zA-Z\\].*?\$(?=  \(|$)", "", label
    )  # a mangled formula would mislead
    return re.sub(r"\\math[a-z]+|\\(?:left|right)|[${}\\]", "", re.sub(r"\\[ ,]", " ", name))


def _with_chinese(label: str) -> str:
    """Mathematics takes a Chinese subscript only from the first font of the text."""
    if _is_latin(label) or not _chinese_fonts():
        return label if _is_latin(label) else legible(label)
    matplotlib.rcParams.update({"font.family": _chinese_fonts(), "pdf.fonttype": 3})
    return re.sub(r"\$.*?\$", lambda part: _WIDE.sub(r"{\\mathdefault{\g<0>}}", part[0]), label)


def _is_latin(label: str) -> bool:
    return not _WIDE.search(label)


@cache
def _chinese_fonts() -> list[str]:
    return sorted({font.name for font in font_manager.fontManager.ttflist if _CHINESE.search(font.name)})[:1]


def _drawn(plot: Plot, labels: Labels, kind: str) -> bytes:
    figure = Figure(figsize=(5.6, 3.5), dpi=220 if kind == "png" else 72)
    # Fixed margins: to work them out would lay the whole plot out twice.
    axes = figure.add_axes((0.15, 0.15, 0.8, 0.785))
    axes.xaxis.set_major_formatter(_Ticks())
    axes.yaxis.set_major_formatter(_Ticks())
    low, high = plot.window
    # A point far outside would overflow a reader's coordinates.
    floor, ceiling = (
        (low / 1e9, high * 1e9) if "y" in plot.logarithmic else (99 * low - 98 * high, 99 * high - 98 * low)
    )
    marks: dict[str, Any] = {"marker": "o", "markersize": 4.5, "linewidth": 0.6} if plot.is_discrete else {}
    for curve, look in zip(plot.curves, labels.curves, strict=True):
        heights = [y if math.isnan(y) else min(max(y, floor), ceiling) for _, y in curve.trace.points]
        axes.plot(
            [x for x, _ in curve.trace.points], heights, color=look.colour, linestyle=look.dashes, **marks
        )
    if "x" in plot.logarithmic:
        axes.set_xscale("log")
    elif ticks := _in_turns(*plot.ends):
        axes.set_xticks(list(ticks), list(ticks.values()))
    elif plot.is_discrete:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if "y" in plot.logarithmic:
        axes.set_yscale("log")
    elif low < 0 < high:
        axes.axhline(0, color="#000000", linewidth=0.6, alpha=0.5, zorder=1)
    if not plot.is_discrete:
        axes.set_xlim(plot.ends)
    axes.set(ylim=plot.window, xlabel=labels.across, ylabel=labels.upright)
    if labels.legend:
        lines = [Line2D([], [], color=entry.colour, linestyle=entry.dashes) for entry in labels.legend]
        axes.legend(lines, [entry.label for entry in labels.legend], ncols=1 + (len(lines) > 6))
    picture = _saved(figure, kind)
    return _saved(figure, kind) if _makes_room(axes, plot) else picture


def _saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, transparent=kind != "png", metadata=_UNDATED[kind])
    return file.getvalue()


def _makes_room(axes: Axes, plot: Plot) -> bool:
    """Where the legend as drawn hides a curve, it gets a band of its own above them all."""
    legend, (low, high) = axes.get_legend(), plot.window
    points = [point for curve in plot.curves for point in curve.trace.points if not math.isnan(point[1])]
    if not legend or "y" in plot.logarithmic or any(y > high for _, y in points):
        return False
    box = legend.get_frame().get_extents()
    if not box.count_contains(axes.transData.transform(points)):
        return False
    axes.set_ylim(low, low + (high - low) / max(0.98 - box.height / axes.bbox.height, 0.5))
    return True


def _in_turns(low: float, high: float) -> dict[float, str]:
    """Ticks at multiples of π, for a range that ends on them."""
    ends = [end / math.pi for end in (low, high)]
    if any(abs(4 * end - round(4 * end)) > 1e-9 for end in ends) or not 0.2 < ends[1] - ends[0] <= 16:
        return {}
    step = next(Fraction(2**power, 8) for power in range(5) if (ends[1] - ends[0]) * 8 / 2**power <= 8.01)
    ticks = {}
    for count in range(math.ceil(ends[0] / step - 1e-6), math.floor(ends[1] / step + 1e-6) + 1):
        top, bottom = (count * step).as_integer_ratio()
        name = {0: "0", 1: "π", -1: "−π"}.get(top, f"{top}π".replace("-", "−"))
        ticks[math.pi * top / bottom] = name + f"/{bottom}" * (bottom > 1)
    return ticks
