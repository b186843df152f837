"""Dimensional analysis. None stands for a dimension that is not known, and fits any other."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from alethic_helpers.checker.kernel.terms import BINDERS, Term, opened, variable
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import Dimension, describe, dimension_of_unit
from alethic_helpers.checker.trees import find, names, parts, rational

_KEEPING = ("neg", "abs", "re", "im", "conj", "vary")
_UNKNOWN = (
    "order",
    "dots",
    "inf",
    "floor",
    "ceil",
    "prod",
    "matrix",
    "by",
    "ket",
    "bra",
    "bracket",
    "trace",
    "functional",
)


class _Clash(Exception):
    def __init__(self, first: Dimension, second: Dimension) -> None:
        self.counterexample = Counterexample("dimensions", (), describe(first), describe(second))


def clash(relation: Term, scope: Scope) -> Counterexample | None:
    found = None
    # A dummy variable may reuse a declared letter for something else, so a clash must not hang on it.
    for trusts_dummies in (True, False):
        analysis = _Analysis(scope, trusts_dummies)
        try:
            sides = [(side, analysis.of(side)) for side in relation.args[:2] if not _is_numerical(side)]
            # Numbers are often put in with their units left out.
            analysis.same(dimension for side, dimension in sides if not is_bare(side))
        except _Clash as error:
            found = found or error.counterexample
        else:
            return None
    return found


def is_figure(term: Term) -> bool:
    """A number that may be measured, and may have lost its unit, as in x = 4.9 t^2."""
    return term.op == "num" and not (term.name.isdigit() and len(term.name) < 3)


def _is_numerical(side: Term) -> bool:
    """As in 0.2 cos(4 pi t): one variable, and for all else numbers whose units are left out."""
    return len(side.free) == 1 and any(map(is_figure, parts(side))) and not find(("unit", "call"), side)


def is_bare(side: Term) -> bool:
    return not side.loose and not names(side) and not find("unit", side)


def known_dimension(term: Term, scope: Scope) -> Dimension | None:
    try:
        return _Analysis(scope, True).of(term)
    except _Clash:
        return None


def _product(factors: Iterable[tuple[Dimension | None, Fraction | int]]) -> Dimension | None:
    powers: dict[str, Fraction] = {}
    for dimension, exponent in list(factors):
        if dimension is None:
            return None
        for base, power in dimension:
            powers[base] = powers.get(base, Fraction(0)) + power * exponent
    return tuple(sorted((base, power) for base, power in powers.items() if power))


class _Analysis:
    def __init__(self, scope: Scope, trusts_dummies: bool) -> None:
        self.scope = scope
        self.trusts_dummies = trusts_dummies
        self.dummies: dict[str, Dimension | None] = {}
        self.done: dict[Term, Dimension | None] = {}

    def same(self, dimensions: Iterable[Dimension | None]) -> Dimension | None:
        known = [dimension for dimension in dimensions if dimension is not None]
        for other in known[1:]:
            if other != known[0]:
                raise _Clash(known[0], other)
        return known[0] if known else None

    def named(self, label: str) -> Dimension | None:
        unit = self.scope.units.get(label.removeprefix("d "))
        return self.of(unit) if unit else None

    def of(self, term: Term) -> Dimension | None:
        if term not in self.done:
            self.done[term] = self._of(term)
        return self.done[term]

    def _of(self, term: Term) -> Dimension | None:
        op, args = term.op, term.args
        if op == "unit":
            return self.scope.kept.get("dimension", dimension_of_unit)(term)  # type: ignore[no-any-return]
        if op == "quantity":
            return _product([(() if is_bare(args[0]) else self.of(args[0]), 1), (self.of(args[1]), 1)])
        if op == "num":
            return None if is_figure(term) or not rational(term) else ()
        if op == "var" and term.name in self.scope.partials:
            return _product([(self.of(self.scope.partials[term.name]), -1)])
        if op == "var":
            label, is_dummy, _ = term.name.partition("#")
            declared = self.named(label) if self.trusts_dummies or not is_dummy else None
            return self.dummies.get(term.name, declared)
        if op in _UNKNOWN or op == "said":
            return None
        if op in ("add", "max", "min"):
            return self.same([self.of(arg) for arg in args])
        if op == "cases":
            return self.same([self.of(value) for value in args[::2] if not is_bare(value)])
        if op in ("mul", "div", "primitive"):
            has_unit = any(arg.op == "quantity" for arg in args)
            return _product(
                (() if has_unit and is_bare(arg) else self.of(arg), -1 if at and op == "div" else 1)
                for at, arg in enumerate(args)
            )
        if op in ("pow", "sqrt", "root"):
            return self._power(term)
        if op == "call":
            slopes = ((self._argument(term, at), -order) for at, order in enumerate(term.orders) if order)
            return _product([(self.named(term.name), 1), *slopes])
        if op in BINDERS:
            return self._binder(term)
        if op in _KEEPING:
            return self.of(args[0])
        arguments = [self.of(arg) for arg in args]
        if op not in ("ln", "sign", "arg"):  # ln V - ln V_0 is usual
            self.same([*arguments, ()])
        return None if op == "exp" and find("ln", term) else ()  # exp(ln V) is a volume again

    def _power(self, term: Term) -> Dimension | None:
        base = self.of(term.args[0])
        exponent = Fraction(2) if term.op == "sqrt" else rational(term.args[1])
        if exponent is None:
            self.same([self.of(term.args[1]), ()])
            return () if base == () and not find("ln", term.args[1]) else None
        return _product([(base, exponent if term.op == "pow" or not exponent else 1 / exponent)])

    def _argument(self, call: Term, at: int) -> Dimension | None:
        declared = self.scope.by_label[call.name].arguments
        if declared and (found := self.scope.find(declared[at], 0, 0)) and found.name == declared[at]:
            return self.named(self.scope.label(found))
        return None if is_bare(call.args[at]) else self.of(call.args[at])

    def _binder(self, term: Term) -> Dimension | None:
        dummy = variable(f"{term.name}#{len(self.done)}")
        ends = term.args[1:] if term.op in ("int", "diff") else ()
        if (dimension := self.same([self.of(end) for end in ends if not is_bare(end)])) is not None:
            self.dummies[dummy.name] = dimension
        own, body = self.of(dummy), self.of(opened(term, dummy))
        return _product([(body, 1), (own, 1 if term.op == "int" else -1)]) if ends else body
