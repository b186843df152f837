"""Finds the names that an operator may act on. They are read as numbers, which would commute with it."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise

from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.syntax.usage import labels_in
from alethic_helpers.notation.links import RawLink

_MOMENTUM = re.compile(r"(\\(hat|vec|mathbf) ?|\{)*([pP]|\\nabla)\}*(_.*)? *|L_[xyz] *")
_COORDINATES = ("x", "y", "z", "r", "q")
_STATES = ("\\psi", "\\Psi")


class Acting:
    def __init__(self, library: Library) -> None:
        self.library, self.scope = library, library.scope
        self.operators = {label for label, d in self.scope.by_label.items() if d.sort == "operator"}

    @cached_property
    def coordinates(self) -> set[str]:
        found = set(_COORDINATES) if any(map(_MOMENTUM.fullmatch, self.operators)) else set()
        for link in self.library.links.values():
            if self.operators & labels_in(link, self.scope):
                tokens = [token for token in (*link.left, *link.right) if token != "_"]
                found |= {str(name) for sign, name in pairwise(tokens) if sign in ("d", "\\partial")}
        return found - {"t"} - self.operators

    def operand(self, link: RawLink) -> str:
        """A name in the link that may not commute with an operator in it."""
        names = labels_in(link, self.scope) if self.operators else set()
        for label in sorted(names - self.operators) if names & self.operators else ():
            declaration, name = self.scope.by_label[label], label.strip()
            places = set(declaration.arguments[declaration.indices :]) - {("t",)}
            if name in self.coordinates or name.startswith(_STATES) or places:
                return name
        return ""
