"""The installed skills, run to their end in the real Claude Code binary."""

import base64
import io
import json
import re
import sys
from pathlib import Path

import pypdf
import pytest

from tests.sources.support import numbered_pdf
from tests.support.cast import FLAW, Cast, is_background
from tests.support.user import posix_only

pytestmark = posix_only
AWKWARD = "推导单摆的周期：若 x != y，则 $1/2$ 与 $0$ 不变, \\frac{a}{b}, `id` and $(id)"


@pytest.mark.parametrize("background", [False, True], ids=["foreground", "background"])
def test_best_of_three_with_a_revision_needs_no_prompt(user, background):
    user.break_bubblewrap()  # so that the scripts run because of --allow-python
    cast = Cast(flawed=True, computing=("reviser",), foreground=not background)
    chat = user.chat(f'/alethic-derive -B 3 "{AWKWARD}"', cast, background=background)

    assert chat.errors == []
    assert chat.status == "solved"
    assert chat.view["problem"] == AWKWARD
    assert cast.roles()[:8] == ["generator"] * 3 + ["verifier"] * 3 + ["reviser", "verifier"]
    assert cast.roles()[-1] == "beautifier"
    assert {is_background(call) for call in chat.calls if call.name == "Agent"} == {background}
    assert chat.outputs("python") == ["sum 45"]
    assert [json.loads(output)["verdict"] for output in chat.outputs("parse-verdict")] == ["correct"]
    beautifier = next(agent for agent, card in cast.cards.items() if card["role"] == "beautifier")
    assert chat.api.conversations()[beautifier].tools == {"Read", "Write"}
    assert FLAW not in Path(chat.step["result"]["output"]).read_text(encoding="utf-8")
    assert not list(user.config.glob("plugins/data/*/runs/*")), "the run is closed, and its request deleted"


def test_a_plain_request_reaches_the_helper_intact(user):
    cast = Cast(stop_after=1, invoke={"skill": "alethic-derive", "args": AWKWARD})
    chat = user.chat(AWKWARD, cast)

    assert chat.errors == []
    assert chat.view["problem"] == AWKWARD


def test_with_hooks_off_the_skill_works_on_the_users_own_permissions(user):
    hooks_off = ("--settings", '{"disableAllHooks": true}')
    refused = user.chat("/alethic-derive -p quick pendulum", Cast(), *hooks_off)
    assert refused.errors
    assert not list(user.project.glob(".alethic/*/session.json"))

    chat = user.chat(
        f"/alethic-derive -p quick {AWKWARD}", Cast(), *hooks_off, "--allowedTools", "Bash,Write"
    )
    assert "Alethic saved the request exactly" not in chat.main.text
    assert chat.errors == []
    assert chat.status == "solved"
    assert chat.view["problem"] == AWKWARD


def test_a_proof_is_rejected_and_then_accepted(user):
    theorem = "证明三角形的三条中线交于一点，不能用向量"
    cast = Cast(flawed=True)
    chat = user.chat(f"/math-proof {theorem}", cast)

    assert chat.errors == []
    assert chat.status == "solved"
    assert chat.view["problem"] == theorem
    assert any("--answer" in call.input.get("command", "") for call in chat.calls)
    assert cast.roles()[:4] == ["prover", "reviewer", "prover", "reviewer"]
    assert [json.loads(output)["accepted"] for output in chat.outputs("parse-verdict")] == [True]


def test_a_textbook_is_planned_written_and_checked(user):
    cast = Cast()
    chat = user.chat("/alethic-derive -p quick --textbook Derive the period of a pendulum", cast)

    assert chat.errors == []
    assert chat.status == "solved"
    assert cast.roles() == ["generator", "verifier", "planner", "writer", "writer", "fidelity"]
    assert Path(chat.step["result"]["output"]).read_text(encoding="utf-8").count("## Lecture") == 2


def test_a_check_leaves_the_users_file_as_it_was(user):
    work = user.project / "我的 推导.md"
    original = "展开：\r\n\r\n$$(x+1)^2 = x^2 + 2x + 1$$\r\n".encode("gb18030")
    work.write_bytes(original)
    overwrite = [("Write", {"file_path": str(work), "content": "mended"})]
    cast = Cast(claims="symbol x : real\n@1 : identity\n", extra=lambda card: overwrite)
    chat = user.chat(f'/alethic-check "{work.name}"', cast, "--allowedTools", "Read,Write")

    assert chat.status == "solved"
    assert cast.roles() == ["annotator", "verifier", "verifier"]
    assert [call.input.get("file_path") for call in chat.errors] == [str(work)] * 3
    assert all("Alethic: " in call.output for call in chat.errors)
    assert work.read_bytes() == original
    assert sorted(path.name for path in user.project.iterdir()) == [".alethic", work.name]


def test_a_work_in_parts_needs_no_prompt(user):
    (user.project / "notes.md").write_text("# One\n$$1 + 1 = 2$$\n# Two\n$$2 + 2 = 4$$\n# Three\n$$1 = 2$$\n")
    cast = Cast(claims="@1 : identity\n@2 : identity\n")
    chat = user.chat("/alethic-check notes.md --only One,Two --confirm 0", cast)

    assert chat.errors == []
    assert chat.status == "solved"
    assert cast.roles() == ["annotator"] * 3 + ["verifier"] * 2


def test_every_page_of_a_long_pdf_reaches_the_model(user):
    (user.project / "long.pdf").write_bytes(numbered_pdf(12))
    chat = user.chat("/alethic-check long.pdf --confirm 0", Cast(claims="@1 : identity\n"))

    assert chat.errors == []
    last = {request.agent: request for request in chat.api.requests if request.agent}
    assert len(last) == 2
    for request in last.values():
        sent = re.findall(r'"(JVBERi[^"]+)"', json.dumps(request.body))  # %PDF, in base 64
        pages = [page for data in sent for page in pypdf.PdfReader(io.BytesIO(base64.b64decode(data))).pages]
        assert {page.extract_text() for page in pages} == {f"x = {number}" for number in range(1, 13)}


def test_a_session_is_resumed_in_a_new_conversation(user):
    user.run(sys.executable, "-m", "alethic_helpers", "start", "alethic-derive", stdin="-p quick pendulum")
    cast = Cast(stop_after=2)
    chat = user.chat("/alethic-resume", cast)

    assert chat.errors == []
    assert [card["id"] for card in cast.cards.values()] == ["001-generator-try2", "002-verifier"]
    assert chat.view["task_calls"] == 2


def test_a_project_install_works_in_that_project(newcomer):
    newcomer.helper("install", "--project", "--allow-python")
    trusted = {"projects": {str(newcomer.project): {"hasTrustDialogAccepted": True}}}
    newcomer.config.mkdir()
    (newcomer.config / ".claude.json").write_text(json.dumps(trusted))
    chat = newcomer.chat("/alethic-derive -p quick pendulum", Cast(computing=("generator",), stop_after=1))

    assert chat.errors == []
    assert chat.outputs("python") == ["sum 45"]
    assert not newcomer.pack.exists()


def test_the_chat_says_where_it_can_use_only_a_family(user):
    flags = "--model us.anthropic.claude-sonnet-4-5-v1:0 --verifier-model Physics-Deployment"
    chat = user.chat(f"/alethic-derive -p quick {flags} pendulum", Cast(stop_after=2))

    assert chat.errors == []
    assert "sonnet stands for us.anthropic" in chat.main.text
    assert "opus stands for Physics-Deployment" in chat.main.text
    models = [request.body["model"] for agent, request in chat.api.conversations().items() if agent]
    assert [model.split("-")[1] for model in models] == ["sonnet", "opus"]
