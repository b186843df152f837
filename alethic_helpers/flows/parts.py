"""/alethic-check on a long work. Each part goes through what `review.py` does for a whole, side by side.

The machine checks all parts at once, on their joined claims, so a step may rest on any other part.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from alethic_helpers.flows import panel
from alethic_helpers.flows.panel import Vote
from alethic_helpers.flows.review import passes, passes_over, reviewer_order, weighed, with_questions
from alethic_helpers.flows.run import Run
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import Job
from alethic_helpers.models.evidence import Checked
from alethic_helpers.models.plan import Plan
from alethic_helpers.models.standing import Draft, PartResult
from alethic_helpers.models.task import Order, Outcome

WIDEST_WAVE = 16  # Claude Code refuses to run many more sub-agents at once


class PartsReview:
    def __init__(self, run: Run, config: CheckConfig, work: str, plan: Plan) -> None:
        self.run, self.config, self.plan = run, config, plan
        self.standing = run.standing
        self.standing.iteration = 1
        self.standing.shared_claims = plan.shared_claims
        self.whole = self.standing.best = Draft(text=work)
        self.results = self.standing.parts = [
            PartResult(draft=Draft(text=part.text, claims=part.claims)) for part in plan.parts
        ]
        self.checked: list[Checked] = []
        self.own_checks: dict[int, list[Checked]] = {}  # each annotator's own runs
        self.votes: dict[int, list[Vote]] = {}

    def play(self) -> None:
        if self.plan.overview:
            self.declare(self.plan.overview)
        self.annotate()
        self.check()
        due = [at for at in range(len(self.results)) if not self.reuse(at)]
        self.review(due, "")
        self.review([at for at in due if not self.is_answered(at)], "_again")
        passed = [at for at in due if self.passes(at)]
        seats = [(at, seat) for at in passed for seat in range(self.config.confirm)]
        self.confirm(seats, "")
        is_open = {at: not any(vote.objects for vote in self.votes[at]) for at in passed}
        self.confirm(
            [(at, seat) for at, seat in seats if is_open[at] and not self.votes[at][seat + 1].is_readable],
            "_again",
        )
        self.standing.ending = "solved" if all(result.stands for result in self.results) else "unsolved"

    def waves(self, orders: list[Order]) -> Iterator[Outcome]:
        for start in range(0, len(orders), WIDEST_WAVE):
            yield from self.run.wave(orders[start : start + WIDEST_WAVE])

    def declare(self, overview: str) -> None:
        outcome = self.run.task(
            Order(
                role="annotator",
                description="Declare the symbols that the parts share",
                templates=["declarations.md", "claims.md"],
                inputs={"overview.md": overview},
                outputs={"work.claims": "shared.claims"},
            )
        )
        if outcome.failure:
            self.run.say("declarations_failed", why=outcome.failure)
        else:
            self.standing.shared_claims = outcome.files["work.claims"]

    def annotate(self) -> None:
        due = [at for at, part in enumerate(self.plan.parts) if part.displays and not part.claims]
        shared = {"shared.claims": self.standing.shared_claims} if self.standing.shared_claims else {}
        orders = [
            Order(
                role="annotator",
                description=f"Annotate part {at + 1} of {len(self.results)}",
                templates=["annotator.md", "claims.md", "annotator-part.md"],
                inputs=self.inputs(at) | shared,
                outputs={"work.claims": f"part_{at + 1}/work.claims"},
            )
            for at in due
        ]
        for at, outcome in zip(due, self.waves(orders), strict=True):
            self.own_checks[at] = outcome.own_checks
            if outcome.failure:
                self.results[at].annotation_failed = True
                self.run.say("part_annotator_failed", part=at + 1, why=outcome.failure)
            else:
                self.results[at].draft.claims = outcome.files["work.claims"]

    def check(self) -> None:
        """The job finds each part's claims in the standing, and names them only to be told from another."""
        claims = [self.standing.shared_claims, *(result.draft.claims for result in self.results)]
        job = self.run.compute(Job(kind="check_parts", texts=[self.whole.text, *filter(None, claims)]))
        assert job.checked
        self.whole.claims, self.whole.evidence = job.text, job.checked.evidence
        self.checked = [
            with_questions(part, self.own_checks.get(at, [])) for at, part in enumerate(job.parts)
        ]
        for result, checked in zip(self.results, self.checked, strict=True):
            result.draft.evidence = checked.evidence
            result.asked = [refutation.fingerprint for refutation in checked.refuted]
        self.run.say("work_checked", links=sum(job.checked.evidence.counts.values()))

    def reuse(self, at: int) -> bool:
        """An earlier run's reviews count while the machine has no new question, and has withdrawn no finding."""
        earlier, result = self.plan.parts[at].reviewed, self.results[at]
        quotes = {each.fingerprint: each.quote for each in earlier.confirmed} if earlier else {}
        if not earlier or not quotes.keys() <= set(result.asked) <= set(earlier.asked):
            return False
        today = {"text": result.draft.text, "claims": result.draft.claims, "evidence": result.draft.evidence}
        result.draft = earlier.draft.model_copy(update=today)
        if result.draft.report:
            result.draft.report_path = f"part_{at + 1}/verification.md"
            self.run.publish(result.draft.report_path, result.draft.report)
        result.confirmed = [
            refutation.model_copy(update={"quote": quotes[refutation.fingerprint]})
            for refutation in self.checked[at].refuted
            if refutation.fingerprint in quotes
        ]
        result.stands, result.is_reused = earlier.stands, True
        self.gather()
        return True

    def review(self, due: list[int], suffix: str) -> None:
        orders = [self.order(at, suffix) for at in due]
        for at, order, outcome in zip(due, orders, self.waves(orders), strict=True):
            self.votes[at] = [_vote(order, outcome)]
            self.weigh(at)
            opinion = self.votes[at][0].opinion
            kind = "part_reviewed" if opinion.verdict else "part_review_failed"
            self.run.say(kind, part=at + 1, parts=len(self.results), verdict=opinion.verdict)

    def confirm(self, seats: list[tuple[int, int]], suffix: str) -> None:
        orders = [panel.second_order(self.order(at, ""), seat, suffix) for at, seat in seats]
        for (at, seat), order, outcome in zip(seats, orders, self.waves(orders), strict=True):
            vote = _vote(order, outcome, panel.FOCUSES[seat % len(panel.FOCUSES)])
            self.votes[at][seat + 1 : seat + 2] = [vote]
            self.weigh(at)
            if vote.objects:
                self.run.say("part_disputed", part=at + 1, parts=len(self.results))

    def inputs(self, at: int) -> dict[str, str]:
        return {"work.md": self.plan.parts[at].text, "context.md": self.plan.parts[at].context}

    def order(self, at: int, suffix: str) -> Order:
        path = f"part_{at + 1}/verification{suffix}.md"
        order = reviewer_order(self.config, self.inputs(at), self.checked[at], path)
        order.description = f"Review part {at + 1} of {len(self.results)}"
        order.templates.append("verifier-part.md")
        return order

    def is_answered(self, at: int) -> bool:
        return self.votes[at][0].is_readable and not passes_over(self.votes[at][0], self.checked[at])

    def passes(self, at: int) -> bool:
        objects = any(vote.objects for vote in self.votes[at])
        return self.is_answered(at) and passes(self.results[at].draft) and not objects

    def weigh(self, at: int) -> None:
        result = self.results[at]
        unjudged = result.draft.model_copy(update={"verdict": None, "report": None, "report_path": None})
        result.draft, result.confirmed = weighed(unjudged, self.votes[at], self.checked[at])
        result.stands = self.passes(at) and len(self.votes[at]) > self.config.confirm
        self.gather()

    def gather(self) -> None:
        """The whole has the verdict of its worst part."""
        worst = min(self.results, key=PartResult.rank).draft
        self.whole.verdict, self.whole.report = worst.verdict, worst.report
        self.whole.report_path = worst.report_path
        self.whole.opinions = [opinion for result in self.results for opinion in result.draft.opinions]
        self.standing.confirmed = [each for result in self.results for each in result.confirmed]
        self.standing.latest_verdict = worst.verdict.verdict if worst.verdict else None


def _vote(order: Order, outcome: Outcome, focus: str = "") -> Vote:
    """A part has no premise of its own: a false statement in it is a wrong step."""
    if (verdict := outcome.verdict) and verdict.false_premise:
        why = verdict.explanation or verdict.reason
        verdict = dataclasses.replace(verdict, verdict="major_flaw", false_premise=False, explanation=why)
        outcome = outcome.model_copy(update={"verdict": verdict})
    return Vote.of(order, outcome, focus)
