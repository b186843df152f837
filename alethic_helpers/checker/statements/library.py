"""Everything that a document and its claims state, read on demand and only once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from alethic_helpers.checker.claims.lines import Claims, Ground, keyed_links
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.report import Problem
from alethic_helpers.checker.syntax.conditions import as_relations
from alethic_helpers.checker.syntax.cursor import Grammar, Setting, Varying
from alethic_helpers.checker.syntax.readings import Reading, read_link
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.usage import survey
from alethic_helpers.checker.trees import is_name, names
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import Display, RawLink, split_display
from alethic_helpers.notation.segments import ORDERS
from alethic_helpers.notation.tokens import tokenize

Turned = frozenset[tuple[Reason, str]]


class Library:
    def __init__(
        self, displays: list[Display], claims: Claims, grammar: Grammar, sampled_size: int = 3
    ) -> None:
        self.displays = displays
        self.claims = claims
        self.grammar = grammar
        self.scope = Scope(claims.declarations, claims.setups, sampled_size)
        for declare in grammar.declarers if claims.setups else ():
            declare(self.scope)
        self.links = keyed_links(displays)
        self.in_display: dict[int, list[str]] = {}
        for key, link in self.links.items():
            self.in_display.setdefault(link.display, []).append(key)
        self._readings: dict[object, Reading | Reason] = {}
        self._parsed: dict[tuple[str, int], list[RawLink]] = {}
        self._made: dict[tuple[RawLink, RawLink], RawLink] = {}
        self._faults: dict[RawLink, Reason] = {}
        survey((link for key in (*claims.lets, *self.links) for link in self.stated(key)), self.scope)

    def read(self, link: RawLink, varying: Varying | None = None, turned: Turned = frozenset()) -> Reading:
        plain = self.read(link).notes.plain if varying else set()
        varying = {label: variables for label, variables in (varying or {}).items() if label in plain}
        key = (link, frozenset(varying.items()), turned)
        if key not in self._readings:
            try:
                self._readings[key] = self._faults.get(link) or read_link(
                    link,
                    Setting(
                        self.scope, self.grammar, link.display, varying, turned, beside=self._beside(link)
                    ),
                )
            except Unsure as error:
                self._readings[key] = error.reason
        found = self._readings[key]
        if isinstance(found, Reason):
            raise Unsure(found)
        return found

    def _beside(self, link: RawLink) -> tuple[str, ...]:
        if not link.label or not self.scope.setups:
            return link.restricted_by
        step = self.claims.steps.get(self.key_of(link))
        return (*self.displays[link.display - 1].conditions, *(step.where if step else ()))

    def readable(self, link: RawLink, turned: Turned = frozenset()) -> Reading | None:
        try:
            return self.read(link, turned=turned)
        except Unsure:
            return None

    def names_in(self, links: Iterable[RawLink]) -> set[str]:
        return set().union(*(reading.names for link in links if (reading := self.readable(link))))

    def give_up(self, link: RawLink, why: Reason) -> None:
        """Before it is first read."""
        self._faults[link] = why

    def key_of(self, link: RawLink) -> str:
        return self.in_display[link.display][link.number - 1] if link.label else ""

    def label(self, key: str) -> str:
        return self.links[key].label if key in self.links else key.removeprefix("let ")

    def parsed(self, latex: str, display: int) -> list[RawLink]:
        """The links of a formula that the claims file holds, or of a side condition."""
        if (latex, display) not in self._parsed:
            fault = None
            try:
                formulas = as_relations(latex.replace("!=", "\\ne "), self.scope, display)
                links = [
                    replace(link, display=display) for formula in formulas for link in _links_in(formula)
                ]
            except Unsure as error:
                fault = error.reason
            except AlethicError:
                fault = reason("no_relation")
            if fault:
                links = [RawLink([], tokenize("=")[0], [], display=display)]
                self._faults[links[0]] = fault
            rivals = [link for link in links if link.role == "alternative"]
            if rivals:
                links = [link for link in links if link not in rivals] + [
                    replace(rivals[0], others=tuple(rivals[1:]))
                ]
            self._parsed[latex, display] = links
        return self._parsed[latex, display]

    def conditions(self, latex: str, display: int) -> list[Term]:
        """`x -> 0` beside a formula limits nothing."""
        if self.scope.setups and any(
            absorbs(latex, self.scope, display) for absorbs in self.grammar.absorbers
        ):
            return []
        links = [link for link in self.parsed(latex, display) if link.relation != "\\to"]
        return [self.read(link).claim for link in links]

    def declared_conditions(self, label: str) -> list[Term]:
        declaration = self.scope.by_label.get(label)
        if not declaration:
            return []
        display = declaration.displays.start if declaration.displays else 0
        try:
            return [one for latex in declaration.conditions for one in self.conditions(latex, display)]
        except Unsure as error:
            raise Unsure("declared_condition", name=label, line=declaration.line, why=error.reason) from None

    def stated(self, key: str) -> list[RawLink]:
        """The links of a key as they are written, with nothing read yet."""
        if key in self.links:
            return [self.links[key]]
        own = self.claims.let_displays.get(key)
        return self.parsed(self.claims.lets[key].formula, own.start if own else 0)

    def links_of(self, key: str, display: int = 0) -> list[RawLink]:
        """A let is read with the declarations of its own range, or else of the display that uses it."""
        if key in self.links:
            step = self.claims.steps.get(key)
            # One side of an `or` is a fact only as a solution, or as the case that is supposed.
            beside = (
                self.claims.steps.get(one) for one in self.in_display[self.links[key].display] if one != key
            )
            is_case = step and step.rule == "suppose" and not step.whole_display
            is_shared = step and step.until and any(one and one.until == step.until for one in beside)
            is_alone = step and (step.solves or (is_case and not is_shared))
            return [self.links[key] if is_alone else self.with_alternatives(self.links[key])]
        links = self.stated(key)
        if key in self.claims.let_displays or all(map(self.readable, links)):
            return links
        return self.parsed(self.claims.lets[key].formula, display)

    def bridge(self, first: RawLink, second: RawLink) -> RawLink:
        """`a = c`, for the links `a = b` and `b = c`."""
        sign = second.relation if first.relation in ("=", "\\equiv", ":=") else first.relation
        return self._made.setdefault((first, second), replace(first, relation=sign, right=second.right))

    def with_alternatives(self, link: RawLink) -> RawLink:
        """`x = 1`, of `x = 1 or x = 2`, as the whole statement."""
        if link.role != "alternative" or not link.first_in_chain or not link.label or link.others:
            return link
        rivals = [self.links[key] for key in self.in_display[link.display]]
        others = tuple(
            one for one in rivals if one is not link and one.role == link.role and one.first_in_chain
        )
        return self._made.setdefault((link, link), replace(link, others=others))

    @cached_property
    def _suppositions(self) -> list[tuple[str, int]]:
        steps = self.claims.steps
        return [(key, steps[key].until) for key in self.links if key in steps and steps[key].until]

    def in_force(self, key: str) -> list[str]:
        """The suppositions at a link. One is in force at itself, and one that ends at a display takes all of it in."""
        if key not in self.links:
            return []
        link = self.links[key]
        return [
            one
            for one, until in self._suppositions
            if one == key
            or (int(one) < int(key) and (link.line <= until or self.displays[link.display - 1].line == until))
        ]

    @cached_property
    def definitions(self) -> dict[str, tuple[str, ...]]:
        """The labels that each `define` link introduces."""
        found = {}
        seen: set[str] = set()
        for key, link in self.links.items():
            step, reading = self.claims.steps.get(key), self.readable(link)
            is_range = link.role == "condition" and link.relation in ORDERS
            if reading and step and step.rule == "define" and not is_range:
                circular = {
                    r.args[0].name
                    for r in reading.written
                    if r.args[0].op == "var" and r.args[0].free <= r.args[1].free
                }
                found[key] = tuple(
                    label for label in self._defined(step, link, reading, seen) if label not in circular
                )
            seen |= reading.names if reading else set()
        return found

    def _defined(self, step: Ground, link: RawLink, reading: Reading, seen: set[str]) -> list[str]:
        tokens = tokenize(step.reason.replace("$", ""))
        named = self.scope.find(tokens, 0, link.display) if tokens else None
        if named and (len(tokens) == len(named.name) or tokens[len(named.name)] in ("(", "_")):
            return self.scope.components(named) or [self.scope.label(named)]
        heads = [relation.args[0] for relation in reading.written]
        if link.relation != "=:" and all(map(is_name, heads)):
            return sorted({head.name for head in heads})
        left, right = (names(*(relation.args[side] for relation in reading.written)) for side in (0, 1))
        return sorted((left - right - seen) or (right - left - seen) or (left - right))

    def problems(self) -> list[Problem]:
        found = list(self.scope.problems)
        stated = [(let.line, self.links_of(key, 1)) for key, let in self.claims.lets.items()]
        for declaration in list(self.scope.by_label.values()):
            display = declaration.displays.start if declaration.displays else 0
            stated += [(declaration.line, self.parsed(latex, display)) for latex in declaration.conditions]
        for line, links in stated:
            for link in links:
                try:
                    self.read(link)
                except Unsure as error:
                    found.append(Problem(line, str(reason("cannot_read", why=error.reason))))
        return list(dict.fromkeys(found))


def _links_in(formula: str) -> list[RawLink]:
    display = split_display(tokenize(formula))
    if not display.links:
        raise Unsure("no_relation")
    limits = tuple(display.conditions)
    return [
        link if link.role == "condition" else replace(link, restricted_by=limits) for link in display.links
    ]
