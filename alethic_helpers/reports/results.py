"""How a finished session is presented: the block shown in the chat, and `output.md`."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.models.config import DeriveConfig
from alethic_helpers.models.event import Ended, Started
from alethic_helpers.reports import derive_result, proof_result


def result_text(started: Started, ended: Ended, folder: Path) -> str:
    if isinstance(started.config, DeriveConfig):
        return derive_result.result_text(started.config, ended, folder)
    return proof_result.result_text(started.config, started.language, ended, folder)


def output_document(started: Started, ended: Ended, body: str, report: str) -> str:
    """Opens with the status, so that a copy that travels alone cannot pass for more than it is."""
    if isinstance(started.config, DeriveConfig):
        return derive_result.output_document(started.config, ended, body, report)
    return proof_result.output_document(started.config, started.language, ended, body)
