"""Replays a session's flow, and logs what it wants next. Call with the session's lock held."""

from __future__ import annotations

from typing import Any

from alethic_helpers.driver.jobs import do_job
from alethic_helpers.driver.steps import step_of
from alethic_helpers.errors import AlethicError
from alethic_helpers.flows.derive import Derivation
from alethic_helpers.flows.proof import Proof
from alethic_helpers.flows.run import Due, Misfit, Run, Waiting
from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Asked, Computed, Ended, Note, Ordered
from alethic_helpers.models.journal import Journal, TaskRecord
from alethic_helpers.models.standing import Standing
from alethic_helpers.models.step import Spawn, Step
from alethic_helpers.reports import progress, results
from alethic_helpers.sessions import briefs, files, views
from alethic_helpers.sessions.session import OUTPUT, REVIEW, SOLUTION, Session, now


def play(journal: Journal, run: Run) -> None:
    config = journal.started.config
    (Derivation(run, config) if isinstance(config, DeriveConfig) else Proof(run, config)).play()
    run.finish()


def advance(session: Session, say: list[str], spawn: list[Spawn] | None = None) -> Step:
    """Files are always written before the event that relies on them, and the views after it."""
    journal, spawn = session.journal, spawn or []
    while journal.state == "wait" and not journal.running:
        run = Run(journal)
        try:
            play(journal, run)
        except Due as due:
            spawn += _log_request(session, due, _decision(session, run, say))
        except (Misfit, Waiting):
            raise rules_changed(session) from None
        else:
            end(session, run.standing, _decision(session, run, say)["notes"])
    views.refresh_views(session)
    return step_of(session, say, spawn)


def end(session: Session, standing: Standing, notes: list[Note]) -> None:
    """The three files that a finished session needs are kept outside `worklog/`, which may be deleted."""
    journal, best = session.journal, standing.best
    rounds = [note for note in journal.notes + notes if note.kind == "round"]
    ended = Ended(at=now(), notes=notes, standing=standing, task_calls=journal.task_calls, rounds=rounds)
    if best:
        report = session.frozen(best.report) if best.report else ""
        body = session.frozen(standing.formatted or best.text)
        session.publish(views.BEST, best.text)
        files.replace(session.folder / SOLUTION, session.frozen(best.text), durable=True)
        if report:
            files.replace(session.folder / REVIEW, report, durable=True)
        document = results.output_document(journal.started, ended, body, report)
        files.replace(session.folder / OUTPUT, document, durable=True)
    session.append(ended)


def rules_changed(session: Session) -> AlethicError:
    return AlethicError(
        "rules_changed",
        f"The session {session.folder} was begun under other rules than this version's, and cannot go on. "
        f"`alethic-helpers stop {session.folder.name}` ends it with its best draft so far.",
    )


def _decision(session: Session, run: Run, say: list[str]) -> dict[str, Any]:
    """Acts on what the flow noted, and returns the fields that every decision logs."""
    journal = session.journal
    notes = [Note(kind=kind, values=values) for kind, values in run.notes]
    say += progress.lines(notes, journal.notes, journal.started.language)
    for name, digest in run.publications.items():
        session.publish(name, digest)
    if run.standing.best:
        session.publish(views.BEST, run.standing.best.text)
    return {"at": now(), "notes": notes, "standing": run.standing}


def _log_request(session: Session, due: Due, decision: dict[str, Any]) -> list[Spawn]:
    journal = session.journal
    if due.orders:
        first = len(journal.tasks) + 1
        tasks = [TaskRecord(number, order) for number, order in enumerate(due.orders, first)]
        spawn = [briefs.issue(session, task) for task in tasks]
        session.append(Ordered(orders=due.orders, **decision))
        return spawn
    if due.questions:
        questions = [progress.worded(question, journal.started.language) for question in due.questions]
        session.append(Asked(questions=questions, **decision))
    elif due.job:
        session.append(Computed(job=due.job, result=do_job(session, due.job), **decision))
    return []
