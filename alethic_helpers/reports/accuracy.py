"""How often the reviewers disagree with the grades."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from alethic_helpers.reports.words import table

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    id: str
    correct: bool  # the grade
    first_verdict: str
    solved: bool
    reviews: int
    cost_usd: float
    session: str


@dataclass(frozen=True)
class Rate:
    count: int
    of: int
    low: float
    high: float

    def __str__(self) -> str:
        if not self.of:
            return "none graded so"
        return f"{self.count} of {self.of}, {self.count / self.of:.0%} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True)
class Errors:
    wrong_accepted: Rate
    right_rejected: Rate


@dataclass(frozen=True)
class Accuracy:
    first_review: Errors
    confirmed: Errors
    reviews: int
    cost_usd: float
    scores: list[Score]


def wilson(count: int, of: int) -> Rate:
    """With its 95% score interval, which stays honest at 0 of 20 where the normal one has no width."""
    centre = count + _Z**2 / 2
    half = _Z * math.sqrt((count * (of - count) / of if of else 0) + _Z**2 / 4)
    low, high = (round(abs(end) / (of + _Z**2), 4) for end in (centre - half, centre + half))
    return Rate(count, of, low, high)


def accuracy(scores: Sequence[Score]) -> Accuracy:
    def errors(accepted: Callable[[Score], bool]) -> Errors:
        wrong = [accepted(score) for score in scores if not score.correct]
        right = [not accepted(score) for score in scores if score.correct]
        return Errors(wilson(sum(wrong), len(wrong)), wilson(sum(right), len(right)))

    return Accuracy(
        first_review=errors(lambda score: score.first_verdict == "accepted"),
        confirmed=errors(lambda score: score.solved),
        reviews=sum(score.reviews for score in scores),
        cost_usd=round(sum(score.cost_usd for score in scores), 6),
        scores=list(scores),
    )


def accuracy_text(result: Accuracy) -> str:
    rows = [
        (name, str(errors.wrong_accepted), str(errors.right_rejected))
        for name, errors in (
            ("First review alone", result.first_review),
            ("With confirmation", result.confirmed),
        )
    ]
    lines = [
        table(("Decided by", "Wrong proofs accepted", "Right proofs rejected"), rows),
        "",
        "In brackets: Wilson 95% intervals.",
        f"Proofs: {len(result.scores)}. Reviews: {result.reviews}. Cost: ${result.cost_usd:.2f}.",
    ]
    if unreadable := sum(score.first_verdict == "unreadable" for score in result.scores):
        lines.append(
            f"First reviews that failed or could not be read, and count as rejections: {unreadable}."
        )
    return "\n".join(lines)
