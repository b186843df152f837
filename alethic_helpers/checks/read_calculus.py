"""Reads derivatives, integrals, sums and limits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import sympy

from alethic_helpers.checks import read_reach
from alethic_helpers.checks.algebra import add, commuting, is_matrix, is_vector, scalar
from alethic_helpers.checks.nodes import (
    Applied,
    Bound,
    Expr,
    Limit,
    Unit,
    Unsure,
    exact,
    unknowns,
    with_constants_in_front,
)
from alethic_helpers.checks.scope import label_of, labels
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, depth_change, to_latex, tokenize

if TYPE_CHECKING:
    from alethic_helpers.checks.reader import Reader

MARKS = ("d", "\\partial")
ONE = Token("\\one")  # stands where an integral's differential stood


def _has_sibling_variable(reader: Reader, body: Expr, variable: Expr) -> bool:
    """A partial derivative by y of a formula in x alone is plainly zero, where a function takes both."""
    declared = reader.scope.by_label
    name = declared[variable.name].name if variable.is_Symbol and variable.name in declared else None
    siblings = {argument for d in declared.values() if name in d.arguments for argument in d.arguments}
    return any(label in declared and declared[label].name in siblings for label in labels(body))


def _along(reader: Reader, body: Expr, variable: Expr) -> Expr:
    """dy/dx for a function x(t): whatever else varies with t does so along with x."""
    time = variable.args[0]
    if len(variable.args) > 1 or not time.is_Symbol:
        return _by_function(reader, body, variable)
    reader.notes.variables.update((variable, time))
    reader.notes.moved.add(time)
    if not body.has(time):
        return differentiate(reader, body, time) / variable.diff(time)
    stand_in = sympy.Dummy(real=True)
    held = body.xreplace({variable: stand_in})
    if held.has(time) and held.has(stand_in):
        reader.notes.doubt = f"its derivative by {variable.label} may be meant as a partial one"
    return (held.diff(stand_in) + held.diff(time) / variable.diff(time)).xreplace({stand_in: variable})


def _by_function(reader: Reader, body: Expr, variable: Expr) -> Expr:
    """∂L/∂x for a function x(t). All else is held fixed, so nothing else may have x hidden in it."""
    reader.notes.variables.update((variable, *unknowns(variable)))
    is_name = body.is_Symbol or isinstance(body, Applied)
    hiding = [label_of(body)] if is_name and not body.has(variable) else []
    hiding += [s.name for s in unknowns(body) if s.name in reader.scope.usage.composed]
    hiding += [
        call.label
        for call in body.atoms(Applied)
        if call.label != variable.label
        and not any(argument.has(Applied) for argument in call.args)
        and (call.label in reader.scope.usage.composed or call.label in reader.setting.varying)
    ]
    if hiding:
        name = min(hiding).strip()
        raise Unsure(
            f"it is not clear how {name} varies with {variable.label}; declare that as an argument of {name}"
        )
    stand_in = sympy.Dummy(real=True)
    return body.xreplace({variable: stand_in}).diff(stand_in).xreplace({stand_in: variable})


def partial(reader: Reader, body: Expr, variable: Expr, is_repeat: bool = False) -> Expr:
    """A derivative written with ∂."""
    if isinstance(variable, Applied):
        return _each(body, lambda part: _by_function(reader, part, variable))
    declared = reader.scope.by_label
    own = {(declared[variable.name].name,)} if variable.is_Symbol and variable.name in declared else None
    for label in sorted(labels(body) & declared.keys()):
        if own and reader.scope.usage.composed.get(label) == own and len(declared[label].arguments) < 2:
            raise Unsure(
                f"it is not clear what the partial derivative of {label.strip()} holds fixed; declare all its arguments"
            )
    calls = body.atoms(Applied)
    if (
        body not in calls
        and {call.args for call in calls} == {(variable,)}
        and any(call.orders[0] for call in calls)
    ):
        raise Unsure(
            f"it is not clear whether a partial derivative by {label_of(variable)} holds its functions fixed"
        )
    # In L(x, t) with a function x(t), the partial derivative by t leaves x alone.
    held = {
        argument: sympy.Dummy(real=True)
        for call in body.atoms(Applied)
        for argument, name in zip(call.args, declared[call.label].arguments, strict=False)
        if isinstance(argument, Applied)
        and len(call.args) > 1
        and not reader.inner(tokenize(to_latex(name))).is_symbol()
    }
    result = differentiate(reader, body.xreplace(held), variable, is_repeat or bool(held))
    return result.xreplace({stand_in: argument for argument, stand_in in held.items()})


def differentiate(reader: Reader, body: Expr, variable: Expr, is_repeat: bool = False) -> Expr:
    if is_matrix(body):
        return body.applyfunc(
            lambda part: differentiate(reader, part, variable, is_repeat or body.has(variable))
        )
    commuting(body)
    if isinstance(variable, Applied):
        return _along(reader, body, variable)
    reader.notes.variables.add(variable)
    if body.is_Symbol and body != variable and variable.is_Symbol and not is_repeat:
        reader.notes.differentiated.add((body.name, variable))
        reader.notes.flat = f"{body.name} is not known to vary with {variable.name}"
    elif (
        not body.has(variable)
        and unknowns(body)
        and not (is_repeat or _has_sibling_variable(reader, body, variable))
    ):
        if isinstance(body, Applied) and len(body.args) == 1:
            raise Unsure(f"{body.label} is not declared as a function of {label_of(variable)}")
        if len(unknowns(body)) == 1 and variable.is_Symbol and not body.has(Applied):
            reader.notes.differentiated.add((unknowns(body).pop().name, variable))
        reader.notes.flat = (
            f"nothing in a derivative is known to vary with {label_of(variable)}; declare a function"
        )
    if variable.is_Symbol:
        return body.diff(variable)
    stand_in = sympy.Dummy(real=True)
    return body.xreplace({variable: stand_in}).diff(stand_in).xreplace({stand_in: variable})


def _variables(reader: Reader, tokens: Sequence[Token]) -> list[Expr] | None:
    """x, x, y for `\\partial x^2 \\partial y`; None if the tokens are not of that form."""
    inner, found = reader.inner(tokens), []
    while inner.peek():
        if inner.take() not in MARKS or not inner.peek():
            return None
        try:
            variable = inner.primary()
        except Unsure:
            if "d" in tokens and reader.scope.find(["d"], 0, reader.setting.display):
                return None
            raise
        if not (getattr(variable, "is_Symbol", False) or isinstance(variable, Applied)):
            return None
        order = "".join(inner.argument()) if inner.accept("^") else "1"
        if order not in list("123456"):
            raise Unsure("the order of a derivative must be a number from 1 to 6")
        found += [variable] * int(order)
    return found


def derivative(reader: Reader, top: Sequence[Token], bottom: Sequence[Token]) -> Expr | None:
    """The fraction as a derivative, or None if it is not one."""
    if not (top and bottom[1:] and top[0] in MARKS and bottom[0] == top[0]):
        return None
    for part in (top, bottom):
        declaration = reader.inner(part).declared()
        if declaration and len(declaration.name) > 1:
            return None  # a declared name, such as d_1 or dQ
    variables = _variables(reader, bottom)
    if not variables:
        return None
    inner = reader.inner(top[1:])
    if ("".join(inner.argument()) if inner.accept("^") else "1") != str(len(variables)):
        raise Unsure("the orders above and below a derivative's bar differ")
    is_named = bool(inner.peek()) and inner.name_length() == len(inner.tokens) - inner.at
    body = function = inner.whole() if inner.peek() else operand(reader)
    is_present = {variable: body.has(variable) for variable in variables}
    if isinstance(body, Applied) and not unknowns(body):
        raise Unsure(
            f"the derivative of {body.label} at a point has two meanings; write the point after a bar"
        )
    for variable in variables:
        if body.is_Symbol and variable.is_Symbol and body != variable and not is_present[variable]:
            reader.notes.differentiated.update((body.name, other) for other in variables)
        body = (differentiate if top[0] == "d" else partial)(reader, body, variable, is_present[variable])
    return _at_point(reader, body, function) if is_named else body


def _at_point(reader: Reader, slope: Expr, function: Expr) -> Expr:
    """In df/dx(2) the bracket holds a point, and in df/dx(x - a) a factor."""
    if reader.peek() != "(" or reader.peek().spaced or reader.peek().ghost:
        return slope
    probe = reader.inner(reader.tokens[reader.at :])
    parts = [split_at(part, frozenset("="))[0][-1] for part in split_at(probe.enclosed(), frozenset(","))[0]]
    is_plain = any(
        probe.inner(part).name_length() == len(part) or re.fullmatch(r"-?[\d.]+", "".join(part))
        for part in parts
    )
    if not is_plain and {"d", "\\partial", "\\nabla"} & set(parts[0]):
        return slope
    point = [reader.read(part) for part in parts]
    is_usual = is_plain or len(parts) > 1 or not unknowns(point[0])
    if probe.peek() in ("^", "_") or any(is_matrix(one) or one.has(Unit) for one in point):
        is_usual = False  # as in (dv/dt)(2 s), where the numbers are being put in
    calls = (function if is_matrix(function) else sympy.Tuple(function)).atoms(Applied)
    call = function if isinstance(function, Applied) else min(calls, key=str, default=None)
    if call is None or len(call.args) != len(point) or any(map(is_matrix, point)):
        if is_usual:
            raise Unsure("a bracket after a derivative may hold a point; write the point after a bar")
        return slope
    is_certain = point == [0] or len(point) > 1
    what = "the bracket after a derivative"
    if not is_certain and is_usual == reader.is_second_reading(what, is_remote=not is_usual):
        return slope
    reader.at += probe.at
    reader.notes.moved.update(call.args)
    return slope.xreplace(dict(zip(call.args, point, strict=True)))


def operand(reader: Reader) -> Expr:
    """What a derivative acts on: the bracket after it, or else the rest of the product."""
    if not reader.starts_factor():
        raise Unsure("a derivative stands alone, as an operator")
    what, is_bracket = "how far a derivative reaches", reader.peek() in ("(", "[", "\\{")
    reader.in_operand += 1
    value = reader.factor()
    if reader.starts_factor() and is_bracket == reader.is_second_reading(what):
        value = reader.run(value)
    if reader.peek() in ("/", "\\cdot") and not is_matrix(value):
        is_usual = reader.peek() == "/" and not is_bracket
        if is_usual != reader.is_second_reading(what, reader.peek(), is_remote=not is_usual):
            value = reader.term(value)
    reader.in_operand -= 1
    return value


def has_lone_derivative(tokens: Sequence[Token]) -> bool:
    """Whether a term ends in a derivative that has nothing to act on."""
    if not {"d", "\\partial", "\\nabla"} & set(tokens):
        return False
    pattern = r".*(?:\\frac(d|\\partial|\{(?:d|\\partial)\^\d\})\{(?:d|\\partial)[^{}]+\}|\\nabla\^2|\\partial_\w(?:\^2)?)"
    return any(re.fullmatch(pattern, "".join(term)) for term in split_at(tokens, frozenset("+-"))[0])


def slash_derivative(reader: Reader) -> Expr | None:
    """dv/dt, written on one line."""
    start = reader.at
    slash = next((ahead for ahead in range(1, 14) if reader.peek(ahead) == "/"), 0)
    if not slash or reader.peek(slash + 1) != reader.peek():
        return None
    skip = 3 if reader.peek(1) == "^" else 1
    if slash != skip + reader.name_length(skip):
        return None
    end = slash + 2 + reader.name_length(slash + 2)
    end += 2 if reader.peek(end) == "^" else 0
    reader.at += end
    found = derivative(
        reader, reader.tokens[start : start + slash], reader.tokens[start + slash + 1 : start + end]
    )
    if found is None:
        reader.at = start
    return found


def differential(reader: Reader) -> Expr:
    """A `dx` outside any integral is a small number of its own; a function's follows from its arguments'."""
    value = scalar(reader.primary())
    reader.notes.doubt = "it uses differentials on their own"
    parts = [
        value.diff(symbol) * sympy.Symbol(f"d {symbol.name}", real=True) for symbol in value.free_symbols
    ]
    return sympy.Add(*parts)


def nabla(reader: Reader) -> Expr:
    """In Cartesian coordinates only."""
    sign = (
        "^2" if reader.accept("^", "2") else reader.take() if reader.peek() in ("\\cdot", "\\times") else ""
    )
    body = reader.factor()
    if not all(reader.scope.find([axis], 0, reader.setting.display) for axis in "xyz"):
        raise Unsure("\\nabla can be checked only in declared coordinates x, y, z")
    axes = [reader.read([Token(axis)]) for axis in "xyz"]
    if not body.has(*axes) and body.free_symbols:
        reader.notes.flat = "nothing under \\nabla is known to vary with x, y, z"
    reader.notes.variables.update(axes)
    for part in body if is_matrix(body) else [body]:
        reader.notes.differentiated.update(
            (part.name, axis) for axis in axes if part.is_Symbol and part not in axes
        )
    if sign == "^2":
        return add([body.diff(axis, 2) for axis in axes])
    if not sign:
        return sympy.ImmutableMatrix([scalar(body).diff(axis) for axis in axes])
    if not is_vector(body) or body.rows != 3:
        raise Unsure("a divergence or a curl needs a vector")
    if sign == "\\cdot":
        return sum(body[at].diff(axes[at]) for at in range(3))
    return sympy.ImmutableMatrix(
        [body[at - 1].diff(axes[at - 2]) - body[at - 2].diff(axes[at - 1]) for at in range(3)]
    )


@contextmanager
def _binding(reader: Reader, name: Sequence[Token], **kind: bool) -> Iterator[Expr]:
    setting, key = reader.setting, tuple(name)
    declaration = reader.scope.find(name, 0, setting.display)
    label = to_latex(name)
    if declaration and declaration.name == key and declaration.sort == "symbol":
        label = reader.scope.label(declaration)
        reader.notes.dummies.add(reader.scope.symbol(label))
    outer = setting.bound
    depth = 1 + max((int(bound.name.rpartition("#")[2]) for bound in outer.values()), default=0)
    setting.bound = outer | {key: Bound(f"{label}#{depth}", **kind)}
    try:
        yield setting.bound[key]
    finally:
        setting.bound = outer


def _each(body: Expr, build: Expr) -> Expr:
    return body.applyfunc(build) if is_matrix(body) else build(commuting(body))


def _find_differential(reader: Reader) -> tuple[int, int, int]:
    """Where this integral's `dx` starts, counted from the cursor; its length; and its depth in brackets."""
    inner_integrals = depth = ahead = 0
    while token := reader.peek(ahead):
        if token == "\\frac" and (length := _derivative_length(reader, ahead)):
            ahead += length
            continue
        depth += depth_change(token)
        inner_integrals += token == "\\int"
        if (
            token == "d"
            and reader.peek(ahead - 1) not in ("_", "^")
            and (length := reader.name_length(ahead + 1))
        ):
            ends = reader.peek(ahead + 1 + length) in ("", "d", "}", "+", "-", "\\int", ")", "]")
            if not reader.scope.find(["d"], 0, reader.setting.display) or ends or ahead == 0:
                if not inner_integrals:
                    return ahead, length + 1, depth
                inner_integrals -= 1
        ahead += 1
    raise Unsure("an integral has no differential that can be read, such as dx")


