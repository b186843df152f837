"""Random terms, and their values by mpmath, which shares no code with the checker."""

from fractions import Fraction

import mpmath

from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, PI, ZERO, Term, number, variable

SORTS = {"x": "real", "y": "real", "p": "real", "z": "complex", "n": "integer"}
FUNCTIONS = (
    *("sqrt", "exp", "ln", "abs", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan"),
    *("asinh", "acosh", "atanh", "conj", "re", "im", "sign", "fact", "floor"),
)
EXPONENTS = [2, 2, 3, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3), Fraction(3, 2), 0]
VALUES = [0, 0, 1, -1, 2, -2, 4, Fraction(1, 2), Fraction(-1, 4), Fraction(7, 3), Fraction(-9, 2)]
TINY = mpmath.mpf(10) ** -40


class NoValue(Exception):
    pass


def term(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        names = [variable(name) for name in (*SORTS, "x", "p")]
        return rng.choice([*names, ZERO, ONE, -ONE, number(2), number(Fraction(1, 2)), PI, IMAGINARY])
    a, b, kind = term(rng, depth - 1), term(rng, rng.randrange(depth)), rng.randrange(11)
    if kind < 6:
        return (a + b, a - b, a * b, a * b, a / b, a**b)[kind]
    if kind < 8:
        return a ** number(rng.choice(EXPONENTS))
    return Term(rng.choice(FUNCTIONS[: 4 if kind == 8 else None]), a)


def relation(rng, depth):
    return Term(rng.choice(["eq", "lt", "le", "ne"]), term(rng, rng.randrange(depth)), term(rng, depth))


def point(rng):
    def pick():
        value = Fraction(rng.choice(VALUES))
        return mpmath.mpf(value.numerator) / value.denominator

    return {
        "x": pick(),
        "y": pick(),
        "p": abs(pick()) or mpmath.mpf(3),
        "z": pick() + 1j * pick(),
        "n": mpmath.mpf(rng.randint(-3, 4)),
    }


def _snapped(number):
    """Rounding must not move a value off an axis, or across a cut."""
    number = mpmath.mpc(number)
    if not abs(number) < 1e12 or TINY**1.5 < abs(number) < 1e-12:
        raise NoValue
    parts = [
        mpmath.nint(part) if abs(part - mpmath.nint(part)) < TINY else part
        for part in (number.real, number.imag)
    ]
    return mpmath.mpc(*parts) if parts[1] else parts[0]


def value(term, at):
    """Raises ZeroDivisionError where it is not defined, and NoValue where that cannot be told."""
    op, args = term.op, [value(arg, at) for arg in term.args]
    if op in ("num", "var", "pi", "i", "e"):
        return (
            mpmath.mpf(term.name)
            if op == "num"
            else {"pi": +mpmath.pi, "i": 1j, "e": +mpmath.e, **at}[term.name or op]
        )
    if op in ("pow", "ln") and args[0] == 0 and (op == "ln" or (mpmath.re(args[1]) <= 0 and args[1] != 0)):
        raise ZeroDivisionError
    if (op == "tan" and abs(mpmath.cos(args[0])) < TINY) or (op == "fact" and mpmath.re(args[0]) <= -1):
        raise ZeroDivisionError
    if op in ("pow", "exp", "sinh", "cosh", "sin", "cos", "fact") and abs(args[-1]) > 200:
        raise NoValue
    own = {
        "add": lambda *parts: sum(parts),
        "mul": lambda *parts: mpmath.fprod(parts),
        "neg": lambda a: -a,
        "div": lambda a, b: a / b,
        "pow": mpmath.power,
        "group": lambda a: a,
        "abs": abs,
        "fact": mpmath.factorial,
    }
    return _snapped((own.get(op) or getattr(mpmath, op))(*args))


def holds(relation, at):
    try:
        difference = _snapped(value(relation.args[1], at) - value(relation.args[0], at))
    except ZeroDivisionError:
        return False
    if relation.op in ("eq", "ne"):
        return (difference == 0) == (relation.op == "eq")
    return not mpmath.im(difference) and (difference > 0 or (difference == 0 and relation.op == "le"))
