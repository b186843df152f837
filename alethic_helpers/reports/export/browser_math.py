"""Turns pandoc's MathML into the subset that browsers lay out well, and embeds the font that they need."""

from __future__ import annotations

import base64
import copy
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element, SubElement, tostring

from alethic_helpers.reports.export.math_width import width
from alethic_helpers.reports.export.mathml import PRIMES, ROWS, class_of, core, grows
from alethic_helpers.reports.export.pandoc import package_folder

_THIN, _MEDIUM, _THICK = "0.167em", "0.222em", "0.278em"
# Browsers misplace combining accents, but not their spacing twins.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c", "`´ˆ˜¯˘˙¨˚ˇ", strict=True)
)
_NARROW = 12  # ems; a wider formula may not fit a phone, beside its number or inside a list


def markup(mathml: Element, latex: str, is_display: bool) -> str:
    """A wide formula is a row of small ones, which wraps in any browser. One that is still too wide is scaled."""
    row = copy.deepcopy(mathml)
    _adapt(row, in_script=False)
    pieces = [part for piece in _pieces(row, is_display) for part in _terms(piece)]
    widths = [width(piece) for piece in pieces]
    if sum(widths) <= _NARROW:
        whole = Element("math", {"alttext": latex} | ({"display": "block"} if is_display else {}))
        whole.extend(pieces)
    else:
        whole = Element("span", {"class": "wide"})
        for piece, ems in zip(pieces, widths, strict=True):
            holder = (
                SubElement(whole, "span", {"class": "fitted", "style": f"--ems:{ems:.1f}"})
                if ems > _NARROW
                else whole
            )
            math = SubElement(holder, "math", displaystyle=str(is_display).lower())
            math.append(piece)
            if piece is pieces[0]:
                math.set("alttext", latex)
        for part in () if is_display else whole[:-1]:
            part.tail = "\u200b"  # or Firefox keeps them on one line
    return tostring(whole, encoding="unicode", short_empty_elements=False)


def _terms(piece: Element) -> list[Element]:
    """A piece that is still too wide may also wrap before a plus or a minus."""
    if width(piece) <= _NARROW:
        return [piece]
    terms = [Element("mrow")]
    for child in piece:
        if class_of(child) == "binary" and len(terms[-1]) > 1:
            terms.append(Element("mrow"))
        terms[-1].append(child)
    return terms


def _pieces(row: Element, is_display: bool) -> list[Element]:
    """Browsers do not break a formula, so it is cut into pieces that wrap: at relations and wide spaces."""
    pieces, depth = [Element("mrow")], 0
    for child in row:
        kind = class_of(child)
        depth += (kind == "opening") - (kind == "closing" and core(child).text != "!")
        if depth <= 0 and kind == "relation" and len(pieces[-1]) > 2 and class_of(pieces[-1][-1]) != kind:
            pieces.append(Element("mrow"))
        pieces[-1].append(child)
        is_gap = child.tag == "mspace" and child.get("width", "")[:1] in ("1", "2")
        if depth <= 0 and (is_gap or (kind == "punctuation" and not is_display)):
            pieces.append(Element("mrow"))
    for piece in pieces:
        if len(piece) == 1 and core(piece).tag == "mo":  # a lone sign would lose its spaces
            SubElement(piece, "mrow")
    return [piece for piece in pieces if len(piece)]


