"""Reads a whole link: both sides, each choice of a plus-or-minus sign, each entry of a vector."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.kernel.terms import ZERO, Rejected, Term, variable
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.syntax.cursor import Notes, Setting, Sides
from alethic_helpers.checker.syntax.reader import Reader
from alethic_helpers.checker.syntax.shapes import is_matrix, shaped_like
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.trees import conjuncts, find, joined, names, negated, relations, replaced
from alethic_helpers.notation.inline import AND, OR
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.phrases import KINDS
from alethic_helpers.notation.segments import ORDERS, RELATIONS, split_at
from alethic_helpers.notation.tokens import Token

_SIGNS = {
    "\\approx": "approx",
    "\\simeq": "approx",
    "<": "lt",
    "\\le": "le",
    "\\ne": "ne",
    "\\to": "to",
    "\\ll": "ll",
}
_TURNED = {">": "lt", "\\ge": "le", "\\gg": "ll"}
_DENIALS = {"\\notin": "\\in", "\\nmid": "\\mid", "\\nparallel": "\\parallel"}


@dataclass(frozen=True)
class Reading:
    claim: Term  # a relation, or an `and` or `or` of relations
    written: tuple[Term, ...]  # its relations, before any integral with no limits is differentiated away
    notes: Notes

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(names(*self.written))


def read_link(link: RawLink, setting: Setting) -> Reading:
    if why := _unreadable(link):
        raise Unsure("unclear_extent", why=why)
    if not link.left or not (link.right or link.relation in KINDS):
        raise Unsure("empty_side")
    if link.is_after_inline:
        setting.notes.doubt = reason("left_side_unclear")
    try:
        written = _claim(link, setting)
        claim = _differentiated(written, setting.notes) if setting.notes.indefinite else written
    except (RecursionError, Rejected):
        raise Unsure("too_large") from None
    return Reading(claim, tuple(relations(written)), setting.notes)


def _unreadable(link: RawLink) -> str:
    return link.unreadable or next(filter(None, map(_unreadable, (*link.operands, *link.others))), "")


def _claim(link: RawLink, setting: Setting) -> Term:
    if link.others and any(one.relation not in RELATIONS for one in (link, *link.others)):
        return Term("or", *(_claim(replace(one, others=()), setting) for one in (link, *link.others)))
    if link.operands:
        return _connected(link.relation, *(_claim(one, setting) for one in link.operands))
    if link.relation not in RELATIONS:
        return _fact(link, setting)
    listed = split_at(link.left, COMMA)[0]
    if link.is_inline and listed[1:] and link.relation in ORDERS:  # a, b > 0
        return Term("and", *(_claim(replace(link, left=one), setting) for one in listed))
    upper, lower = (
        [_with_sign(side, setting, sign) for side in (link.left, link.right)] for sign in (True, False)
    )
    first = _relation(link, upper, setting)
    if link.others:
        if upper != lower:
            raise Unsure("alternatives_and_signs")
        return Term(
            "or", first, *(_relation(other, [other.left, other.right], setting) for other in link.others)
        )
    if upper == lower:
        return first
    second = _relation(link, lower, setting)
    if any(sum(token in ("\\pm", "\\mp") for token in side) > 1 for side in (link.left, link.right)):
        setting.notes.doubt = reason("independent_signs")
    if (
        re.search(r"\d\\pm[\d.]+(?!\d*\\(?:sqrt|pi|frac)|\d*[a-z])", "".join(link.right))
        and "." in link.right
    ):
        setting.notes.doubt = reason("plus_or_minus")
    # Where both sides have the sign, the signs go together: two statements in one.
    # And x \ne \pm 1 denies both.
    is_both = (upper[0] != lower[0] and upper[1] != lower[1]) or first.op in ("ne", "nmod")
    if not is_both and first.op in ("lt", "le"):
        raise Unsure("independent_signs")
    return Term("and" if is_both else "or", first, second)


def _connected(sign: str, first: Term, second: Term) -> Term:
    if sign in (AND, OR):
        return Term("and" if sign == AND else "or", first, second)
    return Term("iff" if sign == "\\iff" else "implies", first, second)


def _fact(link: RawLink, setting: Setting) -> Term:
    is_denied = link.left[-1] == "\\not" or link.relation in _DENIALS
    plain = replace(
        link,
        left=link.left[:-1] if link.left[-1] == "\\not" else link.left,
        relation=Token(_DENIALS.get(link.relation, link.relation)),
    )
    for read in setting.grammar.facts:
        if found := read(plain, Reader([], setting)):
            return negated(found) if is_denied else found
    raise Unsure("unreadable_fact", sign=link.relation)


def _with_sign(tokens: Sequence[Token], setting: Setting, is_upper: bool) -> list[Token]:
    out: list[Token] = []
    while len(out) < len(tokens):
        token = tokens[len(out)]
        declaration = setting.scope.find(tokens, len(out), setting.display)
        if declaration and len(declaration.name) > 1:  # s_\pm may be a name of its own
            out += tokens[len(out) : len(out) + len(declaration.name)]
        else:
            out.append(
                Token("+" if (token == "\\pm") == is_upper else "-") if token in ("\\pm", "\\mp") else token
            )
    return out


def _relation(link: RawLink, sides: list[list[Token]], setting: Setting) -> Term:
    pairs = [(sides[0], sides[1])]
    for expand in setting.grammar.expanders if setting.scope.setups else ():
        pairs = [one for pair in pairs for one in expand(pair, link.relation, setting)]
    if not pairs and link.role != "condition":
        raise Unsure("reads_as_condition", label=link.label)
    if not pairs:  # it has chosen the components of the formula beside it
        return Term("eq", ZERO, ZERO)
    found = [_one_relation(link, pair, setting) for pair in pairs]
    return (
        found[0]
        if len(found) == 1
        else joined("and", dict.fromkeys(part for one in found for part in conjuncts(one)))
    )


def _one_relation(link: RawLink, sides: Sides, setting: Setting) -> Term:
    reader = Reader([], setting)
    is_negated = bool(link.modulus) and link.relation == "\\equiv" and sides[0][-1:] == ["\\not"]
    if link.relation == "\\equiv" and sides[0][-1:] == ["\\not"] and not link.modulus:
        raise Unsure("unreadable_token", token="\\not")
    left, right = reader.read(sides[0][:-1] if is_negated else sides[0]), reader.read(sides[1])
    op = "ne" if is_negated else _SIGNS.get(link.relation) or _TURNED.get(link.relation, "eq")
    if link.modulus and (not link.beside_congruence or reader.is_second_reading(reason("congruence_sign"))):
        if op not in ("eq", "ne"):
            raise Unsure("order_with_modulus")
        modulus = (
            reader.inner(link.modulus).primary() if link.modulus[0] == "{" else reader.read(link.modulus)
        )
        return Term("mod" if op == "eq" else "nmod", *map(reader.commuting, (left, right, modulus)))
    if link.relation in _TURNED:
        left, right = right, left
    if not is_matrix(left) and not is_matrix(right):
        return Term(op, left, right)
    shape = left if is_matrix(left) else right
    left, right = (shaped_like(side, shape) for side in (left, right))
    if op not in ("eq", "approx", "to") or (left.op, left.name) != (right.op, right.name):
        raise Unsure("shapes_differ")
    return joined("and", (Term(op, a, b) for a, b in zip(left.args, right.args, strict=True)))


def _differentiated(claim: Term, notes: Notes) -> Term:
    """An integral with no limits is known up to a constant, so the sides' derivatives are compared."""
    name, *others = notes.indefinite
    if claim.op == "and":
        return claim.with_args(*(_differentiated(part, notes) for part in claim.args))
    has_jumps = find(
        ("floor", "ceil", "sign", "cases"), replaced(claim, dict.fromkeys(find("primitive", claim), ZERO))
    )
    if others or claim.op != "eq" or has_jumps:
        raise Unsure("indefinite_integrals")

    def derive(term: Term) -> Term:
        if term.op == "primitive" and not find("primitive", term.args[0]):
            return term.args[0]
        if not find("primitive", term):
            return slope(term, variable(name))
        moving = [at for at, arg in enumerate(term.args) if name in arg.free]
        if term.op in ("add", "neg"):
            return term.with_args(*map(derive, term.args))
        if (term.op == "mul" and len(moving) == 1) or (term.op == "div" and moving == [0]):
            return term.with_args(*(derive(arg) if at in moving else arg for at, arg in enumerate(term.args)))
        raise Unsure("indefinite_integrals")

    if claim.args[0].op == "var" and claim.args[0].name != name:
        notes.differentiated.add((claim.args[0].name, name))
    return claim.with_args(*map(derive, claim.args))
