"""The work that a flow asks of the helper itself. Results are logged, so a replay never repeats it."""

from __future__ import annotations

from alethic_helpers.models.event import Job, JobResult
from alethic_helpers.models.standing import Standing
from alethic_helpers.replies.drafts import closing_context, one_line
from alethic_helpers.sessions.session import Session


def do_job(session: Session, job: Job, standing: Standing) -> JobResult:
    texts = [session.frozen(digest) for digest in job.texts]
    if job.kind == "assemble":
        return JobResult(text=session.freeze("\n\n".join(text.strip() for text in texts) + "\n"))
    if job.kind == "context":
        return JobResult(text=session.freeze(closing_context(texts[0])))
    if job.kind == "compare":
        return _compare(*texts)
    if job.kind in ("prose", "book_prose"):
        from alethic_helpers.compare_math.prose import changed_in_book, changed_prose

        changed = (changed_prose if job.kind == "prose" else changed_in_book)(*texts)
        return JobResult(lost=[one_line(passage) for passage in changed])
    if job.kind == "check_parts":
        from alethic_helpers.driver.part_checks import check_parts

        return check_parts(session, texts[0], standing)

    from alethic_helpers.driver import checking

    if job.kind == "counterexample":
        return checking.check_counterexample(session, texts[0])
    return checking.check_draft(session, texts[0], texts[1] if texts[1:] else None, job.watch)


def _compare(original: str, formatted: str) -> JobResult:
    from alethic_helpers.compare_math.compare import compare_math

    try:
        comparison = compare_math(original, formatted)
    except Exception as error:  # what cannot be compared is not delivered
        return JobResult(lost=[one_line(str(error) or type(error).__name__)])
    return JobResult(
        lost=[f"${one_line(formula.latex)}$" for formula in comparison.lost],
        added=sum(1 if origins is None else origins.count(None) for origins in comparison.displays),
    )
