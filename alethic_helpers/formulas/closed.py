"""Which terms can be computed. One with an operation that is not listed here has no closed form."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import INFINITY, Term

# By operation, its name in NumPy or SciPy, and in SymPy.
FUNCTIONS = {
    **{
        name: (f"np.{name}", f"sp.{name}")
        for name in ("sqrt", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "floor")
    },
    **{
        f"a{name}": (f"np.arc{name}", f"sp.a{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "ln": ("np.log", "sp.log"),
    "abs": ("np.abs", "sp.Abs"),
    "conj": ("np.conj", "sp.conjugate"),
    "re": ("np.real", "sp.re"),
    "im": ("np.imag", "sp.im"),
    "arg": ("np.angle", "sp.arg"),
    "ceil": ("np.ceil", "sp.ceiling"),
    "max": ("np.maximum", "sp.Max"),
    "min": ("np.minimum", "sp.Min"),
    "erf": ("special.erf", "sp.erf"),
    "erfc": ("special.erfc", "sp.erfc"),
    "gamma": ("special.gamma", "sp.gamma"),
    "zeta": ("special.zeta", "sp.zeta"),
    "binom": ("special.binom", "sp.binomial"),
    "fact": ("special.factorial", "sp.factorial"),
}
RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}
REPEATED = ("int", "sum", "prod")
ORDERS = ("eq", "ne", "lt", "le")
_ARITHMETIC = (
    "num",
    "var",
    "bound",
    "pi",
    "e",
    "i",
    "add",
    "mul",
    "neg",
    "div",
    "pow",
    "root",
    "group",
    "acoth",
)


def is_closed(term: Term) -> bool:
    """An integral counts, as a routine gives its value. An infinite sum or a limit does not."""
    op, args = term.op, term.args
    if op == "cases":
        return all(map(is_closed, args[::2])) and all(map(is_test, args[1::2]))
    if op == "int":
        args = (args[0], *(end for end in args[1:] if end not in (INFINITY, -INFINITY)))
    is_known = op in _ARITHMETIC or op in FUNCTIONS or op in RECIPROCALS or op in REPEATED
    return is_known and all(map(is_closed, args))


def is_test(term: Term) -> bool:
    if term.op in ("and", "or"):
        return all(map(is_test, term.args))
    return term.op in ORDERS and all(map(is_closed, term.args))
