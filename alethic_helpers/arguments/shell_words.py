"""Puts back together the text that a shell has cut into words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.arguments.flags import QUOTES


def typed_text(words: Sequence[str]) -> str:
    """What the user would have typed after a slash command. A single word is that text already."""
    return words[0] if len(words) == 1 else " ".join(map(quoted, words))


def quoted(word: str) -> str:
    if not re.search(r"\s", word):
        return word
    flag = re.match(r"--[A-Za-z-]+=", word)
    name, value = (flag[0], word[flag.end() :]) if flag else ("", word)
    free = (pair for pair in QUOTES.items() if not any(mark in value for mark in pair))
    opener, closer = next(free, ('"', '"'))
    return f"{name}{opener}{value}{closer}"
