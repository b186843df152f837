"""Hands polynomial questions to Z3. Any other function becomes an unknown with its plainest bounds.

That keeps "no solution" true of the real question. A solution is only a candidate, which callers evaluate.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from alethic_helpers.checks.nodes import Expr, Relation, exact, size, together
from alethic_helpers.checks.points import Point

_SIGNS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "~": operator.eq, "!=": operator.ne}
_EFFORT = 300_000  # Z3's own count of work, which does not vary with the machine
_MILLISECONDS = 2000


class _Translation:
    def __init__(self) -> None:
        import z3

        self.z3 = z3
        self.context = z3.Context()
        self.terms: dict[Expr, Any] = {}
        self.facts: list[Any] = []
        self.is_exact = True

    def fresh(self) -> Any:
        return self.z3.FreshReal("v", self.context)

    def term(self, node: Expr) -> Any:
        if node not in self.terms:
            self.terms[node] = self._build(node)
        return self.terms[node]

    def _build(self, node: Expr) -> Any:
        if node.is_Rational:
            return self.z3.RealVal(f"{node.p}/{node.q}", self.context)
        if node.is_Add or node.is_Mul:
            return reduce(operator.add if node.is_Add else operator.mul, map(self.term, node.args))
        if node.is_Pow and node.exp.is_Rational and abs(node.exp.p) <= 12 and node.exp.q <= 4:
            return self._power(node)
        if (
            isinstance(node, sympy.Abs)
            and node.args[0].is_real is not False
            and not node.has(sympy.I)
            and all(symbol.is_real for symbol in node.free_symbols)
        ):
            inner = self.term(node.args[0])
            return self.z3.If(inner < 0, -inner, inner)
        if isinstance(node, sympy.Max | sympy.Min):
            keeps = operator.gt if isinstance(node, sympy.Max) else operator.lt
            return reduce(lambda a, b: self.z3.If(keeps(a, b), a, b), map(self.term, node.args))
        if node.is_real is False or (node.is_Symbol and not node.is_real):
            raise ValueError(node)
        return self._unknown(node)

    def _power(self, node: Expr) -> Any:
        base = self.term(node.base)
        if node.exp.q > 1:
            if node.exp.p != 1:
                base = self.term(sympy.Pow(node.base, sympy.Rational(1, node.exp.q), evaluate=False))
            else:
                root = self.fresh()
                self.facts += [root >= 0, reduce(operator.mul, [root] * node.exp.q) == base]
                return root
        product = reduce(operator.mul, [base] * abs(node.exp.p))
        if node.exp.p > 0:
            return product
        self.facts.append(base != 0)
        return 1 / product

    def _unknown(self, node: Expr) -> Any:
        value = self.fresh()
        self.is_exact &= bool(node.is_Symbol)
        if node.is_integer and node.is_positive:
            self.facts.append(value >= 1)
        signs = (
            (node.is_positive, value > 0),
            (node.is_negative, value < 0),
            (node.is_nonnegative, value >= 0),
            (node.is_zero is False, value != 0),
        )
        self.facts += [fact for holds, fact in signs if holds]
        if node in (sympy.pi, sympy.E):
            low = sympy.Rational(int(node * 10**12), 10**12)
            self.facts += [value > self.term(low), value < self.term(low + sympy.Rational(1, 10**12))]
        elif isinstance(node, sympy.sin | sympy.cos | sympy.tanh) and node.args[0].is_real:
            self.facts += (
                [value > -1, value < 1] if isinstance(node, sympy.tanh) else [value >= -1, value <= 1]
            )
        return value

    def solve(self, relations: Sequence[Relation], exact_only: bool) -> tuple[bool, Any]:
        """Whether there is certainly no solution; and a model, if one was found."""
        try:
            for relation in relations:
                if relation.sign in _SIGNS:
                    sides = self.term(exact(relation.left)), self.term(exact(relation.right))
                    self.facts.append(_SIGNS[relation.sign](*sides))
        except ValueError:
            return False, None
        if exact_only and not self.is_exact:
            return False, None
        solver = self.z3.SolverFor("QF_NRA", ctx=self.context)
        solver.set(rlimit=_EFFORT, timeout=_MILLISECONDS)
        solver.add(*self.facts)
        answer = solver.check()
        return answer == self.z3.unsat, solver.model() if answer == self.z3.sat else None

    def point(self, model: Any, symbols: Sequence[Expr]) -> Point:
        point: Point = {}
        for symbol in symbols:
            value = (
                model.evaluate(self.terms[symbol], model_completion=True) if symbol in self.terms else None
            )
            if value is None:
                point[symbol] = Fraction(-1 if symbol.is_negative else 1)
                continue
            number = (value.approx(30) if self.z3.is_algebraic_value(value) else value).as_fraction()
            point[symbol] = Fraction(round(number)) if symbol.is_integer else number
        return point


def decide(
    relations: Sequence[Relation], symbols: Sequence[Expr], exact_only: bool = False
) -> tuple[bool, Point | None]:
    """Whether the relations certainly cannot hold together; and a point at which they may."""
    content = together(relations)
    if size(content) > 600 or content.has(sympy.oo, -sympy.oo):
        return False, None
    translation = _Translation()
    is_impossible, model = translation.solve(relations, exact_only)
    return is_impossible, None if model is None else translation.point(model, symbols)


def find_point(
    relations: Sequence[Relation], symbols: Sequence[Expr], exact_only: bool = False
) -> Point | None:
    if exact_only and any(
        not isinstance(f, sympy.Abs | sympy.Max | sympy.Min)
        for f in together(relations).atoms(sympy.Function)
    ):
        return None
    return decide(relations, symbols, exact_only)[1]
