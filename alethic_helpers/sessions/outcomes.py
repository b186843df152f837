"""Reads what a role left behind, freezes it, and publishes it in `worklog/`."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.models.evidence import Checked
from alethic_helpers.models.journal import TaskRecord
from alethic_helpers.models.task import REFUTED_LOG, SCRIPT_LOG, Outcome
from alethic_helpers.models.verdict import Fidelity
from alethic_helpers.replies import drafts
from alethic_helpers.sessions import files
from alethic_helpers.sessions.briefs import inputs_of, was_changed
from alethic_helpers.sessions.session import Session
from alethic_helpers.textfiles import MAX_OUTPUT, decode_reply, read_bytes


def collect(session: Session, task: TaskRecord, *, failed: bool) -> Outcome:
    folder = session.task_folder(task)
    main = next(iter(task.order.outputs))
    outcome, texts = Outcome(), {}
    for name, published in task.order.outputs.items():
        try:
            text = _read_output(folder / name)
        except AlethicError as error:
            if error.code == "file_error":  # our trouble, not the role's: the call can be repeated
                raise
            if name == main:
                outcome.failure = error.message.partition(". ")[0]
                if task.order.role == "fidelity" and error.code != "no_output":
                    outcome.fidelity = Fidelity()
            continue
        texts[name] = text
        outcome.files[name] = session.freeze(text)
        session.publish(published, outcome.files[name])

    if failed:
        outcome.failure = "the sub-agent failed"
    for path, digest in inputs_of(session, task).items():
        # A report counts only for the text that was handed over.
        if not files.holds(path, session.frozen(digest).encode()):
            outcome.failure = f"its input {path.name} was changed while it ran"
    if was_changed(folder):
        outcome.failure = "its brief was changed while it ran"
    if main in texts:
        _interpret(task, texts[main], texts.get("strategy.md") or texts.get("changelog.md", ""), outcome)
        if (outcome.verdict or outcome.review) and session.journal.started.rules > 1:
            _doubt(texts[main], outcome)
    if (folder / SCRIPT_LOG).is_file():
        outcome.scripts_run = len(re.findall(rb"(?m)^ok ", (folder / SCRIPT_LOG).read_bytes()))
    try:
        outcome.own_checks = _own_checks(session, task)
    except ValueError:
        outcome.failure = "the record of its own checks was changed while it ran"
    return outcome


def _own_checks(session: Session, task: TaskRecord) -> list[Checked]:
    """Those of its earlier attempts too. A last line with no end was torn by a kill."""
    attempts = (dataclasses.replace(task, attempt=attempt) for attempt in range(1, task.attempt + 1))
    logs = (session.task_folder(attempt) / REFUTED_LOG for attempt in attempts)
    runs = (run for log in logs if log.is_file() for run in log.read_bytes().split(b"\n")[:-1])
    return [Checked.model_validate_json(run) for run in dict.fromkeys(runs)]


def _doubt(text: str, outcome: Outcome) -> None:
    from alethic_helpers.replies import doubts

    if outcome.review:
        outcome.review = doubts.doubted_review(outcome.review)
    elif doubts.is_cut_off(text):
        outcome.verdict, outcome.failure = None, "its report was cut off before its ISSUES"
    elif outcome.verdict:
        outcome.verdict = doubts.doubted_verdict(outcome.verdict)


def _read_output(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        raise AlethicError("no_output", "no output was written")
    text = decode_reply(read_bytes(path, MAX_OUTPUT, "its output"), "its output")
    if not text.strip():
        raise AlethicError("no_output", "its output is empty")
    return text


def _interpret(task: TaskRecord, text: str, note: str, outcome: Outcome) -> None:
    role = task.order.role
    if role == "fidelity":
        from alethic_helpers.replies.reviews import parse_fidelity

        # Even a failed call may have written an objection; it cannot have passed the book.
        fidelity = parse_fidelity(text)
        outcome.fidelity = (
            Fidelity() if outcome.failure and fidelity.fidelity != "MAJOR_ALTERATION" else fidelity
        )
    elif outcome.failure:
        return
    elif role in ("generator", "reviser"):
        outcome.summary = drafts.summary_of(note)
        if not drafts.has_conclusion(text):
            outcome.failure = "the draft has no CONCLUSION: line"
    elif role == "verifier":
        from alethic_helpers.replies.verdicts import parse_verdict

        verdict = parse_verdict(text)
        # The verdict is logged again with each decision; the whole report stays in its file.
        issues = [drafts.one_line(issue, 1500) for issue in verdict.issues[:30]]
        outcome.verdict = dataclasses.replace(
            verdict, issues=issues, reason=verdict.reason[:8000], stands=verdict.stands[:4000]
        )
    elif role == "reviewer":
        from alethic_helpers.replies.reviews import parse_review

        outcome.review = parse_review(text)
    elif role == "planner":
        outcome.sections = drafts.section_count(text)
        technique = re.search(r"(?i)primary technique[*_ ]*[:：][*_ ]*(.+)", text)
        stated = re.search(r"(?i)pedagogy insertions[*_ ]*[:：][*_ ]*(\d{1,3})", text)
        pedagogy = stated[1] if stated else len(re.findall(r"(?im)^\W*pedagogy\b", text))
        kind = drafts.one_line(technique[1], 80) if technique else "technique not stated"
        outcome.summary = f"Plan: {outcome.sections} sections, {kind}, {pedagogy} pedagogy insertions"
    elif role == "writer":
        title = re.search(r"(?m)^##+ +(?:\d+\. )?(.+)", text)
        name = drafts.one_line(title[1], 80) if title else "untitled"
        environments = len(re.findall(r"(?m)^(?:> )?\*\*[^*\n]{2,40}[.。]\*\*", text))
        outcome.summary = f"{name}, {drafts.count_displays(text)} equations, {environments} environments"
    elif role == "beautifier":
        sections = len(re.findall(r"(?m)^## ", text))
        outcome.summary = f"Formatted: {sections} sections, {drafts.count_displays(text)} equations"
