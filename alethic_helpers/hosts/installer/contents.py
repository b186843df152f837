"""The files that make up an install."""

from __future__ import annotations

from pathlib import Path

from alethic_helpers import pack
from alethic_helpers.hosts.installer.launchers import launchers
from alethic_helpers.hosts.installer.places import Place
from alethic_helpers.hosts.installer.porting import port

_FOR_CLAUDE = (
    ".claude-plugin/plugin.json",
    "agents/*.md",
    "commands/*.md",
    "hooks/hooks.json",
    "skills/**/*",
)
_NOT_FOR_GIT = "# This install names one machine's Python, and holds one user's choice about scripts.\n*\n"


def contents(place: Place) -> dict[str, bytes]:
    """By their paths from `place.root`."""
    found = {path: text.encode() for path, text in launchers(place).items()}
    if place.project:
        found[place.pack / ".gitignore"] = _NOT_FOR_GIT.encode()
    for name, path in _bundled(_FOR_CLAUDE if place.host == "claude" else ("skills/**/*",)).items():
        if place.host != "claude" and path.name == "SKILL.md":
            found[place.root / name] = port(
                path.parent.name, path.read_text(encoding="utf-8"), place
            ).encode()
        else:
            found[place.pack / name] = path.read_bytes()
    return {path.relative_to(place.root).as_posix(): content for path, content in found.items()}


def _bundled(patterns: tuple[str, ...]) -> dict[Path, Path]:
    source = pack.bundled()
    paths = [path for pattern in patterns for path in sorted(source.glob(pattern))]
    return {path.relative_to(source): path for path in paths if path.is_file() and path.name[0] != "."}
