"""A role's definition, from the same `agents/ROLE.md` that Claude Code reads in the chat."""

from __future__ import annotations

import re
from dataclasses import dataclass

from alethic_helpers import pack
from alethic_helpers.errors import AlethicError
from alethic_helpers.textfiles import MB, read_text


@dataclass(frozen=True)
class Agent:
    tools: list[str]
    effort: str
    instructions: str


def load_agent(role: str) -> Agent:
    path = (pack.installed() or pack.bundled()) / "agents" / f"{role}.md"
    parts = re.fullmatch(r"(?s)---\n(.*?)\n---\n(.*)", read_text(path, MB, "The agent's definition"))
    fields = dict(re.findall(r"(?m)^(\w+):(.*)$", parts[1])) if parts else {}
    tools = re.findall(r"\w+", fields.get("tools", ""))
    if not parts or not tools:
        raise AlethicError(
            "bad_agent", f"{path} has no line `tools: …` in its header. Mend it, or reinstall."
        )
    return Agent(tools, fields.get("effort", "medium").strip(" \"'"), parts[2].strip())
