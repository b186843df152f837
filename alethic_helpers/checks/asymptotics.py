"""Decides `series` and `limit` steps, by walking the variable towards its point with hundreds of digits.

The error has to vanish faster than the smallest term that the right side keeps.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

import sympy
from mpmath import mp

from alethic_helpers.checks.evaluate import Number, evaluate, oscillates
from alethic_helpers.checks.infinite import Undefined, tracks
from alethic_helpers.checks.judge import Trial
from alethic_helpers.checks.nodes import BINDERS, DOTS, BigO, Expr, Figure, Relation, Unsure, exact
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.points import Point, values_at

_DISTANCES = [Fraction(1, n) for n in (10, 30, 100, 300, 1000, 10**6, 10**12, 10**24)]
_CLOSER = [Fraction(1, 10**power) for power in (48, 96)]  # for a formula with extreme numbers in it
_CLOSEST = [Fraction(1, 10**power) for power in (60, 250, 4000)]  # logarithms take this long to lose
_DIGITS = 400
Trend = Literal["vanishes", "bounded", "stays", "grows", "unclear"]
Rung = tuple[Fraction, Number, tuple[Point, Number, Number]]  # a distance, the error there, and the sides


@dataclass(frozen=True)
class Approach:
    kind: str  # series or limit
    variable: Expr
    point: Expr
    side: int = 0


def without_remainder(side: Expr) -> Expr:
    return side.xreplace(dict.fromkeys([DOTS, *side.atoms(BigO)], sympy.S.Zero))


def without_common_factors(goal: Relation) -> Relation:
    shared = set(sympy.Mul.make_args(goal.left)) & set(sympy.Mul.make_args(goal.right))
    factor = sympy.Mul(*(part for part in shared if not part.is_number and not part.has(BigO, DOTS)))
    return replace(goal, left=goal.left / factor, right=goal.right / factor)


def asymptotic(trial: Trial, approach: Approach) -> Outcome:
    written, solved = trial.written, trial.branch.solved
    plain = replace(trial, written=written.map(without_remainder))
    plain.sampler.include(approach.variable, approach.point.xreplace(solved))
    if not plain.goal.both.has(approach.variable) and plain.goal.gap != 0:
        raise Unsure(f"nothing in it is known to vary with {approach.variable.name.strip()}")
    right = plain.written.right
    has_order = written.both.has(BigO)
    if has_order:
        side = written.right if written.right.has(BigO) else written.left
        firm = [side.replace(BigO, lambda inside: inside).xreplace({DOTS: 0}) - without_remainder(side)]
        soft: list[Expr] = []
    elif right == 0 or right.is_infinite:
        firm, soft = [sympy.S.One], []
    else:
        firm = [right, *(right - cut for cut in cuts(right, False) if approach.kind == "series")]
        soft = [right - cut for cut in cuts(right, True) if approach.kind == "series"]
    walk = _Walk(plain, replace(approach, point=approach.point.xreplace(solved)))
    good = ("vanishes", "bounded", "stays") if has_order else ("vanishes",)
    bad = ("grows",) if has_order else ("stays", "grows")
    failures, passed = [], 0
    for point in plain.points(4):
        trend, where = walk.trend(point, firm)
        if trend in bad and where:
            failures.append(where)
        elif trend in good and (not soft or walk.trend(point, firm + soft)[0] in good):
            passed += 1
        elif where:
            return unchecked(
                "the error shrinks too slowly to tell whether every term on the right is correct"
            )
    if not failures:
        if passed < min(2, len(plain.sampler.symbols)):
            return unchecked("its sides could not be evaluated near the point")
        return Outcome(
            "tested",
            "the error vanishes faster than the last term kept"
            if approach.kind == "series"
            else "tends to it",
        )
    if plain.digits > 65:
        return unchecked("its numbers are so large or small that the limit could not be approached")
    if walk.recovers(failures[0][0], firm):
        return unchecked("the error shrinks only so close to the point that it cannot be followed")
    if passed:
        return unchecked("it holds for some signs or values only; add a condition")
    if written.both.has(Figure) and abs(failures[0][1] - failures[0][2]) < abs(failures[0][1]) / 20:
        return unchecked("a coefficient is rounded, so the expansion cannot be checked exactly")
    if (
        approach.kind == "limit"
        and plain.goal.right.has(approach.variable)
        and walk.trend(failures[0][0], [sympy.S.One])[0] == "vanishes"
    ):
        return unchecked("the sides tend to the same value, but not at the same rate")
    with mp.workdps(_DIGITS):
        return plain.refutation(*failures[0])


def cuts(node: Expr, is_deep: bool) -> Iterator[Expr]:
    """The expression with one of its terms left out. Deep cuts reach into roots, denominators and functions."""
    for at, part in enumerate(node.args):
        if not (node.is_Add or node.is_Mul or (is_deep and (node.is_Pow or node.is_Function))):
            return
        removable = node.is_Add or (
            isinstance(node, sympy.exp | sympy.cos | sympy.cosh) and part.free_symbols
        )
        for cut in [*([sympy.S.Zero] if removable else []), *cuts(part, is_deep)]:
            result = node.func(*node.args[:at], cut, *node.args[at + 1 :])
            if not result.has(sympy.zoo, sympy.nan):
                yield result


@dataclass
class _Walk:
    trial: Trial
    approach: Approach

    def trend(self, point: Point, bars: list[Expr]) -> tuple[Trend, tuple[Point, Number, Number] | None]:
        """How the error, measured against the smallest bar, behaves; and a point to show for it."""
        content = self.trial.goal.both
        distances = _DISTANCES + _CLOSER * (self.trial.digits > 65)
        distances = distances[:5] if content.has(sympy.Integral) else distances
        found = [self._trend(self._rungs(point, track, bars)) for track in self._tracks(distances)]
        worst_first = ("grows", "stays", "unclear", "bounded", "vanishes")
        return min(found, key=lambda one: worst_first.index(one[0]))

    def recovers(self, point: Point, bars: list[Expr]) -> bool:
        """Whether an error that stayed or grew falls after all, much closer to the point."""
        if self.trial.goal.both.has(*BINDERS):
            return False
        walks = [self._rungs(point, track, bars) for track in self._tracks([_DISTANCES[-1], *_CLOSEST])]
        return all(len(rungs) > 1 and rungs[-1][1] < rungs[0][1] / 2 for rungs in walks)

    def _tracks(self, distances: list[Fraction]) -> list[list[Fraction]]:
        content, variable = self.trial.goal.both, self.approach.variable
        insides = [node.args[-1] for node in content.atoms(sympy.Function, sympy.Pow)]
        is_calm = self.approach.point.is_finite and all(one.is_polynomial(variable) for one in insides)
        ways = tracks(bool(variable.is_integer), oscillates(content) and not is_calm)
        return [[1 / (factor / distance + shift) for distance in distances] for factor, shift in ways]

    def _rungs(self, point: Point, distances: list[Fraction], bars: list[Expr]) -> list[Rung]:
        bars = [bar.xreplace(self.trial.branch.solved) for bar in bars]
        rungs: list[Rung] = []
        with mp.workdps(_DIGITS):
            for distance in distances:
                try:
                    rungs.append((distance, *self._rung(point, distance, bars)))
                except Undefined:
                    continue
        return rungs

    @staticmethod
    def _trend(rungs: list[Rung]) -> tuple[Trend, tuple[Point, Number, Number] | None]:
        if len(rungs) < 3:
            return "unclear", None
        shown = next((rung for rung in rungs if rung[0] <= Fraction(1, 1000)), rungs[-1])[2]
        last = rungs[-3:]
        changes = [(later[1], earlier[1], float(later[0] / earlier[0])) for earlier, later in pairwise(last)]
        if all(new <= old * step**0.3 for new, old, step in changes) and last[-1][1] < 0.05:
            return "vanishes", shown
        if all(new > old * step**-0.3 for new, old, step in changes):
            return "grows", shown
        if abs(last[-1][1] - last[-2][1]) < last[-1][1] * 0.01:
            return "stays", shown
        return "bounded" if last[-1][1] <= 1.05 * max(rung[1] for rung in rungs[:-1]) else "unclear", shown

    def _rung(
        self, start: Point, distance: Fraction, bars: list[Expr]
    ) -> tuple[Number, tuple[Point, Number, Number]]:
        goal, branch, (variable, target) = (
            self.trial.goal,
            self.trial.branch,
            (self.approach.variable, self.approach.point),
        )
        drawn = start[variable]
        if target.is_infinite:
            position = (1 if target > 0 else -1) / distance
        else:
            centre = evaluate(exact(target), values_at(start, branch))
            exact_centre = Fraction(mp.nstr(centre.real, _DIGITS)) if centre else Fraction(0)
            side = self.approach.side or (-1 if isinstance(drawn, Fraction) and drawn < exact_centre else 1)
            position = exact_centre + side * distance
        point = start | {variable: position}
        values = values_at(point, branch)
        values.is_guarded, values.watches_cancellation = False, True
        values.is_far = distance < _DISTANCES[-1] / 10
        left, right = evaluate(goal.left, values), evaluate(goal.right, values)
        if values.has_cancelled or (values.left_reals and not goal.both.has(sympy.I)):
            raise Undefined
        noise = max(values.error * 1e3, mp.mpf(10) ** (100 - _DIGITS)) * abs(left)
        if mp.isinf(right):
            return (1 / abs(left) if left.real * right > 0 else mp.one), (point, left, right)
        sizes = [abs(evaluate(bar, values)) for bar in bars if bar != 0]
        if not sizes or min(sizes) <= noise:
            raise Undefined
        error = abs(left - right)
        return (mp.zero if error <= noise / 100 else error / min(sizes)), (point, left, right)
