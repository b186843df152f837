"""Ends a session. All that a finished one needs is kept outside `worklog/`, which may be deleted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import Ended, Note
from alethic_helpers.models.standing import Standing
from alethic_helpers.sessions import files, views
from alethic_helpers.sessions.session import (
    CERTIFICATES,
    CLAIMS,
    KEPT_CLAIMS,
    OUTPUT,
    REVIEW,
    SOLUTION,
    Session,
    now,
)

if TYPE_CHECKING:
    from alethic_helpers.checker.report import CheckReport


def end(session: Session, standing: Standing, notes: list[Note]) -> None:
    from alethic_helpers.driver import checking, pages
    from alethic_helpers.driver.delivered import delivered
    from alethic_helpers.reports import results

    journal, best = session.journal, standing.best
    trail = [note for note in journal.notes + notes if note.kind in ("round", "judged")]
    ended = Ended(at=now(), notes=notes, standing=standing, task_calls=journal.task_calls, trail=trail)
    shown = delivered(session, standing)
    ended.chain, ended.headline = shown.chain, shown.headline
    ended.rests_on = [item.text for item in shown.trusted]
    if best:
        if best.claims:
            checked = checking.stored_report(session, best)
            _offer_claims(session, standing, session.frozen(best.text), session.frozen(best.claims), checked)
        session.publish(views.BEST, best.text)
        kept = {SOLUTION: best.text, CLAIMS: best.claims, REVIEW: best.report}
        for name, digest in (kept | {CERTIFICATES: best.evidence and best.evidence.certificates}).items():
            if digest:
                files.replace(session.folder / name, session.frozen(digest), durable=True)
        report = session.frozen(best.report) if best.report else ""
        document = results.output_document(journal.started, ended, shown.body, report)
        files.replace(session.folder / OUTPUT, document, durable=True)
    session.append(ended)
    pages.write_page(session)


def _offer_claims(session: Session, standing: Standing, text: str, claims: str, report: CheckReport) -> None:
    """Not those of a transcript, which point at displays that the user's file does not have."""
    from alethic_helpers.reports.kept_claims import kept_claims

    config = session.journal.started.config
    if isinstance(config, CheckConfig) and not config.transcribe:
        confirmed = {refutation.fingerprint for refutation in standing.confirmed}
        unconfirmed = [link for link in report.refuted if link.fingerprint not in confirmed]
        files.replace(session.folder / KEPT_CLAIMS, kept_claims(text, claims, unconfirmed), durable=True)
