"""Writes LaTeX and Unicode mathematics as one kind of plain text, so that the two can be compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from alethic_helpers.compare_math.plain_values import FUNCTIONS, GREEK, JOINT
from alethic_helpers.compare_math.respell import plain_scripts, respell
from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.notation.spellings import ACCENTS
from alethic_helpers.notation.tokens import Token, text_of, tokenize

UNREAD = "?"
_COMMANDS = {
    "cdot": "*",
    "times": "*",
    "pm": "±",
    "le": "≤",
    "ge": "≥",
    "ne": "≠",
    "approx": "≈",
    "simeq": "≈",
}
_COMMANDS |= {"equiv": "=", "sim": "~", "quad": " ; ", "\\": " ; ", "Rightarrow": " ; ", "%": " % "} | GREEK
_COMMANDS |= {name: name for name in FUNCTIONS}
_CHARACTERS = str.maketrans("−–×·⋅[]{}ℓℏµϕϵ≃", "--***()()lħμφε≈")
_SPELLINGS = {
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "~=": "≈",
    ":=": "=",
    "==": "=",
    "+/-": "±",
    "+-": "±",
    "√": "sqrt",
}
_SPELLINGS |= {"=>": " ; ", "->": UNREAD, "<<": UNREAD, ">>": UNREAD, "%": " % ", "°": " ° ", "`": ""}


def as_plain(text: str, with_latex: bool) -> str:
    """Without `with_latex`, each LaTeX formula is one unreadable mark."""
    parts, done = [], 0
    for formula in find_formulas(text):
        tokens = iter(tokenize(respell(formula.latex)[0])) if with_latex else None
        plain = _group(tokens) if tokens else UNREAD
        parts += [_prose(text[done : formula.start]), f" ; {plain} ; " if formula.is_display else plain]
        done = formula.end
    return "".join(parts) + _prose(text[done:])


def _prose(text: str) -> str:
    text = re.sub(r"(?<=[\w)])\*\*(?=[\w(-])|(?<=[\w)]) \*\* (?=[\w(-])", "^", text).replace("**", "")
    text = re.sub(
        "[¼-¾⅐-⅞]", lambda m: "(" + unicodedata.normalize("NFKC", m[0]).replace("⁄", "/") + ")", text
    )
    text = re.sub(r"(?<=\d) ?x ?(?=10\^)", "*", plain_scripts(text))
    text = re.sub(r"(?<=[A-Z)]) x (?=[\w(])|(?<=\b[a-z\d]) x (?=[A-Z\d(])", UNREAD, text)  # may be a cross
    text = re.sub(r"<[^<>=\s]{1,30}>", UNREAD, text)  # a mean
    text = re.sub(r"(?<=\d)[, ](?=\d{3}(?!\d))", "", text).translate(_CHARACTERS)
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return text


def _group(tokens: Iterator[Token]) -> str:
    """Up to the closing brace."""
    out = ""
    for token in tokens:
        if token == "}":
            break
        is_number = re.fullmatch(r"[\d.]{2}", out[-1:] + token)
        out += JOINT * (bool(out) and not is_number and token not in ("^", "_", ".")) + _item(token, tokens)
    return out


def _item(token: Token, tokens: Iterator[Token], depth: int = 0) -> str:
    def argument() -> str:
        following = next(tokens, None)
        return _item(following, tokens, depth + 1) if following and depth < 5 else UNREAD

    if token == "{":
        return _group(tokens)
    if token == "\\frac":
        return f"(({argument()})/({argument()}))"
    if token in ("^", "_", "\\sqrt"):
        inner = argument()
        if inner == UNREAD + "circ":
            return " ° "
        return UNREAD + "(" if inner == "(" else token.lstrip("\\") + f"({inner})"
    if token in ACCENTS:
        return argument()
    if (text := text_of(token)) is not None:
        return " " + _prose(text.replace("\\cdot", "*").replace("\\", "")) + " "
    if token == "\\Omega" and token.spaced:
        return " Ω"  # may be a unit
    if token == "&" or token.startswith("\\tag"):
        return ""
    if token.startswith("\\") and token not in ("\\{", "\\}"):
        return _COMMANDS.get(token[1:], UNREAD + "circ" * (token == "\\circ"))
    return _prose(token.lstrip("\\"))
