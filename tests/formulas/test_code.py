"""The conclusion as Python, and as a notebook."""

import ast
import inspect
import json
import math
import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from alethic_helpers.checker.kernel.terms import Term, variable
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.numeric.values import Undecided, Undefined, ball, exact, precision
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.errors import AlethicError
from alethic_helpers.formulas import cells, functions
from alethic_helpers.formulas.closed import is_closed
from alethic_helpers.formulas.python_names import python_names
from alethic_helpers.reports.export import export
from tests.formulas.support import FALL, FALL_CLAIMS, FALL_PLOT, displays, module_of, page_of, run, sheet_of
from tests.support.play import call

ROOT = Path(__file__).parents[2]
CORPUS = sorted(
    [*ROOT.glob("tests/checks/corpus/**/solution.claims"), *ROOT.glob("examples/*/solution.claims")]
)
REAL = "symbol x, y, a, b, c : real\nsymbol n : integer\n"
pytestmark = pytest.mark.usefixtures("project")


def functions_of(claims, *formulas):
    sheet = sheet_of(displays(*formulas), claims)
    source, names = module_of(sheet.formulas(list(sheet.library.links)))
    scope = run(source)
    return {name: scope[name] for name in names}


def checkers_value(sheet, formula, point):
    """Of the side as the checker read it, in SI: none of the export's own steps is taken."""
    link = sheet.library.links[formula.key]
    written = (sheet.library.readable(link) or sheet.library.read(replace(link, left=link.right))).written
    sides = [side for relation in written for side in relation.args]
    side = next(side for side in sides if sheet.symbols.plain(side) is formula.value)
    sizes = {one.name: one.size if formula.needs_si else 1 for one in formula.symbols}

    def lookup(term, _):
        name = sheet.symbols.plain(term).name
        if name not in point:  # the z of p(z)
            return ball(1)
        return ball(exact(Fraction(point[name] * sizes[name])))

    with precision(200):
        found = complex(ball(Evaluator(lookup, Budget(10**6)).value(in_si(side))))
    return found / (formula.head.size if formula.needs_si else 1)


