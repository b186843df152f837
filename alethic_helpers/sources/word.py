"""The text of a Word document, a paragraph to a line, for a model to transcribe.

Equations keep Word's own structure (OMML) without its styling. A model reads that well, and nothing is lost
in a conversion that the reviewer could not see.
"""

from __future__ import annotations

import io
import zipfile
from xml.etree import ElementTree

from alethic_helpers.errors import AlethicError
from alethic_helpers.sources.source import Source, unread_pictures
from alethic_helpers.textfiles import MB, too_large

MAX_XML = 50 * MB

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SILENT = ("rPr", "ctrlPr", "pPr", "del", "moveFrom", "instrText", "oMathParaPr", "Fallback")
_SPACING = {"tab": "\t", "br": " ", "tc": " | ", "noBreakHyphen": "-"}
UNREAD = "[a picture or an embedded object, not read]"


Notes = dict[tuple[str, str], str]  # by kind and id


def read_word(data: bytes, what: str) -> Source:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            notes = {
                (kind, _id(note)): " ".join(_text(note, {}).split())
                for kind in ("footnote", "endnote")
                if f"word/{kind}s.xml" in archive.namelist()
                for note in _part(archive, f"word/{kind}s.xml", what)
            }
            text = _text(_part(archive, "word/document.xml", what), notes).strip() + "\n"
    except AlethicError:
        raise
    except Exception:  # a broken archive raises half a dozen kinds
        raise AlethicError(
            "bad_document", f"{what} is damaged, locked, or no Word file. Save it again as .docx, or as PDF."
        ) from None
    paragraphs = enumerate(text.split("\n"), 1)
    pictures = [f"paragraph {number}" for number, line in paragraphs for _ in range(line.count(UNREAD))]
    return Source(text, unread_pictures(pictures))


def _part(archive: zipfile.ZipFile, name: str, what: str) -> ElementTree.Element:
    size = archive.getinfo(name).file_size
    if size > MAX_XML:
        raise too_large(f"The unpacked text of {what}", MAX_XML)
    with archive.open(name) as file:
        return ElementTree.fromstring(file.read(size))


def _id(element: ElementTree.Element) -> str:
    return next((value for key, value in element.attrib.items() if key.endswith("}id")), "")


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: ElementTree.Element, notes: Notes) -> str:
    name = _name(element)
    if name in _SILENT:
        return ""
    if name == "t":
        return element.text or ""
    if name in ("drawing", "pict", "object", "altChunk", "contentPart"):
        return UNREAD
    if name in ("footnoteReference", "endnoteReference"):
        kind = name.removesuffix("Reference")
        return f" [{kind}: {notes.get((kind, _id(element)), UNREAD)}]"
    if name == "sym":
        return f'<sym "{" ".join(element.attrib.values())}"/>'
    inside = "".join(_text(part, notes) for part in element)
    if name == "r":  # some of a run's styling is mathematics
        style = {_name(part): next(iter(part.attrib.values()), "1") for part in element.findall("{*}rPr/*")}
        if any(style.get(struck) in ("1", "true", "on") for struck in ("strike", "dstrike")):
            return ""
        is_note = any(_name(part).endswith("noteReference") for part in element)
        if (height := style.get("vertAlign", "baseline")) != "baseline" and inside and not is_note:
            return f"<{height}>{inside}</{height}>"
    if not element.tag.startswith(_MATH) or name in ("r", "oMathPara"):
        return _SPACING.get(name, "") + inside + ("\n" if name == "p" else "")
    if (value := element.get(f"{_MATH}val")) is not None:
        return f'<{name} "{value}"/>'
    if name.endswith("Pr") or not inside:
        return inside
    return f"<{name}>{inside}</{name}>"
