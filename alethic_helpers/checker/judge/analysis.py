"""A limit from its definition, and an inequality from the sign of a derivative."""

from __future__ import annotations

from alethic_helpers.checker.judge import generalising
from alethic_helpers.checker.judge.arguments import Argument, Case
from alethic_helpers.checker.judge.asking import Answer
from alethic_helpers.checker.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    number,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.trees import EVALUATED, find, names

_SLACK = number(100)  # any fixed multiple of epsilon will do


def by_epsilon(argument: Argument) -> Answer:
    goal = argument.goal
    limit, value = goal.args if goal.op == "eq" else (goal, goal)
    if limit.op != "lim" or find("inf", value) or len(argument.cases) != 1:
        raise Unsure("not_epsilon")
    case, x = argument.cases[0], variable(limit.name)
    is_isolated = argument.scope.sort(x.name) == "integer" and not find("inf", limit.args[1])
    if x.name in goal.free or is_isolated:
        raise Unsure("not_epsilon")
    error = Term("abs", opened(limit, x) - value)
    introduced = _introduced(argument, case)
    given = {name for key in introduced for name in argument.asker.scopes.meanings.introduced[key]}
    fixed = given | {x.name} | goal.free
    for name in sorted(frozenset().union(*(one.free for one in case.results)) - fixed):
        small = variable(name)
        if name in argument.asker.scopes.meanings.given_before(argument.key) or generalising.moving(
            argument, {name, x.name}
        ) & names(goal):
            continue
        context, needs = (
            generalising.without(argument, {name, x.name} | given),
            generalising.needs(argument, case, {name, x.name} | given),
        )
        # The bound is chosen before x is, and from nothing but a positive epsilon.
        first = [key for key in introduced if x.name not in names(*argument.terms([key]))]
        known = generalising.with_values(argument, first, [Term("lt", ZERO, small)], context)
        early = frozenset().union(
            *(one.free for one in known), goal.free, *(one.free for one in context.statement.premises)
        )
        for bound in (
            side
            for one in case.supposed
            if x.name in one.free
            for side in one.args[:2]
            if x.name not in side.free
        ):
            near, is_positive = _neighbourhood(limit, x, bound)
            if (
                bound.free <= early
                and generalising.moving(argument, {x.name}).isdisjoint(names(bound))
                and argument.scope.sort(name) == "real"
                and argument.shows(is_positive, known, context)
                and argument.shows(Term("and", *needs), [*known, *near], context)
                and argument.shows(
                    Term("le", error, _SLACK * small), [*known, *needs, *case.results], context
                )
            ):
                return argument.concluded("limit_definition")
    raise Unsure("no_delta", name=shown(x.name))


def _introduced(argument: Argument, case: Case) -> list[str]:
    """Each definition and each confirmed choice that the case goes back to, unless it was made for one x."""
    scopes, x = argument.asker.scopes, argument.goal.args[0].name
    keys = [*scopes.sources(case.keys), *(key for one in argument.request.cited for key in one.keys)]
    return [
        key
        for key in dict.fromkeys(keys)
        if (own := scopes.meanings.introduced.get(key))
        and own.isdisjoint(names(argument.goal))
        and argument.asker.premises.is_usable(key)
        and not any(x in one.free for one in argument.terms(scopes.stands_under([key])))
    ]


def _neighbourhood(limit: Term, x: Term, bound: Term) -> tuple[list[Term], Term]:
    """What says that x is close to the point, and what the bound must be for that to mean something."""
    _, point, side = limit.args
    if point in (INFINITY, -INFINITY):
        return [
            Term("lt", *((bound, x) if point is INFINITY else (x, bound))),
            Term("lt", ONE, x if point is INFINITY else -x),
        ], Term("and")
    distance = Term("abs", x - point) if side is ZERO else x - point if side is ONE else point - x
    return [Term("lt", ZERO, distance), Term("lt", distance, bound)], Term("lt", ZERO, bound)


def by_monotony(argument: Argument) -> Answer:
    goal = argument.goal
    calls = list(goal.args) if goal.op in ("lt", "le") else []
    if (
        len({(one.op, one.name, one.orders) for one in calls}) != 1
        or calls[0].op != "call"
        or len(calls[0].args) != 1
    ):
        raise Unsure("not_monotone")
    cases = [
        *argument.cases,
        *(argument.case(frozenset(), [key]) for key in argument.named if key in argument.library.links),
    ]
    place = variable(argument.scope.adopt("\\xi    "))
    slope = Term("call", place, name=calls[0].name, orders=(calls[0].orders[0] + 1,))
    lower, higher = (one.args[0] for one in calls)
    for start, end, sign in ((lower, higher, (ZERO, slope)), (higher, lower, (slope, ZERO))):
        if not argument.shows(Term(goal.op, start, end), ()):
            continue
        inside = [Term("lt", start, place), Term("lt", place, end)]
        facts = [one for case in cases for one in _at(argument, case, place, slope.name, inside)]
        closed = [Term("le", *one.args) for one in inside]
        if (
            facts
            and argument.shows(Term(goal.op, *sign), [*inside, *facts])
            and _is_continuous(argument, slope.name, place, closed)
        ):
            return argument.concluded("mean_value")
    raise Unsure("sign_of_slope", name=shown(slope.name))


def _at(argument: Argument, case: Case, place: Term, name: str, inside: list[Term]) -> list[Term]:
    """What the case says of the function's derivative, at a place between the two."""
    own = {
        call.args[0].name
        for call in find("call", *case.results)
        if call.name == name and call.args[0].op == "var"
    }
    values = dict.fromkeys(own, place)
    results = [one for one in case.results if one.free <= own | argument.goal.free or one.free & own]
    is_met = (
        len(own) == 1
        and argument.scope.sort(min(own)) == "real"
        and argument.shows(substitute(Term("and", *generalising.needs(argument, case, own)), values), inside)
    )
    moving = generalising.moving(argument, own)
    is_free = moving.isdisjoint(names(argument.goal, *results, *generalising.needs(argument, case, own)))
    return [substitute(one, values) for one in results] if is_met and is_free else []


def _is_continuous(argument: Argument, name: str, place: Term, closed: list[Term]) -> bool:
    """What is said of it must hold all the way, and have no jump; nor may the functions that it is made of."""
    laws = [one for one in argument.question.statement.premises if one.op == "all"]
    scopes, functions = argument.asker.scopes, [name]
    inside = (
        one
        for case in argument.cases
        for one in scopes.sources(case.keys)
        if not scopes.is_known(one, argument.key)
    )
    spoken = names(*argument.terms(inside))
    for function in functions:
        if function in spoken:  # that holds only in one case
            return False
        for law in (one for one in laws if function in names(one) and one.args[2].op == "eq"):
            own = [call for call in find("call", law.args[2]) if call.name == function]
            guards = substitute(law.args[1], dict.fromkeys(law.args[0].free, place))
            has_parameter = any(one.args[0].free for one in find(EVALUATED, law))
            if has_parameter or find(("cases", "floor", "ceil", "sign", "arg", "lim", "inf"), law):
                return False
            if not any(order for call in own for order in call.orders) and not argument.shows(guards, closed):
                return False
            functions += [call.name for call in find("call", law) if call.name not in functions]
    return True
