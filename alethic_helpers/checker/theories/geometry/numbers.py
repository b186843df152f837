"""Values of real terms: in floats to search for a figure, and in many digits to be sure of one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from alethic_helpers.checker.kernel.terms import ONE, TWO, Rejected, Term
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.trees import of_kind, rational, rebuilt

Number = Any  # a float or an arb
Formula = Callable[[Mapping[str, Number]], Number]
NO_VALUE = (ArithmeticError, ValueError)
_FUNCTIONS = {
    name: name for name in ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "atan2")
} | {"ln": "log"}
_INVERSES = {"cot": "tan", "sec": "cos", "csc": "sin"}


def plain(term: Term) -> Term:
    """With degrees and other units as numbers."""

    def change(part: Term) -> Term:
        if part.op in _INVERSES:
            cosine, sine = (Term(op, *part.args) for op in ("cos", "sin"))
            return cosine / sine if part.op == "cot" else ONE / Term(_INVERSES[part.op], *part.args)
        return part.args[0] if part.op in ("group", "conj") else part

    return rebuilt(in_si(term), change)


def known_of(symbol: Term, scope: Scope) -> list[Term]:
    value = scope.value(symbol.name)
    return [Term("eq", symbol, plain(value))] if value else of_kind(symbol, scope.kind(symbol.name))


def _precise(name: str) -> Callable[..., Number]:
    def function(*values: Number) -> Number:
        found = getattr(arb, name)(*(one.mid() for one in values))
        if not found.is_finite():
            raise ValueError
        return found

    return function


@lru_cache(20_000)
def formula(term: Term, is_precise: bool) -> Formula:
    """Raises Rejected for what is not plain arithmetic."""
    op, name = term.op, term.name
    if op == "var":
        return lambda values: values[name]
    if op in ("num", "pi", "e"):
        size = Fraction(name or 0)
        exact = (
            arb(fmpq(size.numerator, size.denominator)) if name else arb.pi() if op == "pi" else arb.const_e()
        )
        value = exact if is_precise else float(exact)
        return lambda _: value
    if not term.args:
        raise Rejected("it is no real number")
    first, *rest = parts = [formula(arg, is_precise) for arg in term.args]
    if op in ("add", "mul") and len(rest) != 1:
        return formula(Term(op, term.args[0], Term(op, *term.args[1:])), is_precise) if rest else first
    last = parts[-1]
    if op in _FUNCTIONS:
        function = _precise(_FUNCTIONS[op]) if is_precise else getattr(math, _FUNCTIONS[op])
        return lambda values: function(*[part(values) for part in parts])
    if op == "pow" and (power := rational(term.args[1])) is not None and power.denominator == 1:
        whole = int(power)
        return lambda values: first(values) ** whole
    if op in ("pow", "root"):
        exponent = term.args[1] if op == "pow" else ONE / term.args[1]
        return formula(Term("exp", exponent * Term("ln", term.args[0])), is_precise)
    if op in ("max", "min"):
        total, gap = term.args[0] + term.args[1], Term("abs", term.args[0] - term.args[1])
        return formula((total + gap if op == "max" else total - gap) / TWO, is_precise)
    simple: dict[str, Formula] = {
        "add": lambda values: first(values) + last(values),
        "mul": lambda values: first(values) * last(values),
        "div": lambda values: first(values) / last(values),
        "neg": lambda values: -first(values),
        "abs": lambda values: abs(first(values)),
    }
    if op not in simple:
        raise Rejected("it is not plain arithmetic")
    return simple[op]
