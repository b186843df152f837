"""`bench`: has the reviewers judge each graded proof, and scores them."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from pathlib import Path

from alethic_helpers.datasets.graded_proofs import GradedProof
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.headless import graded
from alethic_helpers.hosts.headless.ledger import keys_of, open_ledger
from alethic_helpers.hosts.headless.runner import Runner
from alethic_helpers.reports.accuracy import Accuracy, Score, accuracy
from alethic_helpers.reports.batch_table import write_csv

SCORES = "scores.csv"


def bench(proofs: Sequence[GradedProof], flags: str, runner: Runner, folder: Path) -> Accuracy:
    """A proof whose session met an error is reported and left out. With any paused, there are no figures."""
    rows = dict(zip(keys_of([*flags.split(), row.problem, row.proof] for row in proofs), proofs, strict=True))
    scores: dict[str, Score | None] = {}

    async def judge(key: str) -> None:
        row = rows[key]
        try:
            step = await asyncio.to_thread(
                ledger.step, key, lambda: graded.begin(row.problem, row.proof, flags)
            )
            is_new = step.state != "done"
            step = await runner.drive(step, lambda step: graded.supply_proof(step, row.proof))
            if not step.result:
                return
            scores[key] = graded.score(Path(step.session), row.id, row.correct)
            line = f"{row.id}: {step.result.status if scores[key] else 'left out. It ended with no review.'}"
        except AlethicError as error:
            scores[key], is_new, line = None, True, f"{row.id}: left out. {error.message}"
        runner.watcher.problem_ended(line if is_new or not scores[key] else None)

    with open_ledger(folder) as ledger:
        runner.run(runner.each(rows, judge))
        if len(scores) < len(rows):
            raise runner.pause(f"{len(scores)} of {len(rows)} proofs are judged; the same command goes on.")
        result = accuracy([score for key in rows if (score := scores[key])])
        write_csv(folder / SCORES, Score, result.scores)
    return result
