"""A limit of something that is known only by its bounds."""

from __future__ import annotations

from alethic_helpers.checker.findings import Tested, Verdict, holds
from alethic_helpers.checker.kernel.terms import INFINITY, Term, bind, opened
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import conjuncts, domain, find


def squeezed(question: Question, bench: Bench) -> Verdict | None:
    goal = question.statement.goal
    if goal.op != "eq" or goal.args[0].op != "lim" or not find("call", goal.args[0]):
        return None
    (limit, value), sides = goal.args, set[int]()
    point = limit.args[1]
    for law in (one for one in question.statement.premises if one.op == "all" and len(one.args[0].args) == 1):
        (place,), guards = law.args[0].args, law.args[1].args
        body = opened(limit, place)
        is_near = all(
            (one.op in ("lt", "le") and one.args[1] is place and not one.args[0].free)
            if point is INFINITY
            else (one.op == "ne" and set(one.args) == {place, point})
            for one in guards
            if one not in domain(law.args[2], True) or (point is not INFINITY and not find("call", one))
        )
        is_whole = question.scope.sort(place.name) != "integer" or limit.name == place.name
        for bound in (one for one in conjuncts(law.args[2]) if one.op in ("lt", "le")):
            if is_near and is_whole and body in bound.args and place.name not in limit.free:
                other = bind(
                    "lim", place.name, bound.args[bound.args[0] is body], *limit.args[1:], hint=limit.name
                )
                plain = question.restated(
                    Term("eq", other, value),
                    [],
                    (one for one in question.statement.conditions if not find("call", one)),
                )
                if not find("call", other) and holds(bench.ask(plain)):
                    sides.add(bound.args.index(body))
    return Tested(reason("by_argument"), ("squeeze",)) if len(sides) == 2 else None
