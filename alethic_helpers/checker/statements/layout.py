"""What the layout of a display says about its links: which are hypotheses, and which are only part of a formula."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import zip_longest

from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.notation.links import Display, RawLink
from alethic_helpers.notation.segments import ORDERS

# These say what a law is about, or that a constant exists. They limit no variable.
_NO_LIMIT = re.compile(r"\\text\{\W*(?:for an? [A-Za-z -]+|as [A-Za-z ]+|for some[^}]*)\}")


def apply_layout(library: Library) -> None:
    for display, following in zip_longest(library.displays, library.displays[1:]):
        _add_hypotheses(library, display)
        if display.links and following and following.goes_on:
            library.give_up(display.links[-1], reason("split_formula"))
        if following and following.links and (following.goes_on or display.breaks_off) and display.links:
            library.give_up(following.links[0], reason("split_formula"))


def side_conditions(library: Library, link: RawLink) -> tuple[str, ...]:
    if link.role == "condition":
        return ()
    written = library.displays[link.display - 1].conditions if link.label else link.restricted_by
    return tuple(latex for latex in written if not _NO_LIMIT.match(latex))


def _add_hypotheses(library: Library, display: Display) -> None:
    """One line for a whole display speaks of the statement, and not of each part of it alone."""
    steps, keys = library.claims.steps, library.in_display.get(display.number, [])
    antecedents = [link for link in display.links if link.role == "antecedent"]
    explaining = [link for link in display.links if link.explains and not link.role]
    for key, link in zip(keys, display.links, strict=True):
        step = steps.get(key)
        if not step or not step.whole_display or link.role == "condition" or link.explains:
            continue
        found: list[RawLink] = []
        if step.rule == "identity":
            found = [one for one in explaining if steps.get(keys[one.number - 1]) == step]
            found += [one for one in antecedents if one.chain > link.chain and one.is_after_arrow]
        elif step.rule in ("given", "suppose") and link.role != "antecedent":
            found = [one for one in antecedents if is_case(one)]
        if found:
            steps[key] = replace(step, where=(*step.where, *(one.formula for one in found[:8])))
    for link in explaining:
        step = steps.get(keys[link.number - 1])
        if step and step.rule == "identity" and step.whole_display:
            link.role = "antecedent"


def is_case(link: RawLink) -> bool:
    """`x > 0` or `x = 0` before an arrow is a hypothesis; a law there is a fact that the rest follows from."""
    return link.relation in ORDERS or not any(token.lstrip("\\").isalpha() for token in link.right)
