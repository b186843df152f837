"""What a check hands back."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from alethic_helpers.checker.reasons import Reason

if TYPE_CHECKING:  # every `next` imports this module, and must stay quick
    from alethic_helpers.notation.links import RawLink

Status = Literal["proved", "tested", "refuted", "assumed", "unchecked"]
Chain = Literal["proved", "tested", "broken", "unstated"]
ANNOUNCED = "CONCLUSION"
UNMENTIONED = "the claims do not mention it"
STATUSES: tuple[Status, ...] = ("proved", "tested", "assumed", "unchecked", "refuted")


@dataclass(frozen=True)
class Counterexample:
    """Why a link is false. It holds names, numbers and units only, never the claims file's own words."""

    kind: Literal["values", "dimensions", "indices", "fact"]
    point: tuple[tuple[str, str], ...]  # (name, value), in SI units
    left: str
    right: str
    of: str = ""  # for `solves`: the equation that the two values belong to

    def __str__(self) -> str:
        if self.kind == "dimensions":
            return f"the dimensions differ: {self.left} against {self.right}"
        if self.kind == "indices":
            return f"the free indices differ: {self.left} against {self.right}"
        where = (
            "at " + ", ".join(f"{name} = {value}" for name, value in self.point) + ": " if self.point else ""
        )
        if self.kind == "fact":
            return f"{where}it is not so"
        into = f"put into {self.of}, " if self.of else ""
        return f"{into}{where}the left side is {self.left}, the right side is {self.right}"


@dataclass(frozen=True)
class Link:
    display: int  # counted from 1 through the document; 0 for a formula in a sentence
    tag: str | None
    link: int  # counted from 1 through the display
    line: int
    status: Status
    detail: str  # may quote the claims file
    formula: str
    fingerprint: str
    counterexample: Counterexample | None = None
    label: str = ""  # as a claims file would point at it: `3/2` or `@5/1`
    premises: tuple[
        str, ...
    ] = ()  # the labels of the links, and the names of the lets, that it rests on directly
    conditions: tuple[str, ...] = ()  # as LaTeX: declared, written, inherited, or needed for it to be defined
    statement: tuple[str, ...] = ()  # what was judged, as lines of LaTeX
    is_doubted: bool = False  # unchecked, but a mismatch was seen
    rule: str = ""  # of its line in the claims: given, suppose, define, identity, from or skip; or discharged
    words: str = ""  # that line's free words, which no reviewer may see
    added: tuple[str, ...] = ()  # as LaTeX: the conditions and clauses that begin at this link
    reasons: tuple[Reason, ...] = ()  # its detail as values, which can be worded in any language
    theorems: tuple[str, ...] = ()  # the codes of those that the check relied on
    is_inline: bool = False

    @property
    def is_worded(self) -> bool:
        """Its formula is not the document's own: a `claim` gives it for what a sentence says."""
        return self.is_inline and not re.match(r"L\d+/", self.label)


def unchecked(link: RawLink, why: str) -> Link:
    """One that no line of claims speaks of."""
    place = (
        (0, None, int(link.label.rpartition("/")[2]))
        if link.is_inline
        else (link.display, link.tag, link.number)
    )
    return Link(
        *place,
        link.line,
        "unchecked",
        why,
        link.formula,
        link.fingerprint,
        label=link.label,
        is_inline=link.is_inline,
    )


@dataclass(frozen=True)
class Problem:
    """A claims line that could not be used, or a hint (which has no line)."""

    line: int | None
    message: str


@dataclass(frozen=True)
class Premise:
    """A `let` of the claims file."""

    name: str
    formula: str
    line: int


@dataclass(frozen=True)
class Support:
    """What the conclusion rests on that no machine has confirmed."""

    stated: bool = False  # whether the claims name a conclusion at all
    links: tuple[Link, ...] = ()  # assumed, unchecked or refuted
    lets: tuple[Premise, ...] = ()
    uses_solves: bool = False  # some step was shown to be a solution, not the only one
    ends: tuple[str, ...] = ()  # the labels of the conclusion's own links


@dataclass(frozen=True)
class Granted:
    """What the claims take for granted, and no display shows. The formulas are LaTeX."""

    lets: tuple[Premise, ...] = ()  # those that a confirmed step uses
    values: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    setups: tuple[str, ...] = ()  # the theories' own lines, such as a metric, as they are written


@dataclass(frozen=True)
class Conclusion:
    """The chain is every link that the conclusion rests on, back to what is taken on trust."""

    chain: Chain = "unstated"
    breaks: tuple[
        str, ...
    ] = ()  # the labels of the links that break it; ANNOUNCED for the `CONCLUSION:` line
    fault: str = ""  # a formula of that line which the named displays do not give, as LaTeX


@dataclass(frozen=True)
class CheckReport:
    links: tuple[Link, ...]
    problems: tuple[Problem, ...] = ()
    rests_on: Support = Support()
    conclusion: Conclusion = Conclusion()
    certificates: tuple[str, ...] = ()  # the lines of a certificate file
    granted: Granted = Granted()
    inline: tuple[Link, ...] = ()  # of the formulas in sentences

    @property
    def steps(self) -> tuple[Link, ...]:
        """The findings: each link of a display, and each in a sentence that the claims speak of."""
        mentioned = [link for link in self.inline if link.rule]
        return (
            tuple(sorted((*self.links, *mentioned), key=lambda link: link.line)) if mentioned else self.links
        )

    @property
    def counts(self) -> dict[Status, int]:
        return {status: sum(link.status == status for link in self.steps) for status in STATUSES}

    @property
    def reached(self) -> set[str]:
        """The labels of the links, and the names of the lets, that the conclusion rests on."""
        premises = {link.label: link.premises for link in self.steps}
        found, waiting = set(), list(self.rests_on.ends)
        while waiting:
            if (label := waiting.pop()) not in found:
                found.add(label)
                waiting += premises.get(label, ())
        return found

    @property
    def certificate_file(self) -> str:
        return "".join(f"{line}\n" for line in self.certificates)

    def as_data(self) -> dict[str, Any]:
        """For JSON. The certificates have a file of their own."""
        data = asdict(replace(self, certificates=()))
        del data["certificates"]
        return data

    @property
    def refuted(self) -> tuple[Link, ...]:
        return tuple(link for link in self.steps if link.status == "refuted")
