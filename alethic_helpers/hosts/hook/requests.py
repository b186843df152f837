"""Opens a run, and hands the helper the user's exact text: Claude Code alters what it pastes into a skill."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.context import COMMANDS, PLUGIN, SKILLS, Context, for_shell
from alethic_helpers.hosts.hook.paths import inside, same

PLANNING = (
    "Plan mode is on, so run nothing and plan nothing. Tell the user in one line that Alethic starts when plan "
    "mode is left, and end your turn."
)
_FILE_FLAGS = ("file", "ref", "conventions", "from")  # with `-f`, the flags that make the helper read a file
_DASHES = "-–—−－"
_SEPARATORS = "\"'“”‘’「」『』«»„＂=\0"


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
        return f"Alethic: {PLANNING}" if context.is_planning and name == "alethic-resume" else None
    # The helper reads the files that a request names. The model must not gain by that what Read would ask for.
    approved = typed or not _may_name_outside_file(context, name, text)
    request = context.run.save_request(name, text, approved=approved)
    start = shell.join([*context.launcher, "start", name, for_shell(request)])
    when = f"{PLANNING} Only after it has been left" if context.is_planning else "To start the session"
    return f"Alethic saved the request exactly as it was given. {when}, run this with Bash:\n{start}"


def _may_name_outside_file(context: Context, skill: str, text: str) -> bool:
    """A guess that leans to yes, which costs one permission prompt."""
    words = set(text.translate({ord(char): " " for char in _SEPARATORS}).split())
    flags = [word.lstrip(_DASHES).lower() for word in words if word[0] in _DASHES]
    reads_file = any(
        flag.startswith(_FILE_FLAGS) or (flag[:1] == "f" and not flag[1:2].isalpha()) for flag in flags
    )
    return (reads_file or skill == "alethic-check") and any(leaves_project(context, word) for word in words)
