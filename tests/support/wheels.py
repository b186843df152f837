"""A package index for tests of installing, which needs no network and copies next to nothing.

For each package of the test environment it has a wheel with the real metadata and a link to the real files.
So pip resolves as it would for a user, and a dependency that we forgot to declare is missing.
"""

import importlib.metadata
import re
import shutil
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_NOT_RELEASED = shutil.ignore_patterns(
    ".git", ".venv", ".alethic", "__pycache__", ".*_cache", ".hypothesis", "tests"
)


def build_index(folder):
    """Returns the environment variables that point pip at it, and at nothing else."""
    for package in importlib.metadata.distributions():
        name = re.sub(r"[-.]+", "_", package.name).lower()
        links = folder / "links" / name
        if name in ("alethic_helpers", "pip", "setuptools") or links.exists():
            continue
        links.mkdir(parents=True)
        for top in {file.parts[0] for file in package.files or []}:
            if top not in ("..", "__pycache__") and not top.endswith(".dist-info"):
                (links / top).symlink_to(package.locate_file(top))
        info = f"{name}-{package.version}.dist-info"
        with zipfile.ZipFile(folder / f"{name}-{package.version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.pth", f"{links}\n")
            wheel.writestr(f"{info}/METADATA", package.read_text("METADATA"))
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    return {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(folder),
        "PIP_CONFIG_FILE": "/dev/null",
        "PIP_COMPILE": "0",
    }


def copy_source(folder):
    """The checkout as it is now, committed or not."""
    return shutil.copytree(ROOT, folder, ignore=_NOT_RELEASED)
