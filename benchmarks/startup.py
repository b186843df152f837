"""How long the hook and the helper take, as multiples of `python -c pass` in the same run.

Run it with the Python that the pack is installed in. It installs the pack in a temporary folder, times
each command through its launcher, and exits 1 if a limit is missed. For Linux and macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from alethic_helpers.arguments.skill_flags import parse_arguments
from alethic_helpers.driver.record import next_step
from alethic_helpers.driver.start import start
from alethic_helpers.hosts.installer.install import install
from alethic_helpers.hosts.installer.places import Place, place_of
from alethic_helpers.models.step import Step
from alethic_helpers.sessions.store import find

BASE, NEW, LONG = "python -c pass", "next, new session", "next, long session"
MEMORY_LIMIT_MB = 100
WAVE = 8
DRAFT = "Draft {id}.\n\n" + "A step of the argument.\n\n$$E = mc^2$$\n\n" * 40 + "CONCLUSION: $E = mc^2$\n"
REVIEW = (
    "VERDICT: unsolved\nCONFIDENCE: 0.9\n\nCRITIQUE:\n"
    + "A step was redone.\n" * 40
    + "\nISSUES:\n- Step 3 of {id} does not follow.\n"
)
# A child's peak starts at its parent's, so it is measured from a small process.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""

Command = tuple[list[str], str]  # the words, and the standard input


def new_session(best_of: int = 1) -> Step:
    request = f"-i 5000 -r 0 -b 10000 -B {best_of} Derive E = mc^2"
    return start("alethic-derive", parse_arguments("alethic-derive", request))


def finish_tasks(step: Step) -> list[str]:
    """Writes the output of each task that is due, and returns their ids."""
    tasks = step.running or [spawn.id for spawn in step.spawn]
    for task in tasks:
        card = json.loads(Path(step.session, "worklog", "tasks", task, "task.json").read_bytes())
        text = REVIEW if card["role"] == "verifier" else DRAFT
        Path(card["writes"][0]).write_text(text.replace("{id}", task))
    return tasks


def long_session(tasks: int) -> str:
    """In waves, since each step reads the whole log: one task at a time would take many minutes."""
    step = new_session(WAVE)
    for _ in range(0, tasks, WAVE):
        step = next_step(find(step.session), finish_tasks(step), [], [], [])
    return step.session


def next_command(place: Place, session: str) -> Command:
    """One that ends a wave, so that the flow is replayed and the next wave is laid out."""
    step = next_step(find(session), [], [], [], [])
    return [str(place.launcher), "next", session, *(f"--done={task}" for task in finish_tasks(step))], ""


def hook_commands(place: Place) -> dict[str, Command]:
    """Each is tried once here, to see that it takes the path that its name says."""
    hook = [str(place.launcher.with_name("alethic-hook"))]

    def event(name: str, expected: str, **fields: object) -> Command:
        text = json.dumps({"session_id": "in a run", "hook_event_name": name, **fields})
        answer = subprocess.run(hook, input=text, capture_output=True, text=True, check=True).stdout
        assert expected in answer if expected else not answer, answer
        return hook, text

    step = new_session()
    command = {"tool_name": "Bash", "tool_input": {"command": f"{place.launcher} next {step.session}"}}
    read = {"tool_name": "Read", "tool_input": {"file_path": step.spawn[0].brief}}
    role = {"agent_type": "alethic:generator", "agent_id": "a"}
    event("UserPromptExpansion", "saved", command_name="alethic:alethic-derive", command_args="x")
    event("PostToolUse", "", **command, tool_response={"stdout": step.model_dump_json()})
    launch = {"subagent_type": step.spawn[0].agent, "prompt": step.spawn[0].prompt}
    event("PreToolUse", "allow", tool_name="Agent", tool_input=launch)
    return {
        "hook, outside a run": event("PreToolUse", "", **command, session_id="other"),
        "hook, the orchestrator's command": event("PreToolUse", "allow", **command),
        "hook, a role's Read": event("PreToolUse", "allow", **read, **role),
    }


def median_times(commands: dict[str, Callable[[], Command]], rounds: int) -> dict[str, float]:
    """In turns, so that a busy moment slows them all alike. The first round only fills the caches."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, prepare in commands.items():
            words, text = prepare()
            begun = time.perf_counter()
            subprocess.run(words, input=text.encode(), stdout=subprocess.DEVNULL, check=True)
            times[name].append(time.perf_counter() - begun)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def peak_megabytes(words: list[str]) -> float:
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", PEAK, *words]))
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def measure(tasks: int, rounds: int) -> bool:
    place = place_of("claude", project=False)
    install(place, allow_python=None)
    os.environ.update(CLAUDE_PLUGIN_ROOT=str(place.pack), CLAUDE_PLUGIN_DATA=os.path.abspath("data"))
    session, hooks = long_session(tasks), hook_commands(place)
    fixed = {
        BASE: ([sys.executable, "-c", "pass"], ""),
        **hooks,
        "parse-verdict": ([str(place.launcher), "parse-verdict"], REVIEW),
    }
    commands = {name: always(command) for name, command in fixed.items()}
    commands[NEW] = lambda: next_command(place, new_session().session)
    commands[LONG] = lambda: next_command(place, session)
    times = median_times(commands, rounds)

    limits = [
        *((name, BASE, 2.5) for name in hooks),
        ("parse-verdict", BASE, 6),
        (NEW, BASE, 20),
        (LONG, NEW, 3),
    ]
    print(
        f"Python {platform.python_version()}, {platform.system()} {platform.machine()}; medians of {rounds}"
    )
    print(f"{BASE:<34}{times[BASE] * 1000:7.1f} ms")
    for name, base, limit in limits:
        print(
            f"{name:<34}{times[name] * 1000:7.1f} ms {times[name] / times[base]:6.2f}x `{base}` (limit {limit}x)"
        )
    memory = peak_megabytes(next_command(place, session)[0])
    print(f"{f'next on {tasks:,} tasks, memory':<34}{memory:7.1f} MB (limit {MEMORY_LIMIT_MB} MB)")
    return memory < MEMORY_LIMIT_MB and all(
        times[name] <= limit * times[base] for name, base, limit in limits
    )


def always(command: Command) -> Callable[[], Command]:
    return lambda: command


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1200, help="the length of the long session")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["CLAUDE_CONFIG_DIR"] = os.path.abspath("config")
        return 0 if measure(options.tasks, options.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
