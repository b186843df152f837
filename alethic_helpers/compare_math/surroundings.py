"""Whether a piece that is still there still says the same: its connectives, its words and its conditions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from alethic_helpers.compare_math.connectives import OPTIONAL, words
from alethic_helpers.compare_math.pieces import Key, Piece

_NEARBY_WORDS = 8


class _Order:
    """Which clause of a text follows which."""

    def __init__(self, pieces: Sequence[Piece], shared: set[Key]) -> None:
        self.chains: dict[int, set[Key]] = defaultdict(set)
        for piece in pieces:
            self.chains[piece.clause].add(piece.key)
        joints = [(a, b) for a, b in pairwise(pieces) if a.formula is b.formula and a.clause != b.clause]
        self.leader = {b: a for a, b in joints}
        self.follower = dict(joints)
        self.leading = {a.key for a, _ in joints}
        self.following = {b.key for _, b in joints}
        # Names, and what only one text has, may come between two neighbours.
        kept = {piece for piece in pieces if piece.key in shared and not piece.is_symbol}
        self.previous, self.next = _last_among(kept, pieces), _last_among(kept, pieces[::-1])
        self.pairs = {(a.key, b.key) for a, b in joints} | {(a.key, b.key) for b, a in self.previous.items()}


def _last_among(kept: set[Piece], pieces: Sequence[Piece]) -> dict[Piece, Piece]:
    """For each piece, the last of `kept` that comes before it."""
    found: dict[Piece, Piece] = {}
    for before, piece in pairwise(pieces):
        if last := (before if before in kept else found.get(before)):
            found[piece] = last
    return found


class Surroundings:
    def __init__(self, old: Sequence[Piece], new: Sequence[Piece]) -> None:
        self.known = {piece.key for piece in old}
        self.shared = self.known & {piece.key for piece in new}
        self.old, self.new = _Order(old, self.shared), _Order(new, self.shared)

    def of(self, piece: Piece) -> object:
        """Pieces with the same key and the same surroundings need no closer look."""
        leader = self.old.leader.get(piece) or self.new.leader.get(piece)
        follower = self.old.follower.get(piece) or self.new.follower.get(piece)
        return piece.before, piece.after, leader and leader.key, follower and follower.key

    def agree(self, old: Piece, new: Piece) -> bool:
        return (
            _say_the_same(old.before, new.before, _last(old.prose_before), _last(new.prose_before))
            and _say_the_same(old.after, new.after, _first(old.prose_after), _first(new.prose_after))
            and self._keeps_its_claim(old, new)
            and not self._has_new_partner(new)
        )

    def _keeps_its_claim(self, old: Piece, new: Piece) -> bool:
        """A condition follows the claim that it limits, or leads to it from the prose."""
        claim = self.old.leader.get(old)
        if not old.is_condition or claim is None or claim.key not in self.shared:
            return True
        before, after = self.new.leader.get(new) or self.new.previous.get(new), self.new.next.get(new)
        if before and claim.key in self.new.chains[before.clause]:
            return True
        if after is None or new in self.new.leader or claim.key not in self.new.chains[after.clause]:
            return False
        return after.formula is not new.formula or OPTIONAL + "if" not in after.before

    def _has_new_partner(self, new: Piece) -> bool:
        """A condition or an alternative that the original lacks, or a clause that went with another."""
        other = self.new.follower.get(new)
        if other is None:
            return False
        if other.key not in self.known:
            return other.is_condition or bool(other.before & {"or", "all", "some", "unless"})
        return (
            (new.key, other.key) not in self.old.pairs
            and new.key in self.old.leading
            and other.key in self.old.following
        )


def _first(prose: str) -> list[str]:
    return words(prose)[:_NEARBY_WORDS]


def _last(prose: str) -> list[str]:
    return words(prose)[-_NEARBY_WORDS:]


def _say_the_same(
    old: frozenset[str], new: frozenset[str], old_prose: list[str], new_prose: list[str]
) -> bool:
    """A word may move between a formula and the prose beside it."""
    lost, gained = _missing(old, new, new_prose), _missing(new, old, old_prose)
    return not (lost and gained) and all(sense.startswith(OPTIONAL) for sense in lost + gained)


def _missing(wanted: frozenset[str], found: frozenset[str], prose: list[str]) -> list[str]:
    said = {sense.removeprefix(OPTIONAL) for sense in found}.union(prose)
    return [sense for sense in wanted if sense.removeprefix(OPTIONAL) not in said]
