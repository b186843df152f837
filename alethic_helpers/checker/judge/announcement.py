"""Whether the displays that the claims name give the formulas of the `CONCLUSION:` line."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.findings import Finding, Refuted, Tested, Unchecked
from alethic_helpers.checker.judge.asking import Asker
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.layout import is_case
from alethic_helpers.notation.conclusion_line import Stated, stated_formulas
from alethic_helpers.notation.links import RawLink, spelling


def announcement(document: str, asker: Asker) -> Finding:
    library = asker.library
    named = [key for key in library.claims.conclusion if key in library.links]
    display = max((library.links[key].display for key in named), default=0)
    stated = list(stated_formulas(document))
    conditions = asker.conditions((one.latex for one in stated if one.is_condition), display)[0]
    for one in (one for one in stated if not one.is_condition):
        for link in library.parsed(one.latex, display):
            if (
                link.left
                and link.role != "condition"
                and not _Line(asker, named, conditions).gives(link, one)
            ):
                return Finding(Unchecked(reason("not_given", formula=link.formula)))
    return Finding(Tested(reason("as_announced")))


class _Line:
    def __init__(self, asker: Asker, named: list[str], conditions: tuple[Term, ...]) -> None:
        self.asker, self.library, self.named, self.conditions = asker, asker.library, named, conditions

    def gives(self, link: RawLink, stated: Stated) -> bool:
        """What cannot be decided counts against it only if the displays say something else of the same quantity."""
        chains: dict[tuple[int, int], set[tuple[str, ...]]] = {}
        for own in (self.library.links[key] for key in self.named):
            if own.fingerprint == link.fingerprint:
                return True
            if own.relation in ("=", "\\approx", "\\equiv", ":=") and link.relation in (
                own.relation,
                "\\approx",
            ):
                chains.setdefault((own.display, own.chain), set()).update(
                    map(spelling, (own.left, own.right))
                )
        if any({spelling(link.left), spelling(link.right)} <= sides for sides in chains.values()):
            return True
        is_refuted = False
        for request in self._requests(link, stated):
            answer = self.asker.ask(request)
            if answer.holds:
                return True
            is_refuted |= isinstance(answer.verdict, Refuted)
        heads = {spelling(self.library.links[key].left) for key in self.named}
        is_concluded = spelling(link.left) in heads and (is_refuted or not stated.is_plain)
        # A bare `R = 0.9` or `n > 0` is more likely the data of an example, or a range.
        return not is_concluded and not (is_refuted and not stated.is_plain and not is_case(link))

    def _requests(self, link: RawLink, stated: Stated) -> list[Request]:
        asker, last = self.asker, self.named[-1:]
        goals = [link]
        if stated.unit and link.right and (link.right[-1].isdigit() or link.right[-1] == "}"):
            goals += self.library.parsed(f"{link.formula}\\,\\mathrm{{{stated.unit}}}", link.display)[:1]
        found = []
        for keys in (
            self.library.claims.conclusion,
            asker.premises.ancestors(self.library.claims.conclusion),
        ):
            for goal in goals:
                links = [goal, *(one.link for one in asker.usable(keys, goal)[0])]
                defining = [key for own in last for key in asker.premises.definitions(own, links)]
                found += [Request(goal, asker.usable(used, goal)[0]) for used in (keys, [*keys, *defining])]
        found += [replace(request, conditions=self.conditions) for request in found]
        turned = [
            replace(request, turned=frozenset([choice]))
            for request in found[:2]
            for choice in self._choices(link)
        ]
        return list(dict.fromkeys(found + turned))

    def _choices(self, link: RawLink) -> list[tuple[Reason, str]]:
        """In a line of text, people write a/bc and mean either."""
        reading = self.library.readable(link)
        return list(reading.notes.choices)[:3] if reading else []
