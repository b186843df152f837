"""The theories. The order counts: the first gets the first try at a token, and the first look at a question."""

from __future__ import annotations

from alethic_helpers.checker.syntax.cursor import Grammar
from alethic_helpers.checker.theories import (
    algebra,
    approximation,
    calculus,
    functions,
    inequalities,
    linear,
    operators,
    quantities,
)

THEORIES = (
    quantities.THEORY,
    approximation.THEORY,
    operators.THEORY,
    functions.THEORY,
    calculus.THEORY,
    linear.THEORY,
    algebra.THEORY,
    inequalities.THEORY,
)

TACTICS = tuple(tactic for theory in THEORIES for tactic in theory.tactics)
OPENINGS = tuple(opening for theory in THEORIES for opening in theory.openings)
_NOTATION = [entry for theory in THEORIES for entry in theory.notation]
GRAMMAR = Grammar(
    {first: tuple(read for token, read in _NOTATION if token == first) for first, _ in _NOTATION},
    tuple(suffix for theory in THEORIES for suffix in theory.suffixes),
)
