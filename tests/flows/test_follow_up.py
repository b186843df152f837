"""`--from`: who sees what of the earlier result, and what a follow-up inherits."""

import shutil
from pathlib import Path

import pytest

from alethic_helpers.driver import pages
from alethic_helpers.sessions.session import Session
from tests.support.play import Play, call, helper, review, start, verdict, with_claims

pytestmark = pytest.mark.usefixtures("project", "no_page")
STORED = Path(__file__).parents[1] / "sessions" / "stored"

FIRST = "Secret working.\n\n$$ F = ma \\tag{1} $$\n\n$$ a = F/m \\tag{2} $$\n\nCONCLUSION: $a = F/m$\n"
SYMBOLS = "symbol F, m, a, v, t : positive\n"
SOUND = SYMBOLS + "1 : given secret reason\n2 : from 1\nconclusion : 2\n"
BROKEN = SOUND.replace("from 1", "skip too long; from 1")
NEXT = (
    "$$ a = F/m \\tag{1} $$\n\n$$ v = at \\tag{2} $$\n\n$$ v = Ft/m \\tag{3} $$\n\nCONCLUSION: $v = Ft/m$\n"
)
QUOTING = (
    SYMBOLS
    + "let earlier1 : a = F/m\n1 : from earlier1\n2 : given from rest\n3 : from 1, 2\nconclusion : 3\n"
)
RESTATING = QUOTING.replace("from earlier1", "given well known")


def first(claims=SOUND, **roles):
    return Play("--confirm 0 Find the acceleration", **{"generator": with_claims(FIRST, claims), **roles})


def after(earlier, claims=QUOTING, **roles):
    request = f"--confirm 0 --from {earlier.folder.name} and the speed?"
    return Play(request, **{"generator": with_claims(NEXT, claims), **roles})


@pytest.mark.parametrize(
    ("skill", "words", "heading"),
    [
        ("alethic-derive", "and the speed?", "builds on"),
        ("math-proof", "--yes --feedback full and the speed?", "builds on"),
        ("math-proof", "--yes 再求它的速度", "已有结果"),
    ],
)
def test_authors_get_the_earlier_solution_and_nobody_its_reviews(skill, words, heading):
    reviews = [verdict("minor_issues", issue="Secret objection"), verdict(issue="Secret remark")]
    earlier = first(verifier=reviews, reviser=with_claims(FIRST, SOUND))
    assert "Secret remark" in earlier.read("review.md")
    draft = with_claims(NEXT, QUOTING)
    roles = {
        "generator": draft,
        "reviser": draft,
        "prover": draft,
        "reviewer": [review("revise", "Hm."), review()],
    }
    play = Play(
        f"--from {earlier.folder.name} {words}", skill, verifier=[verdict("minor_issues"), verdict()], **roles
    )
    assert play.status == "solved" and play.said(earlier.folder.name)
    for job in play.jobs:
        seen, is_author = job.everything, job.role in ("generator", "reviser", "prover")
        for hidden in (
            "Secret objection",
            "Secret remark",
            "I went through it" * (job.role != "reviser"),
            earlier.folder.name,
        ):
            assert not hidden or hidden not in seen
        assert ("Secret working" in seen, "secret reason" in seen) == (is_author, is_author)
        if job.role != "beautifier":
            assert "Find the acceleration" in seen and heading in job.brief
            assert ("let earlier1 : a = F/m" if is_author else "$F = ma$") in job.brief
    kept = [path.read_bytes() for path in play.folder.rglob("*") if path.is_file()]
    assert not any(b"Secret objection" in data or b"Secret remark" in data for data in kept)


def test_it_trusts_all_that_the_earlier_result_did_and_links_back(project):
    earlier = first()
    play = after(earlier)
    assert (
        play.result["chain"] == "proved" and "all that the earlier result trusted" in play.result["headline"]
    )
    assert (
        "From the earlier result, by its numbers: Law or datum, equation (1): $F = ma$ (secret reason)"
        in play.output
    )
    assert pages.page_of(Session(play.folder)).builds_on.page == earlier.folder / "output.html"
    call("export", play.folder, "-o", play.folder / "page.html")
    assert f'href="../{earlier.folder.name}/output.html"' in play.read("page.html")
    shutil.rmtree(earlier.folder)
    assert call("export", play.folder, "-o", "again.html")[0] == 0


def test_a_broken_chain_stays_broken_however_it_is_used_and_however_far():
    earlier = first(BROKEN)
    assert (earlier.status, earlier.result["chain"]) == ("solved", "broken")
    second = after(earlier, RESTATING)
    third = after(second)
    assert helper("check", third.folder / "solution.md", "--json")["conclusion"]["chain"] == "proved"
    for play in (second, third):
        assert play.result["chain"] == "broken" and "the earlier result" in play.result["headline"]
        assert "Unchecked step, equation (2): $a = F/m$" in play.output
        assert "Unchecked step, equation (2)" in play.of("verifier")[0].brief
    assert "Find the acceleration" in third.of("generator")[0].everything
    assert helper("check", third.folder, "--json")["conclusion"]["breaks"] == ["EARLIER"]


def test_a_tested_chain_and_none_at_all_are_inherited_too():
    rounded = (
        "$$ a \\approx 3.14 \\tag{1} $$\n\nCONCLUSION: near enough.\n",
        SYMBOLS + "let A : a = \\pi\n1 : from A\nconclusion : 1\n",
    )
    play = after(first(generator=with_claims(*rounded)))
    assert (
        play.result["chain"] == "tested"
        and "the earlier result that it builds on is only tested" in play.result["headline"]
    )
    assert after(first(generator=FIRST)).result["chain"] == "broken"


@pytest.mark.parametrize("stored", ["b1bc0dd/derive", "b1bc0dd/proof", "v1/derive"])
def test_a_session_of_an_earlier_release_can_be_built_on(project, stored):
    shutil.copytree(STORED / stored, project / "old")
    assert Play("--from old --confirm 0 and then?").status == "solved"


def refusal(name):
    before = helper("list", "--json")
    error = start(f"--from {name} and then?")["error"]
    assert helper("list", "--json") == before
    return error["code"], error["message"]


def test_what_does_not_stand_is_refused_and_the_message_says_why():
    unfinished = Play("One", until=lambda play: True)
    assert refusal(unfinished.folder.name)[0] == "unfinished_session"
    helper("stop", unfinished.folder)
    assert "it was stopped" in refusal(unfinished.folder.name)[1]
    unsolved = Play("-i 1 -r 0 Two", verifier=verdict("major_flaw"))
    assert "is unsolved" in refusal(unsolved.folder.name)[1]
    assert refusal("nothing")[0] == "no_session"
    assert refusal('""')[0] in ("bad_value", "missing_value")
    solved = first()
    for name in ("solution.claims", "solution.md"):
        (solved.folder / name).write_text("Edited.")
        code, message = refusal(solved.folder.name)
        assert code == "altered_session" and f"changed since its review: {name}" in message
