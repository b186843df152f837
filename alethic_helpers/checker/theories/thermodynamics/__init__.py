"""A system's quantities are functions of its state, which its independent variables fix.

A derivative with something held is a quotient of Jacobians, and an equation of differentials is one for each coefficient.
"""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.claims.declarations import COMMA, BadLine, Declaration
from alethic_helpers.checker.findings import Verdict
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, gap, substitute, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.theories.lowering import pruned, relation_of, slope_of, with_relation
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import conjuncts, find, joined
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

_INEXACT = ("\\delta", "đ", "\\dbar", "\\bar", "\\text{đ}")


def _declare(scope: Scope) -> None:
    for setup in scope.active(["system"]):
        display = setup.displays.start if setup.displays else 0
        axes = tuple(map(tuple, setup.names))
        with scope.reading(setup):
            if len(axes) > 4 or not all(
                (one := scope.find(axis, 0, display)) and one.sort == "symbol" for axis in axes
            ):
                raise BadLine(
                    "name up to four independent variables, each declared as a symbol, as in `system T, V : S, p`"
                )
            for name in split_at(tokenize(setup.body), COMMA)[0] if setup.body else ():
                _add(scope, name, axes, display, setup.line)


def _add(scope: Scope, name: list[Token], axes: tuple[tuple[str, ...], ...], display: int, line: int) -> None:
    old = scope.find(name, 0, display)
    old = old if old and old.name == tuple(name) else None
    if name and name[0] in _INEXACT and name[1:]:
        parts = [
            scope.add(Declaration(line, "function", (f"({to_latex(name)})_{to_latex(axis)}",), axes))
            for axis in axes
        ]
        scope.kept["form", tuple(name)] = parts
        if old:
            raise BadLine(f"{to_latex(name)} is a differential of the system; declare it nowhere else")
    elif not old or old.sort not in ("symbol", "function") or old.value:
        raise BadLine(f"declare {to_latex(name) or 'each name'} as a symbol too, with its kind")
    else:
        scope.redeclare(old, replace(old, sort="function", arguments=axes))


def _axes(reader: Cursor) -> list[Term]:
    setups = reader.scope.active(["system"], reader.setting.display) if reader.scope.setups else []
    return [reader.read(name) for name in setups[-1].names] if setups else []


def _one_form(reader: Cursor, axes: list[Term], coefficients: list[Term]) -> Term:
    steps = [variable(f"d {axis.name}") for axis in axes]
    reader.notes.general |= {one.name for one in (*axes, *steps)}
    reader.notes.variables |= {one.name for one in axes}
    reader.notes.shows_arguments = True
    terms = (
        step if one is ONE else one * step
        for one, step in zip(coefficients, steps, strict=True)
        if one is not ZERO
    )
    return joined("add", terms)


def _differential(reader: Cursor) -> Term | None:
    axes = _axes(reader)
    if not axes or reader.declared() or any("#" in one.name for one in axes):
        return None
    reader.take()
    length = reader.name_length()
    if not (reader.declared() or reader.peek() in ("(", "\\ln")) or reader.tokens[
        reader.at + length : reader.at + length + 2
    ] == ["/", "d"]:
        return None
    value = reader.commuting(reader.primary())
    if value.free.isdisjoint(one.name for one in axes):
        raise Unsure("needs_line", name=f"d{value.name}", line=f"system ... : {value.name or '...'}")
    return _one_form(
        reader,
        axes,
        [ONE if value is axis else slope(value, axis) if axis.name in value.free else ZERO for axis in axes],
    )


def _along_a_process(reader: Cursor) -> Term | None:
    """With several independent variables, dp/dV is a ratio of differentials."""
    if len(_axes(reader)) < 2 or reader.setting.held:
        return None
    if reader.accept("\\frac"):
        top, bottom = reader.argument(), reader.argument()
    else:
        top = [reader.take() for _ in range(1 + reader.name_length(1))]
        bottom = (
            [reader.take() for _ in range(1 + reader.name_length(1))]
            if reader.accept("/") and reader.peek() == "d"
            else []
        )
    if top[:1] != ["d"] or bottom[:1] != ["d"]:
        return None
    if not top[1:] or top[1] == "^":
        raise Unsure("what_is_held", name=to_latex(bottom[1:]))
    return reader.number(top) / reader.number(bottom)


