"""Whether a reformatted text still holds every formula of its original, and where each one went.

Formulas are compared link by link, so displays may be merged, split, boxed or renumbered. No SymPy here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from alethic_helpers.checks.links import RawLink, read_displays, spelling, split_display
from alethic_helpers.checks.markdown import Formula, find_formulas
from alethic_helpers.checks.report import Link
from alethic_helpers.checks.segments import BARRIERS, RELATIONS, segments, split_at
from alethic_helpers.checks.tokens import Token, text_of, to_latex, tokenize
from alethic_helpers.textfiles import unix_lines

_WORKING = (
    RELATIONS
    | BARRIERS
    | {"+", "-", "/", "\\frac", "\\sqrt", "\\int", "\\sum", "\\prod", "\\times", "\\cdot", "\\pm", "\\mp"}
)
_EQUALS = ("=", "\\equiv", ":=")


@dataclass(frozen=True)
class Lost:
    """A formula of the original that the output lacks, or has changed."""

    line: int
    latex: str


@dataclass(frozen=True)
class Origin:
    """Where a link stood in the original. For an inline formula, `display` and `link` are None."""

    line: int
    display: int | None = None
    link: int | None = None


@dataclass(frozen=True)
class Comparison:
    lost: tuple[Lost, ...]
    # For each display of the output: the origin of each of its links (None for a new link), or None if all are new.
    displays: tuple[tuple[Origin | None, ...] | None, ...]

    @property
    def ok(self) -> bool:
        return not self.lost


@dataclass(frozen=True)
class _Piece:
    """A link, or an expression that is part of none."""

    key: object
    line: int
    latex: str
    is_display: bool
    link: RawLink | None = None
    sides: tuple[tuple[str, ...], ...] = ()


def compare_math(original: str, formatted: str) -> Comparison:
    original, formatted = unix_lines(original), unix_lines(formatted)
    old, new = list(_pieces(original)), list(_pieces(formatted))
    by_key: dict[object, list[_Piece]] = defaultdict(list)
    for piece in sorted(old, key=lambda piece: not piece.is_display):
        by_key[piece.key].append(piece)
    present: dict[object, int] = defaultdict(int)
    for piece in new:
        present[piece.key] += 1
    sides = {side for piece in new for side in piece.sides}
    chains = _Chains(new)
    old_chains = _Chains(old)
    added = _Added([piece for piece in new if piece.key not in by_key and not old_chains.joins(piece.link)])
    lost = []
    for key, pieces in by_key.items():
        first = pieces[0]
        is_kept = present[key] or (chains.joins(first.link) if first.link else first.sides[0] in sides)
        if not is_kept and (first.link or first.is_display):
            lost += pieces
        elif present[key] < len(pieces) and added.has_variant_of(first):
            lost.append(first)  # a repeat or a bare expression in prose may be dropped, but not altered
    found = dict.fromkeys(
        Lost(piece.line, piece.latex) for piece in sorted(lost, key=lambda piece: piece.line)
    )
    return Comparison(tuple(found), _origins(formatted, by_key))


def carry_evidence(links: Sequence[Link], original: str, formatted: str) -> tuple[Link, ...]:
    """The links of the formatted text, each with the status that it had in the original."""
    known = {(link.display, link.link): link for link in links}
    comparison, carried = compare_math(original, formatted), []
    for display, origins in zip(read_displays(unix_lines(formatted)), comparison.displays, strict=True):
        for raw, origin in zip(display.links, origins or [None] * len(display.links), strict=True):
            reason = (
                "it was not displayed when the steps were checked" if origin else "it was added in formatting"
            )
            link = Link(
                raw.display,
                raw.tag,
                raw.number,
                raw.line,
                "unchecked",
                reason,
                raw.formula,
                raw.fingerprint,
                None,
                raw.label,
            )
            if origin and (old := known.get((origin.display or 0, origin.link or 0))):
                link = replace(link, status=old.status, detail=old.detail, counterexample=old.counterexample)
            carried.append(link)
    return tuple(carried)


def _origins(
    formatted: str, by_key: dict[object, list[_Piece]]
) -> tuple[tuple[Origin | None, ...] | None, ...]:
    """The second copy of a link comes from the second copy in the original, if there is one."""
    used: dict[object, int] = defaultdict(int)
    found: list[tuple[Origin | None, ...] | None] = []
    for display in read_displays(formatted):
        origins: list[Origin | None] = []
        for link in display.links:
            pieces = by_key.get(link.fingerprint, [])
            pieces = [piece for piece in pieces if piece.is_display] or pieces
            if not pieces:
                origins.append(None)
                continue
            piece = pieces[min(used[link.fingerprint], len(pieces) - 1)]
            used[link.fingerprint] += 1
            origins.append(
                Origin(piece.line, piece.link.display, piece.link.number)
                if piece.is_display and piece.link
                else Origin(piece.line)
            )
        found.append(tuple(origins) if any(origins) else None)
    return tuple(found)


def _pieces(text: str) -> Iterator[_Piece]:
    displays = iter(read_displays(text))
    for formula in find_formulas(text):
        tokens = tokenize(formula.latex)
        links = next(displays).links if formula.is_display else split_display(tokens).links
        for link in links:
            sides = (spelling(link.left), spelling(link.right))
            yield _Piece(
                link.fingerprint, link.line or formula.line, link.formula, formula.is_display, link, sides
            )
        for segment in segments(tokens):
            yield from _unlinked(segment.tokens, formula)


def _unlinked(tokens: list[Token], formula: Formula) -> Iterator[_Piece]:
    """What a segment says outside its links: a bare expression, or a relation such as `\\propto`."""
    if tokens[:1] == ["("] and tokens[-1] == ")" and (aside := split_display(tokens[1:-1]).links):
        for link in aside:  # a condition in brackets
            yield _Piece(
                link.fingerprint,
                formula.line,
                link.formula,
                False,
                link,
                (spelling(link.left), spelling(link.right)),
            )
        return
    parts, signs = split_at(tokens, RELATIONS | BARRIERS)
    for left, sign, right in zip(parts, signs, parts[1:], strict=False):
        if sign in BARRIERS:
            key = spelling([*left, sign, *right])
            yield _Piece(key, formula.line, to_latex([*left, sign, *right]), True, None, (key,))
    is_words = all(text_of(token) is not None or token in ("(", ")") for token in tokens)
    is_label = (
        tokens[:1] == ["("]
        and tokens[-1:] == [")"]
        and ((tokens[1:2] and text_of(tokens[1])) or "".join(tokens[1:-1]).isalnum())
    )
    if not signs and not is_words and not is_label and (formula.is_display or _WORKING.intersection(tokens)):
        yield _Piece(
            spelling(tokens), formula.line, to_latex(tokens), formula.is_display, None, (spelling(tokens),)
        )


class _Chains:
    """`a = b = c` may be written `a = b` and `a = c`: it is enough that its sides are still joined."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        self.equal: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        self.others: dict[str, list[_Piece]] = defaultdict(list)
        for piece in pieces:
            if piece.link and piece.link.relation in _EQUALS and not piece.link.modulus:
                self.equal[piece.sides[0]].add(piece.sides[1])
                self.equal[piece.sides[1]].add(piece.sides[0])
            elif piece.link:
                self.others[piece.link.relation].append(piece)

    def joins(self, link: RawLink | None) -> bool:
        if link is None or link.modulus:
            return False
        left, right = spelling(link.left), spelling(link.right)
        if link.relation in _EQUALS:
            return right in self.equal[left] or any(
                len(head) > 0 and head != ("0",) and head != ("1",)
                for head in self.equal[left] & self.equal[right]
            )
        return any(
            other.sides[1] == right and other.sides[0] in self.equal[left]
            for other in self.others[link.relation]
        )


