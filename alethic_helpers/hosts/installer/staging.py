"""Changes a Python environment whole or not at all. Standard library only, for `install.py`.

The work is done on a copy made of hard links, which takes no room: pip replaces files and never writes into one.
"""

from __future__ import annotations

import os
import shutil
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alethic_helpers.parts.packages import succeeds
from alethic_helpers.renaming import rename
from alethic_helpers.sessions import files

# `install.py` puts this file in the environment of the installs that it lists. Only such a one is ours to delete.
USERS = "alethic-installs.txt"


def python_of(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yields an environment that takes `folder`'s place if the block ends well."""
    new, old = (folder.with_name(f"{folder.name}-{age}") for age in ("new", "old"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(folder.with_suffix(".lock")):
        try:
            _tidy(folder, new, old)  # after a kill
            _begin(folder, new)
            yield new
            _point_scripts_at(folder, new)
            if folder.exists():
                rename(folder, old)
            rename(new, folder)
        finally:
            _tidy(folder, new, old)


def _tidy(folder: Path, new: Path, old: Path) -> None:
    if old.exists() and not folder.exists():
        rename(old, folder)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)


def _begin(folder: Path, new: Path) -> None:
    if succeeds([str(python_of(folder)), "-c", ""]):
        shutil.copytree(folder, new, symlinks=True, copy_function=_link_or_copy)
        return
    # The first, or the Python that it was made from is gone.
    venv.create(new, symlinks=os.name != "nt", prompt=folder.name)
    if (folder / USERS).exists():
        shutil.copyfile(folder / USERS, new / USERS)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _point_scripts_at(folder: Path, new: Path) -> None:
    """A script names its Python by the full path, and so does a Windows program that pip made."""
    was, will_be = (os.fsencode(Path(path.parent.name, path.name)) for path in (new, folder))
    for script in python_of(new).parent.iterdir():
        if script.is_file() and not script.is_symlink() and was in (content := script.read_bytes()):
            script.write_bytes(content.replace(was, will_be))
