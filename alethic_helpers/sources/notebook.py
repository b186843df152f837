"""A Jupyter notebook as Markdown. Its code and what that printed are shown, and never run."""

from __future__ import annotations

import json
import re
from typing import Any

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.notation.source_lines import marker
from alethic_helpers.sources.source import Source, markdown_pictures, unread_pictures
from alethic_helpers.textfiles import unix_lines

MAX_SHOWN = 2000  # characters of one output
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|def|let|DeclareMathOperator)(?![A-Za-z])")
_PROBE = "$$probe$$"


def to_markdown(text: str, what: str) -> Source:
    try:
        return _converted(json.loads(text)["cells"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise AlethicError(
            "bad_document",
            f"{what} is damaged{where}, or no notebook. Open it in Jupyter, and save it again.",
        ) from None


def _converted(cells: list[Any]) -> Source:
    if any(cell["cell_type"] not in ("markdown", "code", "raw") for cell in cells):
        raise ValueError  # taken for code, its formulas would go unchecked with no word said
    prose = {
        f"cell {number}": _closed(_text(cell["source"]))
        for number, cell in enumerate(cells, 1)
        if cell["cell_type"] == "markdown"
    }
    unread: list[str] = []
    if any(map(_DEFINES.search, prose.values())):
        from alethic_helpers.sources.tex.document import expand_formulas

        prose, unread = expand_formulas(prose)
    blocks, pictures = [], []
    for number, cell in enumerate(cells, 1):
        name = f"cell {number}"
        # The marker has the line before the cell's first, which may have to open a heading or a fence.
        if name in prose:
            blocks.append(f"{marker(name, 0)}\n{prose[name]}")
            pictures += [name] * len(markdown_pictures(prose[name]))
        elif code := _text(cell["source"]):
            blocks.append(f"{marker(name, 0)}\n{_fenced(code)}")
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if any(kind.startswith("image/") for kind in data) and "text/latex" not in data:
                pictures.append(f"the output of {name}")
            elif shown := _text(data.get("text/plain") or output.get("text") or output.get("evalue") or ""):
                blocks.append("Its output:\n" + _fenced(shown[:MAX_SHOWN] + "…" * (len(shown) > MAX_SHOWN)))
    return Source("\n\n".join(blocks) + "\n", unread + unread_pictures(pictures))


def _text(source: str | list[str]) -> str:
    text = unix_lines("".join(source)).rstrip().encode(errors="replace").decode()
    return re.sub(r"[\x00-\x08]|\x1b\[[\d;]*m|(?<=data:image/)[\w+;,/=]{100,}", "", text)


def _fenced(code: str) -> str:
    fence = "`" * max(3, *(len(ticks) + 1 for ticks in re.findall("`*", code)))
    return f"{fence}\n{code}\n{fence}"


def _closed(text: str) -> str:
    """In Jupyter a fence or a `$$` that was left open ends with its cell."""
    escaped = "\\$\\$".join(text.rsplit("$$", 1))
    for mended in (text, f"{text}\n```", f"{text}\n~~~", escaped):
        if [formula.latex for formula in find_formulas(f"{mended}\n\n{_PROBE}")][-1:] == ["probe"]:
            return mended
    return text
