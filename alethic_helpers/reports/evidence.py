"""Puts the step checker's findings and the reviews into words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from alethic_helpers.checker.report import CheckReport, Counterexample, Link
from alethic_helpers.models.base import Language
from alethic_helpers.models.event import Ended
from alethic_helpers.models.evidence import Refutation
from alethic_helpers.models.standing import Opinion, Standing
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports.words import counts_text, figure, phrase

LISTED = 40


class Locator:
    """Names links by the document's own equation numbers and lines."""

    def __init__(self, links: Sequence[Link], places: Places, language: Language) -> None:
        self.places = places
        self.language = language
        self.sizes = Counter((link.display, link.tag) for link in links)

    def name(self, link: Link) -> str:
        place = self.places.of(link.line)
        if self.language == "zh":
            place = re.sub(
                r"(line|page)s? (.+)", lambda m: f"第 {m[2]} {'行' if m[1] == 'line' else '页'}", place
            )
        if link.tag:
            return phrase("equation_at" if place else "equation", self.language, tag=link.tag, place=place)
        return place or phrase("display", self.language, number=link.display)

    def names(self, links: Sequence[Link]) -> str:
        """Each display once, or the formulas themselves where only part of it is meant."""
        groups: dict[tuple[int, str | None], list[Link]] = {}
        for link in links:
            groups.setdefault((link.display, link.tag), []).append(link)
        lines = []
        for key, group in groups.items():
            formulas = ", ".join(f"${_flat(link.formula)}$" for link in group)
            lines.append(self.name(group[0]) + ("" if len(group) == self.sizes[key] else f": {formulas}"))
        return "\n".join(f"- {line}" for line in _shortened(lines, 5 * LISTED, self.language))

    def refutation(self, link: Link) -> Refutation:
        return Refutation(
            fingerprint=link.fingerprint,
            where=self.name(link),
            formula=_flat(link.formula),
            counterexample=_counterexample(link.counterexample, self.language),
        )


def rests_on(report: CheckReport, locator: Locator) -> list[str]:
    """What an unchecked step needs is not known; so with one among them, all that is unconfirmed is listed."""
    support, language = report.rests_on, locator.language
    links = list(support.links)
    if not support.stated or any(link.status != "assumed" for link in links):
        links = [link for link in report.links if link.status in ("assumed", "unchecked")]
    definitions = [link for link in links if link.status == "assumed" and link.detail == "define"]
    lines = [
        phrase("rests_on_link", language, where=locator.name(link), formula=_flat(link.formula))
        + phrase(f"status_{link.status}", language)
        + (f" ({one_line(reason)})" if (reason := reason_of(link, language)) else "")
        for link in links
        if link not in definitions
    ]
    for link in report.links:
        if link.status in ("proved", "tested") and (
            conditions := re.findall(r"(?:^|; )where ([^;]+)", link.detail)
        ):
            ranges = ", ".join(f"${condition}$" for condition in conditions)
            lines.append(phrase("rests_on_where", language, where=locator.name(link), formulas=ranges))
    lines = _shortened(list(dict.fromkeys(lines)), LISTED, language)
    if definitions:
        formulas = _shortened([f"${_flat(link.formula)}$" for link in definitions], LISTED, language)
        lines.append(phrase("rests_on_definitions", language, formulas="; ".join(formulas)))
    return lines + unseen_premises(report, language)


def unseen_premises(report: CheckReport, language: Language) -> list[str]:
    """What the conclusion needs that no displayed equation shows."""
    lets = _shortened([f"${_flat(let.formula)}$" for let in report.rests_on.lets], LISTED, language)
    lines = [phrase("rests_on_lets", language, formulas="; ".join(lets))] if lets else []
    return lines + [phrase("rests_on_solves", language)] * report.rests_on.uses_solves


def reason_of(link: Link, language: Language) -> str:
    """The link's detail, without the claims file's keyword."""
    if link.counterexample:
        return _counterexample(link.counterexample, language)
    if link.status == "tested" and language == "zh" and re.match("holds at|agrees within", link.detail):
        return ""  # the mark says as much, and the checker's own remarks are in English
    if link.detail == "define":
        return phrase("definition", language)
    return re.sub(r"^(given|suppose|skip)\b *", "", link.detail)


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
        lines.append(
            phrase("counterexample_checked" if count else "counterexample_unchecked", language, count=count)
        )
    if standing.added:
        lines.append(phrase("added_steps", language, count=standing.added))
    if standing.disputed:
        lines.append(phrase("premise_disputed", language))
    if given and not any(opinion.computed for opinion in given):
        lines.append(phrase("not_computed", language))
    return lines


def support_section(ended: Ended, language: Language, heading: str = "rests_on") -> list[str]:
    items = "\n".join(f"- {line}" for line in ended.rests_on)
    return [f"### {phrase(heading, language)}\n\n{items}"] if items else []


def who(opinion: Opinion, language: Language) -> str:
    return phrase(f"focus_{opinion.focus or 'first'}", language)


def _verdict(opinion: Opinion, language: Language) -> str:
    if opinion.verdict is None:
        return phrase("missing", language)
    name = phrase(f"verdict_{opinion.verdict}", language) if language == "zh" else opinion.verdict
    return name if opinion.confidence is None else f"{name} {figure(opinion.confidence)}"


def _counterexample(found: Counterexample | None, language: Language) -> str:
    """As Markdown, with its names typeset."""
    if found is None:
        return ""
    if found.kind == "dimensions":
        return phrase("dimensions_differ", language, left=found.left, right=found.right)
    point = ", ".join(f"${name.strip()}$ = {value}" for name, value in found.point)
    parts = [
        phrase("put_into", language, equation=found.of) if found.of else "",
        phrase("at_point", language, point=point) if point else "",
        phrase("sides", language, left=found.left, right=found.right),
    ]
    return one_line("".join(parts), 1000)


def _flat(formula: str) -> str:
    return one_line(formula, 1000)


def _shortened(lines: list[str], most: int, language: Language) -> list[str]:
    return (
        lines
        if len(lines) <= most
        else [*lines[:most], phrase("and_more", language, count=len(lines) - most)]
    )
