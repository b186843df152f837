"""What the rules of argument share: the cases that a step cites, and asking whether one thing follows from others."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from alethic_helpers.checker.findings import (
    Proved,
    Tested,
    Unchecked,
    Verdict,
    behind,
    declared_on_the_way,
    holds,
    is_rounded,
    relying_on,
)
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.deciding import decide
from alethic_helpers.checker.judge.following import request_for
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.meanings import reached
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import Ranges
from alethic_helpers.checker.theories.logic.existence import for_some
from alethic_helpers.checker.trees import conjuncts, domain, find, joined, names, negated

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
        self.theorems: set[str] = set()
        groups: dict[frozenset[str], list[str]] = {}
        for other in self.step.premises:
            groups.setdefault(scopes.closed(other, key), []).append(other)
        self.named = list(filter(self.can_use, groups.pop(frozenset(), [])))
        self.cases = [self.case(suppositions, keys) for suppositions, keys in groups.items()]
        inner = [one for case in self.cases for one in (*case.keys, *case.suppositions)]
        self.request = request_for(key, self._context(inner), asker)[0]
        self.question = asker.builder.build(self.request)
        self.goal = self.question.statement.goal
        self.ties = scopes.meanings.ties(key, self.question.statement.premises)
        self._take_in_definitions()
        outside = reached(names(self.goal, *self.question.statement.premises), self.ties)
        for case in self.cases:
            if escaped := self.chosen_in(case) & outside:
                raise Unsure("chosen_inside", name=shown(min(escaped)))

    def can_use(self, key: str) -> bool:
        """An approximation would be taken as exact, and its error as a contradiction. So would what rests on one."""
        library, found = self.library, self.asker.found
        if key in found and found[key].solves and self.asker.scopes.closed(key, self.key):
            return False  # one solution of a supposition does not follow from it
        for one in behind([key], found):
            claims = [reading.claim for link in library.stated(one) if (reading := library.readable(link))]
            is_inexact = one in found and (found[one].regime or is_rounded(found[one].verdict))
            if is_inexact or find(("approx", "ll", "order", "dots", "to"), *claims):
                return False
        return not self.asker.scopes.meanings.is_stale(key, self.key)

    def _context(self, inner: list[str]) -> list[str]:
        """What holds here, and bears on the step or on the links of its cases."""
        library, scopes = self.library, self.asker.scopes
        links = [self.link, *(library.links[one] for one in inner)]
        outer = [one for one in scopes.sources(inner) if not scopes.closed(one, self.key)]
        if stale := [
            one for one in outer if scopes.meanings.is_stale(one, self.key) and one not in library.definitions
        ]:
            raise Unsure("two_meanings", label=library.label(stale[0]))
        defining = self.asker.premises.definitions(self.key, links)
        present = library.names_in([*links, *(library.links[one] for one in defining)])
        return list(dict.fromkeys([*self.named, *outer, *defining, *scopes.hypotheses(self.key, present)]))

    def _take_in_definitions(self) -> None:
        """A definition says that there is such a value. One made in a case must be shown to have it there."""
        scopes = self.asker.scopes
        for at, case in enumerate(self.cases):
            links = [self.library.links[one] for one in (*case.keys, *case.suppositions)]
            used = [*scopes.sources(case.keys), *self.asker.premises.definitions(case.keys[-1], links)]
            known: list[Term] = []
            for one in sorted({one for one in used if one in self.library.definitions}, key=int):
                if scopes.is_known(one, self.key):
                    continue
                if not self.shows(self.existence(one), [*self.terms(scopes.closed(one, self.key)), *known]):
                    raise Unsure("may_not_exist", label=self.library.label(one))
                known += self.terms([one]) if not scopes.meanings.is_stale(one, case.keys[-1]) else []
            self.cases[at] = replace(case, results=(*known, *case.results))

    def existence(self, key: str) -> Term:
        """What must hold for the names of a definition to have values of their kinds."""
        claim = joined("and", self.terms([key]))
        own, meanings = self.library.definitions[key], self.asker.scopes.meanings
        # A function's conditions are for all places, which one question cannot ask.
        if not claim.free.issuperset(own):
            if meanings.is_explicit(key):
                return Term("and")
            raise Unsure("may_not_exist", label=self.library.label(key))
        if not meanings.is_new(key):
            return claim
        limits = [one for one in self.declared(claim) if one.op != "all" and one.free & set(own)]
        found = for_some(Term("and", claim, *limits), own, self.scope)
        if found is None or not meanings.has_plain_value(key):
            raise Unsure("may_not_exist", label=self.library.label(key))
        return Term("and", *domain(claim, True), *conjuncts(found))

    def terms(self, keys: Iterable[str]) -> list[Term]:
        links = (link for key in keys for link in self.library.links_of(key, self.link.display))
        return [part for link in links for part in conjuncts(self.library.read(link).claim)]

    def case(self, suppositions: frozenset[str], keys: Sequence[str]) -> Case:
        found, is_lone = self.asker.found, len(keys) == 1
        keys = [key for key in keys if is_lone or self.library.readable(self.library.links[key])]
        stale = [key for key in (*suppositions, *keys) if self.asker.scopes.meanings.is_stale(key, self.key)]
        if set(stale) & suppositions or set(stale) >= set(keys):
            raise Unsure("two_meanings", label=self.library.label(stale[0] if stale else self.key))
        keys = [key for key in keys if key not in stale]
        limits = [one for key in (*suppositions, *keys) if key in found for one in found[key].conditions]
        supposed = dict.fromkeys([*self.terms(sorted(suppositions, key=int)), *limits])
        return Case(suppositions, tuple(keys), tuple(supposed), tuple(self.terms(filter(self.can_use, keys))))

    def declared(self, *terms: Term) -> list[Term]:
        return Ranges(self.library, {}).declared(terms)

    def declared_behind(self, keys: Iterable[str]) -> list[Term]:
        """The declared ties between names that any step on the way to these links could use."""
        tied = self.asker.scopes.meanings.declared
        return [one for one in declared_on_the_way(keys, self.asker.found) if one.free & tied.keys()]

    def chosen_in(self, case: Case) -> set[str]:
        """The names that were given a value inside it, which mean nothing outside."""
        scopes, steps = self.asker.scopes, self.library.claims.steps
        inside = (one for one in scopes.sources(case.keys) if scopes.closed(one, self.key))
        return {
            name
            for one in inside
            for name in self.asker.dependence.labels(steps[one].chosen, self.link.display)
        }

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
        if is_rounded(verdict):
            return Unchecked(reason("taken_as_exact"))
        self.theorems |= set(verdict.theorems) if isinstance(verdict, Tested) else set()
        return verdict

    def shows(self, goal: Term, known: Iterable[Term], context: Question | None = None) -> bool:
        return holds(self.asked(goal, known, context))

    def is_absurd(self, known: Sequence[Term]) -> bool:
        """One of the last facts is denied by the others."""
        last = list(dict.fromkeys(known))[::-1][:_LAST]
        return any(self.shows(negated(one), (other for other in known if other is not one)) for one in last)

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
