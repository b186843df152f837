"""Adds a part to the environment that is running: on first use, or when the user asks."""

from __future__ import annotations

import importlib.metadata
import site
import sys
import sysconfig
import tempfile
from pathlib import Path

from alethic_helpers import pack
from alethic_helpers.errors import AlethicError
from alethic_helpers.parts import packages
from alethic_helpers.parts.catalogue import DISTRIBUTION, PARTS, Part, missing, requirements
from alethic_helpers.sessions.files import locked

OURS = "made-by-alethic"  # an empty file in each environment that `install.py` made


def require(name: str) -> None:
    """An environment that the user made is never changed unasked."""
    part = PARTS[name]
    if not missing(part):
        return
    if not Path(sys.prefix, OURS).exists():
        raise lacking(part)
    if pack.in_host_sandbox():
        raise AlethicError(
            "missing_extra",
            f"This needs {part}, which cannot be added from inside Claude Code's sandbox. "
            f"Run this once in a terminal of your own: {pack.command('add', name)}",
        )
    try:
        add(part)
    except (AlethicError, OSError) as error:
        raise AlethicError("missing_extra", f"This needs {part}, which was not added. {error}") from None


def lacking(part: Part) -> AlethicError:
    return AlethicError(
        "missing_extra",
        f"This needs {part}. Run `{pack.command('add', part.name)}`, or install Alethic with its extra "
        f"[{part.name}] or [all].",
    )


def add(part: Part) -> None:
    """What is there already is held at its version, so that no failure can harm what works."""
    with locked(lock_of(Path(sys.prefix))), tempfile.TemporaryDirectory() as folder:
        importlib.invalidate_caches()
        if not missing(part):  # perhaps since another process held the lock
            return
        packages.say(f"Adding {part} to {sys.prefix}. This is done once.")
        packages.provide_pip(sys.executable)
        held = Path(folder, "held.txt")
        held.write_text(_versions(), encoding="utf-8")
        lacks = fetch(part, f"--constraint={held}")
    if lacks:
        raise AlethicError(
            "unavailable",
            f"No ready-built {', '.join(lacks)} fits this system and the packages in {sys.prefix}. "
            "If those are old, delete that folder and install Alethic again.",
        )
    packages.say(f"Added {part}.")


def fetch(part: Part, *options: str) -> list[str]:
    """Returns the requirements that cannot be had. The others are installed all the same."""

    def installs(*wanted: str) -> bool:
        return packages.install(sys.executable, packages.WHEELS_ONLY, *options, *wanted)

    wanted = requirements(part)
    lacks = [] if installs(*wanted) else [each for each in wanted if len(wanted) == 1 or not installs(each)]
    importlib.invalidate_caches()
    site.addsitedir(sysconfig.get_path("purelib"))  # for new .pth files, such as pywin32's
    return lacks


def lock_of(environment: Path) -> Path:
    """Beside our own, which an upgrade replaces whole."""
    return environment.with_suffix(".lock") if (environment / OURS).exists() else environment / "alethic.lock"


def _versions() -> str:
    """Of two copies on the path, the first is the one that counts."""
    found = reversed(list(importlib.metadata.distributions()))
    versions = {each.name: each.version for each in found if each.name and each.name != DISTRIBUTION}
    return "".join(f"{name}=={version}\n" for name, version in versions.items())
