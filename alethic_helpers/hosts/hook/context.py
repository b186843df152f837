"""Where one call of the hook takes place."""

from __future__ import annotations

import json
import os

from alethic_helpers.hosts.hook.state import Run

PLUGIN = "alethic:"
SKILLS = ("alethic-derive", "math-proof", "alethic-check")
COMMANDS = ("alethic-status", "alethic-resume", "alethic-export")
MANIFEST = "install-manifest.json"


class Context:
    def __init__(self, event: dict[str, object], environment: dict[str, str]) -> None:
        self.pack = environment["CLAUDE_PLUGIN_ROOT"]
        self.launcher = [for_shell(os.path.join(self.pack, "bin", "alethic-helpers"))]
        self.cwd = str(event.get("cwd") or os.getcwd())
        self.project = os.path.realpath(environment.get("CLAUDE_PROJECT_DIR") or self.cwd)
        self.config = environment.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
        self.is_planning = event.get("permission_mode") == "plan"
        self.call = str(event.get("tool_use_id"))
        self.run = Run(environment["CLAUDE_PLUGIN_DATA"], str(event["session_id"]))

    def allows_python(self) -> bool:
        try:
            with open(os.path.join(self.pack, MANIFEST), "rb") as file:
                return json.load(file)["allow_python"] is True
        except (OSError, ValueError, KeyError, TypeError):
            return False


def for_shell(path: str) -> str:
    """Claude Code's shell is a POSIX one on Windows too."""
    return path.replace(os.sep, "/")
