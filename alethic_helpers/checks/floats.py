"""Evaluates in machine floats: many times faster than mpmath, and good only for guiding a search."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import sympy

from alethic_helpers.checks.nodes import Expr

Rough = Callable[[Mapping[Expr, float]], float]

_NAMES = "sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh exp log erf erfc gamma"
_FUNCTIONS: dict[str, Callable[..., float]] = {name: getattr(math, name) for name in _NAMES.split()}
_FUNCTIONS |= {"Abs": abs, "Max": max, "Min": min, "Pow": math.pow}
_FUNCTIONS |= {"Add": lambda *terms: math.fsum(terms), "Mul": lambda *factors: math.prod(factors)}


def rough(node: Expr) -> Rough:
    """Raises KeyError for an expression that floats cannot do."""
    if node.is_Symbol:
        return lambda values: values[node]
    if node.is_Rational or node in (sympy.pi, sympy.E):
        constant = float(node)
        return lambda _: constant
    function, parts = _FUNCTIONS[node.func.__name__], [rough(part) for part in node.args]
    return lambda values: function(*[part(values) for part in parts])
