"""School proofs: the corpus, the rules of argument, constructions, and what a wrong line of claims is told."""

import json
from pathlib import Path

import pytest

from alethic_helpers.checker.certificates import read_certificates, replayed
from alethic_helpers.checker.document import check_document
from alethic_helpers.reports.check_table import check_json, check_text
from alethic_helpers.reports.kept_claims import kept_claims
from tests.checks.support import HOLDS

PROOFS = sorted((Path(__file__).with_name("corpus") / "proofs").iterdir())
TRIANGLE = "points A, B, C : triangle\n"


def read(folder, name):
    text = (folder / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else text


def found(document, claims, label):
    return next(link for link in check_document(document, claims).inline if link.label == label)


@pytest.mark.parametrize("folder", PROOFS, ids=lambda folder: folder.name)
def test_a_proof_is_followed_and_a_fallacy_is_caught_at_its_line(folder):
    report = check_document(read(folder, "solution.md"), read(folder, "solution.claims"))
    laws = read(folder, "laws.json")
    assert report.problems == ()
    assert all(not replayed(record).fault for record in read_certificates(report.certificate_file))
    if "wrong_lines" in laws:
        assert report.refuted[0].line in laws["wrong_lines"]
        assert report.conclusion.chain == "broken"
        return
    for line in laws["must_follow_lines"]:
        statuses = {link.status for link in (*report.links, *report.inline) if link.line == line}
        assert statuses & set(HOLDS), line
        assert not statuses & {"unchecked", "refuted"}, line
    assert report.conclusion.chain in HOLDS


@pytest.mark.parametrize(
    "folder", [one for one in PROOFS if "fallacy" not in one.name], ids=lambda folder: folder.name
)
def test_a_planted_slip_is_refuted(folder):
    fault, document = read(folder, "faults.json")[0], read(folder, "solution.md")
    end = document.index("\n", document.index(fault["old"]))
    slipped = document[: end + 1].replace(fault["old"], fault["new"], 1)
    assert check_document(slipped, read(folder, "solution.claims")).refuted


def test_a_formula_that_the_claims_do_not_mention_is_no_finding():
    report = check_document("So $1 = 2$.\n$$ 1 + 1 = 2 \\tag{1} $$\n", "1 : identity\nconclusion : 1")
    data = check_json(report)
    assert (report.refuted, report.conclusion.chain, sum(data["counts"].values())) == ((), "proved", 1)
    assert [(one["line"], one["label"], one["status"]) for one in data["inline"]] == [
        (1, "L1/1", "unchecked")
    ]


def test_the_table_names_what_the_claims_left_out():
    text = check_text(check_document("∵ $2 > 1$，\n∴ $4 > 2$。\n", "L1 : follows"))
    assert "The claims do not mention:\n  L2/1  4 > 2" in text


def test_a_wrong_reference_gets_its_line_and_the_nearest_link():
    (problem,) = check_document("Text.\nSo $2 > 1$.\n", "\nL3 : follows").problems[:1]
    assert problem.line == 2
    assert "the nearest is L2/1" in problem.message


GAPS = {
    "a case is missing: none covers x = 0": (
        "If $x > 0$, $x^2 \\ge 0$.\nIf $x < 0$, $x^2 \\ge 0$.\nSo $x^2 \\ge 0$.",
        "symbol x : real\nL1/1 : suppose until L1\nL2/1 : suppose until L2\nL3 : cases L1, L2",
    ),
    "it rests on itself (L": ("$x = y$\n\n$y = x$", "symbol x, y : real\nL1 : from L3\nL3 : from L1"),
    "the induction lacks its base, n = 1": (
        "Let $2^k > k$.\nThen $2^{k+1} > 2k \\ge k + 1$.\nSo $2^n > n$.",
        "symbol n, k : positive integer\nL1 : suppose until L2\nL3 : induction L2",
    ),
    "do not contradict each other": (
        "Let $x^2 + 1 < 9$.\nThen $x < 3$.\nSo $x^2 + 1 \\ge 1$.",
        "symbol x : real\nL1 : suppose until L2\nL3 : contradiction L2",
    ),
}


@pytest.mark.parametrize("why", GAPS)
def test_a_gap_in_an_argument_breaks_the_chain_and_is_named(why):
    document, claims = GAPS[why]
    report = check_document(document, f"L1-L3 : follows\n{claims}\nconclusion : L3")
    assert report.conclusion.chain == "broken"
    assert why in report.inline[-1].detail


def test_a_conclusion_under_a_supposition_has_no_chain():
    report = check_document(
        "Let $x > 2$.\nThen $x > 1$.", "symbol x : real\nL1 : suppose until L2\nL2 : follows\nconclusion : L2"
    )
    assert (report.conclusion.chain, report.conclusion.breaks) == ("broken", ("L1/1",))


@pytest.mark.parametrize(
    ("document", "claims"),
    [
        ("$x > 1$, $x < 0$\nSo $x = 7$.", "symbol x : real"),
        ("$n$ is odd, $4 \\mid n$\nSo $3 \\mid n$.", "symbol n : integer"),
        ("$AB \\perp BC$, $AB \\perp AC$\nSo $AB = 2AC$.", TRIANGLE),
    ],
)
def test_hypotheses_that_contradict_each_other_prove_nothing(document, claims):
    link = found(document, f"{claims}\nL1 : given\nL2 : follows", "L2/1")
    assert link.status == "unchecked"
    assert "contradict" in link.detail


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("points A, B, C, D : parallelogram\npoint X : intersection of AB and CD", "cannot be built"),
        ("points P, A, B, C : tetrahedron\npoint X : intersection of PA and BC", "cannot be built"),
        (TRIANGLE + "point X : midpoint of AD", "the point D is not built yet"),
        (TRIANGLE + "point X : on BC", "`on segment BC`"),
        (TRIANGLE + "point X : somewhere nice", "write free, on segment AB"),
    ],
)
def test_a_construction_that_fails_is_reported_and_proves_nothing(lines, why):
    report = check_document("$AX = XA$", f"{lines}\nL1 : follows")
    assert [(one.line, why in one.message) for one in report.problems] == [(2, True)]
    assert report.inline[0].status == "unchecked"


