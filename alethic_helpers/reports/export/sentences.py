"""The marks of formulas in sentences. The text gets only a thin line under each; the findings are listed after it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import get_args

from alethic_helpers.reports.export.audit import Audit
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.page import Mark, MarkStatus
from alethic_helpers.reports.export.tree import Node, box, node, paragraph, rewrite, text
from alethic_helpers.reports.export.words import word

_SPACE: Node = {"t": "Space"}


def marked(blocks: list[Node], audit: Audit, formulas: Sequence[Equation]) -> list[Node]:
    """On paper, only a refuted formula is marked."""
    marks: dict[Equation, list[Mark]] = {}
    for one in audit.page.in_sentences:
        if one.number is not None and one.number < len(formulas):
            marks.setdefault(formulas[one.number], []).append(one.mark)

    def mark(formula: Equation) -> list[Node]:
        shown = [node("Formula", formula)]
        if formula not in marks:
            return shown
        status = max((one.status for one in marks[formula]), key=get_args(MarkStatus).index)
        name, place = word(status, audit.language), audit.steps[marks[formula][0].label].place
        if audit.is_web:
            shown = [
                node(
                    "Link", [["", ["said", status], []], shown, [f"#{place.anchor}", f"{place.name} {name}"]]
                )
            ]
        return [*shown, _SPACE, node("Badge", [status, name])] if status == "refuted" else shown

    return rewrite(blocks, {"Formula": mark}) if marks else blocks


def listed(audit: Audit) -> list[Node]:
    language, blocks = audit.language, []
    shown = (one for one in audit.page.in_sentences if audit.is_web or one.mark.status == "refuted")
    for place, group in groupby(shown, lambda one: audit.steps[one.mark.label].place):
        own = list(group)
        for at, one in enumerate(own):
            line = [
                node("Span", [["" if at else place.anchor, [], []], [text(place.name)]]),
                _SPACE,
            ] * audit.is_web
            line += [
                *audit.reader.line(f"${one.formula}$", "a step"),
                text("\u2002"),
                node("Badge", [one.mark.status, word(one.mark.status, language)]),
            ]
            for part in (
                audit.premises(place.anchor, [one.mark]) * audit.is_web,
                audit.reader.line(one.mark.detail, "a mark"),
            ):
                line += [text("\u2002"), _SPACE, *part] * bool(part)
            blocks.append(paragraph(*line))
        blocks += audit.statements([one.mark for one in own])
    if not blocks:
        return []
    title = word("sentences", language)
    if not audit.is_web:
        return [box("label", [paragraph(text(title))]), *blocks]
    is_open = any(one.mark.status == "refuted" for one in audit.page.in_sentences)
    return [
        box(
            "sentences",
            [box("label", [paragraph(text(title))]), *blocks]
            if is_open
            else [node("Folded", [title, blocks])],
        )
    ]
