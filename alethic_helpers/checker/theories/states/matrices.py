"""Puts small matrices and vectors for the operators and the states, so that a failure has a concrete witness."""

from __future__ import annotations

from itertools import combinations_with_replacement

from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, ZERO, Term, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import conjuncts, find, joined, rebuilt

DAGGER = "^\\dagger"
_SIZE = 2


def _complex(label: str, scope: Scope) -> Term:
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
        real, imaginary = _complex(label, scope).args
        return real + imaginary if row < column else real - imaginary

    value = shapes.matrix([[entry(row, column) for column in range(size)] for row in range(size)])
    return value if stem == name else conjugate_transpose(value)


def as_matrices(question: Question) -> Question:
    scope = question.scope

    def vector(state: Term) -> Term:
        name = latex(Term("ket", *state.args, name=state.name))
        return shapes.vector([_complex(f"({name})_{at}", scope) for at in range(_SIZE)])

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
