"""The two views of the log that other programs read."""

from typing import Literal

from alethic_helpers.models.base import Ending, Language, Model, Skill, State
from alethic_helpers.models.config import AnyConfig

Domain = Literal["physics", "math", "check"]


class SessionView(Model):
    """`session.json`. Paths are relative to the session's folder."""

    schema_version: int
    session_id: str
    problem: str
    domain: Domain
    skill: Skill
    language: Language
    preset: str
    config: AnyConfig
    status: Ending | Literal["running"]
    state: State
    running: list[str]
    current_iteration: int
    task_calls: int
    best_confidence: float | None
    best_solution_path: str | None
    best_solution_sha256: str | None
    best_verification_path: str | None
    verdict: str | None
    output_file: str | None
    created_at: str
    completed_at: str | None


class IndexLine(Model):
    """One finished session in `sessions.jsonl`."""

    session_id: str
    problem: str
    domain: Domain
    skill: Skill
    status: Ending
    confidence: float | None
    created_at: str
    completed_at: str
