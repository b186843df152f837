"""Steps that are checked backwards, by putting the result into the equations that it comes from."""

from __future__ import annotations

import re
from dataclasses import replace

import sympy

from alethic_helpers.checks.asking import Asker
from alethic_helpers.checks.excuses import excuse
from alethic_helpers.checks.library import Library
from alethic_helpers.checks.nodes import Applied, Expr, Relation, Unsure, exact, ordered, unknowns
from alethic_helpers.checks.outcome import Outcome, refuted, unchecked, weakest
from alethic_helpers.checks.premises import Premises
from alethic_helpers.checks.question import Question, Statement
from alethic_helpers.checks.readings import Reading
from alethic_helpers.checks.scope import label_of, labels
from alethic_helpers.notation.links import RawLink

Aliases = tuple[tuple[str, str], ...]


def check_solution(key: str, premises: Premises, asker: Asker) -> Outcome:
    library = premises.library
    link, step = library.links[key], library.claims.steps[key]
    targets = [target for other in step.solves for target in library.links_of(other, link.display)]
    targets = [target for target in targets if target.role != "condition"] or targets
    for target in targets:
        if not library.readable(target):
            raise Unsure(f"what it solves, {target.label or 'a let'}, cannot be read")
    wanted = library.labels_in(targets)
    peers = _peers(key, wanted, library)
    where = tuple((link.display, latex) for latex in step.where)
    named = [other for other in step.premises if other not in step.solves]
    gathered = premises.gathered(key, named, [*targets, *peers], step.solves) + premises.conditions(where)
    statements = [statement for statement in gathered if library.readable(statement.link)]
    mentioned = wanted | library.labels_in(s.link for s in statements if not s.defines)
    choices = _aliases(link, peers, wanted, mentioned, library)
    heads = set(_heads(link, library))
    is_placed = bool(
        any(choices) or not heads or heads & library.labels_in([*targets, *(s.link for s in statements)])
    )
    if not is_placed:
        raise Unsure("what it gives does not occur in what it solves")
    outcomes = []
    for aliases in choices:
        for target in targets:
            question = Question(
                target, (*map(Statement, peers), *statements), aliases=aliases, is_solution=True
            )
            outcomes.append(asker.ask(question)[0])
            if outcomes[-1].status == "refuted":
                reason = (
                    "it may need a premise that cannot be read" if len(statements) < len(gathered) else ""
                )
                return _failure(outcomes[-1], target, reason or excuse(key, question, premises, asker))
    outcome = weakest(outcomes)
    if not outcome.holds:
        return outcome
    outcome = replace(
        outcome, conditions=where, solves=True, detail="a solution, not shown to be the only one"
    )
    return premises.inherited(outcome, statements, also=step.solves)


def _failure(outcome: Outcome, target: RawLink, reason: str) -> Outcome:
    assert outcome.counterexample
    found = replace(outcome.counterexample, of=target.label or "a premise stated in prose")
    return unchecked(reason) if reason else refuted(found)


def _heads(link: RawLink, library: Library) -> list[str]:
    sides = [relation.left for relation in library.read(link).relations]
    return [label_of(side) for side in sides if isinstance(side, Applied) or side in unknowns(side)]


def _unknown(link: RawLink, wanted: set[str], library: Library) -> str:
    """What a solution such as s_1 or x_p(t) stands for in the equations that it solves."""
    head = next(iter(_heads(link, library)), "")
    stem = re.split(r"[_^]", head)[0].strip()
    return head if head in wanted or stem not in wanted else stem


def _peers(key: str, wanted: set[str], library: Library) -> list[RawLink]:
    """Links that solve the same equations are one solution together, unless they are rival values of one unknown."""
    link, steps = library.links[key], library.claims.steps
    found = {_unknown(link, wanted, library): link}
    for other in sorted(steps, key=lambda other: abs(int(other) - int(key))):
        peer = library.links[other]
        is_near = (
            peer.display == link.display
            or steps[other].line == steps[key].line
            or abs(peer.display - link.display) <= 2
        )
        if is_near and steps[other].solves == steps[key].solves and library.readable(peer):
            found.setdefault(_unknown(peer, wanted, library), peer)
    return list(found.values())


def _aliases(
    link: RawLink, peers: list[RawLink], wanted: set[str], mentioned: set[str], library: Library
) -> list[Aliases]:
    def pairs(one: RawLink) -> list[tuple[str, str]]:
        name = _unknown(one, wanted, library)
        return [
            (name, head)
            for head in dict.fromkeys(_heads(one, library))
            if head not in mentioned and name in wanted
        ]

    shared = [pair for peer in peers if peer is not link for pair in pairs(peer)[:1]]
    return [(own, *shared) for own in pairs(link)] or [tuple(shared)]


