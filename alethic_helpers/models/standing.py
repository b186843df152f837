"""How far a session has come. It is logged at every decision, so a session can end without a replay."""

from typing import Any

from alethic_helpers.models.base import Digest, Ending, Model
from alethic_helpers.models.evidence import Evidence, Refutation
from alethic_helpers.models.task import WorklogPath
from alethic_helpers.models.verdict import FidelityName, Review, Verdict

WORST_FIRST = ("wrong", "incomplete", "gaps", "undecided", "unread", "stands")


class Opinion(Model):
    """One review of a draft. One that failed twice has no verdict."""

    focus: str = ""  # empty for the first review
    verdict: str | None = None
    confidence: float | None = None
    report: Digest | None = None
    computed: bool = False  # the role ran a script, and does not deny it


class Draft(Model):
    """A derivation or a proof, with the deciding report on exactly that text."""

    text: Digest
    claims: Digest | None = None
    evidence: Evidence | None = None
    report: Digest | None = None
    report_path: WorklogPath | None = None
    verdict: Verdict | None = None
    review: Review | None = None
    refutation: Refutation | None = None  # the first, where the machine vetoed it
    opinions: list[Opinion] = []

    def judged(self, report: str, report_path: str, **reading: Any) -> "Draft":
        return self.model_copy(update={"report": report, "report_path": report_path, **reading})

    @property
    def is_refuted(self) -> bool:
        return bool(self.evidence and self.evidence.counts.get("refuted"))

    @property
    def is_vetoed(self) -> bool:
        """Its verdict is the machine's, and no reviewer's."""
        return self.is_refuted and not self.opinions

    @property
    def has_unbroken_chain(self) -> bool:
        """Not where every link is merely assumed."""
        return bool(self.evidence and self.evidence.chain in ("proved", "tested") and self.evidence.confirmed)

    @property
    def confidence(self) -> float | None:
        if self.is_vetoed:
            return None
        if self.review:
            return self.review.confidence
        return self.verdict.confidence if self.verdict else None


class PartResult(Model):
    """How far the check of one part of a long work has come."""

    draft: Draft  # its text, its own claims, and its reviews
    asked: list[str] = []  # the fingerprints of the machine's refutations that its reviewers were shown
    confirmed: list[Refutation] = []
    annotation_failed: bool = False
    stands: bool = False
    is_reused: bool = False  # the reviews are an earlier run's

    @property
    def outcome(self) -> str:
        """One of `WORST_FIRST`."""
        if self.draft.verdict is None:
            return "unread"
        faults = {"major_flaw": "wrong", "minor_issues": "gaps", "unsolved": "incomplete"}
        return faults.get(self.draft.verdict.verdict, "stands" if self.stands else "undecided")

    def rank(self) -> tuple[int, float]:
        """The worst part is the least. Of those that stand, it is the one that stands least surely."""
        return WORST_FIRST.index(self.outcome), (self.draft.confidence or 0) * self.stands


class Standing(Model):
    ending: Ending | None = None  # set once the loop is over; formatting may still follow
    best: Draft | None = None
    iteration: int = 0  # the round, in a proof
    revisions: int = 0
    latest_verdict: str | None = None
    disputed: bool = False  # the reviewers disagreed on whether the premise is false
    counterexample: Evidence | None = None  # the check of a false premise's counterexample
    confirmed: list[Refutation] = []  # in the user's own work: those whose reading a reviewer confirmed
    parts: list[PartResult] = []  # of a long work, in the order of its plan
    shared_claims: Digest | None = None  # the declarations that those parts share
    formatted: Digest | None = None
    added: int = 0  # displayed links that only `formatted` has
    fidelity: FidelityName | None = None  # set only where `formatted` is a textbook
