"""A session's events, folded into what is known so far."""

from __future__ import annotations

from dataclasses import dataclass, field

from alethic_helpers.models.base import State
from alethic_helpers.models.event import (
    Answered,
    Asked,
    Computed,
    Ended,
    Event,
    Note,
    Ordered,
    Paused,
    Reported,
    Resumed,
    Started,
)
from alethic_helpers.models.standing import Standing
from alethic_helpers.models.step import Question
from alethic_helpers.models.task import Order, Outcome


@dataclass
class TaskRecord:
    number: int
    order: Order
    attempt: int = 1
    outcome: Outcome | None = None

    @property
    def id(self) -> str:
        return self.id_of(self.attempt)

    def id_of(self, attempt: int) -> str:
        """Says nothing of the task's place in the loop: a verifier sees it in its paths."""
        return f"{self.number:03d}-{self.order.role}" + (f"-try{attempt}" if attempt > 1 else "")


@dataclass
class Journal:
    started: Started
    decisions: list[Ordered | Asked | Computed] = field(default_factory=list)
    tasks: list[TaskRecord] = field(default_factory=list)
    answers: list[Answered] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # those still open
    paused: bool = False
    ended: Ended | None = None

    def apply(self, event: Event) -> None:
        """Raises ValueError for an event that cannot follow those before it."""
        if self.ended or isinstance(event, Started):
            raise ValueError(f"a '{event.type}' event is out of place")
        if isinstance(event, Reported):
            self._unfinished(event.task).outcome = event.outcome
        elif isinstance(event, Paused):
            self.paused = True
        elif isinstance(event, Resumed):
            self.paused = False
            for number in event.tasks:
                self._unfinished(number).attempt += 1
        elif isinstance(event, Answered):
            self.answers.append(event)
            self.questions = []
        elif isinstance(event, Ended):
            self.ended = event
        else:
            self.decisions.append(event)
            if isinstance(event, Asked):
                self.questions = event.questions
            elif isinstance(event, Ordered):
                for order in event.orders:
                    self.tasks.append(TaskRecord(len(self.tasks) + 1, order))

    def _unfinished(self, number: int) -> TaskRecord:
        if not 1 <= number <= len(self.tasks) or self.tasks[number - 1].outcome:
            raise ValueError(f"task {number} is not running")
        return self.tasks[number - 1]

    @property
    def running(self) -> list[TaskRecord]:
        return [] if self.ended else [task for task in self.tasks if task.outcome is None]

    @property
    def state(self) -> State:
        if self.ended:
            return "done"
        if self.paused:
            return "paused"
        return "ask" if self.questions else "wait"

    @property
    def standing(self) -> Standing:
        if self.ended:
            return self.ended.standing
        return self.decisions[-1].standing if self.decisions else Standing()

    @property
    def task_calls(self) -> int:
        return self.ended.task_calls if self.ended else len(self.tasks)

    @property
    def references(self) -> list[str]:
        return self.started.references + [path for answer in self.answers for path in answer.references]

    @property
    def notes(self) -> list[Note]:
        return [note for decision in self.decisions for note in decision.notes]
