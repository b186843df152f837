"""An approximate premise, with as much error as it allows. A step that rests on it has to bear that."""

from __future__ import annotations

from dataclasses import replace

import sympy

from alethic_helpers.checks import rounding
from alethic_helpers.checks.asymptotics import Approach, cuts, without_remainder
from alethic_helpers.checks.nodes import DOTS, BigO, Expr, Relation


def in_a_limit(relation: Relation, regime: Approach, number: int) -> Relation:
    """The error vanishes only a little faster than the last term kept. `number` keeps two from cancelling."""
    plain = replace(relation.map(without_remainder), sign="~")
    right = plain.right
    distance = 1 / regime.variable if regime.point.is_infinite else regime.variable - regime.point
    small = sympy.sqrt(abs(distance))
    if right.is_infinite:
        return replace(plain, right=sympy.sign(right) / small)
    if relation.both.has(BigO):
        error = plain.gap - relation.gap.replace(BigO, lambda inside: inside).xreplace({DOTS: 0})
    else:
        terms = [right, *(right - cut for cut in cuts(right, False) if regime.kind == "series")]
        error = small / (sum(1 / abs(term) for term in set(terms) if term != 0) or 1)
    return replace(plain, right=right + error / (number + 2))


def in_a_range(relation: Relation, number: int) -> list[Relation]:
    """The value lies anywhere within its rounding, or within 1% if it is no printed number."""
    share, one = sympy.Symbol(f"#error {number}", real=True), sympy.S.One
    figure = rounding.result_of(relation.right)
    reach: Expr = one / 100 if figure is None else rounding.spreads(figure, True)[0] / figure.exact
    loose = replace(relation, right=relation.right + (relation.right or one) * reach * share)
    return [loose, Relation(-one, "<=", share), Relation(share, "<=", one)]
