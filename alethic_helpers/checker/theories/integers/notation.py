"""Divisibility, parity, primes and common divisors, as people write them."""

from __future__ import annotations

from functools import partial, reduce

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.trees import joined, names, negated, of_kind
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.phrases import KINDS
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token


def _whole(tokens: list[Token], reader: Cursor) -> Term:
    value = reader.number(tokens)
    if other := [name for name in sorted(names(value)) if reader.scope.sort(name) != "integer"]:
        raise Unsure("needs_line", name=f"whether {other[0]} is whole", line=f"symbol {other[0]} : integer")
    return value


def fact(link: RawLink, reader: Cursor) -> Term | None:
    kind = KINDS.get(link.relation)
    if link.relation == "\\mid":
        return Term("mod", _whole(link.right, reader), ZERO, _whole(link.left, reader))
    if kind in ("odd", "even"):
        return Term("mod", _whole(link.left, reader), ONE if kind == "odd" else ZERO, TWO)
    if kind == "divisible by":
        return Term("mod", _whole(link.left, reader), ZERO, _whole(link.right, reader))
    if kind in ("positive", "negative", "nonzero"):
        return joined(
            "and",
            [part for one in split_at(link.left, COMMA)[0] for part in of_kind(reader.number(one), kind)],
        )
    if kind == "not prime":
        return negated(Term("said", _whole(link.left, reader), name="prime"))
    if kind in ("prime", "composite"):
        value = _whole(link.left, reader)
        prime = Term("said", value, name="prime")
        return prime if kind == "prime" else Term("and", Term("lt", ONE, value), negated(prime))
    if kind in ("rational", "irrational"):
        said = Term("said", reader.number(link.left), name="rational")
        return said if kind == "rational" else negated(said)
    listed = split_at(link.left, COMMA)[0]
    if kind == "coprime" and len(listed) == 2:
        return Term("eq", Term("gcd", *(_whole(one, reader) for one in listed)), ONE)
    return None


def common(reader: Cursor) -> Term | None:
    op = reader.take()[1:]
    listed = split_at(reader.enclosed(), COMMA)[0] if reader.peek() == "(" else []
    return reduce(partial(Term, op), (_whole(one, reader) for one in listed)) if listed[1:] else None
