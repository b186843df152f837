"""The order in which links are judged, and the findings that need no mathematics."""

from __future__ import annotations

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from alethic_helpers.checker.claims.lines import ASSUMING, Claims
from alethic_helpers.checker.findings import Finding, Unchecked
from alethic_helpers.checker.reasons import reason
from alethic_helpers.notation.links import RawLink


def plan(links: Mapping[str, RawLink], claims: Claims) -> tuple[list[str], dict[str, Finding]]:
    """The links to judge, each after those that it names; and the findings for the rest."""
    settled: dict[str, Finding] = {}
    for key, link in links.items():
        step = claims.steps.get(key)
        if not step:
            settled[key] = Finding(Unchecked(reason("uncovered", label=link.label)))
        elif step.rule == "broken":
            settled[key] = Finding(Unchecked(reason("broken_line", line=step.line)))
    named = {
        key: [other for other in (*step.premises, *step.solves) if other in links]
        for key, step in claims.steps.items()
        if key not in settled and step.rule not in ASSUMING and (step.rule != "skip" or step.premises)
    }
    while True:
        try:
            TopologicalSorter(named).prepare()
            break
        except CycleError as error:
            for key in set(error.args[1]):
                circle = " → ".join(links[one].label for one in error.args[1][::-1][:12])
                settled[key] = Finding(Unchecked(reason("circular", circle=circle)), fault=reason("a_circle"))
                del named[key]
    # Assumptions come first, since a display may use a definition that it gives further on.
    order = dict.fromkeys(key for key in links if key not in settled and key not in named)
    for key in sorted(named, key=int):
        stack = [key]
        while stack:
            waiting = next(
                (other for other in named[stack[-1]] if other in named and other not in order), None
            )
            if waiting:
                stack.append(waiting)
            else:
                order[stack.pop()] = None
    return list(order), settled


def blocked(
    key: str, links: Mapping[str, RawLink], claims: Claims, found: Mapping[str, Finding]
) -> Finding | None:
    """The finding for a link that names a refuted one, or one that rests on a refuted one."""
    step = claims.steps[key]
    named = (*step.premises, *step.solves)
    for other in named:
        finding = found.get(other)
        if finding and (finding.status == "refuted" or finding.fault):
            fault = finding.fault or reason("a_refuted_link", label=links[other].label)
            return Finding(Unchecked(reason("rests_on", fault=fault)), premises=named, fault=fault)
    return None
