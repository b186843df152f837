"""Tactics for the sign of a term: by its factors, by squares, by comparing roots, and by the listed laws."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.laws import LAWS
from alethic_helpers.checker.kernel.polynomials import Polynomial, as_term, has_operators
from alethic_helpers.checker.kernel.terms import HALF, ONE, PI, TWO, ZERO, Term, gap, number
from alethic_helpers.checker.search.factoring import factorise, product_term
from alethic_helpers.checker.search.pivots import atoms_of, by_powers, is_exposed
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.search.tidying import learn_sign, reachable
from alethic_helpers.checker.theories.inequalities.linear_program import from_known_signs
from alethic_helpers.checker.trees import joined

ORDERS = ("lt", "le", "ne")


def by_signs(prover: Prover, relation: Term) -> bool:
    if (
        relation.op not in ORDERS
        or has_operators(polynomial := prover.normal(gap(relation)))
        or not polynomial
    ):
        return False
    _apply_laws(prover, relation)
    if prover.holds(relation) or prover.attempt(lambda: _by_factors(prover, relation)):
        return True
    if relation.op == "ne":
        difference = gap(relation)
        return any(
            prover.show(Term("lt", *sides)) for sides in ((ZERO, difference), (difference, ZERO))
        ) and prover.combine(relation, difference)
    tactics = (from_known_signs, _by_structure, _by_completing_square, _by_comparing, _by_tangent)
    return any(prover.attempt(lambda: tactic(prover, relation)) for tactic in tactics)


def _apply_laws(prover: Prover, relation: Term) -> None:
    for part in reachable(prover, relation):
        if part.op in ("sin", "cos", "tan", "pi") and ("laws", part) not in prover.marks:
            prover.marks.add(("laws", part))
            if part is PI:
                prover.do("pi")
                continue
            angle = part.args[0]
            for op, shifted in (("sin", angle), ("cos", angle + HALF * PI)):
                if part.op in (op, "tan"):
                    _bound_wave(prover, Term(op, angle), shifted)


def _bound_wave(prover: Prover, wave: Term, angle: Term) -> None:
    sine = Term("sin", angle)
    if not prover.do("sin bounded", angle):
        return
    for law, op in (("sin positive", "lt"), ("sin not negative", "le")):
        if prover.attempt(
            lambda: prover.do(law, angle) and (wave is sine or prover.combine(Term(op, ZERO, wave), sine))
        ):
            return


def _by_structure(prover: Prover, relation: Term) -> bool:
    """From the signs of the parts as they are written."""
    difference = gap(relation)
    top = difference.args[0] if difference.op == "neg" else difference
    top = prover.context.rewrites.get(top, top)
    if top.op == "ln":
        learn_sign(prover, top.args[0])
        learn_sign(prover, top.args[0] - ONE)
    elif top.op in ("mul", "div", "pow", "sqrt", "tan", "sinh", "tanh", "atan", "asin", "group"):
        parts = [Term(op, *top.args) for op in ("sin", "cos")] if top.op == "tan" else top.args
        for part in parts:
            learn_sign(prover, part)
        if top.op == "tan":
            quotient = parts[0] / parts[1]
            return prover.combine(relation, -quotient if difference.op == "neg" else quotient)
    return prover.holds(relation)


def _by_factors(prover: Prover, relation: Term) -> bool:
    ring = prover.context.ring
    polynomial = prover.normal(gap(relation))
    for atom in atoms_of(polynomial):
        if atom.op in ("group", "ln") and atom.free and prover.context.signs(atom).bit_count() > 1:
            learn_sign(prover, atom.args[0])
            learn_sign(prover, atom.args[0] - ONE if atom.op == "ln" else atom.args[0])
    coefficient, factors = factorise(ring, polynomial)
    _factor_known_signs(prover)
    if prover.holds(relation):
        return True
    if len(factors) == 1 and factors[0][1] == 1:
        return False
    for factor, times in factors:
        if relation.op != "le" or times < 0:
            prover.show(Term("ne", ZERO, as_term(factor)))
        if relation.op != "ne" and times % 2:
            learn_sign(prover, as_term(factor))
    return prover.combine(relation, product_term((coefficient, factors)))


def _factor_known_signs(prover: Prover) -> None:
    """A known product gives the sign of its one doubtful factor."""
    for fact in [fact for fact in prover.context.facts if fact.op in ORDERS]:
        try_as = ("factors of", fact, len(prover.context.rewrites))
        if try_as not in prover.marks and gap(fact).op not in ("var", "num"):
            prover.marks.add(try_as)
            prover.attempt(lambda: _factor_fact(prover, fact))


def _factor_fact(prover: Prover, fact: Term) -> bool:
    coefficient, factors = factorise(prover.context.ring, prover.context.normal(gap(fact)))
    if not any(len(factor) > 1 for factor, _ in factors) or (len(factors) == 1 and factors[0][1] == 1):
        return False
    terms = [as_term(factor) for factor, times in factors for _ in range(max(times, 0))]
    if fact.op != "le":
        above = joined("mul", terms)
        below = product_term((1 / coefficient, [(factor, -times) for factor, times in factors if times < 0]))
        prover.marks.add(("factors of", Term("ne", ZERO, above), len(prover.context.rewrites)))
        prover.combine(Term("ne", ZERO, above), gap(fact) * below)
    doubtful = [
        (f, times)
        for f, times in factors
        if times % 2 and prover.context.signs(as_term(f)) not in (sg.POSITIVE, sg.NEGATIVE)
    ]
    if fact.op != "ne" and len(doubtful) == 1:
        factor = doubtful[0][0]
        others = product_term(
            (
                coefficient,
                [(f, times - (f is factor)) for f, times in factors if f is not factor or times != 1],
            )
        )
        if prover.is_defined(others) and (sign := prover.context.signs(others)) in (sg.POSITIVE, sg.NEGATIVE):
            sides = (ZERO, as_term(factor)) if sign == sg.POSITIVE else (as_term(factor), ZERO)
            prover.combine(Term(fact.op, *sides), gap(fact), others if sign == sg.POSITIVE else -others)
    return True


def _by_completing_square(prover: Prover, relation: Term) -> bool:
    """4a (a x^2 + b x + c) = (2a x + b)^2 + (4ac - b^2)."""
    ring, polynomial = prover.context.ring, prover.normal(gap(relation))
    atoms = atoms_of(polynomial)
    for atom in atoms:
        powers = by_powers(ring, polynomial, atom)
        middle = Fraction(max(powers) + min(powers), 2)
        if len(powers) < 2 or middle not in powers or not powers.keys() <= {max(powers), middle, min(powers)}:
            continue
        if not is_exposed(atom, atoms) or not prover.context.has_signs(atom, sg.REAL):
            continue
        a, b, c = (as_term(powers[power]) for power in (max(powers), middle, min(powers)))
        x, shift = (as_term(ring.monomial([(atom, power)])) for power in (max(powers) - middle, min(powers)))
        rest = as_term(prover.normal(number(4) * a * c - b * b))
        if prover.show(Term("lt", ZERO, a)) and prover.show(Term(relation.op, ZERO, rest)):
            return prover.combine(relation, shift * ((TWO * a * x + b) ** TWO + rest), number(4) * a)
    return False


def _sides(polynomial: Polynomial, is_left: list[bool]) -> tuple[Term, Term]:
    rows = list(zip(polynomial.items(), is_left, strict=True))
    return as_term({m: -value for (m, value), flag in rows if flag}), as_term(
        {m: value for (m, value), flag in rows if not flag}
    )


def _by_comparing(prover: Prover, relation: Term) -> bool:
    """Undoes a root, an exponential or a logarithm on both sides."""
    polynomial, op = prover.normal(gap(relation)), relation.op
    atoms = atoms_of(polynomial)
    rooted = [
        any(power.denominator != 1 and atom.op != "exp" for atom, power in factors)
        for factors, _ in polynomial
    ]
    by_sign = _sides(polynomial, [value < 0 for value in polynomial.values()])
    options: list[tuple[tuple[Term, Term], str, Callable[[Term], Term], tuple[Term, ...]]] = []
    if any(rooted):
        pairs = [by_sign, _sides(polynomial, rooted), _sides(polynomial, [not flag for flag in rooted])]
        options += [
            (pair, "power increases", lambda side: side**TWO, (HALF,)) for pair in dict.fromkeys(pairs)
        ]
    if any(atom.op == "ln" for atom in atoms):
        options.append((by_sign, "ln increases", lambda side: Term("exp", side), ()))
    if any(atom.op == "exp" for atom in atoms) and len(polynomial) == 2:
        options.append((by_sign, "exp increases", lambda side: Term("ln", side), ()))
    for (low, high), law, undo, extra in options if ("compared", relation) not in prover.marks else ():
        order = Term(op, undo(low), undo(high))
        prover.marks |= {("compared", order)} if law != "power increases" or len(prover.open) > 2 else set()

        def compare() -> bool:
            if law != "ln increases" and not (
                prover.show(Term("le", ZERO, high)) and prover.show(Term("le", ZERO, low))
            ):
                return False
            if not (prover.show(order) and prover.state(order) and prover.do(law, order, *extra)):
                return False
            return prover.combine(relation, gap(LAWS[law](order, *extra)[1]))

        if prover.attempt(compare):
            return True
    return False


def _by_tangent(prover: Prover, relation: Term) -> bool:
    """exp(u) >= 1 + u, which also bounds a logarithm."""
    found = False
    for part in reachable(prover, relation):
        if part.op in ("exp", "ln") and ("tangent", part) not in prover.marks:
            prover.marks.add(("tangent", part))
            for place in (part.args[0],) if part.op == "exp" else (part, -part):
                found |= prover.do("exp above tangent", place)
    return found and from_known_signs(prover, relation)
