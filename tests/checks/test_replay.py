"""Certificates, `replay`, and what `check` says of premises, conditions and the chain."""

import json
import os
import subprocess
import sys

import pytest

from alethic_helpers.cli import run
from tests.checks.support import build, check

WORK = r"""
symbol m : positive
symbol x, y, u : real
let A : y = 3
mx = y :: given
u = 2x :: define
u = \frac{6}{m} :: from 1, A
\frac{u}{x} = 2 :: identity; where y > 1
\sum_{k=1}^\infty 2^{-k} = 1 :: identity
conclusion : 3
"""


@pytest.fixture
def records(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in zip(("a.md", "a.claims"), build(WORK), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert run(["check", "a.md", "--certificates", "a.jsonl"]) == 0
    capsys.readouterr()
    return [json.loads(line) for line in (tmp_path / "a.jsonl").read_text(encoding="utf-8").splitlines()]


def replay(records, *flags):
    with open("b.jsonl", "w", encoding="utf-8") as file:
        file.write(
            records if isinstance(records, str) else "".join(json.dumps(one) + "\n" for one in records)
        )
    return run(["replay", "b.jsonl", *flags])


def test_each_statement_has_a_line_and_only_a_proved_one_has_a_proof(records):
    assert [(one["label"], one["proof"] is not None) for one in records] == [
        ("1/1", False),
        ("2/1", False),
        ("3/1", True),
        ("4/1", True),
        ("5/1", False),
    ]


def test_replay_prints_what_it_confirmed(records, capsys):
    assert replay(records) == 0
    out = capsys.readouterr().out
    assert "3/1 confirmed\n    for   m, u, x, y: real\n    where m > 0\n    if    y = 3\n" in out
    assert "then  u = \\frac{6}{m}" in out
    assert out.endswith("2 confirmed, 0 rejected, 3 with no proof.\n")


def test_replay_needs_no_library_of_mathematics(records):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['sympy', 'flint', 'z3', 'pint', 'mpmath', 'psutil']));"
        "from alethic_helpers.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "replay", "a.jsonl"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.count("/1 confirmed")) == (0, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda one: json.loads(json.dumps(one).replace('"6"', '"7"')),
        lambda one: one | {"statement": one["statement"] | {"premises": one["statement"]["premises"][1:]}},
        lambda one: one | {"statement": one["statement"] | {"conditions": []}},
        lambda one: one | {"statement": one["statement"] | {"goal": ["approx"]}},
        lambda one: one | {"statement": None},
        lambda one: one | {"proof": {"steps": []}},
        lambda one: one | {"proof": "trust me"},
    ],
)
def test_a_changed_certificate_is_rejected(records, capsys, change):
    assert replay([change(records[2]), records[3]], "--json") == 1
    found = json.loads(capsys.readouterr().out)["statements"]
    assert [one["status"] for one in found] == ["rejected", "confirmed"]


def test_a_tower_of_powers_is_rejected(records):
    nine = ["num", "9"]
    goal = ["eq", ["pow", nine, ["pow", nine, ["pow", nine, nine]]], nine]
    assert replay([records[2] | {"statement": records[2]["statement"] | {"goal": goal}}]) == 1


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda line: line[:-20], "cut off"),
        (lambda line: line.replace('"version": 1', '"version": 2'), "version 2"),
        (lambda line: line.replace('["var", "u"]', "[" * 200 + "]" * 200), "200 deep"),
        (lambda line: "[" * 100_000, "200 deep"),
        (lambda line: '"' + '\\"' * 500_000, "cut off"),
        (lambda line: "[]", "not a certificate"),
        (lambda line: "{}", "lacks a label"),
        (lambda line: " " * 51 * 2**20, "50 MB"),
    ],
)
def test_a_bad_file_is_refused(records, capsys, spoil, words):
    assert replay(json.dumps(records[3]) + "\n" + spoil(json.dumps(records[2]))) == 2
    out, err = capsys.readouterr()
    assert (out, words in err) == ("", True)


def test_the_certificates_do_not_overwrite_the_work(records, capsys):
    assert run(["check", "a.md", "--certificates", "a.claims"]) == 2
    assert run(["check", "a.md"]) == 0


