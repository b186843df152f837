from pathlib import Path

import pytest

from alethic_helpers.textfiles import decode, decode_reply
from tests.support.play import helper

FOLDER = Path(__file__).parent / "inputs" / "encodings"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("big5.txt", "證明三角形的三條中線交於一點"),
        ("sjis.txt", "単振り子の周期を導出せよ。"),
        ("de.txt", "Herleitung der Größe der Kraft"),
        ("pt.txt", "Derivação da equação"),
        ("excel.csv", "2,Derive Gauss’s law\n3,Derive the Schrödinger equation"),
    ],
)
def test_a_problem_reaches_the_model_as_it_was_typed(project, name, text):
    (project / "request").write_text(f'--file "{(FOLDER / name).as_posix()}"', encoding="utf-8")
    assert helper("parse-args", "request")["problem"].endswith(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("求 x", "gb18030"),
        ("設 x = 1，則 y = 2", "big5"),
        ("x = 1 のとき y を求めよ", "cp932"),
        ("x² + y² = r² at 20 °C", "cp1252"),
        ("ω", "utf-8"),
        ("x = 1\n" * 50_000 + "Schrödinger", "cp1252"),
        ("x = 1\n" * 50_000 + "Schrödinger", "utf-8"),
        ("VERDICT: correct", "utf-16"),
    ],
    ids=lambda value: value[:20],
)
def test_short_texts_and_late_letters(text, encoding):
    assert decode(text.encode(encoding), "It") == decode_reply(text.encode(encoding), "It") == text
