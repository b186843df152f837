"""Each rule of the kernel: what it accepts, and what it must not. Between them these reach every branch."""

from fractions import Fraction

import pytest

from alethic_helpers.checker.kernel.context import Context, Needs
from alethic_helpers.checker.kernel.polynomials import Ring, constant
from alethic_helpers.checker.kernel.proofs import Statement, Step, verify
from alethic_helpers.checker.kernel.terms import (
    FALSE,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Rejected,
    Term,
    bind,
    number,
    variable,
)
from tests.checks.support import read, scope_of

SORTS = dict.fromkeys("xyatuw", "real") | {
    "z": "complex",
    "n": "integer",
    "m": "integer",
    "A": "operator",
    "B": "operator",
}
KINDS = {"f": "real", "g": "positive", "h": "complex", "s": "integer"}
SCOPE = scope_of(
    "constant e, i\nsymbol x, y, a, t, u, w : real\nsymbol z : complex\nsymbol n, m : integer\noperator A, B\n"
    "function f(x) : real\nfunction g(x) : positive\nfunction h(x) : complex\nfunction s(x) : integer"
)
X = variable("x")


def t(text):
    return text if isinstance(text, Term) else read(text, SCOPE)


def step(rule, *terms, cases=()):
    return Step(rule, tuple(map(t, terms)), cases)


def listed(*terms, op="list"):
    return Term(op, *map(t, terms))


def general(names, relation, *guards):
    return Term("all", listed(*names), listed(*guards, op="and"), t(relation))


def instance(premise, values, by="", direction=()):
    return step("instance", premise, listed(*values), listed(*by), listed(*direction))


def fun(text, name="x"):
    return bind("fun", name, t(text))


def prove(premises, goal, *steps):
    premises = filter(None, premises.split(";")) if isinstance(premises, str) else premises
    verify(Statement(SORTS, KINDS, (), tuple(map(t, premises)), t(goal)), steps)


def rows(text):
    return [pytest.param(*row.split(" |- "), id=row.strip()) for row in text.strip("\n").splitlines()]


