"""Copies a proof's reference material into its session."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.sessions import files
from alethic_helpers.textfiles import MB, decode, read_bytes, unix_lines

MAX_FILES = 200
MAX_BYTES = 50 * MB
_SNIFF = 4096


@dataclass
class References:
    sources: list[Path]
    skipped: list[tuple[Path, str]]  # with the kind of reason: hidden, link, binary, empty or special


def gather(names: Sequence[str]) -> References:
    """Decides what would be copied, and refuses too much, before anything is."""
    found = References([], [])
    for name in names:
        root = Path(os.path.expanduser(name))
        if not os.path.exists(root):
            raise AlethicError("file_not_found", f"The reference {name} does not exist. Check the path.")
        root = root.resolve()
        for path in _walk(root, root, found) if root.is_dir() else [root]:
            if reason := _reason_to_skip(path):
                found.skipped.append((path, reason))
            elif path not in found.sources[: MAX_FILES + 1]:
                found.sources.append(path)

    sizes = sorted(((path.stat().st_size, path) for path in found.sources), reverse=True)
    total = sum(size for size, _ in sizes)
    if len(sizes) > MAX_FILES or total > MAX_BYTES:
        largest = ", ".join(f"{path} ({size:,} bytes)" for size, path in sizes[:3])
        raise AlethicError(
            "too_large",
            f"The references are {len(sizes)} files and {total / MB:.1f} MB; the limits are {MAX_FILES} files "
            f"and {MAX_BYTES // MB} MB. The largest: {largest}. Name fewer files.",
        )
    return found


def copy_into(folder: Path, found: References) -> list[str]:
    """Returns the copies' paths within the session. Each has a numbered folder, so names cannot clash."""
    copies: list[str] = []
    for source in found.sources:
        data = read_bytes(source, MAX_BYTES, "The reference")
        if not data.startswith(b"%PDF-"):
            try:
                data = unix_lines(decode(data, str(source))).encode()
            except AlethicError:
                found.skipped.append((source, "binary"))
                continue
        copies.append(f"references/{len(copies) + 1}/{_safe_name(source.name)}")
        files.replace(folder / copies[-1], data, durable=True)
    return copies


def _walk(folder: Path, root: Path, found: References) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            found.skipped.append((path, "hidden"))
        elif path.is_symlink():
            # The target of a link that stays inside is met under its own name.
            if not Path(os.path.realpath(path)).is_relative_to(root) or not os.path.exists(path):
                found.skipped.append((path, "link"))
        elif path.is_dir():
            yield from _walk(path, root, found)
        else:
            yield path


def _reason_to_skip(path: Path) -> str | None:
    """By its first bytes, so that a video beside the notes does not count against the limits."""
    if not path.is_file():
        return "special"
    with open(path, "rb") as file:
        start = file.read(_SNIFF)
    if not start:
        return "empty"
    if start.startswith(b"%PDF-"):
        return None
    for cut in range(4):  # the sample may end inside a character
        try:
            decode(start[: _SNIFF - cut], "")
        except AlethicError:
            continue
        return None
    return "binary"


def _safe_name(name: str) -> str:
    """A name from a GBK archive unpacked on Linux is not valid UTF-8."""
    try:
        name = decode(os.fsencode(name), "")
    except AlethicError:
        name = os.fsencode(name).decode(errors="replace")
    return re.sub(r'[\x00-\x1f<>:"/\\|?*`]', "_", name).rstrip(". ") or "reference"
