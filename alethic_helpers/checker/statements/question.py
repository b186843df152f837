"""What is put to the theories: a statement, and how it was come by."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from alethic_helpers.checker.findings import Approach
from alethic_helpers.checker.kernel.proofs import Statement
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.reasons import Reason
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.checker.trees import find


@dataclass(frozen=True)
class Question:
    statement: Statement  # as written: with its units, and its approximate relations
    scope: Scope
    approach: Approach | None = None
    needed: tuple[Term, ...] = ()  # the conditions under which the goal is defined
    real_only: tuple[Term, ...] = ()  # those of them that only keep a root or a logarithm real
    declared: tuple[Term, ...] = ()
    results: frozenset[Term] = (
        frozenset()
    )  # the premises that are derived, so that their numbers may be rounded
    inexact: frozenset[Term] = frozenset()  # those of them that were only tested
    identities: frozenset[Term] = frozenset()  # those that hold with no premise of their own
    supposed: frozenset[Term] = frozenset()  # the premises that a `suppose` states
    lifted: frozenset[str] = frozenset()  # plain symbols that are read as functions
    regimes: dict[Term, Approach] = field(default_factory=dict)  # of the approximate premises that have one
    carried: tuple[Term, ...] = ()  # what a step that rests on this one inherits
    uses_values: bool = False  # declared values go in, although the link is not about numbers
    is_hurried: bool = False  # only whether it holds is of interest, so the first failure settles it
    acted_on: str = ""  # a name that an operator in it may act on
    doubt: Reason | None = None  # why a witness would not show that the link is false
    theorems: frozenset[str] = frozenset()  # what the reading of its formulas relies on
    ranges: frozenset[tuple[Term, ...]] = (
        frozenset()
    )  # the sides of the conditions declared for its variables
    chosen: tuple[str, ...] = ()  # the constants of `for some`
    small: tuple[str, ...] = ()  # the parameter of `order`
    instead: tuple[tuple[str, Term], ...] = ()  # the values that `with` offers for the chosen names
    may_be_empty: bool = False  # it stands under a supposition that is later discharged, so it needs no point

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.statement.goal, *self.statement.premises, *self.statement.conditions)

    def with_goal(self, goal: Term) -> Question:
        return self.restated(goal=goal)

    def restated(
        self,
        goal: Term | None = None,
        premises: Iterable[Term] | None = None,
        conditions: Iterable[Term] | None = None,
    ) -> Question:
        old = self.statement
        kept = list(old.conditions if conditions is None else conditions)
        given = list(old.premises if premises is None else premises)
        return replace(self, statement=stated(self.scope, kept, given, goal or old.goal))

    def mapped(self, change: Callable[[Term], Term]) -> Question:
        old = self.statement
        return replace(
            self.restated(change(old.goal), map(change, old.premises), map(change, old.conditions)),
            needed=tuple(map(change, self.needed)),
            real_only=tuple(map(change, self.real_only)),
            results=frozenset(map(change, self.results)),
            inexact=frozenset(map(change, self.inexact)),
            identities=frozenset(map(change, self.identities)),
            regimes={change(term): regime for term, regime in self.regimes.items()},
        )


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
