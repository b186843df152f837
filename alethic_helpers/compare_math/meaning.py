"""One spelling for each expression: two have the same one only if they differ in typesetting alone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from alethic_helpers.notation import spellings as sp
from alethic_helpers.notation.segments import BARRIERS, RELATIONS
from alethic_helpers.notation.tokens import CLOSERS, OPENERS, Token, depth_change, text_of, tokenize

Spelling = tuple[str, ...]

UPRIGHT = "\\text "  # leads each letter of a unit or a word
SPACE = "\\,"  # a space that changes the reading
_SIGNS = frozenset(("+", "-", "\\pm", "\\mp"))
_BEFORE_TERM = _SIGNS | OPENERS | RELATIONS | {"", ",", "&", "\\\\"}
_ARGUMENTS = {"^": 1, "_": 1, "\\sqrt": 1, "\\frac": 2, "\\binom": 2} | dict.fromkeys(sp.ACCENTS, 1)
_FUNCTION = re.compile("|".join(sorted((name[1:] for name in sp.FUNCTION_NAMES), key=lambda n: (-len(n), n))))
_SAME = {"\\mid": ("|",), "\\|": ("|", "|"), "\\mod": ("\\pmod",)}
_CASE_WORDS = frozenset(("if", "for", "when", "当", "若"))


def meaning(tokens: Sequence[Token]) -> Spelling:
    if len(tokens) == 1 and len(tokens[0]) == 1:
        return (str(tokens[0]),)
    tokens = _named_functions(_upright_letters(_bare_cells(tokens)))
    ends = _partners(tokens)
    spaces, nested = _telling_spaces(tokens, ends), _nested_bars(tokens)
    respelt = _brackets(tokens, ends)
    out: list[str] = []
    for at, token in enumerate(tokens):
        before, after = _at(tokens, at - 1), _at(tokens, at + 1)
        if at in spaces:
            out.append(SPACE)
        if at in nested:
            out.append("\\left")
        if at in respelt:
            out += respelt[at]
        elif token == "\\cdot" and after.startswith(UPRIGHT) and _ends_in_unit(out):
            out += [SPACE] * before.startswith(UPRIGHT)
        elif token in ("*", "\\times") and before not in ("^", "_") and before and after.isdigit():
            out.append("\\cdot" if token == "*" or before.isdigit() else "\\times")
        else:
            out += _SAME.get(token, (str(token),))
    return tuple(out)


def _at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at] if 0 <= at < len(tokens) else ""


def _like(text: str, spaced: bool) -> Token:
    token = Token(text)
    token.spaced = spaced
    return token


def _is_letter(token: str) -> bool:
    return (len(token) == 1 and token.isalpha()) or token in sp.LETTERS


def _ends_in_unit(out: list[str]) -> bool:
    last = next((token for token in out[:-8:-1] if token not in "^{}-" and not token.isdigit()), "")
    return last.startswith(UPRIGHT) or last == "\\Omega"


def _bare_cells(tokens: Sequence[Token]) -> list[Token]:
    """Without the punctuation of a `cases`, and the row end that closes an environment."""
    out: list[Token] = []
    inside: list[str] = []
    for token in tokens:
        in_cases = inside[-1:] == ["\\begin{cases}"]
        if token.startswith("\\begin{"):
            inside.append(token)
        elif token.startswith("\\end{") and inside:
            inside.pop()
            if out[-1] == "\\\\":
                out.pop()
        if in_cases and token in ("&", "\\\\", "\\end{cases}") and out[-1] in (",", ".", ";"):
            out.pop()
        if not (in_cases and out[-1] == "&" and text_of(token) in _CASE_WORDS):
            out.append(token)
    return out


def _upright_letters(tokens: Sequence[Token]) -> list[Token]:
    """`\\text{m/s}` is `\\mathrm{m}/\\mathrm{s}`: only Latin letters look different upright."""
    out: list[Token] = []
    for token in tokens:
        if (text := text_of(token)) is None:
            out.append(token)
            continue
        parts = tokenize(re.sub(r"(\\[A-Za-z]+ ?)| ", lambda m: m[1] or "\\,", text.replace("%", "\\%")))
        for at, part in enumerate(_upright_letters(parts) if token not in parts else parts):
            is_latin = len(part) == 1 and part.isalpha()
            out.append(_like(UPRIGHT + part if is_latin else part, part.spaced if at else token.spaced))
    return out


def _named_functions(tokens: list[Token]) -> list[Token]:
    """`sin` is `\\sin`, and `v_{max}` is `v_{\\max}`."""
    out: list[Token] = []
    letters, done = "".join(token if len(token) == 1 else " " for token in tokens), 0
    for match in _FUNCTION.finditer(letters):
        start, end = match.span()
        is_short = end - start == 2 and match[0] != "ln"  # `tr` and `lg` are more often products
        if is_short or _at(tokens, start - 1) in _ARGUMENTS or any(t.spaced for t in tokens[start + 1 : end]):
            continue
        is_script = _at(tokens, start - 1) + _at(tokens, end) == "{}"
        out += [*tokens[done : start - is_script], _like("\\" + match[0], tokens[start].spaced)]
        done = end + is_script
    return out + tokens[done:]


def _partners(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes."""
    ends, stack = {}, []
    for at, token in enumerate(tokens):
        change = depth_change(token)
        if change > 0:
            stack.append(at)
        elif change < 0 and stack:
            ends[stack.pop()] = at
    return ends


