"""Implications, membership, and "for some". The rules of argument that use suppositions are in `judge/`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.claims.declarations import COMMA
from alethic_helpers.checker.findings import Verdict, holds, relying_on
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, substitute
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.theories.logic.existence import for_some
from alethic_helpers.checker.theories.logic.squeeze import squeezed
from alethic_helpers.checker.theories.lowering import without_witness
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import conjuncts, domain, find, joined, negated, rebuilt
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.segments import split_at

_LEAST = {"N": ZERO, "N_0": ZERO, "N^*": ONE, "N^+": ONE, "N_+": ONE, "Z^+": ONE, "Z_+": ONE}


def _membership(link: RawLink, reader: Cursor) -> Term | None:
    """In an interval, a listed set, or one of the usual sets of numbers."""
    if link.relation != "\\in" or link.right[0] not in ("[", "(", "\\{", "\\mathbb", "\\mathbf"):
        return None
    members = [reader.number(one) for one in split_at(link.left, COMMA)[0]]
    if not all(map(reader.scope.is_real, members)):
        return None
    found = [_member_of(one, link, reader) for one in members]
    return joined("and", (one for one in found if one)) if all(found) else None


def _member_of(value: Term, link: RawLink, reader: Cursor) -> Term | None:
    opener, name = link.right[0], "".join(link.right[1:])
    if opener.startswith("\\math"):
        whole = Term("mod", value, ZERO, ONE)
        if name == "N":
            reader.doubt("two_readings", what="whether 0 is a natural number")
        if name in _LEAST:
            return Term("and", whole, Term("le", _LEAST[name], value))
        sets = {
            "Z": whole,
            "Q": Term("said", value, name="rational"),
            "R": Term("eq", Term("im", value), ZERO),
        }
        return Term("lt", ZERO, value) if name in ("R^+", "R_+") else sets.get(name)
    entries = [reader.number(one[one[0] == "+" :]) for one in split_at(link.right[1:-1], COMMA)[0] if one]
    if opener == "\\{":
        return None if find("dots", *entries) else joined("or", (Term("eq", value, one) for one in entries))
    if len(entries) != 2 or link.right[-1] not in ("]", ")"):
        return None
    low, high = ("le" if bracket in "[]" else "lt" for bracket in (opener, link.right[-1]))
    bounds = [
        one for one in (Term(low, entries[0], value), Term(high, value, entries[1])) if not find("inf", one)
    ]
    return joined("and", bounds) if bounds else None


def _plain(part: Term) -> Term:
    if part.op == "not":
        return negated(part.args[0])
    if part.op not in ("implies", "iff"):
        return part
    first, second = part.args
    forward = Term("or", negated(first), second)
    return forward if part.op == "implies" else Term("and", forward, Term("or", negated(second), first))


def _existence(question: Question, bench: Bench) -> Verdict:
    old, own = question.statement, [name for name in question.chosen if name in question.statement.goal.free]
    limits = [one for one in old.conditions if one.free & set(own)]
    claim, values = joined("and", [*conjuncts(old.goal), *limits]), dict(question.instead)
    if any(one.free & set(own) for one in old.premises):
        raise Unsure("not_new", name=own[0])
    if values.keys() == set(own) and all(map(question.scope.is_real, values.values())):
        whole = [
            Term("mod", value, ZERO, ONE)
            for name, value in values.items()
            if question.scope.sort(name) == "integer"
        ]
        defined = [one for value in values.values() for one in domain(value, True)]
        goal: Term | None = joined("and", [*defined, *whole, *conjuncts(substitute(claim, values))])
    else:
        goal, values = for_some(claim, own, question.scope), {}
    if goal is None:
        raise Unsure("needs_with", name=own[0])
    goal = goal if goal.args else Term("eq", ZERO, ZERO)
    conditions = (one for one in old.conditions if one not in limits)
    verdict = bench.ask(replace(question, chosen=(), real_only=()).restated(goal, conditions=conditions))
    if values and not holds(verdict):  # that the offered value fails does not show that none will do
        with suppress(Unsure):
            return _existence(replace(question, instead=()), bench)
    return relying_on(without_witness(verdict) if values else verdict, "existence")


def _examine(question: Question, bench: Bench) -> Verdict:
    if find(("implies", "iff", "not"), *question.terms):
        question = question.mapped(lambda term: rebuilt(term, _plain))
    goal = question.statement.goal
    own = [name for name in question.chosen if name in goal.free]
    is_constant = any(one.free for one in find("call", goal)) and any(
        question.scope.sort(name) != "integer" for name in own
    )
    if own and (question.instead or not is_constant):
        return _existence(question, bench)
    return squeezed(question, bench) or bench.ask(question)


THEORY = Theory(fact=_membership, examine=_examine)
