"""`session.json` and `sessions.jsonl`: views of the log, which any later call can make again."""

from __future__ import annotations

import json

from alethic_helpers.models.base import Skill
from alethic_helpers.models.journal import Journal
from alethic_helpers.models.session import Domain, IndexLine, SessionView
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import OUTPUT, Session
from alethic_helpers.sessions.store import is_store

INDEX = "sessions.jsonl"
BEST = "best_solution.md"
DOMAINS: dict[Skill, Domain] = {"alethic-derive": "physics", "math-proof": "math", "alethic-check": "check"}


def session_view(journal: Journal) -> SessionView:
    started, standing, ended = journal.started, journal.standing, journal.ended
    best = standing.best
    confidence = best.confidence if best else None
    return SessionView(
        schema_version=started.schema_version,
        session_id=started.session_id,
        problem=started.problem,
        domain=DOMAINS[started.skill],
        skill=started.skill,
        language=started.language,
        preset=started.preset or "default",
        config=started.config,
        status=standing.ending if ended and standing.ending else "running",
        state=journal.state,
        running=[task.id for task in journal.running],
        current_iteration=standing.iteration,
        task_calls=journal.task_calls,
        best_confidence=confidence if started.skill == "math-proof" else confidence or 0.0,
        best_solution_path=f"worklog/{BEST}" if best else None,
        best_solution_sha256=best.text if best else None,
        best_verification_path=f"worklog/{best.report_path}" if best and best.report_path else None,
        verdict=standing.latest_verdict,
        output_file=OUTPUT if ended and best else None,
        created_at=started.at,
        completed_at=ended.at if ended else None,
    )


def refresh_views(session: Session) -> None:
    view = session_view(session.journal)
    files.refresh(session.folder / "session.json", view.model_dump_json(indent=2) + "\n")
    # A session that was moved out of its store has no index to be in.
    if view.status != "running" and is_store(session.folder.parent):
        fields = view.model_dump(include=set(IndexLine.model_fields))
        _index_once(session, IndexLine(confidence=view.best_confidence, **fields))


def _index_once(session: Session, line: IndexLine) -> None:
    index = session.folder.parent / INDEX
    opening = f'{{"session_id":{json.dumps(line.session_id, ensure_ascii=False)},'.encode()
    with files.locked(index.with_name(".lock")):
        if index.exists():
            with open(index, "rb") as lines:
                if any(old.startswith(opening) and old.endswith(b"\n") for old in lines):
                    return
        files.append_line(index, line.model_dump_json())
