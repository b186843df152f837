"""A proof under construction. Tactics propose steps, and it keeps those that the kernel accepts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from alethic_helpers.checker.kernel.context import Context, Needs
from alethic_helpers.checker.kernel.polynomials import Polynomial
from alethic_helpers.checker.kernel.proofs import Step, advance
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term

Tactic = Callable[["Prover", Term], bool]  # says whether it has shown the relation
_MAX_DEPTH = 6  # of side conditions inside side conditions


@dataclass
class Prover:
    context: Context
    tactics: Sequence[Tactic]
    steps: list[Step] = field(default_factory=list)
    marks: set[object] = field(default_factory=set)  # what the tactics have done already
    open: tuple[Term, ...] = ()  # the relations that are being shown
    _failed: dict[Term, Context] = field(default_factory=dict)

    def branch(self, context: Context) -> Prover:
        return Prover(context, self.tactics, marks=set(self.marks), open=self.open)

    def supplying(self, action: Callable[[], object]) -> bool:
        """Runs a kernel action, and shows each side condition that it asks for."""
        asked: set[Term] = set()
        while True:
            try:
                action()
                return True
            except Needs as error:
                relation = error.relation
                if (
                    relation in asked
                    or not relation.free <= self.context.variables.keys()
                    or not self.show(relation)
                ):
                    return False
                asked.add(relation)
            except (Rejected, RecursionError):
                return False

    def do(self, rule: str, *terms: Term, cases: tuple[tuple[Step, ...], ...] = ()) -> bool:
        step = Step(rule, terms, cases)

        def take() -> None:
            self.context = advance(self.context, step)
            self.steps.append(step)

        return self.supplying(take)

    def combine(self, claim: Term, rest: Term = ZERO, scale: Term = ONE, cited: Sequence[Term] = ()) -> bool:
        return self.do("combine", claim, scale, rest, *cited)

    def use(self, equation: Term) -> bool:
        """A rewrite that would go round in a circle is taken back."""
        return self.attempt(lambda: self.do("use", equation) and self.is_defined(equation.args[0]))

    def is_defined(self, term: Term) -> bool:
        return self.supplying(lambda: self.context.normal(term))

    def normal(self, term: Term) -> Polynomial:
        if not self.is_defined(term):
            raise Rejected("it is not shown to be defined")
        return self.context.normal(term)

    def holds(self, relation: Term) -> bool:
        try:
            return self.context.holds(relation)
        except Rejected:
            return False

    def attempt(self, action: Callable[[], bool]) -> bool:
        """If it fails, nothing of it is kept."""
        context, count, marks = self.context, len(self.steps), set(self.marks)
        try:
            if action():
                return True
        except (Rejected, RecursionError):
            pass
        self.context, self.marks = context, marks
        del self.steps[count:]
        return False

    def show(self, relation: Term) -> bool:
        if self.holds(relation):
            return True
        if (
            relation in self.open
            or len(self.open) >= _MAX_DEPTH
            or self._failed.get(relation) is self.context
        ):
            return False
        outer, self.open = self.open, (*self.open, relation)
        try:
            found = self.attempt(lambda: self._show(relation))
        finally:
            self.open = outer
        if not found:
            self._failed[relation] = self.context
        return found

    def _show(self, relation: Term) -> bool:
        self.context.ring.spend(20)
        if relation.op == "and":
            # A later step may change a normal form, so each part is stated as soon as it holds.
            return all(self.show(part) and self.state(part) for part in relation.args)
        if relation.op == "or":
            return any(self.show(part) and self.state(part) for part in relation.args) and self._settle_or(
                relation
            )
        if relation.op in ("mod", "nmod") or not self.supplying(lambda: self.context.holds(relation)):
            return False
        return self.holds(relation) or any(
            self.attempt(lambda: tactic(self, relation)) for tactic in self.tactics
        )

    def _settle_or(self, relation: Term) -> bool:
        return self.supplying(lambda: self.context.holds(relation)) and self.holds(relation)

    def state(self, relation: Term) -> bool:
        """Makes a relation that holds into a fact, which a rule can cite."""
        if (
            relation in self.context.facts
            or relation.op not in ("eq", "ne", "lt", "le")
            or self.holds(Term("or"))
        ):
            return True
        left, right = relation.args
        return self.combine(relation, ZERO if relation.op == "eq" else right - left) or self.holds(relation)

    def cases(self, alternatives: Term, claim: Term, finish: Tactic) -> bool:
        proofs = []
        for case in alternatives.args:
            inner = self.branch(self.context.knowing(case))
            inner.open = tuple(one for one in self.open if one is not claim)
            if not inner.attempt(lambda: inner.holds(claim) or finish(inner, claim)):
                return False
            proofs.append(tuple(inner.steps))
        return self.do("cases", alternatives, claim, cases=tuple(proofs))

    def split(self, law: str, term: Term, claim: Term, finish: Tactic) -> bool:
        """Into the cases that a law gives for the term."""
        first, second = ("eq", "ne") if law == "zero or not" else ("le", "lt")
        other = Term(second, ZERO, term) if law == "zero or not" else Term(second, term, ZERO)
        return self.attempt(
            lambda: (
                self.do(law, term) and self.cases(Term("or", Term(first, ZERO, term), other), claim, finish)
            )
        )
