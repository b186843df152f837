"""Induction: the claim holds for its first values, and goes from a few neighbouring values to the next."""

from __future__ import annotations

from itertools import product
from math import ceil, floor

from alethic_helpers.checker.judge import generalising
from alethic_helpers.checker.judge.arguments import Argument, Case
from alethic_helpers.checker.judge.asking import Answer
from alethic_helpers.checker.kernel.terms import Term, number, substitute, variable
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.search.instances import tidy
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.logic.existence import for_some
from alethic_helpers.checker.trees import find, joined, names, rational, rebuilt, same

# How many earlier values the step supposes, and how far beyond its variable the new value lies.
_SHAPES = ((1, 1), (1, 0), (2, 1), (2, 2), (2, 0), (3, 1), (3, 3), (3, 0))


def by_induction(argument: Argument) -> Answer:
    def whole(free: frozenset[str]) -> list[str]:
        return sorted(name for name in free if argument.scope.sort(name) == "integer")

    # Bounds that one formula states together, as in 0 < a_n < 2, may each need the other.
    library, step = argument.library, argument.step
    together = [
        key for key in library.in_display[argument.link.display] if library.claims.steps.get(key) == step
    ]
    argument.goal = joined("and", argument.terms(together)) if together[1:] else argument.goal
    why = Unsure("no_supposition")
    if find(("approx", "ll", "order"), argument.goal):  # the errors of its steps would add up
        raise Unsure("inexact_induction")
    for case in argument.cases[::-1]:
        own = whole(frozenset().union(*(one.free for one in case.supposed)))
        for name, index in product(whole(argument.goal.free), own):
            try:
                if index == name or index not in argument.goal.free:
                    return _on(argument, case, name, index)
            except Unsure as error:
                why = (
                    error
                    if why.reason.code != "no_base"
                    and (why.reason.code == "no_supposition" or error.reason.code != "no_step")
                    else why
                )
    raise why


def _first(argument: Argument, name: str) -> int:
    old = argument.question.statement
    bounds = [
        floor(value) + 1 if one.op == "lt" else ceil(value)
        for one in (*old.conditions, *old.premises)
        if one.op in ("lt", "le")
        and one.args[1] is variable(name)
        and (value := rational(one.args[0])) is not None
    ]
    if not bounds:
        raise Unsure("no_start", name=shown(name))
    return max(bounds)


def _on(argument: Argument, case: Case, name: str, index: str) -> Answer:
    first, k = _first(argument, name), variable(index)
    context, needs = (
        generalising.without(argument, {name, index}),
        generalising.needs(argument, case, {name, index}),
    )
    # A name that is defined by the index takes a new value with it, so the claim must not have it.
    spoken, moving = names(argument.goal, *context.statement.premises), generalising.moving(argument, {index})
    defining = [
        key
        for key in {
            *argument.asker.scopes.sources(case.keys),
            *(key for one in argument.request.cited for key in one.keys),
        }
        if (own := set(argument.library.definitions.get(key, ()))) & moving and own.isdisjoint(spoken)
    ]
    if tied := generalising.moving(argument, {name, index}) & names(argument.goal):
        raise Unsure("has_a_value", name=shown(min(tied)))

    def claim(value: Term) -> Term:
        put = substitute(argument.goal, {name: tidy(value)})
        return rebuilt(put, lambda part: part.with_args(*map(tidy, part.args)) if part.op == "call" else part)

    for depth, lead in _SHAPES:
        if not _is_reached(claim(k + number(lead)), case):
            continue
        start = Term("le", number(first + depth - lead), k)
        earlier = [claim(k + number(lead - back)) for back in range(1, depth + 1)]
        supposed = generalising.with_values(argument, defining, [start, *earlier], context)
        if argument.shows(claim(k + number(lead)), [*supposed, *needs, *case.results], context) and _meets(
            argument, case, needs, supposed, context, generalising.general(argument, case, index)
        ):
            _require_base(
                argument, case, [claim(number(first + at)) for at in range(depth)], context, name, first
            )
            return argument.concluded("induction")
    raise Unsure("no_step", name=shown(name), first=first)


def _is_reached(claim: Term, case: Case) -> bool:
    """A step that never speaks of a term of a sequence shows nothing of it, and it is slow to find that out."""
    seen = [call for call in find("call", *case.results) if not call.loose]
    wanted = [
        call for call in find("call", claim) if call.free and not call.loose and call.name in names(*seen)
    ]
    return all(
        any(one.name == call.name and all(map(same, one.args, call.args)) for one in seen)
        for call in wanted[-1:]
    )


def _meets(
    argument: Argument,
    case: Case,
    needs: list[Term],
    supposed: list[Term],
    context: Question,
    general: list[str],
) -> bool:
    """The hypothesis may bring in a name, as "4^k - 1 = 3m" does. The `general` facts count once the index is in its range."""
    new = generalising.unfixed(
        argument, case, frozenset().union(*(one.free for one in needs)) - names(*supposed, *context.terms)
    )
    kinds = [one for one in argument.declared(*needs) if one.op != "all" and one.free & set(new)]
    whole = Term("and", *dict.fromkeys([*needs, *kinds]))
    whole = (for_some(whole, new, argument.scope) if new else None) or whole
    ranges = Term("and", *argument.declared(*argument.terms(general)), *argument.declared_behind(general))
    known = (
        [*supposed, *argument.terms(general)]
        if general and argument.shows(ranges, supposed, context)
        else supposed
    )
    return argument.shows(whole, known, context)


def _require_base(
    argument: Argument, step: Case, claims: list[Term], context: Question, name: str, first: int
) -> None:
    if not argument.named and all(one is step for one in argument.cases):
        raise Unsure("no_base", name=shown(name), first=first)
    for at, claim in enumerate(claims):
        if not argument.shows(claim, (), context):
            raise Unsure("no_base", name=shown(name), first=first + at)
