"""Before a link is called false: could the fault lie in how it was read, or in what its line leaves out?

An excuse only ever turns `refuted` into `unchecked`.
"""

from __future__ import annotations

import re
from dataclasses import replace

import sympy

from alethic_helpers.checks import symbolic
from alethic_helpers.checks.asking import Asker
from alethic_helpers.checks.clock import OutOfTime, time_limit
from alethic_helpers.checks.library import Library
from alethic_helpers.checks.nodes import BINDERS, Applied, Relation, ordered, unknowns
from alethic_helpers.checks.premises import Premises
from alethic_helpers.checks.question import Question
from alethic_helpers.checks.scope import label_of, labels

_FOR_ALL = re.compile(r"for (all|every|any)|identically|任意|所有|恒成立", re.IGNORECASE)
_MAX_TRIED = 6
_SEARCH_SECONDS = 2


def excuse(key: str, question: Question, premises: Premises, asker: Asker) -> str:
    library = premises.library
    link, step = library.links[key], library.claims.steps[key]
    if step.whole_display and (link.role == "condition" or (link.role == "antecedent" and not step.premises)):
        return "it reads as a condition, not as a claim; give it a line of its own"
    for statement in question.statements:
        reasons = [library.claims.steps[k].reason for k in statement.keys if k in library.claims.steps]
        if any(map(_FOR_ALL.search, reasons)) and not library.read(statement.link).notes.general:
            return "a premise is said to hold for all values, but only a function's declared arguments do"
    readings = [library.read(one) for one in (question.goal, *(s.link for s in question.statements))]
    ambiguity = next((reading.notes.ambiguity for reading in readings if reading.notes.ambiguity), "")
    if ambiguity and asker.holds(replace(question, second_reading=True)):
        return f"it depends on {ambiguity}; write it so that it has one reading"
    names = set().union(*(labels(reading.content) for reading in readings))
    for name, component in sorted(twin for reading in readings for twin in reading.notes.twins):
        tied = any(
            name in (own := labels(r.content)) and any(o[:-1] == component[:-1] for o in own)
            for r in readings[1:]
        )
        if component in names and not tied:
            return f"{name} is declared apart from the vector of that name, and no premise ties them"
    has_values = any(library.scope.by_label[name].value for name in names & library.scope.by_label.keys())
    if (question.statements or has_values) and asker.holds(replace(question, is_generous=True)):
        return "it holds only if its premises or declared values are taken more widely than they are stated"
    if constant := _absorbing_constant(question, library):
        return f"the constant of integration {constant} may have taken a new value; if so, rename it"
    if step.rule == "identity" or step.solves:
        return ""
    head = readings[0].relations[0].left
    is_name = isinstance(head, Applied) or (head in unknowns(head) and library.scope.value(head) is None)
    if (
        is_name
        and step.premises
        and not any(label_of(head) in labels(reading.content) for reading in readings[1:])
    ):
        return f"none of its premises mentions {label_of(head).strip()}"
    symbols = unknowns(readings[0].content)
    fresh = {s.name for s in symbols} - library.labels_in(s.link for s in question.statements)
    if step.premises and len(fresh) == 1 and _is_a_multiple(readings[0].relations[0], min(fresh)):
        return f"it may hold for some whole number {min(fresh).strip()}; if so, mark it `define`"
    try:
        with time_limit(_SEARCH_SECONDS):
            return _unnamed_premise(key, question, names, premises, asker)
    except OutOfTime as error:
        if error.is_outer():
            raise
    return ""


def _is_a_multiple(goal: Relation, name: str) -> bool:
    """As in `n = 2k + 1`, which brings in k."""
    symbols = unknowns(goal.both)
    if goal.sign != "=" or goal.both.has(Applied, *BINDERS) or not all(s.is_integer for s in symbols):
        return False
    counter = next(symbol for symbol in symbols if symbol.name == name)
    return bool(len(symbols) > 1 and not goal.left.has(counter) and goal.right.is_polynomial(counter))


def _absorbing_constant(question: Question, library: Library) -> str:
    """A constant of integration that stands for two values, as where both sides add it and differ by a constant."""
    goal = library.read(question.goal).relations[0]
    for law in (relation for s in question.statements for relation in library.read(s.link).relations):
        # From ln y = kt + C, it is usual to write y = C e^{kt}.
        if law.left.has(sympy.log) and goal.right.is_Mul and goal.right.has(sympy.exp):
            for constant in ordered(set(sympy.Add.make_args(law.right)) & set(goal.right.args)):
                if constant.is_Symbol and constant.name[0] in "Cc":
                    return str(constant.name.strip())
    shared = set(sympy.Add.make_args(goal.left)) & set(sympy.Add.make_args(goal.right))
    for constant in ordered(term for term in shared if term in unknowns(term)):
        for link in library.links.values():
            reading = library.readable(link) if link.display <= question.goal.display else None
            # Such a link is read by its derivative, from which the constant has dropped out.
            if (
                reading
                and reading.notes.indefinite
                and constant.name in reading.names - labels(reading.content)
            ):
                variable = ordered(reading.notes.indefinite)[0]
                if symbolic.is_zero(goal.gap.diff(variable)):
                    return str(constant.name.strip())
    return ""


def _unnamed_premise(key: str, question: Question, names: set[str], premises: Premises, asker: Asker) -> str:
    library, display = premises.library, premises.library.links[key].display
    used = {other for statement in question.statements for other in statement.keys}
    earlier = [str(index) for index in range(int(key) - 1, max(-1, int(key) - 60), -1)]
    candidates = []
    for other in (*filter(premises.is_usable, earlier), *library.claims.lets):
        outcome = premises.outcomes.get(other)
        readings = [library.readable(link) for link in library.links_of(other, display)]
        if other in used or (outcome and outcome.holds and set(outcome.premises) <= used):
            continue  # it adds nothing
        if all(
            reading and labels(reading.content) and labels(reading.content) <= names for reading in readings
        ):
            candidates.append(other)
    groups = [[other] for other in candidates[:_MAX_TRIED]]
    for group in groups + [candidates[: 2 * _MAX_TRIED]] * (len(candidates) > 1):
        more = premises.statements(group, display)
        if asker.holds(replace(question, statements=(*question.statements, *more))):
            named = ", ".join(
                library.links[k].label if k in library.links else k.removeprefix("let ") for k in group
            )
            return f"it follows only with {named}, which its line does not name"
    return ""
