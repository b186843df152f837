"""Opens a run, and hands the helper the user's exact text: Claude Code alters what it pastes into a skill."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.context import COMMANDS, PLUGIN, SKILLS, Context, for_shell
from alethic_helpers.hosts.hook.paths import inside, same

# Each makes the helper read a file. `--conventions` and `--ref` are known by their first letters.
_FILE_FLAGS = ("f", "fi", "ref", "conv")
_QUOTES = "\"'`“”‘’「」=＝"


def on_command(context: Context, command: str, text: str) -> str | None:
    """The user typed a slash command. Returns a note for the model."""
    if not command.startswith(PLUGIN):
        return None
    return _open(context, command[len(PLUGIN) :], text, typed=True)


def on_skill(context: Context, skill: str, text: str) -> str | None:
    """The model invoked a skill. A bare name is ours unless the user has a skill of that name."""
    name = skill.lstrip("/")
    if name.startswith(PLUGIN):
        return _open(context, name[len(PLUGIN) :], text, typed=False)
    homes = (context.config, os.path.join(context.project, ".claude"))
    if name not in SKILLS or any(os.path.isdir(os.path.join(home, "skills", name)) for home in homes):
        return None
    return _open(context, name, text, typed=False)


def leaves_project(context: Context, path: str) -> bool:
    found = os.path.realpath(os.path.join(context.cwd, os.path.expanduser(path)))
    return not (inside(found, context.project) or same(found, context.project))


def _open(context: Context, name: str, text: str, *, typed: bool) -> str | None:
    if name not in SKILLS + COMMANDS:
        return None
    context.run.open()
    if name in COMMANDS:
        return None
    # The helper reads the files that a request names. The model must not gain by that what Read would ask for.
    approved = typed or not _may_name_outside_file(context, name, text)
    request = context.run.save_request(name, text, approved=approved)
    start = shell.join([*context.launcher, "start", name, for_shell(request)])
    return f"Alethic saved the request exactly as it was given. To start the session, run this with Bash:\n{start}"


def _may_name_outside_file(context: Context, skill: str, text: str) -> bool:
    """A guess that leans to yes, which costs one permission prompt."""
    words = text.translate({ord(quote): " " for quote in _QUOTES + "\0"}).split()
    flags = [word.lstrip("-‐‑–—−－").lower() for word in words if word[0] in "-‐‑–—−－"]
    paths = {word for word in words if len(word) < 4096}
    paths |= {word[2:] for word in paths if word.startswith("-f")}
    if skill != "alethic-check" and not any(flag.startswith(_FILE_FLAGS) for flag in flags):
        return False
    return any(leaves_project(context, path) for path in paths)
