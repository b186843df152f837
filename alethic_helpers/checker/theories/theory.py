"""What one kind of mathematics may add to the checker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from alethic_helpers.checker.findings import Verdict
from alethic_helpers.checker.search.prover import Tactic
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.syntax.cursor import Absorber, Declarer, Expander, Fact, Notation, Suffix


@dataclass(frozen=True)
class Bench:
    """What a theory can call on."""

    ask: Callable[
        [Question], Verdict
    ]  # the theories after it, and at last the kernel and the search for a witness
    tactics: Sequence[Tactic]  # of all theories


@dataclass(frozen=True)
class Theory:
    declare: Declarer | None = None
    expand: Expander | None = None
    absorbs: Absorber | None = None
    fact: Fact | None = None
    notation: Sequence[tuple[str, Notation]] = ()  # by its first token, or by "" for any
    suffixes: Sequence[Suffix] = ()
    tactics: Sequence[Tactic] = ()  # each proposes steps to the kernel for one relation
    openings: Sequence[Tactic] = ()  # each prepares a goal, once
    # Lowers a question of its own kind, and hands any other on. It raises Unsure where it can say nothing.
    examine: Callable[[Question, Bench], Verdict] | None = None
