"""The headline: one sentence on whether the machine tied the conclusion to what is trusted."""

from __future__ import annotations

from alethic_helpers.checker.report import ANNOUNCED, CheckReport, Link
from alethic_helpers.models.base import Language
from alethic_helpers.models.event import Ended
from alethic_helpers.reports.evidence import Locator, flat, shortened
from alethic_helpers.reports.inherited import EARLIER
from alethic_helpers.words import phrase

BREAKS_NAMED = 3


def headline_of(ended: Ended, language: Language) -> str:
    return ended.headline or phrase("chain.older", language)


def headline(report: CheckReport, locator: Locator) -> str:
    language, chain = locator.language, report.conclusion.chain
    refuted = locator.shown(report.refuted[0]) if report.refuted else ""
    confirmed = report.counts["proved"] + report.counts["tested"]
    if chain == "broken":
        return phrase("chain.broken", language, breaks=_breaks(report, locator))
    if chain == "unstated":
        key = "unstated_refuted" if refuted else "unstated" if confirmed else "nothing"
        return phrase(f"chain.{key}", language, count=confirmed, place=refuted)
    needed = report.reached
    links = [link for link in distinct(report) if link.label in needed]
    tested = sum(link.status == "tested" for link in links)
    steps = phrase("chain.step_is" if tested == 1 else "chain.steps_are", language, count=tested)
    steps = steps if tested else phrase("chain.earlier_is", language)
    sentence = phrase(
        f"chain.{chain}", language, grounds=_grounds(report, links, needed, language), steps=steps
    )
    return sentence + (phrase("chain.refuted_aside", language, place=refuted) if refuted else "")


def distinct(report: CheckReport) -> list[Link]:
    """Formatting may show a link twice."""
    first: dict[str, Link] = {}
    for link in report.steps:
        first.setdefault(link.label, link)
    return list(first.values())


def _grounds(report: CheckReport, links: list[Link], needed: set[str], language: Language) -> str:
    granted = report.granted
    count = sum(link.status == "assumed" and link.rule not in ("define", "discharged") for link in links)
    count += sum(let.name in needed for let in granted.lets)
    has_more = (
        granted.values
        or granted.conditions
        or granted.setups
        or any(link.rule == "define" or link.added for link in links)
    )
    if not count:
        return phrase("chain.from_conditions" if has_more else "chain.from_nothing", language)
    laws = phrase("chain.from_law" if count == 1 else "chain.from_laws", language, count=count)
    return phrase("chain.with_conditions", language, laws=laws) if has_more else laws


def _breaks(report: CheckReport, locator: Locator) -> str:
    """The gravest first: a wrong announcement, then what is refuted."""
    language, conclusion = locator.language, report.conclusion
    links = [link for link in distinct(report) if link.label in conclusion.breaks]
    spoilt = {link.label for link in report.refuted}
    for link in links:  # a step that rests on a refuted one is no news
        if spoilt.intersection(link.premises):
            spoilt.add(link.label)
    links = [link for link in links if link.status == "refuted" or link.label not in spoilt]
    links.sort(key=lambda link: link.status != "refuted")
    said = [
        phrase(
            f"chain.break_{'supposed' if link.rule == 'suppose' else link.status}",
            language,
            place=locator.shown(link),
        )
        for link in links
    ]
    if ANNOUNCED in conclusion.breaks:
        key = "chain.break_announced" if conclusion.fault else "chain.break_line"
        said.insert(0, phrase(key, language, formula=flat(conclusion.fault)))
    if EARLIER in conclusion.breaks:
        said.insert(0, phrase("chain.break_earlier", language))
    for label in set(conclusion.breaks) - {ANNOUNCED, EARLIER, *(link.label for link in report.steps)}:
        said.append(phrase("chain.break_unread" if "/" in label else "chain.break_let", language))
    return phrase("separator", language).join(shortened(list(dict.fromkeys(said)), BREAKS_NAMED, language))
