"""Lays out a task's folder: its inputs, its brief and its `task.json`."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from alethic_helpers import pack
from alethic_helpers.models import earlier
from alethic_helpers.models.config import FAMILIES, family_of
from alethic_helpers.models.journal import TaskRecord
from alethic_helpers.models.step import Spawn
from alethic_helpers.models.task import Order, Task
from alethic_helpers.sessions import files
from alethic_helpers.sessions.session import Session
from alethic_helpers.sessions.templates import render
from alethic_helpers.textfiles import MB, read_reply

# The roles that may run Python and search the web; `agents/` gives the others no such tool.
THINKING_ROLES = ("generator", "verifier", "reviser", "prover", "reviewer")
JUDGING_ROLES = ("verifier", "reviewer", "fidelity")


def inputs_of(session: Session, task: TaskRecord) -> dict[Path, str]:
    """Each frozen text that the task reads, by the place where it reads it."""
    shared = session.journal.started.shared
    inputs = {session.folder / name: digest for name, digest in shared.items() if _may_see(task.order, name)}
    return inputs | {session.task_folder(task) / name: digest for name, digest in task.order.inputs.items()}


def _may_see(order: Order, name: str) -> bool:
    if name == earlier.RESULT:
        return order.role in THINKING_ROLES
    if name in (earlier.SOLUTION, earlier.CLAIMS):  # the claims hold their author's reasons
        return order.role in THINKING_ROLES and order.role not in JUDGING_ROLES
    return order.sees_problem or name != "problem.md"


def issue(session: Session, task: TaskRecord) -> Spawn:
    """Safe to repeat: it runs before the log is told, and a kill may come in between."""
    order, config = task.order, session.journal.started.config
    folder = session.task_folder(task)
    inputs = inputs_of(session, task)
    for path, digest in inputs.items():
        files.refresh(path, session.frozen(digest))
    references = [session.folder / path for path in session.journal.references]
    outputs = [folder / name for name in order.outputs]
    brief = folder / "task.md"

    values = {path.name: path.as_posix() for path in [*inputs, *outputs, brief]} | order.values
    values["references"] = "\n".join(f"- `{path.as_posix()}`" for path in references)
    scratch = folder / "scratch" if order.role in THINKING_ROLES else None
    web = scratch is not None and not config.no_web
    if scratch:
        scratch.mkdir(parents=True, exist_ok=True)
        values["scratch"] = scratch.as_posix()
        values["run_script"] = pack.command("python", (scratch / "check.py").as_posix())
        values["web"] = "yes" if web else ""

    values["claims"] = next((path.as_posix() for path in outputs if path.suffix == ".claims"), "")
    pages = sorted((session.folder / "prompts").glob("theory-*.md")) if values["claims"] else []
    values["theories"] = (session.folder / "prompts").as_posix()
    checks = [folder / name for name in _own_check(order)]
    if checks:
        values["run_check"] = pack.command("check", checks[0].as_posix(), "--claims", checks[1].as_posix())

    templates = list(order.templates)
    if (basis := session.journal.started.earlier) and _may_see(order, earlier.RESULT):
        templates.insert(1, "earlier.md")
        values |= {"earlier_premises": basis.premises, "earlier_assumed": basis.assumed}
    parts = [fill(session, template, values) for template in templates]
    prompt = fill(session, "spawn.md", values)
    text = ("\n\n".join(filter(None, parts)) + "\n").encode()
    files.replace(brief, text)
    card = Task(
        id=task.id,
        role=order.role,
        reads=[str(path) for path in [*inputs, *references, *pages]],
        writes=[str(path) for path in outputs],
        scratch=str(scratch) if scratch else None,
        web=web,
        prompt=prompt,
        checks=[str(path) for path in checks],
        brief_sha256=hashlib.sha256(text).hexdigest(),
        in_host_sandbox=pack.in_host_sandbox(),
    )
    files.replace(folder / "task.json", card.model_dump_json(indent=2) + "\n")
    model = config.verifier_model if order.role in JUDGING_ROLES else config.model
    return Spawn(
        id=task.id,
        role=order.role,
        agent=f"alethic:{order.role}",
        model=model,
        family=family_of(model) or FAMILIES[0],
        description=order.description,
        prompt=prompt,
        brief=str(brief),
    )


def _own_check(order: Order) -> list[str]:
    """The draft and the claims of a role that writes claims."""
    claims = next((name for name in order.outputs if name.endswith(".claims")), None)
    drafts = [name for name in order.outputs if name.endswith(".md")]
    drafts += ["work.md"] if "work.md" in order.inputs else []
    return [drafts[0], claims] if drafts and claims else []


def was_changed(folder: Path) -> bool:
    """Whether a task's brief is no longer the one that was issued. Older sessions kept no record of that."""
    try:
        issued = json.loads((folder / "task.json").read_bytes())["brief_sha256"]
        return issued not in (None, hashlib.sha256((folder / "task.md").read_bytes()).hexdigest())
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return False


def fill(session: Session, template: str, values: dict[str, str]) -> str:
    path = session.folder / "prompts" / template
    return render(read_reply(path, MB, "The prompt template"), values, str(path)).strip()
