"""Decides one relation on one branch of its premises: equations here, orders and series in their own modules."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import sympy
from mpmath import mp

from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checks import rounding, solver, symbolic
from alethic_helpers.checks.evaluate import Number, evaluate, is_costly
from alethic_helpers.checks.infinite import Diverges, Undefined
from alethic_helpers.checks.nodes import Expr, Figure, Relation, Unsure, exact, ordered, unknowns
from alethic_helpers.checks.outcome import Outcome, refuted, unchecked
from alethic_helpers.checks.points import (
    DIGITS,
    Branch,
    Point,
    Sampler,
    Sides,
    compare,
    digits_for,
    is_allowed,
    meets,
    values_at,
)

_CLOSE_DIGITS = 700
_KINKS = (
    sympy.Abs,
    sympy.sign,
    sympy.floor,
    sympy.ceiling,
    sympy.Max,
    sympy.Min,
    sympy.log,
    sympy.arg,
    sympy.Piecewise,
)
_INVERSE_ANGLES = (sympy.asin, sympy.acos, sympy.atan, sympy.acot, sympy.atan2)


class NoPoint(Unsure):
    """No point of the branch was found."""


@dataclass
class Trial:
    """A goal on a branch. `written` is the goal as it stands, and `goal` has the solved symbols put in."""

    written: Relation
    branch: Branch
    results: frozenset[Expr] = frozenset()
    is_rounded: bool = False
    has_premises: bool = False
    is_simplified: bool = False  # SymPy has already done the inner integrals
    visited: list[Point] = field(default_factory=list, init=False)

    @cached_property
    def goal(self) -> Relation:
        return self.written.put(self.branch.solved)

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.branch, self.goal.both)

    @cached_property
    def digits(self) -> int:
        return digits_for(self.goal.both)

    def points(self, count: int) -> list[Point]:
        """Where chance finds none, the solver may, and more are then looked for around that one."""
        if self.goal.both.has(sympy.nan, sympy.zoo):
            raise NoPoint("a side has no value where the premises hold")
        found = list(self.sampler.points(count))
        if not found and self.sampler.symbols and not self.branch.unsolved:
            seed = solver.find_point(self.branch.conditions, self.sampler.symbols)
            if seed is not None and is_allowed(self.sampler.figures | seed, self.branch):
                found = [self.sampler.figures | seed]
        if found and len(found) < min(count, 8) and self.sampler.symbols:
            for attempt in range(60):
                nudged = self._nudged(found[attempt % len(found)], Fraction(1, 4 ** (attempt % 10)))
                if len(found) < min(count, 8) and nudged not in found and is_allowed(nudged, self.branch):
                    found.append(nudged)
        if not found:
            raise NoPoint("no point was found at which all its premises and conditions hold")
        self.visited = found
        return found

    def _nudged(self, point: Point, reach: Fraction) -> Point:
        moved = dict(point)
        for symbol in self.sampler.symbols:
            value = point[symbol]
            if isinstance(value, Fraction) and not symbol.is_integer:
                moved[symbol] = value + (abs(value) or 1) * reach * Fraction(
                    self.sampler.random.randint(-999, 999), 1000
                )
        return moved

    def refutation(self, point: Point, left: Number, right: Number) -> Outcome:
        shown = []
        with mp.workdps(self.digits):
            values = values_at(point, self.branch)
            named = {
                symbol: symbol for symbol in unknowns(self.goal.both) | set(self.sampler.symbols)
            } | self.branch.solved
            for symbol in ordered(named):
                if unknowns(named[symbol]) <= values.keys() and not symbol.name.startswith("#"):
                    try:
                        shown.append((symbol.name.strip(), printed(evaluate(named[symbol], values))))
                    except Undefined:
                        continue
            digits = next((n for n in (6, 12, 24, 48, 96) if printed(left, n) != printed(right, n)), 6)
            sides = [printed(left, digits), printed(right, digits)]
        return refuted(Counterexample("values", tuple(shown), *(sides[::-1] if self.goal.turned else sides)))


def printed(value: Number, digits: int = 6) -> str:
    if value.imag and abs(value.imag) > abs(value.real) * 1e-25:
        sign = "-" if value.imag < 0 else "+"
        return f"{printed(value.real, digits)} {sign} {printed(abs(value.imag), digits)}i"
    return str(mp.nstr(value.real, digits)).replace(".0e", "e").removesuffix(".0")


def has_kinks(content: Expr) -> bool:
    return content.has(*_KINKS, *_INVERSE_ANGLES) or any(
        not p.exp.is_integer for p in content.atoms(sympy.Pow)
    )


def equation(trial: Trial, alternatives: list[Relation]) -> Outcome:
    """The alternatives are the goal's other cases, as in x = ±2: at each point, one of them has to hold."""
    goal = trial.goal
    if not trial.is_simplified and (unnested := symbolic.unnested(goal)) != goal:
        return equation(replace(trial, written=unnested, is_simplified=True), alternatives)
    is_kinked = has_kinks(goal.both)
    has_integers = any(symbol.is_integer for symbol in unknowns(goal.both))
    count = (
        (5 if has_integers or trial.sampler.spreads_costly else 3)
        if trial.sampler.is_costly
        else 30
        if is_kinked or has_integers
        else 8
    )
    points = trial.points(count)
    if goal.left == goal.right:
        return _unless_degenerate(trial, Outcome("proved"))
    others = [other.put(trial.branch.solved) for other in alternatives]
    agreed, mismatches, is_rough, doubt = 0, [], False, ""
    for point in points:
        try:
            sides = compare(goal, point, trial.branch, trial.digits)
            if sides.order == "equal" or any(
                compare(o, point, trial.branch).order == "equal" for o in others
            ):
                agreed += 1
                continue
            if trial.is_rounded:
                verdicts = {
                    rounding.agreement(g, point, trial.branch, trial.results) for g in (goal, *others)
                }
                if "agrees" in verdicts:
                    agreed, is_rough = agreed + 1, True
                    continue
                if "unclear" in verdicts:
                    doubt = rounding.UNCLEAR
                    continue
        except Diverges:
            return _by_symbols(trial, alternatives)
        except Undefined:
            continue
        if any(sides.left_reals) and not goal.both.has(sympy.I):
            if not all(sides.left_reals):
                doubt = "the sides differ where a root or a logarithm is not real; add a condition"
            continue
        mismatches.append((point, sides))
        if len(mismatches) == (3 if goal.sign == "~" else 1):
            break
    if mismatches:
        return mismatch(trial, mismatches, agreed)
    if doubt:
        return unchecked(doubt)
    if not is_rough and not alternatives and agreed and symbolic.is_zero(goal.gap):
        return _unless_degenerate(trial, Outcome("proved"))
    if agreed < min(3, len(points)) or (agreed < 3 and trial.sampler.symbols):
        known = [*trial.branch.conditions, *(relation for _, relation in trial.branch.unsolved)]
        if agreed and not alternatives and solver.decide([*known, replace(goal, sign="!=")], [])[0]:
            return _unless_degenerate(
                trial, Outcome("proved")
            )  # the premises leave too little room to sample
        return (
            _by_symbols(trial, alternatives)
            if is_costly(goal.both)
            else unchecked("too few points were found at which both sides have a value")
        )
    if is_kinked and not is_rough and not alternatives:
        spot = solver.find_point(
            [*trial.branch.conditions, replace(goal, sign="!=")], trial.sampler.symbols, exact_only=True
        )
        if spot is not None and (found := failure_at(trial, trial.sampler.figures | spot)):
            return found
    detail = (
        "agrees within rounding"
        if is_rough
        else f"holds at {agreed} points"
        if agreed > 1
        else "holds numerically"
    )
    return _unless_degenerate(trial, Outcome("tested", detail))


