"""An author's run of `check` on its own draft. What it refutes is noted, so that it cannot slip away."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from alethic_helpers.checker.report import CheckReport, Problem
from alethic_helpers.driver.checking import conditions_digest, locator
from alethic_helpers.errors import AlethicError
from alethic_helpers.long_work.claims import joined
from alethic_helpers.models.evidence import Checked, Evidence
from alethic_helpers.models.task import REFUTED_LOG, Task
from alethic_helpers.notation.equations import Equations
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import Session

Checker = Callable[[str, str], CheckReport]


def task_folder_of(source: str) -> Path | None:
    """The folder of the task whose draft this is, if it is one."""
    draft = Path(source).resolve()
    with suppress(OSError, ValueError):
        task = Task.model_validate_json(draft.with_name("task.json").read_bytes())
        if task.checks and Path(task.checks[0]).resolve() == draft:
            return draft.parent
    return None


def check_own(folder: Path, text: str, claims: str, check: Checker) -> CheckReport:
    """Checks just as the session will."""
    session = Session(folder.parents[2])
    if session.journal.started.plan:
        text, report = _check_part(session, text, claims, check)
    else:
        report = check(text, claims)
    if report.refuted:
        locate = locator(session, text, report)
        refuted = [locate.refutation(link) for link in report.refuted]
        run = Checked(evidence=Evidence(), refuted=refuted, conditions=conditions_digest(claims))
        with files.locked(folder / ".lock"):
            files.append_line(folder / REFUTED_LOG, run.model_dump_json(exclude_defaults=True))
    return report


def _check_part(session: Session, text: str, claims: str, check: Checker) -> tuple[str, CheckReport]:
    """A part's steps may rest on other parts, so it is checked within the whole, which is returned too."""
    started, shared = session.journal.started, session.journal.standing.shared_claims
    assert started.plan
    assert started.work
    part = next((part for part in started.plan.parts if session.frozen(part.text) == text), None)
    if part is None:
        raise AlethicError("altered_session", "This part was changed. Restore it, and check again.")
    whole = session.frozen(started.work)
    equations = Equations(whole)
    displays = equations.within(part.first, part.last)
    claims = joined(equations, session.frozen(shared) if shared else "", [(displays, claims)])
    report, lines = check(whole, claims), claims.split("\n")
    # The lines of the joined claims are not those of the annotator's file, so each is quoted.
    problems = [
        Problem(None, f"{lines[each.line - 1]}: {each.message}.") for each in report.problems if each.line
    ]
    return whole, CheckReport(
        tuple(link for link in report.links if link.display in displays), tuple(problems)
    )
