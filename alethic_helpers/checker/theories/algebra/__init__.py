"""Rearranging and substituting; roots, `exp`, `ln` and the circular functions."""

from alethic_helpers.checker.theories.algebra import equations, notation
from alethic_helpers.checker.theories.theory import Theory

THEORY = Theory(
    notation=list(notation.NOTATION.items()),
    suffixes=[notation.factorial],
    tactics=[
        equations.by_combination,
        equations.by_congruence,
        equations.by_inverse,
        equations.by_squares,
        equations.by_logarithms,
    ],
)
