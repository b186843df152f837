"""Rewrites a SKILL.md for a host other than Claude Code. The new wording is in `wording/`."""

from __future__ import annotations

import json
import re
from pathlib import Path

from alethic_helpers.hosts.installer import launchers
from alethic_helpers.hosts.installer.places import Place

WORDING = Path(__file__).with_name("wording")
# The Agent Skills format allows a few more, which no skill of ours uses.
KEPT_FIELDS = ("name", "description", "license")
# Each passage that speaks of Claude Code's tools, and the section of the wording that takes its place.
_REPLACED = {
    r"^`HELPER` below stands for .*": "helper",
    r"^- If a note that begins .*\n- Otherwise hooks are off.*": "start",
    r"invoke this skill again with the Skill tool[^.]*\.": "again",
    r"Invoke this skill again with the Skill tool; as `args` pass": "follow",
    r"`/alethic-export`": "export",
    r"^\*\*`spawn`\.\*\* .*": "spawn",
    r"in one AskUserQuestion call, .*which takes the defaults\.": "ask",
    r"end your turn and wait, without polling": "wait",
    r"with TaskStop": "stop",
    r"(?<=`)/(?=(?:alethic-derive|alethic-check|math-proof)\b)": "sign",
    r"`/alethic-resume`": "resume",
}


def port(skill: str, text: str, place: Place) -> str:
    _, header, body = text.split("---\n", 2)
    fields = dict(line.split(": ", 1) for line in header.splitlines())
    # The sentence about `args` is for Claude Code's Skill tool.
    fields["description"] = re.sub(r" [^.]*\b[Aa]s args\b[^.]*\.", "", fields["description"])
    lines = [f"{name}: {_plain(fields[name])}" for name in KEPT_FIELDS if name in fields]

    sections = _sections("common.md") | _sections(f"{place.host}.md")
    for pattern, section in _REPLACED.items():
        body = re.sub(pattern, sections[section].replace("\\", r"\\"), body, flags=re.MULTILINE)
    body = body.replace("{{ skill }}", skill).replace("{{ fresh }}", sections["fresh"])
    body = body.replace("{{ launcher }}", launchers.spelt(place))
    return "\n".join(["---", *lines, "---", body])


def sign(host: str) -> str:
    """What the user types before a skill's name."""
    return "/" if host == "claude" else _sections(f"{host}.md")["sign"]


def _sections(name: str) -> dict[str, str]:
    parts = re.split(r"^## (\w+)\n", (WORDING / name).read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {title: text.strip() for title, text in zip(parts[1::2], parts[2::2], strict=True)}


def _plain(value: str) -> str:
    """Claude Code reads a bare value with `: ` in it; a strict YAML reader does not."""
    return json.dumps(value, ensure_ascii=False) if re.search(": | #", value) else value