def _inexact(reader: Cursor) -> Term | None:
    for length in (4, 3, 2) if reader.scope.setups else ():
        parts = reader.scope.kept.get(("form", tuple(reader.tokens[reader.at : reader.at + length])))
        if parts and (axes := _axes(reader)):
            reader.at = min(reader.at + length, len(reader.tokens))
            return _one_form(reader, axes, [reader.read_name([one]) for one in parts])
    return None


def _held(reader: Cursor) -> Term | None:
    """(∂S/∂T)_p, also with a bar."""
    axes = _axes(reader)
    if not axes:
        return None
    is_ghost, inside = reader.peek().ghost, reader.enclosed()
    if is_ghost:
        reader.accept("|")
    if not {"\\partial", "d"} & set(inside) or not reader.accept("_"):
        return None
    written = reader.argument()
    if "=" in written or (
        reader.peek() == "^" and not "".join(reader.ahead(1).argument()).lstrip("-").isdigit()
    ):
        return None
    held, setting = [reader.number(name) for name in split_at(written, COMMA)[0]], reader.setting
    outer, setting.held = setting.held, (Term("list", *axes), *held)
    try:
        reader.notes.shows_arguments = True
        reader.notes.general |= {one.name for one in axes}
        return reader.read([Token("\\partial") if token == "d" else token for token in inside])
    finally:
        setting.held = outer


def _by_coefficients(relation: Term, steps: list[str]) -> list[Term]:
    return [
        pruned(substitute(relation, {one: ONE if one == step else ZERO for one in steps})) for step in steps
    ]


def _degrees(term: Term, steps: list[str]) -> set[int]:
    """In the differentials; 2 stands for any that is not 0 or 1."""
    if term.free.isdisjoint(steps) or term.op == "var":
        return {int(not term.free.isdisjoint(steps))}
    inner = [_degrees(arg, steps) for arg in term.args]
    moving = [one for one in inner if one != {0}]
    if term.op in ("add", "neg", "eq"):
        return set().union(*inner)
    return (
        moving[0]
        if len(moving) == 1 and (term.op == "mul" or (term.op == "div" and inner[1] == {0}))
        else {2}
    )


def _along_it(equation: Term, steps: list[str]) -> Term:
    """What is supposed of a process holds all along it, so the differentials of its sides agree."""
    terms = (slope_of(gap(equation), step.removeprefix("d ")) * variable(step) for step in steps)
    return Term("eq", pruned(joined("add", terms)), ZERO)


def _examine(question: Question, bench: Bench) -> Verdict:
    if not question.scope.active(["system"]):
        return bench.ask(question)
    steps = sorted(name for name in question.statement.variables if name.startswith("d "))
    axes = {one.name for call in find("call", *question.supposed) for one in call.args if one.op == "var"}
    steps = sorted({*steps, *(f"d {axis}" for axis in axes)}) if steps else []
    premises = []
    for premise in question.statement.premises:
        relation = relation_of(premise)
        if premise in question.supposed and steps and premise.op == "eq" and premise.free.isdisjoint(steps):
            premises += [premise, _along_it(premise, steps)]
        elif premise.op != "all" or premise.args[0].free.isdisjoint(steps):
            premises.append(premise)
        elif (
            relation.op == "eq"
            and _degrees(relation, steps) == {1}
            and premise.args[0].free >= relation.free & set(steps)
        ):
            premises += [with_relation(premise, one) for one in _by_coefficients(relation, steps)]
        else:  # as dS = 0, which speaks of one process
            premises.append(relation)
    goal = question.statement.goal
    if not any(one.free.intersection(steps) for one in premises):
        parts = (
            _by_coefficients(one, steps) if one.op == "eq" and _degrees(one, steps) == {1} else [one]
            for one in conjuncts(goal)
        )
        goal = joined("and", (one for part in parts for one in part))
    return bench.ask(question.restated(goal, premises))


THEORY = Theory(
    declare=_declare,
    notation=[
        ("d", _along_a_process),
        ("\\frac", _along_a_process),
        ("d", _differential),
        *((one, _inexact) for one in _INEXACT),
        *((one, _held) for one in "(["),
    ],
    examine=_examine,
)
