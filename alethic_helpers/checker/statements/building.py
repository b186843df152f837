"""Builds the statement of a link: its goal, its premises with the variables that they hold for, and its conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.findings import Approach, Finding
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Ring
from alethic_helpers.checker.kernel.terms import ZERO, Rejected, Term, substitute, variable
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.statements.acting import Acting
from alethic_helpers.checker.statements.dependence import Dependence
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.library import Turned
from alethic_helpers.checker.statements.premises import Cited
from alethic_helpers.checker.statements.question import Question, stated
from alethic_helpers.checker.syntax.cursor import Varying
from alethic_helpers.checker.syntax.lookalikes import lookalikes
from alethic_helpers.checker.syntax.readings import Reading
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.trees import (
    EVALUATED,
    conjuncts,
    domain,
    find,
    joined,
    names,
    of_kind,
    rebuilt,
    replaced,
)
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.tokens import to_latex


@dataclass(frozen=True)
class Request:
    goal: RawLink
    cited: tuple[Cited, ...] = ()
    conditions: tuple[Term, ...] = ()
    approach: Approach | None = None
    also: tuple[RawLink, ...] = ()  # further goals
    aliases: tuple[tuple[str, str], ...] = ()  # in the goal, each first label stands for the second
    # These are only for asking whether a refutation could be a misreading. Nothing is proved under them.
    is_hurried: bool = False
    turned: Turned = frozenset()
    steady: frozenset[str] = frozenset()  # symbols to take as constants after all
    general: frozenset[str] = frozenset()  # further variables, for all values of which the premises hold
    is_generous: bool = False  # every premise holds for all values, and declared values go in


class Builder:
    def __init__(self, dependence: Dependence, found: Mapping[str, Finding]) -> None:
        self.dependence, self.found = dependence, found
        self.library, self.scope = dependence.library, dependence.scope
        self.acting, self.lookalikes = Acting(self.library), lookalikes(self.scope)

    def limits(self, cited: Cited) -> list[Term]:
        """The conditions that a premise holds under."""
        if cited.link.label:
            return [one for key in cited.keys if key in self.found for one in self.found[key].conditions]
        display = cited.link.display
        return [one for latex in side_conditions(self.library, cited.link) for one in self.library.conditions(latex, display)]

    def build(self, request: Request) -> Question:
        library, approach = self.library, request.approach
        links = [request.goal, *request.also, *(cited.link for cited in request.cited)]
        stated_for = {label for cited in request.cited for label in self._stated_for(cited)}
        moving = [approach.variable] if approach else []
        tied = {  # what tends to something, as x tends to a point, varies with x
            relation.args[0].name: approach.variable
            for cited in request.cited
            if approach and (regime := self.regime(cited)) and regime.variable == approach.variable
            for relation in library.read(cited.link).written
            if relation.args[0].op == "var"
        }
        varying = self.dependence.varying([library.read(link) for link in links], [*moving, *stated_for], tied)
        varying = {label: own for label, own in varying.items() if label not in request.steady}
        every = [library.read(link, varying, request.turned) for link in links]
        wanted, readings = every[: 1 + len(request.also)], every[1 + len(request.also) :]
        if flat := next(filter(None, (reading.notes.flat for reading in wanted)), None):
            raise Unsure(flat)
        goal = _renamed(joined("and", (reading.claim for reading in wanted)), dict(request.aliases))
        variables = {*moving, *stated_for, *request.general, *(name for own in varying.values() for name in own)}
        variables = variables.union(*(r.notes.general | r.notes.variables for r in every))
        premises: dict[Term, Cited] = {}
        inherited: list[Term] = []
        for cited, reading in zip(request.cited, readings, strict=True):
            if reading.notes.flat:
                raise Unsure("premise_unreadable", label=library.label(cited.keys[0]), why=reading.notes.flat)
            made, limits = self._premise(cited, reading, variables, varying, request)
            premises |= dict.fromkeys(made, cited)
            inherited += limits
        for call in find("call", *([goal] if approach else find("lim", goal))):
            if call.name in varying and not any(one.op == "all" and call.name in names(one) for one in premises):
                raise Unsure("varies_unknown", name=call.name, by=varying[call.name][0])
        needed = domain(goal, self.scope.is_real(goal))
        own = [part for condition in request.conditions for part in self._with_domain(_lifted(condition, varying))]
        present = names(goal, *premises, *own)
        idle = [one for one in inherited if names(one).isdisjoint(present)]
        inherited = [one for one in inherited if not names(one).isdisjoint(present)]
        ranges = [reading.claim for reading in readings if self.dependence.is_range(reading)]
        declared = self.declared([goal, *premises, *own, *inherited], varying, goal.free.union(*(
            term.free for term in (*premises, *own, *inherited) if term.op != "all")))
        inherited, needed = (self.open_conditions(part, declared) for part in (inherited, needed))
        always = set(domain(goal, False))
        carried = [*(one for one in idle if names(one)), *inherited, *self.open_conditions([*own, *ranges], declared), *needed]
        derived = [term for term, cited in premises.items() if (f := self.found.get(cited.keys[-1])) and f.status != "assumed"]
        return Question(
            stated(self.scope, [*declared, *inherited, *own, *needed], list(premises), goal),
            self.scope,
            approach,
            tuple(needed),
            tuple(one for one in needed if one not in always and one not in (*inherited, *own)),
            tuple(one for one in declared if one.op != "all"),
            frozenset(derived),
            frozenset(term for term, cited in premises.items() if (f := self.found.get(cited.keys[0])) and f.holds and not f.premises),
            frozenset(varying),
            {term: regime for term, cited in premises.items() if (regime := self.regime(cited))},
            tuple(dict.fromkeys(unlifted(one, frozenset(varying)) for one in carried)),
            request.is_generous,
            request.is_hurried,
            next(filter(None, map(self.acting.operand, links)), ""),
            self._doubt(every),
        )

    def regime(self, cited: Cited) -> Approach | None:
        return next((found.regime for key in cited.keys if (found := self.found.get(key)) and found.regime), None)

    def _stated_for(self, cited: Cited) -> set[str]:
        steps = filter(None, map(self.library.claims.steps.get, cited.keys))
        return {label for step in steps for label in self.dependence.labels(step.general, cited.link.display)}

    def _with_domain(self, relation: Term) -> list[Term]:
        return [*domain(relation, self.scope.is_real(relation)), *conjuncts(relation)]

    def _premise(
        self, cited: Cited, reading: Reading, variables: set[str], varying: Varying, request: Request
    ) -> tuple[list[Term], list[Term]]:
        """The terms that state it, and the conditions that it hands on to the statement."""
        claim, regime = reading.claim, self.regime(cited)
        if find(("order", "dots", "to"), claim) or (regime and not find("lim", claim)):
            claim = rebuilt(claim, lambda part: Term("approx", *part.args) if part.op in ("eq", "to") else part)
        # A series or a limit is taken of the formulas that it names. An expansion is of use in no other step.
        is_formula = find("call", claim) and not any(self.library.claims.steps[k].rule == "suppose" for k in cited.keys if k.isdigit() and k in self.library.claims.steps)
        along = {request.approach.variable} if request.approach and (is_formula or regime) else set()
        general = sorted(
            name
            for name in (claim.free & variables)
            if name in along
            or not (regime and name == regime.variable)
            and (request.is_generous or name in request.general or all(self.dependence.is_general(key, self.library.links.get(key, cited.link) if cited.keys[1:] and not cited.link.others and self.library.readable(self.library.links.get(key, cited.link)) else cited.link, name) for key in cited.keys))
        )
        if self.dependence.is_range(reading) and not self._stated_for(cited) and not request.general:
            general = []
        limits = [_lifted(one, varying) for one in self.limits(cited)]
        made, handed_on = [], [one for one in limits if one.free.isdisjoint(general)]
        for relation in conjuncts(claim):
            own = [name for name in general if name in relation.free]
            conditions = domain(relation, self.scope.is_real(relation))
            guards = [one for one in (*limits, *conditions) if not one.free.isdisjoint(own)]
            handed_on += [one for one in conditions if one not in guards]
            if not own:
                made += [*(Term("defined", one) for one in find(EVALUATED, relation) if not one.loose and relation.op != "or"), relation]
                continue
            made += self._general(relation, own, guards, varying)
        return made, handed_on + [one for one in limits if one not in handed_on and self._is_inherited(one)]

    def _is_inherited(self, condition: Term) -> bool:
        """A range goes on to later steps. `t = 0` names a point, and only guards its own premise."""
        return not any(relation.op == "eq" for relation in conjuncts(condition))

    def _general(self, relation: Term, own: list[str], guards: list[Term], varying: Varying) -> list[Term]:
        ranges = [one for name in own for one in self._declared_for(variable(name), varying) if name in one.free]
        guards = [*ranges, *self.open_conditions(guards, self.declared([relation], varying, relation.free))]
        if relation.op == "eq" and not find(("cases", "sign", "floor", "ceil"), relation):
            # Both sides are continuous, so an equation that holds for t > 0 holds at t = 0 if it is defined there.
            kept = set(domain(relation, True))
            closed = {one: Term("le", *one.args) for one in ranges if one.op == "lt" and self.scope.sort(min(one.free)) == "real"}
            if closed and not any(self.scope.kind(call.name) not in ("real", "complex") for call in find("call", relation)):
                guards = [*(closed.get(one, one) for one in guards), *(one for one in domain(relation, self.scope.is_real(relation)) if one in kept and not one.free.isdisjoint(own))]
        made = [_for_all(own, guards, relation)]
        # V(x) = kx^2/2, where x is x(t), also says what V is at every other place.
        head = relation.args[0]
        slots = {arg: variable(f"{arg.name}{chr(39) * sum(arg.orders)}  ") for arg in head.args if arg.op == "call"}
        if head.op == "call" and slots and relation.op == "eq" and self._are_declared_slots(head):
            freed = replaced(relation, slots)
            if freed.free & set(own) <= {arg.name for arg in head.args if arg.op == "var"}:
                kinds = [one for arg, slot in slots.items() if not any(arg.orders) for one in of_kind(slot, self.scope.kind(arg.name))]
                kept_names = [name for name in own if name in freed.free]
                moved = [one for guard in guards if (one := replaced(guard, slots)).free & set(own) <= set(kept_names)]
                return [_for_all([*(slot.name for slot in slots.values()), *kept_names], kinds + moved, freed)]
        return made

    def _are_declared_slots(self, call: Term) -> bool:
        declared = self.scope.by_label[call.name].arguments
        return len(declared) == len(call.args) == len(set(call.args)) and all(
            arg.op in ("var", "call") and arg.name in self.scope.by_label and self.scope.by_label[arg.name].name[-1] in name
            for arg, name in zip(call.args, declared, strict=True)
        )

    def _declared_for(self, name: Term, varying: Varying) -> list[Term]:
        written = [part for one in self.library.declared_conditions(name.name) for part in self._with_domain(one)]
        return [_lifted(one, varying) for one in (*of_kind(name, self.scope.kind(name.name)) * (name.op == "var"), *written)]

    def declared(self, terms: Sequence[Term], varying: Varying, free: Iterable[str]) -> list[Term]:
        """The conditions declared for the names in the terms, and for the names in those conditions."""
        found: dict[Term, None] = {}
        bound = {name.name for term in terms if term.op == "all" for name in term.args[0].args} - set(free)
        waiting = [name for name in find(("var", "call"), *terms) if name.op == "call" or name.name not in bound]
        seen: set[str] = set()
        for name in waiting:
            if name.name not in seen:
                seen.add(name.name)
                for condition in self._declared_for(name, varying):
                    own = sorted({n for call in find("call", condition) for n in call.free}) if name.op == "call" else []
                    guards = [one for n in own for one in self._declared_for(variable(n), varying) if n in one.free]
                    found[_for_all(own, guards, condition) if own else condition] = None
                    waiting += [one for one in find(("var", "call"), condition) if one.name not in own or one.name in free]
        return list(found)

    def open_conditions(self, conditions: Iterable[Term], declared: list[Term]) -> list[Term]:
        """Without those that the declarations plainly give."""
        conditions = list(dict.fromkeys(conditions))
        if not conditions:
            return []
        known = stated(self.scope, [one for one in declared if one.op != "all"], conditions, ZERO)
        context = Context(known.variables, known.functions, Ring(20_000))
        found = []
        for condition in conditions:
            try:
                context = context if context.facts else context.knowing(*map(in_si, known.conditions))
                if context.holds(in_si(condition)) and not context.holds(Term("or")):
                    continue
            except (Rejected, Unsure):
                pass
            found.append(condition)
        return found

    def _doubt(self, readings: Sequence[Reading]) -> Reason | None:
        used = set().union(*(reading.names for reading in readings))
        for label in sorted(used & self.scope.by_label.keys()):
            if any(rival in used for rival in self.scope.rivals(label)):
                return reason("two_declarations", name=label)
        if alike := sorted(used & self.lookalikes):
            return reason("looks_like_index", name=to_latex(self.scope.by_label[alike[0]].name))
        for name, component in sorted(twin for reading in readings for twin in reading.notes.twins):
            is_tied = any(name in r.names and any(o[:-1] == component[:-1] for o in r.names) for r in readings[1:])
            if component in used and not is_tied:
                return reason("twin_of_vector", name=name)
        return next((reading.notes.doubt for reading in readings if reading.notes.doubt), None)


def _for_all(own: Sequence[str], guards: Iterable[Term], relation: Term) -> Term:
    return Term("all", Term("list", *map(variable, own)), Term("and", *dict.fromkeys(guards)), relation)


def _lifted(term: Term, varying: Varying) -> Term:
    calls = {label: Term("call", *map(variable, own), name=label, orders=(0,) * len(own)) for label, own in varying.items()}
    return substitute(term, calls)


def unlifted(term: Term, lifted: frozenset[str]) -> Term:
    return rebuilt(term, lambda part: variable(part.name) if part.op == "call" and part.name in lifted and not any(part.orders) else part)


def _renamed(term: Term, aliases: Mapping[str, str]) -> Term:
    def rename(part: Term) -> Term:
        is_alias = part.op in ("var", "call") and part.name in aliases
        return Term(part.op, *part.args, name=aliases[part.name], orders=part.orders) if is_alias else part

    return rebuilt(term, rename) if aliases else term
