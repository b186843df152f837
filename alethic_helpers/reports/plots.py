"""The plots that a claims file asks for, as figures with captions; and why any was left out."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from alethic_helpers.checker.report import CheckReport, Problem
from alethic_helpers.models.base import Language
from alethic_helpers.notation import claim_lines
from alethic_helpers.reports.evidence import Locator
from alethic_helpers.reports.export.page import Figure, ImageKind, Source
from alethic_helpers.textfiles import unix_lines
from alethic_helpers.words import phrase

if TYPE_CHECKING:
    from alethic_helpers.formulas.labels import Labels
    from alethic_helpers.formulas.plots import Plot
    from alethic_helpers.formulas.sheet import Formula, Sheet

# A batch ends its sessions in threads, and FLINT's precision and Matplotlib's style are one for the process.
one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class PlotDrawing:
    plot: Plot
    labels: Labels

    def __call__(self, kind: ImageKind) -> bytes:
        try:
            from alethic_helpers.formulas.drawing import draw
        except ModuleNotFoundError:
            from alethic_helpers.parts import adding, catalogue

            raise adding.lacking(catalogue.PARTS["plot"]) from None
        with one_at_a_time:
            return draw(self.plot, self.labels, kind)


@dataclass
class Plots:
    figures: list[Figure] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)  # by its line in the claims


def plots_in(source: Source, language: Language) -> Plots:
    """Nothing here fails a page or a check. Without a plot line, nothing heavy is loaded."""
    lines = unix_lines(source.claims.removeprefix("\ufeff")).split("\n")
    asked = [number for number, line in enumerate(lines, 1) if claim_lines.is_plot(line.strip())]
    if not asked:
        return Plots()
    try:
        with one_at_a_time:
            return _plots(source, language, asked)
    except Exception as error:
        if os.environ.get("ALETHIC_DEBUG"):
            raise
        why = phrase("plot.failed", language, error=f"{type(error).__name__}: {error}"[:200])
        return Plots([], dict.fromkeys(asked, why))


def with_plot_problems(report: CheckReport, text: str, claims: str) -> CheckReport:
    """So that an author learns from `check` of a plot that would be left out."""
    known = {problem.line for problem in report.problems}
    left_out = plots_in(Source(text, claims, report), "en").left_out
    problems = [
        Problem(line, f"the plot is left out: {why}") for line, why in left_out.items() if line not in known
    ]
    return replace(report, problems=(*report.problems, *problems))


def numbers_of(sheet: Sheet, formulas: Iterable[Formula]) -> dict[str, str]:
    """By key, the number that the reader sees beside each formula that has one."""
    tags = {formula.key: link.tag for formula in formulas if (link := sheet.findings.get(formula.key))}
    return {key: f"({tag})" for key, tag in tags.items() if tag}


def _plots(source: Source, language: Language, asked: list[int]) -> Plots:
    from alethic_helpers.formulas.labels import labels_of
    from alethic_helpers.formulas.plots import Plot, plots_of
    from alethic_helpers.formulas.sheet import Sheet

    sheet = Sheet(source.text, source.claims, source.report)
    found = Plots(
        [], {one.line: one.message for one in sheet.claims.problems if one.line and one.line in asked}
    )
    for line, plot in plots_of(sheet):
        if not isinstance(plot, Plot):
            found.left_out[line] = plot.words(language)
            continue
        shown = [sheet.findings[formula.key] for formula in plot.formulas if formula.key in sheet.findings]
        drawing = PlotDrawing(plot, labels_of(plot, numbers_of(sheet, plot.formulas)))
        after = max((link.display for link in shown), default=0)
        found.figures.append(
            Figure(_caption(plot, sheet, Locator(source.report.links, None, language)), drawing, after)
        )
    return Plots(found.figures, dict(sorted(found.left_out.items())))


def _caption(plot: Plot, sheet: Sheet, locator: Locator) -> str:
    language = locator.language

    def listed(items: Iterable[str]) -> str:
        *first, last = dict.fromkeys(items)
        return phrase("plot.and", language).join(
            filter(None, [phrase("page.comma", language).join(first), last])
        )

    def named(formula: Formula) -> str:
        link = sheet.findings.get(formula.key)
        if not link or not link.display:
            return f"${formula.written}$"
        key = "plot.approximation" if formula.is_approximate else "plot.formula"
        return phrase(key, language, name=formula.left, place=locator.name(link))

    said = [
        phrase("plot.against", language, formulas=listed(map(named, plot.formulas)), axis=plot.axis.latex)
    ]
    values = [f"${setting.written}$" for setting in (*plot.settings, *plot.family[:1])]
    if values := values + [f"${member.latex}$" for member in plot.family[1:]]:
        said.append(phrase("plot.values", language, values=phrase("page.comma", language).join(values)))
    if plot.helpers:
        said.append(phrase("plot.helpers", language, formulas=listed(map(named, plot.helpers))))
    links = [link for formula in (*plot.formulas, *plot.helpers) if (link := sheet.findings.get(formula.key))]
    if unchecked := [locator.name(link) for link in links if link.status == "unchecked"]:
        said.append(phrase("plot.unchecked", language, places=listed(unchecked)))
    return phrase("page.space", language).join(said)
