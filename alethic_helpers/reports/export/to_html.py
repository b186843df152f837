"""The page: one file, with no script, that asks the network for nothing."""

from __future__ import annotations

import base64
import re
from html import escape
from typing import TYPE_CHECKING, Any

from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.browser_math import font_face, markup
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.tree import NO_ATTRIBUTES, Node, asset, node, rewrite
from alethic_helpers.reports.export.words import SIGNS

if TYPE_CHECKING:
    from alethic_helpers.reports.export.figures import Drawn

# Should anything active ever get through the reader, the browser still refuses it.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'"
# A browser would let the comma after a formula begin the next line.
_STOP_AFTER_FORMULA = re.compile(r"(<math\b(?:[^<]|<(?!/math>))*</math>)((?:</span>)*)([,.;:)，。；：、）])")


def write(document: Document) -> str:
    formulas: list[str] = []

    def formula(equation: Equation) -> list[Node]:
        if equation.mathml is None:
            return [node("Code", [["", ["source"], []], equation.source])]
        formulas.append(markup(equation.mathml, equation.latex, equation.is_display))
        return [_raw(formulas[-1])]

    def display(content: list[Any]) -> list[Node]:
        equation, beside, below = content
        row = [_div("formula", [node("Plain", formula(equation))])]
        if equation.number and not equation.problem:
            row.append(_div("number", [node("Plain", [node("Str", equation.number)])]))
        parts = [_div("equation", row), *([_div("evidence", beside)] if beside else []), *below]
        return [node("Div", [[equation.anchor, ["display"], []], parts])]

    title = [node("Header", [0, NO_ATTRIBUTES, document.title])] if document.title else []
    blocks = rewrite(
        title + document.blocks,
        {
            "Formula": formula,
            "Display": display,
            "Badge": _badge,
            "Box": lambda box: [_div(*box)],
            "Folded": lambda fold: _around(
                f"<details><summary>{escape(fold[0])}</summary>", fold[1], "</details>"
            ),
            "Picture": lambda picture: _around(
                f"<figure>{picture[0]}<figcaption>{escape(picture[1])}</figcaption>", [], "</figure>"
            ),
            "Drawing": lambda drawing: _drawing(*drawing),
            "Header": lambda heading: [node("Header", [heading[0] + 1, *heading[1:]])],
            "Table": lambda table: [_div("table", [node("Table", table)])],
        },
    )
    body = pandoc.write(blocks, "html5", "--wrap=none").decode()
    body = _STOP_AFTER_FORMULA.sub(r'<span class="whole">\1\3</span>\2', body)
    name = f"{document.status}: {document.name}" if document.status else document.name
    return f"""<!DOCTYPE html>
<html lang="{"zh-CN" if document.language == "zh" else "en"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(name)}</title>
<link rel="icon" href="data:,">
<style>
{asset("page.css").read_text(encoding="utf-8")}
{font_face("".join(formulas)) if formulas else ""}
</style>
</head>
<body class="{"with-margin" if document.has_margin else "plain"}">
<main>
{body}</main>
</body>
</html>
"""


def _raw(html: str) -> Node:
    return node("RawInline", ["html", html])


def _around(opening: str, blocks: list[Node], closing: str) -> list[Node]:
    return [node("RawBlock", ["html", opening]), *blocks, node("RawBlock", ["html", closing])]


def _drawing(drawn: Drawn, caption: list[Node]) -> list[Node]:
    """A library's drawing goes in as an image, in which nothing can run and which the page's styles do not reach."""
    address = f"data:image/svg+xml;base64,{base64.b64encode(drawn.content).decode()}"
    image = (
        f'<img src="{address}" alt="{escape(drawn.description)}" style="width: {drawn.width * 2.7:g}rem"/>'
    )
    if drawn.is_inline:
        style = f'role="img" aria-label="{escape(drawn.description)}" style="width: {drawn.width * 2.7:g}rem"'
        image = drawn.content.decode().replace("<svg ", f'<svg class="sketch" {style} ', 1)
    return _around(
        f'<figure class="drawing">{image}<figcaption>', [node("Plain", caption)], "</figcaption></figure>"
    )


def _div(kind: str, blocks: list[Node]) -> Node:
    classes = ["status", kind] if kind.startswith("status-") else [kind]
    return node("Div", [["", classes, []], blocks])


def _badge(badge: list[str]) -> list[Node]:
    tone, words = badge
    sign = f'<span class="sign" aria-hidden="true">{SIGNS[tone]}</span>'
    return [_raw(f'<span class="badge {tone}">{sign}{escape(words)}</span>')]
