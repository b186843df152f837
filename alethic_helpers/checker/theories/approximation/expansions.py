"""`series` and `limit` steps. Each becomes a limit: the error, over the smallest term that is kept, tends to zero."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from alethic_helpers.checker.findings import Approach, Refuted, Tested, Unchecked, Verdict, holds
from alethic_helpers.checker.kernel.terms import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Term,
    bind,
    number,
    opened,
    variable,
)
from alethic_helpers.checker.latex import shown as shown_name
from alethic_helpers.checker.numeric.model import model_of
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.tameness import WAVES
from alethic_helpers.checker.numeric.trial import Trial, witness
from alethic_helpers.checker.numeric.values import Undecided, Undefined, shown
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.search.instances import tidy
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.approximation.rough import is_rule, without_remainder
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import (
    DOTS,
    KINKS,
    conjuncts,
    find,
    joined,
    rebuilt,
    replaced,
    same,
    summands,
)

_ENDLESS = (INFINITY, -INFINITY)


def expansion(question: Question, approach: Approach, bench: Bench) -> Verdict:
    question = _with_parameter(question, variable(approach.variable))
    goal = question.statement.goal
    if any(one.op not in ("eq", "approx", "to") for one in conjuncts(goal)):
        raise Unsure("regime_of_order")
    step = _Step(question, approach, bench)
    if any(find("lim", one) and one.op == "eq" for one in conjuncts(goal)):
        return bench.ask(
            replace(question, approach=None).restated(
                premises=step.premises(with_errors=False, only_exact=True)
            )
        )
    verdict = step.tried(with_errors=True)
    if (
        isinstance(verdict, Refuted)
        and step.is_approximate
        and not isinstance(verdict := step.tried(with_errors=False), Refuted)
    ):
        return Unchecked(reason("error_matters"))
    if isinstance(verdict, Refuted) and step.holds_from_one_side():
        return Unchecked(reason("one_side", name=approach.variable), True)
    if (
        isinstance(verdict, Refuted)
        and find("order", goal)
        and find(WAVES, goal)
        and approach.point in _ENDLESS
    ):
        return Unchecked(reason("waves"), True)
    if isinstance(verdict, Refuted) and find("order", goal) and find(KINKS, goal):
        return Unchecked(reason("other_rate"), True)  # a bounded error need have no limit
    if isinstance(verdict, Refuted) and approach.kind == "series" and step.holds_when_collected():
        return Unchecked(reason("terms_cancel"))
    if isinstance(verdict, Refuted) and step.lost_premise:
        return Unchecked(reason("other_regime"))
    if (
        isinstance(verdict, Refuted)
        and (approach.kind == "limit" or find("order", goal))
        and step.same_limit()
    ):
        return Unchecked(reason("other_rate"))
    if (
        holds(verdict)
        and approach.kind == "series"
        and step.has_inner_terms
        and not holds(step.tried(True, is_deep=True))
    ):
        return Unchecked(reason("inner_terms"), True)
    return Tested(reason("as_" + approach.kind)) if holds(verdict) else verdict


def _with_parameter(question: Question, small: Term) -> Question:
    """After `x(t) = t + \\epsilon t^2`, x is a function of the small parameter too."""
    laws = [
        one.args[2] for one in question.statement.premises if one.op == "all" and small in one.args[0].args
    ]
    heads = [law.args[0] for law in laws if law.op in ("eq", "approx")]
    moving = {head.name for head in heads if head.op == "call" and small.name not in head.free}

    def change(part: Term) -> Term:
        is_moving = part.op == "call" and part.name in moving
        return (
            Term("call", *part.args, small, name=part.name, orders=(*part.orders, 0)) if is_moving else part
        )

    return question.mapped(lambda term: rebuilt(term, change)) if moving else question


def _cuts(term: Term, is_deep: bool) -> Iterator[Term]:
    """The term with one of its summands left out. Deep cuts reach into roots, denominators and functions."""
    for at, part in enumerate(term.args):
        is_open = term.op in ("add", "mul", "neg") or (term.op == "div" and not at)
        if is_open or (is_deep and term.op not in ("call", "int", "sum", "prod", "lim", "diff", "cases")):
            is_removable = term.op == "add" or (term.op in ("exp", "cos", "cosh") and bool(part.free))
            for cut in [*[ZERO] * is_removable, *_cuts(part, is_deep)]:
                yield term.with_args(*term.args[:at], cut, *term.args[at + 1 :])


def _kept(right: Term, is_deep: bool = False) -> list[Term]:
    """What each term adds to the right side."""
    return list(dict.fromkeys([right, *(right - cut for cut in _cuts(right, is_deep))]))


def _remainder(relation: Term) -> Term | None:
    """What stands in its O(), with any factor before it."""
    if not find("order", relation):
        return None
    side = next(one for one in relation.args[::-1] if find("order", one))
    side = joined("add", (one for one in summands(side) if find("order", one)))
    full = rebuilt(side, lambda part: part.args[0] if part.op == "order" else ZERO if part is DOTS else part)
    rest = without_remainder(side + ZERO)
    return full if rest is ZERO else full - rest


class _Step:
    def __init__(self, question: Question, approach: Approach, bench: Bench) -> None:
        self.question, self.approach, self.bench = question, approach, bench
        self.name = variable(approach.variable)
        self.goals = conjuncts(question.statement.goal)
        self.is_approximate = any(
            find("approx", one) and not is_rule(one) for one in question.statement.premises
        )
        self.lost_premise = False
        self.has_inner_terms = any(
            len(_kept(right, True)) > len(_kept(right)) for right in map(self._right, self.goals)
        )
        distance = (
            ONE / self.name
            if approach.point in _ENDLESS
            else self.name
            if approach.point is ZERO
            else self.name - approach.point
        )
        self.small = Term("abs", distance) ** HALF
        if not any(approach.variable in one.free for one in self.goals):
            raise Unsure("nothing_varies", name=approach.variable)

    @staticmethod
    def _right(relation: Term) -> Term:
        return without_remainder(
            relation.args[1] + ZERO if relation.args[1].op == "order" else relation.args[1]
        )

    def premises(self, with_errors: bool, only_exact: bool = False) -> list[Term]:
        found = []
        for at, premise in enumerate(self.question.statement.premises):
            regime = self.question.regimes.get(premise, self.approach)
            is_along = regime.variable == self.approach.variable
            if not find("approx", premise):
                found.append(premise)
            elif is_along and regime.point is not self.approach.point:
                self.lost_premise = True
            elif not only_exact and not is_rule(premise):
                with_error = with_errors and is_along and self.approach.variable in premise.free
                found.append(
                    rebuilt(premise, lambda part: self._exact(part, regime, at if with_error else None))
                )
        return [
            one
            for one in found
            if one.op == "all"
            or one.op == "defined"
            or self.approach.variable not in one.free
            or not find("call", one)
        ]

    def _exact(self, relation: Term, regime: Approach, at: int | None) -> Term:
        """With an error that vanishes only a little faster than the last term kept. `at` keeps two from cancelling."""
        if relation.op != "approx":
            return relation
        left, right = without_remainder(relation.args[0]), self._right(relation)
        if right in _ENDLESS:
            return Term("eq", left, ONE / self.small if right is INFINITY else -ONE / self.small)
        if at is None:
            return Term("eq", left, right)
        kept = [] if right is ZERO else _kept(right)[: None if regime.kind == "series" else 1]
        error = _remainder(relation) or self.small / joined(
            "add", [ONE / Term("abs", one) for one in kept] or [ONE]
        )
        return Term("eq", left, right + error / number(at + 2))

    def _limit(self, body: Term) -> Term:
        approach = self.approach
        return bind(
            "lim", approach.variable, body, approach.point, number(approach.side), hint=approach.variable
        )

    def _lowered(self, relation: Term, is_deep: bool, is_absolute: bool = False) -> Term:
        left, right = without_remainder(relation.args[0]), self._right(relation)
        if find(("order", "dots"), left, right):
            raise Unsure("uncertain_dots")
        if (
            right in _ENDLESS
            or (self.approach.kind == "limit" and self.approach.variable not in right.free)
            or (right is ZERO and not find("order", relation))
        ):
            return Term("eq", self._limit(left), right)
        error = Term("abs", Term("add", left, -right))
        if remainder := _remainder(relation):
            ratio = self._limit(error * ((self.small if is_absolute else ONE) / Term("abs", remainder)))
            return Term("eq", ratio, ZERO) if is_absolute else Term("lt", ratio, INFINITY)
        kept = (
            [ONE] if is_absolute else _kept(right, is_deep)[: None if self.approach.kind == "series" else 1]
        )
        kept = [one for one in kept if not same(one, ZERO)] or [ONE]
        return Term("eq", self._limit(error * joined("add", [ONE / Term("abs", one) for one in kept])), ZERO)

    def tried(self, with_errors: bool, is_deep: bool = False, is_absolute: bool = False) -> Verdict:
        goal = joined("and", (self._lowered(one, is_deep, is_absolute) for one in self.goals))
        # A condition on the moving variable says from where it comes, which the side of the limit has taken over.
        conditions = [
            one
            for one in self.question.statement.conditions
            if one.op == "all" or self.approach.variable not in one.free
        ]
        premises = [one for one in self.premises(with_errors) if one.op != "defined"]
        lowered = self.question.restated(goal, premises, conditions)
        verdict = _Trial(model_of(lowered.statement, self.bench.tactics)).run()
        is_loose = any(
            self.approach.variable in one.free and one.op == "eq" and one not in self.question.identities
            for one in self.question.statement.premises
        )
        return (
            Unchecked(reason("premise_at_one_point", name=self.approach.variable), True)
            if isinstance(verdict, Refuted) and is_loose
            else verdict
        )

    def holds_when_collected(self) -> bool:
        """A term that cancels is no term kept."""
        goal = self.question.statement.goal
        if goal.op == "and" or find(("order", "dots"), goal):
            return False
        right = goal.args[1]
        for one in self.question.statement.premises:
            right = (
                replaced(right, {one.args[0]: one.args[1]})
                if one.op == "eq" and one.args[0].op == "var"
                else right
            )
        collected = self.question.with_goal(goal.with_args(goal.args[0], tidy(right)))
        return holds(_Step(collected, self.approach, self.bench).tried(True))

    def holds_from_one_side(self) -> bool:
        """A range such as x^3 > 8 may allow only that side."""
        statement = self.question.statement
        is_limited = any(
            self.approach.variable in one.free
            for one in find(("lt", "le"), *statement.conditions, *statement.premises)
        )
        return (
            is_limited
            and not self.approach.side
            and self.approach.point not in _ENDLESS
            and any(
                holds(_Step(self.question, replace(self.approach, side=side), self.bench).tried(True))
                for side in (1, -1)
            )
        )

    def same_limit(self) -> bool:
        """For an O(), whether the error is at least nearly as small: it may be bounded and have no limit."""
        return any(self.approach.variable in one.args[1].free for one in self.goals) and holds(
            self.tried(False, is_absolute=True)
        )


class _Trial(Trial):
    def witness(self, point: Point, relation: Term) -> Counterexample:
        """The two sides as they are written, close to the point."""
        found, limit = witness(point, self.model, relation), relation.args[0]
        body, end, side = limit.args
        if (
            body.op != "mul"
            or body.args[0].op != "abs"
            or body.args[0].args[0].op != "add"
            or body.args[1].op not in ("add", "div")
        ):
            return found
        step = number(Fraction(-1 if side is -ONE else 1, 1000))
        place = number(1000 if end is INFINITY else -1000) if end in _ENDLESS else end + step
        with suppress(Undefined, Undecided, ValueError):
            left, right = opened(limit, place).args[0].args[0].args
            near = witness(point, self.model, Term("eq", left, -right))
            return replace(
                near, point=tuple(sorted((*near.point, (shown_name(limit.name), shown(point.value(place))))))
            )
        return found
