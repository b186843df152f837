"""Finds the names that an operator may act on. They are read as numbers, which would commute with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from alethic_helpers.checks.library import Library
from alethic_helpers.notation.links import RawLink

_MOMENTUM = re.compile(r"(\\(hat|vec|mathbf) ?|\{)*([pP]|\\nabla)\}*(_.*)? *|L_[xyz] *")
_COORDINATES = ("x", "y", "z", "r", "q")
_STATES = ("\\psi", "\\Psi")


class Acting:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.scope = library.scope
        self.operators = {label for label, d in self.scope.by_label.items() if d.sort == "operator"}

    def _names(self, link: RawLink) -> Iterator[str]:
        """From the tokens, since a commutator that was taken for zero leaves no trace in the reading."""
        for side in (link.left, link.right):
            at = 0
            while at < len(side):
                declaration = self.scope.find(side, at, link.display)
                at += len(declaration.name) if declaration else 1
                if declaration:
                    yield self.scope.label(declaration)

    @cached_property
    def coordinates(self) -> set[str]:
        found = set(_COORDINATES) if any(map(_MOMENTUM.fullmatch, self.operators)) else set()
        for link in self.library.links.values():
            if self.operators.intersection(self._names(link)):
                tokens = [token for token in (*link.left, *link.right) if token != "_"]
                found |= {str(name) for sign, name in pairwise(tokens) if sign in ("d", "\\partial")}
        return found - {"t"} - self.operators

    def operand(self, link: RawLink) -> str:
        """A name in the link that may not commute with an operator in it."""
        names = set(self._names(link)) if self.operators else set()
        for label in sorted(names - self.operators) if names & self.operators else ():
            declaration, name = self.scope.by_label[label], label.strip()
            places = set(declaration.arguments[declaration.indices :]) - {("t",)}
            if name in self.coordinates or name.startswith(_STATES) or places:
                return name
        return ""
