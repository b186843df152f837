"""Derivatives, integrals, sums, products and limits."""

from alethic_helpers.checker.theories.calculus import derivatives, primitives, ranges
from alethic_helpers.checker.theories.theory import Theory

THEORY = Theory(notation=[*derivatives.NOTATION, *ranges.NOTATION], openings=[primitives.give_values])
