"""Cuts a text into the pieces that compare-math follows: relations and bare expressions, each in its setting."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alethic_helpers.compare_math.connectives import OPTIONAL, senses
from alethic_helpers.compare_math.meaning import Spelling, meaning
from alethic_helpers.compare_math.respell import respell
from alethic_helpers.notation.markdown import Formula, find_formulas
from alethic_helpers.notation.segments import BARRIERS, ORDERS, RELATIONS, segments, split_at
from alethic_helpers.notation.spellings import ACCENTS, LETTERS
from alethic_helpers.notation.tokens import Token, depth_change, text_of, to_latex, tokenize

Key = tuple[Spelling, str, Spelling]  # a bare expression has only the first

_SIGNS = (RELATIONS | BARRIERS) - {"\\mid"}  # a bar is a bar, however it is spelt
_SAME = {"\\equiv": ":=", "\\simeq": "\\approx"}
_TURNED = {">": "<", "\\ge": "\\le", "\\gg": "\\ll", "=:": ":="}
_LISTING = frozenset((",", ";", ":", "\\quad", "\\\\", "&", "\\wedge"))
_NAME = r"a+'*(?:_(?:[a0]|\{[a0,+-]*\}))?'*"
_SYMBOL = re.compile(rf"{_NAME}(?:\([a0,_]*\))?(?:,{_NAME})*")
_NEARBY = 80  # characters of prose that may stand for a word in a formula


@dataclass(eq=False)
class Piece:
    key: Key
    latex: str
    formula: Formula
    line: int
    offset: int = -1  # of its relation sign, in the formula's LaTeX
    clause: int = 0  # pieces of one chain share it
    before: frozenset[str] = frozenset()  # the senses that lead to it in its formula
    after: frozenset[str] = frozenset()  # and those that end the formula
    prose_before: str = ""
    prose_after: str = ""
    is_condition: bool = False
    is_symbol: bool = False  # an inline name, which prose may drop

    @property
    def flat(self) -> Spelling:
        left, relation, right = self.key
        return (*left, relation, *right) if relation else left


@dataclass
class _Clause:
    marks: list[str]
    tokens: list[Token] = field(default_factory=list)
    is_aside: bool = False


def read_pieces(text: str) -> list[Piece]:
    formulas = find_formulas(text)
    pieces: list[Piece] = []
    carried: list[Token] = []  # the last side so far, for a row or a display that starts with its sign
    for at, formula in enumerate(formulas):
        latex, offsets = respell(formula.latex)
        clauses, trailing = _clauses(tokenize(latex))
        first = len(pieces)
        for clause in clauses:
            chain, last_side = _chain(clause, formula, offsets, carried)
            chain[0].before = senses(clause.marks, leads=clause is clauses[0])
            for piece in chain:
                piece.clause = len(pieces)
                piece.is_condition = clause is not clauses[0] and _is_condition(clause, chain[0])
            if formula.is_display and chain[0].key[1] and not chain[0].is_condition:
                carried = last_side
            pieces += chain
        if len(pieces) == first:
            continue
        start = formulas[at - 1].end if at else 0
        end = formulas[at + 1].start if at + 1 < len(formulas) else len(text)
        pieces[first].prose_before = text[max(start, formula.start - _NEARBY) : formula.start]
        pieces[-1].prose_after = text[formula.end : min(end, formula.end + _NEARBY)]
        pieces[-1].after = senses(trailing)
        if len(pieces) == first + 1 and not formula.is_display:
            pieces[-1].is_symbol = _is_symbol(pieces[-1].flat)
    return pieces


def _is_symbol(spelling: Spelling) -> bool:
    shape = (
        "a" if token in LETTERS or token in ACCENTS or token.isalpha() else "0" if token.isdigit() else token
        for token in spelling
    )
    return len(spelling) < 30 and bool(_SYMBOL.fullmatch(re.sub(r"\\text .", "a", "".join(shape))))


def _is_condition(clause: _Clause, first: Piece) -> bool:
    is_bound = (
        len(clause.tokens) <= 14
        and set(clause.marks) <= {",", "\\quad", "&"}
        and (first.key[1] in ORDERS or first.key[1] == "\\in")
    )
    return clause.is_aside or is_bound or OPTIONAL + "if" in first.before


def _clauses(tokens: Sequence[Token]) -> tuple[list[_Clause], list[str]]:
    """The clauses of a formula, and the marks after the last. A list of values stays with its relation."""
    clauses: list[_Clause] = []
    marks: list[str] = []
    for part in _parts(tokens):
        marks += part.marks
        body, last = part.tokens, clauses[-1] if clauses else None
        if not body:
            continue
        is_listed = last is not None and not part.is_aside and set(marks) <= _LISTING
        if all(text_of(token) is not None for token in body):
            if last and is_listed and last.tokens[-1].isdigit() and len(text_of(body[0]) or "") < 5:
                last.tokens += body  # a unit, set off by a wide space
            elif last or len(tokens) > len(body):
                marks += body
                continue
            else:
                clauses.append(_Clause(marks, body))
        elif last and is_listed and (not _has_sign(body) or _awaits_sign(last, marks)):
            joint = next((mark for mark in marks if mark in (":", "\\wedge")), ",")
            is_unit = set(marks) == {"\\quad"} and text_of(body[0]) is not None
            last.tokens += body if is_unit else [Token(joint), *body]
        else:
            clauses.append(_Clause(marks, body, part.is_aside))
        marks = []
    return clauses, marks


def _has_sign(tokens: Sequence[Token]) -> bool:
    return not _SIGNS.isdisjoint(tokens) and bool(split_at(tokens, _SIGNS)[1])


def _awaits_sign(clause: _Clause, marks: list[str]) -> bool:
    """The `a` of `a, b > 0` or `a : b = 2`, but not the `x` of `\\forall x : f > 0`."""
    is_bound = senses(clause.marks) & {"all", "some"}
    return marks in ([","], [":"], ["\\wedge"]) and not is_bound and not _has_sign(clause.tokens)


def _parts(tokens: Sequence[Token], is_aside: bool = False) -> Iterator[_Clause]:
    """The segments, with the brackets taken off a condition, and with a remark as one mark."""
    for at, segment in enumerate(segments(tokens)):
        body, marks = segment.tokens, list(segment.before)
        if not _is_bracketed(body):
            yield _Clause(marks, body, is_aside)
        elif _has_sign(body[1:-1]) or (at and not text_of(body[1]) and any(map(text_of, body))):
            yield _Clause(marks)
            yield from _parts(body[1:-1], True)
        elif at and re.fullmatch(r"\(\d+(?:\.\d+)?[a-z]?\)", "".join(body)) and "," not in marks:
            yield _Clause(marks)  # an equation number typed by hand
        elif at and text_of(body[1]):
            yield _Clause([*marks, "\\text{" + " ".join(text_of(token) or token for token in body) + "}"])
        else:
            yield _Clause(marks, body, is_aside)


def _is_bracketed(tokens: list[Token]) -> bool:
    if len(tokens) < 3 or tokens[0] != "(" or tokens[-1] != ")":
        return False
    depth = 0
    return all((depth := depth + depth_change(token)) > 0 for token in tokens[:-1])


def _chain(
    clause: _Clause, formula: Formula, offsets: Sequence[int], carried: list[Token]
) -> tuple[list[Piece], list[Token]]:
    """The pieces of a clause, and its last side."""
    sides, signs = split_at(clause.tokens, _SIGNS)
    if not signs:
        return [Piece((meaning(sides[0]), "", ()), to_latex(sides[0]), formula, formula.line)], sides[0]
    if formula.is_display and not sides[0]:
        sides[0] = carried
    cut = next((at for at, token in enumerate(sides[-1]) if token in ("\\pmod", "\\mod")), len(sides[-1]))
    sides[-1], modulus = sides[-1][:cut], sides[-1][cut:]
    spelt, pieces = [meaning(side) for side in sides], []
    for at, sign in enumerate(signs):
        offset = offsets[sign.start]
        pieces.append(
            Piece(
                _key(spelt[at], str(sign), spelt[at + 1], meaning(modulus) if modulus else ()),
                f"{to_latex(sides[at])} {sign} {to_latex(sides[at + 1] + modulus)}".strip(),
                formula,
                formula.line + formula.latex.count("\n", 0, offset),
                offset,
            )
        )
    return pieces, sides[-1]


def _key(left: Spelling, sign: str, right: Spelling, modulus: Spelling) -> Key:
    """An equation may be turned round; a definition may not."""
    sign = "=" if modulus and sign == "\\equiv" else _SAME.get(sign, sign)
    if sign in _TURNED or (sign in ("=", "\\approx", "\\ne") and right < left):
        left, sign, right = right, _TURNED.get(sign, sign), left
    return left, sign + "".join(token for token in modulus if token not in ("{", "}")), right
