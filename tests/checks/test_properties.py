"""Seeded properties. SymPy's printer and algebra are the independent side."""

import random

import pytest
import sympy
from alethic_helpers.checks.claims import parse_claims
from alethic_helpers.checks.cursor import Setting
from alethic_helpers.checks.nodes import exact
from alethic_helpers.checks.reader import Reader
from alethic_helpers.checks.scope import Scope

from alethic_helpers.notation.tokens import to_latex, tokenize
from tests.checks.support import HOLDS, check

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


def latex(value, rng):
    return sympy.latex(
        value, mul_symbol=rng.choice([None, None, "dot"]), ln_notation=True, fold_short_frac=False
    )


def differs(first, second):
    return any(abs((first - second).evalf(30, subs=point)) > 1e-12 for point in POINTS)


def statuses(pairs, rng):
    lines = [f"{latex(left, rng)} = {latex(right, rng)} :: identity" for left, right in pairs]
    return check(DECLARATIONS + "\n".join(lines)).links


@pytest.mark.parametrize("seed", range(3))
def test_an_expression_is_read_back_as_itself(seed):
    rng, scope = random.Random(seed), Scope(parse_claims(DECLARATIONS, []).declarations)
    for _ in range(60):
        value = expression(rng, 3)
        tokens = tokenize(latex(value, rng))
        assert tokenize(to_latex(tokens)) == tokens
        read = exact(Reader(tokens, Setting(scope, 1)).whole())
        assert read == value or not differs(read, value), to_latex(tokens)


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