def failure_at(trial: Trial, point: Point) -> Outcome | None:
    """A refutation, if the point is allowed and the goal is plainly false there."""
    try:
        sides = (
            compare(trial.goal, point, trial.branch, trial.digits)
            if is_allowed(point, trial.branch)
            else None
        )
    except Undefined:
        return None
    if sides is None or (any(sides.left_reals) and not trial.goal.both.has(sympy.I)):
        return None
    failing = {"<": ("equal", "greater"), "<=": ("greater",), "!=": ("equal",)}
    if sides.order not in failing.get(trial.goal.sign, ("less", "greater", "different")):
        return None
    if sides.order == "equal" and trial.digits < _CLOSE_DIGITS:  # tanh 80 is not 1
        closer = replace(trial)
        closer.digits = _CLOSE_DIGITS
        return None if trial.sampler.is_costly else failure_at(closer, point)
    return trial.refutation(point, sides.left, sides.right)


def _by_symbols(trial: Trial, alternatives: list[Relation]) -> Outcome:
    closed = trial.goal.map(symbolic.closed_form)
    if (
        closed == trial.goal
        or is_costly(closed.both)
        or closed.both.has(sympy.Piecewise, sympy.AccumBounds, sympy.nan, sympy.zoo)
    ):
        return unchecked("an integral, a sum or a limit in it does not settle at every allowed point")
    outcome = equation(replace(trial, written=closed), alternatives)
    return replace(outcome, status="tested") if outcome.holds else outcome


