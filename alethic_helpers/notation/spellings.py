"""The many ways to write one piece of LaTeX, and which commands only change how it looks."""

from __future__ import annotations


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _aliases(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
LETTERS = commands(f"{_GREEK} {_CAPITALS} epsilon phi vartheta varrho varkappa ell hbar Upsilon")

ALIASES = _aliases(
    {
        "\\le": "\\leq \\leqslant \\leqq ≤ ⩽ <=",
        "\\ge": "\\geq \\geqslant \\geqq ≥ ⩾ >=",
        "\\ne": "\\neq ≠",
        "<": "\\lt ＜",
        ">": "\\gt ＞",
        "=": "＝",
        ":=": "\\coloneqq \\coloneq \\triangleq ≔",
        "=:": "\\eqqcolon",
        "\\approx": "≈ \\thickapprox \\approxeq",
        "\\simeq": "≃",
        "\\equiv": "≡",
        "\\ll": "≪",
        "\\gg": "≫",
        "\\to": "\\rightarrow \\longrightarrow → ->",
        "\\Rightarrow": "\\implies \\Longrightarrow ⇒ ⟹",
        "\\Leftarrow": "\\impliedby \\Longleftarrow",
        "\\iff": "\\Leftrightarrow \\Longleftrightarrow ⇔ ⟺",
        "\\frac": "\\dfrac \\tfrac \\cfrac",
        "\\binom": "\\dbinom \\tbinom",
        "\\dots": "\\cdots \\ldots \\dotsb \\dotsc \\dotsm … ⋯ ...",
        "\\cdot": "· ⋅ \\cdotp",
        "\\times": "×",
        "\\pm": "±",
        "\\mp": "∓",
        "\\infty": "∞",
        "\\partial": "∂",
        "\\hbar": "ħ ℏ \\hslash",
        "\\in": "∈",
        "\\notin": "∉",
        "\\subset": "⊂",
        "\\parallel": "∥",
        "\\perp": "⊥ \\bot",
        "\\cong": "≅ ≌",
        "\\sim": "∼ ∽ \\backsim",
        "\\mid": "∣",
        "\\nmid": "∤",
        "\\angle": "∠",
        "\\triangle": "△ \\bigtriangleup \\vartriangle",
        "\\therefore": "∴",
        "\\because": "∵",
        "\\dagger": "\\dag †",
        "\\hat": "\\widehat",
        "\\tilde": "\\widetilde",
        "\\bar": "\\overline",
        "\\vec": "\\overrightarrow",
        "\\mathbf": "\\boldsymbol \\bm \\pmb \\bold",
        "\\quad": "\\qquad",
        "\\\\": "\\cr \\newline",
        "*": "\\ast",
        "-": "− –",
        "+": "＋",
        ",": "， 、",
        ";": "；",
        ":": "： \\colon",
        ".": "． 。",
        "(": "（ \\lparen",
        ")": "） \\rparen",
        "[": "\\lbrack",
        "]": "\\rbrack",
        "\\{": "\\lbrace",
        "\\}": "\\rbrace",
        "|": "\\vert \\lvert \\rvert",
        "\\|": "\\Vert \\lVert \\rVert",
        "'": "′ ’",
    }
)
ALIASES |= {chr(0x3B1 + offset): "\\" + name for offset, name in enumerate(_GREEK.split())}
ALIASES |= {letter: "\\" + name for letter, name in zip("ΓΔΘΛΞΠΣΦΨΩ", _CAPITALS.split(), strict=True)}

THIN_SPACES = commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
INVISIBLE = commands(
    "! displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak mathstrut strut "
    "qed qedhere blacksquare checkmark hfill"
)
SIZES = commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
DROPPED_WITH_ARGUMENT = commands("label hspace vspace phantom hphantom vphantom color")
WRAPPERS = commands("boxed mathop mathrel mathbin mathord smash mathit ensuremath")
UPRIGHT = commands("text textrm textnormal textup textit textbf mathrm operatorname mbox")
ACCENTS = commands(
    "hat tilde bar vec dot ddot dddot check breve mathbf mathcal mathbb mathscr mathsf mathfrak"
)
FUNCTION_NAMES = commands(
    "sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan arccot arsinh arcosh artanh "
    "arcsinh arccosh arctanh exp ln log lg erf erfc sgn sign Re Im arg max min gcd lcm det tr Tr lim"
)
# These environments only arrange rows. Any other one (cases, a matrix) is part of an expression.
_LAYOUTS = (
    "equation align alignat flalign gather multline eqnarray displaymath aligned alignedat split gathered"
)
LAYOUTS = frozenset(_LAYOUTS.split())
