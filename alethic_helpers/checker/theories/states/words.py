"""Kets, bras and traces beside operators that no finite matrices can be, such as a ladder's.

Each is reduced by the premises to words that no rule changes. A word from a bra to a ket is then a number, and what is
left is a question about numbers.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from alethic_helpers.checker.findings import Refuted, Unchecked, Verdict, holds, relying_on
from alethic_helpers.checker.kernel.polynomials import as_term
from alethic_helpers.checker.kernel.terms import (
    IMAGINARY,
    ONE,
    TRUE,
    ZERO,
    Rejected,
    Term,
    gap,
    number,
    substitute,
    variable,
)
from alethic_helpers.checker.latex import latex
from alethic_helpers.checker.reasons import Unsure, reason
from alethic_helpers.checker.search.instances import tidy
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.statements.question import Question
from alethic_helpers.checker.theories.lowering import (
    equations,
    formal,
    glance,
    prover_of,
    relation_of,
    slope_of,
    unfolded,
    without_witness,
)
from alethic_helpers.checker.theories.operators.rewriting import Rules, Word
from alethic_helpers.checker.theories.states.matrices import examples, in_parts
from alethic_helpers.checker.theories.states.notation import adjoint
from alethic_helpers.checker.theories.theory import Bench
from alethic_helpers.checker.trees import KINKS, conjuncts, find, joined, names, negated, rational, rebuilt

_ENDS = ("ket", "bra")
_MAX_INSTANCES = 40


def _tidied(term: Term) -> Term:
    return rebuilt(term, lambda part: part.with_args(*map(tidy, part.args)) if part.op in _ENDS else part)


def _length(term: Term, question: Question) -> int:
    """The most operators that stand in one product."""
    if term.op in _ENDS or (term.op == "var" and question.scope.sort(term.name) != "operator"):
        return 0
    inner = [_length(arg, question) for arg in term.args]
    if term.op == "pow":
        return inner[0] * int(min(rational(term.args[1]) or 1, 6))
    return 1 if term.op == "var" else sum(inner) if term.op == "mul" else max(inner, default=0)


class _Unrecorded(Prover):
    """What comes of it is only tested, so no certificate is built."""

    def combine(self, claim: Term, rest: Term = ZERO, scale: Term = ONE, cited: Sequence[Term] = ()) -> bool:
        return True

    def show(self, relation: Term) -> bool:
        return self.holds(relation)


class _Reduction:
    def __init__(self, question: Question, bench: Bench, with_adjoints: bool) -> None:
        self.scope, self.with_adjoints = question.scope, with_adjoints
        self.conditions: list[Term] = []  # under which the instances hold
        self.ends: dict[Term, Term] = {}  # the ket or the bra that a variable stands for
        self.numbers: dict[Word, Term] = {}
        self.facts: list[Term] = []
        question = question.mapped(_tidied)
        self.context = formal(question)
        self.shows = prover_of(question, bench).show
        premises = [one for premise in self._instances(question) for one in conjuncts(premise)]
        premises += [
            adjoint(one, self.scope)
            for one in premises
            if with_adjoints and one.op == "eq" and self.scope.has_operators(one)
        ]
        brackets = (
            find("bracket", question.statement.goal, *premises)
            if find(("lt", "le"), question.statement.goal)
            else []
        )
        premises += [Term("le", ZERO, one) for one in brackets if self._is_norm(one.args[0])]
        premises += self._schwarz(question) if brackets and with_adjoints else []
        self.question = unfolded(
            question.restated(premises=premises), lambda _, head, __: self.scope.sort(head.name) == "operator"
        )
        self.rules = Rules(_Unrecorded(self.context, bench.tactics), self._is_number)

    def _schwarz(self, question: Question) -> list[Term]:
        """Cauchy and Schwarz, for the goal's one state and what its few operators make of it."""
        goal = question.statement.goal
        kets = find("ket", goal)
        letters = [one for one in find("var", goal) if self.scope.sort(one.name) == "operator"]
        letters = [one for one in letters if one is not kets[0].args[0]] if len(kets) == 1 else []
        if not 0 < len(letters) <= 2:
            return []

        def inner(first: Term, second: Term) -> Term:
            return Term("bracket", adjoint(first * kets[0], self.scope) * second * kets[0])

        bases = [
            one.args[0] for one in find("pow", goal) if not find(_ENDS, one) and self.scope.has_operators(one)
        ]
        found = [Term("le", ZERO, inner(one, one)) for one in dict.fromkeys([*letters, *bases])]
        for a, b in combinations([*letters, ONE], 2):
            size = Term("re", inner(a, b)) ** number(2) + Term("im", inner(a, b)) ** number(2)
            found.append(Term("le", size, inner(a, a) * inner(b, b)))
        return found

    def _instances(self, question: Question) -> list[Term]:
        old = question.statement
        general = [one for one in old.premises if one.op == "all" and find(_ENDS, one)]
        found = [one for one in old.premises if one not in general]
        definitions = [one for one in found if one.op == "eq" and one.args[0].op == "var"]
        depth = max(1, _length(unfolded(question.restated(premises=definitions)).statement.goal, question))
        depth += 2 * (
            self.with_adjoints and any(find("ket", one) and one not in definitions for one in found)
        )
        seen: set[Term] = set()
        waiting = find(_ENDS if self.with_adjoints else "ket", old.goal, *found)
        for law in general:  # a goal about numbers, such as E_n, names its states by its indices
            own, kets = law.args[0].args, find("ket", law)
            places = [call.args for call in find("call", old.goal) if call.name in names(law)]
            places += [own] * (not waiting or law.args[0].free <= old.goal.free)
            waiting += [
                _tidied(substitute(kets[0], {a.name: b for a, b in zip(own, place, strict=False)}))
                for place in places
                if kets and not find(_ENDS, old.goal)
            ]
        for turn in range(depth + 1):
            every = find(_ENDS, old.goal, *found)
            new = [
                one
                for law in general
                for one in self._at(law, waiting if turn < depth else [], every)
                if one not in seen
            ]
            seen |= set(new)
            found += list(dict.fromkeys(new))
            waiting = find("ket", *new)
        if len(seen) > _MAX_INSTANCES:
            raise Unsure("operators_undecided")
        return found

    def _at(self, law: Term, waiting: list[Term], every: list[Term]) -> Iterator[Term]:
        """The law at each label that its first bra and ket can have."""
        own, relation = law.args[0].free, law.args[2]
        patterns = [one for one in find(_ENDS, relation.args[0]) or find(_ENDS, relation) if one.free & own][
            :2
        ]
        pool = every if find("bracket", relation) else waiting
        for chosen in product(*([one for one in pool if one.name == pattern.name] for pattern in patterns)):
            values: dict[str, Term] = {}
            for pattern, end in zip(patterns, chosen, strict=True):
                for slot, value in zip(pattern.args[1:], end.args[1:], strict=True):
                    for name in sorted(slot.free & own - values.keys())[:1]:
                        if (shift := rational(tidy(slot - variable(name)))) is not None:
                            values[name] = tidy(value - substitute(slot, {name: ZERO})) if shift else value
            if not all(
                self.context.is_integer(one) or self.scope.sort(name) != "integer"
                for name, one in values.items()
            ):
                continue
            guards = [one for one in substitute(law.args[1], values).args if not self.shows(one)]
            if all(one.free and not self.shows(negated(one)) for one in guards):
                self.conditions += guards
                yield _tidied(substitute(relation, values))

    # Words.

    def _kind(self, letter: Term) -> str:
        return self.ends[letter].op if letter in self.ends else ""

    def _is_number(self, word: Word) -> bool:
        return bool(word) and self._kind(word[0]) == "bra" and self._kind(word[-1]) == "ket"

    def lettered(self, term: Term) -> Term:
        """With a variable for each ket and bra, and each bracket and trace worked out."""

        def change(part: Term) -> Term:
            if part.op in _ENDS:
                label = (
                    ", ".join(map(latex, part.args[1:]))
                    if part.args[1:] and len(part.name.split(",")[0].strip("\\").split("_")) == 1
                    else part.name + "".join(f"[{latex(one)}]" for one in part.args[1:])
                )
                name = variable(
                    self.scope.adopt(
                        f"|{label}\\rangle" if part.op == "ket" else f"\\langle {label}|", "operator"
                    )
                )
                if self.ends.setdefault(name, part) is not part:
                    raise Unsure("two_declarations", name=name.name)
                return name
            if part.op == "trace":
                return self._trace(part.args[0])
            return self._bracket(part.args[0]) if part.op == "bracket" else part

        return rebuilt(term, change)

    def _adjoint(self, term: Term) -> Term:
        return self.lettered(adjoint(rebuilt(term, lambda part: self.ends.get(part, part)), self.scope))

    def _bracket(self, term: Term) -> Term:
        return self.collapsed(self.rules.reduced(term)[0])

    def _is_norm(self, term: Term) -> bool:
        factors = list(term.args) if term.op == "mul" else []
        halves = [adjoint(one, self.scope) for one in factors[::-1]]
        is_square = len(factors) == 3 and factors[1].op == "pow" and rational(factors[1].args[1]) == 2
        return bool(factors) and halves == factors and (len(factors) % 2 == 0 or is_square)

    def collapsed(self, term: Term) -> Term:
        """With a number for each run of a word from a bra to a ket."""
        terms = []
        for word, coefficient in self.rules.words(term).items():
            factors, start = [as_term(coefficient)], None
            for at, letter in enumerate(word):
                start = at if self._kind(letter) == "bra" else start
                if start is None:
                    factors.append(letter)
                elif self._kind(letter) == "ket":
                    factors, start = [*factors, self._number(word[start : at + 1])], None
            terms.append(joined("mul", [*factors, *(word[start:] if start is not None else ())]))
        return joined("add", terms)

    def _number(self, word: Word) -> Term:
        bra, ket = self.ends[word[0]], self.ends[word[-1]]
        family = self.scope.kept["families"][ket.name]
        if (
            len(word) == 2
            and bra.name == ket.name
            and (family.is_orthonormal or (family.is_normalised and bra.args == ket.args))
        ):
            gaps = [tidy(a - b) for a, b in zip(bra.args[1:], ket.args[1:], strict=True)]
            tests = [Term("eq", one, ZERO) for one in gaps if one is not ZERO]
            if any(not one.free for one in tests) or not tests:
                return ZERO if tests else ONE
            return Term("cases", ONE, joined("and", tests), ZERO, TRUE)
        if word not in self.numbers:
            name = " ".join(one.name for one in word).replace("| |", "|")
            real, imaginary = (variable(self.scope.adopt(f"\\{part} {name}")) for part in ("Re", "Im"))
            twin = self.rules.reduced(self._adjoint(joined("mul", word)))[0]
            is_real = twin is as_term(self.context.normal(joined("mul", word)))
            self.numbers[word] = real if is_real else real + IMAGINARY * imaginary
            if len(word) == 2 and is_real:
                self.facts.append(Term("lt", ZERO, real))
            other = next(iter(self.rules.words(twin)), ())
            if (
                not is_real
                and other not in self.numbers
                and twin is as_term(self.context.normal(joined("mul", other)))
            ):
                self.numbers[other] = real - IMAGINARY * imaginary
            elif not is_real and len(self.numbers) < 24:
                self.facts.append(Term("eq", real - IMAGINARY * imaginary, self.collapsed(twin)))
        return self.numbers[word]

    def _trace(self, term: Term) -> Term:
        terms = []
        for word, coefficient in self.rules.words(term).items():
            if any(map(self._kind, word)):
                at = next(at for at, letter in enumerate(word) if self._kind(letter) == "bra")
                value = self._bracket(joined("mul", word[at:] + word[:at]))
            else:
                turns = (" ".join(one.name for one in word[at:] + word[:at]) for at in range(len(word)))
                name = f"\\operatorname{{tr}}({min(turns, default='1')})"
                value = self._named_trace(name, word)
            terms.append(as_term(coefficient) * value)
        return joined("add", terms)

    def _named_trace(self, name: str, word: Word) -> Term:
        if not word:
            return variable(self.scope.adopt(name, kind="positive"))
        key = (variable(name),)
        if key not in self.numbers:
            real, imaginary = (variable(self.scope.adopt(f"\\{part} {name}")) for part in ("Re", "Im"))
            self.numbers[key] = real + IMAGINARY * imaginary
            twin = self._adjoint(joined("mul", word))
            self.facts.append(Term("eq", real - IMAGINARY * imaginary, self._trace(twin)))
            half = len(word) // 2
            if len(word) % 2 == 0 and self.rules.words(self._adjoint(joined("mul", word[half:]))).keys() == {
                word[:half]
            }:
                self.facts.append(Term("le", ZERO, real))
        return self.numbers[key]

    def has_values_for(self, lowered: Question) -> bool:
        """Whether no bracket is left open in its goal."""
        return all(lowered.statement.goal.free.isdisjoint(one.free) for one in self.numbers.values())

    def lowered(self) -> Question:
        statement, has_operators = self.question.statement, self.scope.has_operators
        laws = [one for one in statement.premises if has_operators(one)]
        if any(
            relation_of(one).op != "eq" for one in (*laws, *filter(has_operators, conjuncts(statement.goal)))
        ):
            raise Unsure("operator_order")
        gaps = sorted((self.lettered(gap(relation_of(one))) for one in laws), key=lambda one: one.size)
        for one in gaps:
            self.rules.add(one, [Term("eq", ZERO, one), ONE, ONE])
        list(self.rules.completing())
        if find("trace", statement.goal):
            letters = [
                ONE,
                *(one for one in find("var", *gaps) if has_operators(one) and not self._kind(one)),
            ]
            self.facts += [
                Term("eq", ZERO, self._trace(one * law))
                for law in gaps
                for one in letters
                if law.free.isdisjoint(end.name for end in self.ends)
            ]
        premises = [self.lettered(one) for one in statement.premises if not has_operators(one)]
        for fact in self.rules.scalars:
            words = self.rules.words(self.collapsed(gap(fact)))
            premises += [Term("eq", ZERO, as_term(one)) for one in words.values()] if len(words) == 1 else []
        goal = joined("and", map(self._goal, conjuncts(statement.goal)))
        conditions = [self.lettered(one) for one in statement.conditions if not has_operators(one)]
        goal, *premises = map(self._multiplied_out, (goal, *premises, *self.facts))
        lowered = self.question.restated(goal, premises, [*conditions, *self.conditions])
        # An equation with a conjugate in it can be solved only part by part.
        parted = {
            one.args[0].name: in_parts(one.args[0].name, self.scope)
            for one in find("conj", *premises)
            if one.args[0].op == "var"
        }
        return lowered.mapped(lambda term: substitute(term, parted)) if parted else lowered

    def _multiplied_out(self, relation: Term) -> Term:
        """The imaginary parts of an inequality must cancel before a solver can read it."""
        is_order = relation.op in ("lt", "le") and find("i", relation)
        return relation.with_args(ZERO, as_term(self.context.normal(gap(relation)))) if is_order else relation

    def _goal(self, goal: Term) -> Term:
        if not self.scope.has_operators(goal):
            return self.lettered(goal)
        rest = self.collapsed(self.rules.reduced(self.lettered(gap(goal)))[0])
        words = self.rules.words(rest)
        if self.with_adjoints and words and all(word and self._kind(word[-1]) == "ket" for word in words):
            return Term(
                "eq", self._bracket(self._adjoint(rest) * rest), ZERO
            )  # a state is zero if its norm is
        return equations(map(as_term, words.values()))


