"""Writes formulas as plain Python functions, which need NumPy and at most SciPy."""

from __future__ import annotations

import ast
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from alethic_helpers.formulas.expressions import for_numpy
from alethic_helpers.formulas.python_names import python_name, python_names
from alethic_helpers.formulas.sheet import Formula
from alethic_helpers.formulas.symbols import Symbol

WIDTH = 88
_HELPERS = {
    "integral": '''def integral(integrand, low, high, *values):
    """By quadrature, for each element of the arrays."""

    def one(low, high, *values):
        def at(x):
            return complex(integrand(np.float64(x), *values))

        # For a complex integrand, SciPy loses the sign of a range that runs backwards.
        value = integrate.quad(at, *sorted((low, high)), epsabs=0, limit=200, complex_func=True)[0]
        return value if low <= high else -value

    found = np.vectorize(one, otypes=[complex])(low, high, *values)
    return found if found.imag.any() else found.real''',
    "repeated": '''def repeated(combine, term, first, last, *values):
    """A sum or a product, for each element of the arrays."""

    def one(first, last, *values):
        return combine([term(k, *values) for k in np.arange(float(first), last + 1)])

    found = np.vectorize(one, otypes=[complex])(first, last, *values)
    return found if found.imag.any() else found.real''',
}


def function_names(formulas: Sequence[Formula], numbers: Mapping[str, str]) -> list[str]:
    """Each is named for its left side. Where two would share a name, the later says how it differs."""
    found: list[str] = []
    for formula in formulas:
        is_long = re.match(r"\\(sum|int|prod)", formula.left)
        left = (
            formula.left.removesuffix(")").rpartition("(")[0] if _shows_arguments(formula) else formula.left
        )
        name = f"{is_long[1] + ' value' if is_long else left} {formula.branch}"
        if python_name(name) in found:
            name += (
                " approx"
                if formula.is_approximate and formula.symbols
                else f" eq {numbers.get(formula.key, '')}"
            )
        found.append(python_name(name, found))
    return found


def _shows_arguments(formula: Formula) -> bool:
    """As in v(t), but not v(0)."""
    return formula.left.endswith(")") and "(" in formula.left[1:] and not formula.head.latex.endswith(")")


def function(name: str, formula: Formula, documentation: Sequence[str]) -> str:
    names = python_names(symbol.name for symbol in formula.symbols)
    lines = [docstring(documentation, "    ")]
    for kind in ("float", "complex"):
        own = [names[one.name] for one in formula.symbols if ("complex" in one.kind) == (kind == "complex")]
        lines += [f"    {one} = np.asarray({one}, dtype={kind})" for one in own]
    for symbol in formula.symbols if formula.needs_si else ():
        if symbol.size != 1:
            lines.append(f"    {names[symbol.name]} = {names[symbol.name]} * {number(symbol.size)}  # to SI")
    value = for_numpy(formula.value, names, formula.is_real)
    if formula.needs_si and formula.head.size != 1:
        value = f"{ast.unparse(ast.parse(f'({value}) / {number(formula.head.size)}'))}  # from SI"
    return "\n".join(
        [signature(name, [_parameter(one, names) for one in formula.symbols]), *lines, f"    return {value}"]
    )


def signature(name: str, keywords: Sequence[str], first: Sequence[str] = ()) -> str:
    parameters = [*first, *(["*", *keywords] if keywords else [])]
    line = f"def {name}({', '.join(parameters)}):"
    return (
        line
        if len(line) <= WIDTH
        else f"def {name}(\n" + "".join(f"    {one},\n" for one in parameters) + "):"
    )


def _parameter(symbol: Symbol, names: Mapping[str, str]) -> str:
    return names[symbol.name] + ("" if symbol.default is None else f"={number(symbol.default)}")


def number(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f'float("{value}")'


def docstring(paragraphs: Iterable[str], indent: str = "") -> str:
    """Each line of a paragraph stays a line. With no `"` and no prompt in it, nothing can end it or run from it."""
    blocks: list[str] = []
    for paragraph in filter(None, paragraphs):
        lines: list[str] = []
        for line in paragraph.split("\n"):
            margin = indent + "    " * line.startswith(" ")
            text = "".join(sign if sign.isprintable() else " " for sign in line).replace('"', "''")
            lines += textwrap.wrap(
                re.sub(">(?=>)", "> ", " ".join(text.split())),
                WIDTH - 4 * (not blocks and not lines),
                initial_indent=margin,
                subsequent_indent=margin + "    " * (margin != indent),
                break_long_words=False,
                break_on_hyphens=False,
            )
        blocks.append("\n".join(lines))
    return f'{indent}r"""' + "\n\n".join(blocks).lstrip() + f'\n{indent}"""'


def preamble(code: Sequence[str]) -> tuple[list[str], list[str]]:
    """The imports and the helpers that some code needs."""
    used = _names_in(code)
    helpers = [source for name, source in _HELPERS.items() if name in used]
    used |= _names_in(helpers)
    usual = {"plt": "import matplotlib.pyplot as plt", "np": "import numpy as np", "sp": "import sympy as sp"}
    imports = [line for name, line in usual.items() if name in used]
    imports += ["from IPython.display import display"] * ("display" in used)
    if scientific := sorted(used & {"integrate", "special"}):
        imports.append(f"from scipy import {', '.join(scientific)}")
    return imports, helpers


def waiver(code: Sequence[str]) -> str:
    """A linter takes l, I and O for digits, but they are the formula's own letters."""
    nodes = [node for source in code for node in ast.walk(ast.parse(source))]
    variables = {node.arg for node in nodes if isinstance(node, ast.arg)} | _names_in(code)
    functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    rules = [rule for rule, names in (("E741", variables), ("E743", functions)) if names & {"l", "I", "O"}]
    return f"# ruff: noqa: {', '.join(rules)}, RUF100\n" if rules else ""


def module(documentation: Sequence[str], functions: Sequence[str]) -> str:
    imports, helpers = preamble(functions)
    opening = "\n\n".join(filter(None, [waiver(functions) + docstring(documentation), "\n".join(imports)]))
    return "\n\n\n".join([opening, *functions, *helpers]) + "\n"


def _names_in(code: Sequence[str]) -> set[str]:
    return {node.id for source in code for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
