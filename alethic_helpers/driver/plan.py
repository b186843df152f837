"""Decides whether a work is checked in parts, and what of them an earlier run has paid for."""

from __future__ import annotations

import dataclasses
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.long_work.choice import choose
from alethic_helpers.long_work.edits import Edit, Move
from alethic_helpers.long_work.excerpts import Excerpts
from alethic_helpers.long_work.outline import Outline, Span
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import Started
from alethic_helpers.models.plan import Part, Plan
from alethic_helpers.models.standing import PartResult
from alethic_helpers.sessions import files, store
from alethic_helpers.sessions.session import Session

WHOLE = "whole.md"
EARLIER_RUNS = 10  # that are compared with this one
GROWTH = 1.25  # an edited part is cut again only once it is this much over the limit


@dataclasses.dataclass
class _Kept:
    claims: str | None
    reviewed: PartResult | None


def add_plan(session: Session, started: Started, unresolved: str) -> None:
    """`session` is still being built. A short work gets no plan, and is checked in one piece."""
    config = started.config
    assert isinstance(config, CheckConfig) and started.work
    if config.transcribe:
        if config.only:
            raise AlethicError(
                "bad_flags", "--only needs LaTeX, Markdown or a notebook. Save the pages to check as a file."
            )
        return
    outline = Outline(session.frozen(started.work), unresolved)
    if not config.only and outline.load(outline.whole) <= 1:
        return
    chosen = choose(outline, config.only) if config.only else [(outline.whole, False)]
    plan = started.plan = Plan(parts=[], settings=_settings(session, started, config))
    plan.unresolved = session.freeze(unresolved) if unresolved else None
    sections = [span for span, is_excerpt in chosen if not is_excerpt]
    kept = {} if config.fresh else _from_earlier_runs(session, plan, outline, sections)

    excerpts = Excerpts(outline, Path(config.work).name)
    for whole, is_excerpt in chosen:
        for span in _spans(outline, whole, sorted(kept)):
            earlier = kept.get(span, _Kept(None, None))
            plan.parts.append(
                Part(
                    title=outline.title(span),
                    place=outline.places.of(span.first),
                    first=span.first,
                    last=span.last,
                    displays=len(outline.equations.within(*span)),
                    is_excerpt=is_excerpt,
                    text=session.freeze(excerpts.part(span)),
                    context=session.freeze(excerpts.context(span)),
                    claims=earlier.claims,
                    reviewed=earlier.reviewed,
                )
            )
    if not plan.shared_claims and plan.calls(0)[0] > 1:
        plan.overview = session.freeze(excerpts.overview())
    files.replace(session.folder / WHOLE, excerpts.whole)
    started.shared[WHOLE] = session.freeze(excerpts.whole)


def _spans(outline: Outline, whole: Span, kept: list[Span]) -> Iterator[Span]:
    """The parts that are kept stay as they were cut, so that an edit moves no other boundary."""
    inside = [span for span in kept if whole.first <= span.first <= whole.last]
    position = whole.first
    for span in [*inside, None]:
        if gap := outline.trimmed(Span(position, span.first - 1 if span else whole.last)):
            pieces = [gap] if inside and outline.load(gap) <= GROWTH else outline.split(gap)
            yield from filter(None, map(outline.trimmed, pieces))
        if span:
            yield span
            position = span.last + 1


def _settings(session: Session, started: Started, config: CheckConfig) -> str:
    prompts = [path.read_bytes() for path in sorted((session.folder / "prompts").iterdir())]
    roles = (config.model, config.verifier_model, config.confirm, config.constraints, config.no_web)
    return hashlib.sha256(repr((started.shared, roles, prompts)).encode()).hexdigest()[:16]


def _earlier_runs(settings: str) -> Iterator[Session]:
    """The latest first. They are known by their text, so a file may be renamed, or downloaded again."""
    for session in reversed(store.all_sessions()):
        with suppress(AlethicError):
            plan = session.journal.started.plan
            if plan and plan.settings == settings and session.journal.ended:
                yield session


def _from_earlier_runs(
    session: Session, plan: Plan, outline: Outline, wanted: list[Span]
) -> dict[Span, _Kept]:
    kept: dict[Span, _Kept] = {}
    for earlier in islice(_earlier_runs(plan.settings), EARLIER_RUNS):
        started, standing = earlier.journal.started, earlier.journal.standing
        assert started.plan and started.work
        shared = standing.shared_claims
        if shared and plan.shared_claims not in (None, shared):
            continue  # its claims lean on other declarations
        with suppress(AlethicError):  # a damaged session only saves nothing
            unresolved = earlier.frozen(started.plan.unresolved) if started.plan.unresolved else ""
            edit = Edit(Outline(earlier.frozen(started.work), unresolved), outline)
            if not edit.is_one_work():
                continue
            for part, result in zip(started.plan.parts, standing.parts, strict=False):
                moves = () if part.is_excerpt else edit.finds(Span(part.first, part.last))
                move = next((move for move in moves if _is_free(move.span, wanted, kept)), None)
                if move and (found := _carried(earlier, session, result, move)):
                    plan.shared_claims = (
                        session.freeze(earlier.frozen(shared)) if shared else plan.shared_claims
                    )
                    kept[move.span] = found
    return kept


def _is_free(span: Span, wanted: list[Span], kept: dict[Span, _Kept]) -> bool:
    return any(whole.first <= span.first and span.last <= whole.last for whole in wanted) and not any(
        other.first <= span.last and span.first <= other.last for other in kept
    )


def _carried(earlier: Session, session: Session, result: PartResult, move: Move) -> _Kept | None:
    """A part's claims and reviews, as they read today."""
    old_claims = earlier.frozen(result.draft.claims) if result.draft.claims else ""
    claims = move.claims(old_claims) if old_claims else None
    kept = _Kept(session.freeze(claims) if claims else None, None)
    verdict = result.draft.verdict
    is_complete = all(opinion.verdict for opinion in result.draft.opinions)
    is_decided = verdict and is_complete and (result.stands or verdict.verdict != "correct")
    if verdict and is_decided and move.keeps_its_ground(old_claims):

        def report(digest: str | None) -> str | None:
            return digest and session.freeze(move.words(earlier.frozen(digest)))

        verdict = dataclasses.replace(
            verdict,
            first_error=move.words(verdict.first_error),
            quote=move.words(verdict.quote),
            explanation=move.words(verdict.explanation),
            nudge=move.words(verdict.nudge),
            stands=move.words(verdict.stands),
            issues=[move.words(issue) for issue in verdict.issues],
        )
        opinions = [each.model_copy(update={"report": report(each.report)}) for each in result.draft.opinions]
        changes = {"verdict": verdict, "opinions": opinions, "report": report(result.draft.report)}
        kept.reviewed = result.model_copy(update={"draft": result.draft.model_copy(update=changes)})
    return kept if kept.claims or kept.reviewed else None
