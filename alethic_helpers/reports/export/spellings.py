"""Respells LaTeX that people write, and that pandoc does not know, as LaTeX that it does."""

from __future__ import annotations

import re

from alethic_helpers.reports.export.equations import ARGUMENT

_END = r"(?![a-zA-Z])"
_ONE, _TWO = rf"\s*{ARGUMENT}", rf"\s*{ARGUMENT}\s*{ARGUMENT}"
_OPTION = r"\s*\[([^\[\]]*)\]"


def _compiled(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?<!\\)((?:\\\\)*)\\(?:{old})"), new) for old, new in rules]


# From packages and from MathJax. Plain amsmath lacks these too, so the .tex file is respelled as well.
_PACKAGES = _compiled(
    (rf"[kK]et{_ONE}", r"\left|{#1}\right\rangle "),
    (rf"[bB]ra{_ONE}", r"\left\langle{#1}\right|"),
    (rf"braket{_ONE}{ARGUMENT}", r"\left\langle{#1}\middle|{#2}\right\rangle "),
    (rf"(?:[bB]raket|expval){_ONE}", r"\left\langle{#1}\right\rangle "),
    (rf"abs{_ONE}", r"\left|{#1}\right|"),
    (rf"norm{_ONE}", r"\left\|{#1}\right\|"),
    (rf"comm{_TWO}", r"\left[{#1},{#2}\right]"),
    (rf"dv{_TWO}", r"\frac{\mathrm{d}#1}{\mathrm{d}#2}"),
    (rf"pdv{_TWO}", r"\frac{\partial #1}{\partial #2}"),
    (rf"dv{_OPTION}{_TWO}", r"\frac{\mathrm{d}^{#1}#2}{\mathrm{d}{#3}^{#1}}"),
    (rf"pdv{_OPTION}{_TWO}", r"\frac{\partial^{#1}#2}{\partial{#3}^{#1}}"),
    (rf"dd{_END}", r"\mathrm{d}"),
    (rf"(Tr|tr|sgn|rank|diag|lcm|sech|csch|arsinh|arcosh|artanh|arccot|erf){_END}", r"\operatorname{#1}"),
    (rf"([RNZQC]){_END}", r"\mathbb{#1}"),
    (rf"(?:bm|pmb){_END}", r"\boldsymbol "),
    (rf"lt{_END}", "<"),
    (rf"gt{_END}", ">"),
    (rf"degree{_END}", r"^\circ "),
    (rf"AA{_END}", r"\text{Å}"),
    (rf"(?:qed|qedsymbol){_END}", r"\square "),
    (rf"(?:textcolor|color)\s*\{{[#\w!]*\}}|qedhere{_END}", ""),
)
# Good LaTeX, which the .tex file keeps.
_UNKNOWN_TO_PANDOC = _compiled(
    (rf"not\s*(?:\\mid{_END}|\|)", r"\nmid "),
    (rf"(?:textup|textnormal|hbox){_END}", r"\text"),
    (r"mathbf\s*(\{[A-Za-z0-9]+\}|[A-Za-z0-9])", r"{\textbf{#1}}"),  # pandoc would slant it
    (rf"(?:emph|textsl){_END}", r"\textit"),
    (rf"(?:smash(?:\[[tb]\])?|mathclap|mathllap|mathrlap|mathstrut|strut|hfill|nobreak){_END}", ""),
    (rf"(?:small|footnotesize|normalsize|large|Large){_END}", ""),
    (rf"vphantom{_ONE}", ""),
    (rf"hphantom{_END}", r"\phantom"),
    (rf"[dt]binom{_END}", r"\binom"),
    (r"(begin|end)\{dcases\}", r"\#1{cases}"),
    (rf"(?:thinspace|thickspace){_END}", r"\,"),
    (rf"(?:negthinspace|allowbreak|mathnormal){_END}", ""),
    (rf"varlim(sup|inf){_END}", r"\lim#1"),
    (rf"x(Rightarrow|Leftarrow|Leftrightarrow|leftrightarrow|mapsto){_ONE}", r"\overset{#2}{\#1}"),
    (rf"cfrac{_END}", r"\dfrac"),
    (rf"(?:short)?intertext{_ONE}", r"&\text{#1}\\"),
    (rf"(big|Big|bigg|Bigg)m{_END}", r"\#1"),
    (r"m?kern\s*-?[\d.]+\s*(?:mu|pt|em)", r"\,"),
)
_FONTS = {"rm": "mathrm", "bf": "mathbf", "it": "mathit", "cal": "mathcal", "sf": "mathsf", "tt": "mathtt"}
_FLAT = r"((?:[^{}]|\{[^{}]*\})*?)"
_SWITCH = re.compile(rf"\\({'|'.join(_FONTS)}){_END}\s*{_FLAT}(?=\}}|&|\\\\|\\right|\\end|$)")
_OVER = re.compile(rf"(^|\{{){_FLAT}\\over{_END}{_FLAT}(\}}|$)")


def standard(latex: str) -> str:
    """With nothing that needs a package beyond the usual ones."""
    return _apply(_PACKAGES, latex)


def for_pandoc(latex: str) -> str:
    latex = standard(latex)
    latex = latex.replace("{,}", r"\text{,}")  # a decimal comma, or one between thousands
    latex = _SWITCH.sub(lambda match: f"\\{_FONTS[match[1]]}{{{match[2]}}}", latex)
    latex = _apply(_UNKNOWN_TO_PANDOC, latex)
    if re.search(rf"\\over{_END}", latex):
        latex = _OVER.sub(r"\1\\frac{\2}{\3}\4", latex)
    return latex


def _apply(rules: list[tuple[re.Pattern[str], str]], latex: str) -> str:
    for pattern, form in rules:

        def filled(match: re.Match[str], form: str = form) -> str:
            return match[1] + re.sub(r"#(\d)", lambda slot: match[int(slot[1]) + 1], form)

        for _ in range(4):  # one may stand inside another
            latex, count = pattern.subn(filled, latex)
            if not count:
                break
    return latex
