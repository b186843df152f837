"""States one premise: for which variables it holds at every value, and under which conditions."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import Term, variable
from alethic_helpers.checker.statements.ranges import Ranges, for_all
from alethic_helpers.checker.trees import EVALUATED, conjuncts, domain, find, of_kind, replaced


def premise(
    claim: Term, general: list[str], limits: list[Term], shared: list[Term], ranges: Ranges, is_on_path: bool
) -> tuple[list[Term], list[Term]]:
    """The terms that state it, and the conditions that it hands on to the statement.

    One that is written for V(x(t)), and not for V(x), is on a path. `shared` are the declared conditions that tie its
    variables to other names.
    """
    made, handed_on = [], [one for one in limits if one.free.isdisjoint(general)]
    for relation in conjuncts(claim):
        own, conditions = [name for name in general if name in relation.free], ranges.domain(relation)
        guards = [one for one in (*limits, *conditions) if not one.free.isdisjoint(own)]
        handed_on += [one for one in conditions if one not in guards]
        if own:
            made.append(_general(relation, own, guards, shared, ranges, is_on_path))
        else:  # a premise that gives an integral a value says that it exists
            totals = [one for one in find(EVALUATED, relation) if not one.loose and relation.op != "or"]
            made += [*(Term("defined", one) for one in totals), relation]
    # A range goes on to later steps. `t = 0` names a point, and only guards its own premise.
    return made, handed_on + [one for one in limits if one not in handed_on and not find("eq", one)]


def _general(
    relation: Term, own: list[str], guards: list[Term], shared: list[Term], ranges: Ranges, is_on_path: bool
) -> Term:
    declared = [*ranges.of_variables(own), *(ranges.lifted(one) for one in shared if one.free & set(own))]
    scope = ranges.scope
    guards = [*declared, *ranges.beyond(guards, ranges.declared([relation]))]
    has_no_sign = all(scope.kind(call.name) in ("real", "complex") for call in find("call", relation))
    ends = [one for one in declared if one.op == "lt" and scope.sort(min(one.free)) == "real"]
    if (
        ends
        and has_no_sign
        and relation.op == "eq"
        and not find(("cases", "sign", "floor", "ceil"), relation)
    ):
        # Both sides are continuous, so an equation declared for t > 0 holds at t = 0 if it is defined there.
        guards = [Term("le", *one.args) if one in ends else one for one in guards]
        guards += [one for one in domain(relation, scope.is_real(relation)) if not one.free.isdisjoint(own)]
    everywhere = None if is_on_path else _at_every_place(relation, own, guards, ranges)
    return everywhere or for_all(own, guards, relation)


def _at_every_place(relation: Term, own: list[str], guards: list[Term], ranges: Ranges) -> Term | None:
    """V(x) = kx^2/2, where x is x(t), also says what V is at every other place."""
    head, declared = relation.args[0], ranges.scope.by_label
    if relation.op != "eq" or head.op != "call" or not any(arg.op == "call" for arg in head.args):
        return None
    parameters = declared[head.name].arguments
    if not len(parameters) == len(head.args) == len(set(head.args)) or not all(
        arg.op in ("var", "call") and arg.name in declared and declared[arg.name].name[-1] in name
        for arg, name in zip(head.args, parameters, strict=True)
    ):
        return None
    slots = {arg: variable(arg.name + "'" * sum(arg.orders) + "  ") for arg in head.args if arg.op == "call"}
    freed = replaced(relation, slots)
    kept = [name for name in own if name in freed.free]
    if not set(kept) <= {arg.name for arg in head.args if arg.op == "var"}:
        return None
    kinds = [
        one
        for arg, slot in slots.items()
        if not any(arg.orders)
        for one in of_kind(slot, ranges.scope.kind(arg.name))
    ]
    moved = [one for guard in guards if (one := replaced(guard, slots)).free & set(own) <= set(kept)]
    return for_all([*(slot.name for slot in slots.values()), *kept], kinds + moved, freed)
