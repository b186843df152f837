"""Reads a file of proofs that someone has graded right or wrong."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.datasets.records import Column, Record, RecordReader
from alethic_helpers.errors import AlethicError

COLUMNS = (
    Column("id", "id|name|编号"),
    Column("problem", "problem|question|statement|theorem|题目|问题|命题", required=True),
    Column("proof", "proof|solution|证明", required=True),
    Column("correct", "(is)?correct|正确", required=True),
)
_GRADES = {
    True: r"true|t|yes|y|1([.,]0+)?|correct|right|是|对|正确",
    False: r"false|f|no|n|0([.,]0+)?|incorrect|wrong|否|错|错误",
}


@dataclass(frozen=True)
class GradedProof:
    id: str
    problem: str
    proof: str
    correct: bool


def read_graded_proofs(path: Path) -> tuple[list[GradedProof], list[str]]:
    """The good rows, and a message for each bad one."""
    proofs, errors = [], []
    for record in RecordReader(COLUMNS, f"The file of graded proofs ({path})").read(path):
        try:
            proofs.append(_graded(record))
        except AlethicError as error:
            errors.append(f"{record.where}: {error.message}")
    if not proofs:
        raise AlethicError("no_problem", f"No row of {path} is a graded proof. At {errors[0]}")
    return proofs, errors


def _graded(record: Record) -> GradedProof:
    cells = record.cells
    if record.error:
        raise AlethicError("bad_row", record.error)
    for name in ("problem", "proof"):
        if not cells[name]:
            raise AlethicError("bad_row", f"Its {name} is empty. Fill it in, or remove the row.")
    for correct, pattern in _GRADES.items():
        if re.fullmatch(pattern, cells["correct"].lower()):
            return GradedProof(cells.get("id") or record.where, cells["problem"], cells["proof"], correct)
    raise AlethicError("bad_row", f"Its grade is {cells['correct'][:40]!r}. Write true or false.")
