#!/usr/bin/env python3
"""Installs Alethic, with a Python environment of its own. Needs only Python 3.10 or later."""

# An older Python must still be able to read this file, to find a newer one or to say what is wrong.
from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

SOURCE = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 10)
PENDULUM = "Derive the period of a simple pendulum"


def main() -> int:
    options = parse_options()
    if sys.version_info < OLDEST_PYTHON:
        return subprocess.call([newer_python(), __file__, *sys.argv[1:]])
    if options.plugin_environment:
        make_environment(Path(options.plugin_environment), for_plugin=True)
        return 0

    config = os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"
    folder = Path(os.path.abspath(os.path.expanduser(config)), "alethic", "venv")
    helper = [str(python_of(folder)), "-I", "-m", "alethic_helpers"]
    place = ["--host", options.host] + ["--project"] * options.project
    if options.uninstall:
        if not python_of(folder).exists():
            fail(
                f"There is no environment in {folder}. If you installed another way, run `alethic-helpers uninstall`."
            )
        return subprocess.call([*helper, "uninstall", *place])

    make_environment(folder, for_plugin=False)
    code = subprocess.call([*helper, "install", *place, *options.python])
    return code if code or options.start is None else start(options.start.strip() or PENDULUM, helper)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=["claude", "openclaw", "codex", "opencode"], default="claude")
    parser.add_argument("--project", action="store_true", help="install in the current folder only")
    for flag, text in (
        ("--allow-python", "let roles' scripts run unasked where they cannot be confined"),
        ("--no-allow-python", "ask before each such script"),
    ):
        parser.add_argument(flag, dest="python", action="store_const", const=[flag], default=[], help=text)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--start",
        nargs="?",
        const=PENDULUM,
        metavar="PROBLEM",
        help="then start Claude Code on this derivation (by default, the pendulum)",
    )
    action.add_argument("--uninstall", action="store_true", help="remove what this script installed")
    action.add_argument("--plugin-environment", help=argparse.SUPPRESS)  # for bin/alethic-helpers
    options = parser.parse_args()
    if options.start is not None and options.host != "claude":
        parser.error("--start starts Claude Code, so it cannot go with another --host")
    return options


def newer_python() -> str:
    """The `python3` of macOS, and of some Linux releases, is older than others beside it."""
    found = (shutil.which(f"python3.{minor}") for minor in range(20, OLDEST_PYTHON[1] - 1, -1))
    python = next((python for python in found if python and succeeds([python, "-c", ""])), None)
    if not python:
        fail(
            f"Alethic needs Python 3.10 or later, and this is {sys.version.split()[0]}. Install a newer one."
        )
    return python


def make_environment(folder: Path, *, for_plugin: bool) -> None:
    """A plugin's environment runs the plugin's own copy of the code, so that it matches the hook's."""
    sys.path.insert(0, str(SOURCE))
    from alethic_helpers.sessions.files import locked

    folder.parent.mkdir(parents=True, exist_ok=True)
    with locked(folder.with_suffix(".lock")):
        print(
            f"Setting up Alethic's Python environment in {folder}. This can take a few minutes.",
            file=sys.stderr,
        )
        python = str(python_of(folder))
        if not succeeds([python, "-c", ""]):  # new, or the Python that it was made from is gone
            shutil.rmtree(Path(python).parent, ignore_errors=True)
            venv.create(folder, symlinks=os.name != "nt")
        package = ["--editable"] * for_plugin + [f"{SOURCE}[all]"]
        if subprocess.call([*installer_for(python), *package], stdin=subprocess.DEVNULL, stdout=sys.stderr):
            fail("The packages could not be installed; the cause is above. Check the network, and try again.")
        if not for_plugin:
            (folder / "alethic-installs.txt").touch()  # tells `uninstall` that this environment is ours


def installer_for(python: str) -> list[str]:
    """Debian and Ubuntu ship Python without `ensurepip`, so any other installer at hand will do."""
    pip = ["install", "--quiet", "--disable-pip-version-check"]
    if succeeds([python, "-I", "-c", "import pip"]) or succeeds([python, "-I", "-m", "ensurepip"]):
        return [python, "-I", "-m", "pip", *pip]
    outer = [sys.executable, "-m", "pip", "--python", python]
    if succeeds([*outer, "--version"]):
        return [*outer, *pip]
    if not shutil.which("uv"):
        fail("This Python has no pip. On Debian or Ubuntu, run `sudo apt install python3-venv` first.")
    uv = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    return [*uv, "--reinstall-package", "alethic-helpers"]


def start(problem: str, helper: list[str]) -> int:
    claude = shutil.which("claude")
    if not claude:
        print("\nThere is no `claude` on PATH, so here is a recorded run instead.\n", flush=True)
        return subprocess.call([*helper, "demo"])
    command = [claude, f"/alethic-derive {problem}"]
    if os.name != "nt":
        os.execv(claude, command)  # so that Ctrl-C reaches Claude Code alone
    if not claude.lower().endswith(".exe") and set(problem) & set('"%^&|<>!\n'):
        print(f"\n{claude} would alter this text. Start it yourself, and type:\n{command[1]}")
        return 0
    return subprocess.call(command)


def python_of(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        fail(f"{error}. Check that path, its permissions and the free space, and try again.")
    except KeyboardInterrupt:
        sys.exit(130)
