"""Looks for the earlier equations with which a step would hold, although its line does not name them."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.claims.lines import ASSUMING
from alethic_helpers.checker.judge.asking import Asker
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.meanings import reached
from alethic_helpers.checker.statements.ranges import Ranges
from alethic_helpers.checker.syntax.usage import head_of

_LOOK_BACK = 80
_SINGLES = 10
_TOGETHER = 14


def omitted(key: str, request: Request, asker: Asker) -> Reason | None:
    library, display = asker.library, request.goal.display
    used = [other for cited in request.cited for other in cited.keys]
    present = library.names_in([request.goal, *(cited.link for cited in request.cited)])
    names = {
        other: library.names_in(library.links_of(other, display)) for other in _candidates(key, used, asker)
    }
    figure = set(library.scope.kept.get("measures", ()))  # its lengths and angles all bear on each other
    near = sorted(
        (other for other in names if names[other] & present or (names[other] & figure and present & figure)),
        key=lambda other: len(names[other] - present),
    )

    def holds_with(group: list[str]) -> bool:
        cited = asker.usable(group, request.goal)[0]
        defining = asker.premises.definitions(
            key, [one.link for one in cited], [*used, *library.claims.steps[key].solves]
        )
        more = asker.usable([*group, *defining], request.goal)[0]
        return bool(cited) and asker.ask(replace(request, cited=(*request.cited, *more))).is_plausible

    inside = [other for other in near if names[other] <= present]
    # Two equations that share a further name may together say something about the step's own.
    linked = [
        one
        for one in near
        if all(any(name in names[o] for o in names if o != one) for name in names[one] - present)
    ]
    further = [
        one for one in names if one in linked or any(names[one] & (names[o] - present) for o in linked)
    ]
    trusted = [one for one in further if one not in asker.found or not asker.found[one].holds]
    basic = [one for one in near if asker.scopes.is_basic(one)] if present & figure else []
    groups = [[other] for other in near[:_SINGLES]] + [
        group[:_TOGETHER] for group in (inside, linked, trusted, further, basic) if group[1:]
    ]
    for group in map(list, dict.fromkeys(map(tuple, groups))):
        if holds_with(group):
            for other in reversed(group[:]) if group[1:] else ():
                rest = [one for one in group if one != other]
                group = rest if holds_with(rest) else group
            labels = ", ".join(
                library.label(other) for other in sorted(group, key=lambda one: (len(one), one))
            )
            return reason("omits", labels=labels)
    return None


def withheld(key: str, request: Request, asker: Asker) -> Reason | None:
    """Something that a reader knows at this place, and that the step could not be given."""
    present = asker.library.names_in([request.goal, *(cited.link for cited in request.cited)])
    reasons = (lost(key, request, present, asker) for lost in (_lost_part, _lost_bound, _lost_hypothesis))
    return next(filter(None, reasons), None)


def _lost_part(key: str, request: Request, present: set[str], asker: Asker) -> Reason | None:
    library, meanings, display = asker.library, asker.scopes.meanings, asker.library.links[key].display
    for name in sorted(present):
        parts = [one for one in meanings.giving(name, display) if one in library.definitions]
        if ended := [one for one in parts if not asker.scopes.is_known(one, key)]:
            return reason("defined_inside", name=shown(name), label=library.label(ended[0]))
        if parts and meanings.is_pieced(name, display):
            return reason("defined_anew", name=shown(name))
    return None


def _lost_bound(key: str, request: Request, present: set[str], asker: Asker) -> Reason | None:
    """`symbol b : positive, b < a` says something of a, too."""
    others = sorted(reached(present, asker.scopes.meanings.declared) - present)
    bounds = Ranges(asker.library, {}).of_variables(others)
    if bounds and asker.ask(replace(request, conditions=(*request.conditions, *bounds))).is_plausible:
        return reason("declared_elsewhere", name=shown(others[0]))
    return None


def _lost_hypothesis(key: str, request: Request, present: set[str], asker: Asker) -> Reason | None:
    library, scopes, steps = asker.library, asker.scopes, asker.library.claims.steps
    link, used = library.links[key], {other for cited in request.cited for other in cited.keys}
    assumed = [
        one
        for one, other in library.links.items()
        if one in steps and steps[one].rule in ASSUMING and (int(one) < int(key) or other.line == link.line)
    ]
    is_open, later = steps[key].is_open or steps[key].method, []
    if (
        is_open
        and present
        and (lost := [line for line, at in library.claims.lost.items() if at <= link.line])
    ):
        return reason("lost_hypothesis", line=lost[0])
    for one in scopes.near(assumed, present, link.display):
        label, rule = library.label(one), steps[one].rule
        if one in used:
            if rule == "suppose" and steps[one].general:
                return reason("supposed_for_all", label=label)
        elif int(one) > int(key):
            later += [one] if is_open else []
        elif rule == "given" and not scopes.is_known(one, key):
            return reason("given_inside", label=label)
        elif (
            is_open and (rule == "given" or one in scopes.active(key)) and scopes.meanings.is_stale(one, key)
        ):
            return reason("two_meanings", label=label)
    for group in dict.fromkeys([*((one,) for one in later[:_SINGLES]), tuple(later)]):
        more = asker.usable(group, request.goal)[0]
        if more and asker.ask(replace(request, cited=(*request.cited, *more))).is_plausible:
            return reason("stated_later", labels=", ".join(map(library.label, group)))
    return None


def _candidates(key: str, used: list[str], asker: Asker) -> list[str]:
    """Nearest first. What follows from the named premises adds nothing, and nor does what rests on a slip."""
    library, found = asker.library, []
    solved = library.claims.steps[key].solves
    for other in (*map(str, range(int(key) - 1, max(-1, int(key) - _LOOK_BACK), -1)), *library.claims.lets):
        finding = asker.found.get(other)
        is_idle = finding and (
            finding.status == "refuted"
            or finding.fault
            or not asker.scopes.is_known(other, key)
            or asker.scopes.meanings.is_stale(other, key)
            or (finding.holds and set(finding.premises) <= set(used) and not finding.solves)
        )
        # A solution is put in for its unknown, so another equation for that would only clash with it.
        is_rival = solved and head_of(library.links[key], library.scope) in library.names_in(
            library.links_of(other, library.links[key].display)
        )
        if other not in used and other not in solved and not is_idle and not is_rival:
            found.append(other)
    return found
