"""What lets a sceptic follow a result back: its headline, each step's grounds, and all that is trusted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.page import Mark, MarkStatus, Page
from alethic_helpers.reports.export.picture import Place, draw
from alethic_helpers.reports.export.reader import Reader, printable
from alethic_helpers.reports.export.tree import NO_ATTRIBUTES, Node, box, node, paragraph, text
from alethic_helpers.reports.export.words import CHAIN_TONES, word
from alethic_helpers.words import catalogue, phrase

_LIST = "trusted"
_KEYWORDS = ("for", "where", "if", "then")


@dataclass(frozen=True)
class _Step:
    place: Place
    status: str
    premises: Sequence[str] = ()


class Audit:
    def __init__(
        self, page: Page, evidence: Mapping[Equation, Sequence[Mark]], reader: Reader, is_web: bool
    ) -> None:
        self.page, self.evidence, self.reader, self.is_web = page, evidence, reader, is_web
        self.language = page.language
        self.steps: dict[str, _Step] = {}
        for number, (equation, marks) in enumerate(evidence.items(), 1):
            equation.anchor = f"step-{number}"
            place = Place(
                equation.anchor, _name(equation) or word("unnumbered", self.language, number=number)
            )
            for mark in marks:
                self.steps.setdefault(mark.label, _Step(place, mark.status, mark.premises))
        lines = {
            line: number
            for number, line in enumerate(dict.fromkeys(one.line for one in page.in_sentences), 1)
        }
        for one in page.in_sentences:
            place = Place(f"sentence-{lines[one.line]}", f"[{lines[one.line]}]")
            self.steps[one.mark.label] = _Step(place, one.mark.status, one.mark.premises)
        self.steps.pop("", None)
        for number, item in enumerate((item for item in page.trusted if item.is_let), 1):
            place = Place(f"premise-{number}", word("let", self.language, number=number))
            self.steps[item.label] = _Step(place, "assumed")

    def headline(self) -> list[Node]:
        page = self.page
        if not page.headline:
            return []
        line = self.reader.line(page.headline, "the headline")
        if page.chain:
            brief = phrase(f"chain.brief_{page.chain}", self.language)
            line = [node("Badge", [CHAIN_TONES[page.chain], brief]), text("\u2002"), {"t": "Space"}, *line]
        if not self.is_web:
            return [paragraph(*line)]
        if page.trusted:
            line += [
                text(word("space", self.language)),
                self._link(_LIST, word("see_trusted", self.language)),
            ]
        return [box("headline", [paragraph(*line)])]

    def premises(self, anchor: str, marks: Sequence[Mark]) -> list[Node]:
        """Those in other displays."""
        named = (self.steps[label].place for mark in marks for label in mark.premises if label in self.steps)
        if not self.is_web:  # on paper, sentences have no numbers
            named = (
                Place("", word("in_text", self.language)) if one.anchor.startswith("sentence") else one
                for one in list(named)
            )
        line: list[Node] = []
        for place in dict.fromkeys(place for place in named if place.anchor != anchor):
            line += [
                text(word("comma" if line else "from", self.language)),
                self._link(place.anchor, place.name),
            ]
        return line

    def statements(self, marks: Sequence[Mark]) -> list[Node]:
        marks, blocks = marks if self.is_web else (), []
        for number, mark in enumerate(marks, 1):
            statement = () if mark.status == "assumed" else mark.statement  # nothing was judged of a law
            lines = [self._statement_line(line) for line in statement]
            judged = "".join(
                f"{line.removeprefix('where')}," for line in statement if line.startswith("where")
            )
            # A step also hands on conditions whose symbols it no longer has.
            if further := [f"${self._worded(one)}$" for one in mark.conditions if f" {one}," not in judged]:
                lines.append(self._labelled(word("conditions", self.language), further))
            if lines and len(marks) > 1:
                lines.insert(0, box("label", [paragraph(text(word("link", self.language, links=number)))]))
            blocks += [box("statement", lines)] if lines else []
        stated = {mark.status for mark in marks if mark.statement} - {"assumed"}
        title = "judged" if stated - {"unchecked"} else "read_as" if stated else "conditions"
        return [node("Folded", [word(title, self.language), blocks])] if blocks else []

    def trusted(self) -> list[Node]:
        picture = self._picture() if self.is_web else []
        if not self.page.trusted and not picture:
            return []
        items = []
        for item in self.page.trusted:
            line, step = self.reader.line(item.text, "what is trusted"), self.steps.get(item.label)
            if step and item.is_let:
                name = [text(f"[{step.place.name}]")]
                line += [
                    {"t": "Space"},
                    *([node("Span", [[step.place.anchor, [], []], name])] if self.is_web else name),
                ]
            elif step and self.is_web:
                line += [{"t": "Space"}, self._link(step.place.anchor, f"↑{step.place.name}")]
            items.append([node("Plain", line)])
        listed = [node("BulletList", items)] if items else []
        title = [text(phrase("trusted.title", self.language))]
        if not self.is_web:
            return [node("Header", [1, NO_ATTRIBUTES, title]), *listed]
        return [
            box("together", [node("Header", [1, [_LIST, [], []], title]), *picture]),
            box("trusted", listed),
        ]

    def _picture(self) -> list[Node]:
        """A display is one box, in the colour of the worst of its links that the conclusion needs."""
        order: Sequence[str] = ("assumed", *(one for one in get_args(MarkStatus) if one != "assumed"))
        ends = [label for label in self.page.conclusion if label in self.steps]
        grounds: dict[Place, list[Place]] = {}
        tones: dict[Place, str] = {}
        labels = dict.fromkeys(ends)
        waiting = list(labels)
        for label in waiting:
            step = self.steps[label]
            named = [one for one in step.premises if one in self.steps]
            grounds.setdefault(step.place, []).extend(self.steps[one].place for one in named)
            tones[step.place] = max(step.status, tones.get(step.place, step.status), key=order.index)
            waiting += [one for one in named if one not in labels]
            labels |= dict.fromkeys(named)
        svg = draw(grounds, tones, {self.steps[label].place for label in ends}, self.language)
        return [node("Picture", [svg, word("picture", self.language)])] if svg else []

    def _statement_line(self, line: str) -> Node:
        keyword, _, rest = line.partition(" ")
        if keyword not in _KEYWORDS:
            return self._labelled("", [f"${line}$"])
        label = word(f"statement.{keyword}", self.language)
        if keyword != "for":
            return self._labelled(label, [f"${self._worded(rest.strip())}$"])
        groups = (group.rpartition(": ") for group in rest.strip().split("; "))
        colon = word("colon", self.language)
        return self._labelled(label, [f"${names}${colon}{self._sort(sort)}" for names, _, sort in groups])

    def _sort(self, sort: str) -> str:
        if function := re.fullmatch(r"smooth (\w+) function", sort):
            return word("sort.function", self.language, kind=self._sort(function[1]))
        return catalogue(self.language).get(f"page.sort.{sort}", sort)

    def _worded(self, latex: str) -> str:
        """With the checker's few words in the page's language."""
        return re.sub(
            r"(?<=\\text\{) (and|or|for all|with|exists) ?(?=\})",
            lambda match: word(f"math.{match[1].replace(' ', '_')}", self.language),
            latex,
        )

    def _labelled(self, label: str, parts: Sequence[str]) -> Node:
        words = self.reader.line(phrase("separator", self.language).join(parts), "a statement")
        return paragraph(node("Emph", [text(label)]), text("\u2002"), *words)

    def _link(self, anchor: str, name: str) -> Node:
        label = text(name)
        return node("Link", [NO_ATTRIBUTES, [label], [f"#{anchor}", ""]]) if self.is_web else label


def _name(equation: Equation) -> str:
    """Its number, or the first and the last of them."""
    numbers = [printable(re.sub(r"\\text|[\\${}]", "", row.number)) for row in equation.rows if row.tag]
    return "–".join(dict.fromkeys(numbers[:1] + numbers[-1:]))
