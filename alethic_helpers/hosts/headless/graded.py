"""A math-proof session whose proof is given, and what its reviewers made of it. Nothing here calls a model.

    step = begin(problem, proof)       # step.spawn holds the first review
    ...                                # do those tasks, then report them:
    step = supply_proof(record.next_step(session, done=ids), proof)
    ...                                # and so on, until step.state is "done"
    score(Path(step.session), id, correct)

A session is made without the grade or the proof's id, so neither can reach a reviewer.
"""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.driver import record
from alethic_helpers.driver.start import start
from alethic_helpers.hosts.headless.costs import spent_on
from alethic_helpers.hosts.headless.tasks import card_of, request_of, session_of
from alethic_helpers.models.config import Request
from alethic_helpers.models.event import Reported
from alethic_helpers.models.step import Step
from alethic_helpers.reports.accuracy import Score
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import LOG, Session


def review_request(problem: str, flags: str = "") -> Request:
    return request_of("math-proof", f"{flags} --yes --max-rounds 1 -- {problem}")


def begin(problem: str, proof: str, flags: str = "") -> Step:
    return supply_proof(start("math-proof", review_request(problem, flags)), proof)


def supply_proof(step: Step, proof: str) -> Step:
    """Stands in for the first prover, and stops the session at a second. Any other step is returned as it is."""
    provers = [spawn for spawn in step.spawn if spawn.role == "prover"]
    if not provers:
        return step
    session = session_of(step)
    if any(task.outcome for task in session.journal.tasks):
        return record.stop(session)
    files.replace(Path(card_of(provers[0]).writes[0]), proof)
    return supply_proof(record.next_step(session, done=[provers[0].id]), proof)


def score(folder: Path, id_: str, correct: bool) -> Score | None:
    """None for a session that has not ended, or that ended before its first review came in."""
    ended = Session(folder).journal.ended
    if not ended:
        return None
    # The journal of a finished session holds only its end, so the reports are read from the log.
    with open(folder / LOG, "rb") as log:
        reports = [
            Reported.model_validate_json(line) for line in log if line.startswith(b'{"type":"reported"')
        ]
    if len(reports) < 2:  # the proof, and its first review
        return None
    first = reports[1].outcome
    review = first.review if first.review and first.review.parsed and not first.failure else None
    return Score(
        id=id_,
        correct=correct,
        first_verdict=review.verdict if review else "unreadable",
        solved=ended.standing.ending == "solved",
        reviews=len(reports) - 1,
        cost_usd=spent_on(folder).cost_usd,
        session=str(folder),
    )
