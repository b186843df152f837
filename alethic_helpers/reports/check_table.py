"""What `check` and `compare-math` print."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, TextIO

from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.report import CheckReport, Conclusion, Link

if TYPE_CHECKING:
    from alethic_helpers.compare_math.compare import Comparison

_FORMULA_WIDTH = 76
_BAR_WIDTH = 30


def check_json(report: CheckReport) -> dict[str, Any]:
    return {**report.as_data(), "counts": report.counts}


def check_text(report: CheckReport) -> str:
    lines = []
    # Without a claims file, the list is there to show each link's label.
    steps = (
        report.steps
        if any(link.rule for link in report.steps)
        else sorted((*report.links, *report.inline), key=lambda link: link.line)
    )
    if steps:
        width = max(4, *(len(link.label) for link in steps))
        lines.append(f"{'LINE':>5}  {'LINK':<{width}}  {'STATUS':<9}  FORMULA")
        for link in steps:
            status = link.status.upper() if link.status == "refuted" else link.status
            lines.append(f"{link.line:>5}  {link.label:<{width}}  {status:<9}  {_shortened(link)}")
            lines += [f"{'':<{width + 22}}{remark}" for remark in _remarks(link)]
        counts = ", ".join(
            f"{sum(link.status == status for link in steps)} {status}" for status in report.counts
        )
        lines += [
            "",
            f"{len(steps)} link{'s' * (len(steps) != 1)}: {counts}.",
            *_unmentioned(report),
            *_chain(report.conclusion),
            *_support(report),
        ]
    lines += [f"Claims, line {p.line}: {p.message}." if p.line else p.message for p in report.problems]
    return "\n".join(lines)


def _unmentioned(report: CheckReport) -> list[str]:
    """Only for claims that do point at sentences."""
    left = [f"  {link.label}  {_shortened(link)}" for link in report.inline if not link.rule]
    return ["The claims do not mention:", *left] if 0 < len(left) < len(report.inline) else []


def _remarks(link: Link) -> list[str]:
    grounds = [f"from {', '.join(link.premises)}"] * bool(link.premises)
    grounds += [f"where {', '.join(link.conditions)}"] * bool(link.conditions)
    is_open = link.status in ("refuted", "unchecked") and link.detail != "no claims file"
    return ["; ".join(grounds)] * bool(grounds) + [link.detail] * is_open


def _chain(conclusion: Conclusion) -> list[str]:
    return {
        "proved": ["The conclusion's chain is proved: each link of it is proved or assumed."],
        "tested": ["The conclusion's chain is tested: each link of it is proved, tested or assumed."],
        "broken": [f"The conclusion's chain is broken at {', '.join(conclusion.breaks)}."]
        + [f"The CONCLUSION line states {conclusion.fault}, which the named displays do not give."]
        * bool(conclusion.fault),
        "unstated": [],
    }[conclusion.chain]


def _shortened(link: Link) -> str:
    is_whole = link.status == "refuted" or len(link.formula) <= _FORMULA_WIDTH
    return link.formula if is_whole else link.formula[: _FORMULA_WIDTH - 3] + "..."


def _support(report: CheckReport) -> list[str]:
    support, declared = report.rests_on, (*report.granted.values, *report.granted.conditions)
    if not support.stated:
        return []
    items = [f"  {link.label} (line {link.line}), {link.status}: {link.detail}" for link in support.links]
    items += [f"  {let.name} (claims, line {let.line}), assumed: {let.formula}" for let in support.lets]
    items += [f"  declared: {', '.join(declared)}"] * bool(declared)
    items += [f"  declared: {'; '.join(report.granted.setups)}"] * bool(report.granted.setups)
    needed = report.reached
    items += [
        f"  {reason(code)}"
        for code in dict.fromkeys(
            code for link in report.steps if link.label in needed for code in link.theorems
        )
    ]
    items += [
        f"  {link.label}, only where {', '.join(link.added)}"
        for link in report.steps
        if link.added and link.label in needed
    ]
    items += ["  a solution that is not shown to be the only one"] * support.uses_solves
    return ["The conclusion rests on:", *items] if items else ["The conclusion rests on no assumption."]


def comparison_text(comparison: Comparison) -> str:
    if comparison.ok:
        return "Every formula of the original is there, unchanged."
    return "\n".join(
        ["Missing or changed:", *(f"  line {lost.line}: {lost.latex}" for lost in comparison.lost)]
    )


class ProgressBar:
    """Appears on a terminal once a check has run for two seconds, and is wiped at the end."""

    def __init__(self, stream: TextIO, delay: float = 2) -> None:
        self.stream = stream
        self.start = time.monotonic() + delay
        self.width = 0

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=self.stream, flush=True)

    def show(self, done: int, total: int) -> None:
        if time.monotonic() >= self.start and self.stream.isatty():
            text = f"Checking [{'#' * (_BAR_WIDTH * done // total):-<{_BAR_WIDTH}}] {done}/{total}"
            self.width = len(text)
            print("\r" + text, end="", file=self.stream, flush=True)
