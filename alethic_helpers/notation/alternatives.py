"""Formulas that a sentence joins by "or". None of them is stated alone, so they are read together or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

_MOST = 12
_WORD = r"(?:\bor(?: else)?\b(?!,? (?:equivalently|in other words|rather))|或者?)"
_OR = re.compile(rf"\s*[,，]?\s*{_WORD}\s*")
_ENDS_WITH_OR = re.compile(rf"{_WORD}\s*$")
_COMMA = re.compile(r"\s*[,，、]\s*")
_AND = re.compile(r"\s*(?:and|且|并且|和)\s*")
_OPENS_CLAUSE = re.compile(
    r"(?:\b(?:since|if|as|because|from|by|when|for)|由于?|因为|若|如果|当)\s*$", re.IGNORECASE
)


def runs(words: Sequence[str]) -> Iterator[tuple[range, bool]]:
    """Each stretch of formulas with an "or" in or beside it, and whether it is a plain list of alternatives.

    `words` has the text before each formula, and that after the last.
    """
    first = 0
    for at in range(1, len(words)):
        is_clause = (
            at - first == 1 and _COMMA.fullmatch(words[at]) and _OPENS_CLAUSE.search(words[first][-20:])
        )
        if (
            at < len(words) - 1
            and not is_clause
            and any(one.fullmatch(words[at]) for one in (_OR, _COMMA, _AND))
        ):
            continue
        inside = words[first + 1 : at]
        is_open = bool(_ENDS_WITH_OR.search(words[first][-20:]) or _OR.match(words[at]))
        if is_open or any(map(_OR.fullmatch, inside)):
            is_list = inside and _OR.fullmatch(inside[-1]) and not any(map(_AND.fullmatch, inside))
            yield range(first, at), bool(is_list and not is_open and len(inside) < _MOST)
        first = at


def has_commas(words: Sequence[str], run: range) -> bool:
    return any(_COMMA.fullmatch(words[at]) for at in run[1:])
