"""Turns the findings into a report: words, labels, certificates, and the conclusion's chain."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from alethic_helpers.checker.certificates import certificate
from alethic_helpers.checker.claims.lines import ASSUMING, Claims, Ground, keyed_links
from alethic_helpers.checker.findings import Assumed, Finding, Proved, Refuted, Tested, Unchecked
from alethic_helpers.checker.granted import added, granted
from alethic_helpers.checker.latex import latex, statement_lines
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.report import (
    ANNOUNCED,
    UNMENTIONED,
    CheckReport,
    Conclusion,
    Counterexample,
    Link,
    Problem,
    Support,
    unchecked,
)
from alethic_helpers.notation.links import Display, RawLink


def report(
    displays: list[Display],
    inline: Sequence[RawLink],
    claims: Claims,
    found: Mapping[str, Finding],
    problems: Sequence[Problem],
) -> CheckReport:
    """`inline` are all links of the document's sentences, whether or not the claims mention them."""
    links, printed = keyed_links(displays), cache(latex)
    written = " ".join(link.formula for link in links.values())
    counted = {one.number: at for at, one in enumerate((one for one in displays if not one.is_inline), 1)}
    standing = {one for key in claims.conclusion if key in found for one in found[key].supposed}
    reached = _chain(claims, found)
    results, certificates = {}, []
    for key, link in links.items():
        finding, verdict = found[key], found[key].verdict
        witness = _public(verdict.witness, written) if isinstance(verdict, Refuted) else None
        reasons = _reasons(finding, bool(key in claims.steps and claims.steps[key].solves))
        words = f"{verdict.rule} {verdict.words}".strip() if isinstance(verdict, Assumed) else ""
        results[key] = Link(
            counted.get(link.display, 0),
            link.tag,
            int(link.label.rpartition("/")[2]) if link.is_inline else link.number,
            link.line,
            finding.status,
            str(witness or words or "; ".join(map(str, reasons))),
            link.formula,
            link.fingerprint,
            witness,
            link.label,
            tuple(
                links[other].label if other in links else other.removeprefix("let ")
                for other in _premises(key, claims, found)
            ),
            tuple(dict.fromkeys(map(printed, (*finding.declared, *finding.conditions)))),
            tuple(statement_lines(finding.statement)) if finding.statement else (),
            isinstance(verdict, Unchecked) and verdict.is_doubted,
            _rule(claims.steps.get(key), key in standing, link.is_inline and key in reached),
            claims.steps[key].reason if key in claims.steps else "",
            added(key, claims, found),
            reasons,
            verdict.theorems if isinstance(verdict, Tested) else (),
            link.is_inline,
        )
        if finding.statement:
            certificates.append(
                certificate(
                    link.label, finding.statement, verdict.steps if isinstance(verdict, Proved) else None
                )
            )
    support = Support(
        stated=bool(claims.conclusion),
        links=tuple(
            link
            for key, link in results.items()
            if key in reached and not found[key].holds and link.rule != "discharged"
        ),
        lets=tuple(let for key, let in claims.lets.items() if key in reached),
        uses_solves=any(found[key].solves for key in reached if key in found),
        ends=tuple(links[key].label for key in claims.conclusion if key in links),
    )
    ordered = tuple(sorted([*claims.problems, *problems], key=lambda problem: problem.line or 0))
    judged = {link.label: link for link in results.values() if link.is_inline}
    sentences = {link.label: unchecked(link, UNMENTIONED) for link in inline} | judged
    return CheckReport(
        tuple(link for link in results.values() if not link.is_inline),
        ordered,
        support,
        _with_line(_conclusion(claims, results, reached, links, standing), found.get(ANNOUNCED)),
        tuple(certificates),
        granted(claims, found, {problem.line for problem in problems}),
        tuple(sorted(sentences.values(), key=lambda link: link.line)),
    )


def _rule(step: Ground | None, is_standing: bool, is_needed: bool) -> str:
    """A supposition with a scope is nothing to trust, unless the conclusion still stands under it."""
    if not step:
        return "broken" if is_needed else ""
    return "discharged" if step.until and step.rule == "suppose" and not is_standing else step.rule


