"""/math-proof: a prover and a reviewer take turns until the proof passes."""

from __future__ import annotations

import dataclasses

from alethic_helpers.flows import panel
from alethic_helpers.flows.machine import Machine, briefing, listed
from alethic_helpers.flows.panel import Vote
from alethic_helpers.flows.run import Run
from alethic_helpers.flows.stalls import Objections, remember
from alethic_helpers.models.config import ProofConfig
from alethic_helpers.models.event import Job
from alethic_helpers.models.standing import Draft
from alethic_helpers.models.step import Question
from alethic_helpers.models.task import Order
from alethic_helpers.models.verdict import Review

FREE_FORMAT_ROUNDS = 3
ASK_EVERY = 5
LEAST_CONFIDENCE = 0.7  # a first reviewer that is less sure has not passed the proof


class Proof:
    def __init__(self, run: Run, config: ProofConfig) -> None:
        self.run = run
        self.config = config
        self.standing = run.standing
        self.feedback: str = config.feedback
        self.rejected: Draft | None = None  # the last proof that has a readable review
        self.values = {"constraints": listed(config.constraints)}
        self.machine = Machine(run)
        self.objections = Objections()
        self.failures: list[str] = []  # the hints that revising could not answer

    def play(self) -> None:
        self.ask_for_settings()
        free_rounds, is_free = 0, False
        while not self.standing.ending:
            if not is_free:
                self.standing.iteration += 1
            result = self.play_round(
                folder=f"round{self.standing.iteration}", fix=free_rounds if is_free else 0
            )
            is_free = result == "format_only" and free_rounds < FREE_FORMAT_ROUNDS
            free_rounds += is_free
            self.report(result, is_free)
            if result == "accepted":
                self.standing.ending = "solved"
            elif result == "false_statement":
                self.standing.ending = "false_premise"
            elif is_free:
                continue
            elif self.standing.iteration >= self.config.max_rounds:
                self.standing.ending = "unsolved"
            elif self.standing.iteration % ASK_EVERY == 0 and not self.may_go_on():
                self.standing.ending = "stopped"

    def ask_for_settings(self) -> None:
        questions = []
        if not self.config.feedback_given:
            questions.append(Question(name="feedback", text="", default="hint"))
        if not self.config.references:
            questions.append(Question(name="references", text="", default="none"))
        if questions and not self.config.yes:
            self.feedback = self.run.ask(questions).get("feedback", self.feedback)

    def may_go_on(self) -> bool:
        question = Question(name="continue", text="", default="yes")
        return self.config.yes or self.run.ask([question])["continue"] == "yes"

    def play_round(self, folder: str, fix: int) -> str:
        """Returns the deciding review's verdict, or the name of what went wrong."""
        suffix = f"_fix{fix}" if fix else ""
        proved = self.run.task(self.prover_order(f"{folder}/proof{suffix}"))
        self.machine.remember(proved.own_checks)
        if proved.failure:
            return "prover_failed"
        self.standing.revisions += self.standing.best is not None
        draft = Draft(text=proved.files["proof.md"], claims=proved.files.get("proof.claims"))
        self.standing.best = draft

        path = f"{folder}/review{suffix}.md"
        checked = self.machine.check(draft)
        if checked.report:
            self.run.publish(path, checked.report)
            review = Review(hint=listed(checked.refuted), parsed=True)
            self.decide(draft.judged(checked.report, path, review=review, refutation=checked.refuted[0]))
            return "refuted"

        order = Order(
            role="reviewer",
            description=f"Review proof round {self.standing.iteration}",
            templates=["reviewer.md", "evidence.md"],
            values=self.values | briefing(checked),
            inputs={"proof.md": draft.text},
            outputs={"review.md": path},
        )
        first = Vote.of(order, self.run.task(order))
        if not first.is_readable:
            return "unreadable"
        draft.opinions = [first.opinion]
        return self.decide(self.confirm(draft, order, first))

    def confirm(self, draft: Draft, order: Order, first: Vote) -> Draft:
        """The draft with the review that decides: the first, unless a second opinion overturns it."""
        review, deciding = first.outcome.review, first
        votes: list[Vote] = []
        assert review
        self.standing.best = draft.judged(first.report, first.path, review=review)  # for a stop meanwhile
        if first.finds_premise_false:
            stands, votes = panel.confirm_false_premise(self.run, order, first.report, self.config.confirm)
            if stands:
                draft.opinions += [vote.opinion for vote in votes]
                return draft.judged(first.report, first.path, review=review)
        elif review.accepted and review.confidence is not None and review.confidence < LEAST_CONFIDENCE:
            doubtful = dataclasses.replace(review, accepted=False, verdict="revise")
            return draft.judged(first.report, first.path, review=doubtful)
        elif review.accepted:
            votes = panel.confirm(self.run, order, self.config.confirm)
            deciding = next((vote for vote in votes if vote.objects), first)
        draft.opinions += [vote.opinion for vote in votes]

        report, review = deciding.report, deciding.outcome.review or review
        if deciding.finds_premise_false:  # on one reviewer's word against another's: an objection, no more
            self.standing.disputed = True
            review = dataclasses.replace(review, verdict="revise")
        dissents = [vote for vote in votes if vote.objects] if deciding is not first else []
        if len(dissents) > 1:
            hints = [vote.outcome.review.hint for vote in dissents if vote.outcome.review]
            review = dataclasses.replace(review, hint=" ".join(dict.fromkeys(hints)).strip())
            report = (
                self.run.compute(Job(kind="assemble", texts=[vote.report for vote in dissents])).text
                or report
            )
        return draft.judged(report, deciding.path, review=review)

    def decide(self, draft: Draft) -> str:
        assert draft.review
        self.standing.best = self.rejected = draft
        self.standing.latest_verdict = draft.review.verdict
        if draft.review.verdict == "revise":
            self.objections.add([draft.review.hint] if draft.review.hint else [])
        return draft.review.verdict

    def prover_order(self, stem: str) -> Order:
        templates, values, inputs = ["prover.md"], dict(self.values), {}
        last = self.rejected
        if persistent := self.objections.persistent:
            self.run.say("proof_stalled")
            self.objections, self.failures = Objections(), remember(self.failures, persistent)
            templates.append("afresh.md")
            values["failures"] = "\n\n".join(self.failures)
        elif last and last.review and last.report:
            format_only = last.review.verdict == "format_only"
            mode = "history" if format_only and self.feedback == "hint" else self.feedback
            templates.append(f"feedback-{mode}.md")
            values |= {
                "hint": last.review.hint,
                "format_only": "yes" if format_only else "",
                "refuted": "yes" if last.is_refuted else "",
            }
            if mode != "hint":
                inputs["last_proof.md"] = last.text
                if last.claims:
                    inputs["last_proof.claims"] = last.claims
            if mode == "full":
                inputs["last_review.md"] = last.report
        return Order(
            role="prover",
            description=f"Write proof round {self.standing.iteration}",
            templates=[*templates, "claims.md"],
            values=values,
            inputs=inputs,
            outputs={"proof.md": f"{stem}.md", "proof.claims": f"{stem}.claims"},
        )

    def report(self, result: str, is_free: bool) -> None:
        was_reviewed = result not in ("prover_failed", "unreadable")
        review = self.standing.best.review if self.standing.best and was_reviewed else None
        self.run.say(
            "round",
            round=self.standing.iteration,
            rounds=self.config.max_rounds,
            result="constraint_broken"
            if result == "revise" and review and review.constraints_broken
            else result,
            hint=review.hint if review and result not in ("accepted", "false_statement") else "",
            free=is_free,
            text=self.standing.best.text if self.standing.best and result != "prover_failed" else None,
            confidence=review.confidence if review else None,
        )
