"""A finished session as a page: `output.html`, and what `export` writes in any format."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from alethic_helpers.checker.report import CheckReport, Link
from alethic_helpers.driver.delivered import delivered
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.base import Language
from alethic_helpers.models.config import CheckConfig, DeriveConfig
from alethic_helpers.models.event import Ended, Started
from alethic_helpers.models.standing import Standing
from alethic_helpers.notation.inline import formula_numbers
from alethic_helpers.notation.source_lines import without_markers
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.replies.reviews import findings_of
from alethic_helpers.replies.verdicts import critique_of
from alethic_helpers.reports import check_result, derive_result, evidence, proof_result, results
from alethic_helpers.reports.constructions import counterexample_figures
from alethic_helpers.reports.export.page import (
    Basis,
    Candidate,
    Draft,
    Figure,
    Iteration,
    Mark,
    Page,
    Review,
    SentenceMark,
    Source,
)
from alethic_helpers.sessions.session import PAGE, Session
from alethic_helpers.textfiles import unix_lines
from alethic_helpers.words import phrase


def write_page(session: Session) -> None:
    """A page that cannot be made never fails the session; `export` says what is in the way."""
    with suppress(Exception):
        from alethic_helpers.reports.export import export

        export(page_of(session), session.folder / PAGE)


def page_of(session: Session) -> Page:
    started, ended = session.journal.started, session.journal.ended
    if ended is None:
        raise AlethicError("unfinished_session", f"{session.folder} has not ended. Resume it, or stop it.")
    standing, best = ended.standing, ended.standing.best
    shown = delivered(session, standing)
    page = Page(
        body=_body(started, shown.body),
        language=started.language,
        status=standing.ending,
        own_work=isinstance(started.config, CheckConfig),
        read_in_part=isinstance(started.config, CheckConfig)
        and bool(results.as_read(started, standing).unread),
        problem=started.problem,
        chain=shown.chain,
        headline=shown.headline,
        conclusion=shown.report.rests_on.ends,
        trusted=shown.trusted,
        evidence=marks(shown.report.links, started.language),
        in_sentences=sentence_marks(shown.report, "" if standing.formatted else shown.body, started.language),
        figures=_counterexample(session, standing),
        notes=[*map(without_markers, _notes(started, ended))],
        run=_run(ended),
        source=Source(session.frozen(best.text), session.frozen(best.claims), shown.report)
        if best and best.claims
        else None,
        builds_on=_basis(session),
    )
    if best is None or results.gives_hints(started):
        return page
    drafts = [(f"#{number}: ", part.draft) for number, part in enumerate(standing.parts, 1)] or [("", best)]
    reviews = [
        Review(
            part + evidence.who(opinion, started.language),
            opinion.verdict or "",
            opinion.confidence,
            _review_text(session.frozen(opinion.report)) if opinion.report else "",
        )
        for part, draft in drafts
        for opinion in draft.opinions
    ]
    return dataclasses.replace(
        page,
        confidence=best.confidence if standing.ending == "solved" else None,
        reviews=reviews,
        issues=[*map(without_markers, best.verdict.issues)]
        if best.verdict and standing.ending != "solved" and not standing.parts
        else (),
    )


def marks(links: Sequence[Link], language: Language) -> dict[int, list[Mark]]:
    result: dict[int, list[Mark]] = {}
    for link in links:
        if link.display:
            result.setdefault(link.display, []).append(_mark(link, language))
    return result


def _mark(link: Link, language: Language) -> Mark:
    reason = evidence.reason_of(link, language)
    return Mark(link.status, reason, link.label, link.premises, link.conditions, link.statement)


def sentence_marks(report: CheckReport, text: str, language: Language) -> list[SentenceMark]:
    links = [link for link in report.inline if link.rule]
    places = formula_numbers(unix_lines(text)) if links else {}
    return [
        SentenceMark(_mark(link, language), link.formula, link.line, places.get(link.label)) for link in links
    ]


def _counterexample(session: Session, standing: Standing) -> list[Figure]:
    found = standing.counterexample if standing.ending == "false_premise" else None
    if not found or not found.claims or not found.witness:
        return []
    return counterexample_figures(
        session.frozen(found.claims), found.witness, session.journal.started.language
    )


def _basis(session: Session) -> Basis | None:
    if not (earlier := session.journal.started.earlier):
        return None
    # The two may have been moved together.
    beside = session.folder.parent / earlier.session_id
    folder = beside if beside.is_dir() else Path(earlier.folder)
    return Basis(earlier.session_id, one_line(earlier.problems[-1], 300), folder / PAGE)


def _body(started: Started, text: str) -> str:
    """Any comment in a transcript is the annotator's, in whatever form it wrote a place."""
    if not isinstance(started.config, CheckConfig):
        return text
    return re.sub(r"<!--[^\n]{0,300}?-->", "", text) if started.config.transcribe else without_markers(text)


def _review_text(report: str) -> str:
    """Without the labels that the page shows in its own way."""
    return without_markers(critique_of(report) or findings_of(report) or report)


def _notes(started: Started, ended: Ended) -> list[str]:
    config, language, standing = started.config, started.language, ended.standing
    if isinstance(config, CheckConfig):
        config, parts = results.as_read(started, standing), results.parts(started, standing)
        opening = [
            f"**{check_result.title(config, language, standing)}**",
            *check_result.finding(config, language, standing)[: 1 if parts else None],
            *check_result.unread(config, language),
            *parts,
        ]
        return opening + check_result.notes(config, language, standing)
    if isinstance(config, DeriveConfig):
        notes = derive_result.notes(config, language, standing)
        verdict = standing.best.verdict if standing.best else None
        if verdict and standing.ending == "false_premise":
            notes += filter(None, [verdict.reason, verdict.repaired])
        elif verdict and verdict.stands and standing.ending != "solved":
            notes.append(phrase("derive.stood_note", language, text=verdict.stands))
    else:
        notes = [f"**{title}**\n\n{text}" for title, text in proof_result.findings(ended, language).items()]
        notes += proof_result.notes(config, ended, language)
    return notes


def _run(ended: Ended) -> list[Iteration]:
    """A proof is one candidate, with a draft for each round."""
    best = ended.standing.best
    rows = [note.values for note in ended.trail]
    own = [row for row in rows if best and row.get("text") == best.text]
    iterations: dict[int, dict[int, list[Draft]]] = {}
    for row in rows:
        verdict = row.get("verdict") or row["result"]
        draft = Draft(
            "" if verdict in ("prover_failed", "unreadable") else verdict,
            row["confidence"],
            bool(own) and row is own[-1],
        )
        iterations.setdefault(row.get("iteration", 1), {}).setdefault(row.get("candidate", 1), []).append(
            draft
        )
    return [Iteration([Candidate(drafts) for drafts in chains.values()]) for chains in iterations.values()]
