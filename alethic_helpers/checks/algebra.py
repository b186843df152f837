"""Arithmetic on what the reader builds: scalars, operators, vectors and matrices."""

from __future__ import annotations

import sympy

from alethic_helpers.checks.nodes import Expr, Unsure, exact

_MAX_BITS = 200_000

_INVERTIBLE = "sin cos tan sinh cosh tanh coth"
_OTHERS = "cot sec csc sech csch exp erf erfc arg sign"

FUNCTIONS = {f"\\{name}": getattr(sympy, name) for name in f"{_INVERTIBLE} {_OTHERS}".split()}
INVERSES = {f"\\{name}": getattr(sympy, f"a{name}") for name in _INVERTIBLE.split()}
FUNCTIONS |= {
    f"\\{prefix}{name[1:]}": inverse for name, inverse in INVERSES.items() for prefix in ("arc", "ar")
}
FUNCTIONS |= {
    "\\ln": sympy.log,
    "\\log": sympy.log,
    "\\lg": lambda value: sympy.log(value, 10),
    "\\sgn": sympy.sign,
    "\\Re": sympy.re,
    "\\Im": sympy.im,
    "\\max": sympy.Max,
    "\\min": sympy.Min,
}


def is_matrix(value: Expr) -> bool:
    return isinstance(value, sympy.MatrixBase)


def is_vector(value: Expr) -> bool:
    return is_matrix(value) and value.cols == 1


def scalar(value: Expr) -> Expr:
    if is_matrix(value):
        raise Unsure("a vector or a matrix stands where a number is needed")
    return value


def commuting(value: Expr) -> Expr:
    if not scalar(value).is_commutative:
        raise Unsure("only sums, products and whole powers of operators can be checked")
    return value


def add(terms: list[Expr]) -> Expr:
    if not any(map(is_matrix, terms)):
        return sympy.Add(*terms)
    terms = [term for term in terms if is_matrix(term) or term != 0]
    if len({getattr(term, "shape", None) for term in terms}) > 1:
        raise Unsure("it adds things of different shapes, such as a vector and a number")
    return sum(terms[1:], terms[0])


def multiply(left: Expr, right: Expr, sign: str = "") -> Expr:
    if not (is_matrix(left) and is_matrix(right)):
        if is_matrix(left) or is_matrix(right):
            commuting(right if is_matrix(left) else left)
        return left * right
    if is_vector(left) and left.shape == right.shape:
        if sign == "\\cdot":
            return left.dot(right)
        if sign == "\\times" and left.rows == 3:
            return left.cross(right)
    if left.cols != right.rows:
        raise Unsure("a product of vectors needs \\cdot or \\times, and matrices need matching sizes")
    product = left * right
    return product[0] if product.shape == (1, 1) else product


def power(base: Expr, exponent: Expr) -> Expr:
    exponent = exact(commuting(exponent))
    if is_vector(base) and exponent == 2:
        return base.dot(base)
    if is_matrix(base):
        if not (base.is_square and exponent.is_Integer and abs(exponent) <= 12) or (
            exponent < 0 and base.det() == 0
        ):
            raise Unsure("this power of a vector or a matrix cannot be checked")
        return base**exponent
    if not (exponent.is_Integer and 0 <= exponent <= 12):
        commuting(base)
    if exponent.is_Rational:
        numbers = [abs(number.p) + number.q - 1 for number in base.atoms(sympy.Rational)]
        if base != -1 and abs(exponent) * (max(numbers, default=1).bit_length() - 1) > _MAX_BITS:
            raise Unsure("a power in it is too large to compute")
    return base**exponent


def root(value: Expr, index: Expr) -> Expr:
    if index.is_odd and commuting(value).is_real and not value.is_nonnegative:
        return sympy.sign(value) * abs(value) ** (1 / index)  # the cube root of -8 is -2
    return power(scalar(value), 1 / index)


def magnitude(value: Expr) -> Expr:
    if is_vector(value):
        return sympy.sqrt(sum(part**2 if part.is_real else abs(part) ** 2 for part in value))
    return sympy.Abs(commuting(value), evaluate=not value.has(sympy.I))


def modest(value: Expr) -> Expr:
    """The argument of a factorial or its like, which SymPy computes at once."""
    value = exact(commuting(value))
    if value.is_Rational and abs(value) > 10_000:
        raise Unsure("a factorial in it is too large to compute")
    return value
