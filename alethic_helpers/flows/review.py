"""/alethic-check: annotate the user's own work, check it, and review it. Nothing is rewritten."""

from __future__ import annotations

import dataclasses

from alethic_helpers.flows import panel
from alethic_helpers.flows.machine import Machine, briefing, listed
from alethic_helpers.flows.panel import Vote
from alethic_helpers.flows.run import Run
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.evidence import Checked, Refutation
from alethic_helpers.models.standing import Draft
from alethic_helpers.models.task import Order
from alethic_helpers.models.verdict import BEST_FIRST

THRESHOLD = 0.85  # below it, the verifier's own scale says "partly unchecked"


def passes_over(vote: Vote, checked: Checked) -> bool:
    """Whether it passes the work with no ruling on one of the machine's counterexamples."""
    verdict = vote.outcome.verdict
    if verdict is None or verdict.verdict != "correct" or verdict.confirmed:
        return False
    return any(str(number) not in verdict.misread for number in range(1, len(checked.refuted) + 1))


def passes(draft: Draft | None) -> bool:
    verdict = draft.verdict if draft else None
    return verdict is not None and verdict.verdict == "correct" and verdict.confidence >= THRESHOLD


def with_questions(checked: Checked, own_checks: list[Checked]) -> Checked:
    """What an annotator's own runs refuted stays a question, whatever became of its claims or its transcript."""
    asked = {refutation.fingerprint for refutation in checked.refuted}
    more = {
        each.fingerprint: each for run in own_checks for each in run.refuted if each.fingerprint not in asked
    }
    return checked.model_copy(update={"refuted": [*checked.refuted, *more.values()]})


def reviewer_order(config: CheckConfig, inputs: dict[str, str], checked: Checked, path: str) -> Order:
    questions = "\n".join(f"{number}. {item}" for number, item in enumerate(checked.refuted, 1))
    return Order(
        role="verifier",
        description="Review the work",
        templates=["verifier.md", "evidence.md"],
        values=briefing(checked) | {"questions": questions, "constraints": listed(config.constraints)},
        inputs=inputs,
        outputs={"verification.md": path},
    )


def weighed(draft: Draft, votes: list[Vote], checked: Checked) -> tuple[Draft, list[Refutation]]:
    """The gravest review decides. A refutation that any reviewer confirms outweighs every verdict."""
    verdicts = [(vote, vote.outcome.verdict) for vote in votes if vote.is_readable and vote.outcome.verdict]
    draft = draft.model_copy(update={"opinions": [vote.opinion for vote in votes]})
    if not verdicts:
        return draft, []
    quotes = {number: quote for _, verdict in verdicts for number, quote in verdict.confirmed.items()}
    confirmed = [
        refutation.model_copy(update={"quote": quotes[str(number)]})
        for number, refutation in enumerate(checked.refuted, 1)
        if str(number) in quotes
    ]
    deciding, verdict = max(verdicts, key=lambda pair: BEST_FIRST.index(pair[1].verdict))
    if verdicts[0][1].false_premise:
        deciding, verdict = verdicts[0]
    issues = [*verdict.issues, *(issue for vote, other in verdicts if vote.objects for issue in other.issues)]
    verdict = dataclasses.replace(verdict, issues=list(dict.fromkeys(issues)))
    if confirmed and verdict.verdict in ("correct", "minor_issues"):
        verdict = dataclasses.replace(verdict, verdict="major_flaw")
    return draft.judged(deciding.report, deciding.path, verdict=verdict), confirmed


class WorkReview:
    def __init__(self, run: Run, config: CheckConfig, work: str) -> None:
        self.run = run
        self.config = config
        self.standing = run.standing
        self.machine = Machine(run)
        self.work = work

    def play(self) -> None:
        self.standing.iteration = 1
        draft = self.standing.best = Draft(text=self.work)
        own_checks = self.annotate(draft)
        checked = with_questions(self.machine.check(draft), own_checks)
        # Until a reviewer has confirmed the reading, a refutation is only a question.
        self.run.say("work_checked", links=sum(checked.evidence.counts.values()))
        order = self.reviewer_order(draft, checked, "verification.md")
        first = Vote.of(order, self.run.task(order))
        if not first.is_readable or passes_over(first, checked):
            order = self.reviewer_order(draft, checked, "verification_again.md")
            first = Vote.of(order, self.run.task(order))
        self.weigh([first], checked)
        if not first.is_readable:
            self.standing.ending = "unsolved"
            return
        self.run.say("work_reviewed", verdict=first.opinion.verdict, confidence=first.opinion.confidence)

        votes, is_false = [first], False
        stands = passes(self.standing.best) and not passes_over(first, checked)
        if first.finds_premise_false:
            is_false, more = panel.confirm_false_premise(self.run, order, first.report, self.config.confirm)
            votes += more
        elif stands:
            votes += panel.confirm(self.run, order, self.config.confirm)
        self.weigh(votes, checked)
        self.standing.disputed = not is_false and any(vote.finds_premise_false for vote in votes)
        stands = stands and passes(self.standing.best) and not any(vote.objects for vote in votes)
        self.standing.ending = "false_premise" if is_false else "solved" if stands else "unsolved"

    def annotate(self, draft: Draft) -> list[Checked]:
        """Returns the annotator's own runs of the checker."""
        outputs = {"work.claims": "work.claims"}
        if self.config.transcribe:
            outputs["transcript.md"] = "transcript.md"
        outcome = self.run.task(
            Order(
                role="annotator",
                description="Annotate the work",
                templates=["annotator.md", "claims.md"],
                inputs={"work.md": self.work} if self.config.has_text else {},
                outputs=outputs,
            )
        )
        if outcome.failure or (self.config.transcribe and "transcript.md" not in outcome.files):
            self.run.say("annotator_failed", why=outcome.failure or "it wrote no transcript")
        else:
            draft.text = outcome.files.get("transcript.md", self.work)
            draft.claims = outcome.files["work.claims"]
        return outcome.own_checks

    def reviewer_order(self, draft: Draft, checked: Checked, path: str) -> Order:
        inputs = {"work.md": self.work} if self.config.has_text else {}
        if draft.text != self.work:
            inputs["transcript.md"] = draft.text
        return reviewer_order(self.config, inputs, checked, path)

    def weigh(self, votes: list[Vote], checked: Checked) -> None:
        assert self.standing.best
        best, self.standing.confirmed = weighed(self.standing.best, votes, checked)
        self.standing.best = best
        self.standing.latest_verdict = best.verdict.verdict if best.verdict else None
