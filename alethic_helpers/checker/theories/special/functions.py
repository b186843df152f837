"""Reads the special functions. Each is a call of a name of its own, until its derivatives are worked out."""

from __future__ import annotations

from fractions import Fraction

from alethic_helpers.checker.claims.declarations import COMMA, BadLine
from alethic_helpers.checker.kernel.terms import IMAGINARY, ONE, TRUE, TWO, ZERO, Term, number
from alethic_helpers.checker.numeric.special import polynomial
from alethic_helpers.checker.numeric.values import exact, fraction
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.indices.space import scripts_at
from alethic_helpers.checker.trees import joined, rational
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, to_latex

PREFIX = "\\text{"
_INDICES = {
    "legendre": (1, 2),
    "hermite": (1,),
    "laguerre": (1, 2),
    "harmonic": (2,),
    "kronecker": (2,),
    "dirac": (0,),
    "heaviside": (0,),
}
_INDICES |= {
    f"{prefix}bessel {letter}": (1,)
    for prefix, letters in (("", "jyik"), ("spherical ", "jy"))
    for letter in letters
}
_INDICES |= {f"elliptic {letter} of {by}": (0,) for letter in "ke" for by in ("modulus", "parameter")}


def declare(scope: Scope) -> None:
    for setup in scope.active(["special"]):
        with scope.reading(setup):
            kind = " ".join(setup.body.lower().split())
            if kind not in _INDICES:
                raise BadLine(f"after the colon comes one of: {', '.join(_INDICES)}")
            for name in setup.names:
                start = next((at for at, token in enumerate(name) if token in ("_", "^", "(")), len(name))
                arguments = name[name.index(Token("(")) + 1 : -1] if name[-1] == ")" else []
                scope.kept.setdefault("special", []).append(
                    (tuple(name[:start]), kind, arguments, setup.displays)
                )
                scope.kept.setdefault("orthogonal", set()).update(map(_label, ("legendre", "hermite")))


def _label(kind: str) -> str:
    return f"{PREFIX}{kind}}}"


def kind_of(call: Term) -> str:
    kind = call.name[len(PREFIX) : -1]
    return kind if call.op == "call" and call.name.startswith(PREFIX) and kind.split()[0] in _KINDS else ""


_KINDS = {kind.split()[0] for kind in _INDICES}


def _call(scope: Scope, kind: str, *arguments: Term, order: int = 0) -> Term:
    return Term(
        "call",
        *arguments,
        name=scope.adopt(_label(kind), "function"),
        orders=(0,) * (len(arguments) - 1) + (order,),
    )


def read(reader: Cursor) -> Term | None:
    for stem, kind, arguments, displays in (
        reader.scope.kept.get("special", ()) if reader.scope.setups else ()
    ):
        probe = reader.ahead()
        if (
            (displays is None or reader.setting.display in displays)
            and probe.accept(*stem)
            and (found := _one(probe, kind, arguments))
        ):
            reader.at += probe.at
            return found
    return None


def _indices(reader: Cursor, tokens: tuple[Token, ...], count: int) -> list[Term]:
    parts = split_at(tokens, COMMA)[0]
    if len(parts) == 1 and count == 2:  # as in Y_{lm} or Y_{10}
        length = reader.inner(tokens).name_length() or 1
        parts = [list(tokens[:length]), list(tokens[length:])] if tokens[length:] else parts
    return [reader.number(part) for part in parts]


