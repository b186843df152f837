"""Agreement between printed numbers: each is moved by its rounding, and the effects are added up."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

import sympy
from mpmath import mp

from alethic_helpers.checks.evaluate import evaluate
from alethic_helpers.checks.nodes import Expr, Figure, Relation, Unit, ordered
from alethic_helpers.checks.points import DIGITS, Branch, Point, values_at

UNCLEAR = "the sides differ by a little more than their rounding explains"
_INPUT_SHARE = 0.0075


def with_figure(relation: Relation) -> Relation:
    """After an approximate sign, even a small whole number is a rounded one."""
    number, rest = relation.right.as_coeff_Mul()
    if relation.sign != "~" or not number.is_Integer or number == 0 or rest != 1:
        return relation
    return replace(relation, right=sympy.sign(number) * Figure(str(abs(number)), positive=True))


def result_of(side: Expr) -> Expr | None:
    """The figure of a side that is one printed number, perhaps times units and symbols."""
    figures = side.atoms(Figure)
    return next(iter(figures)) if len(figures) == 1 and figures <= set(sympy.Mul.make_args(side)) else None


def is_rounded(content: Expr) -> bool:
    return content.has(Unit) or any(not figure.name.isdigit() for figure in content.atoms(Figure))


def spreads(figure: Expr, is_result: bool) -> tuple[Fraction, Fraction]:
    """How far the true value may lie from the printed one: by the usual reading, and at the very most."""
    value, (_, digits, exponent) = Fraction(figure.name), Decimal(figure.name).as_tuple()
    half = Fraction(10) ** int(exponent) / 2
    zeros = len(figure.name) - len(figure.name.rstrip("0")) if figure.name.isdigit() else 0
    if is_result:  # 9950 is rounded to tens; 100 may be, but hardly to hundreds
        return half * 10 ** max(0, min(zeros, len(digits) - 2)), max(
            half * 10**zeros, min(half * 10**zeros * 2, value / 2000)
        )
    if len(digits) == 1 or (figure.name.isdigit() and (len(digits) == 2 or zeros)):  # 0.5, 20 kg, 300 K: data
        return Fraction(0), value / 500 if "e" in figure.name or len(digits) > 3 else half * (
            len(digits) == 3
        )
    return half, half


def agreement(
    relation: Relation, point: Point, branch: Branch, results: Set[Expr]
) -> Literal["agrees", "unclear", "differs"]:
    with mp.workdps(DIGITS):
        values = values_at(point, branch)
        left, right = evaluate(relation.left, values), evaluate(relation.right, values)
        usual = most = max(abs(left), abs(right)) * max(1e-13, values.error * 30)
        from_inputs = mp.zero
        last = result_of(relation.right)
        first = result_of(relation.left)
        figures = relation.both.atoms(Figure).union(*(r.both.atoms(Figure) for _, r in branch.unsolved))
        for figure in ordered(figures):
            step = Fraction(figure.name) / 10**7
            moved = values_at(point | {figure: Fraction(figure.name) + step}, branch)
            slope = abs(
                evaluate(relation.left, moved) - evaluate(relation.right, moved) - (left - right)
            ) / float(step)
            narrow, wide = spreads(figure, figure in results)
            if relation.sign == "=" and figure in results:
                wide = min(wide, 2 * narrow)
            if figure == first and last is not None and len(Decimal(figure.name).as_tuple().digits) == 1:
                narrow, wide = Fraction(0), min(wide, Fraction(figure.name) / 20)  # 1e-34 is not 2e-34
            most += slope * float(wide)
            if figure in results:
                usual += slope * float(narrow)
            else:
                from_inputs += slope * float(narrow)
        # The 1.1 of 1.1^10 may well be exact, so the rounding of inputs confirms only a small difference.
        usual += min(from_inputs, max(abs(left), abs(right)) * _INPUT_SHARE)
        gap = abs(left - right)
        return "agrees" if gap <= usual * (1 + 1e-6) else "unclear" if gap <= most * 1.1 else "differs"