# Each holds by its normal form and its signs alone.
PLAIN = r"""
 |- (x + y)^2 = x^2 + 2xy + y^2
 |- 0.25 + 2^{-2} = \frac12
x \ne y |- \frac{x^2 - y^2}{x - y} = x + y
xy \ne 0 |- \frac{x}{xy} = \frac1y
x \ne 0 |- \frac{1}{-x^2} < 0
x > 0 |- \frac{1}{(\sqrt{x})^{3}} = x^{-3/2}
x > 0 |- \frac{1}{\sqrt{x}} \cdot x = \sqrt{x}
x < 0 |- \sqrt{x^2} = -x
x < 0 |- \sqrt{x} = i\sqrt{-x}
x < 0; y = 0 |- \sqrt{x + y - y} = i\sqrt{-x}
 |- \sqrt{x^2} = |x|
 |- \sqrt{2x^2 - x^2} = |x|
 |- \sqrt{z + z} = \sqrt2\sqrt{z}
 |- \sqrt{x - x} = 0
 |- \sqrt{1018081} = 1009
 |- \sqrt{2018}^2 = 2018
 |- \sqrt{e^{2x}} = e^x
 |- \sqrt{e^{z}}^2 = e^z
 |- e^{x/2} + x^2 - x^2 > 0
 |- e^{z/2} + z - z \ne 0
x \ge 0 |- \sqrt[3]{x^3} = x
x > 0; y > 0 |- \ln(xy^2) = \ln x + 2\ln y
 |- \ln e^x = x
 |- \ln(-1) = i\pi
x - 1 > 0; x > 0 |- \ln x > 0
x > 0 |- e^{2\ln x} = x^2
x > 0 |- x^y > 0
x > 0 |- x^y x^a = x^{y + a}
x \ne 0 |- x^n \ne 0
 |- \sin^2 x + \cos^2 x = 1
 |- \cosh^2 z - \sinh^2 z = 1
 |- \sin\frac\pi6 = \frac12
 |- (e^{i\pi/5})^5 = -1
 |- \cos(2\pi n) = 1
x \ne 0; \cos x \ne 0; \sin x \ne 0 |- \tan x\cot x = \sec x\cos x\csc x\sin x
\sinh x \ne 0 |- \tanh x\coth x = \operatorname{sech} x\cosh x\operatorname{csch} x\sinh x
|x| \le 1; 1 - x^2 \ge 0 |- \sin(\arcsin x) = \cos(\arccos x)
|x| \le 1 |- \arccos x \ge 0
x > 0 |- \arctan x > 0
x \ge 1; x + \sqrt{x^2 - 1} \ne 0 |- \operatorname{arcosh} x = \ln(x + \sqrt{x^2 - 1})
x + \sqrt{x^2 + 1} \ne 0 |- \operatorname{arsinh} x = \ln(x + \sqrt{x^2 + 1})
 |- \coth^{-1} 2 = \frac12\ln 3
 |- |z|^2 = z z^*
 |- |2z| = 2|z|
z \ne 0 |- |1/z| \cdot |z| = 1
 |- |x - x| = 0
x \le 0 |- |x| = -x
 |- |e^{ix}| = 1
 |- \operatorname{Re} z + i\operatorname{Im} z = z
 |- \operatorname{Re} z \le \operatorname{Re} z
z \ne 0 |- (1/z)^* z^* = 1
 |- (z^*)^* = z
 |- (z^2 + 2^z)^* = (z^*)^2 + 2^{z^*}
 |- (h'(x))^* = \frac{d}{dx}(h(x))^*
 |- \left(\frac{d}{dx}(zx)\right)^* = z^*
x > 0 |- \operatorname{sgn} x = 1
x \le y |- \max(x, y) + \min(x, y) = x + y
 |- 4! = 24
n > 0; n + 1 > 0 |- (n + 1)! = (n + 1) n!
n > 0 |- n(n - 1)! = n!
 |- \lfloor x + x\rfloor = \lfloor 2x\rfloor
 |- g(x) > 0
 |- f(x + x) = f(2x)
x > 0 |- \begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases} = x
x < 0 |- \begin{cases} x & 0 < x < 1 \\ 0 & \text{otherwise} \end{cases} = 0
 |- \frac{d}{dx}(x^3\sin x) = 3x^2\sin x + x^3\cos x
 |- \frac{d}{dx}(e^{2x} - \cos x + \sinh x + \cosh x) = 2e^{2x} + \sin x + e^x
x > 0 |- \frac{d}{dx}(\ln x + \sqrt{x} + x^{-2} + \frac1x) = \frac1x + \frac{1}{2\sqrt x} - \frac{2}{x^3} - \frac{1}{x^2}
x > 0 |- \frac{d}{dx}(x^x + \sqrt[3]{x}) = x^x(1 + \ln x) + \frac13 x^{-2/3}
x > 0 |- \frac{d}{dx}|x| = 1
|x| \le 1; 1 - x^2 > 0 |- \frac{d}{dx}(\arcsin x + \arccos x) = 0
 |- \frac{d}{dx}(\arctan x + \operatorname{erf} x) = \frac{1}{1 + x^2} + \frac{2e^{-x^2}}{\sqrt\pi}
x + \sqrt{x^2 + 1} \ne 0 |- \frac{d}{dx}\operatorname{arsinh} x = \frac{1}{\sqrt{1 + x^2}}
x > 1; x^2 > 1; x + \sqrt{x^2 - 1} \ne 0 |- \frac{d}{dx}\operatorname{arcosh} x = \frac{1}{\sqrt{x^2 - 1}}
x^2 < 1; x \ne 1; x \ne -1 |- \frac{d}{dx}\operatorname{artanh} x = \frac{1}{1 - x^2}
 |- \frac{d^2}{dx^2}f(2x) = 4f''(2x)
 |- \frac{d}{dx}(x + y) > 0
 |- \frac{d}{dx}\int_0^{x} f(u)\,du = f(x)
n \ge 0 |- \frac{d}{dx}\sum_{k=1}^{n} kx = \sum_{k=1}^{n} k
 |- \lim_{x\to 2} x^2 = 4
 |- \sum_{k=1}^{3} k = \prod_{k=1}^{3} k
n \ge 0 |- \sum_{k=1}^{n}(2f(k) + 1) = 2\sum_{k=1}^{n} f(k) + n
n \ge 0 |- \prod_{k=1}^{n}(k + k) = \prod_{k=1}^{n} 2k
n \ge 0 |- \sum_{k=0}^{2^n + s(1) - s(1) + \lfloor x\rfloor - \lfloor x\rfloor} 0 \ge 0
 |- \int_0^a (2f(x) + y)\,dx = 2\int_0^a f(x)\,dx + ay
a < 0 |- \int_0^a 1\,dx = a
 |- (A + B)^2 = A^2 + AB + BA + B^2
"""

