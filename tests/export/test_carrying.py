"""Findings follow their links into a formatted text."""

from alethic_helpers.checker.document import check_document
from alethic_helpers.reports.carrying import carried

ORIGINAL = "$$a = 2b \\tag{1}$$\n\n$$a + a = 4b \\tag{2}$$\n\nAlso $b > 0$."
FORMATTED = "$$z = 1$$\n\n$$\\begin{aligned} a + a &= 4b \\\\ a &= 2b \\\\ y &= 2 \\end{aligned} \\tag{7}$$\n\n$$b > 0$$"


def test_evidence_follows_a_renumbered_link():
    report = check_document(ORIGINAL, "symbol a, b : real\n1 : given\n2 : from 1")
    links = carried(report, ORIGINAL, FORMATTED, "en").links
    assert [(link.display, link.tag, link.status) for link in links] == [
        (1, None, "unchecked"),
        (2, "7", "proved"),
        (2, "7", "assumed"),
        (2, "7", "unchecked"),
        (3, None, "unchecked"),
    ]
    assert links[1].premises == (links[2].label,)


def test_evidence_follows_a_respelt_link():
    original, formatted = "$$x^2 x = x^3$$", r"$$x² x \mkern5mu = x³$$"
    report = check_document(original, "symbol x : real\n@1 : identity")
    assert [link.status for link in carried(report, original, formatted, "en").links] == ["proved"]


def test_a_law_that_moved_into_a_sentence_is_not_forgotten():
    report = check_document("$$F = ma$$", "symbol F, m, a : real\n@1 : given")
    (link,) = carried(report, "$$F = ma$$", "We take $F = ma$.", "en").links
    assert (link.display, link.status) == (0, "assumed")
