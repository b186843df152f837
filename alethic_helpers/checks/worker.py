"""The process that does the mathematics. It takes jobs on standard input and answers link by link.

Messages are pickles, and pass only between this process and the one that started it.
"""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from alethic_helpers.checker.report import Problem
from alethic_helpers.checks.claims import parse_claims
from alethic_helpers.checks.clock import OutOfTime, time_limit
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.plan import blocked
from alethic_helpers.notation.links import read_displays

Message = tuple[str, "Outcome | list[Problem] | None"]


@dataclass(frozen=True)
class Job:
    document: str
    claims: str
    keys: list[str]  # the links to check, in order
    outcomes: dict[str, Outcome]
    link_seconds: float
    unreadable: frozenset[str] = frozenset()  # links that stopped an earlier worker while it only read them


def run(job: Job) -> Iterator[Message]:
    """Yields ("reading", key), then ("problems", ...), then (key, outcome) for each link."""
    from alethic_helpers.checks.library import Library
    from alethic_helpers.checks.steps import Checker

    displays = read_displays(job.document)
    library = Library(displays, parse_claims(job.claims, displays))
    for key in (*library.claims.lets, *library.links):
        yield f"reading {key}", None
        for link in library.links_of(key) if key not in job.unreadable else ():
            library.readable(link)
        if key in job.unreadable:
            library.give_up(key)
    outcomes = dict(job.outcomes)
    checker = Checker(library, outcomes)
    yield "problems", library.problems()
    for key in job.keys:
        try:
            with time_limit(job.link_seconds):
                outcome = blocked(key, library.links, library.claims, outcomes) or checker.check(key)
        except OutOfTime:
            outcome = unchecked(f"out of time after {job.link_seconds:g} s")
        except MemoryError:
            outcome = unchecked("out of memory")
        except Exception as error:  # SymPy raises many kinds, and one link must not cost the others
            if os.environ.get("ALETHIC_DEBUG"):
                raise
            outcome = unchecked(f"the checker failed on it ({type(error).__name__})")
        outcomes[key] = outcome
        yield key, outcome


def main() -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # Pint would load it, at more than its own cost
    sys.setrecursionlimit(4000)
    sys.set_int_max_str_digits(0) if hasattr(sys, "set_int_max_str_digits") else None
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)
        for message in run(job):
            pickle.dump(message, answers)
            answers.flush()
