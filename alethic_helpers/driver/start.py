"""From the user's text to a session on disk."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from alethic_helpers import pack
from alethic_helpers.arguments.skill_flags import language_of, parse_arguments
from alethic_helpers.driver.advance import advance
from alethic_helpers.errors import AlethicError
from alethic_helpers.models.base import RULES, Language, Skill
from alethic_helpers.models.config import CheckConfig, DeriveConfig, ProofConfig, Request
from alethic_helpers.models.event import Started
from alethic_helpers.models.step import Step
from alethic_helpers.renaming import rename
from alethic_helpers.reports import progress
from alethic_helpers.sessions import files, references, store
from alethic_helpers.sessions.session import LOG, Session, now, serialised
from alethic_helpers.sessions.templates import fenced
from alethic_helpers.textfiles import MAX_PROBLEM, decode, read_bytes, read_text, too_large

if TYPE_CHECKING:
    from alethic_helpers.sessions.work import Work

MAX_REQUEST = MAX_PROBLEM + 65536  # with room for flags
# Kept once, with alethic-derive. Another skill borrows those that it does not have itself.
SHARED_PROMPTS = (
    "claims.md",
    "evidence.md",
    "spawn.md",
    "earlier.md",
    "focus-statement.md",
    "focus-unchecked.md",
    "focus-limits.md",
)


def read_request(skill: Skill, source: str) -> Request:
    """`source` is a file, or `-`, that holds what followed the slash command."""
    return parse_request(skill, read_bytes(source, MAX_REQUEST, "The request"))


def parse_request(skill: Skill, data: bytes) -> Request:
    """Also reads the problem that `--file` names."""
    if len(data) > MAX_REQUEST:
        raise too_large("The request", MAX_REQUEST)
    request = parse_arguments(skill, decode(data, "The request"))
    if request.config.file:
        path = _user_path(request.config.file)
        request.problem = read_text(path, MAX_PROBLEM, "The problem file").strip()
        if not request.problem:
            raise AlethicError("no_problem", f"The problem file ({path}) is empty. State the problem in it.")
    elif len(request.problem.encode()) > MAX_PROBLEM:
        raise too_large("The problem", MAX_PROBLEM)
    return request


def start(skill: Skill, request: Request) -> Step:
    config = request.config
    work = _read_work(request, config) if isinstance(config, CheckConfig) else None
    shared = {"problem.md": fenced("problem_statement", request.problem) + "\n"} if request.problem else {}
    if isinstance(config, DeriveConfig | CheckConfig) and (conventions := _conventions(config)):
        shared["conventions.md"] = conventions
    earlier = None
    if not isinstance(config, CheckConfig) and config.builds_on is not None:
        from alethic_helpers.driver.follow_up import taken_over

        earlier, texts = taken_over(config.builds_on)
        shared |= texts
    found = references.gather(config.references if isinstance(config, ProofConfig) else [])
    language = language_of(request.problem or (work.sample if work else ""))
    problem = request.problem or (
        f"Check {Path(config.work).name}" if isinstance(config, CheckConfig) else ""
    )
    folder, warning = store.writable_store()

    # Built under a hidden name and then renamed, so that no half-made session is ever seen.
    staging = Session(folder / f".{os.urandom(6).hex()}.tmp")
    try:
        _copy_prompts(skill, language, staging.folder / "prompts")
        copies = references.copy_into(staging.folder, found)
        for name, data in work.files.items() if work else ():
            copies.append(f"references/1/{name}")
            files.replace(staging.folder / copies[-1], data, durable=True)
        for name, text in shared.items():
            files.replace(staging.folder / name, text)
        started = Started(
            rules=RULES,
            at=now(),
            session_id="",
            skill=skill,
            language=language,
            problem=problem,
            preset=request.preset,
            config=config,
            warnings=[
                *request.warnings,
                *progress.skipped(found.skipped, language),
                *filter(None, [warning]),
            ],
            shared={name: staging.freeze(text) for name, text in shared.items()},
            references=copies,
            earlier=earlier,
            work=staging.freeze(work.text or "") if work else None,
        )
        if work:
            from alethic_helpers.driver.plan import add_plan

            add_plan(staging, started, work.unresolved)
        staging.worklog.mkdir()
        with files.locked(folder / ".lock"):
            while not started.session_id or (folder / started.session_id).exists():
                started.session_id = store.new_id(problem)
            files.append_line(staging.folder / LOG, serialised(started))
            rename(staging.folder, folder / started.session_id)
    finally:
        shutil.rmtree(staging.folder, ignore_errors=True)

    session = Session((folder / started.session_id).resolve())
    with session.locked():
        return advance(session, progress.banner(started, session.folder))


def _user_path(name: str) -> Path:
    return Path(os.path.expanduser(name)).absolute()


def _read_work(request: Request, config: CheckConfig) -> Work:
    from alethic_helpers.sessions.work import read_work

    # `my notes.md`, unquoted, was split into a file and a problem; and Claude Code puts `@` before a file.
    words = [config.work, *request.problem.split(" ", 20)]
    names = ((" ".join(words[:count]), count) for count in range(1, len(words) + 1))
    for name, count in names:
        if found := next(
            (way for way in (name, name.removeprefix("@")) if os.path.isfile(_user_path(way))), None
        ):
            config.work, request.problem = found, " ".join(words[count:]).strip()
            break
    work = read_work(_user_path(config.work), config.main)
    config.transcribe, config.has_text = work.transcribe, work.text is not None
    request.warnings += work.unread
    config.unread = work.unread
    return work


def _conventions(config: DeriveConfig | CheckConfig) -> str | None:
    usual = Path(store.FOLDER, "conventions.md")
    if config.conventions is None and os.path.isfile(usual):
        config.conventions = usual.as_posix()
    if config.conventions is None:
        return None
    text = read_text(_user_path(config.conventions), MAX_PROBLEM, "The conventions file")
    return text if text.strip() else None


def _copy_prompts(skill: Skill, language: Language, target: Path) -> None:
    """A session keeps the prompts it began with. Of `prover.en.md` and `prover.zh.md` it takes one."""
    skills = (pack.installed() or pack.bundled()) / "skills"
    sources = {name: skills / "alethic-derive" / "prompts" / name for name in SHARED_PROMPTS}
    for path in (skills / skill / "prompts").iterdir():
        if path.suffixes in ([".md"], [f".{language}", ".md"]):
            sources[f"{path.name.partition('.')[0]}.md"] = path
    sources |= {f"theory-{path.name}": path for path in (skills / "alethic-derive" / "theories").glob("*.md")}
    for name, path in sources.items():
        files.replace(target / name, path.read_bytes(), durable=True)
