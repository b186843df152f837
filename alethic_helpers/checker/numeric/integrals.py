"""The value of an integral. A proper one is enclosed; an improper one needs two methods."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from flint import acb, arb, ctx, fmpq

from alethic_helpers.checker.numeric.methods import (
    Function,
    Method,
    agreed,
    dies_away,
    settled,
    sharp,
    tolerance,
)
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Undefined,
    Unsettled,
    Value,
    ball,
    precision,
    size,
    widened,
)

Integrand = Callable[[Value, bool], Value]  # the flag asks for a function that is analytic on the ball
_NO_VALUE = acb(arb("nan"), arb("nan"))


def _enclosure(integrand: Integrand, low: Value, high: Value, error: Any, calls: int) -> Value | None:
    failures: list[BaseException] = []

    def guarded(place: Value, analytic: bool) -> Value:
        try:
            return _NO_VALUE if failures else ball(integrand(place, analytic))
        except Unsettled as failure:
            failures.append(failure)
        except (Undefined, Undecided):
            pass
        except BaseException as failure:  # FLINT would swallow it
            failures.append(failure)
        return _NO_VALUE

    value = acb.integral(
        guarded,
        ball(low),
        ball(high),
        rel_tol=2.0 ** -min(ctx.prec, 1000),
        abs_tol=error,
        eval_limit=calls,
        depth_limit=400,
    )
    if failures:
        raise failures[0]
    return value if value.is_finite() and value.rad() <= error * 2**14 else None


def proper(integrand: Integrand, low: Value, high: Value, has_kinks: bool) -> Value | None:
    try:
        places = [low + (high - low) * fmpq(at, 23) for at in (1, 5, 9, 12, 17, 22)]
        scale = max(size(integrand(place, False)) for place in places) * size(high - low)
        for end in (low, high):
            if not ball(integrand(end, False)).is_finite():
                return None
    except Unsettled:
        raise
    except (Undefined, Undecided):
        return None
    scale = scale if scale > 0 else arb(1)
    found = _enclosure(integrand, low, high, scale * tolerance(), 4000)
    if found is None and has_kinks:  # each costs some calls for each digit
        with precision(64):
            found = _enclosure(integrand, low, high, scale * 2.0**-53, 40_000)
    return found


def _spread_out(integrand: Integrand, low: Value | None, high: Value | None) -> Integrand:
    """The same integral over the whole line of u, where an end is None if it is infinite."""

    def spread(u: Value, analytic: bool) -> Value:
        grown = u.exp()
        if low is None or high is None:
            return integrand(high - grown if low is None else low + grown, analytic) * grown
        near = 1 / (
            1 + (grown if u.real.mid() > 0 else (-u).exp())
        )  # the share of the range up to the nearer end
        place = high - (high - low) * near if u.real.mid() > 0 else low + (high - low) * near
        return integrand(place, analytic) * (high - low) * near * (1 - near)

    return spread


def _probe(spread: Integrand, u: float) -> Value:
    return sharp(lambda place: spread(place, False), lambda: acb(u), int(abs(u) * 1.5), 4000)


def _tail(spread: Integrand, side: int, error: Any) -> int:
    """How far out the integrand has died away for good. If it keeps its sign and does not fall, it diverges."""
    reaches = (8, 16, 32, 64, 128, 256, 512)
    values = [_probe(spread, side * (reach + 0.37)) for reach in reaches]
    last = values[-4:]
    if all(size(b) >= size(a) * (1 - 1e-14) for a, b in pairwise(last)) and all(
        value.imag.contains(0) for value in last
    ):
        for sign in (1, -1):
            if all(value.real * sign > 0 for value in last):
                far = dies_away(lambda u: spread(u, False), lambda digits: acb(side * digits * 2.3), 0)
                raise Undecided if far else Diverges(sign)
    small = [bool(size(value) <= error) for value in values]
    if not small[-1]:
        raise Undecided
    return next(reach for at, reach in enumerate(reaches) if all(small[at:]))


def _trapezoid(spread: Integrand, reaches: tuple[int, int], goal: float) -> Value | None:
    """The double-exponential rule."""
    ends = [float(arb(reach / 2).asinh()) for reach in reaches]
    total, estimates = acb(0), []
    for level in range(1, 9):
        step = 2.0**-level
        for at in range(-int(ends[0] / step), int(ends[1] / step) + 1):
            if level == 1 or at % 2:
                sinh, cosh = arb(at * step + 2.0**-12).sinh_cosh()
                total += ball(spread(acb(2 * sinh), False)) * 2 * cosh
        estimates.append(total * step)
        if level > 2 and (value := settled(estimates[-3:], goal**0.6)) is not None:
            return value if level == 8 else _refined(estimates)
    return settled(estimates[-3:])


def _refined(estimates: list[Value]) -> Value:
    """Each level about doubles the digits, so the last is far better than its step says."""
    step, scale = size(estimates[-1] - estimates[-2]), size(estimates[-1])
    share = (step / scale).sqrt().abs_upper() if scale > step else arb(1)
    return widened(estimates[-1], step * share + scale * tolerance() * 64)


def _damped(integrand: Function, low: Value, direction: int) -> Value | None:
    """For a slowly dying wave: fade it out smoothly, at several lengths."""
    far = [size(integrand(low + direction * acb(10) ** power * 1.37)) for power in (6, 12, 24)]
    if not far[2] < far[0] * 1e-3:
        return None

    def changes_sign(step: float) -> bool:
        return (
            len(
                {
                    bool(ball(integrand(low + direction * acb(step * (at + 0.3)))).real > 0)
                    for at in range(20, 29)
                }
            )
            > 1
        )

    unit = next(
        (40 * 2.0**power for power in range(-40, 40) if changes_sign(2.0**power)), 1
    )  # about half a period

    def faded(length: int) -> Value:
        def part(place: Value) -> Value:
            return unit * integrand(low + direction * place * unit) * ((place / length - 1) * 8).erfc() / 2

        nodes = [arb.legendre_p_root(24, at, weight=True) for at in range(24)]
        return sum(
            (part(acb(node + 1 + 2 * at)) * weight for at in range(length) for node, weight in nodes), acb(0)
        )

    found = settled([acb(0), faded(60), faded(120)], 1e-10)
    return None if found is None else widened(found, size(found) * 1e-18)


def _never_settles(integrand: Integrand, low: Value, direction: int) -> None:
    """Cauchy's test: however far out, a stretch of one length still adds as much."""
    sizes, signs = [], set()
    for power in (3, 9, 27):
        with precision(200):
            starts = [low + direction * (10**power + fmpq(at * 7, 5)) for at in range(3)]
            parts: list[Value] = [
                _enclosure(integrand, start, start + fmpq(3, 7), arb(1e-30), 300) for start in starts
            ]
        if any(part is None for part in parts):
            return
        sizes.append(max(part.abs_lower() for part in parts))
        signs |= {1 if part.real > 0 else -1 for part in parts}
    far = partial(
        dies_away, lambda place: integrand(place, False), lambda digits: direction * acb(10) ** digits, 0
    )
    if sizes[0] > 0 and all(one > sizes[0] / 20 for one in sizes) and not far():
        raise Diverges(min(signs) if len(signs) == 1 else 0)