def _telling_spaces(tokens: Sequence[Token], ends: dict[int, int]) -> set[int]:
    """The spaces of `2\\ 3`, `m\\,s`, `1/2\\,x` and `\\sin x\\,y`."""
    spaced = [at for at, token in enumerate(tokens) if at and token.spaced]
    if not spaced:
        return set()
    found, argument_ends = set(), set()
    for at, token in enumerate(tokens):
        end = at
        for _ in range(_ARGUMENTS.get(token, 0)):
            end = ends.get(end + 1, end + 1)
            argument_ends.add(end)
        if token == "/" or token in sp.FUNCTION_NAMES:
            found |= _spaces_in_operand(tokens, ends, at)
    for at in spaced:
        before, token = tokens[at - 1], tokens[at]
        if before.startswith(UPRIGHT) and token.startswith(UPRIGHT):
            found.add(at)
        elif before.isdigit() and token.isdigit() and at - 1 not in argument_ends:
            left, right = (
                "".join(SPACE * part.spaced + part for part in run)
                for run in (tokens[max(0, at - 40) : at], tokens[at : at + 4])
            )
            is_thousands = re.match(r"\\,\d{3}(?!\d)", right)
            if not is_thousands and not re.search(r"\.\d{3}(?:\\,\d{3})*$", left):
                found.add(at)
    return found


def _spaces_in_operand(tokens: Sequence[Token], ends: dict[int, int], start: int) -> set[int]:
    """With no brackets, a space is all that says where a divisor or a function's argument stops."""
    at, has_begun = start + 1, False
    while at < min(len(tokens), start + 100):
        token = tokens[at]
        if token in ("^", "_"):
            at = ends.get(at + 1, at + 1) + 1
            continue
        is_factor = _is_letter(token) and token != "d"  # a differential ends it, spaced or not
        if has_begun and token.spaced and (is_factor or token in ("(", "[", "\\sqrt", "\\frac")):
            return {at}
        if not (is_factor or token.isdigit() or token == "." or (token == "d" and not has_begun)):
            break
        at, has_begun = at + 1, True
    return set()


def _nested_bars(tokens: Sequence[Token]) -> set[int]:
    """The bars that are marked as opening where a plain bar would be read as closing."""
    found: set[int] = set()
    if "\\rangle" in tokens or "\\langle" in tokens:
        return found  # the bars of bras and kets come singly
    for bar in ("|", "\\|"):
        depth, opened = 0, -2
        for at in (at for at, token in enumerate(tokens) if token == bar):
            closes = depth > 0 and opened != at - 1 and tokens[at - 1] not in _BEFORE_TERM | {"/", "\\cdot"}
            if closes and tokens[at].side == "open":
                found.add(at)
            elif closes or tokens[at].side == "close" or _at(tokens, at + 1) == "_":
                depth = max(0, depth - 1)
                continue
            depth, opened = depth + 1, at
    return found


def _brackets(tokens: Sequence[Token], ends: dict[int, int]) -> dict[int, Spelling]:
    """Brackets that only group become round ones. Invisible ones go, unless they regroup."""
    respelt: dict[int, Spelling] = {}
    for start, end in ends.items():
        if tokens[start].ghost:
            before = start - 1
            while _at(tokens, before).isdigit():
                before -= 1
            if _at(tokens, before) in _BEFORE_TERM and not _SIGNS & _top(tokens, ends, start):
                respelt[start] = respelt[end] = ()
        elif tokens[start] + tokens[end] in ("[]", "\\{\\}") and _only_groups(tokens, ends, start):
            respelt[start], respelt[end] = ("(",), (")",)
    return respelt


def _top(tokens: Sequence[Token], ends: dict[int, int], start: int) -> set[str]:
    """What a bracket holds, outside its scripts and inner brackets."""
    found, at = set[str](), start + 1
    while at < ends[start]:
        if tokens[at - 1] not in ("^", "_"):
            found.add(tokens[at])
        at = ends.get(at, at) + 1
    return found


def _only_groups(tokens: Sequence[Token], ends: dict[int, int], start: int) -> bool:
    """An interval, a commutator, a set, a concentration, an integer part and a root's index do more."""
    end, top = ends[start], _top(tokens, ends, start)
    before, after = _at(tokens, start - 1), _at(tokens, end + 1)
    if before == "\\sqrt" or top & ({",", ";", ":"} | RELATIONS | BARRIERS):
        return False
    if before in sp.FUNCTION_NAMES:
        return True
    is_sum, is_nested = bool(top & _SIGNS), bool(top & {"(", "[", "\\{"})
    if not is_sum and (end - start == 2 or any(token.startswith(UPRIGHT) for token in top)):
        return False
    if after == "^":
        return True
    if is_nested:
        return is_sum or not top & {"/", "\\frac"}
    is_needless = before in _BEFORE_TERM - {"-"} and after in _SIGNS | CLOSERS | {""}
    return is_sum and tokens[start] == "[" and not is_needless
