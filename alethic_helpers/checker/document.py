"""The checker's one entry. This process loads no mathematics: a worker does that."""

from __future__ import annotations

from collections.abc import Callable

from alethic_helpers.checker.report import ANNOUNCED, UNMENTIONED, CheckReport, Problem, unchecked
from alethic_helpers.notation.inline import read_inline
from alethic_helpers.notation.links import read_displays
from alethic_helpers.textfiles import MAX_OUTPUT, too_large, unix_lines

NO_CLAIMS = (
    "There is no claims file, so nothing was checked. Write one that declares each symbol, such as "
    "`symbol m : positive [kg]`, and gives each equation a reason, such as `1 : given Newton's second law` "
    "or `2 : from 1`."
)
NO_LINKS = (
    "The document has no displayed equation. Only LaTeX is checked: in $$...$$, \\[...\\] or an equation environment, "
    "or in $...$ where the claims point at its line, as in `L7 : follows`."
)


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
    inline = [link for display in read_inline(document) for link in display.links]
    if not text.strip() or not (listed or "L" in text):
        why = NO_CLAIMS if listed or (inline and not text.strip()) else NO_LINKS
        return CheckReport(
            tuple(unchecked(link, "no claims file") for link in listed),
            (Problem(None, why),),
            inline=tuple(unchecked(link, "no claims file") for link in inline),
        )

    # Not needed merely to list the links, which must stay as quick as any other step of a session.
    from alethic_helpers.checker.claims.lines import keyed_links
    from alethic_helpers.checker.claims.order import plan
    from alethic_helpers.checker.claims.sentences import read_claims
    from alethic_helpers.checker.process.supervisor import supervise
    from alethic_helpers.checker.process.worker import Job
    from alethic_helpers.checker.reporting import report
    from alethic_helpers.notation.conclusion_line import conclusion_span

    displays, parsed = read_claims(document, text, displays)
    links = keyed_links(displays)
    if not links:
        return CheckReport(
            (),
            (*parsed.problems, Problem(None, NO_LINKS)),
            inline=tuple(unchecked(link, UNMENTIONED) for link in inline),
        )
    keys, settled = plan(links, parsed)
    keys += [ANNOUNCED] if parsed.conclusion and conclusion_span(document) else []
    done = len(settled)

    def on_link() -> None:
        nonlocal done
        done += 1
        if progress and done <= len(links):
            progress(done, len(links))

    found, problems = supervise(Job(document, text, keys, settled, link_seconds), document_seconds, on_link)
    return report(displays, inline, parsed, found, problems)


def _bounded(text: str, what: str) -> str:
    if len(text) > MAX_OUTPUT or len(text.encode(errors="replace")) > MAX_OUTPUT:
        raise too_large(what, MAX_OUTPUT)
    return unix_lines(text.removeprefix("\ufeff"))
