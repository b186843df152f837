"""Notation that was once misread, so that a false step passed or a true one was refuted.

A row of found_reading.txt is `expectation | lines`, with the lines of `support.build` set apart by ` ;; `.
The expectation is about one link of the last display: its first, or the one whose number follows the word.
A heading gives the declarations for the rows below it.
"""

import re
from pathlib import Path

import pytest

from tests.checks.support import HOLDS, check

ALLOWED = {
    "true": HOLDS,
    "false": ("refuted",),
    "unsure": ("unchecked",),
    "unproved": ("unchecked", "refuted"),
    "unrefuted": (*HOLDS, "unchecked", "assumed"),
}


def rows():
    declarations = ""
    for row in Path(__file__).with_name("found_reading.txt").read_text(encoding="utf-8").splitlines():
        if row.startswith("# "):
            declarations = row[2:]
            continue
        word, number, lines = re.fullmatch(r"([a-z]+)(\d?) \| (.*)", row).groups()
        yield pytest.param(word, int(number or 1), f"{declarations} ;; {lines}", id=f"{word} {lines}")


@pytest.mark.parametrize(("expectation", "number", "text"), list(rows()))
def test_reading(expectation, number, text):
    report = check(text.replace(" ;; ", "\n"))
    link = [link for link in report.links if link.display == report.links[-1].display][number - 1]
    assert link.status in ALLOWED[expectation], link.detail
    assert "the checker" not in link.detail


def test_the_consequent_of_a_given_implication_keeps_its_antecedent():
    link = check("symbol x, y : real\nx > 0 \\Rightarrow y = 1 :: given\ny = 1 :: from 1/2").links[-1]
    assert link.status not in HOLDS or "where x > 0" in link.detail
