"""Whole documents. The unseen sets take too long here; benchmarks/corpus.py scores them."""

import json
from collections import Counter
from pathlib import Path

import pytest

from alethic_helpers.checker.document import check_document
from alethic_helpers.compare_math.compare import compare_math
from alethic_helpers.notation.markdown import find_displays

CORPUS = Path(__file__).with_name("corpus")
# So that a slow machine fails no test. Some links of the manuscripts would use any time that they get.
PATIENCE = {"generated": 40, "graduate": 40, "manuscripts": 10}


def documents(part):
    for path in sorted((CORPUS / part).rglob("solution.claims")):
        faults = json.loads(path.with_name("faults.json").read_text(encoding="utf-8"))
        yield path.with_suffix(".md").read_text(encoding="utf-8"), path.read_text(encoding="utf-8"), faults


@pytest.mark.parametrize(("part", "share"), [("generated", 0.95), ("manuscripts", 0.8)])
def test_true_steps_are_checked_and_none_is_refuted(part, share):
    counts = Counter()
    for document, claims, _ in documents(part):
        report = check_document(document, claims)
        assert report.refuted == ()
        assert report.problems == ()
        counts.update(report.counts)
    checked = counts["proved"] + counts["tested"]
    assert checked / (checked + counts["unchecked"]) >= share
    assert counts["proved"] / (checked + counts["unchecked"]) >= 0.5


@pytest.mark.parametrize("folder", sorted((CORPUS / "graduate").iterdir()), ids=lambda folder: folder.name)
def test_a_graduate_derivation_assumes_only_its_laws_and_is_followed(folder):
    document, claims, laws = (
        (folder / name).read_text(encoding="utf-8")
        for name in ("solution.md", "solution.claims", "laws.json")
    )
    report, allowed = (
        check_document(document, claims, link_seconds=PATIENCE["graduate"]),
        json.loads(laws)["may_assume"],
    )
    assert (report.refuted, report.problems) == ((), ())
    assert all(
        link.tag in allowed or link.label in allowed
        for link in report.links
        if link.rule in ("given", "suppose")
    )
    assert report.counts["unchecked"] <= 1


def test_an_example_shows_what_the_checker_says():
    folder = CORPUS.parents[2] / "examples/barometric-textbook"
    document, claims, output = (
        (folder / name).read_text(encoding="utf-8")
        for name in ("solution.md", "solution.claims", "output.md")
    )
    counts = check_document(document, claims).counts
    assert (
        "{proved} proved, {tested} tested, {assumed} assumed, {unchecked} unchecked".format(**counts)
        in output
    )


def test_a_long_chain_of_definitions_is_followed_to_its_end():
    path = CORPUS / "definition-chain/main.md"
    report = check_document(
        path.read_text(encoding="utf-8"), path.with_suffix(".claims").read_text(encoding="utf-8")
    )
    assert report.counts["proved"] + report.counts["assumed"] == len(report.links) == 201


def up_to_the_slip(document, fault):
    """Ends one display after the slip, to save time."""
    slipped, place = document.replace(fault["old"], fault["new"], 1), document.index(fault["old"])
    return slipped[: [display.end for display in find_displays(slipped) if display.end > place][:2][-1]]


@pytest.mark.parametrize(("part", "share"), [("generated", 0.95), ("manuscripts", 0.8)])
def test_planted_slips_are_refuted(part, share):
    caught = [
        bool(check_document(up_to_the_slip(document, fault), claims, link_seconds=PATIENCE[part]).refuted)
        for document, claims, faults in documents(part)
        for fault in faults
    ]
    assert sum(caught) / len(caught) >= share


def test_every_planted_slip_is_a_changed_formula():
    for document, _, faults in (*documents("generated"), *documents("manuscripts")):
        assert compare_math(document, document).ok
        for fault in faults:
            assert not compare_math(document, document.replace(fault["old"], fault["new"], 1)).ok, fault


def test_plain_text_has_no_links_and_says_why():
    report = check_document(
        (CORPUS / "plain-text/relativistic_kinetic/solution.md").read_text(encoding="utf-8"), None
    )
    assert report.links == ()
    assert "LaTeX" in report.problems[0].message
