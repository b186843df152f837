"""Agreement between printed numbers: each is moved by its rounding, and the effects are added up."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from enum import IntEnum
from fractions import Fraction
from itertools import islice

from alethic_helpers.checker.findings import Refuted, Tested, Unchecked, Verdict
from alethic_helpers.checker.kernel.proofs import Statement
from alethic_helpers.checker.kernel.terms import ZERO, Term, variable
from alethic_helpers.checker.numeric.blind_spots import misses_roots
from alethic_helpers.checker.numeric.model import model_of
from alethic_helpers.checker.numeric.points import Choice, Point
from alethic_helpers.checker.numeric.reach import is_flattened
from alethic_helpers.checker.numeric.sampling import Space
from alethic_helpers.checker.numeric.tameness import is_tame
from alethic_helpers.checker.numeric.trial import COSTLY_BITS, certain, witness
from alethic_helpers.checker.numeric.unusual import unusual
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, exact, precision, size
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.dimensions import is_figure
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.theories.quantities.figures import Spread, of_input, of_result, result_of
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import KINKS, as_equations, find, relations

_INPUT_SHARE = Fraction(
    1, 500
)  # the 1.1 of 1.1^10 may be exact, so rounded inputs confirm only a small difference
_CARRIED_SHARE = Fraction(1, 50)  # the same for a rounded result of an earlier step
_NUDGE = Fraction(1, 10**9)


class Fit(IntEnum):
    DIFFERS = 0
    UNCLEAR = 1
    ROUNDED = 2
    EXACT = 3


class _Space(Space):
    """Premises with rounded numbers often say the same thing twice, and so agree only roughly."""

    def meets(self, point: Point, fact: Term) -> bool:
        if fact.op != "eq":
            return super().meets(point, fact)
        left, right = point.evaluator.sides(fact)
        if super().meets(point, fact):
            return True
        scale = max(
            size(left),
            size(right),
            *(size(point.value(part)) for part in fact.args[0].args if fact.args[0].op == "add"),
        )
        return bool(size(left - right) < scale / 25) and any(
            name.startswith("#figure") for name in self.model.sorts
        )


class Rounding:
    def __init__(self, question: Question, bench: Bench, is_measured: bool) -> None:
        """Unless something `is_measured`, the step is plain arithmetic on its inputs as they are printed."""
        old = question.statement
        self.is_measured = is_measured
        self.results = self._results([old.goal])
        self.is_approximate = bool(find("approx", old.goal))
        self.has_result = any(result_of(side, True) for one in relations(old.goal) for side in one.args)
        self.carried = self._results(
            one for one in old.premises if one in question.results or find("approx", one)
        )
        self.has_own_figure = bool(
            find(("approx", "unit"), old.goal)
            or any(map(is_figure, find("num", old.goal)))
            or find("unit", *old.premises)
        )
        self.names: dict[Term, Term] = {}
        goal, *premises = (in_si(as_equations(self._named(term))) for term in (old.goal, *old.premises))
        sorts = dict.fromkeys((name.name for name in self.names.values()), "real")
        signs = [Term("lt", ZERO, name) for name in self.names.values()]
        conditions = (*signs, *(in_si(self._named(one, is_new=False)) for one in old.conditions))
        self.model = model_of(
            Statement({**old.variables, **sorts}, old.functions, conditions, tuple(premises), goal),
            bench.tactics,
        )
        given: dict[Hashable, Choice] = {name: Fraction(figure.name) for figure, name in self.names.items()}
        self.space = _Space(self.model, given)

    @staticmethod
    def _results(terms: Iterable[Term]) -> dict[Term, Spread]:
        found = {}
        for relation in (
            relation for term in terms for relation in relations(term) if relation.op in ("eq", "approx")
        ):
            is_approximate = relation.op == "approx"
            left, right = (result_of(side, is_approximate) for side in relation.args)
            if figure := right or left:
                found[figure] = of_result(figure, is_approximate)
        return found

    def _named(self, term: Term, is_new: bool = True, is_whole: bool = True) -> Term:
        """With a variable for each number that may be rounded. A small whole number is one only where it stands alone."""
        if term.op == "num":
            is_result = is_whole and (term in self.results or term in self.carried)
            if is_new and Fraction(term.name) and (is_figure(term) or is_result):
                self.names.setdefault(term, variable(f"#figure {len(self.names)}"))
            return self.names.get(term, term) if is_figure(term) or is_result else term
        kept = (
            1
            if term.op in ("pow", "root", "quantity", "sum", "prod", "lim")
            else 0
            if term.op in ("call", "fact", "binom")
            else len(term.args)
        )
        is_whole &= term.op in ("and", "or", "eq", "approx", "neg", "quantity")
        if term.op == "pow" and term.args[1].op != "num" and find("var", term.args[1]):
            kept = 2
        return term.with_args(
            *(self._named(arg, is_new, is_whole) for arg in term.args[:kept]), *term.args[kept:]
        )

    def _fit(self, point: Point, goal: Term) -> Fit:
        if goal.op in ("and", "or"):
            return (min if goal.op == "and" else max)(self._fit(point, part) for part in goal.args)
        if point.evaluator.truth(goal):
            return Fit.EXACT
        left, right = point.evaluator.sides(goal)
        gap, scale = size(left - right), max(size(left), size(right))
        own, carried, inputs, widest = (size(exact(0)) for _ in range(4))
        for figure, name in sorted(self.names.items(), key=lambda item: item[0] not in self.results):
            slope = self._slope(point, goal, name, Fraction(figure.name), left - right)
            spread = self.results.get(figure) or self.carried.get(figure) or of_input(figure)
            effect = slope * exact(spread.usual)
            widest += slope * exact(spread.widest)
            if figure in self.results:
                # The same digits may also stand among the inputs, where their effect can be any size.
                own += min(
                    effect, 2 * min(size(left), size(right)) * exact(spread.usual / Fraction(figure.name))
                )
            elif figure in self.carried:
                carried += effect
            elif self.is_measured:
                inputs += effect
            allowed = (
                own
                + min(carried, scale * exact(_CARRIED_SHARE))
                + min(inputs, max(2 * own, scale * exact(_INPUT_SHARE)))
            )
            if goal.op == "eq" and gap <= allowed * (1 + 1e-6):
                is_coarse = (
                    not self.is_approximate and not self.is_measured and gap > scale * exact(_CARRIED_SHARE)
                )
                return Fit.UNCLEAR if is_coarse else Fit.ROUNDED
        if self.is_approximate and (ZERO in goal.args or (not self.has_result and gap < scale / 10)):
            # With no printed result, nothing says how near is near enough.
            return Fit.ROUNDED if gap < scale / 100 else Fit.UNCLEAR
        # Constants that are printed with many digits are often worked with in three.
        widest += scale * exact(_INPUT_SHARE) * self.is_measured
        return Fit.DIFFERS if gap > widest * 1.1 and point.evaluator.truth(goal) is False else Fit.UNCLEAR

    @staticmethod
    def _slope(point: Point, goal: Term, name: Term, value: Fraction, gap: Value) -> Value:
        left, right = point.moved({name: value * (1 + _NUDGE)}).evaluator.sides(goal)
        return size((left - right - gap) / exact(value * _NUDGE))

    def _fits(self, points: Iterable[Point]) -> dict[Point, Fit]:
        found = {}
        for point in points:
            with suppress(Undefined, Undecided):
                found[point] = self._fit(point, self.model.goal)
                if found[point] == Fit.DIFFERS:
                    break
        return found

    def run(self) -> Verdict | None:
        """None if rounding plays no part, since the sides agree exactly or have no value."""
        with precision(COSTLY_BITS):
            fits = self._fits(self.space.ordinary())
            if min(fits.values(), default=Fit.EXACT) == Fit.EXACT:
                return None
            if min(fits.values()) == Fit.ROUNDED and any(
                len(point.chosen) > len(self.names) for point in fits
            ):
                further = self._fits(islice(unusual(self.space, list(fits)), 60))
                # Near a zero of its sides, any rounding is a large share of them.
                fits |= {point: fit for point, fit in further.items() if fit == Fit.DIFFERS}
            point = min(fits, key=fits.__getitem__)
            if fits[point] == Fit.DIFFERS:
                failing = next(
                    one for one in relations(self.model.goal) if self._fit(point, one) == Fit.DIFFERS
                )
                return certain(Refuted(witness(point, self.model, failing)), self.model)
            is_complete = all(plan.is_complete for plan in self.space.plans) and not misses_roots(
                self.space, list(fits)
            )
            has_jump = any(one.free - self.space.fixed for one in find(KINKS - {"abs"}, self.model.goal))
            if len(point.chosen) > len(self.names) and (
                has_jump or not is_tame(self.model.goal, self.model.sorts)
            ):
                return Unchecked(reason("unusual_shape"))
            if len(point.chosen) > len(self.names) and is_flattened(self.model.goal, list(fits)):
                return Unchecked(reason("beyond_precision"))
        if fits[point] == Fit.UNCLEAR:
            return Unchecked(reason("rounding_unclear"), True)
        if not is_complete:
            return Unchecked(reason("search_incomplete"))
        if not self.has_own_figure:
            return Unchecked(reason("only_rounded"))
        return Tested(reason("within_rounding"))