def passes_ruff(*paths):
    for options in ([], ["--select", "E4,E7,E9,F,I,B"]):
        done = subprocess.run(
            [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", *options, *paths],
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout


def test_every_formula_of_the_corpus_agrees_with_the_checker_and_passes_ruff(project):
    """Every display, and so every conclusion."""
    chance, compared, conclusions = random.Random(1), 0, 0
    for path in CORPUS:
        sheet = sheet_of(
            path.with_suffix(".md").read_text(encoding="utf-8"), path.read_text(encoding="utf-8")
        )
        own = sheet.formulas(sheet.conclusion)
        formulas = list(dict.fromkeys(own + sheet.formulas(list(sheet.library.links))))
        source, names = module_of(formulas)
        (project / f"{path.parent.name.replace('-', '_')}.py").write_text(source, encoding="utf-8")
        scope = run(source)
        for name, formula in zip(names, formulas, strict=True):
            keywords, agreed = python_names(one.name for one in formula.symbols), 0
            for _ in range(60):
                point = {
                    one.name: float(chance.randint(2, 6))
                    if "integer" in one.kind
                    else chance.uniform(0.2, 3) / one.size * (-1 if "negative" in one.kind.split() else 1)
                    for one in formula.symbols
                }
                try:
                    wanted = checkers_value(sheet, formula, point)
                except (Undefined, Undecided):
                    continue
                with np.errstate(all="ignore"):
                    found = scope[name](**{keywords[one]: np.full(2, value) for one, value in point.items()})
                if formula.is_real and np.isnan(found).all():  # a root of a negative number
                    continue
                assert found == pytest.approx(wanted, rel=1e-7, abs=0 if abs(wanted) > 1e-45 else 1e-12), (
                    path,
                    name,
                )
                if (agreed := agreed + 1) == 3:
                    break
            assert agreed, (path, name)
        compared, conclusions = compared + len(formulas), conclusions + len(own)
        if formulas:
            sympy = cells.sympy_cell(formulas, names)
            run("\n".join([*functions.preamble([sympy])[0], "display = lambda *_: None", sympy]))
    assert compared > 250 and conclusions > 70
    passes_ruff(project)


@pytest.mark.parametrize(
    "formula",
    [
        r"\cot x + \sec x + \csc x + \coth x + \operatorname{sech} x + \tanh x",
        r"\arcsin\frac{x}{4} + \arccos\frac{x}{4} + \arctan x + \operatorname{arsinh} x",
        r"\sqrt[3]{-x} + \sqrt[5]{-x} + \sqrt[4]{x} + x^{-2} + 2^{-x} + (-1)^n + 10^{-3}",
        r"\lfloor x \rfloor + \lceil x \rceil + \max(x, 2) + \min(x, 2) + |1 - x|",
        r"n! + \binom{n}{2} + \Gamma(x) + \zeta(x + 1) + \operatorname{erf}(x) + \log_2 x",
        r"\begin{cases} x & x < 2 \\ x^2 & x \ge 2 \end{cases}",
        r"\sum_{k=1}^{n} \prod_{j=1}^{k} \frac{x}{j}",
        r"\int_0^\infty e^{-x s^2}\,ds + \int_0^x \int_0^s u\,du\,ds",
        r"\sqrt{-x} + \ln(-x) + e^{ix} + (-x)^{1/3} + \operatorname{Re}(ix + 1) + \arg(1 + ix)",
        r"x - (n - x) - \frac{x}{n/x} - (-x)^2 - x^{n^2}/1000",
    ],
)
def test_each_operation_in_numpy_and_in_sympy(formula):
    sheet = sheet_of(displays(f"y = {formula}"), REAL + "constant e, i")
    (one,) = sheet.formulas(["0"])
    source, names = module_of([one])
    points = [{name: {"x": x, "n": 3}[name] for name in one.value.free} for x in (1.3, 2.6)]
    wanted = [checkers_value(sheet, one, point) for point in points]
    assert run(source)["y"](
        **{name: [point[name] for point in points] for name in points[0]}
    ) == pytest.approx(wanted)
    scope = run("import sympy as sp\ndisplay = lambda *_: None\n" + cells.sympy_cell([one], names))
    symbolic = scope["y_equation"].rhs.subs({scope[name]: value for name, value in points[0].items()})
    assert complex(symbolic.doit().evalf()) == pytest.approx(wanted[0])


def test_a_function_is_named_for_its_left_side_and_declared_values_are_defaults():
    claims = "symbol v : positive [m/s]\nsymbol G : 6.674e-11 [m^3/(kg*s^2)]\nsymbol M : positive [kg]\nsymbol R : positive [km]"
    (v,) = functions_of(claims, r"v = \sqrt{2GM/R} \approx 11.2\ \mathrm{km/s}").values()
    assert str(inspect.signature(v)) == "(*, G=6.674e-11, M, R)" and v.__name__ == "v"
    assert v(M=5.972e24, R=np.array([6371, 4 * 6371])) == pytest.approx([11186, 5593], rel=1e-3)


def test_units_are_the_declared_ones_unless_the_numbers_hold_them():
    claims = "symbol E : positive [eV]\nsymbol \\lambda : positive [nm]\nsymbol h : 6.626e-34 [J*s]\nsymbol c : 2.998e8 [m/s]\n"
    for formula in (
        r"E = \frac{hc}{\lambda}",
        r"E = \frac{1240}{\lambda}",
        r"E = \frac{0.5 \cdot 2hc}{\lambda}",
    ):
        assert functions_of(claims, formula)["E"](lambda_=620) == pytest.approx(2, rel=1e-3)
    assert functions_of(REAL + "symbol \\theta : real [deg]", r"y = \sin\theta")["y"](
        theta=30
    ) == pytest.approx(0.5)


def test_whole_numbers_do_not_overflow():
    assert functions_of(REAL, "y = n^{30} + n^{-1}")["y"](n=np.array([10])) == pytest.approx(1e30)


def test_signs_approximations_and_rows():
    found = functions_of(
        REAL,
        r"x = -b \pm \sqrt{c}",
        r"y = \sin a \approx a",
        r"\begin{aligned} c &= (a+1)^2 \\ &= a^2 + 2a + 1 \end{aligned}",
    )
    assert list(found) == ["x_plus", "x_minus", "y", "y_approx", "c"]
    assert (found["x_plus"](b=1, c=4), found["x_minus"](b=1, c=4), found["c"](a=2)) == (1, -3, 9)


def test_any_name_becomes_a_legal_one_of_its_own():
    names = [
        r"\lambda",
        "lambda",
        "x'",
        "x_{prime}",
        "np",
        r"\text{);import os#}",
        "2",
        "ﬁ",
        "fi",
        "v_{末}",
        "",
        "²",
        "float",
    ]
    found = python_names(names)
    assert (found[r"\lambda"], found["v_{末}"]) == ("lambda_", "v_末")
    parsed = ast.parse(f"def f({', '.join(found.values())}): pass").body[0].args.args
    assert len({argument.arg for argument in parsed} - {"np", "float"}) == len(names)


def test_an_operation_that_is_not_known_has_no_closed_form():
    assert is_closed(Term("sin", variable("x"))) and not is_closed(Term("sin", Term("bessel", variable("x"))))


@pytest.mark.parametrize("ending", [".py", ".ipynb"])
@pytest.mark.parametrize(
    ("formula", "claims"),
    [
        ("(a+b)^2 = a^2 + 2ab + b^2", REAL),
        ("x < a", REAL),
        (r"x = \cos x", REAL),
        (r"y = \sum_{k=1}^{\infty} x^k", REAL),
        (r"H = \frac{p^2}{2}", "operator H, p\n"),
        ("y = undeclared", REAL),
    ],
)
def test_no_closed_form_gives_a_message_and_no_file(project, formula, claims, ending):
    with pytest.raises(AlethicError, match="no closed form"):
        export(page_of(displays(formula), claims + "conclusion : 1"), project / f"out{ending}")
    assert not list(project.iterdir())


def test_without_claims_it_says_what_is_needed(project):
    (project / "fall.md").write_text(FALL)
    code, printed = call("export", "fall.md", "-o", "fall.py")
    assert code == 2 and "no claims file" in printed


def test_the_conclusion_line_stands_in_for_one_of_the_claims(project):
    text = displays("y = 2x", r"y = \frac{x}{a}", "b = 3a") + "\n\nCONCLUSION: $y = x/a$, and $b = 4a$."
    export(page_of(text, REAL), project / "out.py")
    scope = run((project / "out.py").read_text(encoding="utf-8"))
    assert scope["y"](x=1, a=4) == 0.25 and "b" not in scope


def test_the_file_stands_alone_and_says_what_it_rests_on(project):
    (project / "fall.md").write_text(FALL)
    (project / "fall.claims").write_text(FALL_CLAIMS.replace("conclusion : 3", "conclusion : 1, 3"))
    code, printed = call("export", "fall.md", "-o", "fall.py")
    assert (
        code == 0
        and "equation (1) has no closed form" in printed
        and "chain to the conclusion is broken" in printed
    )
    source = (project / "fall.py").read_text(encoding="utf-8")
    assert [ast.unparse(one) for one in ast.parse(source).body if "Import" in type(one).__name__] == [
        "import numpy as np"
    ]
    v = run(source)["v"]
    assert v(m=2, b=1, t=2) == pytest.approx(19.62 * (1 - math.exp(-1)))
    for part in (
        r"v(t) = \frac{mg}{b}",
        "b: [kg/s]",
        "[m/s]",
        r"t \ge 0",
        "Chain broken",
        "equation (3), is proved",
    ):
        assert part in v.__doc__


@pytest.mark.parametrize(
    "words", ['"""\nopen("made", "w")\n"""', "\\", ">>> open('made', 'w')", "\x00\u2028\u202e'''\r"]
)
def test_nothing_gets_out_of_a_docstring(words):
    (statement,) = ast.parse(functions.docstring([words, f"x {words}"])).body
    assert isinstance(statement.value, ast.Constant) and ">>>" not in statement.value.value


def test_a_notebook_validates_and_runs_and_its_text_stays_text(project):
    name = r'''q_{\text{"""+open("made","w")+"""}}'''
    text = (
        FALL
        + f"\n<script>alert(1)</script> [a](javascript:alert(1)) $a<b>c$\n\n$$ {name} = \\frac{{l}}{{t - 2l}} \\tag{{5}} $$\n"
    )
    claims = (
        FALL_CLAIMS
        + FALL_PLOT
        + f"symbol {name}, l : real\nconclusion : 5\nplot 5 : t from 0 to 8; l = 1, 2\n"
    )
    export(page_of(text, claims), project / "fall.ipynb")
    notebook = nbformat.read(project / "fall.ipynb", 4)
    nbformat.validate(notebook)
    passes_ruff("fall.ipynb")
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert (
        r"\frac{mg}{b}" in prose
        and r"\<script\>" in prose
        and r"\](javascript" in prose
        and "<b" not in prose
    )

    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "print(v(m=2, b=1, t=2), v_equation.rhs.subs({m: 2, b: 1, t: 2, g: 9.81}).n())"
        )
    )
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    assert list(map(float, outputs[-1].text.split())) == pytest.approx([19.62 * (1 - math.exp(-1))] * 2)
    assert not (project / "made").exists()


def test_the_notebooks_of_the_examples_validate(project):
    for name in ("barometric-textbook", "oscillator"):
        texts = (
            ROOT.joinpath("examples", name, file).read_text(encoding="utf-8")
            for file in ("solution.md", "solution.claims")
        )
        export(page_of(*texts), project / f"{name}.ipynb")
        nbformat.validate(json.loads((project / f"{name}.ipynb").read_bytes()))
    passes_ruff(project)


def test_an_integral_that_runs_backwards_changes_its_sign():
    (y,) = functions_of(REAL + "1 : given", "y = \\int_a^b x\\,dx").values()
    assert y(a=np.array([0, 2]), b=np.array([2, 0])) == pytest.approx([2, -2])
