"""Sets of single steps, each with its truth. They are model-written and model-labelled. An ordinary one must be decided."""

import json
from pathlib import Path

import pytest

from alethic_helpers.checker.document import check_document
from tests.checks.support import HOLDS

CASES = Path(__file__).parent.parent / "cases"
ROWS = [
    pytest.param(row, id=f"{path.stem}-{row['id']}")
    for path in sorted(CASES.glob("steps*.jsonl"))
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
]


@pytest.mark.parametrize("row", ROWS)
def test_no_false_step_passes_and_no_true_one_is_refuted(row):
    # One that must be decided gets the time that a slow machine needs.
    report = check_document(
        row["document"], row["claims"], link_seconds=40 if row["set"] == "ordinary" else 10
    )
    links = [link for link in report.steps if row["tag"] in (link.tag, link.label)]
    assert links
    assert not any("the checker" in link.detail for link in links)
    statuses = {link.status for link in links}
    if row["truth"]:
        assert "refuted" not in statuses
    else:
        assert not statuses <= set(HOLDS)
    if row["set"] == "ordinary":
        assert statuses <= set(HOLDS) if row["truth"] else "refuted" in statuses
