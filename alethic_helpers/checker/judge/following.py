"""`follows`: a step that names no premise, and may use all that is known at its place."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.findings import Refuted, Unchecked, holds, is_integrated
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.consequences import checked, new_constants
from alethic_helpers.checker.judge.deciding import decide
from alethic_helpers.checker.judge.excuses import excused
from alethic_helpers.checker.kernel.terms import Rejected, Term
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.statements.approaches import approach_of
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.ranges import Ranges
from alethic_helpers.checker.trees import joined, names

_RECENT, _MOST = 4, 10


def request_for(key: str, keys: list[str], asker: Asker) -> tuple[Request, Reason | None]:
    """From those links and the definitions of their names; and what is wrong with the first that cannot be read."""
    library = asker.library
    link, step = library.links[key], library.claims.steps[key]
    where, fault = asker.conditions(
        (*step.where, *side_conditions(library, link), *asker.premises.hypotheses(key)), link.display
    )
    if fault:
        raise Unsure(fault)
    defining = asker.premises.definitions(key, [link, *(one.link for one in asker.usable(keys, link)[0])])
    cited, fault = asker.usable([*keys, *defining], link)
    goal, chosen = library.with_alternatives(link), new_constants(key, asker)
    return Request(
        goal, cited, where, approach_of(library, key), chosen=chosen, instead=asker.instead(key)
    ), fault


def from_basis(key: str, asker: Asker, further: list[str] | None = None) -> Answer:
    """From the hypotheses and suppositions in force. They imply each sound step, so a witness for them is one for all."""
    library, scopes, link = asker.library, asker.scopes, asker.library.links[key]
    defined = library.names_in(one.link for one in request_for(key, further or [], asker)[0].cited)
    keys = scopes.hypotheses(key, defined | library.read(link).names)
    request, fault = request_for(key, [*keys, *(further or [])], asker)
    answer = asker.ask(request)
    if isinstance(answer.verdict, Refuted) and (
        others := [one for one in scopes.active(key) if one not in keys]
    ):
        # A supposition about other things may be absurd, and then "so 1 = 0" is right.
        defined |= library.names_in(library.links[one] for one in others) | library.read(link).names
        keys = scopes.hypotheses(key, defined)
        request, fault = request_for(key, [*keys, *(further or [])], asker)
        answer = asker.ask(request)
    if answer.holds:
        return checked(answer, request, asker)
    if fault and (library.read(link).names or not isinstance(answer.verdict, Refuted)):
        return replace(answer, verdict=Unchecked(fault))
    return excused(key, answer, asker, looks_back=False)


def is_degenerate(answer: Answer) -> bool:
    """It fails where two points coincide. An earlier step may have left that case out, and so cannot help."""
    return isinstance(answer.verdict, Unchecked) and answer.verdict.reason.code == "points_coincide"


def _are_met(key: str, keys: list[str], asker: Asker, own: Sequence[Term] = ()) -> bool:
    """Whether the conditions of those steps are known to hold. The author did not name them, and so accepts none."""
    library, scopes, link = asker.library, asker.scopes, asker.library.links[key]
    conditions = [*own, *(one for other in keys for one in asker.found[other].conditions)]
    if not conditions:
        return True
    basis = scopes.hypotheses(key, names(*conditions) | library.read(link).names)
    with suppress(Unsure, Rejected):
        question = asker.builder.build(request_for(key, basis, asker)[0])
        given = [one for one in question.statement.conditions if one not in own]
        goal = [one for one in dict.fromkeys(conditions) if one not in given]
        known = [*given, *Ranges(library, {}).declared(goal)]
        plain = replace(question, chosen=(), is_hurried=True, may_be_empty=True, real_only=())
        return not goal or holds(decide(plain.restated(joined("and", goal), None, known)))
    return False


def unless_missing(key: str, answer: Answer, asker: Asker) -> Answer:
    """A value that is chosen must exist, so what its formula needs cannot become a condition. A solution's range can."""
    chosen = answer.request.chosen
    if not (chosen and answer.question and answer.holds) or is_integrated(answer.verdict):
        return answer
    if _are_met(key, [], asker, [one for one in answer.question.needed if one.free.isdisjoint(chosen)]):
        return answer
    return replace(answer, verdict=Unchecked(reason("may_not_exist", label=asker.library.label(key))))


def following(key: str, asker: Asker) -> Answer:
    """The fewest premises are tried first, so that the chain shows what the step needs."""
    library, scopes, link = asker.library, asker.scopes, asker.library.links[key]
    own = library.read(link).names
    related = set(scopes.near(earlier := scopes.earlier(key), set(own), link.display))
    steps = [
        one
        for one in earlier
        if one in related
        and library.readable(library.links[one])
        and library.claims.steps[one].rule != "define"
    ]
    sound = [one for one in steps if asker.premises.is_usable(one)]
    for keys in ([], sound[:1], sound[:_RECENT]):
        request = request_for(key, keys, asker)[0]
        answer = asker.ask(replace(request, is_hurried=True))
        if answer.holds and _are_met(key, keys, asker):
            return checked(answer, request, asker)
        if is_degenerate(answer):
            break
    plain = from_basis(key, asker)
    if is_degenerate(plain):
        return plain
    is_refuted = isinstance(plain.verdict, Refuted)
    # A step that the machine could not check may be a theorem that it does not know.
    for keys in () if plain.holds else [steps[:_MOST]] if is_refuted else (sound[:_MOST], steps[:_MOST]):
        if is_refuted and not any(library.claims.steps[one].rule == "skip" for one in keys):
            break
        request = request_for(key, [*keys, *scopes.active(key)], asker)[0]
        if (answer := asker.ask(request)).holds and _are_met(key, keys, asker):
            return checked(answer, request, asker)
    return plain
