"""Reads the user's answers to a flow's questions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.arguments.skill_flags import parse_feedback
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.event import Answered
from alethic_helpers.reports import progress
from alethic_helpers.sessions import references
from alethic_helpers.sessions.session import Session, now

_YES = r"y|yes|true|ok|continue|go on|是的?|好的?|要|[继繼][续續]"
_NO = r"n|no|none|false|stop|否|不|[无無]|[没沒]有|不要|不用|不需要|停止?|不[继繼][续續]"


def read_answers(session: Session, pairs: Sequence[str], say: list[str]) -> Answered:
    """A question left out takes its default. Nothing is logged unless every answer is good."""
    journal = session.journal
    answers = {question.name: question.default for question in journal.questions}
    paths = []
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or name not in answers:
            raise AlethicError(
                "unknown_question",
                f"--answer {pair!r} fits no open question. Use NAME=VALUE with: {', '.join(answers)}.",
            )
        if not value:
            continue
        if name == "feedback":
            answers[name] = parse_feedback(value)
        elif name == "continue":
            answers[name] = _yes_or_no(value)
        elif not re.fullmatch(_NO, value.lower()):
            paths.append(value)
            answers[name] = "\n".join(paths)
    found = references.gather(paths)
    copies = references.copy_into(session.folder, found)
    say += progress.skipped(found.skipped, journal.started.language)
    return Answered(at=now(), answers=answers, references=copies)


def _yes_or_no(value: str) -> str:
    for answer, pattern in (("yes", _YES), ("no", _NO)):
        if re.fullmatch(pattern, value.lower().rstrip(".。!！")):
            return answer
    raise AlethicError("bad_value", f"{value!r} is neither yes nor no. Answer continue=yes or continue=no.")
