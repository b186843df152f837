"""The tokens of one component: of a tensor with its indices raised or lowered, or of a built-in one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, product

from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.theories.indices.space import Space, Tensor
from alethic_helpers.notation.tokens import Token, to_latex

Tokens = list[Token]
MATRIX = Token("\\builtin")  # then its kind and its number


def written(*parts: str | Sequence[Token]) -> Tokens:
    return [token for part in parts for token in ([Token(part)] if isinstance(part, str) else part)]


def braced(*parts: str | Sequence[Token]) -> Tokens:
    return written("{", *parts, "}")


def total(terms: Iterable[Tokens | None]) -> Tokens | None:
    """None stands for zero."""
    kept = [one for one in terms if one is not None]
    return None if not kept else kept[0] if len(kept) == 1 else braced(*(written("+", one) for one in kept))


def times(*factors: Tokens | None) -> Tokens | None:
    if None in factors:
        return None
    kept = [one for one in factors if one and one != ["1"]]
    return written("1") if not kept else kept[0] if len(kept) == 1 else braced(*(braced(one) for one in kept))


def metric(space: Space, a: int, b: int, is_upper: bool) -> Tokens | None:
    tensor = space.metric
    assert tensor
    axes = tensor.slots[0][1]
    if space.is_diagonal:
        if a != b:
            return None
        entry = space.diagonal[axes.index(a)] if space.diagonal else [tensor.name((a, a))]
        entry = entry[1:] if entry == ["+", "1"] else entry
        if is_upper and entry not in (["1"], ["-", "1"]):
            return braced("\\frac", "1", braced(entry))
        return entry if len(entry) == 1 else braced(entry)
    if not is_upper:
        return [tensor.name(sorted((a, b)))]
    minor = determinant(space, [one for one in axes if one != a], [one for one in axes if one != b])
    return braced("-" if (a + b) % 2 else "+", "\\frac", minor, determinant(space, axes, axes))


def determinant(space: Space, rows: Sequence[int], columns: Sequence[int]) -> Tokens:
    cells = [
        written(metric(space, row, column, False) or "0", "&" if column != columns[-1] else "\\\\")
        for row in rows
        for column in columns
    ]
    return braced("\\begin{vmatrix}", *cells, "\\end{vmatrix}")


def moved(space: Space, values: range, value: int, is_upper: bool) -> list[tuple[Tokens, int]]:
    """An index that is declared in the other position, as a sum of factors times other values."""
    if space.metric and space.metric.slots[0][1] == values:
        return [(factor, other) for other in values if (factor := metric(space, value, other, is_upper))]
    if 0 in values and len(values) == 4:
        raise Unsure("needs_line", name="the metric", line="metric \\eta : diag(1, -1, -1, -1)")
    return [(written("1"), value)]


def component(
    space: Space, tensor: Tensor, slots: Sequence[tuple[int, bool]], before: Tokens, after: Tokens
) -> Tokens | None:
    """`before` and `after` are the dots and the arguments that go with each name."""
    if tensor.built_in in ("kronecker", "metric"):
        (a, is_upper), (b, other) = slots
        if tensor.built_in == "metric" and is_upper == other:
            return metric(space, a, b, is_upper)
        return written("1") if a == b else None
    if any(value not in values for (value, _), (_, values) in zip(slots, tensor.slots, strict=True)):
        raise Unsure("index_range", name=to_latex(tensor.stem))
    choices = [
        [(written("1"), value)] if is_upper == declared else moved(space, values, value, is_upper)
        for (value, is_upper), (declared, values) in zip(slots, tensor.slots, strict=True)
    ]
    return total(
        times(
            *(factor for factor, _ in choice),
            _stored(space, tensor, tuple(one for _, one in choice), before, after),
        )
        for choice in product(*choices)
    )


def _stored(
    space: Space, tensor: Tensor, values: tuple[int, ...], before: Tokens, after: Tokens
) -> Tokens | None:
    kind, first = tensor.built_in, values[0]
    if kind.startswith("levi-civita"):
        sign = (-1) ** sum(a > b for a, b in combinations(values, 2)) * (-1 if kind.endswith("-1") else 1)
        return None if len(set(values)) < len(values) else written("1") if sign > 0 else braced("-", "1")
    if kind == "coordinate":
        scale, name = space.variable(first) or ([], [])
        return braced(scale, before, name) if scale or before else name
    if kind.startswith("vector"):
        return braced(before, kind.split()[1], *tensor.stem, "_", "xyz"[first - 1])
    if kind:
        return braced(MATRIX, kind, str(first))
    sign, values = tensor.canonical(values)
    name = written(before, [tensor.name(values)], after)
    return None if not sign else braced("-", name) if sign < 0 else name
