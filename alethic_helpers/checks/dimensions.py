"""Dimensional analysis. None stands for a dimension that is not known, and fits any other."""

from __future__ import annotations

from fractions import Fraction

import sympy

from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checks.nodes import Applied, BigO, Bound, Expr, Figure, Limit, Relation, Unit, unknowns
from alethic_helpers.checks.scope import Scope
from alethic_helpers.checks.units import Dimension, describe, dimension_of_unit

_KEEPING = (sympy.Abs, sympy.re, sympy.im, sympy.conjugate)


class _Clash(Exception):
    def __init__(self, first: Dimension, second: Dimension) -> None:
        self.counterexample = Counterexample("dimensions", (), describe(first), describe(second))


def clash(relation: Relation, scope: Scope) -> Counterexample | None:
    found = None
    # A dummy variable may reuse a declared letter for something else, so a clash must not hang on it.
    for trusts_dummies in (True, False):
        analysis = _Analysis(scope, trusts_dummies)
        try:
            sides = [
                (side, analysis.of(side))
                for side in (relation.left, relation.right)
                if not _is_numerical(side)
            ]
            # Numbers are often put in with their units left out.
            analysis.same([dimension for side, dimension in sides if not is_bare(side)])
        except _Clash as error:
            found = found or error.counterexample
        else:
            return None
    return found


def _is_numerical(side: Expr) -> bool:
    """As in 0.2 cos(4 pi t): one variable, and for all else numbers whose units are left out."""
    return side.has(Figure) and not side.has(Unit, Applied) and len(unknowns(side)) == 1


def is_bare(side: Expr) -> bool:
    return all(isinstance(symbol, Figure) for symbol in side.free_symbols) and not side.has(Applied)


def known_dimension(expression: Expr, scope: Scope) -> Dimension | None:
    try:
        return _Analysis(scope, True).of(expression)
    except _Clash:
        return None


def _product(factors: list[tuple[Dimension | None, Fraction | int]]) -> Dimension | None:
    powers: dict[str, Fraction] = {}
    for dimension, exponent in factors:
        if dimension is None:
            return None
        for base, power in dimension:
            powers[base] = powers.get(base, Fraction(0)) + power * exponent
    return tuple(sorted((base, power) for base, power in powers.items() if power))


class _Analysis:
    def __init__(self, scope: Scope, trusts_dummies: bool) -> None:
        self.scope = scope
        self.trusts_dummies = trusts_dummies
        self.dummies: dict[Expr, Dimension | None] = {}

    def same(self, dimensions: list[Dimension | None]) -> Dimension | None:
        known = [dimension for dimension in dimensions if dimension is not None]
        for other in known[1:]:
            if other != known[0]:
                raise _Clash(known[0], other)
        return known[0] if known else None

    def named(self, label: str) -> Dimension | None:
        unit = self.scope.units.get(label.removeprefix("d "))
        return None if unit is None else self.of(unit)

    def of(self, node: Expr) -> Dimension | None:
        if isinstance(node, Unit):
            return dimension_of_unit(node)
        if isinstance(node, Figure):
            return None  # as in x = 4.9 t^2
        if isinstance(node, Bound):
            declared = self.named(node.name.rpartition("#")[0]) if self.trusts_dummies else None
            return self.dummies.get(node, declared)
        if node.is_Symbol:
            return self.named(node.name)
        if node.is_Atom:
            return None if node == 0 or node.is_infinite else ()
        if node.is_Add or isinstance(node, sympy.Max | sympy.Min):
            return self.same([self.of(term) for term in node.args])
        if isinstance(node, sympy.Piecewise):
            return self.same([self.of(value) for value, _ in node.args if not is_bare(value)])
        if node.is_Mul:
            has_unit = any(isinstance(factor.as_base_exp()[0], Unit) for factor in node.args)
            return _product(
                [(() if has_unit and is_bare(factor) else self.of(factor), 1) for factor in node.args]
            )
        if node.is_Pow:
            base = self.of(node.base)
            self.same([self.of(node.exp), ()])
            if node.exp.is_Rational:
                return _product([(base, Fraction(node.exp.p, node.exp.q))])
            return () if base == () else None
        if isinstance(node, Applied):
            return _product(
                [
                    (self.named(node.label), 1),
                    *((self.argument(node, at), -order) for at, order in enumerate(node.orders) if order),
                ]
            )
        if isinstance(node, sympy.Integral):
            return self.integral(node)
        if isinstance(node, (sympy.Sum, Limit, *_KEEPING)):
            return self.of(node.args[0])
        if isinstance(node, BigO | sympy.Product | sympy.floor | sympy.ceiling) or not node.is_Function:
            return None
        arguments = [self.of(argument) for argument in node.args]
        if not isinstance(node, sympy.log | sympy.sign | sympy.arg | sympy.atan2):  # ln V - ln V_0 is usual
            self.same([*arguments, ()])
        return ()

    def argument(self, function: Expr, at: int) -> Dimension | None:
        declared = self.scope.by_label[function.label].arguments
        if (
            declared
            and (declaration := self.scope.find(declared[at], 0, 0))
            and declaration.name == declared[at]
        ):
            return self.named(self.scope.label(declaration))
        return None if is_bare(function.args[at]) else self.of(function.args[at])

    def integral(self, node: Expr) -> Dimension | None:
        for variable, *ends in reversed(node.limits):
            if (dimension := self.same([self.of(end) for end in ends if not is_bare(end)])) is not None:
                self.dummies[variable] = dimension
        result = _product([(self.of(part), 1) for part in (node.function, *node.variables)])
        for variable in node.variables:
            self.dummies.pop(variable, None)
        return result
