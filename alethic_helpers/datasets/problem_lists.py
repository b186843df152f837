"""Finds the problems in a Markdown file: a table's rows, sections, a list's items, or parts between rules."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from alethic_helpers.datasets.records import Record, RecordReader
from alethic_helpers.datasets.sheets import Row
from alethic_helpers.errors import AlethicError

_NUMBER = r"\d+(?:\.\d+)*[a-z]?"
# `Problem 2.1`, `**Exercise 3.**`, `第 4 题`
_LABEL = re.compile(
    rf"[*_]*((?:problem|exercise|question|task|q|[问习例]题|题目)\s*#?{_NUMBER}|第\s*[\d一二三四五六七八九十]+\s*题)"
    r"(?![a-z\d])[*_]*[.:：、)]?[*_]*\s*(?:[-–—]\s)?",
    re.IGNORECASE,
)
_ITEM = re.compile(r"\s*(?:(\d+)[.)]|[-+*])\s*(?:\[[ xX]\]\s)?")
_BARE_NUMBER = re.compile(rf"({_NUMBER})(?:[.):]\s+|[、．]|[.):]?$)")
_FLAGS = re.compile(r"(?im)^[ \t>*_-]*(?:flags?|options?|参数|选项)[*_]*[:：][*_]*[ \t]*(`?-.*)$")
_DISPLAY = re.compile(r"(?s)\$\$(?:(?!\n\n).)*?\$\$|\\\[(?:(?!\n\n|\\\[).)*?\\\]")
_CELL = re.compile(r"(?:\$\$[^$]*\$\$|\$(?!\s)[^$]*(?<!\s)\$(?!\d)|\\\(.{0,500}?\\\)|\\.|[^|])*")


class Block(NamedTuple):
    kind: str  # h1 to h6, ol and ul for an item of such a list, p, hr, table, …
    start: int
    end: int


def markdown_records(text: str, reader: RecordReader) -> Iterator[Record]:
    lines = text.split("\n")
    blocks = _blocks(text)
    tables = [list(_table_rows(lines, block)) for block in blocks if block.kind == "table"]
    if fitting := [rows for rows in tables if reader.fit(rows[0])]:
        for rows in fitting:
            yield from reader.from_rows(
                rows, r"It has more cells than the header. Write \| for a | in a cell."
            )
        return
    spans = _spans(blocks, lines)
    if spans is None and tables:
        yield from reader.from_rows(tables[0])  # says what is wrong with its header
    if spans is None:
        raise AlethicError(
            "unclear_problems",
            f"{reader.what} does not show where each problem begins. Number them as a list, "
            "give each a heading, or put a line `---` between them.",
        )
    covered = {line for span in spans for line in range(span.start, span.end)}
    outside = [block.start + 1 for block in blocks if block.start not in covered and block.kind[0] != "h"]
    if outside:
        reader.notes.append(f"Text outside the problems, first at line {outside[0]}, was not read.")
    for span in spans:
        yield _record(span, lines[span.start : span.end])


def _blocks(text: str) -> list[Block]:
    def hidden(match: re.Match[str]) -> str:
        return re.sub(r"\S", "x", match[0])

    # A formula's lines may look like a list or a heading's underline, and front matter like two rules.
    text = re.sub(r"\A---\n(?:[\w-]+:.*\n)+---(?=\n)", lambda match: "\n" * match[0].count("\n"), text)
    parser = MarkdownIt().enable("table").disable(["inline", "lheading"])
    blocks, list_kind = [], ""
    for token in parser.parse(
        _DISPLAY.sub(lambda match: hidden(match) if "\n" in match[0] else match[0], text)
    ):
        if token.level == 0 and token.tag in ("ol", "ul"):
            list_kind = token.tag
        elif token.map and (token.level == 0 or (token.level == 1 and token.tag == "li")):
            blocks.append(Block(list_kind if token.level else token.tag or "other", *token.map))
    return blocks


def _spans(blocks: list[Block], lines: list[str]) -> list[Block] | None:
    """The lines of each problem, by the clearest marks that the file has. None where it has none."""

    def title(block: Block) -> str:
        return lines[block.start].lstrip("# ")

    def up_to_next(openers: list[Block], *closers: str) -> list[Block]:
        """Each runs on to the next of them, to a heading that is not below it, or to a closer."""
        spans: list[Block] = []
        opening, is_open = set(openers), False
        for block in blocks:
            if block in opening:
                spans.append(block)
                is_open = True
            elif is_open and ((block in headings and block.kind <= spans[-1].kind) or block.kind in closers):
                is_open = False
            elif is_open and block.kind != "hr":
                spans[-1] = spans[-1]._replace(end=block.end)
        return spans

    headings = dict.fromkeys(block for block in blocks if re.fullmatch(r"h\d", block.kind))
    labelled = [
        block for block in blocks if (block in headings or block.kind == "p") and _LABEL.match(title(block))
    ]
    if labelled:
        highest = min(block.kind for block in labelled)
        return up_to_next([block for block in labelled if block.kind == highest])

    following = dict(itertools.pairwise(blocks))
    for level in ("h1", "h2", "h3", "h4", "h5", "h6"):
        same = [block for block in headings if block.kind == level]
        kinds = {following[block].kind for block in same if block in following} - {level}
        # Headings that only group a list's items, or deeper headings, are not the problems.
        if len(same) > 1 and (not kinds or kinds - {"ol", "ul", "h2", "h3", "h4", "h5", "h6"}):
            return up_to_next(same)

    body = [block for block in blocks if block not in headings]
    if any(block.kind == "hr" for block in body[1:-1]) and not any(b.kind == "ol" for b in body):
        firsts = [
            block for last, block in zip([None, *body], body, strict=False) if not last or last.kind == "hr"
        ]
        return up_to_next([block for block in firsts if block.kind != "hr"], "hr")
    if numbered := [block for block in body if block.kind == "ol"]:
        return up_to_next(numbered, "hr")  # people seldom indent the formulas of an item
    if bullets := [block for block in body if block.kind == "ul"]:
        return up_to_next(bullets, "hr")
    if not body or (len(body) == 1 and body[0].kind == "p" and body[0].end - body[0].start == 1):
        return body
    return None


def _record(span: Block, lines: list[str]) -> Record:
    first, id_ = lines[0].strip(), ""
    if span.kind in ("ol", "ul") and (item := _ITEM.match(first)):
        first, id_ = first[item.end() :], item[1] or ""
    elif span.kind[0] == "h":
        first = re.sub(r"^#+\s*|\s#+$", "", first)
    if label := _LABEL.match(first) or (_BARE_NUMBER.match(first) if span.kind[0] == "h" else None):
        first, id_ = first[label.end() :], label[1]
    text = first + "\n" + textwrap.dedent("\n".join(lines[1:]))
    flags = " ".join(found.strip("` ") for found in _FLAGS.findall(text))
    return Record(
        f"line {span.start + 1}", {"id": id_, "problem": _FLAGS.sub("", text).strip(), "flags": flags}
    )


def _table_rows(lines: list[str], table: Block) -> Iterator[Row]:
    """Cut here, because Markdown's own rule would end a cell at the bar of `$|x|$`."""
    for number in (table.start, *range(table.start + 2, table.end)):
        line, cells, at = lines[number].strip().removeprefix("|"), [], 0
        while at < len(line) and (cell := _CELL.match(line, at)):
            # Inside a formula, `\|` is LaTeX's double bar.
            parts = re.split(r"(\$[^$]*\$)", cell[0])
            cells.append("".join(part if part[:1] == "$" else part.replace(r"\|", "|") for part in parts))
            at = cell.end() + 1
        yield Row(f"line {number + 1}", [re.sub(r"<br\s*/?>", "\n", cell) for cell in cells])
