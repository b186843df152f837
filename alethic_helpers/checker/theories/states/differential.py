"""Operators that are made of derivatives. Each product acts from right to left on the function at its end."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.theories.lowering import pruned, relation_of, unfolded
from alethic_helpers.checker.trees import conjuncts, find, joined, rational, rebuilt, replaced


class _Applying:
    def __init__(self, question: Question) -> None:
        self.scope = scope = question.scope
        self.jets: dict[str, tuple[str, tuple[str, ...]]] = scope.kept.get("jets", {})
        self.axes = sorted({one.name for one in scope.partials.values()})
        trial = scope.adopt("\\text{trial}", "function", "complex")
        self.trial = Term("call", *map(variable, self.axes), name=trial, orders=(0,) * len(self.axes))

    def is_open(self, term: Term, acting: set[str]) -> bool:
        """Whether some product in it ends in an operator, so that it has nothing to act on yet."""
        if term.op == "var":
            return term.name in acting
        if term.op == "mul":
            own = [
                one for one in term.args if one.free & {*acting, *self.axes, *self.jets} or find("call", one)
            ]
            return bool(own) and self.is_open(own[-1], acting)
        return term.op in ("add", "neg", "div", "pow", "eq") and any(
            self.is_open(one, acting) for one in term.args
        )

    def applied(self, term: Term, value: Term) -> Term:
        if not self.scope.has_operators(term) or (term.op == "var" and term.name not in self.scope.partials):
            if (
                term.op == "var"
                and self.scope.sort(term.name) == "operator"
                and term.name not in {*self.jets, *self.scope.kept.get("uniform", ())}
            ):
                raise Unsure("needs_formula", name=term.name)
            return term if value is ONE else term * value
        if term.op == "var":
            return self.slope(value, self.scope.partials[term.name])
        if term.op in ("add", "neg"):
            return term.with_args(*(self.applied(one, value) for one in term.args))
        if term.op == "div" and term.args[1].free.isdisjoint(self.axes):
            return self.applied(term.args[0], value) / term.args[1]
        count = rational(term.args[1]) if term.op == "pow" else None
        if term.op != "mul" and count not in range(7):
            raise Unsure("function_of_operator")
        for factor in term.args[::-1] if term.op == "mul" else term.args[:1] * int(count or 0):
            value = self.applied(factor, value)
        return value

    def slope(self, term: Term, by: Term) -> Term:
        if not self.scope.has_operators(term):
            return slope(term, by) if by.name in term.free else ZERO
        if term.op == "var":
            if term.name not in self.jets:
                return ZERO
            state, orders = self.jets[term.name]
            orders = tuple(sorted((*orders, by.name)))
            label = self.scope.adopt(f"\\partial_{{{' '.join(orders)}}}{state}", "operator")
            self.jets[label] = (state, orders)
            return variable(label)
        if term.op == "mul":
            args = term.args
            return pruned(
                Term(
                    "add",
                    *(
                        Term("mul", *args[:at], self.slope(one, by), *args[at + 1 :])
                        for at, one in enumerate(args)
                    ),
                )
            )
        if term.op == "div":
            return self.slope(Term("mul", ONE / term.args[1], term.args[0]), by)
        return term.with_args(*(self.slope(one, by) for one in term.args))

    def solved(self, premise: Term) -> Term:
        """For the derivative on its left, if only numbers stand before that."""
        factors = (
            list(find(("var", "call", "add", "pow", "div"), premise.args[0])) if premise.op == "eq" else []
        )
        jets = [one for one in factors if one.name in self.jets]
        is_sure = all(
            one.op == "var" and "positive" in self.scope.kind(one.name) for one in factors if one not in jets
        )
        if (
            len(jets) != 1
            or not is_sure
            or not self.jets[jets[0].name][1]
            or ZERO in find("num", premise.args[0])
        ):
            return premise
        return Term("eq", jets[0], (ONE / replaced(premise.args[0], {jets[0]: ONE})) * premise.args[1])

    def order(self, term: Term) -> int:
        return max((len(self.jets[name][1]) for name in term.free if name in self.jets), default=-1)


def _with_test_function(term: Term, applying: _Applying, acting: set[str]) -> Term:
    def change(part: Term) -> Term:
        is_open = part.op == "eq" and applying.is_open(part, acting)
        return part.with_args(*(side * applying.trial for side in part.args)) if is_open else part

    return rebuilt(term, change)


def _is_about_operators(premise: Term, applying: _Applying, acting: set[str]) -> bool:
    """And is no formula for a function, which is needed at every place."""
    head = relation_of(premise).args[0]
    return not find("call", premise) or head.name in acting or not premise.free.isdisjoint(applying.jets)


def applied(question: Question) -> Question:
    scope, applying = question.scope, _Applying(question)
    definitions = {
        relation.args[0].name: relation.args[1]
        for relation in map(relation_of, question.statement.premises)
        if relation.op == "eq" and relation.args[0].op == "var"
    }
    acting = {
        name
        for name in question.statement.variables
        if scope.sort(name) == "operator" and name not in applying.jets
    }
    acting |= {name for name, body in definitions.items() if not body.free.isdisjoint(scope.partials)}
    goal = _with_test_function(question.statement.goal, applying, acting)
    doubt = (
        reason("reach_of", name="a derivative")
        if goal is not question.statement.goal and find("diff", goal)
        else None
    )
    if doubt:
        raise Unsure("two_readings", what=doubt)
    plain = [
        relation_of(one)
        if one.op == "all" and scope.has_operators(one) and _is_about_operators(one, applying, acting)
        else one
        for one in question.statement.premises
    ]
    question = unfolded(question.restated(goal, plain), lambda _, head, __: head.name in acting)

    def change(part: Term) -> Term:
        is_relation = part.op in ("eq", "approx") and scope.has_operators(part)
        return (
            part.with_args(*(pruned(applying.applied(side, ONE)) for side in part.args))
            if is_relation
            else part
        )

    kept = [
        one
        for one in question.statement.premises
        if one.free.isdisjoint(scope.partials) or not applying.is_open(relation_of(one), acting)
    ]
    is_whole = len(kept) == len(question.statement.premises)
    premises = [rebuilt(one, change) if one.free & {*scope.partials, *applying.jets} else one for one in kept]
    goal = rebuilt(question.statement.goal, change)
    for premise in [
        one for one in premises if one.op == "eq" and 0 <= applying.order(one) < applying.order(goal)
    ]:
        for axes in product(applying.axes, repeat=min(2, applying.order(goal) - applying.order(premise))):
            sides = premise.args
            for axis in axes:
                sides = tuple(applying.slope(side, variable(axis)) for side in sides)
            premises.append(Term("eq", *sides))
    restated = question.restated(joined("and", conjuncts(goal)), map(applying.solved, premises))
    restated = unfolded(restated, lambda _, head, __: head.name in applying.jets)
    return replace(restated, acted_on="", doubt=question.doubt if is_whole else reason("no_witness"))