def _derivative_length(reader: Reader, ahead: int) -> int:
    probe = reader.inner(reader.tokens[reader.at + ahead + 1 :])
    top, bottom = probe.argument(), probe.argument()
    return probe.at + 1 if top[:1] == bottom[:1] == ["d"] and bottom[1:] else 0


def integral(reader: Reader) -> Expr:
    lower, upper = reader.scripts()
    if bool(lower) != bool(upper):
        raise Unsure("an integral over a region cannot be checked")
    ahead, length, depth = _find_differential(reader)
    start = reader.at + ahead
    name = reader.tokens[start + 1 : start + length]

    def body() -> Expr:
        if ahead and not depth:
            tokens, reader.at = reader.tokens[reader.at : start], start + length
            return reader.read(tokens[:-1] if tokens[-1] == "\\cdot" else tokens)
        original = reader.tokens
        reader.tokens = [*original[:start], *[ONE] * length, *original[start + length :]]
        value = reader.term()
        reader.tokens = original
        if reader.at <= start:
            raise Unsure("it is not clear where an integral ends")
        return value

    if not lower:
        variable = reader.read(name)
        if not variable.is_Symbol:
            raise Unsure("an integral with no limits is taken over a function")
        reader.notes.indefinite.add(variable)
        reader.notes.variables.add(variable)
        return _each(body(), lambda part: sympy.Integral(part, variable))
    ends = [commuting(reader.read(split_at(end, frozenset("="))[0][-1])) for end in (lower, upper)]
    is_positive = all(end.is_extended_nonnegative for end in ends)
    with _binding(reader, name, **{"positive" if is_positive else "real": True}) as variable:
        declaration = reader.scope.find(name, 0, reader.setting.display)
        if declaration and declaration.arguments and declaration.name == tuple(name):
            reader.notes.doubt = f"it integrates over the function {to_latex(name)}"
        return _each(body(), lambda part: with_constants_in_front(sympy.Integral(part, (variable, *ends))))


