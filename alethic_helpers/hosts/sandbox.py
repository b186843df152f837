"""Confines a role's script with bubblewrap. Standard library only, because the hook asks `works()`."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable

# What the interpreter and its compiled packages link against. /etc, /home and /tmp stay out of sight.
_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/etc/ld.so.cache", "/etc/alternatives")
_TEMPORARY_BYTES = 256 * 1024 * 1024


def works() -> bool:
    """Being installed is not enough: many containers and some distributions forbid user namespaces."""
    if not sys.platform.startswith("linux") or not shutil.which("bwrap"):
        return False
    try:
        probe = subprocess.run(confine(["/usr/bin/env", "true"]), capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return probe.returncode == 0


def confine(command: list[str], reads: Iterable[str] = (), scratch: str | None = None) -> list[str]:
    """`command`, with no network, no other process in sight, and only `scratch` to write in."""
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    words += ["--cap-drop", "ALL", "--dev", "/dev", "--size", str(_TEMPORARY_BYTES), "--tmpfs", "/tmp"]
    for path in dict.fromkeys([*_SYSTEM, *_python_folders(), *reads]):
        words += ["--ro-bind-try", path, path]
    if scratch:
        words += ["--bind", scratch, scratch, "--chdir", scratch]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--", *command]


def _python_folders() -> list[str]:
    """A venv's interpreter is a chain of links, and each folder on the way must be there."""
    folders = []
    for prefix in (sys.base_prefix, sys.prefix):
        # Not the whole prefix: some people make a venv of their project's or home folder.
        folders += [os.path.join(prefix, name) for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    path = sys.executable
    while os.path.islink(path):
        path = os.path.join(os.path.dirname(path), os.readlink(path))
        folders += [os.path.dirname(path), os.path.join(os.path.dirname(os.path.dirname(path)), "lib")]
    return [os.path.normpath(folder) for folder in folders]
