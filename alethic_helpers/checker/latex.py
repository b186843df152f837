"""Prints a term as LaTeX that reads back as the same term. Like the kernel, it needs only the standard library."""

from __future__ import annotations

import re

from alethic_helpers.checker.kernel.proofs import Statement
from alethic_helpers.checker.kernel.terms import BINDERS, Term, opened, variable

_RELATIONS = {
    "eq": "=",
    "ne": "\\ne",
    "lt": "<",
    "le": "\\le",
    "approx": "\\approx",
    "to": "\\to",
    "ll": "\\ll",
}
_TURNED = {"lt": ">", "le": "\\ge"}
_PLAIN = {"pi": "\\pi", "e": "e", "i": "i", "inf": "\\infty", "dots": "\\dots"}
_AROUND = {
    "sqrt": "\\sqrt{%s}",
    "root": "\\sqrt[%(1)s]{%(0)s}",
    "div": "\\frac{%s}{%s}",
    "binom": "\\binom{%s}{%s}",
    "abs": "\\left|%s\\right|",
    "floor": "\\lfloor %s\\rfloor",
    "ceil": "\\lceil %s\\rceil",
    "exp": "e^{%s}",
    "mod": "%s \\equiv %s \\pmod{%s}",
    "nmod": "%s \\not\\equiv %s \\pmod{%s}",
    "defined": "%s \\text{ exists}",
    "primitive": "\\int (%s)\\,d%s",
    "vary": "\\delta(%s)",
    "by": "\\frac{\\partial(%s)}{\\partial(%s)}",
    "functional": "\\frac{\\delta(%s)}{\\delta %s}",
    "bracket": "(%s)",
    "trace": "\\operatorname{tr}(%s)",
    "group": "(%s)",
}
_FUNCTIONS = "sin cos tan cot sec csc sinh cosh tanh coth ln max min arg zeta gcd"
_NAMES = {"asin": "\\arcsin", "acos": "\\arccos", "atan": "\\arctan", "gamma": "\\Gamma", "order": "O"}
_NAMES |= {name: f"\\{name}" for name in _FUNCTIONS.split()}
_WORDS = {"re": "Re", "im": "Im", "sign": "sgn", "asinh": "arsinh", "acosh": "arcosh", "atanh": "artanh"}
_TIGHT = ("var", "pi", "e", "i", "sqrt", "root", "binom", "abs", "floor", "ceil", "unit")
_LOOSE = ("add", "neg", "int", "sum", "prod", "lim", "primitive", "quantity")


def latex(term: Term) -> str:
    op, args = term.op, term.args
    if op in _RELATIONS and len(args) == 2:
        if op in _TURNED and not args[0].free and args[1].free:
            return f"{latex(args[1])} {_TURNED[op]} {latex(args[0])}"
        return f"{latex(args[0])} {_RELATIONS[op]} {latex(args[1])}"
    if op in ("and", "or"):
        parts = [f"({latex(arg)})" if arg.op in ("and", "or", "all") else latex(arg) for arg in args]
        return f" \\text{{ {op} }} ".join(parts) or ("\\text{true}" if op == "and" else "\\text{false}")
    if op in ("implies", "iff"):
        sign = "\\iff" if op == "iff" else "\\Rightarrow"
        return f"({latex(args[0])}) {sign} ({latex(args[1])})"
    if op == "not":
        return f"\\neg({latex(args[0])})"
    if op == "said":
        return f"\\operatorname{{{term.name}}}({_listed(term)})"
    if op == "all":
        guards = f" \\text{{ with }} {latex(args[1])}" if args[1].args else ""
        return f"{latex(args[2])} \\text{{ for all }} {_listed(args[0])}{guards}"
    if op in BINDERS:
        return _binder(term)
    if op in _AROUND and _AROUND[op].count("%") == len(args):
        parts = [latex(arg) for arg in args]
        return _AROUND[op] % ({"0": parts[0], "1": parts[1]} if op == "root" else tuple(parts))
    return _PLAIN.get(op) or _arithmetic(term)


def _listed(term: Term) -> str:
    return ", ".join(map(latex, term.args))


