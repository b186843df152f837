"""The `CONCLUSION:` line must say what the displays that the claims name say."""

import pytest

from alethic_helpers.checker.document import check_document

FALL = "$$ F = ma \\tag{1} $$\n\n$$ F = mg \\tag{2} $$\n\n$$ a = g \\tag{3} $$\n\n"
CLAIMS = "symbol F, a : real\nsymbol m, g : positive\n1 : given\n2 : given\n3 : from 1, 2\nconclusion : 3\n"


def conclusion(line):
    return check_document(f"{FALL}CONCLUSION: {line}\n", CLAIMS).conclusion


@pytest.mark.parametrize(
    "line",
    [
        "$a = g$",
        "$g = a$",
        "a = g",
        "$a - g = 0$, for any $m > 0$",
        "$a = F/m = g$",
        "加速度为 $a = g$。",
        "All bodies fall alike.",
    ],
)
def test_a_line_that_the_displays_give_leaves_the_chain_whole(line):
    found = conclusion(line)
    assert (found.chain, found.breaks) == ("proved", ())


@pytest.mark.parametrize(
    "line", ["$a = 2g$", "a = 2g", "$a = -g$", "$a = g$ and $F = 2mg$", "$a < g$", "加速度为 $a = g/2$。"]
)
def test_any_other_formula_breaks_it(line):
    found = conclusion(line)
    assert (found.chain, found.breaks) == ("broken", ("CONCLUSION",))
    assert found.fault
