"""Seeded properties. `ALETHIC_ROUNDS=50 pytest` tries each on fifty times as many cases."""

import os
import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
import sympy

from alethic_helpers.checker.kernel import signs
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import Statement, verify
from alethic_helpers.checker.kernel.terms import TWO, ZERO, Rejected, Term, bind, number, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.search.strategy import search
from alethic_helpers.checker.theories.registry import OPENINGS, TACTICS
from alethic_helpers.checker.trees import parts, replaced
from tests.checks import trees
from tests.checks.support import HOLDS, check, read, scope_of

SEEDS = range(2 * int(os.environ.get("ALETHIC_ROUNDS", "1")))
POSITIVE = Term("lt", ZERO, variable("p"))
SCOPE = scope_of(
    "constant e, i\nsymbol x, y, t : real\nsymbol p, \\gamma, m_0 : positive\nsymbol z : complex\n"
    "symbol n : integer\nfunction f(t) : real"
)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(90):
        yield


def written(rng, depth, dummies=()):
    """A tree of the kind that the reader makes: no product is the first factor of another, for example."""
    if depth == 0:
        names = [variable(name) for name in ("x", "p", "\\gamma", "m_0", "z", *dummies)]
        return rng.choice(
            [*names, number(rng.randint(1, 30)), Term("num", name="2.50"), Term("pi"), Term("i")]
        )
    a, b = written(rng, depth - 1, dummies), written(rng, rng.randrange(depth), dummies)
    dummy = f"#{depth}"
    body = (
        Term("sin", variable(dummy)) * written(rng, depth - 1, (*dummies, dummy))
        if rng.random() < 0.3
        else None
    )
    if body:
        op = rng.choice(["int", "sum", "prod"])
        return bind(op, dummy, body, written(rng, 0), b, hint="ksuvw"[depth])
    function = rng.choice(
        ["sqrt", "exp", "ln", "abs", "sin", "tanh", "asin", "atanh", "re", "floor", "fact", "erf"]
    )
    product = Term("mul", *a.args, b) if a.op == "mul" else a * b
    call = Term("call", variable("t") + variable("x"), name="f", orders=(rng.randrange(3),))
    return rng.choice([a + b, a - b, -a, product, a / b, a**b, Term(function, a), Term("max", a, b), call])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tree_prints_and_reads_back_as_itself(seed):
    rng = random.Random(seed)
    for _ in range(300):
        tree = written(rng, rng.randint(1, 4))
        assert read(latex(tree), SCOPE) is tree, latex(tree)


def points_that_meet(facts, rng, count):
    for at in (trees.point(rng) for _ in range(count)):
        with suppress(trees.NoValue):
            if all(trees.holds(fact, at) for fact in facts):
                yield at


