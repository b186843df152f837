"""Makes a step numeric: declared values go in where the goal is about numbers, and all units become SI."""

from __future__ import annotations

from dataclasses import dataclass, replace

import sympy

from alethic_helpers.checks import rounding
from alethic_helpers.checks.dimensions import is_bare, known_dimension
from alethic_helpers.checks.eliminate import Fact
from alethic_helpers.checks.nodes import Expr, Figure, Relation, Unit, exact, together, unknowns
from alethic_helpers.checks.scope import Scope, labels
from alethic_helpers.checks.units import counts_turns, in_si


@dataclass(frozen=True)
class Numbers:
    goals: list[Relation]
    facts: list[Fact]
    results: frozenset[Expr]  # the figures that are rounded results, not data
    is_rounded: bool
    doubt: str


def with_numbers(
    goals: list[Relation], facts: list[Fact], scope: Scope, is_generous: bool, may_use_values: bool
) -> Numbers:
    has_units = together(goals).has(Unit)
    goals = [_with_unit_restored(goal, scope) for goal in goals]
    relations = [*goals, *(fact.relation for fact in facts)]
    stated, content = together(goals), together(relations)
    has_number = any(side != 0 and not unknowns(side) for goal in goals for side in (goal.left, goal.right))
    orders_values = all(goal.sign != "=" for goal in goals) and all(
        scope.value(symbol) is not None for symbol in unknowns(stated)
    )
    values = {}
    if may_use_values and (rounding.is_rounded(stated) or has_number or orders_values or is_generous):
        values = {symbol: value for symbol in unknowns(content) if (value := scope.value(symbol)) is not None}
    is_rounded = (
        has_units
        or rounding.is_rounded(content.xreplace(values))
        or any(r.sign == "~" and r.both.has(Figure) for r in relations)
    )

    def convert(side: Expr) -> Expr:
        side = in_si(side.xreplace(values))
        return side if is_rounded else exact(side)

    results = {rounding.result_of(goal.right) or rounding.result_of(goal.left) for goal in goals}
    results |= {rounding.result_of(fact.relation.right) for fact in facts if fact.relation.sign == "~"}
    return Numbers(
        [goal.map(convert) for goal in goals],
        [replace(fact, relation=fact.relation.map(convert)) for fact in facts],
        frozenset(results - {None}),
        is_rounded,
        next(filter(None, (_doubt(relation, scope) for relation in relations)), "")
        or _unit_left_out(goals, facts, scope),
    )


def _with_unit_restored(goal: Relation, scope: Scope) -> Relation:
    """In `1240/500 = 2.48 eV` the arithmetic is done in the result's unit, unless it only fits in SI."""
    if unknowns(goal.both) or not is_bare(goal.left) or not rounding.result_of(goal.right):
        return goal
    number, unit = goal.right.as_independent(Unit, as_Add=False)
    if unit == 1 or goal.left == 0 or number == 0:
        return goal
    ratio = abs(exact(goal.left / number).evalf(15))
    if not ratio.is_positive or abs(sympy.log(ratio / in_si(unit)).evalf(15)) <= abs(sympy.log(ratio)):
        return replace(goal, right=number * in_si(unit))
    return replace(goal, right=number) if known_dimension(unit, scope) else goal


def _unit_left_out(goals: list[Relation], facts: list[Fact], scope: Scope) -> str:
    """In `E = 13.6/n^2`, the number may be in the unit that the result is given in."""
    results = [g.right for g in goals if any(in_si(unit) != 1 for unit in g.right.atoms(Unit))]
    for relation in (fact.relation for fact in facts if results):
        if relation.right.has(Figure) and known_dimension(exact(relation.right), scope) in ((), None):
            dimension = known_dimension(relation.left, scope)
            is_plain = not relation.right.has(Unit) and not any(
                known_dimension(symbol, scope) for symbol in unknowns(relation.right)
            )
            if is_plain and dimension and any(known_dimension(one, scope) == dimension for one in results):
                return "a number has no unit, beside units that are not SI"
    return ""


def _doubt(relation: Relation, scope: Scope) -> str:
    if counts_turns(relation.both):
        return "a turn may count as 1 or as 2 pi"
    for logarithm in relation.both.atoms(sympy.log):
        units = [scope.units.get(label, sympy.S.One) for label in labels(logarithm)]
        if any(in_si(unit) != 1 for unit in units) and known_dimension(exact(logarithm.args[0]), scope):
            others = relation.both.atoms(sympy.log) - {logarithm}
            if not any(unknowns(other) for other in others):  # in ln V - ln V_0 the unit cancels
                return "it takes the logarithm of a quantity whose unit is not SI"
    for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
        units = [*other.atoms(Unit), *(scope.units.get(label, sympy.S.One) for label in labels(other))]
        if side == 0 or not is_bare(side) or all(in_si(unit) == 1 for unit in units):
            continue
        is_angle = any(in_si(unit).has(sympy.pi) for unit in units if not other.has(unit))
        if is_angle or known_dimension(exact(other), scope) != ():
            return "a number has no unit, beside units that are not SI"
    return ""
