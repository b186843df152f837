"""A formula as the export holds it: its rows, taken apart from their numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from alethic_helpers.notation.markdown import Formula

# A braced argument, with up to two more levels of braces inside it.
ARGUMENT = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_TAG = re.compile(rf"\\tag(\*?)\s*{ARGUMENT}")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_NO_NUMBER = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")
_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
_OUTER = re.compile(
    r"\\begin\{((equation|displaymath|align|alignat|flalign|eqnarray|gather|multline)\*?)\}(.*)\\end\{\1\}",
    re.DOTALL,
)
_INNER = re.compile(r"\\begin\{(aligned|split|gathered)\}(.*)\\end\{\1\}", re.DOTALL)
_STRUCTURE = re.compile(r"\\\\(?:\[-?[\d.]+ ?[a-z]{2}\])?|\\(?:begin|end)(?![a-zA-Z])|\\.|[{}&]", re.DOTALL)


@dataclass
class Row:
    latex: str
    tag: str = ""  # text-mode LaTeX
    bare: bool = False  # `\tag*`: printed without parentheses
    label: str = ""
    wants_number: bool = False

    @property
    def number(self) -> str:
        return self.tag if self.bare or not self.tag else f"({self.tag})"


@dataclass(eq=False)
class Equation:
    source: str  # as written, with its delimiters
    is_display: bool
    place: str  # for warnings
    rows: list[Row] = field(default_factory=list)
    mathml: Element | None = None
    problem: str = ""  # why it is shown as its source
    anchor: str = ""  # what links on the page call it
    in_table: bool = False  # where there is no margin to put evidence in

    @property
    def is_aligned(self) -> bool:
        return any(len(split(row.latex, "&")) > 1 for row in self.rows)

    @property
    def number(self) -> str:
        """What stands at the right of the whole display. Other numbers are part of `latex`."""
        numbers = [row.number for row in self.rows if row.tag]
        is_plain = len(numbers) == 1 and not re.search(r"[\\${}]", numbers[0])
        return numbers[0] if is_plain else ""

    @property
    def latex(self) -> str:
        rows = [row.latex for row in self.rows]
        is_aligned = self.is_aligned
        if not self.number and any(row.tag for row in self.rows):
            cells = [len(split(row, "&")) for row in rows]
            column = max(cells) + max(cells) % 2 + 1 if len(rows) > 1 else 1
            rows = [
                rf"{row.latex} {'&' * (column - count)} \qquad \text{{{row.number}}}"
                if row.tag
                else row.latex
                for row, count in zip(self.rows, cells, strict=True)
            ]
            is_aligned = is_aligned or len(rows) > 1
        if len(rows) == 1 and not is_aligned:
            return rows[0]
        name = "aligned" if is_aligned else "gathered"
        return f"\\begin{{{name}}}\n{joined(rows)}\n\\end{{{name}}}"


def joined(rows: Sequence[str]) -> str:
    # After `\\` or `\begin{aligned}`, a bracket would be read as an option.
    return " \\\\\n".join("{}" + row if row.startswith("[") else row for row in rows)


def read_equation(formula: Formula, source: str, place: str) -> Equation:
    latex = _without_comments(formula.latex).strip()
    name, is_numbered = "", False
    if outer := _OUTER.fullmatch(latex):
        name, latex = outer[2], outer[3].strip()
        is_numbered = name == outer[1] != "displaymath"
        if name == "alignat":
            latex = re.sub(r"^\{\d+\}", "", latex)
        elif name == "eqnarray":
            latex = re.sub(r"&([^&\n]{0,12})&", r"&\1", latex)
    if len(_TAG.findall(latex)) > 1 and (inner := _INNER.fullmatch(latex)):
        latex = inner[2]
    rows = [_read_row(row, is_numbered) for row in split(latex, "\\\\") if row.strip()] or [Row("")]
    if name in ("equation", "multline"):
        for row in rows[:-1]:
            row.wants_number = False
    return Equation(source, formula.is_display, place, rows)


def _without_comments(latex: str) -> str:
    """People write `5%` for five per cent; as a comment it would hide the rest of the line."""
    if "\n" not in latex:
        return re.sub(r"(?<!\\)%", r"\\%", latex)
    return re.sub(r"(?<!\\)%.*", "", re.sub(r"(?<=\d)%", r"\\%", latex))


def _read_row(latex: str, is_numbered: bool) -> Row:
    row = Row(latex, wants_number=is_numbered and not _NO_NUMBER.search(latex))
    if tags := _TAG.findall(latex):
        names = (
            f"${tag}$" if re.search(r"\\(?!text)|[_^]", tag) and "$" not in tag else tag for _, tag in tags
        )
        row.tag, row.bare = ", ".join(names).strip(), bool(tags[0][0])
    if label := _LABEL.search(latex):
        row.label = label[1]
    for pattern in (_TAG, _LABEL, _NO_NUMBER):
        latex = pattern.sub("", latex)
    lines = (re.sub(r"[ \t]+", " ", line).strip(" ") for line in latex.split("\n"))
    # Stripping must not leave half of a control space behind.
    row.latex = re.sub(r"(?<!\\)\\$", "", "\n".join(filter(None, lines)))
    return row


def split(latex: str, separator: str) -> list[str]:
    """At each `separator` that lies outside all braces and environments."""
    parts, depth, start = [], 0, 0
    for token in _STRUCTURE.finditer(latex):
        depth += (token[0] in ("{", "\\begin")) - (token[0] in ("}", "\\end"))
        if depth == 0 and token[0].startswith(separator):
            parts.append(latex[start : token.start()])
            start = token.end()
    return [*parts, latex[start:]]


def number_rows(equations: Sequence[Equation]) -> dict[str, str]:
    """Numbers a text as LaTeX would, and resolves the references in its formulas. Returns label -> number."""
    rows = [row for equation in equations for row in equation.rows]
    # Counting could repeat a number that the author gave by hand, so then the author's numbers stand alone.
    if not any(row.tag.isdigit() for row in rows):
        for count, row in enumerate([row for row in rows if row.wants_number and not row.tag], 1):
            row.tag = str(count)
    labels = {row.label: row.tag for row in rows if row.label and row.tag}
    for row in rows:
        row.latex = resolve(row.latex, labels, r"\text{%s}")
    return labels


def resolve(text: str, labels: dict[str, str], form: str = "%s") -> str:
    def number(match: re.Match[str]) -> str:
        if match[2] not in labels:
            return match[0]
        return form % (f"({labels[match[2]]})" if match[1] else labels[match[2]])

    return _REFERENCE.sub(number, text)
