"""How a flow meets the log.

A flow is a straight-line function of a `Run`. On every `next` it starts again from the top. Each time it
asks for something (a wave of tasks, answers, a job for the helper) one of three things happens:

- the log has that request and its results: they are returned, in the order asked, and the flow goes on;
- the log has the request but not all of its results: `Waiting` unwinds the flow;
- the log has no more requests: `Due` unwinds the flow, and the driver logs the new request.

A flow therefore never sees part of a wave, and the order in which tasks finish cannot change anything.

Each request is compared with the one that was logged. If they differ, the rules have changed since, and
`Misfit` is raised: recorded results are never handed to a request that they did not answer. So a flow that
changes asks `Run.rules` which ones its session began with.

Notes and publications are dropped whenever a logged request is met, because they were acted on when it was
logged. What remains at the end is exactly what is new.
"""

from __future__ import annotations

from typing import Any, TypeVar

from alethic_helpers.models.event import Asked, Computed, Job, JobResult, Ordered
from alethic_helpers.models.journal import Journal
from alethic_helpers.models.standing import Standing
from alethic_helpers.models.step import Question
from alethic_helpers.models.task import Order, Outcome

Logged = TypeVar("Logged", Ordered, Asked, Computed)


class Waiting(Exception):
    pass


class Misfit(Exception):
    pass


class Due(Exception):
    """Exactly one of the three is set."""

    def __init__(
        self,
        orders: list[Order] | None = None,
        questions: list[Question] | None = None,
        job: Job | None = None,
    ) -> None:
        self.orders = orders
        self.questions = questions
        self.job = job


class Run:
    def __init__(self, journal: Journal, *, stopping: bool = False) -> None:
        """With `stopping`, unfinished tasks count as failed, so that their finished siblings are seen."""
        self.standing = Standing()
        self.rules = journal.started.rules
        self.calls = 0
        self.notes: list[tuple[str, dict[str, Any]]] = []
        self.publications: dict[str, str] = {}
        self._journal = journal
        self._stopping = stopping
        self._decisions = iter(journal.decisions)
        self._answers = iter(journal.answers)

    def say(self, kind: str, **values: Any) -> None:
        self.notes.append((kind, values))

    def publish(self, path: str, text: str) -> None:
        """Shows a frozen text under one more name in `worklog/`."""
        self.publications[path] = text

    def wave(self, orders: list[Order]) -> list[Outcome]:
        if not orders:
            return []
        if _essence(self._logged(Ordered, Due(orders=orders)).orders) != _essence(orders):
            raise Misfit
        outcomes = []
        for task in self._journal.tasks[self.calls : self.calls + len(orders)]:
            if task.outcome is None and not self._stopping:
                raise Waiting
            outcomes.append(task.outcome or Outcome(failure="stopped"))
        self.calls += len(orders)
        return outcomes

    def task(self, order: Order) -> Outcome:
        return self.wave([order])[0]

    def ask(self, questions: list[Question]) -> dict[str, str]:
        logged = self._logged(Asked, Due(questions=questions))
        if [question.name for question in logged.questions] != [question.name for question in questions]:
            raise Misfit
        answered = next(self._answers, None)
        if answered is None:
            raise Waiting
        return answered.answers

    def compute(self, job: Job) -> JobResult:
        logged = self._logged(Computed, Due(job=job))
        if logged.job != job:
            raise Misfit
        return logged.result

    def finish(self) -> None:
        if next(self._decisions, None):
            raise Misfit

    def _logged(self, kind: type[Logged], otherwise: Due) -> Logged:
        decision = next(self._decisions, None)
        if decision is None:
            raise otherwise
        if not isinstance(decision, kind):
            raise Misfit
        self.notes.clear()
        self.publications.clear()
        return decision


def _essence(orders: list[Order]) -> list[Order]:
    """A value that a later version adds is empty for what an earlier one logged, and changes no brief."""
    return [
        order.model_copy(update={"values": {name: text for name, text in order.values.items() if text}})
        for order in orders
    ]
