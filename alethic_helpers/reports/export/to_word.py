"""The Word file, with equations that Word can edit."""

from __future__ import annotations

import base64
import io
import re
import zipfile
from html import escape
from typing import Any

from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.environments import ENVIRONMENTS, HIGHLIGHTED
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.figures import Drawn
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.mathml import math_node
from alethic_helpers.reports.export.tree import NO_ATTRIBUTES, Node, Rules, node, paragraph, rewrite, text
from alethic_helpers.reports.export.word_math import mend_equations
from alethic_helpers.reports.export.word_styles import NAMESPACE, TINT, styles
from alethic_helpers.reports.export.words import SIGNS

# In twentieths of a point, on A4.
_PAGE, _SIDE, _NUMBER, _EVIDENCE = 11906, 1200, 720, 1900
_STYLES = {
    **dict.fromkeys(ENVIRONMENTS, "Environment"),
    **dict.fromkeys(HIGHLIGHTED, "Result"),
    "derivation": "",
    "mark": "Evidence",
    "finding": "Finding",
    "label": "Label",
    "legend": "Legend",
    "caption": "Lead In",
    "review": "Review",
    "iteration": "Run",
}
_RULE = node("RawBlock", ["openxml", '<w:p><w:pPr><w:pStyle w:val="Rule"/></w:pPr></w:p>'])
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def write(document: Document) -> bytes:
    rules: Rules = {
        "Formula": _formula,
        "Display": _display,
        "Badge": _badge,
        "Box": lambda box: _box(*box),
        "Drawing": lambda drawing: _drawing(*drawing),
        "HorizontalRule": lambda _: [_RULE],
        "Span": lambda span: list(span[1]),
    }
    title = [_styled("Title", [paragraph(*document.title)])] if document.title else []
    docx = pandoc.write(rewrite(title + document.blocks, rules), "docx")
    with zipfile.ZipFile(io.BytesIO(docx)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    parts = {name: content.decode() for name, content in files.items() if not name.startswith("word/media/")}
    _finish(parts, document)
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files | {name: part.encode() for name, part in parts.items()}).items():
            archive.writestr(name, content)
    return result.getvalue()


def _finish(parts: dict[str, str], document: Document) -> None:
    """Adds what pandoc takes only from a binary template: the styles, the paper and the footer."""

    def replace(name: str, pattern: str, new: str) -> None:
        parts[name] = re.sub(pattern, lambda _: new, parts[name], count=1, flags=re.DOTALL)

    for name in ("word/document.xml", "word/footnotes.xml"):
        parts[name] = mend_equations(parts[name])
    parts["word/styles.xml"] = styles()
    parts["word/footer1.xml"] = (
        f'<w:ftr {NAMESPACE}><w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>'
        f'<w:r><w:t xml:space="preserve">{escape(document.status)}   </w:t></w:r>'
        '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>'
    )
    replace(
        "word/document.xml",
        r"<w:sectPr\s*/>|<w:sectPr>.*?</w:sectPr>",
        f'<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="{_PAGE}" w:h="16838"/>'
        f'<w:pgMar w:top="1300" w:right="{_SIDE}" w:bottom="1300" w:left="{_SIDE}" w:header="600" '
        'w:footer="600" w:gutter="0"/></w:sectPr>',
    )
    replace(
        "word/_rels/document.xml.rels",
        "</Relationships>",
        f'<Relationship Id="footer" Type="{_OFFICE}/footer" Target="footer1.xml"/></Relationships>',
    )
    replace(
        "[Content_Types].xml",
        "</Types>",
        '<Override PartName="/word/footer1.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"/></Types>',
    )
    replace(
        "docProps/core.xml",
        r"<dc:title\s*/>|<dc:title></dc:title>",
        f"<dc:title>{escape(document.name)}</dc:title>",
    )


def _styled(style: str, blocks: list[Node]) -> Node:
    return node("Div", [["", [], [["custom-style", style]]], blocks])


def _xml(markup: str) -> Node:
    return node("RawBlock", ["openxml", markup])


def _formula(equation: Equation) -> list[Node]:
    if equation.problem:
        return [node("Code", [NO_ATTRIBUTES, " ".join(equation.source.split())])]
    return [math_node(equation)]


def _badge(badge: list[str]) -> list[Node]:
    tone, words = badge
    return [node("Span", [["", [], [["custom-style", tone.title()]]], [text(f"{SIGNS[tone]}\u00a0{words}")]])]


def _drawing(drawn: Drawn, caption: list[Node]) -> list[Node]:
    address = f"data:image/png;base64,{base64.b64encode(drawn.content).decode()}"
    image = node(
        "Image", [["", [], [["width", f"{drawn.width}cm"]]], [text(drawn.description)], [address, ""]]
    )
    return [_styled("Figure", [paragraph(image)]), _styled("caption", [paragraph(*caption)])]


def _box(kind: str, blocks: list[Node]) -> list[Node]:
    if kind == "problem":
        return [*blocks, _RULE]
    if kind in HIGHLIGHTED:  # the tint goes on behind its equations
        blocks = rewrite(
            blocks, {"RawBlock": lambda raw: [_xml(raw[1].replace("<w:vAlign", f"{TINT}<w:vAlign"))]}
        )
    style = kind.replace("-", " ").title() if kind.startswith("status-") else _STYLES.get(kind)
    return [_styled(style, blocks)] if style else blocks


def _display(display: list[Any]) -> list[Node]:
    """A table with no lines is how Word's users put a number beside an equation and keep it a display."""
    equation, beside, below = display
    formula = _styled("Equation", [paragraph(*_formula(equation))])
    number = "" if equation.problem else equation.number
    if not number and not beside:
        return [formula, *below]
    label = _styled("Equation Number", [paragraph(text(number or "\u00a0"))])
    if equation.in_table:
        return [formula, label, *below]
    cells = [(max(_NUMBER, 130 * len(number)), [label]), *([(_EVIDENCE, beside)] if beside else [])]
    cells.insert(0, (max(_PAGE - 2 * _SIDE - sum(width for width, _ in cells), _EVIDENCE), [formula]))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width, _ in cells)
    blocks = [
        _xml(
            f'<w:tbl><w:tblPr><w:tblW w:w="{_PAGE - 2 * _SIDE}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
            '<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar>'
            f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid><w:tr><w:trPr><w:cantSplit/></w:trPr>"
        )
    ]
    for width, content in cells:
        opening = f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
        blocks += [_xml(opening), *content, _xml("</w:tc>")]
    return [*blocks, _xml("</w:tr></w:tbl>"), *below]
