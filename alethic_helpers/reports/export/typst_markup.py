"""Writes the tree as Typst. Every piece of text goes into a string, where it cannot be markup or code."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from alethic_helpers.reports.export.environments import ENVIRONMENTS, HIGHLIGHTED
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.tree import Node, asset
from alethic_helpers.reports.export.typst_math import string, to_typst
from alethic_helpers.reports.export.words import COLOURS, SIGNS

_FIXED = {"Space": " ", "SoftBreak": " ", "LineBreak": "#linebreak();", "HorizontalRule": "#divide();"}
_WRAPPERS = {"Strong": "strong", "Emph": "emph", "Para": "par", "BlockQuote": "ruled", "Note": "footnote"}
_ALIGNMENTS = {"AlignRight": "right", "AlignCenter": "center"}


def preamble(document: Document, chinese_fonts: list[str]) -> str:
    tones = ", ".join(f'{tone}: (sign: "{SIGNS[tone]}", colour: rgb("{COLOURS[tone]}"))' for tone in SIGNS)
    return "\n".join(
        [
            f"#let tones = ({tones})",
            f"#let name = {string(document.name)}",
            f"#let status = {string(document.status)}",
            f'#let language = "{document.language}"',
            f"#let margin = {'3.9cm' if document.has_margin else '0cm'}",
            f"#let chinese = ({''.join(f'{string(font)},' for font in chinese_fonts)})",
            asset("page.typ").read_text(encoding="utf-8"),
        ]
    )


def body(document: Document) -> str:
    return (f"#headline[{_all(document.title)}];" if document.title else "") + _all(document.blocks)


def formula(equation: Equation) -> str:
    if equation.problem or equation.mathml is None:
        return f"#source({string(equation.source)});"
    math = to_typst(equation.mathml)
    if not equation.is_display:
        return f"${math}$"
    return f"$display({math})$" if equation.in_table else f"#fitted(${math}$);"


def _all(nodes: list[Node]) -> str:
    parts = [_one(each) for each in nodes]
    for index, (each, following) in enumerate(pairwise(nodes)):
        if each["t"] == "Para" and following["t"] == "Display":  # keep a lead-in on its equation's page
            parts[index] = f"#block(sticky:true,above:0.95em)[{parts[index]}];"
    return "".join(parts)


def _one(item: Node) -> str:
    kind = item["t"]
    content: Any = item.get("c")
    if kind in _FIXED:
        return _FIXED[kind]
    if kind == "Note" and content and content[0]["t"] == "Para":  # its first line goes beside its number
        content = [*content[0]["c"], *content[1:]]
    if kind in _WRAPPERS:
        return f"#{_WRAPPERS[kind]}[{_all(content)}];"
    match kind:
        case "Str":
            return f"#{string(content)};"
        case "Plain":
            return _all(content)
        case "Formula":
            return formula(content)
        case "Display":
            return _display(*content)
        case "Badge":
            return f'#badge("{content[0]}",{string(content[1])});'
        case "Box":
            return _box(*content)
        case "Drawing":
            drawn, caption = content
            image = f"{string(drawn.content.decode())},{drawn.width}cm,{string(drawn.description)}"
            return f"#drawing({image})[{_all(caption)}];"
        case "Span":
            return f"#draft({str('delivered' in content[0][1]).lower()})[{_all(content[1])}];"
        case "Header":
            return f"#heading(level:{content[0]})[{_all(content[2])}];"
        case "Code" | "CodeBlock":
            return f"#raw({string(content[1])},block:{str(kind == 'CodeBlock').lower()});"
        case "Link":
            return f"#link({string(content[2][0])})[{_all(content[1])}];"
        case "BulletList":
            return f"#list(tight:false,{_items(content)});"
        case "OrderedList":
            return f"#enum(tight:false,start:{content[0][0]},{_items(content[1])});"
        case "Table":
            return _table(content)
    raise ValueError(f"The reader gave a {kind}, which has no form in Typst")


def _items(items: list[list[Node]]) -> str:
    return ",".join(f"[{_all(item)}]" for item in items)


def _display(equation: Equation, beside: list[Node], below: list[Node]) -> str:
    number = "" if equation.problem else equation.number
    evidence = f"[{_all(beside)}]" if beside else "none"
    if equation.in_table:
        return f"{formula(equation)} #{string(number)};{_all(below)}"
    return f"#displayed([{formula(equation)}],{string(number)},{evidence})[{_all(below)}];"


def _box(kind: str, blocks: list[Node]) -> str:
    if kind.startswith("status-"):
        return f'#status-box("{kind.removeprefix("status-")}")[{_all(blocks)}];'
    if kind == "derivation":  # the main text needs no rule beside it
        return _all(blocks)
    name = "highlighted" if kind in HIGHLIGHTED else "ruled" if kind in ENVIRONMENTS else f"{kind}-box"
    return f"#{name}[{_all(blocks)}];"


def _table(table: list[Any]) -> str:
    _, _, columns, head, bodies, _ = table
    sides = "".join(f"{_ALIGNMENTS.get(column[0]['t'], 'left')}," for column in columns)
    header = _items([cell[4] for row in head[1] for cell in row[1]])
    cells = _items([cell[4] for part in bodies for row in part[3] for cell in row[1]])
    return f"#tabulated(({sides}),({header}{',' * bool(header)}),{cells});"
