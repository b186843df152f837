"""Variations, derivatives by a field, integrals over unknown functions, and the fundamental lemma."""

from __future__ import annotations

from alethic_helpers.checker.claims.declarations import BadLine
from alethic_helpers.checker.claims.setups import Setup
from alethic_helpers.checker.findings import Refuted, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.polynomials import as_constant as as_constant
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, bind, gap, substitute, variable
from alethic_helpers.checker.numeric.formal import transformed
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.statements.ranges import for_all
from alethic_helpers.checker.syntax import shapes
from alethic_helpers.checker.syntax.cursor import Cursor
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    equations,
    unfolded,
    with_relation,
    without_witness,
    worked,
)
from alethic_helpers.checker.theories.lowering import relation_of as relation_of
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.theories.variations.by_parts import ByParts, Range
from alethic_helpers.checker.theories.variations.examples import on_polynomials
from alethic_helpers.checker.trees import conjuncts, find, is_name, joined, names, rebuilt, replaced
from alethic_helpers.notation.tokens import to_latex

_SMALL = variable("#small")


def _declare(scope: Scope) -> None:
    for setup in scope.active(("vary", "arbitrary", "decaying")):
        with scope.reading(setup):
            if set(setup.words) - {"fixed ends"}:
                raise BadLine("after the colon may stand `fixed ends`")
            for name in setup.names:
                labels = scope.labelled(name, setup.displays.start if setup.displays else 0)
                if not labels:
                    raise BadLine(f"declare {to_latex(name)} too")
                if setup.keyword == "vary" and _is_composed(labels[0], setup, scope):
                    continue
                scope.kept.setdefault(setup.keyword, set()).update(labels)
                tests = {"vary": [f"\\delta {one}" for one in labels], "arbitrary": labels}.get(
                    setup.keyword, []
                )
                scope.kept.setdefault("tests", {}).update(dict.fromkeys(tests, bool(setup.words)))


def _is_composed(label: str, setup: Setup, scope: Scope) -> bool:
    """A Lagrangian L(q, t) varies through q, and has no variation of its own."""
    return any(list(argument) in setup.names for argument in scope.by_label[label].arguments)


def _variation(reader: Cursor) -> Term | None:
    if "vary" not in reader.scope.kept:
        return None
    reader.take()
    value = shapes.each(
        reader.factor() if reader.peek() in ("(", "[", "{", "\\int") else reader.primary(), reader.commuting
    )
    if names(value) and names(value).isdisjoint(reader.scope.kept["vary"]):
        raise Unsure("needs_line", name=f"\\delta {min(names(value))}", line=f"vary {min(names(value))}")
    reader.notes.shows_arguments = True
    return shapes.each(value, lambda part: Term("vary", part))


def _by_a_field(reader: Cursor) -> Term | None:
    """δS/δφ(x), and ∂L/∂(∂φ) where a scale or a sign stands before the derivative."""
    if not reader.scope.setups:
        return None
    reader.take()
    top, bottom = reader.argument(), reader.argument()
    if top[:1] == bottom[:1] == ["\\delta"] and "vary" in reader.scope.kept:
        reader.notes.shows_arguments = True
        return Term("functional", reader.number(top[1:]), reader.number(bottom[1:]))
    if (
        top[:1] != ["\\partial"]
        or bottom[:1] != ["\\partial"]
        or not top[1:]
        or bottom[1:2] not in (["("], ["{"])
        or reader.setting.held
    ):
        return None
    by = reader.number(bottom[1:])
    return None if is_name(by) else Term("by", reader.number(top[1:]), by)


def _functional_of(reader: Cursor, value: Term) -> Term | None:
    """The [q] of S[q]."""
    if reader.peek() != "[" or value.op != "var" or value.name not in reader.scope.kept.get("vary", ()):
        return None
    inside = reader.ahead().enclosed()
    if not all(token == "," or reader.scope.labelled([token], reader.setting.display) for token in inside):
        return None
    reader.enclosed()
    return value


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
            part + _SMALL * _delta(part, scope) if is_name(part) and part.name in scope.kept["vary"] else part
        )

    return worked(bind("diff", _SMALL.name, rebuilt(worked(term), shift), ZERO))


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
    top, bottom = (
        worked(bind("diff", _SMALL.name, replaced(one, {call: _SMALL}), call)) for one in (body, by)
    )
    return top if bottom is ONE else top / bottom


def _functional(total: Term, field: Term, question: Question) -> Term:
    parts = ByParts(question)
    test = _delta(field, question.scope)
    found = _coefficients(parts, parts.lowered(_varied(total, question.scope)))[0]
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


