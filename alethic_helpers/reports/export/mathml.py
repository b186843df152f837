"""Has pandoc read the formulas, and gives each sign the class that TeX would space it by.

The class is left in the attribute `class` of each `mo`; the page and the PDF both space by it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.spellings import for_pandoc
from alethic_helpers.reports.export.tree import Node, node, paragraph

SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
ROWS = ("mrow", "mtd", "msqrt", "mstyle", "menclose", "mphantom")
PRIMES = {"′": 1, "″": 2, "‴": 3, "⁗": 4}
_MAX_LENGTH, _MAX_DEPTH = 20_000, 40
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|DeclareMathOperator)")
_CLASSES = {
    "opening": "([{⟨⌊⌈⟦",
    "closing": ")]}⟩⌋⌉⟧!",
    "punctuation": ",;",
    "binary": "+−-±∓×÷·⋅*∗∘∙•∩∪∧∨⊕⊖⊗⊙⊔⊓∖\\⋆⋄≀⋉⋊",
    "large": "∑∏∐∫∬∭∮∯∰⋂⋃⋀⋁⨀⨁⨂⨄⨆",
    "normal": "|‖/.?@%#&'′″‴⁗∂∇∞∀∃∄¬∅∠∡△▵□◻▫■◼∎°†‡⊤ℏℓ…⋯⋮⋱✓♠♣♡♢",
}
_CLASS_OF = {sign: name for name, signs in _CLASSES.items() for sign in signs}
_FUNCTION = "\u2061"


def math_node(equation: Equation) -> Node:
    kind = "DisplayMath" if equation.is_display else "InlineMath"
    return node("Math", [{"t": kind}, for_pandoc(equation.latex)])


def typeset(equations: Sequence[Equation]) -> None:
    """Sets `mathml` on each equation, or else `problem`."""
    for equation in equations:
        equation.problem = _refusal(equation.latex)
    _convert([equation for equation in equations if not equation.problem])


def _refusal(latex: str) -> str:
    """These could keep pandoc busy for ever."""
    if len(latex) > _MAX_LENGTH:
        return "it is too long"
    if _DEFINITION.search(latex):
        return "it defines a macro"
    depth = 0
    for token in re.findall(r"\\(?:left|right)(?![a-z])|\\.|[{}]", latex):
        depth += (token in ("{", "\\left")) - (token in ("}", "\\right"))
        if depth > _MAX_DEPTH:
            return "it nests too deeply"
    return ""


def _convert(equations: Sequence[Equation]) -> None:
    if not equations:
        return
    blocks = [paragraph(math_node(equation)) for equation in equations]
    seconds = 5 + sum(len(equation.source) for equation in equations) / 2000
    try:
        html = pandoc.write(blocks, "html", "--mathml", "--wrap=none", seconds=seconds).decode()
    except AlethicError:
        # One formula must not stop the export: find it.
        if len(equations) == 1:
            equations[0].problem = "pandoc gave up on it"
        else:
            _convert(equations[: len(equations) // 2])
            _convert(equations[len(equations) // 2 :])
        return
    for equation, result in zip(equations, html.split("<p>")[1:], strict=True):
        equation.mathml = _parse(result)
        if equation.mathml is None:
            equation.problem = "it is not LaTeX that can be typeset"


def _parse(html: str) -> Element | None:
    found = re.search(r"<semantics>(.*?)<annotation", html, re.DOTALL)
    if not found:
        return None
    try:
        row = ElementTree.fromstring(f"<mrow>{found[1]}</mrow>")
    except ElementTree.ParseError:
        return None
    while len(row) == 1 and row[0].tag == "mrow" and not is_fenced(row[0]):
        row = row[0]
    if len(row) == 1 and row[0].tag == "mtable":
        row[0].set("class", "gathered")
    _classify(row)
    return row


def is_fenced(row: Element) -> bool:
    """Whether it came from `\\left … \\right`."""
    return len(row) > 1 and (grows(row[0]) or grows(row[-1]))


def grows(sign: Element) -> bool:
    return sign.tag == "mo" and sign.get("stretchy") == "true" and "minsize" not in sign.attrib


def core(element: Element) -> Element:
    """The sign under any scripts."""
    while len(element) and (element.tag in SCRIPTED or (element.tag == "mrow" and len(element) == 1)):
        element = element[0]
    return element


def class_of(element: Element) -> str:
    inner = core(element)
    if inner.tag == "mo":
        return inner.get("class", "normal")
    return "fenced" if inner.tag == "mrow" and is_fenced(inner) else "normal"


def _classify(element: Element) -> None:
    if element.tag == "mrow" and len(element) == 2 and element[1].text == _FUNCTION:
        name = "".join(element[0].itertext())
        element.clear()
        element.tag, element.text, element.attrib = "mo", name, {"class": "function"}
        return
    if element.tag == "mi" and _CLASS_OF.get(element.text or "") == "binary":
        element.tag = (
            "mo"  # pandoc takes every bar for an opening one, and so the minus of `|b| - c` for a sign
        )
    if element.tag == "mo":
        _classify_sign(element)
    elif element.tag == "mi" and element.text == "∇":
        element.set("mathvariant", "normal")
    elif element.tag == "mtable":
        _classify_table(element)
    for child in element:
        _classify(child)
    if element.tag in ROWS:
        _mend_row(element)


def _classify_table(table: Element) -> None:
    """Columns set right, left, right… are those of `aligned`. Each left one goes on from the cell before."""
    rows = [[cell.get("columnalign") for cell in row] for row in table]
    if all(side == ("right", "left")[column % 2] for row in rows for column, side in enumerate(row)):
        table.set("class", "aligned")
        for row in table:
            for cell in row[1::2]:
                cell.set("class", "continued")
                if len(cell) == 1 and cell[0].tag == "mrow" and not is_fenced(cell[0]):
                    cell[:] = list(cell[0])


def _mend_row(row: Element) -> None:
    before = "normal" if row.get("class") == "continued" else "opening"
    for index, child in enumerate(row):
        if class_of(child) == "binary" and before not in ("normal", "closing", "fenced"):
            core(child).set("class", "normal")  # a sign with nothing to its left is no operation
        if child.tag == "mtext" and child.text:  # pandoc gives the space at either end twice
            if index and row[index - 1].tag == "mspace":
                child.text = child.text.lstrip()
            if index + 1 < len(row) and row[index + 1].tag == "mspace":
                child.text = child.text.rstrip()
        if child.get("width") == "-0.167em" and any(
            class_of(each) == "fenced" for each in row[index + 1 : index + 2]
        ):
            child.set("width", "0em")  # `\!\left(` takes back a space that only TeX puts there
        if child.tag != "mspace":
            before = class_of(child)


def _classify_sign(sign: Element) -> None:
    text, form = sign.text or "", sign.get("form")
    if form and text in (
        "∥",
        "∣",
    ):  # pandoc gives the bars of a norm as the signs for "parallel" and "divides"
        text = sign.text = "‖" if text == "∥" else "|"
    if len(text) > 1 and text.replace(" ", "").isalpha():
        name = "function"
    elif grows(sign) and form in ("prefix", "postfix"):
        name = "opening" if form == "prefix" else "closing"
    elif text in _CLASS_OF:
        name = _CLASS_OF[text]
    else:
        name = "relation" if text and (text[0] == ":" or unicodedata.category(text[0]) == "Sm") else "normal"
    sign.set("class", name)
