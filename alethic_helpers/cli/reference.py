"""Generates the command reference. Run it with the file to write."""

import sys
from pathlib import Path

import click

from alethic_helpers.cli import cli

_OPENING = """# Commands

Generated from the program. `SESSION` is a path, an id or a unique prefix; left out, it is the latest. An error
exits 2. After `install.py`, the helper is `~/.claude/skills/alethic/bin/alethic-helpers`.
"""


def generate() -> str:
    root = click.Context(cli, info_name="alethic-helpers", terminal_width=100, **cli.context_settings)
    parts = [_OPENING]
    for name in cli.list_commands(root):
        command = cli.get_command(root, name)
        assert command
        parts.append(f"## {name}\n\n```\n{command.get_help(click.Context(command, root, name))}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(generate().encode())
