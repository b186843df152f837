"""Puts small matrices and vectors for the operators and the states, so that a failure has a concrete witness."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from random import Random

from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, ZERO, Term, number, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.numeric.values import Undecided, Undefined, precision
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import conjuncts, find, joined, rebuilt

DAGGER = "^\\dagger"
_SIZE = 2
_TRIES, _MOST = 300, 12
_VECTORS: list[tuple[complex, ...]] = [(1, 0), (0, 1), (0.6, 0.8), (0.6, -0.8), (0.8, -0.6), (0.6, 0.8j)]
_HERMITIAN: list[tuple[complex, ...]] = [
    (0, 1, 1, 0),
    (0, -1j, 1j, 0),
    (1, 0, 0, -1),
    (1, 0, 0, 0),
    (0.5, 0.5, 0.5, 0.5),
    (1, 0, 0, 2),
    (1, 0, 0, 1),
]
_OTHERS: list[tuple[complex, ...]] = [
    (0, 1, 0, 0),
    (1j, 0, 0, 1j),
    (1, 0, 0, 1j),
    (1, 1, 0, 0),
    (0, -1, 1, 0),
    (0, 0.75, 0, 1),
]


def in_parts(label: str, scope: Scope) -> Term:
    real, imaginary = (variable(scope.adopt(f"\\{part}{label}")) for part in ("Re", "Im"))
    return real + IMAGINARY * imaginary


def conjugate_transpose(value: Term) -> Term:
    return shapes.each(
        shapes.transpose(value), lambda entry: entry if entry in (ZERO, ONE) else Term("conj", entry)
    )


def matrix_of(name: str, size: int, scope: Scope) -> Term:
    stem = name.removesuffix(DAGGER)

    def entry(row: int, column: int) -> Term:
        if stem not in scope.kept.get("hermitian", ()):
            return variable(scope.adopt(f"({stem})_{{{row}{column}}}", kind="complex"))
        label = f"({stem})_{{{min(row, column)}{max(row, column)}}}"
        if row == column:
            return variable(scope.adopt(label))
        real, imaginary = in_parts(label, scope).args
        return real + imaginary if row < column else real - imaginary

    value = shapes.matrix([[entry(row, column) for column in range(size)] for row in range(size)])
    return value if stem == name else conjugate_transpose(value)


def examples(question: Question) -> Iterator[Question]:
    """With common matrices and vectors that fit the premises; last with unknown entries, which are hard to solve for."""
    general, chance, scope = _as_matrices(question), Random(1), question.scope
    states = {_vector(one, scope): _VECTORS for one in find(("ket", "bra"), *question.terms)}
    stems = {
        name.removesuffix(DAGGER) for name, sort in question.statement.variables.items() if sort == "operator"
    }
    pools = states | {
        matrix_of(stem, _SIZE, scope): _HERMITIAN + _OTHERS * (stem not in scope.kept.get("hermitian", ()))
        for stem in sorted(stems)
        if not stem.startswith("\\text")
    }
    choices = {tuple(chance.choice(pool) for pool in pools.values()): None for _ in range(_TRIES)}
    found = 0
    for choice in choices:
        values = {
            name: value
            for shape, numbers in zip(pools, choice, strict=True)
            for entry, one in zip(shape.args, numbers, strict=True)
            for name, value in _parts(entry, one)
        }
        if _may_refute(general, values) and (found := found + 1) <= _MOST:
            fixed = [Term("eq", variable(name), value) for name, value in values.items()]
            yield general.restated(premises=[*fixed, *general.statement.premises])
    yield general


def _parts(entry: Term, value: complex) -> list[tuple[str, Term]]:
    """The value of each variable in an entry of a matrix."""
    real, imaginary = (number(Fraction(one).limit_denominator(100)) for one in (value.real, value.imag))
    if entry.op == "var":
        return [(entry.name, real + IMAGINARY * imaginary if value.imag else real)]
    is_below = entry.args[1].op == "neg"  # the conjugate of an entry above the diagonal
    return [] if is_below else [(entry.args[0].name, real), (min(entry.args[1].free), imaginary)]


def _may_refute(question: Question, values: dict[str, Term]) -> bool:
    def truth(relation: Term) -> bool | None:
        with suppress(Undefined, Undecided), precision(64):
            if relation.free <= values.keys() and not find("call", relation):
                return evaluator.truth(relation)
        return None

    evaluator: Evaluator = Evaluator(lambda name, _: evaluator.value(values[name.name]), Budget(10**5))
    return all(truth(one) is not False for one in question.statement.premises) and not truth(
        question.statement.goal
    )


def _vector(state: Term, scope: Scope) -> Term:
    name = latex(Term("ket", *state.args, name=state.name))
    return shapes.vector([in_parts(f"({name})_{at}", scope) for at in range(_SIZE)])


def _as_matrices(question: Question) -> Question:
    scope = question.scope
    vector = partial(_vector, scope=scope)

    def change(part: Term) -> Term:
        op, args = part.op, part.args
        if op in ("ket", "bra"):
            return vector(part) if op == "ket" else conjugate_transpose(vector(part))
        if op == "var":
            is_operator = scope.sort(part.name) == "operator" and not part.name.startswith("\\text")
            return matrix_of(part.name, _SIZE, scope) if is_operator else part
        if op == "bracket" or not any(map(shapes.is_matrix, args)):
            return args[0] if op == "bracket" else part
        if op == "trace":
            return joined("add", (row[at] for at, row in enumerate(shapes.rows_of(args[0]))))
        if op == "eq":
            shape = next(filter(shapes.is_matrix, args))
            left, right = (shapes.shaped_like(one, shape).args for one in args)
            return joined("and", (Term("eq", a, b) for a, b in zip(left, right, strict=True)))
        if op == "mul":
            value = args[0]
            for factor in args[1:]:
                value = shapes.multiply(value, factor)
            return value
        if op in ("div", "pow"):
            return (shapes.divide if op == "div" else shapes.power)(*args)
        return shapes.negate(args[0]) if op == "neg" else shapes.add(args)

    states = list(
        dict.fromkeys(Term("ket", *one.args, name=one.name) for one in find(("ket", "bra"), *question.terms))
    )
    norms = []
    for first, second in combinations_with_replacement(states, 2):
        family, product = (
            scope.kept["families"][first.name],
            shapes.multiply(conjugate_transpose(vector(first)), vector(second)),
        )
        if first is second:
            norms.append(Term("eq", product, ONE) if family.is_normalised else Term("ne", product, ZERO))
        elif first.name == second.name and family.is_orthonormal:
            norms.append(Term("eq", product, ZERO))
    lowered = question.mapped(lambda term: rebuilt(term, change))
    goal = lowered.statement.goal
    if goal.op in ("lt", "le"):  # where it fails for the real parts, it fails
        goal = goal.with_args(*(Term("re", side) for side in goal.args))
    return lowered.restated(
        goal, [*norms, *(one for premise in lowered.statement.premises for one in conjuncts(premise))]
    )
