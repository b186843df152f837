"""Works out variations, and derivatives by a field."""

from __future__ import annotations

from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, bind, substitute
from alethic_helpers.checker.numeric.formal import transformed
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.lowering import (
    relation_of,
    unfolded,
    worked,
)
from alethic_helpers.checker.theories.variations.by_parts import ByParts
from alethic_helpers.checker.theories.variations.integrands import (
    SMALL,
    coefficients,
)
from alethic_helpers.checker.trees import find, is_name, joined, names, rebuilt, replaced


def _delta(name: Term, scope: Scope) -> Term:
    label = scope.adopt(
        f"\\delta {name.name}",
        "function" if name.args else "symbol",
        "complex" if "complex" in scope.kind(name.name) else "real",
        name,
    )
    return Term(name.op, *name.args, name=label, orders=name.orders)


def _varied(term: Term, scope: Scope) -> Term:
    def shift(part: Term) -> Term:
        return (
            part + SMALL * _delta(part, scope) if is_name(part) and part.name in scope.kept["vary"] else part
        )

    return worked(bind("diff", SMALL.name, rebuilt(worked(term), shift), ZERO))


def _by(body: Term, by: Term, question: Question) -> Term:
    """With all other values of the fields held fixed."""
    scope, body, by = question.scope, worked(body), worked(by)
    call, *others = find("call", by)[-1:] or find("var", by)[-1:] or [ZERO]
    hidden = [name for name in names(body) - {call.name} if name in scope.composed or name in question.lifted]
    hidden += (
        [body.name]
        if is_name(body) and call not in find(("call", "var"), body) and body.name != call.name
        else []
    )
    if hidden or others or call is ZERO:
        raise Unsure("hidden_dependence", name=min(hidden, default=""), by=call.name)
    top, bottom = (worked(bind("diff", SMALL.name, replaced(one, {call: SMALL}), call)) for one in (body, by))
    return top if bottom is ONE else top / bottom


def _functional(total: Term, field: Term, question: Question) -> Term:
    parts = ByParts(question)
    test = _delta(field, question.scope)
    found = coefficients(parts, parts.lowered(_varied(total, question.scope)))[0]
    own = [(ranges, value, call) for (ranges, call), value in found.items() if call.name == test.name]
    if any(
        {one.name for one in ranges if not find("inf", one.low)}
        - {one.name for one in field.args if one.op == "var"}
        for ranges, _, _ in own
    ):
        raise Unsure("cannot_lower", what="a functional derivative at a place that may lie outside the range")
    if not found or len(own) > 1 or field.op != "call":
        raise Unsure("needs_formula", name=total.name or field.name)
    return joined(
        "add",
        (
            substitute(value, {a.name: b for a, b in zip(call.args, field.args, strict=True)})
            for _, value, call in own
        ),
    )


def resolved(question: Question) -> Question:
    """A definition holds for every path, so it is written out before anything is varied. A solution is not."""
    scope = question.scope
    varied = scope.kept.get("vary", set())
    deferred = find(("vary", "by", "functional"), *question.terms)
    fields = {
        call.name
        for one in deferred
        if one.op != "vary"
        for call in find("call", one.args[1]) or find("var", one.args[1])
    }

    def is_definition(premise: Term, head: Term, body: Term) -> bool:
        return (
            head.name not in fields
            and bool(names(body) & (varied | fields | scope.composed.keys()))
            and not find("vary", body)
        )

    def change(part: Term) -> Term:
        if part.op == "vary":
            return _varied(part.args[0], scope)
        if part.op == "functional":
            return _functional(part.args[0], part.args[1], question)
        return _by(part.args[0], part.args[1], question) if part.op == "by" else part

    question = unfolded(question, is_definition)
    for head in (relation_of(one).args[0] for one in question.statement.premises if find("int", one)):
        if head.op == "var" and any(head.name in one.free for one in find("vary", *question.terms)):
            raise Unsure("cannot_lower", what=f"this formula for {head.name}")
    return question.mapped(lambda term: transformed(term, change))
