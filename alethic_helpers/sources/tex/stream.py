"""The tokens that are still to come, and the ways to take arguments from them."""

from __future__ import annotations

from collections.abc import Sequence

from alethic_helpers.sources.tex.tokens import PARAGRAPH, Lexer, Place, Placed, joined


class Unclosed(Exception):
    """A brace was opened, and the file ended."""

    def __init__(self, place: Place | None) -> None:
        self.place = place


class Stream:
    """One file, or one list of tokens. As in TeX, an argument cannot reach past its end."""

    def __init__(self, tokens: Sequence[str] = (), lexer: Lexer | None = None) -> None:
        self.pending = list(reversed(tokens))
        self.lexer = lexer
        self.pushed = 0  # tokens put back, since the engine last asked

    def next(self) -> str:
        """Empty at the end."""
        if self.pending:
            return self.pending.pop()
        return self.lexer.next() if self.lexer else ""

    def push(self, tokens: Sequence[str]) -> None:
        self.pending += reversed(tokens)
        self.pushed += len(tokens)

    def back(self, token: str) -> None:
        if token:
            self.pending.append(token)

    def next_filled(self) -> str:
        while (token := self.next()) == " ":
            pass
        return token

    def peek(self) -> str:
        """The next token that is not a space. The spaces stay."""
        spaces = []
        while (token := self.next()) == " ":
            spaces.append(token)
        self.back(token)
        self.pending += spaces[:1]
        return token

    def take(self, wanted: str) -> bool:
        return self.peek() == wanted and bool(self.next_filled())

    def argument(self) -> list[str]:
        """A group without its braces, or one token."""
        token = self.next_filled()
        if token == "{":
            return self.group(token)
        if token in ("}", ""):
            self.back(token)
            return []
        return [token]

    def name(self) -> str:
        return joined(self.argument())

    def group(self, opener: str) -> list[str]:
        tokens: list[str] = []
        depth = 1
        while token := self.next():
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
                if not depth:
                    return tokens
            tokens.append(token)
        raise Unclosed(opener.place if isinstance(opener, Placed) else None)

    def optional(self, opener: str = "[", closer: str = "]") -> list[str] | None:
        if self.peek() != opener:
            return None
        first = self.next_filled()
        if opener == "{":
            return self.group(first)
        tokens = self.until([closer], opener if opener != closer else "", within_paragraph=True)
        if tokens is None:
            self.back(first)
        return tokens

    def until(
        self, end: Sequence[str], nests: str = "", *, within_paragraph: bool = False
    ) -> list[str] | None:
        """What stands before `end`, outside braces. None, with nothing taken, if that does not come."""
        tokens: list[str] = []
        depth = nested = 0
        while token := self.next():
            tokens.append(token)
            if not depth and token == end[-1] and tokens[-len(end) :] == list(end):
                if not nested:
                    return _unbraced(tokens[: -len(end)])
                nested -= 1
            nested += token == nests and not depth
            depth += (token == "{") - (token == "}")
            if depth < 0 or (within_paragraph and not depth and token == PARAGRAPH):
                break
        self.push(tokens)
        return None

    def environment_body(self, name: str) -> list[str] | None:
        """All before the matching `\\end`, which is left to be read."""
        tokens: list[str] = []
        depth = 1
        while token := self.next():
            piece = [token]
            if token in ("\\begin", "\\end") and self.peek() == "{":
                piece += ["{", *self.argument(), "}"]
                if joined(piece[2:-1]) == name:
                    depth += 1 if token == "\\begin" else -1
                if not depth:
                    self.push(piece)
                    return tokens
            tokens += piece
        self.push(tokens)
        return None


def _unbraced(tokens: list[str]) -> list[str]:
    """TeX strips the braces of an argument that is one group."""
    if tokens[:1] != ["{"]:
        return tokens
    depth = 0
    for token in tokens[:-1]:
        depth += (token == "{") - (token == "}")
        if not depth:
            return tokens
    return tokens[1:-1]
