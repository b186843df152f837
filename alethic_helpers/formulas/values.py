"""The checker's own value of a closed term, as a Python number."""

from __future__ import annotations

import cmath
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from flint import acb, arb

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, ball, exact, precision
from alethic_helpers.formulas.closed import is_closed

_OPERATIONS = 200_000  # for one value


def value_of(term: Term, point: Mapping[str, float]) -> complex | None:
    """None where it has none, or none that can be trusted."""
    for bits in (64, 256):
        try:
            found = _enclosure(term, _exactly(point), bits)
        except Undefined:
            return None
        except Undecided:
            continue
        if found.rad() <= abs(found.mid()) * 1e-9 or (bits > 64 and found.rad() <= abs(found.mid()) * 1e-4):
            number = complex(*(0 if part.contains(0) else float(part) for part in (found.real, found.imag)))
            return number if cmath.isfinite(number) else None
        if bits > 64 and found.rad() < 1e-50:
            return 0j
    return None


def real_value_of(term: Term, point: Mapping[str, float]) -> float | None:
    found = value_of(term, point)
    return None if found is None or found.imag else found.real


def is_unbroken(term: Term, point: Mapping[str, float], name: str, low: float, high: float) -> bool:
    """True only if it has no pole and no jump while `name` runs over that range."""
    try:
        return bool(
            _enclosure(term, _exactly(point) | {name: acb(arb(low).union(arb(high)))}, 64).is_finite()
        )
    except (Undefined, Undecided):
        return False


def agree(first: Term, second: Term) -> bool:
    """Whether two spellings are of one formula, as far as one point can tell."""
    if first.free != second.free or not is_closed(first):
        return False
    for start in (0.37, 2):  # fractions, then whole numbers
        point = {name: start * (at + 1) ** 2 for at, name in enumerate(sorted(first.free))}
        one, other = value_of(first, point), value_of(second, point)
        if one is not None and other is not None:
            return cmath.isclose(one, other)
    return False


def numeral(value: float) -> Term:
    size = Term("num", name=repr(abs(value)).removesuffix(".0"))
    return -size if value < 0 else size


def _exactly(point: Mapping[str, float]) -> dict[str, Value]:
    return {name: _decimal(value) for name, value in point.items()}


@lru_cache(100)
def _decimal(value: float) -> Value:
    """As it prints, so that a value of 0.3 meets a pole at 0.3."""
    return exact(Fraction(repr(value)))


def _enclosure(term: Term, point: Mapping[str, Value], bits: int) -> Value:
    with precision(bits):
        return ball(Evaluator(lambda name, _: point[name.name], Budget(_OPERATIONS)).value(term))
