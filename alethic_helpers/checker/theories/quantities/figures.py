"""Which numbers of a formula may be rounded, and by how much."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from alethic_helpers.checker.kernel.terms import ZERO, Term
from alethic_helpers.checker.syntax.dimensions import is_figure
from alethic_helpers.checker.trees import find


@dataclass(frozen=True)
class Spread:
    """How far the true value may lie from the printed one."""

    usual: Fraction  # it confirms a step
    widest: Fraction  # only a greater difference refutes one


def has_decimals(*terms: Term) -> bool:
    return any(not one.name.isdigit() for one in find("num", *terms))


def _factors(term: Term) -> list[Term]:
    if term.op in ("mul", "neg", "quantity", "div"):
        return [
            one for arg in term.args[: 1 if term.op in ("quantity", "div") else None] for one in _factors(arg)
        ]
    return [term]


def result_of(side: Term, is_approximate: bool = False) -> Term | None:
    """The number of a side that is one printed number, perhaps times units and symbols."""
    numbers = [one for one in _factors(side) if one.op == "num" and one is not ZERO]
    if len(numbers) != 1 or any(is_figure(one) and one is not numbers[0] for one in find("num", side)):
        return None
    is_alone = _factors(side) == numbers and not any(find("num", one.args[1]) for one in _own_fractions(side))
    return (
        numbers[0] if is_figure(numbers[0]) or (is_alone and (is_approximate or side.op != "num")) else None
    )


def _own_fractions(side: Term) -> list[Term]:
    """Not those in the exponents of its units."""
    if side.op in ("mul", "neg", "quantity"):
        return [
            one for arg in side.args[: 1 if side.op == "quantity" else None] for one in _own_fractions(arg)
        ]
    return [side] if side.op == "div" else []


def _digits(figure: Term) -> tuple[Fraction, int, int]:
    """Half a unit of its last place, its count of digits, and how many of them are the zeros of a whole number."""
    _, digits, exponent = Decimal(figure.name).as_tuple()
    zeros = len(figure.name) - len(figure.name.rstrip("0")) if figure.name.isdigit() else 0
    return Fraction(10) ** int(exponent) / 2, len(digits), zeros


def of_result(figure: Term, is_approximate: bool) -> Spread:
    """9950 is rounded to tens. 100 may be too, but hardly to hundreds. Digits may also be cut off."""
    half, count, zeros = _digits(figure)
    usual = half * 10 ** max(0, min(zeros, count - 2))
    widest = max(usual * min(count, 2), half * 10**zeros * is_approximate)
    return Spread(usual, min(widest, max(usual, Fraction(figure.name) / 5)))


def of_input(figure: Term) -> Spread:
    """0.5, 20 kg and 300 K are mostly data, and exact; but 3 x 10^8 m/s is not."""
    half, count, zeros = _digits(figure)
    if count == 1 or (figure.name.isdigit() and (count == 2 or zeros)):
        return Spread(
            Fraction(0),
            Fraction(figure.name) / 500 if "e" in figure.name or count > 3 else half * (count == 3),
        )
    return Spread(half, half)
