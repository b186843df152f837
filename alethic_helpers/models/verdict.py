"""What a reviewing role decided.

These are plain dataclasses, because `parse-verdict` would take three times as long if it loaded pydantic.
"""

from dataclasses import dataclass, field
from typing import Literal

VerdictName = Literal["correct", "minor_issues", "major_flaw", "unsolved"]
ReviewName = Literal["accepted", "revise", "format_only", "false_statement"]
FidelityName = Literal["FAITHFUL", "MINOR_DRIFT", "MAJOR_ALTERATION", "UNCHECKED"]

BEST_FIRST: tuple[VerdictName, ...] = ("correct", "minor_issues", "major_flaw", "unsolved")


@dataclass(frozen=True)
class Verdict:
    """A verifier's report on a derivation. The defaults stand for a report that cannot be read."""

    verdict: VerdictName = "unsolved"
    confidence: float = 0.0
    false_premise: bool = False
    parsed: bool = False
    reason: str = ""
    issues: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    computed: bool | None = None  # the verifier's own word; None where it does not say
    unclear: bool = False  # it gives a verdict, but none that can be read
    stands: str = ""
    repaired: str = ""
    # In a review of the user's own work:
    first_error: str = ""
    quote: str = ""
    explanation: str = ""
    nudge: str = ""
    confirmed: dict[str, str] = field(default_factory=dict)  # a refutation's number, and the step as written
    misread: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Review:
    """A reviewer's report on a proof. The defaults stand for a report that cannot be read."""

    accepted: bool = False
    verdict: ReviewName = "revise"
    hint: str = ""
    parsed: bool = False
    unclear: bool = False  # it gives a verdict, but none that can be read
    constraints_broken: bool = False
    confidence: float | None = None
    computed: bool | None = None
    stands: str = ""
    open: str = ""
    counterexample: str = ""
    repaired: str = ""


@dataclass(frozen=True)
class Fidelity:
    fidelity: FidelityName = "UNCHECKED"
    parsed: bool = False
