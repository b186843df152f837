"""Teaches TeX the characters of a text that its fonts lack, such as β, ≤ and ²."""

from __future__ import annotations

import json
import re
import unicodedata

from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.latex_math import allowed_commands

_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_KNOWN_TO_TEX = re.compile("[\x00-\x7f\xa0-\xab\xbb-\xd6\xd8-\xf6\xf8-\u017e–—‘’“”„…•†‡€]")
_FORMS = {"<super>": "{}^{%s}", "<sub>": "{}_{%s}", "<circle>": r"\text{\textcircled{\scriptsize$%s$}}"}
_BY_HAND = {
    "−": "-",
    "√": r"\surd",
    "∎": r"\blacksquare",
    "□": r"\square",
    "■": r"\blacksquare",
    "△": r"\triangle",
    "°": r"^\circ",
    "℃": r"^\circ\mathrm{C}",
    "·": r"\cdot",
    "µ": r"\mu",
    "ħ": r"\hbar",
    "′": "'",
    "″": "''",
    "✔": r"\checkmark",
    "✅": r"\checkmark",
    "✗": r"\times",
    "❌": r"\times",
    "\u2002": r"\enspace",
    "\u2003": r"\quad",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u200b": "",
    "\ufe0f": "",
    "\u2011": r"\text{-}",
}


def has_chinese(text: str) -> bool:
    return bool(_CHINESE.search(text))


def declarations(text: str, warnings: list[str]) -> str:
    signs = sorted(
        sign
        for sign in set(text)
        if sign in _BY_HAND or not (_KNOWN_TO_TEX.match(sign) or _CHINESE.match(sign))
    )
    if not signs:
        return ""
    plain = {sign: _plain_form(sign) for sign in signs}
    commands = {**_ask_pandoc([base for base, _ in plain.values()]), **_BY_HAND}
    lines = ["% Characters of the text that TeX's fonts lack.", r"\usepackage{newunicodechar}"]
    for sign, (base, form) in plain.items():
        if base in commands:
            lines.append(rf"\newunicodechar{{{sign}}}{{\ensuremath{{{form % commands[base]}}}}}")
        else:
            code = f"U+{ord(sign):04X}"
            warnings.append(f"TeX's fonts lack the character {sign}, so the .tex file prints it as {code}.")
            lines.append(rf"\newunicodechar{{{sign}}}{{\texttt{{[{code}]}}}}")
    return "\n".join(lines) + "\n"


def _plain_form(sign: str) -> tuple[str, str]:
    """² is a raised 2, and ② a circled one."""
    kind, *codes = unicodedata.decomposition(sign).split() or [""]
    return (chr(int(codes[0], 16)), _FORMS[kind]) if kind in _FORMS and len(codes) == 1 else (sign, "%s")


def _ask_pandoc(signs: list[str]) -> dict[str, str]:
    """Pandoc knows the command of most symbols, and tells it when it reads them as MathML."""
    html = "".join(f"<p><math><mi>&#{ord(sign)};</mi></math>.</p>" for sign in signs)
    blocks = json.loads(pandoc.run(html, "--from=html", "--to=json"))["blocks"]
    commands = {}
    for sign, block in zip(signs, blocks, strict=True):
        first = block["c"][0]
        latex = first["c"][1] if first["t"] == "Math" else ""
        if latex and latex.isascii() and allowed_commands().issuperset(re.findall(r"\\([a-zA-Z]+)", latex)):
            commands[sign] = latex
    return commands
