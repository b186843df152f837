"""Asks Z3 whether the facts and the negated goal can hold together. What is not polynomial becomes a new unknown."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.libraries import load
from alethic_helpers.checker.numeric.model import Model
from alethic_helpers.checker.numeric.points import Choice
from alethic_helpers.checker.trees import EVALUATED, find, rational

_WORK = 400_000
_OPERATORS = {
    "add": "+",
    "mul": "*",
    "neg": "-",
    "div": "/",
    "eq": "=",
    "ne": "distinct",
    "lt": "<",
    "le": "<=",
}


@dataclass(frozen=True)
class Answer:
    is_impossible: bool = False
    values: dict[Hashable, Choice] | None = None
    is_faithful: bool = False  # nothing was replaced by an unknown, so the values are a real counterexample


class _Text:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.names: dict[Term, str] = {}
        self.lines: list[str] = []
        self.is_faithful = True

    def is_whole(self, term: Term) -> bool:
        if term.op in ("add", "mul", "neg"):
            return all(map(self.is_whole, term.args))
        if term.op == "pow":
            return self.is_whole(term.args[0]) and rational(term.args[1]) in range(13)
        return (
            term.name.isdigit()
            if term.op == "num"
            else term.op == "var" and self.model.sorts[term.name] == "integer"
        )

    def unknown(self, term: Term, fact: str = "") -> str:
        if term not in self.names:
            name = self.names[term] = f"x{len(self.names)}"
            self.lines.append(f"(declare-const {name} {'Int' if self.is_whole(term) else 'Real'})")
            self.lines += [f"(assert {fact.replace('@', name)})"] if fact else []
        return self.names[term]

    def real(self, term: Term) -> str:
        """An older Z3 may round a real number that stands beside a whole one."""
        return f"(to_real {self.of(term)})" if self.is_whole(term) else self.of(term)

    def of(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "num":
            value = Fraction(term.name)
            return str(value) if term.name.isdigit() else f"(/ {value.numerator}.0 {value.denominator}.0)"
        if op == "var":
            return self.unknown(term)
        if op in ("and", "or"):
            return f"({op} {'true' if op == 'and' else 'false'} {' '.join(map(self.of, args))})"
        if op == "div":
            return f"(/ {self.real(args[0])} {self.real(args[1])})"
        if op in _OPERATORS and args:
            written = map(self.of if all(map(self.is_whole, args)) else self.real, args)
            return f"({_OPERATORS[op]} {' '.join(written)})"
        if op in ("mod", "nmod") and all(map(self.is_whole, args)):
            return f"({'=' if op == 'mod' else 'distinct'} (mod {self.of(args[0] - args[1])} {self.of(args[2])}) 0)"
        if op in ("abs", "max", "min"):
            a, b = self.real(args[0]), self.real(args[1] if args[1:] else -args[0])
            return f"(ite ({'<' if op == 'min' else '>'} {a} {b}) {a} {b})"
        if op == "provided":
            return self.real(args[0])
        exponent = rational(args[1]) if op == "pow" else Fraction(1, 2) if op == "sqrt" else None
        if exponent is not None and abs(exponent) <= 12 and exponent.denominator <= 2:
            base, one = (self.of(args[0]), "1") if self.is_whole(term) else (self.real(args[0]), "1.0")
            if exponent.denominator == 2:
                base = self.unknown(Term("sqrt", args[0]), f"(and (>= @ 0) (= (* @ @) {base}))")
            power = f"(* {one} {' '.join([base] * abs(exponent.numerator))})"
            return power if exponent >= 0 else f"(/ 1.0 {power})"
        if op in ("floor", "ceil"):
            inside = self.real(args[0] if op == "floor" else -args[0])
            return f"(to_real (to_int {inside}))" if op == "floor" else f"(- (to_real (to_int {inside})))"
        if op in ("mod", "nmod", "defined", "inf"):
            raise ValueError(op)
        self.is_faithful = False
        bounds = {"exp": "(> @ 0)", "cosh": "(>= @ 1)", "pi": "(< 3.14159 @ 3.1416)", "tanh": "(< (- 1) @ 1)"}
        return self.unknown(term, "(<= (- 1) @ 1)" if op in ("sin", "cos") else bounds.get(op, ""))


def ask(model: Model, goal: Term) -> Answer:
    terms = (goal, *model.facts)
    kinds = [
        *(model.sorts[name] for term in terms for name in term.free),
        *(model.kinds[one.name] for one in find("call", *terms)),
    ]
    if any("complex" in kind for kind in kinds) or find({"i", *EVALUATED}, *terms):
        return Answer()
    z3 = load("z3")
    text, solver = _Text(model), z3.Solver()
    solver.set("rlimit", _WORK)
    try:
        facts = [*map(text.of, model.facts), f"(not {text.of(goal)})"]
        solver.from_string("\n".join([*text.lines, *(f"(assert {fact})" for fact in facts)]))
        result = solver.check()
    except (ValueError, z3.Z3Exception):
        return Answer()
    if result != z3.sat:
        return Answer(is_impossible=result == z3.unsat)
    found = solver.model()
    numbers = {name.name(): found[name] for name in found.decls() if not name.arity()}
    values: dict[Hashable, Choice] = {}
    for term, name in text.names.items():
        if term.op == "var" and name in numbers:
            value = numbers[name].approx(30) if z3.is_algebraic_value(numbers[name]) else numbers[name]
            values[term] = Fraction(value.as_string())
    return Answer(
        values=values, is_faithful=text.is_faithful and not model.loose_end and not model.identities
    )
