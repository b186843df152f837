"""The declared names of a document, and the SymPy object that each stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import sympy

from alethic_helpers.checker.report import Problem
from alethic_helpers.checks.claims import Declaration
from alethic_helpers.checks.nodes import Applied, Expr, Figure, Unsure, assumptions, unknowns
from alethic_helpers.checks.units import parse_unit
from alethic_helpers.checks.usage import Usage
from alethic_helpers.notation.tokens import to_latex


class Scope:
    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self.problems: list[Problem] = []
        self.by_label: dict[str, Declaration] = {}  # by the name of a symbol, a function or a component
        self.units: dict[str, Expr] = {}
        self.usage = Usage()
        self._meanings: dict[Declaration, str] = {}
        self._labels: dict[Declaration, str] = {}
        self._by_first: dict[str, list[Declaration]] = {}
        integers = {d.name for d in declarations if "integer" in d.kind and d.sort == "symbol"}
        seen: dict[object, Declaration] = {}
        for declaration in declarations:
            declaration = _with_index(declaration, integers)
            key = (declaration.name, declaration.displays, declaration.indices > 0)
            earlier = seen.setdefault(key, declaration)
            if replace(earlier, line=0) != replace(declaration, line=0):
                message = (
                    f"{to_latex(declaration.name)} is already declared, differently, on line {earlier.line}"
                )
                self.problems.append(Problem(declaration.line, message))
                declaration = replace(declaration, broken=True)
            elif earlier is not declaration:
                continue
            self._add(declaration)
        for group in self._by_first.values():
            group.sort(key=lambda d: (-len(d.name), not d.indices, d.displays is None, not d.broken))

    def _add(self, declaration: Declaration) -> None:
        self._by_first.setdefault(declaration.name[0], []).append(declaration)
        meaning = replace(declaration, line=0, displays=None)
        if meaning in self._meanings:  # declared in the same way for another range, it is the same thing
            self._labels[declaration] = self._meanings[meaning]
            return
        label = to_latex(declaration.name)
        while label in self.by_label:
            label += " "  # the same name with another meaning; it prints alike
        self._labels[declaration] = self._meanings[meaning] = label
        unit = None
        if declaration.unit not in ("", "none"):
            try:
                unit = parse_unit(declaration.unit)
            except Unsure as error:
                self.problems.append(
                    Problem(declaration.line, f"{error}, so dimensions are not checked for {label}")
                )
        for name in (label, *self.components(declaration)):
            self.by_label[name] = declaration
            if unit is not None:
                self.units[name] = unit

    def find(self, tokens: Sequence[str], at: int, display: int) -> Declaration | None:
        """The longest declared name that starts at `at`."""
        for declaration in self._by_first.get(tokens[at], ()) if at < len(tokens) else ():
            end = at + len(declaration.name)
            if tuple(tokens[at:end]) != declaration.name:
                continue
            if declaration.indices and list(tokens[end : end + 1]) != ["_"]:
                continue
            if declaration.displays is None or display in declaration.displays:
                return declaration
        return None

    def may_be_one(self, first: str, second: str) -> bool:
        """Whether two labels may be one quantity that is declared in two ways, such as p and p(v)."""
        a, b = self.by_label[first], self.by_label[second]
        if first == second or a.name != b.name or "constant" in (a.sort, b.sort):
            return False
        if a.displays is None and b.displays is None:
            return False  # a and a_n
        return first not in self.units or self.units[first] == self.units.get(second, self.units[first])

    def label(self, declaration: Declaration) -> str:
        return self._labels[declaration]

    def components(self, declaration: Declaration) -> list[str]:
        label, (rows, columns) = self._labels[declaration], declaration.shape
        if declaration.sort == "vector":
            return [f"({label})_{axis}" for axis in "xyz"]
        if declaration.sort == "matrix":
            return [f"({label})_{row + 1}{column + 1}" for row in range(rows) for column in range(columns)]
        return []

    def symbol(self, label: str) -> Expr:
        declaration = self.by_label[label]
        if declaration.sort == "operator":
            return sympy.Symbol(label, commutative=False)
        return sympy.Symbol(label, **assumptions(declaration.kind))

    def value(self, symbol: Expr) -> Expr | None:
        declaration = self.by_label.get(symbol.name)
        if not declaration or not declaration.value:
            return None
        if declaration.unit not in ("", "none") and symbol.name not in self.units:
            raise Unsure(f"the unit of {symbol.name} cannot be read")
        if declaration.kind == "real":
            return sympy.S.Zero
        figure = Figure(declaration.value.lstrip("+-"), positive=True)
        return (-figure if declaration.kind == "negative" else figure) * self.units.get(symbol.name, 1)


def label_of(atom: Expr) -> str:
    return str(atom.label if isinstance(atom, Applied) else atom.name)


def labels(content: Expr) -> set[str]:
    return {label_of(atom) for atom in unknowns(content) | content.atoms(Applied)}


def _with_index(declaration: Declaration, integers: set[tuple[str, ...]]) -> Declaration:
    """In `function \\psi_n(x)`, an integer n is one more argument."""
    name = declaration.name
    if declaration.sort == "sequence":
        return replace(declaration, indices=len(declaration.arguments))
    if declaration.sort == "function" and name[-2:-1] == ("_",) and name[-1:] in integers:
        return replace(declaration, name=name[:-2], arguments=(name[-1:], *declaration.arguments), indices=1)
    return declaration
