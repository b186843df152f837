"""Arithmetic on what the reader builds. Numbers stay as written; vectors and matrices are worked out by entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, E, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.trees import EVALUATED, domain, find, joined, rational

Rows = Sequence[Sequence[Term]]


def matrix(rows: Rows) -> Term:
    return Term("matrix", *(entry for row in rows for entry in row), name=f"{len(rows)}x{len(rows[0])}")


def vector(entries: Sequence[Term]) -> Term:
    return matrix([[entry] for entry in entries])


def rows_of(value: Term) -> list[tuple[Term, ...]]:
    columns = int(value.name.partition("x")[2])
    return [value.args[at : at + columns] for at in range(0, len(value.args), columns)]


def is_matrix(value: Term) -> bool:
    return value.op == "matrix"


def is_vector(value: Term) -> bool:
    return is_matrix(value) and value.name.endswith("x1")


def is_square(value: Term) -> bool:
    return is_matrix(value) and len(set(value.name.split("x"))) == 1


def scalar(value: Term) -> Term:
    if is_matrix(value):
        raise Unsure("not_a_number")
    return value


def each(value: Term, change: Callable[[Term], Term]) -> Term:
    return value.with_args(*map(change, value.args)) if is_matrix(value) else change(value)


def shaped_like(value: Term, shape: Term) -> Term:
    """Zero and a remainder fit any shape. Beside a square matrix, a number stands for a multiple of the unit."""
    if value is ZERO or value.op in ("order", "dots"):
        return shape.with_args(*[value] * len(shape.args))
    if is_matrix(value) or not is_square(shape):
        return value
    size = range(len(rows_of(shape)))
    return matrix([[value if row == column else ZERO for column in size] for row in size])


def blocks(rows: Rows) -> Term:
    """A matrix whose entries may be square matrices of one size."""
    shape = next((one for row in rows for one in row if is_matrix(one)), None)
    if not shape:
        return matrix(rows)
    shaped = [[shaped_like(one, shape) for one in row] for row in rows]
    if any(one.name != shape.name or not is_matrix(one) for row in shaped for one in row):
        raise Unsure("shapes_differ")
    return matrix([sum(parts, ()) for row in shaped for parts in zip(*map(rows_of, row), strict=True)])


def add(terms: Sequence[Term]) -> Term:
    if not any(map(is_matrix, terms)):
        return joined("add", terms)
    shape = next(filter(is_matrix, terms))
    terms = [shaped_like(term, shape) for term in terms]
    if len({(term.op, term.name) for term in terms}) > 1:
        raise Unsure("shapes_differ")
    return terms[0].with_args(
        *(
            joined("add", (one for one in entries if one is not ZERO))
            for entries in zip(*(term.args for term in terms), strict=True)
        )
    )


def negate(value: Term) -> Term:
    return each(value, lambda entry: ZERO if entry is ZERO and is_matrix(value) else -entry)


def _dot(left: Sequence[Term], right: Sequence[Term]) -> Term:
    return joined("add", (one for a, b in zip(left, right, strict=True) if (one := _times(a, b)) is not ZERO))


def _times(a: Term, b: Term) -> Term:
    """Most entries of a unit vector or a Pauli matrix are zero. What may have no value is kept."""
    if ZERO in (a, b) and not domain(a * b, True) and not find(EVALUATED, a, b):
        return ZERO
    return b if a is ONE else a if b is ONE else a * b


def multiply(left: Term, right: Term, sign: str = "") -> Term:
    if is_matrix(left) != is_matrix(right):
        return each(
            left, lambda a: each(right, lambda b: _times(a, b) if {a, b} & {ZERO, ONE} else multiply(a, b))
        )
    if not is_matrix(left):
        return Term("mul", *left.args, right) if left.op == "mul" else left * right
    a, b = left.args, right.args
    if is_vector(left) and left.name == right.name and sign == "\\cdot":
        return _dot(a, b)
    if left.name == right.name == "3x1" and sign == "\\times":
        pairs = ((_times(a[at - 2], b[at - 1]), _times(a[at - 1], b[at - 2])) for at in range(3))
        return vector(
            [one if other is ZERO else -other if one is ZERO else one - other for one, other in pairs]
        )
    rows, columns = rows_of(left), rows_of(transpose(right))
    if len(rows[0]) != len(columns[0]):
        raise Unsure("shapes_differ")
    product = matrix([[_dot(row, column) for column in columns] for row in rows])
    return product.args[0] if product.name == "1x1" else product


def divide(top: Term, bottom: Term) -> Term:
    return each(top, lambda entry: entry / scalar(bottom))


def transpose(value: Term) -> Term:
    return matrix(list(zip(*rows_of(value), strict=True)))


def _cofactor(rows: Rows, row: int, column: int) -> Term:
    minor = determinant([[*r[:column], *r[column + 1 :]] for at, r in enumerate(rows) if at != row])
    return -minor if (row + column) % 2 else minor


def determinant(rows: Rows) -> Term:
    if len(rows) > 5:
        raise Unsure("too_large")
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    return _dot(rows[0], [_cofactor(rows, 0, at) for at in range(len(rows))])


def power(base: Term, exponent: Term) -> Term:
    if not is_matrix(base):
        return Term("exp", scalar(exponent)) if base is E else base ** scalar(exponent)
    count = rational(exponent)
    if is_vector(base) and count == 2:
        return _dot(base.args, base.args)
    if not is_square(base) or not count or count.denominator != 1 or abs(count) > 12:
        raise Unsure("matrix_power")
    rows, size = rows_of(base), range(len(rows_of(base)))
    if count < 0:
        base = divide(
            matrix([[_cofactor(rows, column, row) for column in size] for row in size]), determinant(rows)
        )
    result = base
    for _ in range(int(abs(count)) - 1):
        result = multiply(result, base)
    return result


def magnitude(value: Term, is_real: bool) -> Term:
    if not is_vector(value):
        return Term("abs", scalar(value))
    return Term(
        "sqrt", joined("add", ((part if is_real else Term("abs", part)) ** TWO for part in value.args))
    )
