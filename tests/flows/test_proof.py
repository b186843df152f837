import os

import pytest

from tests.support.play import FAIL, Play, draft, review, start

pytestmark = pytest.mark.usefixtures("project", "no_page")
REVISE = review("revise", "Mind the base case.", more="STANDS: The step.\n\nOPEN: The base.")


def prove(text, **roles):
    return Play(text, "math-proof", **roles)


def new_objection(job):
    return review("revise", f"{job.id[:3]}a")


@pytest.mark.parametrize("statement", ["Prove that P holds", "证明命题成立"])
@pytest.mark.parametrize(
    ("mode", "gets_proof", "gets_review"),
    [("hint", False, False), ("带历史", True, False), ("full", True, True)],
)
def test_what_the_prover_is_handed(statement, mode, gets_proof, gets_review):
    play = prove(f"--yes --feedback {mode} {statement}", reviewer=[REVISE, review()])
    handed = play.of("prover")[1].everything
    assert "Mind the base case." in handed
    assert (draft("001-prover") in handed) == gets_proof
    assert ("The long findings." in handed) == gets_review
    assert not any("Mind the base" in job.everything for job in play.of("reviewer"))
    assert play.status == "solved"


def test_both_roles_get_the_theorem_the_constraints_and_the_references(project):
    (project / "讲义").mkdir()
    (project / "讲义/第三章 三角形.txt").write_bytes("中位线平行于第三边。\r\n".encode("gb18030"))
    play = prove(
        '--yes --ref 讲义 --constraint "不能用坐标 {{ x }}" 证明三角形的三条中线交于一点，不能用向量'
    )
    assert play.order == "prover reviewer reviewer"
    for job in play.jobs:
        assert "证明三角形的三条中线交于一点，不能用向量" in job.reads["problem.md"]
        assert "不能用坐标 {{ x }}" in job.brief
        assert job.reads["第三章 三角形.txt"] == "中位线平行于第三边。\n"
    assert "证明通过" in play.result["text"]


def test_it_asks_once_and_then_after_every_fifth_round(project):
    (project / "notes.md").write_text("A lemma.")
    answers = [["feedback=history", "references=notes.md"], ["continue=yes"], ["continue=no"]]
    play = prove("Prove P", answers=answers, reviewer=new_objection)
    assert play.asked == [["feedback", "references"], ["continue"], ["continue"]]
    assert (len(play.of("prover")), play.status) == (10, "stopped")
    assert set(play.of("prover")[1].reads) == {"problem.md", "notes.md", "last_proof.md"}


def test_a_failure_shows_the_last_proof_what_stands_and_the_rounds():
    play = prove("--yes --max-rounds 2 Prove P", reviewer=REVISE)
    assert play.status == "unsolved"
    for text in (draft("003-prover"), "The step.", "The base.", "| 2 | ❌ rejected: Mind the base case. |"):
        assert text in play.output


def test_three_formatting_rounds_are_free_and_hand_back_the_proof():
    play = prove("--yes --max-rounds 1 Prove P", reviewer=review("format_only", "Fix the LaTeX."))
    assert (len(play.of("prover")), play.status) == (4, "unsolved")
    assert play.of("prover")[1].reads["last_proof.md"] == draft("001-prover")


@pytest.mark.parametrize(
    "roles", [{"prover": FAIL}, {"reviewer": FAIL}, {"reviewer": "通过构造辅助线可知……"}]
)
def test_a_failed_role_uses_up_its_round(roles):
    play = prove("--yes --max-rounds 2 Prove P", **roles)
    assert (len(play.of("prover")), play.status) == (2, "unsolved")


def test_a_proof_that_passes_itself_is_only_text():
    play = prove("--yes --max-rounds 1 Prove P", prover=review(), reviewer=REVISE)
    assert play.status == "unsolved"


def test_a_false_statement():
    report = review("false_statement", more="COUNTEREXAMPLE: Take n = 40.\n\nREPAIRED: It holds below 40.")
    play = prove("--yes Prove P", reviewer=report)
    assert play.status == "false_premise"
    assert "## Counterexample\n\nTake n = 40.\n\n## A repaired statement\n\nIt holds below 40." in play.output


def test_a_stalled_prover_starts_afresh_and_is_told_what_failed():
    play = prove("--yes --feedback full Prove P", reviewer=[REVISE, REVISE, REVISE, review()])
    fourth = play.of("prover")[3]
    assert "Start afresh" in fourth.brief
    assert "Mind the base case." in fourth.brief
    assert set(fourth.reads) == {"problem.md"}


class TestReferences:
    def test_a_missing_one_starts_nothing(self, project):
        assert "nowhere.md" in start("--ref nowhere.md Prove P", "math-proof")["error"]["message"]
        assert not list(project.glob(".alethic/*/"))

    def test_too_many_or_too_large_name_the_largest(self, project):
        (project / "refs").mkdir()
        for number in range(201):
            (project / f"refs/{number}.md").write_text("x" * (number + 1))
        assert "200.md" in start("--ref refs Prove P", "math-proof")["error"]["message"]
        (project / "huge.txt").write_text("x" * 5000)
        os.truncate(project / "huge.txt", 51 << 20)
        assert "huge.txt" in start("--ref huge.txt Prove P", "math-proof")["error"]["message"]

    def test_what_is_skipped_is_named(self, project):
        refs = project / "refs"
        (refs / ".git").mkdir(parents=True)
        (refs / "photo.png").write_bytes(b"\x89PNG\0\0\0\1")
        (refs / "book.pdf").write_bytes(b"%PDF-1.4 \xff")
        (project / "private.txt").write_text("private")
        (refs / "link.txt").symlink_to(project / "private.txt")
        play = prove("--yes --ref refs Prove P")
        assert set(play.jobs[0].reads) == {"problem.md", "book.pdf"}
        assert all(play.said(name) for name in (".git", "photo.png", "link.txt"))
