"""Looks for the earlier equations with which a step would hold, although its line does not name them."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.claims.lines import ASSUMING
from alethic_helpers.checker.judge.asking import Asker
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.statements.building import Request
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
    reached = [
        one for one in names if one in linked or any(names[one] & (names[o] - present) for o in linked)
    ]
    trusted = [one for one in reached if one not in asker.found or not asker.found[one].holds]
    basic = [one for one in near if asker.scopes.is_basic(one)] if present & figure else []
    groups = [[other] for other in near[:_SINGLES]] + [
        group[:_TOGETHER] for group in (inside, linked, trusted, reached, basic) if group[1:]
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
    library, scopes, steps = asker.library, asker.scopes, asker.library.claims.steps
    link, used = library.links[key], [other for cited in request.cited for other in cited.keys]
    present = library.names_in([request.goal, *(cited.link for cited in request.cited)])
    for name in sorted(present):
        parts = [one for one in scopes.meanings.giving(name, link.display) if one in library.definitions]
        if ended := [one for one in parts if not scopes.is_known(one, key)]:
            return reason("defined_inside", name=shown(name), label=library.label(ended[0]))
    if general := [
        one for one in used if one in steps and steps[one].rule == "suppose" and steps[one].general
    ]:
        return reason("supposed_for_all", label=library.label(general[0]))
    if not (steps[key].is_open or steps[key].method):
        return None
    assumed = [
        one
        for one, other in library.links.items()
        if one in steps and steps[one].rule in ASSUMING and (int(one) < int(key) or other.line == link.line)
    ]
    near = [one for one in scopes.near(assumed, present, link.display) if one not in used]
    hypotheses = [one for one in near if steps[one].rule == "given" or one in scopes.active(key)]
    if stale := [one for one in hypotheses if scopes.meanings.is_stale(one, key)]:
        return reason("two_meanings", label=library.label(stale[0]))
    # A hypothesis of a case that has ended, or one that comes later in the sentence.
    further = [
        one for one in near if int(one) > int(key) or (one in hypotheses and not scopes.is_known(one, key))
    ]
    for group in dict.fromkeys([*((one,) for one in further[:_SINGLES]), tuple(further)]) if further else ():
        more = asker.usable(group, request.goal)[0]
        if more and asker.ask(replace(request, cited=(*request.cited, *more))).is_plausible:
            return reason("not_in_force", labels=", ".join(map(library.label, group)))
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
