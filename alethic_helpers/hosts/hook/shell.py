"""Reads a shell command only where bash and zsh could read it in no other way."""

from __future__ import annotations

import os

from alethic_helpers.hosts.hook.paths import real, same

PLAIN = "_-./:=,+@%"


def split(command: str) -> list[str] | None:
    """The words of one simple command. None if it has an expansion, an operator or a second line."""
    text = command.strip(" \n")
    if any(char < " " or char == "\x7f" for char in text):
        return None
    words: list[str] = []
    word: str | None = None
    at = 0
    while at < len(text):
        char = text[at]
        if char == " ":
            if word is not None:
                words.append(word)
            word = None
        elif char in "'\"":
            end = text.find(char, at + 1)
            if end < 0 or (char == '"' and not _is_literal(text[at + 1 : end])):
                return None
            word = (word or "") + text[at + 1 : end]
            at = end
        elif _is_plain(char) and (word or char != "="):  # zsh expands a leading `=`
            word = (word or "") + char
        else:
            return None
        at += 1
    return words if word is None else [*words, word]


def join(words: list[str]) -> str:
    return " ".join(_quoted(word) for word in words)


def helper_arguments(command: object, launcher: list[str]) -> list[str] | None:
    """What follows `launcher`, the words that start the helper, if the command is that and no more."""
    words = split(command) if isinstance(command, str) else None
    if not words or words[1 : len(launcher)] != launcher[1:]:
        return None
    # The file itself is not resolved: a virtual environment's Python is a link to another Python.
    (folder, name), (our_folder, our_name) = os.path.split(words[0]), os.path.split(launcher[0])
    if name != our_name or not same(real(folder), os.path.realpath(our_folder)):
        return None
    return words[len(launcher) :]


def _is_plain(char: str) -> bool:
    return char.isalnum() or char in PLAIN


def _is_literal(double_quoted: str) -> bool:
    """A lone backslash stands for itself, as in a Windows path."""
    escapes = double_quoted.endswith("\\") or "\\\\" in double_quoted
    return not escapes and not any(char in double_quoted for char in "$`!")


def _quoted(word: str) -> str:
    if word and word.isascii() and word[0] != "=" and all(map(_is_plain, word)):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"
