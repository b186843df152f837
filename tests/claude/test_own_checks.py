"""An author runs the checker in the real Claude Code binary, where neither Python nor bubblewrap is allowed."""

import re
from pathlib import Path

import pytest

from tests.support.cast import Cast
from tests.support.play import CLAIMS, SLIP
from tests.support.user import posix_only

pytestmark = posix_only


def checker_runs(chat, cast, role):
    talks = chat.api.conversations()
    return [
        [call for call in talks[agent].calls if call.name == "Bash"]
        for agent, card in cast.cards.items()
        if card["role"] == role
    ]


def command_of(card):
    brief = Path(card["writes"][0]).with_name("task.md").read_text(encoding="utf-8")
    return re.search(r"`([^`\n]+ --claims [^`\n]+)`", brief)[1]


@pytest.fixture
def wary(newcomer):
    newcomer.helper("install")
    newcomer.add_program("bwrap", "exit 1")
    return newcomer


def test_a_generator_checks_its_own_draft_unasked_and_no_other(wary):
    def extra(card):
        if card["role"] != "generator":
            return []
        other = "002-generator" if card["id"] == "001-generator" else "001-generator"
        return [
            ("Write", {"file_path": card["checks"][0], "content": SLIP}),
            ("Write", {"file_path": card["checks"][1], "content": CLAIMS}),
            ("Bash", {"command": command_of(card)}),
            ("Bash", {"command": command_of(card).replace(card["id"], other)}),
        ]

    cast = Cast(extra=extra, stop_after=2)
    chat = wary.chat("/alethic-derive -p quick -B 2 Expand the square", cast)

    runs = checker_runs(chat, cast, "generator")
    assert len(runs) == 2
    for own, other in runs:
        assert "REFUTED" in own.output
        assert other.is_error
        assert "Bash only runs" in other.output
        assert "REFUTED" not in other.output


def test_an_annotator_checks_the_work_unasked(wary):
    (wary.project / "work.md").write_text(SLIP)

    def extra(card):
        if card["role"] != "annotator":
            return []
        claims = ("Write", {"file_path": card["checks"][1], "content": CLAIMS})
        return [claims, ("Bash", {"command": command_of(card)})]

    cast = Cast(extra=extra, claims=CLAIMS, stop_after=1)
    chat = wary.chat("/alethic-check work.md", cast)

    ((own,),) = checker_runs(chat, cast, "annotator")
    assert "REFUTED" in own.output
