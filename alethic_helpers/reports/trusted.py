"""The one list of all that is taken on trust. Reviewers get it too, without the claims file's own words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from alethic_helpers.checker.report import CheckReport, Link
from alethic_helpers.models.base import Language
from alethic_helpers.models.event import Ended
from alethic_helpers.notation.claim_lines import SETUP_WORDS
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports import chain
from alethic_helpers.reports.evidence import Locator, flat, reason_of
from alethic_helpers.reports.trusted_item import Trusted
from alethic_helpers.words import phrase

_RULES = ("given", "suppose", "define")
# What the checker itself writes into a formula.
_PRINTED = "and or for all with true false exists const Re Im sgn arsinh arcosh artanh"
_TEXT = re.compile(r"(\\(?:text[a-z]*|math(?:rm|it|sf|tt)|mbox|operatorname)\s*\{)([^{}]*)")
# A short run of letters is a product, and a short command is LaTeX's own.
_PROSE = re.compile(r"\\[A-Za-z]{16,}|(?<![\\A-Za-z])[A-Za-z]{4,}|[^\W\x00-\u03ff\u2070-\u214f]+")


def items(report: CheckReport, locator: Locator) -> list[Trusted]:
    """What is assumed, then the unchecked steps. It is never shortened."""
    unchecked = [link for link in chain.distinct(report) if link.status == "unchecked"]
    listed = [
        *_assumed(report, locator, True),
        *(_step("unchecked", link, locator, True) for link in unchecked),
    ]
    if report.conclusion.chain not in ("proved", "tested"):  # what an unchecked step needs is not known
        return listed
    needed, aside = report.reached | {""}, phrase("trusted.aside", locator.language)
    return [
        *(item for item in listed if item.label in needed),
        *(replace(item, text=item.text + aside) for item in listed if item.label not in needed),
    ]


def for_reviewers(report: CheckReport, locator: Locator, draft: str) -> str:
    """Their brief lists the unchecked steps under a heading of its own."""
    hidden: dict[str, str] = {}

    def masked(word: re.Match[str]) -> str:
        if word[0] in draft or word[0] in _PRINTED.split() or word[0] in SETUP_WORDS:
            return word[0]
        return hidden.setdefault(word[0], f"□{len(hidden) + 1}")

    def public(formula: str) -> str:
        formula = _TEXT.sub(lambda text: text[1] + re.sub(r"(?<!\\)\b[^\W\d_]{3,}", masked, text[2]), formula)
        return _PROSE.sub(masked, formula)

    granted = report.granted
    shown = replace(
        report,
        links=tuple(replace(link, added=tuple(map(public, link.added))) for link in report.links),
        inline=tuple(replace(link, added=tuple(map(public, link.added))) for link in report.inline),
        granted=replace(
            granted,
            lets=tuple(replace(let, formula=public(let.formula)) for let in granted.lets),
            values=tuple(map(public, granted.values)),
            conditions=tuple(map(public, granted.conditions)),
            setups=tuple(map(public, granted.setups)),
        ),
    )
    return "\n".join(f"- {item.text}" for item in _assumed(shown, locator, False))


def unchecked_for_reviewers(report: CheckReport, locator: Locator) -> str:
    """With their formulas, for a reviewer who does not have the text."""
    links = [link for link in chain.distinct(report) if link.status == "unchecked"]
    return "\n".join(f"- {_step('unchecked', link, locator, False).text}" for link in links)


def section(ended: Ended, language: Language) -> list[str]:
    lines = "\n".join(f"- {line}" for line in ended.rests_on)
    return [f"### {phrase('trusted.title', language)}\n\n{lines}"] if lines else []


def _assumed(report: CheckReport, locator: Locator, with_reasons: bool) -> list[Trusted]:
    language, granted, links = locator.language, report.granted, chain.distinct(report)
    listed = [
        _step(rule, link, locator, with_reasons and rule != "define")
        for rule in _RULES
        for link in links
        if link.status == "assumed" and link.rule == rule
    ]
    listed += [
        Trusted(phrase("trusted.let", language, formula=flat(let.formula)), let.name, is_let=True)
        for let in granted.lets
    ]
    # Such a formula is the claims' reading of the sentence that states the conclusion.
    worded = (
        link
        for link in links
        if link.is_worded and link.status != "assumed" and link.label in report.rests_on.ends
    )
    listed += [_step("worded", link, locator, False) for link in worded]
    for key, formulas in (("values", granted.values), ("declared", granted.conditions)):
        if formulas:
            listed.append(Trusted(phrase(f"trusted.{key}", language, formulas=_joined(formulas, language))))
    if granted.setups:
        listed.append(
            Trusted(
                phrase("trusted.setups", language, lines=flat("; ".join(granted.setups)).replace("$", ""))
            )
        )
    theorems = dict.fromkeys(code for link in links for code in link.theorems)
    listed += [
        Trusted(phrase("trusted.theorem", language, name=phrase(f"reason.{code}", language)))
        for code in theorems
    ]
    conditions = {
        phrase(
            "trusted.where", language, place=locator.shown(link), formulas=_joined(link.added, language)
        ): link
        for link in links
        if link.added and link.rule != "discharged"
    }
    listed += [Trusted(text, link.label) for text, link in conditions.items()]
    return listed + [Trusted(phrase("trusted.solves", language))] * report.rests_on.uses_solves


def _step(kind: str, link: Link, locator: Locator, with_reason: bool) -> Trusted:
    language = locator.language
    place = phrase("chain.in_text", language) if link.is_inline and not locator.places else locator.name(link)
    text = phrase(f"trusted.{kind}", language, place=place, formula=flat(link.formula))
    if with_reason and (reason := reason_of(link, language)):
        text += phrase("trusted.reason", language, reason=one_line(reason))
    return Trusted(text, link.label)


def _joined(formulas: Iterable[str], language: Language) -> str:
    return phrase("separator", language).join(f"${flat(formula)}$" for formula in formulas)
