"""What came of checking one link. It is plain data, so that it can pass between processes."""

from __future__ import annotations

from dataclasses import dataclass, replace

from alethic_helpers.checker.report import Counterexample, Status


@dataclass(frozen=True)
class Outcome:
    status: Status
    detail: str = ""
    counterexample: Counterexample | None = None
    premises: tuple[str, ...] = ()  # the keys of what it rests on directly
    conditions: tuple[tuple[int, str], ...] = ()  # each `where` that it holds under: a display, and LaTeX
    fixed: frozenset[str] = frozenset()  # the variables for one value of which it is known
    solves: bool = False  # it is, or rests on, a solution that may not be the only one
    vanishes_by: str = ""  # the symbol that the premises force to zero, and both sides with it
    is_doubted: bool = False  # it fails at a point, but a premise may say more than was used
    lacks_points: bool = False  # its premises could not be solved
    fault: str = ""  # the refuted link or the circle that it rests on

    @property
    def holds(self) -> bool:
        return self.status in ("proved", "tested")


def unchecked(reason: str) -> Outcome:
    return Outcome("unchecked", reason)


def refuted(counterexample: Counterexample) -> Outcome:
    return Outcome("refuted", str(counterexample), counterexample)


def weakest(outcomes: list[Outcome]) -> Outcome:
    found = min(
        outcomes, key=lambda outcome: ("refuted", "unchecked", "tested", "proved").index(outcome.status)
    )
    return found if all(outcome.vanishes_by for outcome in outcomes) else replace(found, vanishes_by="")
