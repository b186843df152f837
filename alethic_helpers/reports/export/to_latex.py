"""A whole LaTeX document, with the author's own formulas and only the preamble that it needs."""

from __future__ import annotations

import hashlib
import re
from typing import Any

from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.environments import ENVIRONMENTS, HIGHLIGHTED
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.figures import Drawn
from alethic_helpers.reports.export.latex_characters import declarations, has_chinese
from alethic_helpers.reports.export.latex_math import to_latex
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.tree import NO_ATTRIBUTES, Node, Rules, asset, node, plain, rewrite, text
from alethic_helpers.reports.export.words import COLOURS

_SIGNS: dict[str, str] = {
    "proved": r"$\checkmark$",
    "tested": r"$\blacklozenge$",
    "assumed": r"$\triangle$",
    "unchecked": "?",
    "refuted": r"$\times$",
    "doubt": "!",
}
# Environment -> what opens it, and what closes it.
_RULED = (r"\begin{ruled}", r"\end{ruled}")
_ENVIRONMENTS = {
    **dict.fromkeys(ENVIRONMENTS, _RULED),
    **dict.fromkeys(HIGHLIGHTED, (r"\begin{ruled}[black]", r"\end{ruled}")),
    "derivation": (r"\par", r"\par"),
    "problem": (r"\par", r"\par\noindent{\color{black!25}\hrulefill}\par"),
    "review": (r"\begin{ruled}\small", r"\end{ruled}"),
    "finding": (r"\begin{quote}\footnotesize\sffamily", r"\end{quote}"),
    "iteration": (r"\par\small\raggedright", r"\par"),
    "legend": (r"\par\bigskip\footnotesize\setlength{\parskip}{2pt}", r"\par"),
}
# What in the text calls for which line of the preamble.
_PACKAGES = {
    r"\\[bx]?cancel\b": r"\usepackage{cancel}",
    r"\\includegraphics\b": r"\usepackage{graphicx}",
    r"\\mathscr\b": r"\usepackage{mathrsfs}",
    r"\\oiint\b": r"\usepackage{esint}",
    r"\\(SI|si|qty|unit|num|ang)\b": r"\usepackage{siunitx}",
    r"\\begin\{longtable\}": "\\usepackage{longtable,booktabs,array,calc}\n\\newcounter{none}",
    r"\\(href|url|texorpdfstring)\b": r"\usepackage[hidelinks]{hyperref}",
}
_TITLE_END = "%END-OF-TITLE"


def write(document: Document) -> str:
    rules: Rules = {
        "Formula": _formula,
        "Display": _display,
        "Badge": lambda badge: [_raw(f"\\{badge[0]}{{"), text(badge[1]), _raw("}")],
        "Box": lambda box: _box(*box),
        "Drawing": lambda drawing: _drawing(drawing[0], drawing[1], document),
        "Span": lambda span: list(span[1]),
        "Header": _heading,
        "Table": _table,
        # The one text that could end a verbatim block early.
        "CodeBlock": lambda code: [
            node("CodeBlock", [code[0], code[1].replace(r"\end{verbatim}", r"\end {verbatim}")])
        ],
    }
    blocks = [node("Plain", document.title), _raw_block(_TITLE_END), *document.blocks]
    latex = pandoc.write(rewrite(blocks, rules), "latex", "--columns=100").decode()
    title, _, body = (part.strip() for part in latex.partition(_TITLE_END))
    body = _tidy(body)
    heading = f"\\title{{{title}}}\n\\author{{}}\n\\date{{}}\n" if title else ""
    opening = "\\maketitle\n\n" if title else ""
    preamble = _preamble(document, f"{title}\n{body}")
    return f"{preamble}\n{heading}\n\\begin{{document}}\n{opening}{body}\n\n\\end{{document}}\n"


def _tidy(body: str) -> str:
    """An empty line before a display would start a paragraph, and leave a gap above it."""
    pieces = re.split(r"(?s)(\\begin\{verbatim\}.*?\\end\{verbatim\})", body)
    for index in range(0, len(pieces), 2):
        piece = re.sub(r"\n\n(?= *\\(?:begin\{(?:equation|align|gather)\*\}|end\{))", "\n", pieces[index])
        pieces[index] = re.sub(r"(?m)^( *\\begin\{[a-z]+\}(?:\{[a-z]+\})?\n)\n", r"\1", piece)
    return "".join(pieces)


