"""Replays a session's flow, and logs what it wants next. Call with the session's lock held."""

from __future__ import annotations

from typing import Any

from alethic_helpers.driver.ending import end
from alethic_helpers.driver.jobs import do_job
from alethic_helpers.driver.steps import step_of
from alethic_helpers.errors import AlethicError
from alethic_helpers.flows.run import Due, Misfit, Run, Waiting
from alethic_helpers.models.config import DeriveConfig, ProofConfig
from alethic_helpers.models.event import Asked, Computed, Note, Ordered
from alethic_helpers.models.journal import Journal, TaskRecord
from alethic_helpers.models.step import Spawn, Step
from alethic_helpers.reports import progress
from alethic_helpers.sessions import briefs, views
from alethic_helpers.sessions.session import PAGE, Session, now


def play(journal: Journal, run: Run) -> None:
    config = journal.started.config
    if isinstance(config, DeriveConfig):
        from alethic_helpers.flows.derive import Derivation

        Derivation(run, config).play()
    elif isinstance(config, ProofConfig):
        from alethic_helpers.flows.proof import Proof

        Proof(run, config).play()
    elif journal.started.plan:
        from alethic_helpers.flows.parts import PartsReview

        PartsReview(run, config, journal.started.work or "", journal.started.plan).play()
    else:
        from alethic_helpers.flows.review import WorkReview

        WorkReview(run, config, journal.started.work or "").play()
    run.finish()


def advance(session: Session, say: list[str], spawn: list[Spawn] | None = None) -> Step:
    """Files are always written before the event that relies on them, and the views after it."""
    journal, spawn = session.journal, spawn or []
    if journal.ended and not (session.folder / PAGE).exists():  # a kill came between the two
        from alethic_helpers.driver import pages

        pages.write_page(session)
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
        session.append(
            Computed(job=due.job, result=do_job(session, due.job, decision["standing"]), **decision)
        )
    return []
