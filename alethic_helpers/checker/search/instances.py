"""Which instances and derivatives of the general premises speak of the function values that a statement mentions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.definitions import differentiated
from alethic_helpers.checker.kernel.polynomials import Ring, as_term
from alethic_helpers.checker.kernel.proofs import instance_of
from alethic_helpers.checker.kernel.terms import (
    BINDERS,
    ONE,
    ZERO,
    Rejected,
    Term,
    number,
    opened,
    substitute,
)
from alethic_helpers.checker.search.pivots import atoms_of, by_powers, is_exposed
from alethic_helpers.checker.trees import find, rational

_MAX_INSTANCES = 60
_ROUNDS = 3


@dataclass(frozen=True)
class Instance:
    general: Term
    values: tuple[Term, ...]
    by: tuple[Term, ...] = ()

    def stated(self, speed: Term = ONE) -> tuple[Term, Term]:
        """Its condition, and what it says."""
        return instance_of(self.general, self.values, self.by, [speed] * len(self.by))


def calls_in(*terms: Term) -> list[Term]:
    """The function values that the terms need, with derivatives worked out. Those under an integral are not."""
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def walk(term: Term) -> None:
        if term in seen or term.op == "all":
            return
        seen.add(term)
        if term.op == "diff":
            try:
                walk(differentiated(term))
            except Rejected:
                return
        elif term.op in ("sum", "prod") and (count := rational(term.args[2] - term.args[1])) is not None:
            for at in range(min(int(count) + 1, 20)):
                walk(opened(term, tidy(term.args[1] + number(at))))
        for arg in term.args[term.op in BINDERS :]:
            walk(arg)
        if term.op == "call":
            found[term] = None

    for term in terms:
        walk(term)
    return list(found)


def _formal() -> Context:
    return Context(defaultdict(lambda: "real"), defaultdict(lambda: "real"), Ring(10_000))


def tidy(term: Term) -> Term:
    try:
        return as_term(_formal().normal(term)) if term.op in ("add", "neg") or not term.free else term
    except Rejected:
        return term


def _match(pattern: Term, target: Term, names: frozenset[str], values: dict[str, Term]) -> bool:
    own = pattern.free & names
    if not own - values.keys():
        return tidy(substitute(pattern, values)) is tidy(target)
    if pattern.op == "var":
        values[pattern.name] = target
        return True
    if pattern is target or (
        pattern.op == "call" and (pattern.name, pattern.orders) == (target.name, target.orders)
    ):
        return all(_match(a, b, names, values) for a, b in zip(pattern.args, target.args, strict=False))
    try:  # as in a_{n+1} or f(-x)
        context = _formal()
        polynomial = context.normal(pattern)
        atoms = atoms_of(polynomial)
        atom = next(
            atom for atom in atoms if atom.op == "var" and atom.name in own and atom.name not in values
        )
        powers = by_powers(context.ring, polynomial, atom)
    except (Rejected, StopIteration):
        return False
    if not powers.keys() <= {0, 1} or not is_exposed(atom, atoms):
        return False
    shifted, scale = tidy(target - as_term(powers.get(0, {}))), as_term(powers[1])
    values[atom.name] = (
        shifted if scale is ONE else tidy(-shifted) if scale is -ONE else tidy(shifted / scale)
    )
    return True


def _instances_for(general: Term, patterns: list[Term], call: Term) -> Iterator[Instance]:
    variables = general.args[0].args
    names = frozenset(name.name for name in variables)
    own = [pattern for pattern in patterns if pattern.name == call.name and pattern.free & names]
    for pattern in own:
        values: dict[str, Term] = {}
        extra = [wanted - given for wanted, given in zip(call.orders, pattern.orders, strict=True)]
        is_top = not any(
            other.orders != pattern.orders and all(map(int.__ge__, other.orders, pattern.orders))
            for other in own
        )
        if min(extra) < 0 or (any(extra) and (not is_top or general.args[2].op not in ("eq", "approx"))):
            continue
        if all(_match(a, b, names, values) for a, b in zip(pattern.args, call.args, strict=True)):
            slots = [[name for name in variables if name.name in arg.free] for arg in pattern.args]
            if all(slot for slot, count in zip(slots, extra, strict=True) if count):
                by = tuple(slot[0] for slot, count in zip(slots, extra, strict=True) for _ in range(count))
                yield Instance(general, tuple(values.get(name.name, name) for name in variables), by)


def instantiate(generals: Sequence[Term], terms: Sequence[Term], accept: Callable[[Instance], bool]) -> None:
    """Offers each instance once. What an accepted one mentions is looked up in turn."""
    patterns = {general: calls_in(general.args[2]) for general in generals}
    waiting = [(call, 0) for call in calls_in(*terms)]
    highest = max(
        (sum(call.orders) for calls in (*patterns.values(), calls_in(*terms)) for call in calls), default=0
    )
    tried: set[Instance] = set()
    seen = {call for call, _ in waiting}

    def offer(instance: Instance, depth: int) -> bool:
        if instance in tried or len(tried) >= max(_MAX_INSTANCES, 3 * len(generals)):
            return False
        tried.add(instance)
        try:
            calls = calls_in(instance.stated()[1])
        except Rejected:
            return False
        if max((sum(call.orders) for call in calls), default=0) > highest + 2 * (
            depth < _ROUNDS
        ) or not accept(instance):
            return False
        waiting.extend((call, depth + 1) for call in calls if call not in seen)
        seen.update(calls)
        return True

    free = frozenset().union(
        *(
            term.free
            for at, term in enumerate(terms)
            if term.op != "all" and (not at or term.op not in ("lt", "le", "ne") or find("call", term))
        )
    )
    has_calls = bool(waiting)
    for general in generals:
        variables, _, relation = general.args
        is_apart = not has_calls and not (
            relation.args and relation.args[0].op == "call" and not any(relation.args[0].orders)
        )
        if (
            not patterns[general] or is_apart
        ):  # equal coefficients: its value and its derivatives at one point
            zeros = (ZERO,) * len(variables.args)
            values = (
                zeros if not variables.free & free and offer(Instance(general, zeros), 0) else variables.args
            )
            most = 1 if patterns[general] else min(4, len(relation.free - variables.free))
            for count in range(1 + most * (relation.op == "eq")):
                for name in variables.args[: 1 if not count else 3]:
                    offer(Instance(general, values, (name,) * count), 0)
        elif variables.free <= free or find(("int", "sum", "lim"), relation):
            offer(Instance(general, variables.args), 0)
    for call, depth in waiting:
        for general in generals:
            head = general.args[2].args[0] if general.args[2].args else general
            # Past the first rounds only a left side is followed, or a recurrence would run both ways without end.
            is_recurrent = len({one.args for one in patterns[general] if one.name == call.name}) > 1
            only_head = depth >= _ROUNDS or (depth > 0 and is_recurrent)
            if only_head and (head.op != "call" or (is_recurrent and call.free and depth >= _ROUNDS)):
                continue
            for instance in _instances_for(general, [head] if only_head else patterns[general], call):
                offer(instance, depth)
