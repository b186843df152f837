"""What the step checker found in a draft, as far as the log needs it. The links themselves are frozen."""

from typing import Literal

from alethic_helpers.models.base import Digest, Model

Chain = Literal["proved", "tested", "broken", "unstated"]


class Refutation(Model):
    """A link that failed at a point. No field quotes the claims file, so a verifier may see them all."""

    fingerprint: str
    where: str
    formula: str
    counterexample: str
    quote: str = ""  # in a user's own work: the step, as the reviewer who confirmed it read it there

    def __str__(self) -> str:
        return f"{self.where}: ${self.formula}$ — {self.counterexample}"


class Evidence(Model):
    links: Digest | None = None  # the checker's whole report, as JSON
    certificates: Digest | None = None  # as `check --certificates` writes them
    chain: Chain | None = None  # None if it was never worked out
    counts: dict[str, int] = {}
    failure: str | None = None  # why the checker did not finish
    returned: list[
        Refutation
    ] = []  # refuted in an earlier draft, and here again, unchecked or on new conditions

    # Of a counterexample that comes with the statement in formulas:
    statement: str = ""  # a sentence on whether it meets the hypotheses and breaks the conclusion
    claims: Digest | None = None
    witness: list[tuple[str, str]] = []  # the names and values at which it does

    @property
    def confirmed(self) -> int:
        return self.counts.get("proved", 0) + self.counts.get("tested", 0)


class Checked(Model):
    evidence: Evidence
    refuted: list[Refutation] = []
    report: Digest | None = None  # the refutations, in the form of a review
    conditions: str = ""  # a hash of what the claims take for granted and no display shows
    assumed: str = ""  # all that is trusted but the unchecked steps, listed for a verifier
    unchecked: str = ""
    doubted: str = ""  # those of the unchecked where a mismatch was seen
