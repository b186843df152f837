"""The pieces of an expression that SymPy has no suitable class for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Any

import sympy

Expr = Any  # SymPy has no type annotations


class Unsure(Exception):
    """Nothing certain can be said. The message is the reason that the user sees."""


class Figure(sympy.Symbol):  # type: ignore[misc]
    """A printed number that may have been rounded. It stays a symbol, so that its rounding can be traced."""

    @property
    def exact(self) -> Expr:
        return sympy.Rational(*Decimal(self.name).as_integer_ratio())


class Unit(sympy.Symbol):  # type: ignore[misc]
    """A unit, named as Pint spells it."""


class Bound(sympy.Symbol):  # type: ignore[misc]
    """The variable of an integral, a sum or a limit. Its name is the written one, `#`, and its depth."""


class Applied(sympy.Function):  # type: ignore[misc]
    """A declared function or one of its derivatives. `orders` counts the derivatives in each argument."""

    label: str
    orders: tuple[int, ...]
    kind: str
    _diff_wrt = True

    def fdiff(self, argindex: int = 1) -> Expr:
        orders = tuple(order + (at == argindex) for at, order in enumerate(self.orders, 1))
        return function_class(self.label, orders, "complex" if "complex" in self.kind else "real")(*self.args)

    def _eval_evalf(self, precision: int) -> None:
        return None


class Limit(sympy.Function):  # type: ignore[misc]
    """Limit(body, variable, point, side), where side is 1, -1, or 0 for both."""

    @property
    def free_symbols(self) -> set[Expr]:
        return set((self.args[0].free_symbols - {self.args[1]}) | self.args[2].free_symbols)

    def _eval_derivative(self, variable: Expr) -> Expr:
        raise Unsure("it differentiates a limit")

    def _eval_evalf(self, precision: int) -> None:
        return None


class BigO(sympy.Function):  # type: ignore[misc]
    """O(x). SymPy's own would swallow the terms beside it."""


DOTS = sympy.Symbol("\\dots")  # the unwritten rest of a series
BINDERS = (sympy.Integral, sympy.Sum, sympy.Product, Limit)


def assumptions(kind: str) -> dict[str, bool]:
    words = kind.split()
    if "complex" in words:
        return {"complex": True} | ({"zero": False} if "nonzero" in words else {})
    return dict.fromkeys(["real", *words], True)


@cache
def function_class(label: str, orders: tuple[int, ...], kind: str) -> Any:
    marks = "'" * orders[0] if len(orders) == 1 else f"^{orders}" if any(orders) else ""
    facts = {f"is_{name}": value for name, value in assumptions(kind).items()}
    members = {"label": label, "orders": orders, "kind": kind, "is_commutative": True, "is_number": False}
    return sympy.FunctionClass(label + marks, (Applied,), members | facts)


def ordered(items: Iterable[Expr]) -> list[Expr]:
    """Sets of expressions have no fixed order, and results must not depend on one."""
    return sorted(items, key=lambda item: (getattr(item, "name", None) or str(item), type(item).__name__))


def unknowns(expression: Expr) -> set[Expr]:
    return {symbol for symbol in expression.free_symbols if not isinstance(symbol, Figure | Unit)}


def exact(expression: Expr) -> Expr:
    return expression.xreplace({figure: figure.exact for figure in expression.atoms(Figure)})


def size(expression: Expr) -> int:
    return 1 + sum(map(size, expression.args))


@dataclass(frozen=True)
class Relation:
    """`sign` is one of = ~ (approximately) < <= != -> << and mod. Greater-than is stored turned round."""

    left: Expr
    sign: str
    right: Expr
    modulus: Expr = sympy.S.Zero
    turned: bool = False

    @property
    def gap(self) -> Expr:
        return self.left - self.right

    @property
    def both(self) -> Expr:
        return sympy.Tuple(self.left, self.right, self.modulus)

    def map(self, change: Any) -> Relation:
        return replace(self, left=change(self.left), right=change(self.right), modulus=change(self.modulus))

    def put(self, values: dict[Expr, Expr]) -> Relation:
        return self.map(lambda side: side.xreplace(values)) if values else self


def together(relations: Iterable[Relation]) -> Expr:
    return sympy.Tuple(*(relation.both for relation in relations))


def with_constants_in_front(expression: Expr) -> Expr:
    """Then equal integrals and sums look alike, and double ones often separate."""

    def moved(node: Expr) -> Expr:
        variable, *ends = node.limits[0]
        constant, rest = node.function.as_independent(variable, as_Add=False)
        if len(node.limits) > 1 or not ends or constant == 0:
            return sympy.S.Zero if constant == 0 and ends else node
        if rest == 1 and isinstance(node, sympy.Integral) and not any(end.is_infinite for end in ends):
            return constant * (ends[1] - ends[0])
        return constant * node.func(rest, node.limits[0])

    return expression.replace(lambda node: isinstance(node, sympy.Integral | sympy.Sum), moved)
