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
KERNEL = "/proc/sys"
# The kernel's settings that forbid what bubblewrap needs, each with the value that does so.
_SWITCHES = (
    (
        "kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor forbids it user namespaces, as on Ubuntu 24.04. This loads Ubuntu's own profile for it: "
        "`sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict "
        "/etc/apparmor.d/ && sudo systemctl reload apparmor`",
    ),
    ("kernel/unprivileged_userns_clone", "0", "The kernel's setting unprivileged_userns_clone is 0."),
    ("user/max_user_namespaces", "0", "The kernel's setting max_user_namespaces is 0."),
)


def works() -> bool:
    return obstacle() is None


def obstacle() -> str | None:
    """Why no script can be confined here, and the cure. To be installed is not enough, so it is tried."""
    if not sys.platform.startswith("linux"):
        return "Bubblewrap runs only on Linux."
    if not shutil.which("bwrap"):
        return "Bubblewrap is not installed. On Debian or Ubuntu, run `sudo apt install bubblewrap`."
    try:
        probe = subprocess.run(confine(["/usr/bin/env", "true"]), capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"Bubblewrap does not start: {error}."
    if probe.returncode == 0:
        return None
    said = " ".join(probe.stderr.decode(errors="replace").split())[:300] or f"exit code {probe.returncode}"
    is_refused = "permi" in said.lower() or "namespace" in said  # and not, say, an option that it lacks
    cause = next((cause for path, value, cause in _SWITCHES if is_refused and _setting(path) == value), None)
    return (
        f"Bubblewrap fails ({said}). {cause or 'A container or a sandbox around it may forbid namespaces.'}"
    )


def confine(command: list[str], reads: Iterable[str] = (), scratch: str | None = None) -> list[str]:
    """`command`, with no network, no other process in sight, and only `scratch` to write in."""
    program = shutil.which("bwrap") or "bwrap"
    words = [
        program,
        "--unshare-all",
        "--die-with-parent",
        "--new-session",
        "--cap-drop",
        "ALL",
        "--dev",
        "/dev",
    ]
    # Before 0.7 a tmpfs takes no size, and could fill the memory. Python then uses the scratch folder.
    if b"--size" in subprocess.run([program, "--help"], capture_output=True, timeout=5).stdout:
        words += ["--size", str(_TEMPORARY_BYTES), "--tmpfs", "/tmp"]
    for path in dict.fromkeys([*_SYSTEM, *_python_folders(), *reads]):
        words += ["--ro-bind-try", path, path]
    if scratch:
        words += ["--bind", scratch, scratch, "--chdir", scratch]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--", *command]


def _setting(name: str) -> str | None:
    try:
        with open(os.path.join(KERNEL, name), encoding="ascii") as file:
            return file.read().strip()
    except OSError:
        return None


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
