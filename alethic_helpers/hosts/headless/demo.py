"""`demo`: recorded role outputs go through the real loop and the real checker. No model is called."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from alethic_helpers.driver import record
from alethic_helpers.driver.start import read_request, start
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.headless.tasks import card_of, session_of, take_defaults
from alethic_helpers.hosts.scripts import run_script
from alethic_helpers.models.step import Spawn, Step
from alethic_helpers.sessions import files

RECORDING = Path(__file__).resolve().parent.parent / "demo_run"
NOTICE = (
    "This is a replay: no model is called. What each role writes was recorded in an earlier run; "
    "the loop and the machine checks run now."
)
# In the problem itself, so that it is on the page, in `list`, and in whatever is exported later.
MARK = "[Replay of a recorded run; no model was called] "


def replay(recording: Path, say: Callable[[str], None], *, allow_python: bool = False) -> Step:
    request = read_request("alethic-derive", str(recording / "request.md"))
    request.problem = MARK + request.problem
    may_compute = allow_python or sandbox.works()
    say(NOTICE)
    if not may_compute:
        say("The roles' recorded scripts are not run, as they cannot be confined here. See --allow-python.")
    step = start("alethic-derive", request)
    while True:
        for line in step.say:
            say(line)
        if step.result:
            step.result.text = f"> {NOTICE}\n\n{step.result.text}"
            if output := step.result.output:  # which does not repeat the problem
                files.replace(Path(output), f"> {MARK.strip()}\n\n".encode() + Path(output).read_bytes())
            return step
        if step.questions:
            step = take_defaults(step)
            continue
        for spawn in step.spawn:
            if not (recording / spawn.id).is_dir():
                record.stop(session_of(step))  # or a later resume would mix a model's work into a replay
                raise AlethicError(
                    "bad_recording",
                    f"The recording in {recording} has no task {spawn.id}: this version took another turn "
                    "than the recorded run. `alethic-helpers doctor` says whether the checker works.",
                )
            _play(recording / spawn.id, spawn, may_compute)
        step = record.next_step(session_of(step), done=[spawn.id for spawn in step.spawn])


def _play(recorded: Path, spawn: Spawn, may_compute: bool) -> None:
    card = card_of(spawn)
    for output in map(Path, card.writes):
        if (recorded / output.name).is_file():
            shutil.copyfile(recorded / output.name, output)
    if card.scratch:
        scripts = [Path(card.scratch, path.name) for path in sorted(recorded.glob("scratch/*.py"))]
        for script in scripts:
            shutil.copyfile(recorded / "scratch" / script.name, script)
        for script in scripts if may_compute else []:
            run_script(script)
