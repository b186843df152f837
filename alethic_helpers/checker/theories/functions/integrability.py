"""What a system of partial differential equations says beyond itself, because mixed derivatives agree.

A Maxwell relation is one such equation, and the Lorenz condition of a massive field another. Values and derivatives at
one point are no witness unless they obey these too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Polynomial, as_term
from alethic_helpers.checker.kernel.terms import ZERO, Term, gap
from alethic_helpers.checker.search.pivots import atoms_of, by_powers, cleared
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    formal,
    pruned,
    relation_of,
    slope_of,
    unfolded,
    with_relation,
    worked,
)
from alethic_helpers.checker.trees import EVALUATED, find, rebuilt

_WORK = 100_000


def _order(term: Term) -> int:
    return max((sum(call.orders) for call in find("call", term)), default=0)


def _is_field_law(premise: Term) -> bool:
    own = set(premise.args[0].args) if premise.op == "all" else set()
    return (
        len(own) > 1
        and premise.args[2].op == "eq"
        and not find(("eq", *EVALUATED), premise.args[1], *premise.args[2].args)
        and all(set(call.args) <= own for call in find("call", worked(premise.args[2])))
    )


def _derivatives(law: Term, order: int) -> Iterator[Term]:
    term = worked(gap(law.args[2]))
    for axes in combinations_with_replacement(law.args[0].args, order - _order(term)):
        value = term
        for axis in axes:
            value = slope_of(value, axis.name)
        yield value


def _without_top(rows: list[Polynomial], order: int, context: Context) -> Iterator[Polynomial]:
    """Gaussian elimination of the highest derivatives. It only multiplies and adds, so each row stays true."""
    ring = context.ring
    while rows:
        rows.sort(key=len, reverse=True)
        row = rows.pop()
        tops = [atom for atom in atoms_of(row) if atom.op == "call" and sum(atom.orders) == order]
        if not tops:
            yield row
            continue
        lead = by_powers(ring, row, tops[0])[1]
        for at, other in enumerate(rows):
            if rival := by_powers(ring, other, tops[0]).get(1):
                minus = context.normal(-as_term(rival))
                rows[at] = cleared(
                    context, ring.add([ring.multiply(lead, other), ring.multiply(minus, row)])
                )[1]
        rows = [one for one in rows if one]


def in_two_variables(question: Question) -> Question | None:
    """A large system, for fields that vary only along two axes. What fails for those fails, and is found sooner."""
    laws = [one for one in question.statement.premises if _is_field_law(one)]
    axes = max((call.args for call in find("call", *map(worked, laws))), key=len, default=())
    if len(laws) < 3 or len(axes) < 3 or any(one.op != "var" for one in axes):
        return None
    dropped = set(axes[2:])

    def change(part: Term) -> Term:
        if part.op != "call" or dropped.isdisjoint(part.args):
            return part
        kept = {
            place: order for place, order in zip(part.args, part.orders, strict=True) if place not in dropped
        }
        is_zero = sum(kept.values()) < sum(part.orders)
        return ZERO if is_zero else Term("call", *kept, name=part.name, orders=tuple(kept.values()))

    old = question.statement
    goal, *premises = (pruned(rebuilt(worked(one), change)) for one in (old.goal, *old.premises))
    premises = [with_relation(one, relation_of(one)) for one in premises]
    found = question.restated(goal, premises)
    return None if any(one in dropped for one in find("var", *found.terms)) else found


def with_hidden_laws(question: Question) -> Question | None:
    """None if it has no such system, or that says nothing more. It raises Rejected if the system is too large."""
    if sum(map(_is_field_law, question.statement.premises)) < 2:
        return None
    question = unfolded(question, lambda _, head, __: head.op == "call")
    laws = [one for one in question.statement.premises if _is_field_law(one) and find("call", one)]
    if len(laws) < 2 or not any(_order(worked(one.args[2])) for one in laws):
        return None
    places = Term("list", *dict.fromkeys(name for law in laws for name in law.args[0].args))
    guards = Term("and", *dict.fromkeys(guard for law in laws for guard in law.args[1].args))
    context, highest = formal(question, _WORK), max(_order(worked(one.args[2])) for one in laws)
    # Two equations of the second order for one function may meet only at the fourth.
    for order in range(highest + 1, highest + 1 + min(highest, 2)):
        terms = [term for law in laws for term in _derivatives(law, order)]
        rows = [row for term in terms if (row := cleared(context, context.normal(term))[1])]
        if found := [Term("eq", as_term(row), ZERO) for row in _without_top(rows, order, context)]:
            new = (with_relation(Term("all", places, guards, one), one) for one in found)
            return question.restated(premises=[*question.statement.premises, *new])
    return None
