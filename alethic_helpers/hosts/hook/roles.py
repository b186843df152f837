"""What a role may do: a function of its task's card and one tool call. All that is not listed is denied."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook import shell
from alethic_helpers.hosts.hook.card import Card
from alethic_helpers.hosts.hook.decision import ALLOW, ASK, DENY, Decision
from alethic_helpers.hosts.hook.paths import inside, real, same

CHECK_MILLISECONDS = 600_000  # the checker's own limit is in CPU time, and may outlast Bash's default


def judge(
    card: Card, tool: str, tool_input: dict[str, object], *, launcher: list[str], allow_python: bool
) -> Decision:
    """`launcher` is the words that start the helper, as the brief spells them.

    The answer is ASK in one case only: a script that the user has not allowed and that we cannot confine.
    """
    if tool == "Read":
        return _file(card, tool_input, card.reads, "read")
    if tool in ("Write", "Edit"):
        return _file(card, tool_input, card.writes, "write")
    if tool == "WebSearch" and card.web:
        return Decision(ALLOW)
    if tool == "Bash" and (card.scratch or card.checks):
        return _command(card, tool_input, launcher, allow_python)
    return Decision(DENY, f"Alethic: this task may not use {tool}. Go on without it.")


def _file(card: Card, tool_input: dict[str, object], listed: list[str], verb: str) -> Decision:
    path = real(tool_input.get("file_path"))
    if any(same(path, allowed) for allowed in listed) or _in_scratch(card, path):
        return Decision(ALLOW)
    scratch = f", and files in {card.scratch}" if card.scratch else ""
    return Decision(
        DENY,
        f"Alethic: this task may {verb} only the files that its brief names, by their full paths{scratch}.",
    )


def _command(card: Card, tool_input: dict[str, object], launcher: list[str], allow_python: bool) -> Decision:
    words = shell.helper_arguments(tool_input.get("command"), launcher) or [""]
    if not tool_input.get("dangerouslyDisableSandbox") and not tool_input.get("run_in_background"):
        if _is_own_check(card, words):  # it runs no code of the role's, so it needs no confinement
            return Decision(ALLOW, tool_input={**tool_input, "timeout": CHECK_MILLISECONDS})
        if words[:-1] in (["python"], ["python", "--confined"]) and _in_scratch(card, real(words[-1])):
            return _script(card, tool_input, launcher, words[-1], allow_python)
    allowed = []
    if card.scratch:
        example = shell.join([*launcher, "python", os.path.join(card.scratch, "check.py")])
        allowed.append(f"a script from your scratch folder: {example}")
    if len(card.checks) == 2:
        example = shell.join([*launcher, "check", card.checks[0], "--claims", card.checks[1]])
        allowed.append(f"the checker on your own draft: {example}")
    return Decision(
        DENY,
        "Alethic: in the foreground, and with nothing before or after it, Bash only runs "
        + "\nor ".join(allowed),
    )


def _is_own_check(card: Card, words: list[str]) -> bool:
    paths = words[1::2]
    return (
        words[::2] == ["check", "--claims"]
        and len(paths) == len(card.checks) == 2
        and all(same(real(path), own) for path, own in zip(paths, card.checks, strict=True))
    )


def _script(
    card: Card, tool_input: dict[str, object], launcher: list[str], script: str, allow_python: bool
) -> Decision:
    if allow_python:
        return Decision(ALLOW)
    if card.in_host_sandbox:  # where bubblewrap cannot start; the user's rules for that sandbox decide
        return Decision(ASK)

    from alethic_helpers.hosts import sandbox  # slow to load, and needed only here

    if not sandbox.works():
        return Decision(ASK)
    command = shell.join([*launcher, "python", "--confined", script])
    return Decision(ALLOW, tool_input={**tool_input, "command": command})


def _in_scratch(card: Card, path: str) -> bool:
    """Not under a hidden name: Claude Code would load what it found in a `.claude/` there."""
    return inside(path, card.scratch) and os.sep + "." not in path[len(card.scratch) :]
