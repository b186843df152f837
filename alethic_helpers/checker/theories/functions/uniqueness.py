"""Whether a law and its start values leave only one function."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import start
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, gap, number, substitute
from alethic_helpers.checker.search.instances import calls_in, tidy
from alethic_helpers.checker.search.pivots import atoms_of, by_powers, is_exposed
from alethic_helpers.checker.search.prover import Prover, Tactic
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.trees import domain, find, names, rational

_SMOOTH = frozenset(
    (
        "num",
        "var",
        "pi",
        "e",
        "i",
        "add",
        "mul",
        "neg",
        "call",
        "diff",
        "exp",
        "sin",
        "cos",
        "sinh",
        "cosh",
        "tanh",
    )
)


def _calls(term: Term, head: Term) -> list[Term]:
    return [call for call in calls_in(term) if call.name == head.name]


def is_law(premise: Term, head: Term) -> bool:
    if premise.op != "all" or premise.args[2].op != "eq" or len(premise.args[0].args) != 1:
        return False
    calls = _calls(premise.args[2], head)
    return len(calls) > 1 or any(call.orders[0] for call in calls)


def has_one_solution(
    question: Question, law: Term, starts: Sequence[Term], tactics: Sequence[Tactic]
) -> bool:
    statement, head = question.statement, question.statement.goal.args[0]
    (name,), guards, relation = law.args[0].args, law.args[1].args, law.args[2]
    place, calls = head.args[0], _calls(relation, head)
    shifts = [rational(tidy(call.args[0] - name)) for call in calls]
    if (
        None in shifts
        or find(("int", "sum", "lim", "cases"), relation)
        or names(relation) & statement.functions.keys() - {head.name}
    ):
        return False

    def prover(*known: Term) -> Prover:
        steady = tuple(one for one in statement.conditions if one.free.isdisjoint((name.name, place.name)))
        return Prover(
            start(replace(statement, conditions=steady + known, premises=()), Ring(60_000)), tactics
        )

    given = _given(prover(), starts, head)
    own = [one for one in statement.conditions if place.name in one.free and one.op != "all"]
    if statement.variables[name.name] == "integer":
        offsets = [shift for shift in shifts if shift is not None]
        indices = sorted(index for call in given if (index := rational(call.args[0])) is not None)
        order = int(max(offsets) - min(offsets))
        if not order or indices[:order] != [indices[0] + at for at in range(order) if indices] or not indices:
            return False
        onwards = prover(Term("le", number(indices[0] - min(offsets)), name))
        return (
            prover(*own).show(Term("le", number(indices[0]), place))
            and all(onwards.show(_for_whole_numbers(guard)) for guard in guards)
            and _is_explicit(onwards, relation, calls[shifts.index(max(offsets))], calls)
        )
    top = max(calls, key=lambda call: call.orders)
    points = {call.args[0] for call in given}
    if (
        any(shifts)
        or len(points) != 1
        or {call.orders[0] for call in given} < set(range(top.orders[0]))
        or not top.orders[0]
    ):
        return False
    # The law must hold, and be regular, on one range that has both the start and every place of the formula in it.
    ranges = [Term("le", *guard.args) for guard in guards]
    if any(
        guard.op not in ("lt", "le") or name not in guard.args or guard.args[0].free & guard.args[1].free
        for guard in guards
    ):
        return False
    reaches = all(
        prover(*own).show(substitute(one, {name.name: end})) for one in ranges for end in (place, *points)
    )
    inside = prover(*ranges)
    is_regular = all(inside.show(one) for one in domain(relation, True)) and _is_smooth(relation, head)
    return (
        reaches
        and is_regular
        and {call.orders[0] for call in given} >= set(range(top.orders[0]))
        and _is_explicit(inside, relation, top, calls)
    )


def _for_whole_numbers(guard: Term) -> Term:
    return Term("le", guard.args[0] + ONE, guard.args[1]) if guard.op == "lt" else guard


def _given(prover: Prover, starts: Sequence[Term], head: Term) -> list[Term]:
    """The values that one start equation fixes by itself: y(0)^2 = 1 leaves two."""
    singles = [(one, calls[0]) for one in starts if one.op == "eq" and len(calls := _calls(one, head)) == 1]
    return [call for one, call in singles if _is_explicit(prover, one, call, [call])]


def _is_explicit(prover: Prover, equation: Term, top: Term, calls: Sequence[Term]) -> bool:
    """Whether it is linear in `top`, with a coefficient that is not zero and has none of the calls in it."""
    polynomial, (atom,) = prover.normal(gap(equation)), atoms_of(prover.normal(top))
    powers = by_powers(prover.context.ring, polynomial, atom)
    if not powers.keys() <= {0, 1} or 1 not in powers or not is_exposed(atom, atoms_of(polynomial)):
        return False
    coefficient = as_term(powers[1])
    return top.name not in names(coefficient) and prover.show(Term("ne", ZERO, coefficient))


def _is_smooth(term: Term, head: Term) -> bool:
    """In the function: y' = sqrt(y) has many solutions that start at zero."""
    if head.name not in names(term) or term.op == "call":
        return True
    if term.op in ("div", "pow"):
        exponent = rational(term.args[1]) if term.op == "pow" else Fraction(1)
        is_whole = exponent is not None and exponent.denominator == 1 and exponent >= 0
        return is_whole and head.name not in names(term.args[1]) and _is_smooth(term.args[0], head)
    return (term.op in _SMOOTH or term.op == "eq") and all(_is_smooth(arg, head) for arg in term.args)
