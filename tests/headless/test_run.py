import asyncio
import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from alethic_helpers import api, pack
from alethic_helpers.driver import record
from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.headless.agents import load_agent
from alethic_helpers.hosts.headless.costs import read_costs
from alethic_helpers.hosts.headless.runner import Limits, Runner
from alethic_helpers.hosts.headless.watcher import Watcher
from alethic_helpers.sessions.session import Session
from tests.headless.support import REJECTED, card_of, folder_of, play, roles_asked
from tests.support.api import Refusal, text_of, tool

PROOF = ("run", "math-proof", "--json", "--confirm", "0", "Prove that the mean of 1 and 3 is 2")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups or a pty")


def view_of(session):
    return json.loads((Path(session) / "session.json").read_text(encoding="utf-8"))


def test_a_derivation_runs_each_wave_in_parallel_and_records_its_cost(desk):
    together = threading.Barrier(3, timeout=60)

    def model(request):
        if card_of(request)["role"] == "generator" and not request.calls:
            together.wait()
        return play(request)

    desk.model = model
    problem = 'Derive "T" where x != y, $1/2$ and -i hbar'
    ran = desk("run", "alethic-derive", "-p", "quick", problem, "-B", "3", "--json")

    assert (ran.code, ran.json["result"]["status"]) == (0, "solved")
    assert "2\\pi" in Path(ran.json["result"]["output"]).read_text(encoding="utf-8")
    view, costs = view_of(ran.json["session"]), read_costs(ran.json["session"])
    assert view["problem"] == problem
    assert len({cost.task for cost in costs}) == len(costs) == view["task_calls"]
    assert all(cost.cost_usd > 0 and (cost.input_tokens, cost.output_tokens) == (20, 20) for cost in costs)
    assert "cost_usd" not in (desk.sessions[0] / "events.jsonl").read_text(encoding="utf-8")
    for request in desk.api.requests:
        agent = load_agent(card_of(request)["role"])
        assert request.tools - {"DeferredToolPlaceholder"} == set(agent.tools)
        assert request.body["output_config"]["effort"] == agent.effort
        assert agent.instructions in text_of(request.body["system"])


def test_questions_take_their_defaults_and_an_unsolved_problem_is_no_error(desk):
    desk.model = lambda request: play(request, REJECTED if card_of(request)["role"] == "reviewer" else None)
    ran = desk("run", "math-proof", "--max-rounds", "1", "--constraint", "no vectors", "--", "证明 中线共点")

    view = view_of(desk.sessions[0])
    assert (ran.code, view["status"], view["config"]["constraints"]) == (0, "unsolved", ["no vectors"])
    assert "Cost: $" in ran.out and "\x1b" not in ran.err


def test_a_role_has_its_own_files_and_none_of_the_users_settings(desk):
    config, trace = desk.home / ".claude", desk.folder / "hook-ran"
    config.mkdir()
    hook = {"hooks": [{"type": "command", "command": f"touch {trace}"}]}
    settings = {"permissions": {"allow": ["Bash", "Read", "Write"]}, "hooks": {"SessionStart": [hook]}}
    (config / "settings.json").write_text(json.dumps(settings))
    for folder in (config, desk.folder):
        (folder / "CLAUDE.md").write_text("PRIVATE HABITS")

    def model(request):
        folder = folder_of(request)
        if card_of(request)["role"] != "reviewer" or request.calls:
            return play(request)
        return [
            tool("Read", file_path=str(folder / "task.md")),
            tool("Read", file_path=str(folder / "proof.md")),
            tool("Read", file_path=str(folder.parent / "001-prover" / "task.md")),
            tool("Write", file_path=str(desk.folder / "stray.md"), content="x"),
            tool("Bash", command="echo hello"),
        ]

    desk.model = model
    assert desk(*PROOF, "--no-web", "--verifier-model", "sonnet").code == 0

    last = desk.api.requests[-1]
    assert [call.is_error for call in last.calls] == [False, False, True, True, True, False]
    assert "WebSearch" not in last.tools and "sonnet" in last.body["model"]
    assert not trace.exists() and not (desk.folder / "stray.md").exists()
    assert not any("PRIVATE HABITS" in json.dumps(request.body) for request in desk.api.requests)