def test_each_link_has_its_premises_and_conditions(records, capsys):
    run(["check", "a.md", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [(link["premises"], link["conditions"]) for link in report["links"][2:4]] == [
        (["A", "1/1", "2/1"], ["m > 0"]),
        (["2/1"], ["y > 1", "x \\ne 0"]),
    ]
    assert report["conclusion"] == {"chain": "proved", "breaks": [], "fault": ""}
    run(["check", "a.md"])
    assert "from A, 1/1, 2/1; where m > 0\n" in capsys.readouterr().out


def test_conditions_are_inherited_even_where_their_symbols_are_gone():
    text = "symbol x, y : real\nxy = x :: given\ny = 1 :: from 1; where x \\ne 0\n2y = 2 :: from 2\n3y = 3 :: from 3"
    assert check(text).links[-1].conditions == ("x \\ne 0",)


@pytest.mark.parametrize(
    ("steps", "chain", "breaks"),
    [
        ("x = 1 :: given ;; 2x = 2 :: from 1", "unstated", []),
        ("x = 1 :: given ;; 2x = 2 :: from 1 ;; x = 5 :: skip ;; conclusion : 2", "proved", []),
        ("x = 1 :: given ;; \\sum_{k=1}^\\infty 2^{-k} = x :: from 1 ;; conclusion : 2", "tested", []),
        ("x = 1 :: given ;; conclusion : 1", "broken", ["1/1"]),
        ("x = 1 + 1 = 2 :: given ;; conclusion : 1", "broken", ["1/1"]),
        ("x = 1 :: given ;; y = 2x = 2 :: define ;; 2/2 : from 1 ;; conclusion : 2", "proved", []),
        (
            "x = 1 :: skip ;; y = 2 :: skip by eye; from 1 ;; 2y = 4 :: from 2 ;; conclusion : 3",
            "broken",
            ["1/1", "2/1"],
        ),
        ("x = 1 :: given ;; x = 2 :: from 1 ;; 2x = 4 :: from 2 ;; conclusion : 3", "broken", ["2/1", "3/1"]),
    ],
)
def test_the_chain(steps, chain, breaks):
    conclusion = check("symbol x, y : real\n" + steps.replace(" ;; ", "\n")).conclusion
    assert (conclusion.chain, list(conclusion.breaks)) == (chain, breaks)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("x = q :: identity", "add `symbol q : real`"),
        ("x = 1 :: given ;; y = 2x :: given ;; y = 2 :: from 2", "add `from 1/1`"),
        ("x \\oplus 1 = 2 :: given ;; x = 1 :: from 1", "premise 1/1 cannot be read: cannot read `\\oplus"),
        ("x = 1 :: given ;; x = 1 \\text{ or } x = 2 :: from 1", "rule out this alternative"),
    ],
)
def test_a_reason_names_the_fault_and_its_cure(steps, words):
    link = check("symbol x, y : real\n" + steps.replace(" ;; ", "\n")).links[-1]
    assert link.status == "unchecked"
    assert words in link.detail


def test_declarations_that_agree_are_merged():
    report = check("symbol g : positive [m/s^2]\nsymbol g : 9.81\n2g = 19.62\\ \\mathrm{m/s^2} :: identity")
    assert (report.problems, report.links[0].status) == ((), "proved")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_control_characters_do_not_reach_the_terminal(records, capsys, flags):
    with open("a.md", "w", encoding="utf-8") as file:
        file.write("$$x = \\text{\x1b[2J\x9b1m\x07} \\tag{\x1b]0;t\x07}$$")
    with open("a.claims", "w", encoding="utf-8") as file:
        file.write("@1 : skip \x1b[31m\n\x1b[0m : given\nconclusion : @1")
    assert run(["check", "a.md", *flags]) == 0
    replay([records[2] | {"label": "\x1b[2J\x9b"}], *flags)
    out = capsys.readouterr().out
    assert "2J" in out
    assert not set(out) & set("\x1b\x9b\x07")


@pytest.mark.parametrize(
    ("module", "name"), [("flint", "python-flint"), ("pint", "pint"), ("psutil", "psutil")]
)
def test_a_broken_library_is_named(records, tmp_path, module, name):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / f"{module}.py").write_text("raise OSError('wrong architecture')")
    (tmp_path / "a.claims").write_text("symbol m : positive [kg]\n1 : identity")
    command = [sys.executable, "-m", "alethic_helpers", "check", "a.md"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "broken")}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"needs {name}" in done.stderr
    assert "wrong architecture" in done.stderr
