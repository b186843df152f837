"""Splits each display into chains and links, and tells side conditions and prose from claims."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.markdown import Formula, iter_formulas
from alethic_helpers.notation.segments import (
    ALTERNATIVE,
    BARRIERS,
    CONDITION,
    EXPLANATION,
    FACTS,
    IMPLIES,
    ORDERS,
    RELATIONS,
    Segment,
    holds_aside,
    segments,
    split_at,
    top_level,
)
from alethic_helpers.notation.tokens import (
    Token,
    depth_change,
    text_of,
    to_latex,
    tokenize,
    with_decimal_points,
)

MAX_LINKS = 5000
_MAX_FORMULA = 100_000
_LIST = "a list of values, or a formula whose end is not clear"
_PLAIN_BREAKS = frozenset((",", "\\quad", "&"))
_LAYOUT = frozenset(("&", "\\quad", "\\\\", "{", "}"))
_JOINS = frozenset(("+", "-", "\\times", "\\cdot"))
_PARITY = re.compile(r"\\text\{[^}]*\b(?:even|odd)\b")
_FIGURE = re.compile(r"(?:\\triangle|\\Delta|\\text\{[^}]*\})*(?:[A-Z](?:_\w|')*){2,}(?:\\not)?")
RATIO = Token("\\mathbin{:}")
_PROPORTION = re.compile(
    r"(?!.*(?:\\text|\\quad|,.))(?:[^=:]+:[^=]+=[^=:]+:.+|[^=:]+:(?:[A-Z][A-Z_']|\\angle)[^=]*=.+)"
)
_EQUALITY_CASE = re.compile(r".*(?:\bequality\b|等号|取等)", re.I)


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
    beside_congruence: bool = False  # an = in a chain that writes its congruences with \equiv
    explains: bool = False  # it comes after "where", "with" or "since"
    is_after_arrow: bool = False  # it comes after \Leftarrow
    is_after_inline: bool = (
        False  # its left side is the display's before, but an inline formula stands between
    )
    restricted_by: tuple[str, ...] = ()  # for a formula of the claims file, its side conditions
    others: tuple[RawLink, ...] = ()  # set where it stands for all the alternatives of its display
    display: int = 0
    number: int = 0
    tag: str | None = None
    line: int = 0
    label: str = ""  # how a claims file points at it
    is_inline: bool = False
    operands: tuple[RawLink, ...] = ()  # of a connective, such as "if and only if"

    @property
    def formula(self) -> str:
        modulus = f" \\pmod{{{to_latex(self.modulus)}}}" if self.modulus else ""
        written = f"{to_latex(self.left)} {self.relation} {to_latex(self.right)}{modulus}".strip()
        return written.replace("\\not \\", "\\not\\")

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
    goes_on: bool = False  # it begins in the middle of a formula, as with `+ 2x`
    breaks_off: bool = False  # it ends in the middle of one
    start: int = 0  # its place in the document
    line: int = 0
    is_inline: bool = False  # a formula in a sentence, which the claims point at by its line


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


def read_displays(document: str) -> list[Display]:
    displays: list[Display] = []
    count = 0
    is_after_inline = False
    for formula in bounded_formulas(document):
        if not formula.is_display:
            is_after_inline = True
            continue
        last = displays[-1].links[-1:] if displays else []
        displays.append(_display(formula, len(displays) + 1, last[0] if last and not last[0].role else None))
        for link in displays[-1].links[:1]:
            link.is_after_inline = is_after_inline and bool(last) and link.left is last[0].right
        count, is_after_inline = count + len(displays[-1].links), False
        if count > MAX_LINKS:
            raise _too_many()
    return displays


def bounded_formulas(document: str) -> Iterator[Formula]:
    """No derivation comes near these limits, and past them even listing the links would take minutes."""
    displays = total = 0
    for count, formula in enumerate(iter_formulas(with_decimal_points(document))):
        displays, total = displays + formula.is_display, total + len(formula.latex)
        if len(formula.latex) > _MAX_FORMULA:
            raise AlethicError(
                "too_large",
                f"The formula on line {formula.line} is over {_MAX_FORMULA:,} characters long. Split it, or close its delimiter.",
            )
        if displays > 4 * MAX_LINKS or count > 20 * MAX_LINKS or total > 20 * _MAX_FORMULA:
            raise AlethicError("too_large", "The document has too many formulas. Check it in parts.")
        yield formula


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
    _add_later_links(display, tokens)
    display.number, display.start, display.line = number, formula.start, formula.line
    marks = [token for token in tokens if token not in _LAYOUT and not token.startswith("\\tag{")] or [
        Token("")
    ]
    display.goes_on = marks[0] in _JOINS and (marks[0] != "-" or not display.links)
    display.breaks_off = marks[-1] in _JOINS and marks[-2:-1] not in (["^"], ["_"])
    # A tag names the links of its row, and of the untagged rows above it.
    row_ends = [token.start for token in tokens if token == "\\\\"] + [len(formula.latex)]
    tags = [
        (row_ends[bisect_left(row_ends, token.start)], plain_tag(token[5:-1]))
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


def _add_later_links(display: Display, tokens: Sequence[Token]) -> None:
    """Released claims files count a display's links without these, so they are numbered last."""
    bras = [token.start for token in tokens if token == "\\langle"]
    kets = [token.start for token in tokens if token == "\\rangle"]

    def is_after_lone_bra(link: RawLink) -> bool:
        before, depth = [one for one in tokens if one.start < link.relation.start], 0
        for token in before:
            depth = max(0, depth + (token == "\\langle") - (token == "\\rangle"))
        return depth > 0 and kets[-1] > link.relation.start

    if bras and kets:
        display.links.sort(key=is_after_lone_bra)
    if FACTS.isdisjoint(tokens):
        return
    for link in split_display(tokens, with_facts=True).links:
        is_divisor = link.relation in ("\\mid", "\\nmid") and not link.unreadable and not kets
        is_aside = any(one.relation in RELATIONS and one.role != "antecedent" for one in display.links)
        is_figure = link.relation in FACTS and all(
            _FIGURE.fullmatch("".join(one)) for one in (link.left, link.right)
        )
        if (is_figure or (is_divisor and not is_aside)) and link.role != "condition":
            display.links.append(link)
            written = to_latex([*link.left, link.relation, *link.right])
            display.conditions = [one for one in display.conditions if written not in one]


