"""Checks a document against its claims. This process never loads SymPy: a worker does the mathematics."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from alethic_helpers.checker.report import CheckReport, Link, Problem, Support
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.notation.links import RawLink, read_displays
from alethic_helpers.textfiles import MAX_OUTPUT, too_large, unix_lines

if TYPE_CHECKING:
    from alethic_helpers.checks.claims import Claims

NO_CLAIMS = (
    "There is no claims file, so nothing was checked. Write one that declares each symbol, such as "
    "`symbol m : positive [kg]`, and gives each equation a reason, such as `1 : given Newton's second law` "
    "or `2 : from 1`."
)
NO_LINKS = "The document has no displayed equation. Only LaTeX in $$...$$, \\[...\\] or an equation environment is checked."


def check_document(
    document: str,
    claims: str | None,
    *,
    link_seconds: float = 10,
    document_seconds: float = 90,
    progress: Callable[[int, int], None] | None = None,
) -> CheckReport:
    """`progress` is called with the number of links that are done, and the number in all."""
    document, text = _bounded(document, "The document"), _bounded(claims or "", "The claims file")
    displays = read_displays(document)
    listed = [link for display in displays for link in display.links]
    if not listed:
        return CheckReport((), (Problem(None, NO_LINKS),))
    if not text.strip():
        return CheckReport(
            tuple(_link(link, unchecked("no claims file"), "") for link in listed),
            (Problem(None, NO_CLAIMS),),
        )

    # Not needed merely to list the links, which must stay as quick as any other step of a session.
    from alethic_helpers.checks.claims import keyed_links, parse_claims
    from alethic_helpers.checks.plan import plan
    from alethic_helpers.checks.supervisor import supervise
    from alethic_helpers.checks.worker import Job

    links = keyed_links(displays)
    parsed = parse_claims(text, displays)
    keys, settled = plan(links, parsed)
    done = len(settled)

    def on_link() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, len(links))

    outcomes, problems = supervise(
        Job(document, text, keys, settled, link_seconds), document_seconds, on_link
    )
    written = " ".join(link.formula for link in links.values())
    results = {key: _link(link, outcomes[key], written) for key, link in links.items()}
    problems = sorted([*parsed.problems, *problems], key=lambda problem: problem.line or 0)
    return CheckReport(tuple(results.values()), tuple(problems), _support(parsed, outcomes, results))


def _bounded(text: str, what: str) -> str:
    if len(text) > MAX_OUTPUT or len(text.encode(errors="replace")) > MAX_OUTPUT:
        raise too_large(what, MAX_OUTPUT)
    return unix_lines(text.removeprefix("\ufeff"))


def _link(link: RawLink, outcome: Outcome, written: str) -> Link:
    detail, found = outcome.detail, outcome.counterexample
    if found:
        # A name that only the claims file has could carry its words to a reader who must not see them.
        def is_public(name: str) -> bool:
            words = re.findall(r"[^\W\d_]{2,}|[^\x00-\x7f]", name)
            return all(word in written for word in words)

        sides = {
            side: text
            if found.kind == "dimensions" or is_public(re.sub(r"\binf\b", "", text))
            else "another operator"
            for side, text in (("left", found.left), ("right", found.right))
        }
        found = replace(
            found,
            point=tuple(pair for pair in found.point if is_public(pair[0])),
            left=sides["left"],
            right=sides["right"],
        )
        detail = str(found)
    elif outcome.holds:
        notes = [detail, *(f"where {latex}" for _, latex in outcome.conditions)]
        if outcome.solves and "solution" not in detail:
            notes.append("rests on a solution that may not be the only one")
        detail = "; ".join(filter(None, notes))
    return Link(
        link.display,
        link.tag,
        link.number,
        link.line,
        outcome.status,
        detail,
        link.formula,
        link.fingerprint,
        found,
        link.label,
    )


def _support(claims: Claims, outcomes: Mapping[str, Outcome], results: Mapping[str, Link]) -> Support:
    from alethic_helpers.checks.claims import ASSUMING

    reached, waiting = set(), list(claims.conclusion)
    while waiting:
        key = waiting.pop()
        if key not in reached:
            reached.add(key)
            step = claims.steps.get(key)
            waiting += outcomes[key].premises if key in outcomes else ()
            if step and step.rule not in ASSUMING and not outcomes[key].holds:
                waiting += (*step.premises, *step.solves)
    return Support(
        stated=bool(claims.conclusion),
        links=tuple(link for key, link in results.items() if key in reached and not outcomes[key].holds),
        lets=tuple(let for key, let in claims.lets.items() if key in reached),
        uses_solves=any(outcomes[key].solves for key in reached if key in outcomes),
    )
