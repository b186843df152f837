"""Builds the statement of a link: its goal, its premises with the variables that they hold for, and its conditions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.findings import Approach, Finding, declared_on_the_way, is_integrated
from alethic_helpers.checker.kernel.terms import BINDERS, Term
from alethic_helpers.checker.reasons import Reason, Unsure, reason
from alethic_helpers.checker.statements.acting import Acting
from alethic_helpers.checker.statements.dependence import Dependence
from alethic_helpers.checker.statements.generality import premise
from alethic_helpers.checker.statements.layout import side_conditions
from alethic_helpers.checker.statements.library import Turned
from alethic_helpers.checker.statements.premises import Cited
from alethic_helpers.checker.statements.question import Question, stated
from alethic_helpers.checker.statements.ranges import Ranges, unlifted
from alethic_helpers.checker.syntax.cursor import Varying
from alethic_helpers.checker.syntax.lookalikes import lookalikes
from alethic_helpers.checker.syntax.readings import Reading
from alethic_helpers.checker.trees import (
    KINKS,
    domain,
    find,
    joined,
    names,
    rebuilt,
)
from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.tokens import to_latex, tokenize


@dataclass(frozen=True)
class Request:
    goal: RawLink
    cited: tuple[Cited, ...] = ()
    conditions: tuple[Term, ...] = ()
    approach: Approach | None = None
    also: tuple[RawLink, ...] = ()  # further goals
    aliases: tuple[tuple[str, str], ...] = ()  # in the goal, each first label stands for the second
    chosen: tuple[str, ...] = ()
    small: tuple[str, ...] = ()
    instead: tuple[tuple[str, Term], ...] = ()
    may_be_empty: bool = False
    # These are only for asking whether a refutation could be a misreading. Nothing is proved under them.
    is_hurried: bool = False
    turned: Turned = frozenset()
    steady: frozenset[str] = frozenset()  # symbols to take as constants after all
    general: frozenset[str] = frozenset()  # further variables, for all values of which the premises hold
    is_generous: bool = False  # every premise holds for all values, and declared values go in


class Builder:
    def __init__(self, dependence: Dependence, found: Mapping[str, Finding]) -> None:
        self.dependence, self.found = dependence, found
        self.library, self.scope = dependence.library, dependence.scope
        self.acting, self.lookalikes = Acting(self.library), lookalikes(self.scope)

    def limits(self, cited: Cited) -> list[Term]:
        """The conditions that a premise holds under."""
        if cited.link.label:
            return [one for key in cited.keys if key in self.found for one in self.found[key].conditions]
        display = cited.link.display
        return [
            one
            for latex in side_conditions(self.library, cited.link)
            for one in self.library.conditions(latex, display)
        ]

    def regime(self, cited: Cited) -> Approach | None:
        findings = filter(None, map(self.found.get, cited.keys))
        return next((finding.regime for finding in findings if finding.regime), None)

    def build(self, request: Request) -> Question:
        library = self.library
        links = [request.goal, *request.also, *(cited.link for cited in request.cited)]
        varying, variables = self._varying(request, links)
        every = [library.read(link, varying, request.turned) for link in links]
        wanted, readings = every[: 1 + len(request.also)], every[1 + len(request.also) :]
        if flat := next(filter(None, (reading.notes.flat for reading in wanted)), None):
            raise Unsure(flat)
        goal = _renamed(joined("and", (reading.claim for reading in wanted)), dict(request.aliases))
        variables = variables.union(*(reading.notes.general | reading.notes.variables for reading in every))
        ranges = Ranges(library, varying)
        premises: dict[Term, Cited] = {}
        limits: list[Term] = []
        for cited, reading in zip(request.cited, readings, strict=True):
            made, handed_on = self._premise(cited, reading, variables, ranges, request)
            premises |= dict.fromkeys(made, cited)
            limits += handed_on
        for call in find("call", *([goal] if request.approach else find("lim", goal))):
            if call.name in varying and not any(
                one.op == "all" and call.name in names(one) for one in premises
            ):
                raise Unsure("varies_unknown", name=call.name, by=varying[call.name][0])

        if not (request.steady or request.is_generous):
            self.dependence.require_untied(goal, premises)
            self._require_steady(goal, request)
        for slope in find("diff", goal):
            is_complex = any(self.scope.sort(name) == "complex" for name in slope.args[1].free)
            if is_complex and any(one.loose for one in find(("conj", "re", "im", *KINKS), slope)):
                raise Unsure("complex_limit", name=slope.name)

        own = ranges.with_domain(request.conditions)
        present = names(goal, *premises, *own)
        idle = [one for one in limits if names(one) and names(one).isdisjoint(present)]
        inherited = [one for one in limits if not names(one).isdisjoint(present)]
        declared = ranges.declared([goal, *premises, *own, *inherited])
        inherited, needed = ranges.beyond(inherited, declared), ranges.beyond(ranges.domain(goal), declared)
        bounds = [reading.claim for reading in readings if self.dependence.is_range(reading)]
        carried = [*idle, *inherited, *ranges.beyond([*own, *bounds], declared), *needed]
        stated_anyway = {*domain(goal, False), *inherited, *own}
        findings = {
            term: self.found[cited.keys[-1]]
            for term, cited in premises.items()
            if cited.keys[-1] in self.found
        }
        return Question(
            stated(self.scope, [*declared, *inherited, *own, *needed], list(premises), goal),
            self.scope,
            request.approach,
            needed=tuple(needed),
            real_only=tuple(one for one in needed if one not in stated_anyway),
            declared=tuple(one for one in declared if one.op != "all"),
            results=frozenset(term for term, finding in findings.items() if finding.status != "assumed"),
            inexact=frozenset(term for term, finding in findings.items() if finding.status == "tested"),
            identities=frozenset(term for term, one in findings.items() if one.holds and not one.premises),
            supposed=frozenset(term for term, cited in premises.items() if self._is_supposed(cited)),
            lifted=frozenset(varying),
            regimes={term: regime for term, cited in premises.items() if (regime := self.regime(cited))},
            carried=tuple(dict.fromkeys(unlifted(one, frozenset(varying)) for one in carried)),
            uses_values=request.is_generous,
            is_hurried=request.is_hurried,
            acted_on=next(filter(None, map(self.acting.operand, links)), ""),
            doubt=self._doubt(every),
            theorems=frozenset().union(*(reading.notes.theorems for reading in every)),
            ranges=frozenset(one.args for one in ranges.of_variables(variables))
            if self.scope.setups
            else frozenset(),
            chosen=request.chosen,
            small=request.small,
            instead=request.instead,
            may_be_empty=request.may_be_empty,
        )

    def _varying(self, request: Request, links: list[RawLink]) -> tuple[Varying, set[str]]:
        """The plain symbols to read as functions, and the variables that move."""
        library, approach = self.library, request.approach
        moving = {label for cited in request.cited for label in self._stated_for(cited)}
        moving |= {approach.variable} if approach else set()
        tied = {  # what tends to something, as x tends to a point, varies with x
            relation.args[0].name: approach.variable
            for cited in request.cited
            if approach and (regime := self.regime(cited)) and regime.variable == approach.variable
            for relation in library.read(cited.link).written
            if relation.args[0].op == "var"
        }
        varying = self.dependence.varying([library.read(link) for link in links], moving, tied)
        varying = {label: own for label, own in varying.items() if label not in request.steady}
        return varying, moving.union(request.general, *varying.values())

    def _stated_for(self, cited: Cited) -> set[str]:
        steps = filter(None, map(self.library.claims.steps.get, cited.keys))
        return {label for step in steps for label in self.dependence.labels(step.general, cited.link.display)}

    def _premise(
        self, cited: Cited, reading: Reading, variables: set[str], ranges: Ranges, request: Request
    ) -> tuple[list[Term], list[Term]]:
        if reading.notes.flat:
            raise Unsure(
                "premise_unreadable", label=self.library.label(cited.keys[0]), why=reading.notes.flat
            )
        claim = reading.claim
        if find(("order", "dots", "to"), claim) or (self.regime(cited) and not find("lim", claim)):
            claim = rebuilt(
                claim, lambda part: Term("approx", *part.args) if part.op in ("eq", "to") else part
            )
        is_range = self.dependence.is_range(reading) and not self._stated_for(cited) and not request.general
        general = [
            name
            for name in sorted(claim.free & variables)
            if not is_range and self._is_general(cited, claim, name, request)
        ]
        is_on_path = any(set(tokenize(name)) <= set(cited.link.left) for name in general)
        limits = [ranges.lifted(one) for one in self.limits(cited)]
        return premise(claim, general, limits, self._shared(cited, general), ranges, is_on_path)

    def _shared(self, cited: Cited, general: list[str]) -> list[Term]:
        """After `symbol M : real, M > n`, what was shown with M holds only for the n below it."""
        return [
            one
            for one in declared_on_the_way(cited.keys if general else (), self.found)
            if one.free & set(general) and one.free - set(general) and not find("call", one)
        ]

    def _require_steady(self, goal: Term, request: Request) -> None:
        """The k of "write n = 2k" is no constant in a limit by n. A constant of integration is one."""
        library = self.library
        moved = [(one.name, one.args[0].free) for one in find(BINDERS, goal)]
        moved += [(request.approach.variable, goal.free)] if request.approach else []
        for key, step in library.claims.steps.items() if moved else ():
            link, finding = library.links[key], self.found.get(key)
            if not step.chosen or not finding or is_integrated(finding.verdict):
                continue
            chosen, spoken = self.dependence.labels(step.chosen, link.display), library.names_in([link])
            for by, free in moved:
                is_tied = by in spoken - chosen or any(
                    by in self.dependence.reach(name) for name in spoken - chosen
                )
                if (
                    finding.holds
                    and is_tied
                    and (own := (chosen & spoken & free) - self.dependence.constants)
                ):
                    raise Unsure("tied", name=min(own), by=by)

    def _is_supposed(self, cited: Cited) -> bool:
        return any(
            step.rule == "suppose" for step in filter(None, map(self.library.claims.steps.get, cited.keys))
        )

    def _is_general(self, cited: Cited, claim: Term, name: str, request: Request) -> bool:
        library, regime = self.library, self.regime(cited)
        if (
            request.approach
            and name == request.approach.variable
            and (regime or (find("call", claim) and not self._is_supposed(cited)))
        ):
            return True  # a series or a limit is taken of the formulas that it names
        if regime and name == regime.variable:
            return False  # an expansion holds only near its point
        if request.is_generous or name in request.general:
            return True
        unseen = self.dependence.varies_unseen(cited.keys, name)
        if claim.free & (unseen - request.steady):
            return False
        if cited.link.is_inline and self.dependence.is_limited_through(cited.keys, name, unseen):
            return False

        def link_of(key: str) -> RawLink:
            """Each link of a chain speaks for itself."""
            own = library.links.get(key, cited.link)
            return own if cited.keys[1:] and not cited.link.others and library.readable(own) else cited.link

        return all(self.dependence.is_general(key, link_of(key), name) for key in cited.keys)

    def _doubt(self, readings: Sequence[Reading]) -> Reason | None:
        used = set().union(*(reading.names for reading in readings))
        for label in sorted(used & self.scope.by_label.keys()):
            if any(rival in used for rival in self.scope.rivals(label)):
                return reason("two_declarations", name=label)
            declared = self.scope.by_label[label]
            places = (
                self.dependence.labels(map(" ".join, declared.arguments), 0)
                if "integer" in declared.kind
                else ()
            )
            if any(self.scope.sort(place) != "integer" for place in places):  # smooth and whole, so constant
                return reason("function_everywhere", name=label)
        if alike := sorted(used & self.lookalikes):
            return reason("looks_like_index", name=to_latex(self.scope.by_label[alike[0]].name))
        for name, component in sorted(twin for reading in readings for twin in reading.notes.twins):
            is_tied = any(
                name in r.names and any(o[:-1] == component[:-1] for o in r.names) for r in readings[1:]
            )
            if component in used and not is_tied:
                return reason("twin_of_vector", name=name)
        return next((reading.notes.doubt for reading in readings if reading.notes.doubt), None)


def _renamed(term: Term, aliases: Mapping[str, str]) -> Term:
    def rename(part: Term) -> Term:
        is_alias = part.op in ("var", "call") and part.name in aliases
        return Term(part.op, *part.args, name=aliases[part.name], orders=part.orders) if is_alias else part

    return rebuilt(term, rename) if aliases else term
