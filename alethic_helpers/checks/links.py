"""Splits each display into chains and links, and tells side conditions and prose from claims."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from alethic_helpers.checks.markdown import Formula, find_displays
from alethic_helpers.checks.spellings import commands
from alethic_helpers.checks.tokens import Token, depth_change, text_of, to_latex, tokenize
from alethic_helpers.errors import AlethicError

MAX_LINKS = 5000
ORDERS = frozenset(("<", ">", "\\le", "\\ge", "\\ne", "\\ll", "\\gg"))
RELATIONS = ORDERS | {"=", ":=", "=:"} | commands("equiv approx simeq to")
# These end a side like a relation sign does, but make no link.
BARRIERS = commands(
    "propto sim cong in notin subset subseteq supset mapsto lesssim gtrsim perp parallel mid nmid"
)
_IMPLIES = commands("Rightarrow Leftarrow iff")
_BREAKS = (
    _IMPLIES
    | {",", ";", ":", "\\quad", "\\\\"}
    | commands("therefore because forall exists land wedge lor vee")
)
_OPERATORS = frozenset(("+", "-", "/")) | commands("times cdot pm mp")
_CONDITION = re.compile(
    r"\W*(?:(?:for|if|when|whenever|at|as|on|provided|assuming|unless|only)\b|当|若|对|如果)", re.I
)
_ALTERNATIVE = re.compile(r"\W*(?:or\b|或)", re.I)
_CONNECTIVE = re.compile(
    r"[(（\[]|\W*(?:(?:and|where|with|so|then|thus|hence|since|because|by|from|using|i\.e|gives)\b"
    r"|其中|且|即|故|则|所以|因|由|时)|.*[:：]$|[A-Za-z]{3,} [A-Za-z ]{4,}",
    re.I,
)


@dataclass(eq=False)
class RawLink:
    """One relation sign and the tokens on either side of it."""

    left: list[Token]
    relation: Token
    right: list[Token]
    chain: int = 0
    first_in_chain: bool = True
    role: str = ""  # "condition", "alternative", "antecedent", or "" for a plain claim
    unreadable: str = ""  # why its extent is not certain
    modulus: list[Token] = field(default_factory=list)
    display: int = 0
    number: int = 0
    tag: str | None = None
    line: int = 0
    label: str = ""  # how a claims file points at it

    @property
    def formula(self) -> str:
        modulus = f" \\pmod{{{to_latex(self.modulus)}}}" if self.modulus else ""
        return f"{to_latex(self.left)} {self.relation} {to_latex(self.right)}{modulus}".strip()

    @property
    def fingerprint(self) -> str:
        left, relation, right = spelling(self.left), str(self.relation), spelling(self.right)
        relation = {":=": "=", "=:": "=", "\\equiv": "=", "\\simeq": "\\approx"}.get(relation, relation)
        turned = {">": "<", "\\ge": "\\le", "\\gg": "\\ll"}
        if relation in turned or (relation in ("=", "\\approx", "\\ne") and right < left):
            left, relation, right = right, turned.get(relation, relation), left
        return hashlib.sha256(repr((left, relation, right, spelling(self.modulus))).encode()).hexdigest()[:16]


@dataclass
class Display:
    number: int
    links: list[RawLink] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)  # side conditions, as LaTeX
    tags: list[str] = field(default_factory=list)


@dataclass
class Segment:
    """A run of tokens between two breaks."""

    before: list[str]  # the breaks and the prose that lead to it
    tokens: list[Token] = field(default_factory=list)
    row: int = 0


def spelling(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The tokens that carry meaning, for comparing two formulas."""
    out: list[str] = []
    brackets: list[bool] = []  # for each open square bracket, whether it only groups
    for at, token in enumerate(tokens):
        text = text_of(token)
        if token.ghost or token == "&":
            continue
        if text is not None:
            out += ["\\text " + part for part in tokenize(text) if part not in ("{", "}", "\\cdot")]
        elif token == "[":
            brackets.append(_only_groups(tokens, at))
            out.append("(" if brackets[-1] else "[")
        elif token == "]":
            out.append(")" if brackets and brackets.pop() else "]")
        elif token == "\\cdot" and text_of(tokens[at - 1]) and text_of("".join(tokens[at + 1 : at + 2])):
            continue  # between two units
        elif (
            out and out[-1].startswith("\\text ") and token not in ("{", "}") and "^" in (token, out[-1][6:])
        ):
            out.append("\\text " + token)  # \mathrm{s}^2 is \mathrm{s^2}
        else:
            out.append(str(token))
    return tuple(out)


