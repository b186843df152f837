"""A Jupyter notebook: the text as Markdown, and between it the cells that the page brings."""

from __future__ import annotations

import base64
import json
import re
from typing import Any

from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.latex_math import to_latex
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.tree import NO_ATTRIBUTES, Node, Rules, node, rewrite, text

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_WIDTH = {"image/png": {"width": 560}}
_BREAK = "\x01"  # the reader lets it into no text


def write(document: Document) -> str:
    between: list[dict[str, Any] | None] = []

    def cut(cell: dict[str, Any] | None) -> Node:
        between.append(cell)
        return _raw("RawBlock", _BREAK)

    def drawing(content: list[Any]) -> list[Node]:
        drawn, caption = content
        image = base64.b64encode(drawn.content).decode()
        if drawn.code:  # with its picture, so that a notebook shows it before it is run
            cell = _code(drawn.code)
            cell["outputs"] = [
                {"output_type": "display_data", "data": {"image/png": image}, "metadata": _WIDTH}
            ]
        else:
            cell = _markdown("![](attachment:figure.png)") | {
                "attachments": {"figure.png": {"image/png": image}}
            }
        return [cut(cell), node("Para", caption)]

    rules: Rules = {
        "Formula": _formula,
        "Display": lambda display: [node("Para", _formula(display[0]))],
        "Badge": lambda badge: [text(badge[1])],
        "Box": lambda box: list(box[1]),
        "Span": lambda span: list(span[1]),
        "Header": lambda heading: [cut(None), node("Header", [heading[0] + 1, *heading[1:]])],
        "Drawing": drawing,
    }
    title = [node("Header", [1, NO_ATTRIBUTES, rewrite(document.title, rules)])] if document.title else []
    blocks = list(title)
    for block in document.blocks:  # a heading inside a list or a quotation begins no cell
        is_cut = block["t"] in ("Header", "Drawing")
        blocks += rewrite([block], rules if is_cut else {key: rules[key] for key in rules if key != "Header"})
    texts = pandoc.write(blocks, "gfm-raw_html-tex_math_gfm", "--wrap=none").decode().split(_BREAK)
    cells: list[dict[str, Any]] = []
    for words, cell in zip(map(str.strip, texts), [*between, None], strict=True):
        cells += filter(None, [_markdown(words) if words else None, cell])
    if document.cells:
        cells.insert(1, _code(document.cells.setup))
        for words, source in document.cells.closing:
            cells += [_markdown(words), _code(source)]
    numbered = [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _code(source: str) -> dict[str, Any]:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": lines}


def _markdown(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def _raw(kind: str, markdown: str) -> Node:
    return node(kind, ["markdown", markdown])


def _formula(equation: Equation) -> list[Node]:
    """Held to the commands that the .tex file allows. No tag can open in it, should a viewer take it for text."""
    equation.is_display &= not equation.in_table
    latex = to_latex(equation)
    if not latex:
        return [node("Code", [NO_ATTRIBUTES, " ".join(equation.source.split())])]
    latex = re.sub(r"\\(?:begin|end)\{equation\*\}", "", " ".join(latex.split()))
    latex = re.sub(r"<(?=\S)", "< ", latex).replace("](", "] (")
    return [_raw("RawInline", f"$${latex}$$" if equation.is_display else latex)]
