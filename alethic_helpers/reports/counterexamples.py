"""A reviewer's counterexample with the statement in formulas: as claims for the checker, and its outcome in words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.models.base import Language
from alethic_helpers.models.evidence import Refutation
from alethic_helpers.notation.claim_lines import is_declaration
from alethic_helpers.reports.evidence import flat, reason_of
from alethic_helpers.words import phrase

DOCUMENT = "The statement.\n"  # the claims state all formulas themselves, at its one line
_BLOCK = re.compile(r"(?ms)^[ \t]*```+ ?counterexample[ \t]*\n(.*?)^[ \t]*```+[ \t]*$")
_ROLES = {"at": "given", "if": "given", "then": "follows"}


@dataclass(frozen=True)
class Outcome:
    words: str
    witness: list[tuple[str, str]] = field(default_factory=list)
    fault: Refutation | None = None  # it is no counterexample


def without_block(text: str) -> str:
    return _BLOCK.sub("", text).strip()


def claims_of(review: str) -> str:
    """Empty if there is no block. A line that is neither a declaration nor begins with a role is a fault for the checker."""
    block = _BLOCK.search(review)
    lines = [line.strip() for line in block[1].split("\n")] if block else []
    found = [
        line if is_declaration(line) else "?" for line in lines if line and line.split()[0] not in _ROLES
    ]
    for role, rule in _ROLES.items():
        for at, formula in enumerate(line[len(role) :] for line in lines if line.split()[:1] == [role]):
            found += [f"claim {role}{at} at L1 : {formula}", f"{role}{at} : {rule}"]
    return "\n".join(found)


def outcome(report: CheckReport, language: Language) -> Outcome:
    hypotheses, conclusions = (
        [one for one in report.inline if one.label.startswith(role)] for role in ("if", "then")
    )
    unconfirmed = phrase("counterexample_unstated", language)
    if report.problems or not conclusions:
        return Outcome(unconfirmed)
    if broken := next((one for one in conclusions if one.counterexample), None):
        assert broken.counterexample
        met = [f"${flat(one)}$" for one in (*report.granted.conditions, *(one.formula for one in hypotheses))]
        said = phrase(
            "counterexample_confirmed",
            language,
            hypotheses=phrase("page.comma", language).join(met)
            or phrase("counterexample_declared", language),
            conclusion=f"${flat(broken.formula)}$",
            witness=reason_of(broken, language),
        )
        return Outcome(said, list(broken.counterexample.point))
    if not all(one.status in ("proved", "tested") for one in conclusions):
        return Outcome(unconfirmed)
    first = conclusions[0]
    where, why = (phrase(f"counterexample_{key}", language) for key in ("conclusion", "holds"))
    return Outcome(
        unconfirmed,
        fault=Refutation(
            fingerprint=first.fingerprint, where=where, formula=flat(first.formula), counterexample=why
        ),
    )
