"""Plain questions about terms. Besides the kernel's own operations, the reader makes these:

matrix      entries by rows; `name` is the size, such as 3x1. Only its entries reach a statement
quantity    a number and its unit, which is made of `unit` terms
order, dots the O(x) or the unwritten rest of a series
primitive   an integral with no limits: the integrand and the variable
approx, to, ll   the relations that the kernel does not know
implies, iff, not   connectives, which the theory of logic takes apart
said        that its arguments are as its `name` says: prime, parallel and so on
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Polynomial, Ring, as_constant
from alethic_helpers.checker.kernel.terms import BINDERS, ONE, ZERO, Rejected, Term

DOTS = Term("dots")
EVALUATED = frozenset(("int", "sum", "prod", "lim"))  # these need more than arithmetic to get a value
KINKS = frozenset(("abs", "sign", "floor", "ceil", "cases", "max", "min", "arg"))
_SIGNS = {"positive": ("lt", 0), "nonnegative": ("le", 0), "negative": ("lt", 1), "nonzero": ("ne", 1)}
_OPPOSITES = {"eq": "ne", "ne": "eq", "mod": "nmod", "nmod": "mod"}
_DIVIDES_BY = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin", "coth": "sinh", "csch": "sinh"}


def parts(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, inner ones first."""
    seen: set[Term] = set()

    def walk(term: Term) -> Iterator[Term]:
        seen.add(term)
        for arg in term.args:
            if arg not in seen:
                yield from walk(arg)
        yield term

    for term in terms:
        if term not in seen:
            yield from walk(term)


def find(ops: str | Iterable[str], *terms: Term) -> list[Term]:
    wanted = {ops} if isinstance(ops, str) else set(ops)
    return [part for part in parts(*terms) if part.op in wanted]


def contains(term: Term, part: Term) -> bool:
    return part.name in term.free if part.op == "var" else part.free <= term.free and part in parts(term)


def count_of(term: Term, part: Term) -> int:
    return 1 if term is part else sum(count_of(arg, part) for arg in term.args if contains(arg, part))


def names(*terms: Term) -> set[str]:
    """Of its variables and its functions."""
    return {part.name for part in find(("var", "call"), *terms)}


def is_name(term: Term) -> bool:
    return term.op in ("var", "call")


def is_endless(total: Term) -> bool:
    """Of an integral, a sum or a limit."""
    return bool(find("inf", *total.args[1:]))


def is_whole_power(term: Term) -> bool:
    return term.op == "pow" and (power := rational(term.args[1])) is not None and power.denominator == 1


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """With `change` applied to each subterm, inner ones first."""
    done: dict[Term, Term] = {}
    for part in parts(term):
        args = tuple(done[arg] for arg in part.args)
        done[part] = change(part if args == part.args else part.with_args(*args))
    return done[term]


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """All at once, outer ones first."""
    done = dict(values)
    for part in parts(term):
        if part not in done:
            args = tuple(done[arg] for arg in part.args)
            done[part] = part if args == part.args else part.with_args(*args)
    return done[term]


def relations(term: Term) -> list[Term]:
    """The single relations in an `and` or an `or`."""
    if term.op in ("and", "or", "implies", "iff", "not"):
        return [relation for part in term.args for relation in relations(part)]
    return relations(term.args[2]) if term.op == "all" else [term]


def conjuncts(term: Term) -> list[Term]:
    return [one for part in term.args for one in conjuncts(part)] if term.op == "and" else [term]


def negated(term: Term) -> Term:
    """Wherever it is defined."""
    if term.op in ("and", "or"):
        return Term("or" if term.op == "and" else "and", *map(negated, term.args))
    if term.op in ("lt", "le"):
        return Term("le" if term.op == "lt" else "lt", *term.args[::-1])
    if term.op in _OPPOSITES:
        return Term(_OPPOSITES[term.op], *term.args)
    return term.args[0] if term.op == "not" else Term("not", term)


def as_equations(term: Term) -> Term:
    return rebuilt(term, lambda part: Term("eq", *part.args) if part.op == "approx" else part)


def joined(op: str, terms: Iterable[Term]) -> Term:
    """An `and`, `or`, `add` or `mul`, unless there is only one term."""
    listed = list(terms)
    if not listed and op in ("add", "mul"):
        return ZERO if op == "add" else ONE
    return listed[0] if len(listed) == 1 else Term(op, *listed)


def summands(term: Term) -> list[Term]:
    if term.op == "add":
        return [one for part in term.args for one in summands(part)]
    return (
        [one.args[0] if one.op == "neg" else -one for one in summands(term.args[0])]
        if term.op == "neg"
        else [term]
    )


def _formal(term: Term) -> Polynomial | None:
    try:
        return Context(defaultdict(lambda: "real"), defaultdict(lambda: "real"), Ring(20_000)).normal(term)
    except Rejected:
        return None


@lru_cache(4000)
def rational(term: Term) -> Fraction | None:
    """Its value, if it is plain arithmetic."""
    if term.op == "num":
        return Fraction(term.name)
    polynomial = None if term.free or term.loose else _formal(term)
    return None if polynomial is None else as_constant(polynomial)


def same(first: Term, second: Term) -> bool:
    """By plain algebra."""
    return first is second or _formal(first - second) == {}


def of_kind(name: Term, kind: str) -> list[Term]:
    signs = [_SIGNS[word] for word in kind.split() if word in _SIGNS]
    return [Term(op, name, ZERO) if is_turned else Term(op, ZERO, name) for op, is_turned in signs]


def domain(term: Term, is_real: bool) -> list[Term]:
    """What it needs in order to be defined, inner conditions first. If `is_real`, roots and logarithms must be real.

    Integrals, sums, limits and cases are not entered: that those exist is never a silent condition.
    """
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def walk(part: Term) -> None:
        if part in seen or part.op == "cases":
            return
        seen.add(part)
        for arg in part.args[part.op in BINDERS :]:
            walk(arg)
        found.update(dict.fromkeys(_own_domain(part, is_real)))

    walk(term)
    return list(found)


@lru_cache(4000)
def _own_domain(term: Term, is_real: bool) -> list[Term]:
    if term.op in ("add", "mul", "neg", "call") or not term.args:
        return []
    op, first = term.op, term.args[0]
    nonzero, positive, nonnegative = Term("ne", first, ZERO), Term("lt", ZERO, first), Term("le", ZERO, first)
    if op == "div":
        return [Term("ne", term.args[1], ZERO)]
    if op in ("mod", "nmod"):
        return [Term("ne", term.args[2], ZERO)] * bool(term.args[2].free)
    if op in _DIVIDES_BY:
        return [Term("ne", Term(_DIVIDES_BY[op], first), ZERO)]
    if op == "ln":
        return [positive if is_real else nonzero]
    if op == "pow" and (exponent := rational(term.args[1])) is not None:
        if exponent.denominator == 1 or not is_real:
            return [nonzero] * (exponent < 0)
        return [positive if exponent < 0 else nonnegative]
    if op == "sqrt" or (op == "root" and (rational(term.args[1]) or 1) % 2 == 0):
        return [nonnegative] * is_real
    if op in ("asin", "acos", "atanh") and is_real:
        order = "lt" if op == "atanh" else "le"
        return [Term(order, -ONE, first), Term(order, first, ONE)]
    if op == "fact":
        return [Term("lt", -ONE, first)]
    return [Term("le", ONE, first)] * (op == "acosh" and is_real)
