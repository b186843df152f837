"""An author's run of `check` on its own draft. What it refutes is noted, so that it cannot slip away."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.models.evidence import Checked, Evidence
from alethic_helpers.models.task import REFUTED_LOG, Task
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import Session


def task_folder_of(source: str) -> Path | None:
    """The folder of the task whose draft this is, if it is one."""
    draft = Path(source).resolve()
    with suppress(OSError, ValueError):
        task = Task.model_validate_json(draft.with_name("task.json").read_bytes())
        if task.checks and Path(task.checks[0]).resolve() == draft:
            return draft.parent
    return None


def note_refuted(folder: Path, text: str, claims: str, report: CheckReport) -> None:
    from alethic_helpers.driver.checking import _conditions, locator

    locate = locator(Session(folder.parents[2]), text, report)
    refuted = [locate.refutation(link) for link in report.refuted]
    run = Checked(evidence=Evidence(), refuted=refuted, conditions=_conditions(claims))
    with files.locked(folder / ".lock"):
        files.append_line(folder / REFUTED_LOG, run.model_dump_json(exclude_defaults=True))
