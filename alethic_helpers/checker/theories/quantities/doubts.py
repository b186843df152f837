"""Where units are written so loosely that a comparison in SI may mislead."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.dimensions import is_bare, is_figure, known_dimension
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import counts_turns, in_si, is_si
from alethic_helpers.checker.trees import find, names, relations


def mixes_cycles_and_radians(question: Question) -> bool:
    """In SI both are pure numbers, so 50 Hz would equal 50 rad/s."""
    units = {unit.name for unit in find("unit", *question.terms)}
    has_radians = any(name.endswith(("rad", "radian")) for name in units) and not find("pi", *question.terms)
    return any(name.endswith(("Hz", "hertz")) for name in units) and (
        has_radians or counts_turns(*question.terms)
    )


def doubt_about_units(question: Question) -> Reason | None:
    if counts_turns(*question.terms):
        return reason("turns")
    goal, scope = question.statement.goal, question.scope
    stated = [
        one for term in (goal, *question.statement.premises) for one in relations(term) if len(one.args) == 2
    ]
    wanted = [known_dimension(side, scope) for one in relations(goal) for side in one.args if not is_si(side)]
    for relation in stated:
        for side, other in (relation.args, relation.args[::-1]):
            if _lacks_unit(side, other, scope) or (
                _is_plain_formula(side, scope)
                and names(other)
                and (known_dimension(other, scope) or 0) in wanted
            ):
                return reason("unit_left_out")
    return None


def _lacks_unit(side: Term, other: Term, scope: Scope) -> bool:
    """A bare number, beside something that is measured in another unit than SI's."""
    declared = [scope.units.get(label, ONE) for label in names(other)]
    if side is ZERO or not is_bare(side) or not declared or is_si(other, *declared):
        return False
    return known_dimension(other, scope) != () or bool(find("pi", *map(in_si, declared)))


def _is_plain_formula(side: Term, scope: Scope) -> bool:
    """In `E = 13.6/n^2`, the number may be in the unit that the result is given in."""
    has_dimension = find("unit", side) or any(
        known_dimension(scope.units.get(name, ONE), scope) for name in names(side)
    )
    return any(map(is_figure, find("num", side))) and not has_dimension
