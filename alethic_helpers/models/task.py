"""One call of one role: what the flow orders, what the role is given, and what came of it."""

from typing import Annotated

from pydantic import StringConstraints

from alethic_helpers.models.base import Digest, Model, Role
from alethic_helpers.models.evidence import Checked
from alethic_helpers.models.verdict import Fidelity, Review, Verdict

# A log may come from someone else, so no path in it may lead out of the session.
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
WorklogPath = Annotated[str, StringConstraints(pattern=r"^(\w+/)?\w[\w.-]*$")]

SCRIPT_LOG = "scripts.log"  # in a task's folder: a line a run, which opens with `ok` or `failed`
REFUTED_LOG = "refuted.jsonl"  # there too: a line for each of the role's own checks that refuted a step
RETURNED = "returned"  # there too: the hook saw the task's sub-agent finish


class Order(Model):
    """All that decides a task's brief, apart from what every task of the session shares."""

    role: Role
    description: str
    templates: list[FileName]  # joined in this order
    values: dict[str, str] = {}
    inputs: dict[FileName, Digest] = {}  # copied into the task's folder
    outputs: dict[FileName, WorklogPath]  # the main output first; published under the second name
    sees_problem: bool = True


class Task(Model):
    """`task.json`. Paths are absolute; the hook holds the role to them."""

    id: str
    role: Role
    reads: list[str]
    writes: list[str]
    scratch: str | None
    web: bool
    prompt: str
    checks: list[str] = []  # the draft and the claims file that the role may run `check` on
    brief_sha256: str | None = None  # a report counts only for the brief as it was issued
    in_host_sandbox: bool = False  # the helper ran in Claude Code's sandbox, and so will the role's scripts


class Outcome(Model):
    """A task's result, as it was read when the task ended."""

    failure: str | None = None
    files: dict[FileName, Digest] = {}
    summary: str = ""
    scripts_run: int = 0
    own_checks: list[Checked] = []  # the role's runs of `check` that refuted a step
    sections: int | None = None
    verdict: Verdict | None = None
    review: Review | None = None
    fidelity: Fidelity | None = None
