"""The theories. The order counts: the first gets the first try at a token, and the first look at a question."""

from __future__ import annotations

from alethic_helpers.checker.syntax.cursor import Grammar
from alethic_helpers.checker.theories import (
    algebra,
    approximation,
    calculus,
    curvilinear,
    definitions,
    functions,
    geometry,
    indices,
    inequalities,
    integers,
    linear,
    logic,
    matching,
    operators,
    quantities,
    special,
    states,
    thermodynamics,
    variations,
)

THEORIES = (
    logic.THEORY,
    geometry.THEORY,
    integers.THEORY,
    thermodynamics.THEORY,
    matching.THEORY,
    states.THEORY,
    indices.THEORY,
    special.THEORY,
    variations.THEORY,
    curvilinear.THEORY,
    definitions.THEORY,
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
    tuple(theory.declare for theory in THEORIES if theory.declare),
    tuple(theory.expand for theory in THEORIES if theory.expand),
    tuple(theory.absorbs for theory in THEORIES if theory.absorbs),
    tuple(theory.fact for theory in THEORIES if theory.fact),
)