@pytest.mark.parametrize("seed", SEEDS)
def test_a_normal_form_keeps_the_value_and_the_signs_are_right(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(700):
        facts, term = (
            [POSITIVE, *(trees.relation(rng, 1) for _ in range(rng.randrange(3)))],
            trees.term(rng, 3),
        )
        try:
            context = Context(trees.SORTS, {}, Ring(20_000)).knowing(*facts)
            form, possible = as_term(context.normal(term)), context.signs(term)
        except Rejected:
            continue
        for at in points_that_meet(facts, rng, 8):
            with suppress(trees.NoValue):
                value = trees.value(term, at)  # it must be defined
                assert trees.holds(Term("eq", term, form), at), (facts, term, at)
                sign = signs.UNREAL if mpmath.im(value) else signs.of_number(mpmath.re(value))
                assert sign & possible, (facts, term, at)
                compared += 1
    assert compared > 500


def proof_of(statement):
    steps = search(statement, TACTICS, OPENINGS, 8000)
    if steps is not None:
        verify(statement, steps)
    return steps


@pytest.mark.parametrize("seed", SEEDS)
def test_what_the_kernel_accepts_holds_where_its_premises_do(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(150):
        premises = [trees.relation(rng, 2) for _ in range(rng.randint(1, 2))]
        change = trees.term(rng, 2)
        sides = (replaced(change, {variable("x"): side}) for side in premises[0].args)
        goal = (
            Term(rng.choice([premises[0].op, "le", "ne"]), *sides)
            if rng.random() < 0.7
            else trees.relation(rng, 2)
        )
        if proof_of(Statement(trees.SORTS, {}, (POSITIVE,), tuple(premises), goal)) is not None:
            for at in points_that_meet([POSITIVE, *premises], rng, 40):
                with suppress(trees.NoValue):
                    assert trees.holds(goal, at), (premises, goal, at)
                    compared += 1
    assert compared > 50


THEOREMS = [
    ("y \\ne 0", "xy = p", "x = \\frac{p}{y}"),
    ("x \\ge 0", "x^2 = p", "x = \\sqrt{p}"),
    ("y \\ne 0", "xy = 2y", "x + 1 = 3"),
    ("y > 0", "x < 1", "xy < y"),
    ("x < 0", "y = \\sqrt{x^2}", "y + x = 0"),
    ("x > 0", "y = \\ln(x^2)", "y = 2\\ln x"),
    ("x > 0", "y > 0", "x + y \\ge 2\\sqrt{xy}"),
    ("x \\ne y", "x^2 = y^2", "x + y = 0"),
    ("x \\ge 0", "y = |x|", "\\sin 2y = 2\\sin x\\cos x"),
]


def slips(statement):
    yield replace(statement, conditions=(POSITIVE,))
    for part in parts(*statement.goal.args):
        for changed in (-part, TWO * part, part * number(Fraction(1, 3))):
            yield replace(statement, goal=replaced(statement.goal, {part: changed}))


@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem[2])
def test_a_proof_is_rejected_once_a_sign_a_factor_or_a_lost_condition_makes_its_statement_false(theorem):
    condition, premise, goal = (read(text, SCOPE) for text in theorem)
    statement, rng = Statement(trees.SORTS, {}, (POSITIVE, condition), (premise,), goal), random.Random(0)
    steps, false = proof_of(statement), 0
    assert steps is not None
    for slip in slips(statement):
        if any(
            not trees.holds(slip.goal, at) for at in points_that_meet([*slip.conditions, premise], rng, 250)
        ):
            false += 1
            with pytest.raises(Rejected):
                verify(slip, steps)
    assert false > 3


# SymPy's printer and algebra are the independent side of the rest.
DECLARATIONS = "constant e\nsymbol a, \\gamma, m_0 : positive\nsymbol x : real\n"
A, GAMMA, M, X = *sympy.symbols("a \\gamma m_0", positive=True), sympy.Symbol("x", real=True)
POINTS = [{A: 1.3, GAMMA: 0.7, M: 2.1, X: 0.9}, {A: 0.4, GAMMA: 1.9, M: 0.6, X: -1.2}]


def expression(rng, depth):
    if depth == 0:
        return rng.choice(
            [
                A,
                GAMMA,
                M,
                X,
                X,
                sympy.pi,
                sympy.Integer(rng.randint(1, 5)),
                sympy.Rational(rng.randint(1, 9), 4),
            ]
        )
    left, right = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda: left + right,
            lambda: left - right,
            lambda: left * right,
            lambda: left * right,
            lambda: left / (right**2 + A),
            lambda: left ** rng.randint(2, 3),
            lambda: left * sympy.sqrt(right**2 + M),
            lambda: left * rng.choice([sympy.sin, sympy.cos, sympy.tanh, sympy.exp])(expression(rng, 0) * X),
            lambda: left + sympy.log(right**2 + GAMMA),
        ]
    )()


def typeset(value, rng):
    return sympy.latex(
        value, mul_symbol=rng.choice([None, None, "dot"]), ln_notation=True, fold_short_frac=False
    )


def differs(first, second):
    return any(abs((first - second).evalf(30, subs=point)) > 1e-12 for point in POINTS)


def statuses(pairs, rng):
    lines = [f"{typeset(left, rng)} = {typeset(right, rng)} :: identity" for left, right in pairs]
    return check(DECLARATIONS + "\n".join(lines)).links


def test_a_true_identity_is_never_refuted():
    rng = random.Random(7)
    values = [expression(rng, 3) for _ in range(40)]
    links = statuses(
        [(value, rng.choice([sympy.expand, sympy.together, sympy.expand_trig])(value)) for value in values],
        rng,
    )
    assert [link.formula for link in links if link.status == "refuted"] == []
    assert sum(link.status in HOLDS for link in links) >= 38


def slip(value, rng):
    part = rng.choice([node for node in sympy.preorder_traversal(value) if not node.is_Rational] or [value])
    return value.xreplace({part: rng.choice([-part, 2 * part, part / 3, part**2])})


def test_a_changed_sign_factor_or_exponent_never_passes():
    rng = random.Random(11)
    values = [expression(rng, 3) for _ in range(70)]
    pairs = [(value, slip(sympy.together(value), rng)) for value in values]
    pairs = [(a, b) for a, b in pairs if not b.has(sympy.zoo, sympy.nan, sympy.I) and differs(a, b)]
    links = statuses(pairs, rng)
    assert len(links) == len(pairs) > 40
    assert [link.formula for link in links if link.status in HOLDS] == []
    assert sum(link.status == "refuted" for link in links) >= 0.9 * len(links)