@pytest.mark.parametrize(("confined", "allowed"), [(False, False), (False, True), (True, False)])
def test_a_script_runs_only_if_confined_or_allowed(desk, monkeypatch, confined, allowed):
    if confined and not sandbox.works() and not os.environ.get("CI"):
        pytest.skip("needs bubblewrap")
    monkeypatch.setattr(sandbox, "works", lambda: confined)

    def model(request):
        script = str(folder_of(request) / "scratch" / "check.py")
        steps = [
            tool("Write", file_path=script, content="print(6 * 7 * 1001)"),
            tool("Bash", command=pack.command("python", script)),
        ]
        is_due = card_of(request)["role"] == "reviewer" and len(request.calls) < 2
        return [steps[len(request.calls)]] if is_due else play(request)

    desk.model = model
    ran = desk(*PROOF, *["--allow-python"] * allowed)

    assert ran.code == 0
    assert ("42042" in desk.api.requests[-1].calls[1].output) == (confined or allowed)
    assert ("--allow-python" in ran.err) == (not confined and not allowed)


def test_a_passing_outage_is_waited_out_and_the_role_keeps_its_work(desk):
    troubles = [Refusal(429), Refusal(529), Refusal(429)]
    desk.model = lambda request: troubles.pop() if troubles and request.calls else play(request)
    ran = desk(*PROOF)

    assert ran.json["result"]["status"] == "solved"
    assert [line.split(" in ")[-1] for line in ran.err.splitlines() if "again" in line] == [
        "0.01 s.",
        "0.02 s.",
        "0.04 s.",
    ]
    assert roles_asked(desk.api) == ["prover", "reviewer"]
    assert [(cost.ending, cost.output_tokens) for cost in read_costs(desk.sessions[0])] == [("done", 20)] * 2


@pytest.mark.parametrize(
    ("refusal", "code", "waits"),
    [
        (Refusal(429), "rate_limit", 2),
        (Refusal(529), "outage", 2),
        (Refusal(401), "authentication", 0),
        (Refusal(400, "Your credit balance is too low"), "billing", 0),
        (Refusal(404), "rejected", 0),
    ],
)
def test_lasting_trouble_pauses_the_session_and_costs_no_round(desk, refusal, code, waits):
    desk.model = lambda request: refusal if card_of(request)["role"] == "reviewer" else play(request)
    ran = desk(*PROOF, "--max-rounds", "1", "--retries", "2")

    assert (ran.code, ran.json["state"], ran.json["error"]["code"]) == (2, "paused", code)
    assert ran.err.count("trying again") == waits

    desk.model = play
    command = shlex.split(ran.json["error"]["message"].split("`")[-2])
    assert desk(*command[1:]).code == 0
    view = view_of(desk.sessions[0])
    assert (view["status"], view["task_calls"]) == ("solved", 2)
    assert [cost.ending for cost in read_costs(desk.sessions[0])] == ["done", "interrupted", "done"]


def test_with_no_login_it_says_how_to_get_one(desk):
    ran = desk("run", "math-proof", "Prove it", ANTHROPIC_API_KEY="")
    assert ran.code == 2 and "Sign in" in ran.err and not desk.api.requests


def test_a_prompt_that_is_too_long_fails_its_task_and_does_not_pause(desk):
    desk.model = lambda request: Refusal(400, "prompt is too long: 300000 tokens > 200000 maximum")
    ran = desk(*PROOF, "--max-rounds", "1")
    assert (ran.code, ran.json["result"]["status"]) == (0, "unsolved")


