"""The value of an infinite sum or product. Two methods must agree, and the terms must die away."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise

from flint import acb, arb, ctx, fmpq

from alethic_helpers.checker.numeric.methods import (
    Function,
    Method,
    agreed,
    dies_away,
    extrapolated,
    neville,
    settled,
    sharp,
    tolerance,
)
from alethic_helpers.checker.numeric.values import (
    Diverges,
    Undecided,
    Unsettled,
    Value,
    ball,
    precision,
    size,
    widened,
)

_COUNT = 480
_FAR = (3, 4, 6, 9, 14, 25, 50, 100)  # powers of ten


def _far_terms(term: Function, is_costly: bool) -> list[list[Value]]:
    """A few neighbours at each far place. The terms of a series that converges must vanish there."""
    found = []
    for power in _FAR[:3] if is_costly else _FAR:
        try:
            found.append(
                [
                    sharp(term, partial(fmpq, 10**power + at), 4 * power, 1500, 30)
                    for at in range(3 - is_costly)
                ]
            )
        except Undecided:
            break
    return found


def _has_sign(term: Function, place: int, sign: int) -> bool:
    value = ball(term(fmpq(place)))
    return value.imag.contains(0) and not value.real * sign < 0


def _check_convergence(term: Function, far: list[list[Value]], is_costly: bool) -> None:
    sizes = [max(map(size, group)) for group in far]
    signs = {
        1 if value.real > 0 else -1 if value.real < 0 else 0
        for group in far[-3:]
        for value in group
        if value.imag.contains(0)
    }
    sign = min(signs) if len(signs) == 1 else 0
    if sign and not all(_has_sign(term, 1000 + at, sign) for at in range(0 if is_costly else 150)):
        sign = 0  # a wave, whose period fits the powers of ten
    weighted = [one * (10**power if sign else 1) for one, power in zip(sizes, _FAR, strict=False)]
    if (
        len(far) == len(_FAR)
        and all(b >= a * 0.999 for a, b in pairwise(weighted[-4:]))
        and weighted[-1] >= weighted[-2] * (1 - 1e-14)
        and not far[-1][0].contains(0)
    ):
        if dies_away(term, lambda digits: fmpq(10**digits), abs(sign)):
            raise Unsettled
        raise Diverges(sign)  # its terms do not vanish, or it is no smaller than the harmonic series
    if len(far) < 2 or not (weighted[-1] <= weighted[-2] * 0.5 or weighted[-1] < 1e-60):
        raise Unsettled


def _direct(terms: Callable[[int], list[Value]]) -> tuple[Value, int] | None:
    for count in (40, 120, _COUNT, 4 * _COUNT):
        listed = terms(count)
        last, top = max(map(size, listed[-count // 4 :])), max(map(size, listed))
        if last * count <= top * tolerance():
            return widened(sum(listed, acb(0)), last * count + top * tolerance() ** 2), count
        if count == _COUNT and not last <= top * tolerance() ** 0.25:
            break
    return None


def _tail_is_nothing(term: Function, start: int, error: Value) -> bool:
    """Encloses the terms of whole blocks at once, so that no bump between two probes is missed."""
    while start < 10**12:
        blocks = [(start, 2 * start)]
        for _ in range(24):
            low, high = blocks.pop()
            try:
                is_small = size(term(acb(arb(low).union(arb(high))))) * (high - low) <= error
            except Undecided:
                is_small = False
            blocks += [] if is_small else [(low, (low + high) // 2), ((low + high) // 2, high)]
            if not blocks:
                break
        else:
            return False
        start *= 2
    return True


def _epsilon(totals: list[Value]) -> Value | None:
    """Wynn's algorithm, for waves and for ratios near one."""
    with precision(ctx.prec * 3):
        before, row, estimates = [acb(0)] * len(totals), [acb(value.mid()) for value in totals], []
        for column in range(len(totals) - 1):
            steps = [(b - a).mid() for a, b in pairwise(row)]
            if any(step.is_zero() for step in steps):
                break
            before, row = (
                row,
                [(earlier + 1 / step).mid() for earlier, step in zip(before[1:], steps, strict=False)],
            )
            estimates += row[-1:] if column % 2 else []
    if len(estimates) < 3:
        return widened(estimates[-1], size(estimates[-1]) * tolerance()) if estimates else None
    runs = [settled([totals[0], *estimates[at : at + 3]], 1e-12) for at in range(len(estimates) - 2)]
    best = min((run for run in runs if run is not None), key=lambda run: run.rad(), default=None)
    return None if best is None else widened(best, size(best) * tolerance() + 100 * best.rad())


