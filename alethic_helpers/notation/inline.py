"""The links of the formulas in a document's sentences. `L7/2` is the second on line 7."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation import phrases
from alethic_helpers.notation.links import MAX_LINKS, Display, RawLink, bounded_formulas, split_display
from alethic_helpers.notation.markdown import Formula
from alethic_helpers.notation.segments import RELATIONS, split_at
from alethic_helpers.notation.tokens import Token, tokenize

AND, OR = Token("\\text{ and }"), Token("\\text{ or }")
_OPEN_END = re.compile(r"(?:\\(?:perp|bot|parallel|subset|subseteq|in|notin)|[⊥∥⊂∈]|//)\s*$")
_PLANE = re.compile(r"\s*(?:[平底侧]?面|(?:the )?plane)\s*")
_COMMA, _OR = re.compile(r"\s*[,，、]\s*"), re.compile(r"\s*([,，])?\s*(?:or|或者?)\s*")
_ALTERNATIVES = 12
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
    between = [document[a.end : b.start] for a, b in pairwise(formulas)]
    between.append(document[formulas[-1].end : formulas[-1].end + 200].partition("\n")[0])
    yield from _displays(formulas, between)
    lead = (
        document[max(0, formulas[0].start - 20) : formulas[0].start]
        .rpartition("\n")[2]
        .replace(phrases.MARK, " ")
    )
    sentence = lead + "".join(phrases.MARK + words.replace(phrases.MARK, " ") for words in between)
    with suppress(AlethicError):
        stated = (
            phrases.stated_in(sentence, [formula.latex for formula in formulas])
            if len(formulas) < 200
            else ()
        )
        for at, link in sorted(stated, key=lambda pair: pair[0]):
            yield Display(0, [link], start=formulas[at].start, line=formulas[at].line, is_inline=True)


def _displays(formulas: list[Formula], between: list[str]) -> list[Display]:
    """Formulas that are joined by "or" make one, whose links are alternatives."""
    found: list[Display] = []
    last: list[Token] = []
    for at, formula in enumerate(formulas):
        latex = formula.latex
        if _OPEN_END.search(latex) and formulas[at + 1 :] and _PLANE.fullmatch(between[at]):
            latex += f" \\text{{{between[at].strip()}}} {formulas[at + 1].latex}"
        before, last = last, []
        with suppress(AlethicError):  # a sentence's formula is no finding unless the claims point at it
            tokens = tokenize(latex)
            if not (display := _split(tokens)).links:
                continue
            display.start, display.line, display.is_inline = formula.start, formula.line, True
            last = _with_signs(tokens)
            if before and len(found[-1].links) < _ALTERNATIVES and _or_follows(between[at - 1 :]):
                last = [*before, OR, *last]
                found[-1].links = _as_alternatives([*found[-1].links, *display.links], last)
            else:
                found.append(display)
    return found


def _as_alternatives(links: list[RawLink], tokens: list[Token]) -> list[RawLink]:
    """As many as before, since the claims point at them by number."""
    if len(together := _split(tokens).links) == len(links):
        return together
    return [
        replace(link, unreadable="an alternative with several relations cannot be checked") for link in links
    ]


def _or_follows(between: list[str]) -> bool:
    """A list may have only its last word. Between just two, ", or" mostly means "that is"."""
    commas = len(list(takewhile(_COMMA.fullmatch, between[:_ALTERNATIVES])))
    word = _OR.fullmatch("".join(between[commas : commas + 1]))
    return bool(word and (commas or not word[1]))


def _split(tokens: list[Token]) -> Display:
    sides, signs = split_at(tokens, frozenset(["\\iff"]))
    if len(signs) == 1 and all(parts := [_split(side).links for side in sides]):
        return Display(0, [connected(signs[0], [connected(AND, one) for one in parts])])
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
