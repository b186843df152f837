"""Takes jobs on standard input, and answers link by link.

Messages are pickles, and pass only between this process and the one that started it.
"""

from __future__ import annotations

import copyreg
import gc
import os
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from alethic_helpers.checker.claims.order import blocked
from alethic_helpers.checker.claims.sentences import read_claims
from alethic_helpers.checker.clock import within
from alethic_helpers.checker.findings import Finding, Unchecked
from alethic_helpers.checker.kernel.terms import Term
from alethic_helpers.checker.libraries import LibraryError, load
from alethic_helpers.checker.reasons import reason
from alethic_helpers.checker.report import ANNOUNCED, Problem


@dataclass(frozen=True)
class Job:
    document: str
    claims: str
    keys: list[str]  # the links to check, in order
    findings: dict[str, Finding]
    link_seconds: float
    unreadable: frozenset[str] = frozenset()  # links that stopped an earlier worker while it only read them


@dataclass(frozen=True)
class Broken:
    """A library cannot be used."""

    name: str
    why: str


Message = str | list[Problem] | Finding | Broken  # a string is the key of the link that is being read


def _term(op: str, args: tuple[Term, ...], name: str, orders: tuple[int, ...]) -> Term:
    return Term(op, *args, name=name, orders=orders)


copyreg.pickle(Term, lambda term: (_term, (term.op, term.args, term.name, term.orders)))


def run(job: Job) -> Iterator[Message]:
    """Yields each key as it is read, then the problems of the claims, then a finding for each key of the job."""
    from alethic_helpers.checker.judge.announcement import announcement
    from alethic_helpers.checker.judge.steps import Judge
    from alethic_helpers.checker.statements.layout import apply_layout
    from alethic_helpers.checker.statements.library import Library
    from alethic_helpers.checker.theories.registry import GRAMMAR

    library = Library(*read_claims(job.document, job.claims), GRAMMAR)
    apply_layout(library)
    for key in (*library.claims.lets, *library.links):
        yield key
        for link in library.stated(key):
            if key in job.unreadable:
                library.give_up(link, reason("too_large"))
            library.readable(link)
    found = dict(job.findings)
    judge = Judge(library, found)
    for key in [key for key in found if key in library.claims.steps]:
        found[key] = (
            found[key]
            if found[key].statement or found[key].fault
            else judge.unconfirmed(key, found[key].verdict)
        )
    yield library.problems()
    for key in job.keys:
        is_link = key != ANNOUNCED
        action = partial(judge.finding, key) if is_link else partial(announcement, job.document, judge.asker)
        try:
            finding = blocked(key, library.links, library.claims, found) if is_link else None
            finding = finding or within(job.link_seconds, action)
            why = reason("out_of_time", seconds=f"{job.link_seconds:g}")
        except MemoryError:
            finding, why = None, reason("out_of_memory")
        except LibraryError:
            raise
        except Exception as error:  # one link must not cost the others
            if os.environ.get("ALETHIC_DEBUG"):
                raise
            finding, why = None, reason("checker_failed", error=type(error).__name__)
        found[key] = finding or (
            judge.unconfirmed(key, Unchecked(why)) if is_link else Finding(Unchecked(why))
        )
        yield found[key]


def main() -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # Pint would load it, at more than its own cost
    sys.setrecursionlimit(4000)
    gc.set_threshold(50_000)  # terms form no cycles, and the collector would take a tenth of the time
    sys.set_int_max_str_digits(0) if hasattr(sys, "set_int_max_str_digits") else None
    answers, sys.stdout = sys.stdout.buffer, sys.stderr

    def send(message: Message) -> None:
        pickle.dump(message, answers)
        answers.flush()

    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)
        try:
            load("flint")
            for message in run(job):
                send(message)
        except LibraryError as error:
            send(Broken(*error.args))
