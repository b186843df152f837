"""An `identity`, or a step `from` others. It is tried with what it names, and then with what it need not name."""

from __future__ import annotations

from dataclasses import replace

from alethic_helpers.checker.findings import Approach, Refuted, Unchecked, holds
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.deciding import decide, is_possible
from alethic_helpers.checker.judge.excuses import excused
from alethic_helpers.checker.kernel.terms import BINDERS, TRUE
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.approaches import approach_of
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.premises import Cited
from alethic_helpers.checker.syntax.units import in_si
from alethic_helpers.checker.trees import as_equations, find, names, negated

_NO_POINT = ("no_point", "undefined_everywhere", "degenerate")


def consequence(key: str, asker: Asker) -> Answer:
    library, premises = asker.library, asker.premises
    link, step = library.links[key], library.claims.steps[key]
    where, fault = asker.conditions(step.where, link.display)
    if fault:
        raise Unsure(fault)
    beside, fault = asker.conditions(
        (*side_conditions(library, link), *premises.hypotheses(key)), link.display
    )

    def request(keys: list[str], with_definitions: bool) -> Request:
        nonlocal fault
        cited, unreadable = asker.usable(keys, link)
        if with_definitions:
            defining = premises.definitions(key, [link, *(one.link for one in cited)])
            cited, unreadable = asker.usable([*keys, *defining], link)
        fault = fault or unreadable
        return Request(
            library.with_alternatives(link),
            cited,
            where,
            approach_of(library, key) or _regime(key, cited, asker),
            chosen=new_constants(key, asker),
            small=tuple(sorted(asker.dependence.labels(step.small, link.display))),
            instead=asker.instead(key),
        )

    named, is_arithmetic = list(step.premises), not library.read(link).names
    widest = request([*named, *premises.earlier_links(key), *asker.scopes.active(key)], True)
    ladder = [request(named, False), request(named, True)]
    ladder += [replace(one, conditions=where + beside) for one in (ladder[1], widest)]
    if ladder[1].cited and find(BINDERS, library.read(link).claim):
        try:
            asker.builder.build(ladder[1])
        except Unsure as error:
            if error.reason.code == "tied":  # fewer premises would only hide that
                raise
    if ladder[0].cited and (
        is_arithmetic or not link.first_in_chain
    ):  # it may only work out the side before it
        alone = asker.ask(replace(ladder[0], cited=(), is_hurried=True))
        if alone.holds and alone.question and not alone.question.needed and not link.role:
            return checked(alone, alone.request, asker)
    answers: list[Answer] = []
    for rung in dict.fromkeys(ladder):
        answers.append(answer := asker.ask(rung))
        if answer.holds:
            return checked(answer, ladder[1], asker)
        if isinstance(answer.verdict, Refuted) and is_arithmetic:
            break  # no premise can mend wrong arithmetic
    last = answers[-1]
    if isinstance(last.verdict, Unchecked) and (other := _another_way(key, answers, asker)):
        return other
    refuted = next((one for one in reversed(answers) if isinstance(one.verdict, Refuted)), None)
    is_plain = step.rule == "identity" and not step.whole_display and not beside
    if (
        refuted
        and refuted is not last
        and not is_plain
        and not _adds_nothing(last.request, refuted.request, asker)
        and not _denies_its_premises(key, refuted, asker)
    ):
        refuted = None
    if fault and not (refuted and is_arithmetic):
        return replace(last, verdict=Unchecked(fault))
    return excused(key, refuted, asker) if refuted else last


def _denies_its_premises(key: str, refuted: Answer, asker: Asker) -> bool:
    """Under a supposition that no point meets, an equation is still wrong if the equations that it names rule it out."""
    question = refuted.question
    return bool(
        question
        and asker.scopes.active(key)
        and asker.library.claims.steps[key].premises
        and question.statement.goal.op == "eq"
        and names(question.statement.goal)
        and holds(decide(question.with_goal(negated(question.statement.goal))))
    )


def new_constants(key: str, asker: Asker) -> tuple[str, ...]:
    """A constant may be chosen only where it first appears."""
    step = asker.library.claims.steps[key]
    labels = asker.dependence.labels(step.chosen, asker.library.links[key].display)
    taken = labels & asker.scopes.meanings.taken(key) if labels else set()
    if taken and not step.whole_display:
        raise Unsure("not_new", name=min(taken))
    return tuple(sorted(labels - taken))


