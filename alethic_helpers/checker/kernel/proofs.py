"""Statements, and the rules by which a proof adds to what is known.

A statement says: for all values of its variables and all smooth functions of the given kinds, wherever the
conditions and the premises hold, the goal is defined and holds.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from . import signs as sg
from .context import Context
from .laws import LAWS
from .polynomials import Ring
from .terms import BINDERS, FALSE, ONE, TRUE, ZERO, Rejected, Term, bind, gap, opened, substitute

WORK = 1_000_000  # for one proof
SORTS = ("real", "complex", "integer", "operator")


@dataclass(frozen=True)
class Statement:
    variables: Mapping[str, str]  # the sort of each
    functions: Mapping[str, str]  # the kind of each one's values, such as "positive integer"
    conditions: tuple[Term, ...]
    premises: tuple[Term, ...]
    goal: Term


@dataclass(frozen=True)
class Step:
    rule: str
    terms: tuple[Term, ...] = ()
    cases: tuple[tuple[Step, ...], ...] = ()


def verify(statement: Statement, steps: Sequence[Step]) -> None:
    """Returns only if the steps prove the statement."""
    try:
        _prove(start(statement, Ring(WORK)), steps, statement.goal)
    except (KeyError, IndexError, ValueError, TypeError, RecursionError) as error:
        raise Rejected("it is malformed, or nested too deeply") from error


def start(statement: Statement, ring: Ring) -> Context:
    if not set(statement.variables.values()) <= set(SORTS) or any(
        name[:1] == "#" for name in statement.variables
    ):
        raise Rejected("a variable is declared wrongly")
    if any("operator" in kind for kind in statement.functions.values()):
        raise Rejected("a function is declared wrongly")
    context = Context(statement.variables, statement.functions, ring)
    _check_names(context, (*statement.conditions, *statement.premises, statement.goal))
    context = context.knowing(*statement.conditions, *statement.premises)
    if FALSE in context.facts:
        raise Rejected("its premises plainly contradict each other")
    return context


def advance(context: Context, step: Step) -> Context:
    _check_names(context, step.terms)
    context.ring.spend(sum(term.size for term in step.terms))
    if step.rule not in LAWS:
        return _RULES[step.rule](context, step)
    condition, fact = LAWS[step.rule](*step.terms)
    context.require(condition)
    for relation in fact.args if fact.op in ("and", "or") else (fact,):
        context.scalar(Term("add", *relation.args))
    return context.knowing(fact)


def _check_names(context: Context, terms: Sequence[Term]) -> None:
    if any(term.loose or not term.free <= context.variables.keys() for term in terms):
        raise Rejected("a variable is not declared")


def _prove(context: Context, steps: Sequence[Step], goal: Term) -> None:
    for step in steps:
        context = advance(context, step)
    if not context.holds(goal):
        raise Rejected("the steps do not reach the goal")


def _fact(context: Context, relation: Term, op: str) -> tuple[Term, ...]:
    if relation.op != op or relation not in context.facts:
        raise Rejected("it cites something that is not known")
    return relation.args


def _combine(context: Context, step: Step) -> Context:
    """scale * (right - left) = rest + the sum of before * equation * after, with a scale that is not zero.

    So right - left has the sign of rest / scale. Known inequalities and squares go into the rest.
    """
    claim, scale, rest, *cited = step.terms
    context.scalar(scale)
    context.scalar(rest)
    context.require(Term("ne", ZERO, scale))
    parts = [scale * gap(claim), -rest]
    for equation, before, after in zip(cited[::3], cited[1::3], cited[2::3], strict=True):
        _fact(context, equation, "eq")
        parts.append(-Term("mul", before, gap(equation), after))
    if not context.ring.is_zero(context.normal(Term("add", *parts))):
        raise Rejected("the combination is not the claim")
    if not context.has_signs(rest / scale, sg.OF_RELATION[claim.op]):
        raise Rejected("the sign does not follow")
    return context.knowing(claim)


def _use(context: Context, step: Step) -> Context:
    """Equals for equals."""
    (equation,) = step.terms
    _fact(context, equation, "eq")
    context.normal(gap(equation))
    return context.using(equation)


def _congruence(context: Context, step: Step) -> Context:
    """One function of equal arguments."""
    (claim,) = step.terms
    left, right = claim.args
    if claim.op != "eq" or left.op in BINDERS or left.with_args(*right.args) is not right:
        raise Rejected("the sides are not one function")
    context.scalar(gap(claim))
    for a, b in zip(left.args, right.args, strict=True):
        context.scalar(a - b)
        context.require(Term("eq", a, b))
    return context.knowing(claim)


def _cases(context: Context, step: Step) -> Context:
    alternatives, claim = step.terms
    for case, steps in zip(_fact(context, alternatives, "or"), step.cases, strict=True):
        _prove(context.knowing(case), steps, claim)
    return context.knowing(claim)


def instance_of(
    general: Term, values: Sequence[Term], by: Sequence[Term], direction: Sequence[Term]
) -> tuple[Term, Term]:
    """The condition for a general premise to hold at the values, and the premise there, differentiated by `by`.

    An equation may be differentiated at a point from which a short way along `direction` leads into the
    inside of its range. Both sides are smooth at the point, so their derivatives agree there too.
    """
    names, guards, relation = general.args
    point = {name.name: value for name, value in zip(names.args, values, strict=True)}
    if guards.op != "and" or any(name.op != "var" for name in names.args) or not set(by) <= set(names.args):
        raise Rejected("the premise is not general in these variables")

    def slope(term: Term, name: Term) -> Term:
        return bind("diff", name.name, term, name, hint=name.name)

    needed = list(guards.args)
    for guard in (guard for guard in guards.args if any(name.name in guard.free for name in by)):
        if guard.op not in ("lt", "le", "ne"):
            raise Rejected("it does not hold on an interval")
        moves = [slope(gap(guard), name) * speed for name, speed in zip(by, direction, strict=True)]
        inwards = Term("or", Term("lt", *guard.args), Term("lt", ZERO, Term("add", *moves)))
        needed += [Term("defined", Term("add", *moves)), inwards if guard.op == "le" else guard]
    if by and relation.op != "eq":
        raise Rejected("only an equation can be differentiated")
    for name in by:
        relation = relation.with_args(*(slope(side, name) for side in relation.args))
    needed += [Term("defined", gap(relation))] if by else []
    return substitute(Term("and", *needed), point), substitute(relation, point)


def _instance(context: Context, step: Step) -> Context:
    general, values, by, direction = step.terms
    names, guards, _ = _fact(context, general, "all")
    for name, value in zip(names.args, values.args, strict=True):
        sort = context.variables[name.name]
        context.scalar(value)
        if sort != "complex":
            context.require(Term("eq", ZERO, Term("im", value)))
        if sort == "operator" or (sort == "integer" and not context.is_integer(value)):
            raise Rejected("a value is not of its variable's sort")
        if name in by.args and sort != "real":
            raise Rejected("a derivative needs a real variable")
    if any(speed not in (ONE, -ONE, ZERO) for speed in direction.args):
        raise Rejected("a direction is made of 1, -1 and 0")
    # A guard that is defined, or real, only at the point itself would hold on no interval.
    steady = (fact for fact in context.facts if fact.op in ("ne", "lt", "le") and not fact.free & names.free)
    blank = Context(context.variables, context.functions, context.ring)
    blank = blank.knowing(*steady) if by.args and guards.args else blank
    for guard in guards.args if by.args else ():
        if any(name.name in guard.free for name in by.args):
            blank.normal(gap(guard))
            blank.require(TRUE if guard.op == "ne" else Term("eq", ZERO, Term("im", gap(guard))))
        blank = blank.knowing(guard)
    condition, fact = instance_of(general, values.args, by.args, direction.args)
    context.require(condition)
    return context.knowing(fact)


def antiderivative_of(context: Context, total: Term, primitive: Term) -> tuple[Context, Term, Term]:
    """The context inside the range, what must be shown there, and what then follows."""
    if total.op not in ("int", "sum") or primitive.op != "fun":
        raise Rejected("it is not an integral or a sum, with a function")
    inner, point = context.between(total)
    _, low, high = total.args
    if total.op == "int":
        change, first = Term("diff", primitive.args[0], point), low
    else:
        change, first = opened(primitive, point) - opened(primitive, point - ONE), low - ONE
    value = opened(primitive, high) - opened(primitive, first)
    return inner, Term("eq", change, opened(total, point)), Term("eq", total, value)


def _antiderivative(context: Context, step: Step) -> Context:
    """The fundamental theorem of calculus, and a sum that telescopes."""
    (steps,) = step.cases
    inner, wanted, fact = antiderivative_of(context, *step.terms)
    _prove(inner, steps, wanted)
    context.scalar(fact.args[1])
    return context.knowing(Term("defined", fact.args[0]), fact)


_RULES: dict[str, Callable[[Context, Step], Context]] = {
    "combine": _combine,
    "use": _use,
    "congruence": _congruence,
    "cases": _cases,
    "instance": _instance,
    "antiderivative": _antiderivative,
}
