"""Cuts a LaTeX file into tokens. A token is a string: one character, or a command with its backslash."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

PARAGRAPH = "\\par"

_COMMAND = {
    False: re.compile(r"(\\[A-Za-z]+)[ \t]*|(\\.?)"),
    True: re.compile(r"(\\[A-Za-z@]+)[ \t]*|(\\.?)"),
}
_BLANKS = re.compile(r"[ \t\f]*")
_WORDS = re.compile(r"[^\\{}$%~\n \t\f][^\\{}$%~\n\t\f]*")
_ADDRESS = re.compile(r"\{[^{}\n]*\}")
_TAKES_ADDRESS = ("\\url", "\\href", "\\path", "\\nolinkurl")
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)\\[A-Za-z@]+\Z")


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Placed(str):
    """A token that comes straight from a file. One out of a macro's body has no place of its own."""

    __slots__ = ("is_new", "place")
    place: Place
    is_new: bool  # it has not been acted on yet


class Inert(str):
    """A token that stands for itself, whatever it has been defined to mean."""


def placed(token: str, place: Place) -> Placed:
    result = Placed(token)
    result.place, result.is_new = place, True
    return result


def is_command(token: str) -> bool:
    return len(token) > 1 and token[0] == "\\"


def gap(before: str, after: str) -> str:
    """The space that TeX swallowed after a command, where it is needed or reads better."""
    is_open = before[-1:].isalpha() and "\\" in before and after[:1] not in "{}[]()^_\\|,.;' $*"
    return " " if is_open and _ENDS_IN_COMMAND.search(before[-60:]) else ""


def joined(tokens: Iterable[str]) -> str:
    parts, before = [], ""
    for token in tokens:
        if token and not (token == " " == before):
            parts += [gap(before, token), token]
            before = token
    return "".join(parts).strip()


class Lexer:
    """Reads on demand, since a command may change how the rest is read."""

    def __init__(self, text: str, name: str, *, at_is_letter: bool = False) -> None:
        self.text = text
        self.position = 0
        self.place = Place(name, 1)
        self.at_is_letter = at_is_letter
        self.line_is_empty = True
        self.ignores_line_end = False
        self.address_end = 0  # up to here, a % starts no comment

    def next(self) -> str:
        """Empty at the end of the file."""
        text = self.text
        while self.position < len(text):
            character, place = text[self.position], self.place
            if character == "\\":
                return self._command()
            self.position += 1
            if character == "\n":
                token = PARAGRAPH if self.line_is_empty else "" if self.ignores_line_end else " "
                self.place = Place(place.file, place.line + 1)
                self.line_is_empty, self.ignores_line_end = True, False
                if token:
                    return placed(token, place)
            elif character == "%" and self.position > self.address_end:
                end = text.find("\n", self.position)
                self.position = len(text) if end < 0 else end
                self.line_is_empty, self.ignores_line_end = False, True
            elif character in " \t\f":
                blanks = _BLANKS.match(text, self.position)
                self.position = blanks.end() if blanks else self.position
                if not self.line_is_empty:
                    self.ignores_line_end = True
                    return placed(" ", place)
            else:
                self.line_is_empty = self.ignores_line_end = False
                return placed(character, place)
        return ""

    def _command(self) -> str:
        match = _COMMAND[self.at_is_letter].match(self.text, self.position)
        assert match
        self.position = match.end()
        self.line_is_empty, self.ignores_line_end = False, bool(match[1])
        if match[1] in _TAKES_ADDRESS and (address := _ADDRESS.match(self.text, self.position)):
            self.address_end = address.end()
        return placed(match[1] or match[2].ljust(2), self.place)

    def words(self) -> str:
        """A run of characters that mean nothing but themselves, in one piece, for speed."""
        match = _WORDS.match(self.text, self.position)
        if not match:
            return ""
        self.position, self.line_is_empty, self.ignores_line_end = match.end(), False, False
        return match[0]

    def raw_until(self, end: str) -> str | None:
        """The characters as they stand, up to but without `end`. None if it never comes."""
        stop = self.text.find(end, self.position)
        if stop < 0:
            return None
        raw, self.position = self.text[self.position : stop], stop
        self.place = Place(self.place.file, self.place.line + raw.count("\n"))
        return raw


def tokens_of(text: str) -> list[str]:
    """For our own bits of TeX, which have no place in the user's files."""
    return [str(token) for token in iter(Lexer(text, "", at_is_letter=True).next, "")]