def _with_ratios(tokens: Sequence[Token]) -> Sequence[Token]:
    """A colon ends a formula, unless it stands between lengths, angles or areas, or on both sides of an equation."""
    if ":" not in tokens or not _PROPORTION.fullmatch(
        "".join(one for one in tokens if not one.startswith("\\tag{"))
    ):
        return tokens
    return [RATIO if token == ":" else token for token in tokens]


def plain_tag(tag: str) -> str:
    return re.sub(r"\\text\w*|[{}$\s]", "", tag).removeprefix("(").removesuffix(")")


def split_display(
    tokens: Sequence[Token], carried: RawLink | None = None, with_facts: bool = False
) -> Display:
    """`carried` is the last link of the display before, for one that starts with its relation sign."""
    tokens = _with_ratios(tokens)
    display = Display(0)
    previous: list[RawLink] = []
    waiting: list[Token] = []  # the `a,` of `a, b > 0`
    in_condition = is_equality_case = False
    parts, listed_up_to = segments(tokens), 0
    names = ""  # the `for x,` of `for x, y > 0`
    for chain, segment in enumerate(parts):
        if chain < listed_up_to:
            continue
        words, was_in_condition = _words(segment), in_condition
        lead = "".join(f"\\text{{{word}}}" for word in words)
        if "\\exists" in segment.before:
            lead = "\\text{for some}"
        elif "\\forall" in segment.before:
            lead += "\\forall "
        if lead or set(segment.before) - {",", "\\quad"}:
            in_condition = _opens_condition(segment)
        is_equality_case |= any(map(_EQUALITY_CASE.match, words))
        if not segment.tokens:
            display.conditions += [lead] if in_condition and lead else []
            continue
        body, modulus = _without_modulus(segment.tokens)
        links = _chain(body, chain, RELATIONS | FACTS if with_facts else RELATIONS)
        for link in (links if body else previous) if modulus else ():
            link.modulus = modulus
            link.beside_congruence = link.relation == "=" and any(
                other.relation == "\\equiv" for other in (links if body else previous)
            )
        following, earlier_names, names = parts[chain + 1 : chain + 2], names, ""
        if not links:
            if (
                in_condition
                and len(body) == 1
                and following
                and following[0].before == [","]
                and following[0].tokens
            ):
                names = f"{earlier_names}{lead}{body[0]},"
            elif not is_equality_case:
                waiting = _place_orphan(display, earlier_names + lead, body, previous, waiting, in_condition)
            continue
        main = next((link for link in reversed(display.links) if link.role != "condition"), carried)
        if not links[0].left and main:  # a row that goes on after a remark, or after a break between displays
            links[0].left, waiting = main.right, []
            links[0].first_in_chain = main is carried
            in_condition, segment.before, words = False, [], []
        if waiting and segment.before == [","]:
            links[0].left, body = waiting + links[0].left, waiting + body
        elif waiting and previous:
            previous[-1].unreadable = _LIST
        waiting = []
        is_bound = all(link.relation in ORDERS for link in links)
        explains = bool(previous) and any(map(EXPLANATION.match, words))
        if (
            in_condition
            and not lead
            and not (earlier_names and following)
            and _is_statement(display, following)
        ):
            in_condition = False
        elif is_bound and (explains or (was_in_condition and words == ["and"])):
            in_condition = True
        values = _further_values(parts, chain, links, in_condition) if previous else []
        if is_equality_case and previous:
            _set_role(links, "condition")
            for link in links:
                link.unreadable = "it says when equality holds, which cannot be checked"
        elif any(map(ALTERNATIVE.match, words)) or {"\\lor", "\\vee"} & set(segment.before):
            if previous and previous[0].role == "condition" and display.conditions:
                display.conditions[-1] = "\\text{for either condition}"  # neither may stand for both
                _set_role(links, "condition")
            else:
                _set_role(previous + links, "alternative")
        elif (
            in_condition
            or values
            or (previous and _looks_like_condition(segment, links, display.links[0]))
            or (is_bound and not previous and following and ":" in following[0].before)
        ):
            _set_role(links, "condition")
            written = to_latex([*body, *(token for value in values for token in (Token(","), *value))])
            written += f"\\pmod{{{to_latex(modulus)}}}" if modulus else ""
            display.conditions.append((earlier_names + lead if in_condition else "") + written)
            if values:
                links[-1].unreadable, listed_up_to = _LIST, chain + 1 + len(values)
        elif "\\Leftarrow" in segment.before:
            for link in links:
                link.role, link.is_after_arrow = "antecedent", True
        elif IMPLIES & set(segment.before):
            _set_role([link for link in display.links if not link.role], "antecedent")
        else:
            for link in links:
                link.explains = explains or (bool(previous) and previous[0].explains and not words)
        display.links += links
        previous = links
    if waiting and previous:
        previous[-1].unreadable = _LIST
    _settle_alternatives(display.links, parts)
    return display


