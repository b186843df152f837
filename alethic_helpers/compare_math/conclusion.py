"""Follows the plain-text formulas of a `CONCLUSION:` line into the typeset text.

A side that cannot be read, in either text, agrees with anything: an honest conversion must not fail.
"""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from alethic_helpers.compare_math.plain_text import UNREAD, as_plain
from alethic_helpers.compare_math.plain_values import FUNCTIONS, GREEK, JOINT, values
from alethic_helpers.notation.conclusion_line import conclusion_span

_RELATION = re.compile("([=≈~<>≤≥≠])")
_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_STOP = re.compile(r"[,;:\n]|\.(?!\d)|[\u3000-\u9fff\uff00-\uffef]")
_WORD = re.compile(
    r"\(?(?:[A-Za-z'-]{4,}|a[nst]|and|are|but|by|for|has|i[fnst]|not|o[fnr]|so|the|to|we|all)\)?", re.I
)
_OPERATORS = "=≈~<>≤≥≠+-*/^±"
_WORKING = re.compile(r"sqrt|\^|[\d)]/|/[\d(]|[\w)]\*[\w(]")  # what makes a formula of text with no relation
_UNIT = r"[kMGcmn]?(?:m|s|g|J|N|W|V|K|C|Hz|Pa|eV|mol)(?![A-Za-z])"
_QUANTITY = re.compile(rf"[-\d.*^()`e]+ [ `]*{_UNIT}(?:[-\d*/^()` ]|{_UNIT})*")
_MAX_LINE, _MAX_STATEMENTS = 2000, 200

# The texts that a side may be, the longest first: where a formula ends in prose is not certain.
_Side = tuple[str, ...]


@dataclass(frozen=True)
class _Statement:
    left: _Side
    relation: str
    right: _Side


def lost_in_conclusion(original: str, formatted: str) -> Iterator[tuple[int, str]]:
    """The line and the text of each plain formula that the output's conclusion lacks, or has changed."""
    if not (span := conclusion_span(original)):
        return
    wanted = list(_statements(as_plain(original[span[0] : span[1]], with_latex=False)[:_MAX_LINE]))
    if not wanted:
        return
    label = conclusion_span(formatted)  # a textbook has none
    text = as_plain(formatted[label[0] if label else 0 :], with_latex=True)
    judge = _Judge(text, is_lenient=label is not None)
    found = list(dict.fromkeys(reversed(list(_statements(text, is_output=True)))))[:_MAX_STATEMENTS]
    for statement in dict.fromkeys(wanted):
        is_read = judge.read(statement.left) or judge.read(statement.right)
        if is_read and not any(judge.agree(statement, other) for other in found):
            shown = " ".join((*statement.left[:1], statement.relation, *statement.right[:1]))
            yield original.count("\n", 0, span[0]) + 1, shown.strip()


class _Judge:
    """`is_lenient`: the text is only a conclusion, so even a wholly unreadable formula may be the one."""

    def __init__(self, text: str, is_lenient: bool) -> None:
        self.names = frozenset(
            a + b.replace(JOINT, "") for a, b in re.findall(r"(\w)_\(([^()]{1,20})\)", text)
        )
        self.is_lenient = is_lenient
        self.known: dict[_Side, set[tuple[int, int]]] = {}

    def read(self, side: _Side) -> set[tuple[int, int]]:
        """A side counts as read if its shortest extent is: a unit may be unreadable, its number not."""
        if side not in self.known:
            is_read = side and values(min(side, key=len), self.names)
            self.known[side] = {
                _rounded(value) for text in side if is_read for value in values(text, self.names)
            }
        return self.known[side]

    def same(self, one: _Side, other: _Side) -> bool | None:
        """None if it cannot be told."""
        if not self.read(one) or not self.read(other):
            return None
        if _QUANTITY.fullmatch(one[0]) and _QUANTITY.fullmatch(other[0]):
            one, other = one[:1], other[:1]  # both units are certain, so neither may be left off
        return not self.read(one).isdisjoint(self.read(other))

    def agree(self, old: _Statement, new: _Statement) -> bool:
        turned = _TURNED.get(new.relation, new.relation)
        for left, relation, right in ((new.left, new.relation, new.right), (new.right, turned, new.left)):
            if not old.relation and right:
                verdicts = {self.same(old.right, right)}
            elif relation and (relation == old.relation or "~" in (relation, old.relation)):
                verdicts = {self.same(old.left, left), self.same(old.right, right)}
            else:
                continue
            if False not in verdicts and (True in verdicts or self.is_lenient):
                return True
        return False


