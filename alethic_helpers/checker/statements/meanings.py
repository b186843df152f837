"""Which names are given by others, so that an argument cannot vary one and leave the rest as it was."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.dependence import Dependence
from alethic_helpers.checker.trees import find, names

Ties = dict[str, set[str]]  # for a name, those that it varies with


def parameters(law: Term) -> frozenset[str]:
    """The variables of a premise that it is not general in."""
    return law.free - law.args[0].free if law.op == "all" else law.free


def reached(start: Iterable[str], ties: Ties) -> set[str]:
    found = list(start)
    for name in found:
        found += [other for other in ties.get(name, ()) if other not in found]
    return set(found)


class Meanings:
    def __init__(self, dependence: Dependence) -> None:
        self.dependence, self.library = dependence, dependence.library

    @cached_property
    def introduced(self) -> dict[str, set[str]]:
        """By key, the names that a link defines or chooses."""
        library = self.library
        found = {key: set(own) for key, own in library.definitions.items()}
        for key, step in library.claims.steps.items():
            if step.chosen and key in library.links:
                found[key] = self.dependence.labels(step.chosen, library.links[key].display)
        return dict(sorted(found.items(), key=lambda item: int(item[0])))

    @cached_property
    def declared(self) -> Ties:
        """A declared condition ties its names both ways."""
        library, ties = self.library, Ties()
        for label in list(library.scope.by_label):
            with suppress(Unsure):
                for other in names(*library.declared_conditions(label)) - {label}:
                    ties.setdefault(label, set()).add(other)
                    ties.setdefault(other, set()).add(label)
        return ties

    def given_before(self, key: str) -> set[str]:
        return {name for other, own in self.introduced.items() if int(other) < int(key) for name in own}

    def renewed(self, other: str, key: str) -> set[str]:
        """The names that had a meaning at one link, and got another by the next. A sequence is defined in parts."""
        library, old = self.library, self.given_before(str(int(other) + 1))
        display = library.links[other].display
        later = (
            own
            for one, own in self.introduced.items()
            if int(other) < int(one) <= int(key) and library.links[one].display != display
        )
        return {
            name
            for own in later
            for name in own & old
            if not (name in library.scope.by_label and library.scope.by_label[name].indices)
        }

    def ties(self, key: str, laws: Iterable[Term] = ()) -> Ties:
        library, ties = self.library, {name: set(own) for name, own in self.declared.items()}
        for other, own in self.introduced.items():
            if int(other) < int(key) and (reading := library.readable(library.links[other])):
                is_law = all(
                    library.scope.by_label[name].arguments for name in own if name in library.scope.by_label
                )
                for name in own:
                    ties.setdefault(name, set()).update(
                        reading.names - own - (reading.notes.general if is_law else set())
                    )
        for law in (one for one in laws if one.op == "all"):
            for call in find("call", law):
                ties.setdefault(call.name, set()).update(parameters(law))
        # The measures of a figure vary with the symbols that it is built from.
        figure = library.scope.kept.get("measures", {})
        symbols = {label for label, name in figure.items() if label == name}
        return ties | dict.fromkeys(figure.keys() - symbols, symbols)
