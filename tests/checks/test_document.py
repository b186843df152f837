"""Finding links, reading claims, limits and bad input."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from alethic_helpers import checker
from alethic_helpers.checker.document import check_document
from alethic_helpers.checker.process import supervisor
from alethic_helpers.errors import AlethicError
from tests.checks.support import build, check


def links(document):
    return check_document(document, None).links


def test_links_are_numbered_through_displays_and_rows():
    document = (
        "Inline $a = b$, `$$c = d$$` and\n```\n$$e = f$$\n```\nhold no link.\n"
        "$$a = b \\leq c, \\qquad d \\to 0 \\tag{7}$$\n"
        "\\[ f(x = 1) = \\sum_{k=1}^n k \\]\n"
        "\\begin{align}\np &= q \\tag{8} \\\\\nr &= s \\\\\n&\\approx t \\tag{9}\n\\end{align}\n"
    )
    assert [(link.display, link.tag, link.link, link.line, link.label) for link in links(document)] == [
        (1, "7", 1, 6, "7/1"),
        (1, "7", 2, 6, "7/2"),
        (1, "7", 3, 6, "7/3"),
        (2, None, 1, 7, "@2/1"),
        (3, "8", 1, 9, "8/1"),
        (3, "9", 2, 10, "9/1"),
        (3, "9", 3, 11, "9/2"),
    ]


def test_a_chain_goes_on_after_a_remark_and_into_the_next_display():
    found = links("$$\\begin{aligned} a &= b && \\text{(by 1)} \\\\ &= c \\end{aligned}$$ so $$= d$$")
    assert [link.formula for link in found] == ["a = b", "b = c", "c = d"]


def test_a_fingerprint_follows_the_relation_and_not_its_typesetting():
    same = links("$$E = \\frac{1}{2} m v^{2} \\tag{1}$$\n\n\\[\\boxed{\\dfrac12\\,mv^2=E}.\\]")
    assert same[0].fingerprint == same[1].fingerprint
    assert links("$$E = \\frac{1}{2} m v^{3}$$")[0].fingerprint != same[0].fingerprint


def test_with_no_claims_the_links_are_listed_with_a_hint():
    report = check_document("$$a = b$$", None)
    assert [link.status for link in report.links] == ["unchecked"]
    assert "symbol m : positive" in report.problems[0].message


def test_a_bad_claims_line_is_reported_and_costs_only_its_links():
    report = check(
        """
        symbol x : real
        symbol y : purple
        symbol z : real [furlongs per fortnite]
        x + x = 2x :: identity
        y + y = 2y :: identity
        z + z = 2z :: identity
        x x = x^2 :: because I say so
        x = x :: from 99
        nonsense
        """
    )
    assert [link.status for link in report.links] == [
        "proved",
        "unchecked",
        "proved",
        "unchecked",
        "unchecked",
    ]
    assert [problem.line for problem in report.problems] == [2, 3, 7, 8, 9]


def test_a_line_for_a_link_overrides_its_display_and_given_covers_only_the_first():
    report = check("symbol a, b : real\na = b + b = 3b :: given\na = 2b = 7b :: given\n2/2 : skip")
    assert [link.status for link in report.links] == ["assumed", "refuted", "assumed", "unchecked"]


def test_a_declaration_can_be_limited_to_some_displays():
    report = check("symbol e : positive\nconstant e in @2-@2\n\\ln e = 1 :: identity\n\\ln e = 1 :: identity")
    assert [link.status for link in report.links] == ["refuted", "proved"]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    document, claims = build("symbol x : real\nx + x = 2x :: identity\nx = 2x :: identity")
    saved = ("\ufeff" + text.replace("\n", "\r\n") for text in (document, claims))
    assert check_document(*saved) == check_document(document, claims)


@pytest.mark.parametrize(
    ("document", "code"),
    [
        ("x" * (5 * 1024 * 1024 + 1), "too_large"),
        ("$$" + "x+" * 60_000 + "x = 1$$", "too_large"),
        ("$$a$$\n" * 20_001, "too_large"),
        ("$$a = b$$\n" * 5001, "too_many_links"),
        ("$$" + "a = " * 5001 + "a$$", "too_many_links"),
        ("$$" + "(" * 101 + "x" + ")" * 101 + " = x$$", "too_deep"),
        ("$$" + "\\sqrt{" * 5000 + "x" + "}" * 5000 + " = x$$", "too_deep"),
    ],
    ids=lambda value: value[:14],
)
def test_what_is_too_big_is_refused(document, code):
    with pytest.raises(AlethicError) as error:
        check_document(document, "@1 : identity")
    assert error.value.code == code


def test_nesting_just_inside_the_limit_is_read():
    assert (
        check("symbol x : real\n" + "(" * 99 + "x" + ")" * 99 + " = x :: identity").links[0].status
        == "proved"
    )


@pytest.mark.parametrize(
    "formula",
    [
        "9^{9^{9^{9^9}}} = 1",
        "((10^{9})!)! = 1",
        "\\sum_{k=1}^{10^{12}} \\sin k^2 = 0",
        "x = \\frac{1}{",
        "x = \\left( x \\right]",
        "x = __import__('os').getcwd()",
        "= x",
        "x = 1\\ \\mathrm{m^{9^{9^9}}}",
    ],
)
def test_a_formula_that_cannot_be_done_costs_only_itself(formula):
    report = check(f"symbol x : real\n{formula} :: identity\nx + x = 2x :: identity", link_seconds=1)
    assert report.links[0].status == "unchecked"
    assert report.links[-1].status == "proved"


SLOW = "symbol x : real\n\\int_0^\\infty \\sin(x^x)\\tan(e^x)\\,dx = 1 :: identity\n"


def test_a_link_runs_out_of_time_and_the_next_is_checked():
    report = check(SLOW + "x + x = 2x :: identity", link_seconds=0.3)
    assert [link.status for link in report.links] == ["unchecked", "proved"]


def test_a_worker_that_does_not_stop_in_time_is_killed_and_replaced(monkeypatch):
    check("1 = 1 :: identity")
    monkeypatch.setattr(
        supervisor, "_GRACE", -4.7
    )  # the supervisor's limit now comes before the worker's own
    slow = "\\sum_{j=1}^{9000}\\sum_{k=1}^{9000} \\sin(jk) = 0 :: identity\n"
    report = check(slow + "1 + 1 = 2 :: identity", link_seconds=5)
    assert [(link.status, link.detail[:11]) for link in report.links] == [
        ("unchecked", "out of time"),
        ("proved", ""),
    ]


def test_a_worker_that_takes_too_much_memory_is_killed(monkeypatch):
    check("1 = 1 :: identity")
    sizes = iter([0])  # small when it is taken for the job, and large from then on
    monkeypatch.setattr(supervisor._Worker, "memory", lambda _: next(sizes, 10**10))
    report = check("\\sum_{j=1}^{9000}\\sum_{k=1}^{9000} \\sin(jk) = 0 :: identity")
    assert report.links[0].status == "unchecked"
    assert "out of memory" in report.links[0].detail


def test_the_document_has_a_time_limit():
    report = check(
        "\\sum_{j=1}^{9000}\\sum_{k=1}^{9000} \\sin(jk) = 0 :: identity\n1 = 1 :: identity",
        document_seconds=0.3,
    )
    assert all("document ran out of time" in link.detail for link in report.links)


def test_a_new_worker_gives_the_same_report():
    text = "symbol a, b, c : real\na^2 = b c :: given\na + b = c :: from 1\n\\sin a < a + b^2 :: identity"
    first = check(text)
    supervisor.stop_workers()
    assert len(first.refuted) == 2
    assert check(text) == first


def test_progress_counts_up_to_all_the_links():
    calls = []
    check("1 = 1 :: skip\n2 = 2 :: identity\n3 = 3 :: identity", progress=lambda *pair: calls.append(pair))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_the_calling_process_never_loads_the_mathematics():
    program = (
        "import sys; from alethic_helpers.compare_math import compare; from alethic_helpers.checker import document;"
        "document.check_document('$$1 = 1$$', '@1 : identity'); compare.compare_math('$$a = b$$', '');"
        "print({'sympy', 'flint', 'mpmath', 'pint', 'z3'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "set()"


def test_no_module_can_evaluate_text():
    forbidden = {"eval", "exec", "sympify", "parse_expr", "parse_latex", "lambdify", "parse_expression"}
    for path in Path(checker.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        used |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert not used & forbidden, path.name
