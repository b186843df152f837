"""Facts that people state in words around their formulas, such as "A, B and C are collinear" or "n 是奇数"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from alethic_helpers.notation.links import RawLink
from alethic_helpers.notation.segments import FACTS, RELATIONS
from alethic_helpers.notation.tokens import Token, tokenize

MARK = "\0"  # stands for one formula of a sentence
_LIST = rf"{MARK}(?:\s*(?:、|，|,|和|与|,? and)\s*{MARK})*"
_IS = r"(?:(?:都|均|也|必|一定)?(?:是|为)|is|are|must be)(?: both| all| also)?(?: an?| the)?"
_KINDS = {
    "odd": r"odd(?! function)|奇数",
    "even": r"even(?! function)|偶数",
    "prime": r"prime(?! to)|素数|质数",
    "composite": r"composite|合数",
    "not prime": r"not (?:a )?prime",
    "positive": r"positive|正数?",
    "negative": r"negative|负数?",
    "nonzero": r"non-?zero|not zero",
    "irrational": r"irrational|无理数",
    "rational": r"rational(?! function)|有理数",
    "coprime": r"coprime(?! to)|relatively prime(?! to)",
    "a parallelogram": r"parallelogram|平行四边形",
    "a rhombus": r"rhombus|菱形",
    "a rectangle": r"rectangle|矩形",
    "a square": r"square(?![ -]?(?:number|root|free|of))|正方形",
    "equilateral": r"equilateral|等边三角形|正三角形",
    "convex": r"convex(?! function| on)|凸四边形",
    "concyclic": r"concyclic|cyclic quadrilateral|cyclic(?=[.,;]|$)|圆内接四边形",
    "collinear": r"collinear",
    "coplanar": r"coplanar",
}
_PHRASES = [(kind, rf"{_IS}\s*(?:{words})") for kind, words in _KINDS.items()] + [
    ("collinear", r"(?:[三四五]点)?(?:共线|在同?一条?直线上)|lie on (?:a|one|the same)(?: straight)? line"),
    ("concyclic", r"(?:[四五]点)?(?:共圆|在同一个?圆上)|lie on (?:a|one|the same) circle"),
    ("coplanar", r"(?:[四五]点)?共面"),
    ("on the same side of", rf"(?:are|lie) on the same side of(?: the)?(?: line| plane)?\s*(?P<of>{MARK})"),
    ("on the same side of", rf"都?在(?:直线)?\s*(?P<of>{MARK})\s*的同一?侧"),
    ("on opposite sides of", rf"(?:are|lie) on opposite sides of(?: the)?(?: line| plane)?\s*(?P<of>{MARK})"),
    ("on opposite sides of", rf"(?:分别)?在(?:直线)?\s*(?P<of>{MARK})\s*的[两异]侧"),
    ("coprime", r"互[素质]"),
    ("not prime", r"不是[素质]数"),
    ("divisible by", rf"{_IS} (?:divisible by|multiple of)\s*(?P<of>{MARK})"),
    ("divisible by", rf"(?:能|可以?)被\s*(?P<of>{MARK})\s*整除"),
    ("divisible by", rf"是\s*(?P<of>{MARK})\s*的倍数"),
    (
        "the midpoint of",
        rf"(?:分别)?{_IS}\s*(?:midpoints? of(?: the)?(?: sides?| segments?)?\s*(?P<of>{_LIST}))",
    ),
    ("the midpoint of", rf"(?:分别)?(?:是|为)[\u4e00-\u9fff]{{0,3}}\s*(?P<of>{_LIST})\s*的?中点"),
    ("on the segment", rf"(?:在线段|(?:lies|is) on the segment)\s*(?P<of>{MARK})\s*[上内]?"),
]
# A phrase ends its clause: "a prime power" and "even or odd" say something else.
_END = (
    r"(?: (?:numbers?|integers?|triangle|quadrilateral))?(?=\s*(?:$|[.;:)*，。；：）（、且时]|,(?! or\b)|\(\d)"
    r"| (?:and|so|since|because|by|with|as|too|hence|then|for|whose|which|respectively)\b)"
)
_TOGETHER = (
    "collinear",
    "concyclic",
    "coplanar",
    "coprime",
    "on the same side of",
    "on opposite sides of",
)  # said of several things at once
_OF_FIGURES = re.compile(r"(?:\\triangle|[A-Z]|_\w|'|,)+")
OF_NUMBERS: tuple[str, ...] = (
    "odd",
    "even",
    "prime",
    "not prime",
    "composite",
    "irrational",
    "rational",
    "coprime",
    "divisible by",
)
OF_NUMBERS += ("positive", "negative", "nonzero")
# "The square of $n$ is even" and "neither $a$ nor $b$ is even" do not say it of that formula.
_NO_SUBJECT = re.compile(
    r"(?:\b(?:n?or|of|than|not?|by|to|from|between|in|on|at|with|modulo|times|whether)|或者?|的|除以|乘以?|加上?|减去?|是否)\s*$"
)


def relation(kind: str) -> Token:
    return Token(f"\\text{{ {'are' if kind in _TOGETHER else 'is'} {kind} }}")


KINDS = {relation(kind): kind for kind, _ in _PHRASES}


def stated_in(sentence: str, formulas: Sequence[str]) -> Iterator[tuple[int, RawLink]]:
    """Each fact, with the number of the formula that it is said of. The sentence has a MARK for each formula."""

    def listed(match: re.Match[str], group: str) -> dict[int, list[Token]]:
        first = sentence.count(MARK, 0, match.start(group))
        found = {at: tokenize(formulas[at]) for at in range(first, first + match[group].count(MARK))}
        # In "since x = 2y, x is even" the list begins after the comma.
        last = max((at for at, tokens in found.items() if _has_relation(tokens)), default=-1)
        return {at: tokens for at, tokens in found.items() if at > last}

    for kind, pattern in _patterns_for(sentence):
        for match in pattern.finditer(sentence):
            subjects = listed(match, "subjects")
            is_governed = _NO_SUBJECT.search(sentence[max(0, match.start() - 20) : match.start()])
            if is_governed and (kind in _TOGETHER or not re.search(rf"[,，]\s*{MARK}", match["subjects"])):
                continue
            others = list(listed(match, "of").values()) if "of" in pattern.groupindex else []
            is_single = re.match(r"\s*(?:is|lies)\b", sentence[match.end("subjects") :])
            subjects = dict(
                list(subjects.items())[-((kind not in _TOGETHER and len(others)) or bool(is_single)) :]
            )
            if not subjects or not (
                kind in OF_NUMBERS or all(_OF_FIGURES.fullmatch("".join(one)) for one in subjects.values())
            ):
                continue
            if kind in _TOGETHER:
                names = [token for one in subjects.values() for token in (Token(","), *one)][1:]
                if sum(token.isupper() for token in names) > 1 or "," in names:
                    yield max(subjects), RawLink(names, relation(kind), others[0] if others else [])
            elif len(others) in (0, len(subjects)) and bool(others) == ("of" in pattern.groupindex):
                for (at, subject), other in zip(
                    subjects.items(), others or [[]] * len(subjects), strict=True
                ):
                    yield at, RawLink(subject, relation(kind), other)


def _patterns_for(sentence: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    """To compile them all would take a tenth of the time of `next`, and most texts need few."""
    for kind, words in _PHRASES:
        if re.search(words.removeprefix(rf"{_IS}\s*"), sentence):
            yield kind, re.compile(rf"(?P<subjects>{_LIST})\s*(?:{words}){_END}")


def _has_relation(tokens: Sequence[Token]) -> bool:
    return not (RELATIONS | FACTS).isdisjoint(tokens)
