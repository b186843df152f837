"""Asks SymPy for an integral, a sum or a limit at one point. It counts as one method, like any other."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import acb, arb

from alethic_helpers.checker.clock import within
from alethic_helpers.checker.kernel.terms import BINDERS, Term
from alethic_helpers.checker.libraries import load
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Value,
    ball,
    fraction,
    is_exact,
    size,
    widened,
)
from alethic_helpers.checker.trees import rational

_SECONDS = 2.0
_DIGITS = 40
_NAMES = {"ln": "log", "abs": "Abs", "fact": "factorial", "fact2": "factorial2", "binom": "binomial", "ceil": "ceiling"}
_NAMES |= {"conj": "conjugate", "max": "Max", "min": "Min", "add": "Add", "mul": "Mul", "pow": "Pow", "root": "real_root"}
_NAMES |= {"e": "E", "i": "I", "inf": "oo"}


def closed_form(term: Term, value_of: Callable[[Term], Value]) -> Value | None:
    sympy = load("sympy")

    def convert(part: Term, stack: tuple[Any, ...]) -> Any:
        op = part.op
        if op == "bound":
            return stack[int(part.name)]
        if op in ("var", "call", "num"):
            value = value_of(part)
            real, imaginary = (value, 0) if is_exact(value) else (acb(value.real), acb(value.imag))
            return sympy.Rational(fraction(real)) + (sympy.I * sympy.Rational(fraction(imaginary)) if imaginary else 0)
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
        is_positive = ends[0] == sympy.oo if part.op == "lim" else part.op == "int" and all(end >= 0 for end in ends)
        dummy = sympy.Dummy(real=True, integer=is_whole or None, positive=bool(is_positive) or None)
        body = convert(part.args[0], (dummy, *stack))
        if part.op == "diff":
            return body.diff(dummy).subs(dummy, ends[0])
        if part.op == "lim":
            return sympy.limit(body, dummy, ends[0], "-" if rational(part.args[2]) == -1 else "+")
        return {"int": sympy.integrate, "sum": sympy.summation, "prod": sympy.product}[part.op](body, (dummy, *ends))

    def compute() -> Any:
        try:
            result = convert(term, ())
            if result.has(sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit):
                return None
            return result if result.has(sympy.AccumBounds, sympy.oo, -sympy.oo, sympy.zoo) else result.evalf(_DIGITS + 10).as_real_imag()
        except Undecided:
            raise
        except Exception:  # SymPy raises many kinds
            return None

    result = None if term.loose else within(_SECONDS, compute)
    if result is None:
        return None
    if not isinstance(result, tuple):
        if result in (sympy.oo, -sympy.oo) or isinstance(result, sympy.AccumBounds):
            raise Diverges(1 if result == sympy.oo else -1 if result == -sympy.oo else 0)
        return None
    if not all(part.is_Number and part.is_finite for part in result):
        return None
    value = ball(acb(*(arb(str(part)) for part in result)))
    return widened(value, size(value) * 10.0**-_DIGITS)