def test_the_cost_cap_cuts_a_task_off_but_keeps_one_that_has_finished(desk):
    ran = desk(*PROOF, "--max-cost", "0.000001")
    (cut,) = read_costs(desk.sessions[0])
    assert (ran.code, ran.json["error"]["code"], cut.ending) == (2, "cost_cap", "interrupted")
    assert len(desk.api.requests) == 1

    # A task takes two answers: the second passes this cap, and is the role's last.
    ran = desk("run", "--resume", "--json", "--max-cost", str(1.5 * cut.cost_usd))
    assert (ran.code, ran.json["state"], ran.json["running"]) == (2, "paused", ["002-reviewer"])
    assert "reviewer" not in roles_asked(desk.api)

    assert [spawn["role"] for spawn in desk("resume").json["spawn"]] == ["reviewer"]  # as the chat would
    assert desk("run", "--resume", "--json").json["result"]["status"] == "solved"
    assert view_of(desk.sessions[0])["task_calls"] == 2


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "terminate"])
def test_an_interrupt_leaves_a_session_that_can_be_resumed(desk, how):
    reached, release = threading.Event(), threading.Event()

    def model(request):
        if card_of(request)["role"] == "reviewer" and request.calls:
            reached.set()
            release.wait(60)
        return play(request)

    desk.model = model
    with desk.launch(*PROOF, "--max-rounds", "1") as process:
        assert reached.wait(60)
        if how == "ctrl-c":  # a terminal signals the roles' processes too
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.terminate()
        out, err = process.communicate(timeout=30)
    release.set()

    assert (process.returncode, json.loads(out)["state"]) == (130, "paused")
    assert "Traceback" not in err
    cut = read_costs(desk.sessions[0])[-1]
    assert cut.ending == "interrupted" and cut.cost_usd > 0
    assert desk("run", "--resume", "--json").json["result"]["status"] == "solved"
    assert roles_asked(desk.api) == ["prover", "reviewer", "reviewer"]
    assert view_of(desk.sessions[0])["task_calls"] == 2


@posix_only
def test_ctrl_c_does_not_kill_a_program_that_a_step_is_waiting_for():
    checker = "import os, signal; os.kill(os.getpid(), signal.SIGINT); print('refuted')"
    step = asyncio.to_thread(subprocess.run, [sys.executable, "-c", checker], capture_output=True, text=True)
    assert Runner(Limits(), Watcher()).run(step).stdout == "refuted\n"


def test_a_session_that_is_resumed_elsewhere_is_let_go(desk):
    def model(request):
        if request.calls:
            record.resume(Session(desk.sessions[0]))
        return play(request)

    desk.model = model
    assert desk(*PROOF).json["error"]["code"] == "taken_over"
    assert roles_asked(desk.api) == ["prover"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((), "Name a skill"),
        (("math-prof", "x"), "math-proof"),
        (("math-proof",), "No problem"),
        (("alethic-derive", "--prest", "quick", "x"), "--preset"),
        (("math-proof", "--max-cost", "nan", "x"), "--max-cost"),
        (("math-proof", "--jobs", "0", "x"), "--jobs"),
        (("--resume",), "no session"),
        (("--resume", "math-proof", "Prove", "it"), "no text"),
    ],
)
def test_bad_arguments_make_no_session(desk, arguments, named):
    ran = desk("run", *arguments)
    assert ran.code == 2 and named in ran.err and not desk.sessions


def test_the_python_function_pauses_and_resumes_even_inside_a_running_loop(desk):
    lines = []

    async def notebook():
        desk.model = lambda request: Refusal(401)
        with pytest.raises(api.Paused) as pause:
            api.run("math-proof", "--confirm 0 Prove that 2 is even")
        assert pause.value.code == "authentication"
        desk.model = play
        return api.resume(pause.value.step.session, on_progress=lines.append)

    with desk.environment():
        step = asyncio.run(notebook())
    assert step.result.status == "solved" and lines
    assert sum(cost.cost_usd for cost in api.read_costs(step.session)) > 0
