"""Reads a whole link: both sides, each choice of a plus-or-minus sign, each component of a vector."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy

from alethic_helpers.checks.algebra import is_matrix
from alethic_helpers.checks.cursor import Notes, Setting
from alethic_helpers.checks.nodes import Expr, Relation, Unsure, exact, together
from alethic_helpers.checks.reader import Reader
from alethic_helpers.checks.scope import Scope, labels
from alethic_helpers.checks.second_reading import choose
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.tokens import Token

_SIGNS = {"\\approx": "~", "\\simeq": "~", "<": "<", "\\le": "<=", "\\ne": "!=", "\\to": "->", "\\ll": "<<"}
_TURNED = {">": "<", "\\ge": "<=", "\\gg": "<<"}


@dataclass(frozen=True)
class Reading:
    """The link holds if all the relations of one of its cases do."""

    cases: tuple[tuple[Relation, ...], ...]
    notes: Notes

    @property
    def relations(self) -> list[Relation]:
        return [relation for case in self.cases for relation in case]

    @cached_property
    def content(self) -> Expr:
        return together(self.relations)

    @cached_property
    def names(self) -> frozenset[str]:
        """The labels in it, with any that a derivative or a cancellation has removed."""
        return frozenset(labels(self.content) | self.notes.plain)


def read_link(
    link: RawLink, scope: Scope, varying: Mapping[str, tuple[Expr, ...]], second_reading: bool = False
) -> Reading:
    if link.unreadable:
        raise Unsure(link.unreadable)
    if not link.left or not link.right:
        raise Unsure("one side is empty")

    def read(turned: frozenset[str]) -> Reading:
        return _read(link, Setting(scope, link.display, varying, turned))

    first = read(frozenset())
    if not (second_reading and first.notes.choices):
        return first
    return read(choose(first.notes.choices, lambda turned: read(turned).relations))


def _read(link: RawLink, setting: Setting) -> Reading:
    upper = [_with_sign(side, setting, True) for side in (link.left, link.right)]
    lower = [_with_sign(side, setting, False) for side in (link.left, link.right)]
    first = _relations(link, upper, setting)
    if link.others:
        if upper != lower:
            raise Unsure("it has both alternatives and a plus-or-minus sign")
        return Reading(
            (first, *(_relations(other, [other.left, other.right], setting) for other in link.others)),
            setting.notes,
        )
    if upper == lower:
        return Reading((first,), setting.notes)
    second = _relations(link, lower, setting)
    if upper[0] != lower[0] and upper[1] != lower[1]:  # the signs go together: two statements in one
        return Reading((first + second,), setting.notes)
    return Reading((first, second), setting.notes)


def _with_sign(tokens: Sequence[Token], setting: Setting, is_upper: bool) -> list[Token]:
    out: list[Token] = []
    while len(out) < len(tokens):
        token = tokens[len(out)]
        if (declaration := setting.scope.find(tokens, len(out), setting.display)) and len(
            declaration.name
        ) > 1:  # s_\pm may be a name of its own
            out += tokens[len(out) : len(out) + len(declaration.name)]
            continue
        out.append(
            Token("+" if (token == "\\pm") == is_upper else "-") if token in ("\\pm", "\\mp") else token
        )
    return out


def _relations(link: RawLink, sides: list[list[Token]], setting: Setting) -> tuple[Relation, ...]:
    reader = Reader([], setting)
    is_negated = bool(link.modulus) and link.relation == "\\equiv" and sides[0][-1:] == ["\\not"]
    sides = [sides[0][:-1], sides[1]] if is_negated else sides
    try:
        left, right = (reader.read(side) for side in sides)
        modulus = (
            reader.inner(link.modulus).primary()
            if link.modulus[:1] == ["{"]
            else reader.read(link.modulus)
            if link.modulus
            else sympy.S.Zero
        )
    except RecursionError:
        raise Unsure("it is nested too deeply, or its functions are declared in a circle") from None
    except (TypeError, ValueError, ZeroDivisionError, AttributeError):
        raise Unsure("its parts do not fit together") from None
    sign = "!=" if is_negated else _SIGNS.get(link.relation) or _TURNED.get(link.relation, "=")
    if link.modulus and sign != "=":
        return (_incongruence(left, sign, right, modulus),)
    if link.modulus and (not link.beside_congruence or reader.is_second_reading("whether = is a congruence")):
        sign = "mod"
    else:
        modulus = sympy.S.Zero
    is_turned = link.relation in _TURNED
    if is_turned:
        left, right = right, left
    relations = [Relation(a, sign, b, modulus, is_turned) for a, b in _components(left, right, sign)]
    if together(relations).has(sympy.nan, sympy.zoo):
        raise Unsure("it divides by zero, or has no value")
    if setting.notes.indefinite:
        relations = [_differentiated(relation, setting.notes) for relation in relations]
    return tuple(relations)


def _incongruence(left: Expr, sign: str, right: Expr, modulus: Expr) -> Relation:
    numbers = [exact(part) for part in (left, right, modulus)]
    if sign != "!=" or not all(getattr(part, "is_Integer", False) for part in numbers) or modulus == 0:
        raise Unsure("with a modulus, only a congruence can be checked, or \\ne between whole numbers")
    return Relation(numbers[0] % numbers[2], "!=", numbers[1] % numbers[2])


def _components(left: Expr, right: Expr, sign: str) -> list[tuple[Expr, Expr]]:
    if not is_matrix(left) and not is_matrix(right):
        return [(left, right)]
    shape = (left if is_matrix(left) else right).shape
    left, right = (sympy.zeros(*shape) if side == 0 else side for side in (left, right))
    if (
        sign not in ("=", "~", "->")
        or not (is_matrix(left) and is_matrix(right))
        or left.shape != right.shape
    ):
        raise Unsure("its sides are not vectors or matrices of one shape, joined by an equals sign")
    return list(zip(left, right, strict=True))


def _differentiated(relation: Relation, notes: Notes) -> Relation:
    """An integral with no limits is known up to a constant, so the sides' derivatives are compared."""
    variable, *others = notes.indefinite
    result = relation.map(lambda side: side.diff(variable))
    if (
        others
        or relation.sign != "="
        or any(len(i.limits[0]) == 1 for i in result.both.atoms(sympy.Integral))
    ):
        raise Unsure("integrals with no limits can be checked only in one variable, as terms of an equation")
    if relation.left.is_Symbol:
        notes.differentiated.add((relation.left.name, variable))
    return result
