"""Conditions on indices, such as `k \\ne n` or `i = 1, 2`. They choose among the components."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence

from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.theories.indices.space import Space
from alethic_helpers.notation.segments import RELATIONS, split_at
from alethic_helpers.notation.tokens import Token, text_of

Test = Callable[[Mapping[str, int]], bool]

_ORDERS = {
    "=": operator.eq,
    "\\ne": operator.ne,
    "<": operator.lt,
    "\\le": operator.le,
    ">": operator.gt,
    "\\ge": operator.ge,
}
_PLAIN_WORDS = re.compile(r"\W*(?:(?:for|all|each|every|any|if|when|with|where)\W*)*")


def _mathematics(tokens: Sequence[Token]) -> list[Token]:
    return [one for one in tokens if one != "\\forall" and not _PLAIN_WORDS.fullmatch(text_of(one) or "?a")]


def is_about_indices(space: Space, tokens: Sequence[Token]) -> bool:
    first = [one for one in split_at(_mathematics(tokens), RELATIONS)[0][0] if one != ","]
    return bool(first) and all(one in space.indices for one in first)


def test_of(space: Space, tokens: Sequence[Token]) -> Test:
    sides, signs = split_at(_mathematics(tokens), RELATIONS)
    sides = [[one for one in side if one != ","] for side in sides]
    if not signs:
        return lambda _: True
    if signs == ["="] and "\\dots" in sides[1]:
        index = space.indices[sides[0][0]]
        if sides[1][0] == str(index.values[0]) and sides[1][-1] in (
            "\\dots",
            index.end or str(index.values[-1]),
        ):
            return lambda _: True
    if len(signs) != 1 or signs[0] not in _ORDERS or not space.is_index_like(sides[1]):
        raise Unsure("unreadable_condition")
    if (
        any(space.indices[one].end for one in sides[0])
        and any(one not in space.indices for one in sides[1])
        and signs != ["\\ne"]
    ):
        raise Unsure("index_range", name=sides[0][0])
    compare, among = _ORDERS[signs[0]], any if signs == ["="] else all

    def test(values: Mapping[str, int]) -> bool:
        others = [values.get(one, space.value_of(one)) for one in sides[1]]
        own = (values[one] for one in sides[0] if one in values)
        return None in others or all(among(compare(one, other or 0) for other in others) for one in own)

    return test
