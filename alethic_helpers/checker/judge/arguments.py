"""What the rules of argument share: the cases that a step cites, and asking whether one thing follows from others."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from alethic_helpers.checker.findings import Proved, Tested, Verdict, holds, relying_on
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.deciding import decide
from alethic_helpers.checker.judge.following import request_for
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.meanings import parameters, reached
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import Ranges
from alethic_helpers.checker.theories.logic.existence import for_some
from alethic_helpers.checker.trees import conjuncts, domain, joined, names, negated

_LAST = 3


@dataclass(frozen=True)
class Case:
    """Cited links with the same suppositions: wherever those hold, so do the results."""

    suppositions: frozenset[str]
    keys: tuple[str, ...]
    supposed: tuple[Term, ...]
    results: tuple[Term, ...]


class Argument:
    def __init__(self, key: str, asker: Asker) -> None:
        library, scopes = asker.library, asker.scopes
        self.key, self.asker, self.library, self.scope = key, asker, library, library.scope
        self.link, self.step = library.links[key], library.claims.steps[key]
        groups: dict[frozenset[str], list[str]] = {}
        for other in self.step.premises:
            groups.setdefault(scopes.closed(other, key), []).append(other)
        self.named = [one for one in groups.pop(frozenset(), []) if not scopes.is_stale(one, key)]
        self.cases = [self.case(suppositions, keys) for suppositions, keys in groups.items()]
        inner = [one for case in self.cases for one in (*case.keys, *case.suppositions)]
        links = [self.link, *(library.links[one] for one in inner)]
        defining = asker.premises.definitions(key, links)
        present = library.names_in([*links, *(library.links[one] for one in defining)])
        outer = [
            one
            for one in scopes.sources(inner)
            if not scopes.closed(one, key) and not scopes.is_stale(one, key)
        ]
        # A definition says that there is such a value. One made under a supposition may say so only there.
        local = {
            one: needs for one in defining if scopes.closed(one, key) and (needs := self._existence(one)).args
        }
        defining = [one for one in defining if one not in local]
        keys = [*self.named, *outer, *defining, *scopes.near(scopes.basis(key), present, self.link.display)]
        self.request = request_for(key, list(dict.fromkeys(keys)), asker)[0]
        self.question = asker.builder.build(self.request)
        self.goal = self.question.statement.goal
        self.theorems: set[str] = set()
        for one, needs in local.items():
            if not self.shows(needs, self.terms(scopes.closed(one, key))):
                raise Unsure("may_not_exist", label=library.label(one))
            self.cases = [
                replace(case, results=(*self.terms([one]), *case.results))
                if scopes.closed(one, key) <= case.suppositions
                else case
                for case in self.cases
            ]
        self.ties = scopes.meanings.ties(key, self.question.statement.premises)
        for case in self.cases:
            if escaped := self.chosen_in(case) & reached(
                names(self.goal, *self.question.statement.premises), self.ties
            ):
                raise Unsure("chosen_inside", name=shown(min(escaped)))

    def _existence(self, key: str) -> Term:
        """What must hold for the names of a definition to have values of their kinds."""
        claim = joined("and", self.terms([key]))
        own = [name for name in self.library.definitions.get(key, ()) if name in claim.free]
        if not own:
            return Term("and")
        limits = [one for one in self.declared(claim) if one.op != "all" and one.free & set(own)]
        found = for_some(Term("and", claim, *limits), own, self.scope)
        if found is None:
            raise Unsure("may_not_exist", label=self.library.label(key))
        return Term("and", *domain(claim, True), *conjuncts(found))

    def moving(self, free: Iterable[str]) -> set[str]:
        """The other names that change when these do. A name that has been given a value cannot take another."""
        free = set(free)
        fixed = self.asker.scopes.meanings.given_before(self.key)
        if bound := sorted(name for name in free if name in fixed or self.scope.value(name)):
            raise Unsure("has_a_value", name=shown(bound[0]))
        return {name for name in self.ties if reached([name], self.ties) & free} - free

    def _with_moving(self, free: set[str]) -> set[str]:
        return free | self.moving(free - self.asker.scopes.meanings.given_before(self.key))

    def terms(self, keys: Iterable[str]) -> list[Term]:
        links = (link for key in keys for link in self.library.links_of(key, self.link.display))
        return [part for link in links for part in conjuncts(self.library.read(link).claim)]

    def case(self, suppositions: frozenset[str], keys: Sequence[str]) -> Case:
        found, is_lone = self.asker.found, len(keys) == 1
        keys = [key for key in keys if is_lone or self.library.readable(self.library.links[key])]
        stale = [key for key in (*suppositions, *keys) if self.asker.scopes.is_stale(key, self.key)]
        if set(stale) & suppositions or set(stale) >= set(keys):
            raise Unsure("two_meanings", label=self.library.label(stale[0] if stale else self.key))
        keys = [key for key in keys if key not in stale]
        limits = [one for key in (*suppositions, *keys) if key in found for one in found[key].conditions]
        supposed = dict.fromkeys([*self.terms(sorted(suppositions, key=int)), *limits])
        return Case(suppositions, tuple(keys), tuple(supposed), tuple(self.terms(keys)))

    def declared(self, *terms: Term) -> list[Term]:
        return Ranges(self.library, {}).declared(terms)

    def chosen_in(self, case: Case) -> set[str]:
        """The names that were given a value inside it, which mean nothing outside."""
        scopes, steps = self.asker.scopes, self.library.claims.steps
        inside = (one for one in scopes.sources(case.keys) if scopes.closed(one, self.key))
        return {
            name
            for one in inside
            for name in self.asker.dependence.labels(steps[one].chosen, self.link.display)
        }

    def needs(self, case: Case, free: set[str]) -> list[Term]:
        """All that was taken to be true of these variables. With it, the case holds for any values of them."""
        steps, sources = self.library.claims.steps, self.asker.scopes.sources(case.keys)
        assumed = [
            one
            for one in sources
            if one not in steps
            or not (
                steps[one].rule == "define" or (steps[one].chosen and self.asker.scopes.closed(one, self.key))
            )
        ]
        cited = self.asker.usable(assumed, self.link)[0]
        built = self.asker.builder.build(
            replace(
                self.request, goal=self.library.links[case.keys[0]], cited=cited, conditions=(), chosen=()
            )
        ).statement
        laws = [one for one in built.premises if one.op == "all" and parameters(one) & free]
        free = self._with_moving(free)
        if laws:
            raise Unsure("has_a_value", name=shown(min(parameters(laws[0]) & free)))
        found_in = [*case.supposed, *case.results, *(one for one in built.premises if one.op != "all")]
        plain = (one for one in built.premises if one.op not in ("all", "defined"))
        found = (*plain, *self.declared(*found_in))
        return list(
            dict.fromkeys([*case.supposed, *(one for one in found if one.op != "all" and one.free & free)])
        )

    def general(self, case: Case, name: str) -> list[Term]:
        """The confirmed steps outside it that it uses, and that hold for each declared value of the name."""
        asker, links = self.asker, self.library.links
        outer = (
            one
            for one in asker.premises.ancestors(case.keys)
            if one in links and not asker.scopes.closed(one, self.key)
        )
        sound = (one for one in outer if asker.found[one].holds and not asker.found[one].conditions)
        return self.terms(one for one in sound if asker.dependence.is_general(one, links[one], name))

    def without(self, free: set[str]) -> Question:
        """The context, with nothing known of these variables, nor of what changes with them."""
        old, free = self.question.statement, self._with_moving(free)
        premises, conditions = (
            [one for one in terms if parameters(one).isdisjoint(free)]
            for terms in (old.premises, old.conditions)
        )
        return self.question.restated(premises=premises, conditions=conditions)

    def asked(self, goal: Term, known: Iterable[Term], context: Question | None = None) -> Verdict:
        """In the step's own context, the declarations hold of each name. In another, only what is passed is known."""
        known, old = [part for one in known for part in conjuncts(one)], (context or self.question).statement
        facts = {*known, *old.premises, *old.conditions}
        wanted = [one for one in conjuncts(goal) if one not in facts]
        # A root is not taken to be real: where it is not, the goal has not been shown.
        real = [
            part
            for one in wanted
            for part in domain(one, True)
            if part.free and part not in (*domain(one, False), *facts)
        ]
        goal = joined("and", [*real, *wanted])
        if not goal.args:
            return Tested(reason("as_supposed"))
        declared = [] if context else self.declared(goal, *known)
        question = self.question.restated(goal, [*old.premises, *known], [*old.conditions, *declared])
        verdict = decide(
            replace(
                question, needed=(), real_only=(), chosen=(), instead=(), approach=None, may_be_empty=True
            )
        )
        self.theorems |= set(verdict.theorems) if isinstance(verdict, Tested) else set()
        return verdict

    def shows(self, goal: Term, known: Iterable[Term], context: Question | None = None) -> bool:
        return holds(self.asked(goal, known, context))

    def is_absurd(self, known: Sequence[Term]) -> bool:
        """One of the last facts is denied by the others."""
        last = list(dict.fromkeys(known))[::-1][:_LAST]
        return any(self.shows(negated(one), (other for other in known if other is not one)) for one in last)

    def new_names(self, case: Case) -> list[str]:
        """Those that only its suppositions bring in, as the k of "n = 3k"."""
        old = self.question.statement
        outside = reached(names(self.goal).union(*map(parameters, old.premises)), self.ties)
        outside |= self.asker.scopes.meanings.given_before(self.key) | {
            name for name in old.variables if self.scope.value(name)
        }
        return sorted(
            frozenset().union(*(one.free for one in case.supposed))
            - outside
            - self.scope.kept.get("measures", {}).keys()
        )

    def concluded(self, *theorems: str) -> Answer:
        if not self.asker.has_point(self.request) and not self.asker.may_be_empty(self.request):
            raise Unsure("no_point")
        verdict = relying_on(Tested(reason("by_argument")), *theorems, *self.theorems)
        return Answer(
            self.request,
            self.question,
            verdict,
            tuple(key for case in self.cases for key in (*case.suppositions, *case.keys)),
        )

    def certified(self, answer: Answer, cases: Sequence[Case]) -> Answer:
        """Proved, if the kernel gets there from "the suppositions fail, or the results hold" for each case."""
        either = [Term("or", *map(negated, one.supposed), joined("and", one.results)) for one in cases]
        old = self.question.statement
        question = self.question.restated(
            None, [*old.premises, *either], [*old.conditions, *self.declared(*either)]
        )
        verdict = decide(replace(question, is_hurried=True))
        return replace(answer, question=question, verdict=verdict) if isinstance(verdict, Proved) else answer
