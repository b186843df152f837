"""The result of a derivation, in the language of the problem."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.base import Language
from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.models.standing import Standing
from alethic_helpers.replies.verdicts import critique_of
from alethic_helpers.reports import chain, evidence, trusted
from alethic_helpers.reports.words import figure, quoted, shown, verdict_name
from alethic_helpers.words import phrase


def _words(key: str, language: Language, **values: object) -> str:
    return phrase(f"derive.{key}", language, **values)


def result_text(config: DeriveConfig, language: Language, ended: Ended, folder: Path) -> str:
    standing, session = ended.standing, shown(folder)
    best = standing.best
    confidence = figure(best.confidence or 0.0 if best else 0.0)
    if best and best.is_vetoed:
        confidence = phrase("no_confidence", language)
    elif standing.ending in ("unsolved", "stopped"):
        confidence += _words("unverified", language)
    facts = [_words("confidence", language, confidence=confidence)]
    facts.append(
        _words(
            "facts",
            language,
            used=standing.iteration,
            iterations=config.max_iterations,
            revisions=standing.revisions,
            calls=ended.task_calls,
        )
    )
    facts += evidence.facts(standing, config.confirm, language)
    if standing.fidelity:
        facts.append(_format_line(standing, language))
    paths = {"session": True, "output": best, "page": (folder / "output.html").is_file(), "worklog": True}
    facts += [_words(key, language, session=session) for key, exists in paths.items() if exists]

    title = _words("result", language, status=_words(standing.ending or "stopped", language))
    blocks = [title, chain.headline_of(ended, language), "\n".join(facts)]
    blocks += [_words("note", language, note=note) for note in notes(config, language, standing)]
    return "\n\n".join(blocks if best else [*blocks, _words("nothing", language)])


def output_document(config: DeriveConfig, language: Language, ended: Ended, body: str, report: str) -> str:
    standing = ended.standing
    assert standing.best
    verdict = standing.best.verdict
    header = [
        _words("status", language, status=_words(standing.ending or "stopped", language)),
        chain.headline_of(ended, language),
    ]
    if standing.ending == "solved" and verdict:
        header.append(
            _words("accepted", language, confidence=figure(verdict.confidence), digest=standing.best.text)
        )
    header += evidence.facts(standing, config.confirm, language) + notes(config, language, standing)
    if standing.fidelity:
        header.append(_format_line(standing, language))

    blocks = [quoted(header)]
    if standing.ending == "false_premise" and verdict:
        parts = {"reason": verdict.reason, "repaired": verdict.repaired, "critique": critique_of(report)}
        blocks += [f"## {_words(key, language)}\n\n{text}" for key, text in parts.items() if text]
        blocks.append(f"---\n\n## {_words('reviewed', language)}")
    closing = []
    if verdict and standing.ending in ("unsolved", "stopped"):
        closing.append(f"### {_words('stood', language)}\n\n{what_stood(standing, language)}")
        if verdict.issues:
            issues = "\n".join(f"- {issue}" for issue in verdict.issues)
            closing.append(f"### {_words('issues', language)}\n\n{issues}")
    closing += trusted.section(ended, language)
    blocks += [body.strip(), *(["---", *closing] if closing else [])]
    return "\n\n".join(blocks) + "\n"


def _format_line(standing: Standing, language: Language) -> str:
    fidelity = phrase("status_unchecked", language) if standing.fidelity == "UNCHECKED" else standing.fidelity
    return _words("format", language, fidelity=fidelity)


def what_stood(standing: Standing, language: Language) -> str:
    best = standing.best
    assert best
    checked = best.evidence.confirmed if best.evidence else 0
    parts = [best.verdict.stands] if best.verdict and best.verdict.stands else []
    if checked:
        parts.append(_words("steps_stood", language, count=checked))
    return "\n\n".join(parts) or _words("none_stood", language)


def notes(config: DeriveConfig, language: Language, standing: Standing) -> list[str]:
    best, others = standing.best, evidence.notes(standing, config.confirm, language)
    if not best or standing.ending == "solved":
        return others
    if best.verdict is None:
        return [_words("no_verdict", language), *others]
    keys = {"false_premise": "premise_false", "stopped": "stopped_early"}
    opening = _words(
        "refuted" if best.is_refuted else keys.get(standing.ending or "", "not_approved"),
        language,
        verdict=verdict_name(best.verdict.verdict, language),
        confidence=figure(best.verdict.confidence),
        threshold=figure(config.confidence_threshold),
    )
    return [opening, *others]
