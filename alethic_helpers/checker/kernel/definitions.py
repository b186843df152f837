"""Functions in terms of simpler ones, and their derivatives."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from .terms import HALF, IMAGINARY, ONE, PI, TWO, ZERO, Rejected, Term, bind, opened, substitute, unused


def exp(u: Term) -> Term:
    return Term("exp", u)


def provided(value: Term, op: str, left: Term, right: Term) -> Term:
    return Term("provided", value, Term(op, left, right))


def _real(value: Term, u: Term) -> Term:
    return provided(value, "eq", ZERO, Term("im", u))


DEFINITIONS: dict[str, Callable[..., Term]] = {
    "e": lambda: exp(ONE),
    "i": lambda: (-ONE) ** HALF,
    "group": lambda u: u,
    "sqrt": lambda u: u**HALF,
    "sin": lambda u: (exp(IMAGINARY * u) - exp(-IMAGINARY * u)) / (TWO * IMAGINARY),
    "cos": lambda u: (exp(IMAGINARY * u) + exp(-IMAGINARY * u)) / TWO,
    "tan": lambda u: Term("sin", u) / Term("cos", u),
    "cot": lambda u: Term("cos", u) / Term("sin", u),
    "sec": lambda u: ONE / Term("cos", u),
    "csc": lambda u: ONE / Term("sin", u),
    "sinh": lambda u: (exp(u) - exp(-u)) / TWO,
    "cosh": lambda u: (exp(u) + exp(-u)) / TWO,
    "tanh": lambda u: Term("sinh", u) / Term("cosh", u),
    "coth": lambda u: Term("cosh", u) / Term("sinh", u),
    "sech": lambda u: ONE / Term("cosh", u),
    "csch": lambda u: ONE / Term("sinh", u),
    "asinh": lambda u: _real(Term("ln", u + (u * u + ONE) ** HALF), u),
    "acosh": lambda u: provided(Term("ln", u + (u * u - ONE) ** HALF), "le", ONE, u),
    "atanh": lambda u: provided(HALF * Term("ln", (ONE + u) / (ONE - u)), "lt", u * u, ONE),
    "acoth": lambda u: Term("atanh", ONE / u),
    "re": lambda u: (u + Term("conj", u)) / TWO,
    "im": lambda u: (u - Term("conj", u)) / (TWO * IMAGINARY),
    "sign": lambda u: u / Term("abs", u),
    "max": lambda a, b: _real(_real((a + b + Term("abs", a - b)) / TWO, a), b),
    "min": lambda a, b: -Term("max", -a, -b),
}

# exp(i f(u)) for each inverse circular function f, and the condition for f(u) to be real.
TURNS: dict[str, Callable[[Term], Term]] = {
    "asin": lambda u: provided((ONE - u * u) ** HALF + IMAGINARY * u, "le", Term("abs", _real(u, u)), ONE),
    "acos": lambda u: provided(u + IMAGINARY * (ONE - u * u) ** HALF, "le", Term("abs", _real(u, u)), ONE),
    "atan": lambda u: _real((ONE + IMAGINARY * u) / (ONE + u * u) ** HALF, u),
}

# Each formula is defined only where its function is analytic.
_SLOPES: dict[str, Callable[[Term], Term]] = {
    "exp": exp,
    "sin": lambda u: Term("cos", u),
    "cos": lambda u: -Term("sin", u),
    "sinh": lambda u: Term("cosh", u),
    "cosh": lambda u: Term("sinh", u),
    "ln": lambda u: provided(ONE / u, "lt", ZERO, u),
    "asin": lambda u: provided(ONE / (ONE - u * u) ** HALF, "lt", ZERO, ONE - u * u),
    "acos": lambda u: provided(-ONE / (ONE - u * u) ** HALF, "lt", ZERO, ONE - u * u),
    "atan": lambda u: provided(ONE / (ONE + u * u), "lt", ZERO, ONE + u * u),
    "asinh": lambda u: provided(ONE / (ONE + u * u) ** HALF, "lt", ZERO, ONE + u * u),
    "acosh": lambda u: provided(ONE / (u * u - ONE) ** HALF, "lt", ONE, u),
    "atanh": lambda u: provided(ONE / (ONE - u * u), "lt", ZERO, ONE - u * u),
    "erf": lambda u: TWO * exp(-(u * u)) / PI**HALF,
}


def derivative(term: Term, name: str) -> Term:
    """By a real variable. At a point where the term and the result are both defined, the term is smooth."""
    if name not in term.free:
        return ZERO
    op, args = term.op, term.args
    if op == "var":
        return ONE
    if op == "diff":
        return derivative(differentiated(term), name)
    if op == "provided":  # the condition is needed at the point alone
        return term.with_args(derivative(args[0], name), args[1])
    if op == "sum" and name not in args[1].free | args[2].free:
        index = unused(term.free)
        return _finite(bind(op, index.name, derivative(opened(term, index), name), *args[1:]))
    if op == "int" and name not in args[0].free:
        return _fundamental(term, name)
    if op in DEFINITIONS and op not in _SLOPES:
        return derivative(DEFINITIONS[op](*args), name)
    if op in ("add", "neg", "conj"):
        return term.with_args(*(derivative(arg, name) for arg in args if name in arg.free))
    moving = [
        (at, derivative(arg, name)) for at, arg in enumerate(args) if name in arg.free and not arg.loose
    ]
    if op == "mul":
        return Term("add", *(Term("mul", *args[:at], slope, *args[at + 1 :]) for at, slope in moving))
    if op == "call":
        return Term("add", *(_real(_raised(term, at) * slope, slope) for at, slope in moving))
    if op == "div":
        return Term("add", *(-(term * slope) / args[1] if at else slope / args[1] for at, slope in moving))
    if op == "pow" or (op == "root" and name not in args[1].free):
        return Term("add", *(_power_slope(term, at) * slope for at, slope in moving))
    if op == "abs":
        return Term("re", Term("conj", args[0]) * moving[0][1]) / term
    if op in _SLOPES and len(args) == 1:
        return _SLOPES[op](args[0]) * moving[0][1]
    raise Rejected(f"there is no rule for the derivative of {op}")


@lru_cache(200)
def differentiated(term: Term) -> Term:
    """What a `diff` stands for."""
    place = unused(term.free)
    return substitute(derivative(opened(term, place), place.name), {place.name: term.args[1]})


def _raised(call: Term, at: int) -> Term:
    orders = tuple(order + (place == at) for place, order in enumerate(call.orders))
    return Term("call", *call.args, name=call.name, orders=orders)


def _power_slope(term: Term, at: int) -> Term:
    base, exponent = term.args[0], term.args[1] if term.op == "pow" else ONE / term.args[1]
    if at:
        return term * Term("ln", base)
    if exponent.op == "num" and exponent.name.isdigit():
        less = Term("num", name=str(max(int(exponent.name) - 1, 0)))
        return exponent * base**less
    if exponent.op == "neg" and exponent.args[0].op == "num" and exponent.args[0].name.isdigit():
        return exponent * term / base
    return provided(exponent * term / base, "lt", ZERO, base)


def _finite(total: Term) -> Term:
    """A sum is differentiated term by term only between real ends, which the infinite ones are not."""
    return _real(_real(total, total.args[1]), total.args[2])


def _fundamental(integral: Term, name: str) -> Term:
    """The integrand must be smooth at an end that moves, and the end must move along the real axis."""
    parts = []
    for end, sign in ((integral.args[1], -ONE), (integral.args[2], ONE)):
        if name in end.free:
            slope, smooth = derivative(end, name), Term("defined", Term("diff", integral.args[0], end))
            parts.append(Term("provided", _real(sign * opened(integral, end) * slope, slope), smooth))
    return Term("add", *parts)
