"""Equal coefficients, and constants that a step chooses or a limit fixes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, combinations, count

from alethic_helpers.checker.findings import Refuted, Verdict, holds, relying_on
from alethic_helpers.checker.kernel import signs as sg
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    INFINITY,
    ZERO,
    Rejected,
    Term,
    bind,
    gap,
    number,
    opened,
    substitute,
    variable,
)
from alethic_helpers.checker.kernel.terms import ONE as ONE
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.instances import tidy
from alethic_helpers.checker.search.pivots import cleared, pivots
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    by_shape,
    equations,
    formal,
    glance,
    pruned,
    relation_of,
    slope_of,
    unfolded,
    with_relation,
    without_witness,
    worked,
)
from alethic_helpers.checker.theories.matching.series import INDEX, coefficients
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import (
    DOTS,
    as_equations,
    find,
    is_endless,
    joined,
    names,
    rational,
    rebuilt,
    replaced,
)
from alethic_helpers.checker.trees import conjuncts as conjuncts

_MAX_ORDER = 6
_FIRST_TERMS = 7
_SPAN = 5  # further equations, of which one may lack its last coefficient and so limit the earlier ones


def _with_remainders(premise: Term, small: Term, question: Question, counter: Iterator[int]) -> Term:
    """Each O(), each row of dots and each `approx` becomes further powers, with unknown coefficients."""
    relation, context, scope = relation_of(premise), formal(question), question.scope
    places = [one for one in premise.args[0].args if one is not small] if premise.op == "all" else []
    kind = "real" if scope.is_real(relation) else "complex"

    def rest(size: Term) -> Term:
        terms = []
        for power in range(3):
            name = f"\\text{{rest {next(counter)}}}"
            label = scope.adopt(
                name,
                "operator" if scope.has_operators(relation) else "function" if places else "symbol",
                kind,
            )
            unknown = (
                Term("call", *places, name=label, orders=(0,) * len(places))
                if places and not scope.has_operators(relation)
                else variable(label)
            )
            terms.append(unknown * small ** number(power))
        return size * joined("add", terms)

    if relation.op == "approx" and not find("order", relation):
        known = pruned(replaced(relation.args[1], {DOTS: ZERO}))
        shapes = by_shape(context.normal(known), small.free)
        degree = max((dict(shape).get(small, 0) for shape in shapes), default=0)
        relation = Term("eq", relation.args[0], known + rest(small ** number(degree + 1)))
    relation = rebuilt(
        as_equations(relation), lambda part: rest(part.args[0]) if part.op == "order" else part
    )
    return _not_general_in(with_relation(premise, relation), small.name)


def _orders(premise: Term, name: str, question: Question) -> Iterator[Term]:
    """Its equations, from the lowest order up."""
    context, relation = formal(question), relation_of(premise)
    term = worked(gap(relation))
    shapes = by_shape(cleared(context, context.normal(term))[1], frozenset([name]))
    if all(atom is variable(name) and power.denominator == 1 for shape in shapes for atom, power in shape):
        values: Iterable[Term] = (
            as_term(shapes[shape]) for shape in sorted(shapes, key=lambda one: sum(power for _, power in one))
        )
    else:
        slopes = accumulate(range(_MAX_ORDER), lambda one, _: slope_of(one, name), initial=term)
        values = (as_term(context.normal(substitute(one, {name: ZERO}))) for one in slopes)
    return (with_relation(premise, Term("eq", value, ZERO)) for value in values if value is not ZERO)


def _order_by_order(question: Question, bench: Bench) -> Verdict:
    """Whatever has no expansion among the premises does not depend on the small parameter."""
    name, old, counter = question.small[0], question.statement, count()
    if name in old.goal.free:
        raise Unsure("cannot_lower", what=f"a step of one order that still has {name}")
    plain = [
        _with_remainders(one, variable(name), question, counter) if name in one.free else one
        for one in old.premises
    ]
    question = unfolded(
        question.restated(premises=plain),
        lambda _, head, body: name in body.free and head.name not in names(old.goal),
    )
    conditions = [one for one in question.statement.conditions if name not in one.free]
    laws = [one for one in question.statement.premises if name in one.free and relation_of(one).op == "eq"]
    verdicts = []
    # The orders that have no remainder in them mostly settle it. But its first one may drop out, as in x^2 with x_0 = 0.
    for extra in (0, 1):
        premises = [one for one in question.statement.premises if name not in one.free]
        for law in laws:
            left = extra
            for equation in _orders(law, name, question):
                left -= any(one.startswith("\\text{rest") for one in names(equation))
                if left < 0:
                    break
                premises.append(equation)
        verdicts.append(bench.ask(replace(question.restated(None, premises, conditions), regimes={})))
        if holds(verdicts[-1]) or len(laws) > 4:
            break
    is_agreed = holds(verdicts[-1]) or not isinstance(verdicts[0], Refuted)
    return relying_on(
        verdicts[-1] if is_agreed or not isinstance(verdicts[-1], Refuted) else verdicts[0],
        "equal_coefficients",
    )


def _has_operators(term: Term, question: Question) -> bool:
    return question.scope.has_operators(term)


def _not_general_in(premise: Term, name: str) -> Term:
    if premise.op != "all" or name not in premise.args[0].free:
        return premise
    own = [one for one in premise.args[0].args if one.name != name]
    guards = (one for one in premise.args[1].args if name not in one.free)
    return Term("all", Term("list", *own), Term("and", *guards), premise.args[2]) if own else premise.args[2]


def _for_some(question: Question, bench: Bench) -> Verdict:
    """The goal is solved for its new constant, and that must not vary."""
    goal, context = question.statement.goal, formal(question)
    own = [name for name in question.chosen if name in goal.free]
    places = sorted({name for call in find("call", goal) for name in call.free})
    if len(own) != 1 or goal.op != "eq" or not places or own[0] in names(*question.statement.premises):
        raise Unsure("cannot_lower", what="a step with several new constants; use `solves`")
    found = [
        one
        for one in pivots(context.ring, cleared(context, context.normal(worked(gap(goal))))[1])
        if one.atom is variable(own[0])
    ]
    is_free = question.scope.kind(own[0]) in ("real", "complex") and not any(
        own[0] in one.free for one in question.declared
    )
    own_ranges = (
        one for one in question.statement.conditions if one.free & set(places) and not find("call", one)
    )
    has_gap = any(
        one.op not in ("lt", "le") or not any(side.op == "var" and side.name in places for side in one.args)
        for one in own_ranges
    )
    if not found or found[0].exponent != 1 or not is_free or has_gap:
        raise Unsure("not_any_constant", name=own[0])
    value = as_term(context.normal(found[0].value))
    conditions = [one for one in question.statement.conditions if own[0] not in one.free]
    is_real = question.scope.kind(own[0]) == "complex" or question.scope.is_real(goal)
    if not is_real or not context.holds(Term("ne", as_term(found[0].coefficient), ZERO)):
        raise Unsure("not_any_constant", name=own[0])
    asked = question.restated(
        equations(bind("diff", name, value, variable(name), hint=name) for name in places),
        conditions=conditions,
    )
    return relying_on(bench.ask(asked), "constant_of_integration")


def _independent_powers(question: Question) -> Question | None:
    """Of equations between operators, in variables that they hold for."""
    general = [
        one
        for one in question.statement.premises
        if one.op == "all" and _has_operators(one, question) and not find(("call", "ket", "bra"), one)
    ]
    if not general:
        return None
    moving = frozenset().union(*(one.args[0].free for one in general))
    others = [one for one in question.statement.premises if one not in general]
    relations = list(map(relation_of, general))
    if moving & question.statement.goal.free.union(*(one.free for one in others)) or any(
        one.args[1].args or one.args[2].op != "eq" for one in general
    ):
        return question.restated(premises=[*others, *relations])
    # A name that a formula in them gives varies with them, so only what follows without it may be matched.
    tied = [
        one
        for one in relations
        if one.args[0].free.isdisjoint(moving) and one.args[0].free - one.args[1].free
    ]
    terms = [gap(one) for one in relations if one not in tied]
    terms += [b.args[1] - a.args[1] for at, a in enumerate(tied) for b in tied[:at] if a.args[0] is b.args[0]]
    context = formal(question)
    shapes = [one for term in terms for one in by_shape(context.normal(term), moving).items()]
    if not terms or any(atom.op != "var" for shape, _ in shapes for atom, _ in shape):
        return question.restated(premises=[*others, *relations])
    matched = question.restated(premises=[*others, *(Term("eq", ZERO, as_term(one)) for _, one in shapes)])
    return replace(matched, theorems=question.theorems | {"equal_coefficients"})


def _base(term: Term) -> Term | None:
    """The variable of the series in it: what is raised to the index, or else the last that a term of it has."""
    for total in (one for one in find("sum", term) if is_endless(one) and not one.loose):
        bases = [
            one.args[0]
            for one in find("pow", total)
            if one.args[1].loose and one.args[0].op in ("var", "call")
        ]
        if bases:
            return bases[0]
    return None


def _matched(
    term: Term, candidates: list[Term], question: Question, context: Context, guards: Sequence[Term] = ()
) -> list[Term] | None:
    families = question.scope.kept.get("orthogonal", set())
    for base in candidates:
        x = variable(question.scope.adopt("\\xi   "))
        own = replaced(term, {base: x})
        with suppress(Rejected):
            if (base.op == "var" or not base.free & own.free) and question.scope.sort(base.name) != "integer":
                limits = [replaced(one, {base: x}) for one in guards if not one.free.isdisjoint(base.free)]
                return coefficients(context, own, x, families, limits)
    return None


def _of_series(question: Question) -> Question | None:
    question.scope.whole.add(INDEX.name)
    question = unfolded(
        question, lambda _, head, body: head.op == "call" and any(map(is_endless, find("sum", body)))
    )
    context, premises, is_new = formal(question), [], False
    for premise in question.statement.premises:
        relation = relation_of(premise)
        if not any(map(is_endless, find("sum", premise))):
            premises.append(premise)
            continue
        if premise.op != "all" or relation.op != "eq":
            question = replace(question, doubt=reason("no_witness")) if premise.op != "defined" else question
            continue
        term = worked(gap(relation))
        base = _base(term)
        own = [*([base] if base and base.free <= premise.args[0].free else []), *premise.args[0].args]
        found = _matched(term, own, question, context, premise.args[1].args)
        if found is None:
            return None
        free = premise.args[0].free
        premises += [one for one in found if one.free.isdisjoint(free)]
        if any(one.free & free for one in found):
            return None
        is_new = True
    goal = question.statement.goal
    if any(map(is_endless, find("sum", goal))):
        term = worked(gap(goal)) if goal.op == "eq" else ZERO
        base = _base(term)
        found = _matched(term, [base], question, context) if base and find("call", term) else None
        if found is None:
            return None
        index = variable(question.scope.adopt("m  ", kind="integer"))
        goal = joined(
            "and", [substitute(relation_of(one), {INDEX.name: index}) for one in found] or [equations([])]
        )
        guards = [
            substitute(guard, {INDEX.name: index})
            for one in found
            if one.op == "all"
            for guard in one.args[1].args
        ]
        return question.restated(goal, premises, [*question.statement.conditions, *guards])
    return question.restated(premises=premises) if is_new else None


def _at_first_terms(question: Question, bench: Bench) -> Refuted | None:
    """A witness among the first coefficients, which the first equations for them fix."""
    old, context = question.statement, formal(question)
    rules = [one for one in old.premises if one.op == "all"]
    own = sorted(name for call in find("call", old.goal) for name in call.free)
    if any(one.args[0].args != (INDEX,) for one in rules) or len(set(own)) > 1:
        return None
    for value in range(_FIRST_TERMS) if own else [_FIRST_TERMS]:
        places = [{INDEX.name: number(at)} for at in range(value + _SPAN)]
        instances = [
            substitute(rule.args[2], place)
            for rule in rules
            for place in places
            if context.holds(substitute(rule.args[1], place))
        ]
        fixed = {name: number(value) for name in own}
        asked = question.restated(premises=[*(one for one in old.premises if one not in rules), *instances])
        asked = asked.mapped(partial(_with_places, values=fixed))
        reached = set(find("call", *asked.statement.premises))
        if reached.issuperset(find("call", asked.statement.goal)) and isinstance(
            found := glance(asked, bench), Refuted
        ):
            point = (*found.witness.point, *((name, str(value)) for name in fixed))
            return Refuted(replace(found.witness, point=point))
    return None


def _with_places(term: Term, values: dict[str, Term]) -> Term:
    return rebuilt(
        substitute(term, values),
        lambda part: part.with_args(*map(tidy, part.args)) if part.op == "call" else part,
    )


def _limit_as_equations(relation: Term, question: Question) -> list[Term] | None:
    """For a sum of powers or of exponentials: what grows must vanish, and what stays is the limit."""
    limit, value = relation.args if relation.op == "eq" else (ZERO, ZERO)
    if limit.op != "lim" or limit.args[1] not in (INFINITY, ZERO) or find(("inf", "lim"), value):
        return None
    x = variable(question.scope.adopt("\\xi  ", kind="positive"))
    context, found, steady = formal(question).knowing(Term("lt", ZERO, x)), [], ZERO
    shapes = by_shape(context.normal(worked(opened(limit, x))), x.free)
    rates = set()  # of what grows, which two different formulas may share
    for shape, coefficient in shapes.items():
        rate = joined(
            "add",
            (
                as_term({((), ()): Fraction(power)}) * atom.args[0] / x
                for atom, power in shape
                if atom.op == "exp"
            ),
        )
        power = dict(shape).get(x, 0)
        if (
            any(atom is not x and atom.op != "exp" for atom, _ in shape)
            or x.name in as_term(context.normal(rate)).free
        ):
            return None
        signs = context.signs(as_term(context.normal(rate)))
        if signs not in (sg.POSITIVE, sg.NEGATIVE, sg.NIL) or (
            limit.args[1] is ZERO and (signs != sg.NIL or rational(limit.args[2]) != 1)
        ):
            return None
        if signs == sg.POSITIVE or (signs == sg.NIL and (power > 0) == (limit.args[1] is INFINITY) and power):
            found.append(Term("eq", as_term(coefficient), ZERO))
            rates.add(as_term(context.normal(rate)))
        elif not shape:
            steady = as_term(coefficient)
    return (
        [*found, Term("eq", steady, value)]
        if all(context.holds(Term("ne", a, b)) for a, b in combinations(rates, 2))
        else None
    )


def _limit_in_cases(relation: Term, question: Question) -> list[Term] | None:
    """By the sign of a rate, where that is not known."""
    found = _limit_as_equations(relation, question)
    rates = {
        name for one in find(("exp", "pow"), relation) if one.args[-1].loose for name in one.args[-1].free
    }
    if found is not None or len(rates) != 1:
        return found
    rate, context, cases = variable(min(rates)), formal(question), []
    for case in (Term("lt", ZERO, rate), Term("lt", rate, ZERO), Term("eq", rate, ZERO)):
        if case.op == "eq" and context.holds(Term("ne", rate, ZERO)):
            continue
        own = substitute(relation, {rate.name: ZERO}) if case.op == "eq" else relation
        found = _limit_as_equations(own, question.restated(conditions=[*question.statement.conditions, case]))
        if found is None:
            return None
        cases.append(Term("and", case, *found))
    return [Term("or", *cases)]


def _of_limits(question: Question) -> Question | None:
    question = unfolded(question, lambda _, head, __: head.op == "call")
    premises = []
    for premise in (
        one for one in question.statement.premises if one.op != "defined" or one.args[0].op != "lim"
    ):
        found = (
            _limit_in_cases(relation_of(premise), question)
            if find("lim", premise)
            else [relation_of(premise)]
        )
        if found is None:
            return None
        premises += [with_relation(premise, one) for one in found]
    return question.restated(premises=premises)


def _examine(question: Question, bench: Bench) -> Verdict:
    statement = question.statement
    if question.small:
        return _order_by_order(question, bench)
    if set(question.chosen) & statement.goal.free:
        return _for_some(question, bench)
    if matched := _independent_powers(question):
        return relying_on(bench.ask(matched), *matched.theorems - question.theorems)
    if question.approach or find(("approx", "order", "dots"), *question.terms):
        return bench.ask(question)
    has_series = any(
        is_endless(one) and any(call.loose for call in find("call", one))
        for one in find("sum", *question.terms)
    )
    has_limits = any(find("call", one) for one in find("lim", *statement.premises)) and not find(
        "lim", statement.goal
    )
    with suppress(Rejected, Unsure):
        lowered = _of_series(question) if has_series else _of_limits(question) if has_limits else None
        if lowered and not holds(verdict := bench.ask(lowered)) and has_series:
            verdict = _at_first_terms(lowered, bench) or without_witness(verdict)
        if lowered and (holds(verdict) or isinstance(verdict, Refuted)):
            return relying_on(without_witness(verdict) if lowered.doubt else verdict, "equal_coefficients")
    return bench.ask(question)


THEORY = Theory(examine=_examine)