def repeated(reader: Reader, sign: str) -> Expr:
    """A sum or a product."""
    lower, upper = reader.scripts()
    parts = split_at(lower, frozenset("="))[0]
    if len(parts) != 2 or not upper or reader.inner(parts[0]).name_length() != len(parts[0]):
        raise Unsure(f"{sign} needs an index with both its limits, as in {sign}_{{k=1}}^{{n}}")
    ends = [exact(commuting(reader.read(end))) for end in (parts[1], upper)]
    sign_of_index = (
        {"positive": True} if ends[0].is_positive else {"nonnegative": True} if ends[0].is_nonnegative else {}
    )
    with _binding(reader, parts[0], integer=True, **sign_of_index) as index:
        body = read_reach.body(reader, parts[0], sign)
    if sign == "\\prod":
        return sympy.Product(commuting(body), (index, *ends))
    return _each(body, lambda part: with_constants_in_front(sympy.Sum(part, (index, *ends))))


def approach(reader: Reader, name: Sequence[Token], target: Sequence[Token]) -> tuple[Expr, int]:
    """The point that a variable tends to, and from which side (0 for both)."""
    side = 0
    if list(target[-2:]) in (["^", "+"], ["^", "-"]):
        side, target = 1 if target[-1] == "+" else -1, target[:-2]
    point = exact(
        commuting(reader.read([Token("\\infty")] if "".join(target) in ("oo", "inf", "infinity") else target))
    )
    declaration = reader.scope.find(name, 0, reader.setting.display)
    if declaration and not side:
        if point == 0 and {"positive", "nonnegative"} & set(declaration.kind.split()):
            side = 1
        for condition in declaration.conditions:
            side = _side_allowed(condition, to_latex(name), to_latex(target)) or side
    return point, side


