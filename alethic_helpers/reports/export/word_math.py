"""Mends pandoc's Word equations where LibreOffice would print a red `¿`, or `∨` for `|`.

LibreOffice parses the signs of an equation again, and wants every bracket paired and every operator to have
two operands. A sign marked as plain text, and an invisible operand, satisfy it.
"""

from __future__ import annotations

import re
import unicodedata
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_M = f"{{{_NAMESPACE}}}"
_ROWS = {f"{_M}{name}" for name in ("oMath", "e", "sub", "sup", "num", "den", "lim", "fName")}
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_MISREAD = re.compile(r"[|#%&]|lim.*")
_INVISIBLE = "\u200b"


def mend_equations(xml: str) -> str:
    ElementTree.register_namespace("m", _NAMESPACE)
    return re.sub(r"(?s)<m:oMath>(.*?)</m:oMath>", lambda match: _mended(match[1]), xml)


def _mended(content: str) -> str:
    try:
        equation = ElementTree.fromstring(f'<m:oMath xmlns:m="{_NAMESPACE}">{content}</m:oMath>')
    except ElementTree.ParseError:  # it has parts from outside the mathematics namespace
        return f"<m:oMath>{content}</m:oMath>"
    for array in list(equation.iter(f"{_M}eqArr")):
        _as_matrix(array)
    for matrix in equation.iter(f"{_M}m"):
        lines = matrix.findall(f"{_M}mr")
        width = max(map(len, lines), default=0)
        for line in lines:
            line.extend([Element(f"{_M}e") for _ in range(width - len(line))])
    for limit in [*equation.iter(f"{_M}limLow"), *equation.iter(f"{_M}limUpp")]:
        _as_brace(limit)
    for row in _rows(equation):
        _complete_sums(row)
    for row in _rows(equation):
        _mend_row(row)
    return ElementTree.tostring(equation, encoding="unicode").replace(f' xmlns:m="{_NAMESPACE}"', "", 1)


def _rows(equation: Element) -> list[Element]:
    return [element for element in equation.iter() if element.tag in _ROWS]


def _sign(element: Element) -> str:
    is_sign = element.tag == f"{_M}r" and element.find(f"{_M}rPr/{_M}nor") is None
    return element.findtext(f"{_M}t", "") if is_sign else ""


def _setting(parent: Element, name: str, value: str) -> None:
    SubElement(parent, f"{_M}{name}", {f"{_M}val": value})


def _as_matrix(array: Element) -> None:
    """LibreOffice prints the `&` of an equation array; a matrix aligns in both programs."""
    rows = []
    for line in array.findall(f"{_M}e"):
        rows.append(row := Element(f"{_M}mr"))
        cell = SubElement(row, f"{_M}e")
        for child in line:
            if _sign(child) == "&":
                cell = SubElement(row, f"{_M}e")
            else:
                cell.append(child)
    settings = Element(f"{_M}mPr")
    for name, value in (("plcHide", "on"), ("cGpRule", "3"), ("cGp", "20")):
        _setting(settings, name, value)
    columns = SubElement(settings, f"{_M}mcs")
    width = max(map(len, rows), default=1)
    for index in range(width):
        column = SubElement(SubElement(columns, f"{_M}mc"), f"{_M}mcPr")
        _setting(column, "count", "1")
        _setting(column, "mcJc", ("right", "left")[index % 2] if width > 1 else "center")
    array.tag, array[:] = f"{_M}m", [settings, *rows]


def _as_brace(limit: Element) -> None:
    """Pandoc gives `\\underbrace` as a limit, which does not stretch."""
    brace = "".join(limit[-1].itertext())
    if brace in ("⏟", "⏞"):
        settings = Element(f"{_M}groupChrPr")
        _setting(settings, "chr", brace)
        _setting(settings, "pos", "bot" if brace == "⏟" else "top")
        _setting(settings, "vertJc", "top" if brace == "⏟" else "bot")
        limit.tag, limit[:] = f"{_M}groupChr", [settings, *limit.findall(f"{_M}e")]


def _complete_sums(row: Element) -> None:
    """Of `\\sum (k-1)`, pandoc puts only the `(` under the sum."""
    for operator in row.findall(f"{_M}nary"):
        term = operator.find(f"{_M}e")
        if term is None or len(term) != 1 or _sign(term[0]) not in _PAIRS or operator not in row:
            continue
        rest = row[list(row).index(operator) + 1 :]
        depth = 1
        for count, child in enumerate(rest, 1):
            sign = _sign(child)
            depth += (sign in _PAIRS) - (sign in _PAIRS.values())
            if not depth:
                term.extend(rest[:count])
                row[:] = [each for each in row if each not in rest[:count]]
                break


def _mend_row(row: Element) -> None:
    if len(row) == 1 and _is_operator(row[0]):
        _make_plain(row[0])
    unpaired: list[Element] = []
    for run in row:
        if _sign(run) == "\\":
            run[-1].text = "∖"
        sign = _sign(run)
        if unpaired and sign == _PAIRS.get(_sign(unpaired[-1])):
            unpaired.pop()
        elif sign in _PAIRS or sign in _PAIRS.values():
            unpaired.append(run)
        elif _MISREAD.fullmatch(sign) or sign == _INVISIBLE:
            _make_plain(run)
    for run in unpaired:
        _make_plain(run)
    for index in reversed(range(len(row) + 1)):
        before, after = (row[at] if 0 <= at < len(row) else None for at in (index - 1, index))
        lacks_left = before is None or _is_operator(before) or _sign(before) in _PAIRS
        lacks_right = after is None or _is_operator(after) or _sign(after) in _PAIRS.values()
        if lacks_left and lacks_right and (after is None or _sign(after) not in ("−", "+", "±", "∓")):
            row.insert(index, _invisible())


def _is_operator(element: Element) -> bool:
    sign = _sign(element)
    is_symbol = bool(sign) and (unicodedata.category(sign[-1]) == "Sm" or sign in "*/-·")
    return is_symbol and sign not in "∞∂∇∅"


def _invisible() -> Element:
    run = Element(f"{_M}r")
    SubElement(run, f"{_M}t").text = _INVISIBLE
    _make_plain(run)
    return run


def _make_plain(run: Element) -> None:
    settings = Element(f"{_M}rPr")
    SubElement(settings, f"{_M}nor")
    run[:] = [settings, *run.findall(f"{_M}t")]