def _preamble(document: Document, latex: str) -> str:
    if has_chinese(latex):
        lines = ["% !TeX program = xelatex", r"\documentclass[11pt,a4paper]{article}"]
        lines.append(
            r"\usepackage[UTF8]{ctex}"
            if document.language == "zh"
            else r"\usepackage[UTF8,scheme=plain]{ctex}"
        )
    else:
        lines = [
            r"\documentclass[11pt,a4paper]{article}",
            r"\usepackage[T1]{fontenc}",
            r"\usepackage{lmodern}",
        ]
    sides = "left=20mm,right=52mm" if document.has_margin else "hmargin=25mm"
    lines += [
        rf"\usepackage[{sides},vmargin=25mm]{{geometry}}",
        asset("preamble.tex").read_text(encoding="utf-8"),
    ]
    lines += [
        rf"\newenvironment{{{name}}}{{{opening}}}{{{closing}}}"
        for name, (opening, closing) in _ENVIRONMENTS.items()
        if rf"\begin{{{name}}}" in latex
    ]
    if r"\begin{status}" in latex:
        lines.append(r"\newenvironment{status}[1]{\begin{ruled}[#1]\small\raggedright}{\end{ruled}}")
    for tone, sign in _SIGNS.items():
        if f"\\{tone}{{" in latex or rf"\begin{{status}}{{{tone}}}" in latex:
            lines.append(rf"\definecolor{{{tone}}}{{HTML}}{{{COLOURS[tone]}}}")
            lines.append(rf"\newcommand{{\{tone}}}[1]{{\mbox{{\color{{{tone}}}\bfseries {sign}~#1}}}}")
    if document.has_margin:
        lines += ["", asset("evidence.tex").read_text(encoding="utf-8")]
    lines += [line for pattern, line in _PACKAGES.items() if re.search(pattern, latex)]
    lines.append(declarations(latex, document.warnings))
    return "\n".join(lines).rstrip() + "\n"


def _raw(latex: str) -> Node:
    return node("RawInline", ["latex", latex])


def _raw_block(latex: str) -> Node:
    return node("RawBlock", ["latex", latex])


def _formula(equation: Equation) -> list[Node]:
    if latex := to_latex(equation):
        return [_raw(latex)]
    return [node("Code", [NO_ATTRIBUTES, " ".join(equation.source.split())])]


def _display(display: list[Any]) -> list[Node]:
    equation, beside, below = display
    if equation.in_table:  # where LaTeX allows no display
        equation.is_display = False
        formula = _formula(equation)
        return [node("Plain", [*formula, text(f" {equation.number}" * (not equation.problem))]), *below]
    latex = to_latex(equation)
    shown = _raw_block(latex) if latex else node("Para", _formula(equation))
    if not beside:
        return [shown, *below]
    marks = [inline for mark in beside for inline in (_raw(r"\par "), *mark["c"])][1:]
    opening = node("Plain", [_raw(r"\begin{evidence}{"), *marks, _raw("}")])
    return [opening, shown, _raw_block(r"\end{evidence}"), *below]


def _drawing(drawn: Drawn, caption: list[Node], document: Document) -> list[Node]:
    """The picture is a file beside this one. It is named for its content, so that it replaces no other."""
    name = f"figure-{drawn.number}-{hashlib.sha256(drawn.content).hexdigest()[:8]}.pdf"
    document.beside[name] = drawn.content
    image = rf"\includegraphics[width={min(drawn.width / 16, 1):.2f}\linewidth]{{{name}}}"
    opening = _raw_block("\\begin{center}\\begin{minipage}{\\linewidth}\\centering\\small\n" + image)
    return [opening, node("Para", caption), _raw_block(r"\end{minipage}\end{center}\medskip")]


def _box(kind: str, blocks: list[Node]) -> list[Node]:
    if kind == "mark":
        return blocks
    if kind in ("label", "verdict", "caption"):
        look = {"label": r"\textbf{", "verdict": r"{\large", "caption": r"{\footnotesize "}[kind]
        return [node("Para", [_raw(look), *blocks[0]["c"], _raw("}")])]
    name, _, tone = kind.partition("-")
    return [
        _raw_block(rf"\begin{{{name}}}" + f"{{{tone}}}" * bool(tone)),
        *blocks,
        _raw_block(rf"\end{{{name}}}"),
    ]


def _heading(heading: list[Any]) -> list[Node]:
    command = "sub" * (heading[0] - 1) + "section"
    return [node("Para", [_raw(f"\\{command}*{{"), *heading[2], _raw("}")])]


def _table(table: list[Any]) -> list[Node]:
    """A table with long cells needs widths, or LaTeX lets it run off the page."""
    rows = [*table[3][1], *(row for part in table[4] for row in part[3])]
    widths = [max(8, *(len(plain(row[1][column][4])) for row in rows)) for column in range(len(table[2]))]
    if sum(widths) > 70:
        shares = [min(width, 40) for width in widths]
        table[2] = [
            [old[0], node("ColWidth", share / sum(shares))]
            for old, share in zip(table[2], shares, strict=True)
        ]
    return [node("Table", table)]
