"""Which other reading of a link to try before it is refuted. Nothing is ever proved under this one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import sympy

from alethic_helpers.checks.nodes import (
    Applied,
    BigO,
    Limit,
    Relation,
    Unsure,
    exact,
    ordered,
    together,
    unknowns,
)
from alethic_helpers.checks.units import in_si

_MAX_CHOICES = 5
_CLOSE = 0.02  # rounded results must fit too


def choose(
    choices: Mapping[str, bool], read: Callable[[frozenset[str]], Sequence[Relation]]
) -> frozenset[str]:
    """The choices to take the other way; `choices` says of each whether that way is remote.

    A link may need one turned and not another. If its sides agree for some of them, those are meant.
    """
    names = list(choices)[:_MAX_CHOICES]
    for count in range(len(names) + 1 if names[1:] else 0):
        for turned in map(frozenset, combinations(names, count)):
            try:
                if turned and _fits(read(turned)):
                    return turned
            except (Unsure, TypeError, ValueError, ArithmeticError):
                continue
    return frozenset([name for name, is_remote in choices.items() if not is_remote] or choices)


def _fits(relations: Sequence[Relation]) -> bool:
    content = together(relations)
    if content.has(Applied, BigO, Limit, sympy.Integral, sympy.oo) or not all(
        symbol.is_commutative for symbol in content.free_symbols
    ):
        return False
    point = {
        symbol: sympy.Integer(3 + at) if symbol.is_integer else sympy.Rational(37 + 23 * at, 71)
        for at, symbol in enumerate(ordered(unknowns(content)))
    }
    for relation in relations:
        left, right = (
            complex(exact(in_si(side)).xreplace(point).evalf(15)) for side in (relation.left, relation.right)
        )
        if relation.sign not in ("=", "~") or not abs(left - right) <= _CLOSE * abs(left):
            return False
    return True