def _edges(question: Question, guards: list[Term], bench: Bench) -> list[Question] | None:
    """The cases in which an instance's label falls just outside its range, as n - 1 does at n = 0."""
    context, found = formal(question), dict[tuple[str, Term], None]()
    shows = prover_of(question, bench).show
    for guard in dict.fromkeys(guards):
        margin = tidy(gap(guard) - (ONE if guard.op == "lt" else ZERO))
        count = next((at for at in range(1, 6) if shows(Term("le", ZERO, tidy(margin + number(at))))), 0)
        name = next(
            (
                one
                for one in sorted(margin.free, reverse=True)
                if rational(tidy(slope_of(margin, one)))
                in ((1, -1) if len(margin.free) > 1 else (1, -1, 2, -2))
            ),
            "",
        )
        if guard.op not in ("le", "lt") or not count or not name or not context.is_integer(margin):
            return None
        for at in range(1, count + 1):
            value = tidy(variable(name) - (margin + number(at)) / slope_of(margin, name))
            if value.free or (rational(value) or 0).denominator == 1:
                found[name, value] = None
    cases = []
    for name, value in found:
        old = question.statement
        goal, *conditions = (
            substitute(one, {name: value})
            for one in (old.goal, *(one for one in old.conditions if one.op != "all"))
        )
        premises = (
            one if one.op == "all" and name in one.args[0].free else substitute(one, {name: value})
            for one in old.premises
        )
        if not any(one.op in ("lt", "le", "ne") and shows(negated(one)) for one in conditions):
            cases.append(question.restated(goal, premises, (one for one in conditions if one.free)))
    return cases


