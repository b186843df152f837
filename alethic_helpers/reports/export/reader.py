"""Reads Markdown into a tree in which nothing can run, be fetched or be lost.

The checker's finder decides what is a formula. Each is swapped for a placeholder before pandoc sees the
text, so pandoc can neither miscount the displays nor read a `|` or `*` inside one as Markdown.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any
from urllib.parse import quote, unquote

from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.equations import Equation, number_rows, read_equation, resolve
from alethic_helpers.reports.export.tree import (
    NO_ATTRIBUTES,
    Node,
    Rules,
    node,
    rewrite,
    text,
    trimmed,
)
from alethic_helpers.textfiles import unix_lines

# Markdown must take a marker for part of a word, so each is a number between two rare letters. No text
# can hold or forge one, as it cannot know the number. assets/reader.lua knows the shape of `_OPEN`.
_CLOSE = "\ua501"
_SECRET = f"\ua500{int.from_bytes(os.urandom(6), 'big')}"
_OPEN, _NOTHING, _STAR = f"{_SECRET}x", f"{_SECRET}n{_CLOSE}", f"{_SECRET}s{_CLOSE}"
_PLACEHOLDER = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WIDE_PUNCTUATION = "[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20“”‘’]"
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_SAFE_LINK = re.compile("https?://|mailto:", re.IGNORECASE)


def printable(words: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", re.sub("[\v\f]", "\n", unix_lines(words)))


class Reader:
    """Collects the texts of one document, and reads them all in one call of pandoc."""

    def __init__(self) -> None:
        self.equations: list[Equation] = []
        self.warnings: list[str] = []
        self._texts: list[str] = []
        self._owned: list[range] = []
        self._placed: set[int] = set()

    def add(self, markdown: str, name: str) -> int:
        """Returns the index that the text will have in `read`."""
        first = len(self.equations)
        masked = self._mask(printable(markdown), name)
        self._texts.append(_defuse(resolve(masked, number_rows(self.equations[first:]))))
        self._owned.append(range(first, len(self.equations)))
        return len(self._texts) - 1

    def displays(self, index: int) -> list[Equation]:
        return [self.equations[own] for own in self._owned[index] if self.equations[own].is_display]

    def formulas(self, index: int) -> list[Equation]:
        return [self.equations[own] for own in self._owned[index]]

    def line(self, words: str, name: str) -> list[Node]:
        """Plain text, in which only formulas are read."""
        first = len(self.equations)
        inlines = self._words(self._mask(" ".join(printable(words).split()), name))
        for equation in self.equations[first:]:
            equation.is_display = False
        return inlines

    def read(self) -> list[list[Node]]:
        source = "".join(f"{each}\n\f" for each in self._texts)
        parts = json.loads(pandoc.run(source, "--from=reader.lua", "--to=json"))["blocks"]
        return [self._clean(part["c"][1], owned) for part, owned in zip(parts, self._owned, strict=True)]

    def _mask(self, source: str, name: str) -> str:
        pieces, position = [], 0
        for formula in find_formulas(source):
            pieces += [source[position : formula.start], f"{_OPEN}{len(self.equations)}{_CLOSE}"]
            written = source[formula.start : formula.end]
            self.equations.append(read_equation(formula, written, f"line {formula.line} of {name}"))
            position = formula.end
        return "".join(pieces) + source[position:]

    def _clean(self, blocks: list[Node], owned: range) -> list[Node]:
        rules: Rules = {
            "Str": self._words,
            "Code": lambda code: [node("Code", [NO_ATTRIBUTES, self._unmask(code[1])])],
            "CodeBlock": lambda code: [node("CodeBlock", [NO_ATTRIBUTES, self._unmask(code[1])])],
            "RawInline": lambda raw: self._words(raw[1]),
            "RawBlock": lambda raw: _paragraphs("Para", self._words(raw[1])),
            "Link": self._link,
            "Image": self._image,
            "Para": lambda inlines: _paragraphs("Para", inlines),
            "Plain": lambda inlines: _paragraphs("Plain", inlines),
            "Header": _heading,
            "Table": _table,
        }
        blocks = rewrite(blocks, rules)
        # Markdown drops some text: a table's surplus cells, a footnote that nothing cites.
        for index in owned:
            if index not in self._placed:
                equation = self.equations[index]
                self.warnings.append(
                    f"The formula on {equation.place} stands where Markdown shows nothing, so it was put at the end."
                )
                blocks += _paragraphs("Para", [node("Formula", equation)])
        return blocks

    def _words(self, words: str) -> list[Node]:
        inlines = []
        for position, piece in enumerate(_PLACEHOLDER.split(words)):
            if position % 2:
                self._placed.add(int(piece))
                inlines.append(node("Formula", self.equations[int(piece)]))
            elif piece := _restore(piece):
                inlines.append(text(piece))
        return inlines

    def _unmask(self, words: str) -> str:
        def source(match: re.Match[str]) -> str:
            return self.equations[int(match[1])].source

        return _restore(_PLACEHOLDER.sub(source, words))

    def _link(self, link: list[Any]) -> list[Node]:
        _, label, (address, _) = link
        if _SAFE_LINK.match(address) and _OPEN not in unquote(address):
            address = quote(_restore(address), safe="%/:?#=&@+,;!$'()*~")
            return [node("Link", [NO_ATTRIBUTES, label, [address, ""]])]
        # As it was written: `[A, B](t)` is more often mathematics than a link.
        return [text("["), *label, *self._words(f"]({unquote(address)})")]

    def _image(self, image: list[Any]) -> list[Node]:
        _, label, (address, _) = image
        address = address if len(address) <= 200 else address[:40] + "…"
        self.warnings.append(f"The image {self._unmask(address)} is named, but not included.")
        return [text("!["), *label, *self._words(f"]({address})")]


def _defuse(markdown: str) -> str:
    """Keeps Markdown from reading what the author did not mean as markup."""
    # Pasted text often has a no-break space after the mark of a heading or a list.
    markdown = re.sub(r"(?m)^( *(?:#+|[-*+>]|\d+[.)]))[\xa0\u3000]", r"\1 ", markdown)
    # No tag can open, so `a<b` and `<script>` are both text. `<https://…>` stays a link.
    markdown = re.sub(r"<(?!https?://)", "<" + _NOTHING, markdown)
    # `m*g*h` is a product.
    markdown = re.sub(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])", _STAR, markdown)
    # Chinese puts no space after `**证明。**`, and CommonMark would leave the stars.
    markdown = re.sub(
        rf"(?<={_WIDE_PUNCTUATION})(?=\*\*)|(?<=\*\*)(?={_WIDE_PUNCTUATION})", _NOTHING, markdown
    )
    # Dashes right under a sentence or a formula are a rule; they do not make it a heading.
    return re.sub(rf"(?<=[.。:：∎□{_CLOSE}]) *\n(?=---+ *$)", "\n\n", markdown, flags=re.MULTILINE)


def _restore(words: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", words.replace(_NOTHING, "").replace(_STAR, "*"))


def _around_displays(inlines: list[Node]) -> list[list[Node] | Equation]:
    """Runs of inlines, with a display between each two. One inside bold text or a link is lifted out."""
    parts: list[Any] = [[]]
    for inline in inlines:
        kind, content = inline["t"], inline.get("c")
        if kind == "Formula" and inline["c"].is_display:
            parts += [content, []]
        elif kind in ("Strong", "Emph", "Link"):
            for part in _around_displays(inline["c"][1] if kind == "Link" else inline["c"]):
                if isinstance(part, Equation):
                    parts += [part, []]
                elif part:
                    parts[-1].append(
                        node(kind, [NO_ATTRIBUTES, part, inline["c"][2]] if kind == "Link" else part)
                    )
        else:
            parts[-1].append(inline)
    return parts


def _paragraphs(kind: str, inlines: list[Node]) -> list[Node]:
    """A display becomes a block of its own. A `Div` keeps together what was one paragraph."""
    blocks = []
    for part in _around_displays(inlines):
        if isinstance(part, Equation):
            blocks.append(node("Display", [part, [], []]))
        elif part := trimmed(part):
            blocks.append(node(kind, _join_wide_lines(part)))
    return [node("Div", [NO_ATTRIBUTES, blocks])] if len(blocks) > 1 else blocks


def _join_wide_lines(inlines: list[Node]) -> list[Node]:
    """A line break between two Chinese characters is no space."""

    def is_wide(index: int, end: int) -> bool:
        return inlines[index]["t"] == "Str" and bool(_WIDE.match(inlines[index]["c"][end]))

    return [
        inline
        for index, inline in enumerate(inlines)
        if not (inline["t"] == "SoftBreak" and is_wide(index - 1, -1) and is_wide(index + 1, 0))
    ]


def _heading(heading: list[Any]) -> list[Node]:
    level, _, inlines = heading
    parts = _around_displays(inlines)
    if len(parts) > 1:
        return _paragraphs("Para", [node("Strong", inlines)])
    return [node("Header", [level, NO_ATTRIBUTES, inlines])] if inlines else []


def _table(table: list[Any]) -> list[Node]:
    def keep_inside(display: list[Any]) -> list[Node]:
        display[0].in_table = True
        return [node("Display", display)]

    return [node("Table", rewrite(table, {"Display": keep_inside}))]
