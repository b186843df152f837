"""The conditions of a statement: those declared for its names, and those that its formulas need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Ring
from alethic_helpers.checker.kernel.terms import FALSE, ZERO, Rejected, Term, substitute, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.question import stated
from alethic_helpers.checker.syntax.cursor import Varying
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.trees import conjuncts, domain, find, of_kind, rebuilt


def for_all(names: Sequence[str], guards: Iterable[Term], relation: Term) -> Term:
    return Term("all", Term("list", *map(variable, names)), Term("and", *dict.fromkeys(guards)), relation)


def unlifted(term: Term, lifted: frozenset[str]) -> Term:
    """With plain symbols again for those that one statement read as functions."""

    def change(part: Term) -> Term:
        is_lifted = part.op == "call" and part.name in lifted and not any(part.orders)
        return variable(part.name) if is_lifted else part

    return rebuilt(term, change)


class Ranges:
    def __init__(self, library: Library, varying: Varying) -> None:
        self.library, self.scope = library, library.scope
        self._calls = {
            label: Term("call", *map(variable, own), name=label, orders=(0,) * len(own))
            for label, own in varying.items()
        }

    def lifted(self, term: Term) -> Term:
        return substitute(term, self._calls)

    def domain(self, relation: Term) -> list[Term]:
        return domain(relation, self.scope.is_real(relation))

    def with_domain(self, conditions: Iterable[Term]) -> list[Term]:
        return [part for one in map(self.lifted, conditions) for part in (*self.domain(one), *conjuncts(one))]

    def of_variables(self, names: Iterable[str]) -> list[Term]:
        return [one for name in names for one in self._declared_for(variable(name)) if name in one.free]

    def _declared_for(self, name: Term) -> list[Term]:
        kinds = of_kind(name, self.scope.kind(name.name)) if name.op == "var" else []
        return self.with_domain([*kinds, *self.library.declared_conditions(name.name)])

    def declared(self, terms: Sequence[Term]) -> list[Term]:
        """The conditions declared for the names in the terms, and for the names in those conditions."""
        found: dict[Term, None] = {}
        free = frozenset().union(*(term.free for term in terms if term.op != "all"))
        bound = {name for term in terms if term.op == "all" for name in term.args[0].free} - free
        waiting = [
            name for name in find(("var", "call"), *terms) if name.op == "call" or name.name not in bound
        ]
        seen: set[str] = set()
        for name in waiting:
            for condition in self._declared_for(name) if name.name not in seen else ():
                places = {place for call in find("call", condition) for place in call.free}
                own = sorted(places) if name.op == "call" else []
                found[for_all(own, self.of_variables(own), condition) if own else condition] = None
                waiting += [
                    one for one in find(("var", "call"), condition) if one.name not in own or one.name in free
                ]
            seen.add(name.name)
        return list(found)

    def beyond(self, conditions: Iterable[Term], declared: list[Term]) -> list[Term]:
        """Without those that the declarations plainly give."""
        conditions = list(dict.fromkeys(conditions))
        if not conditions:
            return []
        known = stated(self.scope, [one for one in declared if one.op != "all"], conditions, ZERO)
        context = Context(known.variables, known.functions, Ring(20_000))
        with suppress(Rejected, Unsure):
            context = context.knowing(*map(in_si, known.conditions))

        def is_given(condition: Term) -> bool:
            with suppress(Rejected, Unsure):
                return context.holds(in_si(condition)) and not context.holds(FALSE)
            return False

        return [one for one in conditions if not is_given(one)]
