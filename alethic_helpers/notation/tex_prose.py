"""Turns the commonest commands of LaTeX's prose into Markdown, line for line. The rest stay as they are."""

from __future__ import annotations

import re

_HEADINGS = {"chapter": "#", "section": "##", "subsection": "###", "subsubsection": "####"}
_EMPHASIS = {"paragraph": "**", "textbf": "**", "emph": "*", "textit": "*"}
_STATEMENTS = "theorem|lemma|proposition|corollary|claim|definition|remark|example|proof|solution|abstract"
_PIECE = re.compile(
    # Formulas come first, so that nothing inside one is touched.
    r"\\[\\$]|\$\$.*?\$\$|\$(?:\\.|[^$\\])*\$|\\\[.*?\\\]|\\\(.*?\\\)"
    r"|\\begin\{(?P<math>(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?)\}.*?\\end\{(?P=math)\}"
    rf"|\\(?P<command>{'|'.join([*_HEADINGS, *_EMPHASIS])})\*?\{{(?P<words>(?:[^{{}}\n]|\{{[^{{}}\n]*\}})*)\}}"
    rf"|\\begin\{{(?P<statement>{_STATEMENTS})\*?\}}"
    rf"|(?P<silent>\\end\{{(?:{_STATEMENTS})\*?\}}|\\(?:begin|end)\{{(?:itemize|enumerate|center|subequations)\}}"
    r"|\\(?:maketitle|noindent|newpage|medskip|bigskip|smallskip)\b)"
    r"|(?P<item>\\item\b *)|(?P<tie>(?<!\\)~)",
    re.DOTALL,
)


def to_markdown(text: str) -> str:
    # To Markdown, an indented line is code and a backtick opens code.
    text = re.sub(r"(?m)^[ \t]+", "", text).replace("``", "“").replace("`", "‘")
    return _PIECE.sub(_converted, text)


def _converted(piece: re.Match[str]) -> str:
    if command := piece["command"]:
        words = piece["words"].strip()
        return (
            f"{_HEADINGS[command]} {words}" if command in _HEADINGS else words.join([_EMPHASIS[command]] * 2)
        )
    if piece["statement"]:
        return f"**{piece['statement'].capitalize()}.** "
    return "" if piece["silent"] else "- " if piece["item"] else " " if piece["tie"] else piece[0]
