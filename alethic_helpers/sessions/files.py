"""Writes that a kill or a full disk cannot leave half done, and the lock that orders them."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from alethic_helpers.renaming import rename


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write or flush carries no file name, and a failed temporary file the wrong one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def replace(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """`durable` is for what the log points at; views can be made again."""
    temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(temporary, "xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            rename(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def refresh(path: Path, content: str | bytes) -> None:
    """Like `replace`, but leaves a file alone that is right already."""
    data = content.encode() if isinstance(content, str) else content
    if not holds(path, data):
        replace(path, data)


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def append_line(path: Path, line: str) -> None:
    """Call with the lock held. A last line with no line end was torn by a kill, and is cut off first."""
    with naming(path), open(path, "a+b") as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                file.seek(0)
                file.truncate(file.read().rfind(b"\n") + 1)
        file.write(line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system releases the lock when its process dies. (`filelock` loads asyncio: too slow for `next`.)"""
    with open(path, "ab") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    if error.errno != errno.EDEADLK:  # which only says that ten seconds have passed
                        raise
            try:
                yield
            finally:
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
        else:
            import fcntl

            with naming(path):
                fcntl.flock(file, fcntl.LOCK_EX)
            yield
