"""What the user asked for."""

import re
from typing import Literal

from alethic_helpers.models.base import Model, Record

Feedback = Literal["hint", "history", "full"]
FAMILIES = ("opus", "sonnet", "haiku", "fable")  # all that the chat's Agent tool takes for a model


def family_of(model: str) -> str | None:
    """None where the name does not tell, as of a deployment, or of `opusplan`."""
    words = re.split(r"[^a-z]+", model.lower())
    return next((family for family in FAMILIES if family in words), None)


class Config(Model):
    model: str = "opus"
    verifier_model: str = "opus"
    no_web: bool = False
    file: str | None = None
    confirm: int = 1


class DeriveConfig(Config):
    max_iterations: int
    max_revisions: int
    max_budget: int  # includes the textbook supplement
    confidence_threshold: float
    best_of_n: int
    textbook: bool = False
    textbook_supplement: int = 0
    conventions: str | None = None
    builds_on: str | None = None  # the session that `--from` names


class ProofConfig(Config):
    max_rounds: int
    feedback: Feedback = "hint"
    feedback_given: bool = False
    references: list[str] = []
    constraints: list[str] = []
    yes: bool = False
    builds_on: str | None = None


class CheckConfig(Config):
    work: str  # the user's file
    constraints: list[str] = []
    conventions: str | None = None
    hints: bool = False
    main: str | None = None  # the file that LaTeX is run on, for an archive or a chapter
    only: list[str] = []  # the chapters, sections or equations to check; all, if empty
    fresh: bool = False  # nothing is taken over from an earlier run
    # Set when the file has been read.
    transcribe: bool = False  # it is neither LaTeX nor Markdown
    unread: list[str] = []  # a sentence for each part of it that could not be read
    has_text: bool = True  # false for a PDF or a picture, which the roles read as it is


AnyConfig = DeriveConfig | ProofConfig | CheckConfig


class Request(Record):
    problem: str
    preset: str | None
    config: AnyConfig
    warnings: list[str]
