"""Builds the question for a request and has it decided, once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import permutations

from alethic_helpers.checker.findings import Finding, Unchecked, Verdict, holds, relying_on
from alethic_helpers.checker.judge.deciding import decide, has_point
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.statements.building import Builder, Request
from alethic_helpers.checker.statements.dependence import Dependence
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.meanings import Meanings
from alethic_helpers.checker.statements.premises import Cited, Premises
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import Ranges
from alethic_helpers.checker.statements.scopes import Scopes
from alethic_helpers.checker.trees import domain
from alethic_helpers.notation.links import RawLink


@dataclass(frozen=True)
class Answer:
    request: Request
    question: Question | None  # None if it could not be built
    verdict: Verdict
    discharged: tuple[str, ...] = ()  # the links that it uses under suppositions that it does not stand under

    @property
    def is_plausible(self) -> bool:
        """Enough to excuse a failure under another reading."""
        return self.holds or (isinstance(self.verdict, Unchecked) and self.verdict.is_plausible)

    @property
    def holds(self) -> bool:
        return holds(self.verdict)


class Asker:
    def __init__(self, library: Library, found: Mapping[str, Finding]) -> None:
        self.library, self.found = library, found
        self.dependence = Dependence(library, found)
        self.builder = Builder(self.dependence, found)
        self.scopes = Scopes(library, found, Meanings(self.dependence))
        self.premises = Premises(self.scopes)
        self._verdicts: list[tuple[Question, Verdict]] = []

    def forget(self) -> None:
        self._verdicts.clear()

    def ask(self, request: Request) -> Answer:
        answer = self._ask(request)
        is_empty = isinstance(answer.verdict, Unchecked) and answer.verdict.reason.code == "no_point"
        if (
            is_empty
            and self.may_be_empty(request)
            and (other := self._ask(replace(request, may_be_empty=True))).holds
        ):
            return other
        return answer

    def may_be_empty(self, request: Request) -> bool:
        """Only a supposition that is later discharged may be what leaves no point."""
        sure = tuple(
            one for one in request.cited if not self.scopes.stands_under(one.keys) & self.scopes.discharged
        )
        return sure != request.cited and self.has_point(replace(request, cited=sure))

    def has_point(self, request: Request) -> bool:
        try:
            return has_point(self.builder.build(request))
        except (Unsure, Rejected):
            return False

    def _ask(self, request: Request) -> Answer:
        try:
            question = self.builder.build(request)
        except Unsure as error:
            return Answer(request, None, Unchecked(error.reason))
        except (Rejected, RecursionError):
            return Answer(request, None, Unchecked(reason("too_large")))
        verdict = next(
            (
                verdict
                for asked, verdict in self._verdicts
                if question in (asked, replace(asked, is_hurried=True))
            ),
            None,
        ) or relying_on(decide(question), *question.theorems)
        self._verdicts.append((question, verdict))
        return Answer(request, question, verdict)

    def instead(self, key: str) -> tuple[tuple[str, Term], ...]:
        """What its `with n = p` puts for each name."""
        found, fault = self.conditions(
            self.library.claims.steps[key].instead, self.library.links[key].display
        )
        if fault or any(one.op != "eq" or one.args[0].op != "var" for one in found):
            raise Unsure("unreadable_with")
        return tuple((one.args[0].name, one.args[1]) for one in found)

    def usable(self, keys: Iterable[str], goal: RawLink) -> tuple[tuple[Cited, ...], Reason | None]:
        """The premises that can be read, and what is wrong with the first that cannot."""
        keys = list(keys)
        stale = [key for key in keys if self.scopes.meanings.is_stale_at(key, goal.display)]
        found, fault = [], reason("two_meanings", label=self.library.label(stale[0])) if stale else None
        for cited in self.premises.cited((key for key in keys if key not in stale), goal):
            try:
                self._check(cited)
                found.append(cited)
            except Unsure as error:
                fault = fault or reason(
                    "premise_unreadable", label=self.library.label(cited.keys[0]), why=error.reason
                )
        return tuple(found), fault

    def _check(self, cited: Cited) -> None:
        library, link = self.library, cited.link
        reading = library.read(link)
        self.builder.limits(cited)
        finding, step = self.found.get(cited.keys[0]), library.claims.steps.get(cited.keys[0])
        is_exact = link.relation not in ("\\approx", "\\simeq", "\\to")
        is_formula = link.label and reading.notes.general and is_exact and not (finding and finding.holds)
        written = (*side_conditions(library, link), *(step.where if step else ()))
        # A formula for a function holds only within its conditions, so those must be known.
        if is_formula and self.conditions(written, link.display)[1]:
            raise Unsure("condition_unreadable")
        # "x = 0 or y = 1/x" does not say that x is not 0, and so cannot be used on that condition.
        branches = (
            reading.claim.args
            if reading.claim.op in ("or", "implies") and not (finding and finding.holds)
            else ()
        )
        for own, other in permutations(branches, 2):
            needs = [
                one for one in domain(own, True) if one not in domain(other, True) and one.free & other.free
            ]
            ranges = Ranges(library, {})
            if needs := ranges.beyond(needs, ranges.declared(needs)):
                raise Unsure("one_branch", condition=latex(needs[0]))

    def conditions(self, written: Iterable[str], display: int) -> tuple[tuple[Term, ...], Reason | None]:
        """Those that can be read, and what is wrong with the first that cannot."""
        found, fault = [], None
        for text in written:
            try:
                found += self.library.conditions(text, display)
            except Unsure as error:
                fault = fault or reason("side_condition", condition=text, why=error.reason)
        return tuple(found), fault