def _resolved(question: Question) -> Question:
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


def _coefficients(parts: ByParts, term: Term) -> tuple[dict[tuple[tuple[Range, ...], Term], Term], Term]:
    """What each test function is multiplied by under its integral, and all the rest."""
    found: dict[tuple[tuple[Range, ...], Term], Term] = {}
    rest = []
    for shape, coefficient in by_shape(
        parts.context.normal(term), frozenset(one.name for one in parts.pieces)
    ).items():
        piece = parts.pieces.get(shape[0][0]) if len(shape) == 1 and shape[0][1] == 1 else None
        if piece and piece.test:
            key = (piece.ranges, piece.test)
            found[key] = found.get(key, ZERO) + as_term(coefficient) * replaced(
                piece.integrand, {piece.test: ONE}
            )
        else:
            rest.append(as_term(coefficient) * as_term(parts.context.ring.monomial(shape)))
    return found, joined("add", rest)


def _lemma(parts: ByParts, question: Question) -> Question | None:
    """An integral that is zero for each test function has an integrand that is zero."""
    premises, conditions, tests = [], list(question.statement.conditions), parts.tests.keys()
    stated: list[Term] = []
    for premise in question.statement.premises:
        found, rest = (
            _coefficients(parts, gap(premise))
            if premise.op == "eq" and premise.free & {one.name for one in parts.pieces}
            else ({}, ZERO)
        )
        is_linear = all(
            any(names(atom) & tests for atom, _ in factors) for factors, _ in parts.context.normal(rest)
        )
        if premise.op == "all" and names(premise) & tests:
            return None  # they are not free to vary
        if not found or not is_linear:
            premises.append(premise)
            continue
        if len({test.name for _, test in found}) < len(found):
            return None  # one test function under two different integrals
        for (ranges, test), value in found.items():
            if not set(test.args) >= {one.place for one in ranges} or test.name in question.scope.kept.get(
                "particular", ()
            ):
                return None
            if any(not parts.context.normal(Term("conj", value) - one) for one in stated):
                continue  # the conjugate of an equation that is there already
            stated.append(value)
            relation = Term(
                "eq", substitute(value, {one.place.name: variable(one.name) for one in ranges}), ZERO
            )
            ends = [
                pair
                for one in ranges
                for pair in ((one.low, variable(one.name)), (variable(one.name), one.high))
                if not find("inf", *pair)
            ]
            premises.append(
                with_relation(
                    for_all([one.name for one in ranges], (Term("le", *pair) for pair in ends), relation),
                    relation,
                )
            )
            conditions += [
                Term("lt", one.low, one.high) for one in ranges if not find("inf", one.low, one.high)
            ]
            shown = [
                pair
                for pair in ends
                if {one.name for one in ranges} & question.statement.goal.free & (pair[0].free | pair[1].free)
            ]
            conditions += [
                Term("lt", *pair)
                for pair in shown
                if not any(
                    one.name in other.free
                    for one in ranges
                    for other in question.statement.conditions
                    if other not in question.declared
                )
            ]
        fixed = {
            one.args[0]
            for one in question.statement.premises
            if one.op == "eq" and names(one.args[0]) & tests
        }
        for call in (
            one for one in find("call", rest) if one.name in tests and one not in fixed
        ):  # it is free at an end too
            premises.append(
                Term("eq", worked(bind("diff", _SMALL.name, replaced(rest, {call: _SMALL}), ZERO)), ZERO)
            )
    is_new = set(premises) - set(question.statement.premises)
    return question.restated(premises=premises, conditions=conditions) if is_new else None


def _pointwise(parts: ByParts, question: Question) -> Question:
    """An integral is zero if its integrand is."""
    terms, conditions = [], list(question.statement.conditions)
    for relation in conjuncts(question.statement.goal):
        integrands: dict[tuple[Range, ...], Term] = {}
        for shape, coefficient in by_shape(
            parts.context.normal(gap(relation)), frozenset(one.name for one in parts.pieces)
        ).items():
            piece = parts.pieces.get(shape[0][0]) if len(shape) == 1 and shape[0][1] == 1 else None
            ranges, value = (
                (piece.ranges, piece.integrand)
                if piece
                else ((), as_term(parts.context.ring.monomial(shape)))
            )
            integrands[ranges] = integrands.get(ranges, ZERO) + as_term(coefficient) * value
        for ranges, value in integrands.items():
            places = {one.place.name: variable(question.scope.adopt(f"{one.name}'  ")) for one in ranges}
            terms.append(substitute(value, places))
            ends = [
                pair
                for one in ranges
                for pair in ((one.low, places[one.place.name]), (places[one.place.name], one.high))
            ]
            conditions += [Term("lt", *pair) for pair in ends if not find("inf", *pair)]
    return question.restated(equations(terms), conditions=conditions)


