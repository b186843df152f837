"""Turns LaTeX into tokens with the typesetting taken out, so that one formula has one spelling.

Braces survive only around an argument of several tokens. Upright text is one token, `\\text{...}`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Union

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation import spellings as sp

MAX_DEPTH = 100
OPENERS = frozenset(("(", "[", "{", "\\{", "\\lfloor", "\\lceil"))
CLOSERS = frozenset((")", "]", "}", "\\}", "\\rfloor", "\\rceil"))

_LEXEME = re.compile(
    r"\\(?:begin|end)\s*\{[A-Za-z*]+\}|\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\(?:tag|operatorname|hspace)\*"
    r"|\\[A-Za-z]+|\\.|(?<!\d)%[^\n]*|:=|=:|<=|>=|->|\.\.\.|\s+|.",
    re.DOTALL,
)
_THOUSANDS = re.compile(r"(?<![\d.,(\[_^])(?<!_\{)[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")  # but (1,200) is a pair
_DECIMAL_COMMA = re.compile(r"\d\{,\}(?:\d{1,2}|\d{4,})(?!\d)|(?<![\d}])0\{,\}\d")
_ARITY = {"\\frac": 2, "\\binom": 2, "\\sqrt": 1, "\\pmod": 1, "^": 1, "_": 1} | dict.fromkeys(sp.ACCENTS, 1)


class Token(str):
    """A string that remembers where it stood, and the hints that its typesetting gave."""

    start = 0
    spaced = False  # a thin space comes before it
    side = ""  # "open" or "close", for a bar that says which it is
    upright = False  # a d, e, i or j that was set upright
    ghost = False  # a bracket that stands for an invisible one


Node = Union[Token, list["Node"]]  # noqa: UP007 (a recursive alias, evaluated at import)


def _token(text: str, like: Token) -> Token:
    token = Token(text)
    token.start, token.spaced = like.start, like.spaced
    return token


def text_of(token: str) -> str | None:
    """What an upright token says; None for any other token."""
    return token[6:-1] if token.startswith("\\text{") else None


def depth_change(token: str) -> int:
    if token in OPENERS or token.startswith("\\begin{"):
        return 1
    return -1 if token in CLOSERS or token.startswith("\\end{") else 0


def to_latex(tokens: Iterable[str]) -> str:
    """LaTeX that gives the same tokens again."""
    parts: list[str] = []
    for token in tokens:
        if getattr(token, "spaced", False) and parts:
            parts.append("\\,")
        elif parts and token[0].isalnum() and re.fullmatch(r"\\[A-Za-z]+", parts[-1]):
            parts.append(" ")
        parts.append(token)
    return "".join(parts)


def with_decimal_points(text: str) -> str:
    """Where one `{,}` can only be a decimal comma, so is the one in 1{,}250. No offset changes."""
    return re.sub(r"(?<=\d)\{,\}(?=\d)", "{.}", text) if _DECIMAL_COMMA.search(text) else text


def tokenize(latex: str) -> list[Token]:
    latex = with_decimal_points(latex)
    tokens = _Normaliser().sequence(_nest(_THOUSANDS.sub(lambda match: match[0].replace(",", "~"), latex)))
    depth = 0
    for token in tokens:
        depth = max(0, depth + depth_change(token))
        if depth > MAX_DEPTH:
            raise _too_deep()
    return tokens


def _too_deep() -> AlethicError:
    return AlethicError(
        "too_deep", f"A formula is nested more than {MAX_DEPTH} deep. Split it into smaller ones."
    )


def _nest(latex: str) -> list[Node]:
    """Lexemes, with each pair of braces as a list. A brace with no partner leaves a token that nothing reads."""
    stack: list[list[Node]] = [[]]
    for match in _LEXEME.finditer(latex):
        text = match[0]
        if text == "{":
            stack.append([])
            stack[-2].append(stack[-1])
            if len(stack) > MAX_DEPTH + 1:
                raise _too_deep()
        elif text == "}" and len(stack) > 1:
            stack.pop()
        elif text[0] != "%" or text == "%":
            if text.startswith(("\\begin", "\\end", "\\tag", "\\operatorname", "\\hspace")):
                text = re.sub(r"[\s*]", "", text)
            token = Token("\\\\" if text.startswith("\\\\") else "\\unbalanced" if text == "}" else text)
            token.start = match.start()
            stack[-1].append(token)
    if len(stack) > 1:
        stack[-1].append(Token("\\unbalanced"))
    return stack[0]


def _source(node: Node) -> str:
    return "{" + "".join(map(_source, node)) + "}" if isinstance(node, list) else node


def _inside(node: Node) -> str:
    return _source(node)[1:-1] if isinstance(node, list) else node


def _braced(tokens: list[Token], like: Token) -> list[Token]:
    if len(tokens) == 1:
        tokens[0].spaced = False
        return tokens
    opener, closer = Token("{"), Token("}")
    opener.start, closer.start = like.start, tokens[-1].start if tokens else like.start
    return [opener, *tokens, closer]


class _Normaliser:
    def __init__(self) -> None:
        self.spaced = False
        self.in_subscript = 0
        self.invisible_left: list[bool] = []  # for each open \left, whether it was `\left.`

    def sequence(self, nodes: Sequence[Node]) -> list[Token]:
        queue = [node for node in reversed(nodes) if isinstance(node, list) or not node.isspace()]
        for infix, command in (("\\over", "\\frac"), ("\\choose", "\\binom")):
            if queue.count(Token(infix)) == 1:
                at = queue.index(Token(infix))
                queue = [queue[:at][::-1], queue[:at:-1], Token(command)]
        out: list[Token] = []
        superscript = (-1, -1)
        while queue:
            node = queue.pop()
            if isinstance(node, list):
                out += (
                    self.separator(node[0], queue)
                    if node == [","] and out and out[-1].isdigit()
                    else self.sequence(node)
                )
            elif node == "\\rm":
                out += self.upright(node, queue[::-1])
                queue.clear()
            elif node == "_" and superscript[1] == len(out):  # x^2_0 is x_0^2
                out[superscript[0] : superscript[0]] = self.command(node, queue)
            else:
                before = len(out)
                out += self.command(node, queue)
                if node in ("^", "'"):
                    superscript = (superscript[0] if superscript[1] == before else before, len(out))
        return out

    def separator(self, comma: Node, queue: list[Node]) -> list[Token]:
        """`{,}` in a number sets off thousands if just three digits follow, and decimals otherwise."""
        assert isinstance(comma, Token)
        digits = [isinstance(node, Token) and node.isdigit() for node in queue[:-5:-1]]
        return [] if digits[:3] == [True] * 3 and digits[3:] != [True] else [self.emit(".", comma)]

    def argument(self, queue: list[Node]) -> list[Token]:
        if not queue:
            return []
        node = queue.pop()
        if isinstance(node, list):
            return self.sequence(node)
        if node in sp.UPRIGHT or sp.ALIASES.get(node, node) in sp.ACCENTS:
            return self.sequence([node, *([queue.pop()] if queue else [])])
        return [self.emit(sp.ALIASES.get(node, node), node)]

    def emit(self, text: str, like: Token) -> Token:
        token = _token(text, like)
        token.spaced, self.spaced = self.spaced, False
        token.side = {"\\lv": "open", "\\rv": "close"}.get(like[:3].lower(), "")
        return token

    def command(self, node: Token, queue: list[Node]) -> list[Token]:
        name = sp.ALIASES.get(node, node)
        if name in sp.THIN_SPACES:
            self.spaced = True
            return []
        if name in sp.INVISIBLE:
            return []
        if name in sp.SIZES:
            return self.delimiter(node, queue)
        if name.startswith(("\\begin{", "\\end{")) and name[name.index("{") + 1 : -1] in sp.LAYOUTS:
            if name.startswith("\\begin") and name.endswith("at}") and queue:
                queue.pop()  # the number of columns
            return []
        if queue and (special := self.with_arguments(name, node, queue)) is not None:
            return special
        return [self.emit(name, node)]

    def with_arguments(self, name: str, node: Token, queue: list[Node]) -> list[Token] | None:
        if name in sp.DROPPED_WITH_ARGUMENT or name == "\\textcolor":
            queue.pop()
            return []
        if name in sp.WRAPPERS:
            return self.argument(queue)
        if name in sp.UPRIGHT:
            content = queue.pop()
            return self.upright(node, content if isinstance(content, list) else [content])
        if name == "\\tag":
            return [_token("\\tag{" + _inside(queue.pop()).strip() + "}", node)]
        if name == "\\not" and queue[-1] == "=":
            queue.pop()
            return [self.emit("\\ne", node)]
        if name in ("\\overset", "\\underset", "\\stackrel") and queue[1:] and "=" in queue[-2]:
            return self.argument(queue) if _inside(queue.pop()).strip() != "?" else [self.emit("?", node)]
        if name in ("\\underbrace", "\\overbrace"):
            body = self.argument(queue)
            if queue[1:] and queue[-1] in ("_", "^"):
                del queue[-2:]
            return body
        if name == "\\xrightarrow":
            queue.pop()
            return [self.emit("\\to", node)]
        return self.scripted(name, node, queue) if name in _ARITY else None

    def scripted(self, name: str, node: Token, queue: list[Node]) -> list[Token]:
        out = [self.emit(name, node)]
        if name == "\\sqrt" and queue[-1] == "[" and "]" in queue:
            index: list[Node] = []
            while not index or index[-1] != "]":
                index.append(queue.pop())
            out += self.sequence(index)
        self.in_subscript += name == "_"
        arguments = [self.argument(queue) for _ in range(_ARITY[name])]
        self.in_subscript -= name == "_"
        first = arguments[0]
        if name == "^" and first and set(first) == {"\\prime"}:
            return [_token("'", token) for token in first]
        if (
            name in sp.ACCENTS
            and first[1:2] == ["_"]
            and (len(first) == 3 or first[2:3] + first[-1:] == ["{", "}"])
        ):
            return out + first  # \hat{L_x} is \hat{L}_x
        return out + [token for argument in arguments for token in _braced(argument, node)]

    def delimiter(self, size: Token, queue: list[Node]) -> list[Token]:
        if not queue or isinstance(queue[-1], list):
            return []
        node = queue.pop()
        assert isinstance(node, Token)
        token = self.emit(sp.ALIASES.get(node, node), node)
        if size == "\\left" or size.endswith("l"):
            token.side = "open"
        elif size == "\\right" or size.endswith("r"):
            token.side = "close"
        ghost = _token("(" if size == "\\left" else ")", node)
        ghost.ghost = True
        if size == "\\left":
            self.invisible_left.append(token == "." and self.closed_by_bar(queue))
            if self.invisible_left[-1]:
                return [ghost]
        elif size == "\\right" and self.invisible_left and self.invisible_left.pop():
            return [ghost, token]
        return [] if token == "." else [token]

    @staticmethod
    def closed_by_bar(queue: list[Node]) -> bool:
        """`\\left. F \\right|` groups F. Any other `\\left.` only balances a bracket split over two rows."""
        depth = 1
        for at in range(len(queue) - 1, max(0, len(queue) - 500), -1):
            depth += (queue[at] == "\\left") - (queue[at] == "\\right")
            if depth == 0:
                return queue[at - 1] in ("|", "\\vert", "\\rvert")
        return False

    def upright(self, node: Token, content: list[Node]) -> list[Token]:
        text = re.sub(r"(?:\\[,;: ]|~|\s)+", " ", _inside(content)).replace("\\!", "").strip()
        if not text:
            self.spaced = True
            return []
        if "\\" + text in sp.FUNCTION_NAMES and not self.in_subscript and (text != "min" or "op" in node):
            return [self.emit("\\" + text, node)]  # \text{min} is minutes
        if self.in_subscript or text in ("d", "e", "i", "j", ",", ".", "，", "。"):
            tokens = self.sequence(content)
            for token in tokens:
                token.upright = not self.in_subscript
            return tokens
        return [self.emit("\\text{" + text + "}", node)]
