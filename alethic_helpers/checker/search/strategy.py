"""The plan of a proof: take instances of the general premises, use up the equations, and split into cases if need be."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import Statement, Step, start
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term, gap
from alethic_helpers.checker.search.combination import equations
from alethic_helpers.checker.search.elimination import eliminate, invert
from alethic_helpers.checker.search.factoring import irreducibles
from alethic_helpers.checker.search.instances import Instance, instantiate
from alethic_helpers.checker.search.pivots import pivots
from alethic_helpers.checker.search.prover import Prover, Tactic
from alethic_helpers.checker.search.tidying import reachable, tidy_arguments
from alethic_helpers.checker.trees import joined, relations

_SPLITS = 3


def search(
    statement: Statement, tactics: Sequence[Tactic], openings: Sequence[Tactic], work: int
) -> list[Step] | None:
    """`openings` prepare a goal, once, and need not finish it."""
    try:
        prover = Prover(start(statement, Ring(work)), tactics)
    except (Rejected, RecursionError):
        return None
    return prover.steps if prover.attempt(lambda: prove(prover, statement.goal, openings)) else None


def prove(prover: Prover, goal: Term, openings: Sequence[Tactic] = ()) -> bool:
    if prover.holds(goal):
        return True
    take_instances(prover, goal)
    for opening in openings:
        opening(prover, goal)
    return _settle(prover, goal, _SPLITS)


def take_instances(prover: Prover, *terms: Term) -> None:
    facts = list(prover.context.facts)
    instantiate(
        [fact for fact in facts if fact.op == "all"], [*terms, *facts], partial(take_instance, prover)
    )


def take_instance(prover: Prover, instance: Instance) -> bool:
    lists = (Term("list", *instance.values), Term("list", *instance.by))
    speeds = (ONE, -ONE) if instance.by and instance.general.args[1].args else (ONE,)
    return instance.stated()[1] in prover.context.facts or any(
        prover.attempt(
            partial(
                prover.do, "instance", instance.general, *lists, Term("list", *[speed] * len(instance.by))
            )
        )
        for speed in speeds
    )


def _settle(prover: Prover, goal: Term, splits: int) -> bool:
    for fact in list(prover.context.facts):
        if fact.op == "or" and fact.args and ("split", fact) not in prover.marks:
            prover.marks.add(("split", fact))
            if not any(part in prover.context.facts for part in fact.args):
                return prover.cases(fact, goal, partial(_settle, splits=splits))
    if goal.op in ("lt", "le", "ne") and prover.show(goal):
        return True
    for _ in range(4):
        eliminate(prover)
        if prover.show(goal):
            return True
        if tidy_arguments(
            prover, joined("add", [*map(gap, _plain(goal)), *(gap(e.fact) for e in equations(prover))])
        ):
            eliminate(prover)
            if prover.show(goal):
                return True
        if not invert(prover):
            break
    finish = partial(_settle, splits=splits - 1)
    return splits > 0 and any(
        prover.split(law, term, goal, finish) for law, term in _splits(prover, goal)[:2]
    )


def _plain(goal: Term) -> list[Term]:
    return [relation for relation in relations(goal) if relation.op in ("eq", "ne", "lt", "le")]


def _splits(prover: Prover, goal: Term) -> list[tuple[str, Term]]:
    ring, known = prover.context.ring, equations(prover)
    found: list[tuple[str, Term]] = []
    for equation in known:
        factors = irreducibles(ring, equation.polynomial)[1]
        if len(factors) > 1 or factors[0][1] > 1:
            found.append(("zero or not", as_term(factors[0][0])))
    inequalities = [fact for fact in prover.context.facts if fact.op in ("lt", "le")]
    for part in reachable(
        prover, joined("and", [*_plain(goal), *(one.fact for one in known), *inequalities])
    ):
        if part.op in ("abs", "max", "min", "sign"):
            found.append(("either sign", part.args[0] - part.args[1] if part.args[1:] else part.args[0]))
        elif part.op == "cases":
            found += [
                ("either sign", -gap(test) if test.op == "lt" else gap(test)) for test in _plain(part.args[1])
            ]
    for equation in known:
        linear = [
            pivot
            for pivot in pivots(ring, equation.polynomial)
            if pivot.exponent == 1 and pivot.atom.op in ("var", "call")
        ]
        found += [("zero or not", as_term(pivot.coefficient)) for pivot in linear[:1]]
    found += [("zero or not", gap(part)) for part in goal.args[:1] if goal.op == "or" and part.op == "eq"]
    decided = {
        "zero or not": lambda t: [Term("eq", ZERO, t), Term("ne", ZERO, t)],
        "either sign": lambda t: [Term("le", ZERO, t), Term("le", t, ZERO)],
    }
    return [
        (law, term) for law, term in dict.fromkeys(found) if not any(map(prover.holds, decided[law](term)))
    ]
