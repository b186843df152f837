"""What each name means where: which link brought it in, and which other names it varies with.

A name that is brought in again has a new meaning from there on, and what was said of the old one is *stale*.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from alethic_helpers.checker.kernel.terms import Term, substitute, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.dependence import Dependence
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.trees import domain, find, names, relations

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
                listed = self.dependence.labels(step.chosen, library.links[key].display)
                found[key] = (listed - self.taken(key)) & library.names_in([library.links[key]])
        return dict(sorted(found.items(), key=lambda item: int(item[0])))

    def taken(self, key: str) -> set[str]:
        """The names that a link cannot choose."""
        own = self.dependence.labels(self.library.claims.steps[key].chosen, self.library.links[key].display)
        return self._spoken(self._standing(key), own)

    def is_new(self, key: str) -> bool:
        """A definition of names that nothing else speaks of, unless in an earlier meaning."""
        own = set(self.library.definitions[key])
        standing = [one for one in self._standing(key) if not self.is_stale(one, key)]
        return bool(own) and own.isdisjoint(self._spoken(standing, own))

    def _standing(self, key: str) -> list[str]:
        """The earlier links. What was said under a supposition that has ended frees its names."""
        library, steps, here = self.library, self.library.claims.steps, set(self.library.in_force(key))
        return [
            one
            for one in map(str, range(int(key)))
            if here.issuperset(library.in_force(one)) or (one in steps and steps[one].rule == "given")
        ]

    def _spoken(self, keys: list[str], own: set[str]) -> set[str]:
        """The names in those links, in the lets, in the figure, and in the declarations of all but `own`."""
        library = self.library
        links = (link for key in (*keys, *library.claims.lets) for link in library.stated(key))
        bounds = (one for label in self.declared.keys() - own for one in library.declared_conditions(label))
        return library.names_in(links) | names(*bounds) | set(library.scope.kept.get("measures", ()))

    @cached_property
    def _meanings(self) -> dict[str, list[list[str]]]:
        """For a name, the links that give each of its meanings. A sequence or a function may be defined in parts."""
        found: dict[str, list[list[str]]] = {}
        for key, own in self.introduced.items():
            reading = self.library.readable(self.library.links[key])
            is_steady = reading and not any(found.get(name, [])[1:] for name in reading.names - own)
            for name in own:
                meanings = found.setdefault(name, [[]])
                if not all(self._are_parts(other, key, name, bool(is_steady)) for other in meanings[-1]):
                    meanings.append([])
                meanings[-1].append(key)
        return found

    def _are_parts(self, first: str, second: str, name: str, is_steady: bool) -> bool:
        """A definition may be repeated, if it `is_steady`: its other names have had only one meaning."""
        library, steps = self.library, self.library.claims.steps
        links = [library.links[key] for key in (first, second)]
        is_one_sentence = links[0].line == links[1].line and steps[first].line == steps[second].line
        if links[0].display == links[1].display or is_one_sentence:
            return True
        if steps[first].chosen or steps[second].chosen:
            return False
        claims = [library.read(link).claim for link in links]
        if claims[0] is claims[1]:
            return is_steady
        heads = [relations(claim)[0].args[0] for claim in claims]
        if not all(head.op == "call" and head.name == name for head in heads):
            return False
        if not (heads[0].free and heads[1].free):  # as a_1 and a_{n+1}
            return heads[0] is not heads[1]
        ranges = {
            (*steps[key].where, *side_conditions(library, link))
            for key, link in zip((first, second), links, strict=True)
        }
        shapes = {substitute(head, dict.fromkeys(head.free, variable("#"))) for head in heads}
        is_everywhere = any(all(arg.op == "var" for arg in head.args) for head in heads)
        return len(ranges) > 1 or (len(shapes) > 1 and not is_everywhere)  # as a_{2n} and a_{2n+1}

    def _meaning_at(self, name: str, display: int) -> int:
        """Counted from 0. A display may use a definition that it gives further on."""
        links = self.library.links
        return sum(links[keys[0]].display <= display for keys in self._meanings.get(name, [])[1:])

    def giving(self, name: str, display: int) -> list[str]:
        """The links that have given the name the meaning that it has there."""
        keys = self._meanings.get(name, [[]])[self._meaning_at(name, display)]
        return [key for key in keys if self.library.links[key].display <= display]

    def is_stale(self, other: str, key: str) -> bool:
        """It speaks of a name that has another meaning at this link."""
        return key in self.library.links and self.is_stale_at(other, self.library.links[key].display)

    def is_stale_at(self, other: str, display: int) -> bool:
        link = self.library.links.get(other)
        return link is not None and any(
            self._meaning_at(name, link.display) != self._meaning_at(name, display)
            for name in self.library.names_in([link])
        )

    def is_pieced(self, name: str, display: int) -> bool:
        """It was given anew, and not by one formula. Which of the old parts were meant to stay is then unclear."""
        library, keys = self.library, self.giving(name, display)
        heads = [relations(library.read(library.links[key]).claim)[0].args[0] for key in keys]
        is_part = any(arg.op != "var" for head in heads if head.op == "call" for arg in head.args)
        return is_part and self._meaning_at(name, display) > 0

    def has_plain_value(self, key: str) -> bool:
        """Its formula is real, and has no integral, limit or endless sum, which might not exist."""
        claim = self.library.read(self.library.links[key]).claim
        return self.library.scope.is_real(claim) and not find(("int", "lim", "inf"), claim)

    def is_explicit(self, key: str) -> bool:
        """It gives new names by a formula, and their declarations ask nothing of that."""
        library, own = self.library, set(self.library.definitions[key])
        return (
            self.has_plain_value(key)
            and all(
                one.op == "eq" and one.args[0].name in own - names(one.args[1])
                for one in relations(library.read(library.links[key]).claim)
            )
            and all(
                library.scope.kind(name) == "real" and not library.declared_conditions(name) for name in own
            )
            and self.is_new(key)
        )

    def is_abbreviation(self, key: str) -> bool:
        """A definition that says nothing of other names, and is its name's only one. It outlasts any supposition."""
        library = self.library
        is_total = not names(*domain(library.read(library.links[key]).claim, True))
        is_only = not any(self._meanings[name][1:] for name in library.definitions[key])
        return is_total and is_only and self.is_explicit(key)

    @cached_property
    def declared(self) -> Ties:
        """A declared condition ties its names both ways."""
        library, ties = self.library, Ties()
        for label in list(library.scope.by_label):
            with suppress(Unsure):
                # In `symbol n, k : integer, n > 0, k > 0`, each condition is on its own name.
                shared = (
                    one
                    for one in library.declared_conditions(label)
                    if len(names(one)) != 1 or one not in library.declared_conditions(min(names(one)))
                )
                for other in names(*shared) - {label}:
                    ties.setdefault(label, set()).add(other)
                    ties.setdefault(other, set()).add(label)
        return ties

    def given_before(self, key: str) -> set[str]:
        return {name for other, own in self.introduced.items() if int(other) < int(key) for name in own}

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
