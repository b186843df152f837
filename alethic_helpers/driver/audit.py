"""Hands a session's own texts to `check` and `export`, for anyone who wants to repeat or read them."""

from __future__ import annotations

import os
from pathlib import Path

from alethic_helpers.driver.steps import was_altered
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.sessions.session import CERTIFICATES, SOLUTION, Session
from alethic_helpers.sessions.store import find


def named_session(name: str) -> Session:
    """For a name that is no file."""
    try:
        return find(name)
    except AlethicError as error:
        if error.code != "no_session":
            raise
        what = (
            "is a folder, but no session's"
            if os.path.isdir(name)
            else "does not exist, as a file or a session"
        )
        raise AlethicError("file_not_found", f"{name} {what}. Check the path.") from None


def reviewed_texts(session: Session) -> tuple[str, str | None]:
    """The best draft and its claims, each held to the hash in the log."""
    best = session.journal.standing.best
    if best is None:
        raise AlethicError("no_draft", f"{session.folder} has no draft to check.")
    if was_altered(session):
        raise AlethicError(
            "altered_session",
            f"{session.folder / SOLUTION} is missing or is no longer the text that was reviewed. Name that file "
            f"to check it as it is; the reviewed text is frozen/{best.text}.",
        )
    return session.frozen(best.text), session.frozen(best.claims) if best.claims else None


def certificates_of(session: Session) -> Path:
    """The file that a reader sees in the folder; before the session has ended, its frozen original."""
    reviewed_texts(session)
    best = session.journal.standing.best
    digest = best and best.evidence and best.evidence.certificates
    if not digest:
        advice = f"Write them with: alethic-helpers check {session.folder} --certificates OUT"
        raise AlethicError("no_certificates", f"{session.folder} has no certificates. {advice}")
    path = session.folder / CERTIFICATES
    return path if path.is_file() else session.folder / "frozen" / digest


def source_files(session: Session) -> list[Path]:
    """What an export must not overwrite: the user's own work, which may well be a `.tex` or a `.pdf`."""
    config = session.journal.started.config
    paths = [session.folder / path for path in session.journal.references]
    if isinstance(config, CheckConfig):
        paths += [
            base / os.path.expanduser(config.work) for base in (session.folder.parent.parent, Path.cwd())
        ]
    return paths