def mismatch(trial: Trial, mismatches: list[tuple[Point, Sides]], agreed: int) -> Outcome:
    goal, (point, sides) = trial.goal, mismatches[0]
    free = unknowns(goal.gap) - {symbol for symbol, _ in trial.branch.unsolved}
    if (
        trial.is_rounded
        and free
        and any(not unknowns(side) and side.has(Figure) for side in (trial.written.left, trial.written.right))
    ):
        return unchecked(
            f"no named premise gives a value for {', '.join(s.name.strip() for s in ordered(free))}"
        )
    if goal.sign == "~" and free:
        # An approximation may hold in a regime that is not stated, but not if it is off by a fixed factor.
        ratios = [found.left / found.right for _, found in mismatches if found.right]
        is_fixed = len(ratios) == 3 and all(
            abs(ratio - ratios[0]) < 1e-9 * abs(ratios[0]) for ratio in ratios
        )
        if not is_fixed or (abs(ratios[0] - 1) < 0.2 and not trial.is_rounded):
            return unchecked("an approximation needs `series` or `limit`, to say in what regime it holds")
    if (
        goal.sign == "~"
        and not free
        and not trial.is_rounded
        and abs(sides.left - sides.right) < abs(sides.left) / 5
    ):
        return unchecked("the sides are close, but nothing says how close they should be")
    if goal.sign == "~" and not free and not goal.right.has(Figure) and sides.right and sides.left:
        exponent, distance = mp.log10(abs(sides.right)), abs(mp.log10(sides.left / sides.right))
        if abs(exponent - mp.nint(exponent)) < 1e-20 and abs(exponent) > 1.5 and distance < 1:
            return unchecked("it may be meant as an order of magnitude")
    if trial.has_premises and trial.written.both.has(*_INVERSE_ANGLES):
        turns = (sides.left - sides.right) / mp.pi, (sides.left + sides.right) / mp.pi
        if any(abs(turn - mp.nint(turn.real)) < 1e-20 and (mp.nint(turn.real) or agreed) for turn in turns):
            return unchecked("it holds only on one branch of an inverse angle; add a range for the angle")
    return trial.refutation(point, sides.left, sides.right)


def _unless_degenerate(trial: Trial, outcome: Outcome) -> Outcome:
    written, zeroed = trial.written, trial.branch.forced_to_zero
    if zeroed and written.left != 0 and written.right != 0 and trial.goal.left == 0 and trial.goal.right == 0:
        return replace(outcome, vanishes_by=zeroed[0].name.strip())
    return outcome


def leaves_the_reals(trial: Trial) -> bool:
    """Whether a root or a logarithm, as written, is taken of a negative number wherever the premises hold."""
    content = trial.written.both
    if content.has(sympy.I) or not all(symbol.is_real for symbol in unknowns(content)):
        return False
    insides = [power.base for power in content.atoms(sympy.Pow) if power.exp.is_integer is False]
    insides += [logarithm.args[0] for logarithm in content.atoms(sympy.log)]
    return any(exact(inside.xreplace(trial.branch.solved)).is_negative for inside in insides)


def congruence(trial: Trial) -> Outcome:
    held = 0
    for point in trial.points(60):
        with mp.workdps(600):
            values = values_at(point, trial.branch)
            try:
                left, right = evaluate(trial.goal.left, values), evaluate(trial.goal.right, values)
                if max(abs(left), abs(right)) > mp.mpf(10) ** 500 or not (mp.isint(left) and mp.isint(right)):
                    continue
                if not evaluate(trial.goal.modulus, values):
                    continue
                if not meets(trial.goal, values):
                    return trial.refutation(point, left, right)
            except Undefined:
                continue
        held += 1
    if held < (20 if trial.sampler.symbols else 1):
        return unchecked("too few points were found at which both sides are whole numbers")
    return Outcome("tested", f"holds at {held} point(s)")


def much_less(trial: Trial) -> Outcome:
    if unknowns(trial.goal.both):
        return unchecked("`much less than` can be checked only between numbers")
    point = trial.points(1)[0]
    with mp.workdps(DIGITS):
        values = values_at(point, trial.branch)
        small, large = evaluate(trial.goal.left, values), evaluate(trial.goal.right, values)
    if abs(small) * 10 <= abs(large):
        return Outcome("tested", "smaller by a factor of ten or more")
    if abs(small) >= abs(large) and small.real >= large.real:
        return trial.refutation(point, small, large)
    return unchecked("smaller, but by less than a factor of ten")
