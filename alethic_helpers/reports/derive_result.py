"""The result of a derivation."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Ended
from alethic_helpers.models.standing import Standing
from alethic_helpers.parsing.verdicts import critique_of
from alethic_helpers.reports.progress import figure, shown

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
    if standing.ending in ("unsolved", "stopped"):
        confidence += " (not independently verified)"
    facts = [
        f"**Confidence:** {confidence}",
        f"**Iterations:** {standing.iteration} of {config.max_iterations}",
        f"**Revisions:** {standing.revisions}",
        f"**API calls:** {ended.task_calls}",
    ]
    if standing.fidelity:
        facts.append(_format_line(standing))
    facts.append(f"**Session:**  `{session}`")
    if best:
        facts.append(f"**Output:**   `{session}output.md`")
    facts.append(f"**Worklog:**  `{session}worklog/`")

    blocks = [f"## Result: {TITLES[standing.ending or 'stopped']}", "\n".join(facts)]
    blocks += [f"> **Note:** {note}" for note in _notes(config, standing)]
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
    header += _notes(config, standing)
    if standing.fidelity:
        header.append(_format_line(standing))

    blocks = ["\n>\n".join(f"> {line}" for line in header)]
    if standing.ending == "false_premise" and verdict:
        for title, text in (("Reason", verdict.reason), ("The verifier's critique", critique_of(report))):
            if text:
                blocks.append(f"## {title}\n\n{text}")
        blocks.append("---\n\n## The draft that was reviewed")
    blocks.append(body.strip())
    if verdict and verdict.issues and standing.ending in ("unsolved", "stopped"):
        issues = "\n".join(f"- {issue}" for issue in verdict.issues)
        blocks.append(f"---\n\n### Outstanding Issues (from verification)\n\n{issues}")
    return "\n\n".join(blocks) + "\n"


def _format_line(standing: Standing) -> str:
    fidelity = "unchecked" if standing.fidelity == "UNCHECKED" else standing.fidelity
    return f"**Format:** Textbook-style (fidelity: {fidelity})"


def _notes(config: DeriveConfig, standing: Standing) -> list[str]:
    if not standing.best:
        return []
    verdict = standing.best.verdict
    if verdict is None:
        return [
            "This derivation was not approved: no verifier gave a readable verdict on it. Review carefully."
        ]
    notes = []
    if standing.ending == "false_premise":
        notes.append(
            "The verifier found the problem's premise false or ill-posed. That is a finding, not a failure."
        )
        if standing.disputed:
            notes.append(
                "Another verifier accepted another candidate. Read both in `worklog/` before you rely on either."
            )
    elif standing.ending != "solved":
        opening = "The session was stopped before this derivation was approved."
        if standing.ending == "unsolved":
            opening = "This derivation was not approved by the independent verifier."
        notes.append(
            f"{opening} Its verdict was `{verdict.verdict}`, with confidence {figure(verdict.confidence)} in that "
            f"verdict; approval needs `correct` at {figure(config.confidence_threshold)}. Review carefully."
        )
    if not standing.best.computed:
        notes.append("The verifier did not compute: its verdict rests on reading alone, with no script run.")
    return notes
