"""Tries a goal at the points of a model. A failure counts only once it is checked again, on the terms as written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from alethic_helpers.checker.findings import Refuted, Tested, Unchecked, Verdict
from alethic_helpers.checker.kernel.terms import FALSE, INFINITY, Term
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.latex import shown as shown_name
from alethic_helpers.checker.numeric import solver
from alethic_helpers.checker.numeric.blind_spots import blind_spot
from alethic_helpers.checker.numeric.descent import descents, touches
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.plans import Plan, Root
from alethic_helpers.checker.numeric.points import Point
from alethic_helpers.checker.numeric.reach import estimate_out_of_reach
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.unusual import degenerate, unusual
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Undefined,
    Unsettled,
    may_be_zero,
    precision,
    shown,
    shown_apart,
    size,
    widened,
)
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.trees import EVALUATED, KINKS, find, relations

BITS = 256
COSTLY_BITS = 128
_RECHECK = 1_000_000  # operations


def values_at(point: Point, model: Model) -> tuple[tuple[str, str], ...]:
    found: dict[str, str] = {}
    for name in find(("var", "call"), model.goal, *model.facts):
        with suppress(Undefined, Undecided):
            if not name.loose and name.name[0] != "#":
                found[shown_name(name.name) if name.op == "var" else latex(name)] = shown(point.value(name))
    for label, sample in model.samples.items():
        weights = [one for one in find("var", sample) if not one.name.startswith("#place")]
        found[shown_name(label)] = str(
            reason("sample", weights=", ".join(shown(point.value(one), 3) for one in weights))
        )
    return tuple(sorted(found.items()))


def witness(point: Point, model: Model, relation: Term) -> Counterexample:
    values, texts = [], []
    for side in relation.args[:2]:
        try:
            values.append(None if side in (INFINITY, -INFINITY) else point.value(side))
            texts.append("inf" if side is INFINITY else "-inf")
        except Diverges as error:
            values.append(None)
            texts.append(
                {1: "inf", -1: "-inf"}.get(error.sign or 0, "undefined")
                if side.op in EVALUATED
                else "undefined"
            )
    if all(value is not None for value in values):
        texts = list(shown_apart(*values))
    else:
        texts = [text if value is None else shown(value) for text, value in zip(texts, values, strict=True)]
    return Counterexample("values", values_at(point, model), *texts)


def is_regular(point: Point, model: Model) -> bool:
    def is_nonzero(term: Term) -> bool:
        with suppress(Undefined, Undecided):
            return not may_be_zero(point.value(term))
        return False

    return all(any(map(is_nonzero, group)) for group in model.regular)


def certain(verdict: Verdict, model: Model) -> Verdict:
    """A point that may not meet the premises is no witness."""
    return Unchecked(model.loose_end, True) if isinstance(verdict, Refuted) and model.loose_end else verdict


def _survives(model: Model) -> bool:
    verdict = Trial(model).run()
    if isinstance(verdict, Unchecked):
        return verdict.is_plausible or verdict.reason.code == "no_point"
    return isinstance(verdict, Tested)


class Trial:
    def __init__(self, model: Model) -> None:
        self.model, self.space = model, Space(model)
        has_variables = bool(model.goal.free) or any(one.loose for one in find(EVALUATED, model.goal))
        self.bits = COSTLY_BITS if self.space.is_costly and has_variables else BITS
        self.seen: list[Point] = []
        self.unsure: Unchecked | None = None

    def witness(self, point: Point, relation: Term) -> Counterexample:
        return witness(point, self.model, relation)

    def _truth(self, point: Point, relation: Term) -> bool | None:
        try:
            return point.evaluator.truth(relation)
        except Diverges:
            return False
        except Unsettled:
            raise
        except Undecided:
            return None

    def _visit(self, point: Point, is_ordinary: bool) -> Refuted | None:
        goal = self.model.goal
        try:
            holds = self._truth(point, goal)
            is_first = (
                not self.seen and not self.space.is_costly
            )  # a tiny difference shows only at high precision
            for bits in (
                (2 * self.bits,)
                if self.space.is_costly
                else (4 * BITS, 16 * BITS)
                if not is_first
                else (8 * BITS,)
            ):
                if holds and not is_first:
                    break
                with precision(bits):
                    again = point.moved()
                    self.space.budget.left = (
                        max(self.space.budget.left, _RECHECK) if holds is False else self.space.budget.left
                    )
                    if self.space.faults(again):
                        return None
                    holds = self._truth(again, goal)
                    if holds is False and not is_regular(again, self.model):
                        self.unsure = Unchecked(reason("singular_point"), True)
                        return None
                    if holds is False and (why := estimate_out_of_reach(goal, again)):
                        self.unsure = Unchecked(why, True)
                        return None
                    if holds is False:
                        failing = next(one for one in relations(goal) if self._truth(again, one) is False)
                        return Refuted(self.witness(again, failing))
        except Unsettled as error:
            if is_ordinary or self._seems_false(point, error):
                self.unsure = (
                    Unchecked(reason("one_method"), True)
                    if self._seems_false(point, error)
                    else self.unsure or Unchecked(reason("unsettled"))
                )
            return None
        except Undefined:
            if is_ordinary and find("call", goal):  # as a function of a complex number, which no point has
                self.unsure = self.unsure or Unchecked(reason("special_values"))
            if find(KINKS, goal):  # as the derivative of |x| at 0, which no condition has ruled out
                self.unsure = self.unsure or Unchecked(reason("undefined_somewhere"), True)
            return None
        if holds:
            self.seen.append(point)
        elif is_ordinary or any(one.op in ("lt", "ne") for one in relations(goal)):
            self.unsure = self.unsure or Unchecked(reason("too_close"))
        return None

    def _seems_false(self, point: Point, error: Unsettled) -> bool:
        """Whether the one method that gave a value contradicts the other side."""
        goal = self.model.goal
        for side, other in (goal.args, goal.args[::-1]) if goal.op == "eq" and error.seen is not None else ():
            with suppress(Undefined, Undecided):
                if side.op in ("int", "sum", "lim"):
                    return not may_be_zero(widened(error.seen, size(error.seen) * 1e-9) - point.value(other))
        return False

    def _search(self, points: Iterable[Point], is_ordinary: bool) -> Refuted | None:
        return next(filter(None, (self._visit(point, is_ordinary) for point in points)), None)

    def _from_solver(self, answer: solver.Answer) -> Iterator[Point]:
        for plan in (Plan(), *self.space.plans) if answer.values is not None else ():
            yield from filter(None, [self.space.find(plan, 0, answer.values, tries=6)])

    def point(self) -> Point | None:
        """Any that meets the facts."""
        return self.space.first() or next(self._from_solver(solver.ask(self.model, FALSE)), None)

    def run(self) -> Verdict:
        with precision(self.bits):
            return certain(self._run(), self.model)

    def glance(self) -> Verdict | None:
        """A refutation, if the ordinary points give one."""
        with precision(self.bits):
            found = self._search(self.space.ordinary(), True)
        return found and certain(found, self.model)

    def _run(self) -> Verdict:
        model, space = self.model, self.space
        if refuted := self._search(space.ordinary(), True):
            return refuted
        if self.unsure and space.is_costly and not self.seen:
            return self.unsure
        orders = [one for one in relations(model.goal) if one.op in ("lt", "le", "ne")]
        is_plain = all(
            plan.is_complete and not any(isinstance(how, Root) for how in plan.solved.values())
            for plan in space.plans
        )
        has_kinks = find(
            ("abs", "max", "min", "floor", "ceil", "mod", "nmod", "sqrt"), model.goal, *model.facts
        )
        answer = (
            solver.ask(model, model.goal)
            if orders or has_kinks or not is_plain or not self.seen
            else solver.Answer()
        )
        if refuted := self._search(self._from_solver(answer), False):
            return refuted
        if not self.seen and (refuted := self._search(filter(None, [self.point()]), False)):
            return refuted
        if (
            answer.is_impossible
            and (self.seen or space.first())
            and not (model.samples or model.has_narrow_range)
        ):
            return Tested(reason("by_solver")) if self.seen else Unchecked(reason("undefined_everywhere"))
        if refuted := self._search(unusual(space, list(self.seen)), False) or self._search(
            degenerate(space), True
        ):
            return refuted
        for relation in orders if self.seen and not space.is_costly else ():
            lowest = list(descents(space, relation, list(self.seen)))
            if refuted := self._search(lowest, False):
                return refuted
            if relation.op == "lt" and any(touches(space, point, relation) for point in lowest):
                self.unsure = self.unsure or Unchecked(reason("too_close"))
        if answer.is_faithful:
            return Unchecked(reason("solver_disagrees"), True)
        if self.unsure:
            return self.unsure
        if not self.seen:
            return Unchecked(
                reason(
                    "unsettled"
                    if space.has_unsettled_fact
                    else "undefined_everywhere"
                    if space.first()
                    else "no_point"
                )
            )
        is_spent = space.budget.left < 0 and self.seen[0].chosen and len(self.seen) < 40
        if is_spent or not all(plan.is_complete for plan in space.plans):
            return Unchecked(reason("search_incomplete"))
        if why := blind_spot(space, self.seen, _survives):
            return Unchecked(why, is_plausible=True)
        return Tested(
            reason("at_points", count=len(self.seen))
            if model.goal.free or len(self.seen[0].chosen)
            else reason("by_computing")
        )
