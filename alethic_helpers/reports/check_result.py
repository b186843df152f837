"""The report on a user's own work, in the language of that work."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from alethic_helpers.checker.report import CheckReport, Granted, Link, Support
from alethic_helpers.models.base import Language
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.models.standing import Standing
from alethic_helpers.notation.source_lines import without_markers
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports import chain, evidence, trusted
from alethic_helpers.reports.words import quoted, shown
from alethic_helpers.textfiles import claims_name
from alethic_helpers.words import phrase

HELD_BACK = "\\ldots"


def words(key: str, language: Language, **values: object) -> str:
    return phrase(f"work.{key}", language, **values)


def result_text(config: CheckConfig, language: Language, ended: Ended, folder: Path) -> str:
    keys = ["file", "report", *(["page"] if (folder / "output.html").is_file() else [])]
    lines = [words(key, language, work=config.work, session=shown(folder)) for key in keys]
    if (folder / "keep.claims").is_file():
        lines.append(words("keep", language, session=shown(folder), beside=claims_name(config.work)))
    opening = [
        chain.headline_of(ended, language),
        *finding(config, language, ended.standing)[:1],
        *unread(config, language),
    ]
    return "\n\n".join([f"## {title(config, language, ended.standing)}", *opening, "\n".join(lines)])


def output_document(config: CheckConfig, language: Language, ended: Ended, parts: Sequence[str] = ()) -> str:
    """`parts` has the findings of a work that was checked in parts."""
    standing = ended.standing
    opening = finding(config, language, standing)
    blocks = [
        f"# {title(config, language, standing)}",
        *(opening[:1] if parts else opening),
        chain.headline_of(ended, language),
    ]
    blocks += unread(config, language)
    blocks += parts or [f"## {name}\n\n{text}" for name, text in sections(config, language, standing).items()]
    blocks += trusted.section(ended, language)
    closing = [words("file", language, work=config.work), *_facts(config, language, standing)]
    closing += notes(config, language, standing)
    # A reviewer may quote a line with the comment that gave its place.
    return without_markers("\n\n".join([*blocks, quoted(closing)])) + "\n"


def _outcome(config: CheckConfig, standing: Standing) -> str:
    verdict = standing.best.verdict if standing.best else None
    kinds = {"major_flaw": "wrong", "minor_issues": "gaps", "unsolved": "incomplete"}
    if standing.ending == "unsolved":
        return kinds.get(verdict.verdict if verdict else "", "undecided")
    if standing.ending == "solved":
        if config.only:
            return "chosen_stands"
        is_partial = config.unread or any(part.annotation_failed for part in standing.parts)
        return "part_stands" if is_partial else "stands"
    return standing.ending or "stopped"


def title(config: CheckConfig, language: Language, standing: Standing) -> str:
    return words(_outcome(config, standing), language)


def brief_title(config: CheckConfig, language: Language, standing: Standing) -> str:
    """For a table of many people's work."""
    return words(f"brief_{_outcome(config, standing)}", language)


def first_place(standing: Standing) -> str:
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or verdict.verdict == "correct" or standing.ending == "false_premise":
        return ""
    return one_line(verdict.first_error or "".join(first.where for first in standing.confirmed[:1]))