def check_by_uniqueness(
    key: str, statements: list[Statement], premises: Premises, asker: Asker
) -> Outcome | None:
    """For a formula that is said to follow from a differential equation or a recurrence, with start values.

    It does if it satisfies them all and they have only one solution. For a recurrence, that is induction.
    """
    library, link = premises.library, premises.library.links[key]
    reading = library.read(link)
    call = reading.relations[0].left
    is_explicit = (
        len(reading.relations) == 1 and reading.relations[0].sign == "=" and isinstance(call, Applied)
    )
    if (
        not is_explicit
        or len(call.args) != 1
        or any(call.orders)
        or call.args[0] not in reading.notes.general
    ):
        return None
    variable = call.args[0]
    if variable.is_integer:
        statements = premises.statements(
            premises.assumptions_behind(k for s in statements for k in s.keys), link.display
        )
        statements = [s for s in statements if s.origin != "supposed" and library.readable(s.link)]

    def calls(statement: Statement) -> set[Expr]:
        return {one for one in library.read(statement.link).content.atoms(Applied) if one.label == call.label}

    laws = [
        s for s in statements if any(one.has(variable) for one in calls(s)) and variable.name not in s.fixed
    ]
    starts = [s for s in statements if calls(s) and not any(one.has(variable) for one in calls(s))]
    others = tuple(s for s in statements if not calls(s))
    if (
        not laws
        or any(s.is_approximate for s in statements)
        or call.label in labels(reading.relations[0].right)
    ):
        return None
    new = labels(reading.content) - library.labels_in(s.link for s in statements) - {variable.name}
    for target in (*laws, *starts):
        # Start values may be what fixes the constants of the formula.
        fixing = tuple(starts) if new and target in laws else ()
        question = Question(target.link, (Statement(link), *others, *fixing))
        outcome = asker.ask(question)[0]
        if outcome.status == "refuted" and not new:
            return _failure(outcome, target.link, excuse(key, question, premises, asker))
        if not outcome.holds:
            return None
    equations = [s for s in starts if _is_one_equation(library.read(s.link))]
    points = {one for s in equations for one in calls(s)}
    if _determine([library.read(s.link).relations[0].gap for s in equations], points) and any(
        _is_one_equation(library.read(s.link))
        and _fixes(library.read(s.link).relations[0], calls(s), points)
        and _reaches(s, variable, calls(s), points, library)
        for s in laws
    ):
        how = "induction" if variable.is_integer else "the uniqueness of the solution"
        return premises.inherited(Outcome("tested", f"holds by {how}"), statements)
    if new and not starts:
        return premises.inherited(
            Outcome("tested", "a solution, not shown to be the only one", solves=True), statements
        )
    return None


def _is_one_equation(reading: Reading) -> bool:
    return len(reading.relations) == 1 and reading.relations[0].sign == "="


def _determine(gaps: list[Expr], starts: set[Expr]) -> bool:
    """Whether the equations leave one value for each start: y(0)^2 = 1 leaves two."""
    if not gaps or len(gaps) != len(starts):
        return False
    slopes = sympy.Matrix([[gap.diff(start) for start in ordered(starts)] for gap in gaps])
    return not slopes.has(*starts) and slopes.det().is_zero is False


def _reaches(law: Statement, variable: Expr, calls: set[Expr], starts: set[Expr], library: Library) -> bool:
    """Whether the law holds on one unbroken range, which begins no later than the start values."""
    place = min((start.args[0] for start in starts), key=lambda place: place if place.is_Integer else 0)
    if variable.is_integer:
        place -= min(call.args[0].as_coeff_Add()[0] for call in calls)
    for link in (*law.limits, *library.conditions_on(variable.name)):
        reading = library.readable(link)
        if not reading:
            return False
        for limit in (one for one in reading.relations if one.both.has(variable)):
            excess = exact(limit.gap).xreplace({variable: place})
            if variable.is_integer and limit.sign == "<":
                excess += sympy.S.Half
            is_range = limit.sign in ("<", "<=") and not limit.gap.diff(variable).has(variable)
            if is_range and excess.is_positive:
                return False
            if link in law.limits and not (is_range and excess.is_nonpositive):
                return False
    return True


def _fixes(law: Relation, calls: set[Expr], starts: set[Expr]) -> bool:
    """Whether the law gives its highest term as a smooth function of the lower ones, and those all have start values."""
    top = max(calls, key=lambda call: (call.orders, call.args[0].as_coeff_Add()[0]))
    variable = top.args[0].as_coeff_Add()[1]
    slope = law.gap.diff(top) if law.sign == "=" else top
    is_smooth = all(
        power.exp.is_positive and power.exp.is_integer
        for power in law.gap.atoms(type(top**2))
        if power.has(*calls)
    )
    if slope.has(*calls) or not is_smooth or slope == 0:
        return False
    if variable.is_integer:
        shifts = [call.args[0].as_coeff_Add()[0] for call in calls]
        indices = sorted(start.args[0] for start in starts if start.args[0].is_Integer)
        order = max(shifts) - min(shifts)
        return bool(
            order
            and slope.is_zero is False
            and len(indices) >= order
            and indices[order - 1] - indices[0] == order - 1
        )
    is_regular = not slope.has(variable) and not law.gap.as_numer_denom()[1].has(variable)
    orders = {start.orders[0] for start in starts}
    return bool(
        is_regular
        and top.orders[0]
        and len({s.args for s in starts}) == 1
        and orders >= set(range(top.orders[0]))
    )
