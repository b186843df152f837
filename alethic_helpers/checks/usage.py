"""What the document as a whole shows about its names, which one formula alone does not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from alethic_helpers.notation.links import RawLink

if TYPE_CHECKING:
    from alethic_helpers.checks.scope import Scope


@dataclass
class Usage:
    differentials: dict[int, set[str]] = field(default_factory=dict)  # by display, the labels after a d
    coordinates: set[str] = field(default_factory=set)  # labels that an operator may differentiate by
    # For a label that a formula gives, the arguments of the functions in that formula.
    composed: dict[str, set[tuple[tuple[str, ...], ...]]] = field(default_factory=dict)


def named(tokens: Sequence[str], display: int, scope: Scope) -> Iterator[tuple[int, str]]:
    """The position and the label of each declared name. It needs no reading, so it never fails."""
    at = 0
    while at < len(tokens):
        declaration = scope.find(tokens, at, display)
        if declaration:
            yield at, scope.label(declaration)
        at += len(declaration.name) if declaration else 1


def head_of(link: RawLink, scope: Scope) -> str:
    """The label of the name that is the whole left side, with or without its arguments."""
    declaration = scope.find(link.left, 0, link.display)
    if not declaration:
        return ""
    rest = link.left[len(declaration.name) :]
    is_call = rest[:1] == ["("] and rest[-1] == ")" and rest.count(rest[0]) == 1
    is_term = rest[:1] == ["_"] and (len(rest) == 2 or (rest[-1] == "}" and rest.count(rest[-1]) == 1))
    return scope.label(declaration) if not rest or is_call or is_term else ""


def survey(links: Iterable[RawLink], scope: Scope) -> Usage:
    usage = Usage()
    formulas: dict[str, set[str]] = {}
    for link in links:
        for side in (link.left, link.right):
            usage.differentials.setdefault(link.display, set()).update(
                label
                for at, label in named(side, link.display, scope)
                if at and side[at - 1] in ("d", "\\partial")
            )
        if link.relation in ("=", ":=", "\\equiv") and (head := head_of(link, scope)):
            formulas.setdefault(head, set()).update(
                label for _, label in named(link.right, link.display, scope)
            )
    for head, parts in formulas.items():
        # A plain symbol passes on what it is made of, as T and V do in L = T - V.
        inner = [formulas.get(part, set()) for part in parts if not scope.by_label[part].arguments]
        declared = [scope.by_label[part] for part in parts.union(*inner) - {head}]
        if arguments := {d.arguments for d in declared if d.arguments and not d.indices}:
            usage.composed[head] = arguments
    arguments_used = {name for d in scope.by_label.values() for name in d.arguments}
    usage.coordinates = {
        label
        for label in set().union(
            *usage.differentials.values(),
            (label for label, d in scope.by_label.items() if d.name in arguments_used),
        )
        if scope.by_label[label].name != ("t",) and "integer" not in scope.by_label[label].kind
    }
    return usage