def _only_groups(tokens: Sequence[Token], start: int) -> bool:
    """`[a+b]` is `(a+b)`; an interval, a commutator, a concentration and a root's index are not."""
    depth, is_sum = 0, False
    for token in tokens[start : start + 2000]:
        depth += depth_change(token)
        is_sum |= token in ("+", "-", "/", "\\frac")
        if depth == 0 or (depth == 1 and token == ","):
            return token == "]" and is_sum and tokens[start - 1] != "\\sqrt"
    return False


def top_level(tokens: Sequence[Token]) -> list[bool]:
    """For each token, whether it is outside every bracket and is not itself a script."""
    flags, depth, angles = [], 0, 0
    closers_left = tokens.count("\\rangle")
    for at, token in enumerate(tokens):
        if token == "\\langle" and closers_left > angles:
            angles += 1
        flags.append(depth == 0 and angles == 0 and not (at and tokens[at - 1] in ("^", "_")))
        if token == "\\rangle":
            angles, closers_left = max(0, angles - 1), closers_left - 1
        depth = max(0, depth + depth_change(token))
    return flags


def split_at(tokens: Sequence[Token], marks: frozenset[str]) -> tuple[list[list[Token]], list[Token]]:
    """The pieces between the top-level marks, and the marks."""
    pieces: list[list[Token]] = [[]]
    found = []
    for token, top in zip(tokens, top_level(tokens), strict=True):
        if top and token in marks:
            pieces.append([])
            found.append(token)
        else:
            pieces[-1].append(token)
    return pieces, found


def read_displays(document: str) -> list[Display]:
    displays: list[Display] = []
    count = 0
    for number, formula in enumerate(find_displays(document), 1):
        last = displays[-1].links[-1:] if displays else []
        displays.append(_display(formula, number, last[0] if last and not last[0].role else None))
        count += len(displays[-1].links)
        if count > MAX_LINKS:
            raise _too_many()
    return displays


def _too_many() -> AlethicError:
    return AlethicError("too_many_links", f"The document has over {MAX_LINKS:,} links. Check it in parts.")


def _display(formula: Formula, number: int, carried: RawLink | None) -> Display:
    tokens = tokenize(formula.latex)
    if (
        sum(top and token in RELATIONS for token, top in zip(tokens, top_level(tokens), strict=True))
        > MAX_LINKS
    ):
        raise _too_many()
    display = split_display(tokens, carried)
    display.number = number
    # A tag names the links of its row, and of the untagged rows above it.
    row_ends = [token.start for token in tokens if token == "\\\\"] + [len(formula.latex)]
    tags = [
        (next(end for end in row_ends if end >= token.start), plain_tag(token[5:-1]))
        for token in tokens
        if token.startswith("\\tag{")
    ]
    display.tags = [tag for _, tag in tags]
    counts: dict[str | None, int] = {}
    for position, link in enumerate(display.links, 1):
        link.display, link.number = number, position
        link.line = formula.line + formula.latex.count("\n", 0, link.relation.start)
        link.tag = next(
            (tag for end, tag in tags if end >= link.relation.start), tags[-1][1] if tags else None
        )
        counts[link.tag] = counts.get(link.tag, 0) + 1
        link.label = f"{link.tag}/{counts[link.tag]}" if link.tag else f"@{number}/{position}"
    return display


def plain_tag(tag: str) -> str:
    return re.sub(r"\\text\w*|[{}$\s]", "", tag).removeprefix("(").removesuffix(")")


