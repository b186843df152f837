"""Tactics for an equation that does not follow by rewriting alone."""

from __future__ import annotations

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import as_term, has_operators
from alethic_helpers.checker.kernel.terms import HALF, ONE, TWO, ZERO, Term, gap, number
from alethic_helpers.checker.search.combination import equations, from_equations
from alethic_helpers.checker.search.pivots import atoms_of, cleared
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.search.tidying import learn_sign, reachable, tidy_arguments
from alethic_helpers.checker.trees import find, rational

_SIMPLE_ANGLES = [
    number(twelfths) / number(12) * Term("pi") for twelfths in (0, 2, 3, 4, 6, 8, 9, 10, 12, -2, -3, -4, -6)
]


def by_combination(prover: Prover, relation: Term) -> bool:
    if relation.op != "eq" or has_operators(prover.normal(gap(relation))):
        return False
    if relation.args[1].op == "im":  # a side condition: what stands under its roots must not be negative
        return tidy_arguments(prover, relation.args[1]) and prover.holds(relation)
    return from_equations(prover, relation, equations(prover))


def by_congruence(prover: Prover, relation: Term) -> bool:
    """Two values of one function whose arguments are equal, though they are written differently."""
    atoms = [
        atom
        for atom in atoms_of(prover.normal(gap(relation)))
        if atom.op in ("call", "asin", "acos", "atan", "floor", "erf")
    ]
    for at, first in enumerate(atoms if relation.op == "eq" else ()):
        for second in atoms[:at]:
            equation = Term("eq", first, second)
            if (first.op, first.name, first.orders) == (
                second.op,
                second.name,
                second.orders,
            ) and prover.attempt(lambda: prover.do("congruence", equation) and prover.use(equation)):
                return prover.holds(relation) or by_congruence(prover, relation)
    return False


def by_inverse(prover: Prover, relation: Term) -> bool:
    """arcsin(sin x) = x, where x is in the range of arcsin."""
    learned = False
    for part in reachable(prover, relation) if relation.op == "eq" else ():
        if part.op in ("asin", "acos", "atan") and part not in prover.context.rewrites:
            op, argument = part.op[1:], part.args[0]
            written = [one.args[0] for one in find(op, *prover.context.facts, argument) if not one.loose]
            others = [side for side in relation.args if not find(part.op, side)]
            for angle in dict.fromkeys(
                [*written[:3], *others, *(_SIMPLE_ANGLES if not argument.free else ())]
            ):
                if prover.attempt(lambda: _invert_angle(prover, part, angle)):
                    learned = True
                    break
    return learned and prover.holds(relation)


def _invert_angle(prover: Prover, inverse: Term, angle: Term) -> bool:
    op = inverse.op[1:]
    plain, result = inverse.with_args(Term(op, angle)), Term("eq", inverse, angle)
    if not prover.show(Term("eq", inverse.args[0], plain.args[0])) or not prover.do(f"a{op} of {op}", angle):
        return False
    cited = [Term("eq", plain, angle), ONE, ONE]
    if plain is not inverse:
        cited += [Term("eq", inverse, plain), ONE, ONE]
        if not prover.do("congruence", cited[3]):
            return False
    return prover.combine(result, cited=cited) and prover.use(result)


def by_squares(prover: Prover, relation: Term) -> bool:
    """Two sides of one sign are equal if their squares are."""
    if relation.op != "eq" or ("squared", relation) in prover.marks:
        return False
    polynomial = cleared(prover.context, prover.normal(gap(relation)))[1]
    pairs = [(relation.args[0], relation.args[1])]
    if len(polynomial) == 2:
        first, second = ({monomial: value} for monomial, value in polynomial.items())
        pairs.append((as_term(first), -as_term(second)))
    has_roots = any(
        part.op in ("sqrt", "abs") or (part.op == "pow" and (rational(part.args[1]) or 1).denominator == 2)
        for part in reachable(prover, relation)
    )
    return has_roots and any(prover.attempt(lambda: _equal_roots(prover, relation, *pair)) for pair in pairs)


def _equal_roots(prover: Prover, relation: Term, left: Term, right: Term) -> bool:
    signs = learn_sign(prover, left) | learn_sign(prover, right)
    squares = Term("eq", left**TWO, right**TWO)
    prover.marks.add(("squared", squares))
    if not (sg.within(signs, sg.NONNEGATIVE) or sg.within(signs, sg.NONPOSITIVE)) or not prover.show(squares):
        return False
    roots = Term("eq", squares.args[0] ** HALF, squares.args[1] ** HALF)
    prover.marks.discard(("spent", roots))
    return prover.do("congruence", roots) and from_equations(
        prover, relation, [one for one in equations(prover) if one.fact is roots]
    )


def by_logarithms(prover: Prover, relation: Term) -> bool:
    """A real number is zero if its exponential is one."""
    difference = gap(relation)
    if relation.op != "eq" or not any(atom.op == "ln" for atom in atoms_of(prover.normal(difference))):
        return False
    power = Term("exp", difference)
    logarithms = Term("eq", Term("ln", power), Term("ln", ONE))
    if find("ln", *atoms_of(prover.normal(power))) or not prover.show(Term("eq", power, ONE)):
        return False
    return prover.do("congruence", logarithms) and prover.combine(
        relation, ZERO, -ONE, (logarithms, ONE, ONE)
    )
