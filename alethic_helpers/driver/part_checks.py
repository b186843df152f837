"""Runs the step checker once on a long work, and hands each part its own share of the findings."""

from __future__ import annotations

import dataclasses

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.driver.checking import REPORTED, _check, _evidence, locator
from alethic_helpers.long_work.claims import joined
from alethic_helpers.models.event import JobResult
from alethic_helpers.models.evidence import Checked, Evidence
from alethic_helpers.models.standing import Standing
from alethic_helpers.notation.equations import Equations
from alethic_helpers.reports import trusted
from alethic_helpers.sessions.session import Session

PART_SECONDS = 90
MAX_SECONDS = 480  # the orchestrator waits ten minutes for a command


def check_parts(session: Session, text: str, standing: Standing) -> JobResult:
    plan, equations = session.journal.started.plan, Equations(text)
    assert plan
    displays = [equations.within(part.first, part.last) for part in plan.parts]
    digests = [standing.shared_claims, *(result.draft.claims for result in standing.parts)]
    shared, *own = (session.frozen(digest) if digest else "" for digest in digests)
    claims = joined(equations, shared, list(zip(displays, own, strict=True))) if any(own) else None
    report, failure = _check(text, claims, min(MAX_SECONDS, PART_SECONDS * len(plan.parts)))
    locate, parts = locator(session, text, report), []
    for numbers in displays:
        share = CheckReport(
            tuple(link for link in report.links if link.display in numbers), granted=report.granted
        )
        counts = {str(status): count for status, count in share.counts.items()}
        parts.append(
            Checked(
                evidence=Evidence(counts=counts, failure=failure),
                refuted=[locate.refutation(link) for link in share.refuted[:REPORTED]],
                assumed=trusted.for_reviewers(share, locate, text),
                unchecked=locate.names([link for link in share.links if link.status == "unchecked"]),
                doubted=locate.names([link for link in share.links if link.is_doubted]),
            )
        )
    chosen = {number for numbers in displays for number in numbers}
    report = dataclasses.replace(report, links=tuple(link for link in report.links if link.display in chosen))
    return JobResult(
        text=session.freeze(claims) if claims else None,
        checked=Checked(evidence=_evidence(session, report, failure)),
        parts=parts,
    )
