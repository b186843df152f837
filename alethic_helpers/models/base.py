"""The base class and the vocabulary that all models share."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

SCHEMA_VERSION = 1
RULES = 2  # of the loop. A session keeps those that it began with; docs/sessions.md says how they differ

Skill = Literal["alethic-derive", "math-proof", "alethic-check"]
Language = Literal["en", "zh"]
Role = Literal[
    "generator",
    "verifier",
    "reviser",
    "beautifier",
    "planner",
    "writer",
    "fidelity",
    "prover",
    "reviewer",
    "annotator",
]
Ending = Literal["solved", "unsolved", "false_premise", "stopped"]
State = Literal["spawn", "wait", "ask", "paused", "done"]

# Names a frozen text by its SHA-256.
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Record(Model):
    """One that no other model holds. Its validator is built on first use, so a command pays only for those it touches.

    A model that others hold is built at once: Pydantic would otherwise build it again for each of them.
    """

    model_config = ConfigDict(defer_build=True)
