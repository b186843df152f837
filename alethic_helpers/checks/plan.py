"""The order in which links are checked, and the statuses that need no mathematics."""

from __future__ import annotations

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from alethic_helpers.checks.claims import ASSUMING, Claims
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.notation.links import RawLink


def plan(links: Mapping[str, RawLink], claims: Claims) -> tuple[list[str], dict[str, Outcome]]:
    """The links to check, each after those that it names; and the outcomes of the rest."""
    settled: dict[str, Outcome] = {}
    for key in links:
        step = claims.steps.get(key)
        if not step:
            settled[key] = unchecked("no line of the claims covers it")
        elif step.rule == "skip":
            settled[key] = unchecked(f"skip {step.reason}".strip())
        elif step.rule == "broken":
            settled[key] = unchecked(f"line {step.line} of the claims cannot be used")
    named = {
        key: [other for other in (*step.premises, *step.solves) if other in links]
        for key, step in claims.steps.items()
        if key not in settled and step.rule not in ASSUMING
    }
    while True:
        try:
            TopologicalSorter(named).prepare()
            break
        except CycleError as error:
            for key in set(error.args[1]):
                settled[key] = Outcome("unchecked", "it rests on itself", fault="a circular argument")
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
    key: str, links: Mapping[str, RawLink], claims: Claims, outcomes: Mapping[str, Outcome]
) -> Outcome | None:
    """The outcome of a link that names a refuted one, or one that rests on a refuted one."""
    step = claims.steps[key]
    named = (*step.premises, *step.solves)
    for other in named:
        outcome = outcomes.get(other)
        if outcome and (outcome.status == "refuted" or outcome.fault):
            fault = outcome.fault or f"{links[other].label}, which is refuted"
            return Outcome("unchecked", f"it rests on {fault}", premises=named, fault=fault)
    return None
