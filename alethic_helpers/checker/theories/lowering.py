"""What the theories' lowerings share: writing out definitions, working out derivatives, and naming what they rely on.

Only `unfolded` and `pruned` may come before a `proved`. What went through the others is at most `tested`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from random import Random

from alethic_helpers.checker.findings import Refuted, Unchecked, Verdict
from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.definitions import derivative
from alethic_helpers.checker.kernel.polynomials import Factors, Polynomial, Ring
from alethic_helpers.checker.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Rejected,
    Term,
    bind,
    opened,
    substitute,
    unused,
)
from alethic_helpers.checker.numeric.evaluate import Budget, Evaluator
from alethic_helpers.checker.numeric.formal import Formal, transformed
from alethic_helpers.checker.numeric.model import model_of
from alethic_helpers.checker.numeric.trial import Trial
from alethic_helpers.checker.numeric.values import Undecided, Undefined, Value, ball, exact, precision, shown
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import (
    EVALUATED,
    KINKS,
    conjuncts,
    domain,
    find,
    joined,
    names,
    of_kind,
    replaced,
)

_NO_NUMBERS = (
    EVALUATED | KINKS | {"sqrt", "ket", "bra", "trace", "vary", "by", "functional", "unit", "order", "dots"}
)
_WORK = 600_000


class _Looked(dict[str, str]):
    def __init__(self, look_up: Callable[[str], str]) -> None:
        self.look_up = look_up

    def __missing__(self, name: str) -> str:
        return self.look_up(name)


def formal(question: Question, work: int = _WORK) -> Context:
    scope = question.scope
    context = Formal(_Looked(scope.sort), _Looked(scope.kind), Ring(work))
    return context.knowing(
        *(one for one in question.statement.conditions if one.op in ("lt", "le", "ne") and one.size < 40)
    )


def prover_of(question: Question, bench: Bench) -> Prover:
    """It knows the conditions, and no premise."""
    old = question.statement
    orders = (one for one in old.conditions if one.op in ("lt", "le", "ne") and one.size < 40)
    return Prover(Context(old.variables, old.functions, Ring(_WORK)).knowing(*orders), bench.tactics)


def by_shape(polynomial: Polynomial, moving: frozenset[str]) -> dict[Factors, Polynomial]:
    """The coefficient of each product of the atoms that depend on the variables."""
    found: dict[Factors, Polynomial] = {}
    for (factors, word), value in polynomial.items():
        shape = tuple(one for one in factors if one[0].free & moving)
        found.setdefault(shape, {})[tuple(one for one in factors if one not in shape), word] = value
    return found


def relation_of(premise: Term) -> Term:
    return premise.args[2] if premise.op == "all" else premise


def with_relation(premise: Term, relation: Term) -> Term:
    """It stays general in the variables that it still has."""
    own = [one for one in premise.args[0].args if one.name in relation.free] if premise.op == "all" else []
    if not own:
        return relation
    gone = premise.args[0].free - relation.free
    guards = (one for one in premise.args[1].args if one.free.isdisjoint(gone))
    return Term("all", Term("list", *own), Term("and", *guards), relation)


def without_witness(verdict: Verdict) -> Verdict:
    return Unchecked(reason("no_witness"), True) if isinstance(verdict, Refuted) else verdict


def glance(question: Question, bench: Bench) -> Verdict | None:
    """A refutation, if the ordinary points give one."""
    return Trial(model_of(question.mapped(in_si).statement, bench.tactics)).glance()


def _prune(part: Term) -> Term:
    op, args = part.op, part.args
    if op == "add":
        return joined("add", (one for one in args if one is not ZERO))
    if op == "mul":
        bare = [one.args[0] if one.op == "neg" else one for one in args]
        product = joined("mul", (one for one in bare if one is not ONE))
        return ZERO if ZERO in args else -product if sum(one.op == "neg" for one in args) % 2 else product
    if op == "neg":
        return ZERO if args[0] is ZERO else args[0].args[0] if args[0].op == "neg" else part
    if op == "div" and (args[1] is ONE or (args[0] is ZERO and args[1] is not ZERO)):
        return args[0]
    if op == "pow" and args[0] is ZERO and args[1].op == "num" and args[1] is not ZERO:
        return ZERO
    if op == "diff" and not args[0].loose:
        return ZERO
    return ZERO if op in ("conj", "vary", "int") and args[0] is ZERO else part


def pruned(term: Term) -> Term:
    """Without the terms that are plainly zero, as most components of a tensor are."""
    return transformed(term, _prune)


def slope_of(term: Term, name: str) -> Term:
    """Integrals and sums are differentiated inside, which needs their ends to stay."""
    totals = [one for one in find(("int", "sum"), term) if not one.loose and name in one.free]
    totals = [one for one in totals if one.args[0].free & {name} or one.op == "sum"]
    if any(name in end.free for one in totals for end in one.args[1:]):
        raise Unsure("cannot_lower", what="an end that moves")
    place = Term("var", name=name)
    hidden = {one: Term("call", place, name=f"#total {at}", orders=(0,)) for at, one in enumerate(totals)}
    back = {call: one for one, call in hidden.items()}
    for total, call in hidden.items():
        dummy = unused(total.free)
        inside = slope_of(opened(total, dummy), name)
        back[Term("call", place, name=call.name, orders=(1,))] = bind(
            total.op, dummy.name, inside, *total.args[1:], hint=total.name
        )
    found = replaced(derivative(replaced(term, hidden), name), back)
    return transformed(found, lambda part: part.args[0] if _is_real_guard(part) else _prune(part))


def _is_real_guard(part: Term) -> bool:
    return part.op == "provided" and part.args[1].op != "and"


@lru_cache(2000)
def worked(term: Term) -> Term:
    """With its derivatives worked out."""

    def change(part: Term) -> Term:
        if part.op != "diff":
            return _prune(part)
        place = unused(part.free)
        return pruned(substitute(slope_of(opened(part, place), place.name), {place.name: part.args[1]}))

    return transformed(term, change)


Wanted = Callable[[Term, Term, Term], bool]  # of a premise, its head and its body


def _definition(premise: Term, scope: Scope) -> tuple[Term, Term] | None:
    relation = relation_of(premise)
    if relation.op != "eq":
        return None
    head, body = relation.args
    head = pruned(head) if head.op == "mul" else head
    head, body = (head.args[0], -body) if head.op == "neg" else (head, body)
    if head.op not in ("var", "call") or head.name in names(body) or any(head.orders):
        return None
    is_narrower = scope.sort(head.name) == "integer" or (
        scope.sort(head.name) == "real"
        and not (
            scope.is_real(body) or scope.has_operators(body) or find("int", body)
        )  # an action is real anyway
    )
    if premise.op != "all":
        return (head, body) if head.op == "var" and not is_narrower else None
    is_whole = len(set(head.args)) == len(head.args) and set(head.args) == set(premise.args[0].args)
    guards = premise.args[1]
    is_usable = is_whole and not is_narrower and not find("eq", guards) and head.name not in names(guards)
    return (head, body) if is_usable else None


class _Definitions:
    def __init__(self, question: Question, wanted: Wanted) -> None:
        self.question, self.scope = question, question.scope
        self.chosen: dict[str, tuple[Term, Term, Term]] = {}  # by name: the premise, its head and its body
        self.done: dict[Term, Term] = {}
        premises = question.statement.premises
        bound = {name for one in premises if one.op == "all" for name in one.args[0].free}
        for premise in premises:
            found = _definition(premise, self.scope)
            if not found or found[0].name in self.chosen or not wanted(premise, *found):
                continue
            head, body = found
            may_be_captured = head.name in bound or (body.free - head.free) & bound
            if not may_be_captured and head.name not in self._reach(body):
                self.chosen[head.name] = (premise, head, body)

    def _reach(self, term: Term) -> set[str]:
        found, waiting = set[str](), list(names(term))
        for name in waiting:
            if name not in found:
                found.add(name)
                waiting += names(self.chosen[name][2]) if name in self.chosen else ()
        return found

    def put(self, term: Term) -> Term:
        if term not in self.done:
            self.done[term] = transformed(term, self._change)
        return self.done[term]

    def _change(self, part: Term) -> Term:
        if part.op not in ("var", "call") or part.name not in self.chosen:
            return _prune(part)
        premise, head, body = self.chosen[part.name]
        value = self.put(body)
        for name, order in zip(head.args, part.orders, strict=True):
            for _ in range(order):
                value = _prune(bind("diff", name.name, value, name, hint=name.name))
        if limits := self._limits(premise, part.args == head.args):
            value = Term("provided", value, Term("and", *limits))
        return substitute(value, {name.name: arg for name, arg in zip(head.args, part.args, strict=True)})

    def _limits(self, premise: Term, is_in_place: bool) -> list[Term]:
        """The author's own conditions on it. A declared range is where the function lives, and limits nothing."""
        if premise.op != "all" or all(one.args in self.question.ranges for one in premise.args[1].args):
            return []
        question, relation = self.question, premise.args[2]
        known = {*question.declared, *domain(relation, True), *domain(relation, False)}
        known |= set(question.statement.conditions) if is_in_place else set()
        return [
            one
            for one in premise.args[1].args
            if one not in known and Term("lt", *one.args) not in known and not self._is_declared(one)
        ]

    def _is_declared(self, guard: Term) -> bool:
        kinds = (one for name in find("var", guard) for one in of_kind(name, self.scope.kind(name.name)))
        return any(one.args == guard.args for one in kinds) or guard.args in self.question.ranges