def _side_allowed(condition: str, name: str, point: str) -> int:
    sides, signs = split_at(tokenize(condition), frozenset(("<", ">", "\\le", "\\ge")))
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        if {to_latex(left), to_latex(right)} == {name, point}:
            return 1 if (sign in (">", "\\ge")) == (to_latex(left) == name) else -1
    return 0


def limit(reader: Reader) -> Expr:
    parts = split_at(reader.scripts()[0], frozenset(["\\to"]))[0]
    if len(parts) != 2 or reader.inner(parts[0]).name_length() != len(parts[0]):
        raise Unsure("a limit needs one variable and its point")
    point, side = approach(reader, *parts)
    declaration = reader.scope.find(parts[0], 0, reader.setting.display)
    if declaration and declaration.sort == "symbol":
        reader.notes.variables.add(reader.scope.symbol(reader.scope.label(declaration)))
    is_whole = bool(declaration and "integer" in declaration.kind and point.is_infinite)
    with _binding(reader, parts[0], **{"integer" if is_whole else "real": True}) as variable:
        body = read_reach.body(reader, parts[0], "\\lim")
    if not body.has(variable):
        reader.notes.flat = f"nothing in the limit is known to vary with {to_latex(parts[0])}"
    return _each(body, lambda part: Limit(part, variable, point, side))


