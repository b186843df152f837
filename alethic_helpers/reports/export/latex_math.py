"""Lets a formula into a .tex file as its author wrote it, if all that it can do there is print."""

from __future__ import annotations

import functools
import re

from alethic_helpers.reports.export.equations import ARGUMENT, Equation, Row, joined, split
from alethic_helpers.reports.export.spellings import standard
from alethic_helpers.reports.export.tree import asset

_TOKEN = re.compile(r"\\(?:begin|end)\s*(\{[^{}]*\})|\\([a-zA-Z]+)|\\.|(\^\^|[#%]|\\$)", re.DOTALL)
_TEXT = re.compile(rf"\\(?:text[a-z]*|mbox)\s*{ARGUMENT}")
_CASES = re.compile(r"\\begin\{cases\}((?:(?!\\begin).)*?)\\end\{cases\}", re.DOTALL)
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]+")


@functools.cache
def allowed_commands() -> frozenset[str]:
    lines = asset("latex-commands.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())


def to_latex(equation: Equation) -> str | None:
    """None, with `equation.problem` set, for a formula that has to be shown as its source."""
    if equation.problem:
        return None
    rows = [_row(row) for row in equation.rows] if equation.is_display else [_mended(equation.latex)]
    # What is judged is what will be written, so no respelling can assemble a command unseen.
    equation.problem = next(filter(None, map(_objection, rows)), "")
    if equation.problem:
        return None
    if not equation.is_display:
        return f"${rows[0] or '{}'}$"
    name = "align*" if equation.is_aligned else "gather*" if len(rows) > 1 else "equation*"
    return f"\\begin{{{name}}}\n" + re.sub("(?m)^", "  ", joined(rows) or "{}") + f"\n\\end{{{name}}}"


def _row(row: Row) -> str:
    tag = f" \\tag{'*' * row.bare}{{{_text(standard(row.tag))}}}" if row.tag else ""
    return _mended(row.latex) + tag


def _objection(latex: str) -> str:
    for token in _TOKEN.finditer(latex):
        name = token[1] or token[2]
        if token[3] or (name and name not in allowed_commands()):
            return f"{token[0]} is not allowed in the .tex file"
    if split(latex + "&", "&")[-1]:
        return "its braces do not match"
    if any(len(split(row, "&")) > 2 for cases in _CASES.findall(latex) for row in split(cases, "\\\\")):
        return "a row of its `cases` has more than two columns"
    return ""


def _mended(latex: str) -> str:
    """What browsers forgive and TeX does not: Chinese outside `\\text`, and `_` inside it."""
    latex, pieces, position = standard(latex), [], 0
    for text in _TEXT.finditer(latex):
        pieces += [_wrap_chinese(latex[position : text.start()]), _text(text[0])]
        position = text.end()
    return "".join(pieces) + _wrap_chinese(latex[position:])


def _wrap_chinese(latex: str) -> str:
    return _CHINESE.sub(r"\\text{\g<0>}", latex)


def _text(latex: str) -> str:
    parts = latex.split("$")
    parts[::2] = [re.sub(r"(?<!\\)([_&])", r"\\\1", part).replace("^", r"\^{}") for part in parts[::2]]
    return "$".join(parts)
