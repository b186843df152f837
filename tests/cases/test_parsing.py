"""The rows of tests/cases/ are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from tests.support.play import review, verdict, with_text


def rows(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_bytes().splitlines()
    return [pytest.param(row, id=row["id"]) for row in map(json.loads, lines)]


@pytest.mark.parametrize("row", rows("arguments.jsonl"))
def test_arguments(row):
    printed = with_text("parse-args", text=row["text"])
    found = {"error": True} if "error" in printed else {**printed, **printed["config"]}
    assert {key: found.get(key) for key in row["expect"]} == row["expect"]


@pytest.mark.parametrize("row", rows("verdicts.jsonl"))
def test_verdicts(row):
    found = with_text("parse-verdict", "--kind", row["kind"], text=row["text"])
    found["not_accepted"] = found.get("verdict") != "correct" or found["confidence"] <= 0.5
    found["not_faithful"] = found.get("fidelity") not in ("FAITHFUL", "MINOR_DRIFT")
    assert {key: found[key] for key in row["expect"]} == row["expect"]


@pytest.mark.parametrize(
    ("premise", "name", "is_false"),
    [
        ("sound", "correct", False),
        ("false", "unsolved", True),
        ("**ill_posed**", "unsolved", True),
        ("Ill-posed", "unsolved", True),
        ("sound, but only for small angles", "minor_issues", False),
    ],
)
def test_the_premise_overrides_a_pass(premise, name, is_false):
    found = with_text("parse-verdict", text=verdict(premise=premise))
    assert (found["verdict"], found["false_premise"]) == (name, is_false)


@pytest.mark.parametrize("constraints", ["kept", "broken"])
@pytest.mark.parametrize("name", ["accepted", "revise", "format_only", "false_statement"])
def test_review_labels(name, constraints):
    text = review(name, "Look at\nthe base.\n\nNot the hint.", constraints)
    found = with_text("parse-verdict", "--kind", "review", text=text)
    expected = "revise" if constraints == "broken" and name != "false_statement" else name
    assert (found["verdict"], found["accepted"], found["parsed"]) == (expected, expected == "accepted", True)
    assert found["hint"] == "Look at\nthe base."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('--iteratoins 3 "P"', "--iterations"),
        ('-p thorugh "P"', "thorough"),
        ('-B 33 "P"', "at most 32"),
        ("", "No problem"),
    ],
)
def test_mistakes_name_the_fix(text, message):
    assert message in with_text("parse-args", text=text)["error"]["message"]


@pytest.mark.parametrize(
    ("text", "work", "problem"),
    [
        ("a.tex", "a.tex", ""),
        ('--hints "my notes.md" "Show that -x = y" --confirm 2', "my notes.md", "Show that -x = y"),
        ("a.pdf --problem '求证 x=y'", "a.pdf", "求证 x=y"),
        ("--file a.md", "a.md", ""),
    ],
)
def test_the_arguments_of_a_check(text, work, problem):
    found = with_text("parse-args", "--skill", "alethic-check", text=text)
    assert (found["config"]["work"], found["problem"]) == (work, problem)
