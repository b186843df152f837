"""Rewrites the typesetting that compare-math ignores but the tokenizer keeps, before tokenizing."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ"
_LEVELLED = str.maketrans(_RAISED + _LOWERED, "0123456789+-n" * 2)
_SCRIPT = re.compile(f"[{_RAISED}]+|[{_LOWERED}]+")
_FONTS = {"bf": "mathbf", "cal": "mathcal", "sf": "mathsf", "it": "mathit"}
_SIGNS = {
    "°": "^\\circ ",
    "µ": "\\mu ",
    "\u2126": "\\Omega ",
    "ℓ": "\\ell ",
    "∀": "\\forall ",
    "∃": "\\exists ",
    "⟨": "\\langle ",
    "⟩": "\\rangle ",
    "‖": "\\|",
    "½": "\\frac12",
    "∎": "",
}
_END = "(?![A-Za-z])"
_TEXT = r"\\(?:text(?:rm|it|bf|normal)?|mathrm|mbox)\s*\{"
_BODY = r"((?:[^{}]|\{[^{}]{0,200}\}){0,200})"
_GAP = r"(?:\\q?quad|\\[,; ]|[\s,~]){0,12}"
_RELATION = re.compile(rf"[=<>≤≥≈]|\\(?:[lgn]eq?|approx|equiv){_END}")
_SYSTEM = re.compile(
    r"\A\s*(?:\\left\s*\\\{\s*)?\\begin\{(?:d?cases\}|array\}\s*\{[lcr ]*\}|aligned\})((?:(?!\\begin).)*)"
    r"\\end\{(?:d?cases|array|aligned)\}(?:\s*\\right\s*\.)?(?=[\s.,]*(?:\\tag|\Z))",
    re.DOTALL,
)


def plain_scripts(text: str) -> str:
    """`x²` as `x^{2}`."""
    return _SCRIPT.sub(_script, text)


def _script(match: re.Match[str]) -> str:
    return ("^{" if match[0][0] in _RAISED else "_{") + match[0].translate(_LEVELLED) + "}"


def _system(match: re.Match[str]) -> str:
    """A brace or an array around whole equations only stacks them."""
    if not all(_RELATION.search(row) for row in match[1].split("\\\\") if row.strip()):
        return match[0]
    return " " * match.start(1) + match[1]  # padded, so that nothing moves


def _padded_text(match: re.Match[str]) -> str:
    """The tokenizer trims upright text, but the space in `\\text{m}\\text{ s}` makes two units of one."""
    body = match[2]
    before, after = "\\," * body.startswith(" "), "\\," * body.endswith(" ")
    return before + match[1] + re.sub(r"\$([^$]*)\$", r"}\1\\text{", body) + "}" + after


_RULES: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (_SYSTEM, _system),
    (_SCRIPT, _script),
    (re.compile(f"[{''.join(_SIGNS)}]"), lambda m: _SIGNS[m[0]]),
    (re.compile(rf"\\degree{_END}"), lambda _: "^\\circ "),
    (re.compile(r"\\(?:m?kern|[mh]skip)\s*(-?)[\d.]+\s*[a-z]{2}"), lambda m: " " if m[1] else "\\,"),
    (re.compile(r"\\hspace\*?\{(-?)[^{}]{0,20}\}"), lambda m: " " if m[1] else "\\,"),
    (re.compile(rf"\{{\s*\\(bf|cal|sf|it){_END}{_BODY}\}}"), lambda m: f"{{\\{_FONTS[m[1]]}{{{m[2]}}}}}"),
    (re.compile(r"\\(?:left|[bB]igg?l)\s*<"), lambda _: "\\langle "),
    (re.compile(r"\\(?:right|[bB]igg?r)\s*>"), lambda _: "\\rangle "),
    # The order of a tensor's indices counts, and the tokenizer would sort them.
    (re.compile(r"([_^](?:\{[^{}]{1,40}\}|\\[A-Za-z]+|\w))\s*\{\}(?=[_^])"), lambda m: m[1] + "\\slot "),
    (re.compile(rf"\\not\s*\\in{_END}"), lambda _: "\\notin "),
    (re.compile(r"\\(begin|end)\{bmatrix\}"), lambda m: f"\\{m[1]}{{pmatrix}}"),
    (re.compile(r"\\(begin|end)\{dcases\}"), lambda m: f"\\{m[1]}{{cases}}"),
    (re.compile(rf"\\(?:overset|stackrel)\{{(?:{_TEXT}def\}}|def)\}}\s*\{{=\}}"), lambda _: ":="),
    (re.compile(rf"{_TEXT}\s*(?:Q\.?E\.?D|证毕)[.。]?\s*\}}"), lambda _: " "),
    (re.compile(r"\\q?quad\s*\\(?:square|Box)(?=[\s.]*(?:\\tag|\\end|\Z))"), lambda _: " "),
    (
        re.compile(rf"\((?:\\b?mod{_END}|{_TEXT}\s*mod\s*\}}){_GAP}([^()]{{1,60}})\)"),
        lambda m: f"\\pmod{{{m[1]}}}",
    ),
    (re.compile(rf"\\q?quad\s*(?=\\p?mod{_END})"), lambda _: " "),
    (re.compile(rf"({_TEXT}){_BODY}\}}"), _padded_text),
]


def respell(latex: str) -> tuple[str, Sequence[int]]:
    """The new LaTeX, and for each of its characters the offset that it came from."""
    offsets: Sequence[int] = range(len(latex) + 1)
    for pattern, rewrite in _RULES:
        parts: list[str] = []
        moved: list[int] = []
        done = 0
        for match in pattern.finditer(latex):
            if (new := rewrite(match)) == match[0]:
                continue
            start, end = match.span()
            parts += [latex[done:start], new]
            moved += offsets[done:start]
            moved += [offsets[min(start + step, end - 1)] for step in range(len(new))]
            done = end
        if parts:
            latex, offsets = "".join(parts) + latex[done:], [*moved, *offsets[done:]]
    return latex, offsets
