"""Arithmetic on what the reader builds. Numbers stay as written; vectors and matrices are worked out by entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from alethic_helpers.checker.kernel.terms import ONE, TWO, ZERO, E, Term
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.trees import joined, rational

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


def add(terms: Sequence[Term]) -> Term:
    if not any(map(is_matrix, terms)):
        return joined("add", terms)
    terms = [term for term in terms if term is not ZERO]
    if len({(term.op, term.name) for term in terms}) > 1:
        raise Unsure("shapes_differ")
    return terms[0].with_args(
        *(joined("add", entries) for entries in zip(*(term.args for term in terms), strict=True))
    )


def negate(value: Term) -> Term:
    return each(value, Term.__neg__)


def _dot(left: Sequence[Term], right: Sequence[Term]) -> Term:
    return joined("add", (a * b for a, b in zip(left, right, strict=True)))


def multiply(left: Term, right: Term, sign: str = "") -> Term:
    if is_matrix(left) != is_matrix(right):
        return each(left, lambda a: each(right, lambda b: multiply(a, b)))
    if not is_matrix(left):
        return Term("mul", *left.args, right) if left.op == "mul" else left * right
    a, b = left.args, right.args
    if is_vector(left) and left.name == right.name and sign == "\\cdot":
        return _dot(a, b)
    if left.name == right.name == "3x1" and sign == "\\times":
        return vector([a[at - 2] * b[at - 1] - a[at - 1] * b[at - 2] for at in range(3)])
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
