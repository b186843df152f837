"""Vectors of three terms. In the plane the third is zero."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import ZERO, Term
from alethic_helpers.checker.theories.lowering import pruned

Vector = tuple[Term, ...]


def plus(*vectors: Vector) -> Vector:
    return tuple(pruned(Term("add", *parts)) for parts in zip(*vectors, strict=True))


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(ZERO if x is y else pruned(x - y) for x, y in zip(a, b, strict=True))


def times(factor: Term, vector: Vector) -> Vector:
    return tuple(pruned(factor * part) for part in vector)


def dot(a: Vector, b: Vector) -> Term:
    return pruned(Term("add", *(x * y for x, y in zip(a, b, strict=True))))


def square(vector: Vector) -> Term:
    return dot(vector, vector)


def cross(a: Vector, b: Vector) -> Vector:
    return tuple(pruned(a[i] * b[j] - a[j] * b[i]) for i, j in ((1, 2), (2, 0), (0, 1)))


def normal(a: Vector, b: Vector, c: Vector) -> Vector:
    """Of the triangle with these corners; its length is twice the area."""
    return cross(minus(b, a), minus(c, a))


def turned(vector: Vector) -> Vector:
    """By a right angle, in the plane."""
    return (pruned(-vector[1]), vector[0], ZERO)


def is_nil(vector: Vector) -> Term:
    return Term("and", *(Term("eq", part, ZERO) for part in vector if part is not ZERO))


def is_not_nil(vector: Vector) -> Term:
    parts = [part for part in vector if part is not ZERO]
    return Term("ne", ZERO, parts[0] if len(parts) == 1 else square(vector))