def test_two_letters_are_a_length_only_between_points():
    assert found("$AB = BA$", "symbol A, B : real\nL1 : follows", "L1/1").statement[-1].count("\\cdot") == 2
    assert found("$AB + BC > AC$", "symbol A, B, C : real\nL1 : follows", "L1/1").status == "refuted"
    assert found("$AB + BC > AC$", TRIANGLE + "L1 : follows", "L1/1").status == "tested"


def test_a_certificate_shows_its_conditions_of_non_degeneracy():
    link = found("$AH \\perp BC$", TRIANGLE + "point H : foot of A on BC\nL1 : follows", "L1/1")
    assert link.status == "proved"
    assert any(line.startswith("where") and "\\ne" in line for line in link.statement)


def test_components_need_axes():
    document = "$\\overrightarrow{AB} = (2, 0, 0)$"
    assert "need axes" in found(document, TRIANGLE + "L1 : follows", "L1/1").detail
    placed = "point A : at (0, 1, 1)\npoint B : at (2, 1, 1)\nL1 : follows"
    assert found(document, placed, "L1/1").status in HOLDS


@pytest.mark.parametrize(("low", "is_shown"), [("-\\frac1n", True), ("-1", False)])
def test_a_limit_is_squeezed_only_by_bounds_that_meet(low, is_shown):
    document = f"For all n, ${low} \\le a_n \\le \\frac1n$.\nSo $\\lim_{{n\\to\\infty}} a_n = 0$."
    link = found(
        document,
        "symbol n : integer, n >= 1\nsequence a_n : real\nL1 : given; for all n\nL2 : from L1",
        "L2/1",
    )
    assert link.status == ("tested" if is_shown else "unchecked")


@pytest.mark.parametrize(
    ("sentence", "facts"),
    [
        ("In $\\triangle ABC$, $D$ is the midpoint of $BC$.", ["D \\text{ is the midpoint of } BC"]),
        ("而点 $D$ 在线段 $AE$ 上，", ["D \\text{ is on the segment } AE"]),
        ("所以 $p$、$q$ 都是偶数。", ["p \\text{ is even }", "q \\text{ is even }"]),
        ("So $n$ is divisible by $3$.", ["n \\text{ is divisible by } 3"]),
        ("One of $a$ and $b$ is even.", []),
        ("The square of $n$ is even.", []),
        ("Either $a$ or $b$ is odd.", []),
        ("So $n$ is a prime power.", []),
    ],
)
def test_a_fact_in_words_is_read_only_where_the_sentence_states_it(sentence, facts):
    assert [link.formula for link in check_document(sentence, None).inline] == facts


def test_a_construction_may_be_typed_with_chinese_punctuation():
    claims = "\ufeffpoints A，B、C：triangle\r\npoint M₁：midpoint of BC\r\nL2：follows\r\n"
    assert found("\ufeff证明\r\n∴ $BM_1 = M_1C$。\r\n", claims, "L2/1").status == "proved"


def test_kept_claims_skip_a_refutation_in_a_sentence_that_no_reviewer_confirmed():
    text, claims = "Then $(a+b)^2 = a^2+b^2$, and $a = a$.", "symbol a, b : real\nL1 : identity"
    kept = kept_claims(text, claims, check_document(text, claims).refuted)
    assert [link.status for link in check_document(text, kept).inline] == ["unchecked", "proved"]
