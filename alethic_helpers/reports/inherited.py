"""A follow-up is no surer than the result that it builds on, and trusts all that this trusted.

That holds whether or not its claims name the earlier conclusion: a step can restate it in other letters.
"""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.models.base import Language
from alethic_helpers.models.earlier import Earlier
from alethic_helpers.reports.trusted_item import Trusted
from alethic_helpers.words import phrase

EARLIER = "EARLIER"  # among the breaks of a chain


def with_chain(report: CheckReport, earlier: Earlier | None) -> CheckReport:
    own = report.conclusion
    if not earlier or earlier.chain == "proved" or EARLIER in own.breaks:
        return report
    if earlier.chain == "tested":
        return replace(report, conclusion=replace(own, chain="tested")) if own.chain == "proved" else report
    if earlier.chain == own.chain == "unstated":
        return report
    return replace(report, conclusion=replace(own, chain="broken", breaks=(*own.breaks, EARLIER)))


def items(earlier: Earlier | None, language: Language) -> list[Trusted]:
    if not earlier:
        return []
    chain = phrase(f"chain.brief_{earlier.chain}", language)
    opening = phrase("trusted.earlier", language, session=earlier.session_id, chain=chain)
    return [
        Trusted(opening),
        *(Trusted(phrase("trusted.inherited", language, item=item)) for item in earlier.trusted),
    ]
