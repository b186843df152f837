"""Where each host looks for skills."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.hosts.hook.context import MANIFEST
from alethic_helpers.pack import LAUNCHER

HOSTS = {"claude": "Claude Code", "openclaw": "OpenClaw", "codex": "Codex", "opencode": "OpenCode"}


@dataclass(frozen=True)
class Place:
    host: str
    project: bool
    root: Path  # the manifest's paths start here
    pack: Path  # holds the launcher, the prompts and the manifest

    @property
    def manifest(self) -> Path:
        return self.pack / MANIFEST

    @property
    def launcher(self) -> Path:
        return self.pack / LAUNCHER

    @property
    def flags(self) -> str:
        """What names this place to `install` and `uninstall`."""
        return (f" --host {self.host}" if self.host != "claude" else "") + " --project" * self.project


def config_folder() -> Path:
    return _folder("CLAUDE_CONFIG_DIR", ".claude")


def place_of(host: str, project: bool) -> Place:
    if host == "claude":
        pack = (Path.cwd() / ".claude" if project else config_folder()) / "skills" / "alethic"
        return Place(host, project, pack, pack)
    # These hosts take single skills, so what the skills share goes beside their `skills/`.
    if project:
        root = Path.cwd() / {"openclaw": ".", "codex": ".agents", "opencode": ".opencode"}[host]
    else:
        root = {
            "openclaw": Path.home() / ".openclaw",
            "codex": Path.home() / ".agents",
            "opencode": _folder("XDG_CONFIG_HOME", ".config") / "opencode",
        }[host]
    return Place(host, project, root, root / ".alethic-pack")


def installed_places() -> list[Place]:
    """The user's own, and those of the current folder."""
    places = [place_of(host, project) for project in (True, False) for host in HOSTS]
    return list({place.pack: place for place in places if place.manifest.exists()}.values())


def _folder(variable: str, in_home: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or Path.home() / in_home)))
