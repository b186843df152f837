"""Puts the step checker's findings and the reviews into words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from alethic_helpers.checker.report import Counterexample, Link
from alethic_helpers.models.base import Language
from alethic_helpers.models.evidence import Refutation
from alethic_helpers.models.standing import Opinion, Standing
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports.words import counts_text, figure, verdict_name
from alethic_helpers.words import phrase

LISTED = 200


class Locator:
    """Names links by the document's own equation numbers, and by its lines if `places` is given."""

    def __init__(self, links: Sequence[Link], places: Places | None, language: Language) -> None:
        self.places = places
        self.language = language
        self.sizes = Counter((link.display, link.tag) for link in links)

    def name(self, link: Link) -> str:
        if link.is_inline and not self.places:
            return phrase("place_line", self.language, number=link.line)
        if not link.display and not link.is_inline:
            return phrase("chain.in_text", self.language)
        place = re.sub(
            r"\b(lines?|pages?) (\d[\d –-]*)$",
            lambda match: phrase(f"place_{match[1]}", self.language, number=match[2]),
            self.places.of(link.line) if self.places else "",
        )
        if link.tag:
            return phrase("equation_at" if place else "equation", self.language, tag=link.tag, place=place)
        return place or phrase("display", self.language, number=link.display)

    def shown(self, link: Link) -> str:
        """For a reader, who sees no line numbers."""
        return f"${flat(link.formula)}$" if link.is_inline else self.name(link)

    def names(self, links: Sequence[Link]) -> str:
        """Each display once, or the formulas themselves where only part of it is meant."""
        groups: dict[tuple[int, str | None], list[Link]] = {}
        for link in links:
            groups.setdefault((-link.line if link.is_inline else link.display, link.tag), []).append(link)
        lines = []
        for key, group in groups.items():
            formulas = ", ".join(f"${flat(link.formula)}$" for link in group)
            lines.append(self.name(group[0]) + ("" if len(group) == self.sizes[key] else f": {formulas}"))
        return "\n".join(f"- {line}" for line in shortened(lines, LISTED, self.language))

    def refutation(self, link: Link) -> Refutation:
        return Refutation(
            fingerprint=link.fingerprint,
            where=self.name(link),
            formula=flat(link.formula),
            counterexample=_counterexample(link.counterexample, self.language),
        )


def reason_of(link: Link, language: Language) -> str:
    """The link's detail, without the claims file's keyword."""
    if link.counterexample:
        return _counterexample(link.counterexample, language)
    if link.status == "assumed" or link.rule == "skip":
        return phrase("definition", language) if link.rule == "define" else link.words
    typeset = (
        replace(one, facts=(("condition", f"${one.facts[0][1]}$"),)) if one.code == "where" else one
        for one in link.reasons
    )
    return phrase("separator", language).join(one.words(language) for one in typeset) or link.detail


def facts(standing: Standing, wanted: int, language: Language) -> list[str]:
    """The lines on machine checks and on reviews. `wanted` is the number of confirmations asked for."""
    best, lines = standing.best, []
    if best and best.evidence:
        lines.append(phrase("steps_line", language, counts=counts_text(best.evidence.counts, language)))
    if best and best.opinions:
        reviews = phrase("separator", language).join(
            phrase("opinion", language, who=who(opinion, language), verdict=_verdict(opinion, language))
            for opinion in best.opinions
        )
        had = sum(opinion.verdict is not None for opinion in best.opinions)
        settled = standing.ending in ("solved", "false_premise")
        count = phrase("some_of", language, had=had, wanted=wanted + 1) if settled else str(had)
        lines.append(phrase("reviews_line", language, count=count, reviews=reviews))
    return lines


def notes(standing: Standing, wanted: int, language: Language) -> list[str]:
    """What a reader must know before trusting the verdict."""
    best, lines = standing.best, []
    if not best:
        return []
    if evidence := best.evidence:
        if evidence.failure:
            lines.append(phrase("checker_failed", language, why=evidence.failure))
        elif not best.claims:
            lines.append(phrase("no_claims", language))
        elif standing.ending == "solved" and not evidence.confirmed:
            lines.append(phrase("none_confirmed", language))
        if best.is_vetoed and best.refutation:
            lines.append(phrase("refuted_at", language, refutation=str(best.refutation)))
        ruling = "returned_upheld" if standing.ending == "solved" else "returned_open"
        lines += [phrase(ruling, language, refutation=str(refutation)) for refutation in evidence.returned]
    given = [opinion for opinion in best.opinions if opinion.verdict]
    if standing.ending in ("solved", "false_premise"):
        if missing := len(best.opinions) - len(given):
            lines.append(phrase("reviews_missing", language, count=missing))
        if len(best.opinions) <= wanted:
            lines.append(phrase("reviews_unpaid", language, had=len(given), wanted=wanted + 1))
    if standing.ending == "false_premise" and (checked := standing.counterexample):
        count = checked.confirmed
        if count or not checked.statement:
            lines.append(
                phrase(
                    "counterexample_checked" if count else "counterexample_unchecked", language, count=count
                )
            )
        lines.append(checked.statement or phrase("counterexample_unstated", language))
    if standing.added:
        lines.append(phrase("added_steps", language, count=standing.added))
    if standing.disputed:
        lines.append(phrase("premise_disputed", language))
    if given and not any(opinion.computed for opinion in given):
        lines.append(phrase("not_computed", language))
    return lines


def who(opinion: Opinion, language: Language) -> str:
    return phrase(f"focus_{opinion.focus or 'first'}", language)


def _verdict(opinion: Opinion, language: Language) -> str:
    if opinion.verdict is None:
        return phrase("missing", language)
    name = verdict_name(opinion.verdict, language)
    return name if opinion.confidence is None else f"{name} {figure(opinion.confidence)}"


def _counterexample(found: Counterexample | None, language: Language) -> str:
    """As Markdown, with its names typeset."""
    if found is None:
        return ""
    if found.kind == "indices":
        return phrase("indices_differ", language, left=found.left, right=found.right)
    if found.kind == "dimensions":
        return phrase("dimensions_differ", language, left=found.left, right=found.right)
    point = ", ".join(f"${name.strip()}$ = {value}" for name, value in found.point)
    parts = [
        phrase("put_into", language, equation=found.of) if found.of else "",
        phrase("at_point", language, point=point) if point else "",
        phrase("not_so" if found.kind == "fact" else "sides", language, left=found.left, right=found.right),
    ]
    return one_line("".join(parts), 1000)


def flat(formula: str) -> str:
    return one_line(formula, 1000)


def shortened(lines: list[str], most: int, language: Language) -> list[str]:
    return (
        lines
        if len(lines) <= most
        else [*lines[:most], phrase("and_more", language, count=len(lines) - most)]
    )
