"""Compares paths by the files that they really name."""

from __future__ import annotations

import os


def real(path: object) -> str:
    """Empty, and so equal to nothing, for a path that a tool might read otherwise than we do.

    Tools trim spaces, expand `~`, and may drop a `..` before or after following a link.
    """
    if not isinstance(path, str) or path != path.strip() or "\0" in path or not os.path.isabs(path):
        return ""
    if ".." in path.replace("\\", "/").split("/"):
        return ""
    return os.path.realpath(path)


def same(first: str, second: str) -> bool:
    return bool(first) and os.path.normcase(first) == os.path.normcase(second)


def inside(path: str, folder: str) -> bool:
    """Both are results of `real`. A folder is not inside itself."""
    prefix = os.path.normcase(os.path.join(folder, ""))
    return bool(path and folder) and os.path.normcase(path).startswith(prefix) and not same(path, folder)