# Each is false, or undefined, somewhere.
FALSE_ONES = r"""
 |- x = y
 |- \frac{x}{x} = 1
 |- \frac{1}{x - x} = 0
 |- \sqrt{x^2} = x
 |- \sqrt{x}\sqrt{y} = \sqrt{xy}
 |- \sqrt{z^2} = z
x \ne 0 |- \ln x^2 = 2\ln x
 |- \ln e^z = z
 |- \sqrt{e^{2z}} = e^z
 |- z^2 \ge 0
 |- z^* = z
 |- \cos(2\pi x) = 1
 |- \sin(\arcsin x) = x
 |- \sqrt[3]{x} = x^{1/3}
 |- n(n - 1)! = n!
 |- f(z) = f(z)
 |- f(x) > 0
 |- g'(x) > 0
 |- \frac{d}{dx}|x| = \frac{d}{dx}|x|
 |- \frac{d}{dx}\lfloor x\rfloor = 0
 |- \frac{d}{dx}\int_0^1 f(xu)\,du = 0
 |- \int_{-1}^{1}\frac{dx}{x} = \int_{-1}^{1}\frac{dx}{x}
 |- \int_0^\infty x\,dx = \int_0^\infty x\,dx
 |- \sum_{k=1}^{x} k = \sum_{k=1}^{x} k
 |- \sum_{k=1}^{n} 1 = n
 |- \lim_{x\to0}\frac{x}{|x|} = 1
 |- \begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases} = x
x < 0 |- \begin{cases} x & x > 0 \end{cases} = x
 |- \Gamma(x) = 1
 |- AB = BA
 |- A \le B
 |- x \approx x
x < 0; x > 0 |- 0 = 1
m < 0; m + 1 \ge 0; a = 0; y = \sum_{k=0}^{m}\operatorname{erf}\frac1a |- 0 = 1
"""


@pytest.mark.parametrize(("premises", "goal"), rows(PLAIN))
def test_it_holds_with_no_step(premises, goal):
    prove(premises, goal)


@pytest.mark.parametrize(("premises", "goal"), rows(FALSE_ONES))
def test_it_does_not_hold(premises, goal):
    with pytest.raises(Rejected):
        prove(premises, goal)


SQUARE = general("x", "f(x) = x^2")
FROM_ZERO = general("x", "f(x) = x^2", "0 \\le x")
EITHER = listed("x = 1", "x = -1", op="or")
THIRD, NO_THIRD = (Term(op, t("n"), ZERO, t("3")) for op in ("mod", "nmod"))
NARROW = ["-\\pi/2 \\le x", "x \\le \\pi/2"]
ENDLESS = t("\\int_0^\\infty f(x)\\,dx")


def slope_at(point):
    return Term("eq", *(bind("diff", "x", side, t(point), hint="x") for side in SQUARE.args[2].args))