def _adapt(element: Element, in_script: bool) -> None:
    tag = element.tag
    if tag in ROWS:
        _space(element, in_script)
    for index, child in enumerate(element):
        if tag not in ROWS and child.tag == "mo" and "lspace" not in child.attrib:
            child.attrib.update(lspace="0", rspace="0")
        _adapt(child, in_script or (index > 0 and tag not in (*ROWS, "mfrac", "mtable", "mtr")))

    if tag == "mo" and not grows(element) and element.get("accent") != "true":
        if size := element.get("minsize", "").removesuffix("%"):
            em = f"{float(size) / 100:g}em" if size.isdigit() else size
            element.attrib.update(minsize=em, maxsize=em, symmetric="true")
        else:
            element.set("stretchy", "false")
        element.set("movablelimits", "false")
    elif tag == "mo" and grows(element):
        element.set("symmetric", "true")
    elif tag == "mspace" and element.get("width", "").startswith("-"):
        element.set("style", f"margin-left:{element.attrib.pop('width')}")
    elif tag == "mtext" and element.text:
        element.text = element.text.replace(" ", "\u00a0")
    elif tag == "menclose":
        element.tag = "mrow"
        element.set("class", "boxed" if element.attrib.pop("notation", "") == "box" else "cancelled")
    elif tag == "mtable" and element.get("class"):
        element.set("displaystyle", "true")
    elif tag == "mtd":
        element.attrib.pop("style", None)
    elif tag in ("mover", "munder") and len(element) == 2 and element[1].get("accent") == "true":
        _accent(element)
    elif tag in ("msup", "msubsup") and element[-1].text in PRIMES:
        _prime(element)


def _prime(element: Element) -> None:
    """The font's prime is small and high already; as a superscript it would be so twice over."""
    primed = Element("mrow")
    primed.extend([element[0], element[-1]])
    if element.tag == "msup":
        element.tag, element[:] = "mrow", list(primed)
    else:
        element[1].set("style", "margin-left:-.3em")
        element.tag, element[:] = "msub", [primed, element[1]]


def _space(row: Element, in_script: bool) -> None:
    """TeX's spacing. A browser's own goes by position in the row, and so misjudges minus signs and bars."""
    kinds = ["opening", *map(class_of, row), "closing"]
    for before, child, after in zip(kinds, row, kinds[2:], strict=False):
        kind, left, right = class_of(child), "0", "0"
        if kind in ("function", "large"):
            left = _THIN if before in ("normal", "closing", "fenced") else "0"
            right = _THIN if kind == "large" or after in ("normal", "function", "large") else "0"
        elif in_script:
            pass
        elif kind == "relation":
            left, right = ("0" if side == "relation" else _THICK for side in (before, after))
        elif kind == "binary":
            left = right = _MEDIUM
        elif kind == "punctuation":
            right = _THIN
        if core(child).tag == "mo":
            core(child).attrib.update(lspace=left, rspace=right)


def _accent(element: Element) -> None:
    base, mark = element
    sign, is_over = mark.text or "", element.tag == "mover"
    element.set("accent" if is_over else "accentunder", "true")
    if sign in "¯‾_\u0305\u0332" and (sign != "‾" or len(base) or not is_over):
        element.remove(mark)
        element.tag, element.attrib = "mrow", {"class": "overlined" if is_over else "underlined"}
    elif not len(base) and sign not in "⏞⏟":
        mark.text = {**_ACCENTS, "‾": "¯", "\u20d7": "→"}.get(sign, sign)
        if mark.text == "→":
            mark.set("class", "vector")
        mark.set("stretchy", "false")


def font_face(formulas: str) -> str:
    """A rule that embeds STIX Two Math, cut down to what these formulas use."""
    path = package_folder("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"
    used = {*formulas, "√"}
    # The browser swaps each lone letter for its italic twin.
    italics = map(chr, [0x210E, *range(0x1D434, 0x1D468), 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C)])
    bases = {unicodedata.normalize("NFKC", sign) for sign in used}
    used.update(letter for letter in italics if unicodedata.normalize("NFKC", letter) in bases)
    font = path.read_bytes()
    # The whole font makes a larger page, but the same one. Windows on Arm has no uharfbuzz.
    with suppress(RuntimeError, ImportError):
        import uharfbuzz  # type: ignore[import-untyped]

        wanted = uharfbuzz.SubsetInput()
        wanted.unicode_set.update({ord(sign) for sign in used})
        wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
        features = (b"ssty", b"dtls", b"flac")
        wanted.layout_feature_tag_set.update({int.from_bytes(tag, "big") for tag in features})
        font = uharfbuzz.subset(uharfbuzz.Face(font), wanted).blob.data
    return (
        "/* STIX Two Math, by the STIX Fonts Project Authors, under the SIL Open Font License 1.1 */\n"
        f'@font-face {{ font-family: "Page Math"; src: url(data:font/ttf;base64,{base64.b64encode(font).decode()}); }}'
    )
