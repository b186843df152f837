"""Formulas that a sentence joins by "or". None of them is stated alone, so they are read together or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from alethic_helpers.notation.links import RawLink

_MOST = 12
_OR = re.compile(r"\s*(?:[,，]\s*)?(?:or(?: else)?|或者?)\s*")
_COMMA = re.compile(r"\s*[,，、]\s*")
_AND = re.compile(r"\s*(?:and|且|并且|和)\s*")
_GIVES_REASON = re.compile(r"(?:\b(?:since|as|because|from|by)|由于?|因为)\s*$", re.IGNORECASE)
_ANY_OR = re.compile(
    r"\bor\b(?!,? (?:equivalently|in other words|rather|equal|odd|even|not)\b)|或|要么", re.IGNORECASE
)
_FULL_STOP = re.compile(r"[.!?](?=[\s*)]|$)|[。！？]|\n\s*\n")


def lists(words: Sequence[str], links: Sequence[Sequence[RawLink]]) -> Iterator[range]:
    """The formulas of each plain list: "A or B", and "x = 1, x = 2 or x = 3".

    `words` has the text before each formula, and that after the last.
    """
    first = 0
    for at in range(1, len(words)):
        is_reason = (
            at - first == 1 and _COMMA.fullmatch(words[at]) and _GIVES_REASON.search(words[first][-20:])
        )
        if at < len(links) and not is_reason and any(one.fullmatch(words[at]) for one in (_OR, _COMMA, _AND)):
            continue
        inside, own = words[first + 1 : at], links[first:at]
        if 0 < len(inside) < _MOST and all(own) and _OR.fullmatch(inside[-1]):
            is_alike = all(one[0].left == own[0][0].left for one in own) and not any(
                map(_AND.fullmatch, inside)
            )
            if is_alike or all(map(_OR.fullmatch, inside)):
                yield range(first, at)
        first = at


def unclear(words: Sequence[str], joined: Sequence[range]) -> set[int]:
    """The formulas of each sentence that has an "or" outside the lists that were read."""
    read = {at for run in joined for at in run[1:]}
    sentence, sentences, doubted = 0, [], set()
    for at, text in enumerate(words):
        for number, piece in enumerate(_FULL_STOP.split("" if at in read else text)):
            sentence += number > 0
            doubted |= {sentence} if _ANY_OR.search(piece) else set()
        sentences.append(sentence)
    return {at for at, own in enumerate(sentences[:-1]) if own in doubted}
