"""The result of a derivation."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.models.standing import Standing
from alethic_helpers.replies.verdicts import critique_of
from alethic_helpers.reports import evidence
from alethic_helpers.reports.words import figure, phrase, quoted, shown

TITLES = {
    "solved": "SOLVED",
    "unsolved": "UNSOLVED (best effort)",
    "false_premise": "FALSE PREMISE",
    "stopped": "STOPPED (best effort)",
}


def result_text(config: DeriveConfig, ended: Ended, folder: Path) -> str:
    standing, session = ended.standing, shown(folder)
    best = standing.best
    confidence = figure(best.confidence or 0.0 if best else 0.0)
    if best and best.is_vetoed:
        confidence = phrase("no_confidence", "en")
    elif standing.ending in ("unsolved", "stopped"):
        confidence += " (not independently verified)"
    facts = [
        f"**Confidence:** {confidence}",
        f"**Iterations:** {standing.iteration} of {config.max_iterations}",
        f"**Revisions:** {standing.revisions}",
        f"**API calls:** {ended.task_calls}",
    ]
    facts += evidence.facts(standing, config.confirm, "en")
    if standing.fidelity:
        facts.append(_format_line(standing))
    facts.append(f"**Session:**  `{session}`")
    if best:
        facts.append(f"**Output:**   `{session}output.md`")
    if (folder / "output.html").is_file():
        facts.append(f"**Page:**     `{session}output.html`")
    facts.append(f"**Worklog:**  `{session}worklog/`")

    blocks = [f"## Result: {TITLES[standing.ending or 'stopped']}", "\n".join(facts)]
    blocks += [f"> **Note:** {note}" for note in notes(config, standing)]
    return "\n\n".join(blocks if best else [*blocks, "No derivation was produced."])


def output_document(config: DeriveConfig, ended: Ended, body: str, report: str) -> str:
    standing = ended.standing
    assert standing.best
    verdict = standing.best.verdict
    header = [f"**Status: {TITLES[standing.ending or 'stopped']}**"]
    if standing.ending == "solved" and verdict:
        header.append(
            f"An independent verifier accepted this derivation with confidence {figure(verdict.confidence)}. "
            f"The text it accepted is `solution.md` (SHA-256 `{standing.best.text}`)."
        )
    header += evidence.facts(standing, config.confirm, "en") + notes(config, standing)
    if standing.fidelity:
        header.append(_format_line(standing))

    blocks = [quoted(header)]
    if standing.ending == "false_premise" and verdict:
        parts = {
            "Reason": verdict.reason,
            "A repaired statement": verdict.repaired,
            "The verifier's critique": critique_of(report),
        }
        blocks += [f"## {title}\n\n{text}" for title, text in parts.items() if text]
        blocks.append("---\n\n## The draft that was reviewed")
    closing = []
    if verdict and standing.ending in ("unsolved", "stopped"):
        closing.append(f"### What stood up\n\n{what_stood(standing)}")
        if verdict.issues:
            issues = "\n".join(f"- {issue}" for issue in verdict.issues)
            closing.append(f"### Outstanding Issues (from verification)\n\n{issues}")
    closing += evidence.support_section(ended, "en")
    blocks += [body.strip(), *(["---", *closing] if closing else [])]
    return "\n\n".join(blocks) + "\n"


def _format_line(standing: Standing) -> str:
    fidelity = "unchecked" if standing.fidelity == "UNCHECKED" else standing.fidelity
    return f"**Format:** Textbook-style (fidelity: {fidelity})"


def what_stood(standing: Standing) -> str:
    best = standing.best
    assert best
    checked = best.evidence.confirmed if best.evidence else 0
    parts = [best.verdict.stands] if best.verdict and best.verdict.stands else []
    if checked:
        parts.append(
            f"{checked} displayed step(s) passed the machine's check; `check` on this session lists them."
        )
    return "\n\n".join(parts) or "No part was confirmed, by a verifier or by machine."


def notes(config: DeriveConfig, standing: Standing) -> list[str]:
    best = standing.best
    if not best or standing.ending == "solved":
        return evidence.notes(standing, config.confirm, "en")
    if best.verdict is None:
        opening = (
            "This derivation was not approved: no verifier gave a readable verdict on it. Review carefully."
        )
    elif best.is_refuted:
        opening = "This derivation was not approved: the machine refuted a step of it. Review carefully."
    elif standing.ending == "false_premise":
        opening = "The problem's premise was found false or ill-posed. That is a finding, not a failure."
    elif standing.ending == "stopped":
        opening = (
            "The session was stopped before this derivation was approved. "
            f"Its last verdict was `{best.verdict.verdict}`. Review carefully."
        )
    else:
        opening = (
            f"This derivation was not approved by the independent verifier. Its verdict was `{best.verdict.verdict}`, "
            f"with confidence {figure(best.verdict.confidence)} in that verdict; approval needs `correct` at "
            f"{figure(config.confidence_threshold)}, and no dissent. Review carefully."
        )
    return [opening, *evidence.notes(standing, config.confirm, "en")]
