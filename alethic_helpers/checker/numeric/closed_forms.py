"""Asks SymPy for an integral, a sum or a limit at one point. It counts as one method, like any other."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import acb, arb

from alethic_helpers.checker.clock import within
from alethic_helpers.checker.kernel.terms import BINDERS, Term
from alethic_helpers.checker.libraries import load
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Value,
    ball,
    fraction,
    is_exact,
    size,
    widened,
)
from alethic_helpers.checker.trees import find, rational

_SECONDS, _LIMIT_SECONDS = 2.0, 4.0  # Stirling's formula takes SymPy nearly 2 s
_DIGITS = 40
_NAMES = {
    "ln": "log",
    "abs": "Abs",
    "fact": "factorial",
    "fact2": "factorial2",
    "binom": "binomial",
    "ceil": "ceiling",
}
_NAMES |= {
    "conj": "conjugate",
    "max": "Max",
    "min": "Min",
    "add": "Add",
    "mul": "Mul",
    "pow": "Pow",
    "root": "real_root",
}
_NAMES |= {"e": "E", "i": "I", "inf": "oo"}


def closed_form(term: Term, value_of: Callable[[Term], Value]) -> Value | None:
    """It is worked out once for each choice of signs, and of the small whole numbers in it."""
    if term.loose or any(call.loose for call in find("call", term)):
        return None
    os.environ["SYMPY_GROUND_TYPES"] = "python"  # a long call into FLINT could not be interrupted
    sympy = load("sympy")
    stand_ins, values = [], {}
    for at, name in enumerate(find(("var", "call"), term)):
        value = value_of(name)
        real, imaginary = (value, 0) if is_exact(value) else (acb(value.real), acb(value.imag))
        exact = sympy.Rational(fraction(real)) + (
            sympy.I * sympy.Rational(fraction(imaginary)) if imaginary else 0
        )
        symbol = sympy.Symbol(
            f"x{at}", positive=exact.is_positive or None, negative=exact.is_negative or None
        )
        stand_ins.append((name, exact if exact.is_Integer and abs(exact) < 50 else symbol))
        values[symbol] = exact
    formula = _formula(term, tuple(stand_ins))
    result = None if formula is None else _attempt(lambda: formula.subs(values))
    if result is None:
        return None
    if result in (sympy.oo, -sympy.oo) or isinstance(result, sympy.AccumBounds):
        raise Diverges(1 if result == sympy.oo else -1 if result == -sympy.oo else 0)
    if result.has(
        sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit, sympy.AccumBounds, sympy.oo, sympy.zoo
    ):
        return None
    parts = _attempt(lambda: result.evalf(_DIGITS + 10).as_real_imag())
    if not parts or not all(part.is_Number and part.is_finite for part in parts):
        return None
    value = ball(acb(*(arb(str(part)) for part in parts)))
    return widened(value, size(value) * 10.0**-_DIGITS)


def _attempt(action: Callable[[], Any], seconds: float = _SECONDS) -> Any:
    with suppress(Exception):  # SymPy raises many kinds
        return within(seconds, action)
    return None


@lru_cache(256)
def _formula(term: Term, stand_ins: tuple[tuple[Term, Any], ...]) -> Any:
    sympy, known = load("sympy"), dict(stand_ins)

    def convert(part: Term, stack: tuple[Any, ...]) -> Any:
        op = part.op
        if op == "bound":
            return stack[int(part.name)]
        if op in ("var", "call", "num"):
            return sympy.Rational(Fraction(part.name)) if op == "num" else known[part]
        if op in BINDERS:
            return binder(part, stack)
        args = [convert(arg, stack) for arg in part.args[: 1 if op == "provided" else None]]
        if op in ("neg", "div", "provided", "group"):
            return -args[0] if op == "neg" else args[0] / args[1] if op == "div" else args[0]
        found = getattr(sympy, _NAMES.get(op, op))
        return found(*args) if args else found

    def binder(part: Term, stack: tuple[Any, ...]) -> Any:
        ends = [convert(arg, stack) for arg in part.args[1:]]
        is_whole = part.op in ("sum", "prod") or (part.op == "lim" and ends[1] == 2)
        is_positive = (
            ends[0] == sympy.oo if part.op == "lim" else part.op == "int" and all(end >= 0 for end in ends)
        )
        dummy = sympy.Dummy(real=True, integer=is_whole or None, positive=bool(is_positive) or None)
        body = convert(part.args[0], (dummy, *stack))
        if part.op == "diff":
            return body.diff(dummy).subs(dummy, ends[0])
        if part.op == "lim":
            return sympy.limit(body, dummy, ends[0], "-" if rational(part.args[2]) == -1 else "+")
        return {"int": sympy.integrate, "sum": sympy.summation, "prod": sympy.product}[part.op](
            body, (dummy, *ends)
        )

    return _attempt(lambda: convert(term, ()), _LIMIT_SECONDS if term.op == "lim" else _SECONDS)
