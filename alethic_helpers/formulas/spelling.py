"""Formulas, numbers and units as LaTeX that people and Matplotlib can both read."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.notation.tokens import to_latex

_ARGUMENTS = {"\\frac": 2, "\\binom": 2, "\\sqrt": 1, "\\mathbf": 1, "\\mathcal": 1, "\\mathrm": 1}
_SIGNS = {
    "deg(?:rees?)?": r"{}^{\\circ}",
    "ohms?": r"\\Omega ",
    "percent": r"\\%",
    "[uµμ](?=[mFAVsCHTJWg]\\b)": r"\\mu ",
}


def braced(tokens: Sequence[str]) -> str:
    """With the braces that the tokens have lost: `\\frac{l}{g}`, not `\\frac lg`."""
    out: list[str] = []
    owed = [0]  # at each depth of braces, how many arguments are still to come
    for token in tokens:
        is_argument = owed[-1] > 0 and token not in ("[", "}")
        owed[-1] = owed[-1] - 1 if is_argument else 0
        out += ["{", token, "}"] if is_argument and token != "{" and token not in _ARGUMENTS else [token]
        if token == "{":
            owed.append(0)
        elif token == "}" and owed[1:]:
            owed.pop()
        elif token in _ARGUMENTS:
            owed[-1] = _ARGUMENTS[token]
    return to_latex(out)


def figure(value: float) -> str:
    digits, _, exponent = (f"{value:.11e}" if abs(value) >= 1e6 else f"{value:.12g}").partition("e")
    return (
        f"{digits.rstrip('0').rstrip('.') if '.' in digits else digits}\\times10^{{{int(exponent)}}}"
        if exponent
        else digits
    )


def with_unit(number: str, unit: str) -> str:
    number, sign = re.sub(r"^1\\times ?(?=10\^)", "", number), unit_latex(unit) if unit else ""
    return number + ("\\ " + sign if sign and "\\circ" not in sign else sign)


def unit_latex(unit: str) -> str:
    """Pint has read `unit`, so it holds only names, numbers and operators."""
    text = re.sub(r"^1\s*/\s*([^\W\d]+)$", r"\1^-1", unit.replace("**", "^"))
    text = re.sub(r"\^\s*(?:\(([^()]*)\)|([-+]?[\d.]+))", r"^{\1\2}", text)
    text = re.sub(r"[*·\s]+", r"\\,", re.sub(r"\s*/\s*", "/", text)).replace("%", "\\%").replace("_", "\\ ")
    for name, sign in _SIGNS.items():
        text = re.sub(rf"\b{name}" + r"\b" * ("(?=" not in name), sign, text)
    return f"\\mathrm{{{text}}}"
