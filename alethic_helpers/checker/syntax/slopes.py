"""Builds a derivative as a term, and notes when it is not clear what varies."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, bind, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Cursor, label_of
from alethic_helpers.checker.syntax.shapes import determinant, each, is_matrix
from alethic_helpers.checker.trees import contains, find, is_name, names, replaced

_HELD = variable("#held")


def slope(body: Term, by: Term) -> Term:
    """By a variable, or by a function's value with all else held fixed."""
    if body.op == "call" and body.args.count(by) == 1 == sum(contains(arg, by) for arg in body.args):
        orders = tuple(order + (arg is by) for order, arg in zip(body.orders, body.args, strict=True))
        return Term("call", *body.args, name=body.name, orders=orders)
    if by.op == "var":
        return bind("diff", by.name, body, by, hint=label_of(by))
    if any(call.name == by.name and call.loose for call in find("call", body)):
        raise Unsure("hidden_dependence", name=by.name, by=by.name)
    return bind("diff", _HELD.name, replaced(body, {by: _HELD}), by, hint="\\xi")


def _has_sibling_variable(reader: Cursor, body: Term, by: Term) -> bool:
    """A partial derivative by y of a formula in x alone is plainly zero, where a function takes both."""
    declared = reader.scope.by_label
    name = declared[by.name].name if by.name in declared else None
    siblings = {argument for d in declared.values() if name in d.arguments for argument in d.arguments}
    return any(label in declared and declared[label].name in siblings for label in names(body))


def lone_derivative(reader: Cursor, by: Term) -> Term:
    """As an operator, which acts on all that follows it."""
    if by.op != "var" or "#" in by.name:
        raise Unsure("lone_derivative")
    label = reader.scope.adopt(f"\\partial_{{{by.name}}}", "operator")
    reader.scope.partials[label] = by
    reader.notes.variables.add(by.name)
    return variable(label)


def differentiate(reader: Cursor, body: Term, by: Term, may_be_flat: bool = False) -> Term:
    if is_matrix(body):
        return each(body, lambda part: differentiate(reader, part, by, may_be_flat or contains(body, by)))
    if reader.scope.has_operators(body):
        return lone_derivative(reader, by) * body
    if by.op == "call":
        return _along(reader, body, by)
    if reader.scope.sort(by.name) != "real" and not (body.op == "call" or reader.scope.is_real(by)):
        reader.doubt("complex_variable", name=label_of(by))
    notes, label = reader.notes, label_of(by)
    notes.variables.add(label)
    if by.name in body.free or not names(body) or may_be_flat:
        return slope(body, by)
    if body.op == "var" or not _has_sibling_variable(reader, body, by):
        if len(names(body)) == len(body.free) == 1:
            notes.differentiated.add((min(body.free), label))
        notes.flat = reason("flat", name=min(names(body)), by=label)
    return slope(body, by)


def _along(reader: Cursor, body: Term, by: Term) -> Term:
    """dy/dx for a function x(t): whatever else varies with t does so along with x."""
    time = by.args[0]
    if len(by.args) > 1 or time.op != "var":
        return _by_function(reader, body, by)
    reader.notes.variables.update((by.name, label_of(time)))
    held = replaced(body, {by: _HELD})
    if _HELD.name in held.free and time.name not in held.free:
        return slope(body, by)
    if _HELD.name in held.free:
        reader.doubt("may_be_partial", name=by.name)
    return differentiate(reader, body, time) / slope(by, time)


def _by_function(reader: Cursor, body: Term, by: Term) -> Term:
    """∂L/∂x for a function x(t). All else is held fixed, so nothing else may have x hidden in it."""
    composed = reader.scope.composed
    reader.notes.variables.update(by.free)
    hiding = [body.name] if is_name(body) and not contains(body, by) else []
    hiding += [name for name in body.free if name in composed]
    hiding += [
        call.name
        for call in find("call", body)
        if call.name != by.name
        and not find("call", *call.args)
        and (call.name in composed or call.name in reader.setting.varying)
    ]
    if hiding or find(("diff", "by"), body):
        return Term("by", body, by)  # it is taken once the definitions are written out
    return slope(body, by) if contains(body, by) else ZERO


def _holding(reader: Cursor, body: Term, by: Term) -> Term:
    """A quotient of two Jacobians, in the variables that the state's functions are declared with."""
    axes, *held = reader.setting.held
    reader.notes.variables |= axes.free
    if by in held or len(held) + 1 != len(axes.args):
        raise Unsure("what_is_held", name=by.name or "a derivative")
    if {by, *held} == set(axes.args):
        return slope(body, by)

    def jacobian(first: Term) -> Term:
        return determinant([[_plain_slope(one, axis) for axis in axes.args] for one in (first, *held)])

    return jacobian(body) / jacobian(by)


def _plain_slope(body: Term, by: Term) -> Term:
    return ONE if body is by else slope(body, by) if by.name in body.free else ZERO


def partial(reader: Cursor, body: Term, by: Term, may_be_flat: bool = False) -> Term:
    """A derivative written with ∂."""
    if reader.setting.held:
        return _holding(reader, body, by)
    if by.op == "call":
        return each(body, lambda part: _by_function(reader, part, by))
    declared = reader.scope.by_label
    own = {(declared[by.name].name,)} if by.name in declared else None
    for label in sorted(names(body) & declared.keys()):
        if own and reader.scope.composed.get(label) == own and len(declared[label].arguments) < 2:
            raise Unsure("what_is_held", name=label)
    calls = find("call", body)
    if (
        body not in calls
        and {call.args for call in calls} == {(by,)}
        and any(call.orders[0] for call in calls)
    ):
        raise Unsure("what_is_held", name=calls[0].name)
    # In L(x, t) with a function x(t), the partial derivative by t leaves x alone.
    inner = [
        argument
        for call in calls
        for argument, name in zip(call.args, declared[call.name].arguments, strict=False)
        if argument.op == "call"
        and len(call.args) > 1
        and not ((d := reader.lookup(name)) and not d.arguments)
    ]
    held = {argument: variable(f"#held{at}") for at, argument in enumerate(inner)}
    result = differentiate(reader, replaced(body, held), by, may_be_flat or bool(held))
    return replaced(result, {stand_in: argument for argument, stand_in in held.items()})
