"""Natural and Gaussian units, in which quantities that SI tells apart have one dimension."""

from __future__ import annotations

import re
from fractions import Fraction

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.kernel.terms import PI, TWO, Term, number
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import Dimension, dimension_of_unit
from alethic_helpers.checker.trees import joined, rebuilt

_HALF = Fraction(1, 2)
_MAGNETIC = re.compile(r"[kmμunM]?(?:T|Gs?|Wb|tesla|gauss|weber)")
# Each base dimension, by the others.
_SYSTEMS: dict[str, dict[str, dict[str, Fraction | int]]] = {
    "natural": {
        "[length]": {"[mass]": -1},
        "[time]": {"[mass]": -1},
        "[current]": {"[mass]": 1},
        "[temperature]": {"[mass]": 1},
    },
    "gaussian": {"[current]": {"[mass]": _HALF, "[length]": 3 * _HALF, "[time]": -2}},
}
# The exact values that define the SI.
_LIGHT, _BOLTZMANN = number(299792458), Term("num", name="1380649") / number(10**29)
_HBAR = number(662607015) / number(10**42) / (TWO * PI)
_IN_MASS = {
    "[length]": _LIGHT / _HBAR,
    "[time]": _LIGHT * _LIGHT / _HBAR,
    "[temperature]": _BOLTZMANN / (_LIGHT * _LIGHT),
}


def declare(scope: Scope) -> None:
    for setup in scope.active(["units"]):
        with scope.reading(setup):
            if (name := setup.head.lower()) not in _SYSTEMS or setup.displays:
                raise BadLine("write `units natural` or `units gaussian`, for the whole document")
            scope.kept["units"], scope.kept["dimension"] = (
                name,
                lambda unit, name=name: _dimension(unit, name),
            )


def _dimension(unit: Term, system: str) -> Dimension:
    powers: dict[str, Fraction] = {}
    own = list(dimension_of_unit(unit))
    if system == "gaussian" and _MAGNETIC.fullmatch(unit.name):  # there B is measured like E
        own += [("[length]", Fraction(1)), ("[time]", Fraction(-1))]
    for base, power in own:
        for other, times in _SYSTEMS[system].get(base, {base: 1}).items():
            powers[other] = powers.get(other, Fraction(0)) + power * times
    return tuple(sorted((base, power) for base, power in powers.items() if power))


def converted(term: Term, system: str) -> Term:
    """So that its value in SI is right."""

    def change(part: Term) -> Term:
        own = dimension_of_unit(part) if part.op == "unit" else ()
        if any(base == "[current]" for base, _ in own):
            raise Unsure("cannot_lower", what=f"a number in {part.name}, in these units")
        factors = [
            _IN_MASS[base] ** number(power) for base, power in own if base in _IN_MASS and system == "natural"
        ]
        return joined("mul", [part, *factors])

    return rebuilt(term, change)
