"""Writes MathML as Typst.

Pandoc's own Typst misplaces `\\!`, `\\Big(` and `\\|`, and names symbols that each new Typst renames.
Here every character is written by its number, so no text of a formula can become Typst code.
"""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from alethic_helpers.reports.export.mathml import PRIMES, class_of, core, grows, is_fenced

_ACCENTS = {
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "˜": "\u0303",
    "‾": "\u0304",
    "→": "\u20d7",
    "←": "\u20d6",
}
_STRETCHED = {"¯": "overline", "\u0305": "overline", "_": "underline", "\u0332": "underline"}
_BRACES = {"⏞": "overbrace", "⏟": "underbrace", "⎴": "overbracket", "⎵": "underbracket"}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}


def string(words: str) -> str:
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda match: _escaped(match[0]), words) + '"'


def _escaped(signs: str) -> str:
    return "".join(f"\\u{{{ord(sign):x}}}" for sign in signs)


def to_typst(element: Element) -> str:
    tag, words = element.tag, element.text or ""
    if tag == "mo":
        return _sign(element)
    if tag == "mi" and len(words) == 1:
        letter = _escaped(words)
        if element.get("mathvariant") == "normal":
            return f"upright({letter})"
        return letter if words.isalpha() else f'class("normal",{letter})'
    if tag in ("mi", "mn", "mtext"):
        return f'class("normal",{string(words)})'
    if tag == "mspace":
        width = re.fullmatch(r"-?\d*\.?\d+em", element.get("width", ""))
        return f"#h({width[0] if width else '0em'});"
    if tag in _SCRIPTS:
        return _scripted(element)
    if tag == "mtable":
        return _table(element)
    if tag == "mfrac":
        top, bottom = map(to_typst, element)
        return f"mat(delim:#none,{top};{bottom})" if _is_bare(element) else f"frac({top},{bottom})"
    if tag == "mroot":
        return f"root({to_typst(element[1])},{to_typst(element[0])})"
    if tag == "mrow" and is_fenced(element):
        return _fenced(element)
    row = _row(element)
    if tag == "msqrt":
        return f"sqrt({row})"
    if tag == "mphantom":
        return f"#hide(${row}$);"
    if tag == "menclose":
        return f"#boxed($display({row})$);" if element.get("notation") == "box" else f"cancel({row})"
    if style := element.get("displaystyle"):
        return f"{'display' if style == 'true' else 'inline'}({row})"
    return row


def _row(element: Element) -> str:
    return "".join(map(to_typst, element)) or "zws "


def _is_bare(fraction: Element) -> bool:
    return fraction.tag == "mfrac" and fraction.get("linethickness") == "0"


def _sign(sign: Element) -> str:
    words, kind = sign.text or "", sign.get("class", "normal")
    if kind == "function":
        return f"op({string(words)})"
    if not words.strip("\u2061\u2062\u2063"):
        return "zws "
    glyph = _escaped(words)
    if size := re.fullmatch(r"(\d+)%|([\d.]+)(?:em)?", sign.get("minsize", "")):
        glyph = f"stretch({glyph},size:#{int(size[1]) / 100 if size[1] else size[2]}em)"
    elif grows(sign) and kind not in ("opening", "closing"):
        glyph = f"mid({glyph})"
    return glyph if kind == "large" else f'class("{kind}",{glyph})'


def _fenced(row: Element) -> str:
    if len(row) == 3 and (row[0].text, row[2].text) == ("(", ")") and _is_bare(row[1]):
        return f"binom({to_typst(row[1][0])},{to_typst(row[1][1])})"
    # `lr` stretches whatever stands first and last, so a missing delimiter needs a stand-in.
    return f"lr({'' if grows(row[0]) else 'zws '}{_row(row)}{'' if grows(row[-1]) else 'zws '})"


def _scripted(element: Element) -> str:
    base, *scripts = element
    nucleus, mark = to_typst(base), scripts[0].text or ""
    if element.tag in ("mover", "munder") and scripts[0].tag == "mo":
        if mark in _STRETCHED or mark in _BRACES:
            is_under = element.tag == "munder" and mark in _STRETCHED
            return f"{'underline' if is_under else (_STRETCHED | _BRACES)[mark]}({nucleus})"
        if scripts[0].get("accent") == "true" and len(mark) == 1 and element.tag == "mover":
            return f"accent({nucleus},{string(_ACCENTS.get(mark, mark))})"
    has_limits = element.tag.startswith(("munder", "mover"))
    if has_limits and class_of(base) == "relation" and (core(base).text or "x") in "→←↔⇒⇐⇔":
        nucleus = f"stretch({nucleus},size:#(100%+0.6em))"
    arguments = [f"{'limits' if has_limits else 'scripts'}({nucleus})"]
    for place, script in zip(_SCRIPTS[element.tag], scripts, strict=True):
        primes = PRIMES.get(script.text or "") if place == "t" else None
        arguments.append(f"tr:primes(#{primes})" if primes else f"{place}:{to_typst(script)}")
    return f"attach({','.join(arguments)})"


def _table(table: Element) -> str:
    """Within one cell of a `mat`, each `&` switches between right and left alignment."""
    kind, rows = table.get("class"), []
    is_centred = all(cell.get("columnalign", "center") == "center" for row in table for cell in row)
    for row in table:
        cells = [_row(cell) for cell in row]
        if kind == "aligned":
            line = "".join(
                ("#h(1em);&" if index % 2 == 0 else "&") * bool(index) + cell
                for index, cell in enumerate(cells)
            )
        elif is_centred:
            line = ",".join(f"display({cell})" if kind else cell for cell in cells)
        else:
            sides = [cell.get("columnalign") for cell in row]
            line = "#h(1em);&".join(
                f"{cell}&" if side == "right" else f"&{cell}" for cell, side in zip(cells, sides, strict=True)
            )
        rows.append(f"display({line})" if kind == "aligned" else line or "zws ")
    # The space keeps a row's last `;` of code apart from the `;` between rows.
    return f"mat(delim:#none,row-gap:#{'0.6em' if kind else '0.3em'},column-gap:#0.9em,{' ;'.join(rows)})"
