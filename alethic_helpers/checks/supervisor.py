"""Runs the worker, and kills it when a link takes too much time or memory. A new one takes up the rest."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from alethic_helpers.checker.report import Problem
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.worker import Job, Message
from alethic_helpers.errors import AlethicError

MAX_MEMORY = 450 * 1024 * 1024
_GRACE = 1.0  # the worker gets this long to stop a link by itself
_STARTUP = 60.0
_NEEDED = ("sympy", "mpmath", "pint", "psutil", "z3")
# The worker finds its modules where this process does, and never in the folder that it is run from.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from alethic_helpers.checks.worker import main; main()"


class _Stopped(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        import psutil

        package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-c",
                _BOOT,
                *(path for path in sys.path if path and path != os.getcwd()),
                package,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("ALETHIC_DEBUG") else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # SymPy's choices follow the order of its sets
            # On Windows, Ctrl-C would otherwise end the worker too, and a step would be logged as unchecked.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.usage = psutil.Process(self.process.pid)
        self.messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.owner = os.getpid()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as answers, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self.messages.put(pickle.load(answers))
        self.messages.put(None)

    def send(self, job: Job) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # if it has died, `receive` says so
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()

    def receive(self, deadline: float) -> Message:
        while time.monotonic() < deadline:
            try:
                message = self.messages.get(timeout=0.05)
            except queue.Empty:
                if self.memory() > MAX_MEMORY:
                    raise _Stopped("out of memory") from None
                continue
            if message is None:
                raise _Stopped("the checker stopped unexpectedly")
            return message
        raise _Stopped("out of time")

    def _family(self) -> list[Any]:
        """On Windows, a virtual environment's python.exe runs the real one as its child."""
        return [*(self.usage.children() if os.name == "nt" else ()), self.usage]

    def memory(self) -> int:
        import psutil

        try:
            return sum(member.memory_info().rss for member in self._family())
        except psutil.Error:
            return 0

    def kill(self) -> None:
        import psutil

        with contextlib.suppress(psutil.Error):
            for member in self._family():
                member.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


_idle: list[_Worker] = []  # loading SymPy takes longer than most documents, so a worker is used again


@atexit.register
def stop_workers() -> None:
    while _idle:
        worker = _idle.pop()
        if worker.owner == os.getpid():
            worker.kill()


def _worker() -> _Worker:
    with contextlib.suppress(IndexError):
        worker = _idle.pop()
        if worker.owner == os.getpid():
            if worker.process.poll() is None and worker.memory() < MAX_MEMORY / 2:
                return worker
            worker.kill()
    if missing := [name for name in _NEEDED if not find_spec(name)]:
        raise AlethicError(
            "missing_extra", f"Checking needs {', '.join(missing)}. Run: pip install 'alethic-helpers[check]'"
        )
    return _Worker()


def supervise(
    job: Job, seconds: float, on_link: Callable[[], None]
) -> tuple[dict[str, Outcome], list[Problem]]:
    end = time.monotonic() + seconds
    outcomes, problems = dict(job.outcomes), []
    while (keys := [key for key in job.keys if key not in outcomes]) and time.monotonic() < end:
        worker, reading, is_ready = _worker(), "", False
        try:
            worker.send(replace(job, keys=keys, outcomes=outcomes))
            while keys:
                patience = (
                    job.link_seconds + _GRACE
                    if is_ready
                    else max(job.link_seconds, 5)
                    if reading
                    else _STARTUP
                )
                name, content = worker.receive(min(end, time.monotonic() + patience))
                if isinstance(content, Outcome):
                    outcomes[keys.pop(0)] = content
                    on_link()
                elif content is None:
                    reading = name.removeprefix("reading ")
                else:
                    problems, is_ready = content, True
        except _Stopped as stop:
            worker.kill()
            if time.monotonic() >= end:
                break
            if is_ready:
                outcomes[keys[0]] = unchecked(str(stop))
                on_link()
            elif reading and reading not in job.unreadable:
                job = replace(job, unreadable=job.unreadable | {reading})
            else:
                return dict.fromkeys(
                    keys, unchecked(f"the checker could not start: {stop}")
                ) | outcomes, problems
        except BaseException:
            worker.kill()
            raise
        else:
            _idle.append(worker)
    return dict.fromkeys(
        job.keys, unchecked(f"the document ran out of time after {seconds:g} s")
    ) | outcomes, problems
