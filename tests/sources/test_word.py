from alethic_helpers.sources.word import read_word
from tests.sources.support import zipped


def test_styling_that_is_mathematics_survives():
    runs = [
        "<w:t>2</w:t>",
        '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t>',
        '<w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F070"/>',
        "<w:rPr><w:strike/></w:rPr><w:t>+5</w:t>",
        '<w:rPr><w:strike w:val="0"/></w:rPr><w:t>r</w:t>',
    ]
    xml = '<w:p xmlns:w="w">' + "".join(f"<w:r>{run}</w:r>" for run in runs) + "</w:p>"
    assert (
        read_word(zipped({"word/document.xml": xml}), "It").text
        == '2<superscript>3</superscript>-<sym "Symbol F070"/>r\n'
    )


def test_notes_are_read_in_place_and_pictures_are_named():
    raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    body = f'<w:p><w:r><w:t>So</w:t></w:r><w:r>{raised}<w:endnoteReference w:id="1"/></w:r></w:p>'
    picture = "<w:AlternateContent><w:drawing/><w:Fallback><w:pict/></w:Fallback></w:AlternateContent>"
    note = '<w:endnote w:id="1"><w:p><w:t>x=1</w:t></w:p><w:p><w:t>y=2</w:t></w:p></w:endnote>'
    files = {
        "word/document.xml": f'<w:body xmlns:w="w">{body}<w:p>{picture}</w:p></w:body>',
        "word/endnotes.xml": f'<w:endnotes xmlns:w="w">{note}</w:endnotes>',
    }
    source = read_word(zipped(files), "It")
    assert source.text.startswith("So [endnote: x=1 y=2]\n")
    assert source.unread[0].startswith("1 picture or object was not read (paragraph 2)")
