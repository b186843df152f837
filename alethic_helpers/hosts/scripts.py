"""Runs a role's Python script under limits on time, memory and output."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts import sandbox
from alethic_helpers.models.task import SCRIPT_LOG, Task
from alethic_helpers.textfiles import MB

_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # all that Python may need; the user's keys stay behind


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory: int = 2048 * MB
    characters: int = 20_000
    file_size: int = 64 * MB


@dataclass(frozen=True)
class Ran:
    output: str
    failure: str | None


def run_script(script: Path, *, must_confine: bool = False, limits: Limits | None = None) -> Ran:
    """Confined wherever bubblewrap works. The task's `scripts.log` is what shows that a role computed."""
    limits, script = limits or Limits(), script.resolve()
    scratch, task = _task_of(script)
    command = [sys.executable, "-I", "-B", "-u", "-X", "utf8", str(script)]
    if not (obstacle := sandbox.obstacle()):
        session = scratch.parents[3]
        reads = [path for path in task.reads if Path(path).resolve().is_relative_to(session)]
        command = sandbox.confine(command, reads, str(scratch))
    elif must_confine:
        raise AlethicError("not_confined", f"The script was not run, as it cannot be confined. {obstacle}")
    ran = _watch(command, scratch, limits)
    with open(scratch.parent / SCRIPT_LOG, "a", encoding="utf-8") as log:
        log.write(f"{'failed' if ran.failure else 'ok'} {script.name!r}\n")
    return ran


def _task_of(script: Path) -> tuple[Path, Task]:
    if not script.is_file():
        raise AlethicError("file_not_found", f"The script {script} does not exist. Write it first.")
    for folder in script.parents:
        if folder.name == "scratch" and folder.parent.parent.name == "tasks" and len(folder.parents) > 4:
            with suppress(OSError, ValueError):
                return folder, Task.model_validate_json((folder.parent / "task.json").read_bytes())
    raise AlethicError("not_a_script", f"{script} is not in a task's scratch folder. Write it there.")


def _watch(command: list[str], scratch: Path, limits: Limits) -> Ran:
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # One thread each: a pool of them reserves more address space than the limit allows.
    environment |= {"HOME": str(scratch), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    process = subprocess.Popen(
        command,
        cwd=scratch,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=None if sys.platform == "win32" else lambda: _restrict(limits),
    )
    chunks: list[bytes] = []
    most = limits.characters * 4 + 1  # bytes enough for one character too many

    def drain() -> None:
        assert process.stdout
        while sum(map(len, chunks)) < most and (chunk := os.read(process.stdout.fileno(), most)):
            chunks.append(chunk)

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    deadline, failure = time.monotonic() + limits.seconds, None
    try:
        while not failure and process.poll() is None and sum(map(len, chunks)) < most:
            if time.monotonic() > deadline:
                failure = f"it ran for more than {limits.seconds:g} seconds"
            elif not sys.platform.startswith("linux") and _memory_of(process.pid) > limits.memory:
                failure = f"it took more than {limits.memory // MB} MB"
            time.sleep(0.02)
    finally:
        _kill(process)
    reader.join(2)
    output = b"".join(chunks).decode(errors="replace")
    if len(output) > limits.characters:
        failure = failure or f"it printed more than {limits.characters:,} characters"
    elif process.returncode and not failure:
        failure = f"it ended with exit code {process.returncode}"
    return Ran(output[: limits.characters], failure)


def _restrict(limits: Limits) -> None:
    if sys.platform != "win32":
        import resource

        for kind, value in (
            (resource.RLIMIT_AS, limits.memory),
            (resource.RLIMIT_FSIZE, limits.file_size),
            (resource.RLIMIT_CPU, int(limits.seconds) + 2),  # holds even if this helper is killed
        ):
            with suppress(ValueError, OSError):  # macOS refuses the first
                resource.setrlimit(kind, (value, value))


def _memory_of(pid: int) -> int:
    """For the systems that do not enforce a limit on address space."""
    try:
        import psutil
    except ImportError:
        return 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return sum(process.memory_info().rss for process in [root, *root.children(recursive=True)])
    return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