def _words(segment: Segment) -> list[str]:
    return [text for token in segment.before if (text := text_of(token))]


def _opens_condition(segment: Segment) -> bool:
    return bool({"\\forall", "\\exists"} & set(segment.before)) or any(map(CONDITION.match, _words(segment)))


def _is_statement(display: Display, following: list[Segment]) -> bool:
    """After `for x > 0,` comes a statement if none came before, or if it has a condition of its own."""
    if following:
        return _opens_condition(following[0]) and any(link.role != "condition" for link in display.links)
    has_condition = bool(display.links or display.conditions)
    return has_condition and all(link.role == "condition" for link in display.links)


def _further_values(
    parts: list[Segment], at: int, links: list[RawLink], in_condition: bool
) -> list[list[Token]]:
    """The `2, 3, ...` of an index's `n = 1, 2, 3, ...`."""
    values = []
    for segment in parts[at + 1 : at + 40]:
        if segment.before != [","] or not segment.tokens or RELATIONS & set(segment.tokens):
            break
        values.append(segment.tokens)
    is_index = any("\\dots" in value for value in values) or "".join(links[0].left) in tuple("ijklmn")
    is_beside = all(
        token in _PLAIN_BREAKS or EXPLANATION.match(text_of(token) or "") for token in parts[at].before
    )
    is_list = len(links) == 1 and links[0].relation == "="
    return values if is_list and (in_condition or (is_index and is_beside)) else []


