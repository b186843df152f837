"""The result of a proof, in the language of the request."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.base import Language
from alethic_helpers.models.config import ProofConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.reports import chain, counterexamples, evidence, trusted
from alethic_helpers.reports.progress import round_result
from alethic_helpers.reports.words import quoted, shown, table
from alethic_helpers.words import phrase

STATUSES = {
    "solved": "SOLVED",
    "unsolved": "UNSOLVED",
    "false_premise": "FALSE PREMISE",
    "stopped": "STOPPED",
}


def _words(key: str, language: Language, **values: object) -> str:
    return phrase(f"proof.{key}", language, **values)


def result_text(config: ProofConfig, language: Language, ended: Ended, folder: Path) -> str:
    standing, session = ended.standing, shown(folder)
    facts = _words(
        "facts",
        language,
        used=standing.iteration,
        rounds=config.max_rounds,
        calls=ended.task_calls,
        session=session,
    )
    blocks = [
        f"## {_words(standing.ending or 'stopped', language, rounds=config.max_rounds)}",
        chain.headline_of(ended, language),
    ]
    if not standing.best:
        return "\n\n".join([*blocks, facts, _words("no_proof", language), *_rounds(ended, language)])
    lines = [
        facts,
        *evidence.facts(standing, config.confirm, language),
        _words("output", language, session=session),
    ]
    if (folder / "output.html").is_file():
        lines.append(_words("page", language, session=session))
    return "\n\n".join([*blocks, "\n".join(lines), *(f"> {note}" for note in notes(config, ended, language))])


def output_document(config: ProofConfig, language: Language, ended: Ended, body: str) -> str:
    ending, best = ended.standing.ending or "stopped", ended.standing.best
    assert best
    header = [
        _words("status", language, status=STATUSES[ending]),
        _words(ending, language, rounds=config.max_rounds),
        chain.headline_of(ended, language),
    ]
    if ending == "solved":
        header.append(_words("accepted_text", language, digest=best.text))
    header += evidence.facts(ended.standing, config.confirm, language)
    blocks = [quoted(header + notes(config, ended, language))]
    support = trusted.section(ended, language)
    closing = [body.strip(), *(["---", *support] if support else [])]
    if ending == "solved":
        return "\n\n".join([*blocks, *closing]) + "\n"

    blocks += [f"## {title}\n\n{text}" for title, text in findings(ended, language).items()]
    title = _words("last_draft" if ending == "false_premise" else "last_proof", language)
    return "\n\n".join([*blocks, *_rounds(ended, language), f"---\n\n## {title}", *closing]) + "\n"


def findings(ended: Ended, language: Language) -> dict[str, str]:
    """What the deciding review says of a proof that did not pass, under its headings."""
    review = ended.standing.best.review if ended.standing.best else None
    if review is None or review.accepted:
        return {}
    fallback = review.hint or _words("see_review", language)
    parts = {"open": review.open or fallback, "stands": review.stands}
    if ended.standing.ending == "false_premise":
        parts = {
            "counterexample": counterexamples.without_block(review.counterexample) or fallback,
            "repaired": review.repaired,
        }
    return {_words(key, language): text for key, text in parts.items() if text}


def notes(config: ProofConfig, ended: Ended, language: Language) -> list[str]:
    best = ended.standing.best
    unreviewed = [_words("no_review", language)] if best and not best.review else []
    return unreviewed + evidence.notes(ended.standing, config.confirm, language)


def _rounds(ended: Ended, language: Language) -> list[str]:
    rows = [(note.values["round"], round_result(note, language)) for note in ended.trail]
    header = (_words("round", language), _words("result", language))
    return [f"## {_words('rounds', language)}\n\n{table(header, rows)}"] if rows else []