def _has_unknown_integrand(*terms: Term) -> bool:
    return any(call.loose for total in find("int", *terms) for call in find("call", total))


def _only_names(premise: Term, question: Question) -> bool:
    """As the formula of an action that nothing else mentions any more."""
    head = premise.args[0]
    return (
        premise.op == "eq" and head.op == "var" and sum(head.name in one.free for one in question.terms) == 1
    )


def _by_parts(question: Question, bench: Bench) -> Verdict:
    parts = ByParts(question)
    question = question.restated(premises=(one for one in question.statement.premises if one.op != "defined"))
    question = unfolded(question, lambda _, head, body: head.op == "var")
    question = question.restated(
        premises=(one for one in question.statement.premises if not _only_names(one, question))
    )
    lowered = question.mapped(lambda term: parts.lowered(worked(term)) if find("int", term) else term)
    goal, pieces = lowered.statement.goal, {one.name for one in parts.pieces}
    if any(one.op == "all" and one.free & pieces for one in lowered.statement.premises):
        raise Unsure("cannot_lower", what="an integral that depends on a variable")
    used = ["by_parts"] if parts.has_moved else ["linearity"]
    if goal.free.isdisjoint(pieces) and (local := _lemma(parts, lowered)):
        return relying_on(bench.ask(local), *used, "fundamental_lemma")
    verdict = bench.ask(lowered)
    inside = names(*(one.integrand for one in parts.pieces.values()))
    has_laws = any(one.op == "all" and names(one) & inside for one in lowered.statement.premises)
    has_integrals = any(one.free & pieces for one in lowered.statement.premises)
    is_equation = all(one.op == "eq" for one in conjuncts(goal))
    if not holds(verdict) and is_equation and (has_laws or not parts.is_canonical):
        other = bench.ask(_pointwise(parts, _lemma(parts, lowered) or lowered))
        is_linear = (
            all(one.test for one in parts.pieces.values())
            and len({one.ranges for one in parts.pieces.values()}) == 1
        )
        is_linear &= all(
            arg.op == "var" for one in parts.pieces.values() if one.test for arg in one.test.args
        )
        if holds(other) or (
            is_linear
            and not has_integrals
            and all(len(one.ranges) == len(one.test.args) for one in parts.pieces.values() if one.test)
        ):
            return relying_on(other, *used)
    is_free = (
        parts.is_canonical
        and is_equation
        and not has_laws
        and not _has_unknown_integrand(goal)
        and (not has_integrals or all(one.test for one in parts.pieces.values()))
    )
    if not holds(verdict) and (refuted := on_polynomials(question, parts.tests, bench)):
        return refuted
    if holds(verdict) or (is_free and isinstance(verdict, Refuted)):
        return relying_on(verdict, *used)
    if all(len(one.ranges) == 1 for one in parts.pieces.values()) and not find("inf", *question.terms):
        sampled = bench.ask(question)  # on sample functions, which need not vanish at the ends
        is_bound = any(parts.tests.get(name) for name in names(*question.terms)) or has_integrals
        if holds(sampled) or (isinstance(sampled, Refuted) and not is_bound):
            return sampled
    return without_witness(verdict)


def _examine(question: Question, bench: Bench) -> Verdict:
    scope = question.scope
    if find(("vary", "by", "functional"), *question.terms):
        question = _resolved(question)
    if not scope.kept.keys() & {"tests", "decaying"} or not _has_unknown_integrand(*question.terms):
        return bench.ask(question)
    question = unfolded(question, lambda _, head, __: head.op == "call")
    if any(name in scope.kept.get("weights", ()) for name in names(*question.terms)):
        _require_smooth(question)
    return _by_parts(question, bench) if _has_unknown_integrand(*question.terms) else bench.ask(question)


def _require_smooth(question: Question) -> None:
    """The theorems of Gauss and Stokes fail at a point charge, and any region may hold one."""
    for total in find("int", *question.terms):
        below = [one.args[1] for one in find("div", total)] + [
            one.args[0] for one in find(("sqrt", "ln", "abs"), total)
        ]
        below += [one.args[0] for one in find("pow", total) if one.args[1].op != "num"]
        if any(one.loose for one in below):
            raise Unsure("cannot_lower", what="a field that may be singular in a region with no bounds")


THEORY = Theory(
    declare=_declare,
    notation=[("\\delta", _variation), ("\\frac", _by_a_field)],
    suffixes=[_functional_of],
    examine=_examine,
)