class _Added:
    """The pieces that only the output has."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        self.pieces = pieces[:2000]

    def has_variant_of(self, piece: _Piece) -> _Piece | None:
        """One that differs from `piece` in a token or two, or gives the same left side another value."""
        own = _flat(piece)
        for other in self.pieces if len(own) > 3 else ():
            theirs = _flat(other)
            if (
                piece.link
                and other.link
                and own[: len(piece.sides[0]) + 1] == theirs[: len(other.sides[0]) + 1]
            ):
                return other
            if bool(other.link) != bool(piece.link) or abs(len(own) - len(theirs)) > 2:
                continue
            start = next(
                (at for at, (a, b) in enumerate(zip(own, theirs, strict=False)) if a != b),
                min(len(own), len(theirs)),
            )
            end = next(
                (
                    at
                    for at, (a, b) in enumerate(zip(own[start:][::-1], theirs[start:][::-1], strict=False))
                    if a != b
                ),
                min(len(own), len(theirs)) - start,
            )
            changed = (*own[start : len(own) - end], *theirs[start : len(theirs) - end])
            if 0 < len(changed) <= 2 and all(
                token.isdigit() or token in _WORKING or token == "^" for token in changed
            ):
                return other
        return None


def _flat(piece: _Piece) -> tuple[str, ...]:
    return (*piece.sides[0], piece.link.relation, *piece.sides[1]) if piece.link else piece.sides[0]
