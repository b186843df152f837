"""Checks the current folder's sessions against the published schemas."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from alethic_helpers import pack
from alethic_helpers.driver.steps import step_of, was_altered
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.installer.findings import Finding
from alethic_helpers.sessions.session import LOG, SOLUTION, Session
from alethic_helpers.sessions.store import all_sessions
from alethic_helpers.sessions.views import INDEX


def examine_sessions() -> Iterator[Finding]:
    sessions = all_sessions()
    faults = [list(_faults_of(session)) for session in sessions]
    sound = faults.count([])
    for index in sorted({session.folder.parent / INDEX for session in sessions}):
        if index.exists():
            faults.append(list(_faults_in(index, "index-line")))
    for fault in (fault for found in faults for fault in found):
        yield Finding("sessions", "problem", fault)
    summary = f"{sound} of {len(sessions)} sessions in this folder are sound."
    yield Finding(
        "sessions",
        "ok" if sound == len(sessions) else "note",
        summary if sessions else "None in this folder.",
    )


def _faults_of(session: Session) -> Iterator[str]:
    yield from _faults_in(session.folder / "session.json", "session")
    yield from _faults_in(session.folder / LOG, "event")
    for card in sorted(session.worklog.glob("tasks/*/task.json")):
        yield from _faults_in(card, "task")
    try:
        if fault := _fault(step_of(session).model_dump_json().encode(), "step"):
            yield f"The step of {session.folder} {fault}"
        if was_altered(session):
            yield f"{session.folder / SOLUTION} was altered: it is no longer the text that was reviewed."
    except (AlethicError, OSError) as error:
        yield str(error)


def _faults_in(path: Path, schema: str) -> Iterator[str]:
    """The first only: one bad line is often followed by many."""
    try:
        data = path.read_bytes()
    except OSError as error:
        yield f"{path} cannot be read ({error.strerror})."
        return
    is_log = path.suffix == ".jsonl"
    # A last line with no line end was torn by a kill, and the next write cuts it off.
    for number, record in enumerate(data.split(b"\n")[:-1] if is_log else [data], 1):
        if fault := _fault(record, schema):
            yield f"{path}{f', line {number},' if is_log else ''} {fault}"
            return


def _fault(record: bytes, schema: str) -> str | None:
    try:
        error = best_match(_validator(schema).iter_errors(json.loads(record)))
    except (ValueError, RecursionError):
        return "is not JSON."
    return f"does not fit the {schema} schema at {error.json_path}: {error.message[-200:]}" if error else None


@functools.cache
def _validator(schema: str) -> Draft202012Validator:
    return Draft202012Validator(
        json.loads((pack.bundled() / "schemas" / f"{schema}.schema.json").read_bytes())
    )
