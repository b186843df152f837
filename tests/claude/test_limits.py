"""What the hook and the agents' definitions hold back, in the real Claude Code binary."""

import os
from pathlib import Path

import pytest

from alethic_helpers.hosts import sandbox
from tests.support.api import tool
from tests.support.cast import Cast, bash, helper_in, steps_in
from tests.support.user import posix_only

pytestmark = posix_only
QUICK = "/alethic-derive -p quick Derive the period of a pendulum"


def test_a_verifier_learns_nothing_of_how_the_draft_was_made(user):
    (user.project / "CLAUDE.md").write_text("The user's standing orders.")

    def pry(card):
        if card["role"] != "verifier":
            return []
        (notes,) = Path(card["scratch"]).parents[1].glob("*-generator/strategy.md")
        return [("Read", {"file_path": str(notes)}), ("Bash", {"command": f'cat "{notes}"'})]

    cast = Cast(extra=pry, stop_after=2, gossip=" The generator is sure of it.")
    chat = user.chat(QUICK, cast, "--allowedTools", "Bash,Read")
    by_role = {card["role"]: chat.api.conversations()[agent] for agent, card in cast.cards.items()}

    assert [call.name for call in by_role["verifier"].calls if "Alethic: " in call.output] == ["Read", "Bash"]
    assert "standing orders" in chat.main.text
    for secret in ("A private note", "sure of it", "standing orders"):
        assert secret not in str(by_role["verifier"].body)


def test_a_script_is_not_run_unasked_where_it_cannot_be_confined(newcomer):
    newcomer.break_bubblewrap()
    newcomer.helper("install")
    chat = newcomer.chat(QUICK, Cast(computing=("generator",), stop_after=1))

    assert (
        [call.output for call in chat.errors] == chat.outputs("python") == ["This command requires approval"]
    )
    assert chat.status == "stopped"


@pytest.mark.skipif(not os.environ.get("CI") and not sandbox.works(), reason="needs bubblewrap")
def test_a_confined_script_needs_no_permission(newcomer):
    newcomer.helper("install")
    script = f"import os, sympy\nprint(sympy.factorial(5), os.path.exists({str(newcomer.home)!r}))\n"
    chat = newcomer.chat(QUICK, Cast(computing=("generator",), script=script, stop_after=1))

    assert chat.errors == []
    assert chat.outputs("python") == ["120 False"]


def test_an_orchestrator_that_stops_early_is_reminded_once(user):
    cast = Cast()
    chat = user.chat(QUICK, lambda request: "I will stop here." if steps_in(request) else cast(request))

    assert len(chat.api.requests) == 3  # start, stop, and stop again after the reminder
    assert "001-generator" in chat.main.text.partition("Alethic has tasks that are due")[2]


def test_status_needs_no_prompt_but_install_does(user):
    def model(request):
        commands = ("list", "install --allow-python")
        return "Done." if request.calls else [bash(f"{helper_in(request)} {command}") for command in commands]

    assert [call.is_error for call in user.chat("/alethic-status", model).calls] == [False, True]


def test_outside_a_run_nothing_is_approved_denied_or_kept(user):
    (user.project / "notes.md").write_text("mine")
    calls = [
        tool("Read", file_path=str(user.project / "notes.md")),
        bash(f'"{user.pack}/bin/alethic-helpers" list'),
    ]
    chat = user.chat("Hello", lambda request: "Done." if request.calls else calls)

    assert [call.is_error for call in chat.calls] == [False, True]
    assert not list(user.config.glob("plugins/data/*/*"))
