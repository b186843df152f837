"""`solves`: the result is put into the equations that it should make true."""

from __future__ import annotations

import re
from dataclasses import replace

from alethic_helpers.checker.findings import Proved, Refuted, Tested, Unchecked
from alethic_helpers.checker.judge.asking import Answer, Asker
from alethic_helpers.checker.judge.deciding import is_possible
from alethic_helpers.checker.judge.excuses import excused
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.statements.building import Request
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.statements.premises import Cited
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.trees import is_name
from alethic_helpers.notation.links import RawLink

Aliases = tuple[tuple[str, str], ...]


def solution(key: str, asker: Asker) -> Answer:
    library = asker.library
    link, step = library.links[key], library.claims.steps[key]
    targets, fault = asker.usable(step.solves, link)
    where, unreadable = asker.conditions(step.where, link.display)
    if fault := fault or unreadable:
        raise Unsure(fault)
    targets = tuple(one for one in targets if one.link.role != "condition") or targets
    wanted = library.names_in(one.link for one in targets)
    peers = _peers(key, wanted, library)
    named = [other for other in step.premises if other not in step.solves]
    links = [one.link for one in (*targets, *peers, *asker.usable(named, link)[0])]
    defining = asker.premises.definitions(key, links, step.solves)
    cited, fault = asker.usable([*named, *defining], link)
    mentioned = wanted | library.names_in(one.link for one in cited if one.keys[0] in named)
    choices, heads = (
        _aliases(link, [peer.link for peer in peers], wanted, mentioned, library),
        set(_heads(link, library)),
    )
    if heads and not any(choices) and heads.isdisjoint(wanted | library.names_in(one.link for one in cited)):
        raise Unsure("solves_nothing")
    answers = []
    for aliases in choices:
        for target in targets:
            limits = tuple(asker.builder.limits(target))
            answer = asker.ask(Request(target.link, (*peers, *cited), where + limits, aliases=aliases))
            if isinstance(answer.verdict, Refuted):
                witness = replace(answer.verdict.witness, of=target.link.label or "a premise stated in prose")
                answer = replace(answer, verdict=Unchecked(fault) if fault else Refuted(witness))
                return excused(key, answer, asker)
            if answer.holds and answer.question and not _allows_each_value(answer.question):
                return replace(answer, verdict=Unchecked(reason("excluded_alternative"), True))
            answers.append(answer)
    return next((one for one in answers if not one.holds), None) or _together(answers, asker)


def _allows_each_value(question: Question) -> bool:
    """A root at which the equation has no value is no solution, and the conditions would hide it."""
    premises = question.statement.premises
    return all(
        is_possible(question.restated(premises=[value if one is choice else one for one in premises]))
        for choice in premises
        if choice.op == "or"
        for value in choice.args
    )


def _together(answers: list[Answer], asker: Asker) -> Answer:
    """A link has one certificate, so its goals go into one statement."""
    first, *others = (one.request for one in answers)
    if not others:
        return answers[0]
    conditions = tuple(dict.fromkeys(one for request in (first, *others) for one in request.conditions))
    if all(isinstance(one.verdict, Proved) and one.request.aliases == first.aliases for one in answers):
        whole = asker.ask(replace(first, also=tuple(one.goal for one in others), conditions=conditions))
        if whole.holds and len({one.request.conditions for one in answers if one.request.conditions}) < 2:
            return whole
    return replace(answers[0], verdict=Tested(reason("each_equation")))


def _heads(link: RawLink, library: Library) -> list[str]:
    return [relation.args[0].name for relation in library.read(link).written if is_name(relation.args[0])]


def _unknown(link: RawLink, wanted: set[str], library: Library) -> str:
    """What a solution such as s_1 or x_p(t) stands for in the equations that it solves."""
    head = next(iter(_heads(link, library)), "")
    stem = re.split(r"[_^]", head)[0].strip()
    return head if head in wanted or stem not in wanted else stem


def _peers(key: str, wanted: set[str], library: Library) -> list[Cited]:
    """Links that solve the same equations are one solution together, unless they are rival values of one unknown."""
    link, steps = library.links[key], library.claims.steps
    found = {_unknown(link, wanted, library) or tuple(link.left): Cited(link, (key,))}
    rivals = [other for other, step in steps.items() if step.solves == steps[key].solves]
    for other in sorted(rivals, key=lambda other: abs(int(other) - int(key))):
        peer = library.links[other]
        is_near = steps[other].line == steps[key].line or abs(peer.display - link.display) <= 2
        if is_near and library.readable(peer):
            found.setdefault(_unknown(peer, wanted, library) or tuple(peer.left), Cited(peer, (other,)))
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