def _rounded(value: complex) -> tuple[int, int]:
    """Size and direction, to ten digits or so."""
    return round(math.log(abs(value) or 1e-300) * 1e10), round(math.cos(cmath.phase(value)) * 1e6)


def _statements(text: str, is_output: bool = False) -> Iterator[_Statement]:
    for run in _runs(text):
        parts = _RELATION.split(run)
        if len(parts) == 1 and (is_output or (_WORKING.search(run) and UNREAD not in run)):
            yield _Statement((), "", _extents(run, True, True))
        for at in range(1, len(parts), 2):
            left, right = (
                _extents(parts[at - 1], at == 1, False),
                _extents(parts[at + 1], False, at == len(parts) - 2),
            )
            if not is_output:  # half in LaTeX, it is not known whole
                left, right = (() if UNREAD in "".join(side) else side for side in (left, right))
            yield _Statement(left, parts[at], right)


def _runs(text: str) -> Iterator[str]:
    """The stretches between words and punctuation."""
    text = re.sub(r"\(([^()]{0,80}),([^()]{0,80})\)", rf"(\1{UNREAD}\2)", text)  # the comma of f(x, y)
    for phrase in _STOP.split(text):
        chunks, run = phrase.split(), list[str]()
        for at, chunk in enumerate(chunks):
            if not _WORD.fullmatch(chunk) or _is_name(chunk):
                run.append(chunk)
                continue
            before, after = run[-1][-1] if run else " ", "".join(chunks[at + 1 : at + 2])[:1] or " "
            if before in _OPERATORS or after in _OPERATORS:
                run.append(chunk if len(chunk) < 3 else UNREAD)  # `v = u + at`, or a word for a quantity
            elif run:
                yield " ".join(run)
                run = []
        if run:
            yield " ".join(run)


def _is_name(chunk: str) -> bool:
    return all(len(part) < 2 or part in GREEK or part in FUNCTIONS for part in chunk.strip("()").split("-"))


def _extents(side: str, starts_run: bool, ends_run: bool) -> _Side:
    """A short word before a side, and a short word, a unit or an aside after it, may be no part of it."""
    chunks = side.strip(JOINT).split()
    if len(chunks) > 40:
        return (UNREAD,)
    starts, ends = [0], [len(chunks)]
    for at in range(1, len(chunks)):
        before, chunk = chunks[at - 1].strip(JOINT), chunks[at]
        if not before or before[-1] in _OPERATORS or chunk[0] in _OPERATORS:
            continue
        is_unit = re.fullmatch(r"[-\d.*^()`eE]*\d\)?", before) and not _is_name_first(chunk)
        if starts_run and (_may_be_word(before) or chunk[0] == "("):
            starts.append(at)
        if (ends_run and (_may_be_word(chunk) or chunk[0] == "(")) or is_unit:
            ends.append(at)
    return tuple(
        _balanced(" ".join(chunks[start:end])) for start in starts[:4] for end in ends[:6] if start < end
    )


def _may_be_word(chunk: str) -> bool:
    return chunk in ("a", "A", "I", "%", "°") or (chunk.isascii() and chunk.isalpha() and not _is_name(chunk))


def _is_name_first(chunk: str) -> bool:
    name = re.match(r"[A-Za-z]*", chunk)
    return chunk[0] == "π" or bool(name and name[0] != "Omega" and (name[0] in GREEK or name[0] in FUNCTIONS))


def _balanced(side: str) -> str:
    """Without the bracket of an aside that the formula stands in."""
    extra = side.count("(") - side.count(")")
    return side.removeprefix("(") if extra > 0 else side.removesuffix(")") if extra < 0 else side