def _one(reader: Cursor, kind: str, declared: list[Token]) -> Term | None:
    scripts, reader.at = scripts_at(reader.tokens, reader.at)
    order, counts = sum(sign == "'" for sign, _ in scripts), _INDICES[kind]
    is_starred = ("^", ("*",)) in scripts
    lower, upper = (
        [tokens for sign, tokens in scripts if sign == wanted and tokens != ("*",)] for wanted in "_^"
    )
    indices = [
        one
        for tokens in lower
        for one in _indices(reader, tokens, min(counts) - len(upper) * (kind == "harmonic"))
    ]
    power = None
    for tokens in upper:
        is_index = len(indices) + 1 in counts and (len(indices) not in counts or tokens != ("2",))
        if tokens == ("2",) and len(indices) + 1 in counts and len(indices) in counts:
            raise Unsure("label_or_power", name=kind)
        indices, power = (
            ([*indices, reader.number(tokens)], None) if is_index else (indices, reader.number(tokens))
        )
    if len(indices) not in counts:
        return None
    has_bracket = reader.peek() in ("(", "[") and not reader.peek().spaced and kind != "kronecker"
    inside = reader.enclosed() if has_bracket else declared
    arguments = [reader.number(part) for part in split_at(inside, COMMA)[0]] if inside else []
    if len(arguments) != {"harmonic": 2, "kronecker": 0}.get(kind, 1):
        if not counts[0]:
            return None
        raise Unsure("argument_count", name=kind, count=2 if kind == "harmonic" else 1)
    reader.notes.shows_arguments = True
    reader.notes.general |= {
        name
        for one in arguments
        for name in one.free
        if "#" not in name and reader.scope.by_label.get(name) and (name,) in reader.scope.arguments
    }
    value = _value(reader.scope, kind, indices, arguments, order, is_starred)
    value = Term("conj", value) if is_starred and not all(map(reader.scope.is_real, arguments)) else value
    return value**power if power else value


def _value(
    scope: Scope, kind: str, indices: list[Term], arguments: list[Term], order: int, is_starred: bool
) -> Term:
    if kind == "kronecker":
        return Term("cases", ONE, Term("eq", *indices), ZERO, TRUE)
    x = arguments[0]
    if order and (
        kind in ("harmonic", "heaviside") or kind.endswith("modulus") or (kind == "legendre" and indices[1:])
    ):
        raise Unsure("which_derivative", name=kind)
    if kind == "harmonic":
        phase = IMAGINARY * indices[1] * arguments[1]
        return _call(scope, kind, *indices, x) * Term("exp", -phase if is_starred else phase)
    if kind == "legendre" and indices[1:]:
        degree, m = indices
        return (-ONE) ** m * (ONE - x * x) ** (m / TWO) * _call(scope, "legendre slope", degree, m, x)
    if kind.startswith("elliptic"):
        return _call(scope, kind[:10], x * x if kind.endswith("modulus") else x, order=order)
    return _call(scope, kind, *indices, x, order=order)


def polynomial_of(call: Term) -> Term:
    """The call itself, unless it is a polynomial of a given degree."""
    kind, values = kind_of(call), [rational(one) for one in call.args[:-1]]
    if kind == "legendre slope" and values[1] in range(13):
        orders = (0, call.orders[-1] + int(values[1] or 0))
        plain = Term("call", call.args[0], call.args[-1], name=_label("legendre"), orders=orders)
        return call if polynomial_of(plain) is plain else polynomial_of(plain)
    if kind not in ("legendre", "hermite", "laguerre") or None in values or values[0] not in range(13):
        return call
    degree, *alpha = (one or Fraction(0) for one in values)
    coefficients = list(map(fraction, polynomial(kind, int(degree), *map(exact, alpha))))
    for _ in range(call.orders[-1]):
        coefficients = [power * one for power, one in enumerate(coefficients)][1:]
    x = call.args[-1]
    return joined(
        "add",
        (
            number(one) * x ** number(power) if power else number(one)
            for power, one in enumerate(coefficients)
            if one
        ),
    )


def with_value(call: Term) -> Term:
    """As a term that the search for a witness can compute."""
    kind = kind_of(call)
    if not kind or (found := polynomial_of(call)) is not call:
        return found if kind else call
    if any(call.orders[:-1]) or kind == "dirac":
        raise Unsure("cannot_lower", what=to_latex([call.name]))
    if kind == "heaviside":
        return Term("cases", ONE, Term("lt", ZERO, call.args[0]), ZERO, Term("lt", call.args[0], ZERO))
    return Term("special", *call.args[:-1], number(call.orders[-1]), call.args[-1], name=kind)
