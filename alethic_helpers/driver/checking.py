"""Runs the step checker on a session's texts. Imported only when there is something to check."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import replace

from pydantic import TypeAdapter

from alethic_helpers.checker.document import check_document
from alethic_helpers.checker.report import CheckReport, Granted, Link
from alethic_helpers.flows.machine import listed
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.event import JobResult
from alethic_helpers.models.evidence import Checked, Evidence
from alethic_helpers.models.standing import Draft
from alethic_helpers.notation.claim_lines import SETUP, statements
from alethic_helpers.notation.markdown import find_displays, find_formulas
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.replies.drafts import one_line
from alethic_helpers.reports import counterexamples, trusted
from alethic_helpers.reports.evidence import Locator
from alethic_helpers.sessions.briefs import fill
from alethic_helpers.sessions.session import Session

REPORTED = 20  # refutations of one draft; later ones mostly follow from these


def check_draft(session: Session, text: str, claims: str | None, watch: dict[str, str]) -> JobResult:
    report, failure = _check(text, claims)
    locate = locator(session, text, report)
    refuted = [locate.refutation(link) for link in report.refuted]
    checked = Checked(
        evidence=_evidence(session, report, failure),
        refuted=refuted[:REPORTED],
        conditions=conditions_digest(claims or ""),
        assumed=trusted.for_reviewers(report, locate, text),
        unchecked=locate.names([link for link in report.steps if link.status == "unchecked"]),
        doubted=locate.names([link for link in report.steps if link.is_doubted]),
    )
    if refuted and not isinstance(session.journal.started.config, CheckConfig):
        problems = [f"{problem.line}: {problem.message}" for problem in report.problems if problem.line]
        values = {"refuted": listed(checked.refuted), "problems": listed(problems[:REPORTED])}
        checked.report = session.freeze(fill(session, "refutation.md", values) + "\n")

    if not watch:
        return JobResult(checked=checked)
    if failure and not (
        report.links or report.inline
    ):  # nothing is known of this draft, so any of them may be back
        return JobResult(checked=checked, returned=dict.fromkeys(watch, ""))
    # A formula that has moved into a sentence has not gone away.
    inline = "\n".join(f"$${formula.latex}$$" for formula in find_formulas(text) if not formula.is_display)
    settled = {link.fingerprint for link in report.steps if link.status in ("proved", "tested")}
    places = {
        link.fingerprint: ""
        for link in (*_check(inline, None)[0].links, *report.inline)
        if link.fingerprint not in settled
    }
    places |= {
        link.fingerprint: locate.name(link)
        for link in report.steps
        if link.status in ("assumed", "unchecked")
        # Naming a displayed premise mends the claims. A new `where b = 0` may only dodge the counterexample.
        or (link.status != "refuted" and watch.get(link.fingerprint) != checked.conditions)
    }
    return JobResult(checked=checked, returned={key: places[key] for key in watch if key in places})


def check_counterexample(session: Session, review: str) -> JobResult:
    """The reviewers are told to display only true statements there, so each is claimed as an identity."""
    from alethic_helpers.replies.reviews import parse_review
    from alethic_helpers.replies.verdicts import parse_verdict

    text = parse_verdict(review).reason or parse_review(review).counterexample
    claims = "\n".join(f"@{number} : identity" for number in range(1, len(find_displays(text)) + 1))
    report, failure = _check(text, claims or None)
    locate = locator(session, text, report)
    refuted = [locate.refutation(link) for link in report.refuted[:REPORTED]]
    evidence = _evidence(session, report, failure)
    if stated := counterexamples.claims_of(review):
        outcome = counterexamples.outcome(
            _check(counterexamples.DOCUMENT, stated)[0], session.journal.started.language
        )
        evidence.statement, evidence.witness = outcome.words, outcome.witness
        evidence.claims = session.freeze(stated)
        refuted += [outcome.fault] if outcome.fault else []
    return JobResult(checked=Checked(evidence=evidence, refuted=refuted))


def stored_report(session: Session, draft: Draft) -> CheckReport:
    if not draft.evidence or not draft.evidence.links:
        return CheckReport(())
    report = TypeAdapter(CheckReport).validate_json(session.frozen(draft.evidence.links))
    return report if any(link.rule for link in report.steps) else _with_fields(report)


def _with_fields(report: CheckReport) -> CheckReport:
    """A report of an earlier version has a link's rule, words and conditions only in its detail."""

    def read(link: Link) -> Link:
        if link.status in ("proved", "tested"):
            return replace(link, added=tuple(re.findall(r"(?:^|; )where ([^;]+)", link.detail)))
        rule, _, words = link.detail.partition(" ")
        return replace(link, rule=rule, words=words) if link.status == "assumed" or rule == "skip" else link

    return replace(report, links=tuple(map(read, report.links)), granted=Granted(report.rests_on.lets))


def locator(session: Session, text: str, report: CheckReport) -> Locator:
    started = session.journal.started
    is_transcript = isinstance(started.config, CheckConfig) and started.config.transcribe
    return Locator(report.links, Places(text, is_transcript=is_transcript), started.language)


def _check(text: str, claims: str | None, seconds: float | None = None) -> tuple[CheckReport, str | None]:
    """A checker that fails vetoes nothing. Its links are still listed where they can be."""
    try:
        if seconds:
            return check_document(text, claims, document_seconds=seconds), None
        return check_document(text, claims), None
    except Exception as error:
        report = _check(text, None)[0] if claims is not None else CheckReport(())
        return report, one_line(str(error) or type(error).__name__)


def conditions_digest(claims: str) -> str:
    granted = [line for line in statements(claims) if SETUP.match(line)] + re.findall(
        r"(?m)^\s*(?:symbol|function|sequence|operator|vector|matrix|constant|let)\b.*"
        r"|;\s*(?:where|for all|for some|order|constant)\b.*|^\s*L\d.*:\s*(?:given|suppose)\b|^\s*claim\s.*",
        claims,
    )
    return hashlib.sha256(repr(sorted("".join(line.split()) for line in granted)).encode()).hexdigest()[:16]


def _evidence(session: Session, report: CheckReport, failure: str | None) -> Evidence:
    links = session.freeze(json.dumps(report.as_data(), ensure_ascii=False))
    return Evidence(
        links=links,
        certificates=session.freeze(report.certificate_file) if report.certificates else None,
        counts={str(key): count for key, count in report.counts.items()},
        chain=None if failure else report.conclusion.chain,
        failure=failure,
    )
