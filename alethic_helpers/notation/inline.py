"""The links of the formulas in a document's sentences. `L7/2` is the second on line 7."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation import alternatives, phrases
from alethic_helpers.notation.links import MAX_LINKS, Display, RawLink, bounded_formulas, split_display
from alethic_helpers.notation.markdown import Formula
from alethic_helpers.notation.segments import RELATIONS, split_at
from alethic_helpers.notation.tokens import Token, tokenize

AND, OR = Token("\\text{ and }"), Token("\\text{ or }")
_OPEN_END = re.compile(r"(?:\\(?:perp|bot|parallel|subset|subseteq|in|notin)|[⊥∥⊂∈]|//)\s*$")
_PLANE = re.compile(r"\s*(?:[平底侧]?面|(?:the )?plane)\s*")
_AROUND = 200  # characters beyond a line's formulas, in which their sentence may go on
_UNCLEAR = 'it is unclear what its "or" joins'
_SAID = re.compile(r"(.+?) (is|are) ((?:(?:[a-z]{2,}|a(?= [a-z]{2})) ?)+)(.*)")


def read_inline(document: str) -> list[Display]:
    """One for each formula that has a link, and one for each fact in words. Those come last on their line."""
    found: list[Display] = []
    inline = (formula for formula in bounded_formulas(document) if not formula.is_display)
    count = 0
    for line, group in groupby(inline, lambda formula: formula.line):
        own = list(_of_line(document, list(group)))
        for number, link in enumerate((link for display in own for link in display.links), 1):
            link.label, link.line, link.is_inline = f"L{line}/{number}", line, True
            count += 1
        if count > MAX_LINKS:
            break
        found += own
    return found


def _of_line(document: str, formulas: list[Formula]) -> Iterator[Display]:
    start, end = formulas[0].start, formulas[-1].end
    between = [document[a.end : b.start] for a, b in pairwise(formulas)]
    words = [document[max(0, start - _AROUND) : start], *between, document[end : end + _AROUND]]
    displays, joined = _displays(formulas, words)
    found, unclear = list(enumerate(displays)), alternatives.unclear(words, joined)
    pieces = [words[0][-20:].rpartition("\n")[2], *between, words[-1].partition("\n")[0]]
    sentence = phrases.MARK.join(piece.replace(phrases.MARK, " ") for piece in pieces)
    with suppress(AlethicError):
        stated = phrases.stated_in(sentence, [one.latex for one in formulas]) if len(formulas) < 200 else ()
        found += [(at, Display(0, [link])) for at, link in sorted(stated, key=lambda pair: pair[0])]
    for at, display in found:
        if links := _unclear(display.links) if at in unclear else display.links:
            yield replace(
                display, links=links, start=formulas[at].start, line=formulas[at].line, is_inline=True
            )


def _displays(formulas: list[Formula], words: list[str]) -> tuple[list[Display], list[range]]:
    """One for each formula, and the lists of alternatives. The first formula of a list has all its links."""
    found, tokens = [Display(0) for _ in formulas], [list[Token]() for _ in formulas]
    for at, formula in enumerate(formulas):
        latex = formula.latex
        if _OPEN_END.search(latex) and formulas[at + 1 :] and _PLANE.fullmatch(words[at + 1]):
            latex += f" \\text{{{words[at + 1].strip()}}} {formulas[at + 1].latex}"
        with suppress(AlethicError):  # a sentence's formula is no finding unless the claims point at it
            tokens[at] = tokenize(latex)
            found[at] = _split(tokens[at])
    joined = []
    for run in list(alternatives.lists(words, [display.links for display in found])):
        with suppress(AlethicError):
            together = _split([token for at in run for token in (OR, *_with_signs(tokens[at]))][1:])
            # There must be as many links as before, since the claims point at them by number.
            if len(together.links) == sum(len(found[at].links) for at in run):
                found[run.start : run.stop] = [together, *(Display(0) for _ in run[1:])]
                joined.append(run)
    return found, joined


def _unclear(links: list[RawLink]) -> list[RawLink]:
    return [replace(link, unreadable=_UNCLEAR) for link in links]


def _as_one(links: list[RawLink]) -> RawLink:
    """One side of an equivalence."""
    rivals = [link for link in links if link.role == "alternative"]
    return connected(OR if rivals else AND, _unclear(links) if 0 < len(rivals) < len(links) else links)


def _split(tokens: list[Token]) -> Display:
    sides, signs = split_at(tokens, frozenset(["\\iff"]))
    if len(signs) == 1 and all(parts := [_split(side).links for side in sides]):
        return Display(0, [connected(signs[0], [_as_one(one) for one in parts])])
    tokens = _with_signs(tokens)
    display = split_display(tokens, with_facts=True)
    display.links = [link for link in display.links if link.left and link.right]
    return display


def _with_signs(tokens: Sequence[Token]) -> list[Token]:
    """People type `AB // CD`, and `2|n` for "divides"."""
    is_divisor = tokens.count(Token("|")) == 1 and (RELATIONS | {"\\rangle", "\\langle"}).isdisjoint(tokens)
    found: list[Token] = []
    for token in tokens:
        if token == "/" and found[-1:] == ["/"]:
            found[-1] = Token("\\parallel")
        else:
            found.append(Token("\\mid") if token == "|" and is_divisor else token)
    return found


def connected(sign: Token, links: Sequence[RawLink]) -> RawLink:
    if len(links) == 1:
        return links[0]
    first, last = links[0], connected(sign, links[1:])
    left, right = ([Token(f"{one.formula} ")] for one in (first, last))
    return RawLink(left, sign, right, operands=(first, last))


def read_statement(text: str) -> Display:
    """A fact as a claims file words it: relations and phrases, joined by `and`, `or`, `implies` or `iff`."""
    text = text.replace("$", "").replace("!=", "\\ne ")
    text = re.sub(r"((?:^|,| and | or )\s*[\w']+),? and (?=[\w']+ are )", r"\1, ", text)
    for pattern, sign in (
        (r"\\iff|\\Leftrightarrow| iff ", Token("\\iff")),
        (r"\\Rightarrow|\\implies| implies ", Token("\\Rightarrow")),
        (" or ", OR),
        (" and ", AND),
    ):
        if (pieces := re.split(pattern, text))[1:]:
            parts = [read_statement(piece).links for piece in pieces]
            if not all(parts) or (parts[2:] and sign not in (AND, OR)):
                return Display(0)
            if sign is AND:
                return Display(0, [link for part in parts for link in part])
            return Display(0, [connected(sign, [connected(AND, part) for part in parts])])
    if said := _SAID.fullmatch(text.strip()):
        sentence = f"{phrases.MARK} {said[2]} {said[3]}{phrases.MARK * bool(said[4])}".rstrip()
        return Display(0, [link for _, link in phrases.stated_in(sentence, [said[1], said[4]])])
    return _split(tokenize(re.sub(r"(?<![\\{])\bplane\b", r"\\text{plane}", text)))


def formula_numbers(document: str) -> dict[str, int]:
    """By a link's label, how many of the document's formulas come before the one that it stands in."""
    numbers = {formula.start: at for at, formula in enumerate(bounded_formulas(document))}
    return {link.label: numbers[one.start] for one in read_inline(document) for link in one.links}
