"""The `CONCLUSION:` line of a draft, and the formulas that it states."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.notation.spellings import FUNCTION_NAMES, LETTERS

_LABEL = re.compile(r"(?im)^[ \t>#*_-]{0,12}(?:\d+[.、] ?)?(?:conclusion|结论|結論)[*_ \t]{0,6}[:：][*_\s]*")
_LEADS_TO_CONDITION = re.compile(
    r"(?i)(?:\b(?:if|iff|when|whenever|provided|assuming|unless|for|at|as|given)(?: (?:all|any|every|each|that))?"
    r"|当|若|如果|对于?|在|设|取|任意\w{0,4}|一切\w{0,4})[\s(（]*$"
)
_JOINS = re.compile(r"(?i)\s*(?:,|，|、|and|, and|且|和)\s*")
_PLAIN = re.compile(
    r"([^\s=≈,;:，。；：\u3400-\u9fff]+) *([=≈]) *((?:[^=≈,;:，。；：\u3400-\u9fff.]|\.(?=\d))+)"
)
_MAX_LENGTH = 4000


@dataclass(frozen=True)
class Stated:
    latex: str
    is_condition: bool  # it follows a word such as "if" or "for"
    unit: str = ""  # the word after it, which may be the unit of its last number
    is_plain: bool = False  # it was written without LaTeX, so its ends are a guess


def conclusion_span(text: str) -> tuple[int, int] | None:
    """From the last label to the end of its paragraph."""
    start = max((match.end() for match in _LABEL.finditer(text)), default=None)
    if start is None:
        return None
    end = text.find("\n\n", start)
    return start, len(text) if end < 0 else end


def stated_formulas(document: str) -> Iterator[Stated]:
    span = conclusion_span(document)
    line = document[span[0] : span[1]][:_MAX_LENGTH] if span else ""
    done, is_condition = 0, False
    for formula in find_formulas(line):
        before = line[done : formula.start]
        yield from _plain_formulas(before)
        is_condition = bool(_LEADS_TO_CONDITION.search(before) or (is_condition and _JOINS.fullmatch(before)))
        unit = re.match(r" ?([A-Za-zΩμ°%][A-Za-z/²³]{0,8})", line[formula.end :])
        yield Stated(formula.latex, is_condition, unit[1] if unit else "")
        done = formula.end
    yield from _plain_formulas(line[done:])


def _plain_formulas(prose: str) -> Iterator[Stated]:
    for match in _PLAIN.finditer(prose.replace("**", "^").replace("`", "")):
        words = []
        for word in match[3].split():
            if word.isalpha() and word.isascii() and len(word) > 2 and not _is_command(word):
                break
            words.append(word)
        latex = re.sub(
            r"[A-Za-z]{2,}",
            lambda name: f"\\{name[0]} " if _is_command(name[0]) else name[0],
            f"{match[1]} {match[2]} {' '.join(words)}",
        )
        for _ in range(4):  # brackets, from the inside out
            latex = re.sub(r"(\\sqrt |\^)\(((?:[^()]|\([^()]*\))*)\)", r"\1{\2}", latex)
        yield Stated(latex, bool(_LEADS_TO_CONDITION.search(match.string[: match.start()])), is_plain=True)


def _is_command(word: str) -> bool:
    return word in ("sqrt", "pi") or f"\\{word}" in FUNCTION_NAMES | LETTERS
