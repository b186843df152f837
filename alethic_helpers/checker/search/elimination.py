"""Uses up the known equations: each one that can be solved removes an unknown from all that follows."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import as_atom, as_constant, as_term
from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, ZERO, Term, number
from alethic_helpers.checker.search.combination import Equation, equations
from alethic_helpers.checker.search.factoring import irreducibles, product_term
from alethic_helpers.checker.search.pivots import Pivot, atoms_of, by_powers, has_two_parts, pivots
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.trees import contains, find

_UNKNOWNS = ("var", "call", "int", "sum", "prod", "lim")


def eliminate(prover: Prover) -> None:
    while not prover.holds(Term("or")):
        if _use_written(prover):
            continue
        known = equations(prover)
        if any(prover.attempt(partial(_take_parts, prover, equation)) for equation in known):
            continue
        options = [
            (equation, pivot)
            for equation in known
            for pivot in pivots(prover.context.ring, equation.polynomial)
        ]
        options = [
            (equation, pivot)
            for equation, pivot in options
            if pivot.exponent == 1 and pivot.atom.op in _UNKNOWNS
        ]
        atoms = [atom for equation in known for atom in atoms_of(equation.polynomial)]
        arguments = {name for call in find("call", *atoms) for name in call.free}
        options.sort(key=lambda option: _cost(option[1], arguments))
        if not any(prover.attempt(lambda: _solve(prover, *option)) for option in options[:8]) and not any(
            prover.attempt(lambda: _simplify(prover, equation)) for equation in known
        ):
            return


def _use_written(prover: Prover) -> bool:
    """`x = ...` is used as it stands, which keeps the factors that its author wrote."""
    facts = [fact for fact in prover.context.facts if fact.op == "eq" and ("spent", fact) not in prover.marks]
    arguments = {name for call in find("call", *facts) for name in call.free}
    for fact in sorted(facts, key=lambda fact: fact.args[0].name not in arguments):
        left, right = fact.args
        if (
            left.op not in ("var", "call")
            or ("written", fact) in prover.marks
            or not prover.is_defined(right - left)
        ):
            continue
        prover.marks.add(("written", fact))
        context = prover.context
        polynomial = context.normal(left)
        atom = as_atom(polynomial) or (left if polynomial == context.ring.monomial((), 1, (left,)) else None)
        if (
            not atom
            or left in context.rewrites
            or (atom.op, atom.name, atom.orders) != (left.op, left.name, left.orders)
        ):
            continue
        value = context.normal(right)
        inside = [*atoms_of(value), *(operator for _, word in value for operator in word), right]
        if not any(contains(other, atom) or contains(other, left) for other in inside) and prover.use(fact):
            prover.marks.add(("spent", fact))
            return True
    return False


def _take_parts(prover: Prover, equation: Equation) -> bool:
    whole = Term("eq", ZERO, as_term(equation.polynomial))
    if not has_two_parts(prover.context, equation.polynomial) or not prover.combine(
        whole, cited=equation.cited(ONE)
    ):
        return False
    prover.marks |= {("spent", equation.fact), ("spent", whole)}
    parts = by_powers(prover.context.ring, equation.polynomial, atoms_of(prover.normal(IMAGINARY))[0])
    real, imaginary = as_term(parts[0]), as_term(parts[Fraction(1, 2)])
    value, claim = real + IMAGINARY * imaginary, Term("eq", ZERO, imaginary)

    def is_not_real(case: Prover, _: Term) -> bool:
        return case.combine(Term("ne", ZERO, value), value) and case.holds(claim)

    cited = (whole, ONE, ONE, claim, -IMAGINARY, ONE)
    return prover.split("zero or not", imaginary, claim, is_not_real) and prover.combine(
        Term("eq", ZERO, real), cited=cited
    )


def _cost(pivot: Pivot, arguments: set[str]) -> tuple[bool, bool, int, int, int]:
    is_argument = pivot.atom.op == "var" and pivot.atom.name in arguments
    is_plain = as_constant(pivot.coefficient) is not None
    return len(pivot.coefficient) > 1, not is_argument, -sum(pivot.atom.orders), not is_plain, len(pivot.rest)


def isolate(prover: Prover, equation: Equation, pivot: Pivot) -> Term | None:
    """States that the pivot's power has its value."""
    coefficient = as_term(pivot.coefficient)
    power = as_term(prover.context.ring.monomial([(pivot.atom, pivot.exponent)]))
    solved = Term("eq", power, pivot.value)
    is_shown = prover.show(Term("ne", ZERO, coefficient)) and prover.combine(
        solved, scale=-coefficient, cited=equation.cited(ONE)
    )
    return solved if is_shown else None


def _solve(prover: Prover, equation: Equation, pivot: Pivot) -> bool:
    solved = isolate(prover, equation, pivot)
    prover.marks |= {("spent", equation.fact), ("spent", solved)}
    return bool(solved and prover.use(solved))


def _simplify(prover: Prover, equation: Equation) -> bool:
    """Drops the factors that are not zero. If none is left, the case is contradictory."""
    if ("simplified", equation.fact, as_term(equation.polynomial)) in prover.marks:
        return False
    lead, factors = irreducibles(prover.context.ring, equation.polynomial)
    is_nonzero = [prover.show(Term("ne", ZERO, as_term(factor))) for factor, _ in factors]
    dropped = product_term((lead, [factor for factor, flag in zip(factors, is_nonzero, strict=True) if flag]))
    kept = product_term(
        (lead / lead, [factor for factor, flag in zip(factors, is_nonzero, strict=True) if not flag])
    )
    prover.marks |= {
        ("spent", equation.fact),
        ("simplified", Term("eq", ZERO, kept), as_term(prover.normal(kept))),
    }
    return any(is_nonzero) and prover.combine(
        Term("eq", ZERO, kept), scale=dropped, cited=equation.cited(ONE)
    )


def invert(prover: Prover) -> bool:
    """Takes a root, a logarithm or an exponential of an equation that no unknown enters linearly."""
    for equation in equations(prover):
        for pivot in pivots(prover.context.ring, equation.polynomial):
            if pivot.rest and prover.attempt(lambda: _invert(prover, equation, pivot)):
                return True
    return False


def _invert(prover: Prover, equation: Equation, pivot: Pivot) -> bool:
    atom, context = pivot.atom, prover.context
    if ("inverted", equation.fact) in prover.marks or (
        atom.op == "exp" and not context.has_signs(atom.args[0], sg.REAL)
    ):
        return False
    is_root = atom.op == "group" or (atom.op in _UNKNOWNS and pivot.exponent != 1)
    if not (is_root or atom.op == "exp" or (atom.op == "ln" and pivot.exponent == 1)):
        return False
    if atom.op in _UNKNOWNS and not (
        prover.show(Term("le", ZERO, atom))
        or (pivot.exponent % 2 == 0 and prover.show(Term("le", atom, ZERO)))
    ):
        return False
    solved = isolate(prover, equation, pivot)
    if not solved:
        return False
    power, value = solved.args
    for op in ("lt", "le"):
        if prover.holds(Term(op, ZERO, power)) and prover.combine(
            Term(op, ZERO, value), power, cited=(solved, ONE, ONE)
        ):
            break
    sides = [
        side ** number(1 / Fraction(pivot.exponent))
        if is_root
        else Term("ln" if atom.op == "exp" else "exp", side)
        for side in (power, value)
    ]
    inverted = Term("eq", *sides)
    prover.marks |= {("spent", solved), ("inverted", equation.fact), ("inverted", inverted)}
    return prover.do("congruence", inverted)
