"""The listed laws. Each takes terms, and gives a condition and what then follows."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from .terms import FALSE, HALF, ONE, PI, TRUE, ZERO, Rejected, Term, number, opened


def _less(a: Term, b: Term) -> Term:
    return Term("lt", a, b)


def _at_most(a: Term, b: Term) -> Term:
    return Term("le", a, b)


def _both(*relations: Term) -> Term:
    return Term("and", *relations)


def _is_real(*terms: Term) -> Term:
    return _both(*(Term("eq", ZERO, Term("im", term)) for term in terms))


def _increasing(order: Term, function: Callable[[Term], Term], *domain: Term) -> tuple[Term, Term]:
    """A function that increases from the order's lower side on keeps a `<` or a `<=`."""
    if order.op not in ("lt", "le"):
        raise Rejected("it is not an inequality")
    return _both(order, *domain), order.with_args(*map(function, order.args))


def _last_term(total: Term) -> tuple[Term, Term]:
    if total.op not in ("sum", "prod"):
        raise Rejected("it is not a sum or a product")
    body, low, high = total.args
    shorter = total.with_args(body, low, high - ONE)
    joined = Term("add" if total.op == "sum" else "mul", shorter, opened(total, high))
    return _at_most(low, high), Term("eq", total, joined)


def _inverse(op: str, u: Term, low: Term, high: Term) -> tuple[Term, Term]:
    return _both(_at_most(low, u), _at_most(u, high)), Term("eq", Term(f"a{op}", Term(op, u)), u)


def _division(congruence: Term, quotient: Term, rest: Term = ZERO) -> Term:
    """a - b = m * quotient + rest."""
    if congruence.op not in ("mod", "nmod"):
        raise Rejected("it is not a congruence")
    return Term("eq", congruence.args[0] - congruence.args[1], congruence.args[2] * quotient + rest)


def _cofactor(congruence: Term, quotient: Term, rest: Term) -> tuple[Term, Term]:
    division, modulus = _division(congruence, quotient, rest), congruence.args[2]
    sizes = (
        (_less(ZERO, rest), _less(rest, modulus)) if congruence.op == "nmod" else (Term("eq", rest, ZERO),)
    )
    return _both(Term("integer", quotient), division, Term("ne", ZERO, modulus), *sizes), congruence


def _quotient(a: Term, b: Term, m: Term) -> tuple[Term, Term]:
    return Term("mod", a, b, m), _division(Term("mod", a, b, m), Term("floor", (a - b) / m))


def _residues(u: Term, m: Term) -> tuple[Term, Term]:
    if m.op != "num" or not 0 < int(m.name) <= 200:
        raise Rejected("the modulus is not a small whole number")
    return Term("integer", u), Term("or", *(Term("mod", u, number(at), m) for at in range(int(m.name))))


_QUARTER_TURN = HALF * PI

LAWS: dict[str, Callable[..., tuple[Term, Term]]] = {
    "zero or not": lambda u: (TRUE, Term("or", Term("eq", ZERO, u), Term("ne", ZERO, u))),
    "either sign": lambda u: (_is_real(u), Term("or", _at_most(ZERO, u), _less(u, ZERO))),
    "power increases": lambda order, exponent: _increasing(
        order, lambda u: u**exponent, _at_most(ZERO, order.args[0]), _less(ZERO, exponent)
    ),
    "exp increases": lambda order: _increasing(order, partial(Term, "exp"), _is_real(order.args[0])),
    "ln increases": lambda order: _increasing(order, partial(Term, "ln"), _less(ZERO, order.args[0])),
    "exp above tangent": lambda u: (_is_real(u), _at_most(ONE + u, Term("exp", u))),
    "sin positive": lambda u: (_both(_less(ZERO, u), _less(u, PI)), _less(ZERO, Term("sin", u))),
    "sin not negative": lambda u: (_both(_at_most(ZERO, u), _at_most(u, PI)), _at_most(ZERO, Term("sin", u))),
    "sin bounded": lambda u: (
        _is_real(u),
        _both(_at_most(-ONE, Term("sin", u)), _at_most(Term("sin", u), ONE)),
    ),
    "asin of sin": lambda u: _inverse("sin", u, -_QUARTER_TURN, _QUARTER_TURN),
    "acos of cos": lambda u: _inverse("cos", u, ZERO, PI),
    "atan of tan": lambda u: _inverse("tan", u, -_QUARTER_TURN, _QUARTER_TURN),
    "pi": lambda: (TRUE, _both(_less(number(Fraction(333, 106)), PI), _less(PI, number(Fraction(355, 113))))),
    "last term": _last_term,
    "cofactor": _cofactor,
    "quotient": _quotient,
    "residues": _residues,
    "not both": lambda a, b, m: (_both(Term("mod", a, b, m), Term("nmod", a, b, m)), FALSE),
}
