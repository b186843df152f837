"""The symbols of a formula as its user meets them: each is a number, in the unit that it was declared with."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.checker.kernel.terms import ONE, TWO, Term, variable
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.syntax.dimensions import clash, is_bare, is_figure, known_dimension
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import Dimension, describe, in_si, is_si
from alethic_helpers.checker.trees import joined, rebuilt
from alethic_helpers.formulas.values import numeral, real_value_of
from alethic_helpers.notation.tokens import to_latex


@dataclass(frozen=True)
class Symbol:
    name: str  # of its variable in a term
    latex: str
    unit: str = ""  # as Pint spells it; empty for a pure number, or where none is known
    size: float = 1  # of that unit, in SI
    dimension: Dimension | None = None
    kind: str = "real"
    default: float | None = None


class Symbols:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.known: dict[str, Symbol] = {}

    def of(self, term: Term) -> Symbol:
        """`p(z)` is the symbol p, and `p(0)` one of its own. Any other left side is in SI."""
        dimension = known_dimension(term, self.scope)
        declaration = self.scope.by_label.get(term.name) if term.op in ("var", "call") else None
        if not declaration or any(term.orders):
            name = term.name if term.op == "var" else latex(term)
            unit = describe(dimension) if dimension else ""
            return self.known.setdefault(name, Symbol(name, shown(name), unit, 1, dimension))
        usual = [to_latex(argument) for argument in declaration.arguments]
        is_usual = term.op == "var" or [latex(argument) for argument in term.args] == usual
        name, units = term.name if is_usual else latex(term), self.scope.units.get(term.name)
        symbol = Symbol(
            name,
            _indexed(term, declaration.indices) if declaration.indices else shown(name),
            declaration.unit if units and declaration.unit not in ("1", "dimensionless") else "",
            _size(units) if units else 1,
            dimension,
            declaration.kind,
            float(declaration.value) if declaration.value else None,
        )
        return self.known.setdefault(name, symbol)

    def plain(self, term: Term) -> Term:
        """With a variable for each value of a function, and each quantity as a number in SI."""

        def without_unit(part: Term) -> Term:
            if part.op == "quantity":
                size = _size(part.args[1])
                return part.args[0] if size == 1 else part.args[0] * numeral(size)
            if part.op == "mul" and ONE in part.args:
                return joined("mul", (factor for factor in part.args if factor is not ONE))
            return part

        def as_variable(part: Term) -> Term:
            is_value = part.op == "call" and not part.loose and not any(part.orders)
            return variable(self.of(part).name) if is_value or part.op == "var" else part

        return rebuilt(in_si(rebuilt(term, without_unit)), as_variable)

    def needs_si(self, head: Term, value: Term) -> bool:
        """Not where its numbers hold the units, as in E = 1240/λ for eV and nm."""
        if is_bare(value):
            return not known_dimension(head, self.scope)

        def pure(part: Term) -> Term:
            is_arithmetic = part.op in ("add", "mul", "div", "neg")
            return part.with_args(*(TWO if is_arithmetic and is_figure(arg) else arg for arg in part.args))

        return not clash(Term("eq", head, rebuilt(value, pure)), self.scope)


def _size(unit: Term) -> float:
    return 1 if is_si(unit) else float(f"{real_value_of(in_si(unit), {}) or 1:.15g}")


def _indexed(call: Term, count: int) -> str:
    return f"{shown(call.name)}_{{{', '.join(map(latex, call.args[:count]))}}}"
