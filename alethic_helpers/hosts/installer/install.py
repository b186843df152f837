"""Installs, upgrades and uninstalls. A file is replaced or deleted only while it is as we shipped it."""

from __future__ import annotations

import shutil
import sys
from contextlib import suppress
from pathlib import Path

from alethic_helpers import __version__
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.installer import environment, git_bash, manifest
from alethic_helpers.hosts.installer.contents import contents
from alethic_helpers.hosts.installer.manifest import Manifest, digest, digest_of
from alethic_helpers.hosts.installer.places import HOSTS, Place, config_folder, installed_places
from alethic_helpers.sessions import files

BESIDE = ".new"  # ends the name of our version of a file that the user has edited


def install(place: Place, allow_python: bool | None) -> list[str]:
    """Returns lines for the user.

    The manifest is written last. If that is never reached, the next try finds its own files and adopts them.
    """
    if (place.pack / "pyproject.toml").exists():
        raise AlethicError(
            "checkout_in_place",
            f"{place.pack} is a copy of Alethic's source, which works there as it is. To install instead, "
            "move it elsewhere first.",
        )
    if place.host == "claude":
        git_bash.require()
    environment.require_isolation()
    old = manifest.load(place)
    before, shipped, notes = old.files if old else {}, {}, []
    for name, content in contents(place).items():
        path, ours = place.root / name, digest(content)
        shipped[name] = ours
        if digest_of(path) in (None, ours, before.get(name)):
            files.refresh(path, content)
            if path.parent == place.launcher.parent:
                path.chmod(0o755)
            continue
        beside = place.root / (name + BESIDE)
        if before.get(name) != ours and digest_of(beside) in (None, before.get(name + BESIDE)):
            files.replace(beside, content)
        if digest_of(beside) == ours:
            shipped[name + BESIDE] = ours
        also = f"; this version's is beside it as {beside.name}" if name + BESIDE in shipped else ""
        notes.append(f"Kept your {path}{also}.")
    notes += _remove(place, {name: was for name, was in before.items() if name not in shipped})

    Manifest(version=__version__, python=sys.executable, allow_python=allow_python, files=shipped).save(place)
    environment.add_user(place)
    return [f"Installed Alethic {__version__} for {HOSTS[place.host]} in {place.root}.", *notes]


def uninstall(place: Place) -> list[str]:
    old = manifest.load(place)
    if not old:
        others = [f"`uninstall{other.flags}` removes {other.pack}." for other in installed_places()]
        return [f"Alethic is not installed in {place.pack}.", *others]
    notes = _remove(place, old.files)
    place.manifest.unlink()
    _prune(place, place.pack)
    if place.host == "claude" and not place.project:
        state = config_folder() / "plugins" / "data" / "alethic-skills-dir"
        shutil.rmtree(state / "runs", ignore_errors=True)
        with suppress(OSError):
            state.rmdir()
    if line := environment.remove_if_unused(old.python):
        notes.append(line)
    return [f"Removed Alethic from {place.root}. Sessions stay in each project's .alethic/ folder.", *notes]


def _remove(place: Place, shipped: dict[str, str]) -> list[str]:
    notes = []
    for name, was in shipped.items():
        path = place.root / name
        if digest_of(path) in (None, was):
            with suppress(FileNotFoundError, IsADirectoryError):
                path.unlink()
            _prune(place, path.parent)
        else:
            notes.append(f"Kept {path}, which you edited.")
    return notes


def _prune(place: Place, folder: Path) -> None:
    """Removes empty folders, up to the host's own."""
    hosts_own = {place.pack.parent, place.pack.parent / "skills"}
    with suppress(OSError):
        while folder not in hosts_own:
            folder.rmdir()
            folder = folder.parent
