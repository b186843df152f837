"""The files that a document may read: those in one folder, or in one archive. Names have forward slashes."""

from __future__ import annotations

import os
import posixpath
from abc import ABC, abstractmethod
from pathlib import Path

from alethic_helpers.textfiles import MB, decode, read_bytes, unix_lines

MAX_FILE = 20 * MB


class Tree(ABC):
    name = ""  # of its top folder

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def data(self, name: str) -> bytes: ...

    def is_outside(self, name: str) -> bool:
        return posixpath.normpath(name).startswith(("/", "../"))

    def text(self, name: str) -> str:
        return unix_lines(decode(self.data(name), name))


class Folder(Tree):
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.name = self.root.name

    def has(self, name: str) -> bool:
        return not self.is_outside(name) and os.path.isfile(self.root / name)

    def data(self, name: str) -> bytes:
        return read_bytes(self.root / name, MAX_FILE, "The file")

    def is_outside(self, name: str) -> bool:
        """Also by way of a link."""
        paths = (os.path.realpath(self.root / f"{name}{ending}") for ending in ("", ".tex"))
        return not all(Path(path).is_relative_to(self.root) for path in paths)


class Memory(Tree):
    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files

    def has(self, name: str) -> bool:
        return name in self.files

    def data(self, name: str) -> bytes:
        return self.files[name]
