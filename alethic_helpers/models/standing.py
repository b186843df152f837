"""How far a session has come. It is logged at every decision, so a session can end without a replay."""

from alethic_helpers.models.base import Digest, Ending, Model
from alethic_helpers.models.task import WorklogPath
from alethic_helpers.models.verdict import FidelityName, Review, Verdict


class Draft(Model):
    """A derivation or a proof, with the report on exactly that text."""

    text: Digest
    report: Digest | None = None
    report_path: WorklogPath | None = None
    verdict: Verdict | None = None
    review: Review | None = None
    computed: bool = False  # the reviewing role ran a script, and does not deny it

    @property
    def confidence(self) -> float | None:
        if self.review:
            return self.review.confidence
        return self.verdict.confidence if self.verdict else None


class Standing(Model):
    ending: Ending | None = None  # set once the loop is over; formatting may still follow
    best: Draft | None = None
    iteration: int = 0  # the round, in a proof
    revisions: int = 0
    latest_verdict: str | None = None
    disputed: bool = False  # one verifier found the premise false while another accepted a derivation
    formatted: Digest | None = None
    fidelity: FidelityName | None = None  # set only where `formatted` is a textbook
