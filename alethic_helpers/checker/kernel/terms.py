"""Unevaluated trees. Equal trees are one object, so `is` compares them.

Numbers are complex, and roots, powers and logarithms take their principal values.

    num, var        `name` is a decimal numeral, or a variable
    pi, e, i        the constants; `inf` stands only at the end of a range
    call            a smooth function `name` of real arguments; `orders` counts its derivatives in each
    add, mul, neg, div, pow, root, sin, ...   as written; the real root is meant where the index is odd
    cases           value, condition, value, condition, ...: the first value whose condition holds
    provided        value, condition: the value, at a point where the condition holds
    bound           the variable of the n-th binder outwards; a binder's own `name` is only for printing
    diff, int, sum, prod, lim, fun   binders: the body, then the point or the two ends; `lim` has its side last

    eq, ne, lt, le  `a < b` says that b - a is a positive real. A relation holds only where it is defined
    mod, nmod       a, b, m: m is not zero, and (a - b)/m is an integer; or is none
    integer         its argument is plainly an integer
    and, or         `or` of nothing is false
    defined         its argument has a value
    all             list of variables, `and` of guards, relation: it holds wherever the guards do. It binds by
                    name, so it may stand only at the top of a premise
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping
from fractions import Fraction
from weakref import WeakValueDictionary

MAX_SIZE = 50_000
MAX_DEPTH = 150
MAX_VARIABLES = 300
BINDERS = frozenset(("diff", "int", "sum", "prod", "lim", "fun"))
_NUMERAL = re.compile(r"[0-9]{1,3000}(\.[0-9]{0,300})?(e[-+]?[0-9]{1,3})?")
_UNARY = "neg group sqrt exp ln abs conj re im sign fact defined integer fun sin cos tan cot sec csc"
_UNARY += " sinh cosh tanh coth sech csch asin acos atan asinh acosh atanh acoth"
_ARITY = dict.fromkeys(("num", "var", "bound", "pi", "e", "i", "inf"), 0) | dict.fromkeys(_UNARY.split(), 1)
_ARITY |= dict.fromkeys(("div", "pow", "root", "max", "min", "provided", "diff", "eq", "ne", "lt", "le"), 2)
_ARITY |= dict.fromkeys(("int", "sum", "prod", "lim", "all", "mod", "nmod"), 3)


class Rejected(Exception):
    """The kernel does not accept a step, or a term."""


class Term:
    __slots__ = ("__weakref__", "args", "depth", "free", "key", "loose", "name", "op", "orders", "size")
    op: str
    args: tuple[Term, ...]
    name: str
    orders: tuple[int, ...]
    free: frozenset[str]  # its variables
    loose: int  # how many binders it needs around it
    size: int
    depth: int
    key: int  # orders terms in the same way in every process

    def __new__(cls, op: str, *args: Term, name: str = "", orders: tuple[int, ...] = ()) -> Term:
        if found := _terms.get((op, args, name, orders)):
            return found
        if len(args) != _ARITY.get(op, len(args)) or len(orders) != len(args) * (op == "call"):
            raise Rejected(f"{op} has the wrong number of arguments")
        if min(orders, default=0) < 0 or (op == "num" and not _NUMERAL.fullmatch(name)):
            raise Rejected("a number is malformed or too long")
        self = super().__new__(cls)
        self.op, self.args, self.name, self.orders = op, args, name, orders
        self.size = 1 + sum(arg.size for arg in args)
        self.depth = 1 + max((arg.depth for arg in args), default=0)
        self.free = frozenset([name] if op == "var" else ()).union(*(arg.free for arg in args))
        if self.size > MAX_SIZE or self.depth > MAX_DEPTH or len(self.free) > MAX_VARIABLES:
            raise Rejected("a term is too large")
        if any(arg.op == "all" for arg in args):
            raise Rejected("a general premise is nested")
        inner = (arg.loose - (at == 0 and op in BINDERS) for at, arg in enumerate(args))
        self.loose = abs(int(name)) + 1 if op == "bound" else max((0, *inner))
        self.key = zlib.crc32(ascii((op, name, orders, [arg.key for arg in args])).encode())
        _terms[op, args, name, orders] = self
        return self

    def with_args(self, *args: Term) -> Term:
        return Term(self.op, *args, name=self.name, orders=self.orders)

    def __add__(self, other: Term) -> Term:
        return Term("add", self, other)

    def __sub__(self, other: Term) -> Term:
        return Term("add", self, -other)

    def __neg__(self) -> Term:
        return Term("neg", self)

    def __mul__(self, other: Term) -> Term:
        return Term("mul", self, other)

    def __truediv__(self, other: Term) -> Term:
        return Term("div", self, other)

    def __pow__(self, other: Term) -> Term:
        return Term("pow", self, other)

    def __repr__(self) -> str:
        return f"{self.name or self.op}{self.orders if any(self.orders) else ''}{list(self.args) or ''}"


_terms: WeakValueDictionary[object, Term] = WeakValueDictionary()


def number(value: Fraction | int) -> Term:
    if value < 0:
        return -number(-value)
    top = Term("num", name=str(value.numerator))
    return top if value.denominator == 1 else top / number(value.denominator)


def variable(name: str) -> Term:
    return Term("var", name=name)


ZERO, ONE, TWO, HALF = number(0), number(1), number(2), number(Fraction(1, 2))
PI, E, IMAGINARY, INFINITY = Term("pi"), Term("e"), Term("i"), Term("inf")
TRUE, FALSE = Term("and"), Term("or")


def gap(relation: Term) -> Term:
    left, right = relation.args
    return right if left is ZERO else -left if right is ZERO else right - left


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """The values have no loose `bound`, and the term has no `all`, so nothing can be captured."""
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.name]
    return term.with_args(*(substitute(arg, values) for arg in term.args))


def opened(binder: Term, value: Term) -> Term:
    """The body of a binder that has no loose `bound` itself, with a value for its variable."""

    def walk(term: Term, level: int) -> Term:
        if term.loose <= level:
            return term
        if term.op == "bound":
            return value
        inner = term.op in BINDERS
        return term.with_args(*(walk(arg, level + (inner and not at)) for at, arg in enumerate(term.args)))

    return walk(binder.args[0], 0)


def bind(op: str, name: str, body: Term, *rest: Term, hint: str = "") -> Term:
    """A binder over the variable `name` of the body."""

    def walk(term: Term, level: int) -> Term:
        if name not in term.free:
            return term
        if term.op == "var":
            return Term("bound", name=str(level))
        inner = term.op in BINDERS
        return term.with_args(*(walk(arg, level + (inner and not at)) for at, arg in enumerate(term.args)))

    return Term(op, walk(body, 0), *rest, name=hint)


def unused(taken: frozenset[str] | Mapping[str, object]) -> Term:
    return variable(next(name for count in range(len(taken) + 1) if (name := f"#{count}") not in taken))


def without_hints(term: Term) -> Term:
    args = map(without_hints, term.args)
    return Term(term.op, *args) if term.op in BINDERS else term.with_args(*args)
