"""The declared names of a document. Each meaning of a name has a label, which is its name in a term."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import Any

from alethic_helpers.checker.claims.declarations import BadLine, Declaration, merged
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.kernel.terms import ONE, Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.report import Problem
from alethic_helpers.checker.syntax.units import parse_unit
from alethic_helpers.checker.trees import find, names
from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.tokens import to_latex

_CLOSED = ("bracket", "trace")  # numbers, although they are made of operators


class Scope:
    def __init__(
        self, declarations: Sequence[Declaration], setups: Sequence[Setup] = (), sampled_size: int = 3
    ) -> None:
        self.sampled_size = sampled_size  # of an index whose range ends in a symbol
        self.problems: list[Problem] = []
        self.setups = list(setups)
        self.kept: dict[object, Any] = {}  # what the theories have made of those
        self.families: dict[tuple[str, ...], list[str]] = {}  # the labels of a tensor's components
        self.partials: dict[str, Term] = {}  # for a derivative that stands alone as an operator, its variable
        self.by_label: dict[str, Declaration] = {}  # by the label of a symbol, a function or a component
        self.units: dict[str, Term] = {}
        self.whole: set[str] = set()  # indices and dummies that are not declared, and run over whole numbers
        self.differentials: dict[int, set[str]] = {}  # by display, the labels after a d
        # For a label that a formula gives, the arguments of the functions in that formula.
        self.composed: dict[str, set[tuple[tuple[str, ...], ...]]] = {}
        self._meanings: dict[Declaration, str] = {}
        self._labels: dict[Declaration, str] = {}
        self._by_name: dict[tuple[str, ...], list[Declaration]] = {}
        self._lengths: dict[str, list[int]] = {}  # of the names that start with a token, longest first
        for declaration in self._merge(declarations):
            self._add(declaration)
        self.arguments = {name for declaration in self.by_label.values() for name in declaration.arguments}

    def active(self, keywords: Container[str], display: int | None = None) -> list[Setup]:
        return [
            one
            for one in self.setups
            if one.keyword in keywords
            and (display is None or one.displays is None or display in one.displays)
        ]

    @contextmanager
    def reading(self, setup: Setup) -> Iterator[None]:
        """A line that cannot be read is reported, and costs only the links that need it."""
        try:
            yield
        except (BadLine, AlethicError) as error:
            self.problems.append(Problem(setup.line, str(error)))

    def add(self, declaration: Declaration) -> str:
        """For a name that a theory implies. Returns its label."""
        if declaration not in self._labels:
            self._add(declaration)
            self.arguments |= set(declaration.arguments)
        return self._labels[declaration]

    def adopt(self, name: str, sort: str = "symbol", kind: str = "real", like: Term | None = None) -> str:
        """For a name that a lowering makes up. A function takes the arguments of the one that it is `like`."""
        model = self.by_label.get(like.name) if like else None
        arguments, unit = (model.arguments, model.unit) if model else ((), "")
        return self.add(Declaration(0, sort, (name,), arguments, kind=kind, unit=unit))

    def redeclare(self, old: Declaration, new: Declaration) -> None:
        label = self._labels[new] = self._labels[old]
        self.by_label[label] = new
        self._by_name[old.name] = [new if one is old else one for one in self._by_name[old.name]]
        self.arguments |= set(new.arguments)

    def labelled(self, name: Sequence[str], display: int) -> list[str]:
        """The labels that a name in a line of claims stands for."""
        found = self.find(name, 0, display)
        if found and (found.name == tuple(name) or tuple(name) not in self.families):
            return self.components(found) or [self.label(found)]
        stem = tuple(takewhile(lambda token: token not in ("_", "^", "("), name))
        return self.families.get(tuple(name)) or self.families.get(stem, [])

    def _merge(self, declarations: Sequence[Declaration]) -> list[Declaration]:
        integers = {d.name for d in declarations if "integer" in d.kind and d.sort == "symbol"}
        seen: dict[object, Declaration] = {}
        for declaration in (_with_index(declaration, integers) for declaration in declarations):
            key = (declaration.name, declaration.displays, declaration.indices > 0)
            earlier = seen.setdefault(key, declaration)
            both = merged(earlier, declaration) if earlier is not declaration else earlier
            if not both:
                why = reason("declared_twice", name=to_latex(declaration.name), line=earlier.line)
                self.problems.append(Problem(declaration.line, str(why)))
            seen[key] = both or replace(declaration, broken=True)
        return list(seen.values())

    def _add(self, declaration: Declaration) -> None:
        name = declaration.name
        self._by_name.setdefault(name, []).append(declaration)
        self._by_name[name].sort(key=lambda d: (not d.indices, d.displays is None, not d.broken))
        self._lengths[name[0]] = sorted({len(name), *self._lengths.get(name[0], ())}, reverse=True)
        meaning = replace(declaration, line=0, displays=None)
        if meaning in self._meanings:  # declared in the same way for another range, it is the same thing
            self._labels[declaration] = self._meanings[meaning]
            return
        label = to_latex(declaration.name).replace("#", "\\#")
        while label in self.by_label:
            label += " "  # the same name with another meaning; it prints alike
        self._labels[declaration] = self._meanings[meaning] = label
        unit = None
        if declaration.unit not in ("", "none"):
            try:
                unit = parse_unit(declaration.unit)
            except Unsure as error:
                why = reason("no_dimensions", why=error.reason, name=label)
                self.problems.append(Problem(declaration.line, str(why)))
        for one in (label, *self.components(declaration)):
            self.by_label[one] = declaration
            if unit:
                self.units[one] = unit

    def find(self, tokens: Sequence[str], at: int, display: int) -> Declaration | None:
        """The longest declared name that starts at `at`."""
        for length in self._lengths.get(tokens[at], ()) if at < len(tokens) else ():
            for declaration in self._by_name.get(tuple(tokens[at : at + length]), ()):
                end = at + len(declaration.name)
                if declaration.indices and list(tokens[end : end + 1]) != ["_"]:
                    continue
                if declaration.displays is None or display in declaration.displays:
                    return declaration
        return None

    def named(self, tokens: Sequence[str], display: int) -> Iterator[tuple[int, str]]:
        """The position and the label of each declared name. It needs no reading, so it never fails."""
        at = 0
        while at < len(tokens):
            declaration = self.find(tokens, at, display)
            if declaration:
                yield at, self.label(declaration)
            at += len(declaration.name) if declaration else 1

    def rivals(self, label: str) -> list[str]:
        """The labels that may be the same quantity, declared in another way, such as p and p(v)."""
        own = self.by_label[label]
        return [
            other
            for d in self._by_name[own.name]
            if (other := self.label(d)) != label
            and label == self.label(own)
            and "constant" not in (own.sort, d.sort)
            and (own.displays or d.displays)  # else they are a and a_n
            and (label not in self.units or self.units[label] is self.units.get(other, self.units[label]))
        ]

    def label(self, declaration: Declaration) -> str:
        return self._labels[declaration]

    def components(self, declaration: Declaration) -> list[str]:
        label, (rows, columns) = self._labels[declaration], declaration.shape
        if declaration.sort == "vector":
            return [f"({label})_{axis}" for axis in "xyz"]
        if declaration.sort == "matrix":
            return [
                f"({label})_{{{row + 1}{column + 1}}}" for row in range(rows) for column in range(columns)
            ]
        return []

    def kind(self, label: str) -> str:
        declaration = self.by_label.get(label)
        return declaration.kind if declaration else "integer" if label in self.whole else "real"

    def sort(self, label: str) -> str:
        """As the kernel has them."""
        declaration, words = self.by_label.get(label), self.kind(label).split()
        if declaration and declaration.sort == "operator":
            return "operator"
        return "complex" if "complex" in words else "integer" if "integer" in words else "real"

    def is_argument(self, label: str) -> bool:
        return label not in self.by_label or self.by_label[label].name in self.arguments

    def has_operators(self, term: Term) -> bool:
        if term.op in _CLOSED or not any(self.sort(name) == "operator" for name in term.free):
            return False
        return term.op == "var" or any(map(self.has_operators, term.args))

    def is_real(self, term: Term) -> bool:
        """Whether nothing in it speaks of complex numbers."""
        return not find("i", term) and all(self.sort(name) in ("real", "integer") for name in names(term))

    def value(self, label: str) -> Term | None:
        declaration = self.by_label.get(label)
        if not declaration or not declaration.value:
            return None
        if declaration.unit not in ("", "none") and label not in self.units:
            raise Unsure("unreadable_unit", name=declaration.unit)
        digits = declaration.value.lower().lstrip("+-").replace(".e", "e").rstrip(".")
        size = Term(
            "quantity", Term("num", name="0" * (digits[0] == ".") + digits), self.units.get(label, ONE)
        )
        return -size if declaration.value[0] == "-" else size


def _with_index(declaration: Declaration, integers: set[tuple[str, ...]]) -> Declaration:
    """In `function \\psi_n(x)`, an integer n is one more argument."""
    name = declaration.name
    if declaration.sort == "sequence":
        return replace(declaration, indices=len(declaration.arguments))
    if declaration.sort == "function" and name[-2:-1] == ("_",) and name[-1:] in integers:
        return replace(declaration, name=name[:-2], arguments=(name[-1:], *declaration.arguments), indices=1)
    return declaration