def segments(tokens: Sequence[Token]) -> list[Segment]:
    """The chains of a display, and whatever else stands between its breaks."""
    tokens = [token for token in tokens if not token.startswith("\\tag{")]
    flags = top_level(tokens)
    out, row = [Segment([])], 0
    for at, token in enumerate(tokens):
        current, text = out[-1], text_of(token)
        row += token == "\\\\"
        if not flags[at]:
            inside_environment = (
                sum(t.startswith("\\begin{") - t.startswith("\\end{") for t in current.tokens)
                if token in ("&", "\\\\")
                else 0
            )
            if token not in ("&", "\\\\", "\\quad") or inside_environment:
                current.tokens.append(token)
            continue
        is_prose = text is not None and (
            any(pattern.match(text) for pattern in (_CONDITION, _ALTERNATIVE, _CONNECTIVE))
            and not (_starts_side(current) and "".join(tokens[at + 1 : at + 2]) in RELATIONS)
        )
        is_aside = token == "(" and token.spaced and _is_aside(tokens[at:])
        new_column = token == "&" and _starts_column(tokens, at, current)
        if token in ("\\\\", "\\quad") and _carries_on(tokens, flags, at, current):
            continue
        if token in _BREAKS or is_prose or new_column or is_aside:
            if current.tokens:
                out.append(Segment([]))
            out[-1].before.append("\\quad" if is_aside else token)
            out[-1].row = row
            if not is_aside:
                continue
        if token != "&":
            out[-1].tokens.append(token)
    for segment in out:
        while segment.tokens and segment.tokens[-1] == ".":
            segment.tokens.pop()
    return out


def _starts_side(segment: Segment) -> bool:
    return not segment.tokens or segment.tokens[-1] in RELATIONS


def _starts_column(tokens: Sequence[Token], at: int, current: Segment) -> bool:
    """In `a &= b & c &= d` the second `&` starts a new equation."""
    following = next((token for token in tokens[at : at + 4] if token not in ("&", "\\quad")), "=")
    if following in RELATIONS or following in _OPERATORS or _starts_side(current):
        return False
    return current.tokens[-1] not in _OPERATORS and any(token in RELATIONS for token in current.tokens)


def _carries_on(tokens: Sequence[Token], flags: list[bool], at: int, current: Segment) -> bool:
    """Whether the expression before a row end or a wide space goes on after it."""
    if not current.tokens:
        return False
    if current.tokens[-1] in _OPERATORS | RELATIONS and current.tokens[-2:-1] not in (["^"], ["_"]):
        return True
    start = at
    while start < len(tokens) and tokens[start] in ("&", "\\quad", "\\\\"):
        start += 1
    if start == len(tokens) or tokens[start] not in _OPERATORS:
        return start < len(tokens) and tokens[start] in RELATIONS
    if tokens[start] != "-" or "&" in tokens[at:start] or tokens[at - 1] == "&":
        return True
    for later in range(start, len(tokens)):  # `-x = 3` is a new equation; `- x` alone is the rest of one
        if flags[later] and tokens[later] in RELATIONS | _BREAKS:
            return tokens[later] in _BREAKS or not any(token in RELATIONS for token in current.tokens)
    return True


def _is_aside(tokens: Sequence[Token]) -> bool:
    """A bracket that holds a relation or words, such as `(x > 0)`."""
    if tokens[0] != "(":
        return False
    depth = 0
    for at, token in enumerate(tokens):
        depth += depth_change(token)
        if depth == 0:
            return False
        if depth == 1 and (token in RELATIONS or token in BARRIERS or (at == 1 and text_of(token))):
            return True
    return False