def _factor(term: Term, is_base: bool = False) -> str:
    is_tight = term.op in _TIGHT or (term.op == "num" and "e" not in term.name)
    is_loose = term.op in (*_LOOSE, "mul", "diff") or (is_base and not is_tight)
    return f"({latex(term)})" if is_loose else latex(term)


def _arithmetic(term: Term) -> str:
    op, args = term.op, term.args
    if op == "num":
        digits, _, exponent = term.name.partition("e")
        return f"{digits}\\times 10^{{{exponent}}}" if exponent else digits
    if op in ("var", "unit"):
        return f"\\mathrm{{{term.name}}}" if op == "unit" else shown(term.name)
    if op == "call":
        marks = "'" * term.orders[0] if len(args) == 1 and term.orders[0] < 4 else f"^{{{term.orders}}}"
        return f"{shown(term.name)}{marks if any(term.orders) else ''}({_listed(term)})"
    if op == "add" and args:
        signed = [_signed(arg) for arg in args]
        return signed[0] + "".join(f" {text}" if text[:1] == "-" else f" + {text}" for text in signed[1:])
    if op == "mul" and args:
        return " \\cdot ".join(map(_factor, args))
    if op == "neg":
        return "-" + (latex(args[0]) if args[0].op == "mul" else _factor(args[0]))
    if op in ("pow", "conj", "fact"):
        base = _factor(args[0], is_base=True)
        return base + (f"^{{{latex(args[1])}}}" if op == "pow" else "^{*}" if op == "conj" else "!")
    if op == "quantity" and len(args) == 2:
        return f"{_factor(args[0])}\\,{latex(args[1])}"
    if op == "special":
        return f"\\operatorname{{{term.name}}}({_listed(term)})"
    if op in ("ket", "bra"):
        label = ", ".join(map(latex, args[1:])) or term.name
        return f"|{label}\\rangle" if op == "ket" else f"\\langle {label}|"
    if op == "cases":
        rows = (f"{latex(value)} & {latex(test)}" for value, test in zip(args[::2], args[1::2], strict=False))
        return "\\begin{cases} " + " \\\\ ".join(rows) + " \\end{cases}"
    return (_NAMES.get(op) or f"\\operatorname{{{_WORDS.get(op, op)}}}") + f"({_listed(term)})"


def _signed(term: Term) -> str:
    return latex(term) if term.op in ("neg", "mul") else _factor(term)


def shown(name: str) -> str:
    """Trailing spaces tell apart two meanings of one name, and `#` numbers a dummy variable."""
    return re.sub(r"#\d+$", "", name).strip()


def _binder(term: Term) -> str:
    op, (body, *rest) = term.op, term.args
    taken = set(map(shown, body.free))
    name = shown(term.name) or "\\xi"
    while name in taken:
        name += "'"
    inside, ends = latex(opened(term, variable(name))), [latex(arg) for arg in rest]
    if op == "int":
        return f"\\int_{{{ends[0]}}}^{{{ends[1]}}} ({inside})\\,d{name}"
    if op in ("sum", "prod"):
        return f"\\{op}_{{{name}={ends[0]}}}^{{{ends[1]}}} ({inside})"
    if op == "lim":
        side = {"1": "^{+}", "-1": "^{-}"}.get(ends[1], "")
        return f"\\lim_{{{name} \\to {ends[0]}{side}}} ({inside})"
    if op == "fun":
        return f"{name} \\mapsto {inside}"
    slope = f"\\frac{{d}}{{d{name}}}({inside})"
    return slope if ends[0] == name else f"\\left.{slope}\\right|_{{{name}={ends[0]}}}"


def statement_lines(statement: Statement) -> list[str]:
    """All that was judged: the sorts, the conditions, the premises, and the goal."""
    groups: dict[str, list[str]] = {}
    for name, sort in statement.variables.items():
        groups.setdefault(sort, []).append(shown(name))
    for name, kind in statement.functions.items():
        groups.setdefault(f"smooth {kind} function", []).append(shown(name))
    declared = "; ".join(f"{', '.join(members)}: {sort}" for sort, members in groups.items())
    return [
        *([f"for   {declared}"] if declared else []),
        *([f"where {', '.join(map(latex, statement.conditions))}"] if statement.conditions else []),
        *(f"if    {latex(premise)}" for premise in statement.premises),
        f"then  {latex(statement.goal)}",
    ]
