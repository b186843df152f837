"""The PDF, set by Typst."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Sequence

import typst

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export import typst_markup
from alethic_helpers.reports.export.equations import Equation
from alethic_helpers.reports.export.layout import Document
from alethic_helpers.reports.export.words import HAN

# Best first. Typst would find a font by itself, but might mix several, or take Japanese shapes.
_CHINESE_FONTS = (
    "Noto Serif CJK SC",
    "Source Han Serif SC",
    "Noto Serif SC",
    "Songti SC",
    "SimSun",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
)
_NO_GLYPH = re.compile(r'the text `?"(.+?)"`? could not be displayed')


def write(document: Document) -> bytes:
    fonts = typst.Fonts()
    families = set(fonts.families())
    preamble = typst_markup.preamble(document, [font for font in _CHINESE_FONTS if font in families])
    with tempfile.TemporaryDirectory() as nothing:  # all that Typst may read

        def compile_pdf(body: str, archival: bool = False) -> bytes:
            source = f"{preamble}\n{body}".encode(errors="replace")
            return typst.compile(  # type: ignore[type-var]  # its stubs want the source and root of one type
                source, root=nothing, font_paths=fonts, pdf_standards="a-2b" if archival else None
            )

        try:
            return _with_every_glyph(document, compile_pdf)
        except typst.TypstError:
            _set_aside([each for each in document.equations if not each.problem], compile_pdf)
        try:
            return _with_every_glyph(document, compile_pdf)
        except typst.TypstError as error:
            raise AlethicError(
                "pdf_failed",
                f"Typst could not set this document: {error.message}. Export it as .html or .tex.",
            ) from None


def _with_every_glyph(document: Document, compile_pdf: Callable[[str, bool], bytes]) -> bytes:
    """PDF/A forbids a missing glyph, so asking for it makes Typst name each one instead of drawing a box."""
    body = typst_markup.body(document)
    try:
        return compile_pdf(body, True)
    except typst.TypstError as error:
        if "PDF/A" not in error.message:
            raise
        missing = _missing_characters(error.diagnostic)
    chinese = set(HAN.findall(body + "".join(missing)))
    # A rare character or two may be missing from a good font.
    if len(chinese & missing) > len(chinese) / 2:
        raise AlethicError(
            "missing_font",
            "The text has Chinese in it, and no installed font does. Install Noto Serif CJK SC "
            "(on Debian or Ubuntu: apt install fonts-noto-cjk), then export again.",
        )
    for sign in sorted(missing):
        code = f"U+{ord(sign):04X}"
        document.warnings.append(f"No installed font has the character {sign}, so it is printed as {code}.")
        body = body.replace(sign, f"‹{code}›").replace(f"\\u{{{ord(sign):x}}}", f'"‹{code}›"')
    return compile_pdf(body, False)


def _missing_characters(diagnostic: str) -> set[str]:
    texts = "".join(_NO_GLYPH.findall(diagnostic))
    texts = re.sub(r"\\u\{([0-9a-f]+)\}", lambda match: chr(int(match[1], 16)), texts)
    return {sign for sign in texts if not sign.isascii()}


def _set_aside(equations: Sequence[Equation], compile_pdf: Callable[[str], bytes]) -> None:
    """Finds, by halving, the formulas that Typst refuses."""
    try:
        compile_pdf("\n\n".join(map(typst_markup.formula, equations)))
    except typst.TypstError as error:
        if len(equations) == 1:
            equations[0].problem = f"Typst cannot set it ({error.message})"
        elif equations:
            _set_aside(equations[: len(equations) // 2], compile_pdf)
            _set_aside(equations[len(equations) // 2 :], compile_pdf)
