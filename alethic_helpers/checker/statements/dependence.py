"""Which plain symbols vary with which variables, and for which variables a premise holds at every value.

After `s = \\sqrt{R^2 + z^2}`, a step that differentiates by z must read s as a function s(z). Such an equation is
a *tie*. Reading a symbol as a function only ever makes a goal harder to prove.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from alethic_helpers.checker.claims.lines import ASSUMING
from alethic_helpers.checker.findings import Finding, behind, is_integrated
from alethic_helpers.checker.kernel.terms import BINDERS, ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.syntax.readings import Reading
from alethic_helpers.checker.trees import find, names, replaced
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.tokens import tokenize


class Dependence:
    def __init__(self, library: Library, found: Mapping[str, Finding]) -> None:
        self.library, self.scope, self.found = library, library.scope, found
        self.ties: dict[
            str, dict[str, frozenset[str]]
        ] = {}  # for a symbol, each key that ties it, and to what
        self.differentiated: dict[str, set[str]] = {}
        self.implicit: set[str] = set()  # the keys that give a function's argument in terms of other symbols
        self.constants: set[str] = set()
        self._general: dict[tuple[str, str], bool] = {}
        self._reach: dict[str, frozenset[str]] = {}
        for key in (*library.claims.lets, *library.links):
            step = library.claims.steps.get(key)
            self.constants |= self.labels(step.constants, library.links[key].display) if step else set()
            for reading in filter(None, map(library.readable, library.stated(key))):
                for label, by in reading.notes.differentiated:
                    self.differentiated.setdefault(label, set()).add(by)
                if step and step.rule == "suppose" and self.scope.active(["system"]):
                    continue  # it speaks of one process, and the system's line says what varies
                if not step or step.rule in (*ASSUMING, "skip", "broken") or step.solves:
                    for relation in reading.written:
                        self._add_tie(key, relation)
                        for label in set(library.definitions.get(key, ())) & relation.free:
                            if relation.op == "eq" and not find("call", relation):  # as the u of `2u = x^2`
                                self.ties.setdefault(label, {}).setdefault(key, relation.free - {label})

    def labels(self, written: Iterable[str], display: int) -> set[str]:
        return {label for name in written for label in self.scope.labelled(tokenize(name), display)}

    def _add_tie(self, key: str, relation: Term) -> None:
        if relation.op in ("eq", "approx"):
            left, right = relation.args
            for head, other in ((left, right), (right, left))[: 1 + (left.op not in ("var", "call"))]:
                if head.op == "var" and head.name not in other.free:
                    self.ties.setdefault(head.name, {})[key] = other.free
                    # After V = 4 pi r^3 / 3, the r of U(V) = a r^2 moves with V. But x = L only names a place.
                    if self.scope.is_argument(head.name) and other.op != "var" and not find("call", other):
                        places = frozenset(filter(self.scope.is_argument, relation.free))
                        for name in other.free - places:
                            self.ties.setdefault(name, {})[key] = places
                            self.implicit.add(key)

    def can_vary(self, label: str) -> bool:
        declaration = self.scope.by_label.get(label)
        return bool(
            declaration
            and not declaration.value
            and declaration.sort != "operator"
            and label not in self.constants
        )

    def reach(self, label: str) -> frozenset[str]:
        """All that a symbol varies with, through any number of ties."""
        if label not in self._reach:
            seen, waiting = set[str](), [label]
            while waiting:
                name = waiting.pop()
                ties = (
                    self.ties.get(name, {}).values()
                    if name == label or not self.scope.is_argument(name)
                    else ()
                )
                new = (
                    self.differentiated.get(name, set()).union(*ties) - seen if self.can_vary(name) else set()
                )
                seen |= new
                waiting += new
            self._reach[label] = frozenset(seen - {label})
        return self._reach[label]

    def varying(
        self, readings: Sequence[Reading], moving: Iterable[str], tied: Mapping[str, str]
    ) -> dict[str, tuple[str, ...]]:
        """The plain symbols of one statement to read as functions. `moving` are further variables, `tied` further ties."""
        held = set(moving).union(*(reading.notes.variables for reading in readings))
        variables = held.union(*(reading.notes.dummies | reading.notes.general for reading in readings))
        if not variables:
            return {}
        plain = set().union(*(reading.notes.plain for reading in readings))
        explicit = {label for reading in readings for label, _ in reading.notes.differentiated}
        reach = {label: set(self.reach(label)) for label in plain}
        for label, variable in tied.items():
            reach.setdefault(label, set()).add(variable)
        for relation in (relation for reading in readings for relation in reading.written):
            own_ties = self._own_ties(relation)
            if len(own_ties.keys() - held) > 1 and not any(reading.notes.variables for reading in readings):
                continue  # coefficients to be matched
            for label, others in own_ties.items():
                reach.setdefault(label, set()).update(others, *(reach.get(other, ()) for other in others))
        found = {}
        for label in sorted(plain):
            own = sorted(
                name
                for name in reach[label] & variables
                if name != label and not self._are_siblings(label, name)
            )
            is_variable = label in held or (label in variables and self.scope.is_argument(label))
            if own and self.can_vary(label) and (label in explicit or not is_variable):
                found[label] = tuple(own)
        found = {label: tuple(name for name in own if name not in found) for label, own in found.items()}
        for label in sorted(found.keys() & held):
            if len(found[label]) != 1:
                raise Unsure("what_is_held", name=label)
        return {label: own for label, own in found.items() if own}

    def require_untied(self, goal: Term, premises: Iterable[Term]) -> None:
        """After `0 = y - x^2`, nothing says whether d/dx should hold y constant."""
        ties = [one for one in premises if one.op == "eq" and not find(("call", *BINDERS), one)]
        for binder in find(BINDERS, goal):
            for tie in (one for one in ties if binder.name in one.free):
                for name in sorted((tie.free & binder.args[0].free) - {binder.name}):
                    if self.can_vary(name) and not self._are_siblings(name, binder.name):
                        raise Unsure("tied", name=name, by=binder.name)

    def _own_ties(self, relation: Term) -> dict[str, frozenset[str]]:
        """In `pV = nRT` or `x^2 + y^2 = 1`, what stands only on the left varies with all the rest."""
        if relation.op != "eq" or find(("call", "diff", "int", "sum", "lim", "ket", "bra"), relation):
            return {}
        left, right = relation.args
        if left.op == "var" and self.scope.is_argument(left.name):
            return {}
        return {
            name: relation.free - {name}
            for name in left.free - right.free
            if not self.scope.is_argument(name)
        }

    def _are_siblings(self, first: str, second: str) -> bool:
        if any(first in family and second in family for family in self.scope.families.values()):
            return True
        declared = self.scope.by_label
        pair = {declared[label].name for label in (first, second) if label in declared}
        return len(pair) == 2 and any(pair <= set(d.arguments) for d in declared.values())

    def is_general(self, key: str, link: RawLink, variable: str) -> bool:
        """Whether a link that depends on the variable holds for all its values, and not only for one."""
        library = self.library
        step, finding = library.claims.steps.get(key), self.found.get(key)
        if step and (
            step.rule == "suppose"
            or (step.approach and variable in self.labels([step.approach[1]], link.display))
        ):
            return False
        if step and step.chosen and finding and finding.holds and not is_integrated(finding.verdict):
            return False  # another value of the variable may need another choice
        if finding and step and step.rule in ("from", "identity"):
            if not all(
                self._passes_on(other, variable)
                for other in finding.standing(self.found)
                if other not in step.solves
            ):
                return False
            if (finding.holds or not link.first_in_chain) and not step.solves:
                return True
        if step and step.rule == "skip" and not link.first_in_chain and link.relation == "=":
            return True  # it only works out the side before it
        if step and variable in self.labels(step.general, link.display):
            return True
        reading = library.read(link)
        if variable in reading.notes.general:
            is_formula = reading.notes.shows_arguments or bool(step and step.rule == "define")
            return is_formula or not self._forces_constant(reading, variable)
        return all(self._is_tie(key, relation, variable) for relation in reading.written)

    def _passes_on(self, key: str, variable: str) -> bool:
        if (key, variable) not in self._general:
            links = [link for link in self.library.links_of(key) if self.library.readable(link)]
            finding = self.found.get(key)
            self._general[key, variable] = all(
                self.is_general(key, link, variable)
                if self.depends(self.library.read(link), variable)
                and not self.is_range(self.library.read(link))
                else not finding
                or not finding.holds
                or all(self._passes_on(other, variable) for other in finding.standing(self.found))
                for link in links
            )
        return self._general[key, variable]

    def varies_unseen(self, keys: Iterable[str], variable: str) -> set[str]:
        """The symbols that these links rest on as functions of the variable, with no tie to say so: the m of `m - n = 1`."""
        library, found = self.library, set[str]()
        for key in behind(keys, self.found):
            step = library.claims.steps.get(key)
            if step and (step.rule not in ASSUMING or step.general):
                continue
            for reading in filter(None, map(library.readable, library.stated(key))):
                for relation in (one for one in reading.written if variable in one.free):
                    is_solved = any(
                        side.op == "var" and key in self.ties.get(side.name, ()) for side in relation.args
                    )
                    found |= set() if is_solved else self._own_ties(relation).keys()
                    found |= relation.free.intersection(library.definitions.get(key, ()))
        return {
            name for name in found - {variable} if self.can_vary(name) and variable not in self.reach(name)
        }

    def is_limited_through(self, keys: Sequence[str], variable: str, unseen: set[str]) -> bool:
        """With m + n = 10 and a positive m, what follows about n holds only below 10, although it may not show m."""
        library = self.library
        earlier = [one for one in behind(keys, self.found) if one not in keys]
        assumed = [one for one in earlier if one not in self.found or not self.found[one].holds]
        spoken = Counter(name for one in assumed for name in library.names_in(library.stated(one)))
        return any(
            count > 1 or self.scope.kind(name) != "real" or library.declared_conditions(name)
            for name, count in spoken.items()
            if name != variable and (name in unseen or (name in self.ties and variable in self.reach(name)))
        )

    def depends(self, reading: Reading, variable: str) -> bool:
        return any(name == variable or variable in self.reach(name) for name in reading.claim.free)

    def is_range(self, reading: Reading) -> bool:
        """`t > 0` limits an argument. What follows from it holds throughout that range."""
        is_order = all(relation.op in ("lt", "le", "ne") for relation in reading.written)
        return is_order and not reading.notes.general and any(map(self.scope.is_argument, reading.claim.free))

    def _forces_constant(self, reading: Reading, variable: str) -> bool:
        """`mg = bv` speaks of the moment when v has that value, unless it is written with v(t)."""
        for relation in reading.written:
            calls = find("call", relation)
            if (
                reading.written[1:]
                and relation.args[0] in calls
                and relation.args[0].free & relation.args[1].free
            ):
                return False  # a vector field need not show each coordinate
            if (
                len(calls) != 1
                or any(calls[0].orders)
                or relation.op != "eq"
                or find(("diff", "primitive"), relation)
            ):
                return False
            if relation.args[0] is calls[0] and (
                variable in relation.args[1].free or not names(relation.args[1])
            ):
                return False
            if any(
                name == variable or variable in self.reach(name)
                for name in replaced(relation, {calls[0]: ZERO}).free
            ):
                return False
        return True

    def _is_tie(self, key: str, relation: Term, variable: str) -> bool:
        """Only a symbol's first tie, or its definition, says how it varies. A later one may speak of one point."""
        if relation.op not in ("eq", "approx"):
            return False
        if find(("diff", "primitive"), relation) and not find("call", relation):
            return True
        step = self.library.claims.steps.get(key)
        if key in self.implicit and variable in relation.free and self.scope.is_argument(variable):
            return any(self.can_vary(name) and not self.scope.is_argument(name) for name in relation.free)
        for side in relation.args:
            if side.op == "var" and key in self.ties.get(side.name, ()) and side.name != variable:
                moving = [
                    k
                    for k, free in self.ties[side.name].items()
                    if any(n == variable or variable in self.reach(n) for n in free)
                ]
                is_own = bool(step and (step.rule == "define" or step.solves))
                return self.can_vary(side.name) and key in (moving if is_own else moving[:1])
        own = self._own_ties(relation)
        return variable in relation.free and any(
            name != variable and self.can_vary(name) and name not in self.ties for name in own
        )
