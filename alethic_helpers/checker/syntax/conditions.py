"""Turns a condition in words, sets or a list into relations: `for even n`, `x \\in [0, 1]`, `n = 1, 2, \\dots`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from alethic_helpers.checker.reasons import Unsure
from alethic_helpers.checker.syntax.scope import Scope
from alethic_helpers.notation.segments import CONDITION, RELATIONS, segments, split_at
from alethic_helpers.notation.tokens import Token, text_of, to_latex, tokenize

_COMMA = frozenset(",")
_UNIVERSAL = re.compile(r"all|every|any|each|任意|所有")
_FILLER = re.compile(
    r"for|if|when|whenever|at|as|on|provided|that|assuming|only|valid|where|with|and|since|because|is|are|an"
    r"|values?|of|numbers?|当|若|对于?|如果|其中|且|时"
)
# What each word or set says of a name, after "Z" if the name has to be a whole number.
_QUALITIES = {
    "even": "Z\\equiv 0 \\pmod 2",
    "odd": "Z\\equiv 1 \\pmod 2",
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": "\\ge 0",
    "nonzero": "\\ne 0",
    "integer": "Z",
    "integers": "Z",
    "real": "",
    "R": "",
    "R^+": "> 0",
    "R_+": "> 0",
    "Z": "Z",
    "Z^+": "Z\\ge 1",
    "Z_+": "Z\\ge 1",
    "N": "Z\\ge 1",  # whether it has 0 is not agreed
    "N^*": "Z\\ge 1",
    "N^+": "Z\\ge 1",
    "N_0": "Z\\ge 0",
}


def as_relations(latex: str, scope: Scope, display: int) -> list[str]:
    """One formula for each relation that it states: none for `for all x`, and itself if it is plain."""

    def kind_of(name: Sequence[Token]) -> str:
        declaration = scope.find(name, 0, display)
        return declaration.kind if declaration and declaration.name == tuple(name) else ""

    if "\\text" not in latex:
        latex = re.sub(r"(?<=\s)(?:is\s+)?(even|odd)\b", r"\\text{\1}", latex)
    tokens = tokenize(latex)
    if sum(bool(RELATIONS & set(segment.tokens)) for segment in segments(tokens)) > 1:
        return [latex]  # several statements, each with a place of its own
    tokens, words = _without_words(tokens)
    qualities = [word for word in words if word in _QUALITIES]
    sides, signs = split_at(tokens, RELATIONS | {"\\in"})
    names, found = split_at(sides[0], _COMMA)[0], []
    if signs == ["\\in"]:
        if "\\mathbb" in sides[1]:
            qualities.append("".join(sides[1]).removeprefix("\\mathbb"))
        elif sides[1][:1] == ["\\{"] and sides[1][-1] == "\\}":
            found = [one for name in names for one in _listed(name, sides[1][1:-1], kind_of)]
        else:
            found = [one for name in names for one in _interval(to_latex(name), sides[1])]
    elif signs == ["="] and split_at(sides[1], _COMMA)[1]:
        found = [one for name in names for one in _listed(name, sides[1], kind_of)]
    elif len(signs) == 1 and names[1:] and all(map(kind_of, names)):
        found = [to_latex([*name, *signs, *sides[1]]) for name in names]
    elif signs:
        found = [to_latex(tokens) if words else latex]
    elif not (qualities or any(map(_UNIVERSAL.fullmatch, words))) or not all(map(kind_of, names)):
        raise Unsure("unreadable_condition" if words else "no_relation")
    for quality in qualities:
        for name in names:
            says, kind = _QUALITIES.get(quality), kind_of(name)
            if says is None or not kind or "complex" in kind or (says[:1] == "Z" and "integer" not in kind):
                raise Unsure("unreadable_condition")
            found += [f"{to_latex(name)} {says.lstrip('Z')}"] if says.lstrip("Z") else []
    return found


def _without_words(tokens: Sequence[Token]) -> tuple[list[Token], list[str]]:
    """The mathematics, and the known words around it. Other upright text may be a name or a unit."""
    rest: list[Token] = []
    words: list[str] = []
    for token in tokens:
        text = "all" if token == "\\forall" else text_of(token) or ""
        parts = re.findall(r"\$[^$]*\$|[A-Za-z]+|[^\x00-\x7f]+|[^\s,.():]", text.replace("non-", "non"))
        known = [part.lower() for part in parts if _is_word(part.lower())]
        if not known and not CONDITION.match(text):
            rest.append(token)
            continue
        words += known
        for part in parts:
            if part[0] != "$" and len(part) > 1 and not _is_word(part.lower()):
                raise Unsure("unreadable_condition")
            rest += [] if _is_word(part.lower()) else tokenize(part.strip("$"))
    return rest, words


def _is_word(part: str) -> bool:
    return part in _QUALITIES or bool(_FILLER.fullmatch(part) or _UNIVERSAL.fullmatch(part))


def _interval(name: str, tokens: Sequence[Token]) -> list[str]:
    ends = [to_latex(end) for end in split_at(tokens[1:-1], _COMMA)[0]]
    if len(ends) != 2 or tokens[0] not in ("[", "(") or tokens[-1] not in ("]", ")"):
        raise Unsure("unreadable_condition")
    low, high = ("\\le" if bracket in "[]" else "<" for bracket in (tokens[0], tokens[-1]))
    bounds = (f"{ends[0]} {low} {name}", f"{name} {high} {ends[1]}")
    return [bound for bound, end in zip(bounds, ends, strict=True) if end.lstrip("+-") != "\\infty"]


def _listed(
    name: Sequence[Token], tokens: Sequence[Token], kind_of: Callable[[Sequence[Token]], str]
) -> list[str]:
    """Whole numbers in equal steps, with or without dots and a last one."""
    entries = [to_latex(entry).replace("\\,", "") for entry in split_at(tokens, _COMMA)[0] if entry]
    is_whole, written = "integer" in kind_of(name), to_latex(name)
    if is_whole and entries[:3] == ["0", "\\pm 1", "\\pm 2"] and entries[-1] == "\\dots":
        return []
    at = entries.index("\\dots") if "\\dots" in entries else len(entries)
    first, last = entries[:at], entries[at + 1 :] if at < len(entries) else entries[-1:]
    if not (is_whole and first and all(re.fullmatch(r"-?\d{1,9}", entry) for entry in first)) or last[1:]:
        raise Unsure("unreadable_condition")
    step, *others = {int(b) - int(a) for a, b in pairwise(first)} or {1}
    if others or step < 1:
        raise Unsure("unreadable_condition")
    found = [f"{written} \\ge {first[0]}", *(f"{written} \\le {end}" for end in last)]
    return found + [f"{written} \\equiv {first[0]} \\pmod{{{step}}}"] * (step > 1)