def unfolded(question: Question, wanted: Wanted = lambda *_: True) -> Question:
    """With each name that a premise gives by a formula replaced by it."""
    definitions, old = _Definitions(question, wanted), question.statement
    used = {premise for premise, _, _ in definitions.chosen.values()}
    goal = definitions.put(old.goal)
    goal = (
        joined("and", dict.fromkeys(one for one in conjuncts(goal) if not _is_plain(one)))
        if goal.op == "and"
        else goal
    )
    premises = []
    for premise in (one for one in old.premises if one not in used):
        new = definitions.put(premise)
        if not _is_idle(relation_of(new), question):
            premises.append(with_relation(new, relation_of(new)))
    conditions = [definitions.put(one) for one in old.conditions]
    free = goal.free.union(*(one.free for one in premises))
    for _, head, body in definitions.chosen.values():
        if body not in definitions.done and head.name not in names(*old.conditions):
            continue
        value = definitions.put(body)
        if (
            value.free <= free
            and not find(("int", "sum", "lim", "vary", "by"), value)
            and not question.scope.has_operators(value)
        ):
            conditions += of_kind(value, question.scope.kind(head.name)) if head.op == "call" else []
            conditions += domain(value, question.scope.is_real(value))
    moved = {one: definitions.put(one) for one in (*question.results, *question.regimes) if one not in used}
    return replace(
        question.restated(goal if goal.args else Term("eq", ZERO, ZERO), premises, conditions),
        needed=tuple(map(definitions.put, question.needed)),
        real_only=tuple(map(definitions.put, question.real_only)),
        results=frozenset(moved[one] for one in question.results if one in moved),
        regimes={moved[one]: regime for one, regime in question.regimes.items() if one in moved},
    )


def _is_plain(relation: Term) -> bool:
    return relation is TRUE or (relation.op == "eq" and relation.args[0] is relation.args[1])


def _is_idle(relation: Term, question: Question) -> bool:
    """Whether it holds whatever its names are, as at a random point. To leave a premise out costs no soundness."""
    if (
        relation.op != "eq"
        or _is_plain(relation)
        or question.scope.has_operators(relation)
        or find(_NO_NUMBERS, relation)
    ):
        return _is_plain(relation)

    def anything(name: Term, arguments: list[Value]) -> Value:
        chance = Random(f"{name.name} {name.orders} {[shown(one) for one in arguments]}")
        size = exact(Fraction(chance.randint(10**5, 10**6), 10**6 + 3))
        return size if question.scope.is_real(name) else ball(size) * ball(exact(-1)).sqrt() + size**3

    with suppress(Rejected, Unsure, Undefined, Undecided), precision(128):
        return Evaluator(anything, Budget(10**5)).truth(worked(relation)) is True
    return False


def equations(terms: Iterable[Term]) -> Term:
    return joined("and", [Term("eq", one, ZERO) for one in dict.fromkeys(terms)] or [Term("eq", ZERO, ZERO)])