def held_fixed(reader: Reader, inside: Sequence[Token], value: Expr) -> Expr:
    """`(\\partial U/\\partial V)_N` is the plain partial derivative only if U is declared as U(N, V)."""
    held = {reader.read(name) for name in split_at(reader.argument(), frozenset(","))[0]}
    last = len(inside) - 1 - list(inside)[::-1].index(Token("\\partial"))
    variable = reader.inner(inside[last + 1 :]).primary()
    for label, by in sorted(reader.notes.differentiated, key=str):
        if by == variable:
            reader.notes.differentiated.update((label, other) for other in held if other.is_Symbol)
    for function in value.atoms(Applied):
        if any(function.orders) and not {variable} <= set(function.args) <= held | {variable}:
            raise Unsure(f"{function.label} is not declared as a function of the variables of its derivative")
    if not all(name.is_Symbol for name in held):
        raise Unsure("a derivative holds a function fixed")
    return value


def fill_in(before: list[Expr], last: Expr, binder: Expr) -> tuple[Expr, int] | None:
    """For `1 + 4 + ... + n^2`: the sum that it stands for, and how many of the first terms that takes up."""
    index = Bound("k#9", integer=True)
    for symbol in sorted((s for s in last.free_symbols if s.is_integer), key=str):
        for count in range(min(len(before), 5), 1, -1):
            for first in (1, 0, 2, 3, -1):
                terms = [last.xreplace({symbol: sympy.Integer(first + at)}) for at in range(count)]
                if all(exact(a - b).expand() == 0 for a, b in zip(terms, before[-count:], strict=True)):
                    return binder(last.xreplace({symbol: index}), (index, first, symbol)), count
    return None
