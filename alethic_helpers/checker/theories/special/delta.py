"""Dirac's delta. Under an integral it picks out a value; alone, it is first put under one with a test function."""

from __future__ import annotations

from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    INFINITY,
    ZERO,
    Term,
    bind,
    opened,
    substitute,
    unused,
    variable,
)
from alethic_helpers.checker.numeric.formal import transformed
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.search.factoring import factorise
from alethic_helpers.checker.search.pivots import by_powers
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import by_shape, formal, slope_of
from alethic_helpers.checker.theories.special.functions import kind_of
from alethic_helpers.checker.trees import find, joined


def deltas(*terms: Term) -> list[Term]:
    return [one for one in find("call", *terms) if kind_of(one) == "dirac"]


def _unsure() -> Unsure:
    return Unsure(
        "cannot_lower",
        what="a delta whose zeros are not simple, or not known to lie inside or outside the range",
    )


class _Sifting:
    def __init__(self, question: Question) -> None:
        self.question, self.context = question, formal(question)

    def integral(self, total: Term) -> Term:
        if total.op != "int" or not any(one.loose for one in deltas(total)):
            return total
        x, terms, rest = unused(total.free), [], []
        for shape, coefficient in by_shape(self.context.normal(opened(total, x)), x.free).items():
            own = [(atom, power) for atom, power in shape if deltas(atom)]
            others = as_term(coefficient) * as_term(
                self.context.ring.monomial(one for one in shape if one not in own[:1])
            )
            if not own:
                rest.append(others)
            elif kind_of(own[0][0]) != "dirac" or own[0][1] != 1:
                raise _unsure()
            else:
                terms += self._sifted(others, own[0][0], x, total)
        return joined(
            "add",
            terms + [bind("int", x.name, joined("add", rest), *total.args[1:], hint=total.name)] * bool(rest),
        )

    def _sifted(self, weight: Term, delta: Term, x: Term, total: Term) -> list[Term]:
        argument, ring = delta.args[0], self.context.ring
        rate, found, roots = slope_of(argument, x.name), [], []
        for factor, times in factorise(ring, self.context.normal(argument))[1]:
            powers = by_powers(ring, factor, x)
            if x.name in as_term(factor).free:
                if (
                    times != 1
                    or not powers.keys() <= {0, 1}
                    or any(x.name in as_term(one).free for one in powers.values())
                ):
                    raise _unsure()
                roots.append(-as_term(powers.get(0, {})) / as_term(powers[1]))
        low, high = total.args[1:]
        is_turned = (
            low is INFINITY
            or high is -INFINITY
            or (not find("inf", low, high) and self.context.holds(Term("lt", high, low)))
        )
        low, high = (high, low) if is_turned else (low, high)
        if not find("inf", low, high) and not self.context.holds(Term("lt", low, high)):
            raise _unsure()
        for root in roots:
            ends = [pair for pair in ((low, root), (root, high)) if not find("inf", *pair)]
            if any(self.context.holds(Term("lt", *pair[::-1])) for pair in ends):
                continue
            doubtful = [pair for pair in ends if not self.context.holds(Term("lt", *pair))]
            size = substitute(rate, {x.name: root})
            if not self.context.holds(Term("ne", ZERO, size)) or any(
                self.context.holds(Term("eq", *pair)) for pair in doubtful
            ):
                raise _unsure()
            value = weight / rate
            for _ in range(delta.orders[0]):
                value = -slope_of(value, x.name) / rate
            value = substitute(value, {x.name: root}) * (-size if is_turned else size) / Term("abs", size)
            inside, outside = (
                joined(op, (Term("lt", *pair[::step]) for pair in doubtful))
                for op, step in (("and", 1), ("or", -1))
            )
            found.append(Term("cases", value, inside, ZERO, outside) if doubtful else value)
        return found


def sifted(question: Question) -> Question:
    sifting, goal = _Sifting(question), question.statement.goal
    question = question.mapped(lambda term: transformed(term, sifting.integral))
    goal = question.statement.goal
    if own := deltas(goal):
        shared = sorted(
            frozenset.intersection(*(one.free for one in own)),
            key=lambda name: (name.strip() not in ("x", "t"), name),
        )
        if (
            not shared
            or goal.op != "eq"
            or any(
                shared[0] in one.free
                for one in (*question.statement.premises, *question.statement.conditions)
            )
        ):
            raise _unsure()
        x = variable(shared[0])
        test = Term("call", x, name=question.scope.adopt("\\text{trial}", "function", "complex"), orders=(0,))
        sides = [
            sifting.integral(bind("int", x.name, side * test, -INFINITY, INFINITY)) if deltas(side) else side
            for side in goal.args
        ]
        if any(not deltas(side) and side is not ZERO for side in goal.args) or find("int", *sides):
            raise _unsure()
        question = question.with_goal(goal.with_args(*sides))
    if deltas(*question.terms):
        raise _unsure()
    return question
