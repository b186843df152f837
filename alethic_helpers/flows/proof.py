"""/math-proof: a prover and a reviewer take turns until the proof passes."""

from __future__ import annotations

from alethic_helpers.flows.run import Run
from alethic_helpers.models.config import ProofConfig
from alethic_helpers.models.standing import Draft
from alethic_helpers.models.step import Question
from alethic_helpers.models.task import Order

FREE_FORMAT_ROUNDS = 3
ASK_EVERY = 5


class Proof:
    def __init__(self, run: Run, config: ProofConfig) -> None:
        self.run = run
        self.config = config
        self.standing = run.standing
        self.feedback: str = config.feedback
        self.rejected: Draft | None = None  # the last proof that has a readable review
        self.values = {"constraints": "\n".join(f"- {constraint}" for constraint in config.constraints)}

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
        """Returns the review's verdict, or the name of what went wrong."""
        suffix = f"_fix{fix}" if fix else ""
        proved = self.run.task(self.prover_order(f"{folder}/proof{suffix}.md"))
        if proved.failure:
            return "prover_failed"
        self.standing.revisions += self.standing.best is not None
        self.standing.best = Draft(text=proved.files["proof.md"])

        review_path = f"{folder}/review{suffix}.md"
        reviewed = self.run.task(
            Order(
                role="reviewer",
                description=f"Review proof round {self.standing.iteration}",
                templates=["reviewer.md"],
                values=self.values,
                inputs={"proof.md": self.standing.best.text},
                outputs={"review.md": review_path},
            )
        )
        review = reviewed.review
        if reviewed.failure or review is None or not review.parsed:
            return "unreadable"
        self.standing.best = self.rejected = Draft(
            text=self.standing.best.text,
            report=reviewed.files["review.md"],
            report_path=review_path,
            review=review,
            computed=reviewed.scripts_run > 0 and review.computed is not False,
        )
        self.standing.latest_verdict = review.verdict
        return review.verdict

    def prover_order(self, path: str) -> Order:
        templates, values, inputs = ["prover.md"], dict(self.values), {}
        last = self.rejected
        if last and last.review and last.report:
            format_only = last.review.verdict == "format_only"
            mode = "history" if format_only and self.feedback == "hint" else self.feedback
            templates.append(f"feedback-{mode}.md")
            values |= {"hint": last.review.hint, "format_only": "yes" if format_only else ""}
            if mode != "hint":
                inputs["last_proof.md"] = last.text
            if mode == "full":
                inputs["last_review.md"] = last.report
        return Order(
            role="prover",
            description=f"Write proof round {self.standing.iteration}",
            templates=templates,
            values=values,
            inputs=inputs,
            outputs={"proof.md": path},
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
            hint=review.hint if review and result != "accepted" else "",
            free=is_free,
        )
