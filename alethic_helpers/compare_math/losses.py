"""Which pieces of an original its typeset version lacks, or has changed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from alethic_helpers.compare_math.meaning import Spelling
from alethic_helpers.compare_math.pieces import Key, Piece
from alethic_helpers.compare_math.replacements import replaced
from alethic_helpers.compare_math.surroundings import Surroundings
from alethic_helpers.notation.conclusion_line import conclusion_span

_MAX_CANDIDATES = 200  # keeps the search linear on a text that repeats itself


def by_key(pieces: Iterable[Piece]) -> dict[Key, list[Piece]]:
    found: dict[Key, list[Piece]] = defaultdict(list)
    for piece in pieces:
        found[piece.key].append(piece)
    return dict(found)


def lost_pieces(original: str, old: Sequence[Piece], formatted: str, new: Sequence[Piece]) -> list[Piece]:
    search = _Search(old, new)
    lost = {piece for copies in search.old.values() for piece in search.lost_among(copies)}
    suspects = [*replaced(original, old, formatted, new), *_left_out(original, old, formatted, new)]
    lost.update(piece for piece in suspects if not search.regrouped(piece))
    unset = _numbers(formatted) - _numbers(original) if lost else Counter()
    return [
        piece for piece in old if piece in lost and (piece.formula.is_display or piece.latex not in unset)
    ]


def _numbers(text: str) -> Counter[str]:
    """The numbers that stand as words: `$5$ steps` may become `5 steps`."""
    return Counter(re.findall(r"(?<=[^\W\d] )\d+(?:\.\d+)?(?=[.,]?(?:\s|$))", text))


def _left_out(original: str, old: Sequence[Piece], formatted: str, new: Sequence[Piece]) -> list[Piece]:
    """What the conclusion has given up for something else. A right copy further up does not make up for it."""
    old_span, new_span = conclusion_span(original), conclusion_span(formatted)
    if not old_span or not new_span:
        return []
    stated = [piece for piece in old if old_span[0] <= piece.formula.start < old_span[1]]
    restated = {piece.key for piece in new if piece.formula.start >= new_span[0]}
    if restated <= {piece.key for piece in stated}:
        return []
    return [piece for piece in stated if piece.key not in restated and not piece.is_symbol]


class _Search:
    def __init__(self, old: Sequence[Piece], new: Sequence[Piece]) -> None:
        self.old, self.new = by_key(old), by_key(new)
        self.surroundings = Surroundings(old, new)
        self.added = [copies[0] for key, copies in self.new.items() if key not in self.old]
        self.gained = {key for key, copies in self.new.items() if len(copies) > len(self.old.get(key, ()))}
        self.old_chains, self.new_chains = _Chains(self.old), _Chains(self.new)
        self.sides = {side for key in self.new for side in key[::2]}
        self.kept = _joined(side for key in self.new if key in self.old for side in key[::2])

    def lost_among(self, copies: list[Piece]) -> list[Piece]:
        first, found = copies[0], self.new.get(copies[0].key, [])
        if first.is_symbol and all(piece.is_symbol for piece in copies):
            return []
        if not found:
            return [piece for piece in copies if not self.survives(piece)]
        if lost := list(self.reworded(copies, found)):
            return lost
        return copies[-1:] if len(found) < len(copies) and self.has_variant(first) else []

    def reworded(self, copies: list[Piece], found: list[Piece]) -> Iterator[Piece]:
        """The copies whose words, connectives or conditions have changed."""
        of, agree = self.surroundings.of, self.surroundings.agree
        wanted, present = Counter(map(of, copies)), Counter(map(of, found))
        doubtful = list(
            {of(piece): piece for piece in copies if present[of(piece)] < wanted[of(piece)]}.values()
        )
        strangers = [piece for piece in found if of(piece) not in wanted][:_MAX_CANDIDATES]
        # One of two copies may go, but may not come back saying something else.
        has_impostor = bool(doubtful) and any(
            not any(agree(piece, other) for piece in copies[:_MAX_CANDIDATES]) for other in strangers
        )
        for piece in doubtful:
            if present[of(piece)] or any(
                agree(piece, other) for other in strangers + found[:_MAX_CANDIDATES]
            ):
                if has_impostor and not any(agree(piece, other) for other in strangers):
                    yield piece
            elif not piece.is_symbol:
                yield piece

    def survives(self, piece: Piece) -> bool:
        """Whether a piece that the output does not state is still part of what it states."""
        left, relation, _ = piece.key
        if relation:
            return self.regrouped(piece)
        if piece.is_symbol or left in self.sides:
            return True
        is_term = not piece.formula.is_display and _joined([left]) in self.kept
        return is_term and not self.has_variant(piece)

    def regrouped(self, piece: Piece) -> bool:
        """Only a link that the output has gained counts: two earlier steps do not stand in for their result."""
        for pair in self.new_chains.joining(piece.key):
            gained = [
                other for key in pair if key in self.gained for other in self.new[key][:_MAX_CANDIDATES]
            ]
            is_bare = not (piece.before or piece.after)
            if gained and (is_bare or any(self.surroundings.agree(piece, other) for other in gained)):
                return True
        return False

    def has_variant(self, piece: Piece) -> bool:
        """Whether the output has added something that looks like a changed copy."""
        return any(
            _is_variant(piece, other) and not any(self.old_chains.joining(other.key))
            for other in self.added[: 10 * _MAX_CANDIDATES]
        )


def _joined(spellings: Iterable[Spelling]) -> str:
    return "".join("\0" + "\0".join(spelling) + "\0" for spelling in spellings)


def _is_variant(piece: Piece, other: Piece) -> bool:
    """The two differ in a token or two, or give one quantity two formulas."""
    (left, relation, right), (other_left, other_relation, other_right) = piece.key, other.key
    if bool(relation) != bool(other_relation) or other.is_symbol:
        return False
    if not relation:
        return len(left) > 2 and _distance(left, other_left) <= 2
    for a, b in ((other_left, other_right), (other_right, other_left)):
        for side, other_side, own, theirs in ((left, a, right, b), (right, b, left, a)):
            if side != other_side or len(left + right) <= 2:
                continue
            is_number = "".join(side).isdigit()  # many things equal 0
            if (relation == other_relation and not is_number) or _distance(own, theirs) <= 2:
                return True
    return False


def _distance(one: Spelling, other: Spelling) -> int:
    """How many tokens only one of the two has."""
    counts = Counter(one)
    counts.subtract(other)
    return sum(map(abs, counts.values()))


class _Chains:
    """`a = b = c` may be written `a = b` and `a = c`: it is enough that its sides are still joined."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.keys = set(keys)
        self.equal: dict[Spelling, dict[Spelling, Key]] = defaultdict(dict)
        for key in self.keys:
            left, relation, right = key
            if relation in ("=", ":="):
                self.equal[left][right] = self.equal[right][left] = key

    def joining(self, key: Key) -> Iterator[tuple[Key, Key]]:
        """The pairs of links that say together what `key` says."""
        left, relation, right = key
        if relation in ("", ":="):
            return
        for near, far in ((left, right), (right, left)):
            if relation == "=" and len(self.equal[near]) > len(self.equal[far]):
                continue  # the other way round finds the same, sooner
            for middle, step in self.equal[near].items():
                if middle in ((), ("0",), ("1",), far):
                    continue
                rest = (middle, relation, far) if near is left else (far, relation, middle)
                if relation == "=" and middle in self.equal[far]:
                    yield step, self.equal[far][middle]
                elif rest in self.keys:
                    yield step, rest
                elif relation in ("\\approx", "\\ne") and (rest[2], relation, rest[0]) in self.keys:
                    yield step, (rest[2], relation, rest[0])
