"""What the helper tells the orchestrator."""

from alethic_helpers.models.base import Ending, Model, Role, Skill, State
from alethic_helpers.models.evidence import Chain


class Spawn(Model):
    id: str
    role: Role
    agent: str
    model: str
    description: str
    prompt: str
    brief: str
    family: str = "opus"  # what stands for `model` in the chat, whose Agent tool takes nothing else


class Question(Model):
    name: str
    text: str
    default: str


class Result(Model):
    status: Ending
    confidence: float | None
    chain: Chain | None = None  # None where an earlier version checked the draft
    headline: str = ""  # one sentence on that chain
    output: str | None
    page: str | None = None  # output.html
    solution: str | None  # the draft as it was reviewed, before any formatting
    sha256: str | None  # of `solution`
    review: str | None  # the deciding review
    claims: str | None = None  # for alethic-check: a claims file to keep beside the work
    text: str  # the block that opens the presentation


class Step(Model):
    session: str
    skill: Skill
    state: State
    spawn: list[Spawn] = []
    running: list[str] = []
    questions: list[Question] = []
    say: list[str] = []
    then: str | None = None
    result: Result | None = None
