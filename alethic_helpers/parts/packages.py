"""Runs pip for an environment, shows that it is working, and finds out why it failed."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from alethic_helpers.errors import AlethicError

# To build Z3 or cryptography takes a compiler and many minutes. With this, pip takes an older wheel.
WHEELS_ONLY = "--only-binary=:all:"
ROOM_MB = 500  # for the largest part, packed and unpacked
HEARTBEAT = 15  # seconds


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def install(python: str, *arguments: str) -> bool:
    """False if these packages cannot be had for this system. Raises if the disk or the network is at fault."""
    # A cache would keep a second, packed copy of everything.
    command = [*_pip(python), "install", "--no-cache-dir", "--no-warn-script-location", *arguments]
    if sys.stderr.isatty():  # where pip draws its own bars
        code = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    else:
        code = _with_heartbeat([*command, "--quiet"])
    if code:
        _require_room_and_network(python)
    return code == 0


def provide_pip(python: str) -> None:
    """Debian and Ubuntu ship Python without `ensurepip`, so any other installer at hand will do."""
    ways = (
        [python, "-I", "-c", "import pip"],
        [python, "-I", "-m", "ensurepip"],
        [sys.executable, "-m", "pip", "--python", python, "install", "pip"],
        ["uv", "pip", "install", "--python", python, "pip"],
    )
    if not any(map(succeeds, ways)):
        _require_room(python)
        raise AlethicError(
            "no_pip",
            f"{python} has no pip, and none could be fetched. On Debian or Ubuntu, run "
            "`sudo apt install python3-venv` first.",
        )


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def _pip(python: str) -> list[str]:
    return [python, "-I", "-m", "pip", "--disable-pip-version-check"]


def _with_heartbeat(command: list[str]) -> int:
    """Through a pipe, since a notebook's standard error is no file that pip could write to."""
    began, pipes = time.monotonic(), (subprocess.DEVNULL, subprocess.PIPE, subprocess.STDOUT)
    with subprocess.Popen(command, stdin=pipes[0], stdout=pipes[1], stderr=pipes[2]) as process:
        try:
            while True:
                try:
                    output = process.communicate(timeout=HEARTBEAT)[0]
                    break
                except subprocess.TimeoutExpired:
                    say(f"  still fetching and unpacking, after {time.monotonic() - began:.0f} s")
        finally:
            process.kill()
    if process.returncode:
        # Where a build fails, the cause (a certificate, say) stands above ten lines that only point to it.
        lines = [line.strip() for line in output.decode(errors="replace").splitlines() if line.strip()]
        for line in lines[-15:]:
            say(f"  pip: {line[:300]}")
    return process.returncode


def _require_room(python: str) -> None:
    for folder in (Path(python).parent, Path(tempfile.gettempdir())):
        if (free := shutil.disk_usage(folder).free // 2**20) < ROOM_MB:
            raise AlethicError(
                "disk_full", f"The disk of {folder} has only {free} MB free. Make room, and try again."
            )


def _require_room_and_network(python: str) -> None:
    """Pip says "no matching distribution" when offline too, so a package that every system has is tried."""
    _require_room(python)
    with tempfile.TemporaryDirectory() as folder:
        probe = ["download", "--no-deps", "--no-cache-dir", "--retries=0", f"--dest={folder}", "click"]
        if not succeeds([*_pip(python), *probe]):
            raise AlethicError(
                "offline", "The package index cannot be reached. Check the network, and try again."
            )
