"""What the rest of a document and its claims add to the reading of one link: conditions, and doubts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from alethic_helpers.checks.claims import ASSUMING, Step
from alethic_helpers.checks.nodes import Unsure
from alethic_helpers.checks.readings import Reading
from alethic_helpers.checks.usage import head_of, named
from alethic_helpers.notation.links import Display, RawLink
from alethic_helpers.notation.segments import ORDERS

if TYPE_CHECKING:
    from alethic_helpers.checks.library import Library

# These say what a law is about, or that a constant exists. They limit no variable.
_NO_LIMIT = re.compile(r"\\text\{\W*(?:for an? [A-Za-z -]+|as [A-Za-z ]+|for some[^}]*)\}")


class Caveats:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.scope = library.scope
        self._defining: dict[str, list[RawLink]] = {}
        for key, link in library.links.items():
            step = library.claims.steps.get(key)
            if step and step.rule == "define" and (head := head_of(link, self.scope)):
                self._defining.setdefault(head, []).append(link)
        for display in library.displays:
            self._add_hypotheses(display)
            self._add_ranges(display)

    def _add_hypotheses(self, display: Display) -> None:
        """One line for a whole display speaks of the statement, and not of each part of it alone."""
        steps, keys = self.library.claims.steps, self.library.in_display.get(display.number, [])
        antecedents = [link for link in display.links if link.role == "antecedent"]
        explaining = [link for link in display.links if link.explains and not link.role]
        for key, link in zip(keys, display.links, strict=True):
            step = steps.get(key)
            if not step or not step.whole_display or link.role == "condition" or link.explains:
                continue
            found: list[RawLink] = []
            if step.rule == "identity":
                found = [one for one in explaining if steps.get(keys[one.number - 1]) == step]
                found += [one for one in antecedents if one.chain > link.chain and one.is_after_arrow]
            elif step.rule in ("given", "suppose") and link.role != "antecedent":
                found = [one for one in antecedents if _is_case(one)]
            if found:
                steps[key] = replace(step, where=(*step.where, *(one.formula for one in found[:8])))
        for link in explaining:
            step = steps.get(keys[link.number - 1])
            if step and step.rule == "identity" and step.whole_display:
                link.role = "antecedent"

    def _add_ranges(self, display: Display) -> None:
        """A range for a function's argument must go with the link into later steps, even if it stays unchecked."""
        steps, keys = self.library.claims.steps, self.library.in_display.get(display.number, [])
        for key, link in zip(keys, display.links, strict=True):
            step = steps.get(key)
            if step and step.rule in ("from", "identity") and link.role != "condition":
                ranges = self._ranges(link, display.conditions)
                steps[key] = replace(step, where=tuple(dict.fromkeys((*step.where, *ranges))))

    def _ranges(self, link: RawLink, conditions: Sequence[str]) -> list[str]:
        """The conditions that bound an argument of a function in the link."""
        declared = self.scope.by_label
        arguments = {
            name for label in self._labels([link] if conditions else []) for name in declared[label].arguments
        }
        found = []
        for latex in conditions if arguments else ():
            links = [one for one in self.library.parsed(latex, link.display) if one.relation != "\\to"]
            if any(declared[label].name in arguments for label in self._labels(links)):
                found.append(latex)
        return found

    def apply(self, link: RawLink, reading: Reading) -> None:
        """Notes a doubt in the reading, or raises Unsure if the link cannot be used."""
        library = self.library
        step = (
            library.claims.steps.get(library.in_display[link.display][link.number - 1])
            if link.label
            else None
        )
        if step and step.rule in (*ASSUMING, "skip", "broken"):
            written = library.displays[link.display - 1].conditions if link.role != "condition" else []
            conditions = [latex for latex in (*written, *step.where) if not _NO_LIMIT.match(latex)]
            is_exact = link.relation not in ("\\approx", "\\simeq", "\\to")
            if reading.notes.general and is_exact and not self._can_read(conditions, link.display):
                raise Unsure("it holds only under a condition that cannot be read")
            if step.rule not in ASSUMING and self._ranges(link, conditions):
                raise Unsure("it is not checked, and holds only in a range")
        elif step:
            reading.notes.doubt = reading.notes.doubt or self._doubt(link, step)
        elif reading.notes.general and (
            not self._can_read(link.restricted_by, link.display) or self._ranges(link, link.restricted_by)
        ):
            raise Unsure("a let cannot limit the argument of a function; state it in a display")

    def _can_read(self, conditions: Iterable[str], display: int) -> bool:
        library = self.library
        return all(library.readable(one) for latex in conditions for one in library.parsed(latex, display))

    def _labels(self, links: Iterable[RawLink]) -> set[str]:
        return {
            label
            for link in links
            for side in (link.left, link.right)
            for _, label in named(side, link.display, self.scope)
        }

    def _doubt(self, link: RawLink, step: Step) -> str:
        library = self.library
        keys = (*step.premises, *step.solves)
        in_premises = self._labels(one for key in keys for one in library.links_of(key, link.display))
        own = self._labels([link])
        earlier = {
            label: [one for one in links if one.display <= link.display]
            for label, links in self._defining.items()
        }
        used = own | in_premises
        for label in sorted(used):
            name, defined = label.strip(), earlier.get(label)
            rivals = used if defined else used | {other for other, links in earlier.items() if links}
            if any(self.scope.may_be_one(label, other) for other in rivals):
                return f"{name} is declared in two ways, which are taken for two things"
            if defined and label not in in_premises and not library.readable(defined[-1]):
                return f"the definition of {name} cannot be read"
        return ""


def _is_case(link: RawLink) -> bool:
    """`x > 0` or `x = 0` before an arrow is a hypothesis; a law there is a fact that the rest follows from."""
    return link.relation in ORDERS or not any(token.lstrip("\\").isalpha() for token in link.right)
