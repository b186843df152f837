"""Gathers what a step may use: what it names, the definitions of its symbols, and its own display."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.kernel.terms import Term, without_hints
from alethic_helpers.checker.statements.scopes import Scopes
from alethic_helpers.checker.trees import EVALUATED, find
from alethic_helpers.notation.links import RawLink

_EQUALS = ("=", "\\equiv", ":=", "=:")
_MAX_DEFINITIONS = 60


@dataclass(frozen=True)
class Cited:
    """One premise. It has several keys where it joins the ends of a chain, or the sides of an `or`."""

    link: RawLink
    keys: tuple[str, ...]


class Premises:
    def __init__(self, scopes: Scopes) -> None:
        self.scopes, self.library, self.found = scopes, scopes.library, scopes.found

    def cited(self, keys: Iterable[str], goal: RawLink) -> list[Cited]:
        """One for each link, but a chain skips over a middle that is unreadable, or that nothing else speaks of."""
        found: list[Cited] = []
        keys, display = (
            sorted(set(keys), key=lambda key: (int(key) if key.isdigit() else -1, key)),
            goal.display,
        )
        links = [goal, *(link for key in keys for link in self.library.links_of(key, display))]
        readings = filter(None, map(self.library.readable, links))
        totals = Counter(
            without_hints(one) for reading in readings for one in find(EVALUATED, *reading.written)
        )
        for key in keys:
            for link in self.library.links_of(key, display):
                last = found[-1] if found else None
                if (
                    link.role == "condition"
                    and link.restricted_by == ()
                    and not link.label
                    and last
                    and last.keys == (key,)
                ):
                    continue  # a let's side condition goes with its formula
                if last and link.others and last.link.others and last.link.display == link.display:
                    found[-1] = Cited(last.link, (*last.keys, key))
                elif last and self._can_bridge(last.link, link, key, goal, totals):
                    found[-1] = Cited(self.library.bridge(last.link, link), (*last.keys, key))
                else:
                    found.append(Cited(link, (key,)))
        return found

    def _can_bridge(
        self, first: RawLink, second: RawLink, key: str, goal: RawLink, totals: Counter[Term]
    ) -> bool:
        if first.right is not second.left or not (first.relation in _EQUALS or second.relation in _EQUALS):
            return False
        reading = self.library.readable(second)
        if not reading:
            return not self.library.readable(first)
        if second.relation not in _EQUALS or key not in self.found or self.found[key].status == "assumed":
            return False
        step = self.library.claims.steps.get(self.library.key_of(goal))
        if step and step.approach and first.left == goal.left:
            return True
        own = find(EVALUATED, reading.written[0].args[0])
        return bool(own) and all(totals[without_hints(one)] <= 2 for one in own)

    def definitions(self, key: str, links: Sequence[RawLink], left_out: Iterable[str] = ()) -> list[str]:
        """What defines each name in the links here, and each name in those, nearest first."""
        library, display = self.library, self.library.links[key].display
        waiting, found, skipped = sorted(library.names_in(links)), dict[str, None](), {key, *left_out}
        for label in waiting:
            for one in reversed(self.scopes.meanings.giving(label, display)):
                is_wanted = one in library.definitions and one not in skipped and one not in found
                if (
                    is_wanted
                    and self.is_usable(one)
                    and self.scopes.is_known(one, key)
                    and len(found) < _MAX_DEFINITIONS
                ):
                    found[one] = None
                    while self._is_worked_out(one, key):
                        found[one := str(int(one) + 1)] = None
                    waiting += sorted(library.read(library.links[one]).names)
        return list(found)

    def _is_worked_out(self, key: str, user: str) -> bool:
        """Whether its right side is an integral or a sum, and the next link of its chain confirms a value for that."""
        following, link = str(int(key) + 1), self.library.links[key]
        is_confirmed = following != user and following in self.found and self.found[following].holds
        is_next = (
            is_confirmed
            and self.library.links[following].left is link.right
            and self.library.links[following].relation == "="
        )
        return is_next and bool(find(EVALUATED, self.library.read(link).written[0].args[1]))

    def earlier_links(self, key: str) -> list[str]:
        library = self.library
        keys = library.in_display[library.links[key].display]
        return [
            other
            for other in keys[: keys.index(key)][-12:]
            if self.is_usable(other)
            and library.readable(library.links[other])
            and library.links[other].role != "alternative"
        ]

    def hypotheses(self, key: str) -> tuple[str, ...]:
        """In `A => B`, an A that is not itself established is a condition on B."""
        link = self.library.links[key]
        keys = self.library.in_display[link.display]
        earlier = (
            self.library.links[k]
            for k in keys[: keys.index(key)]
            if k in self.found and not self.is_usable(k)
        )
        return tuple(one.formula for one in earlier if one.role == "antecedent" and one.chain != link.chain)

    def ancestors(self, keys: Iterable[str], limit: int = 24) -> list[str]:
        """The keys, and what they were derived from, nearest first."""
        found = list(keys)
        for key in found:
            if key in self.found and self.found[key].holds and len(found) < limit:
                found += [parent for parent in self.found[key].standing(self.found) if parent not in found]
        return found

    def is_usable(self, key: str) -> bool:
        return key in self.found and self.found[key].status not in ("refuted", "unchecked")
