"""Which file LaTeX would be run on: in an archive, or for a chapter that was handed in alone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.sources.source import Source
from alethic_helpers.sources.tex.document import convert, convert_part
from alethic_helpers.sources.trees import Folder, Memory, Tree

ENDINGS = (".tex", ".latex", ".ltx")
LEVELS_UP = 2
MAX_NEIGHBOURS = 200
MAX_TRIED = 10

_COMMENT = re.compile(r"(\\.)|%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[([^\]]*)\]\s*)?\{\s*([^{}]*?)\s*\}")
_ROOT = re.compile(r"(?im)^%\s*!\s*TeX\s+root\s*=\s*(.+?)\s*$")


def read_file(path: Path, main: str | None = None) -> Source:
    path = path.resolve()
    tree = Folder(path.parent)
    text = tree.text(path.name)
    if is_whole(text):
        return convert(tree, path.name)
    if main:
        return _as_part(Path(main).expanduser().resolve(), path, "--main")
    own_class = _CLASS.search(_uncommented(text))
    if named := own_class or _ROOT.search(text):
        name = (named[1] or "").strip()
        name += "" if name.endswith(ENDINGS) else ".tex"
        root = (path.parent / name).resolve()
        if root.is_file() and root != path:
            line = named.string.count("\n", 0, named.start()) + 1
            return _as_part(root, path, f"{path.name}, line {line}")
    parts = dict(_documents_around(path))
    if len(parts) > 1:
        raise _choice([str(root) for root in parts], f"{path.name} is a part of several documents")
    return next(iter(parts.values()), None) or convert(tree, path.name)


def read_archive(tree: Memory, what: str, main: str | None = None) -> Source:
    names = [name for name in tree.files if name.lower().endswith(ENDINGS)]
    if main:
        chosen = [name for name in names if name == main] or [
            name for name in names if name.endswith(f"/{main}")
        ]
        if not chosen:
            raise _choice(_whole_ones(tree, names) or names, f"{what} holds no {main}")
    else:
        chosen = _whole_ones(tree, names) or names
    if not chosen:
        raise AlethicError(
            "bad_document", f"{what} holds no LaTeX file. Unpack it, and name the file to check."
        )
    if len(chosen) > 1:
        raise _choice(chosen, f"{what} has several possible main files")
    return convert(tree, chosen[0])


def _uncommented(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", text)


def is_whole(text: str) -> bool:
    text = _uncommented(text)
    own_class = _CLASS.search(text)
    return own_class[2] != "subfiles" if own_class else "\\begin{document}" in text


def _whole_ones(tree: Tree, names: Sequence[str]) -> list[str]:
    """Not a figure that compiles alone, nor a preamble that has a file to itself."""
    texts = {}
    for name in names:
        with suppress(AlethicError):
            texts[name] = _uncommented(tree.text(name))
    whole = [name for name, text in texts.items() if is_whole(text)]
    whole = [name for name in whole if "\\begin{document}" in texts[name]] or whole
    return [name for name in whole if _class_of(texts[name]) != "standalone"] or whole


def _class_of(text: str) -> str:
    match = _CLASS.search(text)
    return match[2] if match else ""


def _choice(names: Sequence[str], cause: str) -> AlethicError:
    listed = ", ".join(sorted(names)[:20]) + ", …" * (len(names) > 20)
    return AlethicError("unclear_main", f"{cause}. Choose one with --main: {listed}.")


def _as_part(root: Path, path: Path, who: str) -> Source:
    if root == path:
        return convert(Folder(path.parent), path.name)
    folder = Path(os.path.commonpath([root.parent, path.parent]))
    if folder not in path.parents[: LEVELS_UP + 1] or not root.is_file():
        raise AlethicError(
            "bad_document",
            f"{who} names {root} as the main file, which is missing or lies more than {LEVELS_UP} folders "
            f"above {path.name}. Correct the path, or check the main file itself.",
        )
    tree, main, part = (
        Folder(folder),
        root.relative_to(folder).as_posix(),
        path.relative_to(folder).as_posix(),
    )
    return convert_part(tree, main, part) or convert(tree, part, preamble_of=main)


def _documents_around(path: Path) -> Iterator[tuple[Path, Source]]:
    """Those that input it, from the nearest folder that has any."""
    for folder in path.parents[: LEVELS_UP + 1]:
        tree, is_found = Folder(folder), False
        names = [
            other.name for other in sorted(folder.glob("*.tex"))[:MAX_NEIGHBOURS] if tree.has(other.name)
        ]
        for name in _whole_ones(tree, names)[:MAX_TRIED]:
            with suppress(AlethicError):  # another document's faults are not this one's
                if source := convert_part(tree, name, path.relative_to(folder).as_posix()):
                    is_found = True
                    yield folder / name, source
        if is_found:
            return
