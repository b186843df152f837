"""Finds the pack's Markdown, and spells the command that runs this helper."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path

LAUNCHER = "bin/alethic-helpers"
PYTHON_LAUNCHER = f"{LAUNCHER}.py"
SHELL = "ALETHIC_SHELL"  # that launcher sets this variable


def bundled() -> Path:
    """The pack as released: inside a wheel, or beside the package in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "_pack" if (package / "_pack").is_dir() else package.parent


def installed() -> Path | None:
    """The copy whose launcher started this process. Its prompts may carry the user's edits."""
    root = os.environ.get("ALETHIC_PACK")
    return Path(root) if root else None


def in_host_sandbox() -> bool:
    """Claude Code's sandbox sets this for each command that it confines."""
    return os.environ.get("SANDBOX_RUNTIME") == "1"


def command(*arguments: str) -> str:
    """For a POSIX shell, as Claude Code's Bash tool is on Windows too, unless PowerShell started us."""
    root = installed()
    if root and os.environ.get(SHELL) == "powershell":
        return for_powershell(root, *arguments)
    python = [Path(sys.executable).as_posix(), "-I", "-m", "alethic_helpers"]
    return shlex.join([*([(root / LAUNCHER).as_posix()] if root else python), *arguments])


def for_powershell(root: Path, *arguments: str) -> str:
    words = [Path(sys.executable).as_posix(), "-I", (root / PYTHON_LAUNCHER).as_posix(), *arguments]
    # PowerShell takes curly quotes for straight ones.
    return "& " + " ".join("'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'" for word in words)
