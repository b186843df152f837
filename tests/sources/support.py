import io
import tarfile
import zipfile

import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from alethic_helpers.notation.markdown import find_displays
from alethic_helpers.notation.source_lines import Places
from alethic_helpers.sources.tex.document import convert
from alethic_helpers.sources.trees import Memory


def paper(body, preamble="", kind="article"):
    """The body starts on line 2."""
    return f"\\documentclass{{{kind}}}\\usepackage{{amsmath}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def read(main, **others):
    """A keyword names a file, with `_` for its dot."""
    files = {"main.tex": main, **{name.replace("_", "."): text for name, text in others.items()}}
    return convert(Memory({name: text.encode() for name, text in files.items()}), "main.tex")


def places(source):
    return [Places(source.text).of(display.line) for display in find_displays(source.text)]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(files, links=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return data.getvalue()


def numbered_pdf(pages):
    """Page 3 says `x = 3`."""
    writer, data = pypdf.PdfWriter(), io.BytesIO()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for number in range(1, pages + 1):
        page, content = writer.add_blank_page(200, 100), DecodedStreamObject()
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        content.set_data(f"BT /F 12 Tf 20 50 Td (x = {number}) Tj ET".encode())
        page.replace_contents(content)
    writer.write(data)
    return data.getvalue()
