"""Finds the symbols that vary with a variable through some relation, as s does with z after s = sqrt(R^2 + z^2).

A step that differentiates by z, or puts another value in for it, reads such a symbol as a function s(z).
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from alethic_helpers.checks.acting import Acting
from alethic_helpers.checks.library import Library
from alethic_helpers.checks.nodes import Applied, Expr, Relation, Unsure, ordered, unknowns
from alethic_helpers.checks.scope import labels
from alethic_helpers.notation.links import RawLink

_STAYS_CONSTANT = re.compile(r"conserv|constant|uniform|守恒|恒定|常量|匀", re.IGNORECASE)


@dataclass
class Dependents:
    certain: set[str] = field(default_factory=set)
    possible: set[str] = field(
        default_factory=set
    )  # one of them must vary, but the relation does not say which
    sources: set[RawLink] = field(default_factory=set)  # the relations that say so, for all values
    implicit: dict[RawLink, set[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Tie:
    link: RawLink
    relation: Relation
    head: str  # the symbol that it gives, if any
    symbols: frozenset[str]
    is_definition: bool
    is_about_functions: bool


class Dependence:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.acting = Acting(library)
        self.variables: set[Expr] = set()
        self.parameters: set[Expr] = set()
        self._differentiated: set[tuple[str, Expr]] = set()
        self._ties: list[_Tie] = []
        self._constants: set[str] = set()
        self._found: dict[Expr, Dependents] = {}
        for key in (*library.claims.lets, *library.links):
            for link in library.links_of(key):
                self._add(key, link)

    def _add(self, key: str, link: RawLink) -> None:
        library = self.library
        reading, step = library.readable(link), library.claims.steps.get(key)
        if not reading:
            return
        notes = reading.notes
        self.parameters |= notes.parameters
        self.variables |= {v for v in notes.variables | notes.parameters | notes.dummies if v.is_Symbol}
        self.variables |= {symbol for symbol in unknowns(reading.content) if symbol.is_integer}
        self._differentiated |= notes.differentiated
        try:
            if step and (approach := library.approach(step, link.display)):
                self.variables.add(approach.variable)
        except Unsure:
            pass  # the step itself will report it
        if step and step.rule in ("from", "identity") and not step.solves:
            return  # what is derived ties nothing that its premises do not
        for relation in reading.relations:
            if relation.sign not in ("=", "~"):
                continue
            symbols = frozenset(symbol.name for symbol in unknowns(relation.both))
            if notes.flat or notes.differentiated:
                symbols |= notes.plain
            defined = [label for label in library.definitions.get(key, ()) if label in symbols]
            is_alone = relation.left in unknowns(relation.left) and not relation.right.has(relation.left)
            head = defined[0] if defined else relation.left.name if is_alone else ""
            if step and step.solves:
                self._constants |= symbols - {head}
            elif step and _STAYS_CONSTANT.search(step.reason):
                self._constants.add(head)
            self._ties.append(_Tie(link, relation, head, symbols, bool(defined), relation.both.has(Applied)))

    def of(self, variable: Expr) -> Dependents:
        if variable not in self._found:
            self._found[variable] = self._search(variable)
        return self._found[variable]

    def _search(self, variable: Expr) -> Dependents:
        scope, name = self.library.scope, variable.name
        found = Dependents({label for label, by in self._differentiated if by == variable})
        independent = {name} | {label for label, d in scope.by_label.items() if d.sort == "operator"}
        declared = scope.by_label.get(name)
        for declaration in scope.by_label.values():
            if declared and declared.name in declaration.arguments:
                independent |= {
                    label for label, d in scope.by_label.items() if d.name in declaration.arguments
                }
        ties = [tie for tie in self._ties if not self._is_constant(tie, variable)]
        self._spread(ties, name, found.certain, independent, found)
        for tie in ties:
            if name in tie.symbols and not tie.is_about_functions and not tie.symbols & found.certain:
                others = {
                    label
                    for label in tie.symbols - independent
                    if label in scope.by_label and not scope.by_label[label].value
                }
                found.implicit[tie.link] = (
                    others & {v.name for v in self.variables if not v.is_integer} or others
                )
                found.possible |= found.implicit[tie.link]
                found.sources |= {tie.link} if others else set()
        reached = found.certain | found.possible
        self._spread(ties, name, reached, independent, found)
        found.possible = reached - found.certain
        return found

    def _is_constant(self, tie: _Tie, variable: Expr) -> bool:
        """In `F = m a(t)`, F is a constant if a solution treats it as one, or if its reason says so."""
        outside_functions = tie.relation.both.xreplace(
            dict.fromkeys(tie.relation.both.atoms(Applied), tie.relation.modulus + 1)
        )
        return tie.is_about_functions and tie.head in self._constants and not outside_functions.has(variable)

    @staticmethod
    def _spread(
        ties: list[_Tie], name: str, reached: set[str], independent: set[str], found: Dependents
    ) -> None:
        count = -1
        while count != len(reached):
            count = len(reached)
            for tie in ties:
                if not tie.head or tie.head in independent:
                    continue
                if name in tie.symbols or (
                    (tie.symbols - {tie.head}) & reached and (tie.head not in reached or tie.is_definition)
                ):
                    reached.add(tie.head)
                    found.sources.add(tie.link)

    def varying(
        self, moving: Iterable[Expr], still: Iterable[Expr], handled: set[RawLink]
    ) -> dict[str, tuple[Expr, ...]]:
        """The symbols to read as functions, where `moving` variables change and `still` ones only occur.

        A variable that varies with an earlier one is no variable of its own. The relations in `handled`
        are solved as they stand, so they need not say which of their symbols varies.
        """
        found: dict[str, set[Expr]] = {}
        moving = list(moving)
        chosen: set[str] = set()
        for variable in dict.fromkeys([*moving, *still]):
            if (
                not variable.is_Symbol
                or variable.name in found
                or variable.name not in self.library.scope.by_label
            ):
                continue
            chosen.add(variable.name)
            dependents = self.of(variable)
            is_open = variable in moving and not dependents.implicit.keys() <= handled
            for label in (dependents.certain | (dependents.possible if is_open else set())) - chosen:
                found.setdefault(label, set()).add(variable)
        return {
            label: tuple(ordered(variables))
            for label, variables in found.items()
            if label in self.library.scope.by_label
        }

    def touched_by(self, content: Expr) -> set[Expr]:
        """The variables that occur in `content`, openly or behind a symbol."""
        names = labels(content)
        return {
            v for v in self.variables if v.name in names or names & (self.of(v).certain | self.of(v).possible)
        }

    def inherit(self, link: RawLink, longer: RawLink) -> None:
        """`longer` joins the left side of `link` to a later part of its chain, and is as general."""
        for variable in self.variables:
            if link in self.of(variable).sources:
                self.of(variable).sources.add(longer)
