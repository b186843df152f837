"""Whether a polynomial is a sum of whole multiples of others. Cofactors and Bézout's identity come down to that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from alethic_helpers.checker.search.quotients import Field, Poly

Monomial = tuple[int, ...]
Row = dict[Any, int]  # by monomial; and under (place, monomial), how the row was made
_MAX_ROWS = 500
_ROUNDS = 4


def multipliers(target: Poly, generators: Sequence[Poly], field: Field) -> list[Poly] | None:
    """With whole coefficients, as the target and the generators must have."""
    rows = [_row(one) for one in generators]
    wanted, pivots = _row(target), dict[Monomial, Row]()
    if wanted is None:
        return None
    tried, reached = set[tuple[int, Monomial]](), dict.fromkeys(wanted)
    for _ in range(_ROUNDS + 1):
        rest = _reduced({**wanted}, pivots)
        if not _monomials(rest):
            made = [
                {key[1]: -value for key, value in rest.items() if key[0] == at} for at in range(len(rows))
            ]
            return [field.context.from_dict(one) for one in made]
        # Only a multiple that shares a monomial with what is there can help.
        shifts = [
            (at, shift)
            for monomial in reached
            for at, row in enumerate(rows)
            for own in row or ()
            if min(shift := tuple(a - b for a, b in zip(monomial, own, strict=True))) >= 0
        ]
        for at, shift in [one for one in dict.fromkeys(shifts) if one not in tried][: _MAX_ROWS - len(tried)]:
            tried.add((at, shift))
            moved = {
                tuple(a + b for a, b in zip(own, shift, strict=True)): value
                for own, value in (rows[at] or {}).items()
            }
            reached |= dict.fromkeys(moved)
            _insert({**moved, (at, shift): 1}, pivots)
    return None


def _row(polynomial: Poly) -> dict[Monomial, int] | None:
    terms = list(polynomial.terms())
    return (
        {tuple(map(int, powers)): int(value.p) for powers, value in terms}
        if all(value.q == 1 for _, value in terms)
        else None
    )


def _monomials(row: Row) -> list[Monomial]:
    return [key for key in row if isinstance(key, tuple) and not isinstance(key[-1], tuple)]


def _combined(first: Row, a: int, second: Row, b: int) -> Row:
    return {key: value for key in first | second if (value := a * first.get(key, 0) + b * second.get(key, 0))}


def _reduced(row: Row, pivots: dict[Monomial, Row]) -> Row:
    while (
        (lead := max(_monomials(row), default=None))
        and lead in pivots
        and row[lead] % pivots[lead][lead] == 0
    ):
        row = _combined(row, 1, pivots[lead], -(row[lead] // pivots[lead][lead]))
    return row


def _insert(row: Row, pivots: dict[Monomial, Row]) -> None:
    """Euclid's algorithm on the leading coefficients keeps the rows in echelon form."""
    while lead := max(_monomials(row := _reduced(row, pivots)), default=None):
        if lead not in pivots:
            pivots[lead] = row
            return
        other = pivots[lead]
        while row.get(lead):
            row, other = _combined(other, 1, row, -(other[lead] // row[lead])), row
        pivots[lead] = other
