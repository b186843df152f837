"""Runs the worker, and kills it when a link takes too much time or memory. A new one takes up the rest.

Time is the worker's CPU time, so that a busy machine gives the same verdicts. The wall clock is only a backstop.
"""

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
from pathlib import Path
from typing import Any

from alethic_helpers import pack
from alethic_helpers.checker.findings import Finding, Unchecked
from alethic_helpers.checker.libraries import NEEDED, LibraryError, load
from alethic_helpers.checker.process.worker import Broken, Job, Message
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.report import Problem
from alethic_helpers.errors import AlethicError

MAX_MEMORY = 450 * 1024 * 1024
_GRACE = 1.0  # the worker gets this long to stop a link by itself
_STARTUP = 60.0
_STALLED = 600.0  # seconds on the wall clock with no message
# The worker finds its modules where this process does, and never in the folder that it is run from.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; from alethic_helpers.checker.process.worker import main; main()"
)


class _Stopped(Exception):
    def __init__(self, why: Reason) -> None:
        self.why = why


class _Worker:
    def __init__(self) -> None:
        self.psutil = load("psutil")
        package = str(Path(__file__).resolve().parents[3])
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-c",
                _BOOT,
                *(
                    path
                    for path in sys.path
                    if (path or os.getcwd()) == package or path not in ("", os.getcwd())
                ),
                package,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("ALETHIC_DEBUG") else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # a search's choices may follow the order of a set
            # On Windows, Ctrl-C would otherwise end the worker too, and a step would be logged as unchecked.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.usage = self.psutil.Process(self.process.pid)
        self.messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.owner, self._seconds = os.getpid(), 0.0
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

    def receive(self, seconds: float) -> Message:
        deadline, backstop = self.seconds() + seconds, time.monotonic() + _STALLED + seconds
        while True:
            try:
                message = self.messages.get(timeout=0.05)
            except queue.Empty:
                if self.memory() > MAX_MEMORY:
                    raise _Stopped(reason("out_of_memory")) from None
                if self.seconds() > deadline or time.monotonic() > backstop:
                    raise _Stopped(reason("out_of_time", seconds=f"{seconds:.3g}")) from None
                continue
            if message is None:
                raise _Stopped(reason("checker_stopped"))
            if isinstance(message, Broken):
                raise LibraryError(message.name, message.why)
            return message

    def _family(self) -> list[Any]:
        """On Windows, a virtual environment's python.exe runs the real one as its child."""
        return [*(self.usage.children() if os.name == "nt" else ()), self.usage]

    def memory(self) -> int:
        try:
            return sum(member.memory_info().rss for member in self._family())
        except self.psutil.Error:
            return 0

    def seconds(self) -> float:
        """Of CPU time, so far."""
        with contextlib.suppress(self.psutil.Error):
            self._seconds = sum(sum(member.cpu_times()[:2]) for member in self._family())
        return self._seconds

    def kill(self) -> None:
        with contextlib.suppress(self.psutil.Error):
            for member in self._family():
                member.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


_idle: list[_Worker] = []  # loading the libraries takes longer than most documents, so a worker is used again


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
    if missing := next((name for name in NEEDED if not find_spec(name)), None):
        raise LibraryError(missing, "it is not installed")
    return _Worker()


def supervise(
    job: Job, seconds: float, on_link: Callable[[], None]
) -> tuple[dict[str, Finding], list[Problem]]:
    try:
        return _supervise(job, seconds, on_link)
    except LibraryError as error:
        name, why = NEEDED[error.args[0]], error.args[1]
        advice = (
            f"`{pack.command('add', 'check')}` adds what is missing; if it is broken, install Alethic again."
        )
        raise AlethicError(
            "missing_extra", f"Checking needs {name}, which cannot be used ({why}). {advice}"
        ) from None


def _supervise(
    job: Job, seconds: float, on_link: Callable[[], None]
) -> tuple[dict[str, Finding], list[Problem]]:
    found, problems, left = dict(job.findings), [], seconds
    while (keys := [key for key in job.keys if key not in found]) and left > 0:
        worker, reading, is_ready = _worker(), "", False
        end = worker.seconds() + left
        try:
            worker.send(replace(job, keys=keys, findings=found))
            while keys and (left := end - worker.seconds()) > 0:
                patience = (
                    job.link_seconds + _GRACE
                    if is_ready
                    else max(job.link_seconds, 5)
                    if reading
                    else _STARTUP
                )
                message = worker.receive(min(left, patience))
                if isinstance(message, Finding):
                    found[keys.pop(0)] = message
                    on_link()
                elif isinstance(message, str):
                    reading = message
                elif isinstance(message, list):
                    problems, is_ready = message, True
        except _Stopped as stop:
            left = end - worker.seconds()
            if is_ready and left > 0:
                found[keys[0]] = Finding(Unchecked(stop.why))
                on_link()
            elif reading and reading not in job.unreadable:
                job = replace(job, unreadable=job.unreadable | {reading})
            elif left > 0:
                advice = "Run `alethic-helpers doctor`."
                raise AlethicError(
                    "checker_failed", f"The checker could not start: {stop.why}. {advice}"
                ) from None
        finally:
            if keys:
                worker.kill()
            else:
                _idle.append(worker)
    late = Finding(Unchecked(reason("document_out_of_time", seconds=f"{seconds:g}")))
    return dict.fromkeys(job.keys, late) | found, problems
