"""Decides an equation between operators, by rewriting words with the premises until nothing changes.

The rules are completed first (a Gröbner basis in the free algebra), so that a remainder which is not
zero shows that the equation does not follow. Coefficients are numbers, at one point at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mpmath import mp

from alethic_helpers.checks import symbolic
from alethic_helpers.checks.evaluate import Number, evaluate
from alethic_helpers.checks.infinite import Undefined, Values
from alethic_helpers.checks.judge import Trial, printed
from alethic_helpers.checks.nodes import Expr, Relation, Unsure, ordered, together
from alethic_helpers.checks.outcome import Outcome, unchecked
from alethic_helpers.checks.points import values_at

Word = tuple[int, ...]
Polynomial = dict[Word, Number]
_MAX_RULES = 60
_MAX_WORD = 6
_MAX_REWRITES = 1500
_DIGITS = 120


def has_operators(relation: Relation) -> bool:
    return not (relation.left.is_commutative and relation.right.is_commutative)


def operator_equation(trial: Trial, premises: Sequence[Relation]) -> Outcome:
    goal = trial.goal
    if goal.sign != "=":
        raise Unsure("only equations between operators can be checked")
    premises = [premise.put(trial.branch.solved) for premise in premises if premise.sign == "="]
    as_stated = replace(trial, written=goal), list(premises)
    for at in range(len(premises)):  # an operator that a premise gives outright is replaced by its formula
        name, formula = premises[at].left, premises[at].right
        if name.is_Symbol and not name.is_commutative and not formula.has(name):
            goal, premises = goal.put({name: formula}), [premise.put({name: formula}) for premise in premises]
    outcome = _by_rewriting(replace(trial, written=goal), premises, is_quick=False)
    if outcome.lacks_points and (again := _by_rewriting(*as_stated, is_quick=True)).holds:
        return again
    return outcome


def _by_rewriting(trial: Trial, premises: Sequence[Relation], is_quick: bool) -> Outcome:
    """A quick try does not complete the rules, so it can confirm but never refute."""
    goal = trial.goal
    content = together([goal, *premises])
    letters = ordered(symbol for symbol in content.free_symbols if not symbol.is_commutative)
    trial.sampler.include(*(symbol for symbol in content.free_symbols if symbol.is_commutative))
    trial.sampler.symbols = [symbol for symbol in trial.sampler.symbols if symbol.is_commutative]
    points = trial.points(3)
    if symbolic.is_zero(goal.gap):
        return Outcome("proved")
    for point in points:
        with mp.workdps(_DIGITS):
            values = values_at(point, trial.branch)
            try:
                left, right, *known = (
                    _polynomial(side, letters, values)
                    for side in (goal.left, goal.right, *(p.gap for p in premises))
                )
            except Undefined:
                return unchecked("a coefficient has no value at a point that was tried")
            rules = _Rules(known, 0 if is_quick else _MAX_REWRITES)
            if () in rules.rules:
                return unchecked("its premises contradict one another")
            left, right = rules.reduced(left), rules.reduced(right)
            if not _add(left, right, -1):
                continue
            if not rules.is_complete or trial.is_rounded:
                reason = "it could not be derived from its premises, nor shown not to follow"
                return Outcome("unchecked", reason, lacks_points=True)
            outcome = trial.refutation(point, mp.zero, mp.one)
            assert outcome.counterexample
            found = replace(outcome.counterexample, left=_shown(left, letters), right=_shown(right, letters))
            return replace(outcome, counterexample=found, detail=str(found))
    return Outcome("tested", "both sides reduce to the same operator")


def _shown(polynomial: Polynomial, letters: list[Expr]) -> str:
    terms = [
        " ".join([f"({printed(polynomial[word])})", *(letters[at].name for at in word)])
        for word in sorted(polynomial)
    ]
    return " + ".join(terms[:8] + ["..."] * (len(terms) > 8)) or "0"


def _add(first: Polynomial, second: Polynomial, factor: Number = 1) -> Polynomial:
    total = dict(first)
    for word, coefficient in second.items():
        term = coefficient * factor
        total[word] = total.get(word, 0) + term
        if abs(total[word]) <= abs(term) * 1e-70:
            del total[word]
    return total


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for word, coefficient in first.items():
        total = _add(total, {word + other: value for other, value in second.items()}, coefficient)
    return total


def _polynomial(node: Expr, letters: list[Expr], values: Values) -> Polynomial:
    if node.is_commutative:
        values.drops_noise = True
        return _add({}, {(): evaluate(node, values)})
    if node.is_Symbol:
        return {(letters.index(node),): mp.one}
    if not (node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp > 0)):
        raise Unsure("only sums, products and whole powers of operators can be checked")
    result: Polynomial = {} if node.is_Add else {(): mp.one}
    for part in [node.base] * int(node.exp) if node.is_Pow else node.args:
        result = (_add if node.is_Add else _times)(result, _polynomial(part, letters, values))
    return result


def _leading(polynomial: Polynomial) -> Word:
    return max(polynomial, key=lambda word: (len(word), word))


def _find(word: Word, part: Word) -> int:
    return next((at for at in range(len(word) - len(part) + 1) if word[at : at + len(part)] == part), -1)


class _Rules:
    """Each rule is a polynomial that is zero, filed under its leading word, whose coefficient is 1."""

    def __init__(self, known: list[Polynomial], effort: int) -> None:
        self.rules: dict[Word, Polynomial] = {}
        self.is_complete = True
        self.rewrites = 0
        waiting, added = list(known), 0
        while waiting and () not in self.rules:
            waiting.sort(key=lambda polynomial: -max(map(len, polynomial), default=0))
            polynomial = self.reduced(waiting.pop())
            if not polynomial:
                continue
            word, added = _leading(polynomial), added + 1
            if self.rewrites > max(effort, 300) or added > _MAX_RULES or len(word) > _MAX_WORD:
                self.is_complete = False
                break
            for old in [old for old in self.rules if _find(old, word) >= 0]:
                waiting.append(self.rules.pop(old))
            self.rules[word] = _add({}, polynomial, 1 / polynomial[word])
            self.is_complete &= effort > 0
            for other in self.rules if effort else ():
                waiting += [*self._overlaps(word, other), *self._overlaps(other, word)]

    def _overlaps(self, first: Word, second: Word) -> Iterator[Polynomial]:
        for length in range(1, min(len(first), len(second))):
            if first[-length:] == second[:length]:
                one = _times(self.rules[first], {second[length:]: mp.one})
                yield _add(one, _times({first[:-length]: mp.one}, self.rules[second]), -1)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        done: Polynomial = {}
        polynomial = dict(polynomial)
        while polynomial:
            word = _leading(polynomial)
            part, at = next(((part, at) for part in self.rules if (at := _find(word, part)) >= 0), ((), -1))
            if at < 0:
                done[word] = polynomial.pop(word)
                continue
            multiple = {
                word[:at] + inner + word[at + len(part) :]: value for inner, value in self.rules[part].items()
            }
            polynomial = _add(polynomial, multiple, -polynomial[word])
            polynomial.pop(word, None)
            self.rewrites += 1
        return done


def adjoints(premises: Sequence[Relation], content: Expr) -> list[Relation]:
    """The premises' adjoints, if an operator with no daggered partner is taken as Hermitian."""

    def adjoint(node: Expr) -> Expr:
        if node.is_commutative:
            return node.conjugate()
        if node.is_Symbol:
            plain = node.name.removesuffix("^\\dagger")
            swapped = node.name.translate(str.maketrans("+-", "-+"))
            partners = [plain if plain != node.name else node.name + "^\\dagger", swapped]
            return next((s for name in partners for s in content.free_symbols if s.name == name), node)
        return adjoint(node.base) ** node.exp if node.is_Pow else node.func(*map(adjoint, node.args[::-1]))

    return [premise.map(adjoint) for premise in premises]
