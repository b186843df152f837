"""Whether a reformatted text keeps the numbers, units, negations, quantifiers and connectives of its prose.

Sentences that are unchanged are set aside. In each passage between them, the words with a sense must be the
same, in the same order, and among the same neighbours. A heading or a new formula may carry one, and need not.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from alethic_helpers.compare_math.prose_words import Sentence, Word, read_sentences, words_of_formula

_MAY_GO = {"and", "then"}
_MAY_COME = {*_MAY_GO, "so"}  # as in "It follows that"
_ARTICLES = {"one", "一"}  # as often a pronoun or an article as a number
_SCOPES = ("not", "all", "some", "only", "or", "if", "iff", "unless", "because")
_DIRECTED = {"if", "because", "so", "unless"}
_NEGATING = ("un", "in", "im", "ir", "non", "dis", "a", "anti")
_ALIKE = 0.75  # the share of their words that two sentences have in common, where one is a copy of the other


def changed_prose(original: str, formatted: str) -> list[str]:
    """The passages whose meaning is not kept, as the original has them, or else as they were added."""
    old, new = _read(original, formatted)
    known = {sentence.words for sentence in old}
    changed = []
    matcher = SequenceMatcher(None, [each.words for each in old], [each.words for each in new])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        before, after = old[start:end], new[new_start:new_end]
        if kind == "insert":  # a result may be said twice
            after = [sentence for sentence in after if sentence.words not in known]
        if kind != "equal" and not _agree(before, after):
            changed.append(" ".join(sentence.text for sentence in before or after))
    return changed + _changed_headings(old, new)


def changed_in_book(original: str, book: str) -> list[str]:
    """A book retells, which the fidelity check judges. Here: each quantity, and each sentence that it copies."""
    old, new = _read(original, book)
    kept, known = {sentence.words for sentence in new}, {sentence.words for sentence in old}
    retold = [(sentence, _plain(sentence)) for sentence in new if sentence.words not in known]
    said = [word.sense for word in _spelt_out(new, set()) if word.sense]
    quantities = {*zip(said), *pairwise(said), *zip(said, said[2:], strict=False)}
    changed = []
    for sentence in old:
        if sentence.words in kept or sentence.is_heading:
            continue
        words = _plain(sentence)
        copies = [other for other, its in retold if len(words & its) > _ALIKE * len(words | its)]
        is_kept = not copies or any(_agree([sentence], [copy], _MAY_COME) for copy in copies)
        if not is_kept or not _quantities(sentence) <= quantities:
            changed.append(sentence.text)
    return changed + _changed_headings(old, new)


def _read(original: str, formatted: str) -> tuple[list[Sentence], list[Sentence]]:
    tags = set(re.findall(r"\\tag\*?\{([\w.]+)\}", original + formatted))
    return read_sentences(original, tags), read_sentences(formatted, tags)


def _agree(old: Sequence[Sentence], new: Sequence[Sentence], may_go: set[str] = _MAY_GO) -> bool:
    before, after = _prose(old), _prose(new)
    shared = {word for word in before if word.is_formula} & set(after)
    return (
        _is_within(_needed(before, may_go), _spelt_out(new, shared))
        and _is_within(_needed(after, _MAY_COME), _spelt_out(old, shared))
        and not _turns_a_word(before, after)
        and _keeps_its_scopes(before, after)
    )


def _prose(sentences: Sequence[Sentence]) -> list[Word]:
    return [word for sentence in sentences if not sentence.is_heading for word in sentence.words]


def _plain(sentence: Sentence) -> set[str]:
    return {word.text.removesuffix("s") for word in sentence.words if not word.sense} - {"do", "doe"}


def _needed(words: Sequence[Word], free: set[str]) -> list[str]:
    return [word.sense for word in words if word.sense not in ("", *free) and word.text not in _ARTICLES]


def _spelt_out(sentences: Sequence[Sentence], shared: set[Word]) -> list[Word]:
    """With the insides of each formula that the other text does not have."""
    return [
        part
        for sentence in sentences
        for word in sentence.words
        for part in (words_of_formula(word.text) if word.is_formula and word not in shared else [word])
    ]


def _is_within(senses: Sequence[str], words: Sequence[Word]) -> bool:
    """A counted noun has no sense once its number is in a formula, and is then known by its text."""
    rest = (word.sense or (word.text.removesuffix("s") if len(word.text) > 3 else "") for word in words)
    return all(sense in rest for sense in senses)


def _turns_a_word(old: Sequence[Word], new: Sequence[Word]) -> bool:
    """As from `stable` to `unstable`, or back."""
    before, after = Counter(word.text for word in old), Counter(word.text for word in new)
    lost, gained = before - after, after - before
    return "non" in lost + gained or any(
        len(word) > 3 and prefix + word in others
        for words, others in ((lost, gained), (gained, lost))
        for word in words
        for prefix in _NEGATING
    )


def _keeps_its_scopes(old: Sequence[Word], new: Sequence[Word]) -> bool:
    """No word crosses a `not` or an `if`, and a premise does not change places with what follows from it."""
    here, there = _landmarks(old), _landmarks(new)
    places = [(at, there[name]) for name, at in here.items() if name in there]
    for sense in _SCOPES:
        before, after = ([at for at, word in enumerate(words) if word.sense == sense] for words in (old, new))
        if len(before) == len(after) and any(bisect(before, a) != bisect(after, b) for a, b in places):
            return False
    order = [at for _, at in places]
    return order == sorted(order) or not any(word.sense in _DIRECTED for word in old)


def _landmarks(words: Sequence[Word]) -> dict[str, int]:
    """Where each formula, long word or pair of Chinese characters stands that occurs only once."""
    names = []
    for at, word in enumerate(words):
        if word.is_formula or (len(word.text) > 4 and not word.sense):
            names.append((word.text, at))
        elif at and all(not each.sense and each.text >= "\u3400" for each in words[at - 1 : at + 1]):
            names.append((words[at - 1].text + word.text, at))
    counts = Counter(name for name, _ in names)
    return {name: at for name, at in names if counts[name] == 1}


def _quantities(sentence: Sentence) -> set[tuple[str, ...]]:
    """Each number in figures, with its unit if it has one."""
    words = [*sentence.words, Word("")]
    return {
        (word.sense, following.sense) if following.is_unit else (word.sense,)
        for word, following in pairwise(words)
        if word.sense and word.text[-1].isdigit()
    }


def _changed_headings(old: Sequence[Sentence], new: Sequence[Sentence]) -> list[str]:
    """A heading may be replaced. One that is kept, but for a `not` or a number, says something else."""
    senses: dict[frozenset[str], list[list[str]]] = {}
    for sentence in new:
        if sentence.is_heading:
            senses.setdefault(frozenset(_plain(sentence)), []).append(_needed(sentence.words, _MAY_COME))
    return [
        sentence.text.strip("# ")
        for sentence in old
        if sentence.is_heading
        and len(words := frozenset(_plain(sentence))) > 2
        and words in senses
        and _needed(sentence.words, _MAY_COME) not in senses[words]
    ]
