"""A document's equations as a claims file names them: a display, or each tagged or labelled row of one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from alethic_helpers.notation.links import plain_tag
from alethic_helpers.notation.markdown import Formula, find_displays

TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


@dataclass(frozen=True)
class Equation:
    index: int  # among all equations, from 0
    display: int  # from 1
    tag: str | None
    labels: tuple[str, ...]
    line: int
    formula: str  # with no tag, label or white space
    label_at: int  # where its first label stands in the document


class Equations:
    def __init__(self, text: str) -> None:
        self.displays = find_displays(text)
        self.all: list[Equation] = []
        self.of_display: dict[int, list[Equation]] = {}
        for number, display in enumerate(self.displays, 1):
            self.of_display[number] = _equations(text, display, number, len(self.all))
            self.all += self.of_display[number]
        tags = Counter(equation.tag for equation in self.all)
        self.tags = {tag for tag in tags if tag}
        # A tag that is used twice names nothing.
        self.by_tag = {each.tag: each for each in self.all if each.tag and tags[each.tag] == 1}
        self.by_label = {label: each for each in self.all for label in each.labels}

    def named(self, name: str) -> list[Equation]:
        """For a tag or `@5`. Empty for anything else."""
        if re.fullmatch(r"@[0-9]{1,9}", name):
            return self.of_display.get(int(name[1:]), [])
        return [self.by_tag[tag]] if (tag := plain_tag(name)) in self.by_tag else []

    def name(self, equation: Equation) -> str | None:
        """None for a row that has no tag of its own."""
        if equation.tag in self.by_tag and not re.search(r"[:/,;]", equation.tag or ""):
            return equation.tag
        return f"@{equation.display}" if len(self.of_display[equation.display]) == 1 else None

    def within(self, first: int, last: int) -> range:
        """The displays that start on these lines."""
        start, end = (bisect_left(self.displays, line, key=lambda d: d.line) for line in (first, last + 1))
        return range(start + 1, end + 1)


def _equations(text: str, display: Formula, number: int, index: int) -> list[Equation]:
    """As in the checker, a row with no name belongs to the next that has one."""
    latex = display.latex
    row_ends = [match.start() for match in re.finditer(r"\\\\", latex)] + [len(latex)]
    marks = list(TAG.finditer(latex)) or list(LABEL.finditer(latex))
    ends = sorted({row_ends[bisect_left(row_ends, mark.start())] for mark in marks})[:-1]
    equations: list[Equation] = []
    position = display.start
    for start, end in zip([0, *ends], [*ends, len(latex)], strict=True):
        row = latex[start:end]
        tag, labels = TAG.search(row), list(LABEL.finditer(row))
        position = text.find(labels[0][0], position) if labels else position
        equations.append(
            Equation(
                index=index + len(equations),
                display=number,
                tag=plain_tag(tag[1]) if tag else None,
                labels=tuple(label[1].strip() for label in labels),
                line=display.line + latex.count("\n", 0, end - len(row.lstrip("\\ \n"))),
                formula="".join(LABEL.sub("", TAG.sub("", row)).split()),
                label_at=position,
            )
        )
    return equations
