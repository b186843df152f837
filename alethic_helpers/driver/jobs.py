"""The work that a flow asks of the helper itself. Results are logged, so a replay never repeats it."""

from __future__ import annotations

from alethic_helpers.models.event import Job, JobResult
from alethic_helpers.parsing.drafts import closing_context
from alethic_helpers.sessions.session import Session


def do_job(session: Session, job: Job) -> JobResult:
    texts = [session.frozen(digest) for digest in job.texts]
    if job.kind == "assemble":
        return JobResult(text=session.freeze("\n\n".join(text.strip() for text in texts) + "\n"))
    return JobResult(text=session.freeze(closing_context(texts[0])))
