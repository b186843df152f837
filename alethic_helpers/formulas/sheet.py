"""What each display of a checked document gives in closed form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby

from alethic_helpers.checker.claims.sentences import read_claims
from alethic_helpers.checker.kernel.terms import Rejected, Term, substitute, variable
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.report import CheckReport, Link
from alethic_helpers.checker.statements.layout import apply_layout
from alethic_helpers.checker.statements.library import Library
from alethic_helpers.checker.theories.geometry.construction import construction_of
from alethic_helpers.checker.theories.registry import GRAMMAR
from alethic_helpers.checker.trees import conjuncts, find, is_name, names, parts
from alethic_helpers.formulas.closed import REPEATED, is_closed, is_test
from alethic_helpers.formulas.spelling import braced
from alethic_helpers.formulas.symbols import Symbol, Symbols
from alethic_helpers.formulas.values import agree, numeral
from alethic_helpers.notation import labels
from alethic_helpers.notation.conclusion_line import stated_formulas
from alethic_helpers.notation.links import RawLink
from alethic_helpers.textfiles import unix_lines

_EXACT, _APPROXIMATE = {"=", ":=", "=:", "\\equiv"}, {"\\approx", "\\simeq"}
_MONOMIAL = ("var", "call", "num", "pi", "mul", "div", "pow", "sqrt", "abs", "group", "sin", "cos", "tan")


@dataclass(frozen=True)
class Formula:
    """`left = value`. The left side is that of its whole chain."""

    head: Symbol
    left: str  # LaTeX, as written
    right: str
    value: Term  # closed, in the variables of `symbols`
    symbols: tuple[Symbol, ...]
    is_real: bool
    needs_si: bool  # `value` takes and gives SI; otherwise, the declared units
    key: str = ""  # of the link or the let whose right side it is
    is_approximate: bool = False
    branch: str = ""  # plus or minus, for one reading of a ± sign

    @property
    def written(self) -> str:
        sign = "\\approx" if self.is_approximate else "="
        return f"{self.left} {sign} {self.right}"

    @property
    def in_declared_units(self) -> Term:
        if not self.needs_si:
            return self.value
        value = from_declared_units(self.value, self.symbols)
        return value if self.head.size == 1 else value / numeral(self.head.size)


def from_declared_units(term: Term, symbols: Sequence[Symbol]) -> Term:
    return substitute(
        term, {one.name: variable(one.name) * numeral(one.size) for one in symbols if one.size != 1}
    )


class Sheet:
    """`report` is the check of this text, as a reader sees it: formatting may have renumbered its displays."""

    def __init__(self, text: str, claims: str, report: CheckReport) -> None:
        resolved = labels.resolve(
            unix_lines(text.removeprefix("\ufeff")), unix_lines(claims.removeprefix("\ufeff"))
        )
        self.text = resolved.text
        displays, self.claims = read_claims(resolved.text, resolved.claims)
        self.library = Library(displays, self.claims, GRAMMAR)
        apply_layout(self.library)
        self.symbols = Symbols(self.library.scope)
        self._formulas = cache(lambda key: list(self._read(key)))
        shown = {link.label: link for link in reversed(report.steps)}
        self.findings: dict[str, Link] = {}
        for key, link in self.library.links.items():
            name, slash, number = link.label.rpartition("/")
            if found := shown.get(resolved.stand_ins.get(name, name) + slash + number):
                self.findings[key] = found

    @cached_property
    def conclusion(self) -> list[str]:
        """Where the claims name none: for each formula of the `CONCLUSION:` line, the last link that gives it."""
        if self.claims.conclusion:
            return self.claims.conclusion
        stated = [one.latex for one in stated_formulas(self.text)]
        found: dict[str, str] = {}
        for formula in (one for key in self.library.links for one in self._formulas(key)) if stated else ():
            found |= {one: formula.key for one in stated if self._is_stated(formula, one)}
        return sorted(set(found.values()), key=int)

    def formulas(self, keys: Sequence[str]) -> list[Formula]:
        """Of each chain: its last exact form, and its last approximate one. A number only where there is no other."""
        found: list[Formula] = []
        for _, chain in groupby(keys, lambda key: self._chain(key)[0]):
            forms = [formula for key in chain for formula in self._formulas(key)]
            forms = [formula for formula in forms if formula.symbols] or [
                formula for formula in forms if formula.key == forms[-1].key
            ]
            found += {(one.head.name, one.branch, one.is_approximate): one for one in forms}.values()
        return found

    def given(self, head: Term, value: Term) -> Formula | None:
        """None if `value` is not a closed form for `head`."""
        scope, both = self.library.scope, Term("eq", head, value)
        # p(0) on the right of p(z) is a datum; a_n on the right of a_{n+1} is not.
        moving = {call.name for call in find("call", value) if call.free} | value.free
        is_given = (
            head.name not in moving if is_name(head) else names(head) - names(value) and _is_monomial(head)
        )
        if not (is_given or head.op in REPEATED) or scope.has_operators(both):
            return None
        plain, symbol = self.symbols.plain(value), self.symbols.of(head)
        if not is_closed(plain) or symbol.name in plain.free:
            return None
        symbols = tuple(self.symbols.known[part.name] for part in find("var", plain))
        needs_si = self.symbols.needs_si(head, value)
        return Formula(symbol, latex(head), latex(value), plain, symbols, scope.is_real(both), needs_si)

    def ranges(self, formula: Formula) -> Iterator[Term]:
        """The inequalities among its conditions, in the declared units."""
        finding = self.findings.get(formula.key)
        for condition in finding.conditions if finding else ():
            with suppress(Unsure):
                read = self.library.conditions(condition, self.library.links[formula.key].display)
                for one in (part for whole in read for part in conjuncts(whole)):
                    if one.op in ("lt", "le") and is_test(test := self.symbols.plain(one)):
                        yield from_declared_units(test, [self.symbols.known[name] for name in test.free])

    def giving(self, name: str, last: int) -> Formula | None:
        """A symbol's definition; or else the last exact formula for it up to the link `last`."""
        keys = [*self.claims.lets, *map(str, range(last + 1))]
        found = [
            formula
            for formula in self.formulas([key for key in keys if self._may_give(key, name)])
            if formula.head.name == name and not formula.is_approximate and not formula.branch
        ]
        found.sort(key=lambda formula: (self.is_definition(formula), bool(formula.symbols)))
        return found[-1] if found else None

    def _may_give(self, key: str, name: str) -> bool:
        step, finding = self.claims.steps.get(key), self.findings.get(key)
        if (step and (step.rule == "suppose" or step.approach)) or (finding and finding.status == "refuted"):
            return False
        first = self._chain(key)[0]
        sides = (first.left, first.right)
        labels = (label for side in sides for _, label in self.library.scope.named(side, first.display))
        return first.role != "alternative" and any(name.startswith(label.strip()) for label in labels)

    def is_definition(self, formula: Formula) -> bool:
        step = self.claims.steps.get(self.library.key_of(self._chain(formula.key)[0]))
        return bool(step and step.rule == "define")

    def _is_stated(self, formula: Formula, stated: str) -> bool:
        chain = self.library.parsed(stated, self.library.links[formula.key].display)
        with suppress(Unsure, Rejected):
            claim = self.library.read(chain[0]).claim
            if claim.op in ("eq", "approx") and self.symbols.of(claim.args[0]) == formula.head:
                return agree(self.symbols.plain(claim.args[1]), formula.value)
        return False

    def _chain(self, key: str) -> list[RawLink]:
        """From the first link of its chain up to it. A chain may run on through rows and displays."""
        links: Mapping[str, RawLink] = self.library.links
        chain = [links[key] if key in links else self.library.stated(key)[0]]
        for at in range(int(key) - 1, -1, -1) if key in links else ():
            if links[str(at)].right is chain[0].left:
                chain.insert(0, links[str(at)])
            elif links[str(at)].role != "condition":
                break
        return chain

    def _read(self, key: str) -> Iterator[Formula]:
        chain = self._chain(key)
        first, last = chain[0], chain[-1]
        if last.role in ("condition", "antecedent") or any(link.modulus for link in chain):
            return
        with suppress(Unsure, Rejected):
            signs = {link.relation for link in chain}
            if not signs <= _EXACT | _APPROXIMATE:
                return
            ends = first if first is last else self.library.bridge(first, last)
            reading = self.library.read(ends)
            if reading.notes.indefinite:
                return
            figure = construction_of(self.library.scope)
            texts = [braced(first.left), braced(last.right)]
            is_whole = len({relation.args[0] for relation in reading.written}) == 1
            has_branches = is_whole and len(reading.written) == 2
            for at, relation in enumerate(reading.written):
                sides, (left, right) = relation.args, texts if is_whole else map(latex, relation.args)
                if is_name(sides[1]) and not is_name(sides[0]):
                    sides, left, right = sides[::-1], right, left
                # A relation between the lengths or angles of a figure is a theorem, and nothing to compute.
                is_theorem = figure and not sides[1].free.isdisjoint(figure.measures)
                if not is_theorem and (formula := self.given(*sides)):
                    yield replace(
                        formula,
                        key=key,
                        left=left,
                        right=formula.right if has_branches else right,
                        is_approximate=bool(signs & _APPROXIMATE),
                        branch=("plus", "minus")[at] if has_branches else "",
                    )


def _is_monomial(head: Term) -> bool:
    """As v^2 or T/T_0, which name what is found. A sum on the left makes a theorem, or an equation to solve."""
    return all(part.op in _MONOMIAL for part in parts(head))
