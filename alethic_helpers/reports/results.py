"""How a finished session is presented: the block shown in the chat, and `output.md`."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers.checker.report import CheckReport
from alethic_helpers.models.config import CheckConfig, DeriveConfig, ProofConfig
from alethic_helpers.models.event import Ended, Started
from alethic_helpers.models.standing import Standing
from alethic_helpers.reports import check_result, derive_result, parts_result, proof_result


def result_text(started: Started, ended: Ended, folder: Path) -> str:
    if isinstance(started.config, DeriveConfig):
        return derive_result.result_text(started.config, started.language, ended, folder)
    if isinstance(started.config, ProofConfig):
        return proof_result.result_text(started.config, started.language, ended, folder)
    return check_result.result_text(as_read(started, ended.standing), started.language, ended, folder)


def output_document(started: Started, ended: Ended, body: str, report: str) -> str:
    """Opens with the status, so that a copy that travels alone cannot pass for more than it is."""
    if isinstance(started.config, DeriveConfig):
        return derive_result.output_document(started.config, started.language, ended, body, report)
    if isinstance(started.config, ProofConfig):
        return proof_result.output_document(started.config, started.language, ended, body)
    config = as_read(started, ended.standing)
    return check_result.output_document(config, started.language, ended, parts(started, ended.standing))


def as_read(started: Started, standing: Standing) -> CheckConfig:
    """A check's settings, with all that was not read in the end."""
    assert isinstance(started.config, CheckConfig)
    if not started.plan:
        return started.config
    return parts_result.with_unread(started.config, started.language, started.plan, standing)


def parts(started: Started, standing: Standing) -> list[str]:
    if not started.plan or not isinstance(started.config, CheckConfig):
        return []
    return parts_result.blocks(started.config, started.language, started.plan, standing)


def reportable(started: Started, standing: Standing, report: CheckReport) -> CheckReport:
    """The checker's report as it may be shown."""
    if isinstance(started.config, CheckConfig):
        return check_result.confirmed_only(started.config, started.language, standing, report)
    return report


def gives_hints(started: Started) -> bool:
    return isinstance(started.config, CheckConfig) and started.config.hints
