"""Whether values and derivatives at a point belong to a whole function that meets the premises.

Only then is a failure at that point a witness.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.kernel.definitions import derivative
from alethic_helpers.checker.kernel.polynomials import Ring
from alethic_helpers.checker.kernel.proofs import Statement, start
from alethic_helpers.checker.kernel.terms import ZERO, Rejected, Term, gap, variable
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.search.instances import calls_in, tidy
from alethic_helpers.checker.trees import EVALUATED, KINKS, find, names, rational, relations, replaced

_SIGNED = frozenset(("positive", "negative", "nonnegative", "nonzero"))
_PLACE = variable("#value")


def loose_end(
    goal: Term,
    facts: Sequence[Term],
    generals: Sequence[Term],
    sorts: Mapping[str, str],
    kinds: Mapping[str, str],
) -> Reason | None:
    calls = calls_in(goal, *facts)
    laws = [one for one in generals if one.args[2].op == "eq"]
    bounds = [one for one in generals if one not in laws]
    for name in sorted({call.name for call in (*calls, *find("call", *generals))}):
        if any(call.name == name and _is_no_plain_value(call, kinds[name]) for call in calls):
            return reason("function_everywhere", name=name)
        places = list(dict.fromkeys(tuple(map(tidy, call.args)) for call in calls if call.name == name))
        own, limits = ([one for one in group if name in names(one.args[2])] for group in (laws, bounds))
        if "integer" in kinds[name] and any(one.args[2].args[0].op != "call" for one in own):
            return reason("function_everywhere", name=name)  # its later terms must be whole too
        has_gap = "nonzero" in kinds[name] or any(one.args[2].op == "ne" for one in limits)
        if (
            len(places) > 2
            and own
            and _SIGNED & set(kinds[name].split())
            and any(len(calls_in(one.args[2])) > 2 for one in own)
        ):
            return reason("function_everywhere", name=name)  # its sign may rule out one of two modes
        if len(places) > 1 and (own or has_gap) and not _is_one_run(places, own, sorts):
            return reason("function_at_several_points", name=name)
        # A bound that holds everywhere can say much, as f'' = -kf with f > 0 does of k. A wrong equation for f is still wrong.
        is_local = (
            name in names(goal)
            or (not (limits or _is_bare(goal) or find(KINKS, goal)) and bool(calls_in(goal)))
        ) and all(one.op == "eq" for one in relations(goal))
        is_plain = all(_is_plain_range(one, name) for one in limits)
        if not is_plain or (
            own
            and (limits or (_SIGNED & set(kinds[name].split()) and "complex" not in kinds[name]))
            and not (is_local or _is_defined_by(own, name))
        ):
            return reason("function_everywhere", name=name)
    return reason("general_inequality") if any(not find("call", one.args[2]) for one in bounds) else None


def far_consequence(statement: Statement) -> Reason | None:
    """That `e^f = 1 + ax` holds on the whole line forces a = 0, and no single point can see it.

    What follows in that way is bare: a bound, or that something vanishes or stays as it is.
    """
    laws = [one for one in statement.premises if one.op == "all" and one.args[2].op == "eq"]
    goals = relations(statement.goal)
    if not all(map(_is_bare, goals)):
        laws = [one for one in laws if len(calls_in(one.args[2])) > 1 and all(map(_is_one_value, goals))]
    for law in laws:
        calls = find("call", law.args[2])
        is_limited = any(statement.functions.get(call.name) not in ("real", "complex") for call in calls)
        is_shared = (
            any(len(call.args) > 1 and any(call.orders) for call in calls)
            and len(laws) > 1
            and any(ZERO in one.args or one.op != "eq" for one in goals)
        )
        slopes = (
            one
            for one in find("mul", law.args[2])
            if any(arg.op == "call" and any(arg.orders) for arg in one.args)
        )
        may_be_singular = any(
            not find("call", arg) and not arg.free.isdisjoint(law.args[0].free)
            for one in slopes
            for arg in one.args
        )
        if (
            is_limited
            or is_shared
            or may_be_singular
            or find(KINKS, law.args[2])
            or _degree(gap(law.args[2])) > 1
        ):
            return reason("function_everywhere", name=calls[0].name if calls else min(law.args[0].free))
    return None


def _is_bare(relation: Term) -> bool:
    kinds = {side.op for side in relation.args if side is not ZERO}
    if (
        ZERO not in relation.args
        and relation.op == "eq"
        and any(side.args[1:] and any(side.orders) for side in relation.args)
    ):
        return False  # as a Maxwell relation
    return relation.op in ("lt", "le") or (len(kinds) == 1 and kinds <= {"var", "call", "sin"})


def _is_one_value(relation: Term) -> bool:
    return relation.args[0].op == "call" and not relation.args[0].free and not find("call", relation.args[1])


def _degree(term: Term) -> int:
    """In the unknown functions; 2 stands for anything that is not linear."""
    if term.op == "call":
        return 1
    degrees = [_degree(arg) for arg in term.args]
    if term.op in ("add", "neg", "diff") or (term.op == "div" and not degrees[1]):
        return max(degrees)
    return sum(degrees) if term.op == "mul" else 2 * any(degrees)


def has_narrow_range(statement: Statement) -> bool:
    if not any(any(call.orders) for call in find("call", statement.goal)):
        return False
    return any(_is_narrow(one, statement) for one in statement.premises if one.op == "all")


def _is_narrow(law: Term, statement: Statement) -> bool:
    """Unless each closed guard bounds a variable itself, and its two ends are known to differ."""
    own = set(law.args[0].args)
    guards = [one.args for one in law.args[1].args if one.op == "le"]
    if any(own.isdisjoint(sides) for sides in guards):
        return True
    widths = [
        Term("lt", low, high)
        for low, name in guards
        for other, high in guards
        if name is other and name in own
    ]
    with suppress(Rejected):
        context = start(replace(statement, premises=()), Ring(20_000)) if widths else None
        return not all(context and context.holds(one) for one in widths)
    return True


def _is_no_plain_value(call: Term, kind: str) -> bool:
    """Its place is only estimated, or it is the slope of something whole."""
    return bool(find(EVALUATED, *call.args)) or ("integer" in kind and any(call.orders))


def _is_one_run(places: Sequence[tuple[Term, ...]], laws: Sequence[Term], sorts: Mapping[str, str]) -> bool:
    """Neighbouring terms of a recurrence."""
    if len(laws) == 1 and sorts[min(laws[0].args[0].free)] == "integer":
        own, general = (
            [call.args[0] for call in calls_in(laws[0].args[2])],
            [one[0] for one in places if one[0].free],
        )
        gaps = [rational(tidy(pair[0] - pair[1])) for pair in (own, general) if len(pair) == 2]
        spans = [abs(gap) if gap else 0 for gap in gaps]
        takes_each = all(rational(tidy(one - variable(min(one.free)))) is not None for one in general)
        if len(spans) == 2 and spans[0] == spans[1] > len(places) - 2 and takes_each:
            return True  # one step of a rule with two terms, some of whose starts are free
    shifts = [
        rational(tidy(place[0] - places[0][0])) if place[1:] == places[0][1:] else None for place in places
    ]
    steps = [shift for shift in shifts if shift is not None and shift.denominator == 1]
    is_recurrence = bool(laws) and all(sorts[name] == "integer" for law in laws for name in law.args[0].free)
    return is_recurrence and len(steps) == len(places) == max(steps) - min(steps) + 1


def _is_plain_range(bound: Term, name: str) -> bool:
    """As v(t) < c: one value of the function, between constants."""
    calls = find("call", bound.args[2])
    return (
        len(calls) == 1
        and calls[0] in bound.args[2].args
        and not any(calls[0].orders)
        and all(side is calls[0] or side.free.isdisjoint(bound.args[0].free) for side in bound.args[2].args)
    )


def _is_defined_by(laws: Sequence[Term], name: str) -> bool:
    """Whether no law has a derivative of it, or two of its values."""
    return all(
        len(own := [c for c in calls_in(law.args[2]) if c.name == name]) == 1 and not any(own[0].orders)
        for law in laws
    )


def regularity(
    instances: Sequence[Term], facts: Sequence[Term], goal: Term, kinds: Mapping[str, str]
) -> list[tuple[Term, ...]]:
    """Of each group, one term must not be zero. Then each law can be solved near the point, and no bound is touched."""
    calls = find("call", goal, *facts)
    has_slopes = {call.name for call in calls if any(call.orders)}
    groups: list[tuple[Term, ...]] = [
        (call,)
        for call in calls
        if "nonnegative" in kinds[call.name] and call.name in has_slopes and not any(call.orders)
    ]
    for fact in instances:
        own = find("call", fact)
        if fact.op == "le" and names(fact) & has_slopes:
            groups.append((gap(fact),))
        elif fact.op == "eq" and own:
            tops = [
                one
                for one in own
                if not any(other.name == one.name and sum(other.orders) > sum(one.orders) for other in own)
            ]
            with suppress(Rejected):
                slopes = (derivative(replaced(gap(fact), {top: _PLACE}), _PLACE.name) for top in tops)
                groups.append(
                    tuple(replaced(slope, {_PLACE: top}) for slope, top in zip(slopes, tops, strict=True))
                )
    return groups
