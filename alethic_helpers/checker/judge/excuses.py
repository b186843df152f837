"""Before a link is called false: could the fault lie in how it was read, or in what its line leaves out?

An excuse only ever turns `refuted` into `unchecked`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

from alethic_helpers.checker.findings import Approach, Refuted, Unchecked
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.deciding import is_possible
from alethic_helpers.checker.judge.omissions import omitted, withheld
from alethic_helpers.checker.kernel.terms import HALF, PI, ZERO, Term, gap, variable
from alethic_helpers.checker.latex import latex, shown
from alethic_helpers.checker.reasons import Reason, reason
from alethic_helpers.checker.report import Counterexample
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.layout import is_case
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.slopes import slope
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.syntax.usage import head_of
from alethic_helpers.checker.trees import find, is_name, names, relations, same, summands

_LOOSE_ENDS = (
    "range_of_premise",
    "function_at_several_points",
    "function_under_integral",
    "one_of_many",
    "function_everywhere",
)


@dataclass(frozen=True)
class _Case:
    key: str
    request: Request
    question: Question
    witness: Counterexample
    asker: Asker

    def holds_with(self, **changes: object) -> bool:
        return self.asker.ask(replace(self.request, **changes)).is_plausible  # type: ignore[arg-type]


def excused(key: str, answer: Answer, asker: Asker, looks_back: bool = True) -> Answer:
    if not isinstance(answer.verdict, Refuted) or not answer.question:
        return answer
    if answer.question.doubt:
        return replace(answer, verdict=Unchecked(answer.question.doubt, True))
    case = _Case(
        key, replace(answer.request, is_hurried=True), answer.question, answer.verdict.witness, asker
    )
    why = next(
        filter(None, (excuse(case) for excuse in _EXCUSES if looks_back or excuse is not _omission)), None
    )
    return replace(answer, verdict=Unchecked(why, True)) if why else answer


def _is_a_condition(case: _Case) -> Reason | None:
    link, step = case.asker.library.links[case.key], case.asker.library.claims.steps[case.key]
    is_hypothesis = link.role == "condition" or (link.role == "antecedent" and not step.premises)
    if any("for some" in latex for latex in case.asker.library.displays[link.display - 1].conditions):
        return reason("for_some_value")
    return reason("reads_as_condition", label=link.label) if step.whole_display and is_hypothesis else None


def _is_one_of_several(case: _Case) -> Reason | None:
    """`x = 2, x = 3` lists roots. In `x = 2 \\Rightarrow y = 4`, the first link picks a case."""
    library, link = case.asker.library, case.asker.library.links[case.key]
    others = [one for one in library.displays[link.display - 1].links if one.chain != link.chain]
    rivals = tuple(one for one in others if one.left == link.left and not one.role)
    if rivals and case.holds_with(
        goal=replace(link, others=rivals),
        cited=tuple(one for one in case.request.cited if one.link not in rivals),
    ):
        return reason("listed_cases")
    statement = case.question.statement
    if (
        any(one.chain > link.chain and one.left != link.left and one.role != "condition" for one in others)
        and is_case(link)
        and not link.others
    ):
        asked = case.question.restated(premises=[*statement.premises, statement.goal]).mapped(in_si)
        is_plain = (
            not find(("approx", "ll", "to"), *asked.terms) and "operator" not in statement.variables.values()
        )
        if (
            is_plain
            and library.claims.steps[case.key].whole_display
            and names(statement.goal)
            and is_possible(asked)
        ):
            return reason("reads_as_condition", label=link.label)
    return None


def _first_order(case: _Case) -> Reason | None:
    """People drop the square of a dx or a \\delta x, and still write `=`."""
    for name in (
        sorted(case.question.statement.goal.free) if not case.question.scope.active(["system"]) else ()
    ):
        if re.fullmatch(r"(d|\\delta) ?(\w|\\\w+)(_.+)?", name) and not name.startswith(("d_", "\\delta_")):
            is_met = not case.request.approach and case.holds_with(approach=Approach("series", name, ZERO, 0))
            return reason("first_order", name=name) if is_met else None
    return None


def _second_reading(case: _Case) -> Reason | None:
    links = (case.request.goal, *(cited.link for cited in case.request.cited))
    choices = {
        one: is_remote
        for link in links
        for one, is_remote in case.asker.library.read(link).notes.choices.items()
    }
    likely = sorted(choices, key=choices.__getitem__)[:7]
    for turned in dict.fromkeys([*combinations(likely, 1), *combinations(likely[:4], 2), tuple(likely)]):
        if turned and case.holds_with(turned=frozenset(turned)):
            return reason("two_readings", what=turned[0][0])
    return None


def _unreadable_definition(case: _Case) -> Reason | None:
    library = case.asker.library
    own = library.read(case.request.goal).names - library.names_in(cited.link for cited in case.request.cited)
    for key, step in library.claims.steps.items():
        link = library.links[key]
        if step.rule == "define" and link.display <= case.request.goal.display:
            head = head_of(link, library.scope)
            if head in own and not library.readable(link):
                return reason("definition_unreadable", name=head, label=link.label)
            if head and any(rival in own for rival in library.scope.rivals(head)):
                return reason("two_declarations", name=head)
    return None


def _taken_more_widely(case: _Case) -> Reason | None:
    lifted = sorted(case.question.lifted)
    if (
        case.request.goal.is_inline
        and not lifted
        and not find("call", case.question.statement.goal)
        and not any(map(case.question.scope.value, case.question.statement.variables))
    ):
        return None
    for steady in dict.fromkeys([*combinations(lifted[:4], 1), tuple(lifted)]):
        if steady and any(
            case.holds_with(steady=frozenset(steady), is_generous=flag) for flag in (False, True)
        ):
            return reason("needs_constant", names=", ".join(map(shown, steady)))
    wider = case.asker.ask(replace(case.request, is_generous=True))
    is_other = wider.question and wider.question.statement != case.question.statement
    is_everywhere = any(one.loose for one in find("call", case.question.statement.goal))
    codes = (*_LOOSE_ENDS, *["general_inequality"] * is_everywhere)
    is_open = is_other and isinstance(wider.verdict, Unchecked) and wider.verdict.reason.code in codes
    return reason("taken_widely") if wider.is_plausible or is_open else None


def _principal_angle(case: _Case) -> Reason | None:
    """From tan x = m, people go to x = arctan m, and mean an angle in its usual range."""
    statement = case.question.statement
    bounded = {name for one in statement.conditions if find("pi", one) for name in one.free}
    angles = dict.fromkeys(
        one.args[0] for one in find(("sin", "cos", "tan"), *statement.premises) if not one.loose
    )
    for angle in angles if find(("asin", "acos", "atan"), statement.goal) else ():
        if angle.free.isdisjoint(bounded) and case.holds_with(
            conditions=(*case.request.conditions, Term("lt", ZERO, angle), Term("lt", angle, HALF * PI))
        ):
            return reason("principal_angle", name=latex(angle))
    return None


def _for_all_values(case: _Case) -> Reason | None:
    """As in matching coefficients. A factor that is cancelled although it may be zero is no such case."""
    statement, values = case.question.statement, dict(case.witness.point)
    if case.request.goal.is_inline and statement.goal.op != "eq":
        return None
    library = case.asker.library
    named = library.claims.steps[case.key].premises
    stated = library.names_in(
        cited.link
        for cited in case.request.cited
        if cited.keys[0] in named and cited.link.display != case.request.goal.display
    )
    named_places = [  # as the L of y(L) = 0
        one
        for cited in case.request.cited
        for one in library.read(cited.link).written
        if not library.read(cited.link).notes.general
    ]
    idle = [
        name
        for name in sorted((stated & statement.variables.keys()) - statement.goal.free)
        if statement.variables[name] == "real"
        and values.get(shown(name), "0") != "0"
        and not case.question.scope.value(name)
        and not any(variable(name) in call.args for call in find("call", *named_places))
    ]
    idle = [
        name
        for name in idle
        if sum(name in one.free for one in statement.premises) == 1 and not _is_solved_for(name, case)
    ]
    for name in idle[:3]:
        answer = case.asker.ask(replace(case.request, general=frozenset([name])))
        if answer.is_plausible or (
            isinstance(answer.verdict, Unchecked) and answer.verdict.reason.code == "general_inequality"
        ):
            return reason("needs_for_all", name=name)
    return None


def _is_solved_for(name: str, case: _Case) -> bool:
    return any(
        name in one.free and any(side.op == "var" and one.op == "eq" for side in one.args[:1])
        for one in case.question.statement.premises
    )


def _new_constant(case: _Case) -> Reason | None:
    """A constant of integration may stand for two values, as in going from ln y = kt + C to y = C e^{kt}."""
    goal, library = relations(case.question.statement.goal)[0], case.asker.library
    if goal.op != "eq":
        return None
    left, right = goal.args
    for law in (
        one for premise in case.question.statement.premises for one in relations(premise) if one.op == "eq"
    ):
        if find("ln", law.args[0]) and right.op == "mul" and find("exp", right):
            for constant in (one for one in summands(law.args[1]) if one.op == "var" and one in right.args):
                return reason("new_constant", name=constant.name)
    for constant in (one for one in summands(left) if one.op == "var" and one in summands(right)):
        for link in library.links.values():
            reading = library.readable(link) if link.display <= case.request.goal.display else None
            variables = reading.notes.indefinite if reading and constant.name in reading.names else ()
            if any(same(slope(gap(goal), variable(name)), ZERO) for name in variables):
                return reason("new_constant", name=constant.name)
    return None


def _new_name(case: _Case) -> Reason | None:
    step, statement, scope = (
        case.asker.library.claims.steps[case.key],
        case.question.statement,
        case.question.scope,
    )
    goal = case.asker.library.read(case.request.goal).written[0]
    library, link = case.asker.library, case.request.goal
    taken = case.asker.dependence.labels(step.chosen, link.display) - set(case.request.chosen)
    if taken and link.is_inline:  # it may say more of a value that the link before it chose
        return reason("not_new", name=min(taken))
    if (
        step.method
        or step.chosen
        or link.operands
        or not names(goal).isdisjoint(scope.kept.get("measures", ()))
    ):
        return None  # the argument or the construction speaks of it
    if (
        step.is_open
        and goal.op == "eq"
        and (head := goal.args[0]).op == "var"
        and head.name not in goal.args[1].free
    ):
        earlier = library.names_in(library.links[str(at)] for at in range(int(case.key)))
        if head.name not in earlier | names(
            *statement.premises
        ):  # a range of lines may have taken in "let t = ..."
            return reason("not_mentioned", name=head.name)
    if (
        not (step.premises or (step.is_open and statement.premises))
        or step.solves
        or goal.op not in ("eq", "approx")
    ):
        return None
    fresh, head = names(goal) - names(*statement.premises), goal.args[0]
    if is_name(head) and head.name in fresh and not scope.value(head.name):
        return omitted(case.key, case.request, case.asker) or reason("not_mentioned", name=head.name)
    is_whole = all(scope.sort(name) == "integer" for name in names(goal)) and not find(
        ("call", "sum", "prod"), goal
    )
    is_periodic = find(("sin", "cos", "tan", "i"), *statement.premises) and find("pi", goal)
    if (
        len(fresh) == 1
        and scope.sort(min(fresh)) == "integer"
        and (is_whole or is_periodic)
        and len(goal.free) > 1
        and fresh.isdisjoint(head.free)
    ):
        return reason("for_some", name=min(fresh))  # as the k of n = 2k + 1
    return None


def _omission(case: _Case) -> Reason | None:
    return omitted(case.key, case.request, case.asker) if names(case.question.statement.goal) else None


def _withheld(case: _Case) -> Reason | None:
    return withheld(case.key, case.request, case.asker)


_EXCUSES: tuple[Callable[[_Case], Reason | None], ...] = (
    _is_a_condition,
    _is_one_of_several,
    _unreadable_definition,
    _withheld,
    _new_constant,
    _second_reading,
    _new_name,
    _principal_angle,
    _first_order,
    _omission,
    _taken_more_widely,
    _for_all_values,
)
