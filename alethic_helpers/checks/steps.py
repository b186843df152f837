"""Gives one link its status, by the rule that the claims name for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from alethic_helpers.checks import dimensions
from alethic_helpers.checks.asking import Asker
from alethic_helpers.checks.claims import ASSUMING, Step
from alethic_helpers.checks.dependence import Dependence
from alethic_helpers.checks.evaluate import is_costly
from alethic_helpers.checks.excuses import excuse
from alethic_helpers.checks.library import Library
from alethic_helpers.checks.nodes import Applied, Figure, Unsure
from alethic_helpers.checks.outcome import Outcome, refuted, unchecked
from alethic_helpers.checks.premises import Condition, Premises
from alethic_helpers.checks.question import Question, Statement
from alethic_helpers.checks.scope import labels
from alethic_helpers.checks.solutions import check_by_uniqueness, check_solution
from alethic_helpers.notation.links import RawLink


@dataclass(frozen=True)
class _Attempt:
    question: Question
    outcome: Outcome
    is_complete: bool  # every premise and condition could be read


class Checker:
    def __init__(self, library: Library, outcomes: dict[str, Outcome]) -> None:
        self.library = library
        dependence = Dependence(library)
        self.premises = Premises(dependence, outcomes)
        self.asker = Asker(dependence)

    def check(self, key: str) -> Outcome:
        link, step = self.library.links[key], self.library.claims.steps[key]
        where = tuple((link.display, latex) for latex in step.where)
        try:
            if clash := self._dimension_clash(link):
                return clash
            if step.rule in ASSUMING:
                return self._assumed(link, step, where)
            for one in (link, *(condition.link for condition in self.premises.conditions(where))):
                self.library.read(one)
            outcome = (
                check_solution(key, self.premises, self.asker)
                if step.solves
                else self._consequence(key, where)
            )
        except Unsure as error:
            outcome = unchecked(str(error))
        if outcome.holds and link.role == "alternative" and link.first_in_chain and not step.solves:
            return replace(outcome, detail="one of the alternatives holds")
        if outcome.holds:
            return outcome
        # Later steps may still build on it, within the limits of what it names.
        named = (*step.premises, *step.solves)
        statements = [
            s for s in self.premises.statements(named, link.display) if self.library.readable(s.link)
        ]
        return self.premises.inherited(replace(outcome, conditions=where), statements, also=named)

    def _dimension_clash(self, link: RawLink) -> Outcome | None:
        reading, scope = self.library.readable(link), self.library.scope
        if not reading:
            return None
        found = next(
            filter(None, (dimensions.clash(relation, scope) for relation in reading.relations)), None
        )
        if found and reading.notes.ambiguity:
            other = self.library.readable(link, second_reading=True)
            if other and not any(dimensions.clash(relation, scope) for relation in other.relations):
                raise Unsure(
                    f"its dimensions depend on {reading.notes.ambiguity}; write it so that it has one reading"
                )
        return refuted(found) if found else None

    def _side_conditions(self, link: RawLink) -> tuple[Condition, ...]:
        written = self.library.displays[link.display - 1].conditions if link.role != "condition" else []
        parsed = {latex: self.library.parsed(latex, link.display) for latex in written}
        return tuple(
            (link.display, latex)
            for latex, parts in parsed.items()
            if all(p.relation != "\\to" for p in parts)
        )

    def _readable(self, conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(
            c for c in conditions if all(self.library.readable(s.link) for s in self.premises.conditions([c]))
        )

    def _assumed(self, link: RawLink, step: Step, where: tuple[Condition, ...]) -> Outcome:
        conditions = where + self._readable(self._side_conditions(link))
        outcome = Outcome("assumed", f"{step.rule} {step.reason}".strip(), conditions=conditions)
        return self.premises.inherited(outcome, self.premises.conditions(self._readable(conditions)))

    def _consequence(self, key: str, where: tuple[Condition, ...]) -> Outcome:
        library, premises = self.library, self.premises
        link, step = library.links[key], library.claims.steps[key]
        approach = premises.approach(key)
        content = library.read(link).content

        def attempt(keys: Sequence[str] | None, conditions: tuple[Condition, ...]) -> _Attempt:
            gathered = [] if keys is None else premises.gathered(key, keys, [link])
            gathered += premises.conditions(conditions)
            statements = tuple(statement for statement in gathered if library.readable(statement.link))
            question = Question(library.with_alternatives(link), statements, approach)
            links = tuple(statement.link for statement in statements)
            if links not in answers:
                answers[links] = self.asker.ask(question)
            outcome, used = answers[links]
            if outcome.holds:
                outcome = premises.inherited(replace(outcome, conditions=self._readable(conditions)), used)
            return _Attempt(question, outcome, len(statements) == len(gathered))

        answers: dict[tuple[RawLink, ...], tuple[Outcome, tuple[Statement, ...]]] = {}
        # The fewer premises a link needs, the fewer limits it inherits; and small questions are quick.
        if not step.premises or not (content.has(Applied) or is_costly(content)):
            alone = attempt(None, where)
            found = alone.outcome.counterexample
            if alone.outcome.holds or (
                found and not found.point and (content.has(Figure) or is_costly(content))
            ):
                return self._concluded(key, alone)  # no premise can mend wrong arithmetic
        named = attempt(step.premises, where)
        if named.outcome.holds:
            return named.outcome
        conditions = where + self._side_conditions(link) + premises.hypotheses(key)
        best = attempt([*step.premises, *premises.earlier_links(key)], conditions)
        if best.outcome.status == "unchecked" and named.outcome.status == "refuted" and best.is_complete:
            extra = [s for s in best.question.statements if s not in named.question.statements]
            is_derived = best.outcome.is_doubted and all(statement.origin == "derived" for statement in extra)
            best = named if is_derived or self._adds_nothing(best.question, named.question) else best
        if best.outcome.lacks_points and step.premises:
            # A derived premise is often hard to solve alone, and easy beside what it was derived from.
            wider = attempt(premises.ancestors(step.premises), where)
            best = best if wider.outcome.status == "unchecked" else wider
        return self._concluded(key, best)

    def _adds_nothing(self, larger: Question, smaller: Question) -> bool:
        """Whether each further premise only gives a name to something, or shares no name with the step."""
        labels_in, known = self.library.labels_in, {key for s in smaller.statements for key in s.keys}
        names = labels_in([smaller.goal, *(statement.link for statement in smaller.statements)])
        extra = [s.link for s in larger.statements if not s.keys or not known.issuperset(s.keys)]
        for link in extra:
            relation = self.library.read(link).relations[0]
            own = labels(relation.left) - names - labels_in(other for other in extra if other is not link)
            if labels_in([link]) & names and not (relation.sign in ("=", "~") and own):
                return False
        return True

    def _concluded(self, key: str, attempt: _Attempt) -> Outcome:
        question, outcome = attempt.question, attempt.outcome
        if outcome.holds:
            return outcome
        if not attempt.is_complete:
            return unchecked("it may need a premise or a side condition that cannot be read")
        if outcome.status == "refuted":
            reason = excuse(key, question, self.premises, self.asker)
            return unchecked(reason) if reason else outcome
        if question.approach:
            return outcome
        return check_by_uniqueness(key, list(question.statements), self.premises, self.asker) or outcome
