"""`--from`: what a new session takes over from a solved one. It is copied, so that later changes cannot reach it."""

from __future__ import annotations

import os

from alethic_helpers.driver import checking
from alethic_helpers.driver.steps import was_altered
from alethic_helpers.errors import AlethicError
from alethic_helpers.models import earlier as files
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.earlier import Earlier
from alethic_helpers.notation.conclusion_line import conclusion_span
from alethic_helpers.notation.inline import read_inline
from alethic_helpers.notation.links import read_displays
from alethic_helpers.notation.segments import RELATIONS
from alethic_helpers.reports import results, trusted
from alethic_helpers.reports.evidence import Locator
from alethic_helpers.sessions import store
from alethic_helpers.sessions.files import holds
from alethic_helpers.sessions.session import CLAIMS, SOLUTION, Session
from alethic_helpers.sessions.templates import fenced

_ENDINGS = {
    "unsolved": "is unsolved",
    "stopped": "is unsolved: it was stopped",
    "false_premise": "is unsolved: its premise is false",
}


def taken_over(name: str) -> tuple[Earlier, dict[str, str]]:
    """The record, and the files that the roles read."""
    if not name.strip():
        raise AlethicError("bad_value", "--from needs a session. `alethic-helpers list` shows them all.")
    session = store.find(os.path.expanduser(name))
    _refuse_unless_it_stands(session)
    started, ended, best = session.journal.started, session.journal.ended, session.journal.standing.best
    assert ended
    assert best
    text, before = session.frozen(best.text), started.earlier
    report = results.reportable(started, ended.standing, checking.stored_report(session, best))
    locator = Locator(report.links, None, started.language)
    unchecked = trusted.unchecked_for_reviewers(report, locator)
    assumed = [trusted.for_reviewers(report, locator, text), unchecked, before.assumed if before else ""]
    sides = {
        link.label: link for display in (*read_displays(text), *read_inline(text)) for link in display.links
    }
    formulas = [sides[label] for label in report.rests_on.ends if label in sides]
    earlier = Earlier(
        session_id=started.session_id,
        folder=str(session.folder),
        problems=[*(before.problems if before else ()), started.problem],
        chain=ended.chain or "unstated",
        trusted=ended.rests_on,
        assumed="\n".join(filter(None, assumed)),
        premises="\n".join(
            f"let earlier{at} : {link.formula}"
            for at, link in enumerate(formulas, 1)
            if link.relation in RELATIONS
        ),
    )
    span = conclusion_span(text)
    stated = [
        *(f"$$ {link.formula} $$" for link in formulas),
        *([text[span[0] : span[1]].strip()] if span else []),
    ]
    result = [fenced("earlier_problem", problem) for problem in earlier.problems]
    result += [fenced("earlier_conclusion", "\n\n".join(stated))] if stated else []
    texts = {files.RESULT: "\n\n".join(result) + "\n", files.SOLUTION: text}
    return earlier, texts | ({files.CLAIMS: session.frozen(best.claims)} if best.claims else {})


def _refuse_unless_it_stands(session: Session) -> None:
    journal, name = session.journal, session.folder.name
    best, config = journal.standing.best, journal.started.config
    if not journal.ended:
        raise AlethicError(
            "unfinished_session",
            f"The session {name} is unfinished, so nothing can build on it. Resume it first.",
        )
    if journal.standing.ending != "solved" or not best:
        state = _ENDINGS[journal.standing.ending or "stopped"]
        raise AlethicError(
            "unsolved_session",
            f"The session {name} {state}. Only a SOLVED result can be built on; state the whole problem anew.",
        )
    if isinstance(config, CheckConfig) and (
        config.only or results.as_read(journal.started, journal.standing).unread
    ):
        raise AlethicError(
            "unsolved_session",
            f"The session {name} checked only part of its work. Check all of it, to build on it.",
        )
    changed = {SOLUTION: best.text} if was_altered(session) else {}
    if best.claims and not holds(session.folder / CLAIMS, session.frozen(best.claims).encode()):
        changed[CLAIMS] = best.claims
    for file, digest in changed.items():
        raise AlethicError(
            "altered_session",
            f"The session {name} has changed since its review: {file} is missing or is not what was reviewed. "
            f"Copy frozen/{digest} over it, to build on the reviewed result.",
        )
