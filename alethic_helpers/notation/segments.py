"""Cuts a display at its top-level breaks: commas, wide spaces, row ends, arrows and prose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from alethic_helpers.notation.spellings import commands
from alethic_helpers.notation.tokens import Token, depth_change, text_of

ORDERS = frozenset(("<", ">", "\\le", "\\ge", "\\ne", "\\ll", "\\gg"))
RELATIONS = ORDERS | {"=", ":=", "=:"} | commands("equiv approx simeq to")
# These end a side like a relation sign does, but make no link.
BARRIERS = commands(
    "propto sim cong in notin subset subseteq supset mapsto lesssim gtrsim perp parallel mid nmid"
)
# Those of them that do make a link in a sentence; and in a display, between figures or whole numbers.
FACTS = commands("sim cong in notin subset subseteq perp parallel nparallel mid nmid")
IMPLIES = commands("Rightarrow Leftarrow iff")
_BREAKS = (
    IMPLIES
    | {",", ";", ":", "\\quad", "\\\\"}
    | commands("therefore because forall exists land wedge lor vee")
)
_OPERATORS = frozenset(("+", "-", "/")) | commands("times cdot pm mp")
CONDITION = re.compile(
    r"\W*(?:(?:for|if|when|whenever|at|as|on|provided|assuming|only|valid|unless|except|otherwise|inside|outside"
    r"|within|in the|near|along|until|before|during)\b|当|若|对|如果)",
    re.I,
)
EXPLANATION = re.compile(r"\W*(?:(?:where|with|since|because)\b|其中)", re.I)
ALTERNATIVE = re.compile(r"\W*(?:or\b|或)", re.I)
_CONNECTIVE = re.compile(
    r"[(（\[]|\W*(?:(?:and|where|with|so|then|thus|hence|since|because|by|from|using|i\.e|gives)\b"
    r"|其中|且|即|故|则|所以|因|由|时)|.*[:：]$|[A-Za-z]{3,} [A-Za-z ]{4,}",
    re.I,
)


@dataclass
class Segment:
    """A run of tokens between two breaks."""

    before: list[str]  # the breaks and the prose that lead to it
    tokens: list[Token] = field(default_factory=list)
    row: int = 0


def top_level(tokens: Sequence[Token]) -> list[bool]:
    """For each token, whether it is outside every bracket and is not itself a script."""
    flags, depth, angles = [], 0, 0
    closers_left = tokens.count("\\rangle")
    for at, token in enumerate(tokens):
        if token == "\\langle" and closers_left > angles and not _is_lone_bra(tokens, at):
            angles += 1
        flags.append(depth == 0 and angles == 0 and not (at and tokens[at - 1] in ("^", "_")))
        if token == "\\rangle":
            angles, closers_left = max(0, angles - 1), closers_left - 1
        depth = max(0, depth + depth_change(token))
    for end in (at for at, token in enumerate(tokens) if token == "\\rangle"):  # as in |j, m>
        label = list(
            takewhile(
                lambda at: tokens[at] not in RELATIONS | {"|", "\\rangle", "\\langle"},
                range(end - 1, max(-1, end - 20), -1),
            )
        )
        if label and label[-1] and tokens[label[-1] - 1] == "|":
            for at in label:
                flags[at] &= tokens[at] != ","
    return flags


def _is_lone_bra(tokens: Sequence[Token], at: int) -> bool:
    """As the end of |a><a|, which no later ket closes."""
    has_bar, depth = False, 0
    for token in tokens[at + 1 : at + 400]:
        depth += depth_change(token)
        if has_bar and (depth < 0 or (not depth and token in RELATIONS)):
            return True
        if token == "\\rangle":
            break
        has_bar |= token == "|"
    return False


def split_at(tokens: Sequence[Token], marks: frozenset[str]) -> tuple[list[list[Token]], list[Token]]:
    """The pieces between the top-level marks, and the marks."""
    pieces: list[list[Token]] = [[]]
    found = []
    for token, top in zip(tokens, top_level(tokens), strict=True):
        if top and token in marks:
            pieces.append([])
            found.append(token)
        else:
            pieces[-1].append(token)
    return pieces, found


def segments(tokens: Sequence[Token]) -> list[Segment]:
    """The chains of a display, and whatever else stands between its breaks."""
    tokens = [token for token in tokens if not token.startswith("\\tag{")]
    flags = top_level(tokens)
    out, row = [Segment([])], 0
    for at, token in enumerate(tokens):
        current, text = out[-1], text_of(token)
        row += token == "\\\\"
        if not flags[at]:
            inside_environment = (
                sum(t.startswith("\\begin{") - t.startswith("\\end{") for t in current.tokens)
                if token in ("&", "\\\\")
                else 0
            )
            if token not in ("&", "\\\\", "\\quad") or inside_environment:
                current.tokens.append(token)
            continue
        is_prose = text is not None and (
            any(pattern.match(text) for pattern in (CONDITION, ALTERNATIVE, _CONNECTIVE))
            and not (_starts_side(current) and "".join(tokens[at + 1 : at + 2]) in RELATIONS)
        )
        is_aside = token == "(" and token.spaced and holds_aside(tokens[at:])
        new_column = token == "&" and _starts_column(tokens, at, current)
        if token in ("\\\\", "\\quad") and _carries_on(tokens, flags, at, current):
            continue
        if token in _BREAKS or is_prose or new_column or is_aside:
            if current.tokens:
                out.append(Segment([]))
            out[-1].before.append("\\quad" if is_aside else token)
            out[-1].row = row
            if not is_aside:
                continue
        if token != "&":
            out[-1].tokens.append(token)
    for segment in out:
        while segment.tokens and segment.tokens[-1] == ".":
            segment.tokens.pop()
    return out


def _starts_side(segment: Segment) -> bool:
    return not segment.tokens or segment.tokens[-1] in RELATIONS


def _starts_column(tokens: Sequence[Token], at: int, current: Segment) -> bool:
    """In `a &= b & c &= d` the second `&` starts a new equation."""
    following = next((token for token in tokens[at : at + 4] if token not in ("&", "\\quad")), "=")
    if following in RELATIONS or following in _OPERATORS or _starts_side(current):
        return False
    return current.tokens[-1] not in _OPERATORS and any(token in RELATIONS for token in current.tokens)


def _carries_on(tokens: Sequence[Token], flags: list[bool], at: int, current: Segment) -> bool:
    """Whether the expression before a row end or a wide space goes on after it."""
    if not current.tokens:
        return False
    if current.tokens[-1] in _OPERATORS | RELATIONS and current.tokens[-2:-1] not in (["^"], ["_"]):
        return True
    start = at
    while start < len(tokens) and tokens[start] in ("&", "\\quad", "\\\\"):
        start += 1
    if start == len(tokens) or tokens[start] not in _OPERATORS:
        return start < len(tokens) and tokens[start] in RELATIONS
    if tokens[start] != "-" or "&" in tokens[at:start] or tokens[at - 1] == "&":
        return True
    for later in range(start, len(tokens)):  # `-x = 3` is a new equation; `- x` alone is the rest of one
        if flags[later] and tokens[later] in RELATIONS | _BREAKS:
            return tokens[later] in _BREAKS or not any(token in RELATIONS for token in current.tokens)
    return True


def holds_aside(tokens: Sequence[Token]) -> bool:
    """A bracket that holds a relation or words, such as `(x > 0)`."""
    if tokens[0] != "(":
        return False
    depth = 0
    for at, token in enumerate(tokens):
        depth += depth_change(token)
        if depth == 0:
            return False
        if depth == 1 and (token in RELATIONS or token in BARRIERS or (at == 1 and text_of(token))):
            return True
    return False
