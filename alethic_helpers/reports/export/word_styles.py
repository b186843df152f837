"""The styles of the Word file. Everything has a named style, so that one change restyles all of its kind."""

from __future__ import annotations

from alethic_helpers.reports.export.words import COLOURS

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_FAINT = '<w:color w:val="5C6169"/>'
TINT = '<w:shd w:val="clear" w:color="auto" w:fill="F5F3EC"/>'
_CODE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="18"/>'
_KEEP = "<w:keepNext/>"


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/>'


def _spacing(before: int, after: int) -> str:
    return f'<w:spacing w:before="{before * 20}" w:after="{after * 20}"/>'


def _rule(colour: str, eighths: int = 12) -> str:
    border = f'<w:left w:val="single" w:sz="{eighths}" w:space="8" w:color="{colour}"/>'
    return f'<w:pBdr>{border}</w:pBdr><w:ind w:left="200"/>'


def _style(kind: str, name: str, paragraph: str = "", run: str = "") -> str:
    identifier = (name[0].upper() + name[1:]).replace(" ", "")
    return (
        f'<w:style w:type="{kind}" w:styleId="{identifier}"><w:name w:val="{name}"/>'
        + ('<w:basedOn w:val="Normal"/>' if kind == "paragraph" else "")
        + "<w:qFormat/>"
        + (f"<w:pPr>{paragraph}</w:pPr>" if paragraph else "")
        + f"<w:rPr>{run}</w:rPr></w:style>"
    )


# Name -> the paragraph's properties, and its text's. Word insists on their order.
_PARAGRAPHS = {
    "Body Text": ("", ""),
    "First Paragraph": ("", ""),
    "Compact": (_spacing(1, 2), ""),
    "Title": (_KEEP + _spacing(0, 10), "<w:b/>" + _size(19)),
    **{
        f"heading {level}": (
            f'{_KEEP}{_spacing(14, 5)}<w:outlineLvl w:val="{level - 1}"/>',
            "<w:b/>" + _size(size),
        )
        for level, size in ((1, 14), (2, 12), (3, 11))
    },
    "Block Text": (_rule("C9C7BF"), ""),
    "Source Code": (TINT, _CODE),
    "Footnote Text": ("", _size(9)),
    "footer": ('<w:jc w:val="right"/>', _FAINT + _size(8.5)),
    "Equation": (_spacing(2, 5) + '<w:jc w:val="center"/>', ""),
    "Equation Number": (_spacing(2, 5) + '<w:jc w:val="right"/>', ""),
    "Figure": (_KEEP + _spacing(8, 2) + '<w:jc w:val="center"/>', ""),
    "caption": (_spacing(2, 10) + '<w:jc w:val="center"/>', _size(9.5)),
    "Evidence": (_spacing(1, 3), _FAINT + _size(8.5)),
    "Finding": (_rule("5C6169", 4), _size(9)),
    "Label": (_KEEP + _spacing(8, 2), "<w:b/><w:caps/>" + _FAINT + _size(9)),
    "Lead In": (_KEEP, _FAINT + _size(9)),
    "Legend": (_spacing(0, 2), _FAINT + _size(9)),
    "Environment": (_spacing(7, 5), ""),
    "Rule": ('<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="C9C7BF"/></w:pBdr>', _size(4)),
    "Result": (TINT + _spacing(5, 0), ""),
    "Review": (_rule("C9C7BF"), _size(10)),
    "Run": (_spacing(0, 3), _size(9.5)),
    **{f"Status {tone.title()}": (_rule(colour, 36), _size(10)) for tone, colour in COLOURS.items()},
}
_CHARACTERS = {
    "Verbatim Char": _CODE,
    "Hyperlink": f'<w:color w:val="{COLOURS["tested"]}"/><w:u w:val="single"/>',
    "Footnote Reference": '<w:vertAlign w:val="superscript"/>',
    **{tone.title(): f'<w:b/><w:color w:val="{colour}"/>' for tone, colour in COLOURS.items()},
}
_LINE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_TABLE = (
    '<w:style w:type="table" w:styleId="Table"><w:name w:val="Table"/><w:tblPr><w:jc w:val="center"/>'
    f"<w:tblBorders><w:top {_LINE}/><w:bottom {_LINE}/></w:tblBorders>"
    '<w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr>'
    '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>'
    f"<w:tcPr><w:tcBorders><w:bottom {_LINE}/></w:tcBorders></w:tcPr></w:tblStylePr></w:style>"
)


def styles() -> str:
    defaults = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:eastAsia="SimSun"/>'
        f'{_size(11)}<w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>'
        '<w:pPrDefault><w:pPr><w:spacing w:before="60" w:after="80" w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault>'
        '</w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
        "<w:qFormat/></w:style>"
    )
    paragraphs = "".join(_style("paragraph", name, *looks) for name, looks in _PARAGRAPHS.items())
    characters = "".join(_style("character", name, run=look) for name, look in _CHARACTERS.items())
    return f"<w:styles {NAMESPACE}>{defaults}{paragraphs}{characters}{_TABLE}</w:styles>"
