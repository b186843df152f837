"""Reads a name by its declaration: a symbol, a function with or without arguments, a term, a vector."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from alethic_helpers.checker.claims.declarations import COMMA, Declaration
from alethic_helpers.checker.kernel.terms import IMAGINARY, PI, E, Term, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Cursor, label_of
from alethic_helpers.checker.syntax.dimensions import known_dimension
from alethic_helpers.checker.syntax.shapes import is_matrix
from alethic_helpers.checker.syntax.slopes import differentiate
from alethic_helpers.checker.trees import contains, find, is_name, names
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex

_CONSTANTS = {"e": E, "i": IMAGINARY, "j": IMAGINARY, "\\pi": PI}


def read_name(reader: Cursor, dots: int = 0) -> Term | None:
    """The name at the cursor, or None if no declared or bound name starts there."""
    declaration = reader.declared()
    for name, dummy in reader.setting.bound.items():
        is_shadowed = not declaration or (len(declaration.name) <= len(name) and not declaration.indices)
        if is_shadowed and not (dots and declaration) and reader.accept(*name):
            return _dotted(reader, dummy, dots)
    if not declaration:
        return None
    written = to_latex(declaration.name)
    if declaration.broken:
        raise Unsure("broken_declaration", name=written, line=declaration.line)
    if reader.peek(len(declaration.name)) == "_" and not declaration.indices:
        is_field = len(declaration.arguments) > 1 and declaration.sort == "function"
        found = _partial(reader, declaration) if is_field else _component(reader, declaration)
        return found and _dotted(reader, found, dots)
    if "_" in declaration.name and any((token,) in reader.setting.bound for token in declaration.name[2:]):
        raise Unsure("running_index", name=written)
    reader.at += len(declaration.name)
    if declaration.sort == "constant":
        return _dotted(reader, _CONSTANTS[declaration.name[0]], dots)
    if written == "e" and _is_euler(reader, declaration):
        return E
    if declaration.sort in ("symbol", "function"):
        is_component = declaration.name[-2:] in [("_", axis) for axis in "xyz"]
        if vector := vector_named(reader, declaration.name[:-2] if is_component else declaration.name):
            reader.notes.twins.add((reader.scope.label(declaration), reader.scope.components(vector)[0]))
    if declaration.arguments:
        return _function(reader, declaration, dots)
    return _dotted(reader, _plain(reader, declaration), dots)


def _dotted(reader: Cursor, value: Term, dots: int) -> Term:
    for _ in range(dots):
        value = differentiate(reader, value, reader.read([Token("t")]))
    return value


def _is_euler(reader: Cursor, declaration: Declaration) -> bool:
    """A charge e cannot have a variable exponent, so `e^{-x}` beside it is the exponential."""
    if reader.peek() != "^" or declaration.unit in ("", "1", "none"):
        return False
    return any(token.lstrip("\\").isalpha() and token != "\\frac" for token in reader.ahead(1).argument())


def _shaped(reader: Cursor, declaration: Declaration, build: Callable[[str], Term]) -> Term:
    if components := reader.scope.components(declaration):
        return Term("matrix", *map(build, components), name="{}x{}".format(*declaration.shape))
    return build(reader.scope.label(declaration))


def _plain(reader: Cursor, declaration: Declaration) -> Term:
    def argument(label: str) -> Term:
        dummies = [dummy for dummy in reader.setting.bound.values() if label_of(dummy) == label]
        return dummies[-1] if dummies else variable(label)

    def build(label: str) -> Term:
        reader.notes.plain.add(label)
        arguments = [argument(name) for name in reader.setting.varying.get(label, ())]
        return (
            Term("call", *arguments, name=label, orders=(0,) * len(arguments))
            if arguments
            else variable(label)
        )

    if reader.peek() == "(" and not reader.peek().spaced:
        inside = reader.ahead().enclosed()
        if reader.is_one_name(inside) or inside == ["0"]:
            raise Unsure("not_a_function", name=to_latex(declaration.name), argument=to_latex(inside))
    return _shaped(reader, declaration, build)


def _parameter(reader: Cursor, declaration: Declaration, name: tuple[str, ...]) -> Term:
    if name == declaration.name:
        raise Unsure("function_of_itself", name=to_latex(name))
    try:
        value = reader.read_name(name)
    except Unsure:
        value = variable(to_latex(name).replace("#", "\\#") + " " * bool(declaration.indices))
        if declaration.indices:
            reader.scope.whole.add(value.name)
    if is_matrix(value):
        raise Unsure("function_of_vector", name=to_latex(declaration.name))
    return value


def _function(reader: Cursor, declaration: Declaration, dots: int) -> Term:
    written = to_latex(declaration.name)
    parameters = [_parameter(reader, declaration, name) for name in declaration.arguments]
    arguments, count = list(parameters), declaration.indices
    primes = _primes(reader)
    if count and reader.accept("_"):
        indices = [reader.number(part) for part in split_at(reader.argument(), COMMA)[0]]
        if len(indices) != count:
            raise Unsure("argument_count", name=written, count=count)
        arguments[:count], reader.notes.shows_arguments = indices, True
    primes += _primes(reader)
    if len(parameters) > count:
        arguments[count:] = _arguments(reader, declaration, parameters[count:])
    if primes and len(parameters) != count + 1:
        raise Unsure("which_derivative", name=written)
    orders = [0] * (len(parameters) - 1) + [primes]
    for parameter, argument in zip(parameters, arguments, strict=True):
        free = {name for name in parameter.free if "#" not in name}
        reader.notes.parameters |= free
        reader.notes.general |= free if contains(argument, parameter) else free & argument.free
    if dots and ("t",) in declaration.arguments:
        orders[declaration.arguments.index(("t",))] += dots
        dots = 0
    elif dots and len(parameters) == 1 and parameters[0].op == "var" and not reader.lookup(["t"]):
        orders[0], dots = orders[0] + dots, 0
    value = _shaped(
        reader, declaration, lambda label: Term("call", *arguments, name=label, orders=tuple(orders))
    )
    return _dotted(reader, value, dots)


def _arguments(reader: Cursor, declaration: Declaration, parameters: list[Term]) -> list[Term]:
    """Those in the bracket after the name, or else the declared ones. v^2(t) is left as v(t)^2."""
    start, written = reader.at, to_latex(declaration.name)
    if reader.accept("^"):
        reader.argument()
    exponent = reader.tokens[start : reader.at]
    given = _call(reader, declaration, parameters)
    if given is None:
        reader.at = start
        return parameters
    power = "".join(exponent).strip("^{}")
    if power == "-1":
        raise Unsure("inverse_function", name=written)
    if power.isdigit() and len(parameters) == 1 and reader.scope.label(declaration) not in reader.scope.units:
        reader.doubt("iterated_function", name=written, power=power)
    reader.notes.shows_arguments = True
    reader.tokens[reader.at : reader.at] = exponent
    return given


def _primes(reader: Cursor) -> int:
    count = 0
    while reader.accept("'"):
        count += 1
    if reader.peek() == "^" and reader.peek(1) == "{" and reader.peek(2) == "(":
        declaration = reader.declared(-1)
        reader.take()
        order = "".join(reader.argument()[1:-1])
        if order not in list("123456"):
            raise Unsure("derivative_order")
        reader.doubt(
            "label_or_derivative", name=to_latex(declaration.name) if declaration else "", order=order
        )
        count += int(order)
    return count


def _call(reader: Cursor, declaration: Declaration, parameters: list[Term]) -> list[Term] | None:
    """The arguments in the bracket after a function; None if it is a factor, as in N(1 - N/K)."""
    if reader.peek() != "(" or reader.peek().spaced:
        return None
    written, parts = to_latex(declaration.name), split_at(reader.enclosed(), frozenset(",;"))[0]
    if reader.peek() == "_":
        return None  # a derivative that holds something fixed
    arguments = [reader.read(split_at(part, frozenset("="))[0][-1]) for part in parts]
    first = arguments[0]
    if len(parts) == 1 and (is_matrix(first) or reader.scope.has_operators(first)):
        if not is_matrix(first) or reader.is_one_name(parts[0]):
            raise Unsure("function_of_vector", name=written)
        return None
    if len(parts) != len(parameters):
        if len(parts) == 1 and (first.op == "add" or find("call", first)):
            return None
        raise Unsure("argument_count", name=written, count=len(parameters))
    if len(parts) > 1 or first is parameters[0] or not first.free:
        return [reader.commuting(argument) for argument in arguments]
    wanted, found = known_dimension(parameters[0], reader.scope), known_dimension(first, reader.scope)
    if wanted is not None and found is not None and (wanted != found or wanted):
        return arguments if wanted == found or first.op == "var" else None
    if is_name(first):
        return arguments
    if reader.scope.label(declaration) in names(first):
        return None
    calls = [call for call in find("call", first) if call.name not in reader.setting.varying]
    is_call = not calls or (parameters[0].op == "call" and contains(first, parameters[0]))
    return arguments if is_call != reader.is_second_reading(reason("bracket_after", name=written)) else None


def _partial(reader: Cursor, declaration: Declaration) -> Term | None:
    """u_{xx}, for a function u of x and more."""
    probe = reader.ahead(len(declaration.name) + 1)
    letters = probe.argument()
    is_component = len(letters) == 1 and {("x",), ("y",)} <= set(declaration.arguments)  # E_x may be either
    if (
        is_component
        or not all((letter,) in declaration.arguments for letter in letters)
        or probe.peek() == "("
    ):
        return None
    reader.at += len(declaration.name) + 1 + probe.at
    value = reader.read_name(declaration.name)
    for letter in letters:
        value = differentiate(reader, value, reader.read([letter]))
    return value


def vector_named(reader: Cursor, name: Sequence[str]) -> Declaration | None:
    found = (reader.lookup([accent, *name]) for accent in ("\\vec", "\\mathbf"))
    return next((one for one in found if one and one.sort == "vector"), None)


def _component(reader: Cursor, declaration: Declaration) -> Term | None:
    vector = declaration if declaration.sort == "vector" else vector_named(reader, declaration.name)
    axis = reader.peek(len(declaration.name) + 1)
    if not vector or axis not in ("x", "y", "z"):
        return None
    reader.at += len(declaration.name) + 2
    return reader.read_name(vector.name).args["xyz".index(axis)]
