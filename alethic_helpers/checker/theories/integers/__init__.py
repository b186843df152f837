"""Divisibility, congruences, common divisors and primes. Trials alone confirm nothing of the last two."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.proofs import Step
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Rejected, Term, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.numeric.values import precision
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.quotients import Field
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.integers import notation, proofs, rationals
from alethic_helpers.checker.theories.integers.cofactors import Cofactors
from alethic_helpers.checker.theories.integers.points import Lattice
from alethic_helpers.checker.theories.integers.residues import Residues, moduli
from alethic_helpers.checker.theories.lowering import unfolded, without_witness
from alethic_helpers.checker.theories.theory import Bench, Theory
from alethic_helpers.checker.trees import conjuncts, find, relations, replaced, same
from alethic_helpers.errors import AlethicError

_OWN = ("gcd", "lcm", "said")
_MAX_CERTIFIED = 80  # cases


def _examine(question: Question, bench: Bench) -> Verdict:
    old = question.statement
    is_whole = set(old.variables.values()) <= {"integer"} and not old.functions
    if question.approach or find(("approx", "unit", "order", "dots"), *question.terms):
        return bench.ask(question)
    if not find((*_OWN, "mod", "nmod"), *question.terms):
        is_denial = is_whole and old.variables and all(one.op == "ne" for one in relations(old.goal))
        has_point = is_denial and next(Lattice(question).points(200), None)
        verdict = (_by_rules(question, bench) if has_point else None) or bench.ask(question)
        return (
            _of_wholes(question, bench, verdict) if is_denial and isinstance(verdict, Unchecked) else verdict
        )
    is_of_fractions = (
        any(one.name == "rational" and one.free for one in find("said", *question.terms))
        or old.goal.name == "rational"
    )
    if is_of_fractions and (found := rationals.examine(question, bench)):
        return found
    return _of_wholes(question, bench) if is_whole else _among_others(question, bench)


def _certified(question: Question, search: Callable[[], list[Step] | None]) -> Proved | None:
    with suppress(Rejected, AlethicError):
        return None if (steps := search()) is None else Proved(question.statement, tuple(steps))
    return None


def _is_composite(question: Question, bench: Bench) -> bool:
    """It has a factor, as a polynomial, that lies strictly between 1 and itself."""
    *sizes, denial = conjuncts(question.statement.goal)
    if denial.op != "not" or denial.args[0].name != "prime" or not (value := denial.args[0].args[0]).free:
        return False
    field = Field(sorted(value.free))
    content, factors = (whole := field.polynomial(value)).factor()
    options = [
        field.term(one)
        for one in (field.one * abs(content), *(sign * one for one, _ in factors for sign in (1, -1)))
    ]
    return all(one.q == 1 for one in whole.coeffs()) and any(
        holds(
            _as_unknowns(
                replace(question, is_hurried=True).with_goal(
                    Term("and", *sizes, Term("lt", ONE, one), Term("lt", one, value))
                ),
                bench,
            )
        )
        for one in options
        if one is not ONE
    )


def _by_rules(question: Question, bench: Bench) -> Verdict | None:
    old = question.statement
    goal, facts = old.goal, [part for one in (*old.conditions, *old.premises) for part in conjuncts(one)]
    if proof := _certified(question, lambda: proofs.by_cofactors(goal, facts)):
        return proof
    for modulus in moduli(goal, facts):
        cases = Residues(goal, facts, modulus)
        if leaves := cases.leaves():
            is_small = cases.is_plain and len(leaves) <= _MAX_CERTIFIED
            proof = _certified(
                question,
                lambda: proofs.ByResidues(goal, cases.names, modulus, leaves).steps() if is_small else None,
            )
            return proof or Tested(reason("by_residues", modulus=modulus))
    if any(one.op == goal.op == "mod" and all(map(same, one.args, goal.args)) for one in facts):
        return Tested(reason("as_supposed"))
    with suppress(Rejected):
        if _is_composite(question, bench):
            return Tested(reason("by_factors"))
    with suppress(Rejected):
        if all(Cofactors(question, facts, bench).settle(one) for one in conjuncts(goal)):
            return relying_on(Tested(reason("by_cofactors")), *["bezout"] * bool(find(_OWN, *question.terms)))
    return None


def _of_wholes(question: Question, bench: Bench, otherwise: Verdict | None = None) -> Verdict:
    lattice, goal = Lattice(question), question.statement.goal
    with precision(256):
        points = lattice.points(600 if question.is_hurried else 20_000)
        first = next(points, None)
        is_open = not first or first.truth(goal) is not False
        if is_open and (first or question.may_be_empty):
            verdict = _by_rules(question, bench)
            if verdict or (
                not find("mod", goal) and holds(verdict := otherwise or _as_unknowns(question, bench))
            ):
                return verdict or Unchecked(reason("no_point"))
        truths = set()
        for point in chain([first] if first else [], points):
            truths.add(point.truth(goal))
            if False in truths:
                return Refuted(point.witness(goal, lattice.names))
    if (
        first
        and lattice.is_finite
        and lattice.is_sure
        and truths == {True}
        and not (question.is_hurried and lattice.free)
    ):
        return Tested(reason("by_listing" if lattice.free else "by_computing"))
    if not first:
        return (
            Unchecked(reason("no_point")) if find(_OWN, *question.terms) else otherwise or bench.ask(question)
        )
    verdict = otherwise or _as_unknowns(question, bench)
    return (
        verdict
        if holds(verdict) or not find(_OWN, *question.terms)
        else Unchecked(reason("not_by_trials"), is_plausible=True)
    )


def _as_unknowns(question: Question, bench: Bench) -> Verdict:
    """The other theories may get by with a common divisor as any whole number, and a prime as any from 2 on."""
    if not find(_OWN, *question.terms):
        return bench.ask(question)
    scope, old = question.scope, question.statement
    own = {
        one: variable(scope.adopt(latex(one), kind="integer"))
        for one in find(("gcd", "lcm"), *question.terms)
        if not one.loose
    }
    bounds = [Term("le", ZERO, one) for one in own.values()]
    bounds += [
        Term("lt", ONE, one.args[0])
        for fact in old.premises
        for one in conjuncts(fact)
        if one.op == "said" and one.name == "prime"
    ]
    premises = [part for one in old.premises for part in conjuncts(one) if not find("said", part)]
    plain = question.restated(premises=[*premises, *bounds]).mapped(lambda term: replaced(term, own))
    if find(_OWN, *plain.terms):
        return Unchecked(reason("not_by_trials"))
    return relying_on(without_witness(bench.ask(plain)), "whole_numbers")


def _among_others(question: Question, bench: Bench) -> Verdict:
    """Beside real numbers or sequences, what is said of whole numbers alone may be enough."""
    old = question.statement
    known = {part for one in old.premises for part in conjuncts(one)}
    if known.issuperset(conjuncts(old.goal)) and (question.may_be_empty or len(known) == 1):
        return Tested(reason("as_supposed"))
    verdict = _as_unknowns(question, bench)
    if not isinstance(verdict, Unchecked) or not (question.may_be_empty or verdict.reason.code != "no_point"):
        return verdict
    with suppress(Unsure, Rejected):
        plain = unfolded(question)
        values = {
            one: variable(question.scope.adopt(latex(one), kind="integer"))
            for one in find("call", *plain.terms)
            if question.scope.sort(one.name) == "integer" and not one.loose
        }
        plain = plain.restated(premises=[one for one in plain.statement.premises if one.op != "all"]).mapped(
            lambda term: replaced(term, values)
        )

        def is_whole(term: Term) -> bool:
            return all(question.scope.sort(name) == "integer" for name in term.free) and not find(
                "call", term
            )

        new = plain.statement
        if is_whole(new.goal):
            found = _by_rules(
                plain.restated(None, filter(is_whole, new.premises), filter(is_whole, new.conditions)), bench
            )
            return relying_on(found, "whole_numbers") if found else verdict
    return verdict


THEORY = Theory(
    fact=notation.fact, notation=[("\\gcd", notation.common), ("\\lcm", notation.common)], examine=_examine
)