def _is_determined(question: Question, reduction: _Reduction, lowered: Question) -> bool:
    """Whether the words are a faithful model. A norm that must not be negative can say more than they do."""
    old, goal = question.statement, lowered.statement.goal
    is_known = reduction.has_values_for(lowered)
    is_number = not question.scope.has_operators(old.goal)
    for premise in map(relation_of, old.premises):
        is_norm = premise.op == "eq" and premise.args[0].op == "bracket" and not _length(premise, question)
        kills = (
            premise.op == "eq"
            and ZERO in premise.args
            and _length(premise, question) > 1
            and find("ket", premise)
        )
        if kills or (find(("bracket", "trace"), premise) and not is_norm and not (is_known and is_number)):
            return False
    is_spectral = not find(("ket", "call"), old.goal) and any(
        one.op != "all" and find("ket", one) for one in old.premises
    )
    is_plain = not find(("lt", "le", "ne", "sin", "cos", *KINKS - {"cases"}), goal)
    return (
        not reduction.rules.is_blocked
        and not is_spectral
        and (
            (is_known and not old.goal.free.isdisjoint(goal.free) and not find(("sin", "cos"), goal))
            or (is_known and (is_plain or not goal.free))
            or (is_plain and not old.premises)
        )
    )


def by_words(question: Question, bench: Bench, depth: int = 3) -> Verdict:
    verdicts = []
    for with_adjoints in (False, True):
        with suppress(Rejected):
            reduction = _Reduction(question, bench, with_adjoints)
            lowered = reduction.lowered()
            verdict = bench.ask(lowered)
            if holds(verdict):
                cases = (
                    _edges(question, reduction.conditions, bench)
                    if depth or not reduction.conditions
                    else None
                )
                if cases is None:
                    raise Unsure("range_of_premise")
                others = (by_words(one, bench, depth - 1) for one in cases)
                return next((one for one in others if not holds(one)), relying_on(verdict, "hilbert_space"))
            is_sure = _is_determined(question, reduction, lowered)
            if (
                with_adjoints
                and is_sure
                and isinstance(verdict, Refuted)
                and reduction.has_values_for(lowered)
            ):
                return verdict
            verdicts.append(verdict if is_sure or with_adjoints else without_witness(verdict))
    if len(verdicts) == 2 and all(isinstance(one, Refuted) for one in verdicts):
        return verdicts[0]
    has_family = any(one.op == "all" for one in question.statement.premises) or any(
        one.args[1:] for one in find(_ENDS, *question.terms)
    )
    with suppress(Unsure, Rejected):
        for example in () if has_family or question.is_hurried else examples(question):
            if isinstance(found := glance(example, bench), Refuted):
                return found
    return without_witness(verdicts[0]) if verdicts else Unchecked(reason("operators_undecided"))
