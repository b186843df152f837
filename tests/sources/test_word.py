from alethic_helpers.notation.word import to_text


def test_styling_that_is_mathematics_survives():
    runs = [
        "<w:t>2</w:t>",
        '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t>',
        '<w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F070"/>',
        "<w:rPr><w:strike/></w:rPr><w:t>+5</w:t>",
        '<w:rPr><w:strike w:val="0"/></w:rPr><w:t>r</w:t>',
    ]
    xml = '<w:p xmlns:w="w">' + "".join(f"<w:r>{run}</w:r>" for run in runs) + "</w:p>"
    assert to_text(xml.encode()) == '2<superscript>3</superscript>-<sym "Symbol F070"/>r\n'