PROOFS = {
    "combine": ("xy = a; y \\ne 0", "x = a/y", step("combine", "x = a/y", "y", "0", "xy = a", "1", "1")),
    "combine with a rest": (
        "",
        "2xy \\le x^2 + y^2",
        step("combine", "2xy \\le x^2 + y^2", "1", "(x - y)^2"),
    ),
    "combine on two sides": (
        "AB = 1",
        "BABA = BA",
        step("combine", "BABA = BA", "1", "0", "AB = 1", "B", "A"),
    ),
    "use": ("x = 2y; x > 0", "f(x) + |x| = f(2y) + 2y", step("use", "x = 2y")),
    "use for signs": ("x = y^2; a > 0", "\\sqrt{ax} \\ge 0", step("use", "x = y^2")),
    "use for a conjugate": ("z = x + iy", "z^* = x - iy", step("use", "z = x + iy")),
    "use an operator": ("A = 2B", "AB = BA", step("use", "A = 2B")),
    "congruence": ("x = y", "f(x) = f(y)", step("congruence", "f(x) = f(y)")),
    "cases": (
        [EITHER],
        "x^2 = 1",
        step("cases", EITHER, "x^2 = 1", cases=((step("use", "x = 1"),), (step("use", "x = -1"),))),
    ),
    "instance": ([SQUARE], "f(3) = 3^2", instance(SQUARE, "3")),
    "instance for whole numbers": (
        [general("n", "f(n) = 0")],
        "f(m) = 0",
        instance(general("n", "f(n) = 0"), "m"),
    ),
    "instance for complex numbers": (
        [general("z", "az = 0")],
        "ai = 0",
        instance(general("z", "az = 0"), "i"),
    ),
    "derivative": ([SQUARE], slope_at("y"), instance(SQUARE, "y", "x", "1")),
    "derivative at an end": ([FROM_ZERO], slope_at("0"), instance(FROM_ZERO, "0", "x", "1")),
    "derivative beside a gap": (
        [general("x", "f(x) = x^2", "a > 0", "x \\ne 0"), "a > 0"],
        slope_at("1"),
        instance(general("x", "f(x) = x^2", "a > 0", "x \\ne 0"), "1", "x", "1"),
    ),
    "integral": (
        "",
        "\\int_0^a 2x\\,dx = a^2 - 0^2",
        step("antiderivative", "\\int_0^a 2x\\,dx", fun("x^2"), cases=((),)),
    ),
    "sum": (
        "n \\ge 0",
        "\\sum_{k=1}^n (2k - 1) = n^2 - (1 - 1)^2",
        step("antiderivative", "\\sum_{k=1}^n (2k - 1)", fun("x^2"), cases=((),)),
    ),
    "what exists": ([Term("defined", ENDLESS)], Term("eq", ENDLESS + ENDLESS, TWO * ENDLESS)),
    "both": ([listed("x > 0", "y > 0", op="and")], listed("xy > 0", "x + y > 0", op="and")),
    "either sign": ("", listed("0 \\le x", "x < 0", op="or"), step("either sign", "x")),
    "power": ("x < y; x \\ge 0; y > 0", "x^2 < y^2", step("power increases", "x < y", "2")),
    "exp": ("x < y", "e^x < e^y", step("exp increases", "x < y")),
    "ln": ("x < y; x > 0; y > 0", "\\ln x < \\ln y", step("ln increases", "x < y")),
    "tangent": ("", "1 + x \\le e^x", step("exp above tangent", "x")),
    "sine": ("0 < x; x < \\pi", "0 < \\sin x", step("sin positive", "x"), step("sin not negative", "x")),
    "bounded": ("", "\\sin x \\le 1", step("sin bounded", "x")),
    "arccos": ("0 \\le x; x \\le \\pi; |\\cos x| \\le 1", "\\arccos(\\cos x) = x", step("acos of cos", "x")),
    "arcsin": ([*NARROW, "|\\sin x| \\le 1"], "\\arcsin(\\sin x) = x", step("asin of sin", "x")),
    "arctan": (
        [*NARROW, "\\cos x \\ne 0", "1 + \\tan^2 x > 0"],
        "\\arctan(\\tan x) = x",
        step("atan of tan", "x"),
    ),
    "cofactor": ("n = 3m", THIRD, step("use", "n = 3m"), step("cofactor", THIRD, "m", "0")),
    "remainder": ("n = 3m + 1", NO_THIRD, step("use", "n = 3m + 1"), step("cofactor", NO_THIRD, "m", "1")),
    "quotient": (
        [THIRD],
        Term("eq", t("n") - ZERO, t("3") * Term("floor", (t("n") - ZERO) / t("3")) + ZERO),
        step("quotient", "n", "0", "3"),
    ),
    "residues": (
        "",
        Term("or", *(Term("mod", t("n"), one, TWO) for one in (ZERO, ONE))),
        step("residues", "n", "2"),
    ),
    "not both": ([THIRD, NO_THIRD], "x = 1", step("not both", "n", "0", "3")),
    "pi": ("", "\\pi < \\frac{355}{113}", step("pi")),
    "last term": (
        "n \\ge 1; n \\ge 0",
        "\\sum_{k=1}^n f(k) = \\sum_{k=1}^{n-1} f(k) + f(n)",
        step("last term", "\\sum_{k=1}^n f(k)"),
    ),
}


