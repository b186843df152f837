"""What the words and the logical signs between two clauses say, whichever way they are put."""

from __future__ import annotations

import re
from collections.abc import Iterable

from alethic_helpers.notation.tokens import text_of

_PHRASES = {
    "iff": r"\iff|if and only if|exactly when|is equivalent to|equivalently|当且仅当|等价于",
    "so": r"\Rightarrow|\therefore|so that|implies|then|thus|hence|therefore|gives|follows|所以|因此|于是|故|则",
    "because": r"\Leftarrow|\because|since|因为|由于",
    "all": r"\forall|for all|for every|for each|for any|every|对任意|对所有|任意|所有",
    "some": r"\exists|for some|there exists|there exist|there is|存在",
    "or": r"\lor|\vee|或者|或",
    "and": r"\land|\wedge|并且|且|和",
    "if": "for|when|whenever|provided|assuming|at|as|on|如果|当|若|对于|对",
    "": "where|with|such that|s.t.|that is|i.e.|that|is|are|the|we|have|其中|即|时",
}
_SENSE = {
    phrase: sense for sense, phrases in _PHRASES.items() for phrase in (sense, *phrases.split("|")) if phrase
}
_WORD = re.compile(
    "|".join(
        re.escape(phrase) + "(?![A-Za-z])" * phrase.isascii()
        for phrase in sorted(_SENSE, key=len, reverse=True)
    )
    + r"|\\?[A-Za-z]+|\d+|[^\s,.;:*_(){}\[\]\\&$，。；：（）、]",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\s*(?:[(（\[]|(?:by|from|using)\b|由)|.*[:：]$", re.IGNORECASE)
# Even in brackets, these limit or deny a formula, and do not merely comment on it.
_LIMITING = re.compile(
    r"not?|never|unless|except|only|otherwise|false|wrong|even|odd|prime|real|integers?|(?:non)?(?:positive|negative|zero)"
    r"|[不非否奇偶仅=<>]"
)
# Starts a sense that may be left out or put in, but not exchanged for another.
OPTIONAL = "?"


def words(text: str) -> list[str]:
    found = (_SENSE.get(word) or _SENSE.get(word.lower(), _folded(word)) for word in _WORD.findall(text))
    return [word for word in found if word]


def _folded(word: str) -> str:
    return word.lower() if len(word) > 3 else word  # Mg is not mg


def senses(marks: Iterable[str], leads: bool = False) -> frozenset[str]:
    """`leads`: the marks open their formula, where an arrow only says "next"."""
    found = set()
    for mark in marks:
        text = text_of(mark)
        if text is None and mark not in _SENSE:
            continue
        is_remark = text is not None and _REMARK.match(text)
        for word in words(text or mark):
            is_optional = word in ("if", "and") or (leads and word == "so")
            found.add(
                OPTIONAL + word if is_optional or (is_remark and not _LIMITING.fullmatch(word)) else word
            )
    return frozenset(found)
