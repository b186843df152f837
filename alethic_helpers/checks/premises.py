"""Gathers what a step may use: what it names, the definitions of its symbols, and its own display."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from alethic_helpers.checks.asymptotics import Approach
from alethic_helpers.checks.claims import Step
from alethic_helpers.checks.dependence import Dependence
from alethic_helpers.checks.evaluate import is_costly
from alethic_helpers.checks.nodes import DOTS, BigO, Unsure, unknowns
from alethic_helpers.checks.outcome import Outcome
from alethic_helpers.checks.question import Statement, general_in
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.segments import ORDERS
from alethic_helpers.notation.tokens import to_latex

Condition = tuple[int, str]  # a display, and LaTeX
_MAX_ANCESTORS = 24
_EQUALS = ("=", "\\equiv", ":=", "=:")


class Premises:
    def __init__(self, dependence: Dependence, outcomes: Mapping[str, Outcome]) -> None:
        self.dependence = dependence
        self.library = dependence.library
        self.outcomes = outcomes

    def statements(self, keys: Iterable[str], display: int) -> list[Statement]:
        """One for each link, but a chain skips over a middle that is unreadable or adds nothing."""
        found: list[Statement] = []
        for key in sorted(set(keys), key=lambda key: (int(key) if key.isdigit() else -1, key)):
            for link in self.library.links_of(key, display):
                statement = self.statement(key, link)
                if (
                    link.role == "alternative"
                    and found
                    and found[-1].link.role == link.role
                    and link.first_in_chain
                    and found[-1].link.display == link.display
                ):
                    found[-1] = replace(
                        found[-1], link=self.library.with_alternatives(link), keys=(*found[-1].keys, key)
                    )
                    continue
                if found and self._can_bridge(found[-1], statement):
                    first = found.pop()
                    statement = replace(
                        first,
                        link=self.library.bridge(first.link, link),
                        keys=(*first.keys, key),
                        fixed=first.fixed | statement.fixed,
                        limits=first.limits + statement.limits,
                        is_approximate=first.is_approximate or statement.is_approximate,
                        regime=first.regime or statement.regime,
                    )
                    self.dependence.inherit(first.link, statement.link)
                found.append(statement)
        return [statement for statement in found if not self._is_idle(statement)]

    def _is_idle(self, statement: Statement) -> bool:
        """An identity that was proved from nothing says nothing about its symbols."""
        outcomes = [self.outcomes.get(key) for key in statement.keys]
        is_proved = all(o and o.status == "proved" and not o.premises and not o.conditions for o in outcomes)
        return is_proved and statement.link.relation in _EQUALS and not statement.is_approximate

    def _can_bridge(self, first: Statement, second: Statement) -> bool:
        a, b = first.link, second.link
        if a.right is not b.left or not (a.relation in _EQUALS or b.relation in _EQUALS):
            return False
        if not self.library.readable(a) and not self.library.readable(b):
            return True
        outcome, reading = self.outcomes.get(second.keys[0]), self.library.readable(b)
        if not (outcome and reading) or b.relation not in _EQUALS or second.is_approximate:
            return False
        is_idle = outcome.holds and not outcome.premises
        return (is_idle or outcome.status == "unchecked") and is_costly(reading.relations[0].left)

    def statement(self, key: str, link: RawLink) -> Statement:
        outcome, step = self.outcomes.get(key), self.library.claims.steps.get(key)
        reading = self.library.readable(link)
        is_approximate = link.relation in ("\\approx", "\\simeq", "\\to") or bool(step and step.approach)
        origin = "supposed" if step and step.rule == "suppose" else "assumed"
        if outcome and outcome.holds and not (step and step.solves):
            origin = "derived"
        conditions = outcome.conditions if outcome else ()
        return Statement(
            self.library.with_alternatives(link) if origin == "derived" else link,
            (key,),
            origin,
            outcome.fixed if outcome else frozenset(),
            tuple(limit for display, latex in conditions for limit in self.library.parsed(latex, display)),
            self.library.definitions.get(key, ()),
            is_approximate or bool(reading and reading.content.has(BigO, DOTS)),
            self._regime(key) if step and reading else None,
        )

    def _regime(self, key: str) -> Approach | None:
        try:
            return self.approach(key)
        except Unsure:
            return None  # the step itself reports it

    def approach(self, key: str) -> Approach | None:
        link = self.library.links[key]
        return self.library.approach(self.library.claims.steps[key], link.display) or self._implied_approach(
            link
        )

    def _implied_approach(self, link: RawLink) -> Approach | None:
        """From `(x -> 0)` beside the formula."""
        library = self.library
        is_asymptotic = link.relation in ("\\to", "\\approx", "\\simeq") or library.read(link).content.has(
            BigO
        )
        for latex in (
            library.displays[link.display - 1].conditions
            if is_asymptotic and link.role != "condition"
            else ()
        ):
            for other in library.parsed(latex, link.display):
                if other.relation == "\\to":
                    kind = "limit" if link.relation == "\\to" else "series"
                    return library.approach(
                        Step(0, approach=(kind, to_latex(other.left), to_latex(other.right))), link.display
                    )
        return None

    def conditions(self, conditions: Iterable[Condition]) -> list[Statement]:
        return [
            Statement(link, origin="condition")
            for display, latex in conditions
            for link in self.library.parsed(latex, display)
        ]

    def gathered(
        self, key: str, keys: Sequence[str], goals: Sequence[RawLink], left_out: Sequence[str] = ()
    ) -> list[Statement]:
        display = self.library.links[key].display
        links = [*goals, *(statement.link for statement in self.statements(keys, display))]
        return self.statements([*keys, *self.definitions(key, links, left_out)], display)

    def ancestors(self, keys: Iterable[str]) -> list[str]:
        """The keys, and what they were derived from, nearest first."""
        found = list(keys)
        for key in found:
            if key in self.outcomes and self.outcomes[key].holds and len(found) < _MAX_ANCESTORS:
                found += [parent for parent in self.outcomes[key].premises if parent not in found]
        return found

    def assumptions_behind(self, keys: Iterable[str]) -> set[str]:
        reached, waiting = set(), list(keys)
        while waiting:
            if (key := waiting.pop()) not in reached:
                reached.add(key)
                waiting += self.outcomes[key].premises if key in self.outcomes else ()
        return {key for key in reached if key not in self.outcomes or self.outcomes[key].status == "assumed"}

    def definitions(self, key: str, links: Sequence[RawLink], left_out: Iterable[str] = ()) -> list[str]:
        """The latest definition of each name in the links, and of each name in those."""
        library, display = self.library, self.library.links[key].display
        latest: dict[str, str] = {}
        for other, defined in library.definitions.items():
            if library.links[other].display > display:
                break
            if other != key and other not in left_out and self.is_usable(other):
                latest |= dict.fromkeys(defined, other)
        waiting = library.labels_in(links)
        found: list[str] = []
        while waiting:
            other = latest.pop(waiting.pop(), "")
            if other and other not in found:
                found.append(other)
                waiting |= library.read(library.links[other]).names
        return found

    def earlier_links(self, key: str) -> list[str]:
        keys = self.library.in_display[self.library.links[key].display]
        earlier = keys[: keys.index(key)][-12:]
        return [
            k
            for k in earlier
            if self.is_usable(k)
            and self.library.readable(self.library.links[k])
            and self.library.links[k].role != "alternative"
        ]

    def hypotheses(self, key: str) -> tuple[Condition, ...]:
        """In `A => B`, an A that is not itself established is a condition on B."""
        link = self.library.links[key]
        keys = self.library.in_display[link.display]
        open_links = [
            self.library.links[k]
            for k in keys[: keys.index(key)]
            if k in self.outcomes and self.outcomes[k].status == "unchecked"
        ]
        return tuple(
            (link.display, one.formula)
            for one in open_links
            if one.role == "antecedent" and one.chain != link.chain
        )

    def is_usable(self, key: str) -> bool:
        return key in self.outcomes and self.outcomes[key].status not in ("refuted", "unchecked")

    def inherited(
        self, outcome: Outcome, statements: Sequence[Statement], also: Sequence[str] = ()
    ) -> Outcome:
        """The outcome, with what it rests on and the limits that come with that."""
        keys = tuple(dict.fromkeys([*also, *(key for statement in statements for key in statement.keys)]))
        earlier = [self.outcomes[key] for key in keys if key in self.outcomes]
        conditions = [
            *outcome.conditions,
            *(condition for other in earlier for condition in other.conditions),
        ]
        fixed = set(outcome.fixed).union(*(other.fixed for other in earlier))
        for statement in statements:
            reading = self.library.read(statement.link)
            general = general_in(statement, reading, self.dependence)
            touched = self.dependence.touched_by(reading.content) - general
            if statement.link.relation not in ORDERS or statement.origin == "supposed":
                fixed |= {variable.name for variable in touched}
            elif touched & unknowns(reading.content) and statement.origin != "condition":
                conditions.append((statement.link.display, statement.link.formula))
        return replace(
            outcome,
            premises=keys,
            conditions=tuple(dict.fromkeys(conditions)),
            fixed=frozenset(fixed),
            solves=outcome.solves or any(other.solves for other in earlier),
        )
