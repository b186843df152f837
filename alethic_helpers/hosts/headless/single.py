"""`run`: one session, from its first step to its result."""

from __future__ import annotations

import shlex
from pathlib import Path

from alethic_helpers.hosts.headless.runner import Limits, Runner
from alethic_helpers.hosts.headless.watcher import Watcher
from alethic_helpers.models.step import Step


def finish(step: Step, limits: Limits, watcher: Watcher) -> Step:
    runner = Runner(limits, watcher)
    step = runner.run(runner.drive(step))
    if step.state != "done":
        name = shlex.quote(Path(step.session).name)
        raise runner.pause(f"The session is paused: `alethic-helpers run --resume {name}` goes on.", step)
    return step
