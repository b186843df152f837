"""The text that a session delivers, with the machine's findings on it as a reader may see them."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.checker.report import Chain, CheckReport
from alethic_helpers.driver import checking
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.standing import Standing
from alethic_helpers.reports import chain, inherited, results, trusted
from alethic_helpers.reports.evidence import Locator
from alethic_helpers.reports.trusted_item import Trusted
from alethic_helpers.sessions.session import Session
from alethic_helpers.words import phrase


@dataclass(frozen=True)
class Delivered:
    body: str
    report: CheckReport
    chain: Chain | None  # None where an earlier version checked the draft
    headline: str
    trusted: list[Trusted]


def delivered(session: Session, standing: Standing) -> Delivered:
    started, best = session.journal.started, standing.best
    language = started.language
    if best is None:
        return Delivered("", CheckReport(()), "unstated", phrase("chain.nothing", language), [])
    body = original = session.frozen(best.text)
    report = results.reportable(started, standing, checking.stored_report(session, best))
    if standing.formatted:
        from alethic_helpers.reports.carrying import carried

        body = session.frozen(standing.formatted)
        report = carried(report, original, body, language)
    # Only a user's own file has lines that its reader can look up.
    is_own = isinstance(started.config, CheckConfig)
    locator = checking.locator(session, body, report) if is_own else Locator(report.links, None, language)
    # With no claims every step is unchecked, which the headline says once.
    items = trusted.items(report, locator) if best.claims else []
    items += inherited.items(started.earlier, language)
    if best.evidence and best.evidence.chain is None and not best.evidence.failure:
        return Delivered(body, report, None, phrase("chain.older", language), items)
    report = inherited.with_chain(report, started.earlier)
    headline = chain.headline(report, locator)
    if started.earlier and report.conclusion.chain in ("proved", "tested"):
        headline += phrase("chain.inherits", language)
    if standing.ending == "false_premise" and report.conclusion.chain in ("proved", "tested"):
        headline += phrase("chain.not_as_asked", language)
    return Delivered(body, report, report.conclusion.chain, headline, items)
