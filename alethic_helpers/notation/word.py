"""The text of a Word document, a paragraph to a line, for a model to transcribe.

Equations keep Word's own structure (OMML) without its styling. A model reads that well, and nothing is lost
in a conversion that the reviewer could not see.
"""

from __future__ import annotations

from xml.etree import ElementTree

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SILENT = ("rPr", "ctrlPr", "pPr", "del", "moveFrom", "instrText", "oMathParaPr")
_SPACING = {"tab": "\t", "br": " ", "tc": " | ", "noBreakHyphen": "-"}
UNREAD = "[a picture or an embedded object, not read]"


def to_text(document_xml: bytes) -> str:
    return _text(ElementTree.fromstring(document_xml)).strip() + "\n"


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: ElementTree.Element) -> str:
    name = _name(element)
    if name in _SILENT:
        return ""
    if name == "t":
        return element.text or ""
    if name in ("drawing", "pict", "object"):
        return UNREAD
    if name == "sym":
        return f'<sym "{" ".join(element.attrib.values())}"/>'
    inside = "".join(map(_text, element))
    if name == "r":  # some of a run's styling is mathematics
        style = {_name(part): next(iter(part.attrib.values()), "1") for part in element.findall("{*}rPr/*")}
        if any(style.get(struck) in ("1", "true", "on") for struck in ("strike", "dstrike")):
            return ""
        if (height := style.get("vertAlign", "baseline")) != "baseline":
            return f"<{height}>{inside}</{height}>"
    if not element.tag.startswith(_MATH) or name in ("r", "oMathPara"):
        return _SPACING.get(name, "") + inside + ("\n" if name == "p" else "")
    if (value := element.get(f"{_MATH}val")) is not None:
        return f'<{name} "{value}"/>'
    if name.endswith("Pr") or not inside:
        return inside
    return f"<{name}>{inside}</{name}>"
