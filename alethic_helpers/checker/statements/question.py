"""What is put to the theories: a statement, and how it was come by."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from alethic_helpers.checker.kernel.proofs import Statement
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Reason
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import find


@dataclass(frozen=True)
class Approach:
    kind: str  # series or limit
    variable: str
    point: Term
    side: int


@dataclass(frozen=True)
class Question:
    statement: Statement  # with its units, and with `approx` for each approximate premise
    scope: Scope
    approach: Approach | None = None
    needed: tuple[Term, ...] = ()  # the conditions under which the goal is defined
    real_only: tuple[Term, ...] = ()  # those of them that only keep a root or a logarithm real
    declared: tuple[Term, ...] = ()
    results: frozenset[Term] = frozenset()  # the premises that are derived, so that their numbers may be rounded
    lifted: frozenset[str] = frozenset()  # plain symbols that are read as functions
    labels: dict[Term, str] = field(default_factory=dict)  # of the premises
    doubt: Reason | None = None  # why a witness would not show that the link is false

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.statement.goal, *self.statement.premises, *self.statement.conditions)

    def with_goal(self, goal: Term) -> Question:
        return replace(self, statement=replace(self.statement, goal=goal))


def stated(scope: Scope, conditions: list[Term], premises: list[Term], goal: Term) -> Statement:
    terms = (goal, *premises, *conditions)
    variables = sorted(frozenset().union(*(term.free for term in terms)))
    functions = sorted({call.name for call in find("call", *terms)})
    return Statement(
        {name: scope.sort(name) for name in variables},
        {name: scope.kind(name) for name in functions},
        tuple(dict.fromkeys(conditions)),
        tuple(dict.fromkeys(premises)),
        goal,
    )
