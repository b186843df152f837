"""Bras, kets, adjoints and traces. Beside a `basis` they are vectors and matrices; else they stay as they are written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from alethic_helpers.checker.claims.declarations import COMMA, BadLine
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, variable
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor, Setting, Sides
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.indices.space import space_of
from alethic_helpers.checker.theories.states.matrices import DAGGER, conjugate_transpose, matrix_of
from alethic_helpers.checker.trees import find
from alethic_helpers.notation.segments import split_at
from alethic_helpers.notation.tokens import Token, depth_change, to_latex

KEYWORDS = ("state", "basis", "hermitian", "uniform")
_MARKER = "\\text{state}"  # an operator, so that a term with a ket in it is no number
_MATRIX = Token("\\asmatrix")
_BARS = ("|", "\\mid")


@dataclass(frozen=True)
class Family:
    label: tuple[Token, ...]
    is_orthonormal: bool = False
    is_normalised: bool = False


def _label(name: Sequence[Token]) -> tuple[Token, ...]:
    if name[:1] != ["|"] or name[-1] != "\\rangle" or len(name) < 3:
        raise BadLine("write each state as a ket, as in |n\\rangle")
    return tuple(name[1:-1])


def declare(scope: Scope) -> None:
    for setup in scope.active(KEYWORDS):
        display = setup.displays.start if setup.displays else 0
        space_of(scope, display)  # its tensors may be named here
        with scope.reading(setup):
            if set(setup.words) - {"orthonormal", "normalised", "normalized"}:
                raise BadLine("after the colon may stand `normalised` or `orthonormal`")
            for name in setup.names:
                if setup.keyword in ("hermitian", "uniform"):
                    stems = [key for key in scope.families if key == tuple(name[: len(key)])]
                    labels = scope.labelled(name, display) or [
                        one for key in stems for one in scope.families[key]
                    ]
                    if not labels:
                        raise BadLine(f"declare {to_latex(name)} as an operator too")
                    scope.kept.setdefault(setup.keyword, set()).update(labels)
                elif setup.keyword == "state" and name[0] != "|" and "(" in name:
                    at = name.index(Token("("))
                    label = scope.adopt(to_latex(name[:at]), "operator") if at == 1 else ""
                    scope.kept.setdefault("jets", {})[label] = (label, ())
                else:
                    flags = "orthonormal" in setup.words, bool(setup.words)
                    scope.kept.setdefault(setup.keyword, []).append(
                        (setup.displays, Family(_label(name), *flags))
                    )
    if scope.kept.keys() & {"state", "basis"}:
        scope.adopt(_MARKER, "operator")


def _families(scope: Scope, keyword: str, display: int) -> list[Family]:
    return [one for displays, one in scope.kept.get(keyword, ()) if displays is None or display in displays]


def _basis(setting: Setting) -> list[tuple[str, ...]]:
    """The labels of the basis, with each value put in for an index."""
    indices = space_of(setting.scope, setting.display).indices
    found: list[tuple[str, ...]] = []
    for family in _families(setting.scope, "basis", setting.display):
        if any(indices[one].end for one in family.label if one in indices):
            setting.notes.theorems.add("fixed_size")
        found += product(
            *(
                [str(at) for at in indices[one].values] if one in indices else [str(one)]
                for one in family.label
            )
        )
    if len(found) > 4:
        raise Unsure("too_many_components")
    return found


def expand(sides: Sides, _: str, setting: Setting) -> list[Sides]:
    if not setting.scope.kept.keys() & {"state", "basis"}:
        return [sides]
    return [(_marked(sides[0], setting), _marked(sides[1], setting))]


def _ket_end(tokens: Sequence[Token], at: int) -> int:
    """Where the ket that begins there ends; 0 if none does."""
    for end in range(at + 1, min(at + 30, len(tokens)) if tokens[at] in _BARS else 0):
        if tokens[end] in ("\\rangle", "\\langle", *_BARS):
            return end + 1 if tokens[end] == "\\rangle" else 0
    return 0


def _marked(tokens: Sequence[Token], setting: Setting) -> list[Token]:
    """With each bra, ket and bracket in braces, so that no bar is taken for a modulus."""
    out: list[Token] = []
    opened: list[tuple[int, int]] = []  # of each bra that may still meet its ket: its place, and its depth
    at = depth = 0
    is_finite = bool(_families(setting.scope, "basis", setting.display))
    while at < len(tokens):
        token, declared = tokens[at], setting.scope.find(tokens, at, setting.display)
        bar = (
            next((end for end in range(at, len(tokens)) if tokens[end] in (*_BARS, "\\rangle")), at)
            if token == "\\langle"
            else at
        )
        if (
            declared
            and is_finite
            and declared.sort == "operator"
            and "_" not in tokens[at + len(declared.name) :][:1]
        ):
            out += [_MATRIX, Token("{"), *declared.name, Token("}")]  # type: ignore[list-item]
            at += len(declared.name)
        elif declared and (len(declared.name) > 1 or token not in _BARS):
            out, at = [*out, *tokens[at : at + len(declared.name)]], at + len(declared.name)
        elif token == "\\langle" and tokens[bar] in _BARS:
            opened.append((len(out), depth))
            out += [Token("\\bra"), Token("{"), *tokens[at + 1 : bar], Token("}")]
            at = bar + (not _ket_end(tokens, bar))
        elif end := _ket_end(tokens, at):
            out += [Token("\\ket"), Token("{"), *tokens[at + 1 : end - 1], Token("}")]
            if opened and opened[-1][1] == depth:
                start = opened.pop()[0]
                out[start:] = [
                    Token("{"),
                    Token("\\braket"),
                    Token("{"),
                    *out[start:],
                    Token("}"),
                    Token("}"),
                ]
            at = end
        else:
            depth += depth_change(token)
            opened = [
                one for one in opened if one[1] < depth or (one[1] == depth and token not in ("+", "-"))
            ]
            out, at = [*out, token], at + 1
    return out


def _fits(template: Sequence[Token], label: Sequence[Token], reader: Cursor) -> list[list[Token]] | None:
    """What stands in the label for each symbol of the template."""
    own, given = (split_at(one, COMMA)[0] for one in (template, label))
    if len(own) == len(given) and all((one := reader.lookup(part)) and one.sort == "symbol" for part in own):
        return given
    at = next(
        (
            at
            for at, token in enumerate(template)
            if at and template[at - 1] == "_" and reader.lookup([token])
        ),
        0,
    )
    if at and list(label[:at]) == list(template[:at]) and label[at:]:
        rest = reader.inner(label[at:])
        index = rest.argument()
        return [index] if rest.tokens[rest.at :] == list(template[at + 1 :]) else None
    return None


def _state(reader: Cursor) -> Term:
    op, label = reader.take()[1:], reader.argument()
    if basis := _basis(reader.setting):
        column = _column(reader, label, basis)
        return column if op == "ket" else conjugate_transpose(column)
    families = _families(reader.scope, "state", reader.setting.display)
    for family in sorted(families, key=lambda one: one.label != tuple(label)):
        parts = _fits(family.label, label, reader)
        if parts is None and family.label != tuple(label):
            continue
        try:
            values = [reader.number(part) for part in parts or ()]
        except Unsure:
            continue
        whole = {name for value in values for name in value.free if reader.scope.sort(name) == "integer"}
        reader.notes.general |= whole
        reader.notes.shows_arguments = True
        name = (
            to_latex(family.label)
            if not values
            else next(to_latex(one.label) for one in families if _is_kin(one, family, reader))
        )
        reader.scope.kept.setdefault("families", {}).setdefault(name, family)
        return Term(op, variable(_MARKER), *values, name=name)
    raise Unsure("needs_line", name=f"|{to_latex(label)}\\rangle", line=f"state |{to_latex(label)}\\rangle")


def _is_kin(first: Family, second: Family, reader: Cursor) -> bool:
    """|m> and |n> are one family, if m and n are of one sort."""
    sorts = [
        [reader.scope.sort(token) if reader.lookup([token]) else token for token in one.label]
        for one in (first, second)
    ]
    return sorts[0] == sorts[1]


def _column(reader: Cursor, label: list[Token], basis: list[tuple[str, ...]]) -> Term:
    if tuple(label) in basis:
        return shapes.vector([ONE if one == tuple(label) else ZERO for one in basis])
    at = label.index(Token("(")) if label[-1] == ")" and "(" in label[1:] else len(label)
    indices = space_of(reader.scope, reader.setting.display).indices
    for family in _families(reader.scope, "state", reader.setting.display):
        stem = (
            family.label[: family.label.index(Token("("))]
            if at < len(label) and "(" in family.label
            else family.label
        )
        if len(stem) == at and all(
            a == b or (a in indices and b.isdigit()) for a, b in zip(stem, label, strict=False)
        ):
            labels = [f"\\langle {to_latex(one)}|{to_latex(label[:at])}\\rangle" for one in basis]
            if at == len(label):
                column = shapes.vector([variable(reader.scope.adopt(one, kind="complex")) for one in labels])
                if family.is_normalised:
                    norm = Term("eq", shapes.multiply(conjugate_transpose(column), column), ONE)
                    reader.scope.kept.setdefault("norms", {})[norm] = None
                if family.is_orthonormal:
                    reader.doubt("no_witness")
                return column
            if family.is_normalised:
                reader.doubt("no_witness")
            time = reader.number(label[at + 1 : -1])
            reader.notes.general |= time.free & reader.number(family.label[at + 1 : -1]).free
            reader.notes.shows_arguments = True
            return shapes.vector(
                [
                    Term("call", time, name=reader.scope.adopt(one, "function", "complex"), orders=(0,))
                    for one in labels
                ]
            )
    raise Unsure("needs_line", name=f"|{to_latex(label)}\\rangle", line=f"state |{to_latex(label)}\\rangle")


def _as_matrix(reader: Cursor) -> Term:
    reader.take()
    name, scope = to_latex(reader.argument()), reader.scope
    return matrix_of(name, len(_basis(reader.setting)), scope)


def _bracket(reader: Cursor) -> Term:
    reader.take()
    value = reader.read(reader.argument())
    _require_low_degree(reader, value)
    return Term("bracket", value) if reader.scope.has_operators(value) else value


def _degree(term: Term) -> int:
    inner = [_degree(arg) for arg in term.args]
    own = term.op == "var" and ")_{" in term.name
    return own + (sum(inner) if term.op == "mul" else max(inner, default=0))


def _require_low_degree(reader: Cursor, value: Term) -> None:
    """Small matrices obey identities of their own."""
    if "fixed_size" in reader.notes.theorems and _degree(value) > 3:
        raise Unsure("depends_on_size")


def _trace(reader: Cursor) -> Term | None:
    reader.take()
    value = reader.primary() if reader.peek() in ("(", "[") else reader.run()
    _require_low_degree(reader, value)
    return Term("trace", value) if not shapes.is_matrix(value) and reader.scope.has_operators(value) else None


def adjoint(term: Term, scope: Scope) -> Term:
    if not scope.has_operators(term):
        is_plain = scope.is_real(term) and not find(("sqrt", "pow", "ln", "bracket", "trace"), term)
        return term if is_plain else Term("conj", term)
    if term.op in ("ket", "bra"):
        return Term("bra" if term.op == "ket" else "ket", *term.args, name=term.name)
    if term.op == "var":
        if term.name in scope.partials or term.name in scope.kept.get("jets", ()):
            raise Unsure("cannot_lower", what=term.name + DAGGER)
        if term.name in scope.kept.get("hermitian", ()):
            return term
        name = term.name.removesuffix(DAGGER) if term.name.endswith(DAGGER) else term.name + DAGGER
        return variable(name if name in scope.by_label else scope.adopt(name, "operator"))
    if term.op == "pow":
        return term.with_args(adjoint(term.args[0], scope), term.args[1])
    parts = [adjoint(arg, scope) for arg in term.args]
    return term.with_args(*parts[::-1] if term.op == "mul" else parts)


def dagger(reader: Cursor, value: Term) -> Term | None:
    if shapes.is_matrix(value) or not reader.scope.has_operators(value) or not reader.accept("^", "\\dagger"):
        return None
    if not reader.scope.setups:
        reader.doubt("needs_line", name="what is Hermitian", line="hermitian ...")
    return adjoint(value, reader.scope)


NOTATION = [
    ("\\ket", _state),
    ("\\bra", _state),
    ("\\braket", _bracket),
    (_MATRIX, _as_matrix),
    ("\\tr", _trace),
    ("\\Tr", _trace),
]
