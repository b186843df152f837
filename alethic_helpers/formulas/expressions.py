"""Writes a closed term as Python, for NumPy or for SymPy. It is built as a syntax tree, so no text is pasted in."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import ClassVar

from alethic_helpers.checker.kernel.terms import INFINITY, ONE, E, Term, opened, unused, variable
from alethic_helpers.checker.trees import find, rational
from alethic_helpers.formulas.closed import FUNCTIONS, RECIPROCALS, REPEATED
from alethic_helpers.formulas.python_names import python_name

# These leave the real line only if asked to.
_BRANCHED = {"sqrt": "sqrt", "ln": "log", "asin": "arcsin", "acos": "arccos", "atanh": "arctanh"}
_COMPARISONS = {"eq": ast.Eq, "ne": ast.NotEq, "lt": ast.Lt, "le": ast.LtE}


def for_numpy(term: Term, names: Mapping[str, str], is_real: bool) -> str:
    return ast.unparse(_NumPy(dict(names), is_real).of(term))


def for_sympy(term: Term, names: Mapping[str, str]) -> str:
    return ast.unparse(_SymPy(dict(names)).of(term))


def _name(dotted: str) -> ast.expr:
    first, *rest = dotted.split(".")
    start: ast.expr = ast.Name(first)
    return reduce(lambda owner, name: ast.Attribute(owner, name), rest, start)


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(_name(function), list(arguments), [])


def _literal(numeral: str) -> ast.expr:
    if numeral.isdigit() and len(numeral) < 16:
        return ast.Constant(int(numeral))
    return ast.Constant(float(numeral))


class _Writer:
    """What the two share: arithmetic."""

    constants: ClassVar[Mapping[str, str]]

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def of(self, term: Term) -> ast.expr:
        op, args = term.op, term.args
        if op in ("num", "var"):
            return _literal(term.name) if op == "num" else ast.Name(self.names[term.name])
        if op in self.constants:
            return ast.Constant(1j) if self.constants[op] == "1j" else _name(self.constants[op])
        if op == "group":
            return self.of(args[0])
        if op == "neg":
            return ast.UnaryOp(ast.USub(), self.of(args[0]))
        if op in ("add", "mul"):
            return reduce(lambda left, arg: self.joined(op, left, arg), args[1:], self.of(args[0]))
        if op in ("and", "or"):
            sign = ast.BitAnd() if op == "and" else ast.BitOr()
            tests = list(map(self.of, args)) or [ast.Constant(op == "and")]
            return reduce(lambda left, right: ast.BinOp(left, sign, right), tests)
        if op == "pow" and args[0] is E:
            return self.of(Term("exp", args[1]))
        if op in RECIPROCALS:
            return self.of(ONE / Term(RECIPROCALS[op], *args))
        if op == "acoth":
            return self.of(Term("atanh", ONE / args[0]))
        return self.own(term)

    def joined(self, op: str, left: ast.expr, arg: Term) -> ast.expr:
        if op == "add" and arg.op == "neg":
            return ast.BinOp(left, ast.Sub(), self.of(arg.args[0]))
        if op == "mul" and arg.op == "mul":
            return reduce(lambda so_far, factor: self.joined(op, so_far, factor), arg.args, left)
        return ast.BinOp(left, ast.Add() if op == "add" else ast.Mult(), self.of(arg))

    def own(self, term: Term) -> ast.expr:
        raise NotImplementedError

    def body(self, binder: Term) -> tuple[str, Term]:
        """With a name for its variable."""
        dummy = unused(self.names)
        self.names[dummy.name] = python_name(binder.name.partition("#")[0] or "x", self.names.values())
        return dummy.name, opened(binder, dummy)


class _NumPy(_Writer):
    constants: ClassVar = {"pi": "np.pi", "e": "np.e", "i": "1j", "inf": "np.inf"}

    def __init__(self, names: dict[str, str], is_real: bool) -> None:
        super().__init__(names)
        self.is_real = is_real

    def own(self, term: Term) -> ast.expr:
        op, args = term.op, term.args
        if op in REPEATED:
            dummy, body = self.body(term)
            passed = [self.names[name] for name in sorted(body.free - {dummy})]
            parameters = [ast.arg(name) for name in (self.names[dummy], *passed)]
            function = ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), self.of(body))
            given = [function, *map(self.of, args[1:]), *map(ast.Name, passed)]
            return _call("integral", *given) if op == "int" else _call("repeated", _name(f"np.{op}"), *given)
        if op == "root":
            return self.root(*args)
        if op == "pow":
            return self.power(*args)
        if op == "fact":
            return self.of(Term("gamma", args[0] + ONE))
        values = list(map(self.of, args))
        if op == "div":
            return ast.BinOp(values[0], ast.Div(), values[1])
        if op in _COMPARISONS:
            return ast.Compare(values[0], [_COMPARISONS[op]()], [values[1]])
        if op == "cases":
            return _call("np.select", ast.List(values[1::2]), ast.List(values[::2]), _name("np.nan"))
        if not self.is_real and op == "acosh":
            values = [ast.BinOp(values[0], ast.Add(), ast.Constant(0j))]
        is_branched = op in _BRANCHED and not self.is_real
        return _call(f"np.emath.{_BRANCHED[op]}" if is_branched else FUNCTIONS[op][0], *values)

    def power(self, base: Term, exponent: Term) -> ast.expr:
        count, low = rational(exponent), self.of(base)
        if not self.is_real and (count is None or count.denominator > 1):
            return _call("np.emath.power", low, self.of(exponent))
        # Python's own whole numbers grow without limit, and NumPy takes no very large one.
        if not base.free and not (base.op == "pi" or (base.op == "num" and exponent.free)):
            low = (
                ast.Constant(float(base.name))
                if base.op == "num"
                else _call("np.multiply", ast.Constant(1.0), low)
            )
        return ast.BinOp(low, ast.Pow(), self.of(exponent))

    def root(self, value: Term, index: Term) -> ast.expr:
        count = rational(index)
        if count == 3 and self.is_real:
            return _call("np.cbrt", self.of(value))
        if count is not None and count % 2 == 1 and self.is_real:
            return self.of(Term("sign", value) * Term("abs", value) ** (ONE / index))
        return self.power(value, ONE / index)


class _SymPy(_Writer):
    constants: ClassVar = {"pi": "sp.pi", "e": "sp.E", "i": "sp.I", "inf": "sp.oo"}

    def of(self, term: Term) -> ast.expr:
        is_dummy = term.op == "var" and term.name.startswith("#")
        return _call("sp.Symbol", ast.Constant(self.names[term.name])) if is_dummy else super().of(term)

    def own(self, term: Term) -> ast.expr:
        op, args = term.op, term.args
        if op in REPEATED:
            dummy, body = self.body(term)
            whole = {"int": "sp.Integral", "sum": "sp.Sum", "prod": "sp.Product"}[op]
            return _call(whole, self.of(body), ast.Tuple(list(map(self.of, (variable(dummy), *args[1:])))))
        values = list(map(self.of, args))
        if op in ("div", "pow"):
            # Between plain numbers, Python would work in floats.
            if all(_is_plain(arg) for arg in args):
                values[0] = _call("sp.S", values[0])
            return ast.BinOp(values[0], ast.Div() if op == "div" else ast.Pow(), values[1])
        if op == "root":
            is_odd = (rational(args[1]) or Fraction(0)) % 2 == 1
            return _call("sp.real_root" if is_odd else "sp.root", *values)
        if op in _COMPARISONS:
            return _call(f"sp.{op.title()}", *values)
        if op == "cases":
            pairs = zip(values[::2], values[1::2], strict=True)
            return _call("sp.Piecewise", *(ast.Tuple(list(pair)) for pair in pairs))
        return _call(FUNCTIONS[op][1], *values)


def _is_plain(term: Term) -> bool:
    return (
        not term.free and term is not INFINITY and not find(("pi", "e", "i", "div", "pow", *FUNCTIONS), term)
    )
