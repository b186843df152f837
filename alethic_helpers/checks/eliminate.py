"""Turns premises into branches: each equation removes one symbol, and the rest can be drawn at random."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy

from alethic_helpers.checks import rounding
from alethic_helpers.checks.evaluate import is_costly
from alethic_helpers.checks.infinite import Undefined
from alethic_helpers.checks.isolate import Root, isolate
from alethic_helpers.checks.nodes import BINDERS, Expr, Figure, Relation, Unsure, ordered, size, unknowns
from alethic_helpers.checks.points import Branch, Sampler, compare, kind_conditions

_MAX_BRANCHES = 24
_MAX_TAYLOR_TERMS = 10


@dataclass(frozen=True)
class Fact:
    relation: Relation
    general: frozenset[Expr] = frozenset()  # the variables for all of whose values it holds
    limits: tuple[Relation, ...] = ()  # the conditions that it was shown under
    defines: str = ""
    taylor_terms: int = 0

    def put(self, values: dict[Expr, Expr]) -> Fact:
        return replace(self, relation=self.relation.put(values))


@dataclass(frozen=True)
class Eliminator:
    kept: frozenset[Expr]  # never solved for
    results: frozenset[Expr]  # figures that were printed as rounded results

    def branches(self, facts: Sequence[Fact]) -> list[Branch]:
        equations = [fact for fact in facts if fact.relation.sign in ("=", "~")]
        start = Branch(
            conditions=list(dict.fromkeys(f.relation for f in facts if f.relation.sign not in ("=", "~")))
        )
        found = []
        for branch in self._solve(start, equations):
            found.append(branch)
            if len(found) > _MAX_BRANCHES:
                raise Unsure("its premises fall into too many cases")
        return found

    def _solve(self, branch: Branch, facts: list[Fact]) -> Iterator[Branch]:
        stubborn: list[Fact] = []
        facts = [fact for fact in facts if fact.relation.gap != 0]
        if any(fact.relation.both.has(sympy.nan, sympy.zoo) for fact in facts):
            return
        facts.sort(key=self._rank)
        for at, fact in enumerate(facts):
            relation, rest = fact.relation, stubborn + facts[at + 1 :]
            variables = ordered(fact.general & relation.both.free_symbols)
            if not variables and (symbol := self._alone(fact)) is not None:
                value = relation.right if relation.left == symbol else relation.left
                yield from self._assign(branch, rest, symbol, value)
                return
            if not variables and (pivot := self._pivot(fact, rest)):
                yield from self._assign(branch, rest, *pivot)
                return
            if self._is_redundant(branch, relation):
                continue
            if variables:
                yield from self._solve(*self._taylor(branch, rest, fact, variables[0]))
                return
            candidates = self._candidates(fact)
            if not candidates:
                if not unknowns(relation.both) & self.kept:
                    return  # a false statement about numbers
                continue  # the value of a variable that is about to tend somewhere else
            if relation.both.has(sympy.I) and all(symbol.is_real for symbol in unknowns(relation.both)):
                parts = relation.gap.as_real_imag()
                if not sympy.Tuple(*parts).has(sympy.I):
                    yield from self._solve(
                        branch, rest + [Fact(Relation(part, "=", sympy.S.Zero)) for part in parts]
                    )
                    return
            options = self._by_factors(branch, rest, fact, candidates) or self._by_isolation(
                branch, rest, fact, candidates
            )
            if options is not None:
                for option in options:
                    yield from option
                return
            stubborn.append(fact)
        yield self._with_unsolved(branch, stubborn)

    def _rank(self, fact: Fact) -> tuple[int, ...]:
        is_general = bool(fact.general & fact.relation.both.free_symbols)
        return (
            is_general,
            fact.relation.sign == "~",
            self._alone(fact) is None,
            not self._pivot(fact, []),
            not fact.defines,
            is_costly(fact.relation.both),
            size(fact.relation.both) // 10,
        )

    def _candidates(self, fact: Fact) -> list[Expr]:
        relation = fact.relation
        return sorted(
            ordered(unknowns(relation.gap) - self.kept),
            key=lambda s: (
                bool(s.is_integer),
                bool(s.is_real),
                s.name != fact.defines,
                relation.both.count(s),
                bool(s.is_positive),
            ),
        )

    def _alone(self, fact: Fact) -> Expr | None:
        """A symbol that stands alone on one side, so that solving for it loses nothing."""
        relation = fact.relation
        for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
            if not side.is_Symbol or isinstance(side, Figure) or side in self.kept or other.has(side):
                continue
            others = unknowns(other) - self.kept
            if side.is_integer and not other.is_integer and not all(symbol.is_integer for symbol in others):
                continue
            if side.is_real and others and not other.is_real and (other.is_Symbol or other.is_polynomial()):
                continue
            return side
        return None

    def _pivot(self, fact: Fact, others: list[Fact]) -> tuple[Expr, Expr] | None:
        """A symbol that occurs in one term, times something that is never zero; and its value."""
        gap = fact.relation.gap
        terms, is_complex = (
            sympy.Add.make_args(gap),
            gap.has(sympy.I) or any(not s.is_real for s in unknowns(gap)),
        )
        found: list[tuple[bool, int, int, Expr, Expr]] = []
        for symbol in self._candidates(fact) if len(terms) > 1 else ():
            own = [term for term in terms if term.has(symbol)]
            if len(own) > 1 or symbol.is_integer or (symbol.is_real and is_complex):
                continue
            factor = own[0] / symbol
            if not factor.has(symbol) and factor.is_zero is False:
                uses = sum(other.relation.both.has(symbol) for other in others)
                found.append((symbol.name != fact.defines, uses, len(found), symbol, (own[0] - gap) / factor))
        return min(found)[3:] if found else None

    def _assign(
        self, branch: Branch, facts: list[Fact], symbol: Expr, value: Expr, *checks: Relation
    ) -> Iterator[Branch]:
        change = {symbol: value}
        if value.has(sympy.nan, sympy.zoo):
            return
        conditions = [condition.put(change) for condition in (*branch.conditions, *checks)]
        conditions += kind_conditions(symbol, value)
        if any(_is_impossible(condition) for condition in conditions):
            return
        solved = {name: old.xreplace(change) for name, old in branch.solved.items()} | change
        conditions = [c for c in dict.fromkeys(conditions) if c.sign != "=" or c.gap != 0]
        yield from self._solve(
            replace(branch, solved=solved, conditions=conditions), [fact.put(change) for fact in facts]
        )

    def _is_redundant(self, branch: Branch, relation: Relation) -> bool:
        """Whether the equation holds already, exactly or within its rounding."""
        relevant = [
            c
            for c in branch.conditions
            if unknowns(c.both) & unknowns(relation.both) and not is_costly(c.both)
        ]
        near = Branch(conditions=relevant)
        agreed = 0
        for point in Sampler(near, relation.both).points(2 if is_costly(relation.both) else 5):
            try:
                if relation.both.has(Figure):
                    is_equal = rounding.agreement(relation, point, near, self.results) != "differs"
                else:
                    is_equal = compare(relation, point, near).order == "equal"
            except Undefined:
                continue
            if not is_equal:
                return False
            agreed += 1
        return agreed > 0

    def _taylor(
        self, branch: Branch, facts: list[Fact], fact: Fact, variable: Expr
    ) -> tuple[Branch, list[Fact]]:
        """What holds for every t holds at t = 0, and so does its derivative."""
        if fact.taylor_terms >= _MAX_TAYLOR_TERMS or size(fact.relation.both) > 1500:
            raise Unsure(f"a premise could not be made to hold for every {variable.name}")
        gap = fact.relation.gap
        if variable.is_integer:
            instance, later = gap.xreplace({variable: sympy.Integer(fact.taylor_terms + 1)}), gap
        else:
            instances = [gap.xreplace({variable: sympy.Integer(value)}) for value in (0, 1, 2)]
            instance = next(
                (one for one in instances if not one.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)),
                sympy.nan,
            )
            later = gap.diff(variable)
        zero = sympy.S.Zero
        now = Fact(Relation(instance, "=", zero), fact.general - {variable})
        return branch, [
            *facts,
            now,
            Fact(Relation(later, "=", zero), fact.general, taylor_terms=fact.taylor_terms + 1),
        ]

    def _by_factors(
        self, branch: Branch, facts: list[Fact], fact: Fact, candidates: list[Expr]
    ) -> list[Iterator[Branch]] | None:
        """A product is zero where any factor is."""
        top, bottom = fact.relation.gap.as_numer_denom()
        factors = [
            f
            for f in _factors(top)
            if f.is_zero is not False and unknowns(f) and not isinstance(f, sympy.exp)
        ]
        if (
            len(factors) == 1
            and not factors[0].is_Symbol
            and (size(factors[0]) >= size(top) or len(unknowns(factors[0])) == len(unknowns(top)))
        ):
            return None
        nonzero = [] if bottom.is_zero is False else [Relation(bottom, "!=", sympy.S.Zero)]
        options = []
        for factor in factors:
            option = replace(branch, conditions=branch.conditions + nonzero)
            if not unknowns(factor) - self.kept:
                continue
            if factor.is_Symbol:
                others = [other for other in factors if other != factor]
                is_amplitude = any(not other.is_Symbol for other in others) and not any(
                    other.has(factor) for other in others
                )
                aside = option.aside or (f"{factor.name.strip()} \\ne 0" if is_amplitude else "")
                option = replace(option, aside=aside, forced_to_zero=[*option.forced_to_zero, factor])
            options.append(
                self._solve(option, [Fact(Relation(factor, "=", sympy.S.Zero), defines=fact.defines), *facts])
            )
        return options or [iter(())]

    def _by_isolation(
        self, branch: Branch, facts: list[Fact], fact: Fact, candidates: list[Expr]
    ) -> list[Iterator[Branch]] | None:
        relation = fact.relation
        best: tuple[Expr, list[Root], tuple[int, ...]] | None = None
        if any(not symbol.is_integer for symbol in candidates):
            candidates = [symbol for symbol in candidates if not symbol.is_integer]
        for symbol in candidates:
            if best and symbol.is_real and not best[0].is_real:
                break  # a real symbol cannot take up what is left of a complex equation
            if any(node.has(symbol) for node in relation.gap.atoms(*BINDERS)):
                continue
            roots = isolate(relation.gap, sympy.S.Zero, symbol)
            if roots is None:
                continue
            is_plain = len(roots) == 1 and not _radicals(roots[0].value) - _radicals(relation.gap)
            is_plain = is_plain and bool(relation.gap.is_rational_function(symbol))
            cost = (
                not is_plain,
                not all(root.is_principal for root in roots),
                relation.gap.count(symbol) > 1,
                size(roots[0].value),
            )
            if best is None or cost < best[2]:
                best = (symbol, roots, cost)
            if is_plain:
                break
        if best is None:
            return None
        return [self._with_root(branch, facts, relation, best[0], root) for root in dict.fromkeys(best[1])]

    def _with_root(
        self, branch: Branch, facts: list[Fact], relation: Relation, symbol: Expr, root: Root
    ) -> Iterator[Branch]:
        if not root.is_principal:
            branch = replace(branch, aside=branch.aside or f"a range for {symbol.name.strip()}")
        if root.value == 0:
            branch = replace(branch, forced_to_zero=[*branch.forced_to_zero, symbol])
        checks = [] if is_costly(relation.both) else [replace(relation, sign="=")]
        if relation.gap.is_polynomial(symbol) and not _radicals(root.value) - _radicals(relation.gap):
            checks = []  # nothing was squared or cancelled
        return self._assign(branch, facts, symbol, root.value, *checks)

    def _with_unsolved(self, branch: Branch, facts: list[Fact]) -> Branch:
        unsolved: dict[Expr, Relation] = {}
        conditions = list(branch.conditions)
        for fact in facts:
            symbol = next((s for s in self._candidates(fact) if s not in unsolved and not s.is_integer), None)
            if symbol is None:
                conditions.append(replace(fact.relation, sign="="))
            elif is_costly(fact.relation.both):
                raise Unsure("a premise with an integral or a series in it could not be solved")
            else:
                unsolved[symbol] = fact.relation
        return replace(branch, conditions=conditions, unsolved=list(unsolved.items()))


def _factors(product: Expr) -> list[Expr]:
    if size(product) < 250:
        # Factoring treats these as plain symbols anyway, and must not look inside them.
        hidden = {node: sympy.Dummy() for node in ordered(product.atoms(sympy.Function, *BINDERS))}
        shown = {stand_in: node for node, stand_in in hidden.items()}
        plain = product.xreplace(hidden)
        is_modest = all(abs(power.exp) < 12 for power in plain.atoms(sympy.Pow) if power.exp.is_Rational)
        product = (sympy.factor(plain) if is_modest else sympy.factor_terms(plain)).xreplace(shown)
    factors = [
        factor.as_base_exp() if factor.is_Pow else (factor, 1) for factor in sympy.Mul.make_args(product)
    ]
    return [base for base, exponent in factors if not sympy.S(exponent).is_negative]


def _is_impossible(condition: Relation) -> bool:
    if condition.both.has(sympy.nan, sympy.zoo):
        return True
    if condition.left != 0 or condition.sign not in ("<", "<="):
        return bool(condition.sign == "!=" and condition.gap == 0)
    return bool(condition.right.is_nonpositive if condition.sign == "<" else condition.right.is_negative)


def _radicals(value: Expr) -> set[Expr]:
    return {power.base for power in value.atoms(sympy.Pow) if not power.exp.is_Integer}