def _regime(key: str, cited: tuple[Cited, ...], asker: Asker) -> Approach | None:
    """An approximate step that rests on an expansion, and has its variable, is taken at the same point."""
    claim = asker.library.read(asker.library.links[key]).claim
    regimes = [
        regime for one in cited if (regime := asker.builder.regime(one)) and regime.variable in claim.free
    ]
    return (
        replace(regimes[0], kind="series") if regimes and find(("approx", "order", "dots"), claim) else None
    )


def checked(answer: Answer, with_definitions: Request, asker: Asker) -> Answer:
    """It holds as a statement. It must also mean something, given what its symbols are defined as."""
    question, request = answer.question, answer.request
    assert question
    if question.needed and set(with_definitions.cited) - set(request.cited):
        wider = asker.builder.build(replace(with_definitions, conditions=request.conditions)).mapped(in_si)
        bare = wider.restated(
            TRUE, conditions=(one for one in wider.statement.conditions if one not in wider.needed)
        )
        is_plain = (
            not find(("approx", "ll", "order", "dots"), *bare.terms)
            and "operator" not in wider.statement.variables.values()
        )
        if is_plain and not is_possible(wider) and is_possible(bare):
            return replace(answer, verdict=Unchecked(reason("undefined_everywhere"), True))
    if not request.goal.others:
        # A plus-or-minus says that both signs can occur.
        goal = question.statement.goal
        each = (
            [holds(decide(replace(question.with_goal(one), is_hurried=True))) for one in goal.args]
            if goal.op == "or"
            else []
        )
        return replace(answer, verdict=Unchecked(reason("one_sign"), True)) if len(set(each)) > 1 else answer
    alone = asker.ask(replace(request, goal=asker.library.links[asker.library.key_of(request.goal)]))
    if alone.holds or not alone.question:
        return alone
    # People write "or" for "that is": this alternative must be a real possibility, and no other the whole truth.
    case = alone.question.mapped(in_si)
    is_open = is_possible(
        case.restated(premises=[*map(as_equations, (*case.statement.premises, case.statement.goal))])
    )
    if not is_open or any(asker.ask(replace(request, goal=other)).holds for other in request.goal.others):
        return replace(answer, verdict=Unchecked(reason("excluded_alternative"), True))
    return answer


def _another_way(key: str, answers: list[Answer], asker: Asker) -> Answer | None:
    """With no premises, or with those that its premises came from, where the named ones are too hard to solve."""
    first, step = answers[0], asker.library.claims.steps[key]
    has_no_point = any(
        isinstance(one.verdict, Unchecked) and one.verdict.reason.code in _NO_POINT for one in answers
    )
    if first.request.cited:
        alone = asker.ask(replace(first.request, cited=()))
        if alone.holds and alone.question and not (has_no_point and alone.question.needed):
            return checked(alone, alone.request, asker)
        if (
            isinstance(alone.verdict, Refuted)
            and not asker.library.read(first.request.goal).names
            and not has_no_point
        ):
            return excused(key, alone, asker)
    earlier = asker.premises.ancestors(step.premises)
    if len(earlier) > len(step.premises):
        cited = asker.usable(earlier, first.request.goal)[0]
        defining = asker.premises.definitions(key, [first.request.goal, *(one.link for one in cited)])
        wider = asker.ask(
            replace(first.request, cited=asker.usable([*earlier, *defining], first.request.goal)[0])
        )
        if wider.holds:
            return checked(wider, wider.request, asker)
        if isinstance(wider.verdict, Refuted) and not asker.usable(earlier, first.request.goal)[1]:
            return excused(key, wider, asker)
    return None


def _adds_nothing(larger: Request, smaller: Request, asker: Asker) -> bool:
    """Whether each further premise follows from the others, only gives a name to something, or is about other things."""
    library, known = asker.library, {key for one in smaller.cited for key in one.keys}
    present = library.names_in([smaller.goal, *(one.link for one in smaller.cited)])
    extra = [one for one in larger.cited if not known.issuperset(one.keys)]
    for cited in extra:
        finding, reading = asker.found.get(cited.keys[0]), library.read(cited.link)
        is_implied = finding and finding.holds and known.issuperset(finding.premises)
        is_new = reading.claim.op in ("eq", "and") and reading.names - present - library.names_in(
            o.link for o in extra if o is not cited
        )
        if not (is_implied or is_new or present.isdisjoint(library.names_in([cited.link]))):
            return False
    return larger.conditions == smaller.conditions
