"""/alethic-derive: generate, verify, revise; then format."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.flows.formatting import format_best
from alethic_helpers.flows.run import Run
from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.standing import Draft
from alethic_helpers.models.task import Order
from alethic_helpers.models.verdict import BEST_FIRST, Verdict

ANGLES = 8  # as many as generator.md lists
STRATEGIES_RECALLED = 20
DRAFT_COST = 2  # a draft is ordered only when its verification is paid for


def rank(draft: Draft) -> tuple[int, float]:
    """Lower is better. Confidence is in the verdict, so a surer rejection is worse."""
    verdict = draft.verdict
    if verdict is None or not verdict.parsed:
        return len(BEST_FIRST), 0.0
    core_stands = verdict.verdict in ("correct", "minor_issues")
    return BEST_FIRST.index(verdict.verdict), -verdict.confidence if core_stands else verdict.confidence


@dataclass
class Attempt:
    """A draft on its way through the loop."""

    draft: Draft
    report_name: str  # where its verification is published
    candidate: int = 1

    @property
    def verdict(self) -> Verdict:
        return self.draft.verdict or Verdict()


class Derivation:
    def __init__(self, run: Run, config: DeriveConfig) -> None:
        self.run = run
        self.config = config
        self.standing = run.standing
        self.strategies: list[str] = []

    def play(self) -> None:
        while not self.standing.ending and self.standing.iteration < self.config.max_iterations:
            if not self.affordable_drafts():
                self.run.say("budget_spent", calls=self.run.calls, budget=self.config.max_budget)
                break
            self.standing.iteration += 1
            self.iterate()
        self.standing.ending = self.standing.ending or "unsolved"
        if self.standing.best and self.standing.ending != "false_premise":
            format_best(self.run, self.config, self.standing.best.text)

    def affordable_drafts(self) -> int:
        return (self.config.max_budget - self.config.textbook_supplement - self.run.calls) // DRAFT_COST

    def iterate(self) -> None:
        count = min(self.config.best_of_n, self.affordable_drafts())
        candidates = self.generate(count)
        if not candidates:
            return
        self.verify(candidates)
        chosen = self.choose(candidates)
        self.report(candidates, chosen, count)
        self.judge(chosen)
        if chosen.verdict.verdict == "unsolved":
            return

        for revision in range(1, self.config.max_revisions + 1):
            if self.standing.ending or not self.affordable_drafts():
                return
            revised = self.revise(chosen, revision)
            if revised is None:
                return
            chosen = revised
            self.verify([chosen])
            self.say("reverified", revision=revision, **self.cells(chosen))
            self.judge(chosen)
            if chosen.verdict.verdict in ("major_flaw", "unsolved"):
                return

    def generate(self, count: int) -> list[Attempt]:
        several = self.config.best_of_n > 1
        history = "\n".join(f"- {strategy}" for strategy in self.strategies[-STRATEGIES_RECALLED:])
        orders = []
        for candidate in range(1, count + 1):
            lap, angle = divmod(candidate - 1, ANGLES)
            values = {"strategies": history}
            if count > 1:
                values |= {"angle": str(angle + 1), "route": str(lap + 1) if lap else ""}
            orders.append(
                Order(
                    role="generator",
                    description=f"Generate derivation iter {self.standing.iteration} candidate {candidate}",
                    templates=["generator.md"],
                    values=values,
                    outputs={
                        "derivation.md": self.path(f"candidate_{candidate}.md" if several else "solution.md"),
                        "strategy.md": self.path(f"strategy_c{candidate}.md" if several else "strategy.md"),
                    },
                )
            )

        attempts, summary = [], ""
        for candidate, outcome in enumerate(self.run.wave(orders), 1):
            if outcome.failure:
                self.say("generator_failed", candidate=candidate, why=outcome.failure)
                continue
            summary = outcome.summary
            if summary and summary not in self.strategies:
                self.strategies.append(summary)
            report_name = f"verification_c{candidate}.md" if several else "verification.md"
            attempts.append(Attempt(Draft(text=outcome.files["derivation.md"]), report_name, candidate))
        if attempts:
            self.keep_if_best(attempts[0].draft)  # so that a stop before verification still has a draft
        if several:
            self.say("candidates", count=len(attempts))
        elif attempts:
            self.say("generated", summary=summary)
        return attempts

    def verify(self, attempts: list[Attempt]) -> None:
        """A verifier's order holds the draft and nothing about how it came to be."""
        orders = [
            Order(
                role="verifier",
                description=f"Verify derivation iter {self.standing.iteration} candidate {attempt.candidate}",
                templates=["verifier.md"],
                inputs={"derivation.md": attempt.draft.text},
                outputs={"verification.md": self.path(attempt.report_name)},
            )
            for attempt in attempts
        ]
        for attempt, outcome in zip(attempts, self.run.wave(orders), strict=True):
            if outcome.failure or outcome.verdict is None:
                self.say("verifier_failed", candidate=attempt.candidate, why=outcome.failure)
                continue
            for warning in outcome.verdict.warnings:
                self.say("verifier_warning", candidate=attempt.candidate, warning=warning)
            attempt.draft = Draft(
                text=attempt.draft.text,
                report=outcome.files["verification.md"],
                report_path=self.path(attempt.report_name),
                verdict=outcome.verdict,
                computed=outcome.scripts_run > 0 and outcome.verdict.computed is not False,
            )

    def choose(self, candidates: list[Attempt]) -> Attempt:
        """A false premise is about the problem, so it outranks any candidate's verdict."""
        doubters = [attempt for attempt in candidates if attempt.verdict.false_premise]
        if doubters:
            self.standing.disputed = any(self.is_accepted(attempt.verdict) for attempt in candidates)
            chosen = max(doubters, key=lambda attempt: attempt.verdict.confidence)
        else:
            chosen = min(candidates, key=lambda attempt: rank(attempt.draft))
        self.run.publish(self.path("solution.md"), chosen.draft.text)
        if chosen.draft.report:
            self.run.publish(self.path("verification.md"), chosen.draft.report)
        return chosen

    def is_accepted(self, verdict: Verdict) -> bool:
        return verdict.verdict == "correct" and verdict.confidence >= self.config.confidence_threshold

    def judge(self, attempt: Attempt) -> None:
        verdict = attempt.verdict
        self.standing.latest_verdict = verdict.verdict
        if verdict.false_premise or self.is_accepted(verdict):
            self.standing.ending = "false_premise" if verdict.false_premise else "solved"
            self.standing.best = attempt.draft
        else:
            self.keep_if_best(attempt.draft)

    def keep_if_best(self, draft: Draft) -> None:
        if self.standing.best is None or rank(draft) < rank(self.standing.best):
            self.standing.best = draft

    def revise(self, attempt: Attempt, revision: int) -> Attempt | None:
        assert attempt.draft.report, "only a draft with a readable verdict is revised"
        values = {}
        if attempt.verdict.verdict == "correct":
            values = {
                "confidence": f"{attempt.verdict.confidence:g}",
                "threshold": f"{self.config.confidence_threshold:g}",
            }
        outcome = self.run.task(
            Order(
                role="reviser",
                description=f"Revise derivation iter {self.standing.iteration} rev {revision}",
                templates=["reviser.md"],
                values=values,
                inputs={"derivation.md": attempt.draft.text, "verification.md": attempt.draft.report},
                outputs={
                    "revision.md": self.path(f"revision_{revision}.md"),
                    "changelog.md": self.path(f"changelog_rev{revision}.md"),
                },
            )
        )
        if outcome.failure:
            self.say("reviser_failed", revision=revision, why=outcome.failure)
            return None
        self.standing.revisions += 1
        self.say("revised", revision=revision, summary=outcome.summary)
        draft = Draft(text=outcome.files["revision.md"])
        return Attempt(draft, f"verification_rev{revision}.md", attempt.candidate)

    def report(self, candidates: list[Attempt], chosen: Attempt, ordered: int) -> None:
        if self.config.best_of_n > 1:
            self.say(
                "dashboard",
                iterations=self.config.max_iterations,
                calls=self.run.calls,
                budget=self.config.max_budget,
                rows=[self.cells(attempt) for attempt in candidates],
                chosen=chosen.candidate,
            )
        else:
            self.say("verified", **self.cells(chosen))
        self.say("iteration", produced=len(candidates), ordered=ordered, **self.cells(chosen))

    @staticmethod
    def cells(attempt: Attempt) -> dict[str, object]:
        verdict = attempt.verdict
        return {"candidate": attempt.candidate, "verdict": verdict.verdict, "confidence": verdict.confidence}

    def say(self, kind: str, **values: object) -> None:
        self.run.say(kind, iteration=self.standing.iteration, **values)

    def path(self, name: str) -> str:
        return f"iter{self.standing.iteration}/{name}"
