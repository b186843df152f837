"""The kernel's normal form without its side conditions. It only proposes points, and each is checked as written."""

from __future__ import annotations

from collections.abc import Callable

from alethic_helpers.checker.kernel.context import Context
from alethic_helpers.checker.kernel.polynomials import Polynomial
from alethic_helpers.checker.kernel.terms import BINDERS, Rejected, Term, bind, opened, unused
from alethic_helpers.checker.trees import replaced


class Formal(Context):
    def require(self, relation: Term) -> None:
        return

    def _whole(self, term: Term) -> Polynomial:
        for _ in self.rewrites:
            term, before = replaced(term, self.rewrites), term
            if term is before:
                break
        return self._atom(term)

    def _form(self, term: Term) -> Polynomial:
        if term.op in (
            "int",
            "sum",
            "prod",
            "lim",
            "diff",
            "cases",
            "root",
            "sign",
            "max",
            "min",
            "fact",
            "inf",
            "order",
        ):
            return self._whole(term)
        return super()._form(term)

    def _function(self, term: Term) -> Polynomial:
        if term.op in ("gamma", "zeta", "binom", "fact2", "arg", "special"):
            return self._whole(term)
        return super()._function(term)

    def _structural_signs(self, term: Term) -> int:
        try:
            return super()._structural_signs(term)
        except Rejected:
            return 15


def transformed(term: Term, change: Callable[[Term], Term], taken: frozenset[str] = frozenset()) -> Term:
    """Inner terms first. A binder is opened with a new variable, so `change` never sees a loose `bound`."""
    done: dict[Term, Term] = {}

    def walk(part: Term) -> Term:
        if part not in done:
            if part.op in BINDERS:
                place = unused(taken | part.free)
                body = transformed(opened(part, place), change, taken | part.free | place.free)
                done[part] = change(
                    bind(part.op, place.name, body, *map(walk, part.args[1:]), hint=part.name)
                )
            else:
                done[part] = change(part.with_args(*map(walk, part.args)))
        return done[part]

    return walk(term)
