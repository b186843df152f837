"""From equations between integrals to equations between integrands."""

from __future__ import annotations

from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, bind, gap, substitute, variable
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import for_all
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    equations,
    slope_of,
    with_relation,
    worked,
)
from alethic_helpers.checker.theories.variations.by_parts import ByParts, Range
from alethic_helpers.checker.trees import conjuncts, find, joined, names, replaced

SMALL = variable("#small")


def coefficients(parts: ByParts, term: Term) -> tuple[dict[tuple[tuple[Range, ...], Term], Term], Term]:
    """What each test function is multiplied by under its integral, and all the rest."""
    found: dict[tuple[tuple[Range, ...], Term], Term] = {}
    rest = []
    for shape, coefficient in by_shape(
        parts.context.normal(term), frozenset(one.name for one in parts.pieces)
    ).items():
        piece = parts.pieces.get(shape[0][0]) if len(shape) == 1 and shape[0][1] == 1 else None
        if piece and piece.test:
            key = (piece.ranges, piece.test)
            found[key] = found.get(key, ZERO) + as_term(coefficient) * replaced(
                piece.integrand, {piece.test: ONE}
            )
        else:
            rest.append(as_term(coefficient) * as_term(parts.context.ring.monomial(shape)))
    return found, joined("add", rest)


def lemma(parts: ByParts, question: Question) -> Question | None:
    """An integral that is zero for each test function has an integrand that is zero."""
    premises, conditions, tests = [], list(question.statement.conditions), parts.tests.keys()
    stated: list[Term] = []
    for premise in question.statement.premises:
        found, rest = (
            coefficients(parts, gap(premise))
            if premise.op == "eq" and premise.free & {one.name for one in parts.pieces}
            else ({}, ZERO)
        )
        is_linear = all(
            any(names(atom) & tests for atom, _ in factors) for factors, _ in parts.context.normal(rest)
        )
        if premise.op == "all" and names(premise) & tests:
            return None  # they are not free to vary
        if not found or not is_linear:
            premises.append(premise)
            continue
        if len({test.name for _, test in found}) < len(found):
            return None  # one test function under two different integrals
        for (ranges, test), value in found.items():
            if not set(test.args) >= {one.place for one in ranges} or test.name in question.scope.kept.get(
                "particular", ()
            ):
                return None
            if any(not parts.context.normal(Term("conj", value) - one) for one in stated):
                continue  # the conjugate of an equation that is there already
            stated.append(value)
            relation = Term(
                "eq", substitute(value, {one.place.name: variable(one.name) for one in ranges}), ZERO
            )
            ends = [
                pair
                for one in ranges
                for pair in ((one.low, variable(one.name)), (variable(one.name), one.high))
                if not find("inf", *pair)
            ]
            premises.append(
                with_relation(
                    for_all([one.name for one in ranges], (Term("le", *pair) for pair in ends), relation),
                    relation,
                )
            )
            conditions += [
                Term("lt", one.low, one.high) for one in ranges if not find("inf", one.low, one.high)
            ]
            shown = [
                pair
                for pair in ends
                if {one.name for one in ranges} & question.statement.goal.free & (pair[0].free | pair[1].free)
            ]
            conditions += [
                Term("lt", *pair)
                for pair in shown
                if not any(
                    one.name in other.free
                    for one in ranges
                    for other in question.statement.conditions
                    if other not in question.declared
                )
            ]
        fixed = {
            one.args[0]
            for one in question.statement.premises
            if one.op == "eq" and names(one.args[0]) & tests
        }
        for call in (
            one for one in find("call", rest) if one.name in tests and one not in fixed
        ):  # it is free at an end too
            premises.append(
                Term("eq", worked(bind("diff", SMALL.name, replaced(rest, {call: SMALL}), ZERO)), ZERO)
            )
    is_new = set(premises) - set(question.statement.premises)
    return question.restated(premises=premises, conditions=conditions) if is_new else None


def pointwise(parts: ByParts, question: Question) -> Question:
    """An integral is zero if its integrand is."""
    terms, conditions = [], list(question.statement.conditions)
    for relation in conjuncts(question.statement.goal):
        integrands: dict[tuple[Range, ...], Term] = {}
        for shape, coefficient in by_shape(
            parts.context.normal(gap(relation)), frozenset(one.name for one in parts.pieces)
        ).items():
            piece = parts.pieces.get(shape[0][0]) if len(shape) == 1 and shape[0][1] == 1 else None
            ranges, value = (
                (piece.ranges, piece.integrand)
                if piece
                else ((), as_term(parts.context.ring.monomial(shape)))
            )
            integrands[ranges] = integrands.get(ranges, ZERO) + as_term(coefficient) * value
        for ranges, value in integrands.items():
            places = {one.place.name: variable(question.scope.adopt(f"{one.name}'  ")) for one in ranges}
            terms.append(substitute(value, places))
            ends = [
                pair
                for one in ranges
                for pair in ((one.low, places[one.place.name]), (places[one.place.name], one.high))
            ]
            conditions += [Term("lt", *pair) for pair in ends if not find("inf", *pair)]
    return question.restated(equations(terms), conditions=conditions)


def by_euler(parts: ByParts, question: Question) -> Question | None:
    """An integral over all space is zero for all decaying fields just if its derivative by each of them is."""
    old, fields = question.statement, question.scope.kept.get("decaying", set())
    ranges = {one.ranges for one in parts.pieces.values()}
    if (
        len(ranges) != 1
        or old.goal.op != "eq"
        or old.premises
        or not all(find("inf", one.low) and find("inf", one.high) for one in min(ranges))
    ):
        return None
    shapes = by_shape(parts.context.normal(gap(old.goal)), frozenset(one.name for one in parts.pieces))
    if any(len(shape) != 1 or shape[0][1] != 1 for shape in shapes):
        return None
    places = {one.place.name: variable(one.name) for one in ranges.pop()}
    densities = [as_term(one) * parts.pieces[shape[0][0]].integrand for shape, one in shapes.items()]
    density = substitute(joined("add", densities), places)
    calls = [call for call in find("call", density) if call.name in fields]
    is_plain = question.scope.is_real(density) and all(
        set(call.args) == set(places.values()) for call in calls
    )
    if not is_plain or find("int", density) or any(names(one).isdisjoint(fields) for one in densities):
        return None
    totals: dict[str, Term] = {}
    for call in calls:
        value = worked(bind("diff", SMALL.name, replaced(density, {call: SMALL}), call))
        for place, order in zip(call.args, call.orders, strict=True):
            for _ in range(order):
                value = -slope_of(value, place.name)
        totals[call.name] = totals.get(call.name, ZERO) + value
    return question.with_goal(equations(totals.values()))
