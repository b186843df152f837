"""Describes a session's state as a step. Reads only."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

from alethic_helpers import pack
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.step import Result, Spawn, Step
from alethic_helpers.sessions.session import KEPT_CLAIMS, OUTPUT, PAGE, REVIEW, SOLUTION, Session
from alethic_helpers.sessions.views import session_view
from alethic_helpers.words import phrase


def step_of(session: Session, say: Sequence[str] = (), spawn: Sequence[Spawn] = ()) -> Step:
    journal, folder = session.journal, session.folder.as_posix()
    step = Step(
        session=str(session.folder),
        skill=journal.started.skill,
        state="spawn" if spawn else journal.state,
        say=list(say),
    )
    if journal.ended:
        step.result = _result(session)
        if was_altered(session):
            step.say.append(phrase("altered", journal.started.language, path=step.result.solution))
        return step

    step.spawn = list(spawn)
    step.running = [task.id for task in journal.running if all(task.id != new.id for new in spawn)]
    if journal.paused:
        step.say.append(phrase("paused", journal.started.language))
        step.then = pack.command("resume", folder)
    elif journal.questions:
        step.questions = journal.questions
        pairs = [("--answer", f"{question.name}={question.default}") for question in step.questions]
        step.then = pack.command("next", folder, *(word for pair in pairs for word in pair))
    else:
        step.then = pack.command(
            "next", folder, *(word for task in journal.running for word in ("--done", task.id))
        )
    return step


def overview(session: Session) -> dict[str, Any]:
    """One entry of `list`. A session that cannot be read is an entry too."""
    entry = {"session_id": session.folder.name, "session": str(session.folder)}
    try:
        view = session_view(session.journal)
    except AlethicError as error:
        return {**entry, "status": "damaged", "error": error.message}
    shown = {"problem", "domain", "skill", "status", "state", "created_at", "completed_at"}
    return {**entry, **view.model_dump(include=shown), "confidence": view.best_confidence}


def was_altered(session: Session) -> bool:
    """Whether a finished session's `solution.md` is no longer the text that was reviewed."""
    best, path = session.journal.standing.best, session.folder / SOLUTION
    if not best or not session.journal.ended:
        return False
    return not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != best.text


def _result(session: Session) -> Result:
    from alethic_helpers.reports import chain, results

    journal, folder = session.journal, session.folder
    assert journal.ended
    best = journal.standing.best
    return Result(
        status=journal.standing.ending or "stopped",
        confidence=session_view(journal).best_confidence,
        chain=journal.ended.chain,
        headline=chain.headline_of(journal.ended, journal.started.language),
        output=str(folder / OUTPUT) if best else None,
        page=str(folder / PAGE) if (folder / PAGE).is_file() else None,
        solution=str(folder / SOLUTION) if best else None,
        sha256=best.text if best else None,
        review=str(folder / REVIEW)
        if best and best.report and not results.gives_hints(journal.started)
        else None,
        claims=str(folder / KEPT_CLAIMS) if (folder / KEPT_CLAIMS).is_file() else None,
        text=results.result_text(journal.started, journal.ended, folder),
    )
