"""A legal Python name for any LaTeX. Whatever a document holds, only letters, digits and `_` get through."""

from __future__ import annotations

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable

# What the written code itself needs.
_OURS = {"np", "sp", "plt", "special", "integrate", "integral", "repeated", "axes", "heights", "display"}
_SILENT = r"\\(?:text[a-z]*|math[a-z]+|operatorname|boldsymbol|bm|rm|vec|left|right|rangle|cdot)(?![a-zA-Z])"
_SPELT = {
    r"\\(d?dot|bar|hat|tilde|overline) ?(\{[^{}]*\}|\\[a-zA-Z]+|\w)": r"\2 \1",
    r"\\[td]?frac ?\{((?:[^{}]|\{[^{}]*\})*)\}": r"\1 over ",
    r"\\langle": " mean ",
    r"\|([^|]*)\|": r" abs \1",
    r"\^\{?2\}?(?!\d)": " squared ",
    r"[_^]\{?(?:\*|\\ast|\\star)\}?": " star ",
    r"'": " prime ",
    r"/": " over ",
    r"(?<=[_^])\{?\+": " plus ",
    r"(?<=[_^])\{?-": " minus ",
    r"\\infty": " inf ",
}


def python_name(latex: str, taken: Collection[str] = ()) -> str:
    text = re.sub(_SILENT, " ", latex)
    for pattern, spelling in _SPELT.items():
        text = re.sub(pattern, spelling, text)
    # Python reads names in this form, so two that look different could otherwise be one.
    text = unicodedata.normalize("NFKC", text)
    words = "".join(sign if sign.isalnum() and f"a{sign}".isidentifier() else " " for sign in text).split()
    name = unicodedata.normalize("NFKC", "_".join(words)[:60].rstrip("_"))
    name = name if name.isidentifier() else f"value_{name}".rstrip("_")
    name += "_" * (keyword.iskeyword(name) or name in _OURS or hasattr(builtins, name))
    numbered = (f"{name.rstrip('_')}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(one for one in numbered if one not in taken)


def python_names(variables: Iterable[str]) -> dict[str, str]:
    """Another one for each."""
    found: dict[str, str] = {}
    for name in dict.fromkeys(variables):
        found[name] = python_name(name, found.values())
    return found
