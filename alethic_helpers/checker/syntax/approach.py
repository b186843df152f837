"""Reads `x -> 0^+`: the point that a variable tends to, and from which side."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.checker.kernel.terms import ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.trees import find
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

WHOLE = 2  # as a side: towards infinity, through whole numbers


def read_approach(reader: Cursor, name: Sequence[Token], target: Sequence[Token]) -> tuple[Term, int]:
    """The side is 1, -1, 0 for both, or WHOLE. The variable's declaration may allow only one."""
    side = 0
    if list(target[-2:]) in (["^", "+"], ["^", "-"]):
        side, target = 1 if target[-1] == "+" else -1, target[:-2]
    point = reader.number([Token("\\infty")] if "".join(target) in ("oo", "inf", "infinity") else target)
    declaration = reader.lookup(name)
    if declaration and "complex" in declaration.kind:
        raise Unsure("complex_limit", name=to_latex(name))
    if not declaration or side:
        return point, side
    words = set(declaration.kind.split())
    if find("inf", point):
        return point, WHOLE * ("integer" in words)
    if point is ZERO:
        side = 1 if words & {"positive", "nonnegative"} else -1 if "negative" in words else 0
    for condition in declaration.conditions:
        side = _side_allowed(condition, to_latex(name), to_latex(target)) or side
    return point, side


def _side_allowed(condition: str, name: str, point: str) -> int:
    sides, signs = split_at(tokenize(condition), frozenset(("<", ">", "\\le", "\\ge")))
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        if {to_latex(left), to_latex(right)} == {name, point}:
            return 1 if (sign in (">", "\\ge")) == (to_latex(left) == name) else -1
    return 0
