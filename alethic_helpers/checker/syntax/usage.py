"""What the document as a whole shows about its names, which one formula alone does not."""

from __future__ import annotations

from collections.abc import Iterable

from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.notation.links import RawLink


def head_of(link: RawLink, scope: Scope) -> str:
    """The label of the name that is the whole left side, with or without its arguments."""
    declaration = scope.find(link.left, 0, link.display)
    if not declaration:
        return ""
    rest = link.left[len(declaration.name) :]
    is_call = rest[:1] == ["("] and rest[-1] == ")" and rest.count(rest[0]) == 1
    is_term = rest[:1] == ["_"] and (len(rest) == 2 or (rest[-1] == "}" and rest.count(rest[-1]) == 1))
    return scope.label(declaration) if not rest or is_call or is_term else ""


def labels_in(link: RawLink, scope: Scope) -> set[str]:
    return {label for side in (link.left, link.right) for _, label in scope.named(side, link.display)}


def survey(links: Iterable[RawLink], scope: Scope) -> None:
    formulas: dict[str, set[str]] = {}
    for link in links:
        for side in (link.left, link.right):
            scope.differentials.setdefault(link.display, set()).update(
                label
                for at, label in scope.named(side, link.display)
                if at and side[at - 1] in ("d", "\\partial")
            )
        if link.relation in ("=", ":=", "\\equiv") and (head := head_of(link, scope)):
            formulas.setdefault(head, set()).update(
                label for _, label in scope.named(link.right, link.display)
            )
    for head, parts in formulas.items():
        # A plain symbol passes on what it is made of, as T and V do in L = T - V.
        inner = [formulas.get(part, set()) for part in parts if not scope.by_label[part].arguments]
        declared = [scope.by_label[part] for part in parts.union(*inner) - {head}]
        if arguments := {d.arguments for d in declared if d.arguments and not d.indices}:
            scope.composed[head] = arguments