@pytest.mark.parametrize("proof", PROOFS.values(), ids=PROOFS)
def test_a_proof_is_accepted_and_needs_its_premises_or_its_steps(proof):
    premises, goal, *steps = proof
    prove(premises, goal, *steps)
    with pytest.raises(Rejected):
        prove("", goal, *steps * bool(premises))


def test_an_impossible_case_needs_no_proof():
    cases = listed("0 = x", "0 \\ne x", op="or")
    steps = (step("combine", "y = 1", "x", "0", "xy = x", "1", "1"),)
    prove(
        "x > 0; xy = x", "y = 1", step("zero or not", "x"), step("cases", cases, "y = 1", cases=((), steps))
    )


ONLY_AT_ZERO = general("x", "f(x) = x^2", Term("ne", ZERO, Term("provided", ONE, t("x = 0"))))
POWERS = ["0 \\le x", "y = 2", "x^y = a", "y = w"]
OF_OPERATORS = bind("int", "x", t("f(x)") * t("A"), ZERO, INFINITY)

FALLACIES = {
    "cancelling what may be zero": (
        "xy = 0",
        "x = 0",
        step("combine", "x = 0", "y", "0", "xy = 0", "1", "1"),
    ),
    "citing what is not known": ("", "x = 0", step("combine", "x = 0", "1", "0", "x = 0", "1", "1")),
    "a wrong combination": ("x = 1", "x = 2", step("combine", "x = 2", "1", "0", "x = 1", "1", "1")),
    "a rest of the wrong sign": ("", "x^2 < 0", step("combine", "x^2 < 0", "1", "-x^2")),
    "an operator for a scale": ("AB = 0", "B = 0", step("combine", "B = 0", "A", "0", "AB = 0", "1", "1")),
    "two functions": ("x = y", "f(x) = g(y)", step("congruence", "f(x) = g(y)")),
    "unequal arguments": ("", "f(x) = f(y)", step("congruence", "f(x) = f(y)")),
    "a missing case": ([EITHER], "x = 1", step("cases", EITHER, "x = 1", cases=((),))),
    "a case left open": ([EITHER], "x = 1", step("cases", EITHER, "x = 1", cases=((), ()))),
    "outside the guard": ([FROM_ZERO], "f(-1) = (-1)^2", instance(FROM_ZERO, ["-1"])),
    "out of the range": ([FROM_ZERO], slope_at("0"), instance(FROM_ZERO, "0", "x", ["-1"])),
    "too fast": ([SQUARE], slope_at("0"), instance(SQUARE, "0", "x", "2")),
    "by another variable": ([SQUARE], slope_at("0"), instance(SQUARE, "0", "y", "1")),
    "a complex value": (
        [general("x", "x^2 \\ge 0")],
        "i^2 \\ge 0",
        instance(general("x", "x^2 \\ge 0"), "i"),
    ),
    "a fraction": ([general("n", "f(n) = 0")], "f(1/2) = 0", instance(general("n", "f(n) = 0"), ["1/2"])),
    "by a whole number": (
        [general("n", "f(n) = 0")],
        "f'(0) = 0",
        instance(general("n", "f(n) = 0"), "0", "n", "1"),
    ),
    "the slope of an order": (
        [general("x", "f(x) > 0")],
        "f'(0) > 0",
        instance(general("x", "f(x) > 0"), "0", "x", "1"),
    ),
    "the slope at one point": (
        [general("x", "f(x) = x^2", "x = 0")],
        slope_at("0"),
        instance(general("x", "f(x) = x^2", "x = 0"), "0", "x", "1"),
    ),
    "a guard that is defined at one point": (
        [ONLY_AT_ZERO],
        slope_at("0"),
        instance(ONLY_AT_ZERO, "0", "x", "1"),
    ),
    "across a pole": (
        "",
        "\\int_{-1}^1 \\frac{dx}{x^2} = -2",
        step("antiderivative", "\\int_{-1}^1 \\frac{dx}{x^2}", fun("-1/x"), cases=((),)),
    ),
    "no integral": ("", "x = 0", step("antiderivative", "x", fun("x"), cases=((),))),
    "no inequality": ("x = y", "e^x = e^y", step("exp increases", "x = y")),
    "squaring a negative": ("x < y", "x^2 < y^2", step("power increases", "x < y", "2")),
    "a cofactor that is not whole": (
        "n = 3x",
        THIRD,
        step("use", "n = 3x"),
        step("cofactor", THIRD, "x", "0"),
    ),
    "a remainder that is too large": (
        "n = 3m + 3",
        NO_THIRD,
        step("use", "n = 3m + 3"),
        step("cofactor", NO_THIRD, "m", "3"),
    ),
    "a remainder of a multiple": (
        "n = 3m + 1",
        THIRD,
        step("use", "n = 3m + 1"),
        step("cofactor", THIRD, "m", "1"),
    ),
    "no congruence": ("", "n = 0", step("cofactor", "n = 0", "m", "0")),
    "residues of a real number": ("", "x = x", step("residues", "x", "2")),
    "residues without end": ("", "x = x", step("residues", "n", "m")),
    "no sum": ("", "x = 0", step("last term", "x")),
    "an operator for a number": ("x = A", "e^x = e", step("use", "x = A")),
    "a power of zero": (POWERS, "0 < x^y", *(step("use", one) for one in POWERS[1:])),
    "an integral of operators": (
        [Term("defined", OF_OPERATORS)],
        Term("eq", OF_OPERATORS * t("B"), t("B") * OF_OPERATORS),
    ),
    "an unknown rule": ("", "x = x", step("trust me")),
    "an unknown variable": ("", Term("eq", variable("v"), variable("v"))),
    "nothing": ("", FALSE),
    "a tower": ("", "9^{9^{9^9}} = 1"),
    "a long word": ("", Term("eq", t("A") ** number(300), ZERO)),
    "much work": ("", "(x + y + a + t + u + w)^{60} = 0"),
}


