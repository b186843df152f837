"""The one report on a work that was checked in parts: the worst part first, and what was not read."""

from __future__ import annotations

from alethic_helpers.models.base import Language
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.plan import Plan
from alethic_helpers.models.standing import PartResult, Standing
from alethic_helpers.reports import check_result
from alethic_helpers.reports.check_result import words
from alethic_helpers.reports.words import part_name, table


def with_unread(config: CheckConfig, language: Language, plan: Plan, standing: Standing) -> CheckConfig:
    """Its `unread` then also names the parts that failed, or that were not asked for."""
    lines = [words("left_out", language, only=", ".join(config.only))] if config.only else []
    for number, (part, result) in enumerate(zip(plan.parts, standing.parts, strict=False), 1):
        if result.outcome == "unread" or result.annotation_failed:
            key = "part_unreviewed" if result.outcome == "unread" else "part_unannotated"
            lines.append(words(key, language, number=number, part=part_name(part)))
    return config.model_copy(update={"unread": lines + config.unread})


def blocks(config: CheckConfig, language: Language, plan: Plan, standing: Standing) -> list[str]:
    """A table of all parts, and then the findings of each that has any."""
    parts = enumerate(zip(plan.parts, standing.parts, strict=False), 1)
    rows, findings = [], []
    for number, (part, result) in sorted(parts, key=lambda item: item[1][1].rank()[0]):
        own = _standing(result)
        verdict = words(f"brief_{result.outcome}", language)
        counts = result.draft.evidence.counts if result.draft.evidence else {}
        reviews = str(sum(bool(opinion.verdict) for opinion in result.draft.opinions))
        rows.append(
            (
                number,
                part_name(part),
                verdict,
                check_result.first_place(own),
                f"{counts.get('proved', 0) + counts.get('tested', 0)}/{sum(counts.values())}",
                words("reused", language, count=reviews) if result.is_reused else reviews,
            )
        )
        found = check_result.finding(config, language, own)
        found += [
            f"### {name}\n\n{text}" for name, text in check_result.sections(config, language, own).items()
        ]
        if found:
            findings += [
                f"## {words('part', language, number=number, part=part_name(part), verdict=verdict)}",
                *found,
            ]
    return [f"## {words('parts', language)}", table(words("columns", language).split("|"), rows), *findings]


def _standing(result: PartResult) -> Standing:
    ending = "solved" if result.stands else "unsolved"
    return Standing.model_validate({"ending": ending, "best": result.draft, "confirmed": result.confirmed})
