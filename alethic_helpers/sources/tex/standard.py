"""LaTeX's own mathematical commands, which we pass on by name, and which redefinitions of them to ignore."""

from __future__ import annotations

from alethic_helpers.notation import spellings
from alethic_helpers.notation.spellings import commands
from alethic_helpers.sources.tex.engine import Command, Engine, Meaning, Plain
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.tokens import is_command

KNOWN = (
    spellings.LETTERS
    | spellings.ACCENTS
    | spellings.UPRIGHT
    | spellings.SIZES
    | spellings.THIN_SPACES
    | {name for pair in spellings.ALIASES.items() for name in pair if is_command(name)}
    | commands(
        "sum prod int iint iiint oint lim nabla langle rangle underbrace overbrace overset underset stackrel "
        "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp ln log det max min Re Im "
        "boxed substack pmod bmod sim propto phantom hspace array endarray"
    )
)
ENVIRONMENTS = "equation multline align alignat flalign gather eqnarray"
DISPLAYS = commands(f"{ENVIRONMENTS} displaymath [ ]")
_FONTS = commands(
    "mathbf boldsymbol bm pmb boldmath bf mathrm mathit mathsf mathnormal mathbfit symbf symbfit mathchoice "
    "displaystyle textstyle scriptstyle scriptscriptstyle mbox hbox text textbf ensuremath relax ifmmode else "
    "fi protect underline"
)
_DECORATIONS = spellings.ACCENTS | commands("overline widehat widetilde overrightarrow")


def is_only_typesetting(engine: Engine, name: str, meaning: Meaning | None, *, in_package: bool) -> bool:
    """Whether a new meaning of a standard command changes its looks and nothing else."""
    body = meaning.body if isinstance(meaning, Macro) else ()
    uses_internals = any(isinstance(part, str) and "@" in part for part in body)
    if name.replace("\\end", "\\").rstrip("*") in DISPLAYS:  # only another display makes a difference
        return uses_internals or "$" in body or not isinstance(meaning, Macro | Command)
    if name not in KNOWN:
        return False
    if name in _DECORATIONS and _picks_font(engine, meaning, 5):
        return True
    # A class that builds `\sum` anew from LaTeX's internals still means a sum.
    return in_package and uses_internals


def _picks_font(engine: Engine, meaning: Meaning | None, depth: int) -> bool:
    if isinstance(meaning, Plain):
        return meaning.token in _FONTS
    if not isinstance(meaning, Macro) or not meaning.body or not depth:
        return False
    return all(
        isinstance(part, int)
        or part in _FONTS
        or part in ("{", "}", "$", " ")
        or _picks_font(engine, engine.meanings.get(part), depth - 1)
        for part in meaning.body
    )
