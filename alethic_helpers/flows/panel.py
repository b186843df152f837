"""Second opinions. A panel reviews one draft; each member is blind to the others and has its own focus."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from alethic_helpers.flows.machine import counterexample_holds
from alethic_helpers.flows.run import Run
from alethic_helpers.models.standing import Opinion
from alethic_helpers.models.task import Order, Outcome

FOCUSES = ("statement", "unchecked", "limits")


@dataclass
class Vote:
    focus: str  # empty for the first review
    outcome: Outcome
    path: str  # in `worklog/`

    @classmethod
    def of(cls, order: Order, outcome: Outcome, focus: str = "") -> Vote:
        return cls(focus, outcome, next(iter(order.outputs.values())))

    @property
    def report(self) -> str:
        return next(iter(self.outcome.files.values()))

    @property
    def is_readable(self) -> bool:
        reading = self.outcome.verdict or self.outcome.review
        return bool(not self.outcome.failure and reading and reading.parsed)

    @property
    def finds_premise_false(self) -> bool:
        verdict, review = self.outcome.verdict, self.outcome.review
        return self.is_readable and bool(
            verdict.false_premise if verdict else review and review.verdict == "false_statement"
        )

    @property
    def objects(self) -> bool:
        """Neither less confidence nor a remark on presentation is an objection."""
        name = self.opinion.verdict
        return self.finds_premise_false or name not in (None, "correct", "accepted", "format_only")

    @property
    def computed(self) -> bool:
        reading = self.outcome.verdict or self.outcome.review
        return self.outcome.scripts_run > 0 and reading is not None and reading.computed is not False

    @property
    def opinion(self) -> Opinion:
        reading = self.outcome.verdict or self.outcome.review
        if reading and reading.unclear and not self.outcome.failure:  # "correct, except…" is no agreement
            return Opinion(focus=self.focus, verdict="unclear", report=self.report)
        if not reading or not self.is_readable:
            return Opinion(focus=self.focus)
        return Opinion(
            focus=self.focus,
            verdict="false_premise" if self.finds_premise_false else reading.verdict,
            confidence=reading.confidence,
            report=self.report,
            computed=self.computed,
        )


@dataclass
class Beside:
    """Other work that goes out in a panel's first wave, and what came of it."""

    orders: list[Order]
    outcomes: list[Outcome] = field(default_factory=list)


def confirm(
    run: Run, first: Order, size: int, budget: int | None = None, beside: Beside | None = None
) -> list[Vote]:
    """More reviews of a draft that `first` accepted. One that objects blocks it."""
    return _convene(run, first, size, budget, is_decisive=lambda vote: vote.objects, beside=beside)


def confirm_false_premise(
    run: Run, first: Order, report: str, size: int, budget: int | None = None
) -> tuple[bool, list[Vote]]:
    """Whether the finding in `report` stands: someone must second it, and nobody may find the premise sound."""

    def overrules(vote: Vote) -> bool:
        return vote.is_readable and not vote.finds_premise_false

    evidence = run.standing.counterexample = counterexample_holds(run, report)
    if evidence is None or size == 0:
        return evidence is not None, []
    votes = _convene(run, first, size, budget, is_decisive=overrules)
    stands = not any(map(overrules, votes)) and any(
        vote.finds_premise_false and counterexample_holds(run, vote.report) for vote in votes
    )
    run.say("premise_confirmed" if stands else "premise_unconfirmed")
    return stands, votes


def _convene(
    run: Run,
    first: Order,
    size: int,
    budget: int | None,
    is_decisive: Callable[[Vote], bool],
    beside: Beside | None = None,
) -> list[Vote]:
    """A review that fails is asked once more, unless another has settled the matter."""
    votes: dict[int, Vote] = {}
    seats = list(range(size))
    for suffix in ("", "_again"):
        seats = seats if budget is None else seats[: max(0, budget - run.calls)]
        orders = [second_order(first, seat, suffix) for seat in seats]
        outcomes = run.wave(orders + (beside.orders if beside else []))
        if beside:
            beside.outcomes, beside = outcomes[len(orders) :], None
        for seat, order, outcome in zip(seats, orders, outcomes, strict=False):
            votes[seat] = Vote.of(order, outcome, FOCUSES[seat % len(FOCUSES)])
        if any(map(is_decisive, votes.values())):
            break
        seats = [seat for seat in seats if not votes[seat].is_readable]
    for seat, vote in votes.items():
        opinion = vote.opinion
        kind = "confirmation" if opinion.verdict else "confirmation_missing"
        run.say(kind, seat=seat + 1, size=size, verdict=opinion.verdict, confidence=opinion.confidence)
    if len(votes) < size:
        run.say("confirmation_unpaid", paid=len(votes), size=size)
    return list(votes.values())


def second_order(first: Order, seat: int, suffix: str) -> Order:
    lap, focus = divmod(seat, len(FOCUSES))
    ((name, path),) = first.outputs.items()
    published = PurePosixPath(path)
    return first.model_copy(
        update={
            "description": f"{first.description}, second opinion {seat + 1}",
            "templates": [*first.templates, f"focus-{FOCUSES[focus]}.md"],
            "values": first.values | {"backwards": "yes" if lap else ""},
            "outputs": {name: str(published.with_stem(f"{published.stem}_confirm{seat + 1}{suffix}"))},
        }
    )
