from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alethic_helpers.checker.document import check_document
from alethic_helpers.errors import AlethicError
from alethic_helpers.long_work.choice import choose
from alethic_helpers.long_work.claims import joined, rests_on
from alethic_helpers.long_work.edits import Edit
from alethic_helpers.long_work.excerpts import Excerpts
from alethic_helpers.long_work.outline import Outline, Span
from alethic_helpers.notation.equations import Equations
from alethic_helpers.notation.markdown import find_displays
from tests.sources.support import paper, read

PIECES = [
    *("# A\n", "## B\n", "\n", "words\n", "long " * 3000 + "\n", "```\n# code\n\n$$c$$\n```\n"),
    *("$$a=b$$\n" * 9, "$$\na\n\n# b\n= c\n$$\n" * 9, "$$a=b$$ and $$\nc=d\n$$\n" * 5),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_the_parts_fit_and_hold_every_line_and_display_once(pieces):
    outline = Outline("".join(pieces))
    spans = outline.split(outline.whole)
    assert (spans[0].first, spans[-1].last) == outline.whole
    assert all(one.last + 1 == other.first for one, other in pairwise(spans))
    assert all(outline.load(span) <= 1 for span in spans)
    excerpts = Excerpts(outline, "a.md")
    shown = [display.latex for span in spans for display in find_displays(excerpts.part(span))]
    assert shown == [display.latex for display in outline.equations.displays]


BOOK = read(
    paper(
        "\\chapter{Waves, and more}\\label{ch:w}\n\\section{Strings}\n\\begin{equation}a=1\\end{equation}\n"
        "\\section{Sound}\n\\begin{equation}b=2\\label{eq:b}\\end{equation}\n\\input{heat}\n"
        "\\appendix\\chapter{Sound tables}\n\\[e=5\\]",
        kind="book",
    ),
    heat_tex="\\chapter{Heat}\n\\begin{subequations}\\begin{align}c&=3\\\\c&=3\\end{align}\\end{subequations}\n"
    "\\begin{equation}d=4\\end{equation}",
).text


@pytest.mark.parametrize(
    ("choice", "letters"),
    [
        *[
            (choice, "ab")
            for choice in ("1", "chapter 1", "ch:w", "Waves, and more", "第1章", "1.1-1.2", "1, 1.1")
        ],
        *[
            (choice, "b")
            for choice in ("§1.2", "sec. 1.2", "sound", "eq:b", "(1.2)", "Eq. (1.2)", "式（1.2）")
        ],
        *[(choice, "cd") for choice in ("heat.tex", "2", "eq 2.1, 2.2")],
        ("2.2", "d"),
        ("(2.1b)", "c"),
        ("(1.2)-(2.2)", "bcd"),
        ("appendix A，1.1", "ae"),
    ],
)
def test_what_only_picks(choice, letters):
    outline = Outline(BOOK)
    numbers = [number for span, _ in choose(outline, [choice]) for number in outline.equations.within(*span)]
    assert "".join("abcde"[number - 1] for number in numbers) == letters


@pytest.mark.parametrize("choice", ["7", "section 2.2", "oun", "2-1", "", "1,,2"])
def test_a_choice_is_never_guessed(choice):
    with pytest.raises(AlethicError, match="--only"):
        choose(Outline(BOOK), [choice])


def test_each_part_has_its_own_symbols_and_lets_and_no_say_in_another():
    text = "$$\\sqrt{x^2} = x$$ $$y = 2$$ $$\\sqrt{x^2} = x$$ $$y = 3$$"
    first = "symbol x : positive\nlet A : y = 2\n@1 : identity\n@2 : from A\n@3 : given so"
    second = "let A : y = 3\n@3 : identity\n@4 : from A\nsymbol x in @1 : negative"
    claims = joined(
        Equations(text), "symbol x, y : real\n@3 : skip it", [(range(1, 3), first), (range(3, 5), second)]
    )
    report = check_document(text, claims)
    assert [link.status for link in report.links] == ["proved", "proved", "refuted", "proved"]
    assert not report.problems


OLD = "# 1 One\n$$a=b \\tag{1}$$\n$$c=d$$\n# 2 Two\nBy (1), $f(1)$:\n$$e=f \\tag{2}$$\n"
NEW = "# 1 New\n$$z=0 \\tag{1}$$\n# 2 One\n$$a=b \\tag{2}$$\n$$c=d$$\n# 3 Two\n\nBy (2), $f(1)$:\n$$e=f \\tag{3}$$\n"


def moves(new):
    return list(Edit(Outline(OLD), Outline(new)).finds(Span(4, 6)))


def test_a_part_that_has_only_moved():
    (move,) = moves(NEW)
    assert move.claims("symbol e in @3 : real\n2/1 : from 1, @2; where e > 1") == (
        "symbol e in @4 : real\n3/1 : from 2, @3; where e > 1\n"
    )
    assert move.words("Eq. 2, line 6: $g(2)$ or g(2) is not (1); lines 5-6; 式（2），第 6 行") == (
        "Eq. 3, line 9: $g(2)$ or g(2) is not (2); lines 8-9; 式（3），第 9 行"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("By (2)", "By (1)"), ("f(1)", "f(2)"), ("By", "Not by"), ("e=f", "e=-f"), ("{3}$$\n", "{3}$$\nif so.")],
)
def test_a_part_that_has_changed(old, new):
    assert not moves(NEW.replace(old, new))


def test_claims_that_name_a_lost_equation_are_not_kept():
    (move,) = moves(NEW.replace("$$c=d$$\n", ""))
    assert move.claims("2 : from @2") is None


def test_the_tail_of_a_chapter_does_not_join_the_next():
    text = "# One\n## A\n" + "$$a=b$$\n" * 40 + "## B\n$$a=b$$\n# Two\n## C\n$$a=b$$\n# Three\n$$a=b$$\n"
    outline = Outline(text)
    assert [outline.title(span) for span in outline.split(outline.whole)] == ["One … A", "B", "Two … Three"]


def test_a_range_rests_on_all_between_its_ends():
    assert rests_on(Equations("$$a=b$$" * 6), "@6 : from @2-@4") == {2, 3, 4, 6}
