"""Rewrites words of operators by the known equations. Each new rule goes through the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from alethic_helpers.checker.kernel.polynomials import Polynomial, as_term
from alethic_helpers.checker.kernel.terms import ONE, ZERO, Term, gap
from alethic_helpers.checker.search.prover import Prover
from alethic_helpers.checker.trees import joined

Word = tuple[Term, ...]
_MAX_RULES = 60
_MAX_WORD = 6


def by_words(polynomial: Polynomial) -> dict[Word, Polynomial]:
    """The coefficient of each word."""
    found: dict[Word, Polynomial] = {}
    for (factors, word), value in polynomial.items():
        found.setdefault(word, {})[factors, ()] = value
    return found


def _rank(word: Word) -> tuple[int, list[str]]:
    return len(word), [letter.name for letter in word]


def _place(word: Word, part: Word) -> int:
    return next((at for at in range(len(word) - len(part) + 1) if word[at : at + len(part)] == part), -1)


class Rules:
    """Each rule is a known equation, filed under its leading word with that word's coefficient."""

    def __init__(self, prover: Prover, is_number: Callable[[Word], bool] = lambda _: False) -> None:
        self.is_number = is_number
        self.prover, self.ring = prover, prover.context.ring
        self.rules: dict[Word, tuple[Term, Term]] = {}
        self.scalars: list[Term] = []  # equations between numbers that follow
        self.is_complete = True
        self.is_blocked = False  # a short rule was left out, and not only long ones
        self._pairs: list[tuple[Word, Word]] = []

    def words(self, term: Term) -> dict[Word, Polynomial]:
        found = by_words(self.prover.normal(term))
        return {word: value for word, value in found.items() if not self.ring.is_zero(value)}

    def reduced(self, term: Term) -> tuple[Term, list[Term]]:
        """A rest with no leading word in it, and the multiples of rules that the term has besides."""
        cited: list[Term] = []
        while True:
            words = self.words(term)
            matches = (
                (word, lead)
                for word in sorted(words, key=_rank, reverse=True)
                for lead in self.rules
                if _place(word, lead) >= 0
            )
            word, lead = next(matches, ((), ()))
            rest = as_term(
                {(factors, one): value for one, part in words.items() for (factors, _), value in part.items()}
            )
            if not lead:
                return rest, cited
            at, (equation, coefficient) = _place(word, lead), self.rules[lead]
            before = joined(
                "mul", [as_term(self.prover.normal(as_term(words[word]) / coefficient)), *word[:at]]
            )
            after = joined("mul", word[at + len(lead) :])
            cited += [equation, before, after]
            term = rest - Term("mul", before, gap(equation), after)

    def add(self, term: Term, cited: list[Term]) -> None:
        """`term` is zero, since it is the sum of the `cited` multiples."""
        rest, used = self.reduced(term)
        words = self.words(rest)
        if not words:
            return
        equation, lead = Term("eq", ZERO, rest), max(words, key=_rank)
        if not used and cited[1:] == [ONE, ONE]:
            equation = cited[0]
        elif not self.prover.combine(
            equation, cited=[*cited, *(-one if at % 3 == 1 else one for at, one in enumerate(used))]
        ):
            self.is_complete, self.is_blocked = False, True
            return
        coefficient = as_term(words[lead])
        if not lead or self.is_number(lead) or (len(words) == 1 and self._is_state(lead)):
            self.scalars.append(equation)
        elif (
            len(lead) > _MAX_WORD
            or len(self.rules) >= _MAX_RULES
            or not self.prover.show(Term("ne", ZERO, coefficient))
        ):
            self.is_complete, self.is_blocked = False, self.is_blocked or len(lead) <= _MAX_WORD
        else:
            older = [self.rules.pop(word)[0] for word in list(self.rules) if _place(word, lead) >= 0]
            self.rules[lead] = equation, coefficient
            self._pairs += [
                pair for word in self.rules for pair in dict.fromkeys(((lead, word), (word, lead)))
            ]
            for one in older:
                self.add(gap(one), [one, ONE, ONE])

    @staticmethod
    def _is_state(word: Word) -> bool:
        """A state is not zero, so only its coefficient can be."""
        return len(word) == 1 and word[0].name.startswith(("|", "\\langle"))

    def completing(self) -> Iterator[None]:
        """Adds what follows where two leading words overlap. It yields after each new rule."""
        while self._pairs:
            self._pairs.sort(key=lambda pair: -len(pair[0] + pair[1]))
            first, second = self._pairs.pop()
            for length in range(1, min(len(first), len(second))):
                if first in self.rules and second in self.rules and first[-length:] == second[:length]:
                    (one, a), (other, b), before = self.rules[first], self.rules[second], set(self.rules)
                    cited = [
                        one,
                        b,
                        joined("mul", second[length:]),
                        other,
                        joined("mul", [-a, *first[:-length]]),
                        ONE,
                    ]
                    self.add(Term("mul", cited[1], gap(one), cited[2]) + cited[4] * gap(other), cited)
                    if before != self.rules.keys():
                        yield
