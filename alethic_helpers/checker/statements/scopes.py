"""What is known at a place in a proof: its hypotheses, the suppositions in force, and the earlier steps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property

from alethic_helpers.checker.findings import Finding, behind
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.meanings import Meanings, reached

_LOOK_BACK = 400


class Scopes:
    def __init__(self, library: Library, found: Mapping[str, Finding], meanings: Meanings) -> None:
        self.meanings = meanings
        self.library, self.found, self.steps = library, found, library.claims.steps
        self.active = library.in_force

    def stands_under(self, keys: Iterable[str]) -> set[str]:
        return {one for key in keys if key in self.found for one in self.found[key].supposed}

    def closed(self, other: str, key: str) -> frozenset[str]:
        """The suppositions of another link that are not in force at this one."""
        return frozenset({*self.active(other), *self.stands_under([other])} - set(self.active(key)))

    def is_known(self, other: str, key: str) -> bool:
        return self.stands_under([other]) <= set(self.active(key))

    @cached_property
    def discharged(self) -> set[str]:
        arguments = (key for key, step in self.steps.items() if step.method or step.premises)
        return {
            one
            for key in arguments
            for other in self.steps[key].premises
            for one in self.active(other)
            if one not in self.active(key)
        }

    def earlier(self, key: str) -> list[str]:
        """Those that still hold here, nearest first."""
        before = map(str, range(int(key) - 1, -1, -1))
        return [
            one
            for one in before
            if one in self.found
            and one in self.steps
            and (int(key) - int(one) < _LOOK_BACK or self.is_basic(one))
            and self.is_known(one, key)
            and self.found[one].status != "refuted"
            and not self.found[one].fault
            and not self.meanings.is_stale(one, key)
            and not (self.steps[one].chosen and self.closed(one, key))
        ]

    def is_basic(self, key: str) -> bool:
        """It says more than the others imply: it is assumed, or it chooses a value."""
        step = self.steps.get(key)
        return not step or step.rule in ("given", "suppose") or bool(step.chosen or step.solves)

    def hypotheses(self, key: str, names: set[str]) -> list[str]:
        """The lets and the basic links that hold here and bear on the names, directly or through a definition."""
        display, claims, earlier = self.library.links[key].display, self.library.claims, self.earlier(key)
        lets = [one for one in claims.lets if display in claims.let_displays.get(one, [display])]
        basis = [*lets, *filter(self.is_basic, reversed(earlier))]
        defining = [one for one in earlier if one in self.library.definitions]
        return [one for one in self.near([*basis, *defining], names, display) if one in basis]

    def sources(self, keys: Iterable[str]) -> list[str]:
        """The assumptions, definitions and choices that the links go back to."""
        return [
            key for key in behind(keys, self.found) if self.is_basic(key) or self.steps[key].rule == "define"
        ]

    def near(self, keys: Iterable[str], names: set[str], display: int) -> list[str]:
        """Those that share a name with these names, or with each other. All of one figure belong together."""
        library, figure = self.library, self.library.scope.kept.get("measures", {})

        def marked(own: set[str]) -> set[str]:
            return {"#figure" if name in figure else name for name in reached(own, self.meanings.declared)}

        own = {key: marked(library.names_in(library.links_of(key, display))) for key in keys}
        linked, count = marked(names), 0
        while count < len(linked):
            count = len(linked)
            linked = linked.union(*(one for one in own.values() if one & linked))
        return [key for key, one in own.items() if one & linked or not one]
