"""A case is shown for one value of its names. This says what it takes to carry it over to other values.

Induction, a limit's definition and a lemma all do that. Whatever was assumed, defined or declared of those names, or of
others that change with them, must then be shown again.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from alethic_helpers.checker.judge.arguments import Argument, Case
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.latex import shown
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.statements.meanings import parameters, reached
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.trees import conjuncts, names


def moving(argument: Argument, free: Iterable[str]) -> set[str]:
    """The other names that change when these do. A name that has been given a value cannot take another."""
    free = set(free)
    fixed = argument.asker.scopes.meanings.given_before(argument.key)
    if bound := sorted(name for name in free if name in fixed or argument.scope.value(name)):
        raise Unsure("has_a_value", name=shown(bound[0]))
    return {name for name in argument.ties if reached([name], argument.ties) & free} - free


def _with_moving(argument: Argument, free: set[str]) -> set[str]:
    return free | moving(argument, free - argument.asker.scopes.meanings.given_before(argument.key))


def without(argument: Argument, free: set[str]) -> Question:
    """The context, with nothing known of these variables, nor of what changes with them."""
    old, free = argument.question.statement, _with_moving(argument, free)
    premises, conditions = (
        [one for one in terms if parameters(one).isdisjoint(free)] for terms in (old.premises, old.conditions)
    )
    return argument.question.restated(premises=premises, conditions=conditions)


def needs(argument: Argument, case: Case, free: set[str]) -> list[Term]:
    """All that was taken to be true of these variables. With it, the case holds for any values of them."""
    steps, sources = argument.library.claims.steps, argument.asker.scopes.sources(case.keys)
    assumed = [
        one
        for one in sources
        if one not in steps
        or not (
            steps[one].rule == "define"
            or (steps[one].chosen and argument.asker.scopes.closed(one, argument.key))
        )
    ]
    cited, fault = argument.asker.usable(assumed, argument.link)
    if fault:
        raise Unsure(fault)
    built = argument.asker.builder.build(
        replace(
            argument.request, goal=argument.library.links[case.keys[0]], cited=cited, conditions=(), chosen=()
        )
    ).statement
    laws = [one for one in built.premises if one.op == "all" and parameters(one) & free]
    free = _with_moving(argument, free)
    if laws:
        raise Unsure("has_a_value", name=shown(min(parameters(laws[0]) & free)))
    found_in = [*case.supposed, *case.results, *(one for one in built.premises if one.op != "all")]
    plain = (one for one in built.premises if one.op not in ("all", "defined"))
    # The statement may have read a plain hypothesis as a law, but here it is about the one value.
    single = _of_one_value(argument, assumed)
    moved = [one for one in sources if free.intersection(argument.library.definitions.get(one, ()))]
    existing = [part for one in moved for part in conjuncts(argument.existence(one))]
    spoken = names(*found_in) | argument.asker.scopes.meanings.declared.keys()
    declared = [one for one in argument.declared(*found_in) if names(one) & spoken]
    found = (*plain, *single, *existing, *declared, *argument.declared_behind(case.keys))
    return list(
        dict.fromkeys([*case.supposed, *(one for one in found if one.op != "all" and names(one) & free)])
    )


def _is_law(argument: Argument, key: str) -> bool:
    """It is written for all values of some variable."""
    step, links = (
        argument.library.claims.steps.get(key),
        argument.library.links_of(key, argument.link.display),
    )
    readings = filter(None, map(argument.library.readable, links))
    is_general = bool(step and step.general) or any(one.notes.general for one in readings)
    return is_general and not (step and step.rule == "suppose")


def _of_one_value(argument: Argument, keys: Iterable[str]) -> list[Term]:
    """What those of the links say that are no laws."""
    return argument.terms(key for key in keys if not _is_law(argument, key))


def general(argument: Argument, case: Case, name: str) -> list[str]:
    """The confirmed steps outside it that it uses, and that hold for each declared value of the name."""
    asker, links = argument.asker, argument.library.links

    def is_general(key: str) -> bool:
        single = _of_one_value(argument, asker.scopes.sources([key]))
        return name not in reached(names(*single), argument.ties) and asker.dependence.is_general(
            key, links[key], name
        )

    outer = (
        one
        for one in asker.premises.ancestors(case.keys)
        if one in links and not asker.scopes.closed(one, argument.key)
    )
    sound = (one for one in outer if asker.found[one].holds and not asker.found[one].conditions)
    return list(filter(is_general, filter(argument.can_use, sound)))


def with_values(argument: Argument, keys: Iterable[str], known: list[Term], context: Question) -> list[Term]:
    """What is known, and each of these definitions and choices that is shown from it to have a value."""
    known = list(known)
    for key in sorted(keys, key=int):
        own, terms = argument.asker.scopes.meanings.introduced[key], argument.terms([key])
        with suppress(Unsure):
            wanted = (
                argument.existence(key)
                if key in argument.library.definitions
                else _grounds(argument, key, own)
            )
            if argument.shows(wanted, known, context):
                known += [*terms, *(one for one in argument.declared(*terms) if one.free & own)]
    return known


def _grounds(argument: Argument, key: str, own: set[str]) -> Term:
    """What a choice of these names was shown from."""
    scopes = argument.asker.scopes
    sources = (
        one
        for one in scopes.sources([key])
        if one != key and (scopes.closed(one, argument.key) or not _is_law(argument, one))
    )
    grounds = [
        *argument.terms(sources),
        *argument.asker.found[key].conditions,
        *argument.declared_behind([key]),
    ]
    return Term("and", *(one for one in grounds if one.free.isdisjoint(own)))


def new_names(argument: Argument, case: Case) -> list[str]:
    """Those that only its suppositions bring in, as the k of "n = 3k"."""
    old = argument.question.statement
    single = _of_one_value(argument, (key for one in argument.request.cited for key in one.keys))
    outside = reached(names(argument.goal, *single).union(*map(parameters, old.premises)), argument.ties)
    return unfixed(argument, case, frozenset().union(*(one.free for one in case.supposed)) - outside)


def unfixed(argument: Argument, case: Case, candidates: Iterable[str]) -> list[str]:
    """Those to which no definition, choice, hypothesis, declaration or figure has given a value."""
    scopes, steps = argument.asker.scopes, argument.library.claims.steps
    given = (one for one in scopes.sources(case.keys) if one not in steps or steps[one].rule == "given")
    fixed = names(*_of_one_value(argument, given)) | scopes.meanings.given_before(argument.key)
    fixed |= set(argument.scope.kept.get("measures", ()))
    return sorted(name for name in candidates if name not in fixed and not argument.scope.value(name))