def finding(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    """The first wrong step: its place, the user's own words, and then the fault or only a nudge."""
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or verdict.verdict == "correct":
        return []
    if standing.ending == "false_premise":
        nudge = verdict.nudge or words("premise_nudge", language)
        return [words("nudge", language, nudge=nudge) if config.hints else verdict.reason]
    quote, why = verdict.quote, verdict.explanation or "".join(verdict.issues[:1])
    if not verdict.first_error and standing.confirmed:
        first = standing.confirmed[0]
        why = first.counterexample
        quote = first.quote if first.quote and not config.hints else f"${first.formula}$"
    label = "first_gap" if verdict.verdict == "minor_issues" else "first_error"
    blocks = [words(label, language, place=first_place(standing) or words("no_place", language))]
    if quote:
        blocks.append("\n".join(f"> {line}" for line in quote.split("\n")))
    if config.hints:
        nudge = verdict.nudge or words("plain_nudge", language)
        return [*blocks, words("nudge", language, nudge=nudge), words("held_back", language)]
    return [*blocks, why] if why else blocks


def unread(config: CheckConfig, language: Language) -> list[str]:
    lines = "\n".join(f"- {line}" for line in config.unread)
    return [f"{words('unread', language)}\n\n{lines}"] if lines else []


def sections(config: CheckConfig, language: Language, standing: Standing) -> dict[str, str]:
    verdict = standing.best.verdict if standing.best else None
    if verdict is None or config.hints:
        return {}
    refuted = [
        f"- {refutation}\n\n  {words('written', language, quote=refutation.quote)}"
        if refutation.quote
        else f"- {refutation}"
        for refutation in standing.confirmed
    ]
    parts = {
        "refuted": "\n".join(refuted),
        "remarks" if verdict.verdict == "correct" else "issues": "\n".join(
            f"- {issue}" for issue in verdict.issues
        ),
        "sound": verdict.stands,
        "repaired": verdict.repaired if standing.ending == "false_premise" else "",
    }
    return {words(key, language): text for key, text in parts.items() if text}


def _facts(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    best = standing.best
    if best and best.evidence:
        counts = dict(best.evidence.counts)
        counts["unchecked"] = counts.get("unchecked", 0) + max(
            0, counts.get("refuted", 0) - len(standing.confirmed)
        )
        counts["refuted"] = len(standing.confirmed)
        best = best.model_copy(update={"evidence": best.evidence.model_copy(update={"counts": counts})})
        if standing.parts:  # their table has the reviews
            best.opinions = []
        standing = standing.model_copy(update={"best": best})
    return evidence.facts(standing, config.confirm, language)


def notes(config: CheckConfig, language: Language, standing: Standing) -> list[str]:
    lines = evidence.notes(standing, config.confirm, language)
    if config.transcribe and standing.best and standing.best.claims:
        lines.append(words("transcript", language))
    return [*lines, words("prose", language)]


def _held_back(formulas: Sequence[str]) -> tuple[str, ...]:
    """The list of what is trusted still says that there is something."""
    return (HELD_BACK,) if formulas else ()


def confirmed_only(
    config: CheckConfig, language: Language, standing: Standing, report: CheckReport
) -> CheckReport:
    """A refutation that no reviewer confirmed becomes unchecked. With hints, only the user's own formulas stay."""
    confirmed = {refutation.fingerprint for refutation in standing.confirmed}

    def as_shown(link: Link) -> Link:
        if link.status == "refuted" and link.fingerprint not in confirmed:
            detail = words("unconfirmed", language)
            return dataclasses.replace(link, status="unchecked", detail=detail, counterexample=None)
        if config.hints:
            return dataclasses.replace(link, detail="", reasons=(), counterexample=None, is_doubted=False)
        if link.status == "unchecked" and "refuted" in link.detail:  # it may name an unconfirmed one
            return dataclasses.replace(link, detail=words("dependent", language), reasons=())
        return link

    links = tuple(map(as_shown, (*report.links, *report.inline)))
    # All that was not checked matters to its author, whether or not the conclusion needs it.
    support = Support(ends=report.rests_on.ends, uses_solves=report.rests_on.uses_solves)
    granted = report.granted
    if config.hints:  # the annotator's premises and conditions may be just what the work lacks
        links = tuple(
            dataclasses.replace(link, words="", conditions=(), added=_held_back(link.added), statement=())
            for link in links
        )
        links = tuple(
            dataclasses.replace(link, formula=HELD_BACK) if link.is_worded else link for link in links
        )
        lets = tuple(dataclasses.replace(let, formula=HELD_BACK) for let in granted.lets)
        granted = Granted(
            lets, _held_back(granted.values), _held_back(granted.conditions), _held_back(granted.setups)
        )
    count = len(report.links)
    return CheckReport(
        links[:count], rests_on=support, conclusion=report.conclusion, granted=granted, inline=links[count:]
    )