def improper(
    integrand: Integrand, low: Value | None, high: Value | None, can_enclose: bool, closed_form: Method
) -> Value:
    """At most one end is infinite."""
    spread, goal = _spread_out(integrand, low, high), tolerance() if can_enclose else 1e-14
    found: dict[str, Any] = {}

    def extent() -> tuple[int, int]:
        if "reaches" not in found:
            found["scale"] = max(
                size(spread(acb(u + 0.21), False))
                for u in (-40, -30, -22, -15, -9, -5, -2, -1, 0, 1, 2, 5, 9, 15, 22)
            )
            found["reaches"] = tuple(_tail(spread, side, found["scale"] * goal) for side in (-1, 1))
        return found["reaches"]  # type: ignore[no-any-return]

    def by_rule() -> Value | None:
        reaches = extent()
        with precision(
            ctx.prec + int(1.5 * (max(reaches) if low is not None and high is not None else reaches[0]))
        ):
            value = _trapezoid(spread, reaches, goal)
        # The tails were cut off against the integrand's size, which is far above a value that cancels.
        found["rule"] = None if value is None else widened(value, found["scale"] * goal * 64)
        return found["rule"]

    def by_enclosure() -> Value | None:
        """It sees every pole and every bump between the cut-off ends, so low accuracy is enough beside the rule."""
        if "reaches" not in found or not can_enclose:
            return None
        scale = max(found["scale"], size(found["rule"]) if found.get("rule") is not None else 0)
        error = scale * (tolerance() ** 0.4 if found.get("rule") is not None else tolerance())
        left, right = found["reaches"]
        right = max(right, 64) if low is None or high is None else right
        with precision(ctx.prec + int(1.5 * max(found["reaches"]))):
            value = _enclosure(spread, acb(-left), acb(right), error, 12_000)
        return None if value is None else widened(value, error)

    def by_fading() -> Value | None:
        if (low is not None and high is not None) or not can_enclose or found.get("rule") is not None:
            return None
        _never_settles(integrand, high if low is None else low, -1 if low is None else 1)
        return _damped(
            lambda place: integrand(place, False), high if low is None else low, -1 if low is None else 1
        )

    return agreed([by_rule, by_enclosure, by_fading, closed_form])