@pytest.mark.parametrize("fallacy", FALLACIES.values(), ids=FALLACIES)
def test_a_fallacy_is_rejected(fallacy):
    with pytest.raises(Rejected):
        prove(*fallacy)


@pytest.mark.parametrize(
    ("sorts", "kinds"), [({"x": "odd"}, {}), ({"#0": "real"}, {}), ({}, {"f": "operator"})]
)
def test_a_wrong_declaration_is_rejected(sorts, kinds):
    with pytest.raises(Rejected, match="declared wrongly"):
        verify(Statement(sorts, kinds, (), (), t("1 = 1")), ())


@pytest.mark.parametrize(
    "make",
    [
        lambda: Term("div", ONE),
        lambda: Term("num", name="1e9999"),
        lambda: Term("add", *[Term("add", *[ONE] * 300)] * 300),
        lambda: Term("add", *(variable(f"v{at}") for at in range(400))),
        lambda: Term("and", SQUARE),
        lambda: Ring(100).power({}, -1),
    ],
)
def test_a_malformed_term_cannot_be_made(make):
    with pytest.raises(Rejected):
        make()


def test_a_side_condition_is_asked_for_and_never_assumed():
    with pytest.raises(Needs) as error:
        Context(SORTS, KINDS, Ring(1000)).normal(ONE / X)
    assert error.value.relation is Term("ne", ZERO, X)
    assert repr(error.value.relation) == "ne[0, x]"


def test_large_numbers_count_as_work():
    ring = Ring(1000)
    ring.add([constant(Fraction(2) ** 6400)])
    assert ring.work < 900
