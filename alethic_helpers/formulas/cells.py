"""The code of a notebook's cells: formulas for SymPy, and plots that run."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence

from alethic_helpers.checker.trees import find
from alethic_helpers.formulas.expressions import for_numpy, for_sympy
from alethic_helpers.formulas.functions import number, signature
from alethic_helpers.formulas.labels import Labels
from alethic_helpers.formulas.plots import Plot
from alethic_helpers.formulas.python_names import python_name, python_names
from alethic_helpers.formulas.sheet import Formula

_ASSUMED = ("positive", "negative", "nonnegative", "nonzero", "real", "integer")


def sympy_cell(formulas: Sequence[Formula], functions: Sequence[str]) -> str:
    """An equation for each function. A symbol gives way to a function of its name."""
    symbols = {symbol.name: symbol for formula in formulas for symbol in (*formula.symbols, formula.head)}
    equations = [f"{name.rstrip('_')}_equation" for name in functions]
    names: dict[str, str] = {}
    lines = []
    for symbol in symbols.values():
        name = python_name(symbol.latex)
        name = python_name(
            f"{name} symbol" if name in functions else name, [*functions, *equations, *names.values()]
        )
        names[symbol.name] = name
        assumed = "".join(f", {word}=True" for word in dict.fromkeys(symbol.kind.split()) if word in _ASSUMED)
        printed = symbol.latex + " " * (
            len(symbol.name) - len(symbol.name.rstrip())
        )  # as the checker tells two apart
        lines.append(f"{name} = sp.Symbol({_string(printed)}{assumed})")
    lines.append("")
    for name, formula in zip(equations, formulas, strict=True):
        lines.append(
            f"{name} = sp.Eq({names[formula.head.name]}, {for_sympy(formula.value, names)}, evaluate=False)"
        )
    return "\n".join([*lines, f"display({', '.join(equations)})"])


def plot_cell(plot: Plot, labels: Labels, count: int) -> str:
    """It stands alone, and binds no name but its own function's."""
    names = python_names([plot.axis.name, *(name for curve in plot.curves for name in curve.values)])
    axis, (low, high) = names[plot.axis.name], plot.ends
    terms = list(dict.fromkeys(curve.term for curve in plot.curves))
    curves = [python_name(f"curve {at}", names.values()) for at in range(1, len(terms) + 1)]
    lines = []
    for name, term in zip(curves, terms, strict=True):
        is_real = not find("i", term)
        value = for_numpy(term, names, is_real)
        keywords = [names[one] for one in names if one in term.free - {plot.axis.name}]
        lines += [
            *signature(name, keywords, [axis]).split("\n"),
            f"    return {value if is_real else f'np.real({value})'}",
            "",
        ]
    if plot.is_discrete:
        grid = f"np.unique(np.linspace(np.ceil({number(low)}), np.floor({number(high)}), 200).round())"
    else:
        spacing = "geomspace" if "x" in plot.logarithmic else "linspace"
        steps = 200 if find(("int", "sum", "prod"), *terms) else 4000
        grid = f"np.{spacing}({number(low)}, {number(high)}, {steps})"
    lines += [f"{axis} = {grid}", "axes = plt.subplots()[1]"]
    bottom, top = plot.window
    if "y" not in plot.logarithmic:
        digits = 3 - math.floor(math.log10(top - bottom))
        bottom, top = round(bottom, digits), round(top, digits)
    for curve, look in zip(plot.curves, labels.curves, strict=True):
        values = "".join(f", {names[name]}={number(value)}" for name, value in curve.values.items())
        lines.append(f"heights = {curves[terms.index(curve.term)]}({axis}{values}) + np.zeros_like({axis})")
        if "y" not in plot.logarithmic:
            far = f"np.abs(heights - {(bottom + top) / 2:.12g}) > {2 * (top - bottom):.4g}"
            lines.append(f"heights[{far}] = np.nan  # a pole is a gap")
        marker = ', marker="o"' * plot.is_discrete
        lines.append(f'axes.plot({axis}, heights, color="{look.colour}", linestyle="{look.dashes}"{marker})')
    for entry in labels.legend:
        lines.append(
            f'axes.plot([], [], color="{entry.colour}", linestyle="{entry.dashes}", label={_string(entry.label)})'
        )
    lines += [f'axes.set_{name}scale("log")' for name in sorted(plot.logarithmic)]
    lines += [
        f"axes.set_ylim({number(bottom)}, {number(top)})",
        f"axes.set_xlabel({_string(labels.across)})",
        f"axes.set_ylabel({_string(labels.upright)})",
        "axes.grid(alpha=0.3)",
        *["axes.legend()"] * bool(labels.legend),
        "plt.show()",
    ]
    body = "\n".join(f"    {line}".rstrip() for line in lines)
    return f'def plot_{count}():\n{body}\n\n\nwith np.errstate(all="ignore"):\n    plot_{count}()'


def _string(text: str) -> str:
    """JSON's strings are Python's too."""
    return json.dumps("".join(filter(str.isprintable, text)), ensure_ascii=False)
