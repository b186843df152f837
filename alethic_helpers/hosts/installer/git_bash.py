"""On Windows, Claude Code runs our launchers and our hook with the Bash of Git for Windows."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from alethic_helpers.errors import AlethicError

NEEDED = sys.platform == "win32"
MISSING = (
    "In Claude Code on Windows, Alethic needs Git Bash, and none was found. Run `winget install Git.Git`, or set "
    "CLAUDE_CODE_GIT_BASH_PATH to your bash.exe."
)


def find() -> str | None:
    """Not the `bash` on PATH, which starts WSL."""
    folders = [
        Path(os.environ[name], "Git") for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ
    ]
    if git := shutil.which("git"):  # in cmd/ or bin/, or in mingw64/bin/
        folders = [*list(Path(git).parents)[1:3], *folders]
    paths = [
        os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""),
        *(str(each / "bin" / "bash.exe") for each in folders),
    ]
    return next(filter(os.path.isfile, paths), None)


def require() -> None:
    if NEEDED and not find():
        raise AlethicError("no_git_bash", MISSING)
