"""Index notation. A link is written out by components as it is read, so it needs no search of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, ZERO, Term
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor, Setting, Sides
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.slopes import differentiate, lone_derivative
from alethic_helpers.checker.theories.indices.components import MATRIX, Tokens, braced, metric, written
from alethic_helpers.checker.theories.indices.expansion import ENTRY, SLOPE, Expander
from alethic_helpers.checker.theories.indices.restrictions import is_about_indices, test_of
from alethic_helpers.checker.theories.indices.space import Space, space_of, with_components
from alethic_helpers.checker.theories.theory import Theory
from alethic_helpers.notation.tokens import Token, tokenize

_PAULI = {
    0: [[ONE, ZERO], [ZERO, ONE]],
    1: [[ZERO, ONE], [ONE, ZERO]],
    2: [[ZERO, -IMAGINARY], [IMAGINARY, ZERO]],
    3: [[ONE, ZERO], [ZERO, -ONE]],
}


def _declare(scope: Scope) -> None:
    for display in {0, *(one.displays.start for one in scope.setups if one.displays)}:
        space = space_of(scope, display)
        for one in list(dict.fromkeys(scope.by_label.values())) if space.tensors else ():
            spread = tuple(tuple(part) for name in one.arguments for part in with_components(space, name))
            if len(spread) > len(one.arguments):
                scope.redeclare(one, replace(one, arguments=spread))


def _is_no_condition(latex: str, scope: Scope, display: int) -> bool:
    return is_about_indices(space_of(scope, display), tokenize(latex))


def _expand(sides: Sides, relation: str, setting: Setting) -> list[Sides]:
    space = space_of(setting.scope, setting.display)
    if not space.indices and not space.metric:
        return [sides]
    if is_about_indices(space, sides[0]) and not setting.scope.find(sides[0], 0, setting.display):
        return []
    if (
        space.metric
        and "".join(sides[0]) in ("ds^2", "d\\ell^2", "dl^2")
        and "x^" not in "".join(sides[1]).replace("dx^2", "")
    ):
        return _line_element(space, sides[1])
    space = replace(space, indices=dict(space.indices))
    link, choice = [*sides[0], *sides[1]], (reason("summed_square"), "")
    for sums_squares in (True, False):
        expander = Expander(space, setting, link, sums_squares != (choice in setting.turned))
        setting.notes.unbalanced = None
        left = expander.sum(sides[0])
        expander.outer = left.free
        right = expander.sum(sides[1])
        letters = [letter for letter, _ in expander.balanced([left, right])]
        if expander.squared:
            setting.notes.choices[choice] = False
        if not sums_squares or expander.squared.isdisjoint(letters):
            break
    if letters and relation == "\\ne":
        raise Unsure("shapes_differ")
    beside = [tokenize(one) for one in setting.beside]
    tests = [test_of(space, one) for one in beside if is_about_indices(space, one)]
    found = [
        (left.emit(values) or written("0"), right.emit(values) or written("0"))
        for values in expander.assignments(letters, {}, tests)
    ]
    if not found:
        raise Unsure("no_point")
    return list({(tuple(a), tuple(b)): (a, b) for a, b in found}.values())


def _line_element(space: Space, form: Sequence[Token]) -> list[Sides]:
    """Each component of the metric, from the value of the form on one axis or on two."""
    axes = space.axes(len(space.coordinates))

    def at(*moving: int) -> Tokens:
        found, start = [], 0
        while start < len(form):
            axis = next(
                (
                    one
                    for one in axes
                    if list(form[start : start + 2]) == ["d", *(space.variable(one) or ([], []))[1]]
                ),
                None,
            )
            if axis is None:
                found.append(form[start])
            else:  # 2, so that a differential which lacks its square shows
                opener = Token("{")
                opener.spaced = form[start].spaced
                found += written(
                    [opener],
                    "\\frac",
                    "2" if axis in moving else "0",
                    braced((space.variable(axis) or ([], []))[0] or "1"),
                    "}",
                )
            start += 1 if axis is None else 2
        return braced(found)

    pairs = [(metric(space, a, a, False) or [], written("\\frac", at(a), "4")) for a in axes]
    for a, b in combinations(axes, 2):
        pairs.append(
            (
                metric(space, a, b, False) or written("0"),
                written("\\frac", braced(at(a, b), "-", at(a), "-", at(b)), "8"),
            )
        )
    return pairs


def _slope(reader: Cursor) -> Term:
    reader.take()
    by, tokens = reader.read(reader.argument()), reader.argument()
    if not tokens:
        return lone_derivative(reader, by)
    body = reader.read(tokens)
    is_constant = body.op == "var" and not reader.scope.is_argument(body.name) and body.name.strip() in tokens
    return differentiate(
        reader,
        body,
        by,
        may_be_flat=not is_constant or "^{" in body.name or "_{" in body.name or _is_coordinate(reader, body),
    )


def _is_coordinate(reader: Cursor, name: Term) -> bool:
    return any(entry[-1] == name.name for entry in space_of(reader.scope, reader.setting.display).coordinates)


def _entry(reader: Cursor) -> Term:
    reader.take()
    axis, value = int(reader.take()), reader.read(reader.argument())
    if value is not ZERO and value.name != "3x1":
        raise Unsure("shapes_differ")
    return value.args[axis] if value.args else ZERO


def _built_in(reader: Cursor) -> Term:
    """Any two sets of gamma matrices are similar, so one stands for all, in all but a claim about entries."""
    reader.take()
    kind, at = reader.take(), int(reader.take())
    if kind == "pauli":
        return shapes.matrix(_PAULI[at])
    space = space_of(reader.scope, reader.setting.display)
    if space.diagonal[:1] not in ([["1"]], [["+", "1"]]):
        raise Unsure("needs_line", name="\\gamma", line="metric \\eta : diag(1, -1, -1, -1)")
    one, sigma = shapes.matrix(_PAULI[0]), shapes.matrix(_PAULI.get(at, _PAULI[0]))
    split, swap = [[one, ZERO], [ZERO, shapes.negate(one)]], [[ZERO, one], [one, ZERO]]
    if at == 0:
        return shapes.blocks(split if kind == "dirac" else swap)
    if at == 5:
        return shapes.blocks(swap) if kind == "dirac" else shapes.negate(shapes.blocks(split))
    return shapes.blocks([[ZERO, sigma], [shapes.negate(sigma), ZERO]])


THEORY = Theory(
    notation=[(SLOPE, _slope), (ENTRY, _entry), (MATRIX, _built_in)],
    declare=_declare,
    expand=_expand,
    absorbs=_is_no_condition,
)
