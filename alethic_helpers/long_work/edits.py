"""Compares a work with an earlier version of it: which parts are the same, and where all has moved to.

A new equation changes the numbers, and a new line the lines, of all that follows. That is no change to a part.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from alethic_helpers.long_work.citations import cited, with_numbers
from alethic_helpers.long_work.claims import rests_on
from alethic_helpers.long_work.outline import Outline, Span
from alethic_helpers.notation import claim_lines
from alethic_helpers.notation.equations import TAG, Equation
from alethic_helpers.notation.source_lines import without_markers

_LINES = re.compile(
    r"(?i)(\blines? |第 ?)([0-9]{1,9})(?:( ?[-–] ?| to | and )([0-9]{1,9}))?(?![0-9]| ?[章节页个步])"
)


class Edit:
    def __init__(self, old: Outline, new: Outline) -> None:
        self.old, self.new = old, new
        self.old_lines, self.new_lines = _comparable(old), _comparable(new)
        self.moved = _matched(old, new)

    def is_one_work(self) -> bool:
        """Two papers may share their acknowledgements, and must not share their declarations for that."""
        old, new = ({each.formula for each in text.equations.all} for text in (self.old, self.new))
        return 2 * len(old & new) >= min(len(old), len(new))

    def finds(self, span: Span) -> Iterator[Move]:
        """Each place where the new text has this part of the old one."""
        own = [at for at, (line, _) in enumerate(self.old_lines) if span.first <= line <= span.last]
        if not own:
            return
        before = self.old_lines[own[0] : own[-1] + 1]
        for at, (_, text) in enumerate(self.new_lines):
            after = self.new_lines[at : at + len(own)] if text == before[0][1] else []
            # A section that has grown at its end is not the same.
            if [text for _, text in after] == [text for _, text in before] and _ends_section(
                self.old_lines, own[-1]
            ) == _ends_section(self.new_lines, at + len(own) - 1):
                move = Move(self, {old: new for (old, _), (new, _) in zip(before, after, strict=True)})
                if self.new.unresolved or move.cites_the_same():
                    yield move


class Move:
    """One part, from the old text to the new."""

    def __init__(self, edit: Edit, lines: dict[int, int]) -> None:
        self.old, self.new, self.lines = edit.old, edit.new, lines
        self.was, self.span = Span(min(lines), max(lines)), Span(min(lines.values()), max(lines.values()))
        self.moved = edit.moved | dict(zip(_own(self.old, self.was), _own(self.new, self.span), strict=False))

    def cites_the_same(self) -> bool:
        """For numbers that were typed, which may have been changed with their equations, or left behind."""
        return [self._tag(tag) for tag in _cited(self.old, self.was)] == _cited(self.new, self.span)

    def claims(self, claims: str) -> str | None:
        """None if an equation that they name is gone."""
        is_lost = False

        def rename(name: str) -> str | None:
            nonlocal is_lost
            if not (found := self.old.equations.named(name)):
                return None
            now = [self.moved[equation] for equation in found if equation in self.moved]
            if name.startswith("@"):
                is_whole = len(now) == len(found) and now == self.new.equations.of_display[now[0].display]
                new = f"@{now[0].display}" if is_whole else None
            else:
                new = self.new.equations.name(now[0]) if now else None
            is_lost |= new is None
            return new

        lines = [claim_lines.renamed(line, rename) for line in claim_lines.statements(claims)]
        return None if is_lost else "\n".join(lines) + "\n"

    def keeps_its_ground(self, claims: str) -> bool:
        """Whether each equation that the part cites, or that its claims name, is still what was reviewed."""
        equations = self.old.equations
        displays = rests_on(equations, claims)
        used = [equation for display in displays for equation in equations.of_display[display]]
        used += [equation for tag in _cited(self.old, self.was) for equation in equations.named(tag)]
        files = [(self.old.places.at(old)[0], self.new.places.at(new)[0]) for old, new in self.lines.items()]
        return all(old == new for old, new in files) and all(
            each in self.moved and _formula(self.old, each) == _formula(self.new, self.moved[each])
            for each in used
        )

    def words(self, review: str) -> str:
        """A reviewer's words, with today's equation numbers and lines."""
        pairs = {old.line: new.line for old, new in self.moved.items()} | self.lines
        lines = {self.old.places.at(old): self.new.places.at(new)[1] for old, new in pairs.items()}
        files = sorted({file for file, _ in lines if file}, key=len)
        own = [*dict.fromkeys(self.old.places.at(line)[0] for line in self.lines)]

        def moved(match: re.Match[str]) -> str:
            lead = review[max(0, match.start() - 250) : match.start()].rstrip("`*,，:：( ")
            named = [file for file in files if lead.endswith((file, file.rpartition("/")[2]))]
            candidates = sorted(named, key=lambda file: file not in own) or own

            def now(line: str) -> str:
                return next((str(lines[f, int(line)]) for f in candidates if (f, int(line)) in lines), line)

            return match[1] + now(match[2]) + (match[3] + now(match[4]) if match[4] else "")

        return with_numbers(_LINES.sub(moved, review), self.old.equations.tags, self._tag)

    def _tag(self, tag: str) -> str:
        found = [self.moved.get(equation) for equation in self.old.equations.named(tag)]
        return (found[0].tag if found and found[0] else None) or tag


def _own(outline: Outline, span: Span) -> list[Equation]:
    return [
        each for number in outline.equations.within(*span) for each in outline.equations.of_display[number]
    ]


def _cited(outline: Outline, span: Span) -> list[str]:
    return cited("\n".join(outline.lines[span.first - 1 : span.last]), outline.equations.tags)


def _formula(outline: Outline, equation: Equation) -> str:
    return with_numbers(f"$${equation.formula}$$", outline.equations.tags, lambda _: "#")


def _comparable(outline: Outline) -> list[tuple[int, str]]:
    """The lines that are not empty, without the numbers that LaTeX counts."""
    text = outline.unresolved or with_numbers(outline.text, outline.equations.tags, lambda _: "#")
    text = TAG.sub(r"\\tag{#}", text)
    lines = [" ".join(without_markers(line).split()) for line in text.split("\n")]
    for heading in outline.headings:
        lines[heading.line - 1] = "\0" + lines[heading.line - 1].replace(heading.number, "", 1)
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _ends_section(lines: list[tuple[int, str]], at: int) -> bool:
    return at + 1 == len(lines) or lines[at + 1][1].startswith("\0")


def _matched(old: Outline, new: Outline) -> dict[Equation, Equation]:
    """By label; failing that, by formula; failing that, by standing between the same neighbours."""
    before, after = old.equations.all, new.equations.all
    matcher = SequenceMatcher(
        None,
        [each.labels or _formula(old, each) for each in before],
        [each.labels or _formula(new, each) for each in after],
        autojunk=False,
    )
    pairs: dict[Equation, Equation] = {}
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            pairs.update(zip(before[start:end], after[new_start:new_end], strict=True))
    labelled = new.equations.by_label
    return pairs | {
        each: labelled[label] for label, each in old.equations.by_label.items() if label in labelled
    }
