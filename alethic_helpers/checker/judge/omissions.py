"""Looks for the earlier equations with which a step would hold, although its line does not name them."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.judge.asking import Asker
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
            or (finding.holds and set(finding.premises) <= set(used) and not finding.solves)
        )
        # A solution is put in for its unknown, so another equation for that would only clash with it.
        is_rival = solved and head_of(library.links[key], library.scope) in library.names_in(
            library.links_of(other, library.links[key].display)
        )
        if other not in used and other not in solved and not is_idle and not is_rival:
            found.append(other)
    return found
