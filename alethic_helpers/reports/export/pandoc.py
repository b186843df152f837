"""Finds pandoc and runs it, with no access to files or the network."""

from __future__ import annotations

import functools
import importlib.util
import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.tree import Node

# Every pandoc 3 has this version of the tree.
_API_VERSION = [1, 23]


def package_folder(name: str) -> Path:
    """Where a package keeps its files, without the cost of importing it."""
    spec = importlib.util.find_spec(name)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(name=name)
    return Path(spec.origin).parent


@functools.cache
def program() -> str:
    """The one in pypandoc-binary, or else a pandoc 3 on the PATH: some builds of that fail under `--sandbox`."""
    with suppress(ModuleNotFoundError):
        for name in ("pandoc", "pandoc.exe"):
            if (bundled := package_folder("pypandoc") / "files" / name).is_file():
                return str(bundled)
    if found := shutil.which("pandoc"):
        try:
            banner = subprocess.run([found, "--version"], capture_output=True, timeout=20).stdout
        except (OSError, subprocess.TimeoutExpired):
            banner = b""
        if re.match(rb"pandoc\S* 3\.", banner):
            return os.path.abspath(found)
    raise ModuleNotFoundError(name="pypandoc")


def run(text: str, *options: str, seconds: float = 300) -> bytes:
    try:
        done = subprocess.run(
            [program(), "--sandbox", "--quiet", "--eol=lf", *options],
            input=text.encode(errors="replace"),
            capture_output=True,
            timeout=seconds,
            # Our files go by their bare names: on Windows, pandoc opens no Lua file by a path with Chinese in it.
            cwd=Path(__file__).with_name("assets"),
        )
    except subprocess.TimeoutExpired:
        raise AlethicError(
            "pandoc_failed", f"Pandoc did not finish in {seconds:.0f} seconds. Shorten or split the document."
        ) from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[:500]
        raise AlethicError("pandoc_failed", f"{program()} failed: {cause}. Try a newer pandoc 3.")
    return done.stdout


def write(
    blocks: list[Node], to: str, *options: str, meta: dict[str, Node] | None = None, seconds: float = 300
) -> bytes:
    tree = {"pandoc-api-version": _API_VERSION, "meta": meta or {}, "blocks": blocks}
    text = json.dumps(tree, ensure_ascii=False)
    return run(text, "--from=json", f"--to={to}", "--output=-", *options, seconds=seconds)
