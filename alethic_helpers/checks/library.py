"""Everything that a document and its claims state, read on demand and only once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

import sympy

from alethic_helpers.checker.report import Problem
from alethic_helpers.checks import read_calculus
from alethic_helpers.checks.asymptotics import Approach
from alethic_helpers.checks.caveats import Caveats
from alethic_helpers.checks.claims import Claims, Step, keyed_links
from alethic_helpers.checks.conditions import as_relations
from alethic_helpers.checks.cursor import Setting
from alethic_helpers.checks.nodes import Applied, Expr, Unsure, unknowns
from alethic_helpers.checks.reader import Reader
from alethic_helpers.checks.readings import Reading, read_link
from alethic_helpers.checks.scope import Scope, label_of, labels
from alethic_helpers.checks.usage import survey
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import Display, RawLink, split_display
from alethic_helpers.notation.tokens import tokenize

Varying = Mapping[str, tuple[Expr, ...]]


class Library:
    def __init__(self, displays: list[Display], claims: Claims) -> None:
        self.displays = displays
        self.claims = claims
        self.scope = Scope(claims.declarations)
        self.links = keyed_links(displays)
        self.in_display: dict[int, list[str]] = {}
        for key, link in self.links.items():
            self.in_display.setdefault(link.display, []).append(key)
        self._readings: dict[object, Reading | Unsure] = {}
        self._parsed: dict[tuple[str, int], list[RawLink]] = {}
        self._bridges: dict[tuple[RawLink, RawLink], RawLink] = {}
        stated = (link for key in (*claims.lets, *self.links) for link in self.stated(key))
        self.scope.usage = survey(stated, self.scope)
        self._caveats = Caveats(self)

    def read(self, link: RawLink, varying: Varying | None = None, second_reading: bool = False) -> Reading:
        if varying:
            notes = self.read(link).notes
            varying = {label: variables for label, variables in varying.items() if label in notes.plain}
        key = (link, frozenset((varying or {}).items()), second_reading)
        if key not in self._readings:
            try:
                reading = read_link(link, self.scope, varying or {}, second_reading)
                self._caveats.apply(link, reading)
                self._readings[key] = reading
            except Unsure as error:
                self._readings[key] = error
        found = self._readings[key]
        if isinstance(found, Unsure):
            raise Unsure(str(found))
        return found

    def readable(self, link: RawLink, second_reading: bool = False) -> Reading | None:
        try:
            return self.read(link, None, second_reading)
        except Unsure:
            return None

    def labels_in(self, links: Iterable[RawLink]) -> set[str]:
        return set().union(*(reading.names for link in links if (reading := self.readable(link))))

    def give_up(self, key: str) -> None:
        reason = "it takes too much time or memory to read"
        if key in self.links:
            self.links[key].unreadable = reason
        else:
            self.claims.lets[key] = replace(self.claims.lets[key], formula="")

    def parsed(self, latex: str, display: int) -> list[RawLink]:
        """The links of a formula that the claims file holds, or of a side condition."""
        if (latex, display) not in self._parsed:
            links: list[RawLink] = []
            reason = ""
            try:
                for formula in as_relations(latex.replace("!=", "\\ne "), self.scope, display):
                    links += _links_in(formula)
            except Unsure as error:
                reason = str(error)
            except AlethicError:
                reason = "it holds no relation sign"
            links = [RawLink([], tokenize("=")[0], [], unreadable=reason)] if reason else links
            self._parsed[latex, display] = [replace(link, display=display) for link in links]
        return self._parsed[latex, display]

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
            is_alone = step and (step.solves or (step.rule == "suppose" and not step.whole_display))
            return [self.links[key] if is_alone else self.with_alternatives(self.links[key])]
        links = self.stated(key)
        if key in self.claims.let_displays or all(map(self.readable, links)):
            return links
        return self.parsed(self.claims.lets[key].formula, display)

    def bridge(self, first: RawLink, second: RawLink) -> RawLink:
        """`a = c`, for the links `a = b` and `b = c`."""
        sign = second.relation if first.relation in ("=", "\\equiv", ":=") else first.relation
        return self._bridges.setdefault((first, second), replace(first, relation=sign, right=second.right))

    def with_alternatives(self, link: RawLink) -> RawLink:
        """`x = 1`, of `x = 1 or x = 2`, as the whole statement."""
        if link.role != "alternative" or not link.first_in_chain or not link.label or link.others:
            return link
        rivals = [self.links[key] for key in self.in_display[link.display]]
        others = tuple(
            one for one in rivals if one is not link and one.role == link.role and one.first_in_chain
        )
        return self._bridges.setdefault((link, link), replace(link, others=others))

    def conditions_on(self, label: str) -> list[RawLink]:
        declaration = self.scope.by_label.get(label)
        if not declaration:
            return []
        display = declaration.displays.start if declaration.displays else 0
        return [link for condition in declaration.conditions for link in self.parsed(condition, display)]

    def approach(self, step: Step, display: int) -> Approach | None:
        if not step.approach:
            return None
        kind, name, target = step.approach
        reader = Reader([], Setting(self.scope, display))
        variable = reader.read(tokenize(name))
        point, side = read_calculus.approach(reader, tokenize(name), tokenize(target))
        if getattr(variable, "is_Mul", False) and (point == 0 or point.is_infinite):
            # A ratio such as v/c: one symbol moves, and the others stay.
            powers = [
                (base, power) for base, power in variable.as_powers_dict().items() if base in unknowns(base)
            ]
            powers.sort(
                key=lambda pair: (
                    self.scope.value(pair[0]) is not None,
                    not pair[1].is_positive,
                    pair[0].name,
                )
            )
            if powers and (point == 0 or (variable / powers[0][0] ** powers[0][1]).is_positive):
                variable, power = powers[0]
                point = point if power.is_positive else sympy.oo if point == 0 else sympy.S.Zero
                side = int(point == 0 and bool(variable.is_nonnegative))
        if not getattr(variable, "is_Symbol", False):
            raise Unsure(f"`{kind}` needs a symbol, or a ratio of symbols, as its variable")
        return Approach(kind, variable, point, side)

    @cached_property
    def definitions(self) -> dict[str, tuple[str, ...]]:
        """The labels that each `define` link introduces."""
        found = {}
        seen: set[str] = set()
        for key, link in self.links.items():
            step, reading = self.claims.steps.get(key), self.readable(link)
            if not reading:
                continue
            if step and step.rule == "define":
                circular = set().union(
                    *(labels(r.left) & labels(r.right) for r in reading.relations if r.left.is_Symbol)
                )
                found[key] = tuple(
                    label for label in self._defined(step, link, reading, seen) if label not in circular
                )
            seen |= reading.names
        return found

    def _defined(self, step: Step, link: RawLink, reading: Reading, seen: set[str]) -> tuple[str, ...]:
        tokens = tokenize(step.reason.replace("$", ""))
        named = self.scope.find(tokens, 0, link.display) if tokens else None
        if named and (len(tokens) == len(named.name) or tokens[len(named.name)] in ("(", "_")):
            return tuple(self.scope.components(named) or [self.scope.label(named)])
        left, right = (
            set().union(*(labels(getattr(r, side)) for r in reading.relations)) for side in ("left", "right")
        )
        heads = [r.left for r in reading.relations]
        if link.relation != "=:" and all(isinstance(head, Applied) or head.is_Symbol for head in heads):
            return tuple(sorted(map(label_of, heads)))
        return tuple(sorted((left - right - seen) or (right - left - seen) or (left - right)))

    def problems(self) -> list[Problem]:
        found = list(self.scope.problems)
        stated = [(let.line, self.links_of(key, 1)) for key, let in self.claims.lets.items()]
        stated += [(d.line, self.conditions_on(label)) for label, d in self.scope.by_label.items()]
        for line, links in stated:
            for link in links:
                try:
                    self.read(link)
                except Unsure as error:
                    found.append(Problem(line, f"cannot read it: {error}"))
        return list(dict.fromkeys(found))


def _links_in(formula: str) -> list[RawLink]:
    display = split_display(tokenize(formula))
    if not display.links:
        raise Unsure("it holds no relation sign")
    limits = tuple(display.conditions)
    return [
        link if link.role == "condition" else replace(link, restricted_by=limits) for link in display.links
    ]
