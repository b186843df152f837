"""What every way of driving a session needs: a request from text, a task's card, the default answers."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.arguments.flags import Splitter
from alethic_helpers.arguments.skill_flags import FLAGS, parse_arguments
from alethic_helpers.driver import record
from alethic_helpers.driver.start import parse_request
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.base import Skill
from alethic_helpers.models.config import Request
from alethic_helpers.models.step import Spawn, Step
from alethic_helpers.models.task import Task
from alethic_helpers.sessions.session import Session


def request_of(skill: Skill, text: str) -> Request:
    """As bytes, since a command line may not be in UTF-8."""
    return parse_request(skill, text.encode(errors="surrogateescape"))


def check_flags(skill: Skill, flags: str) -> None:
    """Flags that stand apart from their problem: any other word among them would become part of it."""
    if stray := Splitter(FLAGS[skill]).split(flags).problem or "--" * (flags.split()[-1:] == ["--"]):
        raise AlethicError("bad_flags", f"{stray[:40]!r} stands among the flags, but is none. Remove it.")
    parse_arguments(skill, f"{flags} x")  # for their values


def session_of(step: Step) -> Session:
    return Session(Path(step.session))


def card_of(spawn: Spawn) -> Task:
    return Task.model_validate_json(Path(spawn.brief).with_name("task.json").read_bytes())


def take_defaults(step: Step) -> Step:
    answers = [f"{question.name}={question.default}" for question in step.questions]
    return record.next_step(session_of(step), answers=answers)
