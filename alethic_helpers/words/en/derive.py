"""The result of a derivation."""

WORDS = {
    "derive.solved": "SOLVED",
    "derive.unsolved": "UNSOLVED (best effort)",
    "derive.false_premise": "FALSE PREMISE",
    "derive.stopped": "STOPPED (best effort)",
    "derive.result": "## Result: {status}",
    "derive.status": "**Status: {status}**",
    "derive.confidence": "**Confidence:** {confidence}",
    "derive.unverified": " (not independently verified)",
    "derive.facts": "**Iterations:** {used} of {iterations}\n**Revisions:** {revisions}\n**API calls:** {calls}",
    "derive.session": "**Session:**  `{session}`",
    "derive.output": "**Output:**   `{session}output.md`",
    "derive.page": "**Page:**     `{session}output.html`",
    "derive.worklog": "**Worklog:**  `{session}worklog/`",
    "derive.note": "> **Note:** {note}",
    "derive.nothing": "No derivation was produced.",
    "derive.accepted": "An independent verifier accepted this derivation with confidence {confidence}. The text it "
    "accepted is `solution.md` (SHA-256 `{digest}`).",
    "derive.reason": "Reason",
    "derive.repaired": "A repaired statement",
    "derive.critique": "The verifier's critique",
    "derive.reviewed": "The draft that was reviewed",
    "derive.stood": "What stood up",
    "derive.stood_note": "**What stood up:** {text}",
    "derive.issues": "Outstanding Issues (from verification)",
    "derive.format": "**Format:** Textbook-style (fidelity: {fidelity})",
    "derive.steps_stood": "{count} displayed step(s) passed the machine's check; `check` on this session lists them.",
    "derive.none_stood": "No part was confirmed, by a verifier or by machine.",
    "derive.no_verdict": "This derivation was not approved: no verifier gave a readable verdict on it. Review "
    "carefully.",
    "derive.refuted": "This derivation was not approved: the machine refuted a step of it. Review carefully.",
    "derive.premise_false": "The problem's premise was found false or ill-posed. That is a finding, not a failure.",
    "derive.stopped_early": "The session was stopped before this derivation was approved. Its last verdict was "
    "`{verdict}`. Review carefully.",
    "derive.not_approved": "This derivation was not approved by the independent verifier. Its verdict was `{verdict}`, "
    "with confidence {confidence} in that verdict; approval needs `correct` at {threshold}, and "
    "no dissent. Review carefully.",
}
