"""Writes a term as a sum of known signs, their products and simple squares, with weights that Z3 finds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.polynomials import Monomial, Polynomial, as_term, has_operators
from alethic_helpers.checker.kernel.terms import ONE, TWO, Rejected, Term, gap, number
from alethic_helpers.checker.libraries import load
from alethic_helpers.checker.search.combination import equations, multiples
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.trees import joined

_MAX_PIECES = 300
_SOLVER_WORK = 300_000


@dataclass(frozen=True)
class _Piece:
    """A term that the kernel can see is not negative."""

    term: Term
    polynomial: Polynomial
    is_strict: bool


def _piece(prover: Prover, term: Term) -> _Piece | None:
    try:
        polynomial, signs = prover.context.normal(term), prover.context.signs(term)
    except Rejected:
        return None
    is_usable = polynomial and sg.within(signs, sg.NONNEGATIVE) and not has_operators(polynomial)
    return _Piece(term, polynomial, signs == sg.POSITIVE) if is_usable else None


def _scale(prover: Prover, polynomial: Polynomial) -> Term:
    """A positive term that clears its denominators."""
    context = prover.context
    below = [
        as_term(context.ring.monomial([(atom, -power)]))
        for atom, power in context.ring.split(polynomial)[0]
        if power < 0 and atom.op != "exp"
    ]
    signs = [context.signs(part) if prover.is_defined(part) else sg.ANY for part in below]
    return joined(
        "mul",
        (
            part if sign == sg.POSITIVE else -part if sign == sg.NEGATIVE else part**TWO
            for part, sign in zip(below, signs, strict=True)
        ),
    )


def _known(prover: Prover) -> list[_Piece]:
    pieces = []
    for fact in list(prover.context.facts):
        if fact.op in ("lt", "le") and (piece := _piece(prover, gap(fact))) and len(piece.polynomial) > 1:
            scale = _scale(prover, piece.polynomial)
            pieces.append(piece if scale is ONE else _piece(prover, scale * piece.term))
    return list(
        {
            as_term(piece.polynomial): piece
            for piece in sorted(filter(None, pieces), key=lambda one: one.is_strict)
        }.values()
    )


def _squares(prover: Prover, target: Polynomial) -> Iterator[Term]:
    """q (u - v)^2 and q (u + v)^2, for two positive terms q u^2 and q v^2 of the target."""
    ring = prover.context.ring
    rows = [dict(factors) for (factors, _), value in target.items() if value > 0]
    for first, second in combinations(rows[:8], 2):
        shared = {atom: min(first[atom], second[atom]) for atom in first if atom in second}
        halves = [
            [(atom, Fraction(power - shared.get(atom, 0), 2)) for atom, power in row.items()]
            for row in (first, second)
        ]
        u, v = (as_term(ring.monomial(half)) for half in halves)
        yield from (as_term(ring.monomial(shared.items())) * (u + other) ** TWO for other in (v, -v))


def from_known_signs(prover: Prover, relation: Term) -> bool:
    scale = _scale(prover, prover.normal(gap(relation)))
    target, known = prover.normal(scale * gap(relation)), _known(prover)
    if len(target) > 60:
        return False
    known += filter(None, (_piece(prover, a.term * b.term) for a, b in combinations(known[:6], 2)))
    terms = [piece.term for piece in known]
    terms += [
        sign * as_term(quotient) * known[at].term
        for at, quotient, _ in multiples(prover, target, [piece.polynomial for piece in known], 1)
        for sign in (ONE, -ONE)
    ]
    pieces = list(
        filter(None, (_piece(prover, term) for term in [*_squares(prover, target), *terms][:_MAX_PIECES]))
    )
    held = equations(prover)
    rows = multiples(prover, target, [equation.polynomial for equation in held], 1)
    monomials = dict.fromkeys(
        m for row in (target, *(p.polynomial for p in pieces), *(row for *_, row in rows)) for m in row
    )
    plain = (as_term({monomial: Fraction(sign)}) for monomial in monomials for sign in (1, -1))
    pieces += filter(None, (_piece(prover, term) for term in plain))
    weights = _solve(target, pieces, [row for *_, row in rows], relation.op == "lt")
    prover.context.ring.spend(200)
    if not weights:
        return False
    rest = joined(
        "add", (number(weight) * piece.term for weight, piece in zip(weights, pieces, strict=False) if weight)
    )
    cited = [
        part
        for weight, (at, quotient, _) in zip(weights[len(pieces) :], rows, strict=True)
        if weight
        for part in held[at].cited(number(weight) * as_term(quotient))
    ]
    return prover.combine(relation, rest, scale, cited)


def _solve(
    target: Polynomial, pieces: Sequence[_Piece], rows: Sequence[Polynomial], is_strict: bool
) -> list[Fraction]:
    columns = [*(piece.polynomial for piece in pieces), *rows]
    sums: dict[Monomial, list[tuple[int, Fraction]]] = {monomial: [] for monomial in target}
    for at, column in enumerate(columns):
        for monomial, value in column.items():
            sums.setdefault(monomial, []).append((at, value))
    if not all(any(at >= len(pieces) or value * target[m] > 0 for at, value in sums[m]) for m in target):
        return []
    z3 = load("z3")

    def written(value: Fraction) -> str:
        return (
            f"(/ (- 0.0 {-value.numerator}.0) {value.denominator}.0)"
            if value < 0
            else f"(/ {value.numerator}.0 {value.denominator}.0)"
        )

    lines = [f"(declare-const w{at} Real)" for at in range(len(columns))]
    lines += [f"(assert (>= w{at} 0.0))" for at in range(len(pieces))]
    for monomial, parts in sums.items():
        total = " ".join(f"(* {written(value)} w{at})" for at, value in parts)
        lines.append(f"(assert (= (+ 0.0 {total}) {written(target.get(monomial, Fraction(0)))}))")
    if is_strict:
        lines.append(
            f"(assert (> (+ 0.0 {' '.join(f'w{at}' for at, p in enumerate(pieces) if p.is_strict)}) 0.0))"
        )
    solver = z3.SimpleSolver()
    solver.set("rlimit", _SOLVER_WORK)
    solver.from_string("\n".join(lines))
    if solver.check() != z3.sat:
        return []
    model = solver.model()
    values = {name.name(): model[name].as_fraction() for name in model.decls()}
    return [Fraction(values.get(f"w{at}", 0)) for at in range(len(columns))]
