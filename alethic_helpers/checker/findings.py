"""What came of judging one link."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from alethic_helpers.checker.certificates import certificate, read_certificates, replayed
from alethic_helpers.checker.kernel.proofs import Statement, Step
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.report import Counterexample, Status


@dataclass(frozen=True)
class Approach:
    """Where a series or a limit is taken."""

    kind: str  # series or limit
    variable: str
    point: Term
    side: int


@dataclass(frozen=True)
class Proved:
    """It cannot be made unless the kernel accepts the proof, as it reads back from a certificate file."""

    statement: Statement
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        (record,) = read_certificates(certificate("", self.statement, self.steps))
        if fault := replayed(record).fault:
            raise Rejected(fault)


@dataclass(frozen=True)
class Tested:
    how: Reason
    theorems: tuple[str, ...] = ()  # the codes of what a lowering relied on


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
    is_plausible: bool = False  # no trial failed, but the trials cannot speak for it


Verdict = Proved | Tested | Refuted | Assumed | Unchecked
_STATUSES: dict[type, Status] = {
    Proved: "proved",
    Tested: "tested",
    Refuted: "refuted",
    Assumed: "assumed",
    Unchecked: "unchecked",
}


def relying_on(verdict: Verdict, *theorems: str) -> Verdict:
    """The kernel has not seen those, so what needs one is tested, and names it."""
    if not theorems or not holds(verdict):
        return verdict
    how, earlier = (
        (verdict.how, verdict.theorems) if isinstance(verdict, Tested) else (reason("once_lowered"), ())
    )
    return Tested(how, tuple(sorted({*earlier, *theorems})))


def holds(verdict: Verdict) -> bool:
    return isinstance(verdict, Proved | Tested)


def is_rounded(verdict: Verdict) -> bool:
    return isinstance(verdict, Tested) and verdict.how.code == "within_rounding"


def is_integrated(verdict: Verdict) -> bool:
    """What it chose is a constant of integration: one value serves for all places."""
    return isinstance(verdict, Tested) and "constant_of_integration" in verdict.theorems


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    premises: tuple[str, ...] = ()  # the keys of what it rests on directly
    conditions: tuple[Term, ...] = ()  # beyond the declarations; a step that rests on it inherits them
    declared: tuple[Term, ...] = ()  # the conditions declared for its symbols
    where: tuple[str, ...] = ()  # those of its conditions that the author wrote, as LaTeX
    statement: Statement | None = None  # what was judged
    regime: Approach | None = None  # where it holds, if it is approximate
    solves: bool = False  # it is, or rests on, a solution that may not be the only one
    supposed: tuple[str, ...] = ()  # the keys of the suppositions that it stands under
    fault: Reason | None = None  # the refuted link or the circle that it rests on

    @property
    def status(self) -> Status:
        return _STATUSES[type(self.verdict)]

    @property
    def holds(self) -> bool:
        return holds(self.verdict)

    def standing(self, found: Mapping[str, Finding]) -> list[str]:
        """Its premises, without those under a supposition that it has discharged."""
        under = set(self.supposed)
        return [one for one in self.premises if one not in found or under.issuperset(found[one].supposed)]


def behind(keys: Iterable[str], found: Mapping[str, Finding]) -> list[str]:
    """The links and all that they rest on, nearest first."""
    seen = dict.fromkeys(keys)
    waiting = list(seen)
    for key in waiting:
        new = [one for one in (found[key].standing(found) if key in found else ()) if one not in seen]
        seen |= dict.fromkeys(new)
        waiting += new
    return waiting


def declared_on_the_way(keys: Iterable[str], found: Mapping[str, Finding]) -> list[Term]:
    """The declared conditions that the links, or any step behind them, could use."""
    return list(
        dict.fromkeys(one for key in behind(keys, found) if key in found for one in found[key].declared)
    )
