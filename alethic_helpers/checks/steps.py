"""Gives one link its status, by the rule that the claims name for it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from alethic_helpers.checks import dimensions, rounding
from alethic_helpers.checks.asymptotics import Approach
from alethic_helpers.checks.claims import ASSUMING, Step
from alethic_helpers.checks.dependence import Dependence
from alethic_helpers.checks.judge import NoPoint
from alethic_helpers.checks.library import Library, labels
from alethic_helpers.checks.links import RawLink
from alethic_helpers.checks.nodes import Applied, BigO, Expr, Figure, Unsure, unknowns
from alethic_helpers.checks.outcome import Outcome, refuted, unchecked, weakest
from alethic_helpers.checks.premises import Premises
from alethic_helpers.checks.question import Inquiry, Question, Statement
from alethic_helpers.checks.scope import label_of
from alethic_helpers.checks.tokens import to_latex


class Checker:
    def __init__(self, library: Library, outcomes: dict[str, Outcome]) -> None:
        self.library = library
        self.outcomes = outcomes
        self.dependence = Dependence(library)
        self.premises = Premises(self.dependence, outcomes)
        self.results = self._rounded_results()

    def _rounded_results(self) -> frozenset[Expr]:
        """The figures that are printed as results, and so stay rounded when they are used again."""
        found = set()
        for key, step in self.library.claims.steps.items():
            reading = self.library.readable(self.library.links[key])
            if reading and step.rule not in ASSUMING:
                found |= {rounding.result_of(r.right) for r in reading.relations if not unknowns(r.right)}
        return frozenset(figure for figure in found if figure is not None and len(figure.name) > 1)

    def check(self, key: str) -> Outcome:
        link, step = self.library.links[key], self.library.claims.steps[key]
        where = tuple((link.display, latex) for latex in step.where)
        try:
            if clash := self._dimension_clash(link):
                return clash
            if step.rule in ASSUMING:
                return self._assumed(link, step, where)
            self.library.read(link)
            outcome = self._solution(key, step, where) if step.solves else self._consequence(key, step, where)
        except Unsure as error:
            outcome = unchecked(str(error))
        if outcome.holds:
            return outcome
        return replace(outcome, premises=step.premises, conditions=where)

    def _dimension_clash(self, link: RawLink) -> Outcome | None:
        reading, scope = self.library.readable(link), self.library.scope
        for relation in reading.relations if reading else ():
            if found := dimensions.clash(relation, scope):
                if reading and reading.notes.ambiguity:
                    other = self.library.read(link, None, second_reading=True)
                    if not any(dimensions.clash(second, scope) for second in other.relations):
                        raise Unsure(f"its dimensions depend on {reading.notes.ambiguity}; add brackets")
                return refuted(found)
        return None

    def _assumed(self, link: RawLink, step: Step, where: tuple[tuple[int, str], ...]) -> Outcome:
        side = [(link.display, latex) for latex in self.library.displays[link.display - 1].conditions]
        side = [
            c
            for c in side
            if link.role != "condition" and all(map(self.library.readable, self.library.parsed(c[1], c[0])))
        ]
        side = [c for c in side if all(part.relation != "\\to" for part in self.library.parsed(c[1], c[0]))]
        outcome = Outcome("assumed", f"{step.rule} {step.reason}".strip(), conditions=(*where, *side))
        return self.premises.inherited(
            outcome,
            [s for s in self.premises.conditions(outcome.conditions) if self.library.readable(s.link)],
        )

    def _consequence(self, key: str, step: Step, where: tuple[tuple[int, str], ...]) -> Outcome:
        library, link = self.library, self.library.links[key]
        approach = library.approach(step, link.display) or self._implied_approach(link)
        local = self.premises.conditions(where)
        for statement in local:
            library.read(statement.link)
        question = Question(link, approach=approach)
        side = tuple(
            (link.display, latex)
            for latex in library.displays[link.display - 1].conditions
            if link.role != "condition"
        )
        side_conditions = [s for s in self.premises.conditions(side) if s.link.relation != "\\to"]
        # The fewer premises a link needs, the fewer limits it inherits; and small questions are quick.
        stages: list[tuple[list[str], list[Statement]]] = [([], local), (list(step.premises), local)]
        stages.append(([*step.premises, *self.premises.earlier_links(key)], local + side_conditions))
        outcome, asked, unreadable = unchecked(""), set(), []
        for number, (keys, conditions) in enumerate(stages):
            statements = self._gathered(key, keys, [link]) + conditions if number else conditions
            unreadable = [statement for statement in statements if not library.readable(statement.link)]
            statements = [statement for statement in statements if statement not in unreadable]
            if (seen := tuple(statement.link for statement in statements)) in asked:
                continue
            asked.add(seen)
            question = replace(question, statements=tuple(statements))
            before, (outcome, used) = outcome, self._ask(question)
            if outcome.holds:
                stated = where + (side if number == 2 and side_conditions else ())
                stated = tuple(
                    c
                    for c in stated
                    if all(p.relation != "\\to" and library.readable(p) for p in library.parsed(c[1], c[0]))
                )
                outcome = self.premises.inherited(replace(outcome, conditions=stated), used)
                return replace(
                    outcome,
                    premises=tuple(dict.fromkeys((*outcome.premises, *(step.premises if number else ())))),
                )
            if number == 2 and before.status == "unchecked" and outcome.status == "unchecked":
                outcome = before
        if outcome.status != "refuted":
            return outcome
        if unreadable:
            name = unreadable[0].link.label or "a let or a side condition"
            return unchecked(f"it may need {name}, which cannot be read")
        return self._excuse(key, step, question) or outcome

    def _gathered(
        self, key: str, keys: Sequence[str], goals: Sequence[RawLink], left_out: Sequence[str] = ()
    ) -> list[Statement]:
        display = self.library.links[key].display
        links = [*goals, *(statement.link for statement in self.premises.statements(keys, display))]
        return self.premises.statements([*keys, *self.premises.definitions(key, links, left_out)], display)

    def _implied_approach(self, link: RawLink) -> Approach | None:
        """From `(x -> 0)` beside the formula."""
        library = self.library
        if link.role == "condition":
            return None
        content = library.read(link).content
        for latex in library.displays[link.display - 1].conditions:
            for other in library.parsed(latex, link.display):
                if other.relation == "\\to" and (
                    link.relation in ("\\to", "\\approx", "\\simeq") or content.has(BigO)
                ):
                    return library.approach(
                        Step(
                            0,
                            approach=(
                                "limit" if link.relation == "\\to" else "series",
                                to_latex(other.left),
                                to_latex(other.right),
                            ),
                        ),
                        link.display,
                    )
        return None

    def _ask(self, question: Question) -> tuple[Outcome, Sequence[Statement]]:
        """The outcome, and the statements that it needed."""
        exact = tuple(statement for statement in question.statements if not statement.is_approximate)
        if len(exact) == len(question.statements):
            return self._attempt(question), exact
        outcome = self._attempt(replace(question, statements=exact))
        if outcome.holds:
            return outcome, exact
        outcome = self._attempt(question)
        reading = self.library.read(question.goal)
        is_numeric = reading.content.has(Figure) or any(
            s != 0 and not unknowns(s) for r in reading.relations for s in (r.left, r.right)
        )
        if not outcome.holds and is_numeric:
            again = self._attempt(replace(question, trusts_rounded=True))
            outcome = again if again.holds else outcome
        if not outcome.holds:
            return outcome, question.statements
        is_rounding = all(
            self.library.read(s.link).content.has(Figure) for s in question.statements if s.is_approximate
        )
        if (
            reading.relations[0].sign in ("~", "->", "<<")
            or question.approach
            or reading.content.has(Figure)
            or (is_numeric and is_rounding)
        ):
            return replace(
                outcome, status="tested", detail=outcome.detail or "follows from an approximation"
            ), question.statements
        return unchecked(
            "it follows from an approximate premise, so it is only approximate; write \\approx"
        ), ()

    def _attempt(self, question: Question) -> Outcome:
        inquiry = None
        try:
            inquiry = Inquiry(question, self.dependence, self.results)
            outcome = inquiry.answer()
        except NoPoint as error:
            outcome = unchecked(str(error))
            if inquiry and inquiry.matches_coefficients and not question.is_pointwise:
                # The premises cannot hold for every t, so they may be meant for one moment.
                again = self._attempt(replace(question, is_pointwise=True))
                if again.holds:
                    return replace(
                        again, fixed=frozenset(v.name for v in self.dependence.parameters if v.is_Symbol)
                    )
        except Unsure as error:
            outcome = unchecked(str(error))
        if inquiry and outcome.status == "unchecked" and not question.samples_functions:
            if inquiry.needs_sampling or (
                question.approach and self.library.read(question.goal).notes.parameters
            ):
                again = self._attempt(replace(question, samples_functions=True))
                return outcome if again.status == "unchecked" else again
        return outcome

    def _excuse(self, key: str, step: Step, question: Question) -> Outcome | None:
        """A reason to think that the claims are at fault, or the reading, and not the formula."""
        library, link = self.library, self.library.links[key]
        if link.role == "alternative" or (
            step.whole_display
            and (link.role == "condition" or (link.role == "antecedent" and not step.premises))
        ):
            kind = "one of several alternatives" if link.role == "alternative" else "a condition"
            return unchecked(f"it reads as {kind}, not as a claim; give it a line of its own")
        readings = [library.read(one) for one in (question.goal, *(s.link for s in question.statements))]
        ambiguity = next((reading.notes.ambiguity for reading in readings if reading.notes.ambiguity), "")
        if ambiguity and self._ask(replace(question, second_reading=True))[0].holds:
            return unchecked(f"it depends on {ambiguity}; write it so that it has one reading")
        if self._ask(replace(question, is_generous=True))[0].holds:
            return unchecked(
                "it holds only if its premises or declared values are taken more widely than they are stated"
            )
        if not step.premises:
            return None
        head = readings[0].relations[0].left
        if (head.is_Symbol or isinstance(head, Applied)) and not isinstance(head, Figure) and not step.solves:
            if not any(label_of(head) in labels(reading.content) for reading in readings[1:]):
                return unchecked(f"none of its premises mentions {label_of(head).strip()}")
        return self._with_unnamed(key, question)

    def _with_unnamed(self, key: str, question: Question) -> Outcome | None:
        library = self.library
        used = {k for statement in question.statements for k in statement.keys}
        names = set().union(
            *(
                labels(library.read(one).content)
                for one in (question.goal, *(s.link for s in question.statements))
            )
        )
        earlier = [k for k in library.links if int(k) < int(key) and self.premises.is_usable(k)][-25:]
        candidates = []
        for other in (*reversed(earlier), *library.claims.lets):
            readings = [library.readable(link) for link in library.links_of(other)]
            is_idle = (
                other in self.outcomes and self.outcomes[other].holds and not self.outcomes[other].premises
            )
            if (
                other not in used
                and not is_idle
                and all(r and len(labels(r.content) - names) <= 0 and labels(r.content) for r in readings)
            ):
                candidates.append(other)
        for group in [
            *([other] for other in candidates[:6]),
            *([candidates[:10]] if len(candidates) > 1 else []),
        ]:
            more = self.premises.statements(group, library.links[key].display)
            if self._ask(replace(question, statements=(*question.statements, *more)))[0].holds:
                named = ", ".join(library.links[k].label if k in library.links else k[4:] for k in group)
                return unchecked(f"it follows only with {named}, which its line does not name")
        return None

    def _solution(self, key: str, step: Step, where: tuple[tuple[int, str], ...]) -> Outcome:
        library, link = self.library, self.library.links[key]
        targets = [(k, target) for k in step.solves for target in library.links_of(k, link.display)]
        targets = [(k, target) for k, target in targets if target.role != "condition"] or targets
        for _, target in targets:
            if not library.readable(target):
                raise Unsure(f"what it solves, {target.label or 'a let'}, cannot be read")
        wanted = set().union(*(labels(library.read(target).content) for _, target in targets))
        # The links of one `solves` line are one solution together, unless they are rival values of one unknown.
        peers = [
            k
            for k in library.in_display[link.display]
            if (s := library.claims.steps.get(k)) and s.solves == step.solves
        ]
        own = self._unknown(link, wanted)
        peers = [
            k
            for k in peers
            if k == key
            or (library.readable(library.links[k]) and self._unknown(library.links[k], wanted) != own)
        ]
        keys = [k for k in step.premises if k not in step.solves]
        goals = [target for _, target in targets]
        statements = self._gathered(
            key, keys, [*goals, *(library.links[k] for k in peers)], step.solves
        ) + self.premises.conditions(where)
        unreadable = [statement for statement in statements if not library.readable(statement.link)]
        statements = [statement for statement in statements if statement not in unreadable]
        solution = [Statement(library.links[k]) for k in peers]
        mentioned = wanted.union(*(labels(library.read(s.link).content) for s in statements if not s.defines))
        heads = list(dict.fromkeys(self._heads(link)))
        stand_ins = [head for head in heads if head not in mentioned and own in wanted and own != head]
        shared = [
            (name, head)
            for k in peers
            if k != key
            for head in self._heads(library.links[k])[:1]
            if head not in mentioned and (name := self._unknown(library.links[k], wanted)) != head
        ]
        outcomes = []
        for aliases in [((own, head), *shared) for head in stand_ins] or [tuple(shared)]:
            for target in goals:
                question = Question(target, (*solution, *statements), aliases=aliases)
                outcome = self._ask(question)[0]
                if outcome.counterexample:
                    if unreadable or (heads and not stand_ins and not set(heads) & mentioned):
                        return unchecked("it is not clear how it is to be put into what it solves")
                    found = replace(outcome.counterexample, of=target.label or "a premise stated in prose")
                    return self._excuse(key, replace(step, premises=step.solves), question) or refuted(found)
                outcomes.append(outcome)
        outcome = weakest(outcomes)
        if not outcome.holds:
            return outcome
        outcome = self.premises.inherited(
            replace(
                outcome, conditions=where, solves=True, detail="a solution, not shown to be the only one"
            ),
            statements,
        )
        fixed = outcome.fixed.union(*(self.outcomes[k].fixed for k in step.solves if k in self.outcomes))
        return replace(outcome, premises=(*step.solves, *outcome.premises), fixed=fixed)

    def _heads(self, link: RawLink) -> list[str]:
        sides = [relation.left for relation in self.library.read(link).relations]
        return [label_of(side) for side in sides if isinstance(side, Applied) or side in unknowns(side)]

    def _unknown(self, link: RawLink, wanted: set[str]) -> str:
        """What a solution such as s_1 or x_p(t) stands for in the equations that it solves."""
        head = next(iter(self._heads(link)), "")
        stem = re.split(r"[_^]", head)[0].strip()
        return head if head in wanted or stem not in wanted else stem