def _faded(listed: list[Value]) -> Value | None:
    def total(count: int) -> Value:
        return sum(
            (
                value * (arb(16 * at - 8 * count) / count).erfc() / 2
                for at, value in enumerate(listed[:count])
            ),
            acb(0),
        )

    found = settled([acb(0), total(len(listed) * 3 // 4), total(len(listed))], 1e-11)
    return None if found is None else widened(found, size(found) * 1e-24)


def infinite_sum(term: Function, closed_form: Method, is_costly: bool = False) -> Value:
    """Of term(0), term(1), and so on."""
    known: list[Value] = []

    def terms(count: int) -> list[Value]:
        known.extend(ball(term(fmpq(at))) for at in range(len(known), count))
        return known[:count]

    def totals(count: int) -> list[Value]:
        return list(accumulate(terms(count)))

    def by_powers(step: int, count: int) -> Value | None:
        """For a tail in powers of 1/n, or of its root."""
        sums, places = totals(step * (count + 1)), [step * at for at in range(2, count + 2)]
        values = [sums[at - 1] for at in places]
        for root in (1, 2):
            if (found := extrapolated([1 / arb(at).root(root) for at in places], values)) is not None:
                return found
        return None

    terms(8)
    _check_convergence(term, far := _far_terms(term, is_costly), is_costly)
    if is_costly:  # each term is an integral or a sum itself
        return agreed(
            [
                lambda: _levin(terms(33)),
                closed_form,
                lambda: _epsilon(totals(33)),
                lambda: by_powers(2, 16),
                lambda: _roughly(totals(33)),
            ]
        )
    if direct := _direct(terms):
        error = max(direct[0].rad(), max(map(size, known)) * tolerance())
        if not all(size(value) <= error for group in far for value in group):
            raise Unsettled(direct[0])
        if _tail_is_nothing(term, direct[1], error):
            return widened(direct[0], 64 * error)
    methods: list[Method] = [lambda: direct and direct[0], lambda: _epsilon(totals(60))]
    return agreed(
        [
            *methods,
            lambda: by_powers(12, 24),
            lambda: _faded(terms(_COUNT)),
            lambda: _levin(terms(64)),
            lambda: _epsilon(totals(180)),
            closed_form,
        ]
    )


def _roughly(totals: list[Value]) -> Value | None:
    """A short extrapolation, which terms that are known to few digits can bear."""
    counts = range(8, len(totals), 4)
    places, values = [fmpq(1, count) for count in counts], [totals[count - 1] for count in counts]
    estimates = [neville(places[skip:], values[skip:]) for skip in (2, 1, 0)]
    return settled([totals[0], *estimates], 1e-6)


def _levin(listed: list[Value]) -> Value | None:
    """Levin's u-transform, for a tail that falls like a power."""
    sums = list(accumulate(listed))
    if any(value.contains(0) for value in listed[4:]):
        return None

    def estimate(order: int) -> Value:
        weights = [
            (-1) ** at * arb.bin_uiui(order, at) * arb(at + 5) ** (order - 2) / listed[at + 4]
            for at in range(order + 1)
        ]
        return sum((weight * total for weight, total in zip(weights, sums[4:], strict=False)), acb(0)) / sum(
            weights, acb(0)
        )

    return settled([sums[0], estimate(16), estimate(22), estimate(28)], 1e-12)
