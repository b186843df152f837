"""Gives one link its finding, by the rule that the claims name for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from alethic_helpers.checker.claims.lines import ASSUMING
from alethic_helpers.checker.findings import (
    Approach,
    Assumed,
    Finding,
    Proved,
    Refuted,
    Tested,
    Unchecked,
    Verdict,
    is_rounded,
)
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.consequences import consequence
from alethic_helpers.checker.judge.discharging import discharge
from alethic_helpers.checker.judge.following import following, unless_missing
from alethic_helpers.checker.judge.solutions import solution
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.statements.approaches import approach_of
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.ranges import unlifted
from alethic_helpers.checker.syntax.dimensions import clash
from alethic_helpers.checker.trees import find
from alethic_helpers.notation.links import RawLink


def _as_written(verdict: Refuted, link: RawLink) -> Refuted:
    """`a > b` is judged as `b < a`."""
    witness = verdict.witness
    is_turned = link.relation in (">", "\\ge", "\\gg") and witness.kind != "fact" and not witness.of
    return Refuted(replace(witness, left=witness.right, right=witness.left)) if is_turned else verdict


class Judge:
    def __init__(self, library: Library, found: Mapping[str, Finding]) -> None:
        self.library, self.found = library, found
        self.asker = Asker(library, found)

    def finding(self, key: str) -> Finding:
        link, step = self.library.links[key], self.library.claims.steps[key]
        self.asker.forget()
        try:
            if step.rule == "skip":
                return self.unconfirmed(key, Unchecked(reason("skip", words=step.reason)))
            if mismatch := self._dimensions(link):
                return self.unconfirmed(key, _as_written(mismatch, link))
            unbalanced = (reading := self.library.readable(link)) and reading.notes.unbalanced
            if step.rule in ASSUMING and unbalanced:
                return self.unconfirmed(key, Unchecked(unbalanced, True))
            if step.rule in ASSUMING:
                return self.unconfirmed(key, Assumed(step.rule, step.reason))
            self.library.read(link)
            answer = unless_missing(key, self._rule(key)(key, self.asker), self.asker)
        except Unsure as error:
            return self.unconfirmed(key, Unchecked(error.reason))
        answer = replace(answer, verdict=self._qualified(answer, link, unbalanced or None))
        return self._confirmed(key, answer) if answer.holds else self.unconfirmed(key, answer.verdict, answer)

    def _qualified(self, answer: Answer, link: RawLink, unbalanced: Reason | None) -> Verdict:
        """The verdict on its statement, as one on the link that was written."""
        verdict = answer.verdict
        if isinstance(verdict, Tested) and "fixed_size" in verdict.theorems and self._depends_on_size(answer):
            return Unchecked(reason("depends_on_size"), True)
        if unbalanced and isinstance(verdict, Refuted):
            left, right = (str(side) for _, side in unbalanced.facts)
            return Refuted(Counterexample("indices", (), left, right))
        if unbalanced:
            return Unchecked(unbalanced, True)
        keys = (key for cited in answer.request.cited for key in cited.keys if key in self.found)
        if isinstance(verdict, Proved) and any(is_rounded(self.found[key].verdict) for key in keys):
            return Tested(reason("within_rounding"))  # the kernel took those numbers as exact
        return _as_written(verdict, link) if isinstance(verdict, Refuted) else verdict

    def _rule(self, key: str) -> Callable[[str, Asker], Answer]:
        step, scopes = self.library.claims.steps[key], self.asker.scopes
        if step.method or not all(scopes.is_known(other, key) for other in step.premises):
            return discharge
        return solution if step.solves else following if step.is_open else consequence

    def _supposed(self, key: str, keys: Iterable[str], is_confirmed: bool) -> tuple[str, ...]:
        """What is not confirmed may need any supposition in force."""
        scopes, step = self.asker.scopes, self.library.claims.steps[key]
        own = (
            {key}
            if step.until
            else set()
            if is_confirmed or step.rule in ASSUMING
            else set(scopes.active(key))
        )
        # A theorem is quoted for the case at hand, and a defined value may exist only there.
        is_defining = key in self.library.definitions
        if (active := scopes.active(key)) and (
            step.rule == "given" or (is_defining and not scopes.meanings.is_abbreviation(key))
        ):
            own = set(active)
        named = scopes.stands_under(keys)
        is_discharged = step.method or (is_confirmed and self._rule(key) is discharge)
        return tuple(sorted(own | (named & set(scopes.active(key)) if is_discharged else named), key=int))

    @cached_property
    def _smaller(self) -> Asker:
        library = self.library
        return Asker(Library(library.displays, library.claims, library.grammar, sampled_size=2), self.found)

    def _depends_on_size(self, answer: Answer) -> bool:
        """What holds with three values of an index must not fail with two."""
        other = self._smaller.ask(replace(answer.request, is_hurried=True))
        return (
            not other.question
            or (isinstance(other.verdict, Unchecked) and other.verdict.reason.code == "one_method")
            or isinstance(other.verdict, Refuted)
        )

    def _dimensions(self, link: RawLink) -> Refuted | None:
        library = self.library
        reading = library.readable(link)
        found = reading and next(filter(None, (clash(one, library.scope) for one in reading.written)), None)
        if not reading or not found or reading.notes.doubt or reading.names & self.asker.builder.lookalikes:
            return None
        choices = list(reading.notes.choices)[:5]
        for turned in (one for count in (1, 2, 3) for one in combinations(choices, count)):
            other = library.readable(link, frozenset(turned))
            if other and not any(clash(one, library.scope) for one in other.written):
                raise Unsure("two_readings", what=turned[0][0])
        if (
            not reading.names
            and any(unit.name.endswith("eV") for unit in find("unit", reading.claim))
            and find("unit", reading.claim)[1:]
        ):
            raise Unsure("natural_units")
        return Refuted(found)

    def _confirmed(self, key: str, answer: Answer) -> Finding:
        question, step, request = answer.question, self.library.claims.steps[key], answer.request
        assert question
        cited = [other for one in request.cited for other in one.keys if not self._is_peer(other, key)]
        keys = tuple(dict.fromkeys((*step.solves, *cited)))
        # A solution's formula goes on through a place where only its equation has no value, such as r = 0.
        places = self.library.read(self.library.links[key]).notes.general
        return Finding(
            answer.verdict,
            tuple(dict.fromkeys((*keys, *answer.discharged))),
            tuple(
                one
                for one in question.carried
                if not (step.solves and one in question.needed and one.free & places)
            ),
            tuple(unlifted(one, question.lifted) for one in question.declared),
            tuple(dict.fromkeys((*self._written(key, request.conditions), *self._inherited(keys)))),
            answer.verdict.statement if isinstance(answer.verdict, Proved) else question.statement,
            request.approach if not find("lim", question.statement.goal) else None,
            bool(step.solves) or any(self.found[other].solves for other in keys if other in self.found),
            self._supposed(key, (*keys, *answer.discharged), True),
        )

    def _is_peer(self, other: str, key: str) -> bool:
        steps = self.library.claims.steps
        return (
            bool(steps[key].solves)
            and other in steps
            and steps[other].solves == steps[key].solves
            and other not in steps[key].premises
        )

    def unconfirmed(self, key: str, verdict: Verdict, answer: Answer | None = None) -> Finding:
        """Later steps may still build on it, within its conditions and those of what it names."""
        library, asker = self.library, self.asker
        link, step = library.links[key], library.claims.steps[key]
        named = () if isinstance(verdict, Assumed) else tuple(dict.fromkeys((*step.solves, *step.premises)))
        own = asker.conditions((*step.where, *side_conditions(library, link)), link.display)[0]
        question, regime = answer.question if answer else None, self._regime(key, answer)
        if not answer and step.rule != "skip" and library.readable(link):
            with suppress(Unsure, Rejected):
                question = asker.builder.build(
                    Request(
                        link,
                        asker.usable((one for one in named if asker.scopes.is_known(one, key)), link)[0],
                        own,
                    )
                )
        known = [other for other in named if other in self.found and asker.scopes.is_known(other, key)]
        inherited = [one for other in known for one in self.found[other].conditions]
        return Finding(
            verdict,
            named,
            tuple(dict.fromkeys((*inherited, *own, *(question.carried if question else ())))),
            tuple(unlifted(one, question.lifted) for one in question.declared) if question else (),
            tuple(dict.fromkeys((*self._written(key, own), *self._inherited(named)))),
            question.statement if question else None,
            regime,
            bool(named)
            and (
                bool(step.solves) or any(self.found[other].solves for other in named if other in self.found)
            ),
            self._supposed(key, named, False),
        )

    def _regime(self, key: str, answer: Answer | None) -> Approach | None:
        with suppress(Unsure):
            if not find("lim", self.library.read(self.library.links[key]).claim):
                return answer.request.approach if answer else approach_of(self.library, key)
        return None

    def _written(self, key: str, used: tuple[Term, ...]) -> list[str]:
        """Its conditions in the author's own words."""
        link, step = self.library.links[key], self.library.claims.steps[key]
        written = (*step.where, *side_conditions(self.library, link), *self.asker.premises.hypotheses(key))
        return [
            latex for latex in written if set(self.asker.conditions([latex], link.display)[0]) & set(used)
        ]

    def _inherited(self, keys: Iterable[str]) -> list[str]:
        return [latex for key in keys if key in self.found for latex in self.found[key].where]
