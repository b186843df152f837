"""/alethic-derive: generate, check, verify, confirm, revise; then format."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from alethic_helpers.flows import panel
from alethic_helpers.flows.formatting import beautifier_order, deliver, format_best
from alethic_helpers.flows.machine import Machine, briefing, listed
from alethic_helpers.flows.panel import Vote
from alethic_helpers.flows.run import Run
from alethic_helpers.flows.stalls import Objections, remember
from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Job
from alethic_helpers.models.evidence import Checked
from alethic_helpers.models.standing import Draft
from alethic_helpers.models.task import Order, Outcome
from alethic_helpers.models.verdict import BEST_FIRST, Verdict

ANGLES = 8  # as many as generator.md lists
STRATEGIES_RECALLED = 20
DRAFT_COST = 2  # a draft is ordered only when its verification is paid for
IDLE_ITERATIONS = 2  # this many with no better draft are a stall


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
    revision: int = 0
    order: Order | None = None  # its verifier's, which a panel repeats
    must_revise: bool = False  # a veto or a dissent goes to the reviser, however grave its verdict

    @property
    def verdict(self) -> Verdict:
        return self.draft.verdict or Verdict()

    @property
    def is_worth_revising(self) -> bool:
        hopeless = ("major_flaw", "unsolved") if self.revision else ("unsolved",)
        return self.must_revise or self.verdict.verdict not in hopeless


class Derivation:
    def __init__(self, run: Run, config: DeriveConfig) -> None:
        self.run = run
        self.config = config
        self.standing = run.standing
        self.machine = Machine(run)
        self.budget = config.max_budget - config.textbook_supplement
        self.strategies: list[str] = []
        self.failures: list[str] = []  # the objections that ended earlier iterations
        self.is_stalled = False
        self.dissented: set[str] = set()
        self.beautified: Outcome | None = None  # beside the second opinions that confirmed the draft

    def play(self) -> None:
        idle = 0
        while not self.standing.ending and self.standing.iteration < self.config.max_iterations:
            if not self.affordable_drafts():
                self.run.say("budget_spent", calls=self.run.calls, budget=self.config.max_budget)
                break
            self.standing.iteration += 1
            if idle >= IDLE_ITERATIONS and self.failures and not self.is_stalled:
                self.is_stalled = True
                self.say("no_progress")
            before = self.standing.best
            self.iterate()
            idle = idle + 1 if self.standing.best is before else 0
        self.standing.ending = self.standing.ending or "unsolved"
        if self.standing.best and self.beautified:
            deliver(self.run, self.standing.best.text, self.beautified)
        elif self.standing.best and self.standing.ending != "false_premise":
            format_best(self.run, self.config, self.standing.best.text)

    def affordable_drafts(self) -> int:
        return (self.budget - self.run.calls) // DRAFT_COST

    def iterate(self) -> None:
        count = min(self.config.best_of_n, self.affordable_drafts())
        candidates = self.generate(count)
        if not candidates:
            return
        self.verify(candidates)
        chosen = self.weigh_premise(candidates) or min(candidates, key=self.preference)
        self.report(candidates, chosen, count)
        self.judge(chosen)
        for attempt in candidates:
            self.record(attempt)

        objections = Objections()
        while not self.standing.ending:
            objections.add(chosen.verdict.issues)
            if objections.persistent:
                self.is_stalled = True
                self.say("stalled")
                break
            may_revise = chosen.revision < self.config.max_revisions and self.affordable_drafts()
            revised = self.revise(chosen) if may_revise and chosen.is_worth_revising else None
            if revised is None:
                break
            chosen = revised
            self.verify([chosen])
            if chosen.order:
                self.say("reverified", revision=chosen.revision, **self.cells(chosen))
            self.weigh_premise([chosen])
            self.judge(chosen)
            self.record(chosen)
        self.failures = remember(self.failures, objections.persistent or chosen.verdict.issues[:3])

    def preference(self, attempt: Attempt) -> tuple[bool, tuple[int, float]]:
        """Among accepted drafts an unbroken chain wins."""
        wins = self.run.rules > 1 and self.is_accepted(attempt.verdict) and attempt.draft.has_unbroken_chain
        return not wins, rank(attempt.draft)

    def generate(self, count: int) -> list[Attempt]:
        several = self.config.best_of_n > 1
        history = {
            "strategies": listed(self.strategies[-STRATEGIES_RECALLED:]),
            "failures": listed(self.failures) if self.is_stalled else "",
        }
        orders = []
        for candidate in range(1, count + 1):
            lap, angle = divmod(candidate - 1, ANGLES)
            values = {"angle": str(angle + 1), "route": str(lap + 1) if lap else ""} if count > 1 else {}
            stem = f"candidate_{candidate}" if several else "solution"
            orders.append(
                Order(
                    role="generator",
                    description=f"Generate derivation iter {self.standing.iteration} candidate {candidate}",
                    templates=["generator.md", "claims.md"],
                    values=history | values,
                    outputs={
                        "derivation.md": self.path(f"{stem}.md"),
                        "strategy.md": self.path(f"strategy_c{candidate}.md" if several else "strategy.md"),
                        "derivation.claims": self.path(f"{stem}.claims"),
                    },
                )
            )

        attempts, summary = [], ""
        for candidate, outcome in enumerate(self.run.wave(orders), 1):
            self.machine.remember(outcome.own_checks)
            if outcome.failure:
                self.say("generator_failed", candidate=candidate, why=outcome.failure)
                continue
            summary = outcome.summary
            if summary and summary not in self.strategies:
                self.strategies.append(summary)
            draft = Draft(text=outcome.files["derivation.md"], claims=outcome.files.get("derivation.claims"))
            report_name = f"verification_c{candidate}.md" if several else "verification.md"
            attempts.append(Attempt(draft, report_name, candidate))
        if attempts:
            self.keep_if_best(attempts[0].draft)  # so that a stop before verification still has a draft
        if several:
            self.say("candidates", count=len(attempts))
        elif attempts:
            self.say("generated", summary=summary)
        return attempts

    def verify(self, attempts: list[Attempt]) -> None:
        """A verifier's order holds the draft and nothing about how it came to be."""
        orders = []
        results = self.machine.check_all([attempt.draft for attempt in attempts])
        for attempt, checked in zip(attempts, results, strict=True):
            self.say("checked", candidate=attempt.candidate, counts=checked.evidence.counts)
            if checked.refuted:
                self.veto(attempt, checked)
                continue
            attempt.order = Order(
                role="verifier",
                description=f"Verify derivation iter {self.standing.iteration} candidate {attempt.candidate}",
                templates=["verifier.md", "evidence.md"],
                values=briefing(checked),
                inputs={"derivation.md": attempt.draft.text},
                outputs={"verification.md": self.path(attempt.report_name)},
            )
            orders.append((attempt, attempt.order))

        outcomes = self.run.wave([order for _, order in orders])
        for (attempt, order), outcome in zip(orders, outcomes, strict=True):
            if outcome.failure or outcome.verdict is None:
                self.say("verifier_failed", candidate=attempt.candidate, why=outcome.failure)
                continue
            for warning in outcome.verdict.warnings:
                self.say("verifier_warning", candidate=attempt.candidate, warning=warning)
            vote = Vote.of(order, outcome)
            attempt.draft = attempt.draft.judged(
                vote.report, vote.path, verdict=outcome.verdict, opinions=[vote.opinion]
            )

    def veto(self, attempt: Attempt, checked: Checked) -> None:
        assert checked.report
        issues = [str(refutation) for refutation in checked.refuted]
        verdict = Verdict("major_flaw", 1.0, parsed=True, issues=issues)
        attempt.draft = attempt.draft.judged(
            checked.report, self.path(attempt.report_name), verdict=verdict, refutation=checked.refuted[0]
        )
        attempt.must_revise = True
        self.run.publish(self.path(attempt.report_name), checked.report)
        self.say("vetoed", candidate=attempt.candidate, why=issues[0])

    def weigh_premise(self, attempts: list[Attempt]) -> Attempt | None:
        """Returns the attempt whose finding of a false premise stands. It outranks any verdict."""
        doubters = [attempt for attempt in attempts if attempt.verdict.false_premise]
        if doubters:
            doubter = max(doubters, key=lambda attempt: attempt.verdict.confidence)
            assert doubter.draft.report
            assert doubter.order
            stands, votes = panel.confirm_false_premise(
                self.run, doubter.order, doubter.draft.report, self.config.confirm, self.budget
            )
            doubter.draft.opinions = doubter.draft.opinions + [vote.opinion for vote in votes]
            if stands:
                self.standing.disputed = any(self.is_accepted(attempt.verdict) for attempt in attempts)
                return doubter
        for doubter in doubters:
            self.standing.disputed = doubter.must_revise = True
            doubter.draft.verdict = dataclasses.replace(doubter.verdict, false_premise=False)
        return None

    def is_accepted(self, verdict: Verdict) -> bool:
        return verdict.verdict == "correct" and verdict.confidence >= self.config.confidence_threshold

    def judge(self, attempt: Attempt) -> None:
        if self.is_accepted(attempt.verdict):
            self.confirm(attempt)
        verdict = attempt.verdict
        self.standing.latest_verdict = verdict.verdict
        if verdict.false_premise or self.is_accepted(verdict):
            self.standing.ending = "false_premise" if verdict.false_premise else "solved"
            self.standing.best = attempt.draft
        else:
            self.keep_if_best(attempt.draft)

    def confirm(self, attempt: Attempt) -> None:
        """After a dissent, the attempt carries the dissenters' verdict in place of its acceptance."""
        assert attempt.order
        earlier, self.standing.best = self.standing.best, attempt.draft  # for a stop while the panel sits
        beside = panel.Beside(self.early_formatting(attempt))
        votes = panel.confirm(self.run, attempt.order, self.config.confirm, self.budget, beside)
        self.standing.best = earlier
        attempt.draft.opinions = attempt.draft.opinions + [vote.opinion for vote in votes]
        dissents = [(vote, vote.outcome.verdict) for vote in votes if vote.objects and vote.outcome.verdict]
        if not dissents:
            self.beautified = next(iter(beside.outcomes), None)
            return
        if beside.outcomes:
            self.run.say("beautifier_dropped")
        gravest, verdict = max(dissents, key=lambda dissent: BEST_FIRST.index(dissent[1].verdict))
        issues = [issue for _, other in dissents for issue in other.issues]
        self.standing.disputed |= any(other.false_premise for _, other in dissents)
        self.dissented.add(attempt.draft.text)
        attempt.must_revise = True
        attempt.draft = attempt.draft.judged(
            gravest.report,
            gravest.path,
            verdict=dataclasses.replace(verdict, false_premise=False, issues=issues),
        )
        self.keep_if_best(attempt.draft)
        if len(dissents) > 1:
            reports = [vote.report for vote, _ in dissents]
            attempt.draft.report = self.run.compute(Job(kind="assemble", texts=reports)).text

    def early_formatting(self, attempt: Attempt) -> list[Order]:
        """It saves a wave, but never takes the call that a second opinion, or its repeat, may need."""
        size = self.config.confirm
        if self.run.rules == 1 or self.config.textbook or not 0 < 2 * size < self.budget - self.run.calls:
            return []
        name = f"formatted_rev{attempt.revision}.md" if attempt.revision else "formatted.md"
        return [beautifier_order(attempt.draft.text, self.path(name))]

    def keep_if_best(self, draft: Draft) -> None:
        best = self.standing.best
        if best is None or rank(draft) < rank(best):
            self.standing.best = draft

    def revise(self, attempt: Attempt) -> Attempt | None:
        draft, revision = attempt.draft, attempt.revision + 1
        assert draft.report, "only a draft with a readable verdict is revised"
        values = {"refuted": "" if attempt.order else "yes"}
        if attempt.verdict.verdict == "correct":
            values["confidence"] = f"{attempt.verdict.confidence:g}"
            values["threshold"] = f"{self.config.confidence_threshold:g}"
        inputs = {"derivation.md": draft.text, "verification.md": draft.report}
        outcome = self.run.task(
            Order(
                role="reviser",
                description=f"Revise derivation iter {self.standing.iteration} rev {revision}",
                templates=["reviser.md", "claims.md"],
                values=values,
                inputs=inputs | ({"derivation.claims": draft.claims} if draft.claims else {}),
                outputs={
                    "revision.md": self.path(f"revision_{revision}.md"),
                    "changelog.md": self.path(f"changelog_rev{revision}.md"),
                    "revision.claims": self.path(f"revision_{revision}.claims"),
                },
            )
        )
        self.machine.remember(outcome.own_checks)
        if outcome.failure:
            self.say("reviser_failed", revision=revision, why=outcome.failure)
            return None
        if outcome.files["revision.md"] in self.dissented:  # or fresh reviewers could outvote the dissent
            self.say("reviser_failed", revision=revision, why="it left a draft that met a dissent unchanged")
            return None
        self.standing.revisions += 1
        self.say("revised", revision=revision, summary=outcome.summary)
        revised = Draft(text=outcome.files["revision.md"], claims=outcome.files.get("revision.claims"))
        return Attempt(revised, f"verification_rev{revision}.md", attempt.candidate, revision)

    def report(self, candidates: list[Attempt], chosen: Attempt, ordered: int) -> None:
        draft = chosen.draft
        names = {"solution.md": draft.text, "solution.claims": draft.claims, "verification.md": draft.report}
        for name, text in names.items():
            if text:
                self.run.publish(self.path(name), text)
        if self.config.best_of_n > 1:
            self.say(
                "dashboard",
                iterations=self.config.max_iterations,
                calls=self.run.calls,
                budget=self.config.max_budget,
                rows=[self.cells(attempt) for attempt in candidates],
                chosen=chosen.candidate,
            )
        elif chosen.order:
            self.say("verified", **self.cells(chosen))
        self.say("iteration", produced=len(candidates), ordered=ordered, **self.cells(chosen))

    def record(self, attempt: Attempt) -> None:
        """For the picture of the run."""
        cells = self.cells(attempt) | ({} if attempt.order else {"verdict": "refuted"})
        self.say("judged", revision=attempt.revision, text=attempt.draft.text, **cells)

    @staticmethod
    def cells(attempt: Attempt) -> dict[str, object]:
        verdict = attempt.verdict
        confidence = verdict.confidence if attempt.order else None  # a veto is nobody's opinion
        return {"candidate": attempt.candidate, "verdict": verdict.verdict, "confidence": confidence}

    def say(self, kind: str, **values: object) -> None:
        self.run.say(kind, iteration=self.standing.iteration, **values)

    def path(self, name: str) -> str:
        return f"iter{self.standing.iteration}/{name}"
