"""What came of judging one link."""

from __future__ import annotations

from dataclasses import dataclass

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Reason
from alethic_helpers.checker.report import Counterexample, Status


@dataclass(frozen=True)
class Proved:
    certificate: str  # a line of a certificate file, which the kernel has accepted as it stands


@dataclass(frozen=True)
class Tested:
    how: Reason


@dataclass(frozen=True)
class Refuted:
    witness: Counterexample


@dataclass(frozen=True)
class Assumed:
    rule: str
    words: str


@dataclass(frozen=True)
class Unchecked:
    reason: Reason
    is_doubted: bool = False  # a mismatch was seen, but there is no witness


Verdict = Proved | Tested | Refuted | Assumed | Unchecked
_STATUSES: dict[type, Status] = {
    Proved: "proved",
    Tested: "tested",
    Refuted: "refuted",
    Assumed: "assumed",
    Unchecked: "unchecked",
}


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    premises: tuple[str, ...] = ()  # the keys of what it rests on directly
    conditions: tuple[Term, ...] = ()  # beyond the declarations; a step that rests on it inherits them
    declared: tuple[Term, ...] = ()  # the conditions declared for its symbols
    where: tuple[str, ...] = ()  # those of its conditions that the author wrote, as LaTeX
    statement: str = ""  # as a certificate line; it has a proof only if the link is proved
    solves: bool = False  # it is, or rests on, a solution that may not be the only one
    fault: Reason | None = None  # the refuted link or the circle that it rests on

    @property
    def status(self) -> Status:
        return _STATUSES[type(self.verdict)]

    @property
    def holds(self) -> bool:
        return isinstance(self.verdict, Proved | Tested)
