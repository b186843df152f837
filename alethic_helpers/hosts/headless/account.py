"""The part of the user's Claude Code settings that says where work goes: login, provider, proxy and models.

A headless role loads no settings file, since those also hold hooks, plugins and permissions. It gets these.
"""

from __future__ import annotations

import json
import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.installer.places import config_folder
from alethic_helpers.models.config import FAMILIES, Config, family_of

_COMMANDS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "proxyAuthHelper",
    "customHeadersHelper",
    "otelHeadersHelper",
)
_VALUES = ("model", "modelOverrides", "availableModels", "forceLoginMethod", "forceLoginOrgUUID")


@dataclass
class Account:
    settings: dict[str, Any] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def model_for(self, wanted: str) -> str:
        """As the chat chooses for a sub-agent: a family means the user's own model, if that is of it."""
        if self._variable("CLAUDE_CODE_SUBAGENT_MODEL_FORCE").lower() in ("1", "true", "yes", "on"):
            return self._variable("CLAUDE_CODE_SUBAGENT_MODEL") or self._own_model() or wanted
        return self._own_model() if wanted in FAMILIES and family_of(self._own_model()) == wanted else wanted

    def about_model(self, wanted: str) -> str | None:
        """A line for the user, where a role does not get the model that they may expect."""
        used, own = self.model_for(wanted), self._own_model()
        if used != wanted:
            return f"Roles meant for {wanted} use {used}, as your Claude Code settings say."
        if own and own != used and wanted == Config().model:
            return (
                f"Your Claude Code settings choose {own}, but roles use {used}, as in the chat. See --model."
            )
        return None

    def _own_model(self) -> str:
        return self._variable("ANTHROPIC_MODEL") or str(self.settings.get("model") or "")

    def _variable(self, name: str) -> str:
        return self.variables.get(name, os.environ.get(name, ""))


def load_account() -> Account:
    """A later file wins, as in the chat. Claude Code reads an organisation's managed settings by itself."""
    account, own, project = Account(), config_folder() / "settings.json", Path.cwd() / ".claude"
    for path in dict.fromkeys([own, project / "settings.json", project / "settings.local.json"]):
        fields = _read(path)
        settings = {name: fields[name] for name in _VALUES if name in fields}
        settings |= {name: _in_this_folder(str(fields[name])) for name in _COMMANDS if fields.get(name)}
        variables = fields["env"] if isinstance(fields.get("env"), dict) else {}
        if (settings or variables) and path != own and not _is_trusted(Path.cwd()):
            # Or someone else's folder could run a command, or have the user's key sent to them.
            account.warnings.append(f"{path} is not used: open Claude Code here once, and trust this folder.")
            continue
        account.settings |= settings
        account.variables |= {name: _as_text(value) for name, value in variables.items()}
    return account


def _read(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes().strip() or b"{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):  # to go on could send the work to another provider than the user's
        raise AlethicError("bad_settings", f"{path} is not a JSON object. Mend it, and try again.")
    return fields


def _is_trusted(folder: Path) -> bool:
    state = (config_folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    projects = _read(state).get("projects")
    known = projects.items() if isinstance(projects, dict) else []
    trusted = [
        name for name, facts in known if isinstance(facts, dict) and facts.get("hasTrustDialogAccepted")
    ]
    for place in (folder, *folder.parents):
        if place in map(Path, trusted):
            return True
        if (place / ".git").exists():  # trust in a folder does not reach into a repository cloned there
            break
    return False


def _in_this_folder(command: str) -> str:
    """A role works in its task's folder, and the command may name a file of the project."""
    if os.name == "nt":
        return f'cd /d "{Path.cwd()}" && {command}'
    return f"cd {shlex.quote(str(Path.cwd()))} || exit\n{command}"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
