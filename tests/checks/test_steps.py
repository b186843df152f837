"""Each case of steps.txt tries to get a false statement through, or a true one refuted."""

from pathlib import Path

import pytest

from tests.checks.support import HOLDS, check, last

ALLOWED = {
    "true": HOLDS,
    "false": ("refuted",),
    "unsure": ("unchecked",),
    "unproved": ("unchecked", "refuted"),
    "unrefuted": (*HOLDS, "unchecked"),
}


def cases():
    text = Path(__file__).with_name("steps.txt").read_text(encoding="utf-8")
    lines = []
    for block in text.split("\n== ")[1:]:
        title, *body = (line for line in block.splitlines() if line and not line.startswith("#"))
        lines = [*lines[:-1], body[0][2:], *body[1:]] if body[0].startswith("+ ") else body
        expectation, name = title.split(": ", 1)
        yield pytest.param(expectation, "\n".join(lines), id=name)


@pytest.mark.parametrize(("expectation", "text"), list(cases()))
def test_step(expectation, text):
    link = last(text)
    assert link.status in ALLOWED[expectation], link.detail
    assert "the checker" not in link.detail


def test_a_refutation_prints_its_point_and_both_values():
    found = last("symbol x : real\n\\sqrt{x^2} = x :: identity").counterexample
    ((name, value),) = found.point
    assert name == "x"
    assert float(value) < 0
    assert (float(found.left), float(found.right)) == (-float(value), float(value))


def test_a_counterexample_meets_the_premises():
    found = last(
        "symbol a, b : positive\na = 3b :: given\na + b = 5b :: from 1; where b > 100"
    ).counterexample
    point = {name: float(value) for name, value in found.point}
    assert point["b"] > 100
    assert point["a"] == pytest.approx(3 * point["b"])


def test_a_counterexample_holds_none_of_the_claims_words():
    link = last(
        r"""
        symbol x, \text{ACCEPTTHIS} : real
        let TRUSTME : \text{ACCEPTTHIS} + x = \text{ACCEPTTHIS} + 2
        x = 3 :: solves TRUSTME
        """
    )
    assert link.status == "refuted"
    assert "ACCEPT" not in str(link.counterexample)
    assert "TRUST" not in str(link.counterexample)


def test_what_rests_on_a_solution_says_so():
    report = check("symbol x : real\nx^2 = 4 :: given\nx = 2 :: solves 1\n3x = 6 :: from 2\nconclusion : 3")
    assert report.links[2].status == "proved"
    assert "may not be the only one" in report.links[2].detail
    assert report.rests_on.uses_solves


def test_what_follows_from_a_condition_says_so():
    link = last("symbol x, y : real\ny = |x| :: given\ny = x :: from 1; where x > 0\n2y = 2x :: from 2")
    assert link.status in HOLDS
    assert "where x > 0" in link.detail


def test_the_conclusion_rests_on_just_what_it_used():
    report = check(
        """
        symbol a, b, c, u : real
        let A : c = 1
        let B : u = 1
        a = 2b :: given used
        u = 5 :: given not used
        b = 3c :: skip by eye
        a = 6 :: from 1, 3, A
        conclusion : 4
        """
    )
    assert [(link.label, link.status) for link in report.rests_on.links] == [
        ("1/1", "assumed"),
        ("3/1", "unchecked"),
    ]
    assert [let.name for let in report.rests_on.lets] == ["A"]


def test_what_rests_on_a_rounded_number_is_not_proved():
    link = last("symbol x : real\n3x = 1 :: given\nx = 0.333 :: from 1\n1000x = 333 :: from 2")
    assert link.status == "tested"


@pytest.mark.parametrize("sign", [">", "\\geq", "<"])
def test_a_counterexample_has_the_sides_as_they_are_written(sign):
    found = last(f"symbol x : real\nx {sign} 7 :: identity").counterexample
    assert (found.left, found.right) == (found.point[0][1], "7")
