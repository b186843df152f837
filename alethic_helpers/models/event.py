"""The lines of `events.jsonl`. The log is the session; every other file is a view of it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, StringConstraints

from alethic_helpers.models.base import SCHEMA_VERSION, Digest, Language, Model, Record, Skill
from alethic_helpers.models.config import AnyConfig
from alethic_helpers.models.earlier import Earlier
from alethic_helpers.models.evidence import Chain, Checked
from alethic_helpers.models.plan import Plan
from alethic_helpers.models.standing import Standing
from alethic_helpers.models.step import Question
from alethic_helpers.models.task import FileName, Order, Outcome

ReferencePath = Annotated[str, StringConstraints(pattern=r"^references/[0-9]+/[^/\\]*[^/\\.]$")]


class Note(Model):
    """Something worth a progress line. `reports/progress.py` has the words for each kind."""

    kind: str
    values: dict[str, Any] = {}


class Job(Model):
    """Work on frozen texts that the helper does itself, with no model."""

    kind: Literal[
        "assemble", "context", "check", "counterexample", "compare", "prose", "book_prose", "check_parts"
    ]
    texts: list[Digest]
    watch: dict[str, str] = {}  # for `check`: each formula refuted before, and the `conditions` of then


class JobResult(Model):
    text: Digest | None = None
    checked: Checked | None = None
    returned: dict[str, str] = {}  # each watched formula that is back with no check, and where
    parts: list[Checked] = []  # for `check_parts`, whose `text` is the claims of the whole
    lost: list[str] = []  # for `compare` the formulas, and for `prose` and `book_prose` the passages
    added: int = 0  # for `compare`: the links that only the formatted text has


class Started(Record):
    type: Literal["started"] = "started"
    schema_version: int = SCHEMA_VERSION
    rules: int = 1
    at: str
    session_id: str
    skill: Skill
    language: Language
    problem: str
    preset: str | None
    config: AnyConfig
    warnings: list[str]
    shared: dict[
        FileName, Digest
    ]  # problem.md, conventions.md and an earlier result, in the session's folder
    references: list[ReferencePath] = []
    work: Digest | None = None  # for alethic-check: the user's file, as text
    plan: Plan | None = None  # where that is checked in parts
    earlier: Earlier | None = None  # for a follow-up


class Decision(Record):
    """What the flow wanted next, with all that it noted since its last decision."""

    at: str
    notes: list[Note]
    standing: Standing


class Ordered(Decision):
    """A wave. Tasks are numbered from 1, through all waves."""

    type: Literal["ordered"] = "ordered"
    orders: list[Order]


class Asked(Decision):
    type: Literal["asked"] = "asked"
    questions: list[Question]


class Computed(Decision):
    type: Literal["computed"] = "computed"
    job: Job
    result: JobResult


class Ended(Decision):
    type: Literal["ended"] = "ended"
    task_calls: int
    trail: list[Note] = []  # the verdict on each draft, or the result of each round
    rests_on: list[str] = []  # all that is taken on trust
    chain: Chain | None = None  # None where an earlier version checked the draft
    headline: str = ""  # the sentence on that chain


class Reported(Record):
    type: Literal["reported"] = "reported"
    at: str
    task: int
    outcome: Outcome


class Answered(Record):
    type: Literal["answered"] = "answered"
    at: str
    answers: dict[str, str]
    references: list[ReferencePath] = []


class Paused(Record):
    type: Literal["paused"] = "paused"
    at: str
    tasks: list[int]


class Resumed(Record):
    """Ends a pause, and gives each listed task a new attempt."""

    type: Literal["resumed"] = "resumed"
    at: str
    tasks: list[int]


Event = Annotated[
    Started | Ordered | Asked | Computed | Ended | Reported | Answered | Paused | Resumed,
    Field(discriminator="type"),
]
EVENTS: dict[str, type[Event]] = {
    model.model_fields["type"].default: model for model in get_args(get_args(Event)[0])
}