def _settle_alternatives(links: list[RawLink], parts: list[Segment]) -> None:
    """An alternative is one link. `a, b or c` has three; `0 < x < 1 or ...` and `a, b or c, d` are not read."""
    if not any(link.role == "alternative" for link in links):
        return
    for link, after in zip(links[-2::-1], links[::-1], strict=False):
        if not link.role and after.role == "alternative" and link.left == after.left:
            link.role = "alternative"
    rivals = [link for link in links if link.role == "alternative"]
    before = [link for link in links if not link.role and link.chain < rivals[0].chain]
    after_them = [
        link
        for link in links
        if not link.role
        and link.chain > rivals[0].chain
        and all(token in _PLAIN_BREAKS or text_of(token) == "and" for token in parts[link.chain].before)
    ]
    is_chained = any(link.relation in ORDERS and not link.first_in_chain for link in rivals)
    is_grouped = bool(after_them and (before or after_them[0].chain < rivals[-1].chain))
    for link in (rivals + (before + after_them) * is_grouped) if is_chained or is_grouped else ():
        link.unreadable = "an alternative with several relations cannot be checked"


def _place_orphan(
    display: Display,
    lead: str,
    body: list[Token],
    previous: list[RawLink],
    waiting: list[Token],
    in_condition: bool,
) -> list[Token]:
    """Deals with a segment that has no link. Returns what may still be the start of a list of names."""
    if not body or all(text_of(token) or token in ("(", ")") for token in body):
        words = [token for token in body if text_of(token)]
        if words and (in_condition or CONDITION.match(words[0][6:]) or _PARITY.match(words[0])):
            display.conditions.append(lead * in_condition + to_latex(words))
            return waiting
        if (
            previous
            and body
            and previous[-1].right[-1:]
            and previous[-1].right[-1].isdigit()
            and len(body[0]) < 12
        ):
            previous[-1].right += body  # a unit, set off by a wide space
        return waiting
    has_parity = any(map(_PARITY.match, body))
    if body[0] == "(" and body[-1] == ")" and (has_parity or holds_aside(body)):
        display.conditions.append(to_latex(body[1:-1]))
    elif in_condition or has_parity or any(token in BARRIERS for token in body):
        display.conditions.append(lead * in_condition + to_latex(waiting + body))
    elif not re.fullmatch(r"\(\d+[a-z]?\)", "".join(body)):  # an equation number typed by hand
        return [*waiting, *body, Token(",")]
    return []


def _set_role(links: list[RawLink], role: str) -> None:
    for link in links:
        link.role = role


def _looks_like_condition(segment: Segment, links: list[RawLink], main: RawLink) -> bool:
    """`..., \\qquad |x| < 1`: a short bound on a symbol of the formula before it."""
    if not set(segment.before) <= _PLAIN_BREAKS or len(segment.tokens) > 14:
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


def _chain(tokens: list[Token], chain: int, relations: frozenset[str]) -> list[RawLink]:
    sides, signs = split_at(tokens, relations | BARRIERS)
    links: list[RawLink] = []
    for at, sign in enumerate(signs):
        if sign in relations:
            links.append(RawLink(sides[at], sign, sides[at + 1], chain, first_in_chain=not links))
            if {"\\mid", "\\nmid"} & set(signs) and ("\\mid" not in relations or "\\rangle" in tokens):
                links[-1].unreadable = "a vertical bar whose meaning is not clear"
    return links
