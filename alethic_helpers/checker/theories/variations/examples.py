"""Polynomials in place of the unknown functions, so that a failure has a concrete witness."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from random import Random

from alethic_helpers.checker.findings import Refuted
from alethic_helpers.checker.kernel.terms import ONE, Term, number, variable
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import for_all
from alethic_helpers.checker.theories.lowering import glance, unfolded
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import find, joined


def on_polynomials(question: Question, tests: Mapping[str, bool], bench: Bench) -> Refuted | None:
    """Only for a goal with one finite range, of whose functions nothing is known. A test function vanishes at its ends."""
    old, chance = question.statement, Random(1)
    ranges = {total.args[1:] for total in find("int", old.goal)}
    is_free = not find("call", *old.premises, *old.conditions) and set(old.functions.values()) <= {
        "real",
        "complex",
    }
    if len(ranges) != 1 or not is_free or find("inf", old.goal):
        return None
    (low, high), formulas = ranges.pop(), []
    for name, count in {call.name: len(call.args) for call in find("call", old.goal)}.items():
        places = [variable(question.scope.adopt(f"\\xi_{at + 1}")) for at in range(count)]
        terms = (number(chance.randint(1, 4)) * one ** number(power) for one in places for power in (1, 2))
        ends = [(one - low) * (high - one) for one in places if tests.get(name)]
        value = joined("mul", [*ends, joined("add", [ONE, *terms])])
        formulas.append(Term("eq", Term("call", *places, name=name, orders=(0,) * count), value))
    laws = [for_all(sorted(one.args[0].free), (), one) for one in formulas]
    found = glance(unfolded(question.restated(premises=[*old.premises, *laws])), bench)
    if not isinstance(found, Refuted):
        return None
    point = (*found.witness.point, *((shown(one.args[0].name), latex(one.args[1])) for one in formulas))
    return Refuted(replace(found.witness, point=point))