def _reasons(finding: Finding, solves: bool) -> tuple[Reason, ...]:
    verdict = finding.verdict
    if isinstance(verdict, Unchecked):
        return (verdict.reason,)
    if not finding.holds:
        return ()
    how = [reason("a_solution")] if solves else [verdict.how] if isinstance(verdict, Tested) else []
    how += (
        [reason("by_theorem", name=reason(one)) for one in verdict.theorems]
        if isinstance(verdict, Tested)
        else []
    )
    where = [reason("where", condition=one) for one in finding.where]
    return (*how, *where, *[reason("rests_on_solution")] * (finding.solves and not solves))


def _public(witness: Counterexample, written: str) -> Counterexample:
    """A name that only the claims file has could carry its words to a reader who must not see them."""

    def is_public(name: str) -> bool:
        words = re.findall(
            r"[^\W\d_]{2,}|[^\x00-\x7f]",
            re.sub(r"\binf\b|\bmod\b|°|undefined|\\(?:cdot|frac|sqrt)", "", name),
        )
        return all(word in written for word in words)

    left, right = (
        side if witness.kind != "values" or is_public(side) else "another operator"
        for side in (witness.left, witness.right)
    )
    return replace(
        witness, point=tuple(pair for pair in witness.point if is_public(pair[0])), left=left, right=right
    )


def _premises(key: str, claims: Claims, found: Mapping[str, Finding]) -> tuple[str, ...]:
    finding, step = found[key], claims.steps.get(key)
    is_named = step and step.rule not in ASSUMING and not finding.holds
    return tuple(dict.fromkeys((*step.solves, *step.premises))) if step and is_named else finding.premises


def _chain(claims: Claims, found: Mapping[str, Finding]) -> set[str]:
    reached, waiting = set(), list(claims.conclusion)
    while waiting:
        key = waiting.pop()
        if key not in reached:
            reached.add(key)
            waiting += _premises(key, claims, found) if key in found else ()
    return reached


def _conclusion(
    claims: Claims,
    results: Mapping[str, Link],
    reached: set[str],
    links: Mapping[str, RawLink],
    standing: set[str],
) -> Conclusion:
    if not claims.conclusion:
        return Conclusion()
    stated = [
        key for key in claims.conclusion if key not in links or links[key].role != "condition"
    ] or claims.conclusion
    assumed = {
        key
        for key in stated
        if key in results
        and results[key].status == "assumed"
        and not _is_worked_on(key, stated, claims, links, results)
    }
    breaks = [
        link.label
        for key, link in results.items()
        if key in assumed or key in standing or (key in reached and link.status in ("unchecked", "refuted"))
    ]
    breaks += [let.name for key, let in claims.lets.items() if key in stated]
    is_tested = any(link.status == "tested" for key, link in results.items() if key in reached)
    return Conclusion("broken" if breaks else "tested" if is_tested else "proved", tuple(breaks))


def _with_line(conclusion: Conclusion, line: Finding | None) -> Conclusion:
    if not line or not isinstance(line.verdict, Unchecked):
        return conclusion
    return Conclusion(
        "broken", (*conclusion.breaks, ANNOUNCED), str(dict(line.verdict.reason.facts).get("formula", ""))
    )


def _is_worked_on(
    key: str, stated: Sequence[str], claims: Claims, links: Mapping[str, RawLink], results: Mapping[str, Link]
) -> bool:
    """Whether an assumed link of the conclusion only names something, or only begins a chain that goes on from other premises."""
    others = [
        one
        for one in stated
        if one in links and links[one].display == links[key].display and results[one].status != "assumed"
    ]
    if claims.steps[key].rule == "define":
        return any(one in results and results[one].status != "assumed" for one in stated)
    later = [one for one in others if int(one) > int(key) and links[one].chain == links[key].chain]
    return any(set(results[one].premises) - {links[key].label} for one in later)
