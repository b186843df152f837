"""The Python that an install is tied to."""

from __future__ import annotations

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts.installer.places import Place
from alethic_helpers.hosts.installer.staging import USERS
from alethic_helpers.sessions import files


def require_isolation() -> None:
    """The launcher ignores PYTHONPATH and `pip install --user`, so that no project's files can stand in."""
    probe = "import alethic_helpers, click, pydantic_core"
    if subprocess.run([sys.executable, "-I", "-c", probe], capture_output=True).returncode:
        raise AlethicError(
            "bad_environment",
            f"{sys.executable} finds Alethic only through PYTHONPATH or the user's site folder. Install it "
            "in an environment of its own: with `python3 install.py`, pipx, `uv tool install` or a venv.",
        )


def add_user(place: Place) -> None:
    record = Path(sys.prefix) / USERS
    if record.is_file():
        files.replace(record, "".join(f"{user}\n" for user in sorted({*_users(record), str(place.manifest)})))


def remove_if_unused(python: str) -> str | None:
    """Returns a line for the user, if that Python is in an environment that `install.py` made."""
    folder = Path(python).parent.parent
    if not (folder / USERS).is_file() or not (folder / "pyvenv.cfg").is_file():
        return None
    if users := _users(folder / USERS):
        return f"Kept {folder}, which {Path(users[0]).parent} still uses."
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # Windows does not delete a running program
        return f"Some of {folder} is in use. Delete that folder yourself."
    with suppress(OSError):
        folder.with_suffix(".lock").unlink(missing_ok=True)
        folder.parent.rmdir()
    return f"Removed {folder}."


def _users(record: Path) -> list[str]:
    return [line for line in record.read_text(encoding="utf-8").splitlines() if Path(line).is_file()]
