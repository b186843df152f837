"""What stands on a plot's axes and in its legend, in Matplotlib's text: no words, so that it suits any language."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from alethic_helpers.formulas.plots import Curve, Plot
from alethic_helpers.formulas.spelling import unit_latex
from alethic_helpers.formulas.symbols import Symbol

# Okabe and Ito's colours, which colour-blind readers can tell apart; then two more.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#6A3D9A", "#8C564B")
Dashes = Literal["-", "--", "-.", ":"]
DASHES: tuple[Dashes, ...] = ("-", "--", "-.", ":")
NEUTRAL = "#333333"
_SHORT = 24  # signs of a formula that a legend can hold
# Matplotlib's own reader of LaTeX knows the second spelling only.
_RESPELT = {
    r"\\(sqrt|math[a-z]+) (\\[a-zA-Z]+|\w)": r"\\\1{\2}",
    r"\\le\b": r"\\leq",
    r"\\ge\b": r"\\geq",
    r"\\[lr]vert": "|",
    r"\\text(?:rm)?\b": r"\\mathrm",
}


@dataclass(frozen=True)
class Look:
    colour: str
    dashes: Dashes
    label: str = ""


@dataclass(frozen=True)
class Labels:
    across: str
    upright: str
    curves: list[Look]
    legend: list[Look]

    def changed(self, change: Callable[[str], str]) -> Labels:
        legend = [replace(entry, label=change(entry.label)) for entry in self.legend]
        return Labels(change(self.across), change(self.upright), self.curves, legend)


def labels_of(plot: Plot, numbers: Mapping[str, str]) -> Labels:
    """`numbers` has the printed number of each formula's display, by its key."""
    formulas, family = plot.formulas, plot.family

    def look(curve: Curve) -> Look:
        at = formulas.index(curve.formula)
        colour = COLOURS[family.index(curve.member)] if curve.member else NEUTRAL if family else COLOURS[at]
        return Look(colour, DASHES[at])

    legend = [Look(COLOURS[at], "-", _math(member.written)) for at, member in enumerate(family)]
    for at, formula in enumerate(formulas if formulas[1:] else ()):
        is_short = len(re.sub(r"\\[a-zA-Z]+", "x", formula.right).replace(" ", "")) <= _SHORT
        name = formula.left + {"plus": "\\ (+)", "minus": "\\ (-)", "": ""}[formula.branch]
        tail = "\\approx\\ldots" if formula.is_approximate else ""
        label = (
            f"{_math(formula.written if is_short else name + tail)}  {numbers.get(formula.key, '')}".strip()
        )
        legend.append(Look(NEUTRAL if family else COLOURS[at], DASHES[at], label))
    heads = {formula.head.name: formula.left for formula in reversed(formulas)}
    upright = _titled(",\\ ".join(reversed(heads.values())), formulas[0].head)
    return Labels(_titled(plot.axis.latex, plot.axis), upright, list(map(look, plot.curves)), legend)


def _titled(name: str, symbol: Symbol) -> str:
    return _math(name) + (f"  ({_math(unit_latex(symbol.unit))})" if symbol.unit else "")


def _math(latex: str) -> str:
    for pattern, spelling in _RESPELT.items():
        latex = re.sub(pattern, spelling, latex)
    return f"${' '.join(latex.replace('$', '').split())}$"
