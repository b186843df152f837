"""Asks whether a goal follows from some statements: reads them together, solves them, and judges each branch."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

import sympy

from alethic_helpers.checks import blind_spots, judge, rounding, slack, symbolic
from alethic_helpers.checks.asymptotics import Approach, asymptotic, without_common_factors, without_remainder
from alethic_helpers.checks.dependence import Dependence
from alethic_helpers.checks.eliminate import Eliminator, Fact
from alethic_helpers.checks.functions import Reduction
from alethic_helpers.checks.infinite import Undefined
from alethic_helpers.checks.judge import NoPoint, Trial
from alethic_helpers.checks.library import Varying
from alethic_helpers.checks.nodes import (
    DOTS,
    Applied,
    BigO,
    Expr,
    Figure,
    Limit,
    Relation,
    Unsure,
    function_class,
    ordered,
    together,
    unknowns,
)
from alethic_helpers.checks.operators import adjoints, has_operators, operator_equation
from alethic_helpers.checks.orders import inequality
from alethic_helpers.checks.outcome import Outcome, unchecked, weakest
from alethic_helpers.checks.points import Branch
from alethic_helpers.checks.quantities import with_numbers
from alethic_helpers.checks.readings import Reading
from alethic_helpers.checks.scope import labels
from alethic_helpers.notation.links import RawLink

_MAX_CASES = 8
_USUAL_VARIABLES = ("x", "t", "z")  # a premise in one of these may be meant for all its values


@dataclass(frozen=True)
class Statement:
    """A premise, with how far it may be stretched."""

    link: RawLink
    keys: tuple[str, ...] = ()
    origin: str = "assumed"  # assumed, supposed, derived, or condition
    fixed: frozenset[str] = frozenset()
    limits: tuple[RawLink, ...] = ()
    defines: tuple[str, ...] = ()
    is_approximate: bool = False
    regime: Approach | None = None  # where it is approximately true


@dataclass(frozen=True)
class Question:
    goal: RawLink
    statements: tuple[Statement, ...] = ()
    approach: Approach | None = None
    aliases: tuple[
        tuple[str, str], ...
    ] = ()  # for `solves`: a symbol of the goal, and the solution that stands for it
    second_reading: bool = False
    is_generous: bool = (
        False  # read every premise in its widest sense; good only for withholding a refutation
    )
    is_pointwise: bool = False  # do not match coefficients
    samples_functions: bool = False
    trusts_rounded: bool = False  # prefer a rounded intermediate result to the exact formula
    has_slack: bool = False  # give each approximate premise as much error as it allows
    is_solution: bool = False  # the goal is an equation that the statements are said to solve


def general_in(statement: Statement, reading: Reading, dependence: Dependence) -> set[Expr]:
    """The variables for all of whose values a statement holds."""
    notes = reading.notes
    if statement.origin in ("supposed", "condition"):
        return set()
    if statement.origin == "derived":
        found = notes.general | dependence.touched_by(reading.content)
    else:
        found = notes.general | {by for _, by in notes.differentiated}
        found |= {
            v for v in dependence.touched_by(reading.content) if statement.link in dependence.of(v).sources
        }
    return {variable for variable in found if not (variable.is_Symbol and variable.name in statement.fixed)}


class Inquiry:
    def __init__(self, question: Question, dependence: Dependence, results: frozenset[Expr]) -> None:
        self.question = question
        self.dependence = dependence
        self.library = dependence.library
        self.results = results
        self.doubt = ""  # why a failure would not be a refutation
        self.can_sample = False  # whether trying random functions might settle it
        self.matches_coefficients = False
        self.is_rounded = False
        self.varying = self._varying()

    def _varying(self) -> Varying:
        question = self.question
        notes = [
            self.library.read(link).notes for link in (question.goal, *(s.link for s in question.statements))
        ]
        moving = [question.approach.variable] if question.approach else []
        handled = {statement.link for statement in question.statements} if moving else set()
        moving += [variable for note in notes for variable in ordered(note.variables)]
        moving += [variable for note in notes for variable in ordered(note.moved)]
        still = [variable for note in notes for variable in ordered(note.parameters | note.dummies)]
        return self.dependence.varying(moving, still, handled if len(set(moving)) == 1 else set())

    def _read(self, link: RawLink) -> Reading:
        reading = self.library.read(link, self.varying, self.question.second_reading)
        self.doubt = self.doubt or reading.notes.doubt
        if reading.notes.flat:
            raise Unsure(reading.notes.flat)
        if name := self.dependence.acting.operand(link):
            raise Unsure(f"an operator in it may act on {name}; if so, declare that as an operator too")
        return reading

    def _conditions(self, links: Iterable[RawLink]) -> list[Relation]:
        found: list[Relation] = []
        for link in links:
            try:
                found += self.library.read(link, self.varying).cases[0]
            except Unsure as error:
                self.doubt = f"one of its conditions cannot be read: {error}"
        return found

    def answer(self) -> Outcome:
        goal = self._read(self.question.goal)
        choices = []
        for statement in self.question.statements:
            try:
                choices.append(self._facts(statement))
            except Unsure as error:
                self.doubt = f"a premise could not be used: {error}"
        open_choices = sum(len(choice) > 1 for choice in choices)
        if 2**open_choices > _MAX_CASES:
            raise Unsure("its premises fall into too many cases")
        if open_choices > 1:
            self.doubt = "it is not certain how the plus-or-minus signs of its premises go together"
        outcomes, missing = [], NoPoint()
        for chosen in itertools.product(*choices):
            try:
                outcomes.append(self._case(goal, [fact for facts in chosen for fact in facts]))
            except NoPoint as error:
                missing = error
        if not outcomes:
            raise missing
        outcome = weakest(outcomes)
        if outcome.vanishes_by:
            return unchecked(f"its premises hold only for {outcome.vanishes_by} = 0, where it says nothing")
        return (
            Outcome("unchecked", f"it could not be confirmed: {self.doubt}", is_doubted=True)
            if outcome.status == "refuted" and self.doubt
            else outcome
        )

    def _facts(self, statement: Statement) -> list[list[Fact]]:
        reading = self._read(statement.link)
        general = general_in(statement, reading, self.dependence)
        unbound: set[Expr] = set()
        if self.question.is_generous and statement.origin != "condition":
            general |= self.dependence.touched_by(reading.content) & self.dependence.parameters
            absent = {
                s
                for s in unknowns(reading.content)
                if s.name not in self.library.read(self.question.goal).names
            }
            unbound = {symbol for symbol in absent if symbol.name in _USUAL_VARIABLES}
            general |= {
                symbol
                for call in reading.content.atoms(Applied)
                for symbol in unknowns(call)
                if symbol.is_integer
            }
        names = labels(reading.content)
        for variable in [v for v in general if v.is_Symbol]:
            dependents = self.dependence.of(variable)
            unread = [
                name
                for name in names & (dependents.certain | dependents.possible)
                if variable not in self.varying.get(name, ())
            ]
            if unread or (
                not reading.content.has(Applied)
                and (variable not in self.dependence.parameters or variable.is_integer)
            ):
                general.remove(variable)
        general |= {
            parameter
            for parameter in reading.notes.general
            if not parameter.is_Symbol and unknowns(parameter) <= general
        }
        general |= unbound
        if self.question.approach and not reading.content.has(Applied):
            general.discard(self.question.approach.variable)
        is_limit = statement.link.relation == "\\to" or (
            statement.regime and statement.regime.kind == "limit"
        )
        if is_limit and not self.question.approach:
            general = set()  # it says nothing about any one value
        if reading.notes.indefinite or any(relation.sign == "<<" for relation in reading.relations):
            self.doubt = "a premise says more than can be used here"
        limits = tuple(self._conditions(statement.limits))
        return [
            [
                Fact(premise, frozenset(general), limits, _defined_by(relation, statement))
                for relation in case
                for premise in self._as_premises(relation, statement)
            ]
            + [Fact(limit) for limit in limits]
            for case in reading.cases
        ]

    def _as_premises(self, relation: Relation, statement: Statement) -> list[Relation]:
        premise, question = _as_premise(relation, statement), self.question
        if not question.has_slack or premise.sign != "~":
            return [premise]
        number = question.statements.index(statement)
        if not question.approach:
            return slack.in_a_range(premise, number)
        if not statement.regime and relation.sign == "~" and not unknowns(relation.right):
            return [premise]  # a rounded constant
        return [slack.in_a_limit(relation, statement.regime or question.approach, number)]

    def _declared(self, content: Expr) -> list[Fact]:
        """The conditions on every name that occurs, and on every name that they bring in."""
        facts, done, waiting = [], set(), labels(content)
        while waiting:
            label = min(waiting)
            done.add(label)
            for relation in self._conditions(self.library.conditions_on(label)):
                if label in labels(relation.both):
                    general = {argument for call in relation.both.atoms(Applied) for argument in call.args}
                    facts.append(Fact(relation, frozenset(general)))
                    waiting |= labels(relation.both)
            waiting -= done
        return list(dict.fromkeys(facts))

    def _domain(self, variable: Expr) -> list[Relation]:
        relations = self._conditions(self.library.conditions_on(variable.name))
        return [relation for relation in relations if relation.both.has(variable)]

    def _case(self, goal: Reading, facts: list[Fact]) -> Outcome:
        question, approach = self.question, self.question.approach
        goals = [rounding.with_figure(relation) if not approach else relation for relation in goal.relations]
        facts = facts + self._aliases(together([*goals, *(fact.relation for fact in facts)]))
        goals, facts = _with_approximations(goals, facts)
        if approach and approach.kind == "series":
            goals = [without_common_factors(relation) for relation in goals]
        content = sympy.Tuple(
            together([*goals, *(fact.relation for fact in facts)]),
            *([approach.variable, approach.point] if approach else []),
        )
        reduction = Reduction(facts + self._declared(content), goals, self._domain)
        self.can_sample |= bool(approach and approach.point.is_finite and goal.notes.parameters)
        reduction.reduce(
            approach.variable if approach else None, question.samples_functions, int(question.is_generous)
        )
        self._note(reduction)
        numbers = with_numbers(
            reduction.goals, reduction.facts, self.library.scope, question.is_generous, not approach
        )
        goals, facts, results = numbers.goals, numbers.facts, numbers.results | self.results
        self.doubt = self.doubt or numbers.doubt
        self.is_rounded = numbers.is_rounded
        facts = [replace(fact, relation=symbolic.unnested(fact.relation)) for fact in facts]
        if question.is_pointwise:
            facts = [replace(fact, general=frozenset()) for fact in facts]
        if question.trusts_rounded:
            facts = [
                replace(
                    f,
                    relation=replace(
                        f.relation, sign={"=": "~", "~": "="}.get(f.relation.sign, f.relation.sign)
                    ),
                )
                for f in facts
            ]
        self.matches_coefficients |= any(
            fact.general & fact.relation.both.free_symbols for fact in facts if fact.relation.sign == "="
        )
        kept = frozenset([approach.variable, *unknowns(approach.point)] if approach else [])
        operators = [fact.relation for fact in facts if has_operators(fact.relation)]
        if operators and question.is_generous:
            operators += adjoints(operators, together([*goals, *operators]))
        branches = Eliminator(kept, results).branches(
            [fact for fact in facts if not has_operators(fact.relation)]
        )
        has_premises = bool(question.statements)
        outcomes, aside, missing = [], [], NoPoint("no point meets all its premises and conditions")
        for branch in branches:
            trials = [Trial(relation, branch, results, self.is_rounded, has_premises) for relation in goals]
            try:
                outcome = self._judge(trials, len(goal.cases), operators)
            except NoPoint as error:
                missing = error
                continue
            if not branch.aside:
                outcomes.append(outcome)
                if outcome.status == "refuted":
                    break
            else:
                aside.append((branch, outcome))
        outcome = _combined(outcomes, aside, missing)
        return (
            replace(outcome, status="tested", detail="holds for sample functions")
            if outcome.holds and reduction.is_sampled
            else outcome
        )

    def _aliases(self, content: Expr) -> list[Fact]:
        atoms = {atom.name: atom for atom in unknowns(content)}
        facts = []
        for name, solution in self.question.aliases:
            if name in atoms and solution in atoms:
                facts.append(Fact(Relation(atoms[name], "=", atoms[solution])))
            for call in ordered(content.atoms(Applied)):
                if call.label == solution and not any(call.orders):
                    own = function_class(name, call.orders, self.library.scope.by_label[name].kind)(
                        *call.args
                    )
                    facts.append(Fact(Relation(own, "=", call), frozenset(call.args)))
        return facts

    def _note(self, reduction: Reduction) -> None:
        self.doubt = self.doubt or reduction.doubt
        self.can_sample |= reduction.has_hidden and not any(
            node.has(sympy.oo, Limit) for node in reduction.names
        )
        for node in reduction.names:
            if (
                isinstance(node, Applied)
                and node.label in self.varying
                and (any(node.orders) or node.args != self.varying[node.label])
            ):
                variables = ", ".join(variable.name.strip() for variable in self.varying[node.label])
                self.doubt = f"{node.label.strip()} may vary with {variables}, and no named premise says how"
        premises = together(fact.relation for fact in reduction.facts if fact.relation.sign == "=")
        counters = {symbol for symbol in unknowns(together(reduction.goals)) if symbol.is_integer}
        is_periodic = premises.has(sympy.sin, sympy.cos, sympy.tan) or (
            premises.has(sympy.I) and premises.has(sympy.exp)
        )
        if is_periodic and counters - unknowns(premises):
            self.doubt = "it may hold for some whole number, not for every one; if so, mark it `solves`"

    def _judge(self, trials: list[Trial], cases: int, operators: list[Relation]) -> Outcome:
        if cases > 1:
            if (
                len(trials) > cases
                or any(trial.written.sign not in ("=", "~") for trial in trials)
                or self.question.approach
                or has_operators(trials[0].written)
            ):
                raise Unsure(
                    "alternatives, or a plus-or-minus sign on one side, can be checked only in plain equations"
                )
            if self.is_rounded:
                self.doubt = "its plus-or-minus sign may be an uncertainty"
            trials[0].sampler.include(*(trial.goal.both for trial in trials))
            return judge.equation(trials[0], [trial.written for trial in trials[1:]])
        outcomes = []
        for trial in trials:
            try:
                outcomes.append(self._judge_one(trial, operators))
            except Undefined:
                outcomes.append(unchecked("a side has no value at the points that were tried"))
            if outcomes[-1].status == "refuted":
                break
        return weakest(outcomes)

    def _judge_one(self, trial: Trial, operators: list[Relation]) -> Outcome:
        goal, approach = trial.written, self.question.approach
        if has_operators(goal) or (operators and goal.sign == "=" and not approach):
            if not has_operators(goal):
                self.doubt = "it draws a conclusion about numbers from operators"
            return operator_equation(trial, operators)
        if operators:
            self.doubt = "it draws a conclusion about numbers from operators"
        if approach and goal.sign in ("=", "~", "->"):
            return asymptotic(trial, approach)
        if goal.both.has(BigO, DOTS) or goal.sign == "->":
            raise Unsure("it needs `series` or `limit`, to say what tends where")
        if goal.sign in ("=", "~"):
            outcome = blind_spots.revisit(trial, judge.equation(trial, []))
            if outcome.holds and self.question.is_solution and judge.leaves_the_reals(trial):
                raise Unsure("it makes a root or a logarithm in what it solves not real")
            return outcome
        if approach:
            self.doubt = "an inequality cannot be checked in a limit"
        if goal.sign in ("mod", "<<"):
            return judge.congruence(trial) if goal.sign == "mod" else judge.much_less(trial)
        outcome = inequality(trial)
        return outcome if goal.sign == "!=" else blind_spots.revisit(trial, outcome)


def _combined(outcomes: list[Outcome], aside: list[tuple[Branch, Outcome]], missing: NoPoint) -> Outcome:
    if not outcomes:
        if aside:
            raise NoPoint(
                f"its premises hold only in a degenerate case, which {aside[0][0].aside} would rule out"
            )
        raise missing
    failed = [
        unchecked(f"it needs one more condition: {branch.aside}")
        for branch, outcome in aside
        if outcome.status == "refuted"
    ]
    return weakest(outcomes + failed)


def _as_premise(relation: Relation, statement: Statement) -> Relation:
    if relation.sign == "<<":
        return replace(relation, sign="<")
    if relation.sign in ("=", "~", "->") and statement.is_approximate:
        return rounding.with_figure(replace(relation.map(without_remainder), sign="~"))
    return relation


def _defined_by(relation: Relation, statement: Statement) -> str:
    return next((label for label in statement.defines if label in labels(relation.both)), "")


def _with_approximations(goals: list[Relation], facts: list[Fact]) -> tuple[list[Relation], list[Fact]]:
    """`sin x ≈ x` is no equation for x: it lets the one side be written for the other."""
    for fact in list(facts):
        left, right = fact.relation.left, fact.relation.right
        if (
            fact.relation.sign == "~"
            and not left.is_Symbol
            and not isinstance(left, Applied)
            and labels(left)
            and all(label in labels(left) or label.startswith("#") for label in labels(right))
        ):
            others = [other for other in facts if other is not fact]
            changed = [
                replace(other, relation=other.relation.map(lambda side, a=left, b=right: side.subs(a, b)))
                for other in others
            ]
            rewritten = [goal.map(lambda side, a=left, b=right: side.subs(a, b)) for goal in goals]
            if not fact.relation.both.has(Figure) and (changed != others or rewritten != goals):
                goals, facts = rewritten, changed
    return goals, facts
