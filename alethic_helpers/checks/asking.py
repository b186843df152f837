"""Puts a question in the ways that its premises allow: exact ones alone, then with the approximate ones."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checks import rounding
from alethic_helpers.checks.claims import ASSUMING
from alethic_helpers.checks.dependence import Dependence
from alethic_helpers.checks.judge import NoPoint
from alethic_helpers.checks.nodes import Expr, Figure, Unsure, unknowns
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.question import Inquiry, Question, Statement


class Asker:
    def __init__(self, dependence: Dependence) -> None:
        self.dependence = dependence
        self.library = dependence.library
        self.results = self._rounded_results()

    def _rounded_results(self) -> frozenset[Expr]:
        """The figures that are printed as results, and so stay rounded when they are used again."""
        found = set()
        for key, step in self.library.claims.steps.items():
            reading = self.library.readable(self.library.links[key])
            if reading and step.rule not in ASSUMING:
                found |= {rounding.result_of(r.right) for r in reading.relations if not unknowns(r.right)}
        return frozenset(figure for figure in found if figure is not None and len(figure.name) > 1)

    def holds(self, question: Question) -> bool:
        return self.ask(question)[0].holds

    def ask(self, question: Question) -> tuple[Outcome, tuple[Statement, ...]]:
        """The outcome, and the statements that it needed."""
        exact = tuple(statement for statement in question.statements if not statement.is_approximate)
        outcome = self._attempt(replace(question, statements=exact))
        if outcome.holds or len(exact) == len(question.statements):
            return outcome, exact
        outcome = self._attempt(question)
        reading = self.library.read(question.goal)
        sides = [side for relation in reading.relations for side in (relation.left, relation.right)]
        is_numeric = reading.content.has(Figure) or any(side != 0 and not unknowns(side) for side in sides)
        if not outcome.holds and is_numeric:
            again = self._attempt(replace(question, trusts_rounded=True))
            if again.holds:
                outcome, question = again, replace(question, trusts_rounded=True)
        if not outcome.holds:
            return outcome, question.statements
        rough = [self.library.read(s.link).content for s in question.statements if s.is_approximate]
        is_rounded = reading.content.has(Figure) or (
            any(side.is_Integer for side in sides) and all(one.has(Figure) for one in rough)
        )
        if is_rounded or question.approach or reading.relations[0].sign in ("~", "->", "<<"):
            if not self._bears_errors(question):
                reason = "it needs more accuracy than its approximate premises have; name the exact ones"
                return Outcome("unchecked", reason, lacks_points=True), ()
            return replace(
                outcome, status="tested", detail="follows from an approximation"
            ), question.statements
        return unchecked(
            "it follows from an approximate premise, so it is only approximate; write \\approx"
        ), ()

    def _bears_errors(self, question: Question) -> bool:
        """From y -> 0 it follows that 2y -> 0, but not that xy -> 0."""
        loose, reading = replace(question, has_slack=True), self.library.read(question.goal)
        if question.approach or reading.relations[0].sign in ("<", "<=", "!="):
            return self._attempt(loose).holds
        regimes = {statement.regime for statement in question.statements if statement.regime}
        if len(regimes) != 1 or reading.content.has(Figure):
            return True
        # With no regime of its own, it has to be right to leading order in that of its premises.
        return (
            self._attempt(replace(loose, approach=replace(regimes.pop(), kind="limit"))).status != "refuted"
        )

    def _attempt(self, question: Question) -> Outcome:
        inquiry = Inquiry(question, self.dependence, self.results)
        try:
            outcome = inquiry.answer()
        except NoPoint as error:
            outcome = Outcome("unchecked", str(error), lacks_points=True)
            if inquiry.matches_coefficients and not question.is_pointwise:
                # The premises cannot hold for every t, so they may be meant for one moment.
                again = self._attempt(replace(question, is_pointwise=True))
                if again.holds:
                    return replace(
                        again, fixed=frozenset(v.name for v in self.dependence.parameters if v.is_Symbol)
                    )
        except Unsure as error:
            outcome = unchecked(str(error))
        if outcome.status == "unchecked" and inquiry.can_sample and not question.samples_functions:
            again = self._attempt(replace(question, samples_functions=True))
            return outcome if again.status == "unchecked" else again
        return outcome
