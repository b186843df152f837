"""A rename that outlasts a virus scanner. The hook loads this, so it imports next to nothing."""

from __future__ import annotations

import os
import sys
import time

# Windows refuses to rename, or to replace, what another program has open. Elsewhere a refusal is final.
WAITS = (0.01, 0.03, 0.1, 0.3, 0.6, 1, 1, 2) if sys.platform == "win32" else ()


def rename(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """As `os.replace`."""
    for seconds in WAITS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(seconds)
    try:
        return os.replace(source, target)
    except PermissionError as error:
        if not WAITS:
            raise
        cause = "Access is denied. If another program has it open, such as Excel, close it there"
        raise PermissionError(error.errno, cause, os.fspath(target)) from None
