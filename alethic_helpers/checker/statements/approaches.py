"""The variable and the point of a `series` or a `limit`."""

from __future__ import annotations

from alethic_helpers.checker.findings import Approach
from alethic_helpers.checker.kernel.terms import INFINITY, ZERO, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.syntax.approach import read_approach
from alethic_helpers.checker.syntax.cursor import Setting
from alethic_helpers.checker.syntax.reader import Reader
from alethic_helpers.checker.trees import find, rational
from alethic_helpers.notation.tokens import to_latex, tokenize


def approach_of(library: Library, key: str) -> Approach | None:
    """From the link's line of claims, or from `(x -> 0)` beside the formula."""
    link, written = library.links[key], library.claims.steps[key].approach
    is_asymptotic = link.relation in ("\\to", "\\approx", "\\simeq") or find(
        "order", library.read(link).claim
    )
    if not written and is_asymptotic and link.role != "condition":
        beside = (
            one
            for latex in library.displays[link.display - 1].conditions
            for one in library.parsed(latex, link.display)
        )
        if arrow := next((one for one in beside if one.relation == "\\to"), None):
            written = (
                "limit" if link.relation == "\\to" else "series",
                to_latex(arrow.left),
                to_latex(arrow.right),
            )
    if not written:
        return None
    kind, name, target = written
    reader = Reader([], Setting(library.scope, library.grammar, link.display))
    moving = reader.read(tokenize(name))
    point, side = read_approach(reader, tokenize(name), tokenize(target))
    if moving.op == "var" and moving.name not in library.read(link).names and point in (ZERO, INFINITY):
        formulas = (
            library.read(library.links[other]).claim
            for other, own in library.definitions.items()
            if moving.name in own
        )
        moving = next(
            (one.args[1] for one in formulas if one.args[0] is moving and _powers(one.args[1], True)), moving
        )
    if moving.op == "var":
        return Approach(kind, moving.name, point, side)
    # A ratio such as v/c: one symbol moves, and the others stay.
    powers = sorted(
        _powers(moving, True), key=lambda pair: (bool(library.scope.value(pair[0])), not pair[1], pair[0])
    )
    if not powers or point not in (ZERO, INFINITY):
        raise Unsure("approach_variable", kind=kind)
    label, is_upper = powers[0]
    is_positive = bool({"positive", "nonnegative"} & set(library.scope.kind(label).split()))
    point = point if is_upper else INFINITY if point is ZERO else ZERO
    return Approach(kind, label, point, int(point is ZERO and is_positive))


def _powers(term: Term, is_upper: bool) -> list[tuple[str, bool]]:
    """The symbols of a product, and whether each is above the bar."""
    if term.op in ("mul", "div", "abs", "sqrt"):
        return [
            one
            for at, arg in enumerate(term.args)
            for one in _powers(arg, is_upper != (at == 1 and term.op == "div"))
        ]
    if term.op == "pow" and (exponent := rational(term.args[1])):
        return _powers(term.args[0], is_upper == (exponent > 0))
    return [(term.name, is_upper)] if term.op == "var" else []
