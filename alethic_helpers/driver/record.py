"""`next`, `resume` and `stop`: each holds the session's lock across read, decide and append."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Sequence
from contextlib import suppress

from alethic_helpers.driver.advance import advance, play, rules_changed
from alethic_helpers.driver.ending import end
from alethic_helpers.errors import AlethicError
from alethic_helpers.flows.run import Due, Misfit, Run, Waiting
from alethic_helpers.models.event import Paused, Reported, Resumed
from alethic_helpers.models.journal import Journal, TaskRecord
from alethic_helpers.models.step import Step
from alethic_helpers.models.task import RETURNED
from alethic_helpers.reports import progress
from alethic_helpers.sessions import briefs, outcomes
from alethic_helpers.sessions.session import Session, now


def next_step(
    session: Session,
    done: Sequence[str] = (),
    failed: Sequence[str] = (),
    interrupted: Sequence[str] = (),
    answers: Sequence[str] = (),
) -> Step:
    if twice := (set(done) & {*failed, *interrupted}) | (set(failed) & set(interrupted)):
        raise AlethicError("conflicting_report", f"{min(twice)} is reported in two ways. Keep the true one.")
    with session.locked():
        journal = session.journal
        say: list[str] = []
        if not journal.ended:
            finished, halted = _open_tasks(journal, [*done, *failed]), _open_tasks(journal, interrupted)
            if answers and journal.questions:
                from alethic_helpers.driver.answers import read_answers

                session.append(read_answers(session, answers, say))
            for task in finished:
                outcome = outcomes.collect(session, task, failed=task.id in failed)
                session.append(Reported(at=now(), task=task.number, outcome=outcome))
            if finished:
                say += progress.calls_done(journal)
            if halted and not journal.paused:
                session.append(Paused(at=now(), tasks=[task.number for task in halted]))
        return advance(session, say)


def resume(session: Session) -> Step:
    """A new attempt has a new id and a new folder, so nothing late from the old one is taken for it."""
    with session.locked():
        journal = session.journal
        _keep_returned(session)
        retries = [dataclasses.replace(task, attempt=task.attempt + 1) for task in journal.running]
        if retries:  # no model call is spent on a session that could not go on afterwards
            try:
                play(journal, Run(journal))
            except Misfit:
                raise rules_changed(session) from None
            except Waiting:
                pass
        spawn = [briefs.issue(session, task) for task in retries]
        if retries or journal.state == "paused":
            session.append(Resumed(at=now(), tasks=[task.number for task in retries]))
        return advance(session, [], spawn)


def stop(session: Session) -> Step:
    with session.locked():
        journal = session.journal
        if not journal.ended:
            # Part of a wave may be in, and hold a better draft. It cannot hold a better ending: that is
            # decided by whole waves alone, or by all of one but its beautifier.
            run = Run(journal, stopping=True)
            standing = journal.standing.model_copy()
            with suppress(Misfit):
                with suppress(Due, Waiting):
                    play(journal, run)
                if not standing.ending:
                    standing.best = run.standing.best
                    if [task.order.role for task in journal.running] == ["beautifier"]:
                        standing.latest_verdict = run.standing.latest_verdict
                        standing.ending = "solved" if run.standing.ending == "solved" else None
                    if run.standing.parts:
                        standing = run.standing
                        standing.ending = None
            standing.ending = standing.ending or "stopped"
            end(session, standing, [])
        return advance(session, [])


def _keep_returned(session: Session) -> None:
    """A sub-agent may finish when nobody is left to report it, as after `/clear`."""
    for task in session.journal.running:
        if (session.task_folder(task) / RETURNED).exists():
            outcome = outcomes.collect(session, task, failed=False)
            if not outcome.failure:
                session.append(Reported(at=now(), task=task.number, outcome=outcome))


def _open_tasks(journal: Journal, ids: Sequence[str]) -> list[TaskRecord]:
    """The tasks that these ids still have to end. A repeated or superseded id is passed over."""
    tasks = {}
    for id_ in ids:
        match = re.fullmatch(r"([0-9]{1,9})-[a-z]+(?:-try([0-9]{1,9}))?", id_)
        number, attempt = (int(match[1]), int(match[2] or 1)) if match else (0, 0)
        task = journal.tasks[number - 1] if 0 < number <= len(journal.tasks) else None
        if task is None or attempt > task.attempt or id_ != task.id_of(attempt):
            running = ", ".join(task.id for task in journal.running) or "none"
            raise AlethicError("unknown_task", f"This session has no task {id_!r}. Running now: {running}.")
        if task.outcome is None and attempt == task.attempt:
            tasks[number] = task
    return [tasks[number] for number in sorted(tasks)]
