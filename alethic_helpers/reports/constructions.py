"""The figure of a construction, and that of a counterexample in it. One that cannot be drawn is left out."""

from __future__ import annotations

import os
from collections.abc import Sequence

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.models.base import Language
from alethic_helpers.reports.counterexamples import DOCUMENT
from alethic_helpers.reports.export.page import Figure, Source
from alethic_helpers.reports.plots import one_at_a_time
from alethic_helpers.words import phrase

Witness = Sequence[tuple[str, str]]
_WIDTH = 8.5


def figures_in(source: Source, language: Language) -> list[Figure]:
    wanted: list[tuple[str, Witness]] = [(phrase("page.figure.construction", language), ())]
    for link in source.report.refuted[:1]:
        if link.counterexample and link.counterexample.point:
            wanted.append(
                (
                    phrase("page.figure.counterexample", language, formula=link.formula),
                    link.counterexample.point,
                )
            )
    return _drawn(source, wanted)


def counterexample_figures(claims: str, witness: Witness, language: Language) -> list[Figure]:
    if not any(value.startswith("(") for _, value in witness):
        return []
    return _drawn(
        Source(DOCUMENT, claims, CheckReport(())), [(phrase("proof.counterexample", language), witness)]
    )


def _drawn(source: Source, wanted: Sequence[tuple[str, Witness]]) -> list[Figure]:
    try:
        from alethic_helpers.formulas.sheet import Sheet
        from alethic_helpers.formulas.sketches import Sketcher
        from alethic_helpers.formulas.svg import svg_of
        from alethic_helpers.reports.export.figures import Svg

        with one_at_a_time:
            sketcher = Sketcher.of(Sheet(source.text, source.claims, source.report).library)
            sketches = [
                (sketcher.at(witness) if witness else sketcher.best()) if sketcher else None
                for _, witness in wanted
            ]
    except Exception:
        if os.environ.get("ALETHIC_DEBUG"):
            raise
        return []
    return [
        Figure(caption, Svg(svg_of(sketch)), width=_WIDTH, leads=not witness, is_inline=True)
        for (caption, witness), sketch in zip(wanted, sketches, strict=True)
        if sketch
    ]
