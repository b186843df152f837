"""Brings each figure into the tree: drawn in the form that the format takes, numbered, and after its display."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.page import Figure, ImageKind, Language
from alethic_helpers.reports.export.reader import Reader, printable
from alethic_helpers.reports.export.tree import Node, box, node, paragraph, plain, rewrite, text
from alethic_helpers.reports.export.words import word


@dataclass(frozen=True)
class Drawn:
    content: bytes
    number: int
    width: float  # in centimetres
    description: str  # for a reader who cannot see it
    code: str
    is_inline: bool = False


@dataclass(frozen=True)
class Svg:
    """The drawing of a figure that exists only as SVG. Typst makes the other forms, from this text alone."""

    markup: str

    def __call__(self, kind: ImageKind) -> bytes:
        if kind == "svg":
            return self.markup.encode()
        import tempfile

        from alethic_helpers.parts import adding

        adding.require("typeset")
        import typst

        source = b'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg), format: "svg", width: 14cm)'
        with tempfile.TemporaryDirectory() as nothing:  # all that Typst may read
            try:
                made: bytes = typst.compile(  # type: ignore[type-var]
                    source, root=nothing, format=kind, ppi=220, sys_inputs={"svg": self.markup}, timestamp=0
                )
            except typst.TypstError as error:
                raise AlethicError("bad_figure", error.message) from None
        return made


def placed(
    blocks: list[Node],
    figures: Sequence[Figure],
    displays: Sequence[Equation],
    kind: ImageKind,
    reader: Reader,
    language: Language,
) -> list[Node]:
    """One that cannot be drawn is left out, with a warning and a note."""
    places = _places(blocks)
    after = [
        _start_of_proof(blocks)
        if figure.leads
        else places.get(displays[figure.after - 1], len(blocks))
        if 0 < figure.after <= len(displays)
        else len(blocks)
        for figure in figures
    ]
    result, failures, done, number = [], [], 0, 0
    for place, figure in sorted(zip(after, figures, strict=True), key=lambda pair: pair[0]):
        try:
            content = figure.drawing(kind)
        except Exception as error:  # a drawing library raises many kinds
            failures.append(word("figure.failed", language, why=" ".join(str(error).split())[:400]))
            continue
        number += 1
        caption = reader.line(figure.caption, "a caption")
        name = node("Strong", [text(word("figure", language, number=number))])
        drawn = Drawn(content, number, figure.width, plain(caption), figure.code, figure.is_inline)
        result += [*blocks[done:place], node("Drawing", [drawn, [name, {"t": "Space"}, *caption]])]
        done = place
    failures = list(dict.fromkeys(failures))
    reader.warnings += failures
    return result + blocks[done:] + [box("caption", [paragraph(text(printable(why)))]) for why in failures]


def _start_of_proof(blocks: list[Node]) -> int:
    """Or else the place after the first paragraph."""
    starts = (
        at
        for at, block in enumerate(blocks)
        if at and re.match(r"(?i)\W*(?:proof|solution|证明|解)", plain(block))
    )
    return next(starts, next((at + 1 for at, block in enumerate(blocks) if block["t"] != "Header"), 0))


def _places(blocks: list[Node]) -> dict[Equation, int]:
    """For each display, the first place after it where no sentence is cut in two."""
    places: dict[Equation, int] = {}
    waiting: list[Equation] = []

    def note(display: list[Equation]) -> list[Node]:
        waiting.append(display[0])
        return []

    for index, block in enumerate(blocks):
        goes_on = block["t"] == "Display" or (
            block["t"] == "Para" and re.match("[a-z(]|其中|这里", plain(block))
        )
        if not goes_on:
            places |= dict.fromkeys(waiting, index)
            waiting.clear()
        rewrite([block], {"Display": note})
    return places
