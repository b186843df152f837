"""Reads a name by its declaration: a symbol, a function with or without arguments, a term, a vector."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import sympy

from alethic_helpers.checks import read_calculus
from alethic_helpers.checks.algebra import commuting, is_matrix, magnitude
from alethic_helpers.checks.claims import COMMA, Declaration
from alethic_helpers.checks.dimensions import known_dimension
from alethic_helpers.checks.nodes import Applied, Bound, Expr, Unsure, exact, function_class, unknowns
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex, tokenize

if TYPE_CHECKING:
    from alethic_helpers.checks.reader import Reader

_CONSTANTS = {"e": sympy.E, "i": sympy.I, "j": sympy.I, "\\pi": sympy.pi}
_AXIS = re.compile(r"(?:\\hat|\\mathbf|\\vec|[{}])+(?:([xyzijk])|\\([ij])math|e\}?_([xyz123]))\}?")


def read_name(reader: Reader, dots: int = 0) -> Expr | None:
    """The name at the cursor, or None if no declared or bound name starts there."""
    declaration = reader.declared()
    for name, variable in reader.setting.bound.items():
        if (
            not declaration or (len(declaration.name) <= len(name) and not declaration.indices)
        ) and reader.accept(*name):
            return variable
    if not declaration:
        return None
    written = to_latex(declaration.name)
    if declaration.broken:
        raise Unsure(f"the declaration of {written} on line {declaration.line} of the claims cannot be used")
    if reader.peek(len(declaration.name)) == "_" and not declaration.indices:
        return (
            _component(reader, declaration)
            if len(declaration.arguments) < 2 or declaration.sort != "function"
            else _partial(reader, declaration)
        )
    if "_" in declaration.name and any((token,) in reader.setting.bound for token in declaration.name[2:]):
        raise Unsure(f"{written} has a running index, so declare it as a sequence")
    reader.at += len(declaration.name)
    if declaration.sort == "constant":
        return _CONSTANTS[declaration.name[0]]
    if written == "e" and _is_euler(reader, declaration):
        return sympy.E
    value = (
        _function(reader, declaration, dots) if declaration.arguments else _plain(reader, declaration, dots)
    )
    if declaration.sort in ("symbol", "function"):
        stem = (
            declaration.name[:-2]
            if declaration.name[-2:] in [("_", axis) for axis in "xyz"]
            else declaration.name
        )
        if vector := _vector_named(reader, list(stem)):
            reader.notes.twins.add((reader.scope.label(declaration), reader.scope.components(vector)[0]))
    return value


def _is_euler(reader: Reader, declaration: Declaration) -> bool:
    """A charge e cannot have a variable exponent, so `e^{-x}` beside it is the exponential."""
    if reader.peek() != "^" or declaration.unit in ("", "1", "none"):
        return False
    return any(
        token.lstrip("\\").isalpha() and token != "\\frac"
        for token in reader.inner(reader.tokens[reader.at + 1 :]).argument()
    )


def _shaped(reader: Reader, declaration: Declaration, build: Expr) -> Expr:
    if components := reader.scope.components(declaration):
        return sympy.ImmutableMatrix(*declaration.shape, [build(label) for label in components])
    return build(reader.scope.label(declaration))


def _plain(reader: Reader, declaration: Declaration, dots: int) -> Expr:
    def build(label: str) -> Expr:
        reader.notes.plain.add(label)
        variables = reader.setting.varying.get(label)
        if not variables:
            return reader.scope.symbol(label)
        arguments = [reader.setting.bound.get(reader.scope.by_label[v.name].name, v) for v in variables]
        return function_class(label, (0,) * len(arguments), declaration.kind)(*arguments)

    value = _shaped(reader, declaration, build)
    if reader.peek() == "(" and not reader.peek().spaced:
        inside = reader.inner(reader.tokens[reader.at :]).enclosed()
        if inside and (reader.inner(inside).name_length() == len(inside) or "".join(inside) == "0"):
            raise Unsure(
                f"{to_latex(declaration.name)} is written like a function, but is not declared as one"
            )
    for _ in range(dots):
        value = read_calculus.differentiate(reader, value, reader.read([Token("t")]))
    return value


def _parameter(reader: Reader, declaration: Declaration, name: tuple[str, ...]) -> Expr:
    tokens = tokenize(to_latex(name))
    if tuple(tokens) == declaration.name:
        raise Unsure(f"{to_latex(name)} is declared as a function of itself")
    try:
        value = reader.read(tokens)
    except Unsure:
        return (
            sympy.Symbol(to_latex(name), integer=True)
            if declaration.indices
            else sympy.Symbol(to_latex(name), real=True)
        )
    if is_matrix(value):
        raise Unsure("a function of a vector cannot be checked; declare it as a function of x, y, z")
    return value


def _function(reader: Reader, declaration: Declaration, dots: int) -> Expr:
    parameters = [_parameter(reader, declaration, name) for name in declaration.arguments]
    arguments, count = list(parameters), declaration.indices
    primes = _primes(reader)
    if count and reader.accept("_"):
        indices = [exact(commuting(reader.read(part))) for part in split_at(reader.argument(), COMMA)[0]]
        if len(indices) != count:
            raise Unsure(f"{to_latex(declaration.name)} is declared with {count} index(es)")
        arguments[:count] = indices
    primes += _primes(reader)
    if len(parameters) > count and reader.peek() == "^" and reader.peek(2) == "(" and reader.peek(1) == "(":
        raise reader.stuck()
    exponent: list[Token] = []
    if len(parameters) > count:
        start = reader.at
        if reader.accept("^"):  # v^2(t) is v(t)^2
            reader.argument()
            exponent = reader.tokens[start : reader.at]
        given = _call(reader, declaration, parameters[count:])
        power, written = "".join(exponent).strip("^{}"), to_latex(declaration.name)
        if given is None:
            reader.at, exponent = start, []
        elif power == "-1":
            raise Unsure(f"{written}^{{-1}}(...) may be the inverse function, which cannot be checked")
        else:
            if power.isdigit() and written in ("f", "g", "h") and len(parameters) == 1:
                reader.notes.doubt = f"{written}^{power} may mean {written} applied {power} times"
            arguments[count:] = given
    orders = [0] * len(parameters)
    if primes and len(parameters) != count + 1:
        raise Unsure(f"it is not clear which derivative of {to_latex(declaration.name)} a prime means")
    orders[-1] += primes
    reader.tokens[reader.at : reader.at] = exponent
    for parameter, argument in zip(parameters, arguments, strict=True):
        if parameter.has(Bound):
            reader.notes.moved.update(_free_form(reader, dummy) for dummy in parameter.atoms(Bound))
            continue
        reader.notes.parameters.add(parameter)
        if argument != parameter or dots or primes:
            reader.notes.moved.add(parameter)
        if argument.has(parameter):
            reader.notes.general.add(parameter)
            reader.notes.general.update(parameter.free_symbols)
    if dots and ("t",) in declaration.arguments:
        orders[declaration.arguments.index(("t",))], dots = (
            orders[declaration.arguments.index(("t",))] + dots,
            0,
        )
    elif (
        dots
        and len(parameters) == 1
        and parameters[0].is_Symbol
        and not reader.scope.find(["t"], 0, reader.setting.display)
    ):
        orders[0], dots = orders[0] + dots, 0
    kind = declaration.kind if not any(orders) else "complex" if "complex" in declaration.kind else "real"
    value = _shaped(reader, declaration, lambda label: function_class(label, tuple(orders), kind)(*arguments))
    for _ in range(dots):
        value = read_calculus.differentiate(reader, value, reader.read([Token("t")]))
    return value


def _free_form(reader: Reader, dummy: Expr) -> Expr:
    label = dummy.name.rpartition("#")[0]
    return reader.scope.symbol(label) if label in reader.scope.by_label else sympy.Symbol(label, real=True)


def _primes(reader: Reader) -> int:
    count = 0
    while reader.accept("'"):
        count += 1
    if reader.peek() == "^" and reader.peek(1) == "{" and reader.peek(2) == "(":
        reader.take()
        order = "".join(reader.argument()[1:-1])
        if order not in list("123456"):
            raise Unsure("the order of a derivative must be a number from 1 to 6")
        count += int(order)
    return count


def _call(reader: Reader, declaration: Declaration, parameters: list[Expr]) -> list[Expr] | None:
    """The arguments in the bracket after a function; None if it is a factor, as in N(1 - N/K)."""
    if reader.peek() != "(" or reader.peek().spaced:
        return None
    parts = split_at(reader.enclosed(), frozenset(",;"))[0]
    arguments = [reader.read(split_at(part, frozenset("="))[0][-1]) for part in parts]
    first = arguments[0]
    if len(parts) == 1 and (is_matrix(first) or not first.is_commutative):
        if not is_matrix(first) or reader.inner(parts[0]).name_length() == len(parts[0]):
            raise Unsure(f"{to_latex(declaration.name)} of an operator or a vector cannot be checked")
        return None
    if len(parts) != len(parameters):
        if len(parts) == 1 and first.is_Add:
            return None
        raise Unsure(f"{to_latex(declaration.name)} is declared with {len(parameters)} argument(s)")
    if len(parts) > 1 or first == parameters[0] or not unknowns(first):
        return [commuting(argument) for argument in arguments]
    wanted, found = known_dimension(parameters[0], reader.scope), known_dimension(first, reader.scope)
    if wanted is not None and found is not None and (wanted != found or wanted):
        return arguments if wanted == found or first.is_Symbol else None
    functions = {function.label for function in first.atoms(Applied)}
    if first.is_Symbol or isinstance(first, Applied):
        return arguments
    if reader.scope.label(declaration) in functions:
        return None
    is_call = bool(not functions or (first.has(parameters[0]) and isinstance(parameters[0], Applied)))
    return (
        arguments
        if is_call != reader.is_second_reading(f"the bracket after {to_latex(declaration.name)}")
        else None
    )


def _partial(reader: Reader, declaration: Declaration) -> Expr | None:
    """u_{xx}, for a function u of x and more."""
    probe = reader.inner(reader.tokens[reader.at + len(declaration.name) + 1 :])
    letters = probe.argument()
    is_component = len(letters) == 1 and {("x",), ("y",)} <= set(declaration.arguments)  # E_x may be either
    if (
        is_component
        or not all((letter,) in declaration.arguments for letter in letters)
        or probe.peek() == "("
    ):
        return None
    start = reader.at
    reader.at += len(declaration.name) + 1 + probe.at
    value = reader.read(reader.tokens[start : start + len(declaration.name)])
    for letter in letters:
        value = read_calculus.differentiate(reader, value, reader.read([letter]))
    return value


def _vector_named(reader: Reader, name: list[str]) -> Declaration | None:
    for accent in ("\\vec", "\\mathbf"):
        declaration = reader.scope.find([accent, *name], 0, reader.setting.display)
        if declaration and declaration.sort == "vector" and len(declaration.name) == len(name) + 1:
            return declaration
    return None


def _component(reader: Reader, declaration: Declaration) -> Expr | None:
    name = list(declaration.name)
    vector = declaration if declaration.sort == "vector" else _vector_named(reader, name)
    axis = reader.peek(len(name) + 1)
    if not vector or axis not in ("x", "y", "z"):
        return None
    reader.at += len(name) + 2
    return reader.read(tokenize(to_latex(vector.name)))["xyz".index(axis)]


def read_implied(reader: Reader) -> Expr | None:
    """What needs no declaration: p and p_x beside a vector p, a unit vector along an axis, e to a power."""
    length = reader.name_length()
    name = reader.tokens[reader.at : reader.at + length]
    axis = name[-1] if name[-2:-1] == ["_"] and name[-1] in "xyz" else ""
    if length and (vector := _vector_named(reader, list(name[:-2] if axis else name))):
        reader.at += length
        value = reader.read(tokenize(to_latex(vector.name)))
        return value["xyz".index(axis)] if axis else magnitude(value)
    if (
        reader.peek() == "e"
        and reader.peek(1) == "^"
        and (reader.peek(2) == "{" or not reader.peek(2).isdigit())
    ):
        reader.take()
        return sympy.E
    for length in range(7, 1, -1):
        written = "".join(reader.tokens[reader.at : reader.at + length])
        match = _AXIS.fullmatch(written)
        if match and written.count("{") == written.count("}") and ("hat" in written or match[3]):
            reader.at = min(reader.at + length, len(reader.tokens))
            return sympy.ImmutableMatrix(sympy.eye(3)[:, "xyzijk123".index(match[match.lastindex or 0]) % 3])
    return None
