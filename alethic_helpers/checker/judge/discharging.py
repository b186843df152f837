"""Steps that use what was shown under a supposition after that has ended: cases, contradiction and lemmas."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

from alethic_helpers.checker.findings import Refuted, Unchecked, holds
from alethic_helpers.checker.judge import generalising
from alethic_helpers.checker.judge.analysis import by_epsilon, by_monotony
from alethic_helpers.checker.judge.arguments import Argument, Case
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.following import from_basis, is_degenerate
from alethic_helpers.checker.judge.induction import by_induction
from alethic_helpers.checker.kernel.terms import Term, substitute, variable
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.meanings import parameters
from alethic_helpers.checker.theories.logic.existence import for_some
from alethic_helpers.checker.theories.lowering import formal
from alethic_helpers.checker.trees import conjuncts, domain, joined, names, negated


def discharge(key: str, asker: Asker) -> Answer:
    step = asker.library.claims.steps[key]
    try:
        argument = Argument(key, asker)
        is_conditional = argument.goal.op in ("implies", "iff")
        answer = _RULES[step.method or ("cases" if is_conditional else "lemma")](argument)
        # Cases on an angle leave out the figures in which it has no value.
        has_figure = not names(argument.goal).isdisjoint(argument.scope.kept.get("measures", ()))
        return plain if has_figure and is_degenerate(plain := from_basis(key, asker)) else answer
    except Unsure as error:
        # A gap in the argument says nothing of the claim, which may be false as well.
        named = [
            one
            for one in step.premises
            if not asker.scopes.closed(one, key) and not (one in asker.found and asker.found[one].holds)
        ]
        plain = from_basis(key, asker, named)
        is_settled = isinstance(plain.verdict, Refuted) or (
            plain.holds and error.reason.code == "out_of_scope"
        )
        return plain if is_settled else replace(plain, verdict=Unchecked(error.reason))


def _label(case: Case, argument: Argument) -> str:
    return argument.library.label(min(case.suppositions, key=int))


def _covered(case: Case, argument: Argument) -> Term:
    """Where the case applies, for some values of the names that it brings in."""
    new = generalising.new_names(argument, case)
    declared = [*argument.declared(*case.supposed), *argument.declared_behind(case.keys)]
    limits = [one for one in declared if one.free & set(new)]
    whole = joined("and", dict.fromkeys([*case.supposed, *limits]))
    return (for_some(whole, new, argument.scope) if new else None) or whole


def _require_cases(argument: Argument) -> None:
    if not argument.cases:
        raise Unsure("no_supposition")


def _mirrored(argument: Argument) -> list[Case]:
    """Without loss of generality: each case holds with the names in any order, if the hypotheses do."""
    labels = sorted(argument.asker.dependence.labels(argument.step.swapped, argument.link.display))
    old, places = argument.question.statement, list(map(variable, labels))
    keys, steps = [key for one in argument.cases for key in one.keys], argument.library.claims.steps
    given = (
        one
        for one in argument.asker.scopes.sources(keys)
        if labels and one in steps and steps[one].rule == "given"
    )
    inside = [*argument.terms(given), *argument.declared_behind(keys)]
    known = Term(
        "and",
        *(
            one
            for one in (*old.premises, *old.conditions, *argument.declared(*places), *inside)
            if one.op != "all" and one.free & set(labels)
        ),
    )
    # A name that a formula gives is among the premises, and so is shown to stay. A function or a figure is not.
    loose = {
        name
        for name in generalising.moving(argument, labels)
        if name not in known.free or name in argument.scope.kept.get("measures", ())
    }
    said = names(
        argument.goal,
        *old.premises,
        *(term for one in argument.cases for term in (*one.supposed, *one.results)),
    )
    if labels and (
        loose & said
        or argument.question.lifted
        or any(one.op == "all" and parameters(one) & set(labels) for one in old.premises)
    ):
        raise Unsure("not_symmetric", names=", ".join(map(shown, labels)))
    swaps = [dict(zip(labels, order, strict=True)) for order in permutations(places)][1:]
    if len(set(map(argument.scope.sort, labels))) > 1 or not all(
        argument.shows(substitute(known, swap), ()) for swap in swaps
    ):
        raise Unsure("not_symmetric", names=", ".join(map(shown, labels)))
    return [
        replace(
            one,
            supposed=tuple(substitute(term, swap) for term in one.supposed),
            results=tuple(substitute(term, swap) for term in one.results),
        )
        for swap in swaps
        for one in argument.cases
    ]


def _by_cases(argument: Argument) -> Answer:
    _require_cases(argument)
    goal, cases = argument.goal, [*argument.cases, *_mirrored(argument)]
    if goal.op not in ("implies", "iff"):
        _cover(argument, cases, [], goal)
    else:
        first, second = goal.args
        used = _imply(argument, cases, first, second)
        if goal.op == "iff":
            _imply(argument, [one for one in cases if one not in used], second, first)
    return argument.certified(argument.concluded("cases"), cases)


def _settles(argument: Argument, case: Case, known: list[Term], goal: Term) -> bool:
    facts = [*known, *case.supposed, *case.results]
    return argument.shows(goal, facts) or argument.is_absurd(facts)


def _cover(argument: Argument, cases: list[Case], known: list[Term], goal: Term) -> None:
    covered = [_covered(one, argument) for one in cases]
    # Where a case has no value, it covers nothing. A trial would pass over such a point.
    defined = [
        joined("and", [need for part in conjuncts(one) for need in domain(part, True) or [part]])
        for one in covered
    ]
    verdict = argument.asked(joined("or", defined), known)
    if defined != covered and holds(verdict):
        verdict = argument.asked(joined("or", covered), known)
    if isinstance(verdict, Refuted):
        point = ", ".join(f"{name} = {value}" for name, value in verdict.witness.point)
        raise Unsure("missing_case", point=point)
    if not holds(verdict):
        raise Unsure("cases_unclear")
    for case in cases:
        if not _settles(argument, case, known, goal):
            raise Unsure("case_falls_short", label=_label(case, argument), goal=latex(goal))


def _imply(argument: Argument, cases: list[Case], given: Term, wanted: Term) -> list[Case]:
    """Returns the cases that it took. One that supposes what is given, or denies what is wanted, comes first."""
    known, denial = conjuncts(given), conjuncts(negated(wanted))
    for case in sorted(cases, key=lambda one: not {*known, *denial} & set(one.supposed)):
        covered = _covered(case, argument)
        if argument.shows(covered, known) and _settles(argument, case, known, wanted):
            return [case]
        if argument.shows(covered, denial) and argument.is_absurd([*known, *case.supposed, *case.results]):
            return [case]
    fitting = [
        one
        for one in cases
        if not argument.is_absurd([*known, *one.supposed]) and _settles(argument, one, known, wanted)
    ]
    if not fitting:
        raise Unsure("missing_direction", given=latex(given), wanted=latex(wanted))
    _cover(argument, fitting, known, wanted)
    return fitting


def _by_contradiction(argument: Argument) -> Answer:
    _require_cases(argument)
    goal = argument.goal
    denial = (
        [*conjuncts(goal.args[0]), *conjuncts(negated(goal.args[1]))]
        if goal.op == "implies"
        else conjuncts(negated(goal))
    )
    # The two facts that clash may stand at different depths of one supposition.
    cases = argument.cases
    if all(one.suppositions <= max((one.suppositions for one in cases), key=len) for one in cases):
        cases = [
            argument.case(
                frozenset().union(*(one.suppositions for one in cases)),
                [key for one in cases for key in one.keys],
            )
        ]
    for case in cases:
        if not argument.is_absurd([*case.supposed, *argument.terms(argument.named), *case.results]):
            raise Unsure("no_contradiction", label=_label(case, argument))
    covered = joined("or", (_covered(one, argument) for one in cases))
    if not argument.shows(covered, denial):
        raise Unsure("not_the_denial", label=_label(cases[0], argument))
    lowest_terms = ["lowest_terms"] * any(one.name == "rational" for one in conjuncts(covered))
    return argument.certified(argument.concluded("contradiction", *lowest_terms), cases)


def _by_lemma(argument: Argument) -> Answer:
    """What was shown under a supposition holds wherever that does, also for other values of its variables."""
    _require_cases(argument)
    values, results = dict(argument.request.instead), list[Term]()
    if not all(
        argument.scope.sort(name) != "integer" or formal(argument.question).is_integer(value)
        for name, value in values.items()
    ) or not all(map(argument.scope.is_real, values.values())):
        raise Unsure("unreadable_with")
    if not argument.shows(
        Term("and", *(one for value in values.values() for one in domain(value, True))), ()
    ):
        raise Unsure("unreadable_with")
    for case in argument.cases:
        needs = generalising.needs(argument, case, set(values)) if values else case.supposed
        moving = generalising.moving(argument, values)
        if moving & names(*needs) or not argument.shows(substitute(Term("and", *needs), values), ()):
            line = argument.library.claims.steps[min(case.suppositions, key=int)].until
            raise Unsure(
                "out_of_scope",
                label=argument.library.label(case.keys[0]),
                supposed=_label(case, argument),
                line=line,
            )
        results += [substitute(one, values) for one in case.results if moving.isdisjoint(names(one))]
    if not argument.shows(argument.goal, results):
        raise Unsure("case_falls_short", label=_label(argument.cases[0], argument), goal=latex(argument.goal))
    return argument.concluded("lemma")


_RULES = {
    "cases": _by_cases,
    "contradiction": _by_contradiction,
    "lemma": _by_lemma,
    "induction": by_induction,
    "epsilon": by_epsilon,
    "monotone": by_monotony,
}
