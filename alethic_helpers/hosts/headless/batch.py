"""`batch`: a session for each problem of a set, and a table of them all."""

from __future__ import annotations

import asyncio
import dataclasses
import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.arguments.skill_flags import parse_arguments
from alethic_helpers.datasets.problem_sets import Problem
from alethic_helpers.datasets.sheets import MAX_FILE
from alethic_helpers.driver.start import start
from alethic_helpers.driver.steps import step_of
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.headless.costs import spent_on
from alethic_helpers.hosts.headless.ledger import Ledger, keys_of, open_ledger
from alethic_helpers.hosts.headless.runner import Runner
from alethic_helpers.hosts.headless.tasks import check_flags, request_of
from alethic_helpers.models.base import Skill
from alethic_helpers.models.config import CheckConfig
from alethic_helpers.models.step import Step
from alethic_helpers.reports import check_result
from alethic_helpers.reports.batch_table import Line, write_csv, write_page
from alethic_helpers.sources.tex import main_file
from alethic_helpers.textfiles import read_bytes

TABLE = "results.csv"
PAGE = "index.html"
UNFINISHED = ("paused", "waiting")


@dataclass(frozen=True)
class Summary:
    statuses: dict[str, int]
    cost_usd: float  # of every session in the table, whichever command paid for it
    table: str
    page: str


class Batch:
    def __init__(self, skill: Skill, problems: Sequence[Problem], flags: str, runner: Runner) -> None:
        self.skill = skill
        self.runner = runner
        self.flags = flags
        self.rows = dict(zip(keys_of(map(self._identity, problems)), problems, strict=True))
        self.errors = {key: problem.error for key, problem in self.rows.items() if problem.error}

    def run(self, folder: Path, title: str) -> Summary:
        """The table is written however the work ends."""
        with open_ledger(folder) as ledger:
            try:
                self.runner.run(self.runner.each(self.rows, lambda key: self._solve(key, ledger)))
            finally:
                summary = self._write(folder, title, ledger)
        return summary

    def _flags_of(self, problem: Problem) -> str:
        """A row's own come last, and so win."""
        return f"{self.flags} {problem.flags}".strip()

    def _text_of(self, problem: Problem) -> str:
        """After `--`, nothing in a problem is taken for a flag. A file to check comes before it."""
        separator = " " if self.skill == "alethic-check" else " -- "
        return self._flags_of(problem) + separator + problem.text

    def _identity(self, problem: Problem) -> list[str]:
        identity = [self.skill, *self._flags_of(problem).split(), problem.text]
        if not problem.error and (
            work := self._work_of(problem)
        ):  # work that was handed in again is checked again
            path = Path(os.path.expanduser(work))
            with suppress(AlethicError):
                identity.append(hashlib.sha256(read_bytes(path, MAX_FILE, "The work")).hexdigest())
                if path.suffix.lower() in main_file.ENDINGS:
                    identity += list(main_file.read_file(path).files.values())[1:]
        return identity

    def _work_of(self, problem: Problem) -> str:
        if self.skill == "alethic-check":
            with suppress(AlethicError):
                config = parse_arguments(self.skill, self._text_of(problem)).config
                assert isinstance(config, CheckConfig)
                return config.work
        return ""

    def _begin(self, problem: Problem) -> Step:
        check_flags(self.skill, problem.flags)
        return start(self.skill, request_of(self.skill, self._text_of(problem)))

    async def _solve(self, key: str, ledger: Ledger) -> None:
        problem, watcher = self.rows[key], self.runner.watcher
        try:
            if problem.error:
                raise AlethicError("bad_row", problem.error)
            step = await asyncio.to_thread(ledger.step, key, lambda: self._begin(problem))
            if step.state == "done":
                return watcher.problem_ended(None)
            step = await self.runner.drive(step)
        except AlethicError as error:
            self.errors[key] = error.message
            return watcher.problem_ended(f"{problem.label}: not run. {error.message}")
        watcher.problem_ended(f"{problem.label}: {step.result.status if step.result else 'paused'}")
        return None

    def _write(self, folder: Path, title: str, ledger: Ledger) -> Summary:
        statuses: Counter[str] = Counter()
        cost = 0.0

        def counted() -> Iterator[Line]:
            nonlocal cost
            for key in self.rows:
                line = self._line(key, ledger)
                statuses[line.status] += 1
                cost += line.cost_usd or 0
                yield line

        # Each pass reads the sessions again, so that no more than one is in memory.
        write_csv(folder / TABLE, Line, counted())
        lines = (self._line(key, ledger) for key in self.rows)
        write_page(folder / PAGE, title, statuses, cost, lines, of_works=self.skill == "alethic-check")
        return Summary(
            dict(statuses), round(cost, 6), *(os.path.abspath(folder / name) for name in (TABLE, PAGE))
        )

    def _line(self, key: str, ledger: Ledger) -> Line:
        problem, error = self.rows[key], self.errors.get(key, "")
        line = Line(problem.where, problem.id, problem.text, self._flags_of(problem), "waiting", note=error)
        line.file = self._work_of(problem).removeprefix(os.curdir + os.sep)
        if session := ledger.session(key):
            line.session = str(session.folder)
            line.tokens, line.cost_usd = spent_on(session.folder)
            try:
                result = step_of(session).result
            except AlethicError as damage:
                return dataclasses.replace(line, status="error", note=damage.message)
            line.status, line.calls = result.status if result else "paused", session.journal.task_calls
            line.note = error or " ".join(session.journal.started.warnings)
            if result:
                line.confidence = result.confidence
                line.chain, line.headline = result.chain or "", result.headline
                line.result = result.page or result.output or ""
                started, standing = session.journal.started, session.journal.standing
                if isinstance(started.config, CheckConfig):
                    line.verdict = check_result.brief_title(started.config, started.language, standing)
                    line.first_wrong_step = check_result.first_place(standing)
        return dataclasses.replace(line, status="error") if error else line
