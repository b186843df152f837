#!/usr/bin/env python3
"""Installs Alethic, with a Python environment of its own. Needs only Python 3.10 or later."""

# An older Python must still be able to read this file, to find a newer one or to say what is wrong.
from __future__ import annotations

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

SOURCE = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 10)
PENDULUM = "Derive the period of a simple pendulum"
UNHARMED = "An earlier install is not harmed, and this can be run again."


def main() -> int:
    options = parse_options()
    if sys.version_info < OLDEST_PYTHON:
        return subprocess.call([newer_python(), __file__, *sys.argv[1:]])
    sys.path.insert(0, str(SOURCE))
    from alethic_helpers.hosts.installer.places import config_folder
    from alethic_helpers.hosts.installer.staging import python_of

    if options.plugin_environment:
        make_environment(Path(options.plugin_environment), for_plugin=True)
        return 0

    folder = config_folder() / "alethic" / "venv"
    helper = [str(python_of(folder)), "-I", "-m", "alethic_helpers"]
    place = ["--host", options.host] + ["--project"] * options.project
    if options.uninstall:
        if not python_of(folder).exists():
            fail(
                f"There is no environment in {folder}. If you installed another way, run `alethic-helpers uninstall`."
            )
        return subprocess.call([*helper, "uninstall", *place])

    make_environment(folder, host=options.host, all_parts=options.all)
    code = subprocess.call([*helper, "install", *place, *options.python])
    return code if code or options.start is None else start(options.start.strip() or PENDULUM, helper)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=["claude", "openclaw", "codex", "opencode"], default="claude")
    parser.add_argument("--project", action="store_true", help="install in the current folder only")
    parser.add_argument("--all", action="store_true", help="bring every part now, not on its first use")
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
    working = (
        path for path in found if path and not subprocess.run([path, "-V"], capture_output=True).returncode
    )
    python = next(working, None)
    if not python:
        fail(
            f"Alethic needs Python 3.10 or later, and this is {sys.version.split()[0]}. Install a newer one."
        )
    return python


def make_environment(
    folder: Path, *, host: str = "claude", for_plugin: bool = False, all_parts: bool = False
) -> None:
    from alethic_helpers import pack
    from alethic_helpers.errors import AlethicError
    from alethic_helpers.hosts.installer import git_bash, staging

    try:
        if host == "claude" and not for_plugin:  # before the long download
            git_bash.require()
        print(
            f"Setting up Alethic's Python environment in {folder}. This can take a few minutes.",
            file=sys.stderr,
        )
        with staging.staged(folder) as new:
            fill(new, for_plugin=for_plugin, all_parts=all_parts)
    except (AlethicError, OSError) as error:
        if pack.in_host_sandbox():
            again = [str(SOURCE / pack.LAUNCHER), "doctor"] if for_plugin else [sys.executable, *sys.argv]
            if config := os.environ.get("CLAUDE_CONFIG_DIR"):
                again = ["env", f"CLAUDE_CONFIG_DIR={config}", *again]
            fail(
                f"Alethic cannot set itself up from inside Claude Code's sandbox ({error}). "
                f"Run this once in a terminal of your own, then try again:\n{shlex.join(again)}"
            )
        advice = ". Check that path, its permissions and the free space." * isinstance(error, OSError)
        fail(f"{error}{advice} {UNHARMED}")


def fill(folder: Path, *, for_plugin: bool, all_parts: bool) -> None:
    """A plugin's environment runs the plugin's own copy of the code, so that it matches the hook's."""
    from alethic_helpers.errors import AlethicError
    from alethic_helpers.hosts.installer import staging
    from alethic_helpers.parts import adding, packages

    python = str(staging.python_of(folder))
    packages.provide_pip(python)
    helper = ["--prefer-binary", *["--editable"] * for_plugin, str(SOURCE)]
    parts = [python, "-I", "-m", "alethic_helpers.parts", *["--all"] * all_parts]
    if not packages.install(python, *helper) or subprocess.call(parts, stdin=subprocess.DEVNULL):
        raise AlethicError("not_installed", "The packages could not be installed; the cause is above.")
    (folder / adding.OURS).touch()
    if not for_plugin:
        (folder / staging.USERS).touch()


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


def fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except OSError as error:
        fail(f"{error}. Check that path, its permissions and the free space, and try again.")
    except KeyboardInterrupt:
        print(f"\nInterrupted. {UNHARMED}", file=sys.stderr)
        sys.exit(130)