def split_display(tokens: Sequence[Token], carried: RawLink | None = None) -> Display:
    """`carried` is the last link of the display before, for one that starts with its relation sign."""
    display = Display(0)
    previous: list[RawLink] = []
    waiting: list[Token] = []  # the `a,` of `a, b > 0`
    in_condition = False
    for chain, segment in enumerate(segments(tokens)):
        words = [text for token in segment.before if (text := text_of(token))]
        if words or set(segment.before) - {",", "\\quad"}:
            in_condition = "\\forall" in segment.before or any(map(_CONDITION.match, words))
        if not segment.tokens:
            if in_condition:
                display.conditions += [f"\\text{{{word}}}" for word in words]
            continue
        body, modulus = _without_modulus(segment.tokens)
        links = _chain(body, chain)
        for link in (links if body else previous) if modulus else ():
            link.modulus = modulus
        if not links:
            waiting = _place_orphan(display, segment, body, previous, waiting, in_condition)
            continue
        main = next((link for link in reversed(display.links) if link.role != "condition"), carried)
        if not links[0].left and main:  # a row that goes on after a remark, or after a break between displays
            links[0].left, waiting = main.right, []
            links[0].first_in_chain = main is carried
            in_condition, segment.before = False, []
        if waiting and segment.before == [","]:
            links[0].left = waiting + links[0].left
        elif waiting and previous:
            previous[-1].unreadable = "a list of values, or a formula whose end is not clear"
        waiting = []
        if any(map(_ALTERNATIVE.match, words)) or {"\\lor", "\\vee"} & set(segment.before):
            _set_role(previous + links, "alternative")
        elif in_condition or (previous and _looks_like_condition(segment, links, display.links[0])):
            _set_role(links, "condition")
            display.conditions.append(to_latex(body))
        elif _IMPLIES & set(segment.before):
            _set_role([link for link in display.links if not link.role], "antecedent")
        display.links += links
        previous = links
    if waiting and previous:
        previous[-1].unreadable = "a list of values, or a formula whose end is not clear"
    return display


def _place_orphan(
    display: Display,
    segment: Segment,
    body: list[Token],
    previous: list[RawLink],
    waiting: list[Token],
    in_condition: bool,
) -> list[Token]:
    """Deals with a segment that has no link. Returns what may still be the start of a list of names."""
    if not body or all(text_of(token) or token in ("(", ")") for token in body):
        if (
            previous
            and body
            and previous[-1].right[-1:]
            and previous[-1].right[-1].isdigit()
            and len(body[0]) < 12
        ):
            previous[-1].right += body  # a unit, set off by a wide space
        return waiting
    if _is_aside(body) and body[-1] == ")":
        display.conditions.append(to_latex(body[1:-1]))
    elif in_condition or any(token in BARRIERS for token in body):
        display.conditions.append(to_latex(waiting + body))
    elif not re.fullmatch(r"\(\d+[a-z]?\)", "".join(body)):  # an equation number typed by hand
        return [*waiting, *body, Token(",")]
    return []


def _set_role(links: list[RawLink], role: str) -> None:
    for link in links:
        link.role = role


def _looks_like_condition(segment: Segment, links: list[RawLink], main: RawLink) -> bool:
    """`..., \\qquad |x| < 1`: a short bound on a symbol of the formula before it."""
    if not set(segment.before) <= {",", "\\quad", "&"} or len(segment.tokens) > 14:
        return False
    if main.relation in ORDERS and len(main.left + main.right) <= 6:
        return False  # a list of bounds
    return all(link.relation in ORDERS or link.relation == "\\to" for link in links)


def _without_modulus(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    for at, token in enumerate(tokens):
        if token in ("\\pmod", "\\mod"):
            return tokens[:at], tokens[at + 1 :]
        if token == "(" and tokens[at + 1 : at + 2] in (["\\bmod"], ["\\mod"], ["\\text{mod}"]):
            return tokens[:at], tokens[at + 2 : -1]
    return tokens, []


def _chain(tokens: list[Token], chain: int) -> list[RawLink]:
    sides, signs = split_at(tokens, RELATIONS | BARRIERS)
    links: list[RawLink] = []
    for at, sign in enumerate(signs):
        if sign in RELATIONS:
            links.append(RawLink(sides[at], sign, sides[at + 1], chain, first_in_chain=not links))
            if {"\\mid", "\\nmid"} & set(signs):
                links[-1].unreadable = "a vertical bar whose meaning is not clear"
    return links
